//! The ways along which tokens move, without their loops, and two topological orders of the places.
//!
//! The vertices are the places and then the transitions.

use crate::net::{ElementId, Net, Op, Phase, PlaceId, Role, State, Transition};
use faultline_base::graph::DepthFirst;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    Tokens,
    TokensAndMessages,
}

impl Follow {
    fn includes(self, role: Role) -> bool {
        role.is_token() || (self == Self::TokensAndMessages && role == Role::Message)
    }
}

pub struct TokenGraph<'a> {
    net: &'a Net,
    /// Sorted by how far they lead, furthest first.
    successors: Vec<Vec<usize>>,
    /// All places that it follows. Those that nothing fills come first, and of them the marked
    /// ones.
    roots: Vec<usize>,
    /// The edges that were left out because they close a loop.
    back_edges: Vec<[usize; 2]>,
}

/// The transitions that close no loop on the way of the tokens.
pub fn onward(net: &Net, start: &State) -> FixedBitSet {
    let graph = TokenGraph::new(net, start, Follow::Tokens);
    let mut onward = FixedBitSet::with_capacity(net.transitions.len());
    onward.insert_range(..);
    for vertex in graph.back_edges.into_iter().flatten() {
        if let Some(transition) = vertex.checked_sub(net.places.len()) {
            onward.remove(transition);
        }
    }
    onward
}

/// The places that come before the transition on the way of the tokens.
fn inputs(net: &Net, transition: &Transition, follow: Follow) -> Vec<PlaceId> {
    let is_token = |place: &PlaceId| net.places[*place].role.is_token();
    let mut inputs: Vec<PlaceId> = transition.taken_places().collect();
    inputs.retain(|&place| follow.includes(net.places[place].role));
    if !inputs.iter().any(is_token) {
        inputs.extend(transition.wakers().into_iter().filter(is_token));
    }
    // An activity completes after all that it holds, and after the token that shows it running.
    if transition.label.phase == Phase::Finish
        && let Some(first_taken) = transition.taken_places().next()
    {
        transition.guard.reads(&mut |place| {
            if is_token(&place) {
                inputs.push(place);
            }
        });
        if !is_token(&first_taken) {
            let effects = transition.effects.iter();
            let clearing = effects.filter(|effect| effect.op == Op::Set(0));
            inputs.extend(clearing.map(|effect| effect.place).find(is_token));
        }
    }
    inputs
}

impl<'a> TokenGraph<'a> {
    pub fn new(net: &'a Net, start: &State, follow: Follow) -> Self {
        let is_followed = |place: PlaceId| follow.includes(net.places[place].role);
        let mut successors = vec![Vec::new(); net.places.len() + net.transitions.len()];
        let mut is_filled = vec![false; net.places.len()];
        for (transition, vertex) in net.transitions.iter().zip(net.places.len()..) {
            let inputs = inputs(net, transition, follow);
            if inputs.is_empty() {
                continue;
            }
            for place in inputs {
                successors[place.index()].push(vertex);
            }
            for effect in &transition.effects {
                if !matches!(effect.op, Op::Add(_)) || !is_followed(effect.place) {
                    continue;
                }
                // What a signal or a compensation starts follows the place that it waited on.
                let mut cause = None;
                effect.when.reads(&mut |place| {
                    if cause.is_none() && is_followed(place) {
                        cause = Some(place.index());
                    }
                });
                successors[cause.unwrap_or(vertex)].push(effect.place.index());
                is_filled[effect.place.index()] = true;
            }
            for place in transition.branch_places() {
                successors[vertex].push(place.index());
                is_filled[place.index()] = true;
            }
        }
        let followed = net.places.indices().filter(|&place| is_followed(place));
        let mut roots: Vec<usize> = followed.map(PlaceId::index).collect();
        roots.sort_by_key(|&place| (is_filled[place], start[place] == 0));
        let mut graph = Self {
            net,
            successors,
            roots,
            back_edges: Vec::new(),
        };
        graph.break_loops();
        graph
    }

