//! A net as a BPMN process with the same runs.
//!
//! A gateway chooses without looking ahead, so places become gateways only in a free-choice net,
//! and only where the final markings are those with tokens on sinks alone. Any other net is first
//! turned into the graph of its markings.

mod build;
mod markings;

use super::reach::{SearchEffort, never, whole_space};
use super::{ArcKind, PetriNet, Transition, compile};
use build::Builder;
use faultline_base::{Error, Result};
use faultline_bpmn::Model;
use faultline_check::engine::Budget;
use faultline_check::net::{Guard, PlaceId};
use indexmap::IndexMap;
use markings::reachability_graph;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::rc::Rc;

/// The transitions by the inner places that they consume from. In a free-choice net, these
/// *clusters* share no place.
type Clusters<'a> = IndexMap<Vec<PlaceId>, Vec<&'a Transition>, FxBuildHasher>;

pub struct Translation {
    pub model: Model,
    /// The id of each node that stands for a transition or a place, with that one's id.
    pub sources: Vec<(String, String)>,
}

pub fn as_process(net: &PetriNet, budget: &Budget) -> Result<Translation> {
    if let Some(label) = net.arcs().find(|arc| arc.kind == ArcKind::Meet) {
        return Err(Error::new(format!(
            "BPMN cannot hold the synchronous label \"{}\".",
            net.places[label.place].name
        )));
    }
    if let Some(place) = net
        .interface()
        .map(|place| &net.places[place])
        .find(|place| place.tokens > 0)
    {
        return Err(Error::new(format!(
            "BPMN cannot hold the message that waits on \"{}\" at the start.",
            place.name
        )));
    }
    let Some(obstacle) = obstacle(net, budget) else {
        return Builder::build(net);
    };
    let Some(graph) = reachability_graph(net) else {
        return Err(Error::new(format!(
            "BPMN cannot hold {obstacle}, and the net has too many markings to draw each."
        )));
    };
    Builder::build(&graph)
}

/// The place of each token that these arcs move inside the net, ascending.
fn inner_tokens(net: &PetriNet, arcs: &[(PlaceId, u32)]) -> Vec<PlaceId> {
    let mut places = Vec::new();
    for (place, count) in net.inner_arcs(arcs) {
        places.extend(std::iter::repeat_n(place, count as usize));
    }
    places.sort_unstable();
    places
}

fn clusters(net: &PetriNet) -> Clusters<'_> {
    let mut clusters = Clusters::default();
    for transition in &net.transitions {
        let places = inner_tokens(net, &transition.consumes);
        clusters.entry(places).or_default().push(transition);
    }
    clusters
}

/// What keeps the net from being translated node by node.
fn obstacle(net: &PetriNet, budget: &Budget) -> Option<String> {
    if let Some(arc) = net.first_special_arc() {
        let name = &net.transitions[arc.transition].name;
        return Some(format!("the inhibitor or reset arc of \"{name}\""));
    }
    let mut taken = FxHashSet::default();
    for (places, transitions) in clusters(net) {
        let name = &transitions[0].name;
        if places.is_empty() {
            return Some(format!("\"{name}\", which needs no token"));
        }
        for place in places {
            if !taken.insert(place) {
                let place = &net.places[place].name;
                return Some(format!(
                    "\"{name}\", which takes from \"{place}\" only if other tokens are there too"
                ));
            }
        }
    }
    if !ends_on_sinks(net, budget) {
        return Some("these final markings".to_owned());
    }
    None
}

/// Whether the final markings are known to be the reachable ones with tokens on sinks alone.
fn ends_on_sinks(net: &PetriNet, budget: &Budget) -> bool {
    let on_sinks = net.only_sinks_marked();
    if net.finals == on_sinks {
        return true;
    }
    let differ = Guard::any([
        net.finals.clone().and(!on_sinks.clone()),
        on_sinks.and(!net.finals.clone()),
    ]);
    let space = whole_space(&Rc::new(compile(net)), SearchEffort::Full, budget);
    space.and_then(|mut space| never(&mut *space, &differ)) == Ok(true)
}
