//! Where it matters what is known of an operand.
//!
//! An operand is *live* after a point if a reading may follow before it changes, on the same path or
//! beside it. An assignment's own readings count only if its target is live: that is strong liveness.
//! It is *known* before a point if something has narrowed it while it was live. Most operands of real
//! processes are never both, since some task runs between any two readings, and they cost no state.

use super::{Graph, PointId, Races};
use crate::data::program::{Moment, Operation, Program};
use faultline_expression::classes::{OperandId, OperandKind};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

pub struct Liveness {
    /// For each operand, a set of points. It is empty if the operand is never followed.
    live_after: Vec<FixedBitSet>,
    known_before: Vec<FixedBitSet>,
    /// For each operand, the points that leave something known of it.
    pub recordings: Vec<Vec<PointId>>,
}

struct Solver<'a> {
    program: &'a Program,
    graph: &'a Graph,
    races: &'a Races<'a>,
    result: Liveness,
    /// For each operand, the points that read it.
    readings: Vec<Vec<PointId>>,
    /// The assignments whose target is live.
    active: FxHashSet<PointId>,
    /// For each operand, the nodes at which a reading beside them has made it live.
    raced: Vec<FixedBitSet>,
    open: Vec<(OperandId, PointId)>,
    /// Where a shadow is passed back to a live argument. That is of use only if the called process reads
    /// the parameter.
    echoes: Vec<(OperandId, PointId)>,
}

impl Liveness {
    pub fn of(program: &Program, graph: &Graph, races: &Races<'_>) -> Self {
        let count = program.homes.len();
        let empty = || vec![FixedBitSet::new(); count];
        let result = Self {
            live_after: empty(),
            known_before: empty(),
            recordings: vec![Vec::new(); count],
        };
        let mut solver = Solver {
            program,
            graph,
            races,
            result,
            readings: vec![Vec::new(); count],
            active: FxHashSet::default(),
            raced: empty(),
            open: Vec::new(),
            echoes: Vec::new(),
        };
        solver.find_live();
        solver.find_known();
        solver.result
    }

    pub fn is_live_after(&self, operand: OperandId, point: PointId) -> bool {
        self.live_after[operand.0].contains(point.index())
    }

    pub fn is_known_before(&self, operand: OperandId, point: PointId) -> bool {
        self.known_before[operand.0].contains(point.index())
    }

    pub fn live_points(&self, operand: OperandId) -> impl Iterator<Item = PointId> + '_ {
        self.live_after[operand.0].ones().map(PointId::new)
    }

    pub fn is_followed(&self, operand: OperandId) -> bool {
        !self.recordings[operand.0].is_empty()
    }
}

