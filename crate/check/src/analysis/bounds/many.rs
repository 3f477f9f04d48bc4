//! Decides models whose tokens or messages pile up, by counting a pile only as 0, 1, 2 or many.
//!
//! Taking one from many leaves two or many, so this net has every run of the real one, and more.
//! What never happens in it never happens. That a run can always finish needs more care; see
//! [`can_always_finish`].

use crate::analysis::checks::examination::{Examination, dead_activities};
use crate::analysis::checks::{Answer, Check, escapes};
use crate::analysis::{cannot_reach, endings, explain};
use crate::engine::explicit::{Exploration, ReachabilityGraph, StepEdge, Strategy};
use crate::engine::{Bounded, Budget, Caps, Limit, Space, StateSet};
use crate::net::{
    Cells, Effect, Guard, Input, Machine, Net, Op, PlaceId, Step, Transition, TransitionId,
};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use std::rc::Rc;

const MANY: u32 = 3;
const MOST_PILES: usize = 12;
const SCOPE: Exploration = Exploration {
    caps: Caps::all(MANY),
    order: Strategy::Breadth,
    effort: 1 << 22,
};

/// Stands in for a queue that holds a pile. It allows every order, and so every run that the queue
/// allows.
#[derive(Debug)]
struct AnyOrder;

impl Machine for AnyOrder {
    fn next(&self, value: u32, _: Input) -> Option<u32> {
        Some(value)
    }
}

struct Coarse {
    piles: Vec<PlaceId>,
    origin: IndexVec<TransitionId, TransitionId>,
    graph: ReachabilityGraph,
}

/// Fills in the checks that the coarse net settles.
pub fn decide(examination: &mut Examination, budget: &Budget) -> Bounded<()> {
    let known = examination.shortfall.piles.iter().map(|pile| pile.place);
    let known = known.filter(|&place| examination.net.initial[place] < MANY);
    let Some(mut coarse) = Coarse::explore(&examination.net, known.collect(), budget) else {
        return Ok(());
    };
    for check in examination.open() {
        let answer = coarse.judge(examination, check)?;
        examination.settle(check, answer);
    }
    Ok(())
}

impl Coarse {
    /// Makes a further pile of each place that overflows, until none does.
    fn explore(net: &Rc<Net>, mut piles: Vec<PlaceId>, budget: &Budget) -> Option<Self> {
        while piles.len() <= MOST_PILES {
            let (coarse, origin) = coarsened(net, &piles)?;
            let graph = ReachabilityGraph::explore(&Rc::new(coarse), &net.initial, SCOPE, budget);
            match graph.limit() {
                None => {
                    return Some(Self {
                        piles,
                        origin,
                        graph,
                    });
                }
                Some(Limit::Tokens(place, MANY)) if net.initial[place] < MANY => piles.push(place),
                Some(_) => return None,
            }
        }
        None
    }

    fn judge(&mut self, examination: &mut Examination, check: Check) -> Bounded<Option<Answer>> {
        let (net, graph) = (&*examination.net.clone(), &mut self.graph);
        let is_queued = |effect: &Effect| matches!(effect.op, Op::Feed(Input::Send(it)) if self.piles.contains(&it));
        let lost_order = net
            .transitions
            .iter()
            .flat_map(|transition| &transition.effects)
            .any(is_queued);
        match check {
            // A queue can bring a run to an end where any other order would let it go on.
            Check::Completes | Check::MessagesDelivered if lost_order => Ok(None),
            Check::NoDeadActivities => {
                let fired = graph.steps_between(graph.all(), graph.all())?.fired;
                let mut real = FixedBitSet::with_capacity(net.transitions.len());
                real.extend(fired.ones().map(|id| self.origin[id].index()));
                let dead = dead_activities(net, &real);
                examination.live = (!dead.is_empty()).then_some(real);
                Ok((!dead.is_empty()).then_some(Answer::Violated(dead)))
            }
            Check::Completes => {
                let (finished, _) = endings(graph)?;
                let doomed = cannot_reach(graph, finished)?;
                let idle = escapes::idle(graph, doomed)?;
                let is_idle = !graph.is_empty(idle);
                let Some(run) = graph.run_to(if is_idle { idle } else { doomed })? else {
                    return Ok(self.can_always_finish(finished).then_some(Answer::Holds));
                };
                let run: Vec<Step> = run
                    .into_iter()
                    .map(|it| Step {
                        transition: self.origin[it.transition],
                        ..it
                    })
                    .collect();
                let end = net.run(&net.initial, &run).map(|mut end| {
                    self.piles
                        .iter()
                        .for_each(|&pile| end[pile] = end[pile].min(MANY));
                    end
                });
                let evidence = end
                    .filter(|end| self.graph.contains(doomed, end))
                    .and_then(|_| match is_idle {
                        true => {
                            explain::deadlock(net, run, &|_| false).map(|(_, evidence)| evidence)
                        }
                        false => explain::livelock(net, run),
                    });
                Ok(evidence.map(|evidence| Answer::Violated(vec![evidence])))
            }
            _ => examination
                .offending(check, graph)
                .map(|offending| graph.is_empty(offending).then_some(Answer::Holds)),
        }
    }

