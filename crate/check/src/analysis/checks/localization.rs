//! What the checks can learn from a net that leaves the unbounded part of a model out.

use super::examination::Examination;
use super::violations::message_places;
use super::{Answer, Check};
use crate::analysis::explain;
use crate::engine::Budget;
use crate::net::{Guard, Net, PlaceId};
use fixedbitset::FixedBitSet;

/// Settles that no message is left, and that an activity is dead, where the bounded part alone
/// shows it.
pub fn decide(examination: &mut Examination, budget: &Budget) {
    let model = examination.net.clone();
    let open = examination.open();
    let asks_messages = open.contains(&Check::MessagesDelivered);
    let asks_dead = open.contains(&Check::NoDeadActivities);
    // A final marking may ask that no message waits, and then no finished run would show one.
    if model.has_final_markings() || !(asks_messages || asks_dead) {
        return;
    }
    let is_left_over = model.finished().and(Guard::marked(message_places(&model)));
    let mut are_all_delivered = false;
    let mut fired = None;
    let shortfall = &examination.shortfall;
    shortfall.localized(&model, budget, &mut |localized, space| {
        let left_over = space.select(space.all(), &localized.may_hold(&is_left_over))?;
        are_all_delivered = space.is_empty(left_over);
        fired = Some(space.steps_between(space.all(), space.all())?.fired);
        Ok(())
    });
    if asks_messages && are_all_delivered {
        examination.settle(Check::MessagesDelivered, Answer::Holds);
    }
    if asks_dead && let Some(fired) = fired {
        let live = reached_by_tokens(&model, &fired);
        let dead = explain::dead(&model, &live);
        if !dead.is_empty() {
            examination.settle(Check::NoDeadActivities, Answer::Violated(dead));
            examination.live = Some(live);
        }
    }
}

/// Those of the `candidates` that some token could get to, if no guard stood in its way. The
/// localized net fires the others only because it takes their places to hold whatever they need.
fn reached_by_tokens(net: &Net, candidates: &FixedBitSet) -> FixedBitSet {
    let mut is_marked: Vec<bool> = net.initial.iter().map(|&value| value > 0).collect();
    let mut reached = FixedBitSet::with_capacity(net.transitions.len());
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for id in candidates.ones() {
            let transition = &net.transitions[id];
            let has_token = |place: PlaceId| is_marked[place.index()];
            let wakers = transition.wakers();
            let is_woken = wakers.is_empty() || wakers.into_iter().any(has_token);
            if !reached.contains(id) && is_woken && transition.taken_places().all(has_token) {
                reached.insert(id);
                has_grown = true;
                for place in transition.gives() {
                    is_marked[place.index()] = true;
                }
            }
        }
    }
    reached
}
