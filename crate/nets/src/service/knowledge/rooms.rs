//! Tells at a glance most of the nodes that would turn out false, so that nothing behind them is
//! built.
//!
//! The *room* of an inner state is the most messages per channel that the service can still take on
//! its way to the goal. A state with more pending can never be final. Where the goal is only
//! freedom from deadlock, running forever reaches it too, and then nothing has to be taken. So this
//! removes no node that would have survived.

use super::{Bag, Bags};
use crate::service::Goal;
use crate::service::inner::Inner;
use crate::service::interface::EventKind;
use fixedbitset::FixedBitSet;
use std::collections::VecDeque;

/// The room of a state from which the goal cannot be reached at all.
pub const DOOMED: Bag = Bag::MAX;

pub fn rooms(inner: &Inner, bags: &mut Bags, goal: Goal) -> Vec<Bag> {
    let full = bags.of(|bags, _| bags.bound);
    let outputs_only = bags.of(|bags, channel| {
        if inner.service.kind(channel) == EventKind::Receive {
            bags.bound
        } else {
            0
        }
    });
    let first = |state: u32| match inner.is_final(state) {
        _ if inner.graph.is_cut(state)
            || goal == Goal::DeadlockFree && inner.endless.contains(state as usize) =>
        {
            full
        }
        true => outputs_only,
        false => DOOMED,
    };
    let mut rooms: Vec<Bag> = (0..inner.states()).map(first).collect();
    let mut open: VecDeque<u32> = (0..inner.states())
        .rev()
        .filter(|&state| rooms[state as usize] != DOOMED)
        .collect();
    let mut waiting = FixedBitSet::with_capacity(rooms.len());
    waiting.extend(open.iter().map(|&state| state as usize));
    while let Some(state) = open.pop_front() {
        waiting.remove(state as usize);
        for &source in inner.sources(state) {
            let takes = inner.exchange(source).takes.iter();
            let offered = takes.fold(rooms[state as usize], |room, &channel| {
                bags.add(room, channel).unwrap_or(room)
            });
            let known = rooms[source.state as usize];
            let room = if known == DOOMED {
                offered
            } else {
                bags.most(known, offered)
            };
            rooms[source.state as usize] = room;
            if room != known && !waiting.put(source.state as usize) {
                open.push_back(source.state);
            }
        }
    }
    rooms
}
