//! A transition under construction. Drafts are cloned and extended to form the alternatives of a
//! node.

use super::trail::Occurrence;
use faultline_check::net::{Branching, Effect, Guard, Label, Op, Phase, PlaceId, Transition};
use std::rc::Rc;

#[derive(Clone)]
pub struct Draft {
    pub label: Label,
    /// A place that loses several tokens stands here as often, in a row.
    pub takes: Vec<PlaceId>,
    pub guard: Guard,
    pub effects: Vec<Effect>,
    pub branching: Option<Branching>,
    pub observes: Vec<Effect>,
    /// Counts how often the environment has triggered this non-interrupting event.
    pub counter: Option<PlaceId>,
    /// The step would start an instance for which the net has no room, and so only marks this
    /// place.
    pub overflow: Option<PlaceId>,
    /// The moments of the step that its label does not tell.
    pub occurrences: Vec<Occurrence>,
}

impl Draft {
    pub fn new(label: Label) -> Self {
        Self {
            label,
            takes: Vec::new(),
            guard: Guard::TRUE,
            effects: Vec::new(),
            branching: None,
            observes: Vec::new(),
            counter: None,
            overflow: None,
            occurrences: Vec::new(),
        }
    }

    pub fn take(mut self, place: PlaceId) -> Self {
        self.takes.push(place);
        self
    }

    pub fn take_all(mut self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.takes.extend(places);
        self
    }

    pub fn in_phase(mut self, phase: Phase) -> Self {
        self.label.phase = phase;
        self
    }

    /// It now also needs the guard to hold.
    pub fn when(mut self, guard: Guard) -> Self {
        if !guard.is_true() {
            self.guard = self.guard.and(guard);
        }
        self
    }

    pub fn op(mut self, place: PlaceId, op: Op) -> Self {
        self.effects.push(Effect::always(place, op));
        self
    }

    pub fn give(self, place: PlaceId) -> Self {
        self.op(place, Op::Add(1))
    }

    pub fn give_all(self, places: impl IntoIterator<Item = PlaceId>) -> Self {
        self.op_on_all(places, Op::Add(1))
    }

    pub fn op_on_all(mut self, places: impl IntoIterator<Item = PlaceId>, op: Op) -> Self {
        for place in places {
            self = self.op(place, op);
        }
        self
    }

    /// The effect takes place only if `when` holds before the step.
    pub fn op_if(mut self, when: Guard, place: PlaceId, op: Op) -> Self {
        self.effects.push(Effect { when, place, op });
        self
    }

    pub fn at(mut self, occurrence: Occurrence) -> Self {
        self.occurrences.push(occurrence);
        self
    }

    /// Sets a variable.
    pub fn assign(self, variable: PlaceId, value: u32) -> Self {
        self.op(variable, Op::Set(value))
    }

    /// Sets a variable, and shows the value in the step.
    pub fn write(mut self, variable: PlaceId, value: u32) -> Self {
        self.label.sets.push((variable, value));
        self.assign(variable, value)
    }

    /// What the draft needs of a state.
    pub fn condition(&self) -> Guard {
        Guard::all(
            self.takes
                .iter()
                .map(|&place| Guard::at_least(place, 1))
                .chain([self.guard.clone()]),
        )
    }

    /// Also does what `other` does, in the states where `when` holds.
    pub fn include(mut self, when: &Guard, other: &Draft) -> Self {
        if let Some(place) = other.overflow {
            return self.op_if(when.clone(), place, Op::Add(1));
        }
        let guarded = |effect: &Effect| Effect {
            when: when.clone().and(effect.when.clone()),
            ..*effect
        };
        let dropped = other.takes.iter().map(|&place| Effect {
            when: when.clone(),
            place,
            op: Op::Drop,
        });
        self.effects
            .extend(dropped.chain(other.effects.iter().map(guarded)));
        self.observes.extend(other.observes.iter().map(guarded));
        self
    }

    /// A step that is enabled when this one is, and does nothing but mark the place.
    fn only_marking(self, place: PlaceId) -> Self {
        let label = Label {
            via: self.label.via,
            receives: self.label.receives,
            external: self.label.external,
            ..Label::new(self.label.element, Phase::Begin(1), self.label.instance)
        };
        Self {
            takes: self.takes,
            guard: self.guard,
            ..Self::new(label).give(place)
        }
    }

    /// `None` if it can never fire.
    pub fn finish(mut self) -> Option<Transition> {
        if self.guard.is_false() {
            return None;
        }
        if let Some(place) = self.overflow {
            self = self.only_marking(place);
        }
        Some(Transition {
            label: Rc::new(self.label),
            takes: self
                .takes
                .chunk_by(|a, b| a == b)
                .map(|same| (same[0], same.len() as u32))
                .collect(),
            guard: self.guard,
            effects: self.effects,
            branching: self.branching,
            after: Guard::TRUE,
            observes: self.observes,
        })
    }
}

/// Each way to pick `count` of the items, where one may be picked several times. Equal ones stand
/// together.
pub fn multisets<T: Copy>(items: &[T], count: u32) -> Vec<Vec<T>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for (index, &first) in items.iter().enumerate() {
        for mut rest in multisets(&items[index..], count - 1) {
            rest.insert(0, first);
            all.push(rest);
        }
    }
    all
}

/// Each draft with each alternative.
pub fn product<T: Copy>(
    drafts: Vec<Draft>,
    alternatives: &[T],
    extend: impl Fn(Draft, T) -> Draft,
) -> Vec<Draft> {
    if let [only] = alternatives {
        return drafts
            .into_iter()
            .map(|draft| extend(draft, *only))
            .collect();
    }
    drafts
        .iter()
        .flat_map(|draft| {
            alternatives
                .iter()
                .map(|&alternative| extend(draft.clone(), alternative))
        })
        .collect()
}
