//! The *tail* of an instance: what it still does after it has last touched anything outside itself.
//!
//! An instance that has sent its answer may be slow to end, while its partner starts another, and
//! another. But the steps of a tail commute with all others, so each run has a twin in which they
//! come before the next start. That is the argument of partial order reduction, and it keeps
//! request and answer in a loop from needing endless instances.

use super::observer::Observer;
use crate::net::{Guard, Net, Op, PlaceId, Transition};
use fixedbitset::FixedBitSet;
use std::ops::Range;

/// So many copies start without waiting. One of two can end without emptying the scope that both
/// lie in.
pub const ALWAYS_KEPT: u32 = 2;

/// The places whose tokens a transition works on.
fn inputs(transition: &Transition) -> Vec<PlaceId> {
    transition
        .takes
        .iter()
        .map(|&(place, _)| place)
        .chain(transition.wakers())
        .collect()
}

/// Whether the transition is a step of the instance with these places, and not one that starts or
/// interrupts it.
pub fn belongs_to(transition: &Transition, copy: &Range<usize>) -> bool {
    let (wakers, is_own) = (transition.wakers(), |place: &PlaceId| {
        copy.contains(&place.index())
    });
    transition.takes.iter().any(|(place, _)| is_own(place))
        || !wakers.is_empty() && wakers.iter().all(is_own)
}

/// Holds where the instance is in its tail, and has a step to take.
pub fn is_finishing(net: &Net, copy: &Range<usize>, observer: &Observer) -> Guard {
    let (own, others): (Vec<&Transition>, Vec<&Transition>) =
        net.transitions.iter().partition(|it| belongs_to(it, copy));
    let is_private = |transition: &Transition| {
        let mut stays_inside = transition
            .writes()
            .all(|place| copy.contains(&place.index()));
        let guards = transition
            .effects
            .iter()
            .map(|effect| effect.when.clone())
            .chain([transition.enabling()]);
        guards.for_each(|guard| {
            guard.reads(&mut |place| stays_inside &= copy.contains(&place.index()))
        });
        stays_inside && observer.of_steps([transition].into_iter()).is_blind
    };
    let is_private: Vec<bool> = own
        .iter()
        .map(|transition| is_private(transition))
        .collect();
    // The places before the tail. First those where a signal can reach a token.
    let mut before = FixedBitSet::with_capacity(net.places.len());
    for effect in others
        .iter()
        .flat_map(|it| &it.effects)
        .filter(|effect| copy.contains(&effect.place.index()))
    {
        let is_caught = effect.op == Op::Drop
            || net.elements[net.places[effect.place].element]
                .kind
                .is_event();
        if is_caught && effect.op != Op::Set(0) && !starts_instance(net, effect.place) {
            effect.when.reads(&mut |place| before.insert(place.index()));
        }
    }
    let mut size = usize::MAX;
    while std::mem::replace(&mut size, before.count_ones(..)) != size {
        for (transition, &is_private) in own.iter().zip(&is_private).rev() {
            if !is_private
                || transition
                    .gives()
                    .any(|place| before.contains(place.index()))
            {
                before.extend(
                    inputs(transition)
                        .into_iter()
                        .map(PlaceId::index)
                        .filter(|it| copy.contains(it)),
                );
            }
        }
    }
    let makes_progress = own
        .iter()
        .zip(&is_private)
        .filter(|(it, is_private)| **is_private && !it.label.non_interrupting);
    let early = before
        .ones()
        .filter(|place| copy.contains(place))
        .map(PlaceId::new);
    Guard::empty(early).and(Guard::any(
        makes_progress.map(|(transition, _)| transition.enabling()),
    ))
}

/// Whether the place holds a signal for a start event of a process, which reaches no token of that
/// process.
fn starts_instance(net: &Net, place: PlaceId) -> bool {
    let element = &net.elements[net.places[place].element];
    element.kind == crate::net::ElementKind::StartEvent && element.parent.is_none()
}
