//! The cases of `faults/data/`, and the files that organisations deploy.

use crate::{findings, kinds};
use faultline_api::findings::Severity;
use faultline_api::{Document, Options, Source};
use faultline_bpmn::data::{Declarations, Reading};
use faultline_check::analysis::Verdict;
use faultline_models::{corpus, files_in};
use std::path::Path;

fn open_bytes(bytes: Vec<u8>) -> Document {
    let name = "model.bpmn".into();
    Document::open(
        &[Source { name, bytes }],
        Options::default(),
        &Default::default(),
    )
    .unwrap()
}

fn open(file: &Path) -> Document {
    open_bytes(std::fs::read(file).unwrap())
}

fn errors(document: &Document) -> Vec<String> {
    let all = findings(document).into_iter();
    let errors = all.filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| finding.message).collect()
}

/// The right results are those of `faults/expected.tsv`.
#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn each_seeded_fault_is_the_first_finding() {
    for (name, first, words) in [
        ("badsyntax", "error expression-invalid", "column 11"),
        (
            "bare-word-is-value",
            "warning variable-misspelt",
            "as a variable",
        ),
        (
            "conditional-event-ignores-variables",
            "error completes",
            "never true",
        ),
        ("constfalse", "warning condition-never-taken", ""),
        ("empty-string-value", "error condition-gap", "note = \"\""),
        (
            "exclusive-first-true-dead-branch",
            "error condition-never-taken",
            "\"Director\"",
        ),
        ("feel-not-null", "error condition-gap", "approved = null"),
        ("first-true", "error condition-never-taken", "\"Huge\""),
        ("gap", "error condition-gap", "amount = 1000 takes no path"),
        (
            "loop-condition-ignores-variables",
            "error completes",
            "forever",
        ),
        ("overlap", "warning condition-overlap", ""),
        ("readbeforeset", "warning variable-unset", "`approved`"),
        (
            "same-condition-twice",
            "warning completes",
            "`vip` to change",
        ),
        (
            "string-compared-as-number",
            "error condition-gap",
            "version = \"1.1\"",
        ),
    ] {
        let document = open(&corpus(&format!("faults/data/{name}.bpmn")));
        assert!(
            kinds(&document).starts_with(first),
            "{name}: {}",
            kinds(&document)
        );
        let message = &findings(&document)[0].message;
        assert!(message.contains(words), "{name}: {message}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_checks_and_saved_rules_hold_where_the_conditions_make_them() {
    for name in [
        "exclusive-first-true-false-alarm",
        "exclusive-unconditional-else",
        "inclusive-split-unconditional-flow",
        "inclusive-split-unconditional-flow-nodata",
        "variable-shared-between-instances",
    ] {
        let document = open(&corpus(&format!("faults/data/{name}.bpmn")));
        for (check, outcome) in document.checks().all(None).unwrap().checks {
            assert_eq!(outcome.verdict, Verdict::Holds, "{name}: {check}");
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn at_least_97_percent_of_the_deployed_conditions_are_read_in_full() {
    let (mut all, mut read) = (0, 0);
    for file in files_in(&corpus("deployed"), "bpmn") {
        for reading in &open(&file).data.conditions.flows {
            all += usize::from(!matches!(reading, Reading::Absent));
            read += usize::from(
                reading
                    .expression()
                    .is_some_and(|(tree, _)| tree.is_understood()),
            );
        }
    }
    println!("{read} of {all}");
    assert!(100 * read >= 97 * all, "{read} of {all}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn a_suggested_variable_creates_no_error() {
    let folders = ["deployed", "miwg/Reference"].map(corpus);
    for file in folders.iter().flat_map(|folder| files_in(folder, "bpmn")) {
        let document = open(&file);
        let variables = document.editor().data_overview().suggestions;
        if variables.is_empty() || !errors(&document).is_empty() {
            continue;
        }
        let declarations = Declarations {
            variables,
            ..Declarations::default()
        };
        let declared = document.editor().with_declarations(&declarations).unwrap();
        assert_eq!(
            errors(&open_bytes(declared.into_bytes())),
            [""; 0],
            "{file:?}"
        );
    }
}
