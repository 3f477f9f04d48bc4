//! The same explanations for a Petri net, which has places and transitions where a diagram has
//! flows and gateways.

use super::history::History;
use super::phrase;
use crate::analysis::outcome::Explanation;
use crate::net::{ElementId, Net, PlaceId, Role, State, Step, Transition, Undo};
use faultline_base::text::{capitalized, listed};
use fixedbitset::FixedBitSet;

fn name(net: &Net, place: PlaceId) -> &str {
    phrase(net, net.places[place].element)
}

fn tokens(net: &Net, (place, count): (PlaceId, u32)) -> String {
    match (net.places[place].role, count) {
        (Role::Message, 1) => name(net, place).to_owned(),
        (Role::Message, _) => format!("{count} copies of {}", name(net, place)),
        (_, 1) => format!("a token on {}", name(net, place)),
        _ => format!("{count} tokens on {}", name(net, place)),
    }
}

fn missing<'a>(
    state: &'a State,
    transition: &'a Transition,
) -> impl Iterator<Item = (PlaceId, u32)> + 'a {
    transition
        .takes
        .iter()
        .copied()
        .filter(|&(place, count)| state[place] < count)
}

/// `waits for ...`, of a transition that is not enabled.
fn waits_for(net: &Net, state: &State, transition: &Transition) -> String {
    let mut wants: Vec<String> = missing(state, transition)
        .map(|lack| tokens(net, lack))
        .collect();
    transition.guard.reads(&mut |place| {
        let inhibits = state[place] > 0 && net.places[place].role.counts();
        wants.extend(inhibits.then(|| format!("{} to be empty", name(net, place))));
    });
    if wants.is_empty() {
        "comes after the end of the run".to_owned()
    } else {
        format!("waits for {}", listed(wants, "and"))
    }
}

pub fn waiting(net: &Net, state: &State, element: ElementId) -> Option<String> {
    let own = capitalized(phrase(net, element));
    if let Some(transition) = net
        .transitions
        .iter()
        .find(|transition| transition.label.element == element)
    {
        return (!net.is_ready(transition, state))
            .then(|| format!("{own} {}.", waits_for(net, state, transition)));
    }
    let place = net.places.position(|place| place.element == element)?;
    if state[place] > 0 {
        return Some(format!(
            "The token on {} stays there, and the marking is not final.",
            name(net, place)
        ));
    }
    let givers = net
        .transitions
        .iter()
        .filter(|transition| transition.gives().any(|given| given == place));
    let givers = listed(givers.map(|giver| phrase(net, giver.label.element)), "or");
    (!givers.is_empty()).then(|| format!("{own} waits for a token from {givers}."))
}

pub fn deadlock(net: &Net, run: &[Step], is_fine: impl Fn(&State) -> bool) -> Explanation {
    let end = History::new(net, run).end;
    let has_begun =
        |transition: &&Transition| transition.takes.iter().any(|&(place, _)| end[place] > 0);
    let is_served = |transition: &Transition| {
        transition
            .takes
            .iter()
            .any(|&(place, _)| end[place] > 0 && net.places[place].role == Role::Flow)
    };
    let waiter = net
        .transitions
        .iter()
        .filter(has_begun)
        .min_by_key(|it| (!is_served(it), missing(&end, it).count()));
    let marked = |place: PlaceId| {
        (end[place] > 0 && net.places[place].role.counts()).then(|| (place, end[place]))
    };
    let (mut message, mut elements) = match waiter {
        Some(waiter) => {
            let has = waiter
                .takes
                .iter()
                .filter_map(|&(place, _)| marked(place))
                .map(|held| tokens(net, held));
            let (own, has) = (
                capitalized(phrase(net, waiter.label.element)),
                listed(has, "and"),
            );
            let lacking = missing(&end, waiter).map(|(place, _)| net.places[place].element);
            let elements = std::iter::once(waiter.label.element)
                .chain(lacking)
                .collect();
            (
                format!(
                    "{own} has {has}, but {}, and nothing else can fire.",
                    waits_for(net, &end, waiter)
                ),
                elements,
            )
        }
        None => {
            let left: Vec<(PlaceId, u32)> = net.places.indices().filter_map(marked).collect();
            let words = if left.is_empty() {
                "no token".to_owned()
            } else {
                listed(left.iter().map(|&it| tokens(net, it)), "and")
            };
            let elements: Vec<ElementId> = left
                .iter()
                .map(|&(place, _)| net.places[place].element)
                .collect();
            (
                format!("The run stops with {words}, which is not a final marking."),
                elements,
            )
        }
    };
    if let Some((fatal, better)) = turning_point(net, run, is_fine) {
        message += &format!(" It goes wrong when {} fires", phrase(net, fatal));
        message += &better.map_or(".".to_owned(), |better| {
            format!(" and not {}.", phrase(net, better))
        });
        elements.push(fatal);
    }
    Explanation { message, elements }
}

