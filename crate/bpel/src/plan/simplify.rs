//! Simplifies a plan without a search: constant folding, the removal of updates that nothing reads,
//! and of the structure that is then empty.

use super::{Arm, Block, Choice, Instances, Parallel, Plan, Step, Steps, visit_steps_mut};
use faultline_bpmn::{Predicate, Update, VariableId};
use faultline_check::net::Op;
use rustc_hash::FxHashSet;

impl Plan {
    /// Returns the variables that are still read.
    pub(crate) fn simplify(&mut self) -> FxHashSet<VariableId> {
        rewrite(&mut self.steps, &mut simplified);
        let mut raised = FxHashSet::default();
        visit_steps_mut(&mut self.steps, &mut |step| {
            for update in step.updates().into_iter().flatten() {
                if !matches!(update.op, Op::Set(0) | Op::Drop) {
                    raised.insert(update.variable);
                }
            }
        });
        let mut read = FxHashSet::from_iter(self.start_lock);
        visit_steps_mut(&mut self.steps, &mut |step| {
            for guard in step.guards() {
                *guard = folded(guard, &raised);
                collect_variables(guard, &mut read);
            }
        });
        visit_steps_mut(&mut self.steps, &mut |step| {
            if let Some(updates) = step.updates() {
                updates.retain(|update| read.contains(&update.variable));
            }
        });
        rewrite(&mut self.steps, &mut simplified);
        read
    }
}

/// Replaces each step, inner ones first.
pub(super) fn rewrite(steps: &mut Steps, replace: &mut impl FnMut(Step) -> Steps) {
    for mut step in std::mem::take(steps) {
        for inner in step.inner_mut() {
            rewrite(inner, replace);
        }
        for replacement in replace(step) {
            append(steps, replacement);
        }
    }
}

/// Adds a step, and keeps neighboring updates in one.
fn append(steps: &mut Steps, step: Step) {
    match (steps.last_mut(), step) {
        (_, Step::Set(updates)) if updates.is_empty() => {}
        (Some(Step::Set(earlier)), Step::Set(updates)) => earlier.extend(updates),
        // A release is no step of its own, so the updates belong to the one before it.
        (Some(Step::ReleaseLinks(_)), set @ Step::Set(_)) => {
            let release = steps.pop();
            append(steps, set);
            steps.extend(release);
        }
        (_, step) => steps.push(step),
    }
}

fn simplified(step: Step) -> Steps {
    match step {
        Step::Choice(choice) => simplified_choice(choice),
        Step::AwaitLinks(waits) if waits.is_empty() => Vec::new(),
        Step::Parallel(parallel) => simplified_parallel(parallel),
        Step::Block(block) => simplified_block(block),
        step => vec![step],
    }
}

fn simplified_choice(mut choice: Choice) -> Steps {
    if let [only] = &mut choice.arms[..] {
        choice.first.append(&mut only.steps);
        return choice.first;
    }
    if choice
        .arms
        .iter()
        .all(|arm| arm.steps.is_empty() && !arm.is_in_source)
    {
        return choice.first;
    }
    if only_counts_down(&choice.arms) {
        return choice.arms.remove(0).steps;
    }
    vec![Step::Choice(choice)]
}

/// To count down what is above 0 needs no choice.
fn only_counts_down(arms: &[Arm]) -> bool {
    let [arm, other] = arms else {
        return false;
    };
    let [Step::Set(updates)] = &arm.steps[..] else {
        return false;
    };
    let [
        Update {
            variable,
            op: Op::Drop,
        },
    ] = updates[..]
    else {
        return false;
    };
    !arm.loops_back
        && !arm.is_in_source
        && other.steps.is_empty()
        && arm.guard == Predicate::set(variable)
}

fn simplified_parallel(mut parallel: Parallel) -> Steps {
    // All branches start in one step, so what they change first is changed by then.
    let mut steps = Vec::new();
    for branch in &mut parallel.branches {
        if let Some(Step::Set(_)) = branch.first() {
            steps.push(branch.remove(0));
        }
    }
    parallel.branches.retain(|branch| !branch.is_empty());
    if parallel.branches.len() < 2 && parallel.links.is_empty() {
        steps.extend(parallel.branches.into_iter().flatten());
    } else {
        steps.push(Step::Parallel(parallel));
    }
    steps
}

fn simplified_block(mut block: Block) -> Steps {
    let is_helper = |block: &Block| block.tag.source.is_none() && block.catchers.is_empty();
    if !block.event_handlers.is_empty() {
        return vec![Step::Block(block)];
    }
    // Such a block was there for its catchers alone.
    if is_helper(&block) && block.instances == Instances::Single {
        return block.body;
    }
    // The event handlers of a scope are in an inner block, so that something can follow them.
    // Mostly nothing does.
    if let [Step::Block(inner)] = &mut block.body[..]
        && is_helper(inner)
        && !inner.event_handlers.is_empty()
    {
        block.event_handlers = std::mem::take(&mut inner.event_handlers);
        block.body = std::mem::take(&mut inner.body);
    }
    vec![Step::Block(block)]
}

/// The guard, given that all variables but the raised ones stay 0.
fn folded(guard: &Predicate, raised: &FxHashSet<VariableId>) -> Predicate {
    let (operands, neutral, absorbing) = match guard {
        Predicate::Within(_, 0, u32::MAX) => return Predicate::TRUE,
        Predicate::Within(variable, low, _) if !raised.contains(variable) => {
            return Predicate::from(*low == 0);
        }
        Predicate::Within(..) => return guard.clone(),
        Predicate::Not(inner) => {
            return match folded(inner, raised) {
                inner if inner == Predicate::TRUE => Predicate::FALSE,
                inner if inner == Predicate::FALSE => Predicate::TRUE,
                inner => !inner,
            };
        }
        Predicate::All(operands) => (operands, Predicate::TRUE, Predicate::FALSE),
        Predicate::Any(operands) => (operands, Predicate::FALSE, Predicate::TRUE),
    };
    let mut operands = Vec::from_iter(operands.iter().map(|operand| folded(operand, raised)));
    operands.retain(|operand| *operand != neutral);
    if operands.contains(&absorbing) {
        absorbing
    } else if operands.len() == 1 {
        operands.remove(0)
    } else if let Predicate::All(_) = guard {
        Predicate::All(operands)
    } else {
        Predicate::Any(operands)
    }
}

pub(super) fn collect_variables(guard: &Predicate, variables: &mut FxHashSet<VariableId>) {
    match guard {
        Predicate::Within(variable, ..) => {
            variables.insert(*variable);
        }
        Predicate::Not(inner) => collect_variables(inner, variables),
        Predicate::All(operands) | Predicate::Any(operands) => {
            for operand in operands {
                collect_variables(operand, variables);
            }
        }
    }
}
