//! The *tail* of an instance: what it still does after it has last touched anything outside itself.
//!
//! An instance that has sent its answer may be slow to end, while its partner starts another, and
//! another. But the steps of a tail commute with all others, so each run has a twin in which they
//! come before the next start. That is the argument of partial order reduction, and it keeps
//! request and answer in a loop from needing endless instances.

use super::influence::RuleView;
use crate::net::{Effect, ElementKind, Guard, Net, Op, PlaceId, Transition};
use fixedbitset::FixedBitSet;
use std::ops::Range;

/// So many copies start without waiting. One of two can end without emptying the scope that both
/// lie in.
pub const ALWAYS_KEPT: u32 = 2;

/// Whether the transition is a step of the instance with these places, and not one that starts or
/// interrupts it.
pub fn belongs_to(transition: &Transition, copy: &Range<usize>) -> bool {
    let is_own = |place: PlaceId| copy.contains(&place.index());
    let wakers = transition.wakers();
    transition.taken_places().any(is_own) || !wakers.is_empty() && wakers.into_iter().all(is_own)
}

/// A transition of an instance.
struct OwnStep<'a> {
    transition: &'a Transition,
    /// Whether it reads and writes only the instance's places, and the rule is blind to it.
    is_private: bool,
}

/// Holds where the instance is in its tail, and has a step to take.
pub fn is_finishing(net: &Net, copy: &Range<usize>, view: &RuleView) -> Guard {
    let is_own = |place: PlaceId| copy.contains(&place.index());
    let mut own_steps = Vec::new();
    let mut before_tail = FixedBitSet::with_capacity(net.places.len());
    for transition in &net.transitions {
        if belongs_to(transition, copy) {
            let is_private = stays_inside(transition, copy) && view.is_blind_to(transition);
            own_steps.push(OwnStep {
                transition,
                is_private,
            });
            continue;
        }
        for effect in &transition.effects {
            if is_own(effect.place) && signals_a_token(net, effect) {
                let mut add = |place: PlaceId| before_tail.insert(place.index());
                effect.when.reads(&mut add);
            }
        }
    }

    // A place lies before the tail if a step from it is not private, or leads to such a place.
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for step in own_steps.iter().rev() {
            let mut outputs = step.transition.gives();
            if !step.is_private || outputs.any(|place| before_tail.contains(place.index())) {
                for input in step.transition.needed_places() {
                    has_grown |= is_own(input) && !before_tail.put(input.index());
                }
            }
        }
    }

    let before_tail = before_tail.ones().map(PlaceId::new);
    let is_in_tail = Guard::empty(before_tail.filter(|&place| is_own(place)));
    let progress = own_steps
        .iter()
        .filter(|step| step.is_private && !step.transition.label.non_interrupting);
    is_in_tail.and(Guard::any(progress.map(|step| step.transition.enabling())))
}

fn stays_inside(transition: &Transition, copy: &Range<usize>) -> bool {
    let is_own = |place: PlaceId| copy.contains(&place.index());
    let mut conditions = transition.effects.iter().map(|effect| &effect.when);
    transition.writes().all(is_own)
        && conditions.all(|when| when.reads_only(is_own))
        && transition.enabling().reads_only(is_own)
}

/// Whether an effect from outside the instance hands a signal to one of its tokens. One for a start
/// event of a process reaches no token of that process.
fn signals_a_token(net: &Net, effect: &Effect) -> bool {
    let element = net.element_of(effect.place);
    let starts_process = element.kind == ElementKind::StartEvent && element.parent.is_none();
    let is_caught = effect.op == Op::Drop || element.kind.is_event();
    is_caught && effect.op != Op::Set(0) && !starts_process
}
