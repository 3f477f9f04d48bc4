//! Shows a race as a choice, at the entry of its block, between copies that each enforce an order.
//!
//! A copy is cut finer until all its runs have one fate: first each task that the rule sees is made
//! either absent or certain (`expose`), then pairs of certain tasks are ordered. The rest of the
//! block stays as parallel as it was.

use super::expose::{Occurrence, expose, narrow};
use super::graph::{Block, Fate, Graph, Kind, Leaf};
use super::product::{Fates, Unfolder, alternatives};
use super::words::Words;
use faultline_bpmn::NodeId;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The most copies that are looked at for one race.
const MAX_TRIES: usize = 600;

#[derive(Clone)]
struct Variant {
    kind: Kind,
    orders: Vec<(u32, u32)>,
}

struct Race<'a> {
    unfolder: &'a Unfolder<'a>,
    state: usize,
    fates: Fates<'a>,
    seen: FxHashSet<NodeId>,
    tries: usize,
    found: Vec<(Kind, Fate)>,
    /// How many more leaves the copies may have, to beat the best plan so far.
    room: usize,
}

pub fn order_race(unfolder: &Unfolder, kind: &Kind, state: usize, fates: Fates) -> Option<Graph> {
    let seen = unfolder.monitor.seen(state, &kind.leaves());
    let mut race = Race {
        unfolder,
        state,
        fates,
        seen,
        tries: 0,
        found: Vec::new(),
        room: 0,
    };
    let whole = Variant {
        kind: kind.clone(),
        orders: Vec::new(),
    };
    let (mut best, mut most) = (None, unfolder.most);
    for plan in race.plans(&race.words(&whole)?) {
        race.room = most;
        race.found.clear();
        if race.solve(&whole, &plan).is_some() {
            most = (most - race.room).saturating_sub(1);
            best = Some(alternatives(race.found.drain(..)));
        }
    }
    best
}

/// The task that comes first in a copy that enforces just one order.
pub fn winner(kind: &Kind) -> Option<NodeId> {
    let mut marks = Vec::new();
    kind.any(&mut |inner| {
        if let Kind::Block(block) = inner
            && let Block::Group(_, orders) = &**block
        {
            marks.extend(orders.iter().map(|order| order.0));
        }
        false
    });
    kind.leaves()
        .iter()
        .find(|leaf| marks == [leaf.mark])
        .map(|leaf| leaf.node)
}

impl Variant {
    fn block(&self) -> Kind {
        Block::Group(Graph::line([self.kind.clone()]), self.orders.clone()).into()
    }
}

impl Race<'_> {
    fn words(&self, variant: &Variant) -> Option<Words> {
        Words::of_graph(
            self.unfolder.model,
            &Graph::line([variant.block()]),
            &|leaf| self.seen.contains(&leaf.node),
        )
    }

    /// The ways to pin down the tasks. Of one that repeats, the first run may matter, or the last,
    /// or both.
    fn plans(&self, words: &Words) -> Vec<Vec<Occurrence>> {
        let monitor = self.unfolder.monitor;
        let mut nodes: Vec<NodeId> = self.seen.iter().copied().collect();
        nodes.sort_by_key(|node| (!monitor.named.contains(node), *node));
        let mut plans: Vec<Vec<Occurrence>> = vec![Vec::new()];
        for (node, mark) in nodes.into_iter().zip((1..).step_by(2)) {
            let (first, last) = (
                Occurrence {
                    node,
                    last: false,
                    mark,
                },
                Occurrence {
                    node,
                    last: true,
                    mark: mark + 1,
                },
            );
            let ways: &[&[Occurrence]] = match words.counts(|leaf| leaf.node == node).contains(&2) {
                true if plans.len() < 9 => &[&[first], &[last], &[first, last]],
                true => &[&[first, last]],
                false => &[&[first]],
            };
            plans = ways
                .iter()
                .flat_map(|way| plans.iter().map(move |plan| [plan, *way].concat()))
                .collect();
        }
        plans.sort_by_key(Vec::len);
        let backwards = |plan: &Vec<Occurrence>| plan.iter().rev().copied().collect();
        plans
            .iter()
            .flat_map(|plan| [plan.clone(), backwards(plan)])
            .collect()
    }

    /// The fates of the runs, each with which of two marks came first in them.
    fn fates_by_order(&self, words: &Words, marks: [u32; 2]) -> BTreeSet<(Option<u32>, Fate)> {
        let step = |(state, first): (usize, Option<u32>), leaf: Leaf| {
            let mark = Some(leaf.mark).filter(|mark| marks.contains(mark));
            (
                self.unfolder.monitor.after(state, leaf.node),
                first.or(mark),
            )
        };
        let ends = words.fold((self.state, None), step).into_iter();
        ends.map(|((state, first), stuck)| (first, (self.fates)((state, stuck))))
            .collect()
    }

    fn solve(&mut self, variant: &Variant, mut plan: &[Occurrence]) -> Option<()> {
        self.tries += 1;
        let words = self.words(variant).filter(|_| self.tries <= MAX_TRIES)?;
        let fates = self.fates_by_order(&words, [u32::MAX; 2]);
        if fates.len() == 1 {
            self.room = self.room.checked_sub(variant.kind.leaves().len())?;
            self.found
                .extend(fates.iter().map(|&(_, fate)| (variant.block(), fate)));
            return Some(());
        }
        let mut kinds = vec![variant.kind.clone()];
        while let ([only], Some((&occurrence, rest))) = (&kinds[..], plan.split_first()) {
            let (without, with) = expose(self.unfolder.model, only, occurrence)?;
            (kinds, plan) = (without.into_iter().chain(with).collect(), rest);
        }
        let orders = || variant.orders.clone();
        let mut finer: Vec<Variant> = kinds
            .into_iter()
            .map(|kind| Variant {
                kind,
                orders: orders(),
            })
            .collect();
        if let [only] = &finer[..] {
            let words = if only.kind == variant.kind {
                words
            } else {
                self.words(only)?
            };
            finer = match self.telling_pair(&only.kind, &words) {
                Some([a, b]) => {
                    let ordered = |order| Variant {
                        kind: only.kind.clone(),
                        orders: [orders(), vec![order]].concat(),
                    };
                    vec![ordered((a, b)), ordered((b, a))]
                }
                None => {
                    let narrowed = narrow(self.unfolder.model, &only.kind)?.into_iter();
                    narrowed
                        .map(|kind| Variant {
                            kind,
                            orders: orders(),
                        })
                        .collect()
                }
            };
        }
        finer
            .iter()
            .try_for_each(|variant| self.solve(variant, plan))
    }

    /// Two certain leaves that can run in either order: those whose order says most about the fate.
    fn telling_pair(&self, kind: &Kind, words: &Words) -> Option<[u32; 2]> {
        let marked: Vec<Leaf> = kind
            .leaves()
            .into_iter()
            .filter(|leaf| leaf.mark > 0)
            .collect();
        let pairs = marked
            .iter()
            .enumerate()
            .flat_map(|(index, a)| marked[index + 1..].iter().map(move |b| [*a, *b]));
        let monitor = self.unfolder.monitor;
        let rated = pairs
            .filter(|[a, b]| !monitor.commute(a.node, b.node))
            .filter_map(|pair| {
                let marks = pair.map(|leaf| leaf.mark);
                let fates = self.fates_by_order(words, marks);
                marks
                    .iter()
                    .all(|&mark| fates.iter().any(|it| it.0 == Some(mark)))
                    .then_some((fates.len(), marks))
            });
        rated.min().map(|(_, marks)| marks)
    }
}
