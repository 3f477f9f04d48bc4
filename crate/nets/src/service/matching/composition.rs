//! A partner against the service itself. This gives the answer of the guideline without building
//! it, and also tells whether the two can always finish, which no annotation says.

use super::{CompositionStep, MatchResult, Mismatch, search};
use crate::service::inner::Inner;
use crate::service::interface::{EventId, Exchange, Service};
use crate::service::knowledge::{Bag, Observer, Situation};
use crate::service::{Goal, ServiceAnalysis};
use faultline_base::text::listed;
use faultline_check::analysis::Verdict;
use faultline_check::engine::Bounded;
use faultline_check::engine::explicit::StepEdge;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// A state of the partner, and one of the service with the channels.
type Joint = (u32, Situation);

/// A step of the partner, of the service, or a synchronous one of both.
#[derive(Clone, Copy)]
struct Move(Option<StepEdge>, Option<StepEdge>);

/// What makes a step fatal.
enum Breach {
    Overflow(EventId),
    /// A channel of the partner's that the service lacks.
    Foreign(EventId),
}

struct Composition<'a> {
    observer: &'a mut Observer,
    partner: &'a Inner,
    wiring: &'a [Option<EventId>],
    came_by: IndexMap<Joint, Option<(u32, Move)>, FxBuildHasher>,
}

impl ServiceAnalysis {
    pub fn matches(&mut self, partner: &Rc<Service>) -> MatchResult {
        let (wiring, budget) = (partner.wiring(&self.service.labels()), self.budget.clone());
        let attempt = |partner: &Inner| {
            self.deepening(|ServiceAnalysis { observer, .. }| {
                Composition {
                    observer,
                    partner,
                    wiring: &wiring,
                    came_by: IndexMap::default(),
                }
                .run()
            })
        };
        match search(partner, &budget, attempt) {
            Ok(Some(mismatch)) => MatchResult::failed(partner, mismatch),
            Ok(None) => MatchResult::without_run(
                Verdict::Holds,
                format!("With this partner the two {}.", self.requirements.aim()),
            ),
            Err((limit, is_partners)) => MatchResult::without_run(
                Verdict::Unknown,
                limit.reason(if is_partners {
                    &partner.net
                } else {
                    &self.service.net
                }),
            ),
        }
    }
}

