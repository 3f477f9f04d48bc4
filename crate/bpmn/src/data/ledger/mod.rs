//! Follows one run, and keeps all that it shows of the variables. The net keeps only what can still
//! matter, and does not say which step found it out.

mod queries;

pub use queries::Fact;

use super::program::{Cause, Operation, Program, translated};
use crate::compile::{Occurrence, Trail};
use crate::{NodeId, VariableScope};
use faultline_check::net::{Net, Step};
use faultline_expression::classes::{Cases, OperandId, Sets, TooComplex};
use rustc_hash::FxHashMap;

/// A run takes two flows that no one value of a variable takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    pub operand: OperandId,
    /// Where the value was last narrowed or set, and where it had to be another.
    pub earlier: NodeId,
    pub later: NodeId,
}

/// The step that last narrowed or set an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Witness {
    pub node: NodeId,
    /// From 1.
    pub step: usize,
    /// Otherwise the step has only shown something of the value, by the flow that it took.
    pub has_set: bool,
}

/// What was known of an operand before a step that may have changed it.
#[derive(Clone, Copy, Debug)]
struct Doubted {
    known: Cases,
    witness: Witness,
    /// The last such step.
    step: usize,
}

/// What is known in one instance of a process, or of a subprocess with variables of its own.
#[derive(Clone, Debug)]
struct Instance {
    known: Cases,
    witnesses: FxHashMap<OperandId, Witness>,
    /// An entry counts only while its operand has no witness.
    doubted: FxHashMap<OperandId, Doubted>,
}

impl Default for Instance {
    fn default() -> Self {
        Self {
            known: Cases::ALL,
            witnesses: FxHashMap::default(),
            doubted: FxHashMap::default(),
        }
    }
}

pub struct Ledger<'a> {
    program: &'a Program,
    trail: &'a Trail,
    net: &'a Net,
    sets: Sets,
    /// By the frame that holds each.
    instances: FxHashMap<usize, Instance>,
    is_cautious: bool,
    /// How many steps it has taken.
    steps: usize,
    pub contradictions: Vec<Contradiction>,
}

impl<'a> Ledger<'a> {
    /// It takes no variable to change unless the file says so, or the run shows that it must have.
    pub fn new(program: &'a Program, trail: &'a Trail, net: &'a Net) -> Self {
        Self {
            program,
            trail,
            net,
            sets: program.space.sets.clone(),
            instances: FxHashMap::default(),
            is_cautious: false,
            steps: 0,
            contradictions: Vec::new(),
        }
    }

    /// It gives up what it knows of a variable at each step that may change it.
    pub fn cautious(program: &'a Program, trail: &'a Trail, net: &'a Net) -> Self {
        Self {
            is_cautious: true,
            ..Self::new(program, trail, net)
        }
    }

    fn witness(&self, node: NodeId, has_set: bool) -> Witness {
        Witness {
            node,
            step: self.steps,
            has_set,
        }
    }

    pub fn take(&mut self, step: &Step) -> Result<(), TooComplex> {
        let (program, trail) = (self.program, self.trail);
        self.steps += 1;
        for occurrence in trail.of(step.transition) {
            self.sets.renew_allowance();
            if let Some(fresh) = occurrence.begins {
                self.instances.remove(&fresh);
            }
            for operation in program.performed(trail, self.net, step, occurrence) {
                self.perform(occurrence, &operation)?;
            }
        }
        Ok(())
    }

    /// The frames that hold these operands as seen from one, each with its scope.
    fn holders(&self, frame: usize, operands: &[OperandId]) -> Vec<(usize, VariableScope)> {
        let mut homes =
            Vec::from_iter(operands.iter().map(|operand| self.program.homes[operand.0]));
        homes.dedup();
        homes
            .into_iter()
            .filter_map(|home| Some((self.trail.holder(frame, home)?, home)))
            .collect()
    }

