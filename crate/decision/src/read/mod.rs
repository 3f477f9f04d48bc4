//! From the XML of DMN 1.1 to 1.5 to [`Definitions`].
//!
//! Elements are known by their local names, since each version has a namespace of its own. Only a
//! file that is no DMN, or is past a limit, is refused. Anything else that is broken becomes a flaw,
//! and is read as unknown.

mod entry;
mod requirements;
mod table;
mod types;

use crate::{Decision, Definitions, Dialect, Finding, Kind, Logic, Table};
use faultline_base::text::parse_xml;
use faultline_base::xml::{
    Xml, attribute, child_by_local_name, children_by_local_name, content, namespace, tag,
};
use faultline_base::{Error, Result};
use types::Types;

pub const MAX_DECISIONS: usize = 2_000;
/// In one table.
pub const MAX_RULES: usize = 10_000;
/// The inputs and outputs of one table.
pub const MAX_COLUMNS: usize = 200;
/// Boxed expressions that lie deeper in each other are not evaluated.
const MAX_NESTING: usize = 16;

const CAMUNDA: &str = "http://camunda.org/schema/1.0/dmn";
const CAMUNDA_MODELER: &str = "http://camunda.org/schema/modeler/1.0";

const BOXED_EXPRESSIONS: [&str; 12] = [
    "decisionTable",
    "literalExpression",
    "context",
    "invocation",
    "list",
    "relation",
    "conditional",
    "functionDefinition",
    "filter",
    "for",
    "some",
    "every",
];

/// Whether this is the root of a DMN file.
pub fn is_dmn(root: Xml<'_>) -> bool {
    tag(root) == "definitions" && namespace(root).contains("/spec/DMN/")
}

pub fn read(text: &str) -> Result<Definitions> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    if !is_dmn(root) {
        let start = root.range().start;
        let message =
            "This is not a DMN file: its root is not `definitions` in a namespace of DMN.";
        return Err(Error::at(text, start..start + 1, message));
    }
    let is_decision = |xml: &Xml<'_>| matches!(tag(*xml), "decision" | "businessKnowledgeModel");
    let elements: Vec<Xml<'_>> = root.children().filter(is_decision).collect();
    check_limit(root, elements.len(), MAX_DECISIONS, "decisions")?;

    let dialect = dialect(root);
    let names = entry::unusual_names(root, dialect);
    let mut reader = Reader {
        dialect,
        default_language: attribute(root, "expressionLanguage"),
        names: &names,
        types: Types::new(root),
        line_starts: text.match_indices('\n').map(|(at, _)| at + 1).collect(),
        decisions: Vec::new(),
        tables: Vec::new(),
        flaws: Vec::new(),
    };
    for &xml in &elements {
        reader.decision(xml)?;
    }
    reader.requirements(root, &elements);
    let inputs = children_by_local_name(root, "inputData");
    Ok(Definitions {
        name: attribute(root, "name").unwrap_or_default().to_owned(),
        dialect,
        decisions: reader.decisions,
        tables: reader.tables,
        input_names: inputs.filter_map(variable_name).map(Into::into).collect(),
        flaws: reader.flaws,
    })
}

fn check_limit(xml: Xml<'_>, count: usize, limit: usize, things: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let start = xml.range().start;
    let message = format!("There are {count} {things} here, and the limit is {limit}.");
    Err(Error::at(
        xml.document().input_text(),
        start..start + 1,
        message,
    ))
}

fn dialect(root: Xml<'_>) -> Dialect {
    let own = attribute(root, "namespace").unwrap_or_default();
    let declares = |part: &str| root.namespaces().any(|bound| bound.uri().contains(part));
    let is_of = |vendor: &str| own.contains(vendor) || declares(vendor);
    let is_version_1_1 = namespace(root).contains("20151101");
    match root.attribute((CAMUNDA_MODELER, "executionPlatform")) {
        Some("Camunda Cloud") => Dialect::Camunda8,
        Some("Camunda Platform") => Dialect::Camunda7,
        _ if is_of("flowable.org") || is_of("activiti.org") => Dialect::Flowable,
        _ if declares(CAMUNDA) || own == CAMUNDA && is_version_1_1 => Dialect::Camunda7,
        _ => Dialect::Standard,
    }
}

fn variable_name(xml: Xml<'_>) -> Option<&str> {
    let variable = child_by_local_name(xml, "variable");
    let own = variable.and_then(|variable| attribute(variable, "name"));
    own.or_else(|| attribute(xml, "name"))
}

/// What the `text` inside an element says.
fn text_of(xml: Xml<'_>) -> String {
    child_by_local_name(xml, "text")
        .map(content)
        .unwrap_or_default()
}

fn boxed_children(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    xml.children()
        .filter(|child| BOXED_EXPRESSIONS.contains(&tag(*child)))
}

