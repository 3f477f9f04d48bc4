//! The cutoffs against their naive twin: a plain search of the model with several replicas, on
//! seeded random models.

use crate::naive::Naive;
use crate::*;
use faultline_check::analysis;
use faultline_check::analysis::{Check, Coloring};
use faultline_check::net::Net;
use faultline_models::Cases;
use faultline_models::random::{Messaging, Mix, blocks, collaboration, with_faults};
use std::rc::Rc;

/// The model with up to three of everything, of which no analysis can tell that it has replicas.
fn plain(notation: &str, count: u32) -> (Document, Rc<Net>) {
    let document = open_with(
        notation,
        Options {
            instances: Some(count),
            repeats: Some(count),
            ..Options::default()
        },
    );
    let net = Rc::new(Net {
        replications: Vec::new(),
        ..Net::clone(&document.net)
    });
    (document, net)
}

/// Gives some tasks a non-interrupting event with a small path, which may lead back into the model.
fn with_side_paths(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mix = [Mix::FLAT, Mix::SCOPES, Mix::EVERYTHING][seed as usize % 3];
    let main = match seed % 5 {
        0 => return collaboration(seed, 2, 3, 2, Mix::SCOPES, Messaging::AtRandom),
        1 => with_faults(seed, &blocks(seed, 3, mix), 1),
        _ => blocks(seed, 3, mix),
    };
    let endings = [
        "> end:z",
        "> Y",
        "> xor:x > Y  x > end:z(terminate)",
        "> and:x > Y > and:j  x > j",
        "> After",
        "> sub:Z { Y }",
    ];
    let (ending, timer) = (
        random.choice(endings).unwrap(),
        random.choice(["timer", "cycle=R2/P1D"]).unwrap(),
    );
    let tail = random
        .choice([
            "Host > After",
            "Host > or:join > After",
            "Host > xor:t > After  t > Host",
        ])
        .unwrap();
    let ending = if tail.contains("or:join") && random.bool() {
        "> join"
    } else {
        ending
    };
    format!(
        "start:first > sub:Main {{ {main} }} > {tail}  boundary:side({timer},on=Host,ni) > X {ending}"
    )
}

fn seeds() -> std::ops::Range<u64> {
    faultline_models::seeds(150)
}

#[test]
fn a_check_that_holds_for_any_count_holds_for_three() {
    let mut cases = Cases::listed([
        "Completes",
        "MessagesDelivered",
        "NoDeadActivities",
        "holds",
        "is violated",
    ]);
    for seed in seeds() {
        let notation = with_side_paths(seed);
        let (verdicts, (_, net)) = (
            analysis::check(&open(&notation).net, &Budget::default()),
            plain(&notation, 3),
        );
        let Some(naive) = Naive::new(&net, 4000) else {
            continue;
        };
        let expected = [
            (Check::Completes, naive.completes()),
            (Check::MessagesDelivered, naive.delivers()),
            (Check::NoDeadActivities, naive.dead_activities().is_empty()),
        ];
        for (check, holds) in expected
            .into_iter()
            .filter(|(check, _)| verdicts[*check as usize].verdict != Verdict::Unknown)
        {
            assert_eq!(
                verdicts[check as usize].verdict == Verdict::Holds,
                holds,
                "{check:?}, seed {seed}:\n{notation}"
            );
            cases.meet(&format!("{check:?}"));
            cases.meet(if holds { "holds" } else { "is violated" });
        }
    }
    cases.assert_all_met();
}

fn rules(seed: u64, document: &Document) -> Vec<String> {
    let tasks = document
        .net
        .elements
        .iter()
        .filter(|it| it.kind == ElementKind::Task)
        .map(|it| it.id.as_str());
    let (tasks, mut random) = (Vec::from_iter(tasks), fastrand::Rng::with_seed(seed));
    let patterns = [
        r#""$a" is followed by "$b""#,
        r#""$a" happens only after "$b""#,
        r#""$a" and "$b" never both happen"#,
        r#""$a" happens at most 2 times"#,
        r#"[true* . "$a" . "$b"] false"#,
        r#"[true* . "$a" . true* . "$b" . true* . "$b"] false"#,
    ];
    let mut task = || *random.choice(&tasks).unwrap();
    patterns
        .iter()
        .map(|pattern| pattern.replace("$a", task()).replace("$b", task()))
        .collect()
}

#[test]
fn a_rule_that_holds_for_any_count_holds_for_three_and_its_violations_replay() {
    let mut cases = Cases::listed(["Holds", "Violated"]);
    for seed in seeds() {
        let notation = with_side_paths(seed);
        let (document, (bounded, net)) = (open(&notation), plain(&notation, 3));
        if Naive::new(&net, 2000).is_none() {
            continue;
        }
        for rule in rules(seed, &document) {
            let outcome = document
                .checks()
                .property(&document.rules().property(&rule).unwrap());
            let naive = analysis::check_property(
                &net,
                &bounded.rules().property(&rule).unwrap(),
                analysis::Fairness::Fair,
                &Budget::default(),
            );
            match outcome.verdict {
                Verdict::Holds => assert_eq!(
                    naive.verdict,
                    Verdict::Holds,
                    "{rule}, seed {seed}:\n{notation}"
                ),
                Verdict::Violated => assert_eq!(
                    naive.verdict,
                    Verdict::Violated,
                    "{rule}, seed {seed}:\n{notation}"
                ),
                Verdict::Unknown => {}
            }
            assert!(
                document
                    .net
                    .run(&document.net.initial, &outcome.steps)
                    .is_some(),
                "{rule}, seed {seed}"
            );
            cases.meet(&format!("{:?}", outcome.verdict));
        }
    }
    cases.assert_all_met();
}

#[test]
fn the_start_has_the_color_that_it_has_with_three() {
    let mut cases = Cases::listed(["Red", "Green"]);
    for seed in seeds().step_by(2) {
        let notation = with_side_paths(seed);
        let (document, (bounded, net)) = (open(&notation), plain(&notation, 3));
        if Naive::new(&net, 2000).is_none() {
            continue;
        }
        for rule in rules(seed, &document).into_iter().take(3) {
            let start = |net, document: &Document| {
                Coloring::new(
                    net,
                    Some(&document.rules().property(&rule).unwrap()),
                    analysis::Fairness::Fair,
                    &Budget::default(),
                )
                .ok()?
                .start()
            };
            let Some(color) = start(&document.net, &document) else {
                continue;
            };
            assert_eq!(
                Some(color),
                start(&net, &bounded),
                "{rule}, seed {seed}:\n{notation}"
            );
            cases.meet(&format!("{color:?}"));
        }
    }
    cases.assert_all_met();
}
