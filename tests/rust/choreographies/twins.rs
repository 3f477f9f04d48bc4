//! The lazy views, the reduced searches and the proofs, against the definitions on random models.

use crate::naive::{Graph, compose, peers_of};
use crate::{bounded, open, process, seeds};
use faultline_api::choreography::ChoreographyQuery;
use faultline_api::compare::{Criteria, Mode};
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use faultline_check::equivalence::{Meter, inclusion_counterexample};
use faultline_choreography::{
    Choreography, Composition, Delivery, FaultFree, Interactions, Outline, PeerFault, Peers,
};
use faultline_models::choreographies::{Habits, blocks};
use faultline_models::random::{self, Mix, with_faults};
use std::collections::BTreeSet;

const MOST: usize = 1_500;

/// Realizable ones, faulty ones, ones with repeated names, unsound ones, and unstructured ones.
pub fn random_choreography(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let habits = Habits {
        slips: [0, 0, 15, 40][random.usize(..4)],
        names: [0, 0, 1, 3][random.usize(..4)],
        is_rich: random.bool(),
    };
    let (peers, tasks) = (random.usize(2..=4), random.usize(2..=7));
    let graph = || random::graph(seed, tasks, &["xor", "and"], seed as usize % 2);
    let exchange = |word: &str| match word.strip_prefix('T').and_then(|it| it.parse::<u64>().ok()) {
        Some(task) => {
            let mut own = fastrand::Rng::with_seed(1000 * seed + task);
            let sender = own.usize(..peers) * own.usize(..2);
            format!(
                "p{sender}.p{}.m{task}",
                (sender + own.usize(1..peers)) % peers
            )
        }
        None => word.to_owned(),
    };
    match seed % 8 {
        0 => with_faults(seed, &blocks(seed, peers, tasks, habits), 1),
        1 | 2 => graph()
            .split_whitespace()
            .map(exchange)
            .collect::<Vec<_>>()
            .join(" "),
        _ => blocks(seed, peers, tasks, habits),
    }
}

#[test]
fn peers_are_the_minimal_projections() {
    for seed in seeds(120) {
        let (notation, budget) = (random_choreography(seed), Budget::default());
        let document = open(&notation);
        let Some(whole) = Graph::of_events(&document, MOST) else {
            continue;
        };
        for (name, expected) in peers_of(&whole) {
            let peer = Graph::of_aut(
                &document
                    .with_budget(&budget)
                    .exporter()
                    .minimal_aut(
                        &ChoreographyQuery::default(),
                        Some(&name),
                        faultline_export::aut::AutDialect::Cadp,
                    )
                    .unwrap(),
            );
            assert!(
                peer.has_traces_of(&expected) && peer.moves.len() == expected.classes(),
                "{name} in {notation}"
            );
        }
    }
}

#[test]
fn verdicts_reduced_searches_and_proofs_agree_with_the_composition_of_all_states() {
    let mut cases = BTreeSet::new();
    for seed in seeds(200) {
        let notation = random_choreography(seed);
        let bound = 1 + seed as u32 % 3;
        let budget = Budget::default();
        let document = open(&notation);
        let Some(whole) = Graph::of_events(&document, MOST) else {
            continue;
        };
        let (peers, whole) = (peers_of(&whole), whole.determinized());
        if peers.is_empty() {
            continue;
        }
        let [Some(met), Some(mailed)] =
            [0, bound as usize].map(|bound| compose(&peers, bound, MOST))
        else {
            continue;
        };
        assert!(
            whole.is_within(&met.graph) && met.graph.is_within(&mailed.graph.determinized()),
            "{notation}"
        );
        let (sync, mailbox) = (met.graph.is_within(&whole), mailed.graph.is_within(&whole));
        let expected = [
            sync,
            mailbox,
            mailed.graph.is_within(&met.graph),
            !mailed.deadlocks && !met.deadlocks,
            !mailed.has_orphans,
        ];
        let checks = document
            .with_budget(&budget)
            .choreography(&bounded(bound))
            .map(|study| study.realize())
            .unwrap();
        for ((name, check), holds) in checks.iter().zip(expected) {
            let expected = if holds {
                Verdict::Holds
            } else {
                Verdict::Violated
            };
            assert_eq!(
                check.outcome.verdict, expected,
                "{name} at {bound} in {notation}"
            );
            assert!(
                check.all_sizes.is_none_or(|all| all != mailed.was_blocked),
                "{name} at {bound} in {notation}"
            );
        }
        let run = &checks["async"].events;
        assert!(
            mailbox || mailed.graph.determinized().has_trace(run) && !whole.has_trace(run),
            "{notation}"
        );
        cases.insert(if mailbox {
            "realizable"
        } else {
            "not realizable"
        });

        // What follows is otherwise used only on models that are too large for this test.
        let (model, script) = Interactions::read(&[&document.texts[0]]).unwrap();
        let (stage, meter) = (
            Choreography::new(&document.model, &document.net, script.roots[0]),
            Meter::new(&budget),
        );
        let views = Peers::new(&stage, &meter);
        let eager = |fault| {
            Composition::new(&views, Delivery::Mailboxes(bound))
                .with_eager_receipts()
                .watching(fault)
        };
        assert_eq!(
            inclusion_counterexample(&eager(None), &views.whole, &meter)
                .unwrap()
                .is_none(),
            mailbox,
            "{notation}"
        );
        for (fault, happens) in [
            (PeerFault::Deadlock, mailed.deadlocks),
            (PeerFault::Orphan, mailed.has_orphans),
        ] {
            assert_eq!(
                inclusion_counterexample(&eager(Some(fault)), &FaultFree, &meter)
                    .unwrap()
                    .is_some(),
                happens,
                "{notation}"
            );
        }
        let outline = Outline::new(&model, &script, script.roots[0]);
        let is_proved = |delivery| outline.proves(delivery) && stage.admits_proof(&meter);
        if is_proved(Delivery::Mailboxes(bound)) {
            assert_eq!(expected, [true; 5], "a wrong proof of {notation}");
            cases.insert("proved with mailboxes");
        } else if is_proved(Delivery::Rendezvous) {
            assert!(sync, "a wrong proof of {notation}");
            cases.insert("proved by rendezvous alone");
        }
    }
    let listed = [
        "not realizable",
        "proved by rendezvous alone",
        "proved with mailboxes",
        "realizable",
    ];
    assert_eq!(cases, BTreeSet::from(listed));
}

