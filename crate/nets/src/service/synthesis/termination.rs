//! Removes the nodes that keep service and partner from weak termination.
//!
//! A state of their composition is a node with one of its situations. It is *coreachable* if a
//! final state can be reached from it. That is a property of each situation and not of a node, so
//! there is a bit for each. A backward search sets the bits. Then every node with a bit that is not
//! set is removed, and the search starts anew, since the paths that it found may have used those
//! nodes.

use super::graph::{Defect, KnowledgeGraph, NodeId};
use crate::service::knowledge::{Knowledge, KnowledgeSpace, Progress, Situation, activated_events};
use crate::service::{EventId, EventKind};
use faultline_base::graph::{Predecessors, Worklist};
use faultline_check::engine::Bounded;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use std::ops::Range;

const BYTES_PER_NODE: usize = 48;
const WORK_PER_SITUATION: usize = 4;

/// Where a partner may count as finished.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Wherever the service may be final. The partner may have to go on listening there.
    MayListen,
    /// Only where the service can finish without it, so that it can end as a BPMN process does.
    ForGood,
}

/// Edges, each by its source and event.
pub type EdgeSet = FxHashSet<(NodeId, EventId)>;

/// The edges by which situations were found coreachable. They make a partner by themselves.
#[derive(Default)]
pub struct Witness {
    pub edges: EdgeSet,
    /// The nodes in which that partner counts as finished.
    pub final_nodes: FxHashSet<NodeId>,
}

pub fn remove_non_terminating(
    graph: &mut KnowledgeGraph,
    space: &mut KnowledgeSpace,
    ending: Ending,
) -> Bounded<Witness> {
    let predecessors = graph.predecessors();
    loop {
        let survivors = graph.survivors();
        let mut search = Coreachability::new(graph, space, ending, &survivors)?;
        search.run(&survivors, &predecessors)?;
        let failing: Vec<(NodeId, Situation)> = survivors
            .iter()
            .filter_map(|&node| Some((node, search.failing_situation(node)?)))
            .collect();
        if failing.is_empty() {
            return Ok(search.witness);
        }
        for (node, situation) in failing {
            graph.remove(node, Defect::NoTermination(situation));
        }
    }
}

/// Where the bits of one node's situations lie.
struct NodeBits<'a> {
    node: NodeId,
    knowledge: &'a Knowledge,
    /// The first bit of each group, and the end of the last.
    offsets: Vec<usize>,
}

impl NodeBits<'_> {
    fn range(&self) -> Range<usize> {
        self.offsets[0]..self.offsets[self.knowledge.len()]
    }
}

struct Coreachability<'a> {
    graph: &'a KnowledgeGraph,
    space: &'a mut KnowledgeSpace,
    ending: Ending,
    /// By node.
    first_bits: Vec<usize>,
    coreachable: FixedBitSet,
    /// By node: how many of its situations are not known to be coreachable. At 0, its bits no
    /// longer matter and need not be set.
    unmarked_counts: Vec<usize>,
    witness: Witness,
    /// Situations of the current node that are coreachable, and still to be marked.
    found: Vec<Situation>,
}

impl<'a> Coreachability<'a> {
    fn new(
        graph: &'a KnowledgeGraph,
        space: &'a mut KnowledgeSpace,
        ending: Ending,
        survivors: &[NodeId],
    ) -> Bounded<Self> {
        let node_count = graph.node_count() as usize;
        let mut first_bits = vec![0; node_count];
        let mut unmarked_counts = vec![0; node_count];
        let mut bit_count = 0usize;
        for &node in survivors {
            let knowledge = graph.knowledge(node);
            let situations = knowledge
                .iter()
                .map(|group| space.members(group.set).len())
                .sum();
            first_bits[node as usize] = bit_count;
            bit_count = bit_count.saturating_add(situations);
            if !space.has_cut_state(knowledge) {
                unmarked_counts[node as usize] = situations;
            }
        }
        let bytes = graph.bytes() + BYTES_PER_NODE * node_count;
        let bytes = bytes.saturating_add(bit_count / u8::BITS as usize);
        space.reserve(Progress {
            nodes: node_count,
            bytes,
        })?;
        Ok(Self {
            graph,
            space,
            ending,
            first_bits,
            coreachable: FixedBitSet::with_capacity(bit_count),
            unmarked_counts,
            witness: Witness::default(),
            found: Vec::new(),
        })
    }

    fn run(&mut self, survivors: &[NodeId], predecessors: &Predecessors<NodeId>) -> Bounded<()> {
        let mut open = Worklist::new(self.unmarked_counts.len(), survivors.iter().rev().copied());
        while let Some(node) = open.pop() {
            if !self.update(node)? {
                continue;
            }
            for &source in predecessors.of(node as usize) {
                if !self.is_done(source) {
                    open.push(source);
                }
            }
        }
        Ok(())
    }

    /// Whether all situations of the node are coreachable.
    fn is_done(&self, node: NodeId) -> bool {
        self.unmarked_counts[node as usize] == 0
    }

    fn failing_situation(&self, node: NodeId) -> Option<Situation> {
        if self.is_done(node) {
            return None;
        }
        self.unmarked(&self.bits_of(node)).pop()
    }

