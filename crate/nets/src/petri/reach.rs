//! Plain questions about the reachable states.

use faultline_check::engine::{Bounded, Budget, Limit, Space, Want, search, search_with_unbounded};
use faultline_check::net::{Guard, Net};
use std::rc::Rc;

/// How long a search goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchEffort {
    /// It gives up after milliseconds.
    Brief,
    /// It uses the whole budget.
    Full,
}

/// All reachable states.
pub fn whole_space(
    net: &Rc<Net>,
    effort: SearchEffort,
    budget: &Budget,
) -> Bounded<Box<dyn Space>> {
    let mut whole = None;
    search_with_unbounded(net, &net.initial, budget, &mut |mut space, unbounded| {
        if let Some(first) = unbounded.first() {
            return Err(Limit::Endless(first.place));
        }
        space.keep_for_questions();
        whole = Some(space);
        Ok(if effort == SearchEffort::Full {
            Want::Everything
        } else {
            Want::WhatIsCheap
        })
    })?;
    whole
        .filter(|space| space.limit().is_none())
        .ok_or(Limit::Effort)
}

/// Whether the guard holds in no reachable state.
pub fn never(space: &mut dyn Space, guard: &Guard) -> Bounded<bool> {
    space
        .select(space.all(), guard)
        .map(|states| space.is_empty(states))
}

/// Whether the guard holds in some reachable state.
pub fn can_reach(
    net: &Rc<Net>,
    guard: &Guard,
    effort: SearchEffort,
    budget: &Budget,
) -> Bounded<bool> {
    let mut is_found = false;
    let searched = search(net, &net.initial, budget, |mut space| {
        is_found = !never(&mut *space, guard)?;
        Ok(if is_found {
            Want::Nothing
        } else if effort == SearchEffort::Full {
            Want::Anything
        } else {
            Want::WhatIsCheap
        })
    });
    searched.map(|()| is_found)
}
