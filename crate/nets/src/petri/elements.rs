//! The table of elements of a Petri net: its transitions, places, arcs and pools, in that order.

use super::{Arc, ArcKind, PetriNet, PlaceKind};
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
    pub(super) fn elements(&self) -> Elements {
        let first_pool = self.first_arc_element() + self.arcs().count();
        let partner = first_pool + self.parts.len().max(1);
        let (mut table, mut ids) = (Elements::new(), DistinctNames::default());
        let mut node = |id: &str, name: &str, noun: &str, kind: ElementKind| {
            let phrase = if name.is_empty() {
                format!("the {noun} {id}")
            } else {
                format!("\"{name}\"")
            };
            Element::new(&ids.fresh(id), name, phrase, kind)
        };
        for it in &self.transitions {
            let kind = if it.silent {
                ElementKind::ParallelGateway
            } else {
                ElementKind::Task
            };
            table.push(Element {
                pool: Some(first_pool + it.part),
                ..node(&it.id, &it.name, "transition", kind)
            });
        }
        let mut ends: IndexVec<PlaceId, _> = index_vec![(partner, partner); self.places.len()];
        for Arc {
            transition,
            place,
            kind,
            ..
        } in self.arcs()
        {
            let end = if kind == ArcKind::Produce {
                &mut ends[place].0
            } else {
                &mut ends[place].1
            };
            *end = first_pool + self.transitions[transition].part;
        }
        for (place, ends) in self.places.iter().zip(ends) {
            let own = first_pool + place.part;
            let ends = match place.kind {
                PlaceKind::Internal => None,
                PlaceKind::Input | PlaceKind::Synchronous => Some((partner, own)),
                PlaceKind::Output => Some((own, partner)),
                PlaceKind::Channel => Some(ends),
            };
            table.push(match ends {
                None => Element {
                    pool: Some(own),
                    ..node(&place.id, &place.name, "place", ElementKind::Place)
                },
                Some(_) => {
                    let element = node(&place.id, &place.name, "channel", ElementKind::MessageFlow);
                    Element {
                        ends,
                        phrase: format!("the message {}", element.phrase),
                        ..element
                    }
                }
            });
        }
        for Arc {
            transition,
            place,
            kind,
            ..
        } in self.arcs()
        {
            let (place_end, transition_end) = (
                self.place_element(place),
                self.transition_element(transition),
            );
            let ends = if kind == ArcKind::Produce {
                (transition_end, place_end)
            } else {
                (place_end, transition_end)
            };
            let (from, to) = (&table[ends.0], &table[ends.1]);
            let id = match self
                .arc_graphics
                .get(&(transition, place, kind))
                .filter(|look| !look.id.is_empty())
            {
                Some(look) => ids.fresh(&look.id),
                None => ids.fresh(&format!("{}-to-{}", from.id, to.id)),
            };
            let arc = Element::new(
                &id,
                "",
                format!("the arc from {} to {}", from.phrase, to.phrase),
                ElementKind::Flow,
            );
            table.push(Element {
                ends: Some(ends),
                pool: table[transition_end].pool,
                ..arc
            });
        }
        let whole = [if self.name.is_empty() {
            "Net".to_owned()
        } else {
            self.name.clone()
        }];
        for name in if self.parts.is_empty() {
            &whole[..]
        } else {
            &self.parts
        } {
            table.push(Element::new(
                &ids.fresh("net"),
                name,
                format!("\"{name}\""),
                ElementKind::Pool,
            ));
        }
        table.push(Element::new(
            &ids.fresh("partner"),
            "Partner",
            "the partner".to_owned(),
            ElementKind::Pool,
        ));
        let places = self.places.indices();
        name_events(&mut table, places.map(|place| self.place_element(place)));
        table
    }
}
