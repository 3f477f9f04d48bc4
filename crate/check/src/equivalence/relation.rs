//! Decides whether two nets are related, and finds a run that tells them apart.

use super::systems::{UnmatchedPath, by_choices};
use super::witness::Offers;
use super::{
    Action, Dependencies, HIDDEN, Lts, LtsMove, Meter, QUICK_EFFORT, Quotient, TraceView,
    inclusion_counterexample, random_walks, trace_of,
};
use crate::analysis::without_unseen_replicas;
use crate::engine::explicit::{ReachabilityGraph, reachability_graph};
use crate::engine::{Bounded, Limit};
use crate::net::{Branch, ElementId, Net, PlaceId, Replicas, Role, Step, Transition, TransitionId};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The effort of the first search for a missing trace, and of the walks that follow it.
const SEARCH_EFFORT: u64 = 4 * QUICK_EFFORT;
const WALK_EFFORT: u64 = 10 * QUICK_EFFORT;
const STATE_BYTES: usize = 96;
const MOVE_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Branching bisimulation.
    Conservative,
    /// The second simulates the first.
    Inclusive,
    /// The first simulates the second.
    Exclusive,
    Traces,
    /// The second has all traces of the first.
    NoLess,
    /// The first has all traces of the second.
    NoMore,
}

impl Mode {
    /// The sides whose behavior the other side must have.
    pub fn sides(self) -> &'static [usize] {
        match self {
            Self::Conservative | Self::Traces => &[1, 0],
            Self::Inclusive | Self::NoLess => &[0],
            Self::Exclusive | Self::NoMore => &[1],
        }
    }

    /// The mode that asks the same of traces alone.
    pub fn on_traces(self) -> Self {
        match self {
            Self::Conservative | Self::Traces => Self::Traces,
            Self::Inclusive | Self::NoLess => Self::NoLess,
            Self::Exclusive | Self::NoMore => Self::NoMore,
        }
    }

    pub fn is_branching(self) -> bool {
        matches!(self, Self::Conservative | Self::Inclusive | Self::Exclusive)
    }
}

/// A net, and what each transition shows.
pub struct LabelledNet {
    pub net: Rc<Net>,
    pub actions: IndexVec<TransitionId, Option<Action>>,
}

impl LabelledNet {
    /// The elements that have a step which shows something.
    pub fn seen(&self) -> FxHashSet<ElementId> {
        let transitions = self.net.transitions.iter().zip(&self.actions);
        transitions
            .filter(|(_, action)| action.is_some())
            .map(|(transition, _)| transition.label.element)
            .collect()
    }
}

/// A run of one side that the other cannot match.
pub struct Difference {
    pub side: usize,
    pub steps: Vec<Step>,
    /// Without, the other side lacks the run's trace. With, it has the trace but not this state:
    /// here is what can come next, and what can in each state of the other side.
    pub offers: Option<(Offers, Vec<Offers>)>,
}

/// Looks for a path of the first view whose trace the second lacks.
type Search<'a> = &'a dyn Fn(&TraceView, &TraceView) -> Bounded<Option<Vec<LtsMove>>>;

/// A limit comes with the side whose net it speaks of.
type Limited<T> = Result<T, (usize, Limit)>;

pub fn find_difference(
    subjects: &[LabelledNet; 2],
    mode: Mode,
    meter: &Meter,
) -> Limited<Option<Difference>> {
    if are_identical(subjects) {
        return Ok(None);
    }
    let views = subjects
        .each_ref()
        .map(|subject| trace_view(subject, meter));
    let mut found = missing_trace(&views, mode, &|own, other| {
        meter.within(SEARCH_EFFORT, || {
            inclusion_counterexample(own, other, meter)
        })
    });
    if matches!(found, Err(Limit::Effort | Limit::Tokens(..))) {
        let lates = late_actions(subjects);
        found = missing_trace(&views, mode, &|own, other| {
            let path = random_walks(own, other, &lates, WALK_EFFORT, meter);
            path.map(Some).ok_or(Limit::Effort)
        });
    }
    let search_in_full = || {
        missing_trace(&views, mode, &|own, other| {
            inclusion_counterexample(own, other, meter)
        })
    };
    match found {
        Ok(Some(difference)) => Ok(Some(difference)),
        _ if mode.is_branching() => {
            let Some(difference) = by_branching(subjects, mode, meter)? else {
                return Ok(None);
            };
            // A missing trace is the plainest way to show a difference.
            Ok(search_in_full().ok().flatten().or(Some(difference)))
        }
        Ok(None) => Ok(None),
        Err(_) => search_in_full().map_err(|limit| match limit {
            Limit::Tokens(place, _) if !views[0].has_overflowed(place) => (1, limit),
            _ => (0, limit),
        }),
    }
}

fn trace_view<'a>(subject: &LabelledNet, meter: &'a Meter<'a>) -> TraceView<'a> {
    let seen = subject.seen();
    let net = without_unseen_replicas(&subject.net, |transition| {
        seen.contains(&transition.label.element)
    });
    TraceView::new(&Dependencies::new(net), subject.actions.clone(), meter)
}

