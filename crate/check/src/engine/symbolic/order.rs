//! The variable order: puts the places in a line such that each transition touches a short stretch.
//! This decides the engine's speed.
//!
//! The places of tokens are listed by a walk of the [`TokenGraph`]. Each other place goes among the
//! transitions that use it.

use super::token_graph::{Follow, TokenGraph};
use crate::net::{Net, Op, PlaceId, Role, State, Transition};
use index_vec::{IndexVec, index_vec};

/// The line from the ends is taken only if its width is smaller by more than this.
const WIDTH_MARGIN: isize = 2;
/// A transition that uses this many places forks or joins.
const FORK_PLACES: usize = 3;

/// Following the messages suits a star of pools, and going pool by pool suits a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Of the two, the one whose transitions span less.
    Likely,
    /// The other of the two. Without messages, the same line upside down.
    Other,
}

/// Nets with places of their own often have many parallel arcs, and try the line from the ends
/// first. Diagrams with flows rarely do, and try it last.
pub fn order(net: &Net, start: &State, arrangement: Arrangement) -> Vec<PlaceId> {
    let line = from_the_start(net, start, arrangement);
    if net.shows_tokens_on_places() != (arrangement == Arrangement::Likely) {
        return line;
    }
    let graph = TokenGraph::new(net, start, Follow::TokensAndMessages);
    let from_the_ends = with_other_places(net, &graph.line_from_the_ends());
    if width(net, &from_the_ends) + WIDTH_MARGIN < width(net, &line) {
        from_the_ends
    } else {
        line
    }
}

fn from_the_start(net: &Net, start: &State, arrangement: Arrangement) -> Vec<PlaceId> {
    let line = |follow| with_other_places(net, &TokenGraph::new(net, start, follow).line());
    let mut by_pool = line(Follow::Tokens);
    if !net.places.iter().any(|place| place.role == Role::Message) {
        if arrangement == Arrangement::Other {
            by_pool.reverse();
        }
        return by_pool;
    }
    let by_message = line(Follow::TokensAndMessages);
    let pool_wins = total_span(net, &by_pool) <= total_span(net, &by_message);
    if pool_wins == (arrangement == Arrangement::Likely) {
        by_pool
    } else {
        by_message
    }
}

/// The places that the transition uses for more than clearing them.
fn used(transition: &Transition) -> impl Iterator<Item = PlaceId> {
    let changed = transition
        .effects
        .iter()
        .filter(|effect| effect.op != Op::Set(0))
        .map(|effect| effect.place);
    transition
        .taken_places()
        .chain(changed)
        .chain(transition.branch_places())
}

fn positions(net: &Net, line: &[PlaceId]) -> IndexVec<PlaceId, Option<usize>> {
    let mut positions = index_vec![None; net.places.len()];
    for (position, &place) in line.iter().enumerate() {
        positions[place] = Some(position);
    }
    positions
}

/// The first and last position of each transition that uses at least so many places.
fn spans(net: &Net, line: &[PlaceId], least_places: usize) -> Vec<(usize, usize)> {
    let positions = positions(net, line);
    let mut spans = Vec::new();
    for transition in &net.transitions {
        let touched = || used(transition).filter_map(|place| positions[place]);
        if touched().count() >= least_places {
            spans.extend(touched().min().zip(touched().max()));
        }
    }
    spans
}

fn total_span(net: &Net, line: &[PlaceId]) -> usize {
    let spans = spans(net, line, 1).into_iter();
    spans.map(|(first, last)| last - first).sum()
}

/// The most forks and joins that reach across one point of the line. Each can double the diagram
/// there.
fn width(net: &Net, line: &[PlaceId]) -> isize {
    let mut changes = vec![0; line.len()];
    for (first, last) in spans(net, line, FORK_PLACES) {
        changes[first] += 1;
        changes[last] -= 1;
    }
    let mut open = 0;
    let mut most = 0;
    for change in changes {
        open += change;
        most = most.max(open);
    }
    most
}

/// Puts each place that the line lacks after the median of the transitions that use it.
fn with_other_places(net: &Net, line: &[PlaceId]) -> Vec<PlaceId> {
    let positions = positions(net, line);
    let mut users: IndexVec<PlaceId, Vec<usize>> = index_vec![Vec::new(); net.places.len()];
    for transition in &net.transitions {
        let mut places = used(transition).chain(transition.wakers());
        let Some(position) = places.find_map(|place| positions[place]) else {
            continue;
        };
        let mut note_use = |place: PlaceId| {
            if positions[place].is_none() {
                users[place].push(position);
            }
        };
        used(transition).for_each(&mut note_use);
        transition.guard.reads(&mut note_use);
    }
    let mut keyed = Vec::with_capacity(net.places.len());
    let mut position = 0;
    for (place, users) in users.iter_mut_enumerated() {
        users.sort_unstable();
        let median = users.get(users.len().saturating_sub(1) / 2).copied();
        // A place that is only ever cleared belongs with the scope of the place before it.
        position = positions[place].or(median).unwrap_or(position);
        keyed.push((position, positions[place].is_none(), place));
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(.., place)| place).collect()
}
