//! Replayed scenarios as a JUnit report, which CI servers read.

use super::TestCase;
use faultline_base::xml::Markup;
use faultline_check::analysis::Verdict;

/// The tag of a test that ran and did not pass.
const FAILURE: &str = "failure";
/// The tag of a test that could not be run to its end.
const ERROR: &str = "error";

/// One test suite, which is named after the model's file.
pub fn junit(model: &str, cases: &[TestCase]) -> String {
    let count = |wanted: &str| {
        let faults = cases.iter().filter_map(fault);
        faults.filter(|(tag, _)| *tag == wanted).count().to_string()
    };
    let tests = cases.len().to_string();
    let failures = count(FAILURE);
    let errors = count(ERROR);
    let totals = [
        ("name", model),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
    ];
    let mut out = Markup::default();
    out.element("testsuites", &totals, |out| {
        out.element("testsuite", &totals, |out| {
            for case in cases {
                write_case(out, model, case);
            }
        });
    });
    let xml = out.finish();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}")
}

fn write_case(out: &mut Markup, model: &str, case: &TestCase) {
    let attributes = [
        ("name", case.name.as_str()),
        ("classname", model),
        ("file", &case.file),
    ];
    out.element("testcase", &attributes, |out| {
        if let Some((tag, message)) = fault(case) {
            out.text(tag, &[("message", &message)], &message);
        }
    });
}

/// The tag and the message of a case that did not pass.
fn fault(case: &TestCase) -> Option<(&'static str, String)> {
    let outcome = match &case.result {
        Ok(replayed) => &replayed.outcome,
        Err(error) => return Some((ERROR, error.to_string())),
    };
    match outcome.verdict {
        Verdict::Holds => None,
        Verdict::Violated => Some((FAILURE, outcome.message.clone())),
        Verdict::Unknown => Some((ERROR, outcome.message.clone())),
    }
}
