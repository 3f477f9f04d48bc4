//! Transitions as relations that are read level by level.
//!
//! A relation is a condition and a list of writes. A write that is conditional, or part of a
//! branching, has a choice variable, which the condition ties to its cause. So a join or a split of
//! any width is one relation, and what is left of a relation below a level is a relation again.

mod moves;

use super::condition::{ALWAYS, Condition, Conditions, NEVER, Stage};
use super::levels::Levels;
use crate::engine::{Caps, StepFilter};
use crate::net::{Guard, Net, Op, Otherwise, PlaceId, State, TransitionId};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;
use std::rc::Rc;

pub type Relation = u32;

/// Changes nothing, and needs nothing.
pub const IDENTITY: Relation = 0;
const NO_WRITES: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Action {
    Take(u32),
    Always(Op),
    Chosen(u32, Op),
    /// A token from a branching.
    Pick(u32),
}

/// A cell of a list that is sorted by position. Relations with the same tail share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Write {
    place: PlaceId,
    action: Action,
    next: u32,
}

/// One way for a relation to pass a level.
#[derive(Clone, Copy)]
pub struct Move {
    pub to: u32,
    pub rest: Relation,
    /// A place that it overfills. The search does not make such a move.
    pub overfills: Option<PlaceId>,
}

pub struct Relations {
    pub net: Rc<Net>,
    pub levels: Levels,
    pub caps: IndexVec<PlaceId, u32>,
    /// A place outside this set is always 0, so clearing it is no write.
    can_be_marked: FixedBitSet,
    conditions: Conditions,
    writes: IndexSet<Write, FxBuildHasher>,
    relations: IndexSet<(Condition, u32), FxBuildHasher>,
    /// The first level that each relation reads or writes.
    tops: Vec<u32>,
    level_at: Vec<u32>,
    moves: Vec<Move>,
    known_moves: FxHashMap<(Relation, u32), Range<u32>>,
    /// The places that a move picks, where it picks any.
    pub picks: FxHashMap<usize, Vec<PlaceId>>,
    /// For each level, the transitions whose top it is.
    pub starting: Vec<Vec<(TransitionId, Relation)>>,
    known_starts: FxHashMap<(u32, u32), Range<u32>>,
    /// The moves of those transitions, listed per value.
    starts: Vec<(TransitionId, Move)>,
    /// Whether a relation had too many moves through one level to list them.
    lacks_moves: bool,
}

impl Relations {
    pub fn new(net: &Rc<Net>, start: &State, caps: Caps, levels: Levels) -> Self {
        let level_at = levels
            .all
            .iter()
            .zip(0..)
            .flat_map(|(level, index)| level.places.iter().map(move |_| index));
        let mut relations = Self {
            net: net.clone(),
            caps: net
                .places
                .indices()
                .map(|place| caps.of(net, start, place))
                .collect(),
            can_be_marked: can_be_marked(net, start),
            conditions: Conditions::new(levels.position.clone()),
            writes: IndexSet::default(),
            relations: IndexSet::default(),
            tops: Vec::new(),
            level_at: level_at.collect(),
            moves: Vec::new(),
            known_moves: FxHashMap::default(),
            picks: FxHashMap::default(),
            starting: vec![Vec::new(); levels.all.len()],
            known_starts: FxHashMap::default(),
            starts: Vec::new(),
            lacks_moves: false,
            levels,
        };
        relations.relation(ALWAYS, NO_WRITES);
        for id in net.transitions.indices() {
            if let Some(relation) = relations.of_steps(&StepFilter::any(id)) {
                let top = (relations.top(relation) as usize).min(relations.starting.len() - 1);
                relations.starting[top].push((id, relation));
            }
        }
        relations
    }

    pub fn top(&self, relation: Relation) -> u32 {
        self.tops[relation as usize]
    }

    /// Whether a condition has outgrown its limit, which makes every result since then meaningless.
    pub fn has_failed(&self) -> bool {
        self.lacks_moves || self.conditions.is_full()
    }

    pub fn bytes(&self) -> usize {
        64 * (self.moves.len() + self.starts.len() + self.known_moves.len() + self.relations.len())
    }

    /// False if no move so far overfills a place, whether or not the rest of it is possible.
    pub fn may_overfill(&self) -> bool {
        self.moves
            .iter()
            .chain(self.starts.iter().map(|(_, step)| step))
            .any(|step| step.overfills.is_some())
    }

    fn relation(&mut self, condition: Condition, writes: u32) -> Relation {
        let (relation, is_new) = self.relations.insert_full((condition, writes));
        if is_new {
            let read = self
                .level_at
                .get(self.conditions.fork(condition).variable.position as usize)
                .copied();
            let written = self
                .writes
                .get_index(writes as usize)
                .map(|write| self.levels.level_of[write.place]);
            self.tops
                .push(read.into_iter().chain(written).min().unwrap_or(u32::MAX));
        }
        relation as Relation
    }