impl Composition<'_> {
    fn run(&mut self) -> Bounded<Option<Mismatch>> {
        let (inner, partner, must_finish) = (
            self.observer.inner.clone(),
            self.partner,
            self.observer.goal == Goal::Terminating,
        );
        match self.start() {
            Ok(start) => self.came_by.insert((0, start), None),
            Err(breach) => {
                return Ok(Some(self.breach(
                    breach,
                    "At the start, the two send",
                    Vec::new(),
                    Vec::new(),
                )));
            }
        };
        let (mut edges, mut good, mut doubt, mut next) = (Vec::new(), Vec::new(), None, 0);
        while let Some((&(own, at), _)) = self.came_by.get_index(next as usize) {
            let cut = [(self.partner, own), (&inner, at.state)]
                .into_iter()
                .find(|(side, it)| side.graph.is_cut(*it));
            let (moves, is_final) = (
                self.moves((own, at)),
                at.bag == 0 && self.partner.is_final(own) && inner.is_final(at.state),
            );
            if moves.is_empty() && !is_final && cut.is_none() {
                return Ok(Some(self.deadlock(next)));
            }
            doubt = doubt.or(cut.and_then(|(side, _)| side.limit()));
            // A partner that only works by itself forever does not move a waiting service on.
            let is_idle = |Move(mine, _): Move| {
                mine.is_some_and(|it| partner.link(it).exchange == Exchange::SILENT)
            };
            let goes_on = !must_finish && moves.iter().any(|(step, _)| !is_idle(*step));
            good.extend((is_final || goes_on || cut.is_some()).then_some(next));
            for (step, bag) in moves {
                let Move(mine, its) = step;
                let bag = match bag {
                    Ok(bag) => bag,
                    Err(breach) => return Ok(Some(self.breach_by(step, breach, next))),
                };
                let to = (
                    mine.map_or(own, |it| it.to),
                    Situation {
                        state: its.map_or(at.state, |it| it.to),
                        bag,
                    },
                );
                let entry = self.came_by.entry(to);
                edges.extend((!goes_on).then_some((entry.index() as u32, next)));
                entry.or_insert(Some((next, step)));
            }
            next += 1;
            self.observer.held = (
                next as usize,
                self.partner.bytes() + 72 * self.came_by.len() + 8 * edges.len(),
            );
            self.observer.spend(32)?;
        }
        match first_unreaching(next, edges, good) {
            Some(joint) => Ok(Some(if must_finish {
                self.livelock(joint)
            } else {
                self.deadlock(joint)
            })),
            None => doubt.map_or(Ok(None), Err),
        }
    }

    fn start(&mut self) -> Result<Situation, Breach> {
        let mut start = self.observer.first().map_err(Breach::Overflow)?;
        for (own, channel) in (0..).zip(&self.partner.service.channels) {
            for _ in 0..channel.initial {
                let event = self.wiring[usize::from(own)].ok_or(Breach::Foreign(own))?;
                start.bag = self
                    .observer
                    .bags
                    .add(start.bag, event)
                    .ok_or(Breach::Overflow(event))?;
            }
        }
        Ok(start)
    }

    fn moves(&mut self, (own, at): Joint) -> Vec<(Move, Result<Bag, Breach>)> {
        let inner = self.observer.inner.clone();
        let labelled = |label: Option<EventId>| {
            let inner = &inner;
            inner
                .graph
                .edges(at.state)
                .iter()
                .filter(move |&&it| inner.exchange(inner.link(it)).meets == label)
        };
        let mut moves = Vec::from_iter(labelled(None).map(|&its| Move(None, Some(its))));
        for &mine in self.partner.graph.edges(own) {
            match self
                .partner
                .exchange(self.partner.link(mine))
                .meets
                .map(|own| self.wiring[usize::from(own)])
            {
                None => moves.push(Move(Some(mine), None)),
                Some(None) => {}
                Some(label) => {
                    moves.extend(labelled(label).map(|&its| Move(Some(mine), Some(its))))
                }
            }
        }
        moves
            .into_iter()
            .filter_map(|step| Some((step, self.after(at.bag, step)?)))
            .collect()
    }

    /// `None` if a message is lacking.
    fn after(&mut self, bag: Bag, Move(mine, its): Move) -> Option<Result<Bag, Breach>> {
        let Observer { inner, bags, .. } = &mut *self.observer;
        let Some(mine) = mine.map(|it| self.partner.exchange(self.partner.link(it))) else {
            return Some(
                bags.after(bag, inner.exchange(inner.link(its?)))?
                    .map_err(Breach::Overflow),
            );
        };
        let wired = |own: &EventId| self.wiring[usize::from(*own)];
        let mut both = its.map_or_else(Exchange::default, |it| {
            inner.exchange(inner.link(it)).clone()
        });
        both.takes.extend(
            mine.takes
                .iter()
                .map(wired)
                .collect::<Option<Vec<EventId>>>()?,
        );
        both.gives.extend(mine.gives.iter().filter_map(wired));
        let after = bags.after(bag, &both)?.map_err(Breach::Overflow);
        Some(
            mine.gives
                .iter()
                .find(|own| wired(own).is_none())
                .map_or(after, |&own| Err(Breach::Foreign(own))),
        )
    }

    fn turns(&self, Move(mine, its): Move) -> impl Iterator<Item = CompositionStep> + use<> {
        let mine = mine.map(|edge| CompositionStep::Partner(self.partner.graph.step(edge)));
        mine.into_iter()
            .chain(its.map(|edge| CompositionStep::Service(self.observer.inner.graph.step(edge))))
    }

    fn run_to(&self, joint: u32) -> Vec<CompositionStep> {
        let back = std::iter::successors(self.came_by[joint as usize], |&(source, _)| {
            self.came_by[source as usize]
        });
        Vec::from_iter(back)
            .into_iter()
            .rev()
            .flat_map(|(_, step)| self.turns(step))
            .collect()
    }

    fn joint(&self, joint: u32) -> Joint {
        self.came_by.keys()[joint as usize]
    }

    fn breach_by(&self, step: Move, breach: Breach, from: u32) -> Mismatch {
        let who = if step.0.is_some() {
            "The partner can send"
        } else {
            "The partner lets the service send"
        };
        let run = self
            .run_to(from)
            .into_iter()
            .chain(self.turns(step))
            .collect();
        self.breach(breach, who, self.partner.doers(step.0.as_slice()), run)
    }

    fn breach(
        &self,
        breach: Breach,
        who: &str,
        elements: Vec<String>,
        run: Vec<CompositionStep>,
    ) -> Mismatch {
        let (service, bound) = (&self.observer.service, self.observer.bags.bound);
        let message = match breach {
            Breach::Overflow(channel) => format!(
                "{who} {} beyond the bound of {bound}.",
                service.quoted(channel)
            ),
            Breach::Foreign(own) => {
                format!(
                    "{who} {}, which the service does not know.",
                    self.partner.service.quoted(own)
                )
            }
        };
        Mismatch {
            message,
            elements,
            run,
        }
    }

    fn deadlock(&self, joint: u32) -> Mismatch {
        let (
            (own, at),
            Observer {
                inner,
                bags,
                service,
                ..
            },
        ) = (self.joint(joint), &*self.observer);
        let mut message = format!(
            "The two get stuck: the partner {}, and the service {}.",
            self.partner.waiting(own),
            inner.waiting(at.state)
        );
        if at.bag != 0 {
            message += &format!(
                " Nobody takes {}.",
                listed(bags.filled(at.bag).map(|it| service.quoted(it)), "or")
            );
        }
        Mismatch {
            message,
            elements: self.partner.doers(self.partner.graph.edges(own)),
            run: self.run_to(joint),
        }
    }

    fn livelock(&self, joint: u32) -> Mismatch {
        let message = "After this run the two go on forever: they can no longer both finish with no message left.";
        let elements = self
            .partner
            .doers(self.partner.graph.edges(self.joint(joint).0));
        Mismatch {
            message: message.to_owned(),
            elements,
            run: self.run_to(joint),
        }
    }
}

/// The first of `count` vertices with no path to a good one. An edge is its target, then its
/// source.
fn first_unreaching(count: u32, mut edges: Vec<(u32, u32)>, mut good: Vec<u32>) -> Option<u32> {
    edges.sort_unstable();
    let mut reaches = fixedbitset::FixedBitSet::with_capacity(count as usize);
    reaches.extend(good.iter().map(|&it| it as usize));
    while let Some(target) = good.pop() {
        let into = edges[edges.partition_point(|edge| edge.0 < target)..]
            .iter()
            .take_while(|edge| edge.0 == target);
        good.extend(
            into.map(|edge| edge.1)
                .filter(|&source| !reaches.put(source as usize)),
        );
    }
    reaches.zeroes().next().map(|it| it as u32)
}
