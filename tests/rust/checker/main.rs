//! Reading, the meaning of each element, the engines and the five checks.

mod blame;
mod bounds;
mod corpus;
mod cutoffs;
mod decoding;
mod definitions;
mod elements;
mod errors;
mod explanations;
mod files;
mod findings;
mod limits;
mod messages;
mod naive;
mod reports;
mod settings;
mod twins;
mod verdicts;

use faultline_api::{Document, Options, Source};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::ElementKind;
use faultline_rules as rules;
use std::collections::BTreeSet;

fn open_bytes(files: &[&[u8]], options: Options) -> faultline_base::Result<Document> {
    let source = |(index, bytes): (usize, &&[u8])| Source {
        name: format!("file{index}.bpmn"),
        bytes: bytes.to_vec(),
    };
    Document::open(
        &files.iter().enumerate().map(source).collect::<Vec<_>>(),
        options,
        &Default::default(),
    )
}

fn open_with(notation: &str, options: Options) -> Document {
    open_bytes(&[faultline_models::bpmn(notation).as_bytes()], options).unwrap()
}

fn open(notation: &str) -> Document {
    open_with(notation, Options::default())
}

/// The checks that do not hold, each with `?` if it is unknown. Empty for a sound model.
fn failing(document: &Document) -> String {
    let checks = document.checks().standard().checks;
    let name = |(name, outcome): (faultline_api::checks::CheckId, Outcome)| match outcome.verdict {
        Verdict::Holds => None,
        Verdict::Violated => Some(name.to_string()),
        Verdict::Unknown => Some(format!("{name}?")),
    };
    checks
        .into_iter()
        .filter_map(name)
        .collect::<Vec<_>>()
        .join(" ")
}

fn outcome(notation: &str, check: &str) -> Outcome {
    open(notation).checks().standard().checks[check].clone()
}

fn problems(document: &Document) -> Vec<&str> {
    document
        .problems
        .iter()
        .map(|problem| problem.element.as_str())
        .collect()
}

fn verdict_on(document: &Document, rule: &str) -> Verdict {
    let property = rules::compile(rule, &document.net, &document.data).unwrap();
    document.checks().property(&property).verdict
}

/// The task sequences of the runs that end, sorted and separated by `|`. A stuck run ends in `!`.
/// Runs are followed for up to `longest` tasks.
fn runs_up_to(document: &Document, longest: usize) -> String {
    let net = &document.net;
    let (mut ended, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut open = vec![(net.initial.clone(), Vec::<&str>::new())];
    while let Some((state, tasks)) = open.pop() {
        if tasks.len() > longest || !seen.insert((state.raw.clone(), tasks.clone())) {
            continue;
        }
        assert!(seen.len() < 200_000, "the model has endlessly many states");
        let steps = net.steps(&state, usize::MAX);
        if steps.is_empty() {
            ended.insert(tasks.join(" ") + if net.has_tokens(&state) { "!" } else { "" });
        }
        for step in steps {
            let done = net
                .label(&step)
                .completes
                .iter()
                .map(|&element| &net.elements[element]);
            let done = done
                .filter(|element| element.kind == ElementKind::Task)
                .map(|element| element.id.as_str());
            open.push((
                net.fire(&state, &step).unwrap(),
                tasks.iter().copied().chain(done).collect(),
            ));
        }
    }
    Vec::from_iter(ended).join(" | ")
}

fn runs(notation: &str) -> String {
    runs_up_to(&open(notation), 12)
}
