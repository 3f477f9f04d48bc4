//! The synchronous product of a model with a rule, as a net again, so that the engines need know
//! nothing of rules.
//!
//! One more place holds the rule's [`Monitor`], and each transition feeds it one fixed observation.
//! A transition whose observation depends on the state or on its picks is split into one copy per
//! observation.

mod splitting;

use super::monitor::{Monitor, Observation};
use crate::net::{
    Effect, ElementId, Guard, Input, InstanceId, Net, Op, PlaceId, Role, State, Step, Transition,
    TransitionId, Undo,
};
use crate::property::Property;
use faultline_base::Result;
use faultline_base::graph::Numbering;
use index_vec::{IndexVec, index_vec};
use splitting::{Splitter, Variant};
use std::rc::Rc;

/// Up to this many values of the monitor are tried, to find the transitions that never change it.
const MOST_VALUES_TRIED: u32 = 256;

pub struct Product {
    /// Its first transitions have the ids and labels of the model's, and further copies follow. Its
    /// first places are the model's.
    pub net: Rc<Net>,
    /// The model's transition behind each one.
    pub origin: IndexVec<TransitionId, TransitionId>,
    /// The further copies of each transition of the model.
    copies: IndexVec<TransitionId, Vec<TransitionId>>,
    pub(super) rule: Option<MonitorPlace>,
}

/// The rule's part of a product.
#[derive(Clone)]
pub(super) struct MonitorPlace {
    pub monitor: Rc<Monitor>,
    pub place: PlaceId,
    /// What each transition of the product feeds the monitor.
    pub inputs: IndexVec<TransitionId, u32>,
}

impl Product {
    /// Without a rule, the product is the model.
    pub fn new(model: &Rc<Net>, property: Option<&Property>) -> Result<Self> {
        match property {
            Some(property) => Ok(Self::with_rule(model, property)?.0),
            None => Ok(Self::without_rule(model)),
        }
    }

    fn without_rule(model: &Rc<Net>) -> Self {
        Self {
            net: model.clone(),
            origin: model.transitions.indices().collect(),
            copies: index_vec![Vec::new(); model.transitions.len()],
            rule: None,
        }
    }

    pub(super) fn with_rule(model: &Rc<Net>, property: &Property) -> Result<(Self, MonitorPlace)> {
        let mut product = Self::without_rule(model);
        let splitter = Splitter::new(model, property);
        let mut net = Net::clone(model);
        let mut observations: Numbering<Observation> = Numbering::default();
        let mut inputs: IndexVec<TransitionId, u32> = index_vec![0; model.transitions.len()];
        for (id, transition) in model.transitions.iter_enumerated() {
            let mut variants = splitter.variants(transition)?.into_iter();
            match variants.next() {
                Some(first) => {
                    net.transitions[id] = first.transition;
                    inputs[id] = observations.number(first.observation) as u32;
                }
                None => net.transitions[id].guard = Guard::FALSE,
            }
            for Variant {
                transition,
                observation,
            } in variants
            {
                product.copies[id].push(net.transitions.push(transition));
                product.origin.push(id);
                inputs.push(observations.number(observation) as u32);
            }
        }
        let first_state = splitter.first_state();
        let first_state = first_state.map(|observation| observations.number(observation) as u32);
        let observations = Vec::from_iter(observations.into_keys());
        let monitor = Rc::new(Monitor::new(property, observations, first_state));

        // The place stands for no element, and is never shown.
        let (element, instance) = (ElementId::new(0), InstanceId::new(0));
        let place = net.add_place(Role::Auxiliary, element, instance, monitor.start());
        net.places[place].machine = Some(monitor.clone());
        let is_idle = idle_inputs(&monitor);
        for (transition, &input) in net.transitions.iter_mut().zip(&inputs) {
            if is_idle.get(input as usize) != Some(&true) {
                feed(transition, place, input);
            }
        }
        let rule = MonitorPlace {
            monitor,
            place,
            inputs,
        };
        product.net = Rc::new(net);
        product.rule = Some(rule.clone());
        Ok((product, rule))
    }

    /// Takes a step of the model in a state of the product.
    pub fn advance(&self, state: &mut State, step: &Step, undo: &mut Undo) -> bool {
        let mut copies = std::iter::once(&step.transition).chain(&self.copies[step.transition]);
        copies.any(|&copy| {
            let step = Step::picking(copy, &step.picks);
            self.net.advance(state, &step, undo)
        })
    }

    /// The state of the product after a run of the model.
    pub fn state_after(&self, run: &[Step]) -> Option<State> {
        let mut state = self.net.initial.clone();
        let mut undo = Undo::new();
        for step in run {
            if !self.advance(&mut state, step, &mut undo) {
                return None;
            }
        }
        Some(state)
    }

    /// A run of the product as one of the model.
    pub fn lower(&self, mut run: Vec<Step>) -> Vec<Step> {
        for step in &mut run {
            step.transition = self.origin[step.transition];
        }
        run
    }
}

impl MonitorPlace {
    /// Holds where the monitor's value passes the test. Call it after the search, when the monitor
    /// has met all its values.
    pub fn guard(&self, test: impl Fn(u32) -> bool) -> Guard {
        let passing = (0..self.monitor.values()).filter(|&value| test(value));
        Guard::any(passing.map(|value| Guard::is(self.place, value)))
    }

    /// Holds where the automaton accepts the run, however it goes on.
    pub fn has_accepted(&self) -> Guard {
        self.guard(|value| self.monitor.has_accepted(value))
    }
}

fn feed(transition: &mut Transition, monitor: PlaceId, input: u32) {
    let effect = Effect::always(monitor, Op::Feed(Input::Observe(input)));
    transition.effects.push(effect);
}

/// For each input, whether it is known to leave every value of the monitor as it is. Its
/// transitions need not touch the monitor, and so stay as local as the model's.
fn idle_inputs(monitor: &Monitor) -> Vec<bool> {
    let mut is_idle = vec![true; monitor.observations.len()];
    let mut value = 0;
    while value < monitor.values().min(MOST_VALUES_TRIED) {
        for (input, is_idle) in (0..).zip(&mut is_idle) {
            *is_idle &= monitor.after(value, input) == value;
        }
        value += 1;
    }
    if value < monitor.values() {
        for (observation, is_idle) in monitor.observations.iter().zip(&mut is_idle) {
            *is_idle &= *observation == Observation::default();
        }
    }
    is_idle
}
