//! From the sequences of repairs that the checker has confirmed to the fixes that a user sees.

use crate::fix::Fix;
use crate::fix::assessment::{Assessment, Gain};
use crate::fix::repair::Repair;
use crate::fix::write::{reads_as, touched, written};
use faultline_base::text::{capitalized, listed, parse_xml};
use faultline_bpmn::Model;
use faultline_bpmn::write::ElementIndex;
use std::cmp::Reverse;
use std::rc::Rc;

/// How many fixes are offered for one fault.
pub const MAX_ALTERNATIVES: usize = 3;

/// A repair, with what the checker says of the model that it leads to.
#[derive(Clone)]
pub struct RepairStep {
    pub repair: Repair,
    pub after: Rc<Assessment>,
}

/// Repairs that together remove something, and make nothing worse.
pub struct Solution {
    pub steps: Vec<RepairStep>,
    pub gain: Gain,
}

/// Those that do most first. One is left out if others do as much with fewer repairs, or if enough
/// others do as much.
pub fn worthwhile(solutions: &mut [Solution]) -> Vec<&Solution> {
    solutions.sort_by_key(|solution| (Reverse(solution.gain.size()), solution.steps.len()));
    let mut kept = Vec::new();
    for (index, solution) in solutions.iter().enumerate() {
        let earlier = solutions[..index].iter();
        let rivals = Vec::from_iter(earlier.filter(|other| other.gain.includes(&solution.gain)));
        let is_shorter = |rival: &&Solution| rival.steps.len() < solution.steps.len();
        if rivals.len() < MAX_ALTERNATIVES && !rivals.iter().any(is_shorter) {
            kept.push(solution);
        }
    }
    kept
}

impl Solution {
    /// Writes the repairs into the main file, whose elements `index` has and whose model is
    /// `original`. `None` if the text does not read back as the model that was checked.
    pub fn to_fix(&self, index: &ElementIndex, original: &Model, called: &[String]) -> Option<Fix> {
        let mut model = original;
        let mut text: Option<String> = None;
        let mut titles = Vec::new();
        let mut elements = Vec::new();
        for RepairStep { repair, after } in &self.steps {
            let write = |index: &ElementIndex| written(index, repair, model, &after.model);
            text = Some(match &text {
                Some(text) => write(&ElementIndex::new(parse_xml(text).ok()?.root_element()))?,
                None => write(index)?,
            });
            titles.push(repair.title(model));
            elements.extend(touched(model, &after.model));
            model = &after.model;
        }
        let text = text.filter(|text| reads_as(text, called, model))?;
        let effect = match &self.steps[..] {
            [only] => only.repair.effect(original),
            all => format!("The checks pass only with {} changes together.", all.len()),
        };
        let checks = self.gain.checks.iter();
        Some(Fix {
            title: capitalized(&listed(titles, "and")),
            effect,
            checks: checks.map(|check| check.name().to_owned()).collect(),
            problems: self.gain.problems.clone(),
            kind: None,
            elements,
            text,
        })
    }
}
