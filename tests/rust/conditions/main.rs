//! Conditions and variables that are read from the file, with no set-up.

mod corpus;
mod findings;
mod naive;
mod random;
mod twins;
mod values;

use faultline_api::findings::{Finding, Severity};
use faultline_api::{Document, Options, Source};
use faultline_check::analysis::Verdict;

const NAMESPACES: &str = r#"xmlns:camunda="http://camunda.org/schema/1.0/bpmn"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="model""#;

/// An executable model, to which expressions and extensions can be added.
#[derive(Clone)]
struct File(String);

impl File {
    fn of(notation: &str) -> Self {
        let xml = faultline_models::bpmn(notation)
            .replacen(r#"id="model""#, NAMESPACES, 1)
            .replace("<process ", r#"<process isExecutable="true" "#);
        Self(xml)
    }

    /// Where the element's id stands, and where its start tag ends.
    fn start_tag(&self, id: &str) -> (usize, usize) {
        let at = self.0.find(&format!(" id=\"{id}\"")).expect(id);
        (at, at + self.0[at..].find('>').unwrap() + 1)
    }

    fn attribute(mut self, id: &str, attribute: &str) -> Self {
        let (at, _) = self.start_tag(id);
        self.0.insert_str(at, &format!(" {attribute}"));
        self
    }

    fn child(mut self, id: &str, xml: &str) -> Self {
        let (_, end) = self.start_tag(id);
        self.0.insert_str(end, xml);
        self
    }

    fn extension(self, id: &str, xml: &str) -> Self {
        self.child(id, &format!("<extensionElements>{xml}</extensionElements>"))
    }

    fn when(self, flow: &str, condition: &str) -> Self {
        let xml = format!("<conditionExpression><![CDATA[{condition}]]></conditionExpression>");
        self.child(flow, &xml)
    }

    /// Gives a plain task another type.
    fn retyped(mut self, task: &str, tag: &str) -> Self {
        let (_, end) = self.start_tag(task);
        let close = end + self.0[end..].find("</task>").unwrap();
        self.0.replace_range(close + 2..close + 6, tag);
        let open = self.0[..end].rfind("<task").unwrap();
        self.0.replace_range(open + 1..open + 5, tag);
        self
    }

    fn script(self, task: &str, groovy: &str) -> Self {
        self.child(task, &format!("<script><![CDATA[{groovy}]]></script>"))
            .attribute(task, r#"scriptFormat="groovy""#)
            .retyped(task, "scriptTask")
    }

    fn open_with(&self, others: &[(&str, &str)], options: Options) -> Document {
        let files = [("model.bpmn", &*self.0)].into_iter().chain(others.to_vec());
        let sources = Vec::from_iter(files.map(|(name, text)| Source {
            name: name.into(),
            bytes: text.into(),
        }));
        Document::open(&sources, options, &Default::default()).unwrap()
    }

    fn open(&self) -> Document {
        self.open_with(&[], Options::default())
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
