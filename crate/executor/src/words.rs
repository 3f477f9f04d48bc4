//! Steps in the diagram's own words.

use super::{Executor, Move};
use faultline_base::text::{capitalized, counted, listed};
use faultline_check::net::{ElementId, ElementKind, Label, Phase, PlaceId, Step};
use indexmap::IndexSet;

impl Executor<'_> {
    pub fn phrase(&self, element: ElementId) -> &str {
        &self.net.elements[element].phrase
    }

    /// A variable's name, and the name of one of its values.
    pub fn assignment(&self, place: PlaceId, value: u32) -> (&str, &str) {
        let Some(variable) = self.data.variable_at(self.net, place) else {
            return ("", "");
        };
        (
            &variable.name,
            variable
                .values
                .get(value as usize)
                .map_or("", String::as_str),
        )
    }

    /// Such as `"Large amount?" takes "yes"`, without a full stop.
    pub fn describe(&self, step: &Step) -> String {
        capitalized(&self.clause(step))
    }

    /// A few words that tell a run from others: its named choices, or else where it ends.
    pub fn title(&self, run: &[Step]) -> String {
        let name = |element: ElementId| {
            Some(self.net.elements[element].name.as_str()).filter(|name| !name.is_empty())
        };
        let ways = run
            .iter()
            .flat_map(|step| self.chosen(step))
            .filter_map(|flow| name(self.target(flow)?).or(name(flow)));
        let last = run
            .iter()
            .rev()
            .find_map(|step| name(self.net.label(step).element));
        let names: IndexSet<&str> = ways.take(2).chain(last).collect();
        if names.is_empty() {
            counted(run.len(), "step")
        } else {
            Vec::from_iter(names).join(", ")
        }
    }

    /// A move, which may stand for many steps.
    pub fn offer(&self, offer: &Move) -> String {
        if offer.open_branches().next().is_none() {
            return self.clause(&offer.step);
        }
        let ways = offer
            .branches
            .iter()
            .filter(|branch| branch.enabled != Some(false));
        let element = self.net.label(&offer.step).element;
        format!(
            "{} takes any of {}",
            self.phrase(element),
            listed(ways.map(|branch| self.way(branch.flow)), "and")
        )
    }

    pub(super) fn clause(&self, step: &Step) -> String {
        let label = self.net.label(step);
        let node = label.element;
        let sets = label
            .sets
            .iter()
            .map(|&(place, value)| self.assignment(place, value));
        if label.phase == Phase::Setup {
            return listed(
                sets.map(|(name, value)| format!("the variable {name} starts as {value}")),
                "and",
            );
        }
        if Some(step.transition) == self.net.stop {
            return "the run ends in this final marking".to_owned();
        }
        let mut deeds = self.deeds(step);
        let exchange = self
            .net
            .exchange(label)
            .map(|message| &self.net.elements[message]);
        if let Some((message, (from, to))) =
            exchange.and_then(|message| Some((&message.name, message.ends?)))
        {
            deeds[0] += &format!(" to {}", self.phrase(to));
            if self.net.elements[node].name != *message {
                deeds[0] += &format!(" in {}", self.phrase(node));
            }
            return format!(
                "{} {}{}",
                self.phrase(from),
                listed(deeds, "and"),
                self.instance(label)
            );
        }
        if deeds.is_empty() || label.phase != Phase::Fire && self.kind(node).is_activity() {
            deeds.insert(0, self.verb(node, label.phase));
        }
        format!(
            "{} {}{}",
            self.phrase(node),
            listed(deeds, "and"),
            self.instance(label)
        )
    }

    /// What a step does besides moving tokens, each such as `sends "Order"`.
    fn deeds(&self, step: &Step) -> Vec<String> {
        let label = self.net.label(step);
        let received = |&flow: &ElementId| self.received_message(flow);
        let sent = |&flow: &ElementId| self.sent_message(flow);
        let setting = |&(place, value): &(PlaceId, u32)| {
            let (name, value) = self.assignment(place, value);
            format!("{name} to {value}")
        };
        let mut deeds = Vec::new();
        let mut add = |verb: &str, objects: Vec<String>| {
            if !objects.is_empty() {
                deeds.push(format!("{verb} {}", listed(objects, "and")));
            }
        };
        add(
            "synchronizes on",
            label.meets.iter().map(received).collect(),
        );
        add("receives", label.receives.iter().map(received).collect());
        add("sends", label.sends.iter().map(sent).collect());
        add("sets", label.sets.iter().map(setting).collect());
        let chosen = self.chosen(step).into_iter();
        add("takes", chosen.map(|flow| self.way(flow)).collect());
        deeds
    }

    /// Which copy of the element acts: the number of any but the first instance, and the call if
    /// there are others.
    fn instance(&self, label: &Label) -> String {
        let scopes = |label: &Label| {
            let parts = self.net.instances[label.instance]
                .rsplit('/')
                .filter(|part| !part.is_empty());
            parts.map(|part| {
                part.split_once('#')
                    .map_or((part, None), |(id, number)| (id, Some(number)))
            })
        };
        let labels = self.parts[label.element]
            .transitions
            .iter()
            .map(|&id| &self.net.transitions[id].label);
        let is_shared = |id: &str| {
            let mut siblings = labels
                .clone()
                .filter(|other| other.element == label.element);
            id != self.net.elements[label.element].id
                && siblings.any(|other| scopes(other).all(|(scope, _)| scope != id))
        };
        let words = scopes(label).filter_map(|(id, number)| {
            let phrase = self
                .find(id.trim_end_matches('*'))
                .map_or(id, |scope| self.phrase(scope));
            number
                .map(|number| format!("instance {number} of {phrase}"))
                .or_else(|| is_shared(id).then(|| format!("in {phrase}")))
        });
        let words = words.collect::<Vec<String>>().join(", ");
        if words.is_empty() {
            words
        } else {
            format!(" ({words})")
        }
    }

    fn verb(&self, node: ElementId, phase: Phase) -> String {
        if let Some(verb) = self.net.notation.vocabulary.step_verb {
            return verb.present.to_owned();
        }
        let plain = match (phase, self.kind(node)) {
            (Phase::OPEN_ENDED, _) => "starts an instance, with more to come",
            (Phase::Begin(count @ 2..), _) => return format!("starts {count} instances"),
            (Phase::Begin(_), _) => "starts",
            (Phase::Again, _) => "completes a round",
            (Phase::Skip, _) => "is skipped",
            (Phase::Stall, _) => "takes no path",
            (_, ElementKind::EndEvent) => "is reached",
            (_, kind) if kind.is_event() => "happens",
            (_, kind) if kind.is_activity() => "is done",
            (_, ElementKind::ParallelGateway) if self.parts[node].outgoing.len() > 1 => {
                "starts its branches"
            }
            (_, ElementKind::ParallelGateway | ElementKind::InclusiveGateway)
                if self.parts[node].incoming.len() > 1 =>
            {
                "joins its branches"
            }
            _ => "is passed",
        };
        plain.to_owned()
    }

    /// An outgoing flow, as one of several.
    pub fn way(&self, flow: ElementId) -> String {
        match &self.net.elements[flow] {
            element if !element.name.is_empty() => format!("\"{}\"", element.name),
            _ => format!(
                "the way to {}",
                self.phrase(self.target(flow).unwrap_or(flow))
            ),
        }
    }

    fn received_message(&self, flow: ElementId) -> String {
        self.message(flow, "from", self.source(flow))
    }

    fn sent_message(&self, flow: ElementId) -> String {
        self.message(flow, "to", self.target(flow))
    }

    /// By its name, or else by the element at its far end.
    fn message(&self, flow: ElementId, preposition: &str, far_end: Option<ElementId>) -> String {
        let name = &self.net.elements[flow].name;
        match far_end {
            Some(end) if name.is_empty() => format!("a message {preposition} {}", self.phrase(end)),
            _ => format!("\"{name}\""),
        }
    }
}
