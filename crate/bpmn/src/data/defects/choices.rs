//! Flows that are never taken, and flows that are true together.

use super::{Defect, Obstruction};
use crate::NodeId;
use crate::data::analysis::{Analysis, PointId, Ranges};
use crate::data::conditions::Conditions;
use crate::data::program::{Branch, Choice, Moment, Program};
use faultline_base::text::listed;
use faultline_expression::classes::{Cases, OperandId, OperandKind, Sets, TooComplex};

pub struct Inspector<'a> {
    pub program: &'a Program,
    pub sets: &'a mut Sets,
    pub conditions: &'a Conditions,
    pub analysis: &'a Analysis<'a>,
    pub possible: &'a Ranges,
    /// The values that the file assigns, by [`Tracing::Assigned`](crate::data::analysis::Tracing) and
    /// by the tracing after that.
    pub assigned: [Ranges; 2],
    pub defects: Vec<Defect>,
}

impl Inspector<'_> {
    /// Returns, for each node with a gap that is an error, the cases of that.
    pub fn inspect(&mut self) -> Result<Vec<(NodeId, Cases)>, TooComplex> {
        let mut stalls = Vec::new();
        for (&node, choice) in &self.program.choices {
            let Some(chain) = self.analysis.graph.chain(node, Moment::Split) else {
                continue;
            };
            self.sets.renew_allowance();
            let possible = self.product(&choice.operands, |inspector, operand| {
                inspector
                    .possible
                    .before(inspector.analysis, operand, chain.first)
            })?;
            let mut live = Vec::new();
            for (index, branch) in choice.branches.iter().enumerate() {
                match self.obstruction(choice, index, possible, chain.first)? {
                    Some(reason) => self.defects.push(Defect::NeverTaken {
                        flow: branch.flow,
                        reason,
                    }),
                    None => live.push(branch),
                }
            }
            let usual = self.product(&choice.operands, |inspector, operand| {
                inspector.program.usual[operand.0]
            })?;
            let considered = self.sets.intersection(possible, usual)?;
            if choice.is_exclusive {
                self.overlap(&live, considered)?;
            }
            let stall = self.gap(node, choice, considered, chain.first)?;
            if !stall.is_empty() {
                stalls.push((node, stall));
            }
        }
        Ok(stalls)
    }

    /// The cases in which each operand, of which these ascend, has one of its own.
    pub(super) fn product(
        &mut self,
        operands: &[OperandId],
        own: impl Fn(&Self, OperandId) -> Cases,
    ) -> Result<Cases, TooComplex> {
        let mut cases = Cases::ALL;
        for &operand in operands.iter().rev() {
            let own = own(self, operand);
            cases = self.sets.intersection(own, cases)?;
        }
        Ok(cases)
    }

    fn obstruction(
        &mut self,
        choice: &Choice,
        index: usize,
        possible: Cases,
        point: PointId,
    ) -> Result<Option<Obstruction>, TooComplex> {
        let branch = &choice.branches[index];
        let Some(condition) = branch.condition else {
            return Ok(None);
        };
        if !self.sets.intersection(branch.taken, possible)?.is_empty() {
            return Ok(None);
        }
        let is_literal = |branch: &Branch| self.conditions.flows[branch.flow].is_literal();
        let holds = self.program.space.may_hold(condition);
        if holds.is_empty() {
            return Ok(Some(if is_literal(branch) {
                Obstruction::SwitchedOff
            } else {
                Obstruction::NeverTrue
            }));
        }
        if !branch.taken.is_empty() {
            return Ok(Some(Obstruction::Excluded(
                self.known(branch.taken, point)?,
            )));
        }
        let mut shadowing = Vec::new();
        for earlier in &choice.branches[..index] {
            if earlier.condition.is_some()
                && !self.sets.intersection(earlier.taken, holds)?.is_empty()
            {
                shadowing.push(earlier);
            }
        }
        let by_literal = is_literal(branch) || shadowing.iter().any(|earlier| is_literal(earlier));
        Ok(Some(Obstruction::Shadowed {
            flows: shadowing.iter().map(|earlier| earlier.flow).collect(),
            by_literal,
        }))
    }

    /// What is known at the point of the operands of these cases.
    fn known(&mut self, cases: Cases, point: PointId) -> Result<String, TooComplex> {
        let mut parts = Vec::new();
        for operand in self.sets.operands(cases) {
            let possible = self.possible.before(self.analysis, operand, point);
            if possible != Cases::ALL {
                let usual = self
                    .sets
                    .intersection(possible, self.program.usual[operand.0])?;
                let classes = self
                    .sets
                    .classes(if usual.is_empty() { possible } else { usual }, operand)?;
                parts.push(
                    self.program
                        .space
                        .operand(operand)
                        .describe_classes(&classes),
                );
            }
        }
        Ok(listed(parts, "and"))
    }

    /// The first two flows that are true together. A literal `true` is a way to write the else.
    fn overlap(&mut self, branches: &[&Branch], considered: Cases) -> Result<(), TooComplex> {
        let mut earlier: Vec<(&Branch, Cases)> = Vec::new();
        let mut any_earlier = Cases::NONE;
        for &branch in branches.iter().filter(|branch| {
            branch.condition.is_some() && !self.conditions.flows[branch.flow].is_literal()
        }) {
            self.sets.renew_allowance();
            let holds = self.sets.difference(considered, branch.passed_over)?;
            if !self.sets.intersection(holds, any_earlier)?.is_empty() {
                for &(other, others) in &earlier {
                    let both = self.sets.intersection(holds, others)?;
                    let operands = self
                        .sets
                        .operands_of_all([branch.passed_over, other.passed_over]);
                    let failing = self.sets.union(branch.passed_over, other.passed_over)?;
                    if let Some(values) = self.telling_example(both, failing) {
                        self.defects.push(Defect::Overlap {
                            flows: [other.flow, branch.flow],
                            values,
                            is_exact: self.is_exact(&operands),
                        });
                        return Ok(());
                    }
                }
            }
            any_earlier = self.sets.union(any_earlier, holds)?;
            earlier.push((branch, holds));
        }
        Ok(())
    }

    /// Whether values can be found for any case. A sum that is read alone can have any value.
    pub(super) fn is_exact(&self, operands: &[OperandId]) -> bool {
        let space = &self.program.space;
        let is_sum = |operand: OperandId| {
            let operand = space.operand(operand);
            operand.kind == OperandKind::Derived
                && matches!(
                    operand.expression,
                    faultline_expression::Expression::Arithmetic(..)
                )
        };
        space.is_exact(operands) || matches!(*operands, [only] if is_sum(only))
    }

    /// Those values of one of the cases that show that it lies outside the `other` ones, in words.
    fn telling_example(&self, cases: Cases, mut other: Cases) -> Option<String> {
        let case = self.program.space.example_in(self.sets, cases)?;
        let mut telling = Vec::new();
        while let Some((operand, branches)) = self.sets.branches(other) {
            let class = case
                .iter()
                .find(|(own, _)| *own == operand)
                .map_or(0, |&(_, class)| class);
            telling.push((operand, class));
            other = branches
                .into_iter()
                .find(|(classes, _)| classes.contains(&class))?
                .1;
        }
        Some(self.program.space.describe(&telling))
    }

    /// The values of these operands in one of the cases, in words.
    pub(super) fn example(&self, cases: Cases, operands: &[OperandId]) -> Option<String> {
        let mut case = self.program.space.example_in(self.sets, cases)?;
        case.retain(|(operand, _)| operands.contains(operand));
        Some(self.program.space.describe(&case))
    }
}
