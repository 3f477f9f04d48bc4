//! Admission: whether a new service may join a baseline of services that have rules.

mod duties;
mod files;
mod runs;

use super::Session;
use super::petri::stem;
use super::service::Brief;
use duties::Duties;
use faultline_base::names::{loose, suggestion};
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_bpmn::data::SavedRule;
use faultline_check::analysis;
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_nets::admission::{ComposedSystem, Member, MessageNames};
use faultline_nets::service::{EventId, EventKind, Requirements, Service};
use indexmap::IndexSet;
use runs::{in_words, own_part};
use rustc_hash::FxBuildHasher;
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
    pub name: String,
    /// The index of the baseline that has the rule. The outcome tells that one's part of the run.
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
    sessions: Vec<&'a Session>,
    services: Vec<Service>,
    /// Each with the index of the session whose elements it names.
    rules: Vec<(usize, SavedRule)>,
    policy: Policy,
    /// The rules, with no extended service.
    pub criteria: Vec<Criterion>,
}

/// Violated if one is, else unknown if one is.
pub fn worst(criteria: &[Criterion]) -> Verdict {
    let has = |verdict: &Verdict| {
        criteria
            .iter()
            .any(|criterion| criterion.outcome.verdict == *verdict)
    };
    [Verdict::Violated, Verdict::Unknown]
        .into_iter()
        .find(has)
        .unwrap_or(Verdict::Holds)
}

fn gravity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Holds => 0,
        Verdict::Unknown => 1,
        Verdict::Violated => 2,
    }
}

fn any_of(messages: &[String]) -> String {
    listed(messages.iter().map(|name| format!("\"{name}\"")), "or")
}