    fn bits_of(&self, node: NodeId) -> NodeBits<'a> {
        let knowledge = self.graph.knowledge(node);
        let mut offset = self.first_bits[node as usize];
        let mut offsets = vec![offset];
        for group in knowledge {
            offset += self.space.members(group.set).len();
            offsets.push(offset);
        }
        NodeBits {
            node,
            knowledge,
            offsets,
        }
    }

    /// `None` if the node does not have the situation.
    fn bit(&self, bits: &NodeBits, Situation { state, bag }: Situation) -> Option<usize> {
        let group = bits
            .knowledge
            .binary_search_by_key(&bag, |group| group.bag)
            .ok()?;
        let states = self.space.members(bits.knowledge[group].set);
        Some(bits.offsets[group] + states.binary_search(&state).ok()?)
    }

    fn unmarked(&self, bits: &NodeBits) -> Vec<Situation> {
        let mut situations = Vec::new();
        for (group, &offset) in bits.knowledge.iter().zip(&bits.offsets) {
            for (bit, &state) in (offset..).zip(self.space.members(group.set)) {
                if !self.coreachable.contains(bit) {
                    situations.push(Situation {
                        state,
                        bag: group.bag,
                    });
                }
            }
        }
        situations
    }

    /// Marks the situations of the node that have become coreachable, and tells whether any has.
    fn update(&mut self, node: NodeId) -> Bounded<bool> {
        let unmarked_before = self.unmarked_counts[node as usize];
        let bits = self.bits_of(node);
        let is_untouched = unmarked_before == bits.range().len();
        if is_untouched && self.space.has_final_situation(bits.knowledge) {
            self.mark_final_situations(&bits)?;
        }
        for (event, target) in self.edges_by_need(node) {
            if self.is_done(node) {
                break;
            }
            self.mark_across_edge(&bits, event, target)?;
        }
        Ok(self.unmarked_counts[node as usize] < unmarked_before)
    }

    /// For a node with no marks yet.
    fn mark_final_situations(&mut self, bits: &NodeBits) -> Bounded<()> {
        self.found = self.unmarked(bits);
        self.found
            .retain(|&situation| self.space.is_final(situation));
        self.mark_found(bits)?;
        if self.ending == Ending::ForGood && !self.is_done(bits.node) {
            // The service may still need the partner, which therefore cannot end here.
            self.coreachable.remove_range(bits.range());
            self.unmarked_counts[bits.node as usize] = bits.range().len();
        } else {
            self.witness.final_nodes.insert(bits.node);
        }
        Ok(())
    }

    /// Activated events come first, so that the witness sends nothing idly.
    fn edges_by_need(&mut self, node: NodeId) -> Vec<(EventId, NodeId)> {
        if self.is_done(node) {
            return Vec::new();
        }
        let stable = self.space.stable_situations(self.graph.knowledge(node));
        let activated = activated_events(&stable);
        let mut edges: Vec<(EventId, NodeId)> = self.graph.edges(node).collect();
        edges.sort_by_key(|(event, _)| !activated.contains(event));
        edges
    }

    fn mark_across_edge(&mut self, bits: &NodeBits, event: EventId, target: NodeId) -> Bounded<()> {
        let node = bits.node;
        // A send is possible in every situation.
        if self.space.service.kind(event) == EventKind::Send && self.is_done(target) {
            self.witness.edges.insert((node, event));
            self.unmarked_counts[node as usize] = 0;
            return Ok(());
        }
        let target_bits = self.bits_of(target);
        for situation in self.unmarked(bits) {
            let successors = self.situations_after(situation, event);
            if successors
                .into_iter()
                .any(|next| self.is_coreachable(&target_bits, next))
            {
                self.found.push(situation);
            }
        }
        self.space.spend(self.unmarked_counts[node as usize])?;
        if !self.found.is_empty() {
            self.witness.edges.insert((node, event));
        }
        self.mark_found(bits)
    }

    fn is_coreachable(&self, bits: &NodeBits, situation: Situation) -> bool {
        self.is_done(bits.node)
            || self
                .bit(bits, situation)
                .is_some_and(|bit| self.coreachable[bit])
    }

    /// Where the partner's event leads, before the service takes any step of its own.
    fn situations_after(&mut self, from: Situation, event: EventId) -> Vec<Situation> {
        let KnowledgeSpace {
            inner,
            service,
            bags,
            ..
        } = &mut *self.space;
        let with_bag = |bag| Situation { bag, ..from };
        match service.kind(event) {
            EventKind::Send => Vec::from_iter(bags.add(from.bag, event).map(with_bag)),
            EventKind::Receive => Vec::from_iter(bags.remove(from.bag, event).map(with_bag)),
            EventKind::Synchronize => {
                let mut successors = Vec::new();
                for &edge in inner.edges(from.state) {
                    let exchange = inner.exchange(edge);
                    if exchange.synchronizes == Some(event)
                        && let Some(Ok(bag)) = bags.after(from.bag, exchange)
                    {
                        successors.push(Situation {
                            state: edge.to,
                            bag,
                        });
                    }
                }
                successors
            }
        }
    }

    /// Marks the found situations, and those from which the service can get to them by itself.
    fn mark_found(&mut self, bits: &NodeBits) -> Bounded<()> {
        while let Some(situation) = self.found.pop() {
            let Some(bit) = self.bit(bits, situation) else {
                continue;
            };
            if self.coreachable.put(bit) {
                continue;
            }
            self.unmarked_counts[bits.node as usize] -= 1;
            let KnowledgeSpace { inner, bags, .. } = &mut *self.space;
            for (exchange, state) in inner.predecessors(situation.state) {
                if exchange.synchronizes.is_none()
                    && let Some(bag) = bags.before(situation.bag, exchange)
                {
                    self.found.push(Situation { state, bag });
                }
            }
            self.space.spend(WORK_PER_SITUATION)?;
        }
        Ok(())
    }
}
