//! Services: controllability, guidelines and partners.

mod corpus;
mod explanations;
mod files;
mod naive;
mod pools;
mod random;
mod twins;

use faultline_api::service::{Brief, Inquiry, Product, ProductFormat};
use faultline_api::{Options, Session, Source};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_nets::service::{Goal, Requirements};

const TERMINATING: Requirements = Requirements {
    bound: 1,
    goal: Goal::Terminating,
};

const ECHO: &str =
    "PLACE INTERNAL p, q, r; INPUT ask; OUTPUT answer; INITIALMARKING p; FINALMARKING r;
    TRANSITION listen CONSUME p, ask; PRODUCE q;  TRANSITION reply CONSUME q; PRODUCE r, answer;";

fn try_open(text: impl AsRef<[u8]>) -> faultline_base::Result<Session> {
    Session::open(
        &[Source {
            name: "model".to_owned(),
            bytes: text.as_ref().to_vec(),
        }],
        Options::default(),
    )
}

fn open(text: impl AsRef<[u8]>) -> Session {
    try_open(text).unwrap()
}

fn drawn(notation: &str) -> Session {
    open(faultline_models::bpmn(notation))
}

fn inquire(session: &Session, terms: Requirements) -> Inquiry {
    session
        .inquire(&Brief { pool: None, terms }, &Budget::default())
        .unwrap()
}

fn check(session: &Session, terms: Requirements, name: &str) -> Outcome {
    inquire(session, terms).report(session).report.checks[name].clone()
}

fn size(session: &Session, terms: Requirements) -> (usize, usize) {
    let count = inquire(session, terms).count(session);
    (count.nodes.unwrap(), count.edges.unwrap())
}

fn written(session: &Session, product: Product, format: ProductFormat) -> String {
    inquire(session, Requirements::default())
        .write(session, product, format)
        .unwrap()
}

fn matched(session: &Session, partner: &Session) -> Outcome {
    inquire(session, Requirements::default())
        .match_partner(session, partner)
        .unwrap()
        .outcome
}

fn holds(outcome: &Outcome) -> bool {
    assert_ne!(outcome.verdict, Verdict::Unknown, "{}", outcome.message);
    outcome.verdict == Verdict::Holds
}
