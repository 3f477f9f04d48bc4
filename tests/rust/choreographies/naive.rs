//! The definitions, with every state stored and nothing left out.

use faultline_api::Document;
use faultline_check::net::{Label, Net};
use faultline_check::net::{action_name, shown};
use indexmap::IndexSet;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

/// A silent move has the empty name. The start is 0.
#[derive(Default)]
pub struct Graph {
    pub moves: Vec<Vec<(String, usize)>>,
    pub is_final: Vec<bool>,
}

impl Graph {
    /// `None` past `most` states.
    pub fn explore<S: Hash + Eq + Clone>(
        start: S,
        most: usize,
        mut visit: impl FnMut(&S) -> (Vec<(String, S)>, bool),
    ) -> Option<Self> {
        let (mut states, mut graph) = (IndexSet::from([start]), Self::default());
        while let Some(state) = states.get_index(graph.moves.len()) {
            let (moves, is_final) = visit(state);
            graph.moves.push(
                moves
                    .into_iter()
                    .map(|(name, to)| (name, states.insert_full(to).0))
                    .collect(),
            );
            graph.is_final.push(is_final);
            (states.len() <= most).then_some(())?;
        }
        Some(graph)
    }

    pub fn of_net(net: &Net, most: usize, name: impl Fn(&Label) -> Option<String>) -> Option<Self> {
        Self::explore(net.initial.clone(), most, |state| {
            let steps = net.steps(state, usize::MAX).into_iter();
            let moves = steps.map(|it| {
                (
                    name(net.label(&it)).unwrap_or_default(),
                    net.fire(state, &it).unwrap(),
                )
            });
            (moves.collect(), net.is_finished(state))
        })
    }

    pub fn of_tasks(document: &Document, most: usize) -> Option<Self> {
        let net = &document.net;
        Self::of_net(net, most, |label| {
            shown(net, label).map(|it| action_name(net, it))
        })
    }

    pub fn of_events(document: &Document, most: usize) -> Option<Self> {
        let net = &document.net;
        Self::of_net(net, most, |label| {
            net.exchange(label).map(|it| action_name(net, it))
        })
    }

    pub fn of_aut(text: &str) -> Self {
        let (head, lines) = text.split_once('\n').unwrap();
        let count = head
            .trim_end_matches(')')
            .rsplit(", ")
            .next()
            .unwrap()
            .parse()
            .unwrap();
        let mut graph = Self {
            moves: vec![Vec::new(); count],
            is_final: vec![false; count],
        };
        for line in lines.lines() {
            let parts: Vec<&str> = line.trim_matches(['(', ')']).split(", ").collect();
            let name = if parts[1] == "i" {
                ""
            } else {
                parts[1].trim_matches('"')
            };
            graph.moves[parts[0].parse::<usize>().unwrap()]
                .push((name.to_owned(), parts[2].parse().unwrap()));
        }
        graph
    }

    pub fn hiding(&self, is_hidden: impl Fn(&str) -> bool) -> Self {
        let hide = |(name, to): &(String, usize)| {
            (
                if is_hidden(name) {
                    String::new()
                } else {
                    name.clone()
                },
                *to,
            )
        };
        Self {
            moves: self
                .moves
                .iter()
                .map(|it| it.iter().map(hide).collect())
                .collect(),
            is_final: self.is_final.clone(),
        }
    }

