//! A diagnosis as a sentence, with the elements that it is about.

use super::{Cause, Diagnosis, HiddenChoice, Overflow};
use crate::service::guideline::cycle_sentence;
use crate::service::inner_graph::{InnerGraph, InnerState};
use crate::service::{EventId, EventKind, Service};
use faultline_base::text::{capitalized, listed};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::explicit::StepEdge;
use faultline_check::net::ElementId;
use indexmap::IndexSet;

/// A sentence, and its elements with the most important first.
struct Worded {
    sentence: String,
    elements: Vec<ElementId>,
}

struct Wording<'a> {
    diagnosis: &'a Diagnosis,
    inner: &'a InnerGraph,
    service: &'a Service,
}

impl Diagnosis {
    /// `inner` is the graph that it was found in.
    pub fn outcome(&self, inner: &InnerGraph) -> Outcome {
        let service = &*inner.service;
        let Worded { sentence, elements } = Wording {
            diagnosis: self,
            inner,
            service,
        }
        .cause();
        let ids: IndexSet<String> = elements
            .into_iter()
            .map(|element| service.element_id(element))
            .collect();
        let trace = self
            .run
            .iter()
            .map(|&edge| service.element_id(inner.element(edge)));
        Outcome {
            elements: Vec::from_iter(ids),
            trace: trace.collect(),
            steps: inner.steps(&self.run),
            loop_start: self.loop_start,
            ..Outcome::new(Verdict::Violated, sentence)
        }
    }
}

