//! Where colors do not fit a diagram, generates a process with the same runs on which they do.
//!
//! Unfolding the state space and then folding it is exponential, so the diagram itself is unfolded.
//! It is read as one token that moves through blocks (`read`, `blocks`), and copied once for each
//! state of the rule that still matters, or once for each settled color (`product`). A block that
//! the rule cannot see is kept whole; a race inside one becomes a choice between orders (`race`).
//! What this cannot handle is written out from the state space, if that is small.

mod blocks;
mod build;
mod copy;
mod expose;
mod flatten;
mod graph;
mod monitor;
mod nesting;
mod product;
mod race;
mod read;
mod reduce;
mod result;
mod unwired;
mod words;

pub use result::Unfolded;
pub use unwired::without_wiring;

use faultline_base::{Error, Result};
use faultline_bpmn::compile::Options;
use faultline_bpmn::{Model, NodeId, ProcessId};
use faultline_check::analysis::{Color, Coloring};
use faultline_check::engine::Budget;
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::net::{ElementId, ElementKind, Net};
use faultline_check::property::{Claim, Property, named};
use graph::{GREEN, Graph, Kind, Leaf, RED, UNDECIDED};
use monitor::Monitor;
use product::Unfolder;
use read::Reading;
use result::Draft;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use words::Words;

/// A result may have this many times the original's activities and events, or `SMALL` if that is
/// more.
const MAX_GROWTH: usize = 8;
const SMALL: usize = 100;
/// The most nested blocks that are told apart at one gateway.
const MAX_SHARED: usize = 8;
/// What the search of a whole state space may take: some hundred thousand steps.
const EFFORT: usize = 1 << 23;

pub struct Original<'a> {
    pub model: &'a Model,
    pub net: &'a Rc<Net>,
    pub options: Options,
    pub property: Option<&'a Property>,
    pub coloring: &'a Coloring,
    pub budget: &'a Budget,
}

/// The error says why no readable process exists.
pub fn unfold(original: &Original) -> Result<Unfolded> {
    if original.model.nodes.is_empty() {
        return Err(Error::new("Only a BPMN diagram can be unfolded."));
    }
    let size = original
        .model
        .nodes
        .iter()
        .filter(|node| node.gateway().is_none())
        .count();
    let most = SMALL.max(MAX_GROWTH * size);
    let tasks = original
        .net
        .elements
        .iter()
        .filter(|element| element.kind == ElementKind::Task)
        .count();
    let structured = original.structured(most, 2 * tasks);
    let draft = match structured {
        Some(draft) if draft.tasks() <= 3 * tasks => draft,
        Some(draft) => original
            .interleaved(most)
            .ok()
            .filter(|other| other.tasks() < draft.tasks())
            .unwrap_or(draft),
        None => original.interleaved(most)?,
    };
    draft.finish(tasks)
}

/// A process of choices with the runs of a net that has no diagram. `actions` has a task for each
/// of its first elements.
pub fn as_process(actions: &Model, net: &Rc<Net>) -> Result<String> {
    let leaf = |element: ElementId| {
        let leaf = Leaf {
            node: NodeId::new(element.index()),
            mark: 0,
            bare: true,
        };
        (net.elements[element].kind == ElementKind::Task).then_some(leaf)
    };
    let states = reachability_graph(net, EFFORT, &Budget::default()).ok();
    let graph = states.and_then(|states| Words::of_states(&states, &leaf).interleaved(&|_| None));
    let graph =
        graph.ok_or_else(|| Error::new("The LTS has too many states to be drawn as a process."))?;
    Ok(Draft::flat(actions, &graph).finish(0)?.xml)
}

