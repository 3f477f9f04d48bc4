//! Counts states by visiting them all.

use super::explore::{Explorer, REPORT_EVERY, Sink};
use crate::engine::{Bounded, Budget, Caps, Limit, Size};
use crate::net::{Net, PlaceId, TransitionId};
use std::rc::Rc;

/// Lookups that are started side by side.
const BATCH: usize = 256;
/// The least that a step which leads to a new state takes.
const STEP_BYTES: usize = 16;

#[derive(Default)]
struct Counter {
    of_state: usize,
    overflow: Option<PlaceId>,
}

impl Sink for Counter {
    const NEEDS_TARGETS: bool = false;

    #[inline(always)]
    fn step(&mut self, _: TransitionId, _: &[u32], _: u32) {
        self.of_state += 1;
    }

    fn overflow(&mut self, place: PlaceId) {
        self.overflow = Some(place);
    }

    fn restart(&mut self) {
        self.of_state = 0;
    }
}

/// Visits and stores every state, and keeps no steps.
pub fn enumerate(net: &Rc<Net>, caps: Caps, budget: &Budget) -> Bounded<Size> {
    let mut explorer = Explorer::new(net, &net.initial, caps, budget.bytes / STEP_BYTES);
    let mut counter = Counter::default();
    let mut steps = 0u64;
    let mut unreported = 0;
    let mut next = 0;
    while next < explorer.store.len() {
        if !explorer.expand(next as u32, &mut counter) {
            return Err(Limit::Memory(budget.bytes));
        }
        if let Some(place) = counter.overflow {
            return Err(Limit::Tokens(place, explorer.caps[place]));
        }
        steps += counter.of_state as u64;
        unreported += std::mem::take(&mut counter.of_state) * explorer.layout.words;
        if unreported > REPORT_EVERY {
            budget.spend(explorer.store.len(), explorer.store.bytes())?;
            unreported = 0;
        }
        next += 1;
        if explorer.waiting() >= BATCH || next == explorer.store.len() {
            explorer.settle();
        }
    }
    Ok(Size {
        states: next.into(),
        steps: steps.into(),
    })
}
