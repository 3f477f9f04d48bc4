//! What a set of runs reaches, and more runs that reach the rest.

use super::{Cursor, Decisions, Executor};
use faultline_base::error::{Error, Result};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind, Label, Phase, Step, TransitionId};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

/// How far a run that cannot finish is played on, to show where it gets stuck.
const TAIL_STEPS: usize = 200;

pub struct Cover {
    pub runs: Vec<Vec<Step>>,
    /// What is neither known nor reached by the runs.
    pub missed: Vec<ElementId>,
    /// Why a search was cut short. Without it, no run at all reaches what is missed.
    pub limit: Option<Error>,
}

impl<'a> Executor<'a> {
    /// The nodes and flows.
    pub fn coverable(&self) -> impl Iterator<Item = ElementId> + '_ {
        let is_passive = |element| {
            matches!(
                self.kind(element),
                ElementKind::Pool | ElementKind::Lane | ElementKind::Variable
            )
        };
        self.net
            .elements
            .indices()
            .filter(move |&element| !is_passive(element))
    }

    pub fn uncovered(&self, reached: &[ElementId]) -> Vec<ElementId> {
        let reached: FxHashSet<&ElementId> = reached.iter().collect();
        self.coverable()
            .filter(|element| !reached.contains(element))
            .collect()
    }

    /// The distinct nodes and flows that a run touches.
    pub fn reached(&self, run: &[Step]) -> Vec<ElementId> {
        let mut elements: Vec<ElementId> = run.iter().flat_map(|step| self.touched(step)).collect();
        let marked = self
            .net
            .places
            .iter()
            .zip(&self.net.initial)
            .filter(|(_, tokens)| **tokens > 0 && !run.is_empty());
        elements.extend(
            marked
                .map(|(place, _)| place.element)
                .filter(|&element| self.kind(element) == ElementKind::Place),
        );
        elements.retain(|&element| {
            !matches!(
                self.kind(element),
                ElementKind::Variable | ElementKind::Pool
            )
        });
        elements.sort_unstable();
        elements.dedup();
        elements
    }

    /// Runs that reach the elements other than the `known`. Each goes greedily from one new element
    /// to the nearest next, and none is left that the others make needless. The smallest such set
    /// is NP-hard to find.
    pub fn cover(&'a self, known: &[ElementId], budget: &Budget) -> Cover {
        let mut wanted = index_vec![false; self.net.elements.len()];
        for element in self.uncovered(known) {
            wanted[element] = true;
        }
        let (mut runs, mut limit) = (Vec::new(), None);
        while limit.is_none() {
            let mut cursor = self.start();
            limit = cursor.gather(&mut wanted, budget).err();
            if cursor.steps.is_empty() {
                break;
            }
            runs.push(cursor.steps);
        }
        let all: Vec<ElementId> = runs
            .iter()
            .flat_map(|run| self.reached(run))
            .chain(known.iter().copied())
            .collect();
        let mut visits: IndexVec<ElementId, u32> = index_vec![0; self.net.elements.len()];
        for &element in &all {
            visits[element] += 1;
        }
        runs.retain(|run| {
            let reached = self.reached(run);
            let is_needed = reached.iter().any(|&element| visits[element] == 1);
            if !is_needed {
                for element in reached {
                    visits[element] -= 1;
                }
            }
            is_needed
        });
        Cover {
            runs,
            missed: self.uncovered(&all),
            limit,
        }
    }
}

impl<'a> Executor<'a> {
    /// A run to each node at which some values take no path, and at which none of the `known` runs
    /// gets stuck so.
    pub fn runs_into_gaps(&'a self, known: &[Vec<Step>], budget: &Budget) -> Vec<Vec<Step>> {
        let stalled = |label: &Label| (label.phase == Phase::Stall).then_some(label.element);
        let shown = known
            .iter()
            .flatten()
            .filter_map(|step| stalled(self.net.label(step)));
        let mut shown = FxHashSet::from_iter(shown);
        let mut runs = Vec::new();
        for (id, transition) in self.net.transitions.iter_enumerated() {
            if let Some(node) = stalled(&transition.label).filter(|node| !shown.contains(node))
                && let Ok(Some(run)) =
                    self.start()
                        .way_to(&[id], &|element| element == node, budget)
            {
                shown.insert(node);
                runs.push(run);
            }
        }
        runs
    }
}

impl Cursor<'_> {
    /// Visits wanted elements while it can, and then ends the run. Takes no step if it can reach
    /// none.
    fn gather(&mut self, wanted: &mut IndexVec<ElementId, bool>, budget: &Budget) -> Result<()> {
        let ids: Vec<TransitionId> = self.executor.net.transitions.indices().collect();
        while let Some(steps) = self.way_to(&ids, &|element| wanted[element], budget)? {
            for step in steps {
                for element in self.executor.touched(&step) {
                    wanted[element] = false;
                }
                self.take(step)?;
            }
        }
        if self.steps.is_empty() {
            return Ok(());
        }
        match self.way_to_finish(budget)? {
            Some(steps) => steps.into_iter().try_for_each(|step| self.take(step)),
            None => self
                .run(&mut Decisions::default(), None, &[], TAIL_STEPS)
                .map(drop),
        }
    }
}