impl<'a> Original<'a> {
    /// Tries the ways to read the diagram until one gives no more than `enough` tasks.
    fn structured(&self, most: usize, enough: usize) -> Option<Draft<'a>> {
        let monitor = Monitor::new(self.property, &self.net.elements)?;
        let process = self.seen_process(&monitor)?;
        let attempt = |graph: &Graph, orders_tangles: bool| {
            let (model, outcomes) = (self.model, FxHashMap::default());
            let mut unfolder = Unfolder {
                model,
                monitor: &monitor,
                orders_tangles,
                most,
                met_endless: false,
                outcomes,
            };
            let unfolded =
                unfolder.unfold(graph, 0, &|(state, stuck)| monitor.verdict(state, stuck))?;
            let draft = Draft::in_place(model, process, &unfolded);
            if !unfolder.met_endless && self.is_plain(graph, &monitor) {
                Some(draft)
            } else {
                draft.checked(self)
            }
        };
        let read = |shared: usize| {
            let reading = Reading {
                model: self.model,
                monitor: &monitor,
                instances: self.options.instances,
                shared,
            };
            reading.read(&self.model.processes[process].children)
        };
        let nested = read(MAX_SHARED);
        let first = attempt(&nested, true);
        let as_drawn = first
            .as_ref()
            .is_none_or(|draft| draft.tasks() > enough)
            .then(|| read(0));
        let second = as_drawn
            .filter(|graph| *graph != nested)
            .and_then(|graph| attempt(&graph, true));
        let without_orders = || {
            nested
                .any(&mut |kind| kind.is_tangle())
                .then(|| attempt(&nested, false))?
        };
        first
            .into_iter()
            .chain(second)
            .min_by_key(Draft::tasks)
            .or_else(without_orders)
    }

    /// The one process in which the rule sees anything, or else the only one.
    fn seen_process(&self, monitor: &Monitor) -> Option<ProcessId> {
        let nodes = self.model.nodes.iter_enumerated();
        let mut processes: FxHashSet<ProcessId> = nodes
            .filter(|&(id, _)| monitor.is_moved_by(id))
            .map(|(_, node)| node.process)
            .collect();
        if processes.is_empty() {
            processes.extend(self.model.nodes.iter().map(|node| node.process));
        }
        processes
            .iter()
            .next()
            .copied()
            .filter(|_| processes.len() == 1)
    }

    /// Whether the graph says all that the model does, so that its unfolding is right by
    /// construction.
    fn is_plain(&self, graph: &Graph, monitor: &Monitor) -> bool {
        let Model {
            nodes,
            message_flows,
            ..
        } = self.model;
        let is_task = |node: NodeId| self.net.elements[node.index()].kind == ElementKind::Task;
        let is_special = |kind: &Kind| match kind {
            Kind::Leaf(leaf) => nodes[leaf.node].activity().is_some() && !is_task(leaf.node),
            Kind::Block(_) => {
                kind.is_tangle()
                    && (kind.may_stick() || kind.any(&mut |it| is_unpaired(it, monitor)))
            }
            _ => false,
        };
        !self.options.unfair
            && self.model.unsupported.is_empty()
            && self.model.semantics.is_standard()
            && self
                .property
                .is_none_or(|property| property.claim == Claim::Never)
            && !self
                .net
                .elements
                .iter()
                .any(|element| element.kind == ElementKind::Variable)
            && monitor.named.iter().all(|&node| is_task(node))
            && message_flows.is_empty()
            && nodes.iter().all(|node| {
                node.process == nodes[0].process && read::is_read_fully(self.model, node)
            })
            && !graph.any(&mut { is_special })
    }

    /// A leaf for each element that the rule's runs show.
    fn letters(&self) -> impl Fn(ElementId) -> Option<Leaf> + use<'a> {
        let (named, net): (FxHashSet<ElementId>, _) = (named(self.property).collect(), self.net);
        move |element| {
            let kind = net.elements[element].kind;
            let is_shown = kind == ElementKind::Task
                || (named.contains(&element) && (kind.is_activity() || kind.is_event()));
            is_shown.then(|| Leaf {
                node: NodeId::new(element.index()),
                mark: 0,
                bare: true,
            })
        }
    }

    /// Every order of the tasks as a path of its own, with common beginnings and ends shared.
    fn interleaved(&self, most: usize) -> Result<Draft<'a>> {
        if let Some(limit) = &self.coloring.limit {
            return Err(Error::new(limit));
        }
        let too_large = || {
            Error::new(format!(
                "The colors depend on the order of so many steps that a diagram of them would have more than {most} tasks."
            ))
        };
        let states = reachability_graph(&self.coloring.product.net, EFFORT, self.budget)
            .map_err(|_| too_large())?;
        let fate = |at: u32| match self.coloring.color(&states.state(at)) {
            Some(Color::Red) => RED,
            Some(Color::Green) => GREEN,
            _ => UNDECIDED,
        };
        let fates: Vec<_> = (0..states.states()).map(fate).collect();
        let graph = Words::of_states(&states, &self.letters()).interleaved(&|at| Some(fates[at]));
        Ok(Draft::flat(
            self.model,
            &graph
                .filter(|graph| graph.size() <= most)
                .ok_or_else(too_large)?,
        ))
    }
}

/// What makes a tangle more than a part to copy: an inclusive join looks beyond it, and a seen task
/// may be ordered.
fn is_unpaired(kind: &Kind, monitor: &Monitor) -> bool {
    match kind {
        Kind::Join(gate, _) => gate.inclusive,
        Kind::Leaf(leaf) => monitor.is_moved_by(leaf.node),
        _ => false,
    }
}
