//! Tries candidates with the checker, within a budget of work that is counted, never timed. Most
//! are wrong, and a glance shows that, so only the others get the full check.

use super::Fix;
use super::candidates::{Candidate, Odds, candidates};
use super::loose::{Loose, loose_flows};
use super::repair::Repair;
use super::standing::{Gain, Standing};
use super::strays;
use super::write::{reads_as, touched, written};
use faultline_base::text::{capitalized, listed, parse_xml};
use faultline_bpmn::compile::{Options, compile};
use faultline_bpmn::data::{Data, Declarations};
use faultline_bpmn::write::splice::Index;
use faultline_bpmn::{Model, Problem};
use faultline_check::analysis;
use faultline_check::analysis::{Depth, Diagnosis, Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::Net;
use faultline_rules::Rule;
use std::cell::Cell;
use std::rc::Rc;

/// Work is counted in nodes of the models that are tried, and this much more for one that a glance
/// cannot settle.
const OPEN_WORK: usize = 400;
/// What the search for a first fix may spend after its first few trials, and what that for
/// alternatives may.
const WORK: usize = 2_000;
const WORK_FOR_ALTERNATIVES: usize = 400;
const TRIALS: std::ops::Range<usize> = 5..24;
/// How many candidates may pass the glance and then fail the full check.
const MOST_LETDOWNS: usize = 2;
/// How often the full checks may report their progress, which is every few milliseconds, beyond
/// once per node.
const REPORTS: usize = 30;
/// How many repairs one fix may combine, where one fault hides the next.
const MOST_REPAIRS: usize = 4;
const MOST_ALTERNATIVES: usize = 3;

/// A checked model.
pub struct Subject<'a> {
    /// The main file, then those that it calls.
    pub texts: &'a [String],
    pub model: &'a Model,
    pub declarations: &'a Declarations,
    pub options: &'a Options,
    pub outcomes: [Outcome; 5],
    pub problems: &'a [Problem],
    /// The elements of each finding on a deadlock that an event from outside masks.
    pub masked: Vec<Vec<String>>,
    /// The texts of the saved rules that hold, and so must go on holding.
    pub kept_rules: Vec<&'a str>,
}

/// Repairs, each with the model that it leads to.
type Path = Vec<(Repair, Rc<Standing>)>;

struct Search<'a> {
    subject: &'a Subject<'a>,
    start: Rc<Standing>,
    loose: Vec<Loose>,
    strays: Vec<Repair>,
    /// For the new ids of each repair of a path.
    suffixes: Vec<String>,
    budget: Budget,
    spent: usize,
    trials: usize,
    letdowns: usize,
    found: Vec<(Path, Gain)>,
}

/// The confirmed fixes, those that do most first.
pub fn suggest(subject: &Subject, outer: &Budget) -> Vec<Fix> {
    let text = &subject.texts[0];
    let (model, problems) = (subject.model.clone(), subject.problems.to_vec());
    let start = Rc::new(Standing::new(
        model,
        subject.outcomes.clone(),
        problems,
        subject.masked.clone(),
    ));
    // Most models get no fix, and their text is not parsed again.
    let parsed = std::cell::LazyCell::new(|| parse_xml(text).ok());
    let index = std::cell::LazyCell::new(|| {
        parsed
            .as_ref()
            .map(|document| Index::new(document.root_element()))
    });
    let flawed = (!subject.model.problems.is_empty())
        .then(|| index.as_ref())
        .flatten();
    let loose = flawed.map_or_else(Vec::new, |index| loose_flows(index, subject.model));
    let has_strays = !subject.problems.is_empty() && strays::any(subject.model);
    let strays = has_strays
        .then(|| Some(strays::attachments(index.as_ref()?.root, subject.model)))
        .flatten()
        .unwrap_or_default();
    let is_free = |suffix: &String| {
        !subject
            .texts
            .iter()
            .any(|text| text.contains(suffix.as_str()))
    };
    let numbers = std::iter::successors(Some(1_u64), |number| Some(number + 1 + number / 8));
    let suffixes = numbers
        .map(|number| format!("_fix{number}"))
        .filter(is_free)
        .take(MOST_REPAIRS)
        .collect();

    let (left, host) = (
        Cell::new(REPORTS + subject.model.nodes.len()),
        outer.clone(),
    );
    let mut budget = Budget::new(move |progress| {
        left.set(left.get().saturating_sub(1));
        host.spend(progress.states as usize, 0).is_ok() && left.get() > 0
    });
    budget.bytes = outer.bytes;
    let mut search = Search {
        subject,
        start,
        loose,
        strays,
        suffixes,
        budget,
        spent: 0,
        trials: 0,
        letdowns: 0,
        found: Vec::new(),
    };
    search.extend(&Path::new());
    search
        .found
        .sort_by_key(|(path, gain)| (std::cmp::Reverse(gain.size()), path.len()));
    let worthwhile = search
        .found
        .iter()
        .enumerate()
        .filter(|(at, (path, gain))| {
            let better = search.found[..*at]
                .iter()
                .filter(|(_, other)| other.includes(gain));
            better.clone().count() < MOST_ALTERNATIVES
                && better
                    .clone()
                    .all(|(shorter, _)| shorter.len() >= path.len())
        });
    worthwhile
        .filter_map(|(_, (path, gain))| search.fix(index.as_ref()?, path, gain))
        .collect()
}

