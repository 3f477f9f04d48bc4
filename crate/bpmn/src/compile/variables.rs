//! Applies the [`Inscriptions`](crate::Inscriptions) to transitions: conditions become guards, and
//! assignments become effects on the places of the variables.

use super::draft::{Draft, product};
use super::frames::{FrameId, check_size};
use super::{Compiler, TOP};
use crate::data::Data;
use crate::{FlowId, NodeId, Predicate, Update, VariableId};
use faultline_base::Result;
use faultline_check::net::{Effect, Guard, Label, Op, Phase, PlaceId, Role};

impl Compiler<'_> {
    /// The copy of the variable that a node in this frame sees: the nearest one around it. A
    /// variable that is out of scope has none. It reads as 0, and cannot be changed.
    pub(super) fn place_of(&self, frame: FrameId, variable: VariableId) -> Option<PlaceId> {
        let copy_in = |holder| self.frames.variables.get(&(holder, variable)).copied();
        let mut around = self.frames.outward(frame);
        around
            .find_map(|frame| copy_in(Some(frame)))
            .or_else(|| copy_in(None))
    }

    fn guard(&self, frame: FrameId, predicate: &Predicate) -> Guard {
        predicate.guard(&|variable| self.place_of(frame, variable))
    }

    /// What must hold for a token to enter the node.
    pub(super) fn precondition(&self, frame: FrameId, node: NodeId) -> Guard {
        match self.inscriptions.preconditions.get(&node) {
            Some(predicate) => self.guard(frame, predicate),
            None => Guard::TRUE,
        }
    }

    /// The inscribed condition of a flow, if it has one.
    pub(super) fn condition(&self, draft: &Draft, frame: FrameId, flow: FlowId) -> Option<Guard> {
        let predicate = self.inscriptions.conditions.get(&flow)?;
        Some(self.declared_guard(draft, frame, predicate))
    }

    /// A guard is tested before its step, so the values that the draft itself sets are put into it.
    pub(super) fn declared_guard(
        &self,
        draft: &Draft,
        frame: FrameId,
        predicate: &Predicate,
    ) -> Guard {
        let mut guard = self.guard(frame, predicate);
        let is_variable = |effect: &&Effect| self.net.places[effect.place].role == Role::Variable;
        let assignments = Vec::from_iter(draft.effects.iter().filter(is_variable));
        for same in assignments
            .chunk_by(|one, next| one.place == next.place && one.when != next.when)
            .rev()
        {
            // The effects of a copy have a condition for each value of the source.
            let case = |effect: &&Effect| match effect.op {
                Op::Set(value) => effect.when.clone().and(guard.given(effect.place, value)),
                _ => guard.clone(),
            };
            if !guard.reads_only(|place| place != same[0].place) {
                guard = Guard::any(same.iter().map(case));
            }
        }
        guard
    }

    pub(super) fn update(&self, mut draft: Draft, frame: FrameId, updates: &[Update]) -> Draft {
        for update in updates {
            if let Some(place) = self.place_of(frame, update.variable) {
                draft = draft.op(place, update.op);
            }
        }
        draft
    }

    /// Each draft with each combination of values that the node may write when it completes.
    pub(super) fn write_variables(
        &self,
        mut drafts: Vec<Draft>,
        frame: FrameId,
        node: NodeId,
    ) -> Result<Vec<Draft>> {
        for write in self.inscriptions.writes.get(&node).into_iter().flatten() {
            let Some(place) = self.place_of(frame, write.variable) else {
                continue;
            };
            check_size(drafts.len() * write.values.len())?;
            drafts = product(drafts, &write.values, |draft, value| {
                let mirror = write
                    .variable
                    .position()
                    .filter(|position| self.data.guidance.mirrored.contains(position));
                let mirror = mirror.map(Data::place).filter(|&first| first != place);
                draft.write(place, value).op_on_all(mirror, Op::Set(value))
            });
        }
        Ok(drafts)
    }

    /// A variable with several first values gets one of them in a step of its own, before any
    /// process starts. They take turns by name, so that the order of their declarations changes no
    /// count.
    pub(super) fn set_up_variables(&mut self) {
        let variables = &self.data.variables;
        let mut undecided: Vec<usize> = (0..variables.len())
            .filter(|&index| variables[index].first.len() > 1)
            .collect();
        if undecided.is_empty() {
            return;
        }
        undecided.sort_by_key(|&index| &variables[index].name);

        let first_tokens = self.withhold_first_tokens();
        let mut turns = Vec::new();
        for &index in &undecided {
            let element = self.ids.variable(index);
            turns.push(self.net.add_place(Role::Auxiliary, element, TOP, 0));
        }
        self.net.initial[turns[0]] = 1;
        for (turn, &index) in undecided.iter().enumerate() {
            let next = match turns.get(turn + 1) {
                Some(next_turn) => std::slice::from_ref(next_turn),
                None => &first_tokens,
            };
            for &value in &variables[index].first {
                let draft = Draft::new(Label::new(self.ids.variable(index), Phase::Setup, TOP))
                    .take(turns[turn])
                    .write(Data::place(index), value)
                    .give_all(next.iter().copied());
                self.net.transitions.extend(draft.finish());
            }
        }
        self.setting_up = Guard::marked(turns);
    }

    /// Empties the places that start the processes, and returns them.
    fn withhold_first_tokens(&mut self) -> Vec<PlaceId> {
        let mut places = Vec::new();
        for place in self.net.initial.indices().skip(self.data.variables.len()) {
            if std::mem::take(&mut self.net.initial[place]) > 0 {
                places.push(place);
            }
        }
        places
    }
}
