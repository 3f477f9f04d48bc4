//! A channel that the service overfills, and whether a higher bound could help.

use super::{Cause, Diagnosis, Overflow};
use crate::service::EventId;
use crate::service::inner_graph::{INITIAL, InnerGraph, InnerState};
use crate::service::knowledge::KnowledgeSpace;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::net::{Net, State};

/// `sending` is the step after `run` that puts one message too many on the channel.
pub fn overflow(
    space: &KnowledgeSpace,
    mut run: Vec<StepEdge>,
    sending: StepEdge,
    channel: EventId,
) -> Diagnosis {
    let inner = &space.inner;
    let position = run.len();
    let source = state_before(&run, position);
    run.push(sending);
    let way_back = inner.shortest_path_along(
        sending.to,
        &|exchange| !exchange.needs_partner(),
        &|state| state == source,
    );
    let loop_start = way_back.is_some().then_some(position);
    let round_start = loop_start.or_else(|| start_of_growing_round(inner, &run));
    run.extend(way_back.into_iter().flatten());
    let overflow = Overflow {
        channel,
        bound: space.bags.bound,
        sending,
        round: round_start.map(|start| run[start..].to_vec()),
    };
    Diagnosis {
        cause: Cause::Overflow(overflow),
        run,
        loop_start,
    }
}

fn state_before(run: &[StepEdge], position: usize) -> InnerState {
    run[..position].last().map_or(INITIAL, |edge| edge.to)
}

/// The last position from which the rest of the run needs no partner and leaves at least the tokens
/// that it began with. As in Karp and Miller's coverability tree, it can then be repeated forever.
fn start_of_growing_round(inner: &InnerGraph, run: &[StepEdge]) -> Option<usize> {
    let end = inner.graph.state(run.last()?.to);
    (0..run.len())
        .rev()
        .take_while(|&position| !inner.exchange(run[position]).needs_partner())
        .find(|&position| {
            let start = inner.graph.state(state_before(run, position));
            covers(&inner.service.net, &end, &start)
        })
}

/// Whether the two are equal, but for more tokens in `later`.
fn covers(net: &Net, later: &State, earlier: &State) -> bool {
    net.places.iter_enumerated().all(|(id, place)| {
        earlier[id] == later[id] || earlier[id] < later[id] && place.role.counts()
    })
}
