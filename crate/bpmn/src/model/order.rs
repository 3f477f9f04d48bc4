//! Puts the nodes and flows of a model into an order that follows its flows, whatever their order
//! in the file.
//!
//! Searches, explanations and fixes break ties by this order, so two files that differ only in the
//! order of their XML get the same results. It is the reverse postorder of a depth-first search.
//! Siblings are told apart by name and type, then by their neighbors (color refinement, after
//! Weisfeiler and Leman), and only then by id.

use super::*;
use crate::structure::drawn_successors;
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

/// How far from a node its neighbors still tell it from another.
const REFINEMENTS: usize = 3;

/// The position of each node's key among the distinct keys.
fn ranks<K: Ord>(model: &Model, key: impl Fn(NodeId) -> K) -> IndexVec<NodeId, usize> {
    let mut keyed: Vec<(K, NodeId)> = model
        .nodes
        .indices()
        .map(|node| (key(node), node))
        .collect();
    keyed.sort_unstable();
    let mut ranks = index_vec::index_vec![0; keyed.len()];
    for (rank, same) in keyed.chunk_by(|a, b| a.0 == b.0).enumerate() {
        for &(_, node) in same {
            ranks[node] = rank;
        }
    }
    ranks
}

fn distinct_ranks(model: &Model) -> IndexVec<NodeId, usize> {
    let mut known = ranks(model, |node| {
        (&model.nodes[node].name, &model.nodes[node].tag)
    });
    for _ in 0..REFINEMENTS {
        if known
            .iter()
            .max()
            .is_none_or(|&most| most + 1 == known.len())
        {
            return known;
        }
        let sorted = |nodes: &mut dyn Iterator<Item = NodeId>| {
            let mut ranks: Vec<usize> = nodes.map(|node| known[node]).collect();
            ranks.sort_unstable();
            ranks
        };
        known = ranks(model, |node| {
            let mut sources = model.sources(node);
            let mut inside = model.nodes[node].children.iter().copied();
            (
                known[node],
                sorted(&mut next(model, node)),
                sorted(&mut sources),
                sorted(&mut inside),
            )
        });
    }
    ranks(model, |node| (known[node], &model.nodes[node].id))
}

/// The siblings that get their token from this node.
fn next(model: &Model, id: NodeId) -> impl Iterator<Item = NodeId> {
    drawn_successors(model, id)
        .filter(move |&next| model.nodes[next].is_sibling_of(&model.nodes[id]))
}

struct Sorter<'a> {
    model: &'a Model,
    ranks: IndexVec<NodeId, usize>,
    seen: FixedBitSet,
    order: Vec<NodeId>,
}

impl Sorter<'_> {
    fn scope(&mut self, nodes: &[NodeId]) {
        let model = self.model;
        let mut roots = nodes.to_vec();
        roots.sort_by_key(|&id| {
            let node = &model.nodes[id];
            let is_led_to = !node.incoming.is_empty() || node.is_boundary_event();
            (!node.is_start_event(), is_led_to, self.ranks[id])
        });
        for root in roots {
            for node in self.postorder(root).into_iter().rev() {
                self.order.push(node);
                self.scope(&model.nodes[node].children);
            }
        }
    }

    fn postorder(&mut self, root: NodeId) -> Vec<NodeId> {
        let (mut finished, mut path): (_, Vec<(NodeId, Vec<NodeId>)>) = (Vec::new(), Vec::new());
        let mut entering = Some(root);
        loop {
            if let Some(node) = entering.filter(|node| !self.seen.put(node.index())) {
                let mut ahead: Vec<NodeId> = next(self.model, node).collect();
                ahead.sort_by_key(|&next| {
                    (
                        self.model.nodes[node].boundaries.contains(&next),
                        self.ranks[next],
                    )
                });
                path.push((node, ahead));
            }
            let Some((node, ahead)) = path.last_mut() else {
                return finished;
            };
            entering = ahead.pop();
            if entering.is_none() {
                finished.push(*node);
                path.pop();
            }
        }
    }
}

