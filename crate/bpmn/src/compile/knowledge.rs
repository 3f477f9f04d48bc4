//! Adds the [`Guidance`](crate::data::guidance::Guidance) to the drafts of a node.
//!
//! A step passes several moments, and each may test what an earlier one has changed, while a guard
//! reads only the state before the step. So the moments are run symbolically: each cell gets a guard
//! that says in which states before the step it is possible by now.

use super::Compiler;
use super::draft::Draft;
use super::frames::{FrameId, check_size};
use super::trail::Occurrence;
use crate::data::guidance::{Alternative, BranchRule, Inference};
use crate::data::program::Moment;
use crate::{FlowId, NodeId, Predicate};
use faultline_base::Result;
use faultline_check::net::{Effect, Guard, Op, Otherwise, Phase, PlaceId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The cells of one register during a step.
#[derive(Clone)]
struct Cells {
    /// Where each is possible before the step, and by now.
    before: Vec<Guard>,
    now: Vec<Guard>,
}

/// A draft on its way through its moments.
#[derive(Clone)]
struct Passage {
    draft: Draft,
    /// By the place of each register's first cell.
    registers: IndexMap<PlaceId, Cells, FxBuildHasher>,
}

impl Passage {
    fn cells(&mut self, first: PlaceId, count: usize, are_all_possible: bool) -> &mut Vec<Guard> {
        let cells = self.registers.entry(first).or_insert_with(|| {
            let possible = |cell: usize| {
                if are_all_possible {
                    Guard::TRUE
                } else {
                    Guard::is(first + cell, 0)
                }
            };
            let before = Vec::from_iter((0..count).map(possible));
            Cells {
                now: before.clone(),
                before,
            }
        });
        &mut cells.now
    }

    /// The effects come first, so that a scope which the step ends is cleared after them. A start event
    /// clears its scope before.
    fn into_draft(mut self, starts_scope: bool) -> Draft {
        let mut effects = Vec::new();
        for (first, Cells { before, now }) in self.registers {
            for (cell, (before, now)) in before
                .into_iter()
                .zip(now)
                .enumerate()
                .filter(|(_, (before, now))| before != now)
            {
                let place = first + cell;
                if !before.is_true() {
                    effects.push(Effect {
                        when: now.clone(),
                        place,
                        op: Op::Set(0),
                    });
                }
                effects.push(Effect {
                    when: !now,
                    place,
                    op: Op::Set(1),
                });
            }
        }
        effects.retain(|effect| !effect.when.is_false());
        let position = if starts_scope {
            self.draft.effects.len()
        } else {
            0
        };
        self.draft.effects.splice(position..position, effects);
        self.draft
    }
}

impl Compiler<'_> {
    /// Each draft in each of the ways in which the conditions let it happen.
    pub(super) fn guided(
        &self,
        drafts: Vec<Draft>,
        frame: FrameId,
        node: NodeId,
    ) -> Result<Vec<Draft>> {
        if self.data.program().is_none() {
            return Ok(drafts);
        }
        let mut guided = Vec::new();
        for mut draft in drafts
            .into_iter()
            .flat_map(|draft| self.in_combinations(draft, frame, node))
        {
            if draft.overflow.is_some() {
                draft.occurrences.clear();
                guided.push(draft);
                continue;
            }
            draft.occurrences = self.occurrences(&draft, frame, node);
            let mut passages = vec![Passage {
                draft: draft.clone(),
                registers: IndexMap::default(),
            }];
            for occurrence in &draft.occurrences {
                for alternatives in self.data.guidance.at(occurrence.node, occurrence.moment) {
                    check_size(passages.len() * alternatives.len())?;
                    passages = passages
                        .into_iter()
                        .flat_map(|passage| self.pass(passage, occurrence, alternatives))
                        .collect();
                }
            }
            let starts_scope = self.model.nodes[node].starts_instance()
                || self.model.nodes[node].incoming.is_empty() && draft.branching.is_none();
            guided.extend(
                passages
                    .into_iter()
                    .map(|passage| passage.into_draft(starts_scope)),
            );
        }
        Ok(guided)
    }

    /// All moments of the draft, in their order.
    fn occurrences(&self, draft: &Draft, frame: FrameId, id: NodeId) -> Vec<Occurrence> {
        let node = &self.model.nodes[id];
        let label = &draft.label;
        let here = |moment: Moment| Occurrence::at(id, moment, frame);
        let mut all = draft.occurrences.clone();
        all.retain(|occurrence| occurrence.node == id);
        let completes = label.completes.contains(&self.ids.node(id));
        if completes || label.phase == Phase::Stall {
            all.push(here(Moment::Work));
            if node.activity().is_none() {
                all.extend([Moment::Entry, Moment::Test(true)].map(here));
            }
        }
        if label.phase == Phase::Stall {
            all.extend([Moment::Split, Moment::Gap].map(here));
        } else if label.phase == Phase::Skip || completes && label.phase != Phase::Again {
            let is_filled = |flow: &&FlowId| label.fills.contains(&self.ids.flow(**flow));
            all.extend(
                node.outgoing
                    .iter()
                    .filter(is_filled)
                    .map(|&flow| here(Moment::Flow(flow))),
            );
            all.extend([Moment::Split, Moment::Departure].map(here));
        }
        all.sort_by_key(|occurrence| occurrence.moment);
        all.dedup();
        // The event that wins a race fires together with its gateway.
        let mut gateways = self
            .model
            .sources(id)
            .filter(|&source| source != id && label.completes.contains(&self.ids.node(source)));
        all.splice(
            0..0,
            gateways
                .next()
                .map(|gateway| Occurrence::at(gateway, Moment::Entry, frame)),
        );
        if node.starts_instance() && node.parent.is_none() && self.frames.run_of(frame).is_none() {
            all.splice(
                0..0,
                [Occurrence {
                    begins: Some(frame.index()),
                    ..here(Moment::Opening)
                }],
            );
        }
        all
    }

    /// A draft of an inclusive split once for each combination of its dependent conditions.
    fn in_combinations(&self, draft: Draft, frame: FrameId, node: NodeId) -> Vec<Draft> {
        let (Some(split), Some(branching)) =
            (self.data.guidance.splits.get(&node), &draft.branching)
        else {
            return vec![draft];
        };
        let mut drafts = Vec::new();
        for (index, combination) in split.combinations.iter().enumerate() {
            let mut branching = branching.clone();
            for branch in &mut branching.branches {
                let is_own = |(flow, _): &&(FlowId, BranchRule)| {
                    self.ids.flow(*flow) == self.net.places[branch.place].element
                };
                branch.when = match split.branches.iter().find(is_own) {
                    Some((_, BranchRule::When(predicate))) => {
                        Some(self.declared_guard(&draft, frame, predicate))
                    }
                    Some((_, BranchRule::Dependent(position))) => {
                        Some(Guard::from(combination[*position]))
                    }
                    Some((_, BranchRule::Free)) | None => None,
                };
            }
            let mut own = Draft {
                branching: Some(branching),
                ..draft.clone()
            };
            own.occurrences
                .push(Occurrence::at(node, Moment::Combination(index), frame));
            drafts.extend(self.without_forced_choice(own));
        }
        drafts
    }

    /// A lone flow that must be taken is no choice, unless declared variables may close it. `None` if no
    /// flow can be taken.
    pub(super) fn without_forced_choice(&self, mut draft: Draft) -> Option<Draft> {
        let Some(branching) = draft
            .branching
            .as_ref()
            .filter(|branching| branching.otherwise == Otherwise::Impossible)
        else {
            return Some(draft);
        };
        if branching
            .branches
            .iter()
            .all(|branch| branch.when.as_ref().is_some_and(Guard::is_false))
        {
            return None;
        }
        if let [only] = &branching.branches[..]
            && only.when.as_ref().is_none_or(Guard::is_true)
            && !self.reads_declared(only.place)
        {
            let place = only.place;
            draft.branching = None;
            draft.label.fills.push(self.net.places[place].element);
            return Some(draft.give(place));
        }
        Some(draft)
    }

    /// Whether the flow with this place has a condition that the declared variables decide.
    fn reads_declared(&self, place: PlaceId) -> bool {
        let flow = self.ids.flow_of(self.net.places[place].element);
        let expression = self
            .data
            .conditions
            .flows
            .get(flow)
            .and_then(|reading| reading.expression());
        let names = expression
            .map(|(expression, _)| expression.variables())
            .unwrap_or_default();
        !names.is_empty() && names.iter().all(|name| self.data.variable(name).is_some())
    }

    fn pass(
        &self,
        passage: Passage,
        occurrence: &Occurrence,
        alternatives: &[Alternative],
    ) -> Vec<Passage> {
        let frame = FrameId::new(occurrence.frame);
        let mut passages = Vec::new();
        for alternative in alternatives {
            let mut own = passage.clone();
            if alternative.when != Predicate::TRUE {
                let guard = self.declared_guard(&own.draft, frame, &alternative.when);
                own.draft = own.draft.when(guard);
            }
            for (register, inference) in &alternative.inferences {
                self.infer(&mut own, occurrence, *register, inference);
            }
            if !own.draft.guard.is_false() {
                passages.push(own);
            }
        }
        passages
    }

    fn first_cell(&self, frame: usize, register: usize) -> Option<PlaceId> {
        let mut around = self.frames.outward(FrameId::new(frame));
        around.find_map(|frame| self.frames.registers.get(&(frame, register)).copied())
    }

    fn infer(
        &self,
        passage: &mut Passage,
        occurrence: &Occurrence,
        register: usize,
        inference: &Inference,
    ) {
        let Some(first) = self.first_cell(occurrence.frame, register) else {
            return;
        };
        let count = |register: usize| self.data.guidance.registers[register].cells;
        let any_of = |cells: &[Guard], chosen: &[usize]| {
            Guard::any(chosen.iter().map(|&cell| cells[cell].clone()))
        };
        let supported = |cells: &[Guard], supports: &[Vec<usize>]| {
            let support = |chosen: &Vec<usize>| {
                if chosen.len() == cells.len() {
                    Guard::TRUE
                } else {
                    any_of(cells, chosen)
                }
            };
            Vec::from_iter(supports.iter().map(support))
        };
        let sent = match inference {
            Inference::Follow { source, supports } => {
                let place = occurrence
                    .other_frame
                    .and_then(|other| self.first_cell(other, *source));
                place.map(|place| supported(passage.cells(place, count(*source), false), supports))
            }
            _ => None,
        };
        let cells = passage.cells(
            first,
            count(register),
            matches!(inference, Inference::Clean),
        );
        match inference {
            Inference::Clean => {}
            Inference::Forget => cells.fill(Guard::TRUE),
            Inference::Spread(supports) => *cells = supported(cells, supports),
            Inference::Allow(allowed) => allowed.ones().for_each(|cell| cells[cell] = Guard::TRUE),
            Inference::Follow { .. } => {
                for (cell, sent) in cells.iter_mut().zip(sent.unwrap_or_default()) {
                    *cell = std::mem::take(cell).and(sent);
                }
            }
            Inference::Require(kept) | Inference::Keep(kept) => {
                let needed = any_of(cells, &Vec::from_iter(kept.ones()));
                kept.zeroes().for_each(|cell| cells[cell] = Guard::FALSE);
                if matches!(inference, Inference::Require(_)) {
                    passage.draft.guard = std::mem::take(&mut passage.draft.guard).and(needed);
                }
            }
        }
    }
}
