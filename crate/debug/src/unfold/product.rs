//! Copies a graph once for each state of the monitor that matters, and once for each fate that is
//! settled.

use super::graph::{Arc, Block, Fate, Fork, Graph, Kind, RED, UNDECIDED, WIRE, arc};
use super::monitor::Monitor;
use super::race::order_race;
use super::reduce::spread;
use super::words::Words;
use faultline_bpmn::Model;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The monitor's state where a run leaves a part or stops in it, and whether it is stuck.
pub type Outcome = (usize, bool);
/// Gives outcomes the same fate if they need not be told apart.
pub type Fates<'a> = &'a dyn Fn(Outcome) -> Fate;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Copy {
    Settled(Fate),
    /// The monitor's state on arrival.
    Open(usize),
}

pub struct Unfolder<'a> {
    pub model: &'a Model,
    pub monitor: &'a Monitor,
    /// Whether races in tangles are ordered, which takes a check of the result, or always
    /// interleaved.
    pub orders_tangles: bool,
    /// The most leaves that a result may have.
    pub most: usize,
    /// Whether some part can run forever.
    pub met_endless: bool,
    pub outcomes: FxHashMap<(Kind, usize), BTreeSet<Outcome>>,
}

impl Unfolder<'_> {
    /// The same runs, in a graph where only choices change the fate. Every vertex has its fate.
    pub fn unfold(&mut self, graph: &Graph, state: usize, fates: Fates) -> Option<Graph> {
        let settled = self.settle(graph, state, fates)?;
        let copy_of = |at: usize, state: usize| {
            settled
                .get(&(at, state))
                .map_or(Copy::Open(state), |&it| Copy::Settled(it))
        };
        let mut result = Graph::line([]);
        let (mut made, mut open) = (FxHashMap::default(), Vec::new());
        let mut place = |result: &mut Graph, open: &mut Vec<_>, at: usize, copy: Copy| {
            *made.entry((at, copy)).or_insert_with(|| {
                open.push((result.0.len(), at, copy));
                result.add(WIRE, [])
            })
        };
        result.0[0].arcs = vec![arc(place(&mut result, &mut open, 0, copy_of(0, state)))];
        while let Some((new, at, copy)) = open.pop() {
            let vertex = &graph.0[at];
            result.0[new].fate = Some(if let Copy::Settled(fate) = copy {
                fate
            } else {
                UNDECIDED
            });
            if let (Kind::Block(block), Copy::Open(state)) = (&vertex.kind, copy) {
                let (way, outcomes) = (vertex.arcs[0], self.outcomes(&vertex.kind, state)?);
                let next = |(state, stuck)| {
                    if stuck {
                        Copy::Settled(fates((state, true)))
                    } else {
                        copy_of(way.to, state)
                    }
                };
                let nexts: IndexSet<Copy> = outcomes.iter().map(|&outcome| next(outcome)).collect();
                let first = result.append(&if nexts.len() > 1 {
                    self.split(block, state, &|outcome| {
                        nexts
                            .get_index_of(&next(outcome))
                            .map_or(UNDECIDED, |it| it as Fate)
                    })?
                } else {
                    let mut whole = Graph::line([vertex.kind.clone()]);
                    whole.0[2].fate = Some(0);
                    whole
                });
                for index in first..result.0.len() {
                    let next = result.0[index]
                        .fate
                        .take()
                        .and_then(|fate| nexts.get_index(fate as usize))
                        .copied();
                    match (&result.0[index].kind, next) {
                        (Kind::Stuck(_), Some(Copy::Settled(fate))) => {
                            result.0[index].fate = Some(fate)
                        }
                        (Kind::Exit, Some(next)) => {
                            let to = place(&mut result, &mut open, way.to, next);
                            (result.0[index].kind, result.0[index].arcs) =
                                (WIRE, vec![Arc { to, ..way }]);
                        }
                        _ => {}
                    }
                }
                result.0[new].arcs = vec![arc(first)];
                continue;
            }
            result.0[new].kind = vertex.kind.clone();
            for way in &vertex.arcs {
                let next = if let Copy::Open(state) = copy {
                    copy_of(way.to, self.after(&vertex.kind, way, state))
                } else {
                    copy
                };
                let to = place(&mut result, &mut open, way.to, next);
                result.0[new].arcs.push(Arc { to, ..*way });
            }
        }
        Some(result.folded()).filter(|result| result.size() <= self.most)
    }

    fn after(&self, kind: &Kind, way: &Arc, state: usize) -> usize {
        match kind {
            Kind::Leaf(leaf) if way.via.is_none() => self.monitor.after(state, leaf.node),
            _ => state,
        }
    }

    /// The fate of each vertex and monitor state from which all runs have the same one.
    fn settle(
        &mut self,
        graph: &Graph,
        state: usize,
        fates: Fates,
    ) -> Option<FxHashMap<(usize, usize), Fate>> {
        // An arrival at no vertex stands for getting stuck inside a block.
        let mut arrivals = IndexSet::from([(Some(0), state)]);
        let (mut successors, mut seeds) = (Vec::new(), Vec::new());
        while let Some(&(at, state)) = arrivals.get_index(successors.len()) {
            let vertex = at
                .map(|at: usize| &graph.0[at])
                .filter(|vertex| !vertex.arcs.is_empty());
            seeds.push(
                vertex
                    .is_none()
                    .then(|| fates((state, at.is_none_or(|at| graph.0[at].kind != Kind::Exit)))),
            );
            let next: Vec<(Option<usize>, usize)> = match vertex {
                Some(vertex) if matches!(vertex.kind, Kind::Block(_)) => {
                    let outcomes = self.outcomes(&vertex.kind, state)?.into_iter();
                    outcomes
                        .map(|(state, stuck)| ((!stuck).then_some(vertex.arcs[0].to), state))
                        .collect()
                }
                Some(vertex) => vertex
                    .arcs
                    .iter()
                    .map(|way| (Some(way.to), self.after(&vertex.kind, way, state)))
                    .collect(),
                None => Vec::new(),
            };
            successors.push(
                next.into_iter()
                    .map(|next| arrivals.insert_full(next).0)
                    .collect(),
            );
        }
        for (index, _) in spread(&successors, &seeds)
            .iter()
            .enumerate()
            .filter(|(_, fate)| fate.is_none())
        {
            seeds[index] = Some(if self.monitor.is_hopeless(arrivals[index].1) {
                RED
            } else {
                UNDECIDED
            });
            self.met_endless = true;
        }
        let all = arrivals.into_iter().zip(spread(&successors, &seeds));
        Some(
            all.filter_map(|((at, state), fate)| {
                Some(((at?, state), fate.filter(|&it| it != UNDECIDED)?))
            })
            .collect(),
        )
    }

    fn outcomes(&mut self, kind: &Kind, state: usize) -> Option<BTreeSet<Outcome>> {
        let seen = self.monitor.seen(state, &kind.leaves());
        if seen.is_empty() && !(self.monitor.minds_deadlock() && kind.any(&mut Kind::may_stick)) {
            return Some(BTreeSet::from([(state, false)]));
        }
        let key = (kind.clone(), state);
        if !self.outcomes.contains_key(&key) {
            let words = Words::of_graph(self.model, &Graph::line([kind.clone()]), &|leaf| {
                seen.contains(&leaf.node)
            })?;
            self.outcomes.insert(
                key.clone(),
                words.fold(state, |state, leaf| self.monitor.after(state, leaf.node)),
            );
        }
        self.outcomes.get(&key).cloned()
    }

    /// A block whose runs have several fates, as a graph with exits for each.
    fn split(&mut self, block: &std::rc::Rc<Block>, state: usize, fates: Fates) -> Option<Graph> {
        let kind = Kind::Block(block.clone());
        let seen = self.monitor.seen(state, &kind.leaves());
        let is_seen = |graph: &&Graph| {
            graph.any(&mut |it| matches!(it, Kind::Leaf(leaf) if seen.contains(&leaf.node)))
        };
        let whole = match &**block {
            Block::Group(inner, _) => return self.unfold(inner, state, fates),
            Block::Scope(node, body) => {
                let parts = by_fate(&self.unfold(body, state, fates)?);
                return Some(alternatives(
                    parts.map(|(part, fate)| (Block::Scope(*node, part).into(), fate)),
                ));
            }
            Block::Fork(fork)
                if fork.branches.iter().filter(is_seen).count() < fork.branches.len().max(2) =>
            {
                self.split_fork(fork, &is_seen, state, fates)
            }
            _ if kind.any(&mut Kind::is_tangle) && !self.orders_tangles => None,
            _ => order_race(self, &kind, state, fates),
        };
        // Writing out every interleaving is exponential, so it is tried only where it may be
        // smaller.
        let size = kind.leaves().len();
        let is_small = whole
            .as_ref()
            .is_none_or(|whole| size <= 8 && (size <= 3 || whole.size() > 2 * size));
        let shown = |leaf: super::graph::Leaf| {
            self.model.nodes[leaf.node].activity().is_some() || seen.contains(&leaf.node)
        };
        let words = is_small
            .then(|| Words::of_graph(self.model, &Graph::line([kind.clone()]), &shown))
            .flatten();
        let interleaved =
            words.and_then(|words| self.unfold(&words.interleaved(&|_| None)?, state, fates));
        interleaved.into_iter().chain(whole).min_by_key(Graph::size)
    }

    /// Splits the branches that the rule sees, and copies the others once for each fate.
    fn split_fork(
        &mut self,
        fork: &Fork,
        is_seen: &dyn Fn(&&Graph) -> bool,
        state: usize,
        fates: Fates,
    ) -> Option<Graph> {
        let (seen, unseen): (Vec<&Graph>, Vec<&Graph>) = fork.branches.iter().partition(is_seen);
        let (position, unseen) = (
            fork.branches.iter().position(|it| is_seen(&it))?,
            Vec::from_iter(unseen.into_iter().cloned()),
        );
        let inner = match seen[..] {
            [only] => only.clone(),
            _ => Graph::line([fork.with_branches(seen.into_iter().cloned().collect())]),
        };
        let mut unmoved =
            Some(fates((state, false))).filter(|_| fork.split.inclusive && !unseen.is_empty());
        let mut variants: Vec<(Kind, Fate)> = Vec::new();
        for (part, fate) in by_fate(&self.unfold(&inner, state, fates)?) {
            if fork.split.inclusive && unmoved.take_if(|unmoved| *unmoved == fate).is_none() {
                variants.push((fork.with_certain(part, &unseen), fate));
            } else {
                let mut branches = unseen.clone();
                branches.insert(position, part);
                variants.push((fork.with_branches(branches), fate));
            }
        }
        variants.extend(unmoved.map(|fate| (fork.with_branches(unseen), fate)));
        Some(alternatives(variants.into_iter()))
    }
}

/// For each fate, the runs that have it.
fn by_fate(graph: &Graph) -> impl Iterator<Item = (Graph, Fate)> + use<> {
    let fates: BTreeSet<Fate> = graph
        .0
        .iter()
        .filter(|it| it.kind == Kind::Exit)
        .filter_map(|it| it.fate)
        .collect();
    let parts = fates
        .into_iter()
        .filter_map(|fate| Some((graph.trimmed(|_, exit| exit.fate == Some(fate))?, fate)));
    parts.collect::<Vec<_>>().into_iter()
}

/// A choice of one of these, each followed by an exit with its fate.
pub fn alternatives(variants: impl Iterator<Item = (Kind, Fate)>) -> Graph {
    let mut graph = Graph::choice([]);
    for (kind, fate) in variants {
        let exit = graph.add(Kind::Exit, []);
        graph.0[exit].fate = Some(fate);
        let way = Arc {
            winner: super::race::winner(&kind),
            ..arc(graph.add(kind, [arc(exit)]))
        };
        graph.0[0].arcs.push(way);
    }
    graph
}
