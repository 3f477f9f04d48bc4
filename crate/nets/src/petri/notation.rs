//! How results about a Petri net are told: by places, transitions and markings.

use faultline_base::text::{capitalized, listed};
use faultline_check::analysis::History;
use faultline_check::net::{
    CanEndWell, Claims, ElementId, Explainer, Explanation, MustRun, Net, Notation, PlaceId, Role,
    State, Step, TokenHolders, Transition, Verb, Vocabulary,
};
use fixedbitset::FixedBitSet;

pub static NOTATION: Notation = Notation {
    token_holders: TokenHolders::Places,
    must_run: MustRun::Transitions,
    vocabulary: Vocabulary {
        claims: Claims {
            safe: "No place ever holds two tokens.",
            completes: "A final marking can always be reached.",
            ends_once: "No sink place gets a second token.",
            no_dead_activities: "Every transition fires in some run.",
        },
        finished: "The marking is final.",
        stuck: Some("Nothing can fire, and the marking is not final."),
        step_verb: Some(Verb {
            present: "fires",
            gerund: "firing",
        }),
    },
    explainer: Some(&NetExplainer),
};

#[derive(Debug)]
struct NetExplainer;

impl Explainer for NetExplainer {
    fn second_token(&self, net: &Net, run: &[Step], counted: &[PlaceId]) -> Explanation {
        second_token(&History::new(net, run), counted)
    }

    fn deadlock(&self, net: &Net, run: &[Step], can_end_well: CanEndWell) -> Explanation {
        let mut explanation = dead_marking(net, &History::new(net, run).end);
        if let Some(TurningPoint { fatal, better }) = turning_point(net, run, can_end_well) {
            let instead = better.map(|better| format!(" and not {}", net.phrase(better)));
            explanation.message += &format!(
                " It goes wrong when {} fires{}.",
                net.phrase(fatal),
                instead.unwrap_or_default()
            );
            explanation.elements.push(fatal);
        }
        explanation
    }

    fn undelivered(&self, net: &Net, run: &[Step], messages: &[PlaceId]) -> Explanation {
        let end = History::new(net, run).end;
        let left = messages.iter().filter(|&&place| end[place] > 0);
        let elements: Vec<ElementId> = left.map(|&place| net.places[place].element).collect();
        let names = listed(elements.iter().map(|&element| net.phrase(element)), "or");
        let message = format!("Every service has finished, and none has received {names}.");
        Explanation { message, elements }
    }

    fn dead(&self, net: &Net, live: &FixedBitSet) -> Option<Explanation> {
        dead_transitions(net, live)
    }

    fn waiting(&self, net: &Net, state: &State, element: ElementId) -> Option<String> {
        let subject = capitalized(net.phrase(element));
        let mut transitions = net.transitions.iter();
        if let Some(own) = transitions.find(|transition| transition.label.element == element) {
            if net.is_ready(own, state) {
                return None;
            }
            return Some(format!("{subject} {}.", waits_for(net, state, own)));
        }
        let place = net.places.position(|place| place.element == element)?;
        if state[place] > 0 {
            let name = net.phrase(element);
            return Some(format!(
                "The token on {name} stays there, and the marking is not final."
            ));
        }
        let givers = net
            .transitions
            .iter()
            .filter(|transition| transition.gives().any(|given| given == place));
        let givers = listed(givers.map(|giver| net.phrase(giver.label.element)), "or");
        (!givers.is_empty()).then(|| format!("{subject} waits for a token from {givers}."))
    }
}

/// So many tokens on a place.
type Tokens = (PlaceId, u32);

fn tokens_phrase(net: &Net, (place, count): Tokens) -> String {
    let name = &net.element_of(place).phrase;
    match (net.places[place].role, count) {
        (Role::Message, 1) => name.clone(),
        (Role::Message, _) => format!("{count} copies of {name}"),
        (_, 1) => format!("a token on {name}"),
        _ => format!("{count} tokens on {name}"),
    }
}

fn tokens_list(net: &Net, tokens: &[Tokens]) -> String {
    listed(tokens.iter().map(|&some| tokens_phrase(net, some)), "and")
}

/// What the transition takes from the places that do not hold enough.
fn missing(state: &State, transition: &Transition) -> Vec<Tokens> {
    let takes = transition.takes.iter().copied();
    takes
        .filter(|&(place, count)| state[place] < count)
        .collect()
}

/// The tokens on these places.
fn marked(net: &Net, state: &State, places: impl Iterator<Item = PlaceId>) -> Vec<Tokens> {
    places
        .filter(|&place| state[place] > 0 && net.places[place].role.counts())
        .map(|place| (place, state[place]))
        .collect()
}

/// `waits for ...`, of a transition that is not enabled.
fn waits_for(net: &Net, state: &State, transition: &Transition) -> String {
    let missing = missing(state, transition).into_iter();
    let mut wants: Vec<String> = missing.map(|some| tokens_phrase(net, some)).collect();
    transition.guard.reads(&mut |inhibitor| {
        if state[inhibitor] > 0 && net.places[inhibitor].role.counts() {
            wants.push(format!("{} to be empty", net.element_of(inhibitor).phrase));
        }
    });
    if wants.is_empty() {
        "comes after the end of the run".to_owned()
    } else {
        format!("waits for {}", listed(wants, "and"))
    }
}

