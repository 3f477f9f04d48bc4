//! What is known of the variables, as plain places of the net.
//!
//! Operands that depend on each other form a *register*. Its *cells* are the coarsest sets of cases
//! that no step cuts in two, so what is known is always a union of cells. Each cell has a place, which
//! is marked while the cell is ruled out. Every engine and export then handles conditions as it does
//! any guard.
//!
//! One place that numbers the sets of cases as they come was rejected: exports would need its whole
//! table, which is exponential in the cells.

mod calls;
mod facts;
mod inferences;
mod likeness;
mod registers;
mod splits;

pub use calls::{Argument, Call};

use super::analysis::Analysis;
use super::program::{Moment, Program};
use crate::{FlowId, Model, NodeId, Predicate, VariableScope};
use faultline_expression::classes::{Sets, TooComplex};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Guidance {
    pub registers: Vec<Register>,
    /// Each item is the alternatives of one operation, which the declared variables choose between.
    pub moments: FxHashMap<(NodeId, Moment), Vec<Vec<Alternative>>>,
    /// The inclusive splits whose flows have expressions.
    pub splits: FxHashMap<NodeId, InclusiveSplit>,
    /// The nodes that change a register of which replicas may tell each other's changes.
    pub sharing: FxHashSet<NodeId>,
    /// The nodes that have no flow for some of the values that runs consider.
    pub partial_choices: Vec<NodeId>,
    /// The declared variables of which each called instance of a process has its own.
    pub own_variables: FxHashMap<crate::ProcessId, Vec<usize>>,
    /// The declared variables that only called processes use. Their first place, which rules read,
    /// has the value that any instance has set last.
    pub mirrored: FxHashSet<usize>,
    pub calls: FxHashMap<NodeId, Call>,
}

#[derive(Clone, Debug)]
pub struct Register {
    pub home: VariableScope,
    pub cells: usize,
    /// The node that explanations name for it.
    pub owner: NodeId,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub when: Predicate,
    /// Each with the number of its register.
    pub inferences: Vec<(usize, Inference)>,
}

/// For each cell, the cells of which one must be possible for it to be.
pub type Supports = Rc<[Vec<usize>]>;

/// What a step does to the cells that are possible.
#[derive(Clone, Debug)]
pub enum Inference {
    /// All are already. It changes nothing, and spares tests.
    Clean,
    /// All are from now on.
    Forget,
    Spread(Supports),
    /// Only these stay. The step needs one of them.
    Require(FixedBitSet),
    /// Only these stay. One of them is sure to be possible.
    Keep(FixedBitSet),
    /// These are possible too.
    Allow(FixedBitSet),
    /// Only those stay that a register of the other instance supports.
    Follow {
        source: usize,
        supports: Supports,
    },
}

#[derive(Clone, Debug)]
pub struct InclusiveSplit {
    /// Any other flow but the default is always taken.
    pub branches: Vec<(FlowId, BranchRule)>,
    /// The values that the dependent branches can have together. Each is a [`Moment::Combination`].
    pub combinations: Vec<Vec<bool>>,
}

#[derive(Clone, Debug)]
pub enum BranchRule {
    /// Its condition has nothing to do with any other.
    Free,
    /// The declared variables decide it.
    When(Predicate),
    /// The item of a combination at this position does.
    Dependent(usize),
}

impl Guidance {
    pub fn at(&self, node: NodeId, moment: Moment) -> &[Vec<Alternative>] {
        self.moments.get(&(node, moment)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn of(
        model: &Model,
        program: &Program,
        sets: &mut Sets,
        analysis: &Analysis<'_>,
    ) -> Result<Self, TooComplex> {
        let mut gatherer = facts::Gatherer {
            program,
            sets,
            analysis,
            steps: Vec::new(),
        };
        gatherer.gather()?;
        let splits = splits::of_program(&mut gatherer)?;
        let steps = gatherer.steps;
        let registers = registers::Registers::of(program, sets, analysis, &steps)?;
        let mut partial_choices = Vec::new();
        for (&node, choice) in &program.choices {
            sets.renew_allowance();
            if !program.considered(sets, choice.gap)?.is_empty() {
                partial_choices.push(node);
            }
        }
        let encoder = inferences::Encoder {
            model,
            program,
            analysis,
            registers: &registers,
            guidance: Self {
                splits,
                partial_choices,
                ..Self::default()
            },
        };
        encoder.encode(sets, &steps)
    }
}
