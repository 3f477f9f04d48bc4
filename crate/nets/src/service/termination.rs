//! Removes the nodes with a state from which no final state can be reached. That is a property of
//! each state of the composition and not of a node, so there is a bit for each.

use super::graph::{Fall, KnowledgeGraph, needed};
use super::interface::{EventId, EventKind};
use super::knowledge::{Bag, Entry, Observer, Situation};
use faultline_check::engine::Bounded;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// Where a partner may count as finished.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Wherever the service may be final. The partner may have to go on listening there.
    Rests,
    /// Only where it can leave for good, as a BPMN process does.
    Leaves,
}

pub type Edges = FxHashSet<(u32, EventId)>;

/// What final states are reached by. It makes a partner by itself.
#[derive(Default)]
pub struct Used {
    pub edges: Edges,
    /// The nodes in which the partner counts as finished.
    pub exits: FxHashSet<u32>,
}

/// The states of one node, in a row.
struct Row<'a> {
    entries: &'a [Entry],
    /// The first bit of each entry, and the end of the last.
    firsts: Vec<usize>,
}

struct Marking<'a> {
    graph: &'a KnowledgeGraph,
    observer: &'a mut Observer,
    ending: Ending,
    first_bits: Vec<usize>,
    good: FixedBitSet,
    /// By node: how many of its states are not known to be good.
    missing: Vec<usize>,
    used: Used,
    open: Vec<Situation>,
}

pub fn remove_endless(
    graph: &mut KnowledgeGraph,
    observer: &mut Observer,
    ending: Ending,
) -> Bounded<Used> {
    let sources = graph.reversed();
    loop {
        let survivors = graph.survivors();
        let mut marking = Marking::new(graph, observer, ending, &survivors)?;
        let mut open: VecDeque<u32> = survivors.iter().rev().copied().collect();
        let mut waiting = FixedBitSet::with_capacity(marking.missing.len());
        waiting.extend(open.iter().map(|&node| node as usize));
        while let Some(node) = open.pop_front() {
            waiting.remove(node as usize);
            if marking.improve(node)? {
                let lacks = |&source: &u32| {
                    marking.missing[source as usize] > 0 && !waiting.put(source as usize)
                };
                open.extend(sources(node).into_iter().filter(lacks));
            }
        }
        let failing: Vec<(u32, Situation)> = survivors
            .iter()
            .filter_map(|&it| Some((it, marking.bad(it)?)))
            .collect();
        if failing.is_empty() {
            return Ok(marking.used);
        }
        failing
            .into_iter()
            .for_each(|(node, at)| graph.fall(node, Fall::Endless(at)));
    }
}

impl<'a> Marking<'a> {
    fn new(
        graph: &'a KnowledgeGraph,
        observer: &'a mut Observer,
        ending: Ending,
        nodes: &[u32],
    ) -> Bounded<Self> {
        let count = graph.nodes.count() as usize;
        let (mut first_bits, mut missing, mut bits) = (vec![0; count], vec![0; count], 0usize);
        for &node in nodes {
            let knowledge = graph.nodes.get(node);
            let states: usize = knowledge
                .iter()
                .map(|entry| observer.sets.members(entry.set).len())
                .sum();
            (first_bits[node as usize], bits) = (bits, bits.saturating_add(states));
            missing[node as usize] = if observer.is_doubtful(knowledge) {
                0
            } else {
                states
            };
        }
        observer.hold(count, (graph.bytes() + 48 * count).saturating_add(bits / 8))?;
        let (good, used, open) = (
            FixedBitSet::with_capacity(bits),
            Used::default(),
            Vec::new(),
        );
        Ok(Self {
            graph,
            observer,
            ending,
            first_bits,
            good,
            missing,
            used,
            open,
        })
    }

