//! Guards that tell whether an element is active, and whether two are active at the same time.

use super::logic::can_fire;
use faultline_check::net::{
    Effect, ElementId, Guard, InstanceId, Net, Op, Phase, PlaceId, Role, Transition,
};
use std::collections::BTreeMap;

/// The guard for "at the same time" grows with the product of the two sides' transitions.
const MAX_PAIRS: usize = 50_000;

/// One instance of one element.
#[derive(Default)]
struct Actor<'a> {
    /// The transitions that begin or complete it.
    moves: Vec<&'a Transition>,
    /// The places that are marked while it runs.
    running: Vec<PlaceId>,
}

impl Actor<'_> {
    fn is_active(&self) -> Guard {
        let mut ways: Vec<Guard> = self
            .moves
            .iter()
            .map(|transition| transition.enabling())
            .collect();
        ways.dedup();
        ways.push(Guard::marked(self.running.iter().copied()));
        Guard::any(ways)
    }

    /// It runs, or it can fire in a way that leaves `other` true.
    fn is_active_beside(&self, net: &Net, other: &Guard) -> Guard {
        let mut ways: Vec<Guard> = self
            .moves
            .iter()
            .map(|transition| {
                transition
                    .enabling()
                    .and(precondition(net, transition, other))
            })
            .collect();
        ways.dedup();
        ways.push(Guard::marked(self.running.iter().copied()));
        Guard::any(ways)
    }
}

fn actors<'a>(
    net: &'a Net,
    elements: &[ElementId],
) -> BTreeMap<(ElementId, InstanceId), Actor<'a>> {
    let mut actors: BTreeMap<(ElementId, InstanceId), Actor> = BTreeMap::new();
    for &element in elements {
        for transition in &net.transitions {
            let begins = transition.label.element == element
                && matches!(transition.label.phase, Phase::Begin(_));
            if begins || can_fire(net, transition, &[element]) {
                actors
                    .entry((element, transition.label.instance))
                    .or_default()
                    .moves
                    .push(transition);
            }
        }
        for (id, place) in net.places.iter_enumerated() {
            if place.role == Role::Inside
                && place.element == element
                && net.elements[element].kind.is_activity()
            {
                actors
                    .entry((element, place.instance))
                    .or_default()
                    .running
                    .push(id);
            }
        }
    }
    actors
}

/// One of the elements can fire now, or is running.
pub fn active(net: &Net, elements: &[ElementId]) -> Guard {
    Guard::any(actors(net, elements).values().map(Actor::is_active))
}

/// An element of each side is active, and neither disables the other.
pub fn together(net: &Net, left: &[ElementId], right: &[ElementId]) -> Result<Guard, &'static str> {
    let (left, right) = (actors(net, left), actors(net, right));
    let size = |side: &BTreeMap<_, Actor>| {
        side.values()
            .map(|actor| actor.moves.len() + 1)
            .sum::<usize>()
    };
    if size(&left).saturating_mul(size(&right)) > MAX_PAIRS {
        return Err(
            "These elements can fire in too many ways to tell whether they do so at the same time.",
        );
    }
    let mut cases = Vec::new();
    for (one_key, one) in &left {
        for (other_key, other) in &right {
            if one_key == other_key {
                cases.push(twice(net, one));
            } else {
                let spares_other = one.is_active_beside(net, &other.is_active());
                let spares_one = other.is_active_beside(net, &one.is_active());
                cases.push(spares_other.and(spares_one));
            }
        }
    }
    Ok(Guard::any(cases))
}

/// An element is at the same time as itself when it has two tokens to work on.
fn twice(net: &Net, actor: &Actor) -> Guard {
    let places = actor
        .moves
        .iter()
        .flat_map(|transition| &transition.takes)
        .map(|&(place, _)| place);
    let mut places: Vec<PlaceId> = places
        .filter(|&place| net.places[place].role.is_token())
        .chain(actor.running.iter().copied())
        .collect();
    places.sort();
    places.dedup();
    let with_another = |(at, &place): (usize, &PlaceId)| {
        Guard::any([
            Guard::at_least(place, 2),
            Guard::at_least(place, 1).and(Guard::marked(places[..at].iter().copied())),
        ])
    };
    actor
        .is_active()
        .and(Guard::any(places.iter().enumerate().map(with_another)))
}

/// The weakest precondition: holds before the transition fires just if `guard` holds after it.
/// Tokens that its branching gives are left aside.
fn precondition(net: &Net, transition: &Transition, guard: &Guard) -> Guard {
    let within = |place: PlaceId, low: u32, high: u32| {
        within_before(transition, &transition.effects, place, low, high)
    };
    match guard {
        Guard::Within(place, low, high) => within(*place, *low, *high),
        Guard::Empty(places) => Guard::all(places.iter().map(|&place| within(place, 0, 0))),
        Guard::Not(inner) => !precondition(net, transition, inner),
        Guard::All(parts) => {
            Guard::all(parts.iter().map(|part| precondition(net, transition, part)))
        }
        Guard::Any(parts) => {
            Guard::any(parts.iter().map(|part| precondition(net, transition, part)))
        }
        // No guard can look into a queue. But a network that lacks room for both messages lacks it
        // when empty, too.
        Guard::Accepts(place, input) => {
            let empty = net.initial[*place];
            let fed = transition
                .effects
                .iter()
                .filter(|effect| effect.place == *place);
            let after = fed.fold(empty, |value, effect| net.operate(*place, value, effect.op));
            let is_crowded_out = net.feed(*place, empty, *input).is_some()
                && net.feed(*place, after, *input).is_none();
            guard.clone().and(Guard::from(!is_crowded_out))
        }
    }
}

/// Holds before the step if the place is within the bounds after the step's takes and `effects`.
fn within_before(
    transition: &Transition,
    effects: &[Effect],
    place: PlaceId,
    low: u32,
    high: u32,
) -> Guard {
    let Some(last) = effects.iter().rposition(|effect| effect.place == place) else {
        let taken = transition
            .takes
            .iter()
            .find(|take| take.0 == place)
            .map_or(0, |take| take.1);
        return Guard::Within(place, low.saturating_add(taken), high.saturating_add(taken));
    };
    let earlier =
        |low: u32, high: u32| within_before(transition, &effects[..last], place, low, high);
    let added = |count: u32| {
        high.checked_sub(count).map_or(Guard::FALSE, |high| {
            earlier(low.saturating_sub(count), high)
        })
    };
    let Effect { when, op, .. } = &effects[last];
    let changed = match *op {
        Op::Add(count) => added(count),
        Op::Raise(maximum) => Guard::any([
            added(1).and(!earlier(maximum, u32::MAX)),
            earlier(low.max(maximum), high),
        ]),
        Op::Drop => earlier(low + u32::from(low > 0), high.saturating_add(1)),
        Op::Set(value) => Guard::from((low..=high).contains(&value)),
        Op::Feed(_) => earlier(low, high),
    };
    Guard::any([
        when.clone().and(changed),
        (!when.clone()).and(earlier(low, high)),
    ])
}
