//! A model of the short notation, with the expressions that an engine needs.

use crate::bpmn;

const CAMUNDA_7: &str = r#"xmlns:camunda="http://camunda.org/schema/1.0/bpmn""#;
const CAMUNDA_8: &str = r#"xmlns:zeebe="http://camunda.org/schema/zeebe/1.0""#;

#[derive(Clone)]
pub struct Deployable(pub String);

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

impl Deployable {
    pub fn camunda7(notation: &str) -> Self {
        Self::with_namespace(notation, CAMUNDA_7)
    }

    pub fn camunda8(notation: &str) -> Self {
        Self::with_namespace(notation, CAMUNDA_8)
    }

    /// With the namespaces of both.
    pub fn of(notation: &str) -> Self {
        Self::with_namespace(notation, &format!("{CAMUNDA_7} {CAMUNDA_8}"))
    }

    fn with_namespace(notation: &str, namespace: &str) -> Self {
        let text = bpmn(notation).replace("<definitions ", &format!("<definitions {namespace} "));
        Self(text.replace("<process ", r#"<process isExecutable="true" "#))
    }

    /// Where the element's id stands, and where its start tag ends.
    fn start_tag(&self, id: &str) -> (usize, usize) {
        let at = self.0.find(&format!(" id=\"{id}\"")).expect("an id");
        (at, at + self.0[at..].find('>').expect("a tag") + 1)
    }

    pub fn with_attribute(mut self, id: &str, attribute: &str) -> Self {
        self.0
            .insert_str(self.start_tag(id).0, &format!(" {attribute}"));
        self
    }

    /// Gives the element with this id a first child.
    pub fn with_child(mut self, id: &str, markup: &str) -> Self {
        self.0.insert_str(self.start_tag(id).1, markup);
        self
    }

    /// Gives a plain task another type.
    pub fn retyped(mut self, task: &str, tag: &str) -> Self {
        let (_, end) = self.start_tag(task);
        let (before, after) = self.0.split_at(end);
        let (before, attributes) = before.rsplit_once("<task").expect("a task");
        let after = after.replacen("</task>", &format!("</{tag}>"), 1);
        self.0 = format!("{before}<{tag}{attributes}{after}");
        self
    }

    /// Makes a plain task run a script.
    pub fn script(self, task: &str, groovy: &str) -> Self {
        self.with_child(task, &format!("<script>{}</script>", escaped(groovy)))
            .with_attribute(task, r#"scriptFormat="groovy""#)
            .retyped(task, "scriptTask")
    }

    /// Gives a plain flow a condition.
    pub fn when(self, flow: &str, condition: &str) -> Self {
        let text = escaped(condition);
        self.with_child(
            flow,
            &format!("<conditionExpression>{text}</conditionExpression>"),
        )
    }

    /// Gives a node an output mapping of Camunda 8.
    pub fn sets(self, node: &str, variable: &str, source: &str) -> Self {
        let source = escaped(source).replace('"', "&quot;");
        let output = format!(r#"<zeebe:output source="{source}" target="{variable}"/>"#);
        self.extended(
            node,
            &format!("<zeebe:ioMapping>{output}</zeebe:ioMapping>"),
        )
    }

    pub fn extended(self, node: &str, markup: &str) -> Self {
        self.with_child(
            node,
            &format!("<extensionElements>{markup}</extensionElements>"),
        )
    }

    /// With a part of its text, which must be there, replaced.
    pub fn replacing(&self, old: &str, new: &str) -> Self {
        assert!(self.0.contains(old), "{old} is not in {}", self.0);
        Self(self.0.replace(old, new))
    }
}
