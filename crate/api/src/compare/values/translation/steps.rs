//! Turns the operations of one version's steps into instructions.

use super::super::diagrams::Origin;
use super::super::instructions::{Cell, CellId, Condition, Instruction, Occasion, Offer, Routine};
use super::super::samples::{JointId, Samples, as_copy, class_of};
use super::super::words::Doubt;
use super::Translation;
use super::occasions::Pairing;
use crate::Document;
use faultline_bpmn::compile::Occurrence;
use faultline_bpmn::data::program::{Cause, Moment, Operation, Program};
use faultline_bpmn::{NodeId, VariableScope};
use faultline_check::net::{ElementId, Label, Phase, PlaceId, TransitionId};
use faultline_expression::classes::{Cases, Class, OperandId, OperandKind, Sets, TooComplex};
use rustc_hash::FxHashMap;

pub struct StepTranslator<'a> {
    side: usize,
    document: &'a Document,
    samples: &'a Samples<'a>,
    translation: &'a mut Translation,
}

/// The routine of one transition. It is written backwards, since offers are numbered from the last.
struct Draft<'a> {
    program: &'a Program,
    sets: &'a mut Sets,
    reversed: Vec<Instruction>,
    /// How many offers of a value, and of whether to assign one, each operand has used.
    offers: FxHashMap<JointId, [usize; 2]>,
}

impl<'a> StepTranslator<'a> {
    pub fn new(
        side: usize,
        document: &'a Document,
        samples: &'a Samples<'a>,
        translation: &'a mut Translation,
    ) -> Self {
        Self {
            side,
            document,
            samples,
            translation,
        }
    }

    pub fn routines(mut self, pairings: Vec<Pairing>) -> Vec<Routine> {
        let document = self.document;
        let mut program = (document.data.program()).map(|own| (own, own.space.sets.clone()));
        let mut routines = Vec::new();
        for (id, pairing) in document.net.transitions.indices().zip(pairings) {
            let mut routine = Routine {
                occasion: pairing.occasion,
                ..Routine::default()
            };
            if let Some((program, sets)) = &mut program {
                let mut draft = Draft {
                    program,
                    sets,
                    reversed: Vec::new(),
                    offers: FxHashMap::default(),
                };
                if self.step(&mut draft, id, pairing.is_shared).is_err() {
                    self.translation.doubt = Some(Doubt::TooManyValues);
                }
                routine.instructions = draft.reversed.into_iter().rev().collect();
                let label = &document.net.transitions[id].label;
                [routine.gateway, routine.next_gateway] = self.gateways(program, label);
            }
            routines.push(routine);
        }
        routines.push(self.start());
        routines
    }

    /// The step's own exclusive gateway with conditions, and the one that it leads to.
    fn gateways(&self, program: &Program, label: &Label) -> [Option<ElementId>; 2] {
        let decides = |element: &ElementId| {
            let choice = program.choices.get(&NodeId::new(element.index()));
            choice.is_some_and(|choice| choice.is_exclusive)
        };
        let own = Some(label.element).filter(decides);
        let flow = label.fills.first().filter(|_| own.is_some());
        let ends = flow.and_then(|&flow| self.document.net.elements[flow].ends);
        [own, ends.map(|(_, target)| target).filter(decides)]
    }

    /// The routine that gives every variable its first value.
    fn start(&mut self) -> Routine {
        let cells = self.translation.cells.keys().iter().copied();
        let mut instructions = Vec::new();
        for cell in Vec::from_iter(cells) {
            if let Cell::Variable(Some(_), operand) = cell {
                instructions.push(self.first_value(cell, operand));
            }
        }
        let data = &self.document.data;
        if let Some(program) = data.program() {
            for (position, variable) in data.variables.iter().enumerate() {
                let operand = OperandId(position);
                let sample = self.sample_of(program, operand, variable.first[0]);
                let target = self.declared_cell(operand);
                instructions.extend(sample.map(|sample| Instruction::Set { target, sample }));
            }
        }
        Routine {
            occasion: Some(Occasion::Start),
            instructions,
            ..Routine::default()
        }
    }

    fn first_value(&mut self, cell: Cell, operand: JointId) -> Instruction {
        Instruction::Take {
            target: self.number(cell),
            offer: self.number(Cell::Offer(Offer::First, operand)),
            may_keep: false,
        }
    }

    fn step(
        &mut self,
        draft: &mut Draft,
        id: TransitionId,
        is_shared: bool,
    ) -> Result<(), TooComplex> {
        let (program, trail) = (draft.program, &self.document.trail);
        let occurrences = trail.of(id);
        let is_stalled = occurrences.iter().any(|at| at.moment == Moment::Gap);
        for occurrence in occurrences.iter().rev() {
            draft.sets.renew_allowance();
            if occurrence.moment == Moment::Split && !is_stalled {
                self.split_inclusively(draft, occurrence, id);
            }
            for operation in program.at(occurrence.node, occurrence.moment).iter().rev() {
                self.operation(draft, occurrence, operation, is_shared)?;
            }
            if let Some(frame) = occurrence.begins {
                let scope = trail.frames[frame].scope;
                for (operand, _) in program.space.operands() {
                    if Some(program.homes[operand.0]) == scope {
                        let joint = self.samples.joint(self.side, operand);
                        let cell = Cell::Variable(Some(frame), joint);
                        draft.reversed.push(self.first_value(cell, joint));
                    }
                }
            }
        }
        let label = &self.document.net.transitions[id].label;
        for &(place, value) in &label.sets {
            self.set_declared(draft, label, place, value);
        }
        Ok(())
    }

