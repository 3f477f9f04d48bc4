//! A step in the file's own ids, so that it outlives edits of the model.

use super::{Cursor, Executor, branch_flows};
use faultline_base::error::Result;
use faultline_check::net::{ElementId, Phase, Step, TransitionId};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Holds only what tells the step from the others that were possible.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a step such as {\"element\": \"Task_1\"}"
)]
pub struct RecordedStep {
    pub element: String,
    /// For people to read. Renaming the element changes nothing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Left out where the element fires in one step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub instance: String,
    /// The incoming flow, where more than one had a token.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chose: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receives: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sets: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<RecordedValues>,
}

/// A JSON object with the values that a step reads, by their paths. It stays text here, since they
/// mean nothing to the net.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RecordedValues(pub Box<RawValue>);

impl PartialEq for RecordedValues {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl RecordedStep {
    pub fn from_json(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub fn to_json(&self) -> String {
        crate::scenario::json(self)
    }
}

impl Executor<'_> {
    fn sorted_ids(&self, elements: &[ElementId]) -> Vec<String> {
        sorted(&self.ids(elements.iter().copied()))
    }

    fn in_full(&self, step: &Step) -> RecordedStep {
        let label = self.net.label(step);
        let sets = label
            .sets
            .iter()
            .map(|&(place, value)| self.assignment(place, value));
        RecordedStep {
            element: self.id(label.element),
            name: self.net.elements[label.element].name.clone(),
            phase: Some(label.phase).filter(|&phase| phase != Phase::Fire),
            instance: self
                .net
                .instances
                .get(label.instance)
                .cloned()
                .unwrap_or_default(),
            via: self.sorted_ids(&label.via),
            chose: self.sorted_ids(&self.chosen(step)),
            receives: self.sorted_ids(&label.receives),
            sets: sets
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            values: None,
        }
    }
}

impl Cursor<'_> {
    /// Takes the steps, and records each.
    pub fn record_all(&mut self, steps: &[Step]) -> Result<Vec<RecordedStep>> {
        let mut recorded = Vec::new();
        for step in steps {
            self.executor.check(step)?;
            recorded.push(self.record(step));
            self.take(step.clone())?;
        }
        Ok(recorded)
    }

    fn record(&self, step: &Step) -> RecordedStep {
        let full = self.executor.in_full(step);
        let short = RecordedStep {
            via: Vec::new(),
            ..full.clone()
        };
        if self.matching(&short).len() > 1 {
            full
        } else {
            short
        }
    }

    /// The possible steps that fit a recorded one. The likeliest is first.
    pub(super) fn matching(&self, recorded: &RecordedStep) -> Vec<Step> {
        let executor = self.executor;
        let Ok(element) = executor.find(&recorded.element) else {
            return Vec::new();
        };
        let (via, chose, receives) = (
            sorted(&recorded.via),
            sorted(&recorded.chose),
            sorted(&recorded.receives),
        );
        let fits = |step: &Step| {
            let now = executor.in_full(step);
            now.element == recorded.element
                && now.phase == recorded.phase.filter(|&phase| phase != Phase::Fire)
                && (now.instance == recorded.instance
                    && now.chose == chose
                    && now.receives == receives)
                && now.sets == recorded.sets
                && (via.is_empty() || now.via == via)
        };
        let enabled = executor.parts[element]
            .transitions
            .iter()
            .filter(|&&id| self.can_fire(id));
        enabled
            .filter_map(|&id| self.picking(id, &chose))
            .filter(fits)
            .collect()
    }

    /// The step of an enabled transition that picks the branches among `flows`, if its conditions
    /// allow that.
    fn picking(&self, id: TransitionId, flows: &[String]) -> Option<Step> {
        let net = self.executor.net;
        let is_wanted = |flow: ElementId| flows.binary_search(&net.elements[flow].id).is_ok();
        let decisions = branch_flows(net, &net.transitions[id])
            .map(|flow| (flow, is_wanted(flow)))
            .collect();
        Some(self.under(id, &decisions))
            .filter(|offer| offer.is_complete)
            .map(|offer| offer.step)
    }
}

fn sorted(ids: &[String]) -> Vec<String> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids
}
