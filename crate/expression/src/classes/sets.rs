//! Sets of cases, as interval decision diagrams after Strehl and Thiele.
//!
//! A node tests one operand, and has an edge for each *run* of adjacent classes that lead to the same
//! node. Operands are tested in the order of their numbers, and equal nodes are stored once, so equal
//! sets are equal handles.

use super::OperandId;
use faultline_base::graph::{Numbering, reachable};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// About 50 MB, and a fraction of a second.
const MAX_RUNS: usize = 4_000_000;
/// The operations recurse once for each operand that a set depends on.
const MAX_DEPTH: usize = 500;

/// The conditions depend on each other in more ways than are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooComplex;

/// For each range of an operand's classes, what is left of a set there.
pub type Branches = Vec<(Range<usize>, Cases)>;

/// A set of cases. It means something only within its own [`Sets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cases(u32);

impl Cases {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1);

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// It starts where the one before ends. The last has no end, and `u32::MAX` here.
    pub end: u32,
    pub then: Cases,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    operand: OperandId,
    runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operation {
    Intersection,
    Union,
    Difference,
}

impl Operation {
    /// The result, if it takes no look at a node.
    fn plain_result(self, left: Cases, right: Cases) -> Option<Cases> {
        match (self, left, right) {
            (Self::Difference, _, Cases::ALL) | (Self::Difference, Cases::NONE, _) => {
                Some(Cases::NONE)
            }
            (Self::Difference, _, Cases::NONE) => Some(left),
            (Self::Difference, ..) => (left == right).then_some(Cases::NONE),
            (Self::Intersection, Cases::NONE, _) | (Self::Intersection, _, Cases::NONE) => {
                Some(Cases::NONE)
            }
            (Self::Union, Cases::ALL, _) | (Self::Union, _, Cases::ALL) => Some(Cases::ALL),
            (_, Cases::NONE | Cases::ALL, other) | (_, other, Cases::NONE | Cases::ALL) => {
                Some(other)
            }
            _ => (left == right).then_some(left),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sets {
    /// How many classes each operand has.
    class_counts: Vec<usize>,
    /// The first two stand for the empty and the full set, and test no operand.
    nodes: Numbering<Node>,
    results: FxHashMap<(Operation, Cases, Cases), Cases>,
    runs_visited: usize,
    depth: usize,
}

impl Sets {
    pub(super) fn new(class_counts: Vec<usize>) -> Self {
        let leaf = |then: Cases| Node {
            operand: OperandId(usize::MAX),
            runs: vec![Run {
                end: u32::MAX,
                then,
            }],
        };
        Self {
            class_counts,
            nodes: Numbering::from_iter([Cases::NONE, Cases::ALL].map(leaf)),
            results: FxHashMap::default(),
            runs_visited: 0,
            depth: 0,
        }
    }

    fn node(&self, cases: Cases) -> &Node {
        &self.nodes[cases.0 as usize]
    }

    /// The operand that it tests first, and its edges, for a search that builds no set. The empty
    /// and the full set have an operand past all others.
    #[inline]
    pub fn top(&self, cases: Cases) -> (OperandId, &[Run]) {
        let node = self.node(cases);
        (node.operand, &node.runs)
    }

    /// Joins the runs that lead to the same node, and stores the node unless it tests nothing.
    fn store(&mut self, operand: OperandId, mut runs: Vec<Run>) -> Cases {
        runs.dedup_by(|later, earlier| {
            let is_same = later.then == earlier.then;
            if is_same {
                earlier.end = later.end;
            }
            is_same
        });
        match runs[..] {
            [only] => only.then,
            _ => Cases(self.nodes.number(Node { operand, runs }) as u32),
        }
    }

    /// The cases in which the operand has a class in one of these ranges, which must ascend.
    pub fn of_classes(
        &mut self,
        operand: OperandId,
        ranges: impl IntoIterator<Item = Range<usize>>,
    ) -> Cases {
        let mut runs = Vec::new();
        let mut covered = 0;
        for range in ranges {
            if covered < range.start {
                runs.push(Run {
                    end: range.start as u32,
                    then: Cases::NONE,
                });
            }
            runs.push(Run {
                end: range.end as u32,
                then: Cases::ALL,
            });
            covered = range.end;
        }
        match runs.last_mut() {
            Some(last) if covered == self.class_counts[operand.0] => last.end = u32::MAX,
            _ => runs.push(Run {
                end: u32::MAX,
                then: Cases::NONE,
            }),
        }
        self.store(operand, runs)
    }

    /// The set that is each of `rests` where the operand has the class of that number. They may test
    /// only later operands.
    pub(super) fn by_class(
        &mut self,
        operand: OperandId,
        rests: impl Iterator<Item = Cases>,
    ) -> Cases {
        let mut runs: Vec<Run> = (1..)
            .zip(rests)
            .map(|(end, then)| Run { end, then })
            .collect();
        if let Some(last) = runs.last_mut() {
            last.end = u32::MAX;
        }
        self.store(operand, runs)
    }

    /// Grants the limit on work anew, for a caller whose own effort is bounded otherwise.
    pub fn renew_allowance(&mut self) {
        self.runs_visited = 0;
    }

    /// Frees what only speeds up later operations.
    pub fn forget_results(&mut self) {
        self.results = FxHashMap::default();
    }

    pub fn of_class(&mut self, operand: OperandId, class: usize) -> Cases {
        self.of_classes(operand, std::iter::once(class..class + 1))
    }

    pub fn intersection(&mut self, left: Cases, right: Cases) -> Result<Cases, TooComplex> {
        self.apply(Operation::Intersection, left, right)
    }

    pub fn union(&mut self, left: Cases, right: Cases) -> Result<Cases, TooComplex> {
        self.apply(Operation::Union, left, right)
    }

    pub fn difference(&mut self, left: Cases, right: Cases) -> Result<Cases, TooComplex> {
        self.apply(Operation::Difference, left, right)
    }

    /// In pairs, and then pairs of those, which keeps the sets on the way small.
    pub fn union_of(&mut self, sets: &[Cases]) -> Result<Cases, TooComplex> {
        match sets {
            [] => Ok(Cases::NONE),
            [only] => Ok(*only),
            _ => {
                let (front, back) = sets.split_at(sets.len() / 2);
                let (front, back) = (self.union_of(front)?, self.union_of(back)?);
                self.union(front, back)
            }
        }
    }

    /// Its runs on an operand that it tests first or not at all.
    fn runs_on(&self, cases: Cases, operand: OperandId) -> Vec<Run> {
        let node = self.node(cases);
        if node.operand == operand {
            node.runs.clone()
        } else {
            vec![Run {
                end: u32::MAX,
                then: cases,
            }]
        }
    }

    /// Does one level of a recursion, within the limits.
    fn deeper<T>(
        &mut self,
        runs: usize,
        work: impl FnOnce(&mut Self) -> Result<T, TooComplex>,
    ) -> Result<T, TooComplex> {
        self.runs_visited += runs;
        if self.runs_visited > MAX_RUNS || self.depth == MAX_DEPTH {
            return Err(TooComplex);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn apply(
        &mut self,
        operation: Operation,
        left: Cases,
        right: Cases,
    ) -> Result<Cases, TooComplex> {
        let known = operation.plain_result(left, right);
        if let Some(result) = known.or_else(|| self.results.get(&(operation, left, right)).copied())
        {
            return Ok(result);
        }
        let operand = self.node(left).operand.min(self.node(right).operand);
        let (left_runs, right_runs) = (self.runs_on(left, operand), self.runs_on(right, operand));
        let runs = self.deeper(left_runs.len() + right_runs.len(), |sets| {
            let mut runs = Vec::new();
            let (mut left_runs, mut right_runs) = (&left_runs[..], &right_runs[..]);
            while let (Some(left), Some(right)) = (left_runs.first(), right_runs.first()) {
                let end = left.end.min(right.end);
                runs.push(Run {
                    end,
                    then: sets.apply(operation, left.then, right.then)?,
                });
                left_runs = &left_runs[usize::from(left.end == end)..];
                right_runs = &right_runs[usize::from(right.end == end)..];
            }
            Ok(runs)
        })?;
        let result = self.store(operand, runs);
        self.results.insert((operation, left, right), result);
        Ok(result)
    }

    /// The cases that differ from one of these only in operands that are forgotten.
    pub fn forget(
        &mut self,
        cases: Cases,
        is_forgotten: &dyn Fn(OperandId) -> bool,
    ) -> Result<Cases, TooComplex> {
        self.forget_below(cases, is_forgotten, &mut FxHashMap::default())
    }

    fn forget_below(
        &mut self,
        cases: Cases,
        is_forgotten: &dyn Fn(OperandId) -> bool,
        done: &mut FxHashMap<Cases, Cases>,
    ) -> Result<Cases, TooComplex> {
        if let Some(&result) = done.get(&cases).or((cases <= Cases::ALL).then_some(&cases)) {
            return Ok(result);
        }
        let Node { operand, mut runs } = self.node(cases).clone();
        self.deeper(runs.len(), |sets| {
            for run in &mut runs {
                run.then = sets.forget_below(run.then, is_forgotten, done)?;
            }
            Ok(())
        })?;
        let result = if is_forgotten(operand) {
            self.union_of(&Vec::from_iter(runs.iter().map(|run| run.then)))?
        } else {
            self.store(operand, runs)
        };
        done.insert(cases, result);
        Ok(result)
    }

    /// The operands that it depends on, ascending.
    pub fn operands(&self, cases: Cases) -> Vec<OperandId> {
        self.operands_of_all([cases])
    }

    /// The operands that any of the sets depends on, ascending.
    pub fn operands_of_all(&self, sets: impl IntoIterator<Item = Cases>) -> Vec<OperandId> {
        let below = reachable(sets, |cases| {
            self.node(cases).runs.iter().map(|run| run.then)
        });
        let tests = below.into_iter().filter(|&cases| cases > Cases::ALL);
        let mut operands: Vec<OperandId> = tests.map(|cases| self.node(cases).operand).collect();
        operands.sort_unstable();
        operands.dedup();
        operands
    }

    /// The operand that it tests first, and for each range of that one's classes what is left of it.
    /// The empty and the full set test none.
    pub fn branches(&self, cases: Cases) -> Option<(OperandId, Branches)> {
        let Node { operand, runs } = self.node(cases);
        let count = *self.class_counts.get(operand.0)?;
        let mut start = 0;
        let mut branches = Vec::new();
        for run in runs {
            let end = count.min(run.end as usize);
            branches.push((start..end, run.then));
            start = end;
        }
        Some((*operand, branches))
    }

    pub fn contains(&self, mut cases: Cases, class_of: &dyn Fn(OperandId) -> usize) -> bool {
        while cases > Cases::ALL {
            let Node { operand, runs } = self.node(cases);
            let class = class_of(*operand);
            cases = runs[runs.partition_point(|run| run.end as usize <= class)].then;
        }
        cases == Cases::ALL
    }

    /// The classes that the operand has in some of the cases, ascending.
    pub fn classes(&mut self, cases: Cases, operand: OperandId) -> Result<Vec<usize>, TooComplex> {
        let alone = self.forget(cases, &|other| other != operand)?;
        let classes = 0..self.class_counts[operand.0];
        Ok(classes
            .filter(|&class| self.contains(alone, &|_| class))
            .collect())
    }
}
