//! Why one node is false.

use super::{Explanation, dead_end};
use crate::service::graph::Fall;
use crate::service::interface::EventKind;
use crate::service::knowledge::{Fault, Observer};
use faultline_base::text::listed;
use faultline_check::net::ElementId;

fn about(message: String, elements: Vec<ElementId>) -> Explanation {
    Explanation {
        message,
        elements,
        ..Explanation::default()
    }
}

/// For a node that is false at first sight.
pub fn of_fault(observer: &Observer, fault: Fault) -> Explanation {
    let (inner, service, bound) = (&observer.inner, &observer.service, observer.bags.bound);
    let on = |channel, message| about(message, service.channel(channel).elements.clone());
    match fault {
        Fault::Overflow(channel) => {
            let who = if service.kind(channel) == EventKind::Send {
                "partner"
            } else {
                "service"
            };
            on(
                channel,
                format!(
                    "The {who} may send {} beyond the bound of {bound}.",
                    service.quoted(channel)
                ),
            )
        }
        Fault::Unread(channel) => on(
            channel,
            format!("The service may never take {}.", service.quoted(channel)),
        ),
        Fault::Doomed(set) => {
            let is_wanted = |state: u32| {
                observer.is_doomed(state)
                    && observer.sets.members(set).binary_search(&state).is_ok()
            };
            let mut run = inner.way(0, |_| true, is_wanted).unwrap_or_default();
            run.truncate(
                run.iter()
                    .position(|edge| observer.is_doomed(edge.to))
                    .map_or(0, |at| at + 1),
            );
            dead_end(
                inner,
                if observer.is_doomed(0) {
                    Vec::new()
                } else {
                    run
                },
            )
        }
        Fault::Limit(limit) => Explanation::plain(limit.reason(&service.net)),
    }
}

/// For a node that fell after its successors.
pub fn of_fall(observer: &Observer, fall: Fall) -> Explanation {
    let (inner, service) = (&observer.inner, &observer.service);
    let (Fall::Stuck(at) | Fall::Endless(at)) = fall;
    let elements = inner.elements(inner.graph.edges(at.state));
    let place = match listed(service.net.landmarks(&elements), "or") {
        names if names.is_empty() => "at its end".to_owned(),
        names => format!("before {names}"),
    };
    let ways = observer
        .stuck_at(at)
        .map(|stuck| listed(stuck.events().map(|event| service.deed(event)), "or"));
    let message = match (fall, ways.unwrap_or_default().as_str()) {
        (Fall::Endless(_), _) => {
            format!(
                "The service may be {place}, and from there no safe way leads to a final state."
            )
        }
        (_, "") => format!(
            "The service may be stuck {place}, where nothing that the partner does moves it on."
        ),
        (_, ways) => format!(
            "The service may be waiting {place}. The partner would have to {ways}, which leads to a false node."
        ),
    };
    about(message, elements)
}
