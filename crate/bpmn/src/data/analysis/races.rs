//! Which nodes may change an operand while another reads it.
//!
//! An operand is *volatile* at a node if something beside the node may change it any number of times:
//! the instances of a multi-instance activity, the firings of a reminder, or the rounds of a loop
//! that has forked it off. Nothing is known or kept of it there.
//! That loses nothing, since it could change between any two steps, and it keeps the replicas
//! independent, so that one still stands for all.

use crate::data::program::{Cause, Moment, Operation, Program, Scopes};
use crate::structure::Concurrency;
use crate::{Model, NodeId, VariableScope};
use faultline_expression::classes::OperandId;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Races<'a> {
    model: &'a Model,
    concurrency: Concurrency<'a>,
    homes: Vec<VariableScope>,
    /// For each operand, the nodes that may change it.
    pub changers: Vec<Vec<NodeId>>,
    known: RefCell<FxHashMap<(NodeId, VariableScope), Rc<FixedBitSet>>>,
}

fn subprocess(scope: VariableScope) -> Option<NodeId> {
    match scope {
        VariableScope::Subprocess(node) => Some(node),
        _ => None,
    }
}

impl<'a> Races<'a> {
    /// It also makes the program say no more of volatile operands than is followed.
    pub fn of(model: &'a Model, concurrency: Concurrency<'a>, program: &mut Program) -> Self {
        let mut races = Self {
            model,
            concurrency,
            homes: program.homes.clone(),
            changers: Vec::new(),
            known: RefCell::default(),
        };
        races.find_changers(program);
        races.blur_replicas(program);
        races.find_changers(program);
        races
    }

    fn find_changers(&mut self, program: &Program) {
        self.changers = vec![Vec::new(); self.homes.len()];
        for (&(node, moment), operations) in &program.operations {
            for operand in operations
                .iter()
                .flat_map(Operation::changes)
                .filter(|_| moment != Moment::Opening)
            {
                let changers = &mut self.changers[operand.0];
                if changers.last() != Some(&node) {
                    changers.push(node);
                }
            }
        }
    }

    /// The nodes that may be active beside this one, in the instance that holds the operand. There are
    /// none for a node outside that instance.
    pub fn beside(&self, node: NodeId, operand: OperandId) -> Rc<FixedBitSet> {
        let (model, home) = (self.model, self.homes[operand.0]);
        let mut known = self.known.borrow_mut();
        let found = known.entry((node, home)).or_insert_with(|| {
            let is_inside = Scopes { model }.process_of(home) == Some(model.nodes[node].process)
                && subprocess(home)
                    .is_none_or(|scope| model.outward(node).skip(1).any(|outer| outer == scope));
            Rc::new(if is_inside {
                self.concurrency.with(node, subprocess(home))
            } else {
                FixedBitSet::new()
            })
        });
        found.clone()
    }

    /// Those that may change the operand while the node is active.
    pub fn racing_changers(
        &self,
        node: NodeId,
        operand: OperandId,
    ) -> impl Iterator<Item = NodeId> + '_ {
        let beside = self.beside(node, operand);
        let changers = if beside.is_clear() {
            &[]
        } else {
            &self.changers[operand.0][..]
        };
        changers
            .iter()
            .copied()
            .filter(move |changer| beside.contains(changer.index()))
    }

    pub fn is_replicated(&self, node: NodeId, operand: OperandId) -> bool {
        self.concurrency
            .is_replicated(node, subprocess(self.homes[operand.0]))
    }

    pub fn is_volatile(&self, node: NodeId, operand: OperandId) -> bool {
        let home = subprocess(self.homes[operand.0]);
        let lags_behind_loop = self.concurrency.is_on_offshoot(node, home);
        self.racing_changers(node, operand)
            .any(|changer| lags_behind_loop || self.is_replicated(changer, operand))
    }

    /// A replica leaves any value in what it sets, and in what other replicas set on other paths.
    /// Several of them can then do nothing that one cannot.
    fn blur_replicas(&self, program: &mut Program) {
        for (&(node, moment), operations) in &mut program.operations {
            if moment == Moment::Opening {
                continue;
            }
            let is_blurred = |operand: &OperandId| {
                self.is_replicated(node, *operand) || self.is_volatile(node, *operand)
            };
            let mut is_replica = false;
            for operation in operations.iter_mut() {
                match operation {
                    Operation::Assign { targets, .. } if targets.iter().any(is_blurred) => {
                        *operation = Operation::Change {
                            operands: targets[..].into(),
                            cause: Cause::Stated,
                        };
                    }
                    // It only narrows, so without it more is possible.
                    Operation::Pass { from, to } => {
                        let echoes = program.shadows.contains(from);
                        if is_blurred(to) || echoes && !self.beside(node, *to).is_clear() {
                            *operation = Operation::Read(Vec::new());
                        }
                    }
                    _ => {}
                }
                is_replica |= operation
                    .changes()
                    .first()
                    .is_some_and(|&operand| self.is_replicated(node, operand));
            }
            if is_replica {
                let is_set_here = |&operand: &OperandId| {
                    operations
                        .iter()
                        .any(|operation| operation.may_change(operand))
                };
                let all = (0..self.homes.len()).map(OperandId);
                let operands: Rc<[OperandId]> = all
                    .filter(|operand| !is_set_here(operand) && self.is_volatile(node, *operand))
                    .collect();
                operations.push(Operation::Change {
                    operands,
                    cause: Cause::Possible,
                });
            }
        }
    }
}
