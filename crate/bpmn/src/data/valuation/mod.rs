//! Follows one run with concrete values: those that the user gives, that a scenario records, and that
//! the file computes from them.
//!
//! The values never add a step to the net or take one away. They only tell which of its steps an
//! engine would take. Code is taken to change nothing that rests on a given value, and a given value
//! stands for whatever the file leaves open.

mod examples;
mod lookup;
mod store;

pub use examples::{Wish, examples};
pub use store::Binding;

use super::effects::{Effect, Effects, Origin, Setting};
use super::program::{Choice, Collector, Moment, Precision, Scopes, Write};
use super::{Data, Reading, Witness};
use crate::compile::{Occurrence, Trail};
use crate::{FlowId, Model, NodeId};
use faultline_check::net::{Net, Step};
use faultline_expression::{Value, Variables};
use lookup::Lookup;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use store::{Portion, Store};

#[derive(Clone)]
pub struct Valuation<'a> {
    model: &'a Model,
    data: &'a Data,
    trail: &'a Trail,
    net: &'a Net,
    given: Option<Rc<Store>>,
    /// By the frame that holds each.
    stores: FxHashMap<usize, Store>,
    /// The value of each declared variable, if it has one that all instances share.
    declared: Vec<Option<Value>>,
    /// How many steps it has taken.
    pub steps: usize,
    /// A node's scripts are parsed when a step first needs them.
    writes: Rc<RefCell<FxHashMap<NodeId, Rc<[Write]>>>>,
}

/// What the values say of the conditions that one step reads.
#[derive(Clone, Debug, Default)]
pub struct Readings {
    /// The flows of which they tell whether they are taken.
    pub flows: Vec<(FlowId, bool)>,
    /// The step needs the node's own condition to have the other value.
    pub fails_test: bool,
    /// The values read that rest on given ones, by their paths.
    pub grounds: Variables,
    /// All values that its conditions and assignments read.
    reads: Vec<(String, Binding)>,
}

impl<'a> Valuation<'a> {
    /// `given` has values by their paths.
    pub fn new(
        model: &'a Model,
        data: &'a Data,
        trail: &'a Trail,
        net: &'a Net,
        given: &Variables,
    ) -> Self {
        let mut store = Store::default();
        for (path, value) in given {
            store.bind(path, Binding::given(value.clone()));
        }
        let first_value = |variable: &super::Variable| match variable.first[..] {
            [only] => Some(variable.typed[only as usize].clone()),
            _ => None,
        };
        Self {
            model,
            data,
            trail,
            net,
            given: (!given.is_empty()).then(|| Rc::new(store)),
            stores: FxHashMap::default(),
            declared: data.variables.iter().map(first_value).collect(),
            steps: 0,
            writes: Rc::default(),
        }
    }

    /// `recorded` are the values that variables have in this step, whatever they had before.
    pub fn take(&mut self, step: &Step, recorded: &Variables) -> Readings {
        self.steps += 1;
        for &(place, value) in &self.net.label(step).sets {
            if let Some(variable) = self.data.variable_at(self.net, place)
                && let Some(position) = self.data.variable(&variable.name)
            {
                self.declared[position] = variable.typed.get(value as usize).cloned();
            }
        }
        let mut readings = Readings::default();
        let mut recorded = recorded.clone();
        for occurrence in self.trail.of(step.transition) {
            let Occurrence {
                node,
                moment,
                frame,
                ..
            } = *occurrence;
            if let Some(fresh) = occurrence.begins {
                self.stores.remove(&fresh);
            }
            match (moment, occurrence.other_frame) {
                (Moment::Opening, Some(outer)) => self.record(node, outer, &recorded),
                (Moment::Opening | Moment::Closing, _) => {}
                _ => self.record(node, frame, &recorded),
            }
            self.read(occurrence, &mut readings);
            for write in self.writes_of(node).iter() {
                if write.moment == moment {
                    let computed = self.write(write, occurrence, &mut readings);
                    recorded.retain(|(path, _)| !computed.contains(path));
                }
            }
        }
        readings
    }