    fn operation(
        &mut self,
        draft: &mut Draft,
        at: &Occurrence,
        operation: &Operation,
        is_shared: bool,
    ) -> Result<(), TooComplex> {
        let program = draft.program;
        if let Some([from, to]) = as_copy(program, operation) {
            // A shadow only carries what a run has found out. Here every value is known.
            if !program.shadows.contains(&from) && !program.shadows.contains(&to) {
                let is_pass = matches!(operation, Operation::Pass { .. });
                let outer = at.other_frame.filter(|_| is_pass).unwrap_or(at.frame);
                let cells = self
                    .cell(program, outer, from)
                    .zip(self.cell(program, at.frame, to));
                let copy = cells.map(|(source, target)| Instruction::Copy { target, source });
                draft.reversed.extend(copy);
            }
            return Ok(());
        }
        match operation {
            Operation::Change { operands, cause } if is_shared || *cause != Cause::Possible => {
                for &operand in operands.iter() {
                    self.take(draft, at.frame, operand, *cause != Cause::Stated);
                }
            }
            Operation::Assign {
                targets,
                relation,
                is_certain,
                ..
            } => self.assign(draft, at.frame, targets, *relation, *is_certain)?,
            &Operation::Assume(cases) if !self.is_left_to_net(draft, cases) => {
                let condition = self.condition(draft, at.frame, cases);
                draft.reversed.push(Instruction::Assume(condition));
                self.renew_fleeting(draft, at.frame, cases);
            }
            _ => {}
        }
        Ok(())
    }

    fn split_inclusively(&mut self, draft: &mut Draft, at: &Occurrence, id: TransitionId) {
        let Document { net, trail, .. } = self.document;
        let transition = &net.transitions[id];
        let choice = draft.program.choices.get(&at.node);
        let inclusive = choice.filter(|choice| !choice.is_exclusive);
        for branch in inclusive.into_iter().flat_map(|choice| &choice.branches) {
            if self.is_left_to_net(draft, branch.taken) {
                continue;
            }
            let flow = trail.element_of(branch.flow);
            let both = [branch.taken, branch.passed_over];
            let [taken, passed_over] = both.map(|cases| self.condition(draft, at.frame, cases));
            let mut branches = transition.branches().iter();
            let instruction = match branches.position(|own| net.places[own.place].element == flow) {
                Some(position) => Instruction::Branch(position as u32, [taken, passed_over].into()),
                None if transition.label.fills.contains(&flow) => Instruction::Assume(taken),
                None => Instruction::Assume(passed_over),
            };
            draft.reversed.push(instruction);
            self.renew_fleeting(draft, at.frame, branch.taken);
        }
    }

    /// Called instances have their own declared variables, which only the net follows.
    fn is_left_to_net(&mut self, draft: &Draft, cases: Cases) -> bool {
        let Document { model, data, .. } = self.document;
        if data.variables.is_empty() || model.nodes.iter().all(|node| node.callee().is_none()) {
            return false;
        }
        let operands = draft.sets.operands(cases);
        let is_declared =
            |&id: &OperandId| draft.program.space.operand(id).kind == OperandKind::Declared;
        if !operands.iter().any(is_declared) {
            return false;
        }
        if !operands.iter().all(is_declared) {
            self.translation.doubt = Some(Doubt::DeclaredInCall);
        }
        true
    }

    /// An engine's counter has a new value each time that it is read.
    fn renew_fleeting(&mut self, draft: &mut Draft, frame: usize, cases: Cases) {
        for operand in draft.sets.operands(cases) {
            if draft.program.is_fleeting[operand.0]
                && let Some(target) = self.cell(draft.program, frame, operand)
            {
                let joint = self.samples.joint(self.side, operand);
                draft.reversed.push(Instruction::Take {
                    target,
                    offer: self.number(Cell::Offer(Offer::Value(0), joint)),
                    may_keep: false,
                });
            }
        }
    }

    fn take(&mut self, draft: &mut Draft, frame: usize, operand: OperandId, may_keep: bool) {
        if let Some(target) = self.cell(draft.program, frame, operand) {
            let offer = self.offer(draft, operand, Offer::Value);
            draft.reversed.push(Instruction::Take {
                target,
                offer,
                may_keep,
            });
        }
    }