    fn break_loops(&mut self) {
        let search = DepthFirst::new(&self.successors, self.roots.iter().copied());
        // The length of the longest path from each vertex.
        let mut heights = vec![0usize; self.successors.len()];
        for &vertex in search.postorder() {
            let successors = &mut self.successors[vertex];
            let closing = successors.extract_if(.., |next| search.is_back_edge(vertex, *next));
            self.back_edges.extend(closing.map(|next| [vertex, next]));
            successors.sort_by_key(|&next| Reverse(heights[next]));
            heights[vertex] = successors.first().map_or(0, |&next| heights[next] + 1);
        }
    }

    fn is_place(&self, vertex: usize) -> bool {
        vertex < self.net.places.len()
    }

    fn pool(&self, vertex: usize) -> Option<ElementId> {
        let element = match vertex.checked_sub(self.net.places.len()) {
            Some(transition) => self.net.transitions[transition].label.element,
            None => self.net.places[vertex].element,
        };
        self.net.elements.get(element)?.pool
    }

    /// Kahn's algorithm with a stack: it waits at joins, and takes a loop's way back before its
    /// exit. A pool is started when the first message for it is sent.
    pub fn line(&self) -> Vec<PlaceId> {
        let mut unvisited_inputs = vec![0usize; self.successors.len()];
        for &next in self.successors.iter().flatten() {
            unvisited_inputs[next] += 1;
        }
        let mut sources = self.roots.clone();
        sources.retain(|&root| unvisited_inputs[root] == 0);
        let mut unstarted: FxHashMap<Option<ElementId>, Vec<usize>> = FxHashMap::default();
        for &source in sources.iter().rev() {
            unstarted.entry(self.pool(source)).or_default().push(source);
        }
        let mut start_pool_of = |vertex| unstarted.remove(&self.pool(vertex)).unwrap_or_default();

        let mut line = Vec::new();
        for source in sources {
            let mut stack = start_pool_of(source);
            while let Some(vertex) = stack.pop() {
                let place = self.net.places.get(vertex);
                if place.is_some() {
                    line.push(PlaceId::new(vertex));
                }
                for &next in &self.successors[vertex] {
                    unvisited_inputs[next] -= 1;
                    if unvisited_inputs[next] == 0 {
                        stack.push(next);
                    }
                    if place.is_some_and(|place| place.role == Role::Message) {
                        stack.extend(start_pool_of(next));
                    }
                }
            }
        }
        line
    }

    /// Those that come from one vertex stand together.
    fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.successors.len()];
        for (vertex, successors) in self.successors.iter().enumerate() {
            for &next in successors {
                predecessors[next].push(vertex);
            }
        }
        let givers = Vec::from_iter(predecessors.iter().map(|own| own.first().copied()));
        for own in &mut predecessors {
            own.sort_by_key(|&place| givers[place]);
        }
        predecessors
    }

    /// Lists each place just before what takes from it. [`Self::line`] keeps the outputs of a fork
    /// together, so where several wide forks feed the same tasks, as data flows do, a diagram would
    /// have to remember which tasks have run.
    ///
    /// This is a postorder against the edges, which turns to a transition's dead ends as soon as it
    /// leaves that transition.
    pub fn line_from_the_ends(&self) -> Vec<PlaceId> {
        let predecessors = self.predecessors();
        let is_end = |&vertex: &usize| self.successors[vertex].is_empty();
        let transitions = self.net.places.len()..self.successors.len();
        let ends = self.roots.iter().copied().chain(transitions).filter(is_end);
        // Each vertex, with how many of its predecessors are done.
        let mut stack = Vec::from_iter(ends.map(|end| (end, 0)));
        let mut entered = FixedBitSet::with_capacity(self.successors.len());
        let mut line = Vec::new();
        while let Some((vertex, done)) = stack.pop() {
            if done == 0 && entered.put(vertex) {
                continue;
            }
            if let Some(&earlier) = predecessors[vertex].get(done) {
                stack.extend([(vertex, done + 1), (earlier, 0)]);
            } else if self.is_place(vertex) {
                line.push(PlaceId::new(vertex));
            } else {
                let dead_ends = self.successors[vertex].iter().copied().filter(is_end);
                stack.extend(dead_ends.map(|end| (end, 0)));
            }
        }
        line
    }
}
