//! Looks for a trace that a system has and a judge has not.

use super::{Acceptor, Action, HIDDEN, LazyLts, LtsMove, Meter};
use crate::engine::{Bounded, Limit};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// An effort, in a [`Meter`]'s units, that takes some tens of milliseconds and settles most real
/// models.
pub const QUICK_EFFORT: u64 = 100_000;

const PAIR_BYTES: usize = 64;
const LONGEST_WALK: usize = 5_000;

fn judged(judge: &dyn Acceptor, state: u32, action: Action) -> Bounded<Option<u32>> {
    if action < HIDDEN {
        judge.after(state, action)
    } else {
        Ok(Some(state))
    }
}

/// A shortest path of the system whose last action the judge refuses, or `None` if there is none.
pub fn inclusion_counterexample(
    system: &dyn LazyLts,
    judge: &dyn Acceptor,
    meter: &Meter,
) -> Bounded<Option<Vec<LtsMove>>> {
    // Each pair of states, with the position of the one before and the action between them.
    let mut pairs: IndexMap<(u32, u32), (u32, Action), FxBuildHasher> =
        IndexMap::from_iter([((0, 0), (0, 0))]);
    let (mut at, mut loan) = (0, meter.loan());
    while let Some((&(state, seen), _)) = pairs.get_index(at) {
        for &next in system.moves(state)?.iter() {
            let Some(seen) = judged(judge, seen, next.action)? else {
                let mut path = vec![next];
                while let Some((&(to, _), &(before, action))) =
                    pairs.get_index(at).filter(|_| at > 0)
                {
                    path.push(LtsMove { action, to });
                    at = before as usize;
                }
                path.reverse();
                return Ok(Some(path));
            };
            let known = pairs.len();
            pairs
                .entry((next.to, seen))
                .or_insert((at as u32, next.action));
            loan.spend((pairs.len() - known) * PAIR_BYTES)?;
        }
        at += 1;
    }
    Ok(None)
}

/// One random path, which takes the `late` actions only where there is no other. It gets deep into
/// a system that is too wide for [`inclusion_counterexample`], and is returned if it comes to an action that the
/// judge refuses.
fn walk(
    system: &dyn LazyLts,
    judge: &dyn Acceptor,
    late: &[Action],
    seed: u64,
    meter: &Meter,
) -> Bounded<Option<Vec<LtsMove>>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut path, mut visited, mut here) = (Vec::new(), FxHashSet::default(), (0, 0));
    while visited.insert(here) && path.len() < LONGEST_WALK {
        meter.spend(0)?;
        let mut options = Vec::new();
        for &next in system.moves(here.0)?.iter() {
            match judged(judge, here.1, next.action)? {
                None => return Ok(Some([path, vec![next]].concat())),
                Some(seen) if !visited.contains(&(next.to, seen)) => options.push((next, seen)),
                Some(_) => {}
            }
        }
        if options.iter().any(|(next, _)| !late.contains(&next.action)) {
            options.retain(|(next, _)| !late.contains(&next.action));
        }
        if options.is_empty() {
            break;
        }
        let (next, seen) =
            options.swap_remove(crate::engine::random_index(&mut random, options.len()));
        path.push(next);
        here = (next.to, seen);
    }
    Ok(None)
}

/// Walks with each set of late actions in turn, until one finds a path or the effort is spent.
pub fn random_walks(
    system: &dyn LazyLts,
    judge: &dyn Acceptor,
    lates: &[Vec<Action>],
    effort: u64,
    meter: &Meter,
) -> Option<Vec<LtsMove>> {
    let walks = (0..)
        .zip(lates.iter().cycle())
        .map(|(seed, late)| walk(system, judge, late, seed, meter));
    // A walk that meets a limit on tokens says nothing of the others.
    let mut useful = walks.filter(|found| !matches!(found, Ok(None) | Err(Limit::Tokens(..))));
    meter.within(effort, || useful.next()?.ok()?)
}
