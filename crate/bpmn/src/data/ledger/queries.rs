//! What a ledger knows at the end of the steps that it has taken.

use super::{Ledger, Witness};
use faultline_expression::classes::{Cases, OperandId, TooComplex};

/// What a run shows of one operand in one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    /// Ascending. It is empty if the operand may have any class that runs consider.
    pub classes: Vec<usize>,
    pub witness: Witness,
    /// The last step since that may have changed the operand. The classes are of the time before.
    pub doubt: Option<usize>,
}

impl Ledger<'_> {
    /// As seen from a frame. `None` if no step has set or narrowed the operand.
    pub fn fact(&mut self, frame: usize, operand: OperandId) -> Result<Option<Fact>, TooComplex> {
        let holder = self.trail.holder(frame, self.program.homes[operand.0]);
        let Some(instance) = holder.and_then(|holder| self.instances.get(&holder)) else {
            return Ok(None);
        };
        let (known, witness, doubt) = match instance.witnesses.get(&operand) {
            Some(&witness) => (instance.known, witness, None),
            None => match instance.doubted.get(&operand) {
                Some(doubted) => (doubted.known, doubted.witness, Some(doubted.step)),
                None => return Ok(None),
            },
        };
        self.sets.renew_allowance();
        let usual = self.program.usual[operand.0];
        let considered = self.sets.intersection(known, usual)?;
        let shown = if considered.is_empty() {
            known
        } else {
            considered
        };
        let mut classes = self.sets.classes(shown, operand)?;
        if classes == self.sets.classes(usual, operand)? {
            classes.clear();
        }
        Ok(Some(Fact {
            classes,
            witness,
            doubt,
        }))
    }

    /// Whether the run, as seen from a frame, may be in one of the cases.
    pub fn allows(&mut self, frame: usize, cases: Cases) -> Result<bool, TooComplex> {
        self.sets.renew_allowance();
        let mut left = self.program.considered(&mut self.sets, cases)?;
        for (holder, _) in self.holders(frame, &self.sets.operands(left)) {
            if let Some(instance) = self.instances.get(&holder) {
                left = self.sets.intersection(left, instance.known)?;
            }
        }
        Ok(!left.is_empty())
    }
}
