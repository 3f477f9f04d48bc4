//! A choice that the service makes alone, and of which no partner learns in time.

use super::{Explanation, Walk};
use crate::service::interface::{EventId, EventKind};
use crate::service::knowledge::Situation;
use crate::service::study::find_strategy;
use faultline_base::text::listed;
use faultline_check::engine::Bounded;
use faultline_check::engine::explicit::StepEdge;
use indexmap::IndexSet;

/// How many outcomes a sentence names, and how far their partners are compared.
const OUTCOMES: usize = 4;
const EVENTS: usize = 32;

impl Walk<'_> {
    /// A partner could cope with these steps, if it knew which one was taken.
    pub(super) fn hidden_choice(
        &mut self,
        steps: &[(StepEdge, Situation)],
    ) -> Bounded<Explanation> {
        let (inner, service) = (self.observer.inner.clone(), self.observer.service.clone());
        let executor = service.executor();
        let mut edges: Vec<StepEdge> = steps.iter().map(|&(edge, _)| edge).collect();
        let is_race = edges.len() == 1;
        if is_race {
            let rivals = inner.graph.edges(self.at.state).iter().copied();
            edges.extend(rivals.filter(|&edge| {
                edge.step != steps[0].0.step && inner.exchange(inner.link(edge)).needs_partner()
            }));
        }
        let options = inner.steps(&edges);
        let deciders: IndexSet<_> = options
            .iter()
            .map(|step| service.net.label(step).element)
            .collect();
        let names = listed(
            deciders.iter().map(|&element| executor.phrase(element)),
            "and",
        );
        let mut message = match (is_race, deciders.len()) {
            (true, _) => {
                format!(
                    "There is a race between {names}, and no partner can learn in time which side has won."
                )
            }
            (_, 1) => format!(
                "The service makes an internal choice at {names}, and no partner can learn the outcome in time."
            ),
            _ => format!(
                "The service makes an internal choice between {names}, and no partner can learn the outcome in time."
            ),
        };
        let shown = &steps[..steps.len().min(OUTCOMES)];
        let plans = shown
            .iter()
            .map(|&(_, to)| self.plan(to))
            .collect::<Bounded<Option<Vec<Vec<EventId>>>>>()?;
        let plans = plans.unwrap_or_default();
        let differs = |&at: &usize| plans.iter().any(|plan| plan.get(at) != plans[0].get(at));
        if let Some(at) = (0..EVENTS).find(differs) {
            for (step, plan) in options.iter().zip(&plans) {
                let duty = match plan.get(at) {
                    None => "do nothing more".to_owned(),
                    Some(&event) if service.kind(event) == EventKind::Receive => {
                        format!("wait for {}", service.quoted(event))
                    }
                    Some(&event) => service.deed(event),
                };
                message += &format!(
                    " If {}, the partner has to {duty}.",
                    uncapitalized(&executor.describe(step))
                );
            }
        }
        let ways = options.iter().flat_map(|step| executor.chosen(step));
        Ok(self.told(message, deciders.iter().copied().chain(ways).collect()))
    }

    /// The first events of a partner that knows the situation, if there is one.
    fn plan(&mut self, from: Situation) -> Bounded<Option<Vec<EventId>>> {
        let Some(strategy) = find_strategy(self.observer, from)? else {
            return Ok(None);
        };
        let first = |node: u32| strategy.edges(node).next();
        Ok(Some(
            std::iter::successors(first(0), |&(_, node)| first(node))
                .take(EVENTS)
                .map(|(event, _)| event)
                .collect(),
        ))
    }
}

/// A described step begins with a quoted name, or else with an article.
pub fn uncapitalized(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().map_or_else(String::new, |first| {
        first.to_lowercase().chain(letters).collect()
    })
}
