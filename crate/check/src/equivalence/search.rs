//! Trace inclusion: looks for a trace that a system has and a deterministic *judge* has not, by
//! searching their product on the fly.

use super::{Acceptor, Action, HIDDEN, LazyLts, LtsMove, Meter};
use crate::engine::{Bounded, Limit, random_index};
use faultline_base::graph::SearchTree;
use rustc_hash::FxHashSet;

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
    let mut pairs = SearchTree::rooted_at((0, 0));
    let mut loan = meter.loan();
    while let Some((number, (state, judge_state))) = pairs.next_open() {
        for &next in system.moves(state)?.iter() {
            let Some(judge_state) = judged(judge, judge_state, next.action)? else {
                let mut path = pairs.path_to(number);
                path.push(next);
                return Ok(Some(path));
            };
            let known = pairs.nodes().len();
            let is_new = pairs.reach(number, next, (next.to, judge_state)) == known;
            loan.spend(if is_new { PAIR_BYTES } else { 0 })?;
        }
    }
    Ok(None)
}

/// One random path, which takes the `late` actions only where there is no other. It gets deep into
/// a system that is too wide for [`inclusion_counterexample`], and is returned if it comes to an
/// action that the judge refuses.
fn walk(
    system: &dyn LazyLts,
    judge: &dyn Acceptor,
    late: &[Action],
    seed: u64,
    meter: &Meter,
) -> Bounded<Option<Vec<LtsMove>>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut path = Vec::new();
    let mut visited = FxHashSet::default();
    let (mut state, mut judge_state) = (0, 0);
    while visited.insert((state, judge_state)) && path.len() < LONGEST_WALK {
        meter.spend(0)?;
        let mut options = Vec::new();
        for &next in system.moves(state)?.iter() {
            match judged(judge, judge_state, next.action)? {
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
        let (next, seen) = options.swap_remove(random_index(&mut random, options.len()));
        path.push(next);
        state = next.to;
        judge_state = seen;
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
    meter.within(effort, || {
        for (seed, late) in (0..).zip(lates.iter().cycle()) {
            match walk(system, judge, late, seed, meter) {
                Ok(Some(path)) => return Some(path),
                // A walk that meets a limit on tokens says nothing of the others.
                Ok(None) | Err(Limit::Tokens(..)) => {}
                Err(_) => return None,
            }
        }
        None
    })
}
