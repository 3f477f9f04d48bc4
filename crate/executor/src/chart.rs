//! A run as a message sequence chart: a lifeline per lane or pool, a box per task or event, an
//! arrow per message.

use super::Executor;
use faultline_check::net::{ElementId, ElementKind, Label, Phase, Step};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::VecDeque;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Chart {
    /// Their names, in the order of first use.
    pub lifelines: Vec<String>,
    pub rows: Vec<ChartRow>,
    pub arrows: Vec<ChartArrow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ChartRow {
    /// How many steps are taken once this has happened.
    pub step: usize,
    pub lifeline: usize,
    pub element: String,
    pub text: String,
    pub is_event: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ChartArrow {
    pub element: String,
    pub text: String,
    /// Lifelines.
    pub from: usize,
    pub to: usize,
    /// Rows. The environment sends and receives at once, and a message that is still in transit is
    /// not received.
    pub sent: usize,
    pub received: Option<usize>,
}

impl Executor<'_> {
    pub fn chart(&self, steps: &[Step]) -> Chart {
        let elements = &self.net.elements;
        let mut chart = Chart::default();
        let mut owners = IndexSet::new();
        let mut lifeline = |element: ElementId| owners.insert_full(self.owner(element)).0;
        let mut in_transit: FxHashMap<ElementId, VecDeque<usize>> = FxHashMap::default();

        for (index, step) in steps.iter().enumerate() {
            let label = self.net.label(step);
            let (node, row) = (label.element, chart.rows.len());
            let Some(text) = self.box_text(node, label.phase) else {
                continue;
            };
            let (here, is_event) = (lifeline(self.host(label)), self.kind(node).is_event());
            chart.rows.push(ChartRow {
                step: index + 1,
                lifeline: here,
                element: self.id(node),
                text,
                is_event,
            });

            let arrow = |flow: ElementId, from, to, received| ChartArrow {
                element: self.id(flow),
                text: elements[flow].name.clone(),
                from,
                to,
                sent: row,
                received,
            };
            for &flow in &label.sends {
                let Some((_, target)) = elements[flow].ends else {
                    continue;
                };
                let waits = !self.parts[flow].places.is_empty();
                if waits {
                    in_transit
                        .entry(flow)
                        .or_default()
                        .push_back(chart.arrows.len());
                }
                chart
                    .arrows
                    .push(arrow(flow, here, lifeline(target), (!waits).then_some(row)));
            }
            for &flow in &label.receives {
                match (
                    in_transit.get_mut(&flow).and_then(VecDeque::pop_front),
                    elements[flow].ends,
                ) {
                    (Some(sent), _) => chart.arrows[sent].received = Some(row),
                    (None, Some((source, _))) => {
                        chart
                            .arrows
                            .push(arrow(flow, lifeline(source), here, Some(row)))
                    }
                    (None, None) => {}
                }
            }
        }
        chart.lifelines = owners
            .into_iter()
            .map(|owner| self.lifeline_name(owner))
            .collect();
        chart
    }

    /// A called process without lanes does its work on the lifeline of its caller.
    fn host(&self, label: &Label) -> ElementId {
        if let Some(sender) = self
            .net
            .exchange(label)
            .and_then(|message| self.source(message))
        {
            return sender;
        }
        let mut scopes = self.net.instances[label.instance]
            .split(['/', '#', '*'])
            .filter_map(|id| self.find(id).ok());
        let caller = scopes.find(|&scope| self.kind(scope) == ElementKind::Call);
        caller
            .filter(|_| self.kind(self.owner(label.element)) != ElementKind::Lane)
            .unwrap_or(label.element)
    }

    /// The lane or pool around an element. A pool is its own.
    fn owner(&self, element: ElementId) -> ElementId {
        let elements = &self.net.elements;
        let mut around = std::iter::successors(Some(element), |&inner| elements[inner].parent);
        around
            .find_map(|inner| elements[inner].lane)
            .or(elements[element].pool)
            .unwrap_or(element)
    }

    fn lifeline_name(&self, owner: ElementId) -> String {
        let elements = &self.net.elements;
        let mut names: Vec<&str> = elements[owner]
            .pool
            .into_iter()
            .chain([owner])
            .map(|part| elements[part].name.as_str())
            .collect();
        names.retain(|name| !name.is_empty());
        names.dedup();
        match names[..] {
            [pool, lane] => format!("{lane} ({pool})"),
            [name] => name.to_owned(),
            _ => self.id(owner),
        }
    }

    fn box_text(&self, node: ElementId, phase: Phase) -> Option<String> {
        let element = &self.net.elements[node];
        let name = if element.name.is_empty() {
            element.phrase.trim_start_matches("the ")
        } else {
            &element.name
        };
        match phase {
            _ if element.kind.is_gateway() || element.kind == ElementKind::Pool => None,
            Phase::Setup | Phase::Skip => None,
            Phase::Stall => Some(format!("{name} takes no path")),
            Phase::Begin(_) => Some(format!("{name} starts")),
            Phase::Fire | Phase::Again | Phase::Finish => Some(name.to_owned()),
        }
    }
}
