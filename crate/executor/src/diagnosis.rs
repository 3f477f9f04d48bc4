//! "Why is this waiting?": where an element stands in a run, and what can still come. `why` puts
//! that into words.

use super::{Cursor, Status};
use faultline_base::error::{Error, Result};
use faultline_check::analysis::{Lack, held, lacks};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind, Guard, Phase, Role, Transition};
use indexmap::IndexMap;

/// Each need takes a search, so a wide join has only its first few looked into.
const MOST_NEEDS: usize = 8;

/// Steps are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The node can fire now.
    CanGo,
    /// The node has a token or is listening, and lacks something.
    Waits,
    NotReached,
    Done {
        step: usize,
    },
    /// The source of the flow chose others, or the activity was skipped.
    NotChosen {
        step: usize,
    },
    /// Another event came first at an event-based gateway.
    LostRace {
        step: usize,
    },
    Interrupted {
        step: usize,
    },
}

/// Whether something can still happen in a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// There is a way of so many steps.
    In(usize),
    Never,
    Unknown(Error),
}

/// A token, a message or a throw that a node lacks.
#[derive(Clone, Debug)]
pub struct Need {
    /// The flow, message flow or place that would hold it. For a throw, the catching event itself.
    pub holder: ElementId,
    pub prospect: Prospect,
    goal: Guard,
}

#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub standing: Standing,
    /// That the node can fire, or that the flow or place gets a token or a message.
    pub prospect: Prospect,
    /// Only where a node that is not done can never go: one need may be a click away while another
    /// cannot come.
    pub needs: Vec<Need>,
    /// How many steps were taken when the first hopeless need, or else the element, went out of
    /// reach.
    pub lost_at: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn diagnose(&self, element: ElementId, budget: &Budget) -> Diagnosis {
        let executor = self.executor;
        let is_node = !executor.is_passed_through(element);
        if is_node && self.is_offered(element) {
            return Diagnosis {
                standing: Standing::CanGo,
                prospect: Prospect::In(0),
                needs: Vec::new(),
                lost_at: None,
            };
        }
        let past = self.past(element);
        let waits = is_node && self.waits(element, past);
        let ways = if is_node {
            self.ways(element, waits)
        } else {
            Vec::new()
        };
        let goal = if is_node {
            Guard::any(ways.iter().map(|way| way.enabling()))
        } else {
            self.about_to_get(element)
        };
        let prospect = match self.prospect(&goal, budget) {
            Prospect::In(steps) if !is_node => Prospect::In(steps + 1),
            prospect => prospect,
        };
        let standing = if waits { Standing::Waits } else { past };
        let (mut needs, mut lost_at) = (Vec::new(), None);
        if prospect == Prospect::Never && matches!(standing, Standing::Waits | Standing::NotReached)
        {
            let judged = |(holder, goal)| Need {
                holder,
                prospect: self.prospect(&goal, budget),
                goal,
            };
            needs.extend(
                self.needs(element, &ways)
                    .into_iter()
                    .take(MOST_NEEDS)
                    .map(judged),
            );
            let hopeless = needs
                .iter()
                .find(|need| waits && need.prospect == Prospect::Never);
            lost_at = self
                .lost_at(hopeless.map_or(&goal, |need| &need.goal), budget)
                .ok();
        }
        Diagnosis {
            standing,
            prospect,
            needs,
            lost_at,
        }
    }

    /// The last thing that the run did with the element.
    fn past(&self, element: ElementId) -> Standing {
        let executor = self.executor;
        let Some((step, status)) = self.last_settled(element) else {
            return Standing::NotReached;
        };
        let label = executor.net.label(&self.steps[step - 1]);
        let flows = std::iter::once(&element).chain(&executor.parts[element].incoming);
        let decider = flows
            .filter_map(|&flow| executor.source(flow))
            .find(|source| label.completes.contains(source));
        match decider.map(|node| executor.kind(node)) {
            _ if status == Status::Enabled => Standing::Done { step },
            _ if label.element == element && label.phase == Phase::Skip => {
                Standing::NotChosen { step }
            }
            Some(ElementKind::EventGateway) => Standing::LostRace { step },
            Some(_) if executor.is_connection(element) => Standing::NotChosen { step },
            _ => Standing::Interrupted { step },
        }
    }

    /// An event that listens with no token of its own counts as done once it has happened.
    fn waits(&self, node: ElementId, past: Standing) -> bool {
        let (executor, net) = (self.executor, self.executor.net);
        let mut sources = executor.parts[node]
            .incoming
            .iter()
            .filter_map(|&flow| executor.source(flow));
        let is_in_race = sources.any(|source| {
            executor.kind(source) == ElementKind::EventGateway && self.has_token_at(source)
        });
        let is_message = |lack: &Lack| match *lack {
            Lack::Missing(place) | Lack::Queued(place) => net.places[place].role == Role::Message,
            _ => false,
        };
        let listens = |way: &&Transition| {
            let lacks = lacks(net, &self.state, way);
            !lacks.is_empty() && lacks.iter().all(is_message)
        };
        self.has_token_at(node)
            || is_in_race
            || past == Standing::NotReached && self.ways(node, false).iter().any(listens)
    }

    pub(super) fn has_token_for(&self, transition: &Transition) -> bool {
        !held(self.executor.net, &self.state, transition).is_empty()
    }

    /// The node's transitions. Of one that waits, they are those for the token that it has, if any
    /// is.
    pub(super) fn ways(&self, node: ElementId, waits: bool) -> Vec<&'a Transition> {
        let executor = self.executor;
        let mut ways = Vec::from_iter(
            executor.parts[node]
                .transitions
                .iter()
                .map(|&id| &executor.net.transitions[id]),
        );
        if waits && ways.iter().any(|way| self.has_token_for(way)) {
            ways.retain(|way| self.has_token_for(way));
        }
        ways
    }

    /// The holders that these transitions would take from and cannot, each with the guard that it
    /// has enough.
    pub(super) fn needs(
        &self,
        node: ElementId,
        ways: &[&Transition],
    ) -> IndexMap<ElementId, Guard> {
        let mut needs: IndexMap<ElementId, Vec<Guard>> = IndexMap::new();
        for &(id, count) in ways
            .iter()
            .flat_map(|way| &way.takes)
            .filter(|&&(id, count)| self.state[id] < count)
        {
            let place = &self.executor.net.places[id];
            let is_throw = place.role == Role::Inside
                && place.element == node
                && self.executor.kind(node).is_event();
            if is_throw || matches!(place.role, Role::Flow | Role::Message) {
                needs
                    .entry(place.element)
                    .or_default()
                    .push(Guard::at_least(id, count));
            }
        }
        needs
            .into_iter()
            .map(|(holder, guards)| (holder, Guard::any(guards)))
            .collect()
    }

    fn prospect(&self, goal: &Guard, budget: &Budget) -> Prospect {
        match self.way_into(goal, budget) {
            Ok(Some(steps)) => Prospect::In(steps.len()),
            Ok(None) => Prospect::Never,
            Err(limit) => Prospect::Unknown(limit),
        }
    }

    /// For a goal that is out of reach now. What is lost stays lost, so bisection finds the step.
    fn lost_at(&self, goal: &Guard, budget: &Budget) -> Result<usize> {
        let (mut low, mut high) = (0, self.steps.len());
        while low < high {
            let middle = low.midpoint(high);
            match self
                .executor
                .after(&self.steps[..middle])?
                .way_into(goal, budget)?
            {
                Some(_) => low = middle + 1,
                None => high = middle,
            }
        }
        Ok(high)
    }
}
