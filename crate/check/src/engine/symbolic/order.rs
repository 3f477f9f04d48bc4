//! Puts the places in a line such that each transition touches a short stretch. This decides the
//! engine's speed.
//!
//! Tokens' places are listed by a topological walk with a stack, which ignores back edges, waits at
//! joins, and takes a loop's way back before its exit. Each other place goes among the transitions
//! that use it.

use crate::net::{Net, Op, Phase, PlaceId, Role, State, Transition};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

/// Following the messages suits a star of pools, and going pool by pool suits a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Of the two, the one whose transitions span less.
    Likely,
    /// The other of the two. Without messages, the same line upside down.
    Other,
}

/// Nets from other tools often have many parallel arcs. Drawn diagrams rarely do, so they try the
/// walk first.
pub fn order(net: &Net, start: &State, arrangement: Arrangement) -> Vec<PlaceId> {
    let line = walked(net, start, arrangement);
    if net.shows_tokens_on_places() != (arrangement == Arrangement::Likely) {
        return line;
    }
    let tight = with_other_places(net, Walk::new(net, start, true).line_from_the_ends());
    if width(net, &tight) + 2 < width(net, &line) {
        tight
    } else {
        line
    }
}

fn walked(net: &Net, start: &State, arrangement: Arrangement) -> Vec<PlaceId> {
    let by_pool = with_other_places(net, Walk::new(net, start, false).line());
    if !net.places.iter().any(|place| place.role == Role::Message) {
        return if arrangement == Arrangement::Likely {
            by_pool
        } else {
            by_pool.into_iter().rev().collect()
        };
    }
    let by_message = with_other_places(net, Walk::new(net, start, true).line());
    let pool_wins = total_span(net, &by_pool) <= total_span(net, &by_message);
    if pool_wins == (arrangement == Arrangement::Likely) {
        by_pool
    } else {
        by_message
    }
}

/// The transitions that close no loop on the way of the tokens.
pub fn onward(net: &Net, start: &State) -> FixedBitSet {
    let mut walk = Walk::new(net, start, false);
    let mut onward = FixedBitSet::with_capacity(net.transitions.len());
    onward.insert_range(..);
    for vertex in walk.make_acyclic().into_iter().flatten() {
        vertex
            .checked_sub(net.places.len())
            .into_iter()
            .for_each(|transition| onward.remove(transition));
    }
    onward
}

/// The places that the transition uses for more than clearing them.
fn used(transition: &Transition) -> impl Iterator<Item = PlaceId> {
    let changed = transition
        .effects
        .iter()
        .filter(|effect| effect.op != Op::Set(0))
        .map(|effect| effect.place);
    transition
        .takes
        .iter()
        .map(|&(place, _)| place)
        .chain(changed)
        .chain(transition.branch_places())
}

fn positions(net: &Net, line: &[PlaceId]) -> IndexVec<PlaceId, Option<usize>> {
    let mut positions = index_vec::index_vec![None; net.places.len()];
    line.iter()
        .enumerate()
        .for_each(|(position, &place)| positions[place] = Some(position));
    positions
}

/// The first and last position of each transition that uses at least so many places.
fn spans(net: &Net, line: &[PlaceId], least: usize) -> Vec<(usize, usize)> {
    let positions = positions(net, line);
    let span = |transition| {
        let touched = || used(transition).filter_map(|place| positions[place]);
        touched()
            .min()
            .zip(touched().max())
            .filter(|_| touched().count() >= least)
    };
    net.transitions.iter().filter_map(span).collect()
}

fn total_span(net: &Net, line: &[PlaceId]) -> usize {
    spans(net, line, 1)
        .iter()
        .map(|(first, last)| last - first)
        .sum()
}

/// The most forks and joins that reach across one point of the line. Each can double the diagram
/// there.
fn width(net: &Net, line: &[PlaceId]) -> isize {
    let mut changes = vec![0; line.len()];
    for (first, last) in spans(net, line, 3) {
        changes[first] += 1;
        changes[last] -= 1;
    }
    changes
        .into_iter()
        .fold((0, 0), |(open, most), change| {
            (open + change, most.max(open + change))
        })
        .1
}

