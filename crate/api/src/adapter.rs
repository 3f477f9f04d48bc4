//! An adapter for services of any kind, and the check of all of them together.

use super::Session;
use faultline_base::Result;
use faultline_check::analysis;
use faultline_check::analysis::{Check, Outcome};
use faultline_check::engine::Budget;
use faultline_nets::adapter::{Synthesis, adapt};
use faultline_nets::petri;
use faultline_nets::petri::PetriNet;
use faultline_nets::service::{Goal, Requirements};
use std::rc::Rc;

pub struct Adaptation {
    /// `adaptable`, and if it holds, the ordinary checks of the composition that the adapter is
    /// answerable for.
    pub checks: Vec<(&'static str, Outcome)>,
    pub warnings: Vec<String>,
    /// The first service, the adapter, and the other services. Empty if there is no adapter.
    pub nets: Vec<PetriNet>,
    pub composed: Option<PetriNet>,
}

impl Adaptation {
    /// Only an error in `rules` has a position.
    pub fn new(
        services: &[&Session],
        rules: &str,
        terms: Requirements,
        budget: &Budget,
    ) -> Result<Self> {
        let mut nets = services
            .iter()
            .map(|session| session.petri(budget))
            .collect::<Result<Vec<PetriNet>>>()?;
        let Synthesis {
            outcome,
            adapter,
            mut warnings,
        } = adapt(&nets, rules, terms, budget)?;
        let mut checks = vec![("adaptable", outcome)];
        let Some(adapter) = adapter else {
            return Ok(Self {
                checks,
                warnings,
                nets: Vec::new(),
                composed: None,
            });
        };
        nets.insert(1, adapter);
        let composed = petri::compose(&Vec::from_iter(&nets))?;
        let outcomes = analysis::check(&Rc::new(petri::compile(&composed)), budget);
        for check in [Check::Completes, Check::MessagesDelivered] {
            let outcome = outcomes[check as usize].clone();
            // Services that are meant to run forever cannot be blamed for it.
            if check == Check::Completes
                && terms.goal == Goal::DeadlockFree
                && outcome.loop_start.is_some()
            {
                warnings.push(outcome.message);
            } else {
                checks.push((check.name(), outcome));
            }
        }
        Ok(Self {
            checks,
            warnings,
            nets,
            composed: Some(composed),
        })
    }

    pub fn adapter(&self) -> Option<&PetriNet> {
        self.nets.get(1)
    }
}
