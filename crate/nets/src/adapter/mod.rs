//! An adapter between services whose messages do not fit, after Gierds, Mooij and Wolf.
//!
//! The rules become an [`Engine`] that can apply them in any order. Together with the services it
//! is itself a service, whose only channels allow the engine's steps. A partner of that is a
//! controller, and the engine under it the adapter.

mod engine;
mod rules;

use crate::petri::{PetriNet, PlaceKind, SearchEffort, can_reach, compile, compose};
use crate::service::{Goal, PartnerKind, Requirements, Service, ServiceAnalysis};
use engine::{Engine, EngineNet, label};
use faultline_base::Result;
use faultline_base::text::{counted, listed};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::{Bounded, Budget};
use faultline_check::net::{Guard, Net};
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Synthesis {
    /// Whether there is an adapter.
    pub outcome: Outcome,
    pub adapter: Option<PetriNet>,
    pub warnings: Vec<String>,
}

/// Only an error in `rules` has a position.
pub fn adapt(
    services: &[PetriNet],
    rules: &str,
    requirements: Requirements,
    budget: &Budget,
) -> Result<Synthesis> {
    let together = compose(&Vec::from_iter(services))?;
    let engine = Engine::new(services, &together, rules)?;
    let uncontrolled = uncontrolled_system(&together, &engine, requirements.bound)?;
    let problem = Problem {
        services,
        engine,
        requirements,
        budget,
    };
    let mut analysis = problem.analyze(uncontrolled)?;
    let controllable = analysis.controllable();
    match controllable.verdict {
        Verdict::Holds if requirements.goal == Goal::Terminating => {
            let adapter = problem.adapter(&mut analysis, PartnerKind::Small)?;
            Ok(problem.success(adapter, "can always finish"))
        }
        Verdict::Holds => problem.deadlock_free_adapter(&mut analysis),
        Verdict::Violated => Ok(problem.failure(Verdict::Violated, problem.why_no_adapter()?)),
        Verdict::Unknown => Ok(problem.failure(Verdict::Unknown, controllable.message)),
    }
}

/// The services with the whole engine. Once a channel or a store holds too much, nothing moves any
/// more, so no controller lets that happen.
fn uncontrolled_system(services: &PetriNet, engine: &Engine, bound: u32) -> Result<Net> {
    const ENGINE_PART: usize = 1;
    let EngineNet { net: engine, needs } = engine.net(&|_| true);
    let whole = compose(&[services, &engine])?;
    let mut capacities = Vec::new();
    for (id, place) in whole.places.iter_enumerated() {
        let need = match needs.get(&place.name) {
            Some(&need) if place.part == ENGINE_PART => need,
            _ if place.kind == PlaceKind::Channel => 1,
            _ => continue,
        };
        capacities.push(Guard::Within(id, 0, need.max(bound)));
    }
    let is_within_capacity = Guard::all(capacities);
    let mut net = compile(&whole);
    for transition in &mut net.transitions {
        transition.guard = transition.guard.clone().and(is_within_capacity.clone());
    }
    Ok(net)
}

struct Problem<'a> {
    services: &'a [PetriNet],
    engine: Engine,
    requirements: Requirements,
    budget: &'a Budget,
}

impl Problem<'_> {
    fn analyze(&self, net: Net) -> Result<ServiceAnalysis> {
        ServiceAnalysis::new(
            Service::of_net(Rc::new(net))?,
            self.requirements,
            self.budget,
        )
    }

    fn success(&self, adapter: PetriNet, promise: &str) -> Synthesis {
        let message = format!("There is an adapter with which the services {promise}.");
        Synthesis {
            outcome: Outcome::new(Verdict::Holds, message),
            adapter: Some(adapter),
            warnings: self.engine.warnings.clone(),
        }
    }

    fn failure(&self, verdict: Verdict, message: String) -> Synthesis {
        Synthesis {
            outcome: Outcome::new(verdict, message),
            adapter: None,
            warnings: self.engine.warnings.clone(),
        }
    }

    /// A controller and the steps of the engine that it uses, as one service.
    fn adapter(&self, analysis: &mut ServiceAnalysis, kind: PartnerKind) -> Result<PetriNet> {
        let controller = analysis.partner(kind)?.to_petri();
        let labels = controller
            .transitions
            .iter()
            .flat_map(|transition| &transition.meets);
        let used: FxHashSet<&str> = labels
            .map(|&label| controller.places[label].name.as_str())
            .collect();
        let engine = self
            .engine
            .net(&|step| used.contains(label(step).as_str()))
            .net;
        let mut adapter = compose(&[&engine, &controller])?;
        adapter.name = engine.name;
        adapter.parts.clear();
        for place in &mut adapter.places {
            place.part = 0;
        }
        for transition in &mut adapter.transitions {
            transition.part = 0;
        }
        Ok(adapter)
    }

    /// Keeping one service busy forever avoids a deadlock too, while another waits in vain. So some
    /// run must also let the services finish, those aside that never do. If the most permissive
    /// controller has no such run, none has.
    fn deadlock_free_adapter(&self, analysis: &mut ServiceAnalysis) -> Result<Synthesis> {
        let mut services = self.services.to_vec();
        let mut has_endless_service = false;
        for service in &mut services {
            if self.can_finish(&Rc::new(compile(service))) == Ok(false) {
                service.finals = Guard::TRUE;
                has_endless_service = true;
            }
        }
        for kind in [PartnerKind::Small, PartnerKind::MostPermissive] {
            let adapter = match self.adapter(analysis, kind) {
                Ok(adapter) => adapter,
                Err(limit) => return Ok(self.failure(Verdict::Unknown, limit.message)),
            };
            let mut tested = adapter.clone();
            if has_endless_service {
                tested.finals = Guard::TRUE;
            }
            let parts: Vec<&PetriNet> = services.iter().chain([&tested]).collect();
            let whole = Rc::new(compile(&compose(&parts)?));
            match self.can_finish(&whole) {
                Ok(true) => return Ok(self.success(adapter, "never get stuck")),
                Ok(false) => {}
                Err(limit) => return Ok(self.failure(Verdict::Unknown, limit.reason(&whole))),
            }
        }
        let message = format!(
            "{} One could only keep them busy forever.",
            self.rules_fall_short()
        );
        Ok(self.failure(Verdict::Violated, message))
    }

    fn can_finish(&self, net: &Rc<Net>) -> Bounded<bool> {
        can_reach(net, &net.at_rest(), SearchEffort::Full, self.budget)
    }

    /// The likeliest reason.
    fn why_no_adapter(&self) -> Result<String> {
        for service in self.services {
            let alone = self.analyze(compile(service))?.controllable();
            if alone.verdict == Verdict::Violated {
                return Ok(format!(
                    "No adapter can help, since \"{}\" has no partner at all. {}",
                    service.name, alone.message
                ));
            }
        }
        Ok(self.rules_fall_short())
    }

    fn rules_fall_short(&self) -> String {
        let bound = counted(self.requirements.bound as usize, "message");
        let mut message = format!(
            "No adapter that keeps to these rules, and to {bound} per channel, lets the services \
             finish."
        );
        for (kind, verb) in [(PlaceKind::Input, "takes"), (PlaceKind::Output, "makes")] {
            let unserved = self.engine.unserved(kind);
            if !unserved.is_empty() {
                let names = listed(unserved.iter().map(|name| format!("\"{name}\"")), "or");
                message += &format!(" No rule {verb} {names}.");
            }
        }
        message
    }
}
