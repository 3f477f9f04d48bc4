//! Shows by a run that two systems differ, where their traces do not.

use super::{Action, HIDDEN, Lts, Meter, Quotient};
use crate::engine::Bounded;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeSet;

/// A run of one system to a state for which the other, after the same trace, has no counterpart.
pub struct Witness {
    /// Each step as a state and the position of a move among its moves.
    pub path: Vec<(u32, usize)>,
    /// What can come next in that state.
    pub offers: BTreeSet<Action>,
    /// What can come next in each state of the other. If one of them fits, the difference lies
    /// deeper.
    pub others: Vec<BTreeSet<Action>>,
    pub is_evident: bool,
}

/// Searches from the state `own` against the state `other`. `related` compares two classes, and
/// `fits` what they offer. Prefers a run after which the offers alone differ, and else takes the
/// longest.
pub fn witness(
    (lts, quotient): (&Lts, &Quotient),
    [own, other]: [u32; 2],
    related: &mut dyn FnMut(u32, u32) -> Bounded<bool>,
    fits: fn(&BTreeSet<Action>, &BTreeSet<Action>) -> bool,
    meter: &Meter,
) -> Bounded<Option<Witness>> {
    let class = |state: u32| quotient.class[state as usize];
    let mut known: FxHashMap<u32, BTreeSet<Action>> = FxHashMap::default();
    let mut offers = |class: u32| {
        let moves = || {
            quotient
                .closure([class])
                .into_iter()
                .flat_map(|it| &quotient.lts[it as usize])
        };
        known
            .entry(class)
            .or_insert_with(|| {
                moves()
                    .map(|it| it.action)
                    .filter(|&it| it != HIDDEN)
                    .collect()
            })
            .clone()
    };
    // A state with the other's classes after the same trace; then the position of the one before,
    // and the move.
    let mut met: IndexMap<(u32, Vec<u32>), (usize, usize), FxBuildHasher> = IndexMap::default();
    met.insert((own, quotient.closure([class(other)])), (0, 0));
    let (mut best, mut loan) = (None, meter.loan());
    'search: for at in 0.. {
        let Some(((state, others), _)) = met.get_index(at).map(|(key, back)| (key.clone(), back))
        else {
            break;
        };
        for &other in &others {
            if related(class(state), other)? {
                continue 'search;
            }
        }
        let (own_offers, other_offers) = (
            offers(class(state)),
            Vec::from_iter(others.iter().map(|&it| offers(it))),
        );
        let is_evident = !other_offers.iter().any(|other| fits(&own_offers, other));
        best = Some((
            at,
            Witness {
                path: Vec::new(),
                offers: own_offers,
                others: other_offers,
                is_evident,
            },
        ));
        if is_evident {
            break;
        }
        for (position, next) in lts[state as usize].iter().enumerate() {
            let following = match next.action {
                HIDDEN => others.clone(),
                action => quotient.closure(
                    others
                        .iter()
                        .flat_map(|&other| quotient.targets(other, action)),
                ),
            };
            loan.spend(96 + 4 * following.len())?;
            met.entry((next.to, following)).or_insert((at, position));
        }
    }
    Ok(best.map(|(mut at, mut witness)| {
        while at > 0 {
            let (before, position) = met[at];
            witness.path.extend(
                met.get_index(before)
                    .map(|((state, _), _)| (*state, position)),
            );
            at = before;
        }
        witness.path.reverse();
        witness
    }))
}
