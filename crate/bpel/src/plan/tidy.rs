//! Walks over a plan, and removes from it what no run needs.

use super::*;
use faultline_check::net::Op;
use rustc_hash::FxHashSet;

/// Defines a method that lists the sequences directly inside a step, and is the same for `&` and
/// `&mut`.
macro_rules! inner_steps {
    ($name:ident, $iter:ident $(, $mutable:tt)?) => {
        /// The sequences of steps directly inside it.
        pub fn $name(& $($mutable)? self) -> Vec<& $($mutable)? Steps> {
            match self {
                Self::Parallel(parallel) => parallel.branches.$iter().collect(),
                Self::Choice(Choice { first, arms, .. }) => {
                    [first].into_iter().chain(arms.$iter().map(|arm| & $($mutable)? arm.steps)).collect()
                }
                Self::Race(_, arms) => arms.$iter().map(|(_, steps)| steps).collect(),
                Self::Block(Block { body, watchers, catchers, .. }) | Self::Spare(_, Block { body, watchers, catchers, .. }) => {
                    let watching = watchers.$iter().map(|watcher| & $($mutable)? watcher.block.body);
                    [body].into_iter().chain(watching).chain(catchers.$iter().map(|it| & $($mutable)? it.steps)).collect()
                }
                _ => Vec::new(),
            }
        }
    };
}

impl Step {
    inner_steps!(inner, iter);
    inner_steps!(inner_mut, iter_mut, mut);

