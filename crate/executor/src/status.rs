//! The five states of an element, which are a view of the run.

use super::{Cursor, Decisions, Executor, branch_flows};
use faultline_base::error::Result;
use faultline_check::net::{ElementId, ElementKind, Phase, PlaceId, Role, Step};
use index_vec::{IndexVec, index_vec};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Untouched.
    None,
    /// Waits for the user.
    Active,
    /// Waits for something else: it holds a token or a message, runs, or has a token before it and
    /// lacks more.
    Ready,
    /// Done.
    Enabled,
    /// Declined, interrupted, or the loser of a race.
    Disabled,
}

/// An element has had this status since that many steps were taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct StatusChange {
    pub step: usize,
    pub status: Status,
}

impl<'a> Executor<'a> {
    /// The status of every element after the steps.
    pub fn statuses(
        &'a self,
        steps: &[Step],
        decisions: &Decisions,
    ) -> Result<IndexVec<ElementId, Status>> {
        let mut statuses = index_vec![Status::None; self.net.elements.len()];
        let cursor = self.follow(steps, |cursor| {
            cursor.settle(|element, status| statuses[element] = status)
        })?;
        for (element, status) in statuses.iter_mut_enumerated() {
            *status = match decisions.get(&element) {
                Some(true) => Status::Ready,
                Some(false) => Status::Disabled,
                None => cursor.live(element).unwrap_or(*status),
            };
        }
        Ok(statuses)
    }

    /// Each status that the element had, oldest first.
    pub fn history(&'a self, steps: &[Step], element: ElementId) -> Result<Vec<StatusChange>> {
        let mut changes = vec![StatusChange {
            step: 0,
            status: Status::None,
        }];
        let mut settled = Status::None;
        let mut note = |cursor: &Cursor| {
            let mut is_settled_now = false;
            cursor.settle(|other, status| {
                if other == element {
                    settled = status;
                    is_settled_now = true;
                }
            });
            // A node that is done and at once has its next token has both in its history.
            let done = (is_settled_now && !self.is_connection(element)).then_some(settled);
            for status in done
                .into_iter()
                .chain([cursor.live(element).unwrap_or(settled)])
            {
                if changes.last().is_some_and(|last| last.status != status) {
                    changes.push(StatusChange {
                        step: cursor.steps.len(),
                        status,
                    });
                }
            }
        };
        note(&self.start());
        self.follow(steps, note)?;
        Ok(changes)
    }
}

