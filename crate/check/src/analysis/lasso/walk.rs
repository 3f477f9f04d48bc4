//! Finds a lasso within the sets that `fixpoint` has left, by a greedy walk.
//!
//! It follows one token for as long as that goes new ways, so that a loop closes before the other
//! branches move.

use super::Lasso;
use super::fixpoint::{AcceptingSets, ThreadMove};
use crate::engine::symbolic::SymbolicSpace;
use crate::engine::{Space, StepFilter, Walker};
use crate::net::{Net, PlaceId, State, TransitionId};
use rustc_hash::FxHashMap;

/// A walk that has taken one transition this often has not found its loop.
const MOST_VISITS: u32 = 64;
/// To leave the token that has just moved is as bad as so many visits.
const COST_OF_SWITCHING: u32 = 3;
/// How far back a step looks for an element that it returns to.
const RECENT_STEPS: usize = 256;

/// How often the walk has taken each transition into each thread.
type Visits = FxHashMap<(TransitionId, usize), u32>;

pub fn find_lasso(sets: &AcceptingSets, space: &mut SymbolicSpace, start: &State) -> Option<Lasso> {
    let net = space.net().clone();
    let mut candidates = sets.sets.iter();
    let mut thread = candidates.rposition(|&set| space.contains(set, start))?;
    let mut walker = Walker::new(&net, start);
    let mut visits = Visits::default();
    let mut last_accepting_step = None;
    // The length of the run when it was last in each state and thread.
    let mut positions = FxHashMap::default();
    loop {
        let here = (marked_places(&walker.state), thread);
        if let Some(loop_start) = positions.insert(here, walker.run.len())
            && last_accepting_step.is_some_and(|accepting| loop_start <= accepting)
        {
            let steps = walker.run;
            return Some(Lasso { steps, loop_start });
        }
        let options = options_by_preference(&net, &mut walker, sets, thread, &visits);
        let (step, taken) = options.into_iter().find_map(|(transition, thread_move)| {
            let filter = StepFilter::any(transition);
            let step = space.step_into(&walker.state, &filter, sets.sets[thread_move.to])?;
            Some((step, thread_move))
        })?;
        thread = taken.to;
        if taken.accepts {
            last_accepting_step = Some(walker.run.len());
        }
        let count = visits.entry((step.transition, thread)).or_default();
        *count += 1;
        if *count >= MOST_VISITS || !walker.take(step) {
            return None;
        }
    }
}

fn marked_places(state: &State) -> Vec<(PlaceId, u32)> {
    let values = state.iter_enumerated();
    let marked = values.filter(|&(_, &value)| value > 0);
    marked.map(|(place, &value)| (place, value)).collect()
}

fn options_by_preference<'a>(
    net: &Net,
    walker: &mut Walker,
    sets: &'a AcceptingSets,
    thread: usize,
    visits: &Visits,
) -> Vec<(TransitionId, &'a ThreadMove)> {
    let mut options = Vec::new();
    for transition in walker.ready() {
        for thread_move in sets.moves_by(thread, transition) {
            options.push((transition, thread_move));
        }
    }
    let just_given: Vec<PlaceId> = match walker.run.last() {
        Some(step) => net.transitions[step.transition].gives().collect(),
        None => Vec::new(),
    };
    options.sort_by_cached_key(|&(transition, thread_move)| {
        let mut cost = *visits.get(&(transition, thread_move.to)).unwrap_or(&0);
        let mut inputs = net.transitions[transition].taken_places();
        if !inputs.any(|place| just_given.contains(&place)) {
            cost += COST_OF_SWITCHING;
        }
        (
            cost,
            !thread_move.accepts,
            !returns(net, walker, transition),
        )
    });
    options
}

/// Whether the transition hands its token to an element that the walk has been through.
fn returns(net: &Net, walker: &Walker, transition: TransitionId) -> bool {
    let flows = net.transitions[transition].label.fills.iter();
    let mut ends = flows.filter_map(|&flow| net.elements[flow].ends);
    ends.any(|(_, target)| {
        let mut recent = walker.run.iter().rev().take(RECENT_STEPS);
        recent.any(|step| net.label(step).element == target)
    })
}