    fn row(&self, node: u32) -> Row<'a> {
        let (entries, mut firsts) = (
            self.graph.nodes.get(node),
            vec![self.first_bits[node as usize]],
        );
        entries.iter().for_each(|it| {
            firsts.push(firsts[firsts.len() - 1] + self.observer.sets.members(it.set).len())
        });
        Row { entries, firsts }
    }

    fn bit(&self, row: &Row, Situation { state, bag }: Situation) -> Option<usize> {
        let at = row
            .entries
            .binary_search_by_key(&bag, |entry| entry.bag)
            .ok()?;
        Some(
            row.firsts[at]
                + self
                    .observer
                    .sets
                    .members(row.entries[at].set)
                    .binary_search(&state)
                    .ok()?,
        )
    }

    /// The states of the row that are not known to be good.
    fn lacking(&self, row: &Row) -> Vec<Situation> {
        let states =
            row.entries
                .iter()
                .zip(&row.firsts)
                .flat_map(|(&Entry { bag, set }, &first)| {
                    (first..)
                        .zip(self.observer.sets.members(set))
                        .map(move |(bit, &state)| (bit, Situation { state, bag }))
                });
        states
            .filter(|&(bit, _)| !self.good.contains(bit))
            .map(|(_, at)| at)
            .collect()
    }

    fn bad(&self, node: u32) -> Option<Situation> {
        (self.missing[node as usize] > 0).then(|| self.lacking(&self.row(node)).pop())?
    }

    /// Marks the states that have become good, and tells whether there are any.
    fn improve(&mut self, node: u32) -> Bounded<bool> {
        let (before, row) = (self.missing[node as usize], self.row(node));
        let bits = row.firsts[0]..row.firsts[row.entries.len()];
        if before == bits.len() && self.observer.may_be_final(row.entries) {
            self.open = self.lacking(&row);
            self.open
                .retain(|at| at.bag == 0 && self.observer.inner.is_final(at.state));
            self.spread(node, &row)?;
            if self.ending == Ending::Leaves && self.missing[node as usize] > 0 {
                self.good.remove_range(bits);
                self.missing[node as usize] = before;
            } else {
                self.used.exits.insert(node);
            }
        }
        for (event, target) in self.edges_by_need(node) {
            if self.missing[node as usize] == 0 {
                break;
            }
            if self.observer.service.kind(event) == EventKind::Send
                && self.missing[target as usize] == 0
            {
                self.used.edges.insert((node, event));
                self.missing[node as usize] = 0;
                break;
            }
            let beyond = self.row(target);
            for at in self.lacking(&row) {
                if self.leads_on(at, event, target, &beyond) {
                    self.open.push(at);
                }
            }
            self.observer.spend(self.missing[node as usize])?;
            self.used
                .edges
                .extend((!self.open.is_empty()).then_some((node, event)));
            self.spread(node, &row)?;
        }
        Ok(self.missing[node as usize] < before)
    }

    /// What the service waits for comes first, so that the used edges make a partner that sends
    /// nothing idly.
    fn edges_by_need(&mut self, node: u32) -> Vec<(EventId, u32)> {
        if self.missing[node as usize] == 0 {
            return Vec::new();
        }
        let needed = needed(&self.observer.stuck(self.graph.nodes.get(node)));
        let mut edges: Vec<(EventId, u32)> = self.graph.edges(node).collect();
        edges.sort_by_key(|(event, _)| !needed.contains(event));
        edges
    }

    fn leads_on(
        &mut self,
        Situation { state, bag }: Situation,
        event: EventId,
        target: u32,
        beyond: &Row,
    ) -> bool {
        let Observer {
            inner,
            service,
            bags,
            ..
        } = &mut *self.observer;
        let moved = |bag: Option<Bag>| Vec::from_iter(bag.map(|bag| Situation { state, bag }));
        let next = match service.kind(event) {
            EventKind::Send => moved(bags.add(bag, event)),
            EventKind::Receive => moved(bags.remove(bag, event)),
            EventKind::Synchronize => (inner
                .targets(state)
                .filter(|&link| inner.exchange(link).meets == Some(event)))
            .filter_map(|link| {
                Some(Situation {
                    state: link.state,
                    bag: bags.after(bag, inner.exchange(link))?.ok()?,
                })
            })
            .collect(),
        };
        let is_good = |at| {
            self.missing[target as usize] == 0
                || self.bit(beyond, at).is_some_and(|it| self.good[it])
        };
        next.into_iter().any(is_good)
    }

    /// Marks the open states, and those from which the service can get to them by itself.
    fn spread(&mut self, node: u32, row: &Row) -> Bounded<()> {
        while let Some(at) = self.open.pop() {
            if self.bit(row, at).is_none_or(|bit| self.good.put(bit)) {
                continue;
            }
            self.missing[node as usize] -= 1;
            let Observer { inner, bags, .. } = &mut *self.observer;
            for &source in inner
                .sources(at.state)
                .iter()
                .filter(|&&source| inner.exchange(source).meets.is_none())
            {
                self.open
                    .extend(
                        bags.before(at.bag, inner.exchange(source))
                            .map(|bag| Situation {
                                state: source.state,
                                bag,
                            }),
                    );
            }
            self.observer.spend(4)?;
        }
        Ok(())
    }
}
