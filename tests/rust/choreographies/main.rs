//! Choreographies, their peers, and the comparison of two models.

mod comparing;
mod corpus;
mod lnt;
mod naive;
mod peers;
mod reading;
mod realizing;
mod repairing;
mod twins;

use faultline_api::choreography::{ChoreographyQuery, PeerResults};
use faultline_api::{Document, Options, Source};
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use faultline_models::choreographies::choreography;

const E_BOOKING: &str = include_str!("../../../www/examples/e-booking.bpmn");
const E_BOOKING_REVISED: &str = include_str!("../../../www/examples/e-booking-revised.bpmn");

/// Small choreographies that a test on random ones must never skip, each with whether it is
/// realizable with mailboxes.
const LISTED: [(&str, bool); 3] = [
    // The second sender takes part in the first message.
    ("start:s > a.b.x > b.c.y > end:e", true),
    ("start:s > a.b.x > a.c.y > end:e", true),
    // Nothing tells it of the first message.
    ("start:s > a.b.x > c.d.y > end:e", false),
];

fn open_text(text: &str) -> Document {
    Document::open(
        &[Source {
            name: "model.bpmn".to_owned(),
            bytes: text.into(),
        }],
        Options::default(),
        &Default::default(),
    )
    .unwrap()
}

fn open(notation: &str) -> Document {
    open_text(&choreography(notation))
}

fn process(notation: &str) -> Document {
    open_text(&faultline_models::bpmn(notation))
}

fn bounded(bound: u32) -> ChoreographyQuery {
    ChoreographyQuery {
        bound,
        ..ChoreographyQuery::default()
    }
}

fn realize(document: &Document) -> PeerResults {
    document
        .choreography(&ChoreographyQuery::default())
        .map(|study| study.realize())
        .unwrap()
}

/// The checks that do not hold, each with `?` if it is unknown.
fn failing(checks: &PeerResults) -> String {
    let names = checks
        .iter()
        .filter_map(|(name, check)| match check.outcome.verdict {
            Verdict::Holds => None,
            Verdict::Violated => Some(name.to_string()),
            Verdict::Unknown => Some(format!("{name}?")),
        });
    names.collect::<Vec<_>>().join(" ")
}

/// `FAULTLINE_SEEDS=20` gives twenty times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FAULTLINE_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}
