//! States each operation on the cells of the registers, and adds where a register is emptied because
//! nothing can read it again.

use super::facts::{Deed, Facts, Step};
use super::registers::{Cells, Registers};
use super::{Alternative, Guidance, Inference, Register};
use crate::data::analysis::{Analysis, PointId};
use crate::data::program::{Moment, Program};
use crate::{Model, NodeId, Predicate};
use faultline_expression::classes::{OperandId, Sets, TooComplex};
use fixedbitset::FixedBitSet;

pub struct Encoder<'a> {
    pub model: &'a Model,
    pub program: &'a Program,
    pub analysis: &'a Analysis<'a>,
    pub registers: &'a Registers,
    pub guidance: Guidance,
}

/// Where some cell of a register may be ruled out.
struct Dirt {
    before: FixedBitSet,
    /// The ends of the moments at which it stops being live.
    drops: Vec<PointId>,
}

impl Encoder<'_> {
    pub fn encode(mut self, sets: &mut Sets, steps: &[Step]) -> Result<Guidance, TooComplex> {
        let dirt: Vec<Dirt> = self
            .registers
            .all
            .iter()
            .map(|register| self.dirt(register))
            .collect();
        for step in steps {
            sets.renew_allowance();
            let alternatives = self.alternatives(sets, step, &dirt)?;
            let is_idle = matches!(&alternatives[..], [only] if only.when == Predicate::TRUE && only.inferences.is_empty());
            if !is_idle || step.moment == Moment::Gap {
                self.note_sharing(step, &alternatives);
                self.guidance
                    .moments
                    .entry((step.node, step.moment))
                    .or_default()
                    .push(alternatives);
            }
        }
        let Analysis {
            graph, liveness, ..
        } = self.analysis;
        for (number, register) in self.registers.all.iter().enumerate() {
            for &point in &dirt[number].drops {
                if let Some(key) = graph.points[point].node.zip(graph.points[point].moment) {
                    let forget = Alternative {
                        when: Predicate::TRUE,
                        inferences: vec![(number, Inference::Forget)],
                    };
                    self.guidance
                        .moments
                        .entry(key)
                        .or_default()
                        .push(vec![forget]);
                }
            }
            let first = register.operands[0];
            let owner = graph.points[liveness.recordings[first.0][0]]
                .node
                .unwrap_or(NodeId::new(0));
            self.guidance.registers.push(Register {
                home: self.program.homes[first.0],
                cells: register.cells.len(),
                owner,
            });
        }
        Ok(self.guidance)
    }

    /// Whether every step that passes the point has its moment.
    fn ends_moment(&self, point: PointId) -> bool {
        let point = &self.analysis.graph.points[point];
        let Some((node, moment)) = point.node.zip(point.moment) else {
            return false;
        };
        matches!(moment, Moment::Entry | Moment::Flow(_))
            && point.position == self.program.at(node, moment).len()
            && !self.model.nodes[node].is_event_subprocess()
    }

    fn dirt(&self, register: &Cells) -> Dirt {
        let Analysis {
            graph,
            races,
            liveness,
        } = self.analysis;
        let mut dirt = Dirt {
            before: FixedBitSet::with_capacity(graph.points.len()),
            drops: Vec::new(),
        };
        let recordings = Vec::from_iter(
            register
                .operands
                .iter()
                .flat_map(|operand| &liveness.recordings[operand.0])
                .copied(),
        );
        let mut open = Vec::from_iter(
            recordings
                .iter()
                .flat_map(|&point| &graph.points[point].successors)
                .copied(),
        );
        while let Some(point) = open.pop() {
            if dirt.before.put(point.index()) {
                continue;
            }
            if self.ends_moment(point)
                && !register
                    .operands
                    .iter()
                    .any(|&operand| liveness.is_live_after(operand, point))
            {
                dirt.drops.push(point);
            } else {
                open.extend(&graph.points[point].successors);
            }
        }
        let mut beside = FixedBitSet::new();
        for node in recordings
            .iter()
            .filter_map(|&point| graph.points[point].node)
        {
            beside.union_with(&races.beside(node, register.operands[0]));
        }
        dirt.before.extend(
            beside
                .ones()
                .flat_map(|node| &graph.of_node[node])
                .map(|point| point.index()),
        );
        dirt
    }

    fn alternatives(
        &self,
        sets: &mut Sets,
        step: &Step,
        dirt: &[Dirt],
    ) -> Result<Vec<Alternative>, TooComplex> {
        let point = self.analysis.graph.reading_of(step.point, self.program);
        let is_dirty = |register: usize| dirt[register].before.contains(point.index());
        let is_certain = !matches!(
            step.deed,
            Deed::Assign {
                is_certain: false,
                ..
            }
        );
        let mut widening = Vec::new();
        let mut widened = Vec::new();
        for (register, operands) in self
            .registers
            .split(step.changes())
            .into_iter()
            .filter(|(register, _)| is_dirty(*register))
        {
            let cells = &self.registers.all[register];
            if operands.len() < cells.operands.len() {
                widening.push((register, spread(sets, cells, &operands)?));
            } else if is_certain {
                widening.push((register, Inference::Forget));
            } else {
                widened.push(register);
            }
        }
        let all_facts = match &step.deed {
            Deed::Assume(facts) | Deed::Assign { facts, .. } => facts,
            Deed::Change(_) => {
                return Ok(vec![Alternative {
                    when: Predicate::TRUE,
                    inferences: widening,
                }]);
            }
            &Deed::Pass { from, to } => {
                return Ok(vec![Alternative {
                    when: Predicate::TRUE,
                    inferences: Vec::from_iter(self.follow(from, to)),
                }]);
            }
        };
        let mut alternatives = Vec::new();
        for Facts { when, factors } in all_facts {
            let mut inferences = widening.clone();
            let mut unconstrained = widened.clone();
            for &factor in factors {
                let Some(register) = self.registers.number_of(sets.operands(factor)[0]) else {
                    continue;
                };
                let cells = self.registers.all[register].within(sets, factor);
                if !is_certain {
                    inferences.extend(
                        widened
                            .contains(&register)
                            .then_some((register, Inference::Allow(cells))),
                    );
                    unconstrained.retain(|&other| other != register);
                    continue;
                }
                if !is_dirty(register) && !inferences.iter().any(|(other, _)| *other == register) {
                    inferences.push((register, Inference::Clean));
                }
                let is_assumed = matches!(step.deed, Deed::Assume(_));
                inferences.push((
                    register,
                    if is_assumed {
                        Inference::Require(cells)
                    } else {
                        Inference::Keep(cells)
                    },
                ));
            }
            inferences.extend(
                unconstrained
                    .into_iter()
                    .map(|register| (register, Inference::Forget)),
            );
            alternatives.push(Alternative {
                when: when.clone(),
                inferences,
            });
        }
        Ok(alternatives)
    }

    fn follow(&self, from: OperandId, to: OperandId) -> Option<(usize, Inference)> {
        let (source, target) = (
            self.registers.number_of(from)?,
            self.registers.number_of(to)?,
        );
        let supporting = |class: usize| {
            let classes = self.registers.all[source].classes_of(from).enumerate();
            classes
                .filter(|&(_, own)| self.registers.passed.are_alike(to, own, class))
                .map(|(cell, _)| cell)
                .collect()
        };
        let supports = self.registers.all[target]
            .classes_of(to)
            .map(supporting)
            .collect();
        Some((target, Inference::Follow { source, supports }))
    }

    /// A change by a replica that [`Races`](crate::data::analysis::Races) has not made harmless.
    fn note_sharing(&mut self, step: &Step, alternatives: &[Alternative]) {
        let races = &self.analysis.races;
        let is_felt = |&operand: &OperandId| {
            let is_doubled = races.beside(step.node, operand).contains(step.node.index());
            is_doubled
                && !races.is_replicated(step.node, operand)
                && self.registers.number_of(operand).is_some()
        };
        if step.moment != Moment::Opening
            && !alternatives.is_empty()
            && step.changes().iter().any(is_felt)
        {
            self.guidance.sharing.insert(step.node);
        }
    }
}

/// For a change of some of the register's operands.
fn spread(
    sets: &mut Sets,
    register: &Cells,
    changed: &[OperandId],
) -> Result<Inference, TooComplex> {
    let mut supports = vec![Vec::new(); register.cells.len()];
    for (source, &cell) in register.cells.iter().enumerate() {
        let widened = sets.forget(cell, &|operand| changed.contains(&operand))?;
        for target in register.within(sets, widened).ones() {
            supports[target].push(source);
        }
    }
    Ok(Inference::Spread(supports.into()))
}
