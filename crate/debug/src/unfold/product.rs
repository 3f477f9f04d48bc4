//! The product of a flow graph and the rule's automaton.
//!
//! A vertex is copied once for each state in which a token can arrive at it. Where the class of a
//! run is settled, the state no longer matters, and all arrivals with that class share one copy. A
//! first pass therefore finds the settled arrivals, and a second one makes the copies.

use super::minimize::minimized;
use super::outcome::{Class, Classifier, Ending, Outcome, RED, UNDECIDED, propagate_classes};
use super::rule_dfa::RuleDfa;
use super::runs::RunFinder;
use faultline_base::graph::{Numbering, Predecessors};
use faultline_bpmn::structure::{Edge, FlowGraph, Part};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// What becomes of a race in an unstructured region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegionRaces {
    /// A choice between orders, as in a fork. The result may then fail its verification.
    Ordered,
    /// Every interleaving is written out.
    Interleaved,
}

pub struct Unfolder<'a> {
    pub runs: RunFinder<'a>,
    pub rule: &'a RuleDfa,
    pub region_races: RegionRaces,
    pub max_leaves: usize,
    has_met_endless_part: bool,
    /// By block and the state in which it is entered.
    known_outcomes: FxHashMap<(Part, usize), BTreeSet<Outcome>>,
}

/// What tells the copies of one vertex apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Context {
    Settled(Class),
    /// The automaton's state on arrival.
    Open(usize),
}

/// A state of the product.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    /// `None` for a token that has got stuck inside a block.
    vertex: Option<usize>,
    state: usize,
}

impl Arrival {
    fn at(vertex: usize, state: usize) -> Self {
        let vertex = Some(vertex);
        Self { vertex, state }
    }
}

/// A copy that has been added, and still lacks its part and its edges.
struct BlankCopy {
    index: usize,
    original: usize,
    context: Context,
}

/// The unfolding of one graph, while it grows.
struct Copies {
    settled: FxHashMap<Arrival, Class>,
    graph: FlowGraph,
    indices: FxHashMap<(usize, Context), usize>,
    blank: Vec<BlankCopy>,
}

impl Copies {
    fn context(&self, vertex: usize, state: usize) -> Context {
        match self.settled.get(&Arrival::at(vertex, state)) {
            Some(&class) => Context::Settled(class),
            None => Context::Open(state),
        }
    }

    /// The same edge, led to the copy of its target for this context.
    fn redirected(&mut self, edge: Edge, context: Context) -> Edge {
        let original = edge.target;
        let target = *self.indices.entry((original, context)).or_insert_with(|| {
            let index = self.graph.add(Part::PASS, []);
            self.blank.push(BlankCopy {
                index,
                original,
                context,
            });
            index
        });
        Edge { target, ..edge }
    }
}

impl<'a> Unfolder<'a> {
    pub fn new(
        runs: RunFinder<'a>,
        rule: &'a RuleDfa,
        region_races: RegionRaces,
        max_leaves: usize,
    ) -> Self {
        Self {
            runs,
            rule,
            region_races,
            max_leaves,
            has_met_endless_part: false,
            known_outcomes: FxHashMap::default(),
        }
    }

    /// Whether a token could get into a part that it never leaves. Its color is then only a guess.
    pub fn has_met_endless_part(&self) -> bool {
        self.has_met_endless_part
    }

    /// A graph with the same runs, in which only choices change the class, and every vertex has its
    /// class. `None` if a search fails or the result is too large.
    pub fn unfold(
        &mut self,
        graph: &FlowGraph,
        state: usize,
        classify: Classifier,
    ) -> Option<FlowGraph> {
        let mut copies = Copies {
            settled: self.settled_arrivals(graph, state, classify)?,
            graph: FlowGraph::skip(),
            indices: FxHashMap::default(),
            blank: Vec::new(),
        };
        let context = copies.context(FlowGraph::ENTRY, state);
        let first = copies.redirected(Edge::to(FlowGraph::ENTRY), context);
        copies.graph[FlowGraph::ENTRY].edges = vec![first];
        while let Some(copy) = copies.blank.pop() {
            let vertex = &graph[copy.original];
            copies.graph[copy.index].class = Some(match copy.context {
                Context::Settled(class) => class,
                Context::Open(_) => UNDECIDED,
            });
            if let (Part::Block(_), Context::Open(state)) = (&vertex.part, copy.context) {
                let onward = vertex.edges[0];
                let entry = self.add_block(&mut copies, &vertex.part, onward, state, classify)?;
                copies.graph[copy.index].edges = vec![Edge::to(entry)];
                continue;
            }
            copies.graph[copy.index].part = vertex.part.clone();
            for &edge in &vertex.edges {
                let context = match copy.context {
                    Context::Open(state) => {
                        copies.context(edge.target, self.state_after(&vertex.part, edge, state))
                    }
                    settled => settled,
                };
                let edge = copies.redirected(edge, context);
                copies.graph[copy.index].edges.push(edge);
            }
        }
        let unfolded = minimized(copies.graph);
        (unfolded.leaf_count() <= self.max_leaves).then_some(unfolded)
    }