/// The step after which no final marking can be reached, and a rival for its tokens after which one
/// can.
fn turning_point(
    net: &Net,
    run: &[Step],
    is_fine: impl Fn(&State) -> bool,
) -> Option<(ElementId, Option<ElementId>)> {
    let state_at = |taken: usize| net.run(&net.initial, &run[..taken]);
    let moments = Vec::from_iter(0..=run.len());
    let at = moments
        .partition_point(|&taken| state_at(taken).is_some_and(|state| is_fine(&state)))
        .checked_sub(1)?;
    let (before, fatal) = (state_at(at)?, &net.transitions[run.get(at)?.transition]);
    let is_rival = |other: &Transition| {
        other
            .takes
            .iter()
            .any(|it| fatal.takes.iter().any(|own| own.0 == it.0))
    };
    let saves = |&id: &_| {
        let mut state = before.clone();
        is_rival(&net.transitions[id])
            && net.advance(&mut state, &Step::plain(id), &mut Undo::new())
            && is_fine(&state)
    };
    let better = net
        .ready(&before)
        .find(saves)
        .map(|id| net.transitions[id].label.element);
    Some((fatal.label.element, better))
}

pub fn undelivered(net: &Net, run: &[Step]) -> Explanation {
    let end = History::new(net, run).end;
    let left = net
        .places_where(|role| role == Role::Message)
        .into_iter()
        .filter(|&place| end[place] > 0);
    let elements: Vec<ElementId> = left.map(|place| net.places[place].element).collect();
    let names = listed(elements.iter().map(|&element| phrase(net, element)), "or");
    Explanation {
        message: format!("Every service has finished, and none has received {names}."),
        elements,
    }
}

/// `run` ends as soon as one of the places has a second token.
pub fn doubling(net: &Net, run: &[Step], among: &[PlaceId]) -> Explanation {
    let history = History::new(net, run);
    let Some(&place) = among.iter().find(|&&place| history.end[place] > 1) else {
        return Explanation::default();
    };
    let (own, givers) = (
        capitalized(name(net, place)),
        Vec::from_iter(history.givers(place)),
    );
    let mut elements = vec![net.places[place].element];
    elements.extend(givers.iter().map(|&at| history.element(at)));
    let giver = |at: usize| phrase(net, history.element(at));
    let message = match givers[..] {
        [] => format!("{own} holds {} tokens from the start.", history.end[place]),
        [only] if net.initial[place] > 0 => {
            format!(
                "{own} gets a token from {} while it still holds its first.",
                giver(only)
            )
        }
        [only] => format!(
            "{own} gets {} tokens at once from {}.",
            history.end[place],
            giver(only)
        ),
        [first, .., second] => {
            let (one, other) = (history.past([first]), history.past([second]));
            let fork = one.intersection(&other).max().filter(|&fork| fork != first);
            elements.extend(fork.map(|fork| history.element(fork)));
            let cause = fork.map_or(String::new(), |at| {
                format!(" Both come from {}, and nothing joins them.", giver(at))
            });
            match (giver(first), giver(second)) {
                (one, other) if one == other => {
                    format!("{own} gets two tokens from {one}, which fires twice.{cause}")
                }
                (one, other) => {
                    format!("{own} gets one token from {one} and another from {other}.{cause}")
                }
            }
        }
    };
    Explanation { message, elements }
}

/// `fired` has every transition that can fire.
pub fn dead(net: &Net, fired: &FixedBitSet) -> Option<Explanation> {
    let dead = net
        .transitions
        .iter_enumerated()
        .filter(|&(id, _)| !fired.contains(id.index()) && Some(id) != net.stop);
    let dead: Vec<&Transition> = dead.map(|(_, transition)| transition).collect();
    let mut is_marked: FixedBitSet = (0..net.places.len())
        .filter(|&place| net.initial[place] > 0)
        .collect();
    is_marked.extend(
        fired
            .ones()
            .flat_map(|id| net.transitions[id].gives())
            .map(PlaceId::index),
    );
    let unmarked = |it: &Transition| {
        Vec::from_iter(
            it.takes
                .iter()
                .filter(|it| !is_marked.contains(it.0.index()))
                .copied(),
        )
    };
    // The first to blame is one that tokens do reach. The others may only lie behind it.
    let root = dead.iter().min_by_key(|it| {
        (
            !unmarked(it).is_empty(),
            unmarked(it).len() == it.takes.len(),
        )
    })?;
    let needs =
        |takes: &[(PlaceId, u32)]| listed(takes.iter().map(|&need| tokens(net, need)), "and");
    let reason = match &unmarked(root)[..] {
        [] if root.takes.len() > 1 => {
            format!("needs {}, which never come together", needs(&root.takes))
        }
        [] if root.guard.is_true() => {
            format!("needs {}, and there are never so many", needs(&root.takes))
        }
        [] => "is always held back by an inhibitor arc".to_owned(),
        [only] => format!("needs {}, which never comes", needs(&[*only])),
        several => format!("needs {}, which never come", needs(several)),
    };
    let elements: Vec<ElementId> = dead
        .iter()
        .map(|transition| transition.label.element)
        .collect();
    let names = capitalized(&listed(
        elements.iter().map(|&element| phrase(net, element)),
        "and",
    ));
    let subject = if dead.len() == 1 {
        "it"
    } else {
        phrase(net, root.label.element)
    };
    Some(Explanation {
        message: format!("{names} can never fire: {subject} {reason}."),
        elements,
    })
}
