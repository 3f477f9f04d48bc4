//! Conditions and variables that are read from the file, with no set-up.

mod corpus;
mod findings;
mod fixes;
mod naive;
mod random;
mod scenarios;
mod stepping;
mod twins;
mod values;

use faultline_api::findings::{Finding, Severity};
use faultline_api::{Document, Options, Source};
use faultline_check::analysis::Verdict;
use faultline_models::Deployable;

trait Open {
    fn open_with(&self, others: &[(&str, &str)], options: Options) -> Document;

    fn open(&self) -> Document {
        self.open_with(&[], Options::default())
    }
}

impl Open for Deployable {
    fn open_with(&self, others: &[(&str, &str)], options: Options) -> Document {
        let files = [("model.bpmn", &*self.0)]
            .into_iter()
            .chain(others.to_vec());
        let sources = Vec::from_iter(files.map(|(name, text)| Source {
            name: name.into(),
            bytes: text.into(),
        }));
        Document::open(&sources, options, &Default::default()).unwrap()
    }
}

fn findings(document: &Document) -> Vec<Finding> {
    document.checks().all(None).unwrap().findings
}

/// The severity and kind of each finding.
fn kinds(document: &Document) -> String {
    let word = |finding: Finding| {
        let severity = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        format!("{severity} {}", finding.kind)
    };
    Vec::from_iter(findings(document).into_iter().map(word)).join(", ")
}

/// Whether some run has these tasks, in this order.
fn can_run(document: &Document, tasks: &[&str]) -> bool {
    let steps = Vec::from_iter(tasks.iter().map(|task| format!("true* . \"{task}\"")));
    let rule = format!("[{}] false", steps.join(" . "));
    match document.rules().check(&rule).unwrap().verdict {
        Verdict::Violated => true,
        Verdict::Holds => false,
        Verdict::Unknown => panic!("{rule} is undecided"),
    }
}
