//! Runs a search and records its graph.

use super::{ALL, CUT, ReachabilityGraph, StepEdge};
use crate::engine::explicit::explore::{Exploration, Explorer, REPORT_EVERY, Sink, Strategy};
use crate::engine::{Bounded, Budget, CAPPED, Limit};
use crate::net::{Net, PlaceId, State, Step, TransitionId};
use fixedbitset::FixedBitSet;
use index_vec::index_vec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::rc::Rc;

const UNEXPANDED: (u32, u32) = (u32::MAX, u32::MAX);
/// An edge, and its share of the reversed graph.
const EDGE_BYTES: usize = 12;
/// A span, an offset in the reversed graph, and room for the searches over the graph.
const STATE_BYTES: usize = 28;
const PICKING_STEP_BYTES: usize = 96;
/// A walk starts over after this many steps per transition of the net.
const WALK_STEPS_PER_TRANSITION: usize = 4;
/// After a step that turns out impossible, a walk starts over once in this many times.
const RESTART_ODDS: u8 = 8;
/// One transition may have as many steps as this fraction of the effort pays for.
const EFFORT_PER_BRANCHING_STEP: usize = 32;

#[derive(Default)]
struct Recorder {
    transitions: u32,
    edges: Vec<StepEdge>,
    picking_steps: IndexSet<Step, FxBuildHasher>,
    /// The state that is being expanded.
    source: u32,
    first_edge: usize,
    overflows: Vec<(u32, PlaceId)>,
}

impl Recorder {
    fn begin(&mut self, source: u32) {
        self.source = source;
        self.first_edge = self.edges.len();
    }
}

impl Sink for Recorder {
    #[inline]
    fn step(&mut self, transition: TransitionId, picks: &[u32], to: u32) {
        let step = if picks.is_empty() {
            transition.raw()
        } else {
            let (index, _) = self
                .picking_steps
                .insert_full(Step::picking(transition, picks));
            self.transitions + index as u32
        };
        self.edges.push(StepEdge { step, to });
    }

    fn overflow(&mut self, place: PlaceId) {
        self.overflows.push((self.source, place));
    }

    fn restart(&mut self) {
        self.edges.truncate(self.first_edge);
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
        self.recorder.begin(state);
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
            let steps = EDGE_BYTES * self.recorder.edges.len()
                + PICKING_STEP_BYTES * self.recorder.picking_steps.len();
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
        let mut random = fastrand::Rng::with_seed(1);
        let mut visits = index_vec![0; self.explorer.net.transitions.len()];
        // The source of each recorded edge, and the states in which a walk did not get on.
        let mut sources = Vec::new();
        let mut ends = FxHashSet::default();
        let mut state = 0;
        let mut length = 0;
        let limit = loop {
            let step = self.explorer.pick(state, &mut random, &visits);
            self.recorder.begin(state);
            if let Some(step) = &step {
                visits[step.transition] += 1;
                self.explorer.take(state, step, &mut self.recorder);
            }
            let target = self.recorder.edges.get(sources.len()).map(|edge| edge.to);
            if target.is_some() {
                sources.push(state);
            } else {
                ends.insert(state);
            }
            let is_over = step.is_none()
                || length > WALK_STEPS_PER_TRANSITION * visits.len()
                || (target.is_none() && random.u8(..RESTART_ODDS) == 0);
            if is_over {
                state = 0;
                length = 0;
            } else {
                state = target.unwrap_or(state);
                length += 1;
            }
            if let Err(limit) = self.spend(self.explorer.layout.words + Self::WALK_COST) {
                break limit;
            }
        };
        self.group_edges(sources);
        for state in ends {
            if self.spans[state as usize] == UNEXPANDED {
                _ = self.expand(state);
            }
        }
        Err(limit)
    }

    /// Sorts the edges that the walks have taken by their sources, and gives those their spans.
    fn group_edges(&mut self, sources: Vec<u32>) {
        let edges = &mut self.recorder.edges;
        let mut taken = Vec::from_iter(sources.into_iter().zip(edges.drain(..)));
        taken.sort_by_key(|&(source, _)| source);
        self.spans.resize(self.explorer.store.len(), UNEXPANDED);
        for group in taken.chunk_by(|(one, _), (other, _)| one == other) {
            let (source, _) = group[0];
            let first = edges.len() as u32;
            edges.extend(group.iter().map(|&(_, edge)| edge));
            self.spans[source as usize] = (first, edges.len() as u32);
            self.partial.push(source);
        }
    }

    /// The sets that every graph has, and why some states are cut. `stop` is what ended the search.
    fn standard_sets(&mut self, stop: Option<Limit>) -> (Vec<FixedBitSet>, Option<Limit>) {
        const CUT_INDEX: usize = CUT.0 as usize;
        let no_states = FixedBitSet::with_capacity(self.spans.len());
        let mut sets = vec![no_states; CUT_INDEX + 1 + CAPPED.len()];
        sets[ALL.0 as usize].insert_range(..);
        sets[CUT_INDEX].extend(self.partial.iter().map(|&state| state as usize));
        for (state, span) in self.spans.iter_mut().enumerate() {
            if *span == UNEXPANDED {
                *span = (0, 0);
                sets[CUT_INDEX].insert(state);
            }
        }
        let mut limit = None;
        if !sets[CUT_INDEX].is_clear() {
            limit = stop.or(Some(Limit::Effort));
        }
        for &(state, place) in &self.recorder.overflows {
            limit.get_or_insert(Limit::Tokens(place, self.explorer.caps[place]));
            sets[CUT_INDEX].insert(state as usize);
            let role = self.explorer.net.places[place].role;
            if let Some(index) = CAPPED.iter().position(|&capped| capped == role) {
                sets[CUT_INDEX + 1 + index].insert(state as usize);
            }
        }
        (sets, limit)
    }
}

impl ReachabilityGraph {
    pub fn explore(
        net: &Rc<Net>,
        start: &State,
        exploration: Exploration,
        budget: &Budget,
    ) -> Self {
        let Exploration {
            caps,
            strategy,
            effort,
        } = exploration;
        let affordable_words = effort.min(budget.bytes / size_of::<u64>());
        let most_steps = affordable_words / EFFORT_PER_BRANCHING_STEP;
        let mut search = Search {
            explorer: Explorer::new(net, start, caps, most_steps),
            recorder: Recorder {
                transitions: net.transitions.len() as u32,
                ..Recorder::default()
            },
            spans: vec![UNEXPANDED],
            partial: Vec::new(),
            spent: 0,
            reported: 0,
            effort,
            budget,
        };
        let searched = match strategy {
            Strategy::BreadthFirst => search.by_breadth(),
            Strategy::Walks => search.by_walks(),
        };
        let (sets, limit) = search.standard_sets(searched.err());
        Self {
            explorer: search.explorer,
            start: start.clone(),
            caps,
            edges: search.recorder.edges,
            spans: search.spans,
            picking_steps: search.recorder.picking_steps,
            predecessors: None,
            sets,
            limit,
            strategy,
        }
    }
}
