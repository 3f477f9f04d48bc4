//! The executor against plain uses of the firing rule, on seeded random models.

use crate::*;
use faultline_check::analysis::Verdict;
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, Net, State, Step};
use faultline_executor::Scenario;
use faultline_models::Cases;
use faultline_models::random::{self, Messaging, Mix};
use std::collections::{BTreeSet, HashSet};

/// What [`models`] gives, in turn.
const FAMILIES: [&str; 3] = ["every element", "a faulty process", "a collaboration"];

pub fn models() -> impl Iterator<Item = (u64, String)> {
    (0..120).map(|seed| match seed % 3 {
        0 => (seed, random::blocks(seed, 6, Mix::EVERYTHING)),
        1 => (
            seed,
            random::with_faults(seed, &random::blocks(seed, 7, Mix::FLAT), 1),
        ),
        _ => (
            seed,
            random::collaboration(seed, 2, 3, 3, Mix::SCOPES, Messaging::AtRandom),
        ),
    })
}

/// Every step of every reachable state, unless there are too many.
fn all_steps(net: &Net) -> Option<Vec<Step>> {
    let (mut open, mut steps) = (vec![net.initial.clone()], Vec::new());
    let mut seen: HashSet<State> = open.iter().cloned().collect();
    while let Some(state) = open.pop() {
        for step in net.steps(&state, usize::MAX) {
            open.extend(
                net.fire(&state, &step)
                    .filter(|next| seen.insert(next.clone())),
            );
            steps.push(step);
        }
        if seen.len() > 2000 {
            return None;
        }
    }
    Some(steps)
}

#[test]
fn the_moves_stand_for_exactly_the_steps_of_the_net() {
    for (seed, model) in models() {
        let document = open(&model);
        let executor = document.executor();
        let mut cursor = executor.start();
        for round in 0..40 {
            let mut offered = HashSet::new();
            for found in cursor.moves(&Decisions::default()) {
                let open: Vec<u32> = found.open_branches().collect();
                let sets = (usize::from(!found.is_complete)..1 << open.len()).map(|set| {
                    found.with(
                        open.iter()
                            .enumerate()
                            .filter(|(bit, _)| set >> bit & 1 == 1)
                            .map(|(_, &it)| it),
                    )
                });
                offered.extend(sets);
            }
            assert_eq!(
                offered,
                HashSet::from_iter(document.net.steps(&cursor.state, usize::MAX)),
                "{model}"
            );
            cursor
                .run(&mut Decisions::default(), Some(seed as u32 + round), &[], 1)
                .unwrap();
        }
    }
}

#[test]
fn any_run_is_the_same_after_being_written_read_and_replayed() {
    for (seed, model) in models() {
        let document = open(&model);
        let executor = document.executor();
        for round in 0..5 {
            let mut cursor = executor.start();
            cursor
                .run(
                    &mut Decisions::default(),
                    Some(seed as u32 * 5 + round),
                    &[],
                    80,
                )
                .unwrap();
            let run: Vec<u32> = cursor.steps.iter().flat_map(encode).collect();
            let text = document
                .scenarios()
                .record("Random", &run, None)
                .unwrap()
                .write();
            let outcome = executor.replay(&Scenario::read(&text).unwrap()[0], &Budget::default());
            assert_eq!(
                (outcome.verdict, outcome.steps),
                (Verdict::Holds, cursor.steps),
                "{model}\n{text}"
            );
        }
    }
}

#[test]
fn generated_runs_and_ways_to_elements_reach_exactly_what_some_step_does() {
    let mut cases = Cases::listed(FAMILIES);
    let mut outcomes = Cases::listed(["a reached element", "a dead element", "several runs"]);
    for (seed, model) in models() {
        let document = open(&model);
        let executor = document.executor();
        let Some(steps) = all_steps(&document.net) else {
            continue;
        };
        let reachable = BTreeSet::from_iter(executor.reached(&steps));
        let cover = executor.cover(&[], &Budget::default());
        let covered = |skipped: usize| -> BTreeSet<ElementId> {
            let others = cover
                .runs
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != skipped);
            others.flat_map(|(_, run)| executor.reached(run)).collect()
        };
        assert_eq!(covered(usize::MAX), reachable, "{model}");
        assert!(
            (0..cover.runs.len()).all(|skipped| covered(skipped) != reachable),
            "{model}"
        );
        for element in executor.coverable() {
            outcomes.meet(if reachable.contains(&element) {
                "a reached element"
            } else {
                "a dead element"
            });
            let found = executor.start().go_to(element, &Budget::default()).unwrap();
            assert_eq!(
                !found.message.starts_with("No run"),
                reachable.contains(&element),
                "{}: {model}",
                found.message
            );
            assert!(
                document
                    .net
                    .run(&document.net.initial, &found.steps)
                    .is_some()
            );
        }
        cases.meet(FAMILIES[seed as usize % FAMILIES.len()]);
        if cover.runs.len() > 1 {
            outcomes.meet("several runs");
        }
    }
    cases.assert_all_met();
    outcomes.assert_all_met();
}
