//! The table of elements of a Petri net: its transitions, places, arcs and pools, in that order.

use super::{ArcKind, PetriNet, PlaceKind};
use faultline_base::names::DistinctNames;
use faultline_check::net::{
    Element, ElementId, ElementKind, Elements, PlaceId, TransitionId, name_events,
};
use index_vec::{IndexVec, index_vec};

impl PetriNet {
    pub(super) fn transition_element(&self, transition: TransitionId) -> ElementId {
        ElementId::new(transition.index())
    }

    pub(super) fn place_element(&self, place: PlaceId) -> ElementId {
        ElementId::new(self.transitions.len() + place.index())
    }

    /// The element of the first of [`Self::arcs`]. The others follow.
    pub(super) fn first_arc_element(&self) -> ElementId {
        ElementId::new(self.transitions.len() + self.places.len())
    }

    /// There is a pool for each part, or one for the whole net, and last one for the partner.
    pub(super) fn first_pool_element(&self) -> ElementId {
        self.first_arc_element() + self.arcs().count()
    }

    pub(super) fn elements(&self) -> Elements {
        let mut table = Table {
            net: self,
            first_pool: self.first_pool_element(),
            elements: Elements::new(),
            ids: DistinctNames::default(),
        };
        table.add_transitions();
        table.add_places();
        table.add_arcs();
        table.add_pools();
        let places = self.places.indices().map(|place| self.place_element(place));
        name_events(&mut table.elements, places);
        table.elements
    }
}

struct Table<'a> {
    net: &'a PetriNet,
    first_pool: ElementId,
    elements: Elements,
    ids: DistinctNames,
}

impl Table<'_> {
    fn partner(&self) -> ElementId {
        self.first_pool + self.net.parts.len().max(1)
    }

    fn node(&mut self, id: &str, name: &str, noun: &str, kind: ElementKind) -> Element {
        let phrase = if name.is_empty() {
            format!("the {noun} {id}")
        } else {
            format!("\"{name}\"")
        };
        Element::new(&self.ids.fresh(id), name, phrase, kind)
    }

    fn add_transitions(&mut self) {
        for transition in &self.net.transitions {
            let kind = if transition.silent {
                ElementKind::ParallelGateway
            } else {
                ElementKind::Task
            };
            let mut element = self.node(&transition.id, &transition.name, "transition", kind);
            element.pool = Some(self.first_pool + transition.part);
            self.elements.push(element);
        }
    }

    /// For each place, the pool that produces to it and the one that takes from it. The partner
    /// stands in where there is none.
    fn pools_around(&self) -> IndexVec<PlaceId, (ElementId, ElementId)> {
        let mut pools = index_vec![(self.partner(), self.partner()); self.net.places.len()];
        for arc in self.net.arcs() {
            let pool = self.first_pool + self.net.transitions[arc.transition].part;
            let (producer, consumer) = &mut pools[arc.place];
            if arc.kind == ArcKind::Produce {
                *producer = pool;
            } else {
                *consumer = pool;
            }
        }
        pools
    }

    fn add_places(&mut self) {
        for (place, around) in self.net.places.iter().zip(self.pools_around()) {
            let own = self.first_pool + place.part;
            let ends = match place.kind {
                PlaceKind::Internal => {
                    let mut element =
                        self.node(&place.id, &place.name, "place", ElementKind::Place);
                    element.pool = Some(own);
                    self.elements.push(element);
                    continue;
                }
                PlaceKind::Input | PlaceKind::Synchronous => (self.partner(), own),
                PlaceKind::Output => (own, self.partner()),
                PlaceKind::Channel => around,
            };
            let mut element =
                self.node(&place.id, &place.name, "channel", ElementKind::MessageFlow);
            element.ends = Some(ends);
            element.phrase = format!("the message {}", element.phrase);
            self.elements.push(element);
        }
    }

    fn add_arcs(&mut self) {
        let net = self.net;
        for arc in net.arcs() {
            let transition = net.transition_element(arc.transition);
            let (source, target) = arc.ends(net.place_element(arc.place), transition);
            let (from, to) = (&self.elements[source], &self.elements[target]);
            let id = match net.arc_graphics.get(&(arc.transition, arc.place, arc.kind)) {
                Some(drawn) if !drawn.id.is_empty() => self.ids.fresh(&drawn.id),
                _ => self.ids.fresh(&format!("{}-to-{}", from.id, to.id)),
            };
            let phrase = format!("the arc from {} to {}", from.phrase, to.phrase);
            self.elements.push(Element {
                ends: Some((source, target)),
                pool: self.elements[transition].pool,
                ..Element::new(&id, "", phrase, ElementKind::Flow)
            });
        }
    }

    fn add_pools(&mut self) {
        let net = self.net;
        let mut names: Vec<&str> = net.parts.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.push(if net.name.is_empty() {
                "Net"
            } else {
                &net.name
            });
        }
        for name in names {
            self.add_pool("net", name, format!("\"{name}\""));
        }
        self.add_pool("partner", "Partner", "the partner".to_owned());
    }

    fn add_pool(&mut self, id: &str, name: &str, phrase: String) {
        let id = self.ids.fresh(id);
        self.elements
            .push(Element::new(&id, name, phrase, ElementKind::Pool));
    }
}