impl Search<'_> {
    /// Tries the likely repairs after `path`, then builds on those that got somewhere, then tries
    /// the rest.
    fn extend(&mut self, path: &Path) {
        let from = path
            .last()
            .map_or(&self.start, |(_, standing)| standing)
            .clone();
        let (likely, possible): (Vec<_>, Vec<_>) = candidates(&from, &self.loose, &self.strays)
            .into_iter()
            .partition(|it| it.odds == Odds::Likely);
        let promising: Vec<_> = likely
            .iter()
            .filter_map(|it| Some((it, self.attempt(path, &from, it)?)))
            .collect();
        for (candidate, longer) in promising {
            if longer.len() < MOST_REPAIRS && self.solutions(&from, candidate) == 0 {
                self.extend(&longer);
            }
        }
        for candidate in possible.iter().filter(|_| path.is_empty()) {
            self.attempt(path, &from, candidate);
        }
    }

    /// How many fixes are known for what the candidate aims at.
    fn solutions(&self, from: &Standing, candidate: &Candidate) -> usize {
        let solves = |gain: &Gain| match (&candidate.repair, candidate.aim) {
            (Repair::Reconnect(flows), _) => {
                flows.iter().all(|flow| gain.problems.contains(&flow.id))
            }
            (_, Some(check)) => gain.checks.contains(&check),
            (_, None) if !from.masked.is_empty() => {
                from.masked.iter().any(|it| gain.problems.contains(&it[0]))
            }
            (repair, None) => gain.problems.contains(&from.model.nodes[repair.place()].id),
        };
        self.found.iter().filter(|(_, gain)| solves(gain)).count()
    }

    /// Keeps the longer path if it is a fix. Returns it if it is none, but may be the start of one.
    fn attempt(&mut self, path: &Path, from: &Standing, candidate: &Candidate) -> Option<Path> {
        let repair = &candidate.repair;
        let is_default = matches!(repair, Repair::Default { .. });
        let is_at = |(other, _): &(Repair, _)| {
            other.place() == repair.place() && !(is_default && path.is_empty())
        };
        let is_variant =
            path.iter().any(is_at) || self.found.iter().any(|(path, _)| path.iter().any(is_at));
        let is_wanted = match self.solutions(from, candidate) {
            _ if !path.is_empty() && self.found.iter().any(|(found, _)| found.len() > 1) => false,
            // A slip of the hand is the likely root of the other faults, which look different once
            // it is mended.
            _ if candidate.aim.is_some()
                && self.found.iter().any(|(found, _)| {
                    matches!(
                        found[0].0,
                        Repair::Reconnect(_) | Repair::Attach { .. } | Repair::DeleteTwin { .. }
                    )
                }) =>
            {
                false
            }
            0 => self.spent < WORK || self.trials < TRIALS.start,
            1..MOST_ALTERNATIVES => {
                candidate.odds == Odds::Likely && self.spent < WORK_FOR_ALTERNATIVES
            }
            _ => false,
        };
        if is_variant && candidate.aim.is_some()
            || !is_wanted
            || self.trials == TRIALS.end
            || self.letdowns == MOST_LETDOWNS
        {
            return None;
        }
        self.trials += 1;
        self.spent += from.model.nodes.len();
        let model = repair.applied(&from.model, self.suffixes.get(path.len())?);
        let data = Data::resolve(self.subject.declarations.clone(), &model).ok()?;
        let compiled = compile(&model, &data, self.subject.options).ok()?;
        let net = Rc::new(compiled.net);
        // A glance cannot show that a masked deadlock is gone.
        let depth = if self.start.masked.is_empty() {
            Depth::Glance
        } else {
            Depth::Findings
        };
        let Diagnosis { outcomes, faults } = analysis::diagnose(&net, depth, &self.budget);
        let masked = faults
            .iter()
            .filter(|(_, it)| it.fault.is_masked_deadlock())
            .map(|(_, it)| it.fault.culprits());
        let masked = masked
            .map(|culprits| {
                culprits
                    .into_iter()
                    .map(|it| net.elements[it].id.clone())
                    .collect()
            })
            .collect();
        let mut after = Standing::new(model, outcomes, compiled.problems, masked);
        if after
            .outcomes
            .iter()
            .any(|outcome| outcome.verdict == Verdict::Unknown)
        {
            self.spent += OPEN_WORK;
            let hope = after.gain_if(&self.start, Verdict::Holds);
            if hope.is_some_and(|gain| {
                candidate
                    .aim
                    .is_none_or(|check| gain.checks.contains(&check) || !path.is_empty())
            }) {
                after.outcomes = analysis::check(&net, &self.budget);
                self.letdowns += usize::from(after.gain(&self.start).is_none());
            }
        }
        let (gain, has_moved_on) = (
            after.gain(&self.start),
            after.has_moved_on(from, candidate.aim),
        );
        let longer = path
            .iter()
            .cloned()
            .chain([(repair.clone(), Rc::new(after))])
            .collect();
        match gain {
            Some(gain) if self.keeps_rules(&net, &data) => self.found.push((longer, gain)),
            None if has_moved_on => return Some(longer),
            _ => {}
        }
        None
    }

    fn keeps_rules(&self, net: &Rc<Net>, data: &Data) -> bool {
        let verdict = |rule: Rule| {
            analysis::check_property(
                net,
                &rule.property,
                self.subject.options.fairness(),
                &self.budget,
            )
            .verdict
        };
        self.subject
            .kept_rules
            .iter()
            .all(|text| Rule::read(text, net, data).map(verdict).ok() == Some(Verdict::Holds))
    }

    /// Writes the repairs into the text. `None` if that does not read back as the model that was
    /// checked.
    fn fix(&self, index: &Index, path: &Path, gain: &Gain) -> Option<Fix> {
        let (mut before, mut text) = (&self.start.model, None::<String>);
        let (mut titles, mut effects, mut elements) = (Vec::new(), Vec::new(), Vec::new());
        for (repair, standing) in path {
            let step = |index: &Index| written(index, repair, before, &standing.model);
            text = Some(match &text {
                Some(text) => step(&Index::new(parse_xml(text).ok()?.root_element()))?,
                None => step(index)?,
            });
            let (title, effect) = repair.words(before);
            titles.push(title);
            effects.push(effect);
            elements.extend(touched(before, &standing.model));
            before = &standing.model;
        }
        let text = text.filter(|text| reads_as(text, &self.subject.texts[1..], before))?;
        let effect = match &effects[..] {
            [only] => only.clone(),
            all => format!("The checks pass only with {} changes together.", all.len()),
        };
        let checks = gain
            .checks
            .iter()
            .map(|check| check.name().to_owned())
            .collect();
        Some(Fix {
            title: capitalized(&listed(titles, "and")),
            effect,
            checks,
            problems: gain.problems.clone(),
            elements,
            text,
        })
    }
}
