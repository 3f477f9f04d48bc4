//! Quick fixes, and edits that are carried into a file's text.

mod carrying;
mod corpus;
mod kinds;
mod swaps;

use faultline_api::checks::CheckReport;
use faultline_api::edit::Fix;
use faultline_api::{Document, Options, Source};
use faultline_check::analysis::Verdict;

fn open(text: &str) -> Document {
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

fn report(document: &Document) -> CheckReport {
    document.checks().all(None).unwrap()
}

/// The checks that do not hold, and the elements that are flawed.
fn faults(report: &CheckReport) -> Vec<String> {
    let failing = report
        .checks
        .iter()
        .filter(|(_, it)| it.verdict != Verdict::Holds)
        .map(|(check, _)| check.to_string());
    failing
        .chain(
            report
                .problems
                .iter()
                .map(|problem| problem.element.clone()),
        )
        .collect()
}

/// The faults that are left, when the fixed text is opened and checked afresh. The fix must have
/// kept its promise.
fn left_by(fix: &Fix, before: &CheckReport) -> Vec<String> {
    let (before, after) = (faults(before), faults(&report(&open(&fix.text))));
    let promised: Vec<&String> = fix.checks.iter().chain(&fix.problems).collect();
    assert!(!promised.is_empty(), "{}", fix.title);
    assert!(
        promised
            .iter()
            .all(|it| before.contains(it) && !after.contains(it)),
        "{}: {after:?}",
        fix.title
    );
    // An element without an id is known by its place, which a fix moves.
    assert!(
        after
            .iter()
            .all(|it| before.contains(it) || it.contains('@')),
        "{}: {after:?}",
        fix.title
    );
    after
}

/// The suggestions, each of which has kept its promise.
fn fixes(document: &Document) -> Vec<Fix> {
    let before = report(document);
    let fixes = document.editor().fixes(&before);
    fixes.iter().for_each(|fix| drop(left_by(fix, &before)));
    fixes
}