    /// The acts that are not steps of a sequence inside it.
    pub fn acts(&self) -> Vec<&Act> {
        match self {
            Self::Act(act) => vec![act],
            Self::Race(_, arms) => arms.iter().map(|(event, _)| event).collect(),
            Self::Block(block) => block
                .watchers
                .iter()
                .map(|watcher| &watcher.event)
                .collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn tests(&mut self) -> Vec<&mut Predicate> {
        match self {
            Self::Await(waits) => waits.iter_mut().map(|wait| &mut wait.test).collect(),
            Self::Choice(choice) => choice.arms.iter_mut().map(|arm| &mut arm.test).collect(),
            Self::Block(block) => block
                .watchers
                .iter_mut()
                .flat_map(|it| [&mut it.needs, &mut it.until])
                .collect(),
            Self::Jump(leap) => vec![&mut leap.needs],
            _ => Vec::new(),
        }
    }

    fn changes(&mut self) -> Option<&mut Vec<Update>> {
        if let Self::Set(changes) | Self::Jump(Jump { changes, .. }) = self {
            Some(changes)
        } else {
            None
        }
    }
}

/// Visits each step at any depth, outer ones first.
pub fn each<'a>(steps: &'a [Step], visit: &mut impl FnMut(&'a Step)) {
    for step in steps {
        visit(step);
        step.inner()
            .into_iter()
            .for_each(|inner| each(inner, visit));
    }
}

pub fn each_mut(steps: &mut [Step], visit: &mut impl FnMut(&mut Step)) {
    for step in steps {
        visit(step);
        step.inner_mut()
            .into_iter()
            .for_each(|inner| each_mut(inner, visit));
    }
}

/// Replaces each step, inner ones first.
fn rewrite(steps: &mut Steps, with: &mut impl FnMut(Step) -> Steps) {
    for mut step in std::mem::take(steps) {
        step.inner_mut()
            .into_iter()
            .for_each(|inner| rewrite(inner, with));
        with(step).into_iter().for_each(|step| append(steps, step));
    }
}

fn append(steps: &mut Steps, step: Step) {
    match (steps.last_mut(), step) {
        (_, Step::Set(changes)) if changes.is_empty() => {}
        (Some(Step::Set(earlier)), Step::Set(changes)) => earlier.extend(changes),
        // A release is no step of its own, so the changes belong to the one before it.
        (Some(Step::Release(_)), set @ Step::Set(_)) => {
            let release = steps.pop();
            append(steps, set);
            steps.extend(release);
        }
        (_, step) => steps.push(step),
    }
}

impl Plan {
    /// Removes the arms and catchers that the source does not have and no run takes.
    pub fn prune(&mut self, is_live: &dyn Fn(Mark) -> bool) {
        each_mut(&mut self.steps, &mut |step| match step {
            Step::Choice(Choice { arms, .. }) => {
                let stays = |arm: &Arm| arm.is_written || is_live(arm.tag.mark);
                // The last arm is the usual way on, which code that never runs is drawn with.
                let usual = arms
                    .last()
                    .map(|arm| arm.tag.mark)
                    .filter(|_| !arms.iter().any(|it| stays(it) && !it.again));
                arms.retain(|arm| stays(arm) || Some(arm.tag.mark) == usual);
            }
            Step::Block(block) => block
                .catchers
                .retain(|it| it.is_written || is_live(it.tag.mark)),
            _ => {}
        });
        keep_needed_spares(&mut self.steps);
        self.tidy();
    }

    pub fn remove_spares(&mut self) {
        rewrite(&mut self.steps, &mut |step| {
            if matches!(step, Step::Spare(..)) {
                Vec::new()
            } else {
                vec![step]
            }
        });
    }

    /// Removes the notes that decide nothing, and the structure that is then empty. Returns the
    /// other notes.
    pub fn tidy(&mut self) -> FxHashSet<VariableId> {
        rewrite(&mut self.steps, &mut simplified);
        let (mut written, mut read) = (FxHashSet::default(), FxHashSet::from_iter(self.gate));
        each_mut(&mut self.steps, &mut |step| {
            let changes = step.changes().into_iter().flatten();
            written.extend(
                changes
                    .filter(|it| !matches!(it.op, Op::Set(0) | Op::Drop))
                    .map(|it| it.variable),
            );
        });
        each_mut(&mut self.steps, &mut |step| {
            for test in step.tests() {
                *test = folded(test, &written);
                reads(test, &mut read);
            }
        });
        each_mut(&mut self.steps, &mut |step| {
            step.changes()
                .into_iter()
                .for_each(|changes| changes.retain(|it| read.contains(&it.variable)));
        });
        rewrite(&mut self.steps, &mut simplified);
        read
    }
}

fn simplified(step: Step) -> Steps {
    match step {
        Step::Choice(Choice {
            mut first,
            mut arms,
            ..
        }) if arms.len() == 1 => {
            first.append(&mut arms[0].steps);
            first
        }
        Step::Choice(choice)
            if choice
                .arms
                .iter()
                .all(|arm| arm.steps.is_empty() && !arm.is_written) =>
        {
            choice.first
        }
        // To count down what is above 0 needs no choice.
        Step::Choice(Choice { mut arms, .. }) if only_counts_down(&arms) => arms.remove(0).steps,
        Step::Await(waits) if waits.is_empty() => Vec::new(),
        Step::Parallel(mut parallel) => {
            // All branches start in one step, so what they change first is changed by then.
            let firsts = parallel
                .branches
                .iter_mut()
                .filter(|branch| matches!(branch.first(), Some(Step::Set(_))));
            let mut steps: Steps = firsts.map(|branch| branch.remove(0)).collect();
            parallel.branches.retain(|branch| !branch.is_empty());
            let is_trivial = parallel.branches.len() < 2 && parallel.links.is_empty();
            steps.extend(if is_trivial {
                parallel.branches.pop().unwrap_or_default()
            } else {
                vec![Step::Parallel(parallel)]
            });
            steps
        }
        // Such a block was there for its catchers alone.
        Step::Block(Block {
            tag,
            body,
            instances: Instances::Single,
            watchers,
            catchers,
        }) if tag.source.is_none() && watchers.is_empty() && catchers.is_empty() => body,
        Step::Block(block) => vec![Step::Block(with_own_watchers(block))],
        step => vec![step],
    }
}

fn only_counts_down(arms: &[Arm]) -> bool {
    let [
        Arm {
            test,
            steps,
            again: false,
            is_written: false,
            ..
        },
        other,
    ] = arms
    else {
        return false;
    };
    let [Step::Set(changes)] = &steps[..] else {
        return false;
    };
    other.steps.is_empty()
        && matches!(changes[..], [Update { variable: note, op: Op::Drop }] if *test == Predicate::set(note))
}

/// The watchers of a scope are in an inner block, so that something can follow them. Mostly nothing
/// does.
fn with_own_watchers(mut block: Block) -> Block {
    let is_inner = |step: &mut Step| matches!(step, Step::Block(it) if it.tag.source.is_none() && it.catchers.is_empty() && !it.watchers.is_empty());
    if block.body.len() == 1
        && block.watchers.is_empty()
        && let Some(Step::Block(inner)) = block.body.pop_if(is_inner)
    {
        (block.body, block.watchers) = (inner.body, inner.watchers);
    }
    block
}

fn keep_needed_spares(steps: &mut Steps) {
    fn note(steps: &[Step], drawn: &mut FxHashSet<usize>) {
        for step in steps.iter().filter(|step| !matches!(step, Step::Spare(..))) {
            let own = match step {
                Step::Block(Block { tag, .. })
                | Step::Jump(Jump { tag, .. })
                | Step::Act(Act { tag, .. }) => tag.source,
                _ => None,
            };
            drawn.extend(own.map(ActivityId::index));
            step.inner()
                .into_iter()
                .for_each(|inner| note(inner, drawn));
        }
    }
    fn sift(steps: &mut Steps, drawn: &mut FxHashSet<usize>) {
        steps.retain_mut(|step| {
            if let Step::Spare(activities, block) = step {
                if activities.clone().any(|index| drawn.contains(&index)) {
                    return false;
                }
                note(&block.body, drawn);
            }
            step.inner_mut()
                .into_iter()
                .for_each(|inner| sift(inner, drawn));
            true
        });
    }
    let mut drawn = FxHashSet::default();
    note(steps, &mut drawn);
    sift(steps, &mut drawn);
}

/// The test where all notes but the written ones are 0.
fn folded(test: &Predicate, written: &FxHashSet<VariableId>) -> Predicate {
    let list = |parts: &[Predicate],
                neutral: Predicate,
                decisive: Predicate,
                make: fn(Vec<Predicate>) -> Predicate| {
        let mut parts: Vec<Predicate> = parts
            .iter()
            .map(|it| folded(it, written))
            .filter(|it| *it != neutral)
            .collect();
        match parts.len() {
            _ if parts.contains(&decisive) => decisive,
            1 => parts.remove(0),
            _ => make(parts),
        }
    };
    match test {
        Predicate::Within(_, 0, u32::MAX) => Predicate::TRUE,
        Predicate::Within(note, low, _) if !written.contains(note) => Predicate::from(*low == 0),
        Predicate::Within(..) => test.clone(),
        Predicate::Not(inner) => match folded(inner, written) {
            constant if constant == Predicate::TRUE || constant == Predicate::FALSE => {
                Predicate::from(constant == Predicate::FALSE)
            }
            inner => !inner,
        },
        Predicate::All(parts) => list(parts, Predicate::TRUE, Predicate::FALSE, Predicate::All),
        Predicate::Any(parts) => list(parts, Predicate::FALSE, Predicate::TRUE, Predicate::Any),
    }
}

pub(super) fn reads(test: &Predicate, notes: &mut FxHashSet<VariableId>) {
    match test {
        Predicate::Within(note, ..) => notes.extend([*note]),
        Predicate::Not(inner) => reads(inner, notes),
        Predicate::All(parts) | Predicate::Any(parts) => {
            parts.iter().for_each(|part| reads(part, notes))
        }
    }
}
