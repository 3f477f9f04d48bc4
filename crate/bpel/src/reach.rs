//! Which parts of a process some run gets to. A search that is cut short proves only what it has
//! seen.

use faultline_bpmn::{NodeId, Problem};
use faultline_check::engine::{Budget, Limit, Want, search};
use faultline_check::net::Net;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Reached {
    pub elements: FixedBitSet,
    /// Why a run may get to further wanted elements.
    pub limit: Option<Limit>,
}

impl Reached {
    /// Searches until it is known of each wanted element whether a run gets there.
    pub fn search(net: &Rc<Net>, wanted: &[usize], budget: &Budget) -> Self {
        let mut elements = FixedBitSet::with_capacity(net.elements.len());
        let searched = search(net, &net.initial, budget, |mut space| {
            for transition in space.steps_between(space.all(), space.all())?.fired.ones() {
                let label = &net.transitions[transition].label;
                elements.extend(
                    label
                        .fills
                        .iter()
                        .chain([&label.element])
                        .map(|element| element.index()),
                );
            }
            Ok(
                if wanted.iter().all(|&element| elements.contains(element)) {
                    Want::Nothing
                } else {
                    Want::Anything
                },
            )
        });
        Self {
            elements,
            limit: searched.err(),
        }
    }
}

/// What a search says of the faults that would end a process.
pub struct Faults {
    /// Some run has each of these.
    pub possible: Vec<Problem>,
    /// Neither found nor ruled out.
    pub open: Vec<(NodeId, Problem)>,
    pub limit: Option<Limit>,
}

impl Faults {
    pub fn search(net: &Rc<Net>, faults: &[(NodeId, Problem)], budget: &Budget) -> Self {
        let Reached { elements, limit } = Reached::search(
            net,
            &Vec::from_iter(faults.iter().map(|(node, _)| node.index())),
            budget,
        );
        // A handler is drawn at each place that runs it, and its fault is still one.
        let mut told = FxHashSet::default();
        let reached = faults.iter().filter(|(node, problem)| {
            elements.contains(node.index()) && told.insert(&problem.message)
        });
        let possible = reached.map(|(_, problem)| problem.clone()).collect();
        let open = faults
            .iter()
            .filter(|(_, problem)| limit.is_some() && !told.contains(&problem.message));
        Self {
            possible,
            open: open.cloned().collect(),
            limit,
        }
    }
}
