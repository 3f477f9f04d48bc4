//! A place in a run, and runs as plain numbers.

use super::{Executor, Guide};
use faultline_base::error::{Error, Result};
use faultline_check::net::{ElementId, State, Step, Transition, TransitionId, Undo};

/// The steps taken so far, and the state that they lead to.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub executor: &'a Executor<'a>,
    pub state: State,
    pub steps: Vec<Step>,
    pub guide: Option<&'a dyn Guide>,
    /// What the last step overwrote.
    pub(super) overwritten: Undo,
}

impl<'a> Executor<'a> {
    pub fn start(&'a self) -> Cursor<'a> {
        Cursor {
            executor: self,
            state: self.net.initial.clone(),
            steps: Vec::new(),
            guide: None,
            overwritten: Undo::new(),
        }
    }

    /// Refuses a step that is of another net, and so could not even be looked up.
    pub(super) fn check(&self, step: &Step) -> Result<()> {
        let branches = |transition: &Transition| {
            transition
                .branching
                .as_ref()
                .map_or(0, |split| split.branches.len())
        };
        let transition = self.net.transitions.get(step.transition);
        let fits = transition.is_some_and(|transition| {
            step.picks
                .iter()
                .all(|&pick| (pick as usize) < branches(transition))
        });
        if fits {
            Ok(())
        } else {
            Err(Error::new("The run is not one of this model."))
        }
    }

    pub fn after(&'a self, steps: &[Step]) -> Result<Cursor<'a>> {
        self.follow(steps, |_| {})
    }

    /// Takes the steps, and shows `visit` the cursor after each.
    pub fn follow(&'a self, steps: &[Step], mut visit: impl FnMut(&Cursor)) -> Result<Cursor<'a>> {
        let mut cursor = self.start();
        for step in steps {
            cursor.take(step.clone())?;
            visit(&cursor);
        }
        Ok(cursor)
    }
}

impl Cursor<'_> {
    /// If the step is not possible, the state stays as it is.
    pub fn take(&mut self, step: Step) -> Result<()> {
        let net = self.executor.net;
        self.overwritten.clear();
        self.executor.check(&step)?;
        if !net.advance(&mut self.state, &step, &mut self.overwritten) {
            return Err(Error::new(format!(
                "Step {} of the run is not possible.",
                self.steps.len() + 1
            )));
        }
        self.steps.push(step);
        Ok(())
    }

    pub(super) fn can_fire(&self, id: TransitionId) -> bool {
        let (net, transition) = (self.executor.net, &self.executor.net.transitions[id]);
        net.is_ready(transition, &self.state)
            && net
                .each_picks(
                    transition,
                    &self.state,
                    |_| std::ops::ControlFlow::Break(()),
                )
                .is_break()
    }

    /// The transitions that involve the element, and can fire.
    pub fn possible_at(&self, element: ElementId) -> impl Iterator<Item = TransitionId> + '_ {
        let all = self.executor.parts[element].transitions.iter().copied();
        all.filter(|&id| self.can_fire(id))
    }

    pub(super) fn enabled(&self) -> impl Iterator<Item = TransitionId> + '_ {
        self.executor
            .net
            .transitions
            .indices()
            .filter(|&id| self.can_fire(id))
    }
}

/// A step as numbers: its transition, how many picks it has, and those. A run is its steps' numbers
/// in a row. They mean something only to the same net, so they are for passing to and from the page
/// and never for storing.
pub fn encode(step: &Step) -> Vec<u32> {
    [
        &[step.transition.raw(), step.picks.len() as u32],
        step.picks.as_slice(),
    ]
    .concat()
}

pub fn decode(mut code: &[u32]) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    while !code.is_empty() {
        let cut_off = || Error::new("The run is cut off.");
        let (&[transition, count], rest) = code.split_first_chunk().ok_or_else(cut_off)?;
        let (picks, rest) = rest.split_at_checked(count as usize).ok_or_else(cut_off)?;
        steps.push(Step {
            transition: TransitionId::from_raw(transition),
            picks: picks.to_vec(),
        });
        code = rest;
    }
    Ok(steps)
}
