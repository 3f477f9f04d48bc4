//! The outcome of each of the five checks.

use crate::analysis::fault::{Evidence, Fault};
use crate::analysis::{Answer, Check, CheckAnswer, Explanation, Outcome, Verdict};
use crate::net::Net;

/// How many causes of dead activities the check's own message tells.
const MOST_CAUSES_TOLD: usize = 3;

impl CheckAnswer {
    pub fn outcome(&self, net: &Net) -> Outcome {
        let plain = |message: String| Explanation {
            message,
            elements: Vec::new(),
        };
        let (mut explanation, run) = match &self.answer {
            Answer::Holds => {
                let claim = claim(net, self.check);
                (plain(claim.to_owned()), &[][..])
            }
            Answer::Unknown(reason) => (plain(reason.sentence(net)), &[][..]),
            Answer::Violated(evidence) => {
                let first = &evidence[0];
                let explanation = all_dead(net, evidence).unwrap_or_else(|| first.explanation(net));
                (explanation, &first.run[..])
            }
        };
        let verdict = self.answer.verdict();
        if let Some(unbounded) = &self.unbounded {
            explanation.message += &format!(" {}", unbounded.sentence(net));
            if verdict != Verdict::Holds {
                explanation.elements.extend(&unbounded.through);
            }
        }
        Outcome::explained(verdict, net, explanation, run)
    }
}

/// The sentence for a check that holds.
fn claim(net: &Net, check: Check) -> &'static str {
    let claims = &net.notation.vocabulary.claims;
    match check {
        Check::Safe => claims.safe,
        Check::Completes => claims.completes,
        Check::EndsOnce => claims.ends_once,
        Check::NoDeadActivities => claims.no_dead_activities,
        Check::MessagesDelivered => "No finished run leaves a message waiting.",
    }
}

/// The check on dead activities names them all, whatever their causes. `None` for other faults.
fn all_dead(net: &Net, evidence: &[Evidence]) -> Option<Explanation> {
    let mut elements = Vec::new();
    for Evidence { fault, .. } in evidence {
        let Fault::Dead { activities, .. } = fault else {
            return None;
        };
        elements.extend(activities);
    }
    elements.sort_unstable();
    let told = evidence.iter().take(MOST_CAUSES_TOLD);
    let mut sentences: Vec<String> = told.map(|cause| cause.explanation(net).message).collect();
    if evidence.len() > MOST_CAUSES_TOLD {
        sentences.push("There are more.".to_owned());
    }
    let message = sentences.join(" ");
    Some(Explanation { message, elements })
}
