//! Why a service has no partner, told on its own diagram.
//!
//! A situation is *lost* if no partner can cope even when it is told that situation. The start is
//! lost. The walk goes from one lost situation to the next, by the service's own steps where it can
//! and else by the partner's best move, until the cause is in plain sight: a full channel, a dead
//! end, or a choice of which each outcome is fine by itself.

mod choice;
mod dead_end;
mod overflow;
mod reasons;

pub use dead_end::dead_end;
pub use reasons::{of_fall, of_fault};

use super::interface::{EventId, EventKind, Service};
use super::knowledge::{Fault, Observer, Situation};
use super::study::find_strategy;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Bounded;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::net::{ElementId, Step};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// An outcome before its elements are named.
#[derive(Default)]
pub struct Explanation {
    pub message: String,
    pub elements: Vec<ElementId>,
    pub steps: Vec<Step>,
    pub loop_start: Option<usize>,
}

impl Explanation {
    fn plain(message: String) -> Self {
        Self {
            message,
            ..Self::default()
        }
    }

    pub fn outcome(self, verdict: Verdict, service: &Service) -> Outcome {
        let id = |element: ElementId| service.net.elements[element].id.clone();
        let elements: IndexSet<String, FxBuildHasher> = self.elements.into_iter().map(id).collect();
        Outcome {
            elements: elements.into_iter().collect(),
            trace: self
                .steps
                .iter()
                .map(|step| id(service.net.label(step).element))
                .collect(),
            steps: self.steps,
            loop_start: self.loop_start,
            ..Outcome::new(verdict, self.message)
        }
    }
}

/// A situation, the length of the run to it, and the service's steps from it.
type Fork = (Situation, usize, Vec<(StepEdge, Situation)>);

struct Walk<'a> {
    observer: &'a mut Observer,
    at: Situation,
    run: Vec<StepEdge>,
    seen: FxHashSet<Situation>,
}

/// The service must be uncontrollable.
pub fn explain(observer: &mut Observer) -> Explanation {
    match observer.first() {
        Ok(at) => (Walk {
            observer,
            at,
            run: Vec::new(),
            seen: FxHashSet::from_iter([at]),
        }
        .finish())
        .unwrap_or_else(|_| {
            Explanation::plain(
                "No partner can work with it. A limit ended the search for the cause.".into(),
            )
        }),
        Err(channel) => {
            let (service, bound) = (&observer.service, observer.bags.bound);
            let message = format!(
                "{} starts out with more messages than the bound of {bound}.",
                service.quoted(channel)
            );
            Explanation {
                message,
                elements: service.channel(channel).elements.clone(),
                ..Explanation::default()
            }
        }
    }
}

