//! Which states have which steps.

use super::forest::{EMPTY, FULL, Node, Operation};
use super::forward::Engine;
use super::relation::{IDENTITY, Move, Relation};
use crate::engine::{StepFilter, StepSummary};
use crate::net::{PlaceId, Role};
use rustc_hash::{FxHashMap, FxHashSet};

impl Engine {
    /// The node with each child replaced, cached under `key`.
    fn mapped(
        &mut self,
        key: super::forest::Key,
        node: Node,
        mut replace: impl FnMut(&mut Self, u32, u32, Node) -> Node,
    ) -> Node {
        if let Some(known) = self.forest.known(key) {
            return known;
        }
        let (level, mut edges) = (self.forest.level(node), Vec::new());
        for position in self.forest.span(node) {
            let (value, child) = self.forest.edge(position);
            edges.extend(
                Some((value, replace(self, level, value, child))).filter(|edge| edge.1 != EMPTY),
            );
        }
        let result = self.forest.make(level, &edges);
        self.forest.remember(key, result)
    }

    /// The states in which the relation has no step, not even one that overfills a place.
    pub fn disabled(&mut self, node: Node, relation: Relation) -> Node {
        if relation == IDENTITY || node == EMPTY {
            return EMPTY;
        }
        self.mapped(
            (Operation::Disabled, node, relation, 0),
            node,
            |this, level, value, child| {
                this.relations
                    .moves(relation, level, value)
                    .fold(child, |left, at| {
                        this.disabled(left, this.relations.get(at).rest)
                    })
            },
        )
    }

    pub fn terminal(&mut self, node: Node) -> Node {
        if node <= FULL {
            return node;
        }
        self.mapped(
            (Operation::Terminal, node, 0, 0),
            node,
            |this, level, value, child| {
                let starts = this.relations.starts(level, value);
                if starts
                    .clone()
                    .any(|at| this.relations.start(at).1.rest == IDENTITY)
                {
                    return EMPTY;
                }
                starts.fold(this.terminal(child), |left, at| {
                    this.disabled(left, this.relations.start(at).1.rest)
                })
            },
        )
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
        self.mapped(
            (
                Operation::Overflowing,
                node,
                relation.unwrap_or(IDENTITY),
                role as u32,
            ),
            node,
            |this, level, value, child| {
                let (mut found, positions) = match relation {
                    Some(relation) => (EMPTY, this.relations.moves(relation, level, value)),
                    None => (
                        this.overflowing(child, None, role, witness),
                        this.relations.starts(level, value),
                    ),
                };
                for at in positions {
                    let Move {
                        rest, overfills, ..
                    } = if relation.is_some() {
                        this.relations.get(at)
                    } else {
                        this.relations.start(at).1
                    };
                    let more = match overfills
                        .filter(|&place| this.relations.net.places[place].role == role)
                    {
                        Some(place) => {
                            let disabled = this.disabled(child, rest);
                            *witness = witness.or((disabled != child).then_some(place));
                            this.forest.difference(child, disabled)
                        }
                        None => this.overflowing(child, Some(rest), role, witness),
                    };
                    found = this.forest.union(found, more);
                }
                found
            },
        )
    }

    /// Whether the relation takes a state of `sources` to one of `targets`.
    fn meets(&mut self, sources: Node, targets: Node, relation: Relation) -> bool {
        if sources == EMPTY || targets == EMPTY || relation == IDENTITY && sources == targets {
            return sources != EMPTY && targets != EMPTY;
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

    fn meets_by(&mut self, step: Move, below: Node, targets: Node) -> bool {
        step.overfills.is_none()
            && self.meets(below, self.forest.child(targets, step.to), step.rest)
    }

    /// Walks the pairs of nodes that one path reaches in both sets, and tries there the transitions
    /// that start there. So each is followed only over its own span, where an image per transition
    /// would cover all levels.
    pub fn steps_between(&mut self, sources: Node, targets: Node) -> StepSummary {
        let net = self.relations.net.clone();
        let mut steps = StepSummary::none(&net);
        let mut picking: FxHashMap<_, Vec<(PlaceId, Relation)>> = FxHashMap::default();
        let (mut open, mut seen) = (vec![(sources, targets)], FxHashSet::default());
        while let Some((sources, targets)) = open.pop().filter(|_| !self.forest.has_failed()) {
            if sources <= FULL || targets == EMPTY || !seen.insert((sources, targets)) {
                continue;
            }
            self.forest.spend(4);
            let level = self.forest.level(sources);
            for position in self.forest.span(sources) {
                let (value, child) = self.forest.edge(position);
                open.push((child, self.forest.child(targets, value)));
                for (id, step) in self
                    .relations
                    .starts(level, value)
                    .map(|at| self.relations.start(at))
                    .collect::<Vec<_>>()
                {
                    let transition = &net.transitions[id];
                    let has_news = !steps.fired.contains(id.index())
                        || transition
                            .branch_places()
                            .any(|it| !steps.picked.contains(it.index()));
                    if !has_news || !self.meets_by(step, child, targets) {
                        continue;
                    }
                    steps.fired.insert(id.index());
                    let unseen = picking.entry(id).or_insert_with(|| {
                        let picks = |place| {
                            Some((
                                place,
                                self.relations.of_steps(&StepFilter {
                                    with: vec![place],
                                    ..StepFilter::any(id)
                                })?,
                            ))
                        };
                        transition.branch_places().filter_map(picks).collect()
                    });
                    unseen.retain(|&(place, relation)| {
                        let is_picked = self.meets(sources, targets, relation);
                        steps.picked.extend(is_picked.then_some(place.index()));
                        !is_picked
                    });
                }
            }
        }
        steps
    }
}