#[test]
fn comparisons_agree_with_the_definitions_of_the_six_relations() {
    let mut cases = BTreeSet::new();
    for seed in seeds(150) {
        let mix = [Mix::FLAT, Mix::FLAT, Mix::SCOPES, Mix::EVERYTHING][seed as usize % 4];
        let old = random::blocks(seed, 2 + seed as usize % 3, mix);
        let new = if seed == 0 {
            old.clone()
        } else if seed % 3 == 0 {
            random::blocks(seed + 1, 2 + seed as usize % 3, mix)
        } else {
            with_faults(seed, &old, 1)
        };
        // With few names, equal traces are common, and the branching relations have work to do.
        let rename = ["T2", "T3", "T4"]
            .iter()
            .filter(|name| seed % 2 == 0 && old.contains(*name));
        let rename: Vec<(String, String)> = rename
            .map(|name| (name.to_string(), "T1".to_owned()))
            .collect();
        let hide = Vec::from_iter((seed % 5 < 2 && rename.is_empty()).then(|| "T1".to_owned()));
        let documents = [process(&old), process(&new)];
        let [Some(a), Some(b)] = documents.each_ref().map(|document| {
            let mut graph =
                Graph::of_tasks(document, 90)?.hiding(|name| hide.iter().any(|it| it == name));
            let renamed = graph
                .moves
                .iter_mut()
                .flatten()
                .filter(|it| rename.iter().any(|pair| pair.0 == it.0));
            renamed.for_each(|it| it.0 = "T1".to_owned());
            Some(graph)
        }) else {
            continue;
        };
        let (keeps, adds_none) = (
            a.is_within(&b.determinized()),
            b.is_within(&a.determinized()),
        );
        let expected = [
            (Mode::Conservative, a.is_simulated_by(&b, true)),
            (Mode::Inclusive, a.is_simulated_by(&b, false)),
            (Mode::Exclusive, b.is_simulated_by(&a, false)),
            (Mode::Traces, keeps && adds_none),
            (Mode::NoLess, keeps),
            (Mode::NoMore, adds_none),
        ];
        cases.extend(expected.map(|(_, holds)| holds).into_iter().enumerate());
        for (mode, holds) in expected {
            let criteria = Criteria {
                mode: Some(mode),
                hide: hide.clone(),
                rename: rename.clone(),
                ..Criteria::default()
            };
            let found =
                faultline_api::compare::compare(&documents[0], &documents[1], &criteria).unwrap();
            let expected = if holds {
                Verdict::Holds
            } else {
                Verdict::Violated
            };
            assert_eq!(
                found.outcome.verdict, expected,
                "{criteria:?}\n{old}\n{new}"
            );
            assert!(found.side.is_none_or(|side| {
                [&a, &b][side as usize]
                    .determinized()
                    .has_trace(&found.actions)
            }));
        }
    }
    for relation in 0..6 {
        for holds in [false, true] {
            assert!(
                cases.contains(&(relation, holds)),
                "relation {relation} is never {holds}"
            );
        }
    }
}