/// A sentence for each message of the new service, the last member, that misses one of the baseline
/// by a letter or two.
fn misspellings(members: &[Member<'_>], system: &ComposedSystem) -> IndexSet<String> {
    let unlinked = |index: usize| {
        let member = &members[index];
        let events = member
            .service
            .events()
            .filter(move |&event| !system.is_shared(index, event));
        events.map(|event| (member.message(event), member.service.kind(event)))
    };
    let mut sentences = IndexSet::new();
    for (own, act) in unlinked(members.len() - 1) {
        let is_near = |name: &str| {
            strsim::damerau_levenshtein(&loose(own), &loose(name)) <= (own.len() / 4).min(2)
        };
        for (name, _) in (0..members.len() - 1)
            .flat_map(unlinked)
            .filter(|it| it.1 == act.mirrored() && is_near(it.0))
        {
            sentences.insert(format!(
                "Its \"{own}\" is not the baseline's \"{name}\". If they are one message, spell them alike."
            ));
        }
    }
    sentences
}

impl Criterion {
    fn plain(name: &str, outcome: Outcome) -> Self {
        Self {
            name: name.to_owned(),
            owner: None,
            outcome,
            run: Vec::new(),
        }
    }
}

impl<'a> Baseline<'a> {
    pub fn new(sessions: Vec<&'a Session>, policy: Policy, budget: &Budget) -> Result<Self> {
        let services = sessions
            .iter()
            .map(|session| session.service(&Brief::default()))
            .collect::<Result<_>>()?;
        let mut baseline = Self {
            sessions,
            services,
            rules: Vec::new(),
            policy,
            criteria: Vec::new(),
        };
        for (owner, session) in baseline.sessions.iter().enumerate() {
            baseline.rules.extend(
                session
                    .data
                    .declarations
                    .rules
                    .iter()
                    .map(|rule| (owner, rule.clone())),
            );
        }
        for rule in &baseline.policy.rules {
            let owner = baseline
                .sessions
                .iter()
                .position(|session| session.rule(&rule.text).is_ok());
            let unreadable =
                |error| Error::new(format!("The rule {} cannot be read. {error}", rule.name));
            let owner = owner
                .map_or_else(|| baseline.sessions[0].rule(&rule.text).map(|_| 0), Ok)
                .map_err(unreadable)?;
            baseline.rules.push((owner, rule.clone()));
        }
        let (inputs, names) = (
            baseline.inputs(),
            MessageNames::new(&baseline.members(0, None)),
        );
        if let Some(name) = baseline
            .policy
            .reserved
            .iter()
            .find(|name| !inputs.iter().any(|it| names.key(it) == names.key(name)))
        {
            let nearest = suggestion(name, &mut inputs.iter().map(String::as_str));
            return Err(Error::new(format!(
                "The baseline receives no message \"{name}\".{nearest}"
            )));
        }
        baseline.criteria = baseline.judge_alone(budget)?;
        Ok(baseline)
    }

    /// A rule may count on a reserved message staying away, or on an answer coming. Either is up to
    /// the new service.
    fn judge_alone(&self, budget: &Budget) -> Result<Vec<Criterion>> {
        let mut criteria = self.judge_rules(None, &self.policy.reserved, budget)?;
        if self.policy.reserved.is_empty() || worst(&criteria) == Verdict::Holds {
            return Ok(criteria);
        }
        for (criterion, mut served) in
            criteria
                .iter_mut()
                .zip(self.judge_rules(None, &[], budget)?)
        {
            if gravity(served.outcome.verdict) < gravity(criterion.outcome.verdict) {
                served.outcome.message += &format!(
                    " This needs a service that sends {}.",
                    any_of(&self.policy.reserved)
                );
                *criterion = served;
            }
        }
        Ok(criteria)
    }

    /// The rules must hold whether or not the environment stands in for the messages that the
    /// service has taken on.
    fn judge_together(
        &self,
        extended: (&Session, Member<'_>),
        duties: &Duties,
        budget: &Budget,
    ) -> Result<Vec<Criterion>> {
        let mut reserved = self.policy.reserved.clone();
        let mut criteria = self.judge_rules(Some(extended), &reserved, budget)?;
        for (names, is_certain) in [(&duties.certain, true), (&duties.possible, false)] {
            if names.is_empty() {
                continue;
            }
            reserved.extend_from_slice(names);
            for (criterion, mut unserved) in
                criteria
                    .iter_mut()
                    .zip(self.judge_rules(Some(extended), &reserved, budget)?)
            {
                let (outcome, names) = (&mut unserved.outcome, any_of(names));
                if outcome.verdict == Verdict::Violated && is_certain {
                    outcome.message += &format!(
                        " The service takes the place of the partner that sends {names}, and does not."
                    );
                } else if outcome.verdict == Verdict::Violated {
                    let message = format!(
                        "It holds only if something else sends {names}, which the baseline awaits right after its \
                         request to the service. Reserve what the service must send, or give another partner's messages \
                         a port of their own."
                    );
                    (outcome.verdict, outcome.message) = (Verdict::Unknown, message);
                }
                if gravity(outcome.verdict) > gravity(criterion.outcome.verdict) {
                    *criterion = unserved;
                }
            }
        }
        Ok(criteria)
    }

    /// The messages that it receives.
    pub fn inputs(&self) -> Vec<String> {
        self.inputs_where(&|_, _| true)
    }

    fn inputs_where(&self, is_wanted: &dyn Fn(usize, EventId) -> bool) -> Vec<String> {
        let mut names = IndexSet::<String, FxBuildHasher>::default();
        for (index, member) in self.members(0, None).into_iter().enumerate() {
            let inputs = member
                .service
                .events()
                .filter(|&event| member.service.kind(event) == EventKind::Send);
            names.extend(
                inputs
                    .filter(|&event| is_wanted(index, event))
                    .map(|event| member.message(event).to_owned()),
            );
        }
        Vec::from_iter(names)
    }

    /// The service is accepted if every criterion holds.
    pub fn admit(&self, session: &Session, budget: &Budget) -> Result<Ruling> {
        let brief = Brief {
            terms: self.policy.terms,
            ..Brief::default()
        };
        let (mut inquiry, service) = (session.inquire(&brief, budget)?, session.service(&brief)?);
        let member = Member {
            name: stem(&session.names[0]),
            service: &service,
            is_baseline: false,
        };
        let members = self.members(0, Some(member));
        let duties = self.duties(
            &members,
            &ComposedSystem::new(&members, &self.policy.reserved)?,
            budget,
        )?;
        let system = ComposedSystem::new(
            &members,
            &[&self.policy.reserved[..], &duties.certain].concat(),
        )?;
        let own = inquiry
            .verdicts(session)
            .into_iter()
            .filter(|(name, _)| *name == "controllable")
            .chain(inquiry.guideline_verdicts(session));
        let mut ruling = Ruling::default();
        ruling
            .criteria
            .push(Criterion::plain("baseline", self.standing()));
        ruling
            .criteria
            .extend(own.map(|(name, outcome)| Criterion::plain(name, outcome)));
        ruling
            .criteria
            .extend(self.judge_together((session, member), &duties, budget)?);
        for event in service.events() {
            let is_linked = system.linked[self.sessions.len()].contains(&event);
            let names = if is_linked {
                &mut ruling.shared
            } else {
                &mut ruling.open
            };
            if !names.iter().any(|name| name == member.message(event)) {
                names.push(member.message(event).to_owned());
            }
        }
        if ruling.shared.is_empty() {
            ruling
                .warnings
                .push("It shares no message with the baseline, so it cannot affect it.".to_owned());
        } else if worst(&ruling.criteria) == Verdict::Holds {
            ruling.warnings = self.doubts(&system, budget);
        }
        ruling.warnings.extend(misspellings(&members, &system));
        Ok(ruling)
    }

    /// What to know of a service that is accepted.
    fn doubts(&self, system: &ComposedSystem, budget: &Budget) -> Vec<String> {
        let outcomes = analysis::check(&system.net, budget);
        let faults =
            [Check::Completes, Check::MessagesDelivered].map(|check| &outcomes[check as usize]);
        let faults = faults
            .into_iter()
            .filter(|it| it.verdict == Verdict::Violated)
            .map(|it| it.message.clone());
        let open = self.inputs_where(&|member, event| !system.linked[member].contains(&event));
        let names = any_of(&open);
        let assumption = format!(
            "No service sends {names}, so the environment is taken to, whenever the baseline waits. If only a new \
             service can, reserve it."
        );
        faults
            .chain((!open.is_empty()).then_some(assumption))
            .collect()
    }

    fn standing(&self) -> Outcome {
        let verdict = worst(&self.criteria);
        let those = self
            .criteria
            .iter()
            .filter(|criterion| criterion.outcome.verdict == verdict);
        let names = listed(
            those.map(|it| format!("\"{}\"", it.name.trim_start_matches("rule: "))),
            "and",
        );
        Outcome::new(
            verdict,
            match verdict {
                Verdict::Holds if names.is_empty() => "The baseline has no rules.".to_owned(),
                Verdict::Holds => "The baseline keeps its rules.".to_owned(),
                Verdict::Violated => {
                    format!("The baseline breaks {names} by itself, so nothing can join it.")
                }
                Verdict::Unknown => {
                    format!("It is not known whether the baseline keeps {names} by itself.")
                }
            },
        )
    }

    /// `first` comes first, and `extended` last.
    fn members<'b>(&'b self, first: usize, extended: Option<Member<'b>>) -> Vec<Member<'b>> {
        let own = self.sessions.iter().zip(&self.services);
        let own = own.map(|(session, service)| Member {
            name: stem(&session.names[0]),
            service,
            is_baseline: true,
        });
        let mut members = Vec::from_iter(own.chain(extended));
        members.swap(0, first);
        members
    }

    fn judge_rules(
        &self,
        extended: Option<(&Session, Member<'_>)>,
        reserved: &[String],
        budget: &Budget,
    ) -> Result<Vec<Criterion>> {
        let unsupported = self
            .sessions
            .iter()
            .copied()
            .chain(extended.map(|it| it.0))
            .find_map(Session::unsupported);
        let mut criteria: Vec<Criterion> = Vec::new();
        for (owner, session) in self.sessions.iter().enumerate() {
            let members = self.members(owner, extended.map(|it| it.1));
            let system = ComposedSystem::new(&members, reserved)?;
            let together = session.running(system.net.clone());
            for (_, rule) in self.rules.iter().filter(|(its, _)| *its == owner) {
                let outcome = unsupported
                    .clone()
                    .unwrap_or_else(|| together.judge_saved_rule(&rule.text, budget).into());
                let name = super::rules::unused(&format!("rule: {}", rule.name), |name| {
                    criteria.iter().any(|it| it.name == name)
                });
                let run = in_words(&system, &members, &outcome.steps);
                criteria.push(Criterion {
                    name,
                    owner: Some(owner),
                    outcome: own_part(&system, session, outcome),
                    run,
                });
            }
        }
        Ok(criteria)
    }
}
