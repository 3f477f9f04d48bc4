//! Steps and colors as parts of a sentence.

use super::{ColorBasis, Colors};
use faultline_base::text::listed;
use faultline_check::analysis::Color;
use faultline_check::net::{ElementId, ElementKind, Phase, Step};

impl Colors<'_> {
    /// The task that a step completes.
    pub(super) fn completed_task(&self, step: &Step) -> Option<ElementId> {
        let net = self.product_net();
        let mut completed = net.label(step).completes.iter().copied();
        completed.find(|&element| net.elements[element].kind == ElementKind::Task)
    }

    /// Such as `taking "yes"`, if the step chooses any flows.
    pub(super) fn choice_words(&self, step: &Step) -> Option<String> {
        let net = self.product_net();
        let transition = &net.transitions[step.transition];
        let picked = transition.picked(&step.picks);
        let picked = picked.map(|place| net.places[place].element);
        let mut ways = Vec::new();
        for flow in transition.label.chose.iter().copied().chain(picked) {
            let flow = &net.elements[flow];
            let Some((_, target)) = flow.ends else {
                continue;
            };
            ways.push(if flow.name.is_empty() {
                format!("the way to {}", net.elements[target].phrase)
            } else {
                format!("\"{}\"", flow.name)
            });
        }
        match &ways[..] {
            [] => None,
            [way] if transition.branching.is_some() => Some(format!("taking only {way}")),
            _ => Some(format!("taking {}", listed(ways, "and"))),
        }
    }

    /// A step as the subject of a sentence, such as `doing "Pay"`.
    pub(super) fn step_words(&self, step: &Step) -> String {
        let net = self.product_net();
        let label = net.label(step);
        let element = &net.elements[*label.completes.last().unwrap_or(&label.element)];
        let phrase = element.phrase.as_str();
        if let Some(choice) = self.choice_words(step) {
            return format!("{choice} at {phrase}");
        }
        if !label.sets.is_empty() {
            let settings = label.sets.iter().map(|&(place, value)| {
                let variable = &self.document.data.variables[place.index()];
                let value = &variable.values[value as usize];
                format!("\"{}\" to {value}", variable.name)
            });
            let place = match label.phase {
                Phase::Setup => "the start",
                _ => phrase,
            };
            return format!("setting {} at {place}", listed(settings, "and"));
        }
        if Some(step.transition) == net.stop {
            return "ending the run".to_owned();
        }
        if let Some(verb) = net.notation.vocabulary.step_verb {
            return format!("{} {phrase}", verb.gerund);
        }
        let verb = match label.phase {
            Phase::Begin(_) => "starting",
            Phase::Again => "repeating",
            Phase::Skip => "skipping",
            Phase::Stall => "taking no path at",
            _ if element.kind.is_activity() => "doing",
            _ if element.kind.is_gateway() => "passing",
            _ => "reaching",
        };
        format!("{verb} {phrase}")
    }
}

impl ColorBasis {
    /// What a step into this color does.
    pub(super) fn effect(self, color: Color) -> &'static str {
        match (self, color) {
            (_, Color::Neutral) => "leaves it open",
            (Self::Finishing, Color::Red) => "means that the run can never finish",
            (Self::Finishing, Color::Green) => "makes sure that the run can finish",
            (Self::Rule, Color::Red) => "breaks the rule for good",
            (Self::Rule, Color::Green) => "makes sure that the rule holds",
            (Self::Possibility, Color::Red) => "rules out what should be possible",
            (Self::Possibility, Color::Green) => "keeps it possible for good",
        }
    }

    /// What a red run does, or any other.
    pub(super) fn fate(self, color: Color) -> &'static str {
        match (self, color) {
            (Self::Rule, Color::Red) => "breaks the rule",
            (Self::Rule, _) => "keeps the rule",
            (Self::Possibility, Color::Red) => "rules out what should be possible",
            (Self::Possibility, _) => "keeps it possible",
            (Self::Finishing, Color::Red) => "fails to finish",
            (Self::Finishing, _) => "can finish",
        }
    }
}
