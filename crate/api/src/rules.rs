//! Reading and checking rules.

use crate::Document;
use crate::checks::CheckId;
use crate::stepper::ShownOutcome;
use crate::wording::Remark;
use faultline_base::Result;
use faultline_base::names::{FreshNames, Spelling};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::Step;
use faultline_check::property::Property;
use faultline_executor::Scenario;
use faultline_rules::{Rule, chart, circumstances, names};
use serde::Serialize;

pub use faultline_bpmn::data::SavedRule;
pub use faultline_rules::{RuleReading, forms};

/// Reads and checks rules about a document.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub(crate) document: &'a Document,
}

/// A rule that is known to be readable, with its text.
pub struct ParsedRule {
    pub(crate) text: String,
    pub(crate) property: Property,
}

/// The verdict on a rule, with what else there is to say of it.
pub struct RuleOutcome {
    pub outcome: Outcome,
    /// Says so if the rule holds *vacuously*: for a poor reason, as when its trigger never happens.
    pub vacuity: Option<String>,
    /// For a violation: how the rule may have been meant.
    advice: Option<String>,
}

/// A [`RuleOutcome`] as the page shows it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RuleFinding {
    finding: ShownOutcome,
    /// Says so if the rule holds for a poor reason.
    remark: Option<String>,
}

impl RuleOutcome {
    /// With all that there is to say in its message.
    pub fn worded(self) -> Outcome {
        match self.vacuity.or(self.advice) {
            Some(sentences) => Remark::OnRule(&sentences).on(self.outcome),
            None => self.outcome,
        }
    }
}

impl Rules<'_> {
    pub fn read(self, text: &str) -> Result<Rule> {
        Rule::read(text, &self.document.net, &self.document.data)
    }

    pub fn property(self, text: &str) -> Result<Property> {
        Ok(self.read(text)?.property)
    }

    /// For a caller that tells an error in the rule from one in the work that follows.
    pub fn parse(self, text: &str) -> Result<ParsedRule> {
        Ok(ParsedRule {
            text: text.to_owned(),
            property: self.property(text)?,
        })
    }

    /// How the text is understood, or what is wrong with it.
    pub fn reading(self, text: &str) -> RuleReading {
        RuleReading::new(text, &self.document.net, &self.document.data)
    }

    /// How a rule names just the element with this id.
    pub fn name_of(self, id: &str) -> String {
        let elements = &self.document.net.elements;
        match elements.position(|element| element.id == id) {
            Some(element) => names::unique(elements, element).to_owned(),
            None => id.to_owned(),
        }
    }

    /// A chart that begins like this run.
    pub fn chart_of(self, steps: &[Step]) -> Result<String> {
        chart::from_run(&self.document.net, steps)
    }

    /// A chart that begins like as much of a recorded scenario as still runs.
    pub fn chart_of_scenario(self, text: &str) -> Result<String> {
        let recorded = Scenario::read(text)?.swap_remove(0).steps;
        self.chart_of(&self.document.executor().retrace(&recorded).steps)
    }

    pub fn check(self, text: &str) -> Result<Outcome> {
        Ok(self.judge(text)?.worded())
    }

    pub fn judge(self, text: &str) -> Result<RuleOutcome> {
        let Document { net, data, .. } = self.document;
        let rule = self.read(text)?;
        let mut outcome = self.document.checks().property(&rule.property);
        let mut vacuity = None;
        let mut advice = None;
        match outcome.verdict {
            Verdict::Holds => vacuity = self.find_vacuity(rule),
            Verdict::Violated => {
                if !outcome.steps.is_empty() {
                    let sentences = circumstances(&rule.property, net, data, &outcome.steps);
                    if !sentences.is_empty() {
                        outcome = Remark::OnRule(sentences.trim_start()).on(outcome);
                    }
                }
                advice = rule.advice;
            }
            Verdict::Unknown => {}
        }
        Ok(RuleOutcome {
            outcome,
            vacuity,
            advice,
        })
    }

    /// A saved rule may name an element that has since been deleted. Its verdict is then unknown.
    pub fn judge_saved(self, text: &str) -> RuleOutcome {
        self.judge(text).unwrap_or_else(|error| {
            let message = format!("This rule cannot be checked. {}", error.message);
            RuleOutcome {
                outcome: Outcome::new(Verdict::Unknown, message),
                vacuity: None,
                advice: None,
            }
        })
    }

    /// The outcome of each rule that the diagram saves.
    pub fn check_saved(self) -> Vec<(CheckId, Outcome)> {
        let mut ids = RuleIds::default();
        let mut checked = Vec::new();
        for rule in &self.document.data.declarations.rules {
            checked.push((ids.of(rule), self.judge_saved(&rule.text).worded()));
        }
        checked
    }

    pub fn show(self, judged: RuleOutcome) -> RuleFinding {
        RuleFinding {
            finding: self.document.stepper().show(&judged.outcome),
            remark: judged.vacuity,
        }
    }

    fn find_vacuity(self, rule: Rule) -> Option<String> {
        for vacuity in rule.vacuities {
            let telling = if vacuity.if_violated {
                Verdict::Violated
            } else {
                Verdict::Holds
            };
            if self.document.checks().property(&vacuity.property).verdict == telling {
                return Some(vacuity.remark);
            }
        }
        None
    }
}

/// Tells the saved rules of one report apart: a second "Paid" becomes "Paid (2)".
#[derive(Default)]
pub(crate) struct RuleIds(FreshNames<RuleName>);

struct RuleName;

impl Spelling for RuleName {
    fn stem(wanted: &str) -> String {
        wanted.to_owned()
    }

    fn numbered(stem: &str, number: usize) -> String {
        format!("{stem} ({number})")
    }
}

impl RuleIds {
    pub fn of(&mut self, rule: &SavedRule) -> CheckId {
        CheckId::SavedRule(self.0.fresh(&rule.name))
    }
}