    /// Each target in turn gets a value that goes with those before it.
    fn assign(
        &mut self,
        draft: &mut Draft,
        frame: usize,
        targets: &[OperandId],
        mut relation: Cases,
        is_certain: bool,
    ) -> Result<(), TooComplex> {
        for &operand in targets.iter().rev() {
            if let Some(target) = self.cell(draft.program, frame, operand) {
                let is_open = !is_function(draft, relation, operand)?;
                let instruction = Instruction::Assign {
                    target,
                    relation: self.condition(draft, frame, relation),
                    offer: is_open.then(|| self.offer(draft, operand, Offer::Value)),
                    whether: (!is_certain).then(|| self.offer(draft, operand, Offer::Whether)),
                };
                draft.reversed.push(instruction);
            }
            relation = draft.sets.forget(relation, &|other| other == operand)?;
        }
        Ok(())
    }

    /// The net has a transition for each value that a declared variable may get. Where both versions
    /// have the variable, the offer picks among them.
    fn set_declared(&mut self, draft: &mut Draft, label: &Label, place: PlaceId, value: u32) {
        let Document { data, net, .. } = self.document;
        let variable = data.variable_at(net, place);
        let Some(position) = variable.and_then(|variable| data.variable(&variable.name)) else {
            return;
        };
        let operand = OperandId(position);
        let (joint, target) = (
            self.samples.joint(self.side, operand),
            self.declared_cell(operand),
        );
        let is_setup = label.phase == Phase::Setup;
        let writes = data
            .inscriptions
            .writes
            .get(&NodeId::new(label.element.index()));
        let mut writes = writes.into_iter().flatten();
        let is_open = is_setup
            || writes.any(|own| own.variable.position() == Some(position) && own.values.len() > 1);
        let has_value = draft.sets.of_class(operand, value as usize);
        let instruction = Instruction::Assume(self.condition(draft, 0, has_value));
        draft.reversed.push(instruction);
        let instruction = match self.sample_of(draft.program, operand, value) {
            Some(sample) if !is_open || !self.samples.operands[joint].is_shared() => {
                Instruction::Set { target, sample }
            }
            _ if is_setup => self.first_value(Cell::Variable(None, joint), joint),
            _ => Instruction::Take {
                target,
                offer: self.offer(draft, operand, Offer::Value),
                may_keep: false,
            },
        };
        draft.reversed.push(instruction);
    }

    fn sample_of(&mut self, program: &Program, operand: OperandId, class: u32) -> Option<u32> {
        let samples = &self.samples.operands[self.samples.joint(self.side, operand)].samples;
        let own = program.space.operand(operand);
        let position = samples
            .iter()
            .position(|sample| class_of(own, sample) == Some(class as usize));
        if position.is_none() {
            self.translation.doubt = Some(Doubt::DeclaredValues(own.name.clone()));
        }
        position.map(|position| position as u32)
    }

    fn condition(&mut self, draft: &Draft, frame: usize, cases: Cases) -> Condition {
        let origin = Origin {
            side: self.side,
            space: &draft.program.space,
            sets: draft.sets,
        };
        let mut cells = Vec::new();
        for operand in draft.sets.operands(cases) {
            let joint = self.samples.joint(self.side, operand);
            cells.extend(
                self.cell(draft.program, frame, operand)
                    .map(|cell| (joint, cell)),
            );
        }
        Condition {
            diagram: (self.translation.diagrams).convert(self.samples, origin, cases),
            cells,
        }
    }

    fn offer(&mut self, draft: &mut Draft, operand: OperandId, kind: fn(usize) -> Offer) -> CellId {
        let joint = self.samples.joint(self.side, operand);
        let is_whether = matches!(kind(0), Offer::Whether(_));
        let used = &mut draft.offers.entry(joint).or_default()[usize::from(is_whether)];
        *used += 1;
        self.number(Cell::Offer(kind(*used - 1), joint))
    }

    /// The cell of an operand as it is seen from a frame.
    fn cell(&mut self, program: &Program, frame: usize, operand: OperandId) -> Option<CellId> {
        let holder = match program.homes[operand.0] {
            VariableScope::Model => None,
            home => Some(self.document.trail.holder(frame, home)?),
        };
        Some(self.number(Cell::Variable(
            holder,
            self.samples.joint(self.side, operand),
        )))
    }

    fn declared_cell(&mut self, operand: OperandId) -> CellId {
        self.number(Cell::Variable(None, self.samples.joint(self.side, operand)))
    }

    fn number(&mut self, cell: Cell) -> CellId {
        self.translation.cells.number(cell)
    }
}

/// Whether the other operands of the relation leave the target just one value.
fn is_function(draft: &mut Draft, relation: Cases, target: OperandId) -> Result<bool, TooComplex> {
    let classes = &draft.program.space.operand(target).classes;
    let mut covered = Cases::NONE;
    for class in draft.sets.classes(relation, target)? {
        let has_it = draft.sets.of_class(target, class);
        let cases = draft.sets.intersection(relation, has_it)?;
        let inputs = draft.sets.forget(cases, &|other| other == target)?;
        let is_one_value = !matches!(classes[class], Class::Range { .. } | Class::OtherText(_));
        if !is_one_value || !draft.sets.intersection(covered, inputs)?.is_empty() {
            return Ok(false);
        }
        covered = draft.sets.union(covered, inputs)?;
    }
    Ok(true)
}
