//! Decides the checks on a model with unbounded places, from the graph of its
//! [counter abstraction](crate::analysis::bounds::counters).
//!
//! That net has every run of the real one, and more. What never happens in it never happens. That a
//! run can always finish needs more care; see [`Abstraction::can_always_finish`].

use super::examination::Examination;
use super::violations::{self, Unfinished};
use super::{Answer, Check};
use crate::analysis::bounds::counters::{CounterNet, MANY};
use crate::analysis::{cannot_reach, explain, terminal_states};
use crate::engine::explicit::{Exploration, ReachabilityGraph, StepEdge, Strategy};
use crate::engine::{Bounded, Budget, Caps, Limit, Space, StateSet};
use crate::net::{Net, PlaceId, Step, Valuation};
use fixedbitset::FixedBitSet;

const MOST_COUNTERS: usize = 12;
const EXPLORATION: Exploration = Exploration {
    caps: Caps::all(MANY),
    strategy: Strategy::BreadthFirst,
    effort: 1 << 22,
};

/// Settles the checks that the abstraction can.
pub fn decide(examination: &mut Examination, budget: &Budget) -> Bounded<()> {
    let model = examination.net.clone();
    let unbounded = examination.shortfall.unbounded.iter();
    let mut counters: Vec<PlaceId> = unbounded.map(|found| found.place).collect();
    counters.retain(|&place| model.initial[place] < MANY);
    let Some(mut abstraction) = Abstraction::explore(&model, counters, budget) else {
        return Ok(());
    };
    for check in examination.open() {
        if let Some(answer) = abstraction.judge(examination, check)? {
            examination.settle(check, answer);
        }
    }
    Ok(())
}

struct Abstraction<'a> {
    model: &'a Net,
    net: CounterNet,
    graph: ReachabilityGraph,
}

impl<'a> Abstraction<'a> {
    /// Makes a further counter of each place that overflows, until none does.
    fn explore(model: &'a Net, mut counters: Vec<PlaceId>, budget: &Budget) -> Option<Self> {
        while counters.len() <= MOST_COUNTERS {
            let net = CounterNet::new(model, &counters)?;
            let graph = ReachabilityGraph::explore(&net.net, &model.initial, EXPLORATION, budget);
            match graph.limit() {
                None => return Some(Self { model, net, graph }),
                Some(Limit::Tokens(place, MANY)) if model.initial[place] < MANY => {
                    counters.push(place);
                }
                Some(_) => return None,
            }
        }
        None
    }

    fn judge(&mut self, examination: &mut Examination, check: Check) -> Bounded<Option<Answer>> {
        let offending = match check {
            // A queue can bring a run to an end where any other order would let it go on.
            Check::Completes | Check::MessagesDelivered if self.net.forgets_order => {
                return Ok(None);
            }
            Check::Completes => return self.judge_completion(),
            Check::NoDeadActivities => return self.judge_dead_activities(examination),
            Check::MessagesDelivered => violations::with_message_left(&mut self.graph)?,
            Check::Safe | Check::EndsOnce => {
                violations::with_second_token(&mut self.graph, &examination.counted(check))?
            }
        };
        Ok(self.graph.is_empty(offending).then_some(Answer::Holds))
    }

    fn judge_dead_activities(&mut self, examination: &mut Examination) -> Bounded<Option<Answer>> {
        let all = self.graph.all();
        let mut live = FixedBitSet::with_capacity(self.model.transitions.len());
        for transition in self.graph.steps_between(all, all)?.fired.ones() {
            live.insert(self.net.origin[transition].index());
        }
        let dead = explain::dead(self.model, &live);
        if dead.is_empty() {
            examination.live = None;
            return Ok(None);
        }
        examination.live = Some(live);
        Ok(Some(Answer::Violated(dead)))
    }

    fn judge_completion(&mut self) -> Bounded<Option<Answer>> {
        let finished = terminal_states(&mut self.graph)?.finished;
        let doomed = cannot_reach(&mut self.graph, finished)?;
        let unfinished = Unfinished::among(&mut self.graph, doomed)?;
        let (Unfinished::Deadlock(targets) | Unfinished::Livelock(targets)) = unfinished;
        let Some(run) = self.graph.run_to(targets)? else {
            return Ok(self.can_always_finish(finished).then_some(Answer::Holds));
        };
        let run: Vec<Step> = run.into_iter().map(|step| self.net.lower(step)).collect();
        // The run counts only if the model can take it, and is doomed after it too.
        let end = self.model.run(&self.model.initial, &run);
        if !end.is_some_and(|end| self.graph.contains(doomed, &self.net.abstracted(end))) {
            return Ok(None);
        }
        let evidence = match unfinished {
            Unfinished::Deadlock(_) => explain::plain_deadlock(self.model, run),
            Unfinished::Livelock(_) => explain::livelock(self.model, run),
        };
        Ok(evidence.map(|evidence| Answer::Violated(vec![evidence])))
    }

    /// This is a game. We pick the steps, but one that takes from many has two outcomes, and the
    /// opponent picks among those. While nothing is added to a full counter, he can say "still
    /// many" only finitely often. So a state is won if it gets to a won state without such
    /// additions and stays among such states whatever the outcomes, or if every outcome of one step
    /// is won.
    fn can_always_finish(&self, finished: StateSet) -> bool {
        let mut won = self.graph.members(finished).clone();
        loop {
            let draining = self.draining_towards(&won);
            let next = self.attractor(&draining, &|known, state, edge| {
                self.has_all_outcomes_in(known, state, edge)
            });
            if next == won {
                return won.is_full();
            }
            won = next;
        }
    }

    /// The largest set of states from which `goal` can be reached by steps that add nothing to a
    /// full counter and have all their outcomes in the set.
    fn draining_towards(&self, goal: &FixedBitSet) -> FixedBitSet {
        let mut draining = self.graph.members(self.graph.all()).clone();
        loop {
            let next = self.attractor(goal, &|known, state, edge| {
                known.contains(edge.to as usize)
                    && !self.adds_to_full_counter(edge)
                    && self.has_all_outcomes_in(&draining, state, edge)
            });
            if next == draining {
                return draining;
            }
            draining = next;
        }
    }

    /// Grows a set by each state with an edge that `leads_in`, given the set so far.
    fn attractor(
        &self,
        start: &FixedBitSet,
        leads_in: &dyn Fn(&FixedBitSet, u32, StepEdge) -> bool,
    ) -> FixedBitSet {
        let mut known = start.clone();
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for state in (0..self.graph.states()).rev() {
                let mut edges = self.graph.edges(state).iter();
                if !known.contains(state as usize)
                    && edges.any(|&edge| leads_in(&known, state, edge))
                {
                    known.insert(state as usize);
                    has_grown = true;
                }
            }
        }
        known
    }

    /// The outcomes of an edge are the targets of all that stand for the same step of the model.
    fn has_all_outcomes_in(&self, set: &FixedBitSet, state: u32, edge: StepEdge) -> bool {
        let real_step = |edge: StepEdge| self.net.lower(self.graph.step(edge));
        let mut edges = self.graph.edges(state).iter();
        edges.all(|&other| set.contains(other.to as usize) || real_step(other) != real_step(edge))
    }

    fn adds_to_full_counter(&self, edge: StepEdge) -> bool {
        let after = self.graph.valuation(edge.to);
        let mut given = self.net.net.transitions[self.graph.transition(edge)].gives();
        given.any(|place| self.net.counters.contains(&place) && after.value(place) == MANY)
    }
}
