//! Finds the endless runs that violate a rule, on sets of states. `cycles` does it state by state.
//!
//! A thread is one state of the automaton, and has a set of states of the product. The sets shrink
//! until an accepting step can be taken forever from each (Emerson and Lei). With fairness that is
//! too much, so one more pruning gives an upper bound and another a lower one. Where the two
//! disagree, this module has no answer.

use super::monitor::Memory;
use super::product::Watch;
use crate::engine::symbolic::{Diagram, Mask};
use crate::engine::{Bounded, Limit, Space, StateSet, StepFilter, Walker};
use crate::net::{Net, State, Step, TransitionId};
use crate::property::Letter;
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A walk that has taken one transition this often has not found its loop.
const MOST_VISITS: u32 = 64;

/// The rule's facts, and a state of its automaton or `None` for a thread that takes only invisible
/// steps.
type Thread = (Letter, Option<u32>);

struct Link {
    from: usize,
    sight: u32,
    to: usize,
    accepts: bool,
}

pub struct Threads {
    links: Vec<Link>,
    sets: Vec<StateSet>,
    sights: IndexVec<TransitionId, u32>,
    all_sights: u32,
}

impl Threads {
    /// With `trapped`, only fair runs count. Those end up in that set.
    pub fn new(space: &mut Diagram, watch: &Watch, trapped: Option<StateSet>) -> Bounded<Self> {
        let mut threads = Self::of_rule(space, watch, trapped.unwrap_or(space.all()))?;
        let closing = closing_transitions(space.net());
        threads.until_stable(|it| {
            it.keep_leading_to(space, |link, _| link.accepts)?;
            it.keep_leading_to(space, |_, transition| closing.contains(transition.index()))?;
            if trapped.is_some() {
                it.drop_starving(space)
            } else {
                Ok(())
            }
        })?;
        if trapped.is_some() {
            let at_most = threads.states(space)?;
            threads.until_stable(|it| {
                it.drop_leaking(space)
                    .and_then(|()| it.keep_leading_to(space, |link, _| link.accepts))
            })?;
            let at_least = threads
                .states(space)
                .and_then(|states| space.leading_to(states))?;
            let open = space.difference(at_most, at_least)?;
            space.is_empty(open).then_some(()).ok_or(Limit::Effort)?;
        }
        Ok(threads)
    }

    fn of_rule(space: &mut Diagram, watch: &Watch, among: StateSet) -> Bounded<Self> {
        let (monitor, automaton) = (&watch.monitor, &watch.monitor.property.automaton);
        let threads_of = |value: u32| -> Vec<Thread> {
            let Memory { states, facts } = monitor.memory(value);
            let states = states
                .into_iter()
                .map(Some)
                .chain(monitor.accepts_silence(value, false).then_some(None));
            states
                .map(|state| (facts, state))
                .filter(|_| !monitor.has_accepted(value))
                .collect()
        };
        let threads: IndexSet<Thread, FxBuildHasher> =
            (0..monitor.values()).flat_map(threads_of).collect();
        let (mut links, mut sets) = (Vec::new(), Vec::new());
        for (from, &(facts, state)) in threads.iter().enumerate() {
            sets.push(space.select(
                among,
                &watch.guard(|_, value| threads_of(value).contains(&(facts, state))),
            )?);
            for (&seen, sight) in monitor.sights.iter().zip(0..) {
                let (facts, letter) = monitor.read(facts, seen);
                let mut link = |next, accepts| {
                    links.extend(threads.get_index_of(&(facts, next)).map(|to| Link {
                        from,
                        sight,
                        to,
                        accepts,
                    }))
                };
                match (letter, state) {
                    (None, _) => link(state, state.is_none()),
                    (Some(_), None) => {}
                    (Some(letter), Some(state)) => {
                        automaton.successors(state, letter).for_each(|next| {
                            link(Some(next), automaton.states[next as usize].accepting)
                        });
                    }
                }
            }
        }
        Ok(Self {
            links,
            sets,
            sights: watch.sights.clone(),
            all_sights: monitor.sights.len() as u32,
        })
    }

    fn until_stable(&mut self, mut shrink: impl FnMut(&mut Self) -> Bounded<()>) -> Bounded<()> {
        loop {
            let before = self.sets.clone();
            shrink(self)?;
            if self.sets == before {
                return Ok(());
            }
        }
    }