impl Solver<'_> {
    fn operation(&self, point: PointId) -> Option<&Operation> {
        self.program
            .operation_at(self.graph, point)
            .filter(|_| !self.graph.is_outcome(point, self.program))
    }

    /// Those of the operands of which the point can know anything.
    fn steady(&self, point: PointId, mut operands: Vec<OperandId>) -> Vec<OperandId> {
        let node = self.graph.points[point].node;
        operands.retain(|&operand| {
            self.program.space.operand(operand).kind != OperandKind::Declared
                && !self.program.is_fleeting[operand.0]
                && !node.is_some_and(|node| self.races.is_volatile(node, operand))
        });
        operands
    }

    fn inputs(&self, point: PointId) -> Vec<OperandId> {
        let sets = &self.program.space.sets;
        let read = match self.operation(point) {
            Some(Operation::Read(operands)) => operands.clone(),
            Some(&Operation::Assume(cases)) => sets.operands(cases),
            Some(Operation::Assign {
                targets, relation, ..
            }) => Vec::from_iter(
                sets.operands(*relation)
                    .into_iter()
                    .filter(|operand| !targets.contains(operand)),
            ),
            _ => Vec::new(),
        };
        self.steady(point, read)
    }

    fn find_live(&mut self) {
        let mut is_set = vec![false; self.readings.len()];
        for point in self.graph.points.indices() {
            match self.operation(point) {
                Some(Operation::Assign { targets, .. }) => {
                    for operand in targets.iter().chain(&self.inputs(point)) {
                        is_set[operand.0] = true;
                    }
                }
                Some(&Operation::Pass { from, to }) => {
                    (is_set[from.0], is_set[to.0]) = (true, true)
                }
                _ => {
                    for operand in self.inputs(point) {
                        self.readings[operand.0].push(point);
                    }
                }
            }
        }
        for operand in (0..is_set.len()).map(OperandId) {
            let readings = self.readings[operand.0].clone();
            if is_set[operand.0] || !self.is_read_once(operand, &readings) {
                for point in readings {
                    self.read(operand, point);
                }
            }
        }
        while !self.open.is_empty() {
            while let Some((operand, point)) = self.open.pop() {
                self.go_back(operand, point);
            }
            for (shadow, point) in std::mem::take(&mut self.echoes) {
                if self.is_parameter_live(shadow, point) {
                    self.read_at_sender(shadow, point);
                } else {
                    self.echoes.push((shadow, point));
                }
            }
        }
    }

    /// For the shadow that a call passes back at this point.
    fn is_parameter_live(&self, shadow: OperandId, point: PointId) -> bool {
        let call = self.graph.points[point].node;
        let Some((call, opening)) =
            call.and_then(|call| Some((call, self.graph.chain(call, Moment::Opening)?)))
        else {
            return false;
        };
        self.program
            .at(call, Moment::Opening)
            .iter()
            .any(|operation| match operation {
                Operation::Assign {
                    targets, relation, ..
                } if targets[..] == [shadow] => {
                    let mut operands = self.program.space.sets.operands(*relation).into_iter();
                    operands.any(|parameter| {
                        parameter != shadow && self.result.is_live_after(parameter, opening.last)
                    })
                }
                _ => false,
            })
    }

    /// The operand is passed to another instance at this point.
    fn read_at_sender(&mut self, operand: OperandId, point: PointId) {
        if let Some(sender) = self.graph.sender_of(point)
            && !self.steady(sender, vec![operand]).is_empty()
        {
            self.read(operand, sender);
        }
    }

    /// It spares a large model a search for each of its conditions.
    fn is_read_once(&self, operand: OperandId, readings: &[PointId]) -> bool {
        let [only] = *readings else {
            return false;
        };
        let is_doubled =
            |node: crate::NodeId| self.races.beside(node, operand).contains(node.index());
        !self.graph.cyclic.contains(only.index())
            && !self.graph.points[only].node.is_some_and(is_doubled)
    }

    fn mark_live(&mut self, operand: OperandId, point: PointId) {
        let points = &mut self.result.live_after[operand.0];
        points.grow(self.graph.points.len());
        if !points.put(point.index()) {
            self.open.push((operand, point));
        }
    }

    fn mark_live_before(&mut self, operand: OperandId, point: PointId) {
        for &earlier in &self.graph.points[point].predecessors {
            self.mark_live(operand, earlier);
        }
    }

    fn read(&mut self, operand: OperandId, point: PointId) {
        self.mark_live_before(operand, point);
        let Some(node) = self.graph.points[point].node else {
            return;
        };
        let beside = self.races.beside(node, operand);
        self.raced[operand.0].grow(beside.len());
        for other in beside.ones() {
            if !self.raced[operand.0].put(other) {
                for &point in &self.graph.of_node[other] {
                    self.mark_live(operand, point);
                }
            }
        }
    }

    /// The operand is live after the point.
    fn go_back(&mut self, operand: OperandId, point: PointId) {
        let operation = self.program.operation_at(self.graph, point);
        match operation {
            Some(Operation::Assign { targets, .. })
                if targets.contains(&operand) && self.active.insert(point) =>
            {
                for input in self.inputs(point) {
                    self.readings[input.0].push(point);
                    self.read(input, point);
                }
            }
            Some(&Operation::Pass { from, to }) if to == operand => {
                if self.program.shadows.contains(&from) {
                    self.echoes.push((from, point));
                } else {
                    self.read_at_sender(from, point);
                }
            }
            _ => {}
        }
        if !operation.is_some_and(|operation| operation.overwrites(operand)) {
            self.mark_live_before(operand, point);
        }
    }

    fn find_known(&mut self) {
        let mut passes = Vec::new();
        for point in self.graph.points.indices() {
            let narrowed = match self.operation(point) {
                Some(Operation::Assign { targets, .. }) if self.active.contains(&point) => {
                    [self.inputs(point), targets.clone()].concat()
                }
                Some(Operation::Read(_) | Operation::Assume(_)) => self.inputs(point),
                Some(&Operation::Pass { from, to }) => {
                    passes.extend(
                        self.graph
                            .sender_of(point)
                            .map(|sender| (from, sender, to, point)),
                    );
                    continue;
                }
                _ => continue,
            };
            for operand in narrowed {
                self.record(operand, point);
            }
        }
        // What is passed on is known only if its source is, which may itself have been passed.
        while let Some(index) = passes
            .iter()
            .position(|&(from, sender, ..)| self.result.is_known_before(from, sender))
        {
            let (_, _, to, point) = passes.swap_remove(index);
            self.record(to, point);
        }
    }

    fn record(&mut self, operand: OperandId, point: PointId) {
        if !self.result.is_live_after(operand, point) {
            return;
        }
        self.result.recordings[operand.0].push(point);
        let Liveness {
            live_after,
            known_before,
            ..
        } = &mut self.result;
        let known = &mut known_before[operand.0];
        known.grow(self.graph.points.len());
        let mut open = self.graph.points[point].successors.clone();
        if let Some(node) = self.graph.points[point].node {
            open.extend(
                self.races
                    .beside(node, operand)
                    .ones()
                    .flat_map(|other| &self.graph.of_node[other]),
            );
        }
        while let Some(next) = open.pop() {
            let is_overwritten = || {
                self.program
                    .operation_at(self.graph, next)
                    .is_some_and(|operation| operation.overwrites(operand))
            };
            if !known.put(next.index())
                && live_after[operand.0].contains(next.index())
                && !is_overwritten()
            {
                open.extend(&self.graph.points[next].successors);
            }
        }
    }
}

impl Graph {
    /// The point at which the conditions are read whose outcome this point states, or else itself.
    pub fn reading_of(&self, point: PointId, program: &Program) -> PointId {
        let split = self.points[point]
            .node
            .and_then(|node| self.chain(node, Moment::Split));
        split
            .filter(|_| self.is_outcome(point, program))
            .map_or(point, |split| split.first)
    }
}
