//! A net as a BPMN process with the same runs.
//!
//! A gateway chooses without looking ahead, so places become gateways only in a free-choice net,
//! and only where the final markings are those with tokens on sinks alone. Any other net is first
//! turned into the graph of its markings.

mod build;

use super::reach::{SearchEffort, never, whole_space};
use super::{ArcKind, PetriNet, PlaceKind, Transition, compile};
use build::Builder;
use faultline_base::{Error, Result};
use faultline_bpmn::Model;
use faultline_check::engine::Budget;
use faultline_check::net::{Guard, PlaceId, Step, TransitionId};
use index_vec::index_vec;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// The most steps between markings that are drawn one by one.
const MAX_STEPS: usize = 3000;

/// The transitions by the inner places that they consume from.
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
    let refusal = || {
        Error::new(format!(
            "BPMN cannot hold {obstacle}, and the net has too many markings to draw each."
        ))
    };
    Builder::build(&markings(net).ok_or_else(refusal)?)
}

fn inner(net: &PetriNet, arcs: &[(PlaceId, u32)]) -> Vec<PlaceId> {
    let kept = arcs
        .iter()
        .filter(|(place, _)| !net.places[*place].kind.is_interface());
    let mut places: Vec<PlaceId> = kept
        .flat_map(|&(place, count)| std::iter::repeat_n(place, count as usize))
        .collect();
    places.sort_unstable();
    places
}

fn clusters(net: &PetriNet) -> Clusters<'_> {
    let mut clusters = Clusters::default();
    net.transitions.iter().for_each(|it| {
        clusters
            .entry(inner(net, &it.consumes))
            .or_default()
            .push(it)
    });
    clusters
}

/// What keeps the net from being translated node by node.
fn obstacle(net: &PetriNet, budget: &Budget) -> Option<String> {
    if let Some(arc) = net
        .arcs()
        .find(|arc| matches!(arc.kind, ArcKind::Inhibit | ArcKind::Reset))
    {
        return Some(format!(
            "the inhibitor or reset arc of \"{}\"",
            net.transitions[arc.transition].name
        ));
    }
    let mut is_taken = index_vec![false; net.places.len()];
    for (places, transitions) in clusters(net) {
        let name = &transitions[0].name;
        if places.is_empty() {
            return Some(format!("\"{name}\", which needs no token"));
        }
        if let Some(&place) = places
            .iter()
            .find(|&&place| std::mem::replace(&mut is_taken[place], true))
        {
            let place = &net.places[place].name;
            return Some(format!(
                "\"{name}\", which takes from \"{place}\" only if other tokens are there too"
            ));
        }
    }
    let on_sinks = net.only_sinks_marked();
    let differ = Guard::any([
        net.finals.clone().and(!on_sinks.clone()),
        on_sinks.clone().and(!net.finals.clone()),
    ]);
    let agree = || {
        whole_space(&Rc::new(compile(net)), SearchEffort::Full, budget)
            .and_then(|mut it| never(&mut *it, &differ))
    };
    (net.finals != on_sinks && agree() != Ok(true)).then(|| "these final markings".to_owned())
}

/// A net with a place for each reachable marking, whose sinks are the final ones.
fn markings(petri: &PetriNet) -> Option<PetriNet> {
    let net = compile(petri);
    let mut graph = PetriNet {
        name: petri.name.clone(),
        ..PetriNet::default()
    };
    let homes: IndexMap<PlaceId, PlaceId, FxBuildHasher> = petri
        .interface()
        .map(|place| (place, graph.places.push(petri.places[place].clone())))
        .collect();
    let channels = |arcs: &[(PlaceId, u32)], state: PlaceId| {
        arcs.iter()
            .filter_map(|&(place, count)| Some((*homes.get(&place)?, count)))
            .chain([(state, 1)])
            .collect()
    };
    let (end, blocked) = (
        graph.add_place("", PlaceKind::Internal, 0),
        graph.add_place("", PlaceKind::Internal, 0),
    );
    let mut states = IndexSet::<_, FxBuildHasher>::from_iter([net.initial.clone()]);
    let first = graph.add_place("", PlaceKind::Internal, 1);
    let (mut at, mut stuck) = (0, None);
    while let Some(state) = states.get_index(at).cloned() {
        let ready: Vec<TransitionId> = net
            .ready(&state)
            .filter(|&id| Some(id) != net.stop)
            .collect();
        for &id in &ready {
            let (next, is_new) = states.insert_full(net.fire(&state, &Step::plain(id))?);
            is_new.then(|| graph.add_place("", PlaceKind::Internal, 0));
            let own = &petri.transitions[id];
            let (consumes, produces) = (
                channels(&own.consumes, first + at),
                channels(&own.produces, first + next),
            );
            let (id, name) = (own.id.clone(), own.name.clone());
            graph.transitions.push(Transition {
                id,
                name,
                consumes,
                produces,
                silent: own.silent,
                ..Transition::default()
            });
        }
        let is_final = !net.has_tokens(&state);
        if is_final != ready.is_empty() {
            let id = graph.add_transition(
                "",
                vec![(first + at, 1)],
                vec![(if is_final { end } else { blocked }, 1)],
            );
            graph.transitions[id].silent = true;
            stuck = stuck.or((!is_final).then_some(blocked));
        }
        (graph.transitions.len() <= MAX_STEPS).then_some(())?;
        at += 1;
    }
    // A dead end is a choice of two paths before a gateway that waits for both.
    if let Some(blocked) = stuck {
        let ways = ["", ""].map(|name| (graph.add_place(name, PlaceKind::Internal, 0), 1));
        let mut ids =
            Vec::from(ways.map(|way| graph.add_transition("", vec![(blocked, 1)], vec![way])));
        ids.push(graph.add_transition("Stuck", ways.to_vec(), vec![(end, 1)]));
        ids.into_iter()
            .for_each(|id| graph.transitions[id].silent = true);
    }
    Some(graph)
}
