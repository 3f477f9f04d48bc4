//! Which classes an operand can have at each point: a forward data-flow analysis that takes each
//! operand alone, and unites the paths that meet.

use super::{Analysis, PointId};
use crate::data::program::{Cause, Operation, Program, translated};
use faultline_expression::classes::{Cases, OperandId, Sets, TooComplex};
use rustc_hash::FxHashMap;

/// Which values are traced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    /// All that some run may have. The result misses none.
    Possible,
    /// Those that the file assigns, for as long as nothing may change them.
    Assigned,
    /// The same, for as long as the file does not say that they change.
    AssignedUnlessChanged,
}

pub struct Ranges {
    tracing: Tracing,
    before: FxHashMap<(OperandId, PointId), Cases>,
}

struct Solver<'a> {
    program: &'a Program,
    analysis: &'a Analysis<'a>,
    sets: &'a mut Sets,
    ranges: Ranges,
    /// The points that get what is read of an operand at a point.
    receivers: FxHashMap<(OperandId, PointId), Vec<(OperandId, PointId)>>,
    open: Vec<(OperandId, PointId)>,
    projections: FxHashMap<(Cases, OperandId), Cases>,
}

impl Ranges {
    /// `sets` are those of the program's space, lent apart from it.
    pub fn of(
        program: &Program,
        sets: &mut Sets,
        analysis: &Analysis<'_>,
        tracing: Tracing,
    ) -> Result<Self, TooComplex> {
        let ranges = Self {
            tracing,
            before: FxHashMap::default(),
        };
        let mut solver = Solver {
            program,
            analysis,
            sets,
            ranges,
            receivers: FxHashMap::default(),
            open: Vec::new(),
            projections: FxHashMap::default(),
        };
        solver.seed();
        while let Some((operand, point)) = solver.open.pop() {
            solver.sets.renew_allowance();
            solver.propagate(operand, point)?;
        }
        Ok(solver.ranges)
    }

    /// As a set of cases that tests no other operand.
    pub fn before(&self, analysis: &Analysis<'_>, operand: OperandId, point: PointId) -> Cases {
        let found = self.before.get(&(operand, point)).copied();
        let is_raced = |node| {
            analysis
                .races
                .racing_changers(node, operand)
                .next()
                .is_some()
        };
        match self.tracing {
            Tracing::Possible => found
                .filter(|_| !analysis.graph.points[point].node.is_some_and(is_raced))
                .unwrap_or(Cases::ALL),
            Tracing::Assigned | Tracing::AssignedUnlessChanged => found.unwrap_or(Cases::NONE),
        }
    }
}

impl Solver<'_> {
    fn is_possible(&self) -> bool {
        self.ranges.tracing == Tracing::Possible
    }

    fn seed(&mut self) {
        let Analysis {
            graph, liveness, ..
        } = self.analysis;
        let is_possible = self.is_possible();
        for point in graph.points.indices() {
            match self.program.operation_at(graph, point) {
                Some(Operation::Assign { targets, .. }) if !is_possible => self
                    .open
                    .extend(targets.iter().map(|&target| (target, point))),
                Some(&Operation::Pass { from, to }) => {
                    if let Some(sender) = graph.sender_of(point) {
                        self.receivers
                            .entry((from, sender))
                            .or_default()
                            .push((to, point));
                    }
                }
                _ => {}
            }
        }
        let followed = (0..self.program.homes.len())
            .map(OperandId)
            .filter(|&operand| is_possible && liveness.is_followed(operand));
        for operand in followed {
            for point in liveness.live_points(operand) {
                let is_source = graph.points[point].predecessors.is_empty();
                if is_source {
                    self.ranges.before.insert((operand, point), Cases::ALL);
                }
                if is_source
                    || self
                        .program
                        .operation_at(graph, point)
                        .is_some_and(|operation| operation.may_change(operand))
                {
                    self.open.push((operand, point));
                }
            }
        }
    }

    fn projected(&mut self, cases: Cases, operand: OperandId) -> Result<Cases, TooComplex> {
        if let Some(&known) = self.projections.get(&(cases, operand)) {
            return Ok(known);
        }
        let projected = self.sets.forget(cases, &|other| other != operand)?;
        self.projections.insert((cases, operand), projected);
        Ok(projected)
    }

    fn held(&self, operand: OperandId, point: PointId) -> Cases {
        self.ranges
            .before
            .get(&(operand, point))
            .copied()
            .unwrap_or(Cases::NONE)
    }

    fn after(&mut self, operand: OperandId, point: PointId) -> Result<Cases, TooComplex> {
        let Analysis {
            graph,
            races,
            liveness,
        } = self.analysis;
        let tracing = self.ranges.tracing;
        let mut before = self.held(operand, point);
        if graph.points[point]
            .node
            .is_some_and(|node| races.racing_changers(node, operand).next().is_some())
        {
            match tracing {
                Tracing::Possible if !before.is_empty() => before = Cases::ALL,
                Tracing::Assigned => before = Cases::NONE,
                _ => {}
            }
        }
        Ok(match self.program.operation_at(graph, point) {
            Some(operation @ Operation::Change { cause, .. }) if operation.may_change(operand) => {
                match tracing {
                    Tracing::Possible => Cases::ALL,
                    Tracing::AssignedUnlessChanged if *cause == Cause::Possible => before,
                    _ => Cases::NONE,
                }
            }
            Some(Operation::Assign {
                targets,
                relation,
                named,
                is_certain,
            }) if targets.contains(&operand) => {
                let assigned = match tracing {
                    Tracing::Possible => self.projected(*relation, operand)?,
                    _ => named[targets.partition_point(|&target| target < operand)],
                };
                self.sets
                    .union(assigned, if *is_certain { Cases::NONE } else { before })?
            }
            Some(&Operation::Assume(cases)) => {
                let allowed = self.projected(cases, operand)?;
                self.sets.intersection(before, allowed)?
            }
            Some(&Operation::Pass { from, to }) if to == operand => {
                let sender = graph.sender_of(point);
                let is_traced = |&sender: &PointId| {
                    tracing != Tracing::Possible || liveness.is_known_before(from, sender)
                };
                let Some(sender) = sender.filter(is_traced) else {
                    return Ok(before);
                };
                let is_raced = graph.points[sender]
                    .node
                    .is_some_and(|node| races.racing_changers(node, from).next().is_some());
                let sent = if is_raced && tracing == Tracing::Possible {
                    Cases::ALL
                } else {
                    self.held(from, sender)
                };
                let sent = translated(self.sets, sent, from, to)?;
                if tracing == Tracing::Possible {
                    self.sets.intersection(before, sent)?
                } else {
                    self.sets.union(before, sent)?
                }
            }
            _ => before,
        })
    }

    fn propagate(&mut self, operand: OperandId, point: PointId) -> Result<(), TooComplex> {
        let Analysis {
            graph, liveness, ..
        } = self.analysis;
        if self.is_possible()
            && !(liveness.is_followed(operand) && liveness.is_live_after(operand, point))
        {
            return Ok(());
        }
        let after = self.after(operand, point)?;
        for &next in &graph.points[point].successors {
            let old = self.held(operand, next);
            let new = self.sets.union(old, after)?;
            if new != old {
                self.ranges.before.insert((operand, next), new);
                self.open.push((operand, next));
                self.open
                    .extend(self.receivers.get(&(operand, next)).into_iter().flatten());
            }
        }
        Ok(())
    }
}
