//! Outcomes and their classes.
//!
//! An *outcome* says how a run leaves a graph. A *class* groups the outcomes that need not be told
//! apart. For a whole process the classes are [`GREEN`] and [`RED`]. For a block they are numbers
//! that the graph around it hands out: one for each copy of what follows the block. A vertex is
//! *settled* if all runs from it have one class.

use faultline_base::graph::Predecessors;
use faultline_check::analysis::Color;

pub type Class = u32;
pub const GREEN: Class = 0;
pub const RED: Class = 1;
/// Stands for a vertex that is not settled.
pub const UNDECIDED: Class = Class::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    Finished,
    /// A token waits forever, or moves forever without a visible step.
    Stuck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    /// That of the rule's automaton.
    pub state: usize,
    pub ending: Ending,
}

pub type Classifier<'a> = &'a dyn Fn(Outcome) -> Class;

impl Outcome {
    pub fn finished(state: usize) -> Self {
        let ending = Ending::Finished;
        Self { state, ending }
    }

    pub fn stuck(state: usize) -> Self {
        let ending = Ending::Stuck;
        Self { state, ending }
    }
}

pub fn class_of_color(color: Color) -> Option<Class> {
    match color {
        Color::Red => Some(RED),
        Color::Green => Some(GREEN),
        _ => None,
    }
}

/// Gives each node of a graph that lacks a class the one that all its paths lead to, or `UNDECIDED`
/// if they lead to several. Paths that reach no class do not count, so a node may remain without.
/// It is a backward data-flow analysis on the flat lattice of classes.
pub fn propagate_classes(
    predecessors: &Predecessors<usize>,
    known: &[Option<Class>],
) -> Vec<Option<Class>> {
    let mut classes = known.to_vec();
    let mut changed: Vec<usize> = (0..known.len())
        .filter(|&node| known[node].is_some())
        .collect();
    while let Some(node) = changed.pop() {
        for &before in predecessors.of(node) {
            let joined = if classes[before].is_none() || classes[before] == classes[node] {
                classes[node]
            } else {
                Some(UNDECIDED)
            };
            if known[before].is_none() && classes[before] != joined {
                classes[before] = joined;
                changed.push(before);
            }
        }
    }
    classes
}
