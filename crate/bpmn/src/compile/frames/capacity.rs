//! How many copies of a scope the net gets, where neither the file nor the user says.

use crate::compile::messages::Messages;
use crate::compile::options::MAX_COUNT;
use crate::compile::region::Region;
use crate::compile::shape::Shape;
use crate::data::Data;
use crate::{Cardinality, Model, NodeId, Repeat};
use faultline_check::net::Coupling;

/// Each level of nesting multiplies the net by this much.
const FEWEST: u32 = 2;
/// A rule about two steps of an instance needs three instances, and its colors one more.
const INDEPENDENT: u32 = 4;
/// Instances that share something are searched in every combination.
const SHARING: u32 = 3;
/// The most nodes that the copies of a scope may have together for there to be more than the
/// fewest.
const ROOM: usize = 160;

/// `around` is how many copies there are of the scope that holds the activity.
pub fn of_activity(
    shape: &Shape<'_>,
    messages: &Messages,
    data: &Data,
    activity: NodeId,
    around: usize,
) -> u32 {
    shape.options.instances.unwrap_or_else(|| {
        // A rule seldom looks into another file, which may be called from many places.
        if shape.model.processes[shape.model.nodes[activity].process].file > 0 {
            return FEWEST;
        }
        let region = Region::of(shape, [activity]);
        let wanted = if region.coupling(messages, data) == Coupling::Sharing {
            SHARING
        } else {
            INDEPENDENT
        };
        if around * region.nodes.len() * wanted as usize <= ROOM {
            wanted
        } else {
            FEWEST
        }
    })
}

/// As many as the senders of the messages that start it are likely to send.
pub fn of_process(shape: &Shape<'_>, messages: &Messages, nodes: &[NodeId]) -> u32 {
    shape.options.instances.unwrap_or_else(|| {
        let starts = nodes
            .iter()
            .copied()
            .filter(|&node| shape.receives_at_start(node));
        let sent = starts
            .flat_map(|start| messages.senders(start))
            .map(|sender| instances(shape.model, sender));
        sent.fold(0, u32::saturating_add).clamp(FEWEST, MAX_COUNT)
    })
}

/// How often the markers on a node, and on the subprocesses around it, make it run.
fn instances(model: &Model, node: NodeId) -> u32 {
    let counts = model
        .outward(node)
        .map(|node| match model.nodes[node].repeat() {
            Repeat::Once => 1,
            Repeat::MultiInstance {
                cardinality: Cardinality::Exactly(count),
                ..
            } => count,
            Repeat::Loop {
                maximum: Some(most),
                ..
            } => most,
            _ => SHARING,
        });
    counts.fold(1, u32::saturating_mul)
}