/// What the walks put off in turn: each action, and then none.
fn late_actions(subjects: &[LabelledNet; 2]) -> Vec<Vec<Action>> {
    let actions = subjects.iter().flat_map(|subject| &subject.actions);
    let distinct: BTreeSet<Action> = actions.flatten().copied().collect();
    let single = distinct.into_iter().map(|action| vec![action]);
    single.chain([Vec::new()]).collect()
}

/// The shorter of the traces that `search` finds on the sides of the mode. A limit counts only if
/// it finds none.
fn missing_trace(
    views: &[TraceView; 2],
    mode: Mode,
    search: Search,
) -> Bounded<Option<Difference>> {
    let mut paths = Vec::new();
    let mut first_limit = None;
    for &side in mode.sides() {
        match search(&views[side], &views[1 - side]) {
            Ok(Some(path)) => paths.push((side, path)),
            Ok(None) => {}
            Err(limit) => first_limit = first_limit.or(Some(limit)),
        }
    }
    let Some((side, path)) = paths.into_iter().min_by_key(|(_, path)| path.len()) else {
        return first_limit.map_or(Ok(None), Err);
    };
    let steps = views[side].run(&views[side].markings(0), &trace_of(&path))?;
    Ok(Some(Difference {
        side,
        steps: steps.unwrap_or_default(),
        offers: None,
    }))
}

/// The same net with the same actions is related to itself in every way, however many states it
/// has.
pub fn are_identical([one, other]: &[LabelledNet; 2]) -> bool {
    let mut pairs = one.net.transitions.iter().zip(&other.net.transitions);
    one.actions == other.actions
        && one.net.initial == other.net.initial
        && is_told_by_transitions(&one.net)
        && is_told_by_transitions(&other.net)
        && pairs.all(|(one, other)| fire_alike(one, other))
}

fn fire_alike(one: &Transition, other: &Transition) -> bool {
    let otherwise = |transition: &Transition| {
        let branching = transition.branching.as_ref();
        branching.map(|branching| branching.otherwise)
    };
    let are_same =
        |(one, other): (&Branch, &Branch)| one.place == other.place && one.when == other.when;
    one.takes == other.takes
        && one.guard == other.guard
        && one.effects == other.effects
        && one.after == other.after
        && otherwise(one) == otherwise(other)
        && one.branches().len() == other.branches().len()
        && one.branches().iter().zip(other.branches()).all(are_same)
}

/// Whether the transitions are all there is to the net's behavior. One instance more is like the
/// others, but a machine, or what lies beyond a recursive call, cannot be compared.
fn is_told_by_transitions(net: &Net) -> bool {
    let is_further_instance = |place: PlaceId| {
        net.replications.iter().any(|replication| {
            matches!(&replication.replicas, Replicas::Copies(copies) if copies.overflow == place)
        })
    };
    net.places.iter_enumerated().all(|(id, place)| {
        place.machine.is_none() && (place.role != Role::Overflow || is_further_instance(id))
    })
}

fn by_branching(
    subjects: &[LabelledNet; 2],
    mode: Mode,
    meter: &Meter,
) -> Limited<Option<Difference>> {
    let explore = |side: usize| {
        reachability_graph(&subjects[side].net, usize::MAX, meter.budget)
            .map_err(|limit| (side, limit))
    };
    let graphs = [explore(0)?, explore(1)?];
    compare_graphs(subjects, &graphs, mode, meter).map_err(|limit| (0, limit))
}

/// Adds the states of a graph to `lts`, after those that it has.
fn append_graph(
    lts: &mut Lts,
    graph: &ReachabilityGraph,
    subject: &LabelledNet,
    meter: &Meter,
) -> Bounded<()> {
    let start = lts.len() as u32;
    for state in 0..graph.states() {
        let moves = graph.edges(state).iter().map(|&edge| LtsMove {
            action: subject.actions[graph.transition(edge)].unwrap_or(HIDDEN),
            to: start + edge.to,
        });
        lts.push(moves.collect());
        meter.spend(STATE_BYTES + MOVE_BYTES * graph.edges(state).len())?;
    }
    Ok(())
}

fn compare_graphs(
    subjects: &[LabelledNet; 2],
    graphs: &[ReachabilityGraph; 2],
    mode: Mode,
    meter: &Meter,
) -> Bounded<Option<Difference>> {
    let starts = [0, graphs[0].states()];
    let mut lts = Lts::new();
    for (graph, subject) in graphs.iter().zip(subjects) {
        append_graph(&mut lts, graph, subject, meter)?;
    }
    let quotient = Quotient::of(&lts, meter)?;
    let Some(UnmatchedPath { side, path, offers }) =
        by_choices(&lts, &quotient, starts, mode, meter)?
    else {
        return Ok(None);
    };
    let graph = &graphs[side];
    let step =
        |&(state, position): &(u32, usize)| graph.step(graph.edges(state - starts[side])[position]);
    Ok(Some(Difference {
        side,
        steps: path.iter().map(step).collect(),
        offers,
    }))
}
