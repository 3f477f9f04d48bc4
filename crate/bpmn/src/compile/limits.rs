//! Models that are too large to compile are refused before any work is done.

use crate::{Gateway, Model, Node};
use faultline_base::{Error, Result};

/// Twenty times the largest diagram that we know of.
const MAX_ELEMENTS: usize = 200_000;
/// A node is compiled once per way in, each time with all its ways out.
const MAX_PASSAGES: usize = 1_000_000;
/// The most ways in which a node that needs several tokens can take them from its flows.
const MAX_SELECTIONS: u64 = 10_000;
const MAX_THRESHOLD: u32 = 100;

fn has_too_many_selections(node: &Node) -> bool {
    let flows = node.incoming.len() as u64;
    let multisets = |tokens| {
        (1..=u64::from(tokens)).fold(1, |ways: u64, at| ways.saturating_mul(flows + at - 1) / at)
    };
    node.threshold
        .is_some_and(|tokens| tokens > MAX_THRESHOLD || multisets(tokens) > MAX_SELECTIONS)
}

pub fn check(model: &Model) -> Result<()> {
    if let Some(node) = model.nodes.position(has_too_many_selections) {
        return Err(Error::new(format!(
            "The limit is {MAX_THRESHOLD} tokens for one node, and {MAX_SELECTIONS} ways to take them from its flows. \
             {} needs more.",
            faultline_base::text::capitalized(&model.phrase(node))
        )));
    }
    let size = model.nodes.len() + model.flows.len() + model.message_flows.len();
    if size > MAX_ELEMENTS {
        return Err(Error::new(format!(
            "The model has {size} nodes and flows, and the limit is {MAX_ELEMENTS}."
        )));
    }
    let passages = |node: &Node| match node.gateway() {
        Some(Gateway::Parallel) => 0,
        _ => node.incoming.len().saturating_mul(node.outgoing.len()),
    };
    let total = model
        .nodes
        .iter()
        .map(passages)
        .fold(0, usize::saturating_add);
    match model.nodes.iter().max_by_key(|node| passages(node)) {
        Some(worst) if total > MAX_PASSAGES => Err(Error::new(format!(
            "The model has more than {MAX_PASSAGES} pairs of a flow into a node and a flow out of it, which is the \
             limit. The node with the most is {}.",
            worst.id
        ))),
        _ => Ok(()),
    }
}
