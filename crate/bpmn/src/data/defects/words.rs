//! The kind, gravity, elements and sentence of each defect.

use super::{Defect, GapKind, Gravity, Obstruction, Site};
use crate::data::Data;
use crate::data::conditions::{Invalidity, written_condition};
use crate::{Engine, FlowId, Model, NodeId};
use faultline_base::text::{capitalized, listed};

/// A sentence cites no more of a condition than this.
const MAX_CITED: usize = 100;

/// On one line, and cut short if it is long.
pub fn cited(text: &str) -> String {
    let folded = Vec::from_iter(text.split_whitespace()).join(" ");
    match folded.char_indices().nth(MAX_CITED) {
        Some((end, _)) => format!("`{}…`", &folded[..end]),
        None => format!("`{folded}`"),
    }
}

impl Site {
    /// The node itself, or that which the flow leaves.
    pub fn node(self, model: &Model) -> NodeId {
        match self {
            Self::Flow(flow) => model.flows[flow].source,
            Self::Node(node) => node,
        }
    }

    pub fn id(self, model: &Model) -> &str {
        match self {
            Self::Flow(flow) => &model.flows[flow].id,
            Self::Node(node) => &model.nodes[node].id,
        }
    }

    /// The text of the condition that applies there.
    pub fn text<'a>(self, model: &'a Model, data: &'a Data) -> &'a str {
        match self {
            Self::Flow(flow) => data
                .declarations
                .condition(&model.flows[flow])
                .unwrap_or_default(),
            Self::Node(node) => written_condition(model, node).map_or("", |snippet| &snippet.text),
        }
    }

    fn phrase(self, model: &Model) -> String {
        match self {
            Self::Flow(flow) => format!(
                "{} from {}",
                way(model, flow),
                model.phrase(self.node(model))
            ),
            Self::Node(node) => model.phrase(node),
        }
    }
}

/// A flow among those of its node.
fn way(model: &Model, flow: FlowId) -> String {
    match &model.flows[flow] {
        flow if flow.name.is_empty() => format!("the flow to {}", model.phrase(flow.target)),
        flow => format!("the flow \"{}\"", flow.name),
    }
}