impl Cursor<'_> {
    /// How many tokens or messages the element holds.
    pub fn held(&self, element: ElementId) -> u32 {
        self.executor.parts[element]
            .places
            .iter()
            .fold(0, |sum, &place| sum.saturating_add(self.state[place]))
    }

    /// Whether a token is in the node or right before it.
    pub fn has_token_at(&self, node: ElementId) -> bool {
        let executor = self.executor;
        // The tokens of a Petri net lie on the places that its arcs come from.
        let holder = |flow: ElementId| {
            executor
                .source(flow)
                .filter(|_| executor.net.shows_tokens_on_places())
                .unwrap_or(flow)
        };
        self.held(node) > 0
            || executor.parts[node]
                .incoming
                .iter()
                .any(|&flow| self.held(holder(flow)) > 0)
    }

    /// The nodes that have a token and cannot fire. A scope that only waits for those inside it is
    /// left out.
    pub fn waiting_nodes(&self) -> Vec<ElementId> {
        let executor = self.executor;
        let mut nodes: Vec<ElementId> = executor.net.elements.indices().collect();
        nodes.retain(|&node| {
            !executor.is_connection(node) && self.has_token_at(node) && !self.is_offered(node)
        });
        let is_place = |&node: &ElementId| executor.kind(node) == ElementKind::Place;
        if !nodes.iter().all(is_place) {
            nodes.retain(|node| !is_place(node));
        }
        let is_scope = |node: ElementId| {
            matches!(
                executor.kind(node),
                ElementKind::Subprocess | ElementKind::Call
            )
        };
        let is_running = |node: ElementId| is_scope(node) && self.held(node) > 0;
        if !nodes.iter().all(|&node| is_running(node)) {
            nodes.retain(|&node| !is_running(node));
        }
        nodes
    }

    /// Whether some possible step fires the node, chooses the flow or uses the message flow.
    pub fn is_offered(&self, element: ElementId) -> bool {
        let (executor, net) = (self.executor, self.executor.net);
        executor.parts[element]
            .transitions
            .iter()
            .filter(|&&id| self.can_fire(id))
            .any(|&id| {
                let transition = &net.transitions[id];
                if executor.kind(element) == ElementKind::Place {
                    return false;
                }
                executor.kind(element) != ElementKind::Flow
                    || executor.preferred(&transition.label) == Some(element)
                    || (branch_flows(net, transition).zip(
                        net.forced_picks(transition, &self.state)
                            .into_iter()
                            .chain([None]),
                    ))
                    .any(|(flow, forced)| flow == element && forced != Some(false))
            })
    }

    /// Active or Ready, where the present state makes it so.
    fn live(&self, element: ElementId) -> Option<Status> {
        if self.executor.is_connection(element) && self.held(element) > 0 {
            Some(Status::Ready)
        } else if self.is_offered(element) {
            Some(Status::Active)
        } else {
            self.has_token_at(element).then_some(Status::Ready)
        }
    }

    /// The number of the last step that made the element Enabled or Disabled, and which of the two.
    pub(super) fn last_settled(&self, element: ElementId) -> Option<(usize, Status)> {
        let mut last = None;
        let note = |cursor: &Cursor| {
            cursor.settle(|other, status| {
                if other == element {
                    last = Some((cursor.steps.len(), status));
                }
            });
        };
        self.executor.follow(&self.steps, note).ok()?;
        last
    }

    /// Whether the last step threw to this event, or to one that races at this gateway, which moves
    /// the token into it.
    fn has_caught(&self, node: ElementId) -> bool {
        let executor = self.executor;
        let racers = executor.parts[node]
            .outgoing
            .iter()
            .filter_map(|&flow| executor.target(flow));
        let mut catchers = racers
            .filter(|_| executor.kind(node) == ElementKind::EventGateway)
            .chain([node]);
        let gained = |place: &PlaceId| {
            self.overwritten
                .iter()
                .any(|&(changed, old)| changed == *place && old < self.state[changed])
        };
        catchers.any(|catcher| {
            executor.kind(catcher).is_event() && executor.parts[catcher].places.iter().any(gained)
        })
    }

    /// Tells what the last step made Enabled or Disabled. A later word on an element overrides an
    /// earlier one.
    fn settle(&self, mut set: impl FnMut(ElementId, Status)) {
        let Some(step) = self.steps.last() else {
            return;
        };
        let (executor, net) = (self.executor, self.executor.net);
        let label = net.label(step);
        let acts =
            |element: ElementId| element == label.element || label.completes.contains(&element);

        for &(place, _) in self
            .overwritten
            .iter()
            .filter(|&&(place, _)| self.state[place] == 0)
        {
            let (role, element) = (net.places[place].role, net.places[place].element);
            let taker = executor.target(element).unwrap_or(element);
            match role {
                Role::Flow if net.shows_tokens_on_places() => set(element, Status::Enabled),
                Role::Flow | Role::Inside if !acts(taker) && !self.has_caught(taker) => {
                    set(element, Status::Disabled)
                }
                _ => {}
            }
        }
        if label.phase == Phase::Skip {
            set(label.element, Status::Disabled);
        }
        let chosen = executor.chosen(step);
        let has_chosen = !chosen.is_empty() || net.transitions[step.transition].branching.is_some();
        for &node in &label.completes {
            let is_race = executor.kind(node) == ElementKind::EventGateway;
            if !has_chosen && !is_race {
                continue;
            }
            for &flow in &executor.parts[node].outgoing {
                if is_race
                    && let Some(racer) = executor.target(flow)
                    && !acts(racer)
                {
                    set(racer, Status::Disabled);
                }
                set(flow, Status::Disabled);
            }
        }
        let lists = [
            &label.completes,
            &label.fills,
            &label.sends,
            &label.receives,
            &chosen,
        ];
        for &element in lists.into_iter().flatten() {
            set(element, Status::Enabled);
        }
    }
}