    /// Whether the step is one that these readings of it allow.
    pub fn allows(&self, step: &Step, readings: &Readings) -> bool {
        let filled = self.net.filled(step);
        let agrees = |&(flow, is_taken): &(FlowId, bool)| {
            filled.contains(&self.trail.element_of(flow)) == is_taken
        };
        !readings.fails_test && readings.flows.iter().all(agrees)
    }

    /// What can be seen from a node in a frame.
    pub fn at(&self, node: NodeId, frame: usize) -> Lookup<'_> {
        Lookup::new(self, self.scopes().at(node), frame)
    }

    /// The value of a path for an activity's own work, which its input mappings may set.
    pub fn input_of(&self, node: NodeId, frame: usize, path: &str) -> Option<Value> {
        let lookup = self.at(node, frame);
        let is_own = |local: &&crate::Mapping| super::root(&local.target) == super::root(path);
        let mut locals = self.scopes().locals(node).iter().filter(is_own).peekable();
        if locals.peek().is_none() {
            return lookup.get(path).map(|binding| binding.value);
        }
        let mut own = Store::default();
        for local in locals {
            let mut portions = self.portions(&super::effects::setting(local), &lookup);
            own.set(&local.target, portions.pop().unwrap_or_default());
        }
        own.get(path).map(|binding| binding.value)
    }

    fn scopes(&self) -> Scopes<'a> {
        Scopes { model: self.model }
    }

    fn writes_of(&self, node: NodeId) -> Rc<[Write]> {
        let collector = Collector {
            effects: Effects {
                model: self.model,
                resources: &self.data.resources,
            },
            conditions: &self.data.conditions,
            variables: &self.data.variables,
            precision: Precision::Relations,
        };
        let mut known = self.writes.borrow_mut();
        known
            .entry(node)
            .or_insert_with(|| collector.writes_of(node).into())
            .clone()
    }

    fn record(&mut self, node: NodeId, frame: usize, recorded: &Variables) {
        for (path, value) in recorded {
            let scope = self.scopes().of_name(self.scopes().at(node), path);
            if let Some(holder) = self.trail.holder(frame, scope) {
                self.stores
                    .entry(holder)
                    .or_default()
                    .bind(path, Binding::given(value.clone()));
            }
        }
    }

    fn read(&self, occurrence: &Occurrence, readings: &mut Readings) {
        let lookup = self.at(occurrence.node, occurrence.frame);
        let choice = self
            .data
            .program()
            .and_then(|program| program.choices.get(&occurrence.node));
        match (occurrence.moment, choice) {
            (Moment::Split, Some(choice)) => {
                readings.flows.extend(self.taken_flows(choice, &lookup))
            }
            (Moment::Test(needed) | Moment::Pretest(needed), _) => {
                let condition = self.data.conditions.nodes.get(&occurrence.node);
                readings.fails_test |=
                    condition.and_then(|own| truth(own, &lookup)) == Some(!needed);
            }
            _ => return,
        }
        let reads = lookup.into_reads();
        let grounds = reads.iter().filter(|(_, binding)| binding.rests_on_given);
        readings
            .grounds
            .extend(grounds.map(|(path, binding)| (path.clone(), binding.value.clone())));
        readings.reads.extend(reads);
    }

    fn taken_flows(&self, choice: &Choice, lookup: &Lookup<'_>) -> Vec<(FlowId, bool)> {
        let mut flows = Vec::new();
        // Whether an earlier flow of an exclusive gateway is true.
        let mut is_preempted = Some(false);
        let has_one_else = choice
            .branches
            .iter()
            .filter(|branch| branch.is_else)
            .count()
            == 1;
        for branch in &choice.branches {
            let holds = if branch.is_else {
                has_one_else.then_some(true)
            } else {
                truth(&self.data.conditions.flows[branch.flow], lookup)
            };
            match (is_preempted, holds) {
                (Some(true), _) | (_, Some(false)) => flows.push((branch.flow, false)),
                (Some(false), Some(true)) => flows.push((branch.flow, true)),
                _ => {}
            }
            if choice.is_exclusive && is_preempted != Some(true) && holds != Some(false) {
                is_preempted = holds;
            }
        }
        flows
    }

    /// Returns the targets whose new values are known.
    fn write(
        &mut self,
        write: &Write,
        occurrence: &Occurrence,
        readings: &mut Readings,
    ) -> Vec<String> {
        let setting = match &write.effect {
            Effect::Set(setting) => setting,
            Effect::Unseen => {
                self.doubt(write, occurrence.frame);
                return Vec::new();
            }
            Effect::Wait => return Vec::new(),
        };
        let source = Lookup::new(
            self,
            write.from,
            occurrence.other_frame.unwrap_or(occurrence.frame),
        );
        let portions = self.portions(setting, &source);
        readings.reads.extend(source.into_reads());
        let mut known = Vec::new();
        let setter = Witness {
            node: write.node,
            step: self.steps,
            has_set: true,
        };
        for (target, mut portion) in setting.targets.iter().zip(portions) {
            for binding in portion
                .iter_mut()
                .filter_map(|(_, binding)| binding.as_mut())
            {
                if !target.is_empty() {
                    binding.setter = Some(setter);
                    known.push(target.clone());
                }
            }
            let scope = self.scopes().of_name(write.into, target);
            if let Some(holder) = self.trail.holder(occurrence.frame, scope) {
                self.stores.entry(holder).or_default().set(target, portion);
            }
        }
        known
    }

    /// What each target gets.
    fn portions(&self, setting: &Setting, source: &Lookup<'_>) -> Vec<Portion> {
        let given_back = setting
            .without_results
            .as_deref()
            .and_then(|(expression, language)| source.value(expression, *language));
        let given_back = given_back.filter(|_| self.given.is_some() || source.rests_on_given());
        let mut values = match &setting.origin {
            _ if !setting.is_certain => Vec::new(),
            _ if given_back.is_some() => vec![given_back],
            Origin::Copy(path) => return vec![source.portion(path)],
            Origin::Computed(expression, language) => vec![source.value(expression, *language)],
            Origin::Rows(rows) => {
                let applies = |row: &super::effects::Row| match &row.when {
                    Some((when, language)) => source.truth(when, *language, &[]),
                    None => None,
                };
                let (last, others) = rows.split_last().unzip();
                let mut tested = others.into_iter().flatten().map(|row| (row, applies(row)));
                match tested.find(|(_, applies)| *applies != Some(false)) {
                    Some((row, Some(_))) => row.values.clone(),
                    Some((_, None)) => Vec::new(),
                    None => last.map(|row| row.values.clone()).unwrap_or_default(),
                }
            }
            Origin::Unknown => Vec::new(),
        };
        values.resize(setting.targets.len(), None);
        let binding = |value: Value| Binding {
            rests_on_given: source.rests_on_given(),
            ..Binding::given(value)
        };
        let portion = |value: Option<Value>| vec![(String::new(), value.map(binding))];
        values.into_iter().map(portion).collect()
    }

    fn doubt(&mut self, write: &Write, frame: usize) {
        let id = &self.model.nodes[write.node].id;
        let unchanged = &self.data.declarations.unchanged;
        let is_kept = |path: &str| {
            unchanged
                .iter()
                .any(|own| own.by == *id && own.variable == path)
        };
        for scope in self.scopes().visible(write.into) {
            let holder = self.trail.holder(frame, scope);
            if let Some(store) = holder.and_then(|holder| self.stores.get_mut(&holder)) {
                store.doubt(self.steps, is_kept);
            }
        }
    }
}

fn truth(condition: &Reading, lookup: &Lookup<'_>) -> Option<bool> {
    let (expression, language) = condition.expression()?;
    lookup.truth(expression, language, &[])
}
