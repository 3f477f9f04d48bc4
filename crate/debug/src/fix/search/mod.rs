//! Validates candidates with the checker, by a bounded depth-first search over sequences of
//! repairs.
//!
//! A *trial* applies one repair and takes a *glance* at the result: a short search, which finds
//! most faults. Most candidates are wrong, and the glance shows that, so only the others get the
//! full check. Where a repair removes its fault and uncovers another, the search goes on from it.

mod effort;
mod solution;

use super::assessment::{Assessment, Gain};
use super::candidates::{Candidate, Odds, Slips, candidates};
use super::loose::loose_flows;
use super::repair::Repair;
use super::{Fix, strays};
use effort::Effort;
pub(super) use effort::budget_for_trials;
use faultline_base::text::parse_xml;
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::{Data, Gravity};
use faultline_bpmn::write::ElementIndex;
use faultline_bpmn::{Model, Problem};
use faultline_check::analysis::{self, Check, Depth, Diagnosis, Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::Net;
use faultline_rules::Rule;
use solution::{MAX_ALTERNATIVES, RepairStep, Solution, worthwhile};
use std::cell::LazyCell;
use std::rc::Rc;

/// How many repairs one fix may combine, where one fault hides the next.
const MAX_REPAIRS: usize = 4;

/// A checked model.
pub struct Subject<'a> {
    /// The main file, then those that it calls.
    pub texts: &'a [String],
    pub model: &'a Model,
    pub data: &'a Data,
    pub options: &'a Options,
    /// In the order of [`Check::ALL`].
    pub outcomes: [Outcome; Check::ALL.len()],
    pub problems: &'a [Problem],
    /// The elements of each finding on a deadlock that an event from outside masks.
    pub masked: Vec<Vec<String>>,
    /// The texts of the saved rules that hold, and so must go on holding.
    pub kept_rules: Vec<&'a str>,
}

/// The confirmed fixes, those that do most first.
pub fn suggest(subject: &Subject, limits: &Budget) -> Vec<Fix> {
    let model = subject.model;
    // Most models get no fix, and their text is not parsed again.
    let document = LazyCell::new(|| parse_xml(&subject.texts[0]).ok());
    let index = LazyCell::new(|| Some(ElementIndex::new(document.as_ref()?.root_element())));
    let mut slips = Slips::default();
    if !model.problems.is_empty()
        && let Some(index) = &*index
    {
        slips.loose_flows = loose_flows(index, model);
    }
    if !subject.problems.is_empty()
        && strays::any(model)
        && let Some(index) = &*index
    {
        slips.strays = strays::attachments(index.root, model);
    }
    let start = Rc::new(Assessment::new(
        model.clone(),
        subject.outcomes.clone(),
        subject.problems.to_vec(),
        subject.masked.clone(),
    ));
    let mut search = FixSearch {
        subject,
        start,
        slips,
        suffixes: unused_suffixes(subject.texts),
        budget: budget_for_trials(limits, model.nodes.len()),
        effort: Effort::default(),
        solutions: Vec::new(),
    };
    search.extend(&[]);
    worthwhile(&mut search.solutions)
        .into_iter()
        .filter_map(|solution| solution.to_fix(index.as_ref()?, model, &subject.texts[1..]))
        .collect()
}

/// For the new ids of each repair of a fix, a suffix that none of the texts contains.
fn unused_suffixes(texts: &[String]) -> Vec<String> {
    /// Each number is tried by a search of all texts, so they grow by this fraction to keep the
    /// searches few in a file that has many.
    const GROWTH_DIVISOR: u64 = 8;
    let mut suffixes = Vec::new();
    let mut number = 1;
    while suffixes.len() < MAX_REPAIRS {
        let suffix = format!("_fix{number}");
        if !texts.iter().any(|text| text.contains(&suffix)) {
            suffixes.push(suffix);
        }
        number += 1 + number / GROWTH_DIVISOR;
    }
    suffixes
}

struct FixSearch<'a> {
    subject: &'a Subject<'a>,
    start: Rc<Assessment>,
    slips: Slips,
    /// By the position of a repair in its fix.
    suffixes: Vec<String>,
    budget: Budget,
    effort: Effort,
    solutions: Vec<Solution>,
}

/// A repaired model, as far as it has been checked.
struct Trial {
    assessment: Assessment,
    net: Rc<Net>,
    data: Data,
}

