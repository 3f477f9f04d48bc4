//! The searches on one service, each made when it is first needed.

use super::graph::{KnowledgeGraph, Offer};
use super::inner::{ATTEMPTS, Inner};
use super::interface::Service;
use super::knowledge::{Observer, Situation};
use super::lean::{self, Doubt};
use super::termination::{Edges, Ending, remove_endless};
use super::{Goal, MAX_BOUND, Requirements};
use faultline_base::{Error, Result};
use faultline_check::analysis::Outcome;
use faultline_check::engine::{Bounded, Budget, Limit};
use std::rc::Rc;

pub struct ServiceAnalysis {
    pub service: Rc<Service>,
    pub requirements: Requirements,
    pub(super) budget: Budget,
    pub(super) observer: Observer,
    /// Which of the attempts at the inner graph the observer has.
    attempt: usize,
    strategy: Option<Bounded<Option<Strategy>>>,
    guideline: Option<Bounded<Rc<KnowledgeGraph>>>,
    /// The five checks of the service by itself, where its inner graph is too large to tell.
    pub(super) ordinary: Option<[Outcome; 5]>,
}

/// One partner: a graph, or the part of it that is used.
#[derive(Clone)]
pub struct Strategy {
    pub graph: Rc<KnowledgeGraph>,
    /// Where this is there, the graph is the whole guideline.
    pub used: Option<Rc<Edges>>,
}

impl ServiceAnalysis {
    pub fn new(service: Service, requirements: Requirements, budget: &Budget) -> Result<Self> {
        if !(1..=MAX_BOUND).contains(&requirements.bound) {
            return Err(Error::new(format!(
                "The bound must be from 1 to {MAX_BOUND}, not {}.",
                requirements.bound
            )));
        }
        let inner = Rc::new(Inner::explore(
            &Rc::new(service.without_silent_replicas()),
            ATTEMPTS[0],
            budget,
        ));
        Ok(Self::over(&inner, 0, requirements, budget))
    }

    fn over(
        inner: &Rc<Inner>,
        attempt: usize,
        requirements: Requirements,
        budget: &Budget,
    ) -> Self {
        let (service, observer) = (
            inner.service.clone(),
            Observer::new(inner, requirements, budget),
        );
        Self {
            service,
            requirements,
            budget: budget.clone(),
            observer,
            attempt,
            strategy: None,
            guideline: None,
            ordinary: None,
        }
    }

    /// The same service with the other goal.
    pub(super) fn terminating(&self) -> Self {
        Self::over(
            &self.observer.inner,
            self.attempt,
            Requirements {
                goal: Goal::Terminating,
                ..self.requirements
            },
            &self.budget,
        )
    }

    /// Whether termination would ask more than the goal does. Without a loop in the service it
    /// cannot.
    pub(super) fn goals_differ(&self) -> bool {
        self.requirements.goal == Goal::DeadlockFree && !self.observer.inner.is_acyclic()
    }

    /// Repeats a search on more of the inner graph for as long as the states that were left out
    /// stand in its way.
    pub(super) fn deepening<T>(
        &mut self,
        mut search: impl FnMut(&mut Self) -> Bounded<T>,
    ) -> Bounded<T> {
        loop {
            match search(self) {
                Err(limit)
                    if self.observer.inner.can_pass(limit) && self.attempt + 1 < ATTEMPTS.len() =>
                {
                    let inner =
                        Inner::explore(&self.service, ATTEMPTS[self.attempt + 1], &self.budget);
                    let deeper = Self::over(
                        &Rc::new(inner),
                        self.attempt + 1,
                        self.requirements,
                        &self.budget,
                    );
                    *self = Self {
                        ordinary: self.ordinary.take(),
                        ..deeper
                    };
                }
                outcome => return outcome,
            }
        }
    }