struct Reader<'a> {
    dialect: Dialect,
    default_language: Option<&'a str>,
    /// Those that FEEL could not tell from operators and keywords unless it knew them.
    names: &'a [&'a str],
    types: Types<'a>,
    /// Of each line but the first.
    line_starts: Vec<usize>,
    /// The last is the one that is being read.
    decisions: Vec<Decision>,
    tables: Vec<Table>,
    flaws: Vec<Finding>,
}

impl<'a> Reader<'a> {
    fn line(&self, xml: Xml<'_>) -> u32 {
        let start = xml.range().start;
        self.line_starts.partition_point(|&line| line <= start) as u32 + 1
    }

    fn current(&self) -> usize {
        self.decisions.len() - 1
    }

    /// An error in the decision that is being read.
    fn flaw(&self, kind: Kind, xml: Xml<'_>, message: String) -> Finding {
        Finding::error(kind, self.current(), self.line(xml), message)
    }

    fn decision(&mut self, xml: Xml<'a>) -> Result<()> {
        let unnamed = format!("decision {}", self.decisions.len() + 1);
        let id = attribute(xml, "id").or_else(|| attribute(xml, "name"));
        let id = id.unwrap_or(&unnamed);
        let function = child_by_local_name(xml, "encapsulatedLogic");
        let parameters = function
            .into_iter()
            .flat_map(|function| children_by_local_name(function, "formalParameter"))
            .map(|parameter| attribute(parameter, "name").unwrap_or_default().to_owned());
        let index = self.decisions.len();
        self.decisions.push(Decision {
            id: id.to_owned(),
            name: attribute(xml, "name").unwrap_or(id).to_owned(),
            variable: variable_name(xml).unwrap_or(id).to_owned(),
            line: self.line(xml),
            parameters: (tag(xml) != "decision").then(|| parameters.collect()),
            requires: Vec::new(),
            logic: Logic::Unknown,
        });
        self.decisions[index].logic = self.logic_in(function.unwrap_or(xml), 0)?;
        Ok(())
    }

    fn logic_in(&mut self, parent: Xml<'a>, depth: usize) -> Result<Logic> {
        match boxed_children(parent).next() {
            Some(xml) => self.logic(xml, depth),
            None => Ok(Logic::Unknown),
        }
    }

    fn logic(&mut self, xml: Xml<'a>, depth: usize) -> Result<Logic> {
        let depth = depth + 1;
        Ok(match tag(xml) {
            _ if depth > MAX_NESTING => Logic::Unknown,
            "decisionTable" => {
                let table = self.table(xml)?;
                self.tables.push(table);
                Logic::Table(self.tables.len() - 1)
            }
            "literalExpression" if text_of(xml).is_empty() => Logic::Unknown,
            "literalExpression" => Logic::Literal(self.literal(xml)),
            "context" => {
                let mut entries = Vec::new();
                for entry in children_by_local_name(xml, "contextEntry") {
                    let name = variable_name(entry).map(str::to_owned);
                    entries.push((name, self.logic_in(entry, depth)?));
                }
                Logic::Context(entries)
            }
            "invocation" => self.invocation(xml, depth)?,
            "list" => Logic::List(self.items(xml, depth)?),
            "relation" => {
                let columns = children_by_local_name(xml, "column");
                let names: Vec<_> = columns.map(|column| attribute(column, "name")).collect();
                let mut rows = Vec::new();
                for row in children_by_local_name(xml, "row") {
                    let names = names
                        .iter()
                        .map(|name| Some(name.unwrap_or_default().into()));
                    rows.push(Logic::Context(names.zip(self.items(row, depth)?).collect()));
                }
                Logic::List(rows)
            }
            "conditional" => {
                let mut part = |name: &str| match child_by_local_name(xml, name) {
                    Some(part) => self.logic_in(part, depth),
                    None => Ok(Logic::Unknown),
                };
                Logic::Conditional(Box::new([part("if")?, part("then")?, part("else")?]))
            }
            _ => Logic::Unknown,
        })
    }

    fn items(&mut self, parent: Xml<'a>, depth: usize) -> Result<Vec<Logic>> {
        boxed_children(parent)
            .map(|item| self.logic(item, depth))
            .collect()
    }

    fn invocation(&mut self, xml: Xml<'a>, depth: usize) -> Result<Logic> {
        let mut arguments = Vec::new();
        for binding in children_by_local_name(xml, "binding") {
            let parameter = child_by_local_name(binding, "parameter");
            if let Some(name) = parameter.and_then(|parameter| attribute(parameter, "name")) {
                arguments.push((name.to_owned(), self.logic_in(binding, depth)?));
            }
        }
        let callee = child_by_local_name(xml, "literalExpression");
        Ok(Logic::Invocation {
            function: callee.map(text_of).unwrap_or_default(),
            arguments,
        })
    }
}
