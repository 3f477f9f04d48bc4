//! Questions about what can still happen from a state.

use super::{cannot_reach, endings};
use crate::engine::{Bounded, Budget, Limit, Space, StateSet, StepSummary, search_widest};
use crate::net::{Guard, Net, State, Step};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// A short run from the explorer's state.
    Run(Vec<Step>),
    Never,
    /// The search was cut short, for this reason.
    Unknown(String),
}

/// Searches once, and answers any number of questions.
pub struct Explorer {
    net: Rc<Net>,
    searched: Bounded<Searched>,
}

struct Searched {
    space: Box<dyn Space>,
    limit: Option<Limit>,
    doomed: Option<StateSet>,
}

impl Explorer {
    pub fn new(net: &Rc<Net>, from: &State, budget: &Budget) -> Self {
        let searched =
            search_widest(net, from, budget, |_| Ok(())).map(|(space, (), limit)| Searched {
                space,
                limit,
                doomed: None,
            });
        Self {
            net: net.clone(),
            searched,
        }
    }

    /// Why not every state was seen, if that is so.
    pub fn limit(&self) -> Option<String> {
        self.searched
            .as_ref()
            .map_or_else(|&limit| Some(limit), |it| it.limit)
            .map(|limit| limit.reason(&self.net))
    }

    pub fn reach(&mut self, goal: &Guard) -> Reach {
        self.run_to(|space| space.select(space.all(), goal))
    }

    /// The steps that some run takes. With a [`Explorer::limit`], there may be more.
    pub fn possible(&mut self) -> StepSummary {
        let steps = self
            .searched
            .as_mut()
            .ok()
            .and_then(|it| it.space.steps_between(it.space.all(), it.space.all()).ok());
        steps.unwrap_or_else(|| StepSummary::none(&self.net))
    }

    /// Whether it is certain that no run finishes from this state, which the explorer's state must
    /// lead to.
    pub fn is_doomed(&mut self, state: &State) -> bool {
        let Ok(Searched { space, doomed, .. }) = &mut self.searched else {
            return false;
        };
        if doomed.is_none() {
            *doomed = endings(&mut **space)
                .and_then(|(finished, _)| cannot_reach(&mut **space, finished))
                .ok();
        }
        doomed.is_some_and(|doomed| space.contains(doomed, state))
    }

    fn run_to(&mut self, goal: impl FnOnce(&mut dyn Space) -> Bounded<StateSet>) -> Reach {
        let answer = self.searched.as_mut().map_err(|limit| *limit).and_then(
            |Searched { space, limit, .. }| {
                let goal = goal(&mut **space)?;
                space.run_to(goal)?.map_or_else(
                    || limit.map_or(Ok(Reach::Never), Err),
                    |run| Ok(Reach::Run(run)),
                )
            },
        );
        answer.unwrap_or_else(|limit| Reach::Unknown(limit.reason(&self.net)))
    }
}
