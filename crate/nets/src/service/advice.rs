//! Which messages are safe while a user plays the partner.
//!
//! In the stepper the partner sends a message at the moment that the service takes it, and receives
//! each at once. So a run of the service spells out a conversation, and that is a path in the
//! guideline.

use super::ServiceAnalysis;
use super::explain::{of_fall, of_fault};
use super::graph::{KnowledgeGraph, is_sane};
use super::interface::{EventId, EventKind, Exchange};
use faultline_base::Result;
use faultline_check::net::{Step, TransitionId};
use std::iter::repeat_n;

/// How far a conversation has come.
#[derive(Clone)]
pub struct Conversation {
    node: u32,
    /// The messages that waited at the start, and that the partner therefore need not send.
    waiting: Vec<EventId>,
}

/// What is left of a conversation, or why the partner should not have gone there.
pub type Safety = std::result::Result<Conversation, String>;

impl ServiceAnalysis {
    /// The conversation after a run, or how many of its steps were safe and what was wrong with the
    /// next.
    pub fn conversation(
        &mut self,
        run: &[Step],
    ) -> Result<std::result::Result<Conversation, (usize, String)>> {
        if !self
            .whole()
            .map_err(|limit| self.error(limit))?
            .root_survives()
        {
            return Ok(Err((0, self.controllable().message)));
        }
        let service = self.service.clone();
        let initial = service
            .events()
            .flat_map(|event| repeat_n(event, service.channel(event).initial as usize));
        let (received, waiting): (Vec<EventId>, Vec<EventId>) =
            initial.partition(|&it| service.kind(it) == EventKind::Receive);
        let mut now = self
            .after_events(Conversation { node: 0, waiting }, received)?
            .map_err(|reason| (0, reason));
        for (at, step) in run.iter().enumerate() {
            let Ok(before) = &now else { break };
            now = self
                .after_step(before, step.transition)?
                .map_err(|reason| (at, reason));
        }
        Ok(now)
    }

    pub fn after_step(
        &mut self,
        before: &Conversation,
        transition: TransitionId,
    ) -> Result<Safety> {
        let Exchange {
            mut takes,
            gives,
            meets,
        } = self.service.exchange(transition).clone();
        let mut before = before.clone();
        takes.retain(|event| {
            before
                .waiting
                .iter()
                .position(|it| it == event)
                .map(|at| before.waiting.remove(at))
                .is_none()
        });
        self.after_events(before, takes.into_iter().chain(meets).chain(gives))
    }

    pub fn after_events(
        &mut self,
        mut now: Conversation,
        events: impl IntoIterator<Item = EventId>,
    ) -> Result<Safety> {
        let graph = self.whole().map_err(|limit| self.error(limit))?;
        for event in events {
            match graph.target(now.node, event) {
                Some(target) => now.node = target,
                None => return self.objection(&graph, now.node, event).map(Err),
            }
        }
        Ok(Ok(now))
    }

    /// Why a node has no edge for the event.
    fn objection(&mut self, graph: &KnowledgeGraph, node: u32, event: EventId) -> Result<String> {
        if let Some(&fall) = graph
            .any_target(node, event)
            .and_then(|target| graph.falls.get(&target))
        {
            return Ok(of_fall(&self.observer, fall).message);
        }
        let outcome = self.observer.follow(graph.nodes.get(node), event);
        is_sane(outcome).map_err(|limit| self.error(limit))?;
        Ok(outcome.map_or_else(
            |why| of_fault(&self.observer, why).message,
            |()| "The service is not ready for it.".into(),
        ))
    }
}
