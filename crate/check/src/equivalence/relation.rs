//! Decides whether two nets are related, and finds a run that tells them apart.

use super::witness::witness;
use super::{
    Action, Dependencies, HIDDEN, Lts, LtsMove, Meter, QUICK_EFFORT, Quotient, Simulation,
    TraceView, inclusion_counterexample, random_walks, trace_of,
};
use crate::analysis::without_unseen_replicas;
use crate::engine::explicit::ReachabilityGraph;
use crate::engine::explicit::reachability_graph;
use crate::engine::{Bounded, Limit};
use crate::net::{ElementId, Net, Replicas, Role, Step, Transition, TransitionId};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::rc::Rc;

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
    fn sides(self) -> &'static [usize] {
        match self {
            Self::Conservative | Self::Traces => &[1, 0],
            Self::Inclusive | Self::NoLess => &[0],
            Self::Exclusive | Self::NoMore => &[1],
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
        self.net
            .transitions
            .iter()
            .zip(&self.actions)
            .filter(|it| it.1.is_some())
            .map(|it| it.0.label.element)
            .collect()
    }
}

/// A run of one side that the other cannot match.
pub struct Difference {
    pub side: usize,
    pub steps: Vec<Step>,
    /// Without, the other side lacks the run's trace. With, it has the trace but not this state:
    /// here is what can come next, and what can in each state of the other side.
    pub offers: Option<(BTreeSet<Action>, Vec<BTreeSet<Action>>)>,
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
    let view = |subject: &LabelledNet| {
        let seen = subject.seen();
        let net = without_unseen_replicas(&subject.net, |it| seen.contains(&it.label.element));
        TraceView::new(&Dependencies::new(net), subject.actions.clone(), meter)
    };
    let views = subjects.each_ref().map(view);
    let blame = |limit: Limit| match limit {
        Limit::Tokens(place, _) => (usize::from(!views[0].has_overflowed(place)), limit),
        _ => (0, limit),
    };
    let by_traces = |search: Search| {
        let found = mode
            .sides()
            .iter()
            .map(|&side| Ok(search(&views[side], &views[1 - side])?.map(|path| (side, path))));
        let (paths, limits): (Vec<Bounded<_>>, Vec<_>) = found.partition(Result::is_ok);
        let Some((side, path)) = paths
            .into_iter()
            .flatten()
            .flatten()
            .min_by_key(|it| it.1.len())
        else {
            return limits
                .into_iter()
                .try_for_each(|limit| limit.map(drop))
                .map(|()| None);
        };
        let steps = views[side]
            .run(&views[side].markings(0), &trace_of(&path))?
            .unwrap_or_default();
        Ok(Some(Difference {
            side,
            steps,
            offers: None,
        }))
    };
    let mut found = by_traces(&|own, other| {
        meter.within(4 * QUICK_EFFORT, || {
            inclusion_counterexample(own, other, meter)
        })
    });
    if matches!(found, Err(Limit::Effort | Limit::Tokens(..))) {
        let actions: BTreeSet<Action> = subjects
            .iter()
            .flat_map(|it| it.actions.iter().flatten().copied())
            .collect();
        let lates: Vec<Vec<Action>> = actions
            .into_iter()
            .map(|action| vec![action])
            .chain([Vec::new()])
            .collect();
        found = by_traces(&|own, other| {
            random_walks(own, other, &lates, 10 * QUICK_EFFORT, meter)
                .ok_or(Limit::Effort)
                .map(Some)
        });
    }
    let in_full =
        || by_traces(&|own, other| inclusion_counterexample(own, other, meter)).map_err(blame);
    match found {
        Ok(Some(difference)) => Ok(Some(difference)),
        Ok(None) if !mode.is_branching() => Ok(None),
        Err(_) if !mode.is_branching() => in_full(),
        // A missing trace is the plainest way to show a difference.
        _ => by_branching(subjects, mode, meter)?
            .map_or(Ok(None), |it| Ok(in_full().ok().flatten().or(Some(it)))),
    }
}

/// The same net with the same actions is related to itself in every way, however many states it
/// has.
pub fn are_identical([one, other]: &[LabelledNet; 2]) -> bool {
    let branches = |it: &Transition| {
        let whens = it
            .branching
            .iter()
            .flat_map(|it| &it.branches)
            .map(|branch| (branch.place, branch.when.clone()));
        (
            Vec::from_iter(whens),
            it.branching.as_ref().map(|branching| branching.otherwise),
        )
    };
    let is_same = |(a, b): (&Transition, &Transition)| {
        (&a.takes, &a.guard, &a.effects, &a.after) == (&b.takes, &b.guard, &b.effects, &b.after)
            && branches(a) == branches(b)
    };
    // One instance more is like the others, but what lies beyond a recursive call is not known.
    let is_plain = |net: &Net| {
        let is_overflow = |place| {
            net.replications
                .iter()
                .any(|it| matches!(&it.replicas, Replicas::Copies(it) if it.overflow == place))
        };
        net.places
            .iter_enumerated()
            .all(|(id, it)| it.machine.is_none() && (it.role != Role::Overflow || is_overflow(id)))
    };
    (one.actions == other.actions && one.net.initial == other.net.initial)
        && (is_plain(&one.net) && is_plain(&other.net))
        && one
            .net
            .transitions
            .iter()
            .zip(&other.net.transitions)
            .all(is_same)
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

fn compare_graphs(
    subjects: &[LabelledNet; 2],
    graphs: &[ReachabilityGraph; 2],
    mode: Mode,
    meter: &Meter,
) -> Bounded<Option<Difference>> {
    let (starts, mut lts) = ([0, graphs[0].states()], Lts::new());
    for ((graph, subject), start) in graphs.iter().zip(subjects).zip(starts) {
        for state in 0..graph.states() {
            let action = |edge| subject.actions[graph.transition(edge)].unwrap_or(HIDDEN);
            lts.push(
                graph
                    .edges(state)
                    .iter()
                    .map(|&edge| LtsMove {
                        action: action(edge),
                        to: start + edge.to,
                    })
                    .collect(),
            );
            meter.spend(96 + 16 * graph.edges(state).len())?;
        }
    }
    let quotient = Quotient::of(&lts, meter)?;
    let mut simulation = Simulation::new(&quotient, meter);
    let is_equivalence = mode == Mode::Conservative;
    let mut related = |own: u32, other: u32| {
        if is_equivalence {
            Ok(own == other)
        } else {
            simulation.holds(own, other)
        }
    };
    let fits = if is_equivalence {
        BTreeSet::eq
    } else {
        BTreeSet::is_subset
    };
    let mut found = Vec::new();
    for &side in mode.sides() {
        let ends = [starts[side], starts[1 - side]];
        found.extend(
            witness((&lts, &quotient), ends, &mut related, fits, meter)?.map(|it| (side, it)),
        );
    }
    Ok(found
        .into_iter()
        .min_by_key(|(_, it)| (!it.is_evident, it.path.len()))
        .map(|(side, found)| {
            let step = |&(state, at): &(u32, usize)| {
                graphs[side].step(graphs[side].edges(state - starts[side])[at])
            };
            Difference {
                side,
                steps: found.path.iter().map(step).collect(),
                offers: Some((found.offers, found.others)),
            }
        }))
}
