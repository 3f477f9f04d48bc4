//! Questions about what can still happen. An `Err` means that a limit cut the search short.

use super::{Cursor, Decisions, Ending, branch_flows};
use faultline_base::error::{Error, Result};
use faultline_base::text::{capitalized, counted, listed};
use faultline_check::engine::{Bounded, Budget, Space, StateSet, Want, search};
use faultline_check::net::{ElementId, ElementKind, Guard, Phase, Step, TransitionId};

/// How many waiting elements the end of a stuck run explains.
const MOST_REASONS: usize = 3;

/// A sentence for the user, and the steps that it speaks of.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub message: String,
    pub steps: Vec<Step>,
    /// The steps lead there from the start, because this run cannot go on to it. There may be none.
    pub is_from_start: bool,
}

impl Found {
    fn nothing(message: String) -> Self {
        Self {
            message,
            ..Self::default()
        }
    }
}

impl Cursor<'_> {
    /// A short run into the goal. The search widens only until it finds one.
    fn reach(
        &self,
        goal: impl Fn(&mut dyn Space) -> Bounded<StateSet>,
        budget: &Budget,
    ) -> Result<Option<Vec<Step>>> {
        let mut run = None;
        let searched = search(
            self.executor.searched_net(),
            &self.state,
            budget,
            |mut space| {
                let goal = goal(&mut *space)?;
                run = space.run_to(goal)?;
                Ok(if run.is_some() {
                    Want::Nothing
                } else {
                    Want::Anything
                })
            },
        );
        searched
            .map(|()| run)
            .map_err(|limit| Error::new(limit.reason(self.executor.net)))
    }

    pub(super) fn way_into(&self, goal: &Guard, budget: &Budget) -> Result<Option<Vec<Step>>> {
        if goal.holds(self.executor.net, &self.state) {
            return Ok(Some(Vec::new()));
        }
        if goal.is_false() {
            Ok(None)
        } else {
            self.reach(|space| space.select(space.all(), goal), budget)
        }
    }

    pub(super) fn way_to_finish(&self, budget: &Budget) -> Result<Option<Vec<Step>>> {
        let at_rest = self.executor.net.at_rest();
        self.reach(
            |space| {
                space
                    .terminal()
                    .and_then(|terminal| space.select(terminal, &at_rest))
            },
            budget,
        )
    }

    pub fn can_finish(&self, budget: &Budget) -> Result<bool> {
        Ok(self.way_to_finish(budget)?.is_some())
    }

    /// A step of this transition that is possible now and touches a wanted element.
    pub(super) fn step_touching(
        &self,
        id: TransitionId,
        wanted: &dyn Fn(ElementId) -> bool,
    ) -> Option<Step> {
        if !self.can_fire(id) {
            return None;
        }
        let found = self.under(id, &Decisions::default());
        let all_wanted = found.with(
            found
                .open_branches()
                .filter(|&index| wanted(found.branches[index as usize].flow)),
        );
        let steps = [all_wanted, found.with(found.open_branches().take(1))];
        steps.into_iter().find(|step| {
            (found.is_complete || !step.picks.is_empty()) && self.executor.touched(step).any(wanted)
        })
    }

    /// A short run whose last step is of one of these transitions and touches a wanted element.
    pub(super) fn way_to(
        &self,
        ids: &[TransitionId],
        wanted: &dyn Fn(ElementId) -> bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Step>>> {
        let last = |cursor: &Cursor| ids.iter().find_map(|&id| cursor.step_touching(id, wanted));
        if let Some(step) = last(self) {
            return Ok(Some(vec![step]));
        }
        let goal = Guard::any(ids.iter().map(|&id| self.touching(id, wanted)));
        let Some(mut steps) = self.way_into(&goal, budget)? else {
            return Ok(None);
        };
        let mut there = Cursor {
            steps: Vec::new(),
            state: self.state.clone(),
            ..self.executor.start()
        };
        for step in &steps {
            there.take(step.clone())?;
        }
        steps.extend(last(&there));
        Ok(Some(steps))
    }

    /// Holds where [`Self::step_touching`] finds a step.
    fn touching(&self, id: TransitionId, wanted: &dyn Fn(ElementId) -> bool) -> Guard {
        let (net, transition) = (self.executor.net, &self.executor.net.transitions[id]);
        if super::involved(&transition.label).any(wanted) {
            return transition.enabling();
        }
        let conditions = transition
            .branching
            .iter()
            .flat_map(|branching| &branching.branches)
            .map(|branch| &branch.when);
        let default = !Guard::any(conditions.clone().flatten().cloned());
        let picked = conditions
            .map(|when| when.clone().unwrap_or_default())
            .chain([default]);
        let useful = branch_flows(net, transition)
            .zip(picked)
            .filter(|(flow, _)| wanted(*flow))
            .map(|(_, when)| when);
        Guard::any(useful).and(transition.enabling())
    }

    /// The transitions that can fire the node, or give the flow a token or a message.
    fn arrivals(&self, element: ElementId) -> Vec<TransitionId> {
        let executor = self.executor;
        let all = executor.parts[element].transitions.iter().copied();
        all.filter(|&id| executor.can_bring(&executor.net.transitions[id].label, element))
            .collect()
    }

    /// Holds where one step can give the flow or place a token or a message.
    pub(super) fn about_to_get(&self, element: ElementId) -> Guard {
        Guard::any(
            self.arrivals(element)
                .into_iter()
                .map(|id| self.touching(id, &|other| other == element)),
        )
    }

    /// A short run after which the node can fire, or the flow has just been given a token or a
    /// message.
    fn way_to_element(&self, element: ElementId, budget: &Budget) -> Result<Option<Vec<Step>>> {
        let mut way = self.way_to(&self.arrivals(element), &|other| other == element, budget)?;
        if let Some(steps) = way
            .as_mut()
            .filter(|_| !self.executor.is_passed_through(element))
        {
            steps.pop();
        }
        Ok(way)
    }

    /// Whether the element holds a token or a message, or is a node that can fire.
    pub(super) fn is_at(&self, element: ElementId) -> bool {
        self.held(element) > 0 || !self.executor.is_connection(element) && self.is_offered(element)
    }

    /// After how many steps this run last arrived at the element.
    fn last_visit(&self, element: ElementId) -> Result<Option<usize>> {
        let mut was_there = self.executor.start().is_at(element);
        let mut visit = was_there.then_some(0);
        self.executor.follow(&self.steps, |cursor| {
            let is_there = cursor.is_at(element);
            if is_there && !was_there {
                visit = Some(cursor.steps.len());
            }
            was_there = is_there;
        })?;
        Ok(visit)
    }

    /// Finds a run to the element: on from here, else back to where this run was at it, else anew
    /// from the start.
    pub fn go_to(&self, element: ElementId, budget: &Budget) -> Result<Found> {
        let name = self.executor.phrase(element);
        if self.is_at(element) {
            return Ok(Found::nothing(format!("The run is at {name} already.")));
        }
        let visit = self.last_visit(element)?;
        match self.way_to_element(element, budget) {
            Ok(Some(steps)) => {
                let message = format!("It took {} to reach {name}.", counted(steps.len(), "step"));
                return Ok(Found {
                    message,
                    steps,
                    is_from_start: false,
                });
            }
            Err(limit) if visit.is_none() => return Err(limit),
            _ => {}
        }
        if let Some(taken) = visit {
            let message = format!(
                "The run has passed {name}, so it went back {}.",
                counted(self.steps.len() - taken, "step")
            );
            return Ok(Found {
                message,
                steps: self.steps[..taken].to_vec(),
                is_from_start: true,
            });
        }
        let anew = if self.steps.is_empty() {
            None
        } else {
            self.executor.start().way_to_element(element, budget)?
        };
        let Some(steps) = anew else {
            return Ok(Found::nothing(format!("No run reaches {name}.")));
        };
        let message = format!(
            "The run could no longer reach {name}, so here is another that does. The first is \
             kept as a branch."
        );
        Ok(Found {
            message,
            steps,
            is_from_start: true,
        })
    }

    /// Runs a call activity or a subprocess to its end, by a short way.
    pub fn step_over(&self, scope: ElementId, budget: &Budget) -> Result<Found> {
        let (executor, name) = (self.executor, capitalized(self.executor.phrase(scope)));
        if self.held(scope) == 0 && !self.is_offered(scope) {
            return Ok(Found::nothing(format!("{name} cannot start now.")));
        }
        let mut ends = executor.parts[scope].transitions.clone();
        ends.retain(|&id| executor.net.transitions[id].label.phase == Phase::Finish);
        let Some(mut steps) = self.way_to(&ends, &|other| other == scope, budget)? else {
            return Ok(Found::nothing(format!(
                "{name} cannot come to its end. Step into it to see why."
            )));
        };
        // Which conditional flows leave it is the user's choice.
        steps.pop_if(|step| {
            executor.net.transitions[step.transition]
                .branching
                .is_some()
        });
        Ok(Found {
            message: format!("{name} ran in {}.", counted(steps.len(), "step")),
            steps,
            is_from_start: false,
        })
    }

    /// The message flows that hold a message.
    pub fn unread(&self) -> Vec<ElementId> {
        let elements = self.executor.net.elements.indices();
        elements
            .filter(|&flow| {
                self.executor.kind(flow) == ElementKind::MessageFlow && self.held(flow) > 0
            })
            .collect()
    }

    /// Why a run that has no step left is stuck, or what it leaves behind.
    pub fn end_reason(&self) -> String {
        let vocabulary = &self.executor.net.notation.vocabulary;
        if self.ending() == Ending::Stuck {
            let nodes = self.waiting_nodes().into_iter().take(MOST_REASONS);
            let reasons = nodes
                .map(|node| self.lack(node))
                .collect::<Vec<_>>()
                .join(" ");
            return match vocabulary.stuck {
                Some(sentence) if reasons.is_empty() => sentence.to_owned(),
                _ => reasons,
            };
        }
        match &self.unread()[..] {
            [] => vocabulary.finished.to_owned(),
            flows => format!(
                "Nobody received {}.",
                listed(flows.iter().map(|&flow| self.executor.phrase(flow)), "or")
            ),
        }
    }
}
