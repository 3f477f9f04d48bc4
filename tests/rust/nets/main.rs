//! Petri nets as input and output, adapters, and admission.

mod adapters;
mod admission;
mod files;
mod translations;
mod verdicts;

use faultline_api::export::ExportFormat;
use faultline_api::{Document, Options, Source};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::ElementKind;
use faultline_models::nets::owfn;
use std::collections::BTreeSet;

fn source(name: &str, text: impl AsRef<[u8]>) -> Source {
    Source {
        name: name.to_owned(),
        bytes: text.as_ref().to_vec(),
    }
}

fn read(text: impl AsRef<[u8]>) -> faultline_base::Result<Document> {
    Document::open(
        &[source("model", text)],
        Options::default(),
        &Default::default(),
    )
}

fn net(notation: &str) -> Document {
    read(owfn(notation)).unwrap()
}

fn diagram(notation: &str) -> Document {
    read(faultline_models::bpmn(notation)).unwrap()
}

fn together(texts: &[String]) -> Document {
    Document::open(
        &Vec::from_iter(texts.iter().map(|text| source("part", text))),
        Options::default(),
        &Default::default(),
    )
    .unwrap()
}

fn exported(document: &Document, format: ExportFormat) -> faultline_base::Result<Document> {
    document
        .exporter()
        .write(format)
        .map(|text| read(text).unwrap())
}

fn outcome(document: &Document, check: &str) -> Outcome {
    document.checks().standard().checks[check].clone()
}

/// The names that do not hold, each with `?` if it is unknown.
fn failing<'a>(
    outcomes: impl IntoIterator<Item = (&'a faultline_api::checks::CheckId, &'a Outcome)>,
) -> String {
    let open = outcomes
        .into_iter()
        .filter(|(_, outcome)| outcome.verdict != Verdict::Holds);
    let mark = |outcome: &Outcome| {
        if outcome.verdict == Verdict::Unknown {
            "?"
        } else {
            ""
        }
    };
    Vec::from_iter(open.map(|(name, outcome)| format!("{name}{}", mark(outcome)))).join(", ")
}

fn faults(document: &Document) -> String {
    failing(document.checks().standard().checks.iter())
}

fn states(document: &Document) -> Option<String> {
    document.states().count().states
}

/// Every sequence of up to `longest` task names, and again with `.` where the run can then be
/// finished. `None` if it takes more than a moment.
fn sequences(document: &Document, longest: usize) -> Option<BTreeSet<String>> {
    let (net, mut found, mut seen) = (&document.net, BTreeSet::new(), BTreeSet::new());
    let mut open = vec![(net.initial.clone(), Vec::<&str>::new())];
    while let Some((state, tasks)) = open.pop() {
        if tasks.len() > longest || !seen.insert((state.raw.clone(), tasks.clone())) {
            continue;
        }
        (seen.len() < 4000).then_some(())?;
        let steps = net.steps(&state, usize::MAX);
        found.insert(tasks.join(" "));
        found.extend((steps.is_empty() && !net.has_tokens(&state)).then(|| tasks.join(" ") + "."));
        for step in steps {
            let done = net
                .label(&step)
                .completes
                .iter()
                .map(|&element| &net.elements[element]);
            let done = done
                .filter(|element| element.kind == ElementKind::Task)
                .map(|element| element.name.as_str());
            open.push((
                net.fire(&state, &step).unwrap(),
                tasks.iter().copied().chain(done).collect(),
            ));
        }
    }
    Some(found)
}