    /// A step that takes from many has two outcomes, and we cannot pick. But while nothing is added
    /// to a full pile, "still many" can come only finitely often. So a state can finish if it gets
    /// there without such additions and stays among such states whatever the outcomes, or if every
    /// outcome of one step can.
    fn can_always_finish(&self, finished: StateSet) -> bool {
        let graph = &self.graph;
        let real = |edge: StepEdge| Step {
            transition: self.origin[graph.transition(edge)],
            ..graph.step(edge)
        };
        let stays_in = |set: &FixedBitSet, state: u32, edge: StepEdge| {
            graph
                .edges(state)
                .iter()
                .all(|&other| set.contains(other.to as usize) || real(other) != real(edge))
        };
        let adds = |edge: StepEdge| {
            let mut given = graph.net().transitions[graph.transition(edge)].gives();
            given.any(|place| {
                self.piles.contains(&place) && graph.cells(edge.to).value(place) == MANY
            })
        };
        let grown = |from: &FixedBitSet, joins: &dyn Fn(&FixedBitSet, u32, StepEdge) -> bool| {
            let (mut set, mut size) = (from.clone(), usize::MAX);
            while std::mem::replace(&mut size, set.count_ones(..)) != size {
                for state in (0..graph.states()).rev() {
                    if !set.contains(state as usize)
                        && graph
                            .edges(state)
                            .iter()
                            .any(|&edge| joins(&set, state, edge))
                    {
                        set.insert(state as usize);
                    }
                }
            }
            set
        };
        let mut safe = graph.members(finished).clone();
        loop {
            let mut draining = graph.members(graph.all()).clone();
            loop {
                let next = grown(&safe, &|set, state, edge| {
                    set.contains(edge.to as usize)
                        && !adds(edge)
                        && stays_in(&draining, state, edge)
                });
                if std::mem::replace(&mut draining, next) == draining {
                    break;
                }
            }
            if std::mem::replace(&mut safe, grown(&draining, &stays_in)) == safe {
                return safe.is_full();
            }
        }
    }
}

fn counts_past_many(guard: &Guard, piles: &[PlaceId]) -> bool {
    match guard {
        Guard::Within(place, low, high) => {
            piles.contains(place) && (*low > MANY || (MANY..u32::MAX).contains(high))
        }
        Guard::Not(inner) => counts_past_many(inner, piles),
        Guard::All(parts) | Guard::Any(parts) => {
            parts.iter().any(|part| counts_past_many(part, piles))
        }
        Guard::Empty(_) | Guard::Accepts(..) => false,
    }
}

/// `None` if a pile is used in a way that needs its exact size.
fn coarsened(net: &Net, piles: &[PlaceId]) -> Option<(Net, IndexVec<TransitionId, TransitionId>)> {
    if net
        .finals
        .as_ref()
        .is_some_and(|finals| counts_past_many(finals, piles))
    {
        return None;
    }
    let mut coarse = Net {
        transitions: IndexVec::new(),
        ..net.clone()
    };
    let mut origin = IndexVec::new();
    for (id, transition) in net.transitions.iter_enumerated() {
        let mut guards = transition
            .effects
            .iter()
            .map(|effect| &effect.when)
            .chain([&transition.guard]);
        if guards.any(|guard| counts_past_many(guard, piles)) {
            return None;
        }
        let mut effects = Vec::new();
        for effect in &transition.effects {
            match effect.op {
                Op::Feed(Input::Send(message)) if piles.contains(&message) => {
                    coarse.places[effect.place].machine = Some(Rc::new(AnyOrder));
                    effects.push(effect.clone());
                }
                _ if !piles.contains(&effect.place) => effects.push(effect.clone()),
                Op::Add(count) => effects.extend((0..count).map(|_| Effect {
                    op: Op::Raise(MANY),
                    ..effect.clone()
                })),
                Op::Set(0) => effects.push(effect.clone()),
                Op::Drop if effect.when.is_true() => effects.push(effect.clone()),
                _ => return None,
            }
        }
        if transition
            .branch_places()
            .any(|place| piles.contains(&place))
        {
            return None;
        }
        let mut variants = vec![Transition {
            effects,
            ..transition.clone()
        }];
        for &(pile, count) in transition
            .takes
            .iter()
            .filter(|(place, _)| piles.contains(place))
        {
            (count == 1).then_some(())?;
            for mut still_many in variants.clone() {
                still_many.takes.retain(|&(place, _)| place != pile);
                still_many.guard = still_many.guard.and(Guard::at_least(pile, MANY));
                variants.push(still_many);
            }
        }
        for dropping in transition
            .effects
            .iter()
            .filter(|it| it.op == Op::Drop && piles.contains(&it.place))
        {
            for mut still_many in variants.clone() {
                still_many.effects.retain(|effect| effect != dropping);
                still_many.guard = still_many.guard.and(Guard::at_least(dropping.place, MANY));
                variants.push(still_many);
            }
        }
        origin.extend(variants.iter().map(|_| id));
        coarse.transitions.extend(variants);
    }
    Some((coarse, origin))
}
