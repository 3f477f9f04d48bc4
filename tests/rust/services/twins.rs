//! Seeded random services, against the definitions and against the ordinary checks.

use super::*;
use faultline_check::analysis;
use faultline_check::analysis::Check;
use faultline_nets::petri::{PetriNet, compile, compose, write_owfn};
use faultline_nets::service::{
    Guideline, GuidelineDialect, GuidelineKind, PartnerKind, Service, ServiceAnalysis,
};
use std::collections::BTreeSet;
use std::rc::Rc;

fn service(net: &PetriNet) -> Service {
    Service::of_net(Rc::new(compile(net))).unwrap()
}

fn study(net: &PetriNet, terms: Requirements) -> ServiceAnalysis {
    ServiceAnalysis::new(service(net), terms, &Budget::default()).unwrap()
}

/// Each case with what to print if it fails. Both controllable services and others must occur.
fn for_each_service(
    count: u64,
    mut test: impl FnMut(u64, &PetriNet, Requirements, &mut ServiceAnalysis, &str),
) {
    let mut controllable = BTreeSet::new();
    for seed in faultline_models::seeds(count) {
        let net = random::net(seed, 0, false);
        let terms = Requirements {
            bound: 1 + u32::from(seed % 5 == 0),
            goal: [Goal::DeadlockFree, Goal::Terminating][seed as usize / 4 % 2],
        };
        let mut study = study(&net, terms);
        controllable.insert(holds(&study.controllable()));
        test(
            seed,
            &net,
            terms,
            &mut study,
            &format!("seed {seed}, {terms:?}\n{}", write_owfn(&net).unwrap()),
        );
    }
    assert_eq!(controllable, BTreeSet::from([false, true]));
}

#[test]
fn the_guideline_is_that_of_the_definition() {
    for_each_service(300, |_, net, terms, study, case| {
        let Some(expected) = naive::guideline(net, terms) else {
            return;
        };
        let size = study.size().unwrap();
        assert_eq!(holds(&study.controllable()), expected.size.0 > 0, "{case}");
        assert_eq!((size.nodes, size.edges), expected.size, "{case}");
        assert_eq!(holds(&study.acyclic()), expected.is_acyclic, "{case}");
        if terms.goal == Goal::DeadlockFree {
            let graph = study
                .guideline(GuidelineKind::InteractionGraph, usize::MAX)
                .unwrap();
            assert_eq!(holds(&graph.controllable()), expected.size.0 > 0, "{case}");
        }
    });
}

#[test]
fn the_run_of_an_explanation_can_be_taken() {
    for_each_service(600, |_, _, _, study, case| {
        let (outcome, net) = (study.controllable(), study.service.net.clone());
        assert!(
            net.run(&net.initial, &outcome.steps).is_some() && !outcome.message.contains("limit"),
            "{case}"
        );
    });
}

#[test]
fn a_synthesized_partner_passes_the_ordinary_checks_with_the_service() {
    for_each_service(400, |_, net, terms, study, case| {
        for breadth in [PartnerKind::Small, PartnerKind::MostPermissive] {
            let Ok(partner) = study.partner(breadth) else {
                return assert!(!holds(&study.controllable()), "{case}");
            };
            let whole = compose(&[net, &partner.to_petri()]).unwrap();
            assert!(naive::works(&whole, terms), "{breadth:?} {case}");
            if terms.goal == Goal::Terminating {
                let outcomes = analysis::check(&Rc::new(compile(&whole)), &Budget::default());
                let passes = |check: Check| holds(&outcomes[check as usize]);
                assert!(
                    passes(Check::Completes) && passes(Check::MessagesDelivered),
                    "{breadth:?} {case}"
                );
            }
        }
    });
}

/// Random partners seldom match, so most are synthesized ones with one step changed.
fn partners(seed: u64, study: &mut ServiceAnalysis) -> Vec<PetriNet> {
    let mut all = Vec::from_iter((1..3).map(|variant| random::net(seed, variant, true)));
    let mut random = fastrand::Rng::with_seed(seed);
    for partner in [PartnerKind::Small, PartnerKind::MostPermissive]
        .into_iter()
        .filter_map(|it| study.partner(it).ok())
    {
        for _ in 0..4 {
            let (mut changed, states) = (partner.clone(), partner.states.len());
            let edges = &mut changed.states[random.usize(..states)].edges;
            if random.bool() && !edges.is_empty() {
                edges.remove(random.usize(..edges.len()));
            } else {
                let event = random.u16(..=partner.labels.len() as u16).checked_sub(1);
                edges.push((event, random.u32(..states as u32)));
            }
            all.push(changed.to_petri());
        }
    }
    all
}

#[test]
fn matching_agrees_with_checking_the_composition() {
    let mut verdicts = BTreeSet::new();
    for_each_service(200, |seed, net, terms, own, case| {
        let guideline = own.guideline(GuidelineKind::Operating, usize::MAX).unwrap();
        let dialect = [GuidelineDialect::Fiona, GuidelineDialect::Wendy][seed as usize % 2];
        let from_file = Guideline::read(&guideline.write(dialect)).unwrap();
        let mut public = study(&from_file.public_view().to_petri(), terms);
        for partner in partners(seed, own) {
            let case = format!(
                "{case}\n{}\n{}",
                write_owfn(&partner).unwrap(),
                guideline.write(dialect)
            );
            let expected = naive::works(&compose(&[net, &partner]).unwrap(), terms);
            let partner = Rc::new(service(&partner));
            verdicts.insert(expected);
            assert_eq!(holds(&own.matches(&partner).outcome), expected, "{case}");
            let by_file = from_file.matches(&partner, &Budget::default()).outcome;
            if terms.goal == Goal::DeadlockFree && !by_file.message.contains("several of one kind")
            {
                assert_eq!(holds(&by_file), expected, "{case}");
                assert_eq!(
                    holds(&public.matches(&partner).outcome),
                    expected,
                    "the public view, {case}"
                );
            }
        }
    });
    assert_eq!(verdicts, BTreeSet::from([false, true]));
}
