//! Branching simulation, the preorder of branching bisimulation, solved only for the pairs that a
//! question needs.

use super::{HIDDEN, Meter, Quotient};
use crate::engine::Bounded;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A class, and one that is to simulate it.
type Pair = (u32, u32);

const DEPENDENCY_BYTES: usize = 48;

/// Each pair is taken to be in the relation until it is refuted, and lists the pairs that depend on
/// it: a greatest fixed point, computed locally.
pub struct Simulation<'a> {
    quotient: &'a Quotient,
    meter: &'a Meter<'a>,
    /// `None` once refuted.
    pairs: IndexMap<Pair, Option<Vec<Pair>>, FxBuildHasher>,
}

impl<'a> Simulation<'a> {
    pub fn new(quotient: &'a Quotient, meter: &'a Meter<'a>) -> Self {
        Self {
            quotient,
            meter,
            pairs: IndexMap::default(),
        }
    }

    /// Whether the class `large` can follow all that `small` does, and keep all its options on the
    /// way.
    pub fn holds(&mut self, small: u32, large: u32) -> Bounded<bool> {
        let mut open = vec![(small, large)];
        self.pairs.entry((small, large)).or_insert(Some(Vec::new()));
        while let Some(pair) = open.pop() {
            if pair.0 == pair.1 || !self.stands(pair) {
                continue;
            }
            let Some(support) = self.support(pair) else {
                open.extend(self.pairs[&pair].take().into_iter().flatten());
                continue;
            };
            for needed in support {
                self.meter.spend(DEPENDENCY_BYTES)?;
                let dependents = self.pairs.entry(needed).or_insert_with(|| {
                    open.push(needed);
                    Some(Vec::new())
                });
                if let Some(dependents) = dependents {
                    dependents.push(pair);
                }
            }
        }
        Ok(self.stands((small, large)))
    }

    fn stands(&self, pair: Pair) -> bool {
        self.pairs.get(&pair).is_none_or(Option::is_some)
    }

    /// Pairs that put this one in the relation if they are: an answer to each move, or one hidden
    /// move of `large` first. The quotient has no hidden cycle, so `large` cannot put its answer
    /// off forever.
    fn support(&self, (small, large): Pair) -> Option<Vec<Pair>> {
        let answers = self.quotient.lts[small as usize].iter().map(|asked| {
            let staying = (asked.action == HIDDEN).then_some(large);
            let answers = staying
                .into_iter()
                .chain(self.quotient.targets(large, asked.action));
            answers
                .map(|to| (asked.to, to))
                .filter(|&pair| self.stands(pair))
                .min_by_key(|pair| pair.0 != pair.1)
        });
        answers.collect::<Option<Vec<Pair>>>().or_else(|| {
            let mut later = self.quotient.targets(large, HIDDEN).map(|to| (small, to));
            later.find(|&pair| self.stands(pair)).map(|pair| vec![pair])
        })
    }
}
