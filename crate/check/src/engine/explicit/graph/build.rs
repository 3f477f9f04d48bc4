//! Runs a search and records its graph.

use super::{ALL, CUT, ReachabilityGraph, StepEdge};
use crate::engine::explicit::explore::{Exploration, Explorer, REPORT_EVERY, Sink, Strategy};
use crate::engine::{Bounded, Budget, CAPPED, Limit};
use crate::net::{Net, PlaceId, State, Step, TransitionId};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::rc::Rc;

const UNEXPANDED: (u32, u32) = (u32::MAX, u32::MAX);
/// An edge, and its share of the reversed graph.
const EDGE_BYTES: usize = 12;
/// A span, an offset in the reversed graph, and room for the searches over the graph.
const STATE_BYTES: usize = 28;

#[derive(Default)]
struct Recorder {
    transitions: u32,
    edges: Vec<StepEdge>,
    picking_steps: IndexSet<Step, FxBuildHasher>,
    /// The state that is being expanded, and its first edge.
    current: (u32, usize),
    overflows: Vec<(u32, PlaceId)>,
}

impl Sink for Recorder {
    #[inline]
    fn step(&mut self, transition: TransitionId, picks: &[u32], to: u32) {
        let step = match picks {
            [] => transition.raw(),
            _ => {
                self.transitions
                    + self
                        .picking_steps
                        .insert_full(Step {
                            transition,
                            picks: picks.to_vec(),
                        })
                        .0 as u32
            }
        };
        self.edges.push(StepEdge { step, to });
    }

    fn overflow(&mut self, place: PlaceId) {
        self.overflows.push((self.current.0, place));
    }

    fn restart(&mut self) {
        self.edges.truncate(self.current.1);
    }
}

struct Search<'a> {
    explorer: Explorer,
    recorder: Recorder,
    spans: Vec<(u32, u32)>,
    /// States that lack some of their steps, such as those of an inclusive split with too many.
    partial: Vec<u32>,
    spent: usize,
    reported: usize,
    effort: usize,
    budget: &'a Budget,
}

impl Search<'_> {
    /// Picking a step costs about as much as writing this many words.
    const WALK_COST: usize = 64;

    fn expand(&mut self, state: u32) -> Bounded<()> {
        let first = self.recorder.edges.len();
        self.recorder.current = (state, first);
        if !self.explorer.expand(state, &mut self.recorder) {
            self.partial.push(state);
        }
        self.spans.resize(self.explorer.store.len(), UNEXPANDED);
        self.spans[state as usize] = (first as u32, self.recorder.edges.len() as u32);
        self.spend(
            (self.recorder.edges.len() - first)
                * (self.explorer.layout.words + Explorer::STEP_COST),
        )
    }

    fn spend(&mut self, effort: usize) -> Bounded<()> {
        self.spent = self.spent.saturating_add(effort);
        if self.spent - self.reported > REPORT_EVERY {
            self.reported = self.spent;
            let steps =
                EDGE_BYTES * self.recorder.edges.len() + 96 * self.recorder.picking_steps.len();
            self.budget.spend(
                self.spans.len(),
                self.explorer.store.bytes() + STATE_BYTES * self.spans.len() + steps,
            )?;
        }
        if self.spent > self.effort {
            Err(Limit::Effort)
        } else {
            Ok(())
        }
    }

    fn by_breadth(&mut self) -> Bounded<()> {
        let mut next = 0;
        while next < self.spans.len() {
            self.expand(next as u32)?;
            next += 1;
        }
        Ok(())
    }

    /// Each state gets just the steps that walks took from it, and so stays cut, unless it has none
    /// at all.
    fn by_walks(&mut self) -> Bounded<()> {
        let (mut random, mut sources) = (fastrand::Rng::with_seed(1), Vec::new());
        let mut visits = self
            .explorer
            .net
            .transitions
            .iter()
            .map(|_| 0)
            .collect::<IndexVec<TransitionId, u32>>();
        let (mut state, mut length, mut ends) = (0, 0, FxHashSet::default());
        let limit = loop {
            let step = self.explorer.pick(state, &mut random, &visits);
            self.recorder.current = (state, self.recorder.edges.len());
            if let Some(step) = &step {
                visits[step.transition] += 1;
                self.explorer.take(state, step, &mut self.recorder);
            }
            let moved = self.recorder.edges.get(sources.len()).map(|edge| edge.to);
            sources.extend(moved.map(|_| state));
            ends.extend(moved.is_none().then_some(state));
            let is_over = step.is_none()
                || length > 4 * visits.len()
                || moved.is_none() && random.u8(..8) == 0;
            (state, length) = if is_over {
                (0, 0)
            } else {
                (moved.unwrap_or(state), length + 1)
            };
            if let Err(limit) = self.spend(self.explorer.layout.words + Self::WALK_COST) {
                break limit;
            }
        };
        let mut taken: Vec<(u32, StepEdge)> = sources
            .into_iter()
            .zip(self.recorder.edges.drain(..))
            .collect();
        taken.sort_by_key(|&(source, _)| source);
        self.spans.resize(self.explorer.store.len(), UNEXPANDED);
        for same in taken.chunk_by(|a, b| a.0 == b.0) {
            let first = self.recorder.edges.len() as u32;
            self.recorder
                .edges
                .extend(same.iter().map(|&(_, edge)| edge));
            self.spans[same[0].0 as usize] = (first, self.recorder.edges.len() as u32);
            self.partial.push(same[0].0);
        }
        for state in ends {
            if self.spans[state as usize] == UNEXPANDED {
                _ = self.expand(state);
            }
        }
        Err(limit)
    }
}

