//! Which inputs of an inclusive join the token at each node is bound for.
//!
//! Those are the inputs that it reaches along flows and links. A boundary event is a way that the
//! token may never take, so an input that lies behind one counts only for a token that has no other
//! way to the join.

use super::shape::Shape;
use crate::NodeId;
use index_vec::IndexVec;

/// Positions among a join's incoming flows.
pub type Inputs = Vec<usize>;

/// Scratch space, kept between joins so that each costs only what it visits.
#[derive(Default)]
pub struct Upstream {
    /// The number of the last search that visited each node.
    visited: IndexVec<NodeId, u32>,
    counts: IndexVec<NodeId, Counts>,
    searches: u32,
}

/// How many inputs a node reaches.
#[derive(Clone, Copy, Default)]
struct Counts {
    directly: usize,
    by_events: usize,
}

impl Upstream {
    /// The nodes that are bound for some but not all of the join's incoming flows. A token that is
    /// bound for all of them never holds the join back, since one is filled.
    pub fn of(&mut self, shape: &Shape<'_>, join: NodeId) -> Vec<(NodeId, Inputs)> {
        let model = shape.model;
        self.visited.resize(model.nodes.len(), 0);
        self.counts.resize(model.nodes.len(), Counts::default());
        let inputs = &model.nodes[join].incoming;
        let (mut direct, mut indirect) = (Vec::new(), Vec::new());
        for (input, &flow) in inputs.iter().enumerate() {
            self.searches += 1;
            self.visited[join] = self.searches;
            let (along_flows, mut hosts) = self.back_from(shape, vec![model.flows[flow].source]);
            for node in along_flows {
                self.counts[node].directly += 1;
                direct.push((node, input));
            }
            while !hosts.is_empty() {
                let further;
                (further, hosts) = self.back_from(shape, hosts);
                for node in further {
                    self.counts[node].by_events += 1;
                    indirect.push((node, input));
                }
            }
        }
        let counts = &self.counts;
        let directly = direct
            .iter()
            .filter(|&&(node, _)| counts[node].directly < inputs.len());
        let by_events = indirect.iter().filter(|&&(node, _)| {
            counts[node].directly == 0 && counts[node].by_events < inputs.len()
        });
        let mut partial: Vec<_> = directly.chain(by_events).collect();
        partial.sort_unstable();
        let by_node = partial
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|&&(_, input)| input).collect()));
        let result = by_node.collect();
        for &(node, _) in direct.iter().chain(&indirect) {
            self.counts[node] = Counts::default();
        }
        result
    }

    /// The new nodes that lead to these along flows and links, and the activities whose boundary
    /// events are among them.
    fn back_from(
        &mut self,
        shape: &Shape<'_>,
        mut open: Vec<NodeId>,
    ) -> (Vec<NodeId>, Vec<NodeId>) {
        let (model, mut found, mut hosts) = (shape.model, Vec::new(), Vec::new());
        while let Some(node) = open.pop() {
            if std::mem::replace(&mut self.visited[node], self.searches) != self.searches {
                found.push(node);
                open.extend(model.sources(node));
                for source in shape.paths.flowless_predecessors(node) {
                    if model.nodes[source].activity().is_some() {
                        hosts.push(source)
                    } else {
                        open.push(source)
                    }
                }
            }
        }
        (found, hosts)
    }
}
