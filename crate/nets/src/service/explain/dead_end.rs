//! Runs that can no longer finish.

use super::choice::uncapitalized;
use super::{Explanation, Walk};
use crate::service::inner::Inner;
use faultline_base::text::listed;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::net::ElementId;
use rustc_hash::FxHashMap;

/// Continues a run after which no final state can be reached, until it is stuck or goes round.
pub fn dead_end(inner: &Inner, mut run: Vec<StepEdge>) -> Explanation {
    let (service, executor) = (&inner.service, inner.service.executor());
    let turn = run.last().map(|&edge| inner.graph.step(edge));
    let mut message = match &turn {
        Some(step) => format!(
            "Once {}, the service can no longer finish.",
            uncapitalized(&executor.describe(step))
        ),
        None => "The service can never reach a final state.".to_owned(),
    };
    let from = run.last().map_or(0, |edge| edge.to);
    let (mut elements, mut loop_start) = (Vec::<ElementId>::new(), None);
    if let Some(way) = inner.way(from, |_| true, |state| inner.graph.edges(state).is_empty()) {
        run.extend(way);
        if let Ok(cursor) = executor.after(&inner.steps(&run)) {
            elements = cursor.waiting_nodes();
            message = format!("{message} {}", cursor.end_reason())
                .trim_end()
                .to_owned();
        }
    } else {
        let (mut visited, mut at) = (FxHashMap::default(), from);
        while !visited.contains_key(&at) {
            visited.insert(at, run.len());
            run.push(inner.graph.edges(at)[0]);
            at = inner.graph.edges(at)[0].to;
        }
        elements = inner.elements(&run[visited[&at]..]);
        message += &format!(
            " It goes round {} forever.",
            listed(service.net.landmarks(&elements), "and")
        );
        loop_start = Some(visited[&at]);
    }
    elements.extend(turn.map(|step| service.net.label(&step).element));
    Explanation {
        message,
        elements,
        steps: inner.steps(&run),
        loop_start,
    }
}

impl Walk<'_> {
    /// The present situation is lost by itself: it is a dead end, or has a message that nothing
    /// will take.
    pub(super) fn refusal(&mut self) -> Explanation {
        let (inner, service) = (&self.observer.inner, &self.observer.service);
        let Some(channel) = self.observer.unread(self.at) else {
            let mut found = dead_end(inner, self.run.clone());
            found.message += if self.run.is_empty() {
                ""
            } else {
                " No partner can prevent that."
            };
            return found;
        };
        let turn = self.run.last().map(|&edge| inner.graph.step(edge));
        let since = turn.iter().map(|step| {
            format!(
                " once {}",
                uncapitalized(&service.executor().describe(step))
            )
        });
        let message = format!(
            "The message {} is left over{}: the service can no longer take it and finish. No partner can prevent that.",
            service.quoted(channel),
            String::from_iter(since)
        );
        let turn = turn.map(|step| service.net.label(&step).element);
        self.told(
            message,
            turn.into_iter()
                .chain(service.channel(channel).elements.iter().copied())
                .collect(),
        )
    }

    /// Whatever the partner does here, the walk has been there before.
    pub(super) fn going_nowhere(&mut self) -> Explanation {
        let (inner, service) = (&self.observer.inner, &self.observer.service);
        let elements = inner.elements(inner.graph.edges(self.at.state));
        let message = format!(
            "No partner can get the service past {} without the risk of a dead end, a full channel or a loop that never ends.",
            listed(service.net.landmarks(&elements), "or")
        );
        self.told(message, elements)
    }
}
