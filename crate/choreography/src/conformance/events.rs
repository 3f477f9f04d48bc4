//! Which event of a choreography a message flow of a collaboration stands for.

use crate::Choreography;
use faultline_base::names::loose;
use faultline_check::equivalence::Action;
use faultline_check::net::{Element, ElementKind, Net};

/// Known events sort first, in the order of the choreography.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FlowEvent {
    Known(Action),
    /// The choreography has no such event. The name is `sender_receiver_message`.
    Foreign(String),
}

impl FlowEvent {
    /// Among the events between the flow's pools, one with exactly its name wins, then one with a
    /// like name. A flow without a name may also stand for the only one.
    pub fn of(net: &Net, flow: &Element, choreography: &Choreography) -> Self {
        let ends = match flow.ends {
            Some((source, target)) => vec![&net.elements[source], &net.elements[target]],
            None => Vec::new(),
        };
        let pools: Vec<&str> = ends.iter().map(|end| pool_name(net, end)).collect();
        let candidates = events_between(choreography, &pools);
        let is_unnamed = flow.name.is_empty();
        let names = if is_unnamed {
            node_names(&ends)
        } else {
            vec![flow.name.as_str()]
        };

        let find = |matches: &dyn Fn(&str, &str) -> bool| {
            names.iter().find_map(|name| {
                candidates.iter().copied().find(|&action| {
                    matches(name, &choreography.event(action).message)
                        || matches(name, &choreography.event_name(action))
                })
            })
        };
        let is_like = |name: &str, event: &str| {
            is_loosely_equal(name, event) || (is_unnamed && is_verb_before(name, event))
        };
        if let Some(action) = find(&|name, event| name == event).or_else(|| find(&is_like)) {
            return Self::Known(action);
        }
        if is_unnamed && let [only] = candidates[..] {
            return Self::Known(only);
        }
        let name = names.first().copied().unwrap_or(&flow.id);
        Self::Foreign(format!("{}_{name}", pools.join("_")))
    }

    pub fn into_name(self, choreography: &Choreography) -> String {
        match self {
            Self::Known(action) => choreography.event_name(action),
            Self::Foreign(name) => name,
        }
    }
}

fn pool_name<'a>(net: &'a Net, end: &'a Element) -> &'a str {
    match end.pool {
        Some(pool) => &net.elements[pool].name,
        None => &end.name,
    }
}

fn node_names<'a>(ends: &[&'a Element]) -> Vec<&'a str> {
    ends.iter()
        .filter(|end| end.kind != ElementKind::Pool && !end.name.is_empty())
        .map(|end| end.name.as_str())
        .collect()
}

fn events_between(choreography: &Choreography, pools: &[&str]) -> Vec<Action> {
    let &[source, target] = pools else {
        return Vec::new();
    };
    let plays = |pool: &str, peer: usize| match choreography.peers.get_index_of(pool) {
        Some(exact) => exact == peer,
        None => loose(pool) == loose(&choreography.peers[peer]),
    };
    let is_between = |&action: &Action| {
        let event = choreography.event(action);
        plays(source, event.sender) && plays(target, event.receiver)
    };
    choreography.alphabet().filter(is_between).collect()
}

fn is_loosely_equal(name: &str, event: &str) -> bool {
    let name = loose(name);
    !name.is_empty() && name == loose(event)
}

/// As in a task "Send order" for the message "order".
fn is_verb_before(name: &str, message: &str) -> bool {
    matches!(
        loose(name).strip_suffix(&loose(message)),
        Some("SEND" | "RECEIVE")
    )
}
