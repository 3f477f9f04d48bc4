//! Guards as binary decision diagrams, with their tests in the order of the places.
//!
//! What is left of a guard after some levels have been read is then just another node, and equal
//! rests are one.

use crate::net::{Guard, Input, PlaceId};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub type Condition = u32;

pub const NEVER: Condition = 0;
pub const ALWAYS: Condition = 1;

/// A signal with many catchers that lie far apart in the order can need exponentially many joins.
const MOST_JOINS: usize = 1 << 21;

/// When a test is made, among those of one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Before,
    /// Not a test of the value: whether the effect with this number applies.
    Choice(u32),
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Within(u32, u32),
    Accepts(Input),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable {
    pub position: u32,
    pub stage: Stage,
    /// An index into `tests`.
    pub test: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fork {
    pub variable: Variable,
    /// Where to go on if it is false, and if it is true.
    pub next: [Condition; 2],
}

pub struct Conditions {
    forks: IndexSet<Fork, FxBuildHasher>,
    pub tests: IndexSet<Test, FxBuildHasher>,
    joined: FxHashMap<(bool, Condition, Condition), Condition>,
    position: IndexVec<PlaceId, u32>,
}

impl Conditions {
    pub fn new(position: IndexVec<PlaceId, u32>) -> Self {
        let variable = Variable {
            position: u32::MAX,
            stage: Stage::After,
            test: 0,
        };
        let forks = [NEVER, ALWAYS]
            .into_iter()
            .map(|leaf| Fork {
                variable,
                next: [leaf; 2],
            })
            .collect();
        Self {
            forks,
            tests: IndexSet::default(),
            joined: FxHashMap::default(),
            position,
        }
    }

    /// The two leaves have a variable that comes after all others.
    pub fn fork(&self, condition: Condition) -> Fork {
        self.forks[condition as usize]
    }

    /// From then on, every join is [`NEVER`].
    pub fn is_full(&self) -> bool {
        self.joined.len() >= MOST_JOINS
    }

    fn make(&mut self, variable: Variable, next: [Condition; 2]) -> Condition {
        if next[0] == next[1] {
            next[0]
        } else {
            self.forks.insert_full(Fork { variable, next }).0 as Condition
        }
    }

    fn literal(&mut self, place: PlaceId, stage: Stage, test: Test, wanted: bool) -> Condition {
        let variable = Variable {
            position: self.position[place],
            stage,
            test: self.tests.insert_full(test).0 as u32,
        };
        self.make(variable, [u32::from(!wanted), u32::from(wanted)])
    }

    pub fn choice(&mut self, place: PlaceId, number: u32, wanted: bool) -> Condition {
        self.literal(place, Stage::Choice(number), Test::Within(0, 0), wanted)
    }

    /// Holds where the guard has the value `wanted`.
    pub fn of(&mut self, guard: &Guard, stage: Stage, wanted: bool) -> Condition {
        let (is_and, parts) = match guard {
            Guard::Within(place, 1, u32::MAX) => {
                return self.literal(*place, stage, Test::Within(0, 0), !wanted);
            }
            Guard::Within(place, low, high) => {
                return self.literal(*place, stage, Test::Within(*low, *high), wanted);
            }
            Guard::Accepts(place, input) => {
                return self.literal(*place, stage, Test::Accepts(*input), wanted);
            }
            Guard::Not(inner) => return self.of(inner, stage, !wanted),
            Guard::Empty(places) => (
                wanted,
                places
                    .iter()
                    .map(|&it| self.literal(it, stage, Test::Within(0, 0), wanted))
                    .collect(),
            ),
            Guard::All(parts) => (
                wanted,
                parts
                    .iter()
                    .map(|part| self.of(part, stage, wanted))
                    .collect(),
            ),
            Guard::Any(parts) => (
                !wanted,
                parts
                    .iter()
                    .map(|part| self.of(part, stage, wanted))
                    .collect(),
            ),
        };
        self.join_all(is_and, parts)
    }

    /// The conjunction, or else the disjunction. Joining from the bottom up keeps each join short.
    pub fn join_all(&mut self, is_and: bool, mut parts: Vec<Condition>) -> Condition {
        parts.sort_unstable_by_key(|&part| std::cmp::Reverse(self.fork(part).variable));
        parts
            .into_iter()
            .fold(Condition::from(is_and), |joined, part| {
                self.join(is_and, part, joined)
            })
    }

    /// With a stack of its own, because a guard can test thousands of places.
    fn join(&mut self, is_and: bool, a: Condition, b: Condition) -> Condition {
        let (neutral, decisive) = (Condition::from(is_and), Condition::from(!is_and));
        let known = |this: &Self, (a, b): (Condition, Condition)| match (a, b) {
            _ if a == decisive || b == decisive => Some(decisive),
            _ if a == neutral || a == b => Some(b),
            _ if b == neutral => Some(a),
            _ => this.joined.get(&(is_and, a, b)).copied(),
        };
        let mut open = Vec::new();
        loop {
            if let Some(result) = known(self, (a, b)).or(self.is_full().then_some(NEVER)) {
                return result;
            }
            let pair = open.pop().unwrap_or((a, b));
            let (left, right) = (self.fork(pair.0), self.fork(pair.1));
            let variable = left.variable.min(right.variable);
            let side = |fork: Fork, own, value: usize| {
                if fork.variable == variable {
                    fork.next[value]
                } else {
                    own
                }
            };
            let halves =
                [0, 1].map(|value| (side(left, pair.0, value), side(right, pair.1, value)));
            match halves.map(|half| known(self, half)) {
                [Some(low), Some(high)] => {
                    let result = self.make(variable, [low, high]);
                    self.joined.insert((is_and, pair.0, pair.1), result);
                }
                [low, _] => open.extend([pair, halves[usize::from(low.is_some())]]),
            }
        }
    }
}