    /// For each pair of threads, the transitions that lead from the one to the other and pass the
    /// test.
    fn masks(
        &self,
        space: &mut Diagram,
        test: impl Fn(&Link, TransitionId) -> bool,
    ) -> Vec<(usize, usize, Mask)> {
        let mut pairs: indexmap::IndexMap<(usize, usize), FixedBitSet, FxBuildHasher> =
            indexmap::IndexMap::default();
        for link in self.links.iter().filter(|link| {
            !space.is_empty(self.sets[link.from]) && !space.is_empty(self.sets[link.to])
        }) {
            let own = self
                .sights
                .iter_enumerated()
                .filter(|&(id, &sight)| sight == link.sight && test(link, id));
            pairs
                .entry((link.from, link.to))
                .or_default()
                .extend(own.map(|(id, _)| id.index()));
        }
        pairs
            .into_iter()
            .map(|((from, to), transitions)| (from, to, space.mask(transitions)))
            .collect()
    }

    /// Keeps the states from which a step that passes the test can be reached, all within the sets.
    fn keep_leading_to(
        &mut self,
        space: &mut Diagram,
        test: impl Fn(&Link, TransitionId) -> bool,
    ) -> Bounded<()> {
        let mut found = vec![space.none(); self.sets.len()];
        for (from, to, mask) in self.masks(space, test) {
            let sources = space.before_by(mask, self.sets[from], self.sets[to])?;
            found[from] = space.union(found[from], sources)?;
        }
        let (masks, mut before) = (self.masks(space, |_, _| true), Vec::new());
        while std::mem::replace(&mut before, found.clone()) != found {
            for &(from, to, mask) in &masks {
                let step_back = if from == to {
                    Diagram::leading_to_by
                } else {
                    Diagram::before_by
                };
                let sources = step_back(space, mask, self.sets[from], found[to])?;
                found[from] = space.union(found[from], sources)?;
            }
        }
        self.sets = found;
        Ok(())
    }

    /// A fair run cannot keep visiting a state that offers a transition which is never taken within
    /// the sets.
    fn drop_starving(&mut self, space: &mut Diagram) -> Bounded<()> {
        let net = space.net().clone();
        let mut taken = FixedBitSet::with_capacity(net.transitions.len());
        for (from, to, mask) in self.masks(space, |_, _| true) {
            let fired = space.steps_between(self.sets[from], self.sets[to])?.fired;
            taken.extend(
                fired
                    .ones()
                    .filter(|&transition| space.is_in(mask, transition)),
            );
        }
        // The copies of one transition of the model share its label.
        let labels: rustc_hash::FxHashSet<_> = taken
            .ones()
            .map(|id| std::rc::Rc::as_ptr(&net.transitions[id].label))
            .collect();
        let starving = (0..net.transitions.len())
            .filter(|&id| !labels.contains(&std::rc::Rc::as_ptr(&net.transitions[id].label)));
        let starving = space.mask(starving.collect());
        for set in &mut self.sets {
            let offering = space.before_by(starving, *set, space.all())?;
            *set = space.difference(*set, offering)?;
        }
        Ok(())
    }

    /// Drops the states with a step that no thread can follow within the sets.
    fn drop_leaking(&mut self, space: &mut Diagram) -> Bounded<()> {
        for (from, sight) in (0..self.sets.len())
            .flat_map(|from| (0..self.all_sights).map(move |sight| (from, sight)))
        {
            let followers: Vec<usize> = self
                .links
                .iter()
                .filter(|it| (it.from, it.sight) == (from, sight))
                .map(|it| it.to)
                .collect();
            let outside = followers.iter().try_fold(space.all(), |rest, &to| {
                space.difference(rest, self.sets[to])
            })?;
            let mask = space.mask(
                self.sights
                    .iter()
                    .enumerate()
                    .filter(|(_, own)| **own == sight)
                    .map(|(id, _)| id)
                    .collect(),
            );
            let mut leaking = space.before_by(mask, self.sets[from], outside)?;
            if followers == [from] {
                leaking = space.leading_to_by(mask, self.sets[from], leaking)?;
            }
            self.sets[from] = space.difference(self.sets[from], leaking)?;
        }
        Ok(())
    }

    /// The states from which a violating run starts without leaving the sets.
    pub fn states(&self, space: &mut Diagram) -> Bounded<StateSet> {
        self.sets
            .iter()
            .try_fold(space.none(), |all, &set| space.union(all, set))
    }