fn with_other_places(net: &Net, line: Vec<PlaceId>) -> Vec<PlaceId> {
    let positions = positions(net, &line);
    let mut users: IndexVec<PlaceId, Vec<usize>> = net.places.iter().map(|_| Vec::new()).collect();
    for transition in &net.transitions {
        let Some(position) = used(transition)
            .chain(transition.wakers())
            .find_map(|place| positions[place])
        else {
            continue;
        };
        let mut add =
            |place: PlaceId| users[place].extend(positions[place].is_none().then_some(position));
        used(transition).for_each(&mut add);
        transition.guard.reads(&mut add);
    }
    let mut keyed: Vec<(usize, bool, PlaceId)> = Vec::with_capacity(net.places.len());
    for (place, users) in users.iter_mut_enumerated() {
        users.sort_unstable();
        let median = users.get(users.len().saturating_sub(1) / 2).copied();
        // A place that is only ever cleared belongs with the scope of the place before it.
        let beside = keyed.last().map_or(0, |before| before.0);
        keyed.push((
            positions[place].or(median).unwrap_or(beside),
            positions[place].is_none(),
            place,
        ));
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(.., place)| place).collect()
}

/// The places that come before the transition on the way of the tokens.
fn inputs(net: &Net, transition: &Transition, moves: impl Fn(&PlaceId) -> bool) -> Vec<PlaceId> {
    let is_token = |place: &PlaceId| net.places[*place].role.is_token();
    let mut inputs: Vec<PlaceId> = transition
        .takes
        .iter()
        .map(|&(place, _)| place)
        .filter(&moves)
        .collect();
    if !inputs.iter().any(is_token) {
        inputs.extend(transition.wakers().into_iter().filter(is_token));
    }
    if transition.label.phase == Phase::Finish && !transition.takes.is_empty() {
        // An activity completes after all that it holds, and after the token that shows it running.
        transition
            .guard
            .reads(&mut |place| inputs.extend(Some(place).filter(is_token)));
        let cleared = transition
            .effects
            .iter()
            .filter(|effect| effect.op == Op::Set(0))
            .map(|effect| effect.place);
        inputs.extend(
            cleared
                .filter(is_token)
                .take(usize::from(!is_token(&transition.takes[0].0))),
        );
    }
    inputs
}

/// The graph of places and then transitions, along which tokens move.
struct Walk<'a> {
    net: &'a Net,
    next: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

impl<'a> Walk<'a> {
    fn new(net: &'a Net, start: &State, follow_messages: bool) -> Self {
        let role = |place: &PlaceId| net.places[*place].role;
        let moves = |place: &PlaceId| {
            role(place).is_token() || follow_messages && role(place) == Role::Message
        };
        let mut next = vec![Vec::new(); net.places.len() + net.transitions.len()];
        let mut has_input = vec![false; net.places.len()];
        for (transition, vertex) in net.transitions.iter().zip(net.places.len()..) {
            let inputs = inputs(net, transition, moves);
            if inputs.is_empty() {
                continue;
            }
            inputs
                .iter()
                .for_each(|place| next[place.index()].push(vertex));
            let given = transition
                .effects
                .iter()
                .filter(|effect| matches!(effect.op, Op::Add(_)) && moves(&effect.place));
            for effect in given {
                // What a signal or a compensation starts follows the place that it waited on.
                let mut cause = None;
                effect
                    .when
                    .reads(&mut |place| cause = cause.or(Some(place).filter(moves)));
                next[cause.map_or(vertex, PlaceId::index)].push(effect.place.index());
                has_input[effect.place.index()] = true;
            }
            next[vertex].extend(
                transition
                    .branch_places()
                    .map(PlaceId::index)
                    .inspect(|&place| has_input[place] = true),
            );
        }
        let mut roots: Vec<usize> = net
            .places
            .indices()
            .filter(moves)
            .map(PlaceId::index)
            .collect();
        roots.sort_by_key(|&place| (has_input[place], start[place] == 0));
        Self { net, next, roots }
    }

