//! Tells nodes of one name apart. A sentence about "Check" would be false of the other "Check".

use super::{Model, Node, NodeId};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

/// How many ways there are to place a node.
const PLACINGS: usize = 5;

impl Model {
    /// The [`Model::phrase`] of each node, followed by its place where another node has the same.
    pub fn distinct_phrases(&self) -> IndexVec<NodeId, String> {
        let mut phrases: IndexVec<NodeId, String> =
            self.nodes.indices().map(|id| self.phrase(id)).collect();
        let mut groups: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
        // The copies that are drawn for a source text stand for one activity.
        let is_own =
            |node: &Node| !node.name.is_empty() && !self.source_map.origins.contains_key(&node.id);
        for (id, _) in self
            .nodes
            .iter_enumerated()
            .filter(|(_, node)| is_own(node))
        {
            groups.entry(phrases[id].clone()).or_default().push(id);
        }
        for group in groups.values().filter(|group| group.len() > 1) {
            let placings: Vec<_> = group
                .iter()
                .map(|&id| self.placings(&self.nodes[id]))
                .collect();
            let mut uses: FxHashMap<&String, usize> = FxHashMap::default();
            for placing in placings.iter().flatten().flatten() {
                *uses.entry(placing).or_default() += 1;
            }
            for (index, (&id, own)) in group.iter().zip(&placings).enumerate() {
                let telling = own
                    .iter()
                    .flatten()
                    .find(|placing| uses[placing] == 1)
                    .cloned();
                let place = telling.unwrap_or_else(|| format!("{} of {}", index + 1, group.len()));
                phrases[id] += &format!(" ({place})");
            }
        }
        phrases
    }

    /// The most telling first.
    fn placings(&self, node: &Node) -> [Option<String>; PLACINGS] {
        let process = &self.processes[node.process];
        let pool = process
            .pool
            .map_or(&process.name, |pool| &self.pools[pool].name);
        let names = [
            ("in", Some(pool.as_str())),
            (
                "in",
                node.parent.map(|parent| self.nodes[parent].name.as_str()),
            ),
            ("in", node.lane.map(|lane| self.lanes[lane].name.as_str())),
            ("after", self.landmark_before(node).map(|(_, name)| name)),
            ("before", self.landmark_after(node).map(|(_, name)| name)),
        ];
        names.map(|(word, name)| {
            name.filter(|name| !name.is_empty())
                .map(|name| format!("{word} \"{name}\""))
        })
    }
}
