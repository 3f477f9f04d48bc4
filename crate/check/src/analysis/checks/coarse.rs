//! What the checks can learn from a net that leaves the unbounded part of a model out.

use super::examination::{Examination, dead_activities};
use super::{Answer, Check};
use crate::analysis::bounds::localized;
use crate::engine::{Budget, Want, search};
use crate::net::{Guard, Role};

/// Settles that no message is left, and that an activity is dead, where the bounded part alone
/// shows it.
pub fn by_localization(examination: &mut Examination, budget: &Budget) {
    let open = examination.open();
    if examination.net.is_petri()
        || !open
            .iter()
            .any(|it| matches!(it, Check::MessagesDelivered | Check::NoDeadActivities))
    {
        return;
    }
    let model = examination.net.clone();
    let localized = examination.shortfall.localized(&model, budget);
    let left_over = model.finished().and(Guard::marked(
        model.places_where(|role| role == Role::Message),
    ));
    let left_over = localized.may_be(&left_over, true);
    _ = search(
        &localized.net,
        &localized.net.initial,
        budget,
        |mut space| {
            if space.limit().is_some() {
                return Ok(Want::WhatIsCheap);
            }
            let offending = space.select(space.all(), &left_over)?;
            if open.contains(&Check::MessagesDelivered) && space.is_empty(offending) {
                examination.settle(Check::MessagesDelivered, Some(Answer::Holds));
            }
            let live = localized::with_tokens(
                &model,
                &space.steps_between(space.all(), space.all())?.fired,
            );
            let dead = dead_activities(&model, &live);
            if open.contains(&Check::NoDeadActivities) && !dead.is_empty() {
                examination.settle(Check::NoDeadActivities, Some(Answer::Violated(dead)));
                examination.live = Some(live);
            }
            Ok(Want::Nothing)
        },
    );
}
