//! Services: controllability, guidelines and partners.

mod corpus;
mod explanations;
mod files;
mod naive;
mod pools;
mod random;
mod twins;

use faultline_api::service::{Artifact, ArtifactFormat, ServiceQuery, ServiceStudy};
use faultline_api::{Document, Options, Source};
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

fn try_open(text: impl AsRef<[u8]>) -> faultline_base::Result<Document> {
    Document::open(
        &[Source {
            name: "model".to_owned(),
            bytes: text.as_ref().to_vec(),
        }],
        Options::default(),
        &Default::default(),
    )
}

fn open(text: impl AsRef<[u8]>) -> Document {
    try_open(text).unwrap()
}

fn drawn(notation: &str) -> Document {
    open(faultline_models::bpmn(notation))
}

fn inquire(document: &Document, terms: Requirements) -> ServiceStudy<'_> {
    document
        .service(&ServiceQuery { pool: None, terms })
        .unwrap()
}

fn check(document: &Document, terms: Requirements, name: &str) -> Outcome {
    inquire(document, terms).report().report.checks[name].clone()
}

fn size(document: &Document, terms: Requirements) -> (usize, usize) {
    let count = inquire(document, terms).guideline_count();
    (count.nodes.unwrap(), count.edges.unwrap())
}

fn written(document: &Document, product: Artifact, format: ArtifactFormat) -> String {
    inquire(document, Requirements::default())
        .write(product, format)
        .unwrap()
}

fn matched(document: &Document, partner: &Document) -> Outcome {
    inquire(document, Requirements::default())
        .match_partner(partner)
        .unwrap()
        .outcome
}

fn holds(outcome: &Outcome) -> bool {
    assert_ne!(outcome.verdict, Verdict::Unknown, "{}", outcome.message);
    outcome.verdict == Verdict::Holds
}
