//! How the activities of a process lie in each other.

use crate::tree::{ActivityId, ForEach, Kind, Process, ROOT, Scope};
use rustc_hash::FxHashSet;

impl Process {
    /// Whether `inner` is `outer` or lies in it.
    pub fn contains(&self, outer: ActivityId, inner: ActivityId) -> bool {
        outer <= inner && inner.index() < self.activities[outer].end
    }

    /// The activity and all that it holds.
    pub fn subtree(&self, id: ActivityId) -> impl DoubleEndedIterator<Item = ActivityId> + use<> {
        (id.index()..self.activities[id].end).map(ActivityId::new)
    }

    /// The activities around it, innermost first.
    pub fn ancestors(&self, id: ActivityId) -> impl Iterator<Item = ActivityId> {
        std::iter::successors(self.activities[id].parent, |&id| self.activities[id].parent)
    }

    pub fn scope(&self, id: ActivityId) -> Option<&Scope> {
        if let Kind::Scope(scope) = &self.activities[id].kind {
            Some(scope)
        } else {
            None
        }
    }

    /// What it holds directly, but for a scope's fault, compensation and termination handlers.
    pub fn children(&self, id: ActivityId) -> Vec<ActivityId> {
        match &self.activities[id].kind {
            Kind::Sequence(parts) | Kind::Flow(parts) => parts.clone(),
            Kind::If { cases, otherwise } => cases
                .iter()
                .map(|&(_, body)| body)
                .chain(*otherwise)
                .collect(),
            Kind::While(_, body)
            | Kind::RepeatUntil(_, body)
            | Kind::ForEach(ForEach { body, .. }) => vec![*body],
            Kind::Pick(arms) => arms
                .iter()
                .flat_map(|&(event, body)| [event, body])
                .collect(),
            Kind::Scope(scope) => scope
                .trigger
                .into_iter()
                .chain([scope.body])
                .chain(scope.events.clone())
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The scope in whose fault, compensation or termination handler the activity lies most
    /// closely.
    pub fn handled_scope(&self, id: ActivityId) -> Option<ActivityId> {
        let mut steps = [id]
            .into_iter()
            .chain(self.ancestors(id))
            .zip(self.ancestors(id));
        steps
            .find(|&(inner, outer)| {
                self.scope(outer).is_some() && !self.children(outer).contains(&inner)
            })
            .map(|(_, scope)| scope)
    }

    /// Whether it runs what it holds more than once: a loop, or an event handler.
    pub fn repeats(&self, id: ActivityId) -> bool {
        let is_loop = matches!(
            self.activities[id].kind,
            Kind::While(..) | Kind::RepeatUntil(..) | Kind::ForEach(_)
        );
        is_loop || self.scope(id).is_some_and(|scope| scope.trigger.is_some())
    }

    /// The scopes that it holds with no other scope between, but for those in a scope's handlers.
    pub fn child_scopes(&self, id: ActivityId) -> Vec<ActivityId> {
        let own = |part| {
            if self.scope(part).is_some() {
                vec![part]
            } else {
                self.child_scopes(part)
            }
        };
        self.children(id).into_iter().flat_map(own).collect()
    }

    /// The activity and those around it, as far as `outer`, which is left out.
    pub fn path_below(
        &self,
        id: ActivityId,
        outer: ActivityId,
    ) -> impl Iterator<Item = ActivityId> {
        [id].into_iter()
            .chain(self.ancestors(id))
            .take_while(move |&inner| inner != outer)
    }

    /// The innermost scope around the activity.
    pub fn parent_scope(&self, id: ActivityId) -> ActivityId {
        self.ancestors(id)
            .find(|&outer| self.scope(outer).is_some())
            .unwrap_or(ROOT)
    }

    /// Whether the activity can run more than once in a process instance.
    pub fn may_rerun(&self, id: ActivityId) -> bool {
        self.handled_scope(id).is_some() || self.ancestors(id).any(|outer| self.repeats(outer))
    }

    /// The innermost scope around the activity, or the activity itself, of which several instances
    /// can run at a time: an event handler, or the scope of a parallel `forEach`.
    pub fn concurrent_scope(&self, id: ActivityId) -> Option<ActivityId> {
        let is_parallel_for_each = |id: ActivityId| match &self.activities[id].kind {
            Kind::ForEach(for_each) => for_each.parallel,
            _ => false,
        };
        self.path_below(id, ROOT).find(|&outer| {
            self.scope(outer)
                .is_some_and(|scope| scope.trigger.is_some())
                || self.activities[outer]
                    .parent
                    .is_some_and(is_parallel_for_each)
        })
    }

    /// Whether several activities join in creating one instance. The arms of a `pick` are one.
    pub fn has_several_starts(&self) -> bool {
        let mut starts = FxHashSet::default();
        for (id, activity) in self.activities.iter_enumerated() {
            if activity.is_start() {
                let is_arm = activity.tag == "onMessage";
                starts.insert(if is_arm { activity.parent } else { Some(id) });
            }
        }
        starts.len() > 1
    }
}