impl FixSearch<'_> {
    /// Tries the likely repairs after `steps`, then builds on those that got somewhere, and then
    /// tries the other repairs by themselves.
    fn extend(&mut self, steps: &[RepairStep]) {
        let current = steps.last().map_or(&self.start, |step| &step.after).clone();
        let all = candidates(&current, &self.slips);
        let with_odds = |odds| all.iter().filter(move |candidate| candidate.odds == odds);
        let mut promising = Vec::new();
        for candidate in with_odds(Odds::Likely) {
            if let Some(longer) = self.attempt(steps, &current, candidate) {
                promising.push((candidate, longer));
            }
        }
        for (candidate, longer) in promising {
            if longer.len() < MAX_REPAIRS && self.count_solutions(&current, candidate) == 0 {
                self.extend(&longer);
            }
        }
        if steps.is_empty() {
            for candidate in with_odds(Odds::Possible) {
                self.attempt(steps, &current, candidate);
            }
        }
    }

    /// Keeps `steps` with the candidate if they are a solution. Returns them if they are none, but
    /// may be the start of one.
    fn attempt(
        &mut self,
        steps: &[RepairStep],
        current: &Assessment,
        candidate: &Candidate,
    ) -> Option<Vec<RepairStep>> {
        if self.is_redundant(steps, candidate) || !self.can_afford(current, candidate) {
            return None;
        }
        self.effort.count_trial(current.model.nodes.len());
        let repair = candidate.repair.clone();
        let mut trial = self.glance(repair.applied(&current.model, &self.suffixes[steps.len()]))?;
        if !trial.assessment.is_decided() {
            self.effort.count_undecided_glance();
            // A first repair must be able to mend the very check that it aims at.
            let aim = candidate.aim.filter(|_| steps.is_empty());
            self.check_if_hopeful(&mut trial, aim);
        }
        let gain = trial.assessment.gain(&self.start);
        let has_moved_on = trial.assessment.has_moved_on(current, candidate.aim);
        let after = Rc::new(trial.assessment);
        let mut steps = steps.to_vec();
        steps.push(RepairStep { repair, after });
        let Some(gain) = gain else {
            return has_moved_on.then_some(steps);
        };
        if self
            .subject
            .keeps_rules(&trial.net, &trial.data, &self.budget)
            && !self.adds_defects(&trial.data, &steps)
        {
            self.solutions.push(Solution { steps, gain });
        }
        None
    }

    /// Whether the candidate could add nothing to the solutions that are known.
    fn is_redundant(&self, steps: &[RepairStep], candidate: &Candidate) -> bool {
        let solutions = || self.solutions.iter();
        // One fix of several repairs is enough.
        if !steps.is_empty() && solutions().any(|solution| solution.steps.len() > 1) {
            return true;
        }
        if candidate.aim.is_none() {
            return false;
        }
        // A slip of the hand is the likely root of the other faults, which look different once it
        // is mended.
        if solutions().any(|solution| solution.steps[0].repair.mends_slip()) {
            return true;
        }
        // Which flow becomes the default is a real choice, and not a variant of one idea.
        if steps.is_empty() && matches!(candidate.repair, Repair::Default { .. }) {
            return false;
        }
        let mut known = solutions()
            .flat_map(|solution| &solution.steps)
            .chain(steps);
        known.any(|step| step.repair.site() == candidate.repair.site())
    }

    fn can_afford(&self, current: &Assessment, candidate: &Candidate) -> bool {
        if self.effort.is_exhausted() {
            return false;
        }
        match self.count_solutions(current, candidate) {
            0 => self.effort.allows_first_fix(),
            MAX_ALTERNATIVES.. => false,
            _ => candidate.odds == Odds::Likely && self.effort.allows_alternative(),
        }
    }

    /// How many solutions are known for what the candidate aims at.
    fn count_solutions(&self, current: &Assessment, candidate: &Candidate) -> usize {
        let solves = |gain: &Gain| {
            let mends = |element: &String| gain.problems.contains(element);
            match (&candidate.repair, candidate.aim) {
                (Repair::Reconnect(flows), _) => flows.iter().all(|flow| mends(&flow.id)),
                (_, Some(check)) => gain.checks.contains(&check),
                (repair, None) if current.masked.is_empty() => {
                    mends(&current.model.nodes[repair.site()].id)
                }
                (_, None) => current.masked.iter().any(|culprits| mends(&culprits[0])),
            }
        };
        let gains = self.solutions.iter().map(|solution| &solution.gain);
        gains.filter(|gain| solves(gain)).count()
    }

    /// `None` if the model cannot be compiled.
    fn glance(&self, model: Model) -> Option<Trial> {
        let data = self.subject.data.for_model(&model).ok()?;
        let compiled = compile(&model, &data, self.subject.options).ok()?;
        let net = Rc::new(compiled.net);
        // A mere glance cannot show that a masked deadlock is gone.
        let depth = if self.start.masked.is_empty() {
            Depth::Glance
        } else {
            Depth::Findings
        };
        let Diagnosis { outcomes, faults } = analysis::diagnose(&net, depth, &self.budget);
        let mut masked = Vec::new();
        for (_, evidence) in &faults {
            if evidence.fault.is_masked_deadlock() {
                let culprits = evidence.fault.culprits().into_iter();
                masked.push(culprits.map(|id| net.elements[id].id.clone()).collect());
            }
        }
        Some(Trial {
            assessment: Assessment::new(model, outcomes, compiled.problems, masked),
            net,
            data,
        })
    }

    /// Runs the full check, unless even its best result would be no gain that includes `aim`.
    fn check_if_hopeful(&mut self, trial: &mut Trial, aim: Option<Check>) {
        let Some(best) = trial.assessment.best_gain(&self.start) else {
            return;
        };
        if aim.is_none_or(|check| best.checks.contains(&check)) {
            trial.assessment.outcomes = analysis::check(&trial.net, &self.budget);
            if trial.assessment.gain(&self.start).is_none() {
                self.effort.count_failed_check();
            }
        }
    }

    /// Whether the repaired model has more errors in its conditions.
    fn adds_defects(&self, data: &Data, steps: &[RepairStep]) -> bool {
        let errors = |data: &Data, model: &Model| {
            let defects = data.defects.iter();
            defects
                .filter(|defect| defect.gravity(model) == Gravity::Error)
                .count()
        };
        let before = errors(self.subject.data, self.subject.model);
        steps
            .last()
            .is_some_and(|step| errors(data, &step.after.model) > before)
    }
}

impl Subject<'_> {
    pub(super) fn keeps_rules(&self, net: &Rc<Net>, data: &Data, budget: &Budget) -> bool {
        let fairness = self.options.fairness();
        let holds = |rule: Rule| {
            let outcome = analysis::check_property(net, &rule.property, fairness, budget);
            outcome.verdict == Verdict::Holds
        };
        let mut rules = self.kept_rules.iter();
        rules.all(|text| Rule::read(text, net, data).is_ok_and(holds))
    }
}
