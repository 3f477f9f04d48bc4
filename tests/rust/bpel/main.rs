//! BPEL: reading it, its meaning, and its translations.

mod corpus;
mod csp;
mod files;
mod findings;
mod language;
mod meaning;
mod naive;
mod notation;
mod partners;
mod pat;
mod random;
mod z;

use faultline_api::{Document, Options, Source};
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use language::Language;
use std::path::Path;

fn try_open(files: &[(&str, &str)], options: Options) -> faultline_base::Result<Document> {
    let source = |(name, text): &(&str, &str)| Source {
        name: name.to_string(),
        bytes: text.as_bytes().to_vec(),
    };
    Document::open(
        &files.iter().map(source).collect::<Vec<_>>(),
        options,
        &Default::default(),
    )
}

/// Opens processes, each given as what its `<process>` holds, in the [`notation`].
fn open_all(bodies: &[&str]) -> Document {
    let texts: Vec<String> = bodies.iter().map(|body| notation::process(body)).collect();
    try_open(
        &Vec::from_iter(texts.iter().map(|text| ("process.bpel", &text[..]))),
        Options::default(),
    )
    .unwrap()
}

fn open(body: &str) -> Document {
    open_all(&[body])
}

fn open_paths(paths: &[impl AsRef<Path>]) -> Document {
    let source = |path: &Path| Source {
        name: path.display().to_string(),
        bytes: std::fs::read(path).unwrap(),
    };
    Document::open(
        &Vec::from_iter(paths.iter().map(|path| source(path.as_ref()))),
        Options::default(),
        &Default::default(),
    )
    .unwrap()
}

fn example(names: &[&str]) -> Document {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../www/examples/bpel");
    open_paths(&Vec::from_iter(names.iter().map(|name| folder.join(name))))
}

/// The checks that do not hold.
fn failing(document: &Document) -> String {
    let checks = document.checks().standard().checks;
    checks
        .into_iter()
        .filter(|(_, it)| it.verdict != Verdict::Holds)
        .map(|(check, _)| check.to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The runs that end within six letters, sorted and separated by `|`. A stuck one ends in `!`. A
/// run shows the activities that the notation names, and the faults and exits. An event handler
/// fires once, and a `forEach` has two instances.
fn runs(document: &Document) -> String {
    let document = &document.under(document.options.bounded()).unwrap();
    let shown = |name: &str| name.len() == 1 || name.starts_with(['?', '=', '!']);
    let letter = |id: usize| {
        let node = document.model.nodes.get(id)?;
        let leaps = document
            .model
            .semantics
            .jumps
            .keys()
            .any(|leap| leap.index() == id);
        (node.children.is_empty() && node.gateway().is_none() && shown(&node.name) || leaps)
            .then(|| node.name.clone())
    };
    Language::of_net(&document.net, |label| {
        label.completes.iter().find_map(|it| letter(it.index()))
    })
    .words(6)
    .join(" | ")
}
