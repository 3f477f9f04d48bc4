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
        let (elements, places, instances) = (
            whole.elements.len(),
            whole.places.len(),
            whole.instances.len(),
        );
        let (net, offsets) = (
            &self.service.net,
            Offsets {
                is_first: elements == 0,
                elements,
                places,
                instances,
            },
        );
        // No rule can name a lane, so a step of another member is never taken for the first one's
        // of the same name.
        let hidden = |it: &Element| {
            Element::new(
                &format!("{}/{}", self.name, it.id),
                &it.name,
                it.phrase.clone(),
                ElementKind::Lane,
            )
        };
        Rc::make_mut(&mut whole.elements).extend(net.elements.iter().map(|it| {
            if offsets.is_first {
                Element {
                    is_action: false,
                    ..it.clone()
                }
            } else {
                hidden(it)
            }
        }));
        whole.instances.extend(net.instances.iter().cloned());
        whole.initial.extend(net.initial.iter().copied());
        let moved = |it: &Place| Place {
            element: offsets.element(it.element),
            instance: it.instance + instances,
            ..it.clone()
        };
        whole.places.extend(net.places.iter().map(moved));
        offsets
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

    pub fn transition(&self, own: &Transition) -> Transition {
        if self.is_first {
            return own.clone();
        }
        let effect = |it: &Effect| Effect {
            when: self.guard(&it.when),
            place: self.place(it.place),
            op: it.op,
        };
        let branch = |it: &Branch| Branch {
            place: self.place(it.place),
            when: it.when.as_ref().map(|it| self.guard(it)),
        };
        let branching = own.branching.as_ref().map(|it| Branching {
            branches: it.branches.iter().map(branch).collect(),
            otherwise: match it.otherwise {
                Otherwise::Give(place) => Otherwise::Give(self.place(place)),
                other => other,
            },
        });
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
