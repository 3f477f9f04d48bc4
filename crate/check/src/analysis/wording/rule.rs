//! The outcome of a rule.

use super::Wording;
use crate::analysis::{AcceptedRun, Explanation, Outcome, RuleAnswer, RunEnd, Verdict};
use crate::net::{ElementId, Net};
use crate::property::{Claim, Property};
use faultline_base::text::listed;
use rustc_hash::FxHashSet;

impl RuleAnswer {
    pub fn outcome(&self, net: &Net, property: &Property) -> Outcome {
        match (self, property.claim) {
            (Self::Unknown(reason), _) => Outcome::new(Verdict::Unknown, reason.sentence(net)),
            (Self::NoRunAccepted, Claim::Never) => {
                Outcome::new(Verdict::Holds, "The rule holds in every run.")
            }
            (Self::NoRunAccepted, Claim::Possible) => {
                let named = property.named_elements();
                let ids = named.map(|element| net.elements[element].id.clone());
                Outcome {
                    elements: ids.collect(),
                    ..Outcome::new(Verdict::Violated, "This happens in no run.")
                }
            }
            (Self::Accepted(run), claim) => {
                let (deeds, elements) = Wording { net }.deeds(run, property);
                let (verdict, opening) = match claim {
                    Claim::Never => (Verdict::Violated, "The rule is broken by"),
                    Claim::Possible => (Verdict::Holds, "It can happen, in"),
                };
                let message = format!("{opening} a run that {deeds}.");
                let explanation = Explanation { message, elements };
                Outcome {
                    loop_start: run.loop_start(),
                    ..Outcome::explained(verdict, net, explanation, &run.steps)
                }
            }
        }
    }
}

impl Wording<'_> {
    /// What the run does with the elements that the rule names, and the elements that this is
    /// about.
    fn deeds(&self, run: &AcceptedRun, property: &Property) -> (String, Vec<ElementId>) {
        let net = self.net;
        let (stem, round) = run.stem_and_loop();
        let named: FxHashSet<ElementId> = property.named_elements().collect();
        let happenings = stem.iter().flat_map(|step| net.happenings(step));
        let mut elements: Vec<ElementId> = happenings.filter(|one| named.contains(one)).collect();
        let sequence = self.names(&elements, "and then");

        let in_loop = Vec::from_iter(net.distinct_elements(round));
        let ending = match run.end {
            RunEnd::Settled => None,
            RunEnd::Finished => Some("finishes".to_owned()),
            RunEnd::Stuck => Some("gets stuck".to_owned()),
            RunEnd::Loop(_) => {
                let through = listed(net.landmarks(&in_loop), "and");
                Some(format!("circles through {through} forever"))
            }
        };
        let last = run.steps.last().map(|step| net.label(step).element);
        let deeds = match (ending, last) {
            (None, _) if !sequence.is_empty() => format!("does {sequence}"),
            (Some(ending), _) if !sequence.is_empty() => {
                format!("does {sequence}, and then {ending}")
            }
            (Some(ending), _) => format!("{ending} without what the rule asks for"),
            (None, Some(last)) => format!("reaches {}", self.name(last)),
            (None, None) => "has only just begun".to_owned(),
        };
        elements.extend(in_loop);
        if elements.is_empty() {
            elements.extend(last);
        }
        (deeds, elements)
    }
}
