//! Where colors do not fit a diagram, generates a process with the same runs on which they do.
//!
//! # The problem
//!
//! A state is red if every run from it breaks the rule, and green if none does. One task of a
//! diagram may run in states of both colors. Take "A or B, and then C" with the rule "never C after
//! A": C is red after A, and green after B. The *unfolded* process is "A and then C, or B and then
//! C", in which each copy of C has one color.
//!
//! # The method
//!
//! Writing out the state space as a process is exponential in the concurrency. So the diagram
//! itself is unfolded, as a product with the rule, and the state space is only the fallback.
//!
//! | Step | File |
//! |---|---|
//! | Make the rule a minimal deterministic automaton over the nodes that complete | `rule_dfa` |
//! | Read the process as a [`FlowGraph`](faultline_bpmn::structure::FlowGraph), in which one token moves through blocks | `structured` |
//! | Copy each vertex once per state of the automaton that matters, or per settled color | `product` |
//! | Replace a block whose runs differ in color by a choice of blocks whose runs do not | `divide` |
//! | Where the order of parallel tasks decides, make that a choice between orders | `race`, `expose` |
//! | Merge the copies that behave alike | `minimize` |
//! | Open the blocks into gateways again, and make a model of them | `flatten`, `build`, `copy`, `draft` |
//! | Compare its runs with the original's, unless they are equal by construction | `verify` |
//!
//! What a block can do is found by compiling it and firing its net (`runs`), so the unfolding has
//! no semantics of its own. `outcome` defines the terms that all steps share. `plain` uses the
//! fallback to write models of other languages as BPMN.

mod build;
mod copy;
mod divide;
mod draft;
mod expose;
mod flatten;
mod minimize;
mod outcome;
mod plain;
mod product;
mod race;
mod rule_dfa;
mod runs;
mod structured;
mod verify;

pub use draft::Unfolded;
pub use plain::{as_plain_bpmn, lts_as_bpmn};

use draft::Draft;
use faultline_base::{Error, Result};
use faultline_bpmn::compile::Options;
use faultline_bpmn::structure::Leaf;
use faultline_bpmn::{Model, NodeId};
use faultline_check::analysis::Coloring;
use faultline_check::engine::Budget;
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::net::{ElementId, ElementKind, Net};
use faultline_check::property::{Property, named};
use outcome::{UNDECIDED, class_of_color};
use runs::{MODEL_EFFORT, Runs};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A result may have this many times the original's activities and events, or `ALWAYS_READABLE` if
/// that is more.
const MAX_GROWTH: usize = 8;
const ALWAYS_READABLE: usize = 100;
/// A result with more than this many times the original's tasks has to compete with the fallback.
const UNRIVALLED_GROWTH: usize = 3;

/// The model to unfold, with its colors.
pub struct Original<'a> {
    pub model: &'a Model,
    pub net: &'a Rc<Net>,
    pub options: Options,
    /// Without a rule, a run is red if it gets stuck.
    pub property: Option<&'a Property>,
    pub coloring: &'a Coloring,
    pub budget: &'a Budget,
}

/// The error says why no readable process exists.
pub fn unfold(original: &Original) -> Result<Unfolded> {
    if original.model.nodes.is_empty() {
        return Err(Error::new("Only a BPMN diagram can be unfolded."));
    }
    let original_tasks = original.task_count();
    let draft = match original.unfold_diagram() {
        Some(draft) if draft.task_count() <= UNRIVALLED_GROWTH * original_tasks => draft,
        Some(draft) => match original.unfold_state_space() {
            Ok(rival) if rival.task_count() < draft.task_count() => rival,
            _ => draft,
        },
        None => original.unfold_state_space()?,
    };
    draft.finish(original_tasks)
}

impl<'a> Original<'a> {
    fn task_count(&self) -> usize {
        let elements = self.net.elements.iter();
        elements
            .filter(|element| element.kind == ElementKind::Task)
            .count()
    }

    /// The most activities and events that a result may have.
    fn max_leaves(&self) -> usize {
        let nodes = self.model.nodes.iter();
        let leaves = nodes.filter(|node| node.gateway().is_none()).count();
        ALWAYS_READABLE.max(MAX_GROWTH * leaves)
    }

    /// A leaf for each element that shows in a run: the tasks, and the other activities and events
    /// that the rule names.
    fn visible_leaves(&self) -> impl Fn(ElementId) -> Option<Leaf> + use<'a> {
        let named: FxHashSet<ElementId> = named(self.property).collect();
        let net = self.net;
        move |element| {
            let kind = net.elements[element].kind;
            let is_named = named.contains(&element) && (kind.is_activity() || kind.is_event());
            let is_visible = kind == ElementKind::Task || is_named;
            is_visible.then(|| Leaf::bare(NodeId::new(element.index())))
        }
    }

    /// The fallback: every order of the tasks as a path of its own, with common beginnings and ends
    /// shared.
    fn unfold_state_space(&self) -> Result<Draft<'a>> {
        if let Some(limit) = &self.coloring.limit {
            return Err(Error::new(limit));
        }
        let max_leaves = self.max_leaves();
        let too_large = || {
            Error::new(format!(
                "The colors depend on the order of so many steps that a diagram of them would have \
                 more than {max_leaves} tasks."
            ))
        };
        let states = reachability_graph(&self.coloring.product.net, MODEL_EFFORT, self.budget)
            .map_err(|_| too_large())?;
        let mut classes = Vec::new();
        for number in 0..states.states() {
            let color = self.coloring.color(&states.state(number));
            classes.push(color.and_then(class_of_color).unwrap_or(UNDECIDED));
        }
        let graph = Runs::of_states(&states, &self.visible_leaves())
            .as_choices(&|state| Some(classes[state]))
            .filter(|graph| graph.leaf_count() <= max_leaves)
            .ok_or_else(too_large)?;
        Ok(Draft::in_one_process(self.model, &graph))
    }
}