impl Walk<'_> {
    fn finish(&mut self) -> Bounded<Explanation> {
        // The last choice on the way. If the walk comes full circle, that is where it could have
        // left the loop.
        let mut fork = None;
        loop {
            match self.observer.start(self.at) {
                Err(Fault::Limit(limit)) => return Err(limit),
                Err(_) => return self.plain_fault(),
                Ok(()) => {}
            }
            let steps: Vec<(StepEdge, Situation)> = self
                .steps_from(self.at, None)
                .into_iter()
                .filter_map(|(edge, to)| Some((edge, to.ok()?)))
                .collect();
            let unseen: Vec<_> = steps
                .iter()
                .copied()
                .filter(|(_, to)| !self.seen.contains(to))
                .collect();
            let mut next = None;
            for &(edge, to) in &unseen {
                if find_strategy(self.observer, to)?.is_none() {
                    next = Some((Some(edge), to));
                    break;
                }
            }
            if next.is_none() && !unseen.is_empty() {
                return self.hidden_choice(&steps);
            }
            if steps.len() > 1 {
                fork = Some((self.at, self.run.len(), steps));
            }
            let Some((edge, to)) = next.or_else(|| self.partner_move()) else {
                return self.full_circle(fork);
            };
            self.run.extend(edge);
            self.seen.insert(to);
            self.at = to;
        }
    }

    fn full_circle(&mut self, fork: Option<Fork>) -> Bounded<Explanation> {
        let Some((at, length, steps)) = fork else {
            return Ok(self.going_nowhere());
        };
        for &(_, to) in &steps {
            if find_strategy(self.observer, to)?.is_some() {
                self.at = at;
                self.run.truncate(length);
                return self.hidden_choice(&steps);
            }
        }
        Ok(self.going_nowhere())
    }

    /// The service's steps, each with what it leads to or the channel that it overfills.
    fn steps_from(
        &mut self,
        from: Situation,
        meets: Option<EventId>,
    ) -> Vec<(StepEdge, Result<Situation, EventId>)> {
        let Observer { inner, bags, .. } = &mut *self.observer;
        let step = |&edge: &StepEdge| {
            let exchange = Some(inner.exchange(inner.link(edge)))
                .filter(|exchange| exchange.meets == meets)?;
            Some((
                edge,
                bags.after(from.bag, exchange)?.map(|bag| Situation {
                    state: edge.to,
                    bag,
                }),
            ))
        };
        inner
            .graph
            .edges(from.state)
            .iter()
            .filter_map(step)
            .collect()
    }

    /// Every move of the partner from a lost situation is lost too, but for a synchronous one with
    /// several outcomes.
    fn partner_move(&mut self) -> Option<(Option<StepEdge>, Situation)> {
        let Situation { state, bag } = self.at;
        let mut moves = Vec::new();
        for event in self.observer.service.events() {
            let Observer {
                inner,
                service,
                bags,
                ..
            } = &mut *self.observer;
            let exchanges = || inner.targets(state).map(|link| inner.exchange(link));
            let distance = inner
                .targets(state)
                .filter(|&link| inner.exchange(link).takes.contains(&event));
            let distance = distance
                .map(|link| inner.distances[link.state as usize].saturating_add(1))
                .min();
            let is_lacking =
                exchanges().any(|exchange| bags.lacking(bag, exchange).any(|it| it == event));
            match service.kind(event) {
                EventKind::Receive => moves.extend(
                    bags.remove(bag, event)
                        .map(|bag| (0, None, Situation { state, bag })),
                ),
                EventKind::Send if is_lacking => {
                    moves.extend(
                        bags.add(bag, event)
                            .zip(distance)
                            .map(|(bag, far)| (far, None, Situation { state, bag })),
                    );
                }
                EventKind::Send => {}
                EventKind::Synchronize => {
                    for (edge, to) in self.steps_from(self.at, Some(event)) {
                        let far = self.observer.inner.distances[edge.to as usize].saturating_add(1);
                        let is_lost =
                            |to: &Situation| matches!(find_strategy(self.observer, *to), Ok(None));
                        moves.extend(to.ok().filter(is_lost).map(|to| (far, Some(edge), to)));
                    }
                }
            }
        }
        moves.retain(|(_, _, to)| !self.seen.contains(to));
        moves
            .into_iter()
            .min_by_key(|&(far, ..)| far)
            .map(|(_, edge, to)| (edge, to))
    }

    /// Follows the service's own steps to the nearest one that overfills a channel or loses by
    /// itself.
    fn plain_fault(&mut self) -> Bounded<Explanation> {
        let mut came_by: IndexMap<Situation, Option<(usize, StepEdge)>, FxBuildHasher> =
            IndexMap::from_iter([(self.at, None)]);
        let mut next = 0;
        while let Some((&at, _)) = came_by.get_index(next) {
            let steps = self.steps_from(at, None);
            let overflow = steps.iter().find_map(|&(edge, to)| Some((edge, to.err()?)));
            if overflow.is_some() || self.observer.refuses(at) {
                let back = std::iter::successors(came_by[next], |&(source, _)| came_by[source]);
                let way: Vec<StepEdge> = back.map(|(_, edge)| edge).collect();
                self.run.extend(way.into_iter().rev());
                self.at = at;
                return Ok(match overflow {
                    Some((edge, channel)) => self.overflow(edge, channel),
                    None => self.refusal(),
                });
            }
            for (edge, to) in steps {
                to.into_iter()
                    .for_each(|to| _ = came_by.entry(to).or_insert(Some((next, edge))));
            }
            next += 1;
            self.observer.held = (came_by.len(), 48 * came_by.len());
            self.observer.spend(16)?;
        }
        Ok(self.going_nowhere())
    }

    fn told(&self, message: String, elements: Vec<ElementId>) -> Explanation {
        Explanation {
            message,
            elements,
            steps: self.observer.inner.steps(&self.run),
            loop_start: None,
        }
    }
}
