//! One service of a system, and its copy in the system's net.

use crate::service::Service;
use faultline_check::net::*;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub name: &'a str,
    pub service: &'a Service,
    pub is_baseline: bool,
}

/// Where a member's numbers begin in the system.
pub struct Offsets {
    is_first: bool,
    elements: usize,
    places: usize,
    instances: usize,
}

impl Member<'_> {
    /// Adds all but the transitions.
    pub(super) fn add_to(&self, whole: &mut Net) -> Offsets {
        let net = &self.service.net;
        let offsets = Offsets {
            is_first: whole.elements.is_empty(),
            elements: whole.elements.len(),
            places: whole.places.len(),
            instances: whole.instances.len(),
        };
        let elements = Rc::make_mut(&mut whole.elements);
        for element in net.elements.iter() {
            elements.push(if offsets.is_first {
                Element {
                    is_action: false,
                    ..element.clone()
                }
            } else {
                self.hidden(element)
            });
        }
        whole.instances.extend(net.instances.iter().cloned());
        whole.initial.extend(net.initial.iter().copied());
        for place in &net.places {
            whole.places.push(Place {
                element: offsets.element(place.element),
                instance: place.instance + offsets.instances,
                ..place.clone()
            });
        }
        offsets
    }

    /// No rule can name a lane, so a step of another member is never taken for the first one's of
    /// the same name.
    fn hidden(&self, element: &Element) -> Element {
        let id = format!("{}/{}", self.name, element.id);
        Element::new(
            &id,
            &element.name,
            element.phrase.clone(),
            ElementKind::Lane,
        )
    }
}

impl Offsets {
    pub fn element(&self, own: ElementId) -> ElementId {
        own + self.elements
    }

    pub fn place(&self, own: PlaceId) -> PlaceId {
        own + self.places
    }

    fn guard(&self, own: &Guard) -> Guard {
        own.moved(&|place| Some(self.place(place)))
    }

    fn branching(&self, own: &Branching) -> Branching {
        let branch = |branch: &Branch| Branch {
            place: self.place(branch.place),
            when: branch.when.as_ref().map(|guard| self.guard(guard)),
        };
        Branching {
            branches: own.branches.iter().map(branch).collect(),
            otherwise: match own.otherwise {
                Otherwise::Give(place) => Otherwise::Give(self.place(place)),
                other => other,
            },
        }
    }

    pub fn transition(&self, own: &Transition) -> Transition {
        if self.is_first {
            return own.clone();
        }
        let effect = |effect: &Effect| Effect {
            when: self.guard(&effect.when),
            place: self.place(effect.place),
            op: effect.op,
        };
        let branching = own
            .branching
            .as_ref()
            .map(|branching| self.branching(branching));
        let label = Label::new(
            self.element(own.label.element),
            Phase::Fire,
            own.label.instance + self.instances,
        );
        Transition {
            takes: own
                .takes
                .iter()
                .map(|&(place, count)| (self.place(place), count))
                .collect(),
            guard: self.guard(&own.guard),
            effects: own.effects.iter().map(effect).collect(),
            branching,
            ..Transition::new(label)
        }
    }
}
