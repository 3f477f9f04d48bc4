//! Transitions as relations that are read level by level.
//!
//! A relation is a condition and a list of writes. A write that is conditional, or part of a
//! branching, has a choice variable, which the condition ties to its cause. So a join or a split of
//! any width is one relation, and what is left of a relation below a level is a relation again.

mod moves;

use super::condition::{ALWAYS, Choice, Condition, Conditions, Junction, NEVER, Stage};
use super::levels::Levels;
use crate::engine::{Caps, StepFilter};
use crate::net::{
    Branching, Effect, Guard, Net, Op, Otherwise, PlaceId, State, Transition, TransitionId,
};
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
/// What an entry of one of the tables takes, roughly.
const ENTRY_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum WriteKind {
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
    kind: WriteKind,
    next: u32,
}

/// One way for a relation to pass a level.
#[derive(Clone, Copy)]
pub struct LevelMove {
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
    moves: Vec<LevelMove>,
    known_moves: FxHashMap<(Relation, u32), Range<u32>>,
    /// The places that a move picks, where it picks any.
    pub picks: FxHashMap<usize, Vec<PlaceId>>,
    /// For each level, the transitions whose top it is.
    pub starting: Vec<Vec<(TransitionId, Relation)>>,
    known_starts: FxHashMap<(u32, u32), Range<u32>>,
    /// The moves of those transitions, listed per value.
    starts: Vec<(TransitionId, LevelMove)>,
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
        ENTRY_BYTES
            * (self.moves.len() + self.starts.len() + self.known_moves.len() + self.relations.len())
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
        let net = self.net.clone();
        let transition = &net.transitions[steps.transition];
        let mut draft = Draft::new(&mut self.conditions, transition);
        for effects in transition
            .effects
            .chunk_by(|one, other| one.when == other.when)
        {
            draft.add_effects(effects, &self.can_be_marked);
        }
        if let Some(branching) = &transition.branching {
            draft.add_branching(transition, branching, steps);
        }
        let Draft {
            parts, mut writes, ..
        } = draft;
        let condition = self.conditions.join_all(Junction::And, parts);
        writes.sort_by_key(|&(place, _)| self.levels.position[place]);
        let mut next = NO_WRITES;
        for (place, kind) in writes.into_iter().rev() {
            next = self.writes.insert_full(Write { place, kind, next }).0 as u32;
        }
        (condition != NEVER).then(|| self.relation(condition, next))
    }
}

/// A transition on its way to becoming a relation. A choice has the number of its write.
struct Draft<'a> {
    conditions: &'a mut Conditions,
    /// All of them must hold.
    parts: Vec<Condition>,
    writes: Vec<(PlaceId, WriteKind)>,
}

impl<'a> Draft<'a> {
    /// With the transition's guards, and what it takes.
    fn new(conditions: &'a mut Conditions, transition: &Transition) -> Self {
        let mut parts = vec![
            conditions.of(&transition.guard, Stage::Before, true),
            conditions.of(&transition.after, Stage::After, true),
        ];
        let mut writes = Vec::new();
        for &(place, count) in &transition.takes {
            parts.push(conditions.of(&Guard::at_least(place, count), Stage::Before, true));
            writes.push((place, WriteKind::Take(count)));
        }
        Self {
            conditions,
            parts,
            writes,
        }
    }

    /// The effects must share their condition.
    fn add_effects(&mut self, effects: &[Effect], can_be_marked: &FixedBitSet) {
        let when = &effects[0].when;
        let mut choices = Vec::new();
        for &Effect { place, op, .. } in effects {
            if !can_be_marked.contains(place.index()) {
                continue;
            }
            if when.is_true() {
                self.writes.push((place, WriteKind::Always(op)));
            } else {
                let number = self.writes.len() as u32;
                choices.push((place, number));
                self.writes.push((place, WriteKind::Chosen(number, op)));
            }
        }
        if !when.is_true() {
            let cases = self.conditions.cases(when);
            self.parts.push(self.conditions.tie(&choices, cases));
        }
    }

    fn add_branching(
        &mut self,
        transition: &Transition,
        branching: &Branching,
        steps: &StepFilter,
    ) {
        let numbers = self.writes.len() as u32..;
        let choices: Vec<Choice> = transition.branch_places().zip(numbers).collect();
        let (of_branches, of_default) = choices.split_at(branching.branches.len());
        for (branch, &choice) in branching.branches.iter().zip(of_branches) {
            if let Some(when) = &branch.when {
                let cases = self.conditions.cases(when);
                self.parts.push(self.conditions.tie(&[choice], cases));
            }
        }
        let none = self.conditions.all_choices(of_branches, false);
        let some = self.conditions.any_choice(of_branches);
        self.parts.push(match branching.otherwise {
            Otherwise::Impossible => some,
            Otherwise::Nothing => ALWAYS,
            Otherwise::Give(_) => self.conditions.tie(of_default, [some, none]),
        });
        for (place, number) in choices {
            if steps.with.contains(&place) {
                self.parts.push(self.conditions.choice(place, number, true));
            }
            if steps.without.contains(&place) {
                self.parts
                    .push(self.conditions.choice(place, number, false));
            }
            self.writes.push((place, WriteKind::Pick(number)));
        }
    }
}

fn can_be_marked(net: &Net, start: &State) -> FixedBitSet {
    let mut places = Vec::from_iter(start.indices().filter(|&place| start[place] > 0));
    for transition in &net.transitions {
        places.extend(transition.gives());
        let effects = transition.effects.iter();
        let feeding = effects.filter(|effect| matches!(effect.op, Op::Feed(_)));
        places.extend(feeding.map(|effect| effect.place));
    }
    places.into_iter().map(PlaceId::index).collect()
}