    /// A small partner, or `None` if the service is not controllable.
    pub(super) fn strategy(&mut self) -> Bounded<Option<Strategy>> {
        if self.strategy.is_none() {
            self.strategy = Some(self.deepening(Self::strategy_here));
        }
        self.strategy.clone().unwrap_or(Ok(None))
    }

    /// [`Self::strategy`] on the inner graph as it is.
    pub(super) fn strategy_here(&mut self) -> Bounded<Option<Strategy>> {
        self.observer
            .first()
            .map_or(Ok(None), |root| find_strategy(&mut self.observer, root))
    }

    /// With its false nodes still in it.
    pub(super) fn whole(&mut self) -> Bounded<Rc<KnowledgeGraph>> {
        if let Some(Ok(Some(Strategy {
            graph,
            used: Some(_),
        }))) = &self.strategy
        {
            return Ok(graph.clone());
        }
        if self.guideline.is_none() {
            self.guideline = Some(self.deepening(|study| study.graph(Offer::All).map(Rc::new)));
        }
        self.guideline.clone().unwrap_or(Err(Limit::Effort))
    }

    pub(super) fn graph(&mut self, offer: Offer) -> Bounded<KnowledgeGraph> {
        let Ok(root) = self.observer.first() else {
            return Ok(KnowledgeGraph::default());
        };
        Ok(build(&mut self.observer, root, offer)?.0)
    }

    /// A sentence on why a search ended early.
    pub(super) fn reason(&self, limit: Limit) -> String {
        match limit {
            Limit::Memory(bytes) if self.observer.inner.limit() != Some(limit) => {
                format!(
                    "The guideline is too large to build within {} MB of memory.",
                    bytes >> 20
                )
            }
            _ => limit.reason(&self.service.net),
        }
    }
}

fn must_terminate(observer: &Observer) -> bool {
    observer.goal == Goal::Terminating && !observer.inner.is_acyclic()
}

/// A graph that is exact wherever it survives, with the edges that termination uses if that had to
/// be checked.
fn build(
    observer: &mut Observer,
    root: Situation,
    offer: Offer,
) -> Bounded<(KnowledgeGraph, Edges)> {
    let mut graph = KnowledgeGraph::build(observer, root, offer)?;
    let checks = must_terminate(observer) && offer == Offer::All;
    let used = if checks {
        remove_endless(&mut graph, observer, Ending::Rests)?.edges
    } else {
        Edges::default()
    };
    let is_doubtful = |&node: &u32| observer.is_doubtful(graph.nodes.get(node));
    match observer.inner.limit() {
        Some(limit) if graph.survivors().iter().any(is_doubtful) => Err(limit),
        _ => Ok((graph, used)),
    }
}

/// A partner that knows at first that the service is in this situation.
pub fn find_strategy(observer: &mut Observer, root: Situation) -> Bounded<Option<Strategy>> {
    let mut lean = lean::search(observer, root, Doubt::Fails)?;
    if !lean.root_survives() {
        let Some(limit) = observer.inner.limit() else {
            return Ok(None);
        };
        return if lean::search(observer, root, Doubt::Passes)?.root_survives() {
            Err(limit)
        } else {
            Ok(None)
        };
    }
    if must_terminate(observer) {
        remove_endless(&mut lean, observer, Ending::Rests)?;
    }
    if lean.root_survives() {
        return Ok(Some(Strategy {
            graph: Rc::new(lean),
            used: None,
        }));
    }
    let (whole, used) = build(observer, root, Offer::All)?;
    Ok(whole.root_survives().then(|| Strategy {
        graph: Rc::new(whole),
        used: Some(Rc::new(used)),
    }))
}

impl Strategy {
    pub fn edges(&self, node: u32) -> impl Iterator<Item = (super::EventId, u32)> + '_ {
        self.graph.edges(node).filter(move |&(event, _)| {
            self.used
                .as_ref()
                .is_none_or(|it| it.contains(&(node, event)))
        })
    }
}
