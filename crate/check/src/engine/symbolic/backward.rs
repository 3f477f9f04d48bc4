//! Predecessors, always within the reachable states.
//!
//! Each function walks `within` and asks where its values can move, so no relation is ever
//! inverted.

use super::forest::{EMPTY, Edge, Node, Operation, TransitionMask, child_in};
use super::forward::Saturation;
use super::relation::{IDENTITY, LevelMove, Relation};

impl Saturation {
    fn allowed_start(&self, mask: TransitionMask, position: usize) -> Option<LevelMove> {
        let (transition, step) = self.relations.start(position);
        let is_allowed = self
            .masks
            .get_index(mask.0.into())
            .is_none_or(|only| only.contains(transition.index()));
        (is_allowed && step.overfills.is_none()).then_some(step)
    }

    /// The states of `within` that lead to `targets`, which lie in it too. Under
    /// [`TransitionMask::EVERY`], `within` must be the reachable states.
    pub fn closure(&mut self, mask: TransitionMask, within: Node, targets: Node) -> Node {
        if targets == EMPTY || targets == within {
            return targets;
        }
        let key = (Operation::Closure(mask), within, targets, 0);
        if let Some(known) = self.forest.known(key) {
            return known;
        }
        let mut edges = Vec::new();
        for position in self.forest.span(targets) {
            let (value, child) = self.forest.edge(position);
            let closed = self.closure(mask, self.forest.child(within, value), child);
            self.forest.add(&mut edges, value, closed);
        }
        let result = self.close(mask, within, edges);
        self.forest.remember(key, result)
    }

    /// Takes back the transitions that start at this level until they add nothing.
    fn close(&mut self, mask: TransitionMask, within: Node, mut edges: Vec<Edge>) -> Node {
        let level = self.forest.level(within);
        let mut grew = !edges.is_empty();
        while std::mem::take(&mut grew) && !self.forest.has_failed() {
            // Values are numbered as tokens reach them, so the last ones come first on the way
            // back.
            for position in self.forest.span(within).rev() {
                let (value, allowed) = self.forest.edge(position);
                for position in self.relations.starts(level, value) {
                    if let Some(step) = self.allowed_start(mask, position)
                        && child_in(&edges, value) != allowed
                    {
                        let sources = self.preimage(
                            allowed,
                            child_in(&edges, step.to),
                            step.rest,
                            Some(mask),
                        );
                        grew |= self.forest.add(&mut edges, value, sources);
                    }
                }
            }
        }
        self.forest.make(level, &edges)
    }

    /// The states of `within` that the relation takes into `targets`; with `closed`, also those
    /// that lead to them.
    pub fn preimage(
        &mut self,
        within: Node,
        targets: Node,
        relation: Relation,
        closed: Option<TransitionMask>,
    ) -> Node {
        if relation == IDENTITY || targets == EMPTY || within == EMPTY {
            let both = self.forest.intersection(within, targets);
            // The reachable states are closed under every step, so there the targets' own closure
            // still serves.
            return closed
                .filter(|&mask| mask != TransitionMask::EVERY)
                .map_or(both, |mask| self.closure(mask, within, both));
        }
        let key = (
            closed.map_or(Operation::Preimage, Operation::ClosedPreimage),
            within,
            targets,
            relation,
        );
        if let Some(known) = self.forest.known(key) {
            return known;
        }
        let level = self.forest.level(within);
        let mut edges = Vec::new();
        for position in self.forest.span(within) {
            let (value, allowed) = self.forest.edge(position);
            for position in self.relations.moves(relation, level, value) {
                let step = self.relations.get(position);
                if step.overfills.is_none() {
                    let sources = self.preimage(
                        allowed,
                        self.forest.child(targets, step.to),
                        step.rest,
                        closed,
                    );
                    self.forest.add(&mut edges, value, sources);
                }
            }
        }
        let result = if let Some(mask) = closed {
            self.close(mask, within, edges)
        } else {
            self.forest.make(level, &edges)
        };
        self.forest.remember(key, result)
    }

    /// The states of `within` with a step into `targets`.
    pub fn before(&mut self, mask: TransitionMask, within: Node, targets: Node) -> Node {
        if targets == EMPTY || self.forest.span(within).is_empty() {
            return EMPTY;
        }
        let key = (Operation::Before(mask), within, targets, 0);
        if let Some(known) = self.forest.known(key) {
            return known;
        }
        let level = self.forest.level(within);
        let mut edges = Vec::new();
        for position in self.forest.span(within) {
            let (value, allowed) = self.forest.edge(position);
            let below = self.before(mask, allowed, self.forest.child(targets, value));
            self.forest.add(&mut edges, value, below);
            for position in self.relations.starts(level, value) {
                if let Some(step) = self.allowed_start(mask, position) {
                    let sources = self.preimage(
                        allowed,
                        self.forest.child(targets, step.to),
                        step.rest,
                        None,
                    );
                    self.forest.add(&mut edges, value, sources);
                }
            }
        }
        let result = self.forest.make(level, &edges);
        self.forest.remember(key, result)
    }
}
