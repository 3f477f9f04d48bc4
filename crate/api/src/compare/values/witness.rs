//! From a path that the other system cannot match to a run of the net, and the values that matter.

use super::instructions::Occasion;
use super::samples::{JointId, Samples};
use super::system::System;
use super::words::{Reading, TellingValues};
use faultline_base::graph::{SearchTree, reachable};
use faultline_check::equivalence::{Action, Difference, HIDDEN, Mode, UnmatchedPath};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub struct Witness<'a> {
    system: &'a System<'a>,
    unmatched: UnmatchedPath,
    /// The actions of its path, those of silent occasions included.
    trace: Vec<Action>,
    other: Pursuit,
}

/// How far the other version gets with the same tasks and values.
#[derive(Default)]
struct Pursuit {
    path: Vec<(u32, usize)>,
    end: u32,
    is_complete: bool,
}

impl<'a> Witness<'a> {
    pub fn new(system: &'a System<'a>, unmatched: UnmatchedPath) -> Self {
        let moves = unmatched.path.iter();
        let actions = moves.map(|&(state, position)| system.lts[state as usize][position].action);
        let mut witness = Self {
            system,
            trace: actions.filter(|&action| action != HIDDEN).collect(),
            unmatched,
            other: Pursuit::default(),
        };
        witness.other = witness.pursue();
        witness
    }

