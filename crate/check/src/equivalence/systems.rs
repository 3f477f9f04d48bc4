//! Compares two transition systems that are listed in full, side by side in one [`Lts`].

use super::witness::{Offers, WitnessSearch, classes_after};
use super::{Lts, Meter, Mode, Quotient, Simulation};
use crate::engine::Bounded;
use faultline_base::graph::SearchTree;

/// What the search spends on a node beside its classes.
const NODE_BYTES: usize = 96;

/// Each step as a state and the position of a move among its moves.
type Path = Vec<(u32, usize)>;

/// A path of one system that the other cannot match.
pub struct UnmatchedPath {
    pub side: usize,
    pub path: Path,
    /// As in a [`super::Difference`].
    pub offers: Option<(Offers, Vec<Offers>)>,
}

/// A missing trace is the plainest way to show a difference, so it is looked for first.
pub fn find_unmatched_path(
    lts: &Lts,
    starts: [u32; 2],
    mode: Mode,
    meter: &Meter,
) -> Bounded<Option<UnmatchedPath>> {
    let quotient = Quotient::of(lts, meter)?;
    let mut found = Vec::new();
    for &side in mode.sides() {
        let path = missing_trace(lts, &quotient, starts[side], starts[1 - side], meter)?;
        found.extend(path.map(|path| UnmatchedPath {
            side,
            path,
            offers: None,
        }));
    }
    if found.is_empty() && mode.is_branching() {
        return by_choices(lts, &quotient, starts, mode, meter);
    }
    Ok(found.into_iter().min_by_key(|found| found.path.len()))
}

/// A shortest path from `own` whose trace `other` lacks.
fn missing_trace(
    lts: &Lts,
    quotient: &Quotient,
    own: u32,
    other: u32,
    meter: &Meter,
) -> Bounded<Option<Path>> {
    let class_of = |state: u32| quotient.class[state as usize];
    let mut tree = SearchTree::rooted_at((own, quotient.closure([class_of(other)])));
    let mut loan = meter.loan();
    while let Some((number, (state, classes))) = tree.next_open() {
        if classes.contains(&class_of(state)) {
            continue;
        }
        for (position, next) in lts[state as usize].iter().enumerate() {
            let following = classes_after(quotient, &classes, next.action);
            let is_missing = following.is_empty();
            loan.spend(NODE_BYTES + size_of::<u32>() * following.len())?;
            let reached = tree.reach(number, (state, position), (next.to, following));
            if is_missing {
                return Ok(Some(tree.path_to(reached)));
            }
        }
    }
    Ok(None)
}

/// For a mode that is branching.
pub(super) fn by_choices(
    lts: &Lts,
    quotient: &Quotient,
    starts: [u32; 2],
    mode: Mode,
    meter: &Meter,
) -> Bounded<Option<UnmatchedPath>> {
    let mut simulation = Simulation::new(quotient, meter);
    let mut search = WitnessSearch {
        lts,
        quotient,
        are_related: &mut |own, other| match mode {
            Mode::Conservative => Ok(own == other),
            _ => simulation.holds(own, other),
        },
        offers_fit: match mode {
            Mode::Conservative => Offers::eq,
            _ => Offers::is_subset,
        },
        meter,
    };
    let mut found = Vec::new();
    for &side in mode.sides() {
        if let Some(witness) = search.find(starts[side], starts[1 - side])? {
            found.push((side, witness));
        }
    }
    let plainest = found
        .into_iter()
        .min_by_key(|(_, witness)| (!witness.is_evident, witness.path.len()));
    Ok(plainest.map(|(side, witness)| UnmatchedPath {
        side,
        path: witness.path,
        offers: Some((witness.offers, witness.others)),
    }))
}
