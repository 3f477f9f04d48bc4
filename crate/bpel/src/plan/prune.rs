//! Removes from a plan what a search has shown that no run needs. What the source has stays, so
//! that it can be reported as dead.

use super::simplify::rewrite;
use super::{Action, Arm, Block, Jump, Plan, Step, Steps, TagId, visit_steps, visit_steps_mut};
use crate::tree::ActivityId;
use rustc_hash::FxHashSet;

impl Plan {
    /// The arms and catchers that the source does not have.
    pub(crate) fn prunable(&self) -> Vec<TagId> {
        let mut prunable = Vec::new();
        visit_steps(&self.steps, &mut |step| match step {
            Step::Choice(choice) => {
                let arms = choice.arms.iter().filter(|arm| !arm.is_in_source);
                prunable.extend(arms.map(|arm| arm.tag.id));
            }
            Step::Block(block) => {
                let catchers = block
                    .catchers
                    .iter()
                    .filter(|catcher| !catcher.is_in_source);
                prunable.extend(catchers.map(|catcher| catcher.tag.id));
            }
            _ => {}
        });
        prunable
    }

    /// Removes all that is prunable and not live.
    pub(crate) fn prune(&mut self, live: &FxHashSet<TagId>) {
        visit_steps_mut(&mut self.steps, &mut |step| match step {
            Step::Choice(choice) => prune_arms(&mut choice.arms, live),
            Step::Block(block) => {
                block
                    .catchers
                    .retain(|catcher| catcher.is_in_source || live.contains(&catcher.tag.id));
            }
            _ => {}
        });
        let mut drawn = FxHashSet::default();
        collect_drawn(&self.steps, &mut drawn);
        remove_drawn_handlers(&mut self.steps, &mut drawn);
        self.simplify();
    }

    pub(crate) fn remove_unused_handlers(&mut self) {
        rewrite(&mut self.steps, &mut |step| match step {
            Step::UnusedHandler(..) => Vec::new(),
            step => vec![step],
        });
    }
}

fn prune_arms(arms: &mut Vec<Arm>, live: &FxHashSet<TagId>) {
    let stays = |arm: &Arm| arm.is_in_source || live.contains(&arm.tag.id);
    let has_way_on = arms.iter().any(|arm| stays(arm) && !arm.loops_back);
    // The last arm is the usual way on, which code that never runs is drawn with.
    let last = arms.last().map(|arm| arm.tag.id);
    arms.retain(|arm| stays(arm) || (!has_way_on && Some(arm.tag.id) == last));
}

/// The indices of the activities that these steps draw outside of unused handlers.
fn collect_drawn(steps: &[Step], drawn: &mut FxHashSet<usize>) {
    for step in steps {
        match step {
            Step::UnusedHandler(..) => continue,
            Step::Block(Block { tag, .. })
            | Step::Jump(Jump { tag, .. })
            | Step::Action(Action { tag, .. }) => {
                drawn.extend(tag.source.map(ActivityId::index));
            }
            _ => {}
        }
        for inner in step.inner() {
            collect_drawn(inner, drawn);
        }
    }
}

/// Keeps the unused copy of a handler only if no other shows any of its activities.
fn remove_drawn_handlers(steps: &mut Steps, drawn: &mut FxHashSet<usize>) {
    steps.retain_mut(|step| {
        if let Step::UnusedHandler(activities, block) = step {
            if activities.clone().any(|index| drawn.contains(&index)) {
                return false;
            }
            collect_drawn(&block.body, drawn);
        }
        for inner in step.inner_mut() {
            remove_drawn_handlers(inner, drawn);
        }
        true
    });
}
