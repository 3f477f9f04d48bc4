//! The rules and variables that a diagram carries in its extension elements, as the user wrote
//! them.

use crate::OWN_NAMESPACE;
use faultline_base::text::parse_xml;
use faultline_base::{Error, Result};
use roxmltree::{Document, Node};
use serde::{Deserialize, Serialize};

/// The second adds options, and the third what does not change. A file gets the oldest that holds it.
const VERSIONS: [&str; 3] = ["1", "2", "3"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Declarations {
    pub variables: Vec<DeclaredVariable>,
    pub conditions: Vec<DeclaredCondition>,
    pub rules: Vec<SavedRule>,
    /// The options under which the diagram is checked unless others are given, each as its name and
    /// value.
    #[serde(default)]
    pub options: Vec<(String, String)>,
    #[serde(default)]
    pub unchanged: Vec<Unchanged>,
}

/// The user's word that a step leaves a variable as it is, though it runs code or takes input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Unchanged {
    pub variable: String,
    /// The id of the node.
    pub by: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DeclaredVariable {
    pub name: String,
    /// `boolean`, a range such as `0..5`, or a list such as `gold, silver`.
    pub values: String,
    /// The values that a run may begin with, as a list or a range. Empty for any.
    pub first: String,
    pub sets: Vec<Assignment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Assignment {
    /// The id of the node that sets the variable when it completes.
    pub by: String,
    /// The values that it may set, as a list or a range. Empty for any.
    pub to: String,
}

/// Stands in for the condition that the diagram gives a sequence flow, if any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DeclaredCondition {
    pub flow: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SavedRule {
    pub name: String,
    pub text: String,
}

/// The elements that hold declarations. There is one, unless an editor has merged two diagrams.
pub fn holders<'a>(document: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    document
        .descendants()
        .filter(|node| node.has_tag_name((OWN_NAMESPACE, "rules")))
}

fn error(node: Node, message: String) -> Error {
    let start = node.range().start;
    Error::at(node.document().input_text(), start..start + 1, message)
}

fn optional(node: Node, attribute: &str) -> String {
    node.attribute(attribute)
        .unwrap_or_default()
        .trim()
        .to_owned()
}

fn required(node: Node, attribute: &str) -> Result<String> {
    let missing = || {
        error(
            node,
            format!(
                "This <{}> needs a `{attribute}` attribute.",
                node.tag_name().name()
            ),
        )
    };
    Some(optional(node, attribute))
        .filter(|value| !value.is_empty())
        .ok_or_else(missing)
}

fn content(node: Node) -> String {
    node.children()
        .filter(Node::is_text)
        .filter_map(|text| text.text())
        .collect::<String>()
        .trim()
        .to_owned()
}

/// A misspelled element or attribute is refused, since skipping it would change verdicts in
/// silence.
fn check_known(node: Node, attributes: &[&str]) -> Result<()> {
    match node
        .attributes()
        .find(|found| found.namespace().is_none() && !attributes.contains(&found.name()))
    {
        Some(found) => Err(error(
            node,
            format!(
                "A <{}> has no attribute `{}`.",
                node.tag_name().name(),
                found.name()
            ),
        )),
        None => Ok(()),
    }
}

fn unknown(node: Node) -> Error {
    error(
        node,
        format!(
            "The saved rules hold an element <{}> that does not belong there.",
            node.tag_name().name()
        ),
    )
}

fn variable(node: Node) -> Result<DeclaredVariable> {
    check_known(node, &["name", "values", "first"])?;
    let mut sets = Vec::new();
    for child in node.children().filter(Node::is_element) {
        if child.tag_name().name() != "set" {
            return Err(unknown(child));
        }
        check_known(child, &["by", "to"])?;
        sets.push(Assignment {
            by: required(child, "by")?,
            to: optional(child, "to"),
        });
    }
    Ok(DeclaredVariable {
        name: required(node, "name")?,
        values: required(node, "values")?,
        first: optional(node, "first"),
        sets,
    })
}

impl Declarations {
    pub fn version(&self) -> &'static str {
        match (self.options.is_empty(), self.unchanged.is_empty()) {
            (true, true) => VERSIONS[0],
            (false, true) => VERSIONS[1],
            (_, false) => VERSIONS[2],
        }
    }

    pub fn read(xml: &str) -> Result<Self> {
        let mut declarations = Self::default();
        if !xml.contains(OWN_NAMESPACE) {
            return Ok(declarations);
        }
        for holder in holders(&parse_xml(xml)?) {
            let version = required(holder, "version")?;
            if !VERSIONS.contains(&version.as_str()) {
                let message = format!(
                    "These rules were saved in format {version}, but this Faultline reads formats 1 to 3. Update it."
                );
                return Err(error(holder, message));
            }
            for node in holder.children().filter(Node::is_element) {
                match node.tag_name().name() {
                    "variable" => declarations.variables.push(variable(node)?),
                    "condition" => declarations.conditions.push(DeclaredCondition {
                        flow: required(node, "flow")?,
                        text: content(node),
                    }),
                    "rule" => declarations.rules.push(SavedRule {
                        name: required(node, "name")?,
                        text: content(node),
                    }),
                    "unchanged" => declarations.unchanged.push(Unchanged {
                        variable: required(node, "variable")?,
                        by: required(node, "by")?,
                    }),
                    "option" => declarations
                        .options
                        .push((required(node, "name")?, required(node, "value")?)),
                    _ => return Err(unknown(node)),
                }
            }
        }
        Ok(declarations)
    }
}
