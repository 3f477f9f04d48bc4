//! One parsed file, and the ways in which tools spell names and references.

use crate::namespace::MODEL;
use crate::{Code, Vocabulary};
use faultline_base::text::parse_xml;
use faultline_base::{Error, Result};
use roxmltree::Document;
use rustc_hash::FxHashMap;

pub use faultline_base::xml::{Xml, attribute, content, tag};

pub struct File<'a> {
    pub root: Xml<'a>,
    /// The children of `definitions` by id: messages, errors, signals, shared event definitions and
    /// processes.
    definitions: FxHashMap<&'a str, Xml<'a>>,
}

impl<'a> File<'a> {
    pub fn new(document: &'a Document<'a>) -> Result<Self> {
        let root = document.root_element();
        let name = root.tag_name();
        if name.name() != "definitions" || name.namespace() != Some(MODEL) {
            let found = match (name.name(), name.namespace()) {
                ("definitions", Some(namespace)) => {
                    format!("its <definitions> are in the namespace {namespace}")
                }
                ("definitions", None) => "its <definitions> have no namespace".to_owned(),
                (other, _) => format!("it starts with <{other}>"),
            };
            let message = format!(
                "This is not a BPMN 2.0 file: {found}, where BPMN has <definitions> in {MODEL}."
            );
            return Err(error_at(root, message));
        }
        let definitions = children(root)
            .filter_map(|child| Some((id(child)?, child)))
            .collect();
        Ok(Self { root, definitions })
    }

    pub fn definition(&self, reference: &str) -> Option<Xml<'a>> {
        spellings(reference).find_map(|id| self.definitions.get(id).copied())
    }

    /// What tells the message or signal that `xml` refers to from others, also across files.
    pub fn key(&self, xml: Xml<'a>, attribute: &str) -> Option<String> {
        let reference = reference(xml, attribute)?;
        let Some(target) = self.definition(reference) else {
            return spellings(reference).last().map(str::to_owned);
        };
        ["name", "id"]
            .into_iter()
            .filter_map(|key| target.attribute(key))
            .map(fold)
            .find(|key| !key.is_empty())
    }

    /// The code of the error or escalation that `xml` refers to. A reference that leads nowhere is
    /// its own code.
    pub fn code(&self, xml: Xml<'a>, reference_name: &str, code_name: &str) -> Code {
        let Some(key) = self.key(xml, reference_name) else {
            return Code::Any;
        };
        let Some(target) = reference(xml, reference_name).and_then(|id| self.definition(id)) else {
            return Code::Literal(key);
        };
        match attribute(target, code_name).map(fold) {
            None => Code::Named(key),
            Some(code) if code.starts_with('=') || code.contains("${") || code.contains("#{") => {
                Code::Expression(code)
            }
            Some(code) => Code::Literal(code),
        }
    }

    pub fn has_diagram(&self) -> bool {
        let mut diagrams = self
            .root
            .children()
            .filter(|child| child.tag_name().name() == "BPMNDiagram");
        diagrams.any(|diagram| {
            diagram
                .descendants()
                .any(|part| part.tag_name().name() == "BPMNShape")
        })
    }
}

/// What ties a file to others through call activities.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// The ids of its processes.
    pub defines: Vec<String>,
    /// The ids that it calls and does not define.
    pub needs: Vec<String>,
    /// It describes messages or types, as WSDL does, and nothing in it runs.
    pub is_interface: bool,
    /// It holds decisions or a form.
    pub is_resource: bool,
    pub vocabulary: Vocabulary,
}

/// Decisions and forms are defined and needed under names that no process has.
impl Dependencies {
    pub fn decision(id: &str) -> String {
        format!("decision {id}")
    }

    /// A reference may be a key such as `camunda-forms:app:forms/review.form`.
    pub fn form(reference: &str) -> String {
        format!(
            "form {}",
            reference.rsplit([':', '/']).next().unwrap_or(reference)
        )
    }

    pub fn is_process(name: &str) -> bool {
        !name.starts_with("decision ") && !name.starts_with("form ")
    }
}

pub fn dependencies(text: &str) -> Result<Dependencies> {
    let document = parse_xml(text)?;
    let file = File::new(&document)?;
    let processes = || children(file.root).filter(|&xml| is_callable(xml));
    let calls = processes().flat_map(|process| process.descendants());
    let calls = calls.filter(|xml| matches!(tag(*xml), "callActivity" | "callChoreography"));
    let foreign = calls
        .filter_map(called)
        .filter(|reference| file.definition(reference).is_none());
    let users = processes().flat_map(|process| process.descendants());
    let users = users.filter(|xml| {
        matches!(
            tag(*xml),
            "businessRuleTask" | "serviceTask" | "userTask" | "startEvent"
        )
    });
    let resources = users.flat_map(|xml| super::execution::of_node(&file, xml).resources());
    Ok(Dependencies {
        defines: processes().filter_map(id).map(str::to_owned).collect(),
        needs: foreign
            .flat_map(spellings)
            .map(str::to_owned)
            .chain(resources)
            .collect(),
        vocabulary: Vocabulary::of_file(file.root),
        ..Dependencies::default()
    })
}

/// A choreography is read as a process whose tasks are its exchanges.
pub fn is_callable(xml: Xml<'_>) -> bool {
    matches!(tag(xml), "process" | "choreography")
}

/// The process or choreography that a call names. Camunda 8 keeps it in an extension element.
pub fn called(xml: Xml<'_>) -> Option<&str> {
    reference(xml, "calledElement")
        .or_else(|| reference(xml, "calledChoreographyRef"))
        .or_else(|| {
            let mut extensions =
                children_named(xml, "extensionElements").flat_map(|all| all.children());
            extensions
                .find(|extension| extension.tag_name().name() == "calledElement")?
                .attribute("processId")
        })
}

/// The child elements that BPMN defines. Vendors' elements are in other namespaces.
pub fn children(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    xml.children()
        .filter(|child| child.is_element() && child.tag_name().namespace() == Some(MODEL))
}

pub fn children_named<'a>(xml: Xml<'a>, name: &'static str) -> impl Iterator<Item = Xml<'a>> {
    children(xml).filter(move |child| tag(*child) == name)
}

pub fn id(xml: Xml<'_>) -> Option<&str> {
    attribute(xml, "id")
}

/// The id, or for an element without one, its tag and place in the text.
pub fn id_or_place(xml: Xml<'_>) -> String {
    id(xml).map_or_else(
        || format!("{}@{}", tag(xml), xml.range().start),
        str::to_owned,
    )
}

pub fn name(xml: Xml<'_>) -> String {
    attribute(xml, "name").map(fold).unwrap_or_default()
}

pub fn flag(xml: Xml<'_>, name: &str) -> Option<bool> {
    attribute(xml, name).map(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}

/// A reference, which tools write as an attribute or as a child element.
pub fn reference<'a>(xml: Xml<'a>, name: &str) -> Option<&'a str> {
    attribute(xml, name).or_else(|| {
        Some(
            children(xml)
                .find(|child| tag(*child) == name)?
                .text()?
                .trim(),
        )
    })
}

/// The ids that a reference may mean: itself, then what follows a `#` or a prefix.
pub fn spellings(reference: &str) -> impl Iterator<Item = &str> {
    let reference = reference.trim();
    [
        Some(reference),
        reference.rsplit_once(['#', ':']).map(|(_, id)| id),
    ]
    .into_iter()
    .flatten()
}

pub fn error_at(xml: Xml<'_>, message: String) -> Error {
    let start = xml.range().start;
    Error::at(xml.document().input_text(), start..start, message)
}

fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