/// Describes a marking that is not final and enables nothing, by the transition that is nearest to
/// being enabled.
fn dead_marking(net: &Net, end: &State) -> Explanation {
    let element_of = |&(place, _): &Tokens| net.places[place].element;
    let has_token = |transition: &Transition| {
        let mut inputs = transition.taken_places();
        inputs.any(|place| end[place] > 0 && net.places[place].role == Role::Flow)
    };
    let waiter = net
        .transitions
        .iter()
        .filter(|transition| transition.taken_places().any(|place| end[place] > 0))
        .min_by_key(|transition| (!has_token(transition), missing(end, transition).len()));
    let Some(waiter) = waiter else {
        let left = marked(net, end, net.places.indices());
        let tokens = if left.is_empty() {
            "no token".to_owned()
        } else {
            tokens_list(net, &left)
        };
        return Explanation {
            message: format!("The run stops with {tokens}, which is not a final marking."),
            elements: left.iter().map(element_of).collect(),
        };
    };
    let message = format!(
        "{} has {}, but {}, and nothing else can fire.",
        capitalized(net.phrase(waiter.label.element)),
        tokens_list(net, &marked(net, end, waiter.taken_places())),
        waits_for(net, end, waiter)
    );
    let mut elements = vec![waiter.label.element];
    elements.extend(missing(end, waiter).iter().map(element_of));
    Explanation { message, elements }
}

struct TurningPoint {
    /// The transition after which no final marking can be reached.
    fatal: ElementId,
    /// One in conflict with it, after which a final marking can be reached.
    better: Option<ElementId>,
}

fn turning_point(net: &Net, run: &[Step], can_end_well: CanEndWell) -> Option<TurningPoint> {
    let state_after = |steps: usize| net.run(&net.initial, &run[..steps]);
    let is_hopeful = |&steps: &usize| state_after(steps).is_some_and(|state| can_end_well(&state));
    let lengths = Vec::from_iter(0..=run.len());
    let last_hopeful = lengths.partition_point(is_hopeful).checked_sub(1)?;
    let before = state_after(last_hopeful)?;
    let fatal = &net.transitions[run.get(last_hopeful)?.transition];
    let better = net.ready(&before).find(|&other| {
        let mut inputs = net.transitions[other].taken_places();
        let is_in_conflict = inputs.any(|input| fatal.taken_places().any(|own| own == input));
        is_in_conflict
            && net
                .fire(&before, &Step::plain(other))
                .is_some_and(|next| can_end_well(&next))
    });
    Some(TurningPoint {
        fatal: fatal.label.element,
        better: better.map(|other| net.transitions[other].label.element),
    })
}

/// The run ends as soon as one of the `counted` places has a second token.
fn second_token(history: &History, counted: &[PlaceId]) -> Explanation {
    let net = history.net;
    let Some(&place) = counted.iter().find(|&&place| history.end[place] > 1) else {
        return Explanation::default();
    };
    let subject = capitalized(&net.element_of(place).phrase);
    let count = history.end[place];
    let givers = Vec::from_iter(history.givers(place));
    let mut elements = vec![net.places[place].element];
    elements.extend(givers.iter().map(|&step| history.element(step)));
    let name = |step: usize| net.phrase(history.element(step));
    let message = match givers[..] {
        [] => format!("{subject} holds {count} tokens from the start."),
        [only] if net.initial[place] > 0 => format!(
            "{subject} gets a token from {} while it still holds its first.",
            name(only)
        ),
        [only] => format!("{subject} gets {count} tokens at once from {}.", name(only)),
        [first, .., second] => {
            let (one, other) = (name(first), name(second));
            let mut message = if one == other {
                format!("{subject} gets two tokens from {one}, which fires twice.")
            } else {
                format!("{subject} gets one token from {one} and another from {other}.")
            };
            let shared_past = &history.past([first]) & &history.past([second]);
            if let Some(fork) = shared_past.maximum().filter(|&fork| fork != first) {
                message += &format!(" Both come from {}, and nothing joins them.", name(fork));
                elements.push(history.element(fork));
            }
            message
        }
    };
    Explanation { message, elements }
}

/// `live` has every transition that can fire.
fn dead_transitions(net: &Net, live: &FixedBitSet) -> Option<Explanation> {
    let dead: Vec<&Transition> = net
        .transitions
        .iter_enumerated()
        .filter(|&(id, _)| !live.contains(id.index()) && Some(id) != net.stop)
        .map(|(_, transition)| transition)
        .collect();
    let mut is_ever_marked: Vec<bool> = net.initial.iter().map(|&tokens| tokens > 0).collect();
    for place in live.ones().flat_map(|id| net.transitions[id].gives()) {
        is_ever_marked[place.index()] = true;
    }
    let never_there = |transition: &Transition| -> Vec<Tokens> {
        let takes = transition.takes.iter().copied();
        takes
            .filter(|(place, _)| !is_ever_marked[place.index()])
            .collect()
    };
    // The first to blame is one that tokens do reach. The others may only lie behind it.
    let root = dead.iter().min_by_key(|transition| {
        let lacking = never_there(transition).len();
        (lacking > 0, lacking == transition.takes.len())
    })?;
    let all_inputs = tokens_list(net, &root.takes);
    let reason = match &never_there(root)[..] {
        [] if root.takes.len() > 1 => format!("needs {all_inputs}, which never come together"),
        [] if root.guard.is_true() => format!("needs {all_inputs}, and there are never so many"),
        [] => "is always held back by an inhibitor arc".to_owned(),
        &[only] => format!("needs {}, which never comes", tokens_phrase(net, only)),
        several => format!("needs {}, which never come", tokens_list(net, several)),
    };
    let elements = Vec::from_iter(dead.iter().map(|transition| transition.label.element));
    let names = listed(elements.iter().map(|&element| net.phrase(element)), "and");
    let subject = match dead.len() {
        1 => "it",
        _ => net.phrase(root.label.element),
    };
    let message = format!(
        "{} can never fire: {subject} {reason}.",
        capitalized(&names)
    );
    Some(Explanation { message, elements })
}
