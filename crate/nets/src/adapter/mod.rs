//! An adapter between services whose messages do not fit, after Gierds, Mooij and Wolf.
//!
//! The rules become an [`Engine`] that can apply them in any order. Together with the services it
//! is itself a service, whose only channels allow the engine's steps. A partner of that is a
//! controller, and the engine under it the adapter.

mod engine;
mod rules;

use crate::petri::{PetriNet, PlaceKind, SearchEffort, can_reach, compile, compose};
use crate::service::{Goal, PartnerKind, Requirements, Service, ServiceAnalysis};
use engine::{Engine, label};
use faultline_base::Result;
use faultline_base::text::counted;
use faultline_base::text::listed;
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
    let mut study = ServiceAnalysis::new(
        Service::of_net(Rc::new(to_control(&together, &engine, requirements.bound)?))?,
        requirements,
        budget,
    )?;
    let (outcome, adapter) = match study.controllable() {
        Outcome {
            verdict: Verdict::Holds,
            ..
        } if requirements.goal == Goal::Terminating => {
            let message = "There is an adapter with which the services can always finish.";
            (
                Outcome::new(Verdict::Holds, message),
                Some(controlled(&engine, &mut study, PartnerKind::Small)?),
            )
        }
        Outcome {
            verdict: Verdict::Holds,
            ..
        } => deadlock_free(services, &engine, &mut study, requirements, budget)?,
        Outcome {
            verdict: Verdict::Violated,
            ..
        } => (
            Outcome::new(
                Verdict::Violated,
                refusal(services, &engine, requirements, budget)?,
            ),
            None,
        ),
        unknown => (Outcome::new(Verdict::Unknown, unknown.message), None),
    };
    Ok(Synthesis {
        outcome,
        adapter,
        warnings: engine.warnings,
    })
}

/// Once a channel or a store holds too much, nothing moves any more, so no controller lets that
/// happen.
fn to_control(services: &PetriNet, engine: &Engine, bound: u32) -> Result<Net> {
    let (own, needs) = engine.net(&|_| true);
    let whole = compose(&[services, &own])?;
    let within = Guard::all(whole.places.iter_enumerated().filter_map(|(id, place)| {
        let need = needs
            .iter()
            .find(|(store, _)| place.part == 1 && *store == place.name)
            .map(|&(_, need)| need);
        let need = need.or((place.kind == PlaceKind::Channel).then_some(1))?;
        Some(Guard::Within(id, 0, need.max(bound)))
    }));
    let mut net = compile(&whole);
    net.transitions
        .iter_mut()
        .for_each(|it| it.guard = it.guard.clone().and(within.clone()));
    Ok(net)
}

/// Keeping one service busy forever avoids a deadlock too, while another waits in vain. So some run
/// must also let the services finish, those aside that never do. If the most permissive controller
/// has no such run, none has.
fn deadlock_free(
    services: &[PetriNet],
    engine: &Engine,
    study: &mut ServiceAnalysis,
    requirements: Requirements,
    budget: &Budget,
) -> Result<(Outcome, Option<PetriNet>)> {
    let is_endless = Vec::from_iter(
        services
            .iter()
            .map(|it| can_finish(&Rc::new(compile(it)), budget) == Ok(false)),
    );
    let excused = |net: &PetriNet, is_excused: bool| PetriNet {
        finals: if is_excused {
            Guard::TRUE
        } else {
            net.finals.clone()
        },
        ..net.clone()
    };
    for breadth in [PartnerKind::Small, PartnerKind::MostPermissive] {
        let adapter = match controlled(engine, study, breadth) {
            Ok(adapter) => adapter,
            Err(limit) => return Ok((Outcome::new(Verdict::Unknown, limit.message), None)),
        };
        let mut parts = Vec::from_iter(
            services
                .iter()
                .zip(&is_endless)
                .map(|(net, &endless)| excused(net, endless)),
        );
        parts.push(excused(&adapter, is_endless.contains(&true)));
        let whole = Rc::new(compile(&compose(&Vec::from_iter(&parts))?));
        match can_finish(&whole, budget) {
            Ok(true) => {
                let message = "There is an adapter with which the services never get stuck.";
                return Ok((Outcome::new(Verdict::Holds, message), Some(adapter)));
            }
            Ok(false) => {}
            Err(limit) => return Ok((Outcome::new(Verdict::Unknown, limit.reason(&whole)), None)),
        }
    }
    let message = format!(
        "{} One could only keep them busy forever.",
        shortfall(engine, requirements)
    );
    Ok((Outcome::new(Verdict::Violated, message), None))
}

fn can_finish(net: &Rc<Net>, budget: &Budget) -> Bounded<bool> {
    can_reach(net, &net.at_rest(), SearchEffort::Full, budget)
}

fn controlled(
    engine: &Engine,
    study: &mut ServiceAnalysis,
    breadth: PartnerKind,
) -> Result<PetriNet> {
    let controller = study.partner(breadth)?.to_petri();
    let labels = controller.transitions.iter().flat_map(|it| &it.meets);
    let used: FxHashSet<&str> = labels
        .map(|&label| controller.places[label].name.as_str())
        .collect();
    let (own, _) = engine.net(&|step| used.contains(label(step).as_str()));
    let mut adapter = PetriNet {
        name: own.name.clone(),
        parts: Vec::new(),
        ..compose(&[&own, &controller])?
    };
    adapter.places.iter_mut().for_each(|place| place.part = 0);
    adapter
        .transitions
        .iter_mut()
        .for_each(|transition| transition.part = 0);
    Ok(adapter)
}

/// The likeliest reason that there is no adapter.
fn refusal(
    services: &[PetriNet],
    engine: &Engine,
    requirements: Requirements,
    budget: &Budget,
) -> Result<String> {
    for service in services {
        let alone = ServiceAnalysis::new(
            Service::of_net(Rc::new(compile(service)))?,
            requirements,
            budget,
        )?
        .controllable();
        if alone.verdict == Verdict::Violated {
            return Ok(format!(
                "No adapter can help, since \"{}\" has no partner at all. {}",
                service.name, alone.message
            ));
        }
    }
    Ok(shortfall(engine, requirements))
}

fn shortfall(engine: &Engine, requirements: Requirements) -> String {
    let bound = counted(requirements.bound as usize, "message");
    let mut message = format!(
        "No adapter that keeps to these rules, and to {bound} per channel, lets the services finish."
    );
    for (kind, verb) in [(PlaceKind::Input, "takes"), (PlaceKind::Output, "makes")] {
        let names = listed(
            engine
                .unserved(kind)
                .into_iter()
                .map(|name| format!("\"{name}\"")),
            "or",
        );
        message.extend((!names.is_empty()).then(|| format!(" No rule {verb} {names}.")));
    }
    message
}
