//! Finds a case that lies in some sets and outside others, by splitting on one operand after
//! another, as Davis, Logemann and Loveland do on variables.
//!
//! Building the union of a table's rules was rejected: for rules that cut across each other it is
//! exponential in the columns, while a search mostly meets a gap within a few steps.

use faultline_expression::classes::{
    Case, CaseSpace, Cases, Class, OperandId, Run, Sets, TooComplex,
};
use rustc_hash::FxHashSet;

/// A search recurses once for each operand.
const MAX_DEPTH: usize = 400;
/// What a split costs beside its sets, in steps.
const SPLIT_COST: usize = 40;
const CURSORS_PER_STEP: usize = 4;
/// Sets that end are looked into one by one if at most one in this many does.
const ENDED_SHARE: usize = 3;

type Searched<T> = Result<T, TooComplex>;
/// The sets to be in, and those to stay out of.
type Problem = (Vec<Cases>, Vec<Cases>);

pub struct Search {
    pub steps_left: usize,
    /// Those that have no case.
    failed: FxHashSet<Problem>,
}

/// The runs of a set on an operand that it tests first or not at all, from some class on.
struct Cursor<'a> {
    current: Run,
    later: &'a [Run],
}

impl<'a> Cursor<'a> {
    fn new(sets: &'a Sets, cases: Cases, operand: OperandId) -> Self {
        match sets.top(cases) {
            (own, [current, later @ ..]) if own == operand => Self {
                current: *current,
                later,
            },
            _ => Self {
                current: Run {
                    end: u32::MAX,
                    then: cases,
                },
                later: &[],
            },
        }
    }

    fn move_to(&mut self, class: u32) {
        while self.current.end <= class
            && let [next, later @ ..] = self.later
        {
            (self.current, self.later) = (*next, later);
        }
    }
}

impl Search {
    pub fn new(steps: usize) -> Self {
        Self {
            steps_left: steps,
            failed: FxHashSet::default(),
        }
    }