impl ReachabilityGraph {
    pub fn explore(net: &Rc<Net>, start: &State, scope: Exploration, budget: &Budget) -> Self {
        let mut search = Search {
            explorer: Explorer::new(
                net,
                start,
                scope.caps,
                scope.effort.min(budget.bytes / 8) / 32,
            ),
            recorder: Recorder {
                transitions: net.transitions.len() as u32,
                ..Recorder::default()
            },
            spans: vec![UNEXPANDED],
            partial: Vec::new(),
            spent: 0,
            reported: 0,
            effort: scope.effort,
            budget,
        };
        let by_breadth = scope.strategy == Strategy::BreadthFirst;
        let stop = if by_breadth {
            search.by_breadth()
        } else {
            search.by_walks()
        }
        .err();
        let Search {
            explorer,
            recorder,
            mut spans,
            partial,
            ..
        } = search;
        let mut sets =
            vec![FixedBitSet::with_capacity(spans.len()); CUT.0 as usize + 1 + CAPPED.len()];
        sets[ALL.0 as usize].insert_range(..);
        sets[CUT.0 as usize].extend(partial.iter().map(|&state| state as usize));
        for (state, span) in spans
            .iter_mut()
            .enumerate()
            .filter(|(_, span)| **span == UNEXPANDED)
        {
            *span = (0, 0);
            sets[CUT.0 as usize].insert(state);
        }
        let unfinished = (!sets[CUT.0 as usize].is_clear()).then(|| stop.unwrap_or(Limit::Effort));
        for &(state, place) in &recorder.overflows {
            let role = CAPPED
                .iter()
                .position(|&role| role == net.places[place].role)
                .map_or(0, |index| index + 1);
            sets[CUT.0 as usize].insert(state as usize);
            sets[CUT.0 as usize + role].insert(state as usize);
        }
        let overflow = recorder
            .overflows
            .first()
            .map(|&(_, place)| Limit::Tokens(place, explorer.caps[place]));
        let Recorder {
            edges,
            picking_steps,
            ..
        } = recorder;
        let (start, limit) = (start.clone(), unfinished.or(overflow));
        Self {
            explorer,
            start,
            caps: scope.caps,
            edges,
            spans,
            picking_steps,
            reverse: None,
            sets,
            limit,
            by_breadth,
        }
    }
}
