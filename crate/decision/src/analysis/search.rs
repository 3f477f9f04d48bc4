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

type Searched<T> = Result<T, TooComplex>;

pub struct Search {
    pub steps_left: usize,
    /// The sets to be in and to stay out of, where no case does both.
    failed: FxHashSet<(Vec<Cases>, Vec<Cases>)>,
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
        if one.is_empty() || other.is_empty() {
            return Ok(false);
        }
        if one == Cases::ALL || other == Cases::ALL || one == other {
            return Ok(true);
        }
        self.spend(1)?;
        let operand = sets.top(one).0.min(sets.top(other).0);
        let mut one = Cursor::new(sets, one, operand);
        let mut other = Cursor::new(sets, other, operand);
        let mut tried = (Cases::NONE, Cases::NONE);
        loop {
            let rests = (one.current.then, other.current.then);
            if !rests.0.is_empty() && !rests.1.is_empty() && rests != tried {
                if self.meet(sets, rests.0, rests.1)? {
                    return Ok(true);
                }
                tried = rests;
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
        let mut start = 0;
        while start < classes.len() {
            for cursor in &mut inside {
                cursor.move_to(start as u32);
            }
            if let Some(empty) = inside.iter().find(|cursor| cursor.current.then.is_empty()) {
                start = empty.current.end as usize;
                continue;
            }
            let mut end = classes.len();
            for cursor in inside.iter_mut().chain(&mut outside) {
                cursor.move_to(start as u32);
                end = end.min(cursor.current.end as usize);
            }
            let rests = |cursors: &[Cursor<'_>]| {
                Vec::from_iter(cursors.iter().map(|cursor| cursor.current.then))
            };
            case.push((operand, start));
            if self.extend(space, rests(&inside), rests(&outside), case)? {
                // A value that the table names is the plainest example.
                let named = (start..end).find(|&class| matches!(classes[class], Class::Named(_)));
                if let Some((_, class)) = case.iter_mut().find(|(own, _)| *own == operand) {
                    *class = named.unwrap_or(start);
                }
                return Ok(true);
            }
            case.pop();
            start = end;
        }
        self.failed.insert(problem);
        Ok(false)
    }
}
