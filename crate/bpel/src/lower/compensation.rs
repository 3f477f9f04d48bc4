//! Compensation. A scope that completes successfully *installs* its compensation handler, once for
//! each run. `compensateScope` runs the installed handlers of one scope. `compensate` runs those of
//! all child scopes in the *default order*: each after the scopes that had to wait for it.
//!
//! A scope is *compensable* if its handler would do anything. Only the number of its installed
//! handlers is kept, and not what had happened inside each run; see [`Memory`].

use super::Lowering;
use super::frames::{Frame, Handler, Memory};
use super::handlers::HandlerKind;
use crate::plan::{Arm, Block, LinkWait, Step, Steps};
use crate::tree::{ActivityId, Kind};
use faultline_bpmn::{Predicate, Update, VariableId};
use faultline_check::net::Op;

/// A scope counts its completed runs up to this number, which stands for any more too.
const MANY: u32 = 2;

impl Lowering<'_> {
    fn is_compensable(&self, id: ActivityId) -> bool {
        if self.stated_handler(id, HandlerKind::Compensation).is_some() {
            return true;
        }
        let children = self.process.child_scopes(id);
        children.into_iter().any(|child| self.is_compensable(child))
    }

    fn compensable(&self, scopes: &[ActivityId]) -> Vec<ActivityId> {
        scopes
            .iter()
            .copied()
            .filter(|&scope| self.is_compensable(scope))
            .collect()
    }

    /// Whether the scope can run several times in one run of its parent scope.
    fn is_repeated(&self, id: ActivityId) -> bool {
        let process = self.process;
        let mut path = process.path_below(id, process.parent_scope(id));
        path.any(|outer| process.repeats(outer))
    }

    /// Whether the scope has completed exactly once whenever its parent scope has.
    fn always_completes(&self, id: ActivityId) -> bool {
        let process = self.process;
        process
            .path_below(id, process.parent_scope(id))
            .all(|outer| {
                let activity = &process.activities[outer];
                let is_plain = match &activity.kind {
                    Kind::Scope(scope) => scope.catches.is_empty() && scope.trigger.is_none(),
                    kind => matches!(kind, Kind::Sequence(_) | Kind::Flow(_)),
                };
                is_plain && activity.targets.is_empty()
            })
    }

    /// Counts the runs of the scope that have completed and not been compensated.
    pub(super) fn installed_count(&mut self, id: ActivityId) -> VariableId {
        self.variable_of(id, "completed", self.process.parent_scope(id))
    }

    pub(super) fn install_compensation_handler(&mut self, id: ActivityId) -> Option<Update> {
        if !self.is_compensable(id) {
            return None;
        }
        let op = if self.is_repeated(id) {
            Op::Raise(MANY)
        } else {
            Op::Set(1)
        };
        Some(Update {
            variable: self.installed_count(id),
            op,
        })
    }

    /// `compensateScope` if it has a target, and else `compensate`.
    pub(super) fn compensate(&mut self, id: ActivityId, target: Option<&str>) -> Steps {
        let process = self.process;
        let name = format!("compensate {}", target.unwrap_or_default());
        let mut steps = vec![self.task(id, name.trim())];
        let handled = process.handled_scope(id);
        let handler = self
            .frames
            .iter()
            .filter_map(Frame::handler)
            .rfind(|handler| Some(handler.scope) == handled);
        let Some(&Handler { scope, memory, .. }) = handler else {
            return steps;
        };
        if let Some(target) = target {
            let mut named = process.child_scopes(scope);
            named.retain(|&child| process.activities[child].name == target);
            steps.extend(self.compensate_in_any_order(scope, &named, memory));
        } else {
            steps.extend(self.compensate_in_default_order(scope, memory));
        }
        steps
    }

    /// Compensates the scopes inside an activity, by running its structure backward.
    pub(super) fn compensate_in_default_order(&mut self, id: ActivityId, memory: Memory) -> Steps {
        let process = self.process;
        let compensate_child = |this: &mut Self, child: ActivityId| match process.scope(child) {
            Some(_) => this.compensate_in_any_order(id, &[child], memory),
            None => this.compensate_in_default_order(child, memory),
        };
        let is_source = |inner: ActivityId| !process.activities[inner].sources.is_empty();
        match &process.activities[id].kind {
            Kind::While(..) | Kind::RepeatUntil(..) | Kind::ForEach(_) => {
                self.compensate_in_any_order(id, &process.child_scopes(id), memory)
            }
            Kind::Flow(_) if process.subtree(id).any(is_source) => {
                self.compensate_against_links(id, memory)
            }
            Kind::Flow(_) | Kind::Scope(_) => {
                let branches = self.branches(process.children(id), compensate_child);
                vec![self.parallel(id, branches, Vec::new())]
            }
            _ => {
                let backward = process.children(id).into_iter().rev();
                backward
                    .flat_map(|child| compensate_child(self, child))
                    .collect()
            }
        }
    }

    /// Compensates the scopes of a flow side by side, with a link back from each to those that
    /// came before it.
    fn compensate_against_links(&mut self, flow: ActivityId, memory: Memory) -> Steps {
        let scopes = self.compensable(&self.process.child_scopes(flow));
        let before = Vec::from_iter(scopes.iter().map(|&scope| self.order.before(scope)));
        let precedes = |first: usize, second: usize| before[second].contains(scopes[first].index());
        let parent = self.process.parent_scope(flow);
        let undone = Vec::from_iter(
            scopes
                .iter()
                .map(|&scope| self.variable_of(scope, "undone", parent)),
        );
        let branches = self.branches(0..scopes.len(), |this, own| {
            let mut waits = Vec::new();
            for (later, &link) in undone.iter().enumerate() {
                if precedes(own, later) && !precedes(later, own) {
                    let name = format!("{} undone", this.title(scopes[later]));
                    let tag = this.helper_tag(scopes[own], &name, &name);
                    waits.push(LinkWait {
                        tag,
                        guard: Predicate::set(link),
                        link,
                    });
                }
            }
            let mut steps = vec![Step::AwaitLinks(waits)];
            steps.extend(this.compensate_in_any_order(flow, &[scopes[own]], memory));
            steps.push(Step::set([Update::set(undone[own], 1)]));
            steps.push(Step::ReleaseLinks(vec![undone[own]]));
            steps
        });
        vec![
            Step::reset(undone.iter().copied()),
            self.parallel(flow, branches, undone),
        ]
    }

    /// Runs every installed handler of these scopes, one at a time.
    fn compensate_in_any_order(
        &mut self,
        at: ActivityId,
        scopes: &[ActivityId],
        memory: Memory,
    ) -> Steps {
        let scopes = self.compensable(scopes);
        let is_exact = memory == Memory::Exact;
        let mut arms = Vec::new();
        let mut none_left = Vec::new();
        for &scope in &scopes {
            let count = self.installed_count(scope);
            let is_repeated = self.is_repeated(scope);
            let mut steps = Vec::new();
            let mut guard = Predicate::TRUE;
            if is_exact {
                guard = Predicate::set(count);
                none_left.push(Predicate::is(count, 0));
                steps.push(self.uninstall_one(scope, count));
            } else if memory == Memory::Completed && self.always_completes(scope) {
                none_left.push(Predicate::FALSE);
            }
            if is_repeated {
                self.assumptions.insert(
                    "Scopes that ran in a loop are compensated once, or two or more times, in any \
                     order.",
                );
            }
            let inner_memory = if is_exact && !is_repeated {
                Memory::Exact
            } else {
                self.memory_of_one_run(scope)
            };
            let tag = self.handler_tag(scope, HandlerKind::Compensation);
            let body = self.handler_body(scope, HandlerKind::Compensation, inner_memory);
            steps.push(Step::Block(Block::new(tag, body)));
            arms.push(Arm {
                loops_back: is_repeated || (is_exact && scopes.len() > 1),
                ..self.arm(scope, "completed", guard, steps)
            });
        }
        arms.push(self.arm(at, "", Predicate::All(none_left), Vec::new()));
        vec![self.choice(at, arms)]
    }

    /// Counts down. One less than [`MANY`] may still be that many.
    fn uninstall_one(&mut self, scope: ActivityId, count: VariableId) -> Step {
        let mut arms = Vec::new();
        if self.is_repeated(scope) {
            arms.push(self.arm(
                scope,
                "more to come",
                Predicate::is(count, MANY),
                Vec::new(),
            ));
        }
        let count_down = vec![Step::set([Update::drop(count)])];
        arms.push(self.arm(scope, "", Predicate::TRUE, count_down));
        self.choice(scope, arms)
    }

    /// What the compensation handler knows if it is for one of several runs of the scope.
    fn memory_of_one_run(&self, scope: ActivityId) -> Memory {
        let process = self.process;
        let Some(handler) = self.stated_handler(scope, HandlerKind::Compensation) else {
            return Memory::Completed;
        };
        let compensates =
            |&id: &ActivityId| matches!(process.activities[id].kind, Kind::Compensate { .. });
        let calls = process.subtree(handler).filter(compensates).count();
        if calls > 1 || process.subtree(handler).any(|id| process.repeats(id)) {
            Memory::Lost
        } else {
            Memory::Completed
        }
    }
}