/// The items, each at its new position.
pub fn permuted<I: index_vec::Idx, T>(
    items: IndexVec<I, T>,
    new: &IndexVec<I, I>,
) -> IndexVec<I, T> {
    let mut items: Vec<(I, T)> = new.iter().copied().zip(items).collect();
    items.sort_by_cached_key(|(position, _)| *position);
    items.into_iter().map(|(_, item)| item).collect()
}

fn positions<I: index_vec::Idx>(order: &[I]) -> IndexVec<I, I> {
    let mut positions = index_vec::index_vec![I::from_usize(0); order.len()];
    for (position, &item) in order.iter().enumerate() {
        positions[item] = I::from_usize(position);
    }
    positions
}

impl Model {
    /// Returns the new position of each node.
    pub(crate) fn sort(&mut self) -> IndexVec<NodeId, NodeId> {
        let seen = FixedBitSet::with_capacity(self.nodes.len());
        let mut sorter = Sorter {
            model: self,
            ranks: distinct_ranks(self),
            seen,
            order: Vec::new(),
        };
        let mut processes: Vec<&Process> = self.processes.iter().collect();
        processes.sort_by_key(|process| {
            let first = process
                .children
                .iter()
                .map(|&node| sorter.ranks[node])
                .min();
            (
                process.file > 0,
                process.pool.map(|pool| &self.pools[pool].name),
                &process.name,
                first,
            )
        });
        for process in processes {
            sorter.scope(&process.children);
        }
        let new = positions(&sorter.order);
        self.move_nodes(&new);
        self.sort_flows();
        new
    }

    fn move_nodes(&mut self, new: &IndexVec<NodeId, NodeId>) {
        let update = |node: &mut NodeId| *node = new[*node];
        let update_all = |nodes: &mut Vec<NodeId>| {
            nodes.iter_mut().for_each(update);
            nodes.sort_unstable();
        };
        self.nodes = permuted(std::mem::take(&mut self.nodes), new);
        for process in &mut self.processes {
            update_all(&mut process.children);
        }
        for node in &mut self.nodes {
            node.parent.iter_mut().for_each(update);
            update_all(&mut node.children);
            update_all(&mut node.boundaries);
            let NodeKind::Event(event) = &mut node.kind else {
                continue;
            };
            event.handler.iter_mut().for_each(update);
            if let EventPosition::Boundary(Some(host)) = &mut event.position {
                update(host);
            }
            for trigger in &mut event.triggers {
                if let Trigger::Compensate(Some(activity)) = trigger {
                    update(activity);
                }
            }
        }
        for flow in &mut self.flows {
            update(&mut flow.source);
            update(&mut flow.target);
        }
        for end in self
            .message_flows
            .iter_mut()
            .flat_map(|flow| [&mut flow.source, &mut flow.target])
        {
            if let Endpoint::Node(node) = end {
                update(node);
            }
        }
    }

    fn sort_flows(&mut self) {
        let mut order: Vec<FlowId> = self.flows.indices().collect();
        order.sort_by_key(|&flow| {
            let Flow {
                source,
                target,
                name,
                condition,
                id,
            } = &self.flows[flow];
            (source, target, name, condition, id)
        });
        let new = positions(&order);
        self.flows = permuted(std::mem::take(&mut self.flows), &new);
        for node in &mut self.nodes {
            let flows = node
                .incoming
                .iter_mut()
                .chain(&mut node.outgoing)
                .chain(&mut node.default);
            for flow in flows {
                *flow = new[*flow];
            }
            node.incoming.sort_unstable();
            node.outgoing.sort_unstable();
        }
        let pools = &self.pools;
        let end = |end| match end {
            Endpoint::Node(node) => (Some(node), String::new()),
            Endpoint::Pool(pool) => (None, pools[pool].name.clone()),
        };
        self.message_flows.raw.sort_by_cached_key(|flow| {
            (
                end(flow.source),
                end(flow.target),
                flow.name.clone(),
                flow.id.clone(),
            )
        });
    }
}