impl Wording<'_> {
    fn cause(&self) -> Worded {
        match self.diagnosis.cause {
            Cause::DeadEnd {
                turning_point,
                is_unavoidable,
            } => {
                let mut worded = self.dead_end(turning_point);
                if is_unavoidable && turning_point.is_some() {
                    worded.sentence += " No partner can prevent that.";
                }
                worded
            }
            Cause::DeadSteps(ref elements) => self.dead_steps(elements),
            Cause::Cycle(ref events) => self.cycle(events),
            Cause::InitialOverflow { channel, bound } => self.about_channel(channel, |name| {
                format!("{name} starts out with more messages than the bound of {bound}.")
            }),
            Cause::Overflow(ref overflow) => self.overflow(overflow),
            Cause::HiddenChoice(ref choice) => self.hidden_choice(choice),
            Cause::LeftoverMessage(channel) => self.leftover_message(channel),
            Cause::NoSafeWay(state) => self.no_safe_way(state),
            Cause::Unexplained => Worded {
                sentence: "No partner can work with it. A limit ended the search for the cause."
                    .to_owned(),
                elements: Vec::new(),
            },
            Cause::MayOverflow { channel, bound } => self.about_channel(channel, |name| {
                let sender = match self.service.kind(channel) {
                    EventKind::Send => "partner",
                    _ => "service",
                };
                format!("The {sender} may send {name} beyond the bound of {bound}.")
            }),
            Cause::MayStayUnread(channel) => self.about_channel(channel, |name| {
                format!("The service may never take {name}.")
            }),
            Cause::MayDeadlock { state, ref events } => self.may_deadlock(state, events),
            Cause::MayNotTerminate(state) => self.about_state(state, |place| {
                format!(
                    "The service may be {place}, and from there no safe way leads to a final state."
                )
            }),
        }
    }

    /// A step in words, to stand inside a sentence. It begins with a quoted name or an article.
    fn clause(&self, edge: StepEdge) -> String {
        let described = self.service.executor().describe(&self.inner.step(edge));
        let mut letters = described.chars();
        match letters.next() {
            Some(first) => first.to_lowercase().chain(letters).collect(),
            None => described,
        }
    }

    fn landmarks(&self, elements: &[ElementId], conjunction: &str) -> String {
        listed(self.service.net.landmarks(elements), conjunction)
    }

    fn flows(&self, channel: EventId) -> &[ElementId] {
        &self.service.channel(channel).elements
    }

    /// `sentence` gets the channel's name in quotes.
    fn about_channel(&self, channel: EventId, sentence: impl FnOnce(&str) -> String) -> Worded {
        Worded {
            sentence: sentence(&self.service.quoted(channel)),
            elements: self.flows(channel).to_vec(),
        }
    }

    /// `sentence` gets where the service is, such as `before "Pay"`.
    fn about_state(&self, state: InnerState, sentence: impl FnOnce(&str) -> String) -> Worded {
        let elements = self.inner.elements(self.inner.edges(state));
        let names = self.landmarks(&elements, "or");
        let place = if names.is_empty() {
            "at its end".to_owned()
        } else {
            format!("before {names}")
        };
        Worded {
            sentence: sentence(&place),
            elements,
        }
    }

    fn dead_end(&self, turning_point: Option<StepEdge>) -> Worded {
        let Diagnosis {
            run, loop_start, ..
        } = self.diagnosis;
        let mut sentence = match turning_point {
            Some(edge) => format!(
                "Once {}, the service can no longer finish.",
                self.clause(edge)
            ),
            None => "The service can never reach a final state.".to_owned(),
        };
        let mut elements = Vec::new();
        let executor = self.service.executor();
        if let Some(start) = *loop_start {
            elements = self.inner.elements(&run[start..]);
            sentence += &format!(
                " It goes round {} forever.",
                self.landmarks(&elements, "and")
            );
        } else if let Ok(end) = executor.after(&self.inner.steps(run)) {
            elements = end.waiting_nodes();
            sentence = format!("{sentence} {}", end.end_reason())
                .trim_end()
                .to_owned();
        }
        elements.extend(turning_point.map(|edge| self.inner.element(edge)));
        Worded { sentence, elements }
    }

    fn dead_steps(&self, elements: &[ElementId]) -> Worded {
        let phrases = elements
            .iter()
            .map(|&element| &self.service.net.elements[element].phrase);
        let names = capitalized(&listed(phrases, "and"));
        Worded {
            sentence: format!("{names} can never happen, whatever a partner sends."),
            elements: elements.to_vec(),
        }
    }

    fn cycle(&self, events: &[EventId]) -> Worded {
        Worded {
            sentence: cycle_sentence(events.iter().map(|&event| self.service.describe(event))),
            elements: events
                .iter()
                .flat_map(|&event| self.flows(event))
                .copied()
                .collect(),
        }
    }

    fn overflow(&self, overflow: &Overflow) -> Worded {
        let net = &self.service.net;
        let name = self.service.quoted(overflow.channel);
        let label = net.label(&self.inner.step(overflow.sending));
        let mut elements = vec![label.element];
        let sentence = match &overflow.round {
            Some(round) => {
                let round = self.inner.elements(round);
                elements.extend(&round);
                format!(
                    "The loop through {} sends {name} again and again without waiting for an \
                     answer. No partner can hold it back, so the messages pile up past any bound.",
                    self.landmarks(&round, "and")
                )
            }
            None => format!(
                "The service sends {name} once more at {} without knowing that the earlier ones \
                 were received. That passes the bound of {}, whatever the partner does. A higher \
                 bound may help.",
                net.elements[label.element].phrase, overflow.bound
            ),
        };
        let flows = self.flows(overflow.channel).iter();
        elements.extend(flows.filter(|flow| label.sends.contains(flow)));
        Worded { sentence, elements }
    }

    fn hidden_choice(&self, choice: &HiddenChoice) -> Worded {
        let executor = self.service.executor();
        let mut elements = self.inner.elements(&choice.options);
        let names = listed(
            elements.iter().map(|&element| executor.phrase(element)),
            "and",
        );
        let mut sentence = if choice.is_race {
            format!(
                "There is a race between {names}, and no partner can learn in time which side \
                 has won."
            )
        } else {
            let preposition = if elements.len() == 1 { "at" } else { "between" };
            format!(
                "The service makes an internal choice {preposition} {names}, and no partner can \
                 learn the outcome in time."
            )
        };
        for (&option, &duty) in choice.options.iter().zip(&choice.duties) {
            let duty = self.duty(duty);
            sentence += &format!(" If {}, the partner has to {duty}.", self.clause(option));
        }
        for step in self.inner.steps(&choice.options) {
            elements.extend(executor.chosen(&step));
        }
        Worded { sentence, elements }
    }

    fn duty(&self, event: Option<EventId>) -> String {
        match event {
            None => "do nothing more".to_owned(),
            Some(event) if self.service.kind(event) == EventKind::Receive => {
                format!("wait for {}", self.service.quoted(event))
            }
            Some(event) => self.service.describe(event),
        }
    }

    fn leftover_message(&self, channel: EventId) -> Worded {
        let name = self.service.quoted(channel);
        let mut elements = Vec::new();
        let mut since = String::new();
        if let Some(&last) = self.diagnosis.run.last() {
            elements.push(self.inner.element(last));
            since = format!(" once {}", self.clause(last));
        }
        elements.extend(self.flows(channel));
        let sentence = format!(
            "The message {name} is left over{since}: the service can no longer take it and \
             finish. No partner can prevent that."
        );
        Worded { sentence, elements }
    }

    fn no_safe_way(&self, state: InnerState) -> Worded {
        let elements = self.inner.elements(self.inner.edges(state));
        let sentence = format!(
            "No partner can get the service past {} without the risk of a dead end, a full \
             channel or a loop that never ends.",
            self.landmarks(&elements, "or")
        );
        Worded { sentence, elements }
    }

    fn may_deadlock(&self, state: InnerState, events: &[EventId]) -> Worded {
        let duties = listed(
            events.iter().map(|&event| self.service.describe(event)),
            "or",
        );
        self.about_state(state, |place| {
            if events.is_empty() {
                format!(
                    "The service may be stuck {place}, where nothing that the partner does moves \
                     it on."
                )
            } else {
                format!(
                    "The service may be waiting {place}. The partner would have to {duties}, \
                     which leads to a false node."
                )
            }
        })
    }
}
