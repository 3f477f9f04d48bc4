//! Which states have which steps.

use super::forest::{EMPTY, FULL, Key, Node, Operation};
use super::forward::Saturation;
use super::relation::{IDENTITY, LevelMove, Relation};
use crate::engine::{StepFilter, StepSummary};
use crate::net::{PlaceId, Role, TransitionId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The work of visiting a pair of nodes.
const PAIR_WORK: usize = 4;

impl Saturation {
    /// The node with each child replaced, cached under `key`.
    fn mapped(
        &mut self,
        key: Key,
        node: Node,
        mut replace: impl FnMut(&mut Self, u32, u32, Node) -> Node,
    ) -> Node {
        if let Some(known) = self.forest.known(key) {
            return known;
        }
        let level = self.forest.level(node);
        let mut edges = Vec::new();
        for position in self.forest.span(node) {
            let (value, child) = self.forest.edge(position);
            let child = replace(self, level, value, child);
            if child != EMPTY {
                edges.push((value, child));
            }
        }
        let result = self.forest.make(level, &edges);
        self.forest.remember(key, result)
    }

    /// The states in which the relation has no step, not even one that overfills a place.
    pub fn disabled(&mut self, node: Node, relation: Relation) -> Node {
        if relation == IDENTITY || node == EMPTY {
            return EMPTY;
        }
        let key = (Operation::Disabled, node, relation, 0);
        self.mapped(key, node, |this, level, value, mut states| {
            for position in this.relations.moves(relation, level, value) {
                states = this.disabled(states, this.relations.get(position).rest);
            }
            states
        })
    }

    pub fn terminal(&mut self, node: Node) -> Node {
        if node <= FULL {
            return node;
        }
        let key = (Operation::Terminal, node, 0, 0);
        self.mapped(key, node, |this, level, value, child| {
            let starts = this.relations.starts(level, value);
            let rest_of = |this: &Self, position| this.relations.start(position).1.rest;
            if starts
                .clone()
                .any(|position| rest_of(this, position) == IDENTITY)
            {
                return EMPTY;
            }
            let mut states = this.terminal(child);
            for position in starts {
                states = this.disabled(states, rest_of(this, position));
            }
            states
        })
    }

    /// The states with a step that overfills a place with this role: a step of `relation`, or of
    /// any transition. `witness` gets such a place.
    pub fn overflowing(
        &mut self,
        node: Node,
        relation: Option<Relation>,
        role: Role,
        witness: &mut Option<PlaceId>,
    ) -> Node {
        if node <= FULL || relation == Some(IDENTITY) {
            return EMPTY;
        }
        let key = (
            Operation::Overflowing,
            node,
            relation.unwrap_or(IDENTITY),
            role as u32,
        );
        self.mapped(key, node, |this, level, value, child| {
            let mut found = EMPTY;
            let positions = match relation {
                Some(relation) => this.relations.moves(relation, level, value),
                None => {
                    found = this.overflowing(child, None, role, witness);
                    this.relations.starts(level, value)
                }
            };
            for position in positions {
                let step = match relation {
                    Some(_) => this.relations.get(position),
                    None => this.relations.start(position).1,
                };
                let more = this.overflowing_by(step, child, role, witness);
                found = this.forest.union(found, more);
            }
            found
        })
    }

    /// The states of `below` in which a step that begins with this move overfills such a place.
    fn overflowing_by(
        &mut self,
        step: LevelMove,
        below: Node,
        role: Role,
        witness: &mut Option<PlaceId>,
    ) -> Node {
        match step.overfills {
            Some(place) if self.relations.net.places[place].role == role => {
                let disabled = self.disabled(below, step.rest);
                if disabled != below {
                    witness.get_or_insert(place);
                }
                self.forest.difference(below, disabled)
            }
            _ => self.overflowing(below, Some(step.rest), role, witness),
        }
    }

    /// Whether the relation takes a state of `sources` to one of `targets`.
    fn meets(&mut self, sources: Node, targets: Node, relation: Relation) -> bool {
        if sources == EMPTY || targets == EMPTY {
            return false;
        }
        if relation == IDENTITY && sources == targets {
            return true;
        }
        let key = (Operation::Meets, sources, targets, relation);
        if let Some(known) = self.forest.known(key) {
            return known == FULL;
        }
        let level = self.forest.level(sources);
        let meets = self.forest.span(sources).any(|position| {
            let (value, child) = self.forest.edge(position);
            self.relations
                .moves(relation, level, value)
                .any(|at| self.meets_by(self.relations.get(at), child, targets))
        });
        self.forest.remember(key, Node::from(meets)) == FULL
    }

    fn meets_by(&mut self, step: LevelMove, below: Node, targets: Node) -> bool {
        step.overfills.is_none()
            && self.meets(below, self.forest.child(targets, step.to), step.rest)
    }

    /// Walks the pairs of nodes that one path reaches in both sets, and tries there the transitions
    /// that start there. So each is followed only over its own span, where an image per transition
    /// would cover all levels.
    pub fn steps_between(&mut self, sources: Node, targets: Node) -> StepSummary {
        let net = self.relations.net.clone();
        let mut steps = StepSummary::none(&net);
        let mut unseen_picks = FxHashMap::default();
        let mut open = vec![(sources, targets)];
        let mut seen = FxHashSet::default();
        while let Some((sources, targets)) = open.pop()
            && !self.forest.has_failed()
        {
            if sources <= FULL || targets == EMPTY || !seen.insert((sources, targets)) {
                continue;
            }
            self.forest.spend(PAIR_WORK);
            let level = self.forest.level(sources);
            for position in self.forest.span(sources) {
                let (value, child) = self.forest.edge(position);
                open.push((child, self.forest.child(targets, value)));
                for position in self.relations.starts(level, value) {
                    let (id, step) = self.relations.start(position);
                    if steps.has_all_of(&net, id) || !self.meets_by(step, child, targets) {
                        continue;
                    }
                    steps.fired.insert(id.index());
                    let unseen = unseen_picks
                        .entry(id)
                        .or_insert_with(|| self.picking_relations(id));
                    unseen.retain(|&(place, relation)| {
                        let is_picked = self.meets(sources, targets, relation);
                        if is_picked {
                            steps.picked.insert(place.index());
                        }
                        !is_picked
                    });
                }
            }
        }
        steps
    }

    /// For each place of the transition's branching, the relation of the steps that pick it.
    fn picking_relations(&mut self, transition: TransitionId) -> Vec<(PlaceId, Relation)> {
        let net = self.relations.net.clone();
        let mut relations = Vec::new();
        for place in net.transitions[transition].branch_places() {
            let picking = StepFilter {
                with: vec![place],
                ..StepFilter::any(transition)
            };
            if let Some(relation) = self.relations.of_steps(&picking) {
                relations.push((place, relation));
            }
        }
        relations
    }
}