    /// Drops and returns the edges that close a cycle. Sorts each vertex's successors by how far
    /// they lead, furthest first.
    fn make_acyclic(&mut self) -> Vec<[usize; 2]> {
        let mut dropped = Vec::new();
        let mut heights: Vec<Option<usize>> = vec![None; self.next.len()];
        let mut entered = vec![false; self.next.len()];
        let mut stack: Vec<(usize, usize)> = Vec::new();
        for &root in &self.roots {
            stack.extend((!std::mem::replace(&mut entered[root], true)).then_some((root, 0)));
            while let Some((vertex, index)) = stack.pop() {
                if let Some(&next) = self.next[vertex].get(index) {
                    stack.push((vertex, index + 1));
                    stack.extend(
                        (!std::mem::replace(&mut entered[next], true)).then_some((next, 0)),
                    );
                } else {
                    let back = self.next[vertex].extract_if(.., |next| heights[*next].is_none());
                    dropped.extend(back.map(|next| [vertex, next]));
                    self.next[vertex].sort_by_key(|&next| std::cmp::Reverse(heights[next]));
                    heights[vertex] = Some(
                        self.next[vertex]
                            .first()
                            .and_then(|&next| heights[next])
                            .map_or(0, |it| it + 1),
                    );
                }
            }
        }
        dropped
    }

    fn pool(&self, vertex: usize) -> Option<crate::net::ElementId> {
        let element = match vertex.checked_sub(self.net.places.len()) {
            Some(transition) => self.net.transitions[transition].label.element,
            None => self.net.places[vertex].element,
        };
        self.net.elements.get(element)?.pool
    }

    /// Lists each place just before what takes from it. [`Self::line`] keeps the outputs of a fork
    /// together, so where several wide forks feed the same tasks, as data flows do, a diagram would
    /// have to remember which tasks have run.
    fn line_from_the_ends(mut self) -> Vec<PlaceId> {
        self.make_acyclic();
        let (count, is_place) = (self.next.len(), |vertex: usize| {
            vertex < self.net.places.len()
        });
        let mut before = vec![Vec::new(); count];
        (0..count).for_each(|vertex| {
            self.next[vertex]
                .iter()
                .for_each(|&next| before[next].push(vertex))
        });
        let givers: Vec<Option<usize>> = before.iter().map(|own| own.first().copied()).collect();
        before
            .iter_mut()
            .for_each(|own| own.sort_by_key(|&place| givers[place]));
        let is_end = |&vertex: &usize| self.next[vertex].is_empty();
        let ends = self
            .roots
            .iter()
            .copied()
            .chain(self.net.places.len()..count)
            .filter(is_end);
        let (mut line, mut seen, mut stack) = (
            Vec::new(),
            vec![false; count],
            Vec::from_iter(ends.map(|end| (end, 0))),
        );
        while let Some((vertex, index)) = stack.pop() {
            if index == 0 && std::mem::replace(&mut seen[vertex], true) {
                continue;
            }
            match before[vertex].get(index) {
                Some(&earlier) => stack.extend([(vertex, index + 1), (earlier, 0)]),
                None if is_place(vertex) => line.push(PlaceId::new(vertex)),
                None => stack.extend(
                    self.next[vertex]
                        .iter()
                        .copied()
                        .filter(is_end)
                        .map(|end| (end, 0)),
                ),
            }
        }
        line
    }

    fn line(mut self) -> Vec<PlaceId> {
        self.make_acyclic();
        let mut waiting = vec![0usize; self.next.len()];
        self.next
            .iter()
            .flatten()
            .for_each(|&next| waiting[next] += 1);
        let roots: Vec<usize> = self
            .roots
            .iter()
            .copied()
            .filter(|&root| waiting[root] == 0)
            .collect();
        let mut unstarted = rustc_hash::FxHashMap::<_, Vec<usize>>::default();
        roots
            .iter()
            .rev()
            .for_each(|&root| unstarted.entry(self.pool(root)).or_default().push(root));
        let (mut line, mut stack) = (Vec::new(), Vec::new());
        for root in roots {
            stack.extend(unstarted.remove(&self.pool(root)).unwrap_or_default());
            while let Some(vertex) = stack.pop() {
                line.extend((vertex < self.net.places.len()).then(|| PlaceId::new(vertex)));
                for &next in &self.next[vertex] {
                    waiting[next] -= 1;
                    stack.extend((waiting[next] == 0).then_some(next));
                    // A pool is started when the first message for it is sent.
                    if self
                        .net
                        .places
                        .get(vertex)
                        .is_some_and(|place| place.role == Role::Message)
                    {
                        stack.extend(unstarted.remove(&self.pool(next)).unwrap_or_default());
                    }
                }
            }
        }
        line
    }
}
