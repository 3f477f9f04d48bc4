//! Rules and data: reading and checking a rule, and changing what the diagram declares.

use super::{Kind, PROPERTY, SAVED_RULE, Session};
use faultline_base::{Error, Result};
use faultline_bpmn::data::{Data, DataOverview, Declarations};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::Step;
use faultline_check::property::Property;
use faultline_executor::Scenario;
use faultline_export::promela;
use faultline_rules::{Rule, RuleReading, chart, circumstances, names};

/// The verdict on a rule.
pub struct Judgement {
    pub outcome: Outcome,
    /// Says so if the rule holds for a poor reason, as when its trigger never happens.
    pub remark: Option<String>,
    advice: Option<String>,
}

impl From<Judgement> for Outcome {
    fn from(
        Judgement {
            mut outcome,
            remark,
            advice,
        }: Judgement,
    ) -> Self {
        let advice = advice.filter(|_| outcome.verdict == Verdict::Violated);
        outcome
            .message
            .extend(remark.or(advice).map(|more| format!(" {more}")));
        outcome
    }
}

/// The name itself, or else with the first number that makes it new.
pub(super) fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(name.to_owned())
        .chain((2..).map(|number: u32| format!("{name} ({number})")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Session {
    pub fn rule(&self, text: &str) -> Result<Rule> {
        Rule::read(text, &self.net, &self.data)
    }

    pub fn property(&self, text: &str) -> Result<Property> {
        self.rule(text).map(|rule| rule.property)
    }

    pub fn read_rule(&self, text: &str) -> RuleReading {
        RuleReading::new(text, &self.net, &self.data)
    }

    /// How a rule names just the element with this id.
    pub fn rule_name(&self, id: &str) -> String {
        let elements = &self.net.elements;
        elements
            .position(|element| element.id == id)
            .map_or(id, |element| names::unique(elements, element))
            .to_owned()
    }

    /// A chart that begins like this run.
    pub fn chart_of(&self, steps: &[Step]) -> Result<String> {
        chart::from_run(&self.net, steps)
    }

    /// A chart that begins like as much of a recorded scenario as still runs.
    pub fn chart_of_scenario(&self, text: &str) -> Result<String> {
        let recorded = Scenario::read(text)?.swap_remove(0).steps;
        self.chart_of(&self.executor().retrace(&recorded).steps)
    }

    pub fn judge_rule(&self, text: &str, budget: &Budget) -> Result<Judgement> {
        let rule = self.rule(text)?;
        let mut outcome = self.check_property(&rule.property, budget);
        if outcome.verdict == Verdict::Violated && !outcome.steps.is_empty() {
            outcome.message +=
                &circumstances(&rule.property, &self.net, &self.data, &outcome.steps);
        }
        let mut vacuities = rule
            .vacuities
            .into_iter()
            .filter(|_| outcome.verdict == Verdict::Holds);
        let confirmed = vacuities.find(|vacuity| {
            let telling = if vacuity.if_violated {
                Verdict::Violated
            } else {
                Verdict::Holds
            };
            self.check_property(&vacuity.property, budget).verdict == telling
        });
        Ok(Judgement {
            remark: confirmed.map(|vacuity| vacuity.remark),
            outcome,
            advice: rule.advice,
        })
    }

    pub fn check_rule(&self, text: &str, budget: &Budget) -> Result<Outcome> {
        self.judge_rule(text, budget).map(Outcome::from)
    }

    /// A saved rule may name an element that has since been deleted. Its verdict is then unknown.
    pub fn judge_saved_rule(&self, text: &str, budget: &Budget) -> Judgement {
        self.judge_rule(text, budget).unwrap_or_else(|error| {
            let outcome = Outcome::new(
                Verdict::Unknown,
                format!("This rule cannot be checked. {}", error.message),
            );
            Judgement {
                outcome,
                remark: None,
                advice: None,
            }
        })
    }

    /// Each saved rule's name, made unique, and its outcome.
    pub fn check_saved_rules(&self, budget: &Budget) -> Vec<(String, Outcome)> {
        let rules = self.data.declarations.rules.iter();
        let mut checked: Vec<(String, Outcome)> = Vec::new();
        for rule in rules {
            let name = unused(&rule.name, |name| {
                checked.iter().any(|(taken, _)| taken == name)
            });
            checked.push((name, self.judge_saved_rule(&rule.text, budget).into()));
        }
        checked
    }

    /// The five checks and the saved rules, or else `rule` alone.
    pub fn check_all(&self, rule: Option<&str>, budget: &Budget) -> Result<super::CheckReport> {
        if let Some(rule) = rule {
            return Ok(self.report([(PROPERTY.to_owned(), self.check_rule(rule, budget)?)]));
        }
        let rules = self
            .check_saved_rules(budget)
            .into_iter()
            .map(|(name, it)| (format!("{SAVED_RULE}{name}"), it));
        Ok(self.check_with(rules.collect(), budget))
    }

    /// The model for SPIN. Its first claim is `property` if there is one, and the saved rules
    /// follow.
    pub fn promela(&self, property: Option<&str>) -> Result<String> {
        let note = self
            .bound()
            .map(|bound| format!("/* {bound} */\n"))
            .unwrap_or_default();
        self.bounded(|session| Ok(note + &session.finite_promela(property)?))
    }

    fn finite_promela(&self, property: Option<&str>) -> Result<String> {
        let mut rules = Vec::new();
        if let Some(text) = property {
            rules.push(("property".to_owned(), self.rule(text)?));
        }
        for saved in &self.data.declarations.rules {
            let unreadable = |error: Error| {
                Error::new(format!(
                    "The saved rule \"{}\" cannot be read. {}",
                    saved.name, error.message
                ))
            };
            rules.push((
                saved.name.clone(),
                self.rule(&saved.text).map_err(unreadable)?,
            ));
        }
        promela(&self.net, &self.data, &rules)
    }

    pub fn data_overview(&self) -> DataOverview {
        DataOverview::new(&self.model, &self.data)
    }

    /// The main file's text with these declarations in place of its own. What uses a renamed
    /// variable follows it.
    pub fn with_declarations(&self, declarations: &Declarations) -> Result<String> {
        if !matches!(self.kind, Kind::Bpmn | Kind::Choreography) {
            return Err(Error::new("Only a BPMN file can hold rules and variables."));
        }
        declarations.check_values(&self.data.declarations)?;
        self.following_variables(&Data::resolve(declarations.clone(), &self.model)?)
    }

    /// The main file's text with the two gateways tied to one new variable.
    pub fn with_tie(&self, first: &str, second: &str) -> Result<String> {
        let mut declarations = self.data.declarations.clone();
        declarations.tie(&self.model, [first, second])?;
        self.with_declarations(&declarations)
    }
}
