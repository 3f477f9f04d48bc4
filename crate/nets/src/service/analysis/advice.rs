//! Which messages are safe while a user plays the partner.
//!
//! In the stepper the partner sends a message at the moment that the service takes it, and receives
//! each at once. So a run of the service spells out a conversation, and that is a path in the
//! guideline.

use super::ServiceAnalysis;
use crate::service::diagnosis::{of_defect, of_violation};
use crate::service::synthesis::{KnowledgeGraph, NodeId, ROOT};
use crate::service::{EventId, EventKind};
use faultline_base::Result;
use faultline_check::net::{Step, TransitionId};
use std::iter::repeat_n;
use std::rc::Rc;

/// How far a conversation has come.
#[derive(Clone)]
pub struct Conversation {
    node: NodeId,
    /// The messages that waited at the start, and that the partner therefore need not send.
    already_sent: Vec<EventId>,
}

/// The first step of a run at which the partner leaves the guideline.
pub struct UnsafeStep {
    /// From 0.
    pub position: usize,
    pub reason: String,
}

/// Where a conversation has come to, or why the partner should not have gone there.
pub type Safety = std::result::Result<Conversation, String>;

impl ServiceAnalysis {
    /// The conversation after a run.
    pub fn conversation(
        &mut self,
        run: &[Step],
    ) -> Result<std::result::Result<Conversation, UnsafeStep>> {
        let mut conversation = match self.opening()? {
            Ok(opening) => opening,
            Err(reason) => {
                return Ok(Err(UnsafeStep {
                    position: 0,
                    reason,
                }));
            }
        };
        for (position, step) in run.iter().enumerate() {
            match self.after_step(&conversation, step.transition)? {
                Ok(next) => conversation = next,
                Err(reason) => return Ok(Err(UnsafeStep { position, reason })),
            }
        }
        Ok(Ok(conversation))
    }

    /// The conversation once the partner has received what waits for it at the start.
    fn opening(&mut self) -> Result<Safety> {
        if !self.require_whole_graph()?.root_survives() {
            return Ok(Err(self.controllable().message));
        }
        let service = &self.service;
        let (received, already_sent): (Vec<EventId>, Vec<EventId>) = service
            .events()
            .flat_map(|event| repeat_n(event, service.channel(event).initial as usize))
            .partition(|&event| service.kind(event) == EventKind::Receive);
        self.after_events(
            Conversation {
                node: ROOT,
                already_sent,
            },
            received,
        )
    }

    pub fn after_step(
        &mut self,
        before: &Conversation,
        transition: TransitionId,
    ) -> Result<Safety> {
        let mut conversation = before.clone();
        let mut events = Vec::new();
        let exchange = self.service.exchange(transition);
        for &message in &exchange.takes {
            let already_sent = &mut conversation.already_sent;
            if let Some(position) = already_sent.iter().position(|&sent| sent == message) {
                already_sent.remove(position);
            } else {
                events.push(message);
            }
        }
        events.extend(exchange.synchronizes);
        events.extend(&exchange.gives);
        self.after_events(conversation, events)
    }

    pub fn after_events(
        &mut self,
        mut conversation: Conversation,
        events: impl IntoIterator<Item = EventId>,
    ) -> Result<Safety> {
        let graph = self.require_whole_graph()?;
        for event in events {
            match graph.target(conversation.node, event) {
                Some(target) => conversation.node = target,
                None => return Ok(Err(self.why_no_edge(&graph, conversation.node, event)?)),
            }
        }
        Ok(Ok(conversation))
    }

    fn require_whole_graph(&mut self) -> Result<Rc<KnowledgeGraph>> {
        self.whole_graph().map_err(|limit| self.error(limit))
    }

    fn why_no_edge(
        &mut self,
        graph: &KnowledgeGraph,
        node: NodeId,
        event: EventId,
    ) -> Result<String> {
        let defect = graph
            .any_target(node, event)
            .and_then(|target| graph.defect(target));
        let diagnosis = match defect {
            Some(defect) => of_defect(&self.space, defect),
            None => match self.space.compute_after(graph.knowledge(node), event) {
                Ok(Err(violation)) => of_violation(&self.space, violation),
                Ok(Ok(())) => return Ok("The service is not ready for it.".to_owned()),
                Err(limit) => return Err(self.error(limit)),
            },
        };
        Ok(diagnosis.outcome(&self.space.inner).message)
    }
}
