//! Running without the user: to the next choice, or at random.

use super::{Cursor, Decisions, Move};
use fastrand::Rng;
use faultline_base::error::Result;
use faultline_check::net::{ElementId, Step};
use serde::Serialize;

/// Why an automatic run stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Halt {
    /// No step is possible.
    End,
    Choice,
    /// At the element with this id.
    Breakpoint(String),
    Limit,
}

impl Cursor<'_> {
    /// Takes up to `limit` steps. With a seed it makes the choices itself, and the same ones on
    /// every machine.
    pub fn run(
        &mut self,
        decisions: &mut Decisions,
        seed: Option<u32>,
        breakpoints: &[ElementId],
        limit: usize,
    ) -> Result<Halt> {
        let mut random = seed.map(|seed| Rng::with_seed(seed.into()));
        for _ in 0..limit {
            let moves = self.moves(decisions);
            let step = match &mut random {
                Some(random) => any_step(&moves, random),
                None => self.next_in_turn(&moves),
            };
            let Some(step) = step else {
                return Ok(if self.enabled().next().is_some() {
                    Halt::Choice
                } else {
                    Halt::End
                });
            };
            if let Some(halt) = self.take_watching(step, decisions, breakpoints)? {
                return Ok(halt);
            }
        }
        Ok(Halt::Limit)
    }

    /// Takes the step and drops the decisions that it settles. It reaches a breakpoint on a flow by
    /// putting a token or a message there, and one on a node by letting it fire.
    pub fn take_watching(
        &mut self,
        step: Step,
        decisions: &mut Decisions,
        breakpoints: &[ElementId],
    ) -> Result<Option<Halt>> {
        let executor = self.executor;
        let label = executor.net.label(&step);
        let mut watched = breakpoints.to_vec();
        watched.retain(|&element| {
            if executor.is_passed_through(element) {
                executor.brings(&step, element)
            } else {
                label.completes.contains(&element) || !self.is_offered(element)
            }
        });
        self.take(step)?;
        *decisions = self.pending(decisions);
        let reached = watched.into_iter().find(|&element| {
            (executor.is_passed_through(element) || self.is_offered(element))
                && self.stops_at(element)
        });
        Ok(reached.map(|element| Halt::Breakpoint(executor.id(element))))
    }

    /// The breakpoint that a run meets before its first step, such as one on a start event.
    pub fn breakpoint_at_start(&self, breakpoints: &[ElementId]) -> Option<Halt> {
        let reached = breakpoints.iter().find(|&&element| {
            self.steps.is_empty() && self.is_at(element) && self.stops_at(element)
        })?;
        Some(Halt::Breakpoint(self.executor.id(*reached)))
    }

    fn stops_at(&self, breakpoint: ElementId) -> bool {
        self.guide
            .is_none_or(|guide| guide.stops_at(self, breakpoint))
    }

    /// A move that needs no decision. They take turns, so that an endless loop does not starve the
    /// other branches.
    fn next_in_turn(&self, moves: &[Move]) -> Option<Step> {
        let last = self.steps.last().map(|step| step.transition);
        let automatic = moves.iter().filter(|offer| !offer.is_choice);
        automatic
            .min_by_key(|offer| Some(offer.step.transition) <= last)
            .map(|offer| offer.step.clone())
    }
}

fn any_step(moves: &[Move], random: &mut Rng) -> Option<Step> {
    let possible: Vec<&Move> = moves
        .iter()
        .filter(|offer| !offer.is_ruled_out)
        .filter(|offer| offer.is_complete || offer.open_branches().next().is_some())
        .collect();
    // As `u32`, because the draws for `usize` differ between the page and the command line.
    let chosen = possible.get(random.u32(..possible.len().max(1) as u32) as usize)?;
    loop {
        let step = chosen.with(chosen.open_branches().filter(|_| random.bool()));
        if chosen.is_complete || !step.picks.is_empty() {
            return Some(step);
        }
    }
}
