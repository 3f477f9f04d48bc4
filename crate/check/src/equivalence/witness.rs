//! Shows by a run that two systems differ, where their traces do not.
//!
//! The *offers* of a state are the visible actions that can come next. The search follows the runs
//! of one system, breadth first, beside the classes that the other can be in after the same trace.

use super::{Action, HIDDEN, Lts, Meter, Quotient};
use crate::engine::Bounded;
use faultline_base::graph::SearchTree;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// What the search spends on a node beside its classes.
const NODE_BYTES: usize = 96;

pub type Offers = BTreeSet<Action>;

/// A run of one system to a state for which the other, after the same trace, has no counterpart.
pub struct Witness {
    /// Each step as a state and the position of a move among its moves.
    pub path: Vec<(u32, usize)>,
    pub offers: Offers,
    /// Those of each state of the other system.
    pub others: Vec<Offers>,
    /// Whether the offers alone show the difference. Otherwise it lies deeper.
    pub is_evident: bool,
}

/// Two systems, side by side in one [`Lts`].
pub struct WitnessSearch<'a> {
    pub lts: &'a Lts,
    pub quotient: &'a Quotient,
    /// Compares a class of the one system with a class of the other.
    pub are_related: &'a mut dyn FnMut(u32, u32) -> Bounded<bool>,
    /// Whether related states can have these offers.
    pub offers_fit: fn(&Offers, &Offers) -> bool,
    pub meter: &'a Meter<'a>,
}

impl WitnessSearch<'_> {
    /// Searches from the state `own` against the state `other`. Prefers an evident witness, and
    /// else takes the longest.
    pub fn find(&mut self, own: u32, other: u32) -> Bounded<Option<Witness>> {
        let quotient = self.quotient;
        let class_of = |state: u32| quotient.class[state as usize];
        let mut known: FxHashMap<u32, Offers> = FxHashMap::default();
        let mut offers_of = |class: u32| {
            let offers = known
                .entry(class)
                .or_insert_with(|| offers(quotient, class));
            offers.clone()
        };
        let mut tree = SearchTree::rooted_at((own, quotient.closure([class_of(other)])));
        let mut loan = self.meter.loan();
        let mut best = None;
        while let Some((number, (state, classes))) = tree.next_open() {
            if self.has_counterpart(class_of(state), &classes)? {
                continue;
            }
            let offers = offers_of(class_of(state));
            let others: Vec<Offers> = classes.iter().map(|&class| offers_of(class)).collect();
            let is_evident = !others.iter().any(|other| (self.offers_fit)(&offers, other));
            let path = Vec::new();
            best = Some((
                number,
                Witness {
                    path,
                    offers,
                    others,
                    is_evident,
                },
            ));
            if is_evident {
                break;
            }
            for (position, next) in self.lts[state as usize].iter().enumerate() {
                let following = classes_after(quotient, &classes, next.action);
                loan.spend(NODE_BYTES + size_of::<u32>() * following.len())?;
                tree.reach(number, (state, position), (next.to, following));
            }
        }
        Ok(best.map(|(number, witness)| Witness {
            path: tree.path_to(number),
            ..witness
        }))
    }

    fn has_counterpart(&mut self, class: u32, others: &[u32]) -> Bounded<bool> {
        for &other in others {
            if (self.are_related)(class, other)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn offers(quotient: &Quotient, class: u32) -> Offers {
    let classes = quotient.closure([class]).into_iter();
    let moves = classes.flat_map(|class| &quotient.lts[class as usize]);
    moves
        .map(|step| step.action)
        .filter(|&action| action != HIDDEN)
        .collect()
}

/// `classes` must be closed under hidden moves.
pub(super) fn classes_after(quotient: &Quotient, classes: &[u32], action: Action) -> Vec<u32> {
    if action == HIDDEN {
        return classes.to_vec();
    }
    quotient.closure(
        classes
            .iter()
            .flat_map(|&class| quotient.targets(class, action)),
    )
}
