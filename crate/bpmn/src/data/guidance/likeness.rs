//! Which classes of a passed operand no step tells apart. They travel between instances as one, so that
//! a caller that only asks for "PSU" does not keep all that the called process has told apart.

use super::facts::{Deed, Step};
use crate::data::program::Program;
use faultline_base::graph::Numbering;
use faultline_expression::classes::{Cases, OperandId, Sets, TooComplex};
use std::collections::BTreeMap;

/// For each operand that is passed or passed to, the number of each class's group.
pub struct Likeness(BTreeMap<OperandId, Vec<usize>>);

impl Likeness {
    /// `cuts` are the sets of cases that steps test or assign.
    pub fn of<'a>(
        program: &Program,
        sets: &mut Sets,
        cuts: impl IntoIterator<Item = &'a Cases>,
        steps: &[Step],
    ) -> Result<Self, TooComplex> {
        let mut passes = Vec::new();
        let mut groups = BTreeMap::new();
        for step in steps {
            if let Deed::Pass { from, to } = step.deed {
                passes.push((from, to));
                for operand in [from, to] {
                    groups.insert(
                        operand,
                        vec![0; program.space.operand(operand).classes.len()],
                    );
                }
            }
        }
        let usual = Vec::from_iter(groups.keys().map(|operand| program.usual[operand.0]));
        for cut in cuts.into_iter().copied().chain(usual) {
            sets.renew_allowance();
            for operand in sets.operands(cut) {
                let Some(own) = groups.get_mut(&operand) else {
                    continue;
                };
                let mut rests = Vec::new();
                for class in 0..own.len() {
                    let has_it = sets.of_class(operand, class);
                    let part = sets.intersection(cut, has_it)?;
                    rests.push(sets.forget(part, &|other| other == operand)?);
                }
                refine(own, rests);
            }
        }
        // A source must tell apart whatever its target does.
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (from, to) in &passes {
                let target = groups[to].clone();
                has_grown |= groups
                    .get_mut(from)
                    .is_some_and(|source| refine(source, target));
            }
        }
        Ok(Self(groups))
    }

    pub fn are_alike(&self, operand: OperandId, one: usize, other: usize) -> bool {
        self.0[&operand][one] == self.0[&operand][other]
    }

    /// The cases of each group.
    pub fn cuts(&self, sets: &mut Sets) -> Vec<Cases> {
        let mut cuts = Vec::new();
        for (&operand, groups) in &self.0 {
            for group in 0..count(groups) {
                let classes = (0..groups.len()).filter(|&class| groups[class] == group);
                cuts.push(sets.of_classes(operand, classes.map(|class| class..class + 1)));
            }
        }
        cuts
    }
}

fn count(groups: &[usize]) -> usize {
    groups.iter().max().map_or(0, |last| last + 1)
}

/// Parts the classes that have different keys, and tells whether there were any.
fn refine<Key: Clone + Eq + std::hash::Hash>(groups: &mut [usize], keys: Vec<Key>) -> bool {
    let before = count(groups);
    let mut numbering = Numbering::default();
    for (group, key) in groups.iter_mut().zip(keys) {
        *group = numbering.number((*group, key));
    }
    count(groups) > before
}
