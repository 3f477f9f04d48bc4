//! The compiler's shortcuts against the definitions that they stand for, on seeded random models.

use crate::naive::Naive;
use crate::{open, open_with};
use faultline_api::{Network, Options};
use faultline_check::engine::Walker;
use faultline_check::net::*;
use faultline_models::Cases;
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use std::collections::{BTreeSet, HashMap, VecDeque};

/// The flows into `join` that a token on `flow` can reach without passing through it.
fn inputs_reached(net: &Net, flow: ElementId, join: ElementId) -> BTreeSet<ElementId> {
    let (mut seen, mut open) = (BTreeSet::new(), vec![flow]);
    let target = |flow: ElementId| net.elements[flow].ends.unwrap().1;
    while let Some(flow) = open.pop() {
        if seen.insert(flow) && target(flow) != join {
            open.extend(net.elements.indices().filter(|&next| {
                net.elements[next]
                    .ends
                    .is_some_and(|ends| ends.0 == target(flow))
            }));
        }
    }
    seen.into_iter()
        .filter(|&flow| target(flow) == join)
        .collect()
}

#[test]
fn an_inclusive_join_fires_just_when_its_definition_says() {
    let mut cases = Cases::listed(["fires", "waits"]);
    for seed in 0..150 {
        let net = open(&graph(
            seed,
            7,
            &["or", "or", "xor", "and"],
            seed as usize % 3,
        ))
        .net;
        let Some(naive) = Naive::new(&net, 300) else {
            continue;
        };
        let joins = net
            .transitions
            .iter()
            .filter(|it| net.elements[it.label.element].kind == ElementKind::InclusiveGateway);
        for (join, state) in
            joins.flat_map(|join| naive.states.iter().map(move |state| (join, state)))
        {
            let marked = net
                .places_where(|role| role == Role::Flow)
                .into_iter()
                .filter(|&place| state[place] > 0);
            let tokens: Vec<ElementId> = marked.map(|place| net.places[place].element).collect();
            let has_input = tokens
                .iter()
                .any(|&flow| net.elements[flow].ends.unwrap().1 == join.label.element);
            let mut reached = tokens
                .iter()
                .map(|&flow| inputs_reached(&net, flow, join.label.element));
            let must_wait = reached.any(|inputs| {
                !inputs.is_empty() && !inputs.iter().any(|input| tokens.contains(input))
            });
            assert_eq!(
                net.is_ready(join, state),
                has_input && !must_wait,
                "seed {seed}"
            );
            if has_input {
                cases.meet(if must_wait { "waits" } else { "fires" });
            }
        }
    }
    cases.assert_all_met();
}

#[test]
fn an_activity_that_a_second_token_reaches_has_a_second_copy() {
    let mut cases = Cases::listed(["a second token"]);
    for seed in 0..600 {
        let notation = match seed % 2 {
            0 => with_faults(seed, &blocks(seed, 6, Mix::SCOPES), 1),
            _ => graph(seed, 6, &["or", "xor", "and"], seed as usize % 3)
                .replace("> T", "> task:T")
                .replace("T4 ", "T4(loop) "),
        };
        let net = open_with(&notation, Options::default().bounded()).net;
        let (mut walker, mut random) = (
            Walker::new(&net, &net.initial),
            fastrand::Rng::with_seed(seed),
        );
        let begins = || {
            net.transitions
                .iter()
                .filter(|it| matches!(it.label.phase, Phase::Begin(_)) && !it.label.via.is_empty())
        };
        for _ in 0..400 {
            for begin in begins()
                .filter(|it| walker.state[it.takes[0].0] > 0 && !net.is_ready(it, &walker.state))
            {
                let copies: BTreeSet<_> = begins()
                    .filter(|it| it.takes == begin.takes)
                    .map(|it| it.label.instance)
                    .collect();
                assert!(
                    copies.len() >= 2,
                    "{} in seed {seed}:\n{notation}",
                    net.elements[begin.label.element].id
                );
                cases.meet("a second token");
            }
            if !walker.take_any(&mut random) || walker.run.len() > 80 {
                (0..walker.run.len()).for_each(|_| walker.back());
            }
        }
    }
    cases.assert_all_met();
}

#[test]
fn the_causal_network_agrees_with_the_happened_before_relation() {
    let mut cases = Cases::listed(["in turn", "held back"]);
    for seed in 0..300 {
        let notation = collaboration(seed, 3, 6, 7, Mix::default(), Messaging::AtRandom);
        let net = open_with(
            &notation,
            Options {
                network: Network::Causal,
                ..Options::default()
            },
        )
        .net;
        let pool = |element: ElementId| net.elements[element].pool.unwrap();
        let receiver = |flow: ElementId| pool(net.elements[flow].ends.unwrap().1);
        // Messages are numbered as they are sent. Each has the set of those that led to it, and
        // each pool too.
        let mut waiting: HashMap<ElementId, VecDeque<(usize, BTreeSet<usize>)>> = HashMap::new();
        let (mut known, mut sent) = (HashMap::<ElementId, BTreeSet<usize>>::new(), 0);
        let (mut walker, mut random) = (
            Walker::new(&net, &net.initial),
            fastrand::Rng::with_seed(seed),
        );
        while walker.take_any(&mut random) {
            let label = net.label(&walker.run[walker.run.len() - 1]);
            let past = known.entry(pool(label.element)).or_default();
            for flow in &label.receives {
                past.extend(waiting.get_mut(flow).unwrap().pop_front().unwrap().1);
            }
            for &flow in &label.sends {
                waiting
                    .entry(flow)
                    .or_default()
                    .push_back((sent, past.clone()));
                past.insert(sent);
                sent += 1;
            }
            let has_tokens =
                |it: &&Transition| it.takes.iter().all(|&(place, _)| walker.state[place] > 0);
            for receive in net
                .transitions
                .iter()
                .filter(|it| !it.label.receives.is_empty())
                .filter(has_tokens)
            {
                let flow = receive.label.receives[0];
                let mut rivals = waiting
                    .iter()
                    .filter(|(other, _)| receiver(**other) == receiver(flow))
                    .flat_map(|it| it.1);
                let is_late = rivals.any(|(number, _)| waiting[&flow][0].1.contains(number));
                assert_eq!(
                    net.is_ready(receive, &walker.state),
                    !is_late,
                    "seed {seed}"
                );
                cases.meet(if is_late { "held back" } else { "in turn" });
            }
        }
    }
    cases.assert_all_met();
}
