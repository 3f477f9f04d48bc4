//! Plain questions about the reachable states.

use faultline_check::engine::{Budget, Limit, Space, Want, Within, search, search_with_piles};
use faultline_check::net::{Guard, Net};
use std::rc::Rc;

/// All reachable states. Unless it `insists`, it gives up where they do not come within
/// milliseconds.
pub fn whole_space(net: &Rc<Net>, insists: bool, budget: &Budget) -> Within<Box<dyn Space>> {
    let mut whole = None;
    search_with_piles(net, &net.initial, budget, &mut |mut space, piles| {
        piles
            .first()
            .map_or(Ok(()), |pile| Err(Limit::Endless(pile.place)))?;
        space.keep_for_questions();
        whole = Some(space);
        Ok(if insists {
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
pub fn never(space: &mut dyn Space, guard: &Guard) -> Within<bool> {
    space
        .select(space.all(), guard)
        .map(|states| space.is_empty(states))
}

/// Whether the guard holds in some reachable state. Unless it `insists`, it gives up after
/// milliseconds.
pub fn can_reach(net: &Rc<Net>, guard: &Guard, insists: bool, budget: &Budget) -> Within<bool> {
    let mut is_found = false;
    let searched = search(net, &net.initial, budget, |mut space| {
        is_found = !never(&mut *space, guard)?;
        Ok(if is_found {
            Want::Nothing
        } else if insists {
            Want::Anything
        } else {
            Want::WhatIsCheap
        })
    });
    searched.map(|()| is_found)
}