    /// Possible, with no change, where the guard has the value `wanted`. `None` if that is nowhere.
    pub fn of_guard(&mut self, guard: &Guard, wanted: bool) -> Option<Relation> {
        let condition = self.conditions.of(guard, Stage::Before, wanted);
        (condition != NEVER).then(|| self.relation(condition, NO_WRITES))
    }

    /// `None` if there can be no such step.
    pub fn of_steps(&mut self, steps: &StepFilter) -> Option<Relation> {
        let (net, conditions) = (self.net.clone(), &mut self.conditions);
        let transition = &net.transitions[steps.transition];
        let mut parts = vec![
            conditions.of(&transition.guard, Stage::Before, true),
            conditions.of(&transition.after, Stage::After, true),
        ];
        let mut actions: Vec<(PlaceId, Action)> = Vec::new();
        for &(place, count) in &transition.takes {
            parts.push(conditions.of(&Guard::at_least(place, count), Stage::Before, true));
            actions.push((place, Action::Take(count)));
        }
        // The choices are all made if the second condition holds, and none is if the first does.
        let tied =
            |conditions: &mut Conditions, choices: &[(PlaceId, u32)], cause: [Condition; 2]| {
                let cases = [false, true].map(|on| {
                    let each = choices
                        .iter()
                        .map(|&(place, number)| conditions.choice(place, number, on))
                        .collect();
                    let all = conditions.join_all(true, each);
                    conditions.join_all(true, vec![all, cause[usize::from(on)]])
                });
                conditions.join_all(false, cases.into())
            };
        let truth = |conditions: &mut Conditions, guard| {
            [false, true].map(|on| conditions.of(guard, Stage::Before, on))
        };
        for same in transition.effects.chunk_by(|a, b| a.when == b.when) {
            let effects = same
                .iter()
                .filter(|effect| self.can_be_marked.contains(effect.place.index()));
            if same[0].when.is_true() {
                actions.extend(effects.map(|effect| (effect.place, Action::Always(effect.op))));
                continue;
            }
            let numbered = effects.zip(actions.len() as u32..);
            let cause = truth(conditions, &same[0].when);
            parts.push(tied(
                conditions,
                &numbered
                    .clone()
                    .map(|(effect, number)| (effect.place, number))
                    .collect::<Vec<_>>(),
                cause,
            ));
            actions.extend(
                numbered.map(|(effect, number)| (effect.place, Action::Chosen(number, effect.op))),
            );
        }
        if let Some(branching) = &transition.branching {
            let first = actions.len() as u32;
            let numbered = || branching.branches.iter().zip(first..);
            for (branch, number) in numbered() {
                if let Some(cause) = branch.when.as_ref().map(|when| truth(conditions, when)) {
                    parts.push(tied(conditions, &[(branch.place, number)], cause));
                }
            }
            let [none, some] = [false, true].map(|on| {
                let each = numbered()
                    .map(|(branch, number)| conditions.choice(branch.place, number, on))
                    .collect();
                conditions.join_all(!on, each)
            });
            parts.push(match branching.otherwise {
                Otherwise::Impossible => some,
                Otherwise::Nothing => ALWAYS,
                Otherwise::Give(place) => tied(
                    conditions,
                    &[(place, first + branching.branches.len() as u32)],
                    [some, none],
                ),
            });
            for (place, number) in transition.branch_places().zip(first..) {
                let demands = [(&steps.with, true), (&steps.without, false)]
                    .into_iter()
                    .filter(|(list, _)| list.contains(&place));
                parts.extend(demands.map(|(_, on)| conditions.choice(place, number, on)));
                actions.push((place, Action::Pick(number)));
            }
        }
        let condition = conditions.join_all(true, parts);
        actions.sort_by_key(|&(place, _)| self.levels.position[place]);
        let link = |next, (place, action)| {
            self.writes
                .insert_full(Write {
                    place,
                    action,
                    next,
                })
                .0 as u32
        };
        let writes = actions.into_iter().rev().fold(NO_WRITES, link);
        (condition != NEVER).then(|| self.relation(condition, writes))
    }
}

fn can_be_marked(net: &Net, start: &State) -> FixedBitSet {
    let effects = net
        .transitions
        .iter()
        .flat_map(|transition| &transition.effects);
    let fed = effects
        .filter(|effect| matches!(effect.op, Op::Feed(_)))
        .map(|effect| effect.place);
    let given = net
        .transitions
        .iter()
        .flat_map(|transition| transition.gives());
    given
        .chain(fed)
        .chain(start.indices().filter(|&place| start[place] > 0))
        .map(PlaceId::index)
        .collect()
}