    /// Adds a block that is entered in `state` and left by `onward`. It is divided if its runs go
    /// on in different contexts. Returns the vertex at which it is entered.
    fn add_block(
        &mut self,
        copies: &mut Copies,
        block: &Part,
        onward: Edge,
        state: usize,
        classify: Classifier,
    ) -> Option<usize> {
        let context_after = |outcome: Outcome| match outcome.ending {
            Ending::Finished => copies.context(onward.target, outcome.state),
            Ending::Stuck => Context::Settled(classify(outcome)),
        };
        let outcomes = self.outcomes(block, state)?;
        // Inside the block, the class of a run is the number of the context after it.
        let contexts: Numbering<Context> = outcomes.into_iter().map(context_after).collect();
        let divided = if contexts.len() > 1 {
            self.divide(block, state, &|outcome| {
                let number = contexts.find(&context_after(outcome));
                number.map_or(UNDECIDED, |number| number as Class)
            })?
        } else {
            let mut whole = FlowGraph::sequence([block.clone()]);
            let exit = whole.vertex_count() - 1;
            whole[exit].class = Some(0);
            whole
        };
        let entry = copies.graph.append(&divided);
        for (index, vertex) in (entry..).zip(&divided.vertices) {
            copies.graph[index].class = None;
            let number = vertex.class.map(|class| class as usize);
            let context = number.and_then(|number| contexts.keys().get_index(number));
            match (&vertex.part, context) {
                (Part::Stuck(_), Some(&Context::Settled(class))) => {
                    copies.graph[index].class = Some(class);
                }
                (Part::Exit, Some(&context)) => {
                    let edge = copies.redirected(onward, context);
                    copies.graph[index].part = Part::PASS;
                    copies.graph[index].edges = vec![edge];
                }
                _ => {}
            }
        }
        Some(entry)
    }

    /// For a part that is no block.
    fn state_after(&self, part: &Part, edge: Edge, state: usize) -> usize {
        match part {
            Part::Leaf(leaf) if edge.boundary_event.is_none() => self.rule.after(state, leaf.node),
            _ => state,
        }
    }

    /// The class of each arrival from which all runs have the same one.
    fn settled_arrivals(
        &mut self,
        graph: &FlowGraph,
        state: usize,
        classify: Classifier,
    ) -> Option<FxHashMap<Arrival, Class>> {
        let mut arrivals = Numbering::starting_at(Arrival::at(FlowGraph::ENTRY, state));
        let mut successors: Vec<Vec<usize>> = Vec::new();
        let mut known = Vec::new();
        while let Some((_, arrival)) = arrivals.next_open() {
            known.push(final_outcome(graph, arrival).map(classify));
            let next = self.next_arrivals(graph, arrival)?.into_iter();
            successors.push(next.map(|next| arrivals.number(next)).collect());
        }
        let predecessors = Predecessors::new(successors.len(), |source| {
            successors[source]
                .iter()
                .map(move |&target| (target, source))
        });
        let classes = propagate_classes(&predecessors, &known);
        for endless in (0..classes.len()).filter(|&number| classes[number].is_none()) {
            let is_hopeless = self.rule.is_hopeless(arrivals[endless].state);
            known[endless] = Some(if is_hopeless { RED } else { UNDECIDED });
            self.has_met_endless_part = true;
        }
        let mut settled = FxHashMap::default();
        for (&arrival, class) in
            (arrivals.keys().iter()).zip(propagate_classes(&predecessors, &known))
        {
            if let Some(class) = class.filter(|&class| class != UNDECIDED) {
                settled.insert(arrival, class);
            }
        }
        Some(settled)
    }

    fn next_arrivals(&mut self, graph: &FlowGraph, arrival: Arrival) -> Option<Vec<Arrival>> {
        let Some(vertex) = arrival.vertex.map(|vertex| &graph[vertex]) else {
            return Some(Vec::new());
        };
        if let (Part::Block(_), Some(onward)) = (&vertex.part, vertex.edges.first()) {
            let after = |outcome: Outcome| Arrival {
                vertex: (outcome.ending == Ending::Finished).then_some(onward.target),
                state: outcome.state,
            };
            let outcomes = self.outcomes(&vertex.part, arrival.state)?;
            return Some(outcomes.into_iter().map(after).collect());
        }
        let along = |&edge: &Edge| {
            let state = self.state_after(&vertex.part, edge, arrival.state);
            Arrival::at(edge.target, state)
        };
        Some(vertex.edges.iter().map(along).collect())
    }

    /// Those of a block that is entered in `state`. `None` if it has too many states to search.
    fn outcomes(&mut self, block: &Part, state: usize) -> Option<BTreeSet<Outcome>> {
        let relevant = self.rule.relevant_nodes(state, block);
        let ending_matters = || self.rule.minds_deadlock() && block.any(&Part::may_deadlock);
        if relevant.is_empty() && !ending_matters() {
            return Some(BTreeSet::from([Outcome::finished(state)]));
        }
        let key = (block.clone(), state);
        if let Some(known) = self.known_outcomes.get(&key) {
            return Some(known.clone());
        }
        let runs = self
            .runs
            .of_part(block, &|leaf| relevant.contains(&leaf.node))?;
        let ends = runs.fold(state, |state, leaf| self.rule.after(state, leaf.node));
        let outcomes: BTreeSet<Outcome> = ends
            .into_iter()
            .map(|(state, ending)| Outcome { state, ending })
            .collect();
        self.known_outcomes.insert(key, outcomes.clone());
        Some(outcomes)
    }
}

/// The outcome, if a run stops at this arrival.
fn final_outcome(graph: &FlowGraph, arrival: Arrival) -> Option<Outcome> {
    match arrival.vertex.map(|vertex| &graph[vertex]) {
        Some(vertex) if !vertex.edges.is_empty() => None,
        Some(vertex) if vertex.part == Part::Exit => Some(Outcome::finished(arrival.state)),
        _ => Some(Outcome::stuck(arrival.state)),
    }
}