    pub fn closure(&self, from: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(from));
        while let Some(state) = open.pop() {
            if found.insert(state) {
                open.extend(
                    self.moves[state]
                        .iter()
                        .filter(|it| it.0.is_empty())
                        .map(|it| it.1),
                );
            }
        }
        found
    }

    pub fn determinized(&self) -> Self {
        let visit = |set: &BTreeSet<usize>| {
            let mut targets: BTreeMap<String, Vec<usize>> = BTreeMap::new();
            for (name, to) in set
                .iter()
                .flat_map(|&it| &self.moves[it])
                .filter(|it| !it.0.is_empty())
            {
                targets.entry(name.clone()).or_default().push(*to);
            }
            let moves = targets
                .into_iter()
                .map(|(name, to)| (name, self.closure(to)))
                .collect();
            (moves, set.iter().any(|&it| self.is_final[it]))
        };
        Self::explore(self.closure([0]), usize::MAX, visit).unwrap()
    }

    pub fn after(&self, state: usize, name: &str) -> Option<usize> {
        self.moves[state]
            .iter()
            .find(|it| it.0 == name)
            .map(|it| it.1)
    }

    /// Of a deterministic graph.
    pub fn has_trace(&self, trace: &[String]) -> bool {
        trace
            .iter()
            .try_fold(0, |state, name| self.after(state, name))
            .is_some()
    }

    /// Whether the deterministic `other` has every trace of this one.
    pub fn is_within(&self, other: &Self) -> bool {
        let mut is_within = true;
        Self::explore((0, 0), usize::MAX, |&(own, theirs)| {
            let moves = self.moves[own].iter().filter_map(|(name, to)| {
                let theirs = if name.is_empty() {
                    Some(theirs)
                } else {
                    other.after(theirs, name)
                };
                is_within &= theirs.is_some();
                Some((String::new(), (*to, theirs?)))
            });
            (moves.collect(), false)
        });
        is_within
    }

    pub fn has_traces_of(&self, other: &Self) -> bool {
        self.is_within(&other.determinized()) && other.is_within(&self.determinized())
    }

    /// How many states of a deterministic graph differ in their futures.
    pub fn classes(&self) -> usize {
        let (mut class, mut count) = (
            Vec::from_iter(self.is_final.iter().map(|&it| usize::from(it))),
            0,
        );
        loop {
            let mut known = IndexSet::new();
            let future = |state: usize| {
                Vec::from_iter(
                    self.moves[state]
                        .iter()
                        .map(|(name, to)| (name, class[*to])),
                )
            };
            class = (0..class.len())
                .map(|state| known.insert_full((class[state], future(state))).0)
                .collect();
            if std::mem::replace(&mut count, known.len()) == count {
                return count;
            }
        }
    }

    /// The greatest branching simulation of this graph by the other, or with `both_ways` the
    /// greatest bisimulation.
    pub fn is_simulated_by(&self, other: &Self, both_ways: bool) -> bool {
        let answers = |own: &Self,
                       other: &Self,
                       (a, b): (usize, usize),
                       related: &dyn Fn(usize, usize) -> bool| {
            own.moves[a].iter().all(|(name, next)| {
                let matches = |via: usize| {
                    other.moves[via]
                        .iter()
                        .any(|it| it.0 == *name && related(*next, it.1))
                };
                name.is_empty() && related(*next, b)
                    || other
                        .closure([b])
                        .into_iter()
                        .any(|via| related(a, via) && matches(via))
            })
        };
        let (mut related, mut is_stable) =
            (vec![vec![true; other.moves.len()]; self.moves.len()], false);
        while !std::mem::replace(&mut is_stable, true) {
            for (a, b) in (0..self.moves.len())
                .rev()
                .flat_map(|a| (0..other.moves.len()).map(move |b| (a, b)))
            {
                let stays = || {
                    answers(self, other, (a, b), &|a, b| related[a][b])
                        && (!both_ways || answers(other, self, (b, a), &|b, a| related[a][b]))
                };
                if related[a][b] && !stays() {
                    (related[a][b], is_stable) = (false, false);
                }
            }
        }
        related[0][0]
    }
}

fn ends(event: &str) -> [&str; 2] {
    let mut parts = event.split('_');
    [(); 2].map(|()| parts.next().unwrap_or_default())
}

pub fn peers_of(whole: &Graph) -> BTreeMap<String, Graph> {
    let names = whole
        .moves
        .iter()
        .flatten()
        .filter(|it| !it.0.is_empty())
        .flat_map(|it| ends(&it.0));
    let project = |peer: &str| {
        (
            peer.to_owned(),
            whole
                .hiding(|event| !ends(event).contains(&peer))
                .determinized(),
        )
    };
    BTreeSet::from_iter(names)
        .into_iter()
        .map(project)
        .collect()
}

#[derive(Default)]
pub struct Composed {
    /// Receipts are silent.
    pub graph: Graph,
    pub was_blocked: bool,
    /// Nobody can move, even if mailboxes had room, though someone is not done. Or such a peer has
    /// a jammed mailbox.
    pub deadlocks: bool,
    /// A peer can neither send nor take its first message.
    pub has_orphans: bool,
}

/// With a `bound` of 0, sender and receiver move together.
pub fn compose(peers: &BTreeMap<String, Graph>, bound: usize, most: usize) -> Option<Composed> {
    let position = |name: &str| peers.keys().position(|it| it == name).unwrap();
    let (graphs, mut result) = (Vec::from_iter(peers.values()), Composed::default());
    let start: Vec<(usize, Vec<&str>)> = vec![(0, Vec::new()); graphs.len()];
    let graph = Graph::explore(start, most, |state| {
        let (mut moves, mut is_still) = (Vec::new(), true);
        for (peer, (own, mailbox)) in state.iter().enumerate() {
            let mut can_move = false;
            for (event, to) in &graphs[peer].moves[*own] {
                let ([sender, receiver], mut next) = (ends(event).map(position), state.clone());
                next[peer].0 = *to;
                if mailbox.first() == Some(&&**event) {
                    next[peer].1.remove(0);
                    moves.push((String::new(), next));
                } else if sender != peer {
                    continue;
                } else if bound == 0 {
                    let Some(to) = graphs[receiver].after(state[receiver].0, event) else {
                        continue;
                    };
                    next[receiver].0 = to;
                    moves.push((event.clone(), next));
                } else if next[receiver].1.len() < bound {
                    next[receiver].1.push(event);
                    moves.push((event.clone(), next));
                } else {
                    result.was_blocked = true;
                }
                can_move = true;
            }
            is_still &= !can_move;
            result.has_orphans |= !can_move && !mailbox.is_empty();
            result.deadlocks |= !can_move && !mailbox.is_empty() && !graphs[peer].is_final[*own];
        }
        result.deadlocks |= is_still
            && graphs
                .iter()
                .zip(state)
                .any(|(graph, (own, _))| !graph.is_final[*own]);
        (moves, false)
    })?;
    Some(Composed { graph, ..result })
}
