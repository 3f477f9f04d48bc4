//! Judges the baseline's rules on the services together.

use super::duties::Duties;
use super::runs::{in_words, own_part};
use super::{Baseline, Criterion, Policy, verdict_of};
use crate::Document;
use crate::checks::gravity;
use crate::rules::RuleIds;
use crate::wording::{Remark, quoted_list};
use faultline_base::{Error, Result};
use faultline_bpmn::data::SavedRule;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_nets::admission::{ComposedSystem, Member};

/// The service that asks to join.
#[derive(Clone, Copy)]
pub struct Extension<'a> {
    pub document: &'a Document,
    pub member: Member<'a>,
}

/// The saved rules and the policy's, each with the index of the document that it is about.
pub fn with_owners(documents: &[&Document], policy: &Policy) -> Result<Vec<(usize, SavedRule)>> {
    let mut rules = Vec::new();
    for (owner, document) in documents.iter().enumerate() {
        for rule in &document.data.declarations.rules {
            rules.push((owner, rule.clone()));
        }
    }
    for rule in &policy.rules {
        rules.push((owner_of(documents, rule)?, rule.clone()));
    }
    Ok(rules)
}

/// The first document that has all that the rule names.
fn owner_of(documents: &[&Document], rule: &SavedRule) -> Result<usize> {
    let read = |document: &Document| document.rules().read(&rule.text);
    let Err(error) = read(documents[0]) else {
        return Ok(0);
    };
    let owner = (1..documents.len()).find(|&index| read(documents[index]).is_ok());
    owner.ok_or_else(|| Error::new(format!("The rule {} cannot be read. {error}", rule.name)))
}

impl Baseline<'_> {
    /// A rule may count on a reserved message staying away, or on an answer coming. Either is up to
    /// the new service.
    pub(super) fn judge_alone(&self, budget: &Budget) -> Result<Vec<Criterion>> {
        let reserved = &self.policy.reserved;
        let mut criteria = self.judge_rules(None, reserved, budget)?;
        if reserved.is_empty() || verdict_of(&criteria) == Verdict::Holds {
            return Ok(criteria);
        }
        let unreserved = self.judge_rules(None, &[], budget)?;
        for (criterion, mut served) in criteria.iter_mut().zip(unreserved) {
            if gravity(served.outcome.verdict) < gravity(criterion.outcome.verdict) {
                served.outcome = Remark::NeedsSender(reserved).on(served.outcome);
                *criterion = served;
            }
        }
        Ok(criteria)
    }

    /// The rules must hold whether or not the environment stands in for the messages that the
    /// service has taken on.
    pub(super) fn judge_together(
        &self,
        extension: Extension<'_>,
        duties: &Duties,
    ) -> Result<Vec<Criterion>> {
        let budget = extension.document.budget();
        let mut reserved = self.policy.reserved.clone();
        let mut criteria = self.judge_rules(Some(extension), &reserved, budget)?;
        let mut withhold = |messages: &[String], restate: fn(Outcome, &[String]) -> Outcome| {
            if messages.is_empty() {
                return Ok(());
            }
            reserved.extend_from_slice(messages);
            let without = self.judge_rules(Some(extension), &reserved, budget)?;
            for (criterion, mut unserved) in criteria.iter_mut().zip(without) {
                if unserved.outcome.verdict == Verdict::Violated {
                    unserved.outcome = restate(unserved.outcome, messages);
                }
                if gravity(unserved.outcome.verdict) > gravity(criterion.outcome.verdict) {
                    *criterion = unserved;
                }
            }
            Ok::<(), Error>(())
        };
        withhold(&duties.certain, of_certain_duty)?;
        withhold(&duties.possible, of_possible_duty)?;
        Ok(criteria)
    }

    fn judge_rules(
        &self,
        extension: Option<Extension<'_>>,
        reserved: &[String],
        budget: &Budget,
    ) -> Result<Vec<Criterion>> {
        let extended = extension.map(|extension| extension.document);
        let mut documents = self.documents.iter().copied().chain(extended);
        let unsupported = documents.find_map(Document::unsupported);
        let mut ids = RuleIds::default();
        let mut criteria = Vec::new();
        for (owner, document) in self.documents.iter().enumerate() {
            let members = self.members(owner, extension.map(|extension| extension.member));
            let system = ComposedSystem::new(&members, reserved)?;
            // The first member keeps its elements, so its rules can be read on the whole system.
            let mut together = document.with_budget(budget);
            together.net = system.net.clone();
            for (_, rule) in self.rules.iter().filter(|(index, _)| *index == owner) {
                let outcome = match &unsupported {
                    Some(unknown) => unknown.clone(),
                    None => together.rules().judge_saved(&rule.text).worded(),
                };
                criteria.push(Criterion {
                    check: ids.of(rule),
                    owner: Some(owner),
                    run: in_words(&system, &members, &outcome.steps),
                    outcome: own_part(&system, document, outcome),
                });
            }
        }
        Ok(criteria)
    }
}

fn of_certain_duty(violation: Outcome, messages: &[String]) -> Outcome {
    Remark::ReplacesSender(messages).on(violation)
}

/// It is no violation if the messages are another partner's to send.
fn of_possible_duty(violation: Outcome, messages: &[String]) -> Outcome {
    let names = quoted_list(messages, "or");
    let message = format!(
        "It holds only if something else sends {names}, which the baseline awaits right after its \
         request to the service. Reserve what the service must send, or give another partner's \
         messages a port of their own."
    );
    Outcome {
        verdict: Verdict::Unknown,
        message,
        ..violation
    }
}
