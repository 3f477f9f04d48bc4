//! The sentences for the faults of a diagram, in its own words.

use super::explain::Lack;
use super::fault::*;
use super::outcome::Explanation;
use crate::net::{ElementId, ElementKind, Net, PlaceId, Role, Unstated};
use faultline_base::text::{capitalized, listed};

pub struct Words<'a>(pub &'a Net);

impl Evidence {
    pub fn explanation(&self, net: &Net) -> Explanation {
        let words = Words(net);
        let (mut message, mut elements) = (
            capitalized(&words.fault(&self.fault)),
            words.elements(&self.fault),
        );
        if let Some(premise) = self.premise {
            if !matches!(premise, Premise::SideEvent(event) if self.fault.culprits().contains(&event))
            {
                message += &format!(" {}", premise.sentence(net));
            }
            match premise {
                Premise::SideEvent(element)
                | Premise::EarlyRound(element)
                | Premise::Unstated(element, _) => elements.push(element),
                Premise::Disagreement([_, other]) => elements.insert(elements.len().min(1), other),
                Premise::Illustration(_) => {}
            }
        }
        Explanation { message, elements }
    }
}

impl Premise {
    pub fn sentence(self, net: &Net) -> String {
        Words(net).premise(self)
    }
}

impl Words<'_> {
    fn name(&self, element: ElementId) -> &str {
        &self.0.elements[element].phrase
    }

    fn names(&self, elements: &[ElementId], last_word: &str) -> String {
        listed(
            elements.iter().map(|&element| self.name(element)),
            last_word,
        )
    }

    fn source(&self, flow: ElementId) -> ElementId {
        self.0.elements[flow]
            .ends
            .map_or(flow, |(source, _)| source)
    }

    /// A message, in a sentence that names its receiver anyway.
    fn message(&self, flow: ElementId) -> String {
        match self.0.elements[flow].name.is_empty() {
            true => format!("the message from {}", self.name(self.source(flow))),
            false => self.name(flow).to_owned(),
        }
    }

    /// What an element waits for on a flow or message flow.
    fn input(&self, flow: ElementId) -> String {
        match self.0.elements[flow].kind {
            ElementKind::MessageFlow => self.message(flow),
            _ => self.name(self.source(flow)).to_owned(),
        }
    }

    /// What a sentence is about, the most important first.
    fn elements(&self, fault: &Fault) -> Vec<ElementId> {
        let of_place = |place: PlaceId| self.0.places[place].element;
        match fault {
            Fault::SecondToken { at, .. } => [vec![*at], fault.culprits()].concat(),
            Fault::Stuck {
                wait: Wait::For { missing, .. },
                ..
            } => [fault.culprits(), vec![of_place(missing.place)]].concat(),
            Fault::Stuck {
                waiter,
                wait: Wait::Lacks(lacks),
            } => [*waiter]
                .into_iter()
                .chain(lacks.iter().filter_map(|lack| lack.place()).map(of_place))
                .collect(),
            Fault::Undelivered { message, .. } => {
                let ends = self.0.elements[*message]
                    .ends
                    .into_iter()
                    .flat_map(|(sender, receiver)| [sender, receiver]);
                [*message]
                    .into_iter()
                    .chain(ends)
                    .chain(fault.culprits())
                    .collect()
            }
            Fault::Dead {
                activities,
                blockage,
            } => activities.iter().copied().chain([blockage.at]).collect(),
            Fault::UnreachableEnds {
                ends,
                escapes,
                stuck: None,
                ..
            } if escapes.is_empty() => [ends.clone(), fault.culprits()].concat(),
            Fault::UnreachableEnds { ends, escapes, .. } => {
                [fault.culprits(), ends.clone(), escapes.clone()].concat()
            }
            Fault::Masked { stuck, escapes } => [self.elements(stuck), escapes.clone()].concat(),
            _ => fault.culprits(),
        }
    }

    fn fault(&self, fault: &Fault) -> String {
        match fault {
            Fault::SecondToken { at, origin } => {
                let is_flow = self.0.elements[*at].kind == ElementKind::Flow;
                let effect = if is_flow {
                    "gets two tokens"
                } else {
                    "is reached twice"
                };
                format!(
                    "{}, so {} {effect}.",
                    self.origin(origin, *at),
                    self.name(*at)
                )
            }
            Fault::Stuck { waiter, wait } => self.stuck(*waiter, wait),
            Fault::Circling {
                through,
                entered_at,
            } => {
                let entry =
                    entered_at.map(|at| format!(" It is entered for good at {}.", self.name(at)));
                let through = listed(self.0.landmarks(through), "and");
                format!(
                    "the run circles through {through} forever, with no way to finish.{}",
                    entry.unwrap_or_default()
                )
            }
            Fault::Undelivered { message, reason } => self.undelivered(*message, reason),
            Fault::Dead {
                activities,
                blockage,
            } => {
                format!(
                    "{} can never run: {}.",
                    self.names(activities, "and"),
                    self.blockage(blockage, activities)
                )
            }
            Fault::UnreachableEnds {
                ends,
                blockage,
                escapes,
                stuck,
            } => {
                let only = match &escapes[..] {
                    [] => String::new(),
                    _ => format!(
                        ", and a run can finish only through {}",
                        self.names(escapes, "or")
                    ),
                };
                let cause = match stuck {
                    Some(stuck) => self.fault(stuck),
                    None => format!("{}.", self.blockage(blockage, ends)),
                };
                format!("no run reaches {}{only}: {cause}", self.names(ends, "or"))
            }
            Fault::Masked { stuck, escapes } => {
                format!(
                    "{} From there, the run can finish only through {}.",
                    self.fault(stuck),
                    self.names(escapes, "or")
                )
            }
            Fault::Worded(explanation) => explanation.message.clone(),
        }
    }

    fn premise(&self, premise: Premise) -> String {
        match premise {
            Premise::SideEvent(event) => {
                format!("This needs a second token from {}.", self.name(event))
            }
            Premise::EarlyRound(event) => {
                format!(
                    "This needs {} to come before that path has moved on.",
                    self.name(event)
                )
            }
            Premise::Disagreement(choices) => {
                let pool = |choice: ElementId| {
                    self.0.elements[choice]
                        .pool
                        .map_or("its pool", |pool| self.name(pool))
                };
                let [one, other] =
                    choices.map(|choice| format!("{} in {}", self.name(choice), pool(choice)));
                format!(
                    "This needs two choices to disagree: {one}, and {other}. It cannot happen if they always agree."
                )
            }
            Premise::Unstated(activity, Unstated::Instances) => {
                format!(
                    "This depends on how many instances {} has, which the file leaves open.",
                    self.name(activity)
                )
            }
            Premise::Unstated(activity, Unstated::CompletionCondition) => {
                format!(
                    "This depends on the completion condition of {}, which may be true or false.",
                    self.name(activity)
                )
            }
            Premise::Illustration(pool) => format!(
                "This involves {}, which is not executable.",
                self.name(pool)
            ),
        }
    }

    /// `at` is where the two tokens end up.
    fn origin(&self, Origin { parting, merge }: &Origin, at: ElementId) -> String {
        let merging = match *merge {
            Some(merge) if merge == at => "the paths share one end event".to_owned(),
            Some(merge) => format!(
                "{} lets each of them through without waiting for the others",
                self.name(merge)
            ),
            None => "nothing joins them".to_owned(),
        };
        match *parting {
            Parting::Fork(fork) => format!(
                "{} starts several paths at once, and {merging}",
                self.name(fork)
            ),
            Parting::Loop(fork) => format!(
                "{} starts another path in every round of its loop",
                self.name(fork)
            ),
            Parting::SideEvent(event) => {
                format!(
                    "{} starts a second path without interrupting, and {merging}",
                    self.name(event)
                )
            }
            Parting::Quantity(activity) => {
                format!("{} has a completion quantity above 1", self.name(activity))
            }
            Parting::After(step) => format!(
                "several paths go on from {} side by side, and {merging}",
                self.name(step)
            ),
            Parting::Starts => format!("several paths start on their own, and {merging}"),
        }
    }

    fn stuck(&self, waiter: ElementId, wait: &Wait) -> String {
        let name = self.name(waiter);
        let (inputs, missing) = match wait {
            Wait::Signal => {
                return format!(
                    "{name} waits for a signal that does not come. One that is thrown before it waits is lost."
                );
            }
            Wait::Lacks(lacks) => {
                return format!(
                    "{name} {}, and the run is stuck there.",
                    self.waits_for(lacks)
                );
            }
            Wait::For { inputs, missing } => (inputs, missing),
        };
        let sources: Vec<&str> = inputs
            .iter()
            .map(|&flow| self.name(self.source(flow)))
            .collect();
        let are_distinct = (1..sources.len()).all(|at| !sources[..at].contains(&sources[at]));
        let awaited = match &sources[..] {
            [] => self.waits_for(&[Lack::Missing(missing.place)]),
            _ if !are_distinct => "waits for a token on each of its incoming flows".to_owned(),
            [one, other] => format!("waits for both {one} and {other}"),
            _ => format!("waits for all of {}", listed(&sources, "and")),
        };
        format!("{name} {awaited}, but {}.", self.cause(missing, waiter))
    }

    /// The end of a sentence that begins "`waiter` waits for it, but".
    fn cause(
        &self,
        Missing {
            place,
            came_before,
            cause,
        }: &Missing,
        waiter: ElementId,
    ) -> String {
        let place = &self.0.places[*place];
        let sender = self.name(self.source(place.element));
        let never = match (place.role, came_before) {
            (Role::Message, false) => "it is never sent".to_owned(),
            (Role::Message, true) => "it is not sent again".to_owned(),
            (Role::Flow, false) => format!("no token comes from {sender}"),
            (Role::Flow, true) => format!("no further token comes from {sender}"),
            _ => "its turn never comes".to_owned(),
        };
        match cause {
            Cause::OnePath(split) => format!("{} takes only one of its paths", self.name(*split)),
            Cause::Diverted(diversion) => format!("{}, so {never}", self.diversion(diversion)),
            Cause::Unreachable(element) => {
                format!("nothing leads to {}, so {never}", self.name(*element))
            }
            Cause::Surplus(origin) => {
                format!("it has a token too many: {}", self.origin(origin, waiter))
            }
            Cause::UsedUp(element) if *element == waiter => {
                format!("it has used up what came, and {never}")
            }
            Cause::UsedUp(element) => format!(
                "{} has taken the last one, and {never}",
                self.name(*element)
            ),
            Cause::Waits(element) => format!("{} is waiting too, so {never}", self.name(*element)),
            Cause::OwnLoop => "that can come only after it has fired".to_owned(),
        }
    }

    fn diversion(&self, Diversion { by, turn }: &Diversion) -> String {
        let path = |&flow: &ElementId| match &self.0.elements[flow] {
            flow if !flow.name.is_empty() => format!("the path \"{}\"", flow.name),
            unnamed => format!(
                "the path to {}",
                self.name(unnamed.ends.map_or(flow, |(_, target)| target))
            ),
        };
        let deed = match turn {
            Turn::Takes(flows) if flows.is_empty() => "takes none of its paths".to_owned(),
            Turn::Takes(flows) => format!("takes {}", listed(flows.iter().map(path), "and")),
            Turn::Receives => "gets its message first".to_owned(),
            Turn::Completes => "completes first".to_owned(),
            Turn::IsSkipped => "is skipped".to_owned(),
            Turn::Happens => "happens first".to_owned(),
            Turn::Interrupts => "cuts the work short".to_owned(),
        };
        format!("{} {deed}", self.name(*by))
    }

    fn undelivered(&self, message: ElementId, reason: &Refusal) -> String {
        let short = self.message(message);
        let (message, reason) = match reason {
            Refusal::SentTooOften { receiver } => (
                &*short,
                format!(
                    "it is sent more often than {} takes it",
                    self.name(*receiver)
                ),
            ),
            Refusal::ReceiverNotReached { receiver, missing } => (
                &*short,
                format!(
                    "{} would take it, but {}",
                    self.name(*receiver),
                    self.cause(missing, *receiver)
                ),
            ),
            Refusal::NoLongerAwaited { receiver } => (
                &*short,
                format!("{} does not wait for it any more", self.name(*receiver)),
            ),
            Refusal::Queued => (
                self.name(message),
                "other messages are ahead of it".to_owned(),
            ),
            Refusal::NoReceiver => (self.name(message), "nothing can take it".to_owned()),
        };
        format!("{message} is still waiting when the run finishes: {reason}.")
    }

    fn blockage(&self, Blockage { at, obstacle }: &Blockage, subjects: &[ElementId]) -> String {
        let reason = match obstacle {
            Obstacle::NoIncomingFlow => {
                "has no incoming flow, and nothing else starts it".to_owned()
            }
            Obstacle::NeverReached => "is never reached".to_owned(),
            Obstacle::ClosedLoop => "lies on a loop that nothing enters".to_owned(),
            Obstacle::NeverSent(message) => {
                format!("waits for {}, which is never sent", self.message(*message))
            }
            Obstacle::NoTokenFrom(source) => format!(
                "waits for {}, from where no token comes",
                self.name(*source)
            ),
            Obstacle::PathNeverTaken => "never takes that path".to_owned(),
            Obstacle::NoTrigger => "waits for a trigger that never comes".to_owned(),
            Obstacle::FalseCondition => "never finds the condition on that path true".to_owned(),
            Obstacle::NeverTogether(inputs) => match &inputs[..] {
                [only] => format!("never gets {} while it waits", self.input(*only)),
                _ => format!(
                    "waits for {}, which never come together",
                    listed(inputs.iter().map(|&it| self.input(it)), "and")
                ),
            },
            Obstacle::TooFewTokens(needed) => format!("needs {needed} tokens, and never has them"),
            Obstacle::AlwaysSkipped => "has no instances".to_owned(),
            Obstacle::NeverCompletes => "never completes".to_owned(),
            Obstacle::NeverFires => "never fires".to_owned(),
        };
        format!(
            "{} {reason}",
            if subjects == [*at] {
                "it"
            } else {
                self.name(*at)
            }
        )
    }

    /// `waits for ...`, for the lacks of one or more alternatives of one element.
    pub fn waits_for(&self, lacks: &[Lack]) -> String {
        let named = |kind: fn(PlaceId) -> Lack,
                     roles: &[Role],
                     name: &dyn Fn(ElementId) -> String,
                     last_word| {
            let places = lacks
                .iter()
                .filter_map(|lack| lack.place().filter(|&place| kind(place) == *lack));
            let places = places
                .map(|place| &self.0.places[place])
                .filter(|place| roles.contains(&place.role));
            let mut names: Vec<String> = places.map(|place| name(place.element)).collect();
            names.dedup();
            listed(names, last_word)
        };
        let (own, input) = (
            |element| self.name(element).to_owned(),
            |flow| self.input(flow),
        );
        let parts = [
            (
                "a token from",
                named(Lack::Missing, &[Role::Flow], &input, "and"),
                "",
            ),
            ("", named(Lack::Missing, &[Role::Message], &input, "or"), ""),
            (
                "the messages ahead of",
                named(Lack::Queued, &[Role::Message], &input, "and"),
                "to be taken",
            ),
            (
                "",
                named(Lack::Busy, &[Role::Message], &own, "and"),
                "to be taken",
            ),
            (
                "the token on",
                named(Lack::Busy, &[Role::Flow, Role::Inside], &own, "and"),
                "to move on",
            ),
        ];
        let parts = parts.into_iter().filter(|(_, names, _)| !names.is_empty());
        let parts: Vec<String> = parts
            .map(|(before, names, after)| format!("{before} {names} {after}").trim().to_owned())
            .collect();
        let too_few = lacks.iter().find_map(|lack| {
            if let Lack::TooFew(_, needed) = lack {
                Some(needed)
            } else {
                None
            }
        });
        match (too_few, parts.is_empty(), lacks.contains(&Lack::Condition)) {
            (Some(needed), ..) => format!("waits until it has {needed} tokens"),
            (_, false, _) => format!("waits for {}", parts.join(", and for ")),
            (_, true, true) => "has no outgoing flow whose condition is true".to_owned(),
            (_, true, false) => "waits for its trigger".to_owned(),
        }
    }
}
