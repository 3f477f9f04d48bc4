//! Fixes for the defects of conditions. Each is a small change of the text, which is read again and
//! checked as a whole before it is offered.

mod guesses;
mod respell;

use super::search::budget_for_trials;
use super::{Fix, Subject};
use faultline_base::text::parse_xml;
use faultline_bpmn::compile::compile;
use faultline_bpmn::data::{Data, Defect, Gravity};
use faultline_bpmn::write::ElementIndex;
use faultline_bpmn::{Model, Vocabulary};
use faultline_check::analysis::{self, Check, Verdict};
use faultline_check::engine::Budget;
use guesses::{Guess, guesses};
use std::rc::Rc;

/// How many changed files are read for one model.
const MAX_TRIALS: usize = 24;
/// How many fixes are offered for one defect.
const MAX_ALTERNATIVES: usize = 2;

/// The confirmed fixes for those of the defects that are in the main file. `project` has the names that
/// misspellings were judged by.
pub fn condition_fixes(
    subject: &Subject<'_>,
    defects: &[&Defect],
    project: &Vocabulary,
    limits: &Budget,
) -> Vec<Fix> {
    let model = subject.model;
    let is_own =
        |defect: &&&Defect| model.processes[model.nodes[defect.node(model)].process].file == 0;
    let mut own = defects.iter().filter(is_own).peekable();
    let Some(Ok(document)) = own.peek().map(|_| parse_xml(&subject.texts[0])) else {
        return Vec::new();
    };
    let index = ElementIndex::new(document.root_element());
    let judge = Judge {
        subject,
        project,
        before: signatures(subject.data, model, project),
        budget: budget_for_trials(limits, model.nodes.len()),
    };
    let mut trials = 0..MAX_TRIALS;
    let mut fixes = Vec::new();
    for defect in own {
        let affordable = guesses(model, subject.data, defect)
            .into_iter()
            .zip(&mut trials);
        let confirmed = affordable.filter_map(|(guess, _)| judge.confirm(&index, defect, guess));
        fixes.extend(confirmed.take(MAX_ALTERNATIVES));
    }
    fixes
}

/// What a defect is known by in another version: its kind and its first element.
type Signature = (&'static str, String);

fn signature(defect: &Defect, model: &Model) -> Signature {
    (defect.kind(), defect.elements(model).swap_remove(0))
}

fn signatures(data: &Data, model: &Model, project: &Vocabulary) -> Vec<(Signature, Gravity)> {
    let misspellings = data.misspellings(project);
    let all = data.defects.iter().chain(&misspellings);
    all.map(|defect| (signature(defect, model), defect.gravity(model)))
        .collect()
}

struct Judge<'a> {
    subject: &'a Subject<'a>,
    project: &'a Vocabulary,
    before: Vec<(Signature, Gravity)>,
    budget: Budget,
}

impl Judge<'_> {
    /// The defect must be gone or become a note, and nothing may become worse.
    fn confirm(&self, index: &ElementIndex<'_>, defect: &Defect, guess: Guess) -> Option<Fix> {
        let subject = self.subject;
        let text = guess.edit.written(index)?;
        let called = subject.texts[1..].iter().map(String::as_str);
        let model =
            faultline_bpmn::read(&Vec::from_iter([&*text].into_iter().chain(called))).ok()?;
        let data = subject.data.for_model(&model).ok()?;

        let target = signature(defect, subject.model);
        let was_so = |own: &Signature, gravity: Gravity| {
            self.before
                .iter()
                .any(|(old, grave)| old == own && *grave >= gravity)
        };
        for (own, gravity) in signatures(&data, &model, self.project) {
            let is_accepted = guess.accepts == Some(own.0) && gravity < Gravity::Error;
            if gravity > Gravity::Note && (own == target || !is_accepted && !was_so(&own, gravity))
            {
                return None;
            }
        }
        let net = Rc::new(compile(&model, &data, subject.options).ok()?.net);
        let mut checks = Vec::new();
        let outcomes = analysis::check(&net, &self.budget);
        for ((check, old), new) in Check::ALL.into_iter().zip(&subject.outcomes).zip(outcomes) {
            match (old.verdict, new.verdict) {
                (Verdict::Violated, Verdict::Holds) => checks.push(check.name().to_owned()),
                (old, new) if old == new || new == Verdict::Holds => {}
                _ => return None,
            }
        }
        let is_sound =
            data.unsupported.is_empty() && subject.keeps_rules(&net, &data, &self.budget);
        is_sound.then(|| Fix {
            title: guess.title,
            effect: guess.effect,
            checks,
            problems: vec![target.1],
            kind: Some(target.0.to_owned()),
            elements: vec![guess.edit.element().to_owned()],
            text,
        })
    }
}
