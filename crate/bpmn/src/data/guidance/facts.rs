//! Cuts each operation down to what matters where it stands, in parts that are independent.

use crate::data::analysis::{Analysis, PointId};
use crate::data::predicates::by_declared;
use crate::data::program::{Moment, Operation, Program};
use crate::{NodeId, Predicate};
use faultline_expression::classes::{Cases, OperandId, OperandKind, Sets, TooComplex};

/// One operation of a moment.
pub struct Step {
    pub node: NodeId,
    pub moment: Moment,
    /// Where it stands in the graph, or where its node reads the conditions.
    pub point: PointId,
    pub deed: Deed,
}

pub enum Deed {
    /// Those of the operands that are followed.
    Change(Vec<OperandId>),
    Assume(Vec<Facts>),
    Assign {
        targets: Vec<OperandId>,
        facts: Vec<Facts>,
        is_certain: bool,
    },
    Pass {
        from: OperandId,
        to: OperandId,
    },
}

/// What holds where the declared variables meet `when`: each of these sets, which share no operand.
pub struct Facts {
    pub when: Predicate,
    pub factors: Vec<Cases>,
}

pub struct Gatherer<'a> {
    pub program: &'a Program,
    pub sets: &'a mut Sets,
    pub analysis: &'a Analysis<'a>,
    pub steps: Vec<Step>,
}

impl Gatherer<'_> {
    pub fn gather(&mut self) -> Result<(), TooComplex> {
        let Analysis {
            graph, liveness, ..
        } = self.analysis;
        for (&(node, moment), operations) in &self.program.operations {
            let chain = graph.chain(
                node,
                if moment == Moment::Gap {
                    Moment::Split
                } else {
                    moment
                },
            );
            let Some(chain) = chain.filter(|_| !matches!(moment, Moment::Branch(_))) else {
                continue;
            };
            for (position, operation) in operations.iter().enumerate() {
                self.sets.renew_allowance();
                let point = chain.first + position;
                let followed = || {
                    Vec::from_iter(
                        operation
                            .changes()
                            .iter()
                            .copied()
                            .filter(|&operand| liveness.is_followed(operand)),
                    )
                };
                let deed = match *operation {
                    Operation::Read(_) => continue,
                    Operation::Assume(cases) => {
                        let kept_after = Some(point).filter(|_| moment != Moment::Gap);
                        Deed::Assume(self.facts(
                            cases,
                            graph.reading_of(point, self.program),
                            kept_after,
                            &[],
                        )?)
                    }
                    Operation::Assign {
                        ref targets,
                        relation,
                        is_certain,
                        ..
                    } if targets
                        .iter()
                        .any(|&target| liveness.is_live_after(target, point)) =>
                    {
                        Deed::Assign {
                            facts: self.facts(relation, point, Some(point), targets)?,
                            targets: followed(),
                            is_certain,
                        }
                    }
                    Operation::Assign { .. } | Operation::Change { .. } => Deed::Change(followed()),
                    Operation::Pass { from, to } if liveness.recordings[to.0].contains(&point) => {
                        Deed::Pass { from, to }
                    }
                    Operation::Pass { .. } => continue,
                };
                if !matches!(&deed, Deed::Change(operands) if operands.is_empty()) {
                    self.steps.push(Step {
                        node,
                        moment,
                        point,
                        deed,
                    });
                }
            }
        }
        Ok(())
    }

    pub fn is_declared(&self, operand: OperandId) -> bool {
        self.program.space.operand(operand).kind == OperandKind::Declared
    }

    /// Whether something may be known of the operand where it is read, or is kept after a point.
    pub fn matters(
        &self,
        operand: OperandId,
        reading: PointId,
        kept_after: Option<PointId>,
    ) -> bool {
        let Analysis {
            graph,
            races,
            liveness,
        } = self.analysis;
        liveness.is_followed(operand)
            && (liveness.is_known_before(operand, reading)
                || kept_after.is_some_and(|point| liveness.is_live_after(operand, point)))
            && !graph.points[reading]
                .node
                .is_some_and(|node| races.is_volatile(node, operand))
    }

    pub fn facts(
        &mut self,
        cases: Cases,
        reading: PointId,
        kept_after: Option<PointId>,
        targets: &[OperandId],
    ) -> Result<Vec<Facts>, TooComplex> {
        let liveness = &self.analysis.liveness;
        let cases = self.program.considered(self.sets, cases)?;
        let mut idle = self.sets.operands(cases);
        idle.retain(|&operand| match targets.contains(&operand) {
            true => !liveness.is_live_after(operand, reading),
            false => !self.is_declared(operand) && !self.matters(operand, reading, kept_after),
        });
        let cases = self
            .sets
            .forget(cases, &|operand| idle.binary_search(&operand).is_ok())?;
        let mut all = Vec::new();
        for (when, rest) in by_declared(&self.program.space, self.sets, cases)? {
            all.push(Facts {
                when,
                factors: self.factors(rest)?,
            });
        }
        Ok(all)
    }

    /// An operand that is independent of the others is a factor of its own, and the rest of each scope
    /// is one. A factor that rules out nothing usual is left out.
    fn factors(&mut self, mut cases: Cases) -> Result<Vec<Cases>, TooComplex> {
        let mut factors = Vec::new();
        let mut entangled = Vec::new();
        for operand in self.sets.operands(cases) {
            let own = self.sets.forget(cases, &|other| other != operand)?;
            let others = self.sets.forget(cases, &|other| other == operand)?;
            if self.sets.intersection(own, others)? != cases {
                entangled.push(self.program.homes[operand.0]);
                continue;
            }
            cases = others;
            if own != self.program.usual[operand.0] {
                factors.push(own);
            }
        }
        entangled.dedup();
        for home in entangled {
            factors.push(
                self.sets
                    .forget(cases, &|operand| self.program.homes[operand.0] != home)?,
            );
        }
        factors.retain(|&factor| factor != Cases::ALL);
        Ok(factors)
    }
}