    fn silent_occasion(&self, action: Action) -> Option<&'a Occasion> {
        let (occasion, _) = self.system.menu_of(action)?;
        matches!(occasion, Occasion::Silent(_)).then_some(occasion)
    }

    /// The other version may have a silent occasion at any time, if it gets the values that the
    /// path got on it.
    fn pursue(&self) -> Pursuit {
        let (silent, visible): (Vec<Action>, Vec<Action>) =
            (self.trace.iter()).partition(|&&action| self.silent_occasion(action).is_some());
        let is_free = |action: Action| {
            let is_like = |occasion| {
                silent
                    .iter()
                    .any(|&own| self.silent_occasion(own) == Some(occasion))
            };
            action == HIDDEN
                || silent.contains(&action)
                || self
                    .silent_occasion(action)
                    .is_some_and(|occasion| !is_like(occasion))
        };
        let start = self.system.starts[1 - self.unmatched.side];
        let mut tree = SearchTree::rooted_at((start, 0));
        let mut farthest = (0, start, 0);
        while let Some((number, (state, done))) = tree.next_open() {
            if done >= farthest.2 {
                farthest = (number, state, done);
            }
            for (position, next) in self.system.lts[state as usize].iter().enumerate() {
                if visible.get(done) == Some(&next.action) {
                    tree.reach(number, (state, position), (next.to, done + 1));
                } else if is_free(next.action) {
                    tree.reach(number, (state, position), (next.to, done));
                }
            }
        }
        let (number, end, done) = farthest;
        Pursuit {
            path: tree.path_to(number),
            end,
            is_complete: done == visible.len(),
        }
    }

    /// Nobody sees a silent occasion, so a difference in those alone is none.
    pub fn is_real(&self) -> bool {
        let mut occasions = self.system.menus.keys();
        !self.other.is_complete
            || !occasions.any(|occasion| matches!(occasion, Occasion::Silent(_)))
    }

    fn task_of(&self, action: Action) -> Option<Action> {
        match self.system.menu_of(action)? {
            (Occasion::Visible(task), _) => Some(*task),
            _ => None,
        }
    }

    pub fn difference(&self) -> Difference {
        let UnmatchedPath { side, path, offers } = &self.unmatched;
        let tasks = |actions: &BTreeSet<Action>| -> BTreeSet<Action> {
            actions
                .iter()
                .filter_map(|&action| self.task_of(action))
                .collect()
        };
        let step = |&(state, position): &(u32, usize)| self.system.step(state, position);
        Difference {
            side: *side,
            steps: path.iter().filter_map(step).collect(),
            offers: (offers.as_ref())
                .map(|(own, others)| (tasks(own), others.iter().map(tasks).collect())),
        }
    }

    /// The last sample of each operand that either version has read, the last reading last.
    fn readings(&self) -> IndexMap<JointId, [Option<u32>; 2]> {
        let system = self.system;
        let along = |path: &[(u32, usize)]| {
            Vec::from_iter(
                path.iter()
                    .flat_map(|&(state, position)| system.readings(state, position)),
            )
        };
        let side = self.unmatched.side;
        let others = [along(&self.other.path), system.readings_in(self.other.end)].concat();
        let mut readings: IndexMap<JointId, [Option<u32>; 2]> = IndexMap::new();
        for (side, read) in [(1 - side, others), (side, along(&self.unmatched.path))] {
            for (operand, sample) in read {
                let mut samples = readings.shift_remove(&operand).unwrap_or_default();
                samples[side] = Some(sample);
                readings.insert(operand, samples);
            }
        }
        readings
    }

    /// Those of the operands that the versions treat differently, or else that of the last one read.
    pub fn values(&self, samples: &Samples, mode: Mode) -> Option<TellingValues> {
        let readings = self.readings();
        let reading =
            |(&operand, &samples): (&JointId, &[Option<u32>; 2])| Reading { operand, samples };
        let all = Vec::from_iter(readings.iter().map(reading));
        let changed = &self.system.translation.changed;
        let mut telling = all.clone();
        telling.retain(|reading| changed.contains(&reading.operand) || reading.disagrees());
        let rest_on_change = !telling.is_empty();
        if !rest_on_change {
            telling.push(*all.last()?);
        }
        telling.sort_by_key(|reading| reading.operand);
        let range = match telling[..] {
            [only] => self.parting_samples(only, mode),
            _ => Vec::new(),
        };
        Some(TellingValues::new(
            samples,
            &telling,
            &all,
            &range,
            rest_on_change,
        ))
    }

    /// If the operand got its value just before the versions part, all its samples for which they do.
    fn parting_samples(&self, reading: Reading, mode: Mode) -> Vec<u32> {
        let ([before @ .., offer, _], None) = (&self.trace[..], &self.unmatched.offers) else {
            return Vec::new();
        };
        let Some((_, menu)) = self.system.menu_of(*offer).filter(|_| !reading.disagrees()) else {
            return Vec::new();
        };
        let offered = menu.offer(*offer);
        let is_its = |&position: &usize| {
            self.system.translation.cells[menu.cells[position]].operand() == reading.operand
        };
        let [position] = Vec::from_iter((0..offered.len()).filter(is_its))[..] else {
            return Vec::new();
        };
        let states = self.system.starts.map(|start| {
            let start = FxHashSet::from_iter([start]);
            before
                .iter()
                .fold(start, |states, &action| self.after(&states, action))
        });
        let mut parting = Vec::new();
        for action in menu.actions() {
            let other = menu.offer(action);
            if (0..other.len()).any(|cell| cell != position && other[cell] != offered[cell]) {
                continue;
            }
            let next = states
                .each_ref()
                .map(|states| self.next_tasks(&self.after(states, action)));
            if mode
                .sides()
                .iter()
                .any(|&side| !next[side].is_subset(&next[1 - side]))
            {
                parting.push(other[position]);
            }
        }
        let is_among = |sample: &u32| parting.contains(sample);
        if reading.samples.iter().flatten().all(is_among) {
            parting
        } else {
            Vec::new()
        }
    }

    fn after(&self, states: &FxHashSet<u32>, action: Action) -> FxHashSet<u32> {
        let targets = |state: u32, action: Action| {
            let moves = self.system.lts[state as usize].iter();
            moves
                .filter(move |next| next.action == action)
                .map(|next| next.to)
        };
        let reached = states.iter().flat_map(|&state| targets(state, action));
        FxHashSet::from_iter(reachable(reached, |state| targets(state, HIDDEN)))
    }

    fn next_tasks(&self, states: &FxHashSet<u32>) -> BTreeSet<Action> {
        let moves = |state: u32| self.system.lts[state as usize].iter();
        let silently = |state: u32| {
            let silent = moves(state).filter(|next| self.task_of(next.action).is_none());
            silent.map(|next| next.to)
        };
        let reached = reachable(states.iter().copied(), silently).into_iter();
        reached
            .flat_map(moves)
            .filter_map(|next| self.task_of(next.action))
            .collect()
    }
}