    /// A run from one of [`Threads::states`], and the position at which its accepting loop starts.
    /// It follows one token for as long as that goes new ways, so that a loop closes before the
    /// other branches move.
    pub fn lasso(&self, space: &mut Diagram, start: &State) -> Option<(Vec<Step>, usize)> {
        let net = space.net().clone();
        let mut thread = self
            .sets
            .iter()
            .rposition(|&set| space.contains(set, start))?;
        let (mut walker, mut last_accepted) = (Walker::new(&net, start), None);
        let mut visits: FxHashMap<(TransitionId, usize), u32> = FxHashMap::default();
        let mut seen: FxHashMap<(Vec<(usize, u32)>, usize), usize> = FxHashMap::default();
        loop {
            let marked = walker
                .state
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, value)| value > 0)
                .collect();
            let earlier = seen.insert((marked, thread), walker.run.len());
            if let Some(earlier) = earlier.filter(|&earlier| Some(earlier) <= last_accepted) {
                return Some((walker.run, earlier));
            }
            let fresh: Vec<_> = walker
                .run
                .last()
                .into_iter()
                .flat_map(|step| net.transitions[step.transition].gives())
                .collect();
            let own_links = |id: TransitionId| {
                self.links
                    .iter()
                    .filter(move |it| (it.from, it.sight) == (thread, self.sights[id]))
            };
            let mut options: Vec<_> = walker
                .ready()
                .into_iter()
                .flat_map(|id| own_links(id).map(move |link| (id, link)))
                .collect();
            options.sort_by_cached_key(|&(id, link)| {
                let follows = net.transitions[id]
                    .takes
                    .iter()
                    .any(|(place, _)| fresh.contains(place));
                let goes_round = closes_now(&walker, &net, id);
                (
                    visits.get(&(id, link.to)).map_or(0, |&it| it) + 3 * u32::from(!follows),
                    !link.accepts,
                    !goes_round,
                )
            });
            let into = |(id, link): (TransitionId, &'_ Link)| {
                Some((
                    space.step_into(&walker.state, &StepFilter::any(id), self.sets[link.to])?,
                    link.to,
                    link.accepts,
                ))
            };
            let (step, next, accepts) = options.into_iter().find_map(into)?;
            let count = visits.entry((step.transition, next)).or_default();
            *count += 1;
            (last_accepted, thread) = (
                if accepts {
                    Some(walker.run.len())
                } else {
                    last_accepted
                },
                next,
            );
            (*count < MOST_VISITS && walker.take(step)).then_some(())?;
        }
    }
}

/// Whether the transition hands its token to an element that the walk has been through.
fn closes_now(walker: &Walker<'_>, net: &Net, id: TransitionId) -> bool {
    let targets = || {
        net.transitions[id]
            .label
            .fills
            .iter()
            .filter_map(|&flow| net.elements[flow].ends)
            .map(|(_, target)| target)
    };
    walker
        .run
        .iter()
        .rev()
        .take(256)
        .any(|step| targets().any(|target| target == net.label(step).element))
}

/// Every loop of states takes one of these. Asking for them too makes the sets shrink loop by loop,
/// not step by step.
fn closing_transitions(net: &Net) -> FixedBitSet {
    let vertex = |place: crate::net::PlaceId| (net.transitions.len() + place.index()) as u32;
    let edges = net
        .transitions
        .iter()
        .zip(0..)
        .flat_map(|(transition, own)| {
            let inputs = transition
                .takes
                .iter()
                .map(move |&(place, _)| (vertex(place), own));
            inputs.chain(transition.gives().map(move |place| (own, vertex(place))))
        });
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    (0..net.transitions.len() + net.places.len()).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let (mut search, mut finished) = (
        DfsPostOrder::empty(&graph),
        FixedBitSet::with_capacity(graph.node_count()),
    );
    let mut closing: FixedBitSet = (0..net.transitions.len())
        .filter(|&id| net.transitions[id].takes.is_empty())
        .collect();
    let marked = net
        .places
        .indices()
        .filter(|&place| net.initial[place] > 0)
        .map(|place| NodeIndex::new(vertex(place) as usize));
    for root in marked.chain(graph.node_indices()) {
        search.move_to(root);
        while let Some(node) = search.next(&graph) {
            let back = graph
                .neighbors(node)
                .filter(|next| !finished.contains(next.index()));
            closing.extend(back.map(|next| node.index().min(next.index())));
            finished.insert(node.index());
        }
    }
    closing
}
