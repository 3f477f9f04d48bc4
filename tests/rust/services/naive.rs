//! The definitions, on whole markings of a Petri net, with no shortcut.

use faultline_check::net::{Net, PlaceId};
use faultline_nets::petri::{PetriNet, PlaceKind};
use faultline_nets::service::{Goal, Requirements};
use std::collections::{BTreeMap, BTreeSet};

type Marking = Vec<u32>;
type Knowledge = BTreeSet<Marking>;

fn start(net: &PetriNet) -> Marking {
    net.places.iter().map(|place| place.tokens).collect()
}

fn is_final(net: &PetriNet, marking: &Marking) -> bool {
    net.finals.holds(
        &Net::default(),
        &faultline_check::net::State::from_vec(marking.clone()),
    )
}

fn overflows(net: &PetriNet, marking: &Marking, bound: u32) -> bool {
    net.places
        .iter()
        .zip(marking)
        .any(|(place, &count)| place.kind != PlaceKind::Internal && count > bound)
}

fn fired(net: &PetriNet, marking: &Marking, label: Option<PlaceId>) -> Vec<Marking> {
    let labelled = net
        .transitions
        .iter()
        .filter(|transition| transition.meets.first().copied() == label);
    let enabled = labelled.filter(|it| {
        it.consumes
            .iter()
            .all(|&(place, count)| marking[place.index()] >= count)
    });
    let fire = |transition: &faultline_nets::petri::Transition| {
        let mut next = marking.clone();
        transition
            .consumes
            .iter()
            .for_each(|&(place, count)| next[place.index()] -= count);
        transition
            .produces
            .iter()
            .for_each(|&(place, count)| next[place.index()] += count);
        next
    };
    enabled.map(fire).collect()
}

/// What the partner's event on this interface place makes of a marking.
fn after(net: &PetriNet, marking: &Marking, place: PlaceId) -> Vec<Marking> {
    let mut next = marking.clone();
    match net.places[place].kind {
        PlaceKind::Input => next[place.index()] += 1,
        PlaceKind::Output if next[place.index()] > 0 => next[place.index()] -= 1,
        PlaceKind::Output => return Vec::new(),
        _ => return fired(net, marking, Some(place)),
    }
    vec![next]
}

/// `None` if it breaks the bound.
fn closure(net: &PetriNet, mut open: Vec<Marking>, bound: u32) -> Option<Knowledge> {
    let mut all = Knowledge::new();
    while let Some(marking) = open.pop() {
        if overflows(net, &marking, bound) {
            return None;
        } else if all.insert(marking.clone()) {
            open.extend(fired(net, &marking, None));
        }
    }
    Some(all)
}

/// Those of `all` that have a path to a `goal`.
fn reaching<T: Ord + Clone>(
    all: &[T],
    goal: impl Fn(&T) -> bool,
    next: impl Fn(&T) -> Vec<T>,
) -> BTreeSet<T> {
    let mut sources: BTreeMap<T, Vec<&T>> = BTreeMap::new();
    all.iter().for_each(|from| {
        next(from)
            .into_iter()
            .for_each(|to| sources.entry(to).or_default().push(from))
    });
    let (mut good, mut open) = (
        BTreeSet::new(),
        Vec::from_iter(all.iter().filter(|it| goal(it))),
    );
    while let Some(state) = open.pop() {
        if good.insert(state.clone()) {
            open.extend(sources.get(state).into_iter().flatten());
        }
    }
    good
}

pub struct Found {
    pub size: (usize, usize),
    pub is_acyclic: bool,
}

/// `None` if there are too many nodes to be worth the time.
pub fn guideline(net: &PetriNet, Requirements { bound, goal }: Requirements) -> Option<Found> {
    let mut nodes = Vec::from_iter(closure(net, vec![start(net)], bound));
    let mut edges: Vec<Vec<(PlaceId, usize)>> = Vec::new();
    while let Some(node) = nodes.get(edges.len()).cloned() {
        let mut own = Vec::new();
        for place in net.interface() {
            let moved = node
                .iter()
                .flat_map(|marking| after(net, marking, place))
                .collect();
            if let Some(target) = closure(net, moved, bound).filter(|target| !target.is_empty()) {
                let known = nodes.iter().position(|it| *it == target);
                own.push((place, known.unwrap_or(nodes.len())));
                nodes.extend(known.is_none().then_some(target));
            }
        }
        edges.push(own);
        (nodes.len() < 150).then_some(())?;
    }
    let mut alive: BTreeSet<usize> = (0..nodes.len()).collect();
    loop {
        let states = Vec::from_iter(
            alive
                .iter()
                .flat_map(|&node| nodes[node].iter().map(move |it| (node, it.clone()))),
        );
        let next = |(node, marking): &(usize, Marking)| {
            let live = edges[*node]
                .iter()
                .filter(|(_, target)| alive.contains(target));
            let jointly = live.flat_map(|&(place, to)| {
                after(net, marking, place)
                    .into_iter()
                    .map(move |it| (to, it))
            });
            Vec::from_iter(
                fired(net, marking, None)
                    .into_iter()
                    .map(|it| (*node, it))
                    .chain(jointly),
            )
        };
        let is_goal = |state: &(usize, Marking)| {
            is_final(net, &state.1) || goal == Goal::DeadlockFree && !next(state).is_empty()
        };
        let good = reaching(&states, is_goal, next);
        let fallen = Vec::from_iter(
            states
                .iter()
                .filter(|state| !good.contains(state))
                .map(|state| state.0),
        );
        if fallen.is_empty() {
            break;
        }
        alive.retain(|node| !fallen.contains(node));
    }
    let targets = |node: &usize| {
        Vec::from_iter(
            edges[*node]
                .iter()
                .map(|edge| edge.1)
                .filter(|it| alive.contains(it)),
        )
    };
    let (mut kept, mut open) = (
        BTreeSet::new(),
        Vec::from_iter(alive.first().copied().filter(|&root| root == 0)),
    );
    while let Some(node) = open.pop() {
        open.extend(
            kept.insert(node)
                .then(|| targets(&node))
                .into_iter()
                .flatten(),
        );
    }
    let size = (
        kept.len(),
        kept.iter().map(|node| targets(node).len()).sum(),
    );
    while let Some(&leaf) = kept
        .iter()
        .find(|node| targets(node).iter().all(|it| !kept.contains(it)))
    {
        kept.remove(&leaf);
    }
    Some(Found {
        size,
        is_acyclic: kept.is_empty(),
    })
}

/// Whether a service and its partner, composed in that order, keep the bound and reach the goal.
/// What the partner does by itself is no progress.
pub fn works(net: &PetriNet, Requirements { bound, goal }: Requirements) -> bool {
    let Some(all) = closure(net, vec![start(net)], bound).map(Vec::from_iter) else {
        return false;
    };
    let is_partners = |&(place, _): &(PlaceId, u32)| {
        net.places[place].part == 1 && net.places[place].kind == PlaceKind::Internal
    };
    let mut progress = net.clone();
    progress
        .transitions
        .retain(|it| !it.consumes.iter().chain(&it.produces).all(is_partners));
    let goes_on = |marking: &Marking| {
        goal == Goal::DeadlockFree && !fired(&progress, marking, None).is_empty()
    };
    reaching(
        &all,
        |it| is_final(net, it) || goes_on(it),
        |it| fired(net, it, None),
    )
    .len()
        == all.len()
}