impl Defect {
    /// The kind of its finding.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Invalid { .. } => "expression-invalid",
            Self::Misspelt { .. } | Self::Unquoted { .. } => "variable-misspelt",
            Self::NeverTaken { .. } => "condition-never-taken",
            Self::Gap { .. } => "condition-gap",
            Self::Overlap { .. } => "condition-overlap",
            Self::Unset { .. } => "variable-unset",
        }
    }

    /// The node at which the condition is read.
    pub fn node(&self, model: &Model) -> NodeId {
        match *self {
            Self::Invalid { site, .. }
            | Self::Misspelt { site, .. }
            | Self::Unquoted { site, .. } => site.node(model),
            Self::NeverTaken { flow, .. }
            | Self::Overlap {
                flows: [flow, _], ..
            } => model.flows[flow].source,
            Self::Gap { node, .. } | Self::Unset { reader: node, .. } => node,
        }
    }

    pub fn gravity(&self, model: &Model) -> Gravity {
        match self {
            Self::Invalid { .. }
                if model.processes[model.nodes[self.node(model)].process].executable
                    == Some(false) =>
            {
                Gravity::Warning
            }
            Self::NeverTaken {
                reason:
                    Obstruction::SwitchedOff
                    | Obstruction::Shadowed {
                        by_literal: true, ..
                    },
                ..
            } => Gravity::Warning,
            Self::Invalid { .. } | Self::NeverTaken { .. } => Gravity::Error,
            Self::Gap { kind, .. } => kind.gravity(),
            Self::Overlap {
                is_exact: false, ..
            } => Gravity::Note,
            Self::Misspelt { .. }
            | Self::Unquoted { .. }
            | Self::Overlap { .. }
            | Self::Unset { .. } => Gravity::Warning,
        }
    }

    /// The ids of what it is about, the most important first.
    pub fn elements(&self, model: &Model) -> Vec<String> {
        let here = Site::Node(self.node(model));
        let mut sites = match self {
            Self::Invalid { site, .. }
            | Self::Misspelt { site, .. }
            | Self::Unquoted { site, .. } => vec![*site, here],
            Self::NeverTaken {
                flow,
                reason: Obstruction::Shadowed { flows, .. },
            } => [Site::Flow(*flow), here]
                .into_iter()
                .chain(flows.iter().copied().map(Site::Flow))
                .collect(),
            Self::NeverTaken { flow, .. } => vec![Site::Flow(*flow), here],
            Self::Gap { .. } => vec![here],
            Self::Overlap { flows, .. } => vec![here, Site::Flow(flows[0]), Site::Flow(flows[1])],
            Self::Unset { setter, .. } => vec![here, Site::Node(*setter)],
        };
        sites.dedup();
        sites
            .into_iter()
            .map(|site| site.id(model).to_owned())
            .collect()
    }

    pub fn message(&self, model: &Model, data: &Data) -> String {
        let node = model.phrase(self.node(model));
        let condition = |site: Site| cited(site.text(model, data));
        capitalized(&match self {
            Self::Invalid { site, invalidity } => {
                format!(
                    "the condition {} of {} {}",
                    condition(*site),
                    site.phrase(model),
                    invalidity.predicate()
                )
            }
            Self::Misspelt { site, name, likely } => {
                format!(
                    "{} reads `{name}`, which nothing sets. It is probably meant to be `{likely}`.",
                    site.phrase(model)
                )
            }
            Self::Unquoted { site, word } => format!(
                "{} reads `{word}` as a variable, which nothing sets. To mean the text, write \"{word}\" in quotes.",
                site.phrase(model)
            ),
            Self::NeverTaken { flow, reason } => {
                let own = condition(Site::Flow(*flow));
                let why = match reason {
                    Obstruction::SwitchedOff => format!("its condition is {own}"),
                    Obstruction::NeverTrue => format!("{own} is true for no values"),
                    Obstruction::Excluded(known) => format!("it needs {own}, and there {known}"),
                    Obstruction::Shadowed { flows, .. } => {
                        let earlier = flows.iter().map(|&flow| condition(Site::Flow(flow)));
                        format!(
                            "whenever {own} is true, so is {}, which comes earlier in the file",
                            listed(earlier, "or")
                        )
                    }
                };
                format!("{node} never takes {}: {why}.", way(model, *flow))
            }
            Self::Gap { values, .. } if values.is_empty() => {
                format!("{node} takes no path: none of its conditions is ever true.")
            }
            Self::Gap { values, kind, .. } => format!(
                "{node} has no default flow, and {}{}",
                takes_no_path(values),
                kind.remark()
            ),
            Self::Overlap { flows, values, .. } => format!(
                "at {node}, {} and {} are both true{}. Their order in the file decides, so {} is taken.",
                condition(Site::Flow(flows[0])),
                condition(Site::Flow(flows[1])),
                if values.is_empty() {
                    String::new()
                } else {
                    format!(" when {values}")
                },
                way(model, flows[0]),
            ),
            Self::Unset {
                variable, setter, ..
            } => format!(
                "{node} can read `{variable}` before {} sets it. That works only if the process is started with it.",
                model.phrase(*setter)
            ),
        })
    }
}

/// `values` are one equation, or else a clause.
fn takes_no_path(values: &str) -> String {
    if values.contains(" is ") || values.contains(" and ") || !values.contains(" = ") {
        format!("takes no path when {values}.")
    } else {
        format!("{values} takes no path.")
    }
}

impl GapKind {
    fn remark(self) -> &'static str {
        match self {
            Self::Threshold | Self::Declared => "",
            Self::Assigned => " The process itself sets that value.",
            Self::AssignedEarlier => {
                " The process sets that value earlier, so a step in between must change it."
            }
            Self::Plausible => " The checks take it that this never occurs.",
            Self::Unlisted => {
                " That is fine if only the listed values occur, as the checks assume."
            }
            Self::Inexact => {
                " Whether that can occur depends on more than the file shows, and the checks take it that it cannot."
            }
        }
    }
}

impl Invalidity {
    fn predicate(&self) -> String {
        match self {
            Self::Syntax(error) => match &error.position {
                Some(position) => format!("cannot be read at line {}, column {}. {}", position.line, position.column, error.message),
                None => format!("cannot be read. {}", error.message),
            }
            .replace("at line 1, column", "at column"),
            Self::NotBoolean(type_name) => format!("gives {type_name}, and never true or false."),
            Self::Template => "has text outside `${ }`, which makes it a text, and never true or false. Put all of it inside one `${ }`.".to_owned(),
            Self::Unmarked(engine @ Engine::Camunda8) => format!("is no expression for {}. Write it in FEEL, after a `=`.", engine.title()),
            Self::Unmarked(engine) => format!("is no expression for {}. Write it inside `${{ }}`.", engine.title()),
        }
    }
}