    fn perform(
        &mut self,
        occurrence: &Occurrence,
        operation: &Operation,
    ) -> Result<(), TooComplex> {
        let Occurrence { node, frame, .. } = *occurrence;
        match *operation {
            Operation::Change {
                cause: Cause::Possible | Cause::Renewed,
                ..
            } if self.is_cautious => self.doubt(frame, operation),
            Operation::Read(_)
            | Operation::Change {
                cause: Cause::Possible,
                ..
            } => Ok(()),
            Operation::Assume(cases) => self.assume(self.witness(node, false), frame, cases),
            Operation::Change { .. } | Operation::Assign { .. } => {
                let witness = self.witness(node, true);
                for (holder, _) in self.holders(frame, operation.changes()) {
                    let instance = self.instances.entry(holder).or_default();
                    instance.known = operation.apply(&mut self.sets, instance.known)?;
                    instance.witnesses.extend(
                        operation
                            .changes()
                            .iter()
                            .map(|&operand| (operand, witness)),
                    );
                }
                Ok(())
            }
            Operation::Pass { from, to } => {
                let source = occurrence
                    .other_frame
                    .and_then(|other| self.trail.holder(other, self.program.homes[from.0]));
                let Some(source) = source
                    .and_then(|holder| self.instances.get(&holder))
                    .cloned()
                else {
                    return Ok(());
                };
                let cases = translated(&mut self.sets, source.known, from, to)?;
                let witness = source.witnesses.get(&from).copied();
                self.assume(witness.unwrap_or(self.witness(node, true)), frame, cases)
            }
        }
    }

    fn doubt(&mut self, frame: usize, change: &Operation) -> Result<(), TooComplex> {
        for (holder, home) in self.holders(frame, change.changes()) {
            let instance = self.instances.entry(holder).or_default();
            let is_own = |operand: &&OperandId| self.program.homes[operand.0] == home;
            for &operand in change.changes().iter().filter(is_own) {
                if let Some(witness) = instance.witnesses.remove(&operand) {
                    let doubted = Doubted {
                        known: instance.known,
                        witness,
                        step: self.steps,
                    };
                    instance.doubted.insert(operand, doubted);
                } else if let Some(doubted) = instance.doubted.get_mut(&operand) {
                    doubted.step = self.steps;
                }
            }
            instance.known = change.apply(&mut self.sets, instance.known)?;
        }
        Ok(())
    }

    fn assume(&mut self, witness: Witness, frame: usize, cases: Cases) -> Result<(), TooComplex> {
        let program = self.program;
        let usual = program.considered(&mut self.sets, cases)?;
        for (holder, home) in self.holders(frame, &self.sets.operands(usual)) {
            let own = self.sets.forget(usual, &|operand| {
                program.homes[operand.0] != home || program.is_fleeting[operand.0]
            })?;
            let operands = self.sets.operands(own);
            let instance = self.instances.entry(holder).or_default();
            let mut narrowed = self.sets.intersection(instance.known, own)?;
            // The operands are given up one by one, first any that is enough alone.
            let mut suspects = operands.clone();
            while narrowed.is_empty() && !suspects.is_empty() {
                let mut culprit = 0;
                for (index, &operand) in suspects.iter().enumerate() {
                    let widened = self
                        .sets
                        .forget(instance.known, &|other| other == operand)?;
                    if !self.sets.intersection(widened, own)?.is_empty() {
                        culprit = index;
                        break;
                    }
                }
                let operand = suspects.remove(culprit);
                instance.known = self
                    .sets
                    .forget(instance.known, &|other| other == operand)?;
                narrowed = self.sets.intersection(instance.known, own)?;
                let earlier = instance.witnesses.get(&operand);
                self.contradictions
                    .extend(earlier.map(|earlier| Contradiction {
                        operand,
                        earlier: earlier.node,
                        later: witness.node,
                    }));
            }
            for operand in operands {
                let [before, after] = [instance.known, narrowed]
                    .map(|cases| self.sets.forget(cases, &|other| other != operand));
                if before? != after? || !instance.witnesses.contains_key(&operand) {
                    instance.witnesses.insert(operand, witness);
                }
            }
            instance.known = narrowed;
        }
        Ok(())
    }
}
