//! Admission: whether a new service may join a baseline of services that have rules.
//!
//! The *baseline* is the services that are always there, and the *extended* service asks to join.
//! The *environment* sends the messages that no service does, unless they are *reserved*.

mod duties;
mod rules;
mod runs;
mod view;
mod warnings;

pub use view::{BaselineView, CriterionView, RulingView};

use crate::Document;
use crate::checks::{CheckId, ServiceCheck, worst};
use crate::input::stem;
use crate::service::{ServiceQuery, service_of};
use crate::wording::quoted_list;
use faultline_base::names::suggestion;
use faultline_base::{Error, Result};
use faultline_bpmn::data::SavedRule;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_nets::admission::{ComposedSystem, Member, MessageNames};
use faultline_nets::service::{EventId, EventKind, Requirements, Service};
use indexmap::IndexSet;
use rules::Extension;
use serde::{Deserialize, Serialize};

/// What is asked besides the rules that the baseline's files hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(default)]
pub struct Policy {
    pub rules: Vec<SavedRule>,
    /// Messages to the baseline that only an extended service sends. The environment can always
    /// send the others.
    pub reserved: Vec<String>,
    pub terms: Requirements,
}

#[derive(Clone, Debug, Serialize)]
pub struct Criterion {
    #[serde(skip)]
    pub check: CheckId,
    /// The index of the document that has the rule. The outcome tells that one's part of the run.
    #[serde(skip)]
    pub owner: Option<usize>,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The run of all services, in words.
    pub run: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Ruling {
    pub criteria: Vec<Criterion>,
    /// Its messages that the baseline has too, and those that are left to the environment.
    pub shared: Vec<String>,
    pub open: Vec<String>,
    /// Faults of the services together that break no rule, and what the acceptance rests on.
    pub warnings: Vec<String>,
}

pub struct Baseline<'a> {
    documents: Vec<&'a Document>,
    services: Vec<Service>,
    /// Each with the index of the document whose elements it names.
    rules: Vec<(usize, SavedRule)>,
    policy: Policy,
    /// The rules, with no extended service.
    pub criteria: Vec<Criterion>,
}

/// It holds if every criterion does.
pub fn verdict_of(criteria: &[Criterion]) -> Verdict {
    worst(criteria.iter().map(|criterion| criterion.outcome.verdict))
}

impl Criterion {
    fn without_run(check: CheckId, outcome: Outcome) -> Self {
        Self {
            check,
            owner: None,
            outcome,
            run: Vec::new(),
        }
    }
}

impl<'a> Baseline<'a> {
    /// Judges the baseline by itself, under the limits of the first document.
    pub fn new(documents: Vec<&'a Document>, policy: Policy) -> Result<Self> {
        let Some(budget) = documents.first().map(|first| first.budget()) else {
            return Err(Error::new("No file was given."));
        };
        let mut services = Vec::new();
        for document in &documents {
            services.push(service_of(document, &ServiceQuery::default())?);
        }
        let mut baseline = Self {
            rules: rules::with_owners(&documents, &policy)?,
            documents,
            services,
            policy,
            criteria: Vec::new(),
        };
        baseline.require_reserved_inputs()?;
        baseline.criteria = baseline.judge_alone(budget)?;
        Ok(baseline)
    }

    fn require_reserved_inputs(&self) -> Result<()> {
        let inputs = self.inputs();
        let names = MessageNames::new(&self.members(0, None));
        for name in &self.policy.reserved {
            if !inputs
                .iter()
                .any(|input| names.key(input) == names.key(name))
            {
                let nearest = suggestion(name, &mut inputs.iter().map(String::as_str));
                return Err(Error::new(format!(
                    "The baseline receives no message \"{name}\".{nearest}"
                )));
            }
        }
        Ok(())
    }

    /// The messages that it receives.
    pub fn inputs(&self) -> Vec<String> {
        self.inputs_where(&|_, _| true)
    }

    /// `is_wanted` gets the index of a member, and one of its events.
    fn inputs_where(&self, is_wanted: &dyn Fn(usize, EventId) -> bool) -> Vec<String> {
        let mut names = IndexSet::new();
        for (index, member) in self.members(0, None).into_iter().enumerate() {
            for event in member.service.events() {
                if member.service.kind(event) == EventKind::Send && is_wanted(index, event) {
                    names.insert(member.message(event).to_owned());
                }
            }
        }
        Vec::from_iter(names)
    }

    /// Judges a new service under its own limits. It is accepted if every criterion holds.
    pub fn admit(&self, document: &Document) -> Result<Ruling> {
        let query = ServiceQuery {
            terms: self.policy.terms,
            ..ServiceQuery::default()
        };
        let mut study = document.service(&query)?;
        let service = service_of(document, &query)?;
        let member = Member {
            name: stem(&document.names[0]),
            service: &service,
            is_baseline: false,
        };
        let members = self.members(0, Some(member));
        let reserved = &self.policy.reserved[..];
        let duties = self.duties(&members, &ComposedSystem::new(&members, reserved)?)?;
        let system = ComposedSystem::new(&members, &[reserved, &duties.certain].concat())?;

        let mut own = study.verdicts();
        own.retain(|(check, _)| *check == ServiceCheck::Controllable);
        own.extend(study.guideline_verdicts());
        let mut criteria = vec![Criterion::without_run(CheckId::Baseline, self.standing())];
        for (check, outcome) in own {
            criteria.push(Criterion::without_run(CheckId::Service(check), outcome));
        }
        criteria.extend(self.judge_together(Extension { document, member }, &duties)?);

        let mut shared = IndexSet::new();
        let mut open = IndexSet::new();
        for event in service.events() {
            let name = member.message(event).to_owned();
            if system.linked[self.documents.len()].contains(&event) {
                shared.insert(name);
            } else {
                open.insert(name);
            }
        }
        let mut warnings = Vec::new();
        if shared.is_empty() {
            warnings.push(warnings::NOTHING_SHARED.to_owned());
        } else if verdict_of(&criteria) == Verdict::Holds {
            warnings = self.warnings_on_acceptance(&system, document.budget());
        }
        warnings.extend(warnings::misspellings(&members, &system));
        Ok(Ruling {
            criteria,
            shared: Vec::from_iter(shared),
            open: Vec::from_iter(open),
            warnings,
        })
    }

    /// Whether the baseline keeps its rules by itself.
    fn standing(&self) -> Outcome {
        let verdict = verdict_of(&self.criteria);
        let mut rules = Vec::new();
        for criterion in &self.criteria {
            if let CheckId::SavedRule(name) = &criterion.check
                && criterion.outcome.verdict == verdict
            {
                rules.push(name);
            }
        }
        let names = quoted_list(rules, "and");
        let message = match verdict {
            Verdict::Holds if names.is_empty() => "The baseline has no rules.".to_owned(),
            Verdict::Holds => "The baseline keeps its rules.".to_owned(),
            Verdict::Violated => {
                format!("The baseline breaks {names} by itself, so nothing can join it.")
            }
            Verdict::Unknown => {
                format!("It is not known whether the baseline keeps {names} by itself.")
            }
        };
        Outcome::new(verdict, message)
    }

    /// The service with the index `first` comes first, and `extended` last.
    fn members<'b>(&'b self, first: usize, extended: Option<Member<'b>>) -> Vec<Member<'b>> {
        let own = self.documents.iter().zip(&self.services);
        let own = own.map(|(document, service)| Member {
            name: stem(&document.names[0]),
            service,
            is_baseline: true,
        });
        let mut members = Vec::from_iter(own.chain(extended));
        members.swap(0, first);
        members
    }
}
