//! Which names files use for variables, and how often. It takes a glance at the text, and parses no
//! expression, since it is asked of every file of a project.

use super::file::{Xml, attribute, tag};
use rustc_hash::FxHashMap;

/// The attributes whose value is a variable that gets set.
const TARGETS: [&str; 8] = [
    "target",
    "resultVariable",
    "resultVariableName",
    "elementVariable",
    "inputElement",
    "outputCollection",
    "errorCodeVariable",
    "errorMessageVariable",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub reads: u32,
    pub writes: u32,
    /// Whether some call passes a variable of this name to the process that it calls.
    pub is_passed: bool,
}

/// The keys of a path count as names of their own.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(FxHashMap<String, Usage>);

impl Vocabulary {
    pub fn of_file(root: Xml<'_>) -> Self {
        let mut vocabulary = Self::default();
        vocabulary.add_file(root);
        vocabulary
    }

    pub fn add_file(&mut self, root: Xml<'_>) {
        let processes = root.children().filter(|child| tag(*child) == "process");
        for xml in processes
            .flat_map(|process| process.descendants())
            .filter(Xml::is_element)
        {
            self.add_element(xml);
        }
    }

    pub fn usage(&self, name: &str) -> Usage {
        self.0.get(name).copied().unwrap_or_default()
    }

    pub fn names(&self) -> impl Iterator<Item = (&str, Usage)> {
        self.0.iter().map(|(name, &usage)| (name.as_str(), usage))
    }

    pub fn include(&mut self, other: &Self) {
        for (name, more) in other.names() {
            let usage = self.entry(name);
            usage.reads += more.reads;
            usage.writes += more.writes;
            usage.is_passed |= more.is_passed;
        }
    }

    fn add_write(&mut self, path: &str) {
        for name in path.split('.') {
            self.entry(name).writes += 1;
        }
    }

    fn entry(&mut self, name: &str) -> &mut Usage {
        self.0.entry(name.to_owned()).or_default()
    }

    fn add_element(&mut self, xml: Xml<'_>) {
        let own_name = match tag(xml) {
            "inputParameter" | "outputParameter" | "dataObject" | "property" => {
                attribute(xml, "name")
            }
            "formField" | "formProperty" => attribute(xml, "id"),
            _ => None,
        };
        if let Some(name) = own_name {
            self.add_write(name);
        }
        for own in xml.attributes() {
            match own.name() {
                name if TARGETS.contains(&name) => {
                    self.add_write(own.value());
                    self.entry(own.value()).is_passed |= matches!(tag(xml), "in" | "input");
                }
                "source" => self.add_expression(own.value()),
                "expression" | "sourceExpression" if own.value().contains(['{', '=']) => {
                    self.add_expression(own.value())
                }
                _ => {}
            }
        }
        let text = xml.text().unwrap_or_default();
        match tag(xml) {
            "conditionExpression" | "condition" | "loopCondition" | "completionCondition" => {
                self.add_expression(text)
            }
            "script" => self.add_accesses(text),
            _ => {}
        }
    }

    /// Each word outside quotes that is not called.
    fn add_expression(&mut self, text: &str) {
        self.add_accesses(text);
        let is_name_part = |character: char| character.is_alphanumeric() || character == '_';
        for unquoted in text.split(['"', '\'']).step_by(2) {
            for piece in unquoted.split_inclusive(|character| !is_name_part(character)) {
                let word = piece.trim_end_matches(|character| !is_name_part(character));
                if word.starts_with(char::is_alphabetic) && !piece.ends_with('(') {
                    self.entry(word).reads += 1;
                }
            }
        }
    }

    /// Each `getVariable("x")` and `setVariable("x", …)`.
    fn add_accesses(&mut self, text: &str) {
        for (at, call) in text.match_indices("Variable(") {
            let quoted = text[at + call.len()..]
                .trim_start()
                .strip_prefix(['"', '\'']);
            let Some((name, _)) = quoted.and_then(|rest| rest.split_once(['"', '\''])) else {
                continue;
            };
            if text[..at].ends_with("set") {
                self.entry(name).writes += 1;
            } else {
                self.entry(name).reads += 1;
            }
        }
    }
}
