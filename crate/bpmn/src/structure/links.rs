//! Pairs link events, which carry a token across a scope without a flow.

use crate::{Model, Node, NodeId, ProcessId, Trigger};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct LinkEvents {
    /// For each throw, the catches that fit it best, if any does. The first gets its token.
    catches: FxHashMap<NodeId, Vec<NodeId>>,
    /// For each catch, the throws whose tokens it gets.
    throws: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Node {
    pub fn link_name(&self) -> Option<&str> {
        self.triggers().iter().find_map(|trigger| match trigger {
            Trigger::Link(name) => Some(name.as_str()),
            _ => None,
        })
    }
}

impl LinkEvents {
    pub fn among(model: &Model, nodes: impl Iterator<Item = NodeId>) -> Self {
        type Scope = (ProcessId, Option<NodeId>);
        let mut catches_by_scope: FxHashMap<Scope, Vec<(NodeId, &str)>> = FxHashMap::default();
        let mut throws = Vec::new();
        for id in nodes {
            let node = &model.nodes[id];
            let Some(name) = node.link_name() else {
                continue;
            };
            let scope = (node.process, node.parent);
            if node.throws() {
                throws.push((id, name, scope));
            } else {
                catches_by_scope.entry(scope).or_default().push((id, name));
            }
        }
        let mut links = Self::default();
        for (throw, name, scope) in throws {
            let candidates = catches_by_scope.get(&scope).map_or(&[][..], Vec::as_slice);
            let catches = best_fitting(name, candidates);
            if let Some(&catch) = catches.first() {
                links.throws.entry(catch).or_default().push(throw);
                links.catches.insert(throw, catches);
            }
        }
        links
    }

    pub fn catch_of(&self, throw: NodeId) -> Option<NodeId> {
        self.catches.get(&throw).map(|catches| catches[0])
    }

    pub fn throws_to(&self, catch: NodeId) -> &[NodeId] {
        self.throws.get(&catch).map_or(&[], Vec::as_slice)
    }

    /// Whether several catches fit the throw equally well.
    pub fn is_ambiguous(&self, throw: NodeId) -> bool {
        let catches = self.catches.get(&throw);
        catches.is_some_and(|catches| catches.len() > 1)
    }
}

/// The catches with the same name, or else with that name in another case. Where a scope has one
/// catch, and it or the throw has no name, as some tools save them, they belong together too.
fn best_fitting(name: &str, catches: &[(NodeId, &str)]) -> Vec<NodeId> {
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|other| other == name,
        &|other| other.to_lowercase() == name.to_lowercase(),
        &|other| catches.len() == 1 && (other.is_empty() || name.is_empty()),
    ];
    for fits in tests {
        let fitting = catches.iter().filter(|(_, other)| fits(other));
        let fitting: Vec<NodeId> = fitting.map(|&(catch, _)| catch).collect();
        if !fitting.is_empty() {
            return fitting;
        }
    }
    Vec::new()
}
