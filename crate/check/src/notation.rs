//! What a front end supplies so that results are told in the terms of its own files.
//!
//! Code that treats models differently asks for one of these properties, and never for the format.

use crate::analysis::{Check, Explainer, ProcessExplainer};

#[derive(Debug)]
pub struct Notation {
    pub token_holders: TokenHolders,
    pub must_run: MustRun,
    pub vocabulary: Vocabulary,
    pub explainer: &'static dyn Explainer,
}

/// Where a picture of the model shows a token that waits between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenHolders {
    /// On the flow that leads to the node which will take it.
    Flows,
    /// On a place, whose outgoing flows lead to the nodes that may take it.
    Places,
}

/// What [`Check::NoDeadActivities`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MustRun {
    Activities,
    /// Those that no rule sees too.
    Transitions,
}

#[derive(Debug)]
pub struct Vocabulary {
    /// The sentence for a check that holds.
    pub claim: fn(Check) -> &'static str,
    /// The sentence for a run that has finished.
    pub finished: &'static str,
    /// The sentence for a stuck run in which no element can be said to wait.
    pub stuck: Option<&'static str>,
    /// The one verb for every step. Without it, the verb depends on the kind of the element.
    pub step_verb: Option<Verb>,
}

#[derive(Clone, Copy, Debug)]
pub struct Verb {
    /// As in "fires".
    pub present: &'static str,
    /// As in "firing".
    pub gerund: &'static str,
}

/// Activities, events and gateways that are joined by flows. A net has this notation unless its
/// front end gives it another.
pub static PROCESS: Notation = Notation {
    token_holders: TokenHolders::Flows,
    must_run: MustRun::Activities,
    vocabulary: Vocabulary {
        claim: process_claim,
        finished: "No token is left.",
        stuck: None,
        step_verb: None,
    },
    explainer: &ProcessExplainer,
};

impl Default for &'static Notation {
    fn default() -> Self {
        &PROCESS
    }
}

fn process_claim(check: Check) -> &'static str {
    match check {
        Check::Safe => "No sequence flow ever has two tokens.",
        Check::Completes => "Every run can finish.",
        Check::EndsOnce => "No end event is reached twice.",
        Check::NoDeadActivities => "Every activity runs in some run.",
        Check::MessagesDelivered => "No finished run leaves a message waiting.",
    }
}
