//! How a relation passes one level, worked out once per value.

use super::{LevelMove, Relation, Relations, WriteKind};
use crate::engine::symbolic::condition::{Condition, NEVER, Stage, Test};
use crate::net::{Op, PlaceId, TransitionId};
use std::ops::Range;

/// Each free branch of an inclusive split doubles the moves through its level, and a merged level
/// can hold many.
const MOST_MOVES: usize = 1 << 16;

/// The state of the search for a relation's moves within one level.
#[derive(Clone)]
struct Pass {
    values: Vec<u32>,
    condition: Condition,
    writes: u32,
    index: usize,
    picks: Vec<PlaceId>,
}

impl Relations {
    /// Positions for [`Relations::get`]: how the relation passes `level` from this value.
    pub fn moves(&mut self, relation: Relation, level: u32, value: u32) -> Range<usize> {
        // A relation that skips the level has the same move at every level, so the level is no part
        // of the key.
        let skips_level = self.top(relation) > level;
        let key = (relation, if skips_level { !value } else { value });
        let span = self.known_moves.get(&key).cloned().unwrap_or_else(|| {
            let first = self.moves.len() as u32;
            if skips_level {
                self.moves.push(LevelMove {
                    to: value,
                    rest: relation,
                    overfills: None,
                });
            } else {
                self.find_moves(relation, level, value);
            }
            let span = first..self.moves.len() as u32;
            self.known_moves.insert(key, span.clone());
            span
        });
        span.start as usize..span.end as usize
    }

    pub fn get(&self, position: usize) -> LevelMove {
        self.moves[position]
    }

    /// Positions for [`Relations::start`]: the moves of all transitions whose top is `level`.
    pub fn starts(&mut self, level: u32, value: u32) -> Range<usize> {
        let known = self.known_starts.get(&(level, value)).cloned();
        let span = known.unwrap_or_else(|| self.find_starts(level, value));
        span.start as usize..span.end as usize
    }

    fn find_starts(&mut self, level: u32, value: u32) -> Range<u32> {
        let first = self.starts.len() as u32;
        let earlier_moves = self.moves.len();
        for index in 0..self.starting[level as usize].len() {
            let (transition, relation) = self.starting[level as usize][index];
            self.find_moves(relation, level, value);
            for position in earlier_moves..self.moves.len() {
                self.picks.remove(&position);
            }
            let found = self.moves.drain(earlier_moves..);
            self.starts.extend(found.map(|step| (transition, step)));
        }
        let span = first..self.starts.len() as u32;
        self.known_starts.insert((level, value), span.clone());
        span
    }

    pub fn start(&self, position: usize) -> (TransitionId, LevelMove) {
        self.starts[position]
    }

    fn find_moves(&mut self, relation: Relation, level: u32, value: u32) {
        let (condition, writes) = self.relations[relation as usize];
        let own = &self.levels.all[level as usize];
        let values = &own.values[value as usize];
        // Most relations fail their first test, and this spares them the copy.
        let first = self
            .conditions
            .fork(condition)
            .variable
            .position
            .wrapping_sub(self.levels.position[own.places[0]]) as usize;
        if values.get(first).is_some_and(|&count| {
            self.tested(condition, own.places[first], Stage::Before, count) == NEVER
        }) {
            return;
        }
        let mut open = vec![Pass {
            values: values.to_vec(),
            condition,
            writes,
            index: 0,
            picks: Vec::new(),
        }];
        let first = self.moves.len();
        while let Some(mut pass) = open.pop().filter(|_| !self.lacks_moves) {
            self.lacks_moves = self.moves.len() - first > MOST_MOVES;
            if self.finish_pass(&mut pass, level, &mut open) {
                self.add_move(pass, level, value);
            }
        }
    }

    fn add_move(&mut self, pass: Pass, level: u32, from: u32) {
        let places = self.levels.all[level as usize].places.iter().copied();
        let overfills = places
            .zip(&pass.values)
            .find(|&(place, &count)| count > self.caps[place])
            .map(|(place, _)| place);
        let to = match overfills {
            Some(_) => from,
            None => self.levels.number(level, &pass.values),
        };
        let rest = self.relation(pass.condition, pass.writes);
        if !pass.picks.is_empty() {
            self.picks.insert(self.moves.len(), pass.picks);
        }
        self.moves.push(LevelMove {
            to,
            rest,
            overfills,
        });
    }

    /// Goes through the level's places. At each choice it goes on without the write, and leaves the
    /// other way in `open`. False if the condition fails.
    fn finish_pass(&self, pass: &mut Pass, level: u32, open: &mut Vec<Pass>) -> bool {
        while let Some(&place) = self.levels.all[level as usize].places.get(pass.index) {
            // After a choice the tests before the step are already gone from the condition.
            pass.condition = self.tested(
                pass.condition,
                place,
                Stage::Before,
                pass.values[pass.index],
            );
            while let Some(write) = self.writes.get_index(pass.writes as usize)
                && write.place == place
                && pass.condition != NEVER
            {
                pass.writes = write.next;
                let value = pass.values[pass.index];
                let (number, op) = match write.kind {
                    WriteKind::Take(count) => (None, Op::Set(value - count)),
                    WriteKind::Always(op) => (None, op),
                    WriteKind::Chosen(number, op) => (Some(number), op),
                    WriteKind::Pick(number) => (Some(number), Op::Add(1)),
                };
                let written = self.net.operate(place, value, op);
                let Some(number) = number else {
                    pass.values[pass.index] = written;
                    continue;
                };
                let fork = self.conditions.fork(pass.condition);
                let is_tested = (fork.variable.position, fork.variable.stage)
                    == (self.levels.position[place], Stage::Choice(number));
                let [without, with] = if is_tested {
                    fork.next
                } else {
                    [pass.condition; 2]
                };
                let mut other = Pass {
                    condition: with,
                    ..pass.clone()
                };
                other.values[pass.index] = written;
                if let WriteKind::Pick(_) = write.kind {
                    other.picks.push(place);
                }
                open.push(other);
                pass.condition = without;
            }
            pass.condition =
                self.tested(pass.condition, place, Stage::After, pass.values[pass.index]);
            if pass.condition == NEVER {
                return false;
            }
            pass.index += 1;
        }
        true
    }

    /// What is left of the condition once the place's value at this stage is known.
    fn tested(
        &self,
        mut condition: Condition,
        place: PlaceId,
        stage: Stage,
        value: u32,
    ) -> Condition {
        loop {
            let fork = self.conditions.fork(condition);
            if (fork.variable.position, fork.variable.stage) != (self.levels.position[place], stage)
            {
                return condition;
            }
            let passes = match self.conditions.tests[fork.variable.test as usize] {
                Test::Within(low, high) => (low..=high).contains(&value),
                Test::Accepts(input) => self.net.feed(place, value, input).is_some(),
            };
            condition = fork.next[usize::from(passes)];
        }
    }
}