    fn spend(&mut self, steps: usize) -> Searched<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 {
            return Err(TooComplex);
        }
        Ok(())
    }

    /// Whether two sets share a case. It is quick for rules, whose nodes have one live child each.
    pub fn meet(&mut self, sets: &Sets, one: Cases, other: Cases) -> Searched<bool> {
        self.has_case(sets, one, other, Cases::ALL)
    }

    pub fn is_subset(&mut self, sets: &Sets, part: Cases, whole: Cases) -> Searched<bool> {
        Ok(!self.has_case(sets, part, whole, Cases::NONE)?)
    }

    /// Whether some case of `one` leads to this leaf of `other`.
    fn has_case(&mut self, sets: &Sets, one: Cases, other: Cases, leaf: Cases) -> Searched<bool> {
        if one.is_empty() || other <= Cases::ALL {
            return Ok(!one.is_empty() && other == leaf);
        }
        if one == Cases::ALL || one == other {
            return Ok(one == Cases::ALL || leaf == Cases::ALL);
        }
        self.spend(1)?;
        let operand = sets.top(one).0.min(sets.top(other).0);
        let mut one = Cursor::new(sets, one, operand);
        let mut other = Cursor::new(sets, other, operand);
        let mut tried = (Cases::NONE, Cases::NONE);
        loop {
            let rests = (one.current.then, other.current.then);
            if rests.0 != Cases::NONE && rests != tried {
                if self.has_case(sets, rests.0, rests.1, leaf)? {
                    return Ok(true);
                }
                if rests.1 > Cases::ALL {
                    tried = rests;
                }
            }
            let end = one.current.end.min(other.current.end);
            if end == u32::MAX {
                return Ok(false);
            }
            one.move_to(end);
            other.move_to(end);
        }
    }

    /// A case in each set of `inside`, and in none of `outside`.
    pub fn find(
        &mut self,
        space: &CaseSpace,
        inside: &[Cases],
        outside: &[Cases],
    ) -> Searched<Option<Case>> {
        let mut case = Case::new();
        let is_found = self.extend(space, inside.to_vec(), outside.to_vec(), &mut case)?;
        Ok(is_found.then_some(case))
    }

    fn extend(
        &mut self,
        space: &CaseSpace,
        mut inside: Vec<Cases>,
        mut outside: Vec<Cases>,
        case: &mut Case,
    ) -> Searched<bool> {
        self.spend(SPLIT_COST + inside.len() + outside.len())?;
        if inside.contains(&Cases::NONE) || outside.contains(&Cases::ALL) {
            return Ok(false);
        }
        inside.retain(|&cases| cases != Cases::ALL);
        outside.retain(|cases| !cases.is_empty());
        outside.sort_unstable();
        outside.dedup();
        let tested = inside.iter().chain(&outside);
        let Some(operand) = tested.map(|&cases| space.sets.top(cases).0).min() else {
            return Ok(true);
        };
        if case.len() == MAX_DEPTH {
            return Err(TooComplex);
        }
        let problem = (inside, outside);
        if self.failed.contains(&problem) {
            return Ok(false);
        }
        let cursors = |sets: &[Cases]| {
            Vec::from_iter(
                sets.iter()
                    .map(|&cases| Cursor::new(&space.sets, cases, operand)),
            )
        };
        let (mut inside, mut outside) = (cursors(&problem.0), cursors(&problem.1));
        let classes = &space.operand(operand).classes;
        // What was left of the sets in the last stretch, where no case was found.
        let mut before: Option<Problem> = None;
        let mut start = 0;
        while start < classes.len() {
            for cursor in &mut inside {
                cursor.move_to(start as u32);
            }
            if let Some(empty) = inside.iter().find(|cursor| cursor.current.then.is_empty()) {
                start = empty.current.end as usize;
                continue;
            }
            self.spend(outside.len() / CURSORS_PER_STEP)?;
            let mut end = classes.len();
            for cursor in inside.iter_mut().chain(&mut outside) {
                cursor.move_to(start as u32);
                end = end.min(cursor.current.end as usize);
            }
            let rests = |cursors: &[Cursor<'_>]| {
                Vec::from_iter(cursors.iter().map(|cursor| cursor.current.then))
            };
            let now = (rests(&inside), rests(&outside));
            let depth = case.len();
            case.push((operand, start));
            if self.extend_after(space, before.as_ref(), &now, case)? {
                // A value that the table names is the plainest example.
                let named = (start..end).find(|&class| matches!(classes[class], Class::Named(_)));
                case[depth].1 = named.unwrap_or(start);
                return Ok(true);
            }
            case.pop();
            (before, start) = (Some(now), end);
        }
        self.failed.insert(problem);
        Ok(false)
    }

    /// If the stretch before was covered, a case can only lie in a set that has ended since. So a
    /// sweep need not go through the whole cross-section again at each threshold.
    fn extend_after(
        &mut self,
        space: &CaseSpace,
        before: Option<&Problem>,
        (inside, outside): &Problem,
        case: &mut Case,
    ) -> Searched<bool> {
        let mut live = Vec::from_iter(outside.iter().copied().filter(|&own| own != Cases::NONE));
        let ended = before
            .filter(|(earlier, _)| earlier == inside)
            .map(|(_, earlier)| {
                let changed = earlier.iter().zip(outside).filter(|(old, new)| old != new);
                Vec::from_iter(
                    changed
                        .map(|(&old, _)| old)
                        .filter(|&old| old != Cases::NONE),
                )
            });
        let is_little = |ended: &Vec<Cases>| ended.len() * ENDED_SHARE <= live.len();
        let Some(ended) = ended
            .filter(is_little)
            .filter(|_| !live.contains(&Cases::ALL))
        else {
            return self.extend(space, inside.clone(), live, case);
        };
        live.sort_unstable();
        for old in ended
            .into_iter()
            .filter(|old| live.binary_search(old).is_err())
        {
            let mut near = Vec::new();
            for &other in &live {
                if self.meet(&space.sets, old, other)? {
                    near.push(other);
                }
            }
            if self.extend(space, [inside, &[old][..]].concat(), near, case)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
