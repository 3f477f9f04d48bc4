//! The reachability graph of a net, as a net with one token.

use crate::petri::{Marking, PetriNet, PlaceKind, Transition, compile};
use faultline_base::graph::Numbering;
use faultline_check::net::{PlaceId, Step, TransitionId};
use rustc_hash::FxHashMap;

/// The most steps between markings that are drawn one by one.
const MAX_STEPS: usize = 3000;

struct Graph {
    net: PetriNet,
    /// The copy of each interface place of the original.
    channels: FxHashMap<PlaceId, PlaceId>,
    /// The place for each marking, by its number.
    places: Vec<PlaceId>,
}

/// A net with a place for each reachable marking, whose sinks are the final ones. `None` if it is
/// too large.
pub fn reachability_graph(petri: &PetriNet) -> Option<PetriNet> {
    let net = compile(petri);
    let mut graph = Graph::with_interface_of(petri);
    let end = graph.add_empty_place();
    let dead_end = graph.add_empty_place();
    let initial = graph.net.add_place("", PlaceKind::Internal, 1);
    graph.places.push(initial);

    let mut has_deadlock = false;
    let mut markings = Numbering::starting_at(net.initial.clone());
    while let Some((source, marking)) = markings.next_open() {
        let enabled: Vec<TransitionId> = net
            .ready(&marking)
            .filter(|&id| Some(id) != net.stop)
            .collect();
        for &id in &enabled {
            let target = markings.number(net.fire(&marking, &Step::plain(id))?);
            graph.add_step(source, &petri.transitions[id], target);
        }
        let is_final = !net.has_tokens(&marking);
        if is_final && !enabled.is_empty() {
            graph.add_silent("", &[graph.places[source]], end);
        } else if !is_final && enabled.is_empty() {
            graph.add_silent("", &[graph.places[source]], dead_end);
            has_deadlock = true;
        }
        if graph.net.transitions.len() > MAX_STEPS {
            return None;
        }
    }
    // A dead end is a choice of two paths before a gateway that waits for both.
    if has_deadlock {
        let paths = [graph.add_empty_place(), graph.add_empty_place()];
        for path in paths {
            graph.add_silent("", &[dead_end], path);
        }
        graph.add_silent("Stuck", &paths, end);
    }
    Some(graph.net)
}

impl Graph {
    fn with_interface_of(original: &PetriNet) -> Self {
        let mut net = PetriNet {
            name: original.name.clone(),
            ..PetriNet::default()
        };
        let mut channels = FxHashMap::default();
        for place in original.interface() {
            channels.insert(place, net.places.push(original.places[place].clone()));
        }
        Self {
            net,
            channels,
            places: Vec::new(),
        }
    }

    fn add_empty_place(&mut self) -> PlaceId {
        self.net.add_place("", PlaceKind::Internal, 0)
    }

    fn add_step(&mut self, source: usize, original: &Transition, target: usize) {
        if target == self.places.len() {
            let place = self.add_empty_place();
            self.places.push(place);
        }
        let arcs = |original: &[(PlaceId, u32)], marking: usize| -> Marking {
            let messages = original
                .iter()
                .filter_map(|&(place, count)| Some((*self.channels.get(&place)?, count)));
            messages.chain([(self.places[marking], 1)]).collect()
        };
        self.net.transitions.push(Transition {
            id: original.id.clone(),
            name: original.name.clone(),
            consumes: arcs(&original.consumes, source),
            produces: arcs(&original.produces, target),
            silent: original.silent,
            ..Transition::default()
        });
    }

    fn add_silent(&mut self, name: &str, sources: &[PlaceId], target: PlaceId) {
        let consumes = sources.iter().map(|&source| (source, 1)).collect();
        let id = self.net.add_transition(name, consumes, vec![(target, 1)]);
        self.net.transitions[id].silent = true;
    }
}
