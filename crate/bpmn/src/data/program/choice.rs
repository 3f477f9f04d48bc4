//! In which cases a node takes each of its flows.

use super::{Moment, Operation};
use crate::data::conditions::{Conditions, Guides, Reading};
use crate::{FlowId, Gateway, Model, NodeId};
use faultline_expression::classes::{CaseSpace, Cases, ConditionId, OperandId, TooComplex};
use rustc_hash::FxHashMap;

/// The flows that leave a node, of which at least one has an expression.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Otherwise it takes all flows whose conditions hold.
    pub is_exclusive: bool,
    /// In the file's order. An inclusive split lists only its conditional flows.
    pub branches: Vec<Branch>,
    /// The cases in which no flow is taken.
    pub gap: Cases,
    /// For an inclusive split with a default flow, the cases in which that is taken.
    pub by_default: Option<Cases>,
    pub operands: Vec<OperandId>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub flow: FlowId,
    pub condition: Option<ConditionId>,
    /// It has no condition, and is taken where no other flow is.
    pub is_else: bool,
    /// The cases in which it may be taken, and those in which an inclusive split may pass it over.
    pub taken: Cases,
    pub passed_over: Cases,
}

impl Choice {
    pub fn of(
        model: &Model,
        conditions: &Conditions,
        classified: &FxHashMap<FlowId, ConditionId>,
        space: &mut CaseSpace,
        id: NodeId,
    ) -> Result<Option<Self>, TooComplex> {
        let node = &model.nodes[id];
        if !node
            .outgoing
            .iter()
            .any(|flow| classified.contains_key(flow))
        {
            return Ok(None);
        }
        let is_exclusive = node.gateway() == Some(Gateway::Exclusive);
        let is_ordered = conditions.guides != Guides::DeclaredInAnyOrder;
        let mut flows = node.outgoing.clone();
        flows.sort_by_key(|&flow| {
            model
                .offsets
                .get(&model.flows[flow].id)
                .map_or(usize::MAX, |offset| offset.byte)
        });

        let mut branches = Vec::new();
        let mut others = Vec::new();
        let mut possibly_true = Vec::new();
        // The cases in which no flow so far is sure to be taken.
        let mut open = Cases::ALL;
        for flow in flows {
            space.sets.renew_allowance();
            let is_blank = model.flows[flow]
                .condition
                .as_ref()
                .is_some_and(String::is_empty);
            let condition = classified.get(&flow).copied();
            let (may_hold, must_hold) = match (condition, &conditions.flows[flow]) {
                (Some(condition), _) => (space.may_hold(condition), space.must_hold(condition)?),
                (None, Reading::Absent) => {
                    others.push(flow);
                    continue;
                }
                (None, Reading::Words) if is_blank && is_exclusive => {
                    others.push(flow);
                    continue;
                }
                (None, _) => (Cases::ALL, Cases::NONE),
            };
            let obeys_order =
                is_exclusive && is_ordered && !matches!(conditions.flows[flow], Reading::Cleared);
            let taken = if obeys_order {
                space.sets.intersection(may_hold, open)?
            } else {
                may_hold
            };
            branches.push(Branch {
                flow,
                condition,
                is_else: false,
                taken,
                passed_over: space.sets.difference(Cases::ALL, must_hold)?,
            });
            possibly_true.push(may_hold);
            if is_exclusive {
                open = space.sets.difference(open, must_hold)?;
            }
        }
        let mut gap = Cases::NONE;
        if others.is_empty() {
            let covered = space.sets.union_of(&possibly_true)?;
            gap = space.sets.difference(Cases::ALL, covered)?;
        }
        if is_exclusive {
            branches.extend(others.into_iter().map(|flow| Branch {
                flow,
                condition: None,
                is_else: true,
                taken: if is_ordered || node.default == Some(flow) {
                    open
                } else {
                    Cases::ALL
                },
                passed_over: Cases::ALL,
            }));
        }
        let mut by_default = node.default.filter(|_| !is_exclusive).map(|_| Cases::ALL);
        if let Some(cases) = &mut by_default {
            for branch in &branches {
                *cases = space.sets.intersection(*cases, branch.passed_over)?;
            }
        }
        let tested = branches
            .iter()
            .flat_map(|branch| [branch.taken, branch.passed_over]);
        let operands = space.sets.operands_of_all(tested);
        Ok(Some(Self {
            is_exclusive,
            branches,
            gap,
            by_default,
            operands,
        }))
    }

    pub(super) fn operations(&self) -> impl Iterator<Item = (Moment, Operation)> + '_ {
        let moment = if self.is_exclusive {
            Moment::Flow
        } else {
            Moment::Branch
        };
        let outcomes = self
            .branches
            .iter()
            .map(move |branch| (moment(branch.flow), Operation::Assume(branch.taken)));
        [(Moment::Split, Operation::Read(self.operands.clone()))]
            .into_iter()
            .chain(outcomes)
    }

    /// Whether an inclusive split never takes two of its conditional flows.
    pub fn takes_at_most_one(&self, space: &mut CaseSpace) -> Result<bool, TooComplex> {
        let mut earlier = Cases::NONE;
        for branch in &self.branches {
            if !space.sets.intersection(earlier, branch.taken)?.is_empty() {
                return Ok(false);
            }
            earlier = space.sets.union(earlier, branch.taken)?;
        }
        Ok(true)
    }
}
