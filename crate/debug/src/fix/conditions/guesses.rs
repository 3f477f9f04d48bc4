//! The changes that may mend a defect, where the intention is plain.

use super::respell;
use faultline_base::xml::{Edits, content, source, tag};
use faultline_bpmn::data::{Data, Defect, GapKind, Invalidity, Obstruction, Site, cited};
use faultline_bpmn::file::children_named;
use faultline_bpmn::write::ElementIndex;
use faultline_bpmn::{Engine, FlowId, Model, NodeId};

/// The elements that hold a condition, in a flow or a node.
const CONDITION_TAGS: [&str; 4] = [
    "conditionExpression",
    "condition",
    "loopCondition",
    "completionCondition",
];

pub struct Guess {
    pub title: String,
    pub effect: String,
    pub edit: Edit,
    /// The kind of a warning that it may bring.
    pub accepts: Option<&'static str>,
}

/// Elements go by their ids.
pub enum Edit {
    Condition {
        element: String,
        text: String,
    },
    /// Puts a flow before another one of its node.
    Move {
        flow: String,
        before: String,
        node: String,
    },
}

impl Edit {
    pub fn element(&self) -> &str {
        match self {
            Self::Condition { element, .. } | Self::Move { flow: element, .. } => element,
        }
    }

    pub fn written(&self, index: &ElementIndex<'_>) -> Option<String> {
        let mut edits = Edits::new(index.root);
        let own = index.find(self.element())?;
        match self {
            Self::Condition { text, .. } => {
                let inside = own
                    .children()
                    .chain(own.children().flat_map(|child| child.children()));
                let mut holders = inside.filter(|inner| CONDITION_TAGS.contains(&tag(*inner)));
                edits.set_text(holders.next()?, text);
            }
            Self::Move { flow, before, node } => {
                let entries = Vec::from_iter(children_named(index.find(node)?, "outgoing"));
                let entry =
                    |id: &String| entries.iter().copied().find(|&entry| content(entry) == *id);
                for (moved, later) in [(own, index.find(before)?)]
                    .into_iter()
                    .chain(entry(flow).zip(entry(before)))
                {
                    if later.range().start < moved.range().start {
                        edits.remove(moved);
                        edits.insert(later.parent()?, later.prev_sibling_element(), source(moved));
                    }
                }
            }
        }
        Some(edits.finish())
    }
}

/// Of two long texts, it cites the parts around what differs.
fn title(old: &str, new: &str) -> String {
    const CONTEXT: usize = 50;
    let common = old
        .char_indices()
        .zip(new.chars())
        .take_while(|((_, one), other)| one == other);
    let offsets = Vec::from_iter(common.map(|((offset, _), _)| offset));
    let [old, new] = [old, new].map(|text| match offsets.len().checked_sub(CONTEXT) {
        Some(skipped) if old.len() > 2 * CONTEXT => {
            cited(&format!("…{}", &text[offsets[skipped]..]))
        }
        _ => cited(text),
    });
    format!("Change {old} to {new}")
}

struct Guesser<'a> {
    model: &'a Model,
    data: &'a Data,
}

pub fn guesses(model: &Model, data: &Data, defect: &Defect) -> Vec<Guess> {
    let guesser = Guesser { model, data };
    match defect {
        Defect::Misspelt { site, name, likely } => {
            let effect = format!("It then reads `{likely}`.");
            guesser.rewriting(*site, &effect, |text| {
                vec![respell::renamed(text, name, likely)]
            })
        }
        Defect::Unquoted { site, word } => {
            let quoted = format!("\"{word}\"");
            guesser.rewriting(*site, "It then compares with that text.", |text| {
                vec![respell::renamed(text, word, &quoted)]
            })
        }
        Defect::Invalid {
            site,
            invalidity: Invalidity::Syntax(_) | Invalidity::Template | Invalidity::Unmarked(_),
        } => {
            let engine = model.processes[model.nodes[site.node(model)].process].engine;
            guesser.rewriting(*site, "The engine can then read it.", |text| {
                let is_feel =
                    engine.map_or(text.starts_with('='), |engine| engine == Engine::Camunda8);
                Vec::from_iter(if is_feel {
                    respell::in_feel(text)
                } else {
                    respell::in_el(text)
                })
            })
        }
        Defect::Gap {
            node,
            kind: GapKind::Threshold,
            values,
        } => {
            let effect = format!("It is then taken when {values}.");
            guesser.shifting(&model.nodes[*node].outgoing, &effect, &respell::WIDER)
        }
        Defect::Overlap {
            flows: [earlier, later],
            ..
        } => {
            let mut guesses = guesser.shifting(
                &[*later],
                "The same flows are taken, in whatever order they stand.",
                &respell::NARROWER,
            );
            guesses.extend(guesser.shifting(
                &[*earlier],
                "The value at the threshold then takes the other flow.",
                &respell::NARROWER,
            ));
            guesses
        }
        Defect::NeverTaken {
            flow,
            reason: Obstruction::Shadowed { flows, .. },
        } => Vec::from_iter(
            flows
                .first()
                .map(|&first| guesser.moving(*flow, first, defect.node(model))),
        ),
        _ => Vec::new(),
    }
}

impl Guesser<'_> {
    /// A condition that was typed under Data is changed there.
    fn rewriting(
        &self,
        site: Site,
        effect: &str,
        variants: impl Fn(&str) -> Vec<String>,
    ) -> Vec<Guess> {
        let (element, old) = (site.id(self.model), site.text(self.model, self.data));
        if self
            .data
            .declarations
            .conditions
            .iter()
            .any(|typed| typed.flow == element)
        {
            return Vec::new();
        }
        let guess = |text: String| Guess {
            title: title(old, &text),
            effect: effect.to_owned(),
            edit: Edit::Condition {
                element: element.to_owned(),
                text,
            },
            accepts: None,
        };
        variants(old)
            .into_iter()
            .filter(|new| new != old)
            .map(guess)
            .collect()
    }

    /// Moves one threshold of one flow to the other side.
    fn shifting(&self, flows: &[FlowId], effect: &str, operators: &[(&str, &str)]) -> Vec<Guess> {
        let of_flow = |&flow: &FlowId| {
            self.rewriting(Site::Flow(flow), effect, |text| {
                respell::with_one_replaced(text, operators)
            })
        };
        flows.iter().flat_map(of_flow).collect()
    }

    fn moving(&self, flow: FlowId, before: FlowId, node: NodeId) -> Guess {
        let [own, other] =
            [flow, before].map(|flow| cited(Site::Flow(flow).text(self.model, self.data)));
        Guess {
            title: format!("Test {own} before {other}"),
            effect: "The flow moves up in the file, and is taken where both are true.".to_owned(),
            edit: Edit::Move {
                flow: self.model.flows[flow].id.clone(),
                before: self.model.flows[before].id.clone(),
                node: self.model.nodes[node].id.clone(),
            },
            accepts: Some("condition-overlap"),
        }
    }
}
