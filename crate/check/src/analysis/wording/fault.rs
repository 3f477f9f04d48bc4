//! The sentences for a [`Fault`].

use super::Wording;
use crate::analysis::explain::Lack;
use crate::analysis::fault::{
    Blockage, Cause, Diversion, Evidence, Fault, Missing, Obstacle, Origin, Parting, Premise,
    Refusal, Turn, Wait,
};
use crate::net::Explanation;
use crate::net::{ElementId, ElementKind, Net, Role, Unstated};
use faultline_base::text::{capitalized, listed};

impl Evidence {
    pub fn explanation(&self, net: &Net) -> Explanation {
        let mut message = capitalized(&Wording { net }.fault(&self.fault));
        let mut elements = self.fault.subjects(net);
        let Some(premise) = self.premise else {
            return Explanation { message, elements };
        };
        let is_told_already = match premise {
            Premise::SideEvent(event) => self.fault.culprits().contains(&event),
            _ => false,
        };
        if !is_told_already {
            message += &format!(" {}", premise.sentence(net));
        }
        match premise {
            Premise::SideEvent(element)
            | Premise::EarlyRound(element)
            | Premise::Unstated(element, _) => elements.push(element),
            Premise::Disagreement([_, other]) => elements.insert(elements.len().min(1), other),
            Premise::Illustration(_) => {}
        }
        Explanation { message, elements }
    }
}

impl Premise {
    pub fn sentence(self, net: &Net) -> String {
        match self {
            Self::SideEvent(event) => {
                format!("This needs a second token from {}.", net.phrase(event))
            }
            Self::EarlyRound(event) => format!(
                "This needs {} to come before that path has moved on.",
                net.phrase(event)
            ),
            Self::Disagreement(choices) => {
                let [one, other] = choices.map(|choice| {
                    let pool = net.elements[choice].pool;
                    let pool = pool.map_or("its pool", |pool| net.phrase(pool));
                    format!("{} in {pool}", net.phrase(choice))
                });
                format!(
                    "This needs two choices to disagree: {one}, and {other}. It cannot happen if \
                     they always agree."
                )
            }
            Self::Unstated(activity, Unstated::Instances) => format!(
                "This depends on how many instances {} has, which the file leaves open.",
                net.phrase(activity)
            ),
            Self::Unstated(activity, Unstated::CompletionCondition) => format!(
                "This depends on the completion condition of {}, which may be true or false.",
                net.phrase(activity)
            ),
            Self::Illustration(pool) => format!(
                "This involves {}, which is not executable.",
                net.phrase(pool)
            ),
        }
    }
}

