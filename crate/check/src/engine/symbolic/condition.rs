//! Guards as binary decision diagrams, with their tests in the order of the places.
//!
//! What is left of a guard after some levels have been read is then just another node, and equal
//! rests are one.

use crate::net::{Guard, Input, PlaceId};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub type Condition = u32;

/// The variable that tells whether a write happens: its place, and its number in the transition.
pub type Choice = (PlaceId, u32);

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Junction {
    And,
    Or,
}

impl Junction {
    /// The operand that changes nothing, and the one that decides the result.
    fn neutral_and_absorbing(self) -> (Condition, Condition) {
        match self {
            Self::And => (ALWAYS, NEVER),
            Self::Or => (NEVER, ALWAYS),
        }
    }

    /// By De Morgan's laws: how the parts are joined where the whole has the value `wanted`.
    fn for_value(self, wanted: bool) -> Self {
        match (self, wanted) {
            (_, true) => self,
            (Self::And, false) => Self::Or,
            (Self::Or, false) => Self::And,
        }
    }
}

const IS_ZERO: Test = Test::Within(0, 0);

pub struct Conditions {
    forks: IndexSet<Fork, FxBuildHasher>,
    pub tests: IndexSet<Test, FxBuildHasher>,
    joined: FxHashMap<(Junction, Condition, Condition), Condition>,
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
        self.literal(place, Stage::Choice(number), IS_ZERO, wanted)
    }

    /// Holds where the guard has the value `wanted`.
    pub fn of(&mut self, guard: &Guard, stage: Stage, wanted: bool) -> Condition {
        match guard {
            Guard::Within(place, 1, u32::MAX) => self.literal(*place, stage, IS_ZERO, !wanted),
            Guard::Within(place, low, high) => {
                self.literal(*place, stage, Test::Within(*low, *high), wanted)
            }
            Guard::Accepts(place, input) => {
                self.literal(*place, stage, Test::Accepts(*input), wanted)
            }
            Guard::Not(inner) => self.of(inner, stage, !wanted),
            Guard::Empty(places) => {
                let literal = |&place: &PlaceId| self.literal(place, stage, IS_ZERO, wanted);
                let literals = places.iter().map(literal).collect();
                self.join_all(Junction::And.for_value(wanted), literals)
            }
            Guard::All(parts) => self.of_parts(Junction::And, parts, stage, wanted),
            Guard::Any(parts) => self.of_parts(Junction::Or, parts, stage, wanted),
        }
    }

    fn of_parts(
        &mut self,
        junction: Junction,
        parts: &[Guard],
        stage: Stage,
        wanted: bool,
    ) -> Condition {
        let parts = parts
            .iter()
            .map(|part| self.of(part, stage, wanted))
            .collect();
        self.join_all(junction.for_value(wanted), parts)
    }

    /// Where the guard is false before the step, and where it is true.
    pub fn cases(&mut self, guard: &Guard) -> [Condition; 2] {
        [false, true].map(|wanted| self.of(guard, Stage::Before, wanted))
    }

    /// Holds where all of the choices have this value.
    pub fn all_choices(&mut self, choices: &[Choice], wanted: bool) -> Condition {
        self.join_choices(Junction::And, choices, wanted)
    }

    /// Holds where at least one of the choices is made.
    pub fn any_choice(&mut self, choices: &[Choice]) -> Condition {
        self.join_choices(Junction::Or, choices, true)
    }

    fn join_choices(&mut self, junction: Junction, choices: &[Choice], wanted: bool) -> Condition {
        let literal = |&(place, number): &Choice| self.choice(place, number, wanted);
        let literals = choices.iter().map(literal).collect();
        self.join_all(junction, literals)
    }

    /// None of the choices is made in the first case, and all are in the second.
    pub fn tie(&mut self, choices: &[Choice], cases: [Condition; 2]) -> Condition {
        let ways = [false, true].map(|is_made| {
            let agreeing = self.all_choices(choices, is_made);
            self.join_all(Junction::And, vec![agreeing, cases[usize::from(is_made)]])
        });
        self.join_all(Junction::Or, ways.into())
    }

    /// Joining from the bottom up keeps each join short.
    pub fn join_all(&mut self, junction: Junction, mut parts: Vec<Condition>) -> Condition {
        parts.sort_unstable_by_key(|&part| std::cmp::Reverse(self.fork(part).variable));
        let (mut joined, _) = junction.neutral_and_absorbing();
        for part in parts {
            joined = self.join(junction, part, joined);
        }
        joined
    }

    /// The result of a join that needs no work.
    fn known_join(&self, junction: Junction, (a, b): (Condition, Condition)) -> Option<Condition> {
        let (neutral, absorbing) = junction.neutral_and_absorbing();
        if a == absorbing || b == absorbing {
            Some(absorbing)
        } else if a == neutral || a == b {
            Some(b)
        } else if b == neutral {
            Some(a)
        } else {
            self.joined.get(&(junction, a, b)).copied()
        }
    }

    /// What is left of the condition where the variable is false, and where it is true.
    fn cofactors(&self, condition: Condition, variable: Variable) -> [Condition; 2] {
        let fork = self.fork(condition);
        if fork.variable == variable {
            fork.next
        } else {
            [condition; 2]
        }
    }

    /// Bryant's *apply*, with a stack of its own, because a guard can test thousands of places.
    fn join(&mut self, junction: Junction, a: Condition, b: Condition) -> Condition {
        let mut open = Vec::new();
        loop {
            if let Some(result) = self.known_join(junction, (a, b)) {
                return result;
            }
            if self.is_full() {
                return NEVER;
            }
            let (left, right) = open.pop().unwrap_or((a, b));
            let variable = self.fork(left).variable.min(self.fork(right).variable);
            let [left_low, left_high] = self.cofactors(left, variable);
            let [right_low, right_high] = self.cofactors(right, variable);
            let halves = [(left_low, right_low), (left_high, right_high)];
            match halves.map(|half| self.known_join(junction, half)) {
                [Some(low), Some(high)] => {
                    let result = self.make(variable, [low, high]);
                    self.joined.insert((junction, left, right), result);
                }
                [None, _] => open.extend([(left, right), halves[0]]),
                [_, None] => open.extend([(left, right), halves[1]]),
            }
        }
    }
}
