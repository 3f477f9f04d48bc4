//! What the steps of a model do to what is known of its variables.
//!
//! Nobody picks a value for a variable that is not declared. A run only *knows* a set of cases, at
//! first all. Taking a flow narrows that set to the cases in which the flow is taken, and a step that
//! may change a variable widens it again. So what is known follows from the steps alone, and a run
//! needs no step that the diagram does not show.
//!
//! A [`Program`] lists these [`Operation`]s for each [`Moment`] of each node. `collect` finds the
//! operands, `lower` states the operations, and `choice` those of the flows that leave a node.

mod choice;
mod collect;
mod formulas;
mod lower;
mod scopes;

pub use choice::{Branch, Choice};
pub(super) use collect::{Collector, Write, has_flow_moments, leads_into};
pub use lower::Precision;
pub use scopes::{Scopes, Viewpoint};

use crate::compile::{Occurrence, Trail};
use crate::{FlowId, NodeId, VariableScope};
use faultline_check::net::{Net, Phase, Step};
use faultline_expression::classes::{CaseSpace, Cases, OperandId, Sets, TooComplex};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

/// A part of a node's steps. Those of one step come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Moment {
    /// A token enters.
    Entry,
    /// The condition of a loop that tests first has this value.
    Pretest(bool),
    /// A called process or a subprocess begins. Its operations are on the variables inside.
    Opening,
    /// A called process has ended.
    Closing,
    Work,
    /// The node's own condition has this value.
    Test(bool),
    /// The conditions of its flows are read.
    Split,
    /// The conditions of an inclusive split have the values of the combination with this number.
    Combination(usize),
    /// An inclusive split takes this flow, whatever it does with the others.
    Branch(FlowId),
    /// No flow is taken.
    Gap,
    /// The flow gets a token, from a node that is no inclusive split.
    Flow(FlowId),
    /// An inclusive split has given its tokens.
    Departure,
}

/// Why a variable gets a new value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The file says so.
    Stated,
    /// A loop would else be endless, and the file need not show why it is not.
    Renewed,
    /// The step runs code or takes input that the file does not show.
    Possible,
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// The operands, which ascend, may get any values.
    Change {
        operands: Rc<[OperandId]>,
        cause: Cause,
    },
    /// The targets get values that make one of the cases. There always is one.
    Assign {
        targets: Vec<OperandId>,
        relation: Cases,
        /// The classes that the file names for each target.
        named: Vec<Cases>,
        is_certain: bool,
    },
    /// The step is possible only in these cases.
    Assume(Cases),
    /// These operands are read. The operations of the flows tell with which result.
    Read(Vec<OperandId>),
    /// `to` has the value of `from`, which lies in the other one of two nested instances.
    Pass { from: OperandId, to: OperandId },
}

#[derive(Clone, Debug)]
pub struct Program {
    pub space: CaseSpace,
    pub operations: IndexMap<(NodeId, Moment), Vec<Operation>, FxBuildHasher>,
    pub choices: IndexMap<NodeId, Choice, FxBuildHasher>,
    /// For each operand, whose instances each have their own.
    pub homes: Vec<VariableScope>,
    /// For each operand, whether it has a new value at each reading, as an engine's counter does.
    pub is_fleeting: Vec<bool>,
    /// The operands that only remember what a called process was given.
    pub shadows: Vec<OperandId>,
    /// For each operand, the cases in which it has a class that runs consider.
    pub usual: Vec<Cases>,
    /// The first node that the file says to set each operand.
    pub setters: FxHashMap<OperandId, NodeId>,
}

impl Program {
    pub fn at(&self, node: NodeId, moment: Moment) -> &[Operation] {
        self.operations
            .get(&(node, moment))
            .map_or(&[], Vec::as_slice)
    }

    /// The operations of one of the step's occurrences, with what an inclusive split shows by the flows
    /// that it takes.
    pub fn performed(
        &self,
        trail: &Trail,
        net: &Net,
        step: &Step,
        occurrence: &Occurrence,
    ) -> Vec<Operation> {
        let mut operations = self.at(occurrence.node, occurrence.moment).to_vec();
        if let Some(choice) = self.choices.get(&occurrence.node)
            && occurrence.moment == Moment::Split
            && !choice.is_exclusive
            && net.label(step).phase != Phase::Stall
        {
            let filled = net.filled(step);
            for branch in &choice.branches {
                let is_taken = filled.contains(&trail.element_of(branch.flow));
                let cases = if is_taken {
                    branch.taken
                } else {
                    branch.passed_over
                };
                operations.push(Operation::Assume(cases));
            }
        }
        operations
    }

    /// The cases in which each operand that they test has a usual class.
    pub fn considered(&self, sets: &mut Sets, mut cases: Cases) -> Result<Cases, TooComplex> {
        for operand in sets.operands(cases).into_iter().rev() {
            cases = sets.intersection(self.usual[operand.0], cases)?;
        }
        Ok(cases)
    }
}

impl Operation {
    /// The operands that may get a new value, ascending.
    pub fn changes(&self) -> &[OperandId] {
        match self {
            Self::Change { operands, .. } => operands,
            Self::Assign { targets, .. } => targets,
            Self::Assume(_) | Self::Read(_) | Self::Pass { .. } => &[],
        }
    }

    pub fn may_change(&self, operand: OperandId) -> bool {
        self.changes().binary_search(&operand).is_ok()
    }

    /// Whether nothing that was known of the operand still holds after it.
    pub fn overwrites(&self, operand: OperandId) -> bool {
        self.may_change(operand)
            && !matches!(
                self,
                Self::Assign {
                    is_certain: false,
                    ..
                }
            )
    }

    /// What is known after it, within one instance.
    pub fn apply(&self, sets: &mut Sets, known: Cases) -> Result<Cases, TooComplex> {
        let widened = sets.forget(known, &|operand| self.may_change(operand))?;
        match *self {
            Self::Assume(cases) => sets.intersection(known, cases),
            Self::Assign {
                relation,
                is_certain,
                ..
            } => {
                let assigned = sets.intersection(widened, relation)?;
                sets.union(assigned, if is_certain { Cases::NONE } else { known })
            }
            Self::Change { .. } | Self::Read(_) | Self::Pass { .. } => Ok(widened),
        }
    }
}

/// The cases in which `to` has a class that `from` has in one of `known`. The two are aligned.
pub fn translated(
    sets: &mut Sets,
    known: Cases,
    from: OperandId,
    to: OperandId,
) -> Result<Cases, TooComplex> {
    let classes = sets.classes(known, from)?;
    Ok(sets.of_classes(to, classes.into_iter().map(|class| class..class + 1)))
}