impl Wording<'_> {
    fn fault(&self, fault: &Fault) -> String {
        match fault {
            Fault::SecondToken { at, origin } => {
                let effect = match self.net.elements[*at].kind {
                    ElementKind::Flow => "gets two tokens",
                    _ => "is reached twice",
                };
                let origin = self.origin(origin, *at);
                format!("{origin}, so {} {effect}.", self.name(*at))
            }
            Fault::Stuck { waiter, wait } => self.stuck(*waiter, wait),
            Fault::Circling {
                through,
                entered_at,
            } => {
                let through = listed(self.net.landmarks(through), "and");
                let mut text =
                    format!("the run circles through {through} forever, with no way to finish.");
                if let Some(entry) = entered_at {
                    text += &format!(" It is entered for good at {}.", self.name(*entry));
                }
                text
            }
            Fault::Undelivered { message, reason } => self.undelivered(*message, reason),
            Fault::Dead {
                activities,
                blockage,
            } => {
                let cause = self.blockage(blockage, activities);
                format!("{} can never run: {cause}.", self.names(activities, "and"))
            }
            Fault::UnreachableEnds {
                ends,
                blockage,
                escapes,
                stuck,
            } => {
                let mut text = format!("no run reaches {}", self.names(ends, "or"));
                if !escapes.is_empty() {
                    let escapes = self.names(escapes, "or");
                    text += &format!(", and a run can finish only through {escapes}");
                }
                match stuck {
                    Some(stuck) => format!("{text}: {}", self.fault(stuck)),
                    None => format!("{text}: {}.", self.blockage(blockage, ends)),
                }
            }
            Fault::Masked { stuck, escapes } => format!(
                "{} From there, the run can finish only through {}.",
                self.fault(stuck),
                self.names(escapes, "or")
            ),
            Fault::Worded(explanation) => explanation.message.clone(),
        }
    }

    /// `meeting_point` is where the two tokens end up.
    fn origin(&self, origin: &Origin, meeting_point: ElementId) -> String {
        let merging = match origin.merge {
            Some(merge) if merge == meeting_point => "the paths share one end event".to_owned(),
            Some(merge) => format!(
                "{} lets each of them through without waiting for the others",
                self.name(merge)
            ),
            None => "nothing joins them".to_owned(),
        };
        let name = origin.parting.element().map_or("", |at| self.name(at));
        match origin.parting {
            Parting::Fork(_) => format!("{name} starts several paths at once, and {merging}"),
            Parting::Loop(_) => format!("{name} starts another path in every round of its loop"),
            Parting::SideEvent(_) => {
                format!("{name} starts a second path without interrupting, and {merging}")
            }
            Parting::Quantity(_) => format!("{name} has a completion quantity above 1"),
            Parting::After(_) => {
                format!("several paths go on from {name} side by side, and {merging}")
            }
            Parting::Starts => format!("several paths start on their own, and {merging}"),
        }
    }

    fn stuck(&self, waiter: ElementId, wait: &Wait) -> String {
        let name = self.name(waiter);
        match wait {
            Wait::Signal if self.net.places.iter().all(|place| place.element != waiter) => {
                format!(
                    "{name} waits for a condition that is never true, and the run is stuck there."
                )
            }
            Wait::Signal => format!(
                "{name} waits for a signal that does not come. One that is thrown before it waits \
                 is lost."
            ),
            Wait::Lacks(lacks) => {
                let waits = self.waits_for(waiter, lacks);
                format!("{name} {waits}, and the run is stuck there.")
            }
            Wait::For { inputs, missing } => {
                let waits = if inputs.is_empty() {
                    self.waits_for(waiter, &[Lack::Missing(missing.place)])
                } else {
                    self.waits_to_join(inputs)
                };
                format!("{name} {waits}, but {}.", self.cause(missing, waiter))
            }
        }
    }

    fn waits_to_join(&self, flows: &[ElementId]) -> String {
        let sources: Vec<&str> = flows.iter().map(|&flow| self.source_name(flow)).collect();
        let is_repeated = |index: usize| sources[..index].contains(&sources[index]);
        if (0..sources.len()).any(is_repeated) {
            return "waits for a token on each of its incoming flows".to_owned();
        }
        match &sources[..] {
            [one, other] => format!("waits for both {one} and {other}"),
            all => format!("waits for all of {}", listed(all, "and")),
        }
    }

    /// The end of a sentence that begins "`waiter` waits for it, but".
    fn cause(&self, missing: &Missing, waiter: ElementId) -> String {
        let place = &self.net.places[missing.place];
        let sender = self.source_name(place.element);
        let never = match place.role {
            Role::Message if missing.came_before => "it is not sent again".to_owned(),
            Role::Message => "it is never sent".to_owned(),
            Role::Flow if missing.came_before => format!("no further token comes from {sender}"),
            Role::Flow => format!("no token comes from {sender}"),
            _ => "its turn never comes".to_owned(),
        };
        match missing.cause {
            Cause::OnePath(split) => format!("{} takes only one of its paths", self.name(split)),
            Cause::Diverted(ref diversion) => format!("{}, so {never}", self.diversion(diversion)),
            Cause::Unreachable(element) => {
                format!("nothing leads to {}, so {never}", self.name(element))
            }
            Cause::Surplus(origin) => {
                format!("it has a token too many: {}", self.origin(&origin, waiter))
            }
            Cause::UsedUp(taker) if taker == waiter => {
                format!("it has used up what came, and {never}")
            }
            Cause::UsedUp(taker) => {
                format!("{} has taken the last one, and {never}", self.name(taker))
            }
            Cause::Waits(element) => format!("{} is waiting too, so {never}", self.name(element)),
            Cause::OwnLoop => "that can come only after it has fired".to_owned(),
        }
    }

    fn path(&self, flow: ElementId) -> String {
        match self.net.elements[flow].name.as_str() {
            "" => format!("the path to {}", self.name(self.net.target_of(flow))),
            name => format!("the path \"{name}\""),
        }
    }

    fn diversion(&self, diversion: &Diversion) -> String {
        let name = self.name(diversion.by);
        match &diversion.turn {
            Turn::Takes(flows) if flows.is_empty() => format!("{name} takes none of its paths"),
            Turn::Takes(flows) => {
                let paths = flows.iter().map(|&flow| self.path(flow));
                format!("{name} takes {}", listed(paths, "and"))
            }
            Turn::Receives => format!("{name} gets its message first"),
            Turn::Completes => format!("{name} completes first"),
            Turn::IsSkipped => format!("{name} is skipped"),
            Turn::Happens => format!("{name} happens first"),
            Turn::Interrupts => format!("{name} cuts the work short"),
        }
    }

    fn undelivered(&self, message: ElementId, refusal: &Refusal) -> String {
        let reason = match *refusal {
            Refusal::SentTooOften { receiver } => {
                let receiver = self.name(receiver);
                format!("it is sent more often than {receiver} takes it")
            }
            Refusal::ReceiverNotReached {
                receiver,
                ref missing,
            } => {
                let cause = self.cause(missing, receiver);
                format!("{} would take it, but {cause}", self.name(receiver))
            }
            Refusal::NoLongerAwaited { receiver } => {
                format!("{} does not wait for it any more", self.name(receiver))
            }
            Refusal::Queued => "other messages are ahead of it".to_owned(),
            Refusal::NoReceiver => "nothing can take it".to_owned(),
        };
        let message = match refusal {
            Refusal::Queued | Refusal::NoReceiver => self.name(message).to_owned(),
            _ => self.message(message),
        };
        format!("{message} is still waiting when the run finishes: {reason}.")
    }

    /// `subjects` are what the sentence is about, so that one of them alone can be "it".
    fn blockage(&self, blockage: &Blockage, subjects: &[ElementId]) -> String {
        let name = if subjects == [blockage.at] {
            "it"
        } else {
            self.name(blockage.at)
        };
        format!("{name} {}", self.obstacle(&blockage.obstacle))
    }

    fn obstacle(&self, obstacle: &Obstacle) -> String {
        match obstacle {
            Obstacle::NoIncomingFlow => {
                "has no incoming flow, and nothing else starts it".to_owned()
            }
            Obstacle::NeverReached => "is never reached".to_owned(),
            Obstacle::ClosedLoop => "lies on a loop that nothing enters".to_owned(),
            Obstacle::NeverSent(message) => {
                format!("waits for {}, which is never sent", self.message(*message))
            }
            Obstacle::NoTokenFrom(source) => {
                let source = self.name(*source);
                format!("waits for {source}, from where no token comes")
            }
            Obstacle::PathNeverTaken => "never takes that path".to_owned(),
            Obstacle::NoTrigger => "waits for a trigger that never comes".to_owned(),
            Obstacle::FalseCondition => "has conditions that never lead down that path".to_owned(),
            Obstacle::NeverTogether(inputs) => {
                let names = listed(inputs.iter().map(|&input| self.input(input)), "and");
                match inputs.len() {
                    1 => format!("never gets {names} while it waits"),
                    _ => format!("waits for {names}, which never come together"),
                }
            }
            Obstacle::TooFewTokens(needed) => format!("needs {needed} tokens, and never has them"),
            Obstacle::AlwaysSkipped => "has no instances".to_owned(),
            Obstacle::NeverCompletes => "never completes".to_owned(),
            Obstacle::NeverFires => "never fires".to_owned(),
        }
    }
}
