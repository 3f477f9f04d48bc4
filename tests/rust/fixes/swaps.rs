//! Sound random models in which one gateway has the wrong type.

use crate::{faults, left_by, open, report};
use faultline_models::bpmn;
use faultline_models::random::{Messaging, Mix, blocks, collaboration, with_faults};

/// Of the swaps that break a model, at least 95% must get a fix that leaves no fault at all.
fn most_are_mended(seeds: u64, sound: impl Fn(u64) -> String) {
    let factor = std::env::var("FAULTLINE_SEEDS").map_or(1, |text| text.parse().unwrap());
    let (mut broken, mut missed) = (0, Vec::new());
    for seed in 0..seeds * factor {
        let document = open(&bpmn(&with_faults(seed, &sound(seed), 1)));
        let before = report(&document);
        if faults(&before).is_empty() {
            continue;
        }
        broken += 1;
        if !document
            .editor()
            .fixes(&before)
            .first()
            .is_some_and(|fix| left_by(fix, &before).is_empty())
        {
            missed.push(seed);
        }
    }
    eprintln!(
        "{} of {broken} mended; not the seeds {missed:?}",
        broken - missed.len()
    );
    assert_ne!(broken, 0, "no swap breaks a model");
    assert!(missed.len() * 20 <= broken, "{missed:?}");
}

#[test]
fn a_swap_in_a_flat_process_is_mended() {
    most_are_mended(60, |seed| blocks(seed, 4 + seed as usize % 20, Mix::FLAT));
}

#[test]
fn a_swap_in_a_large_process_is_mended() {
    most_are_mended(4, |seed| blocks(seed, 100, Mix::FLAT));
}

#[test]
fn a_swap_among_subprocesses_and_events_is_mended() {
    most_are_mended(30, |seed| blocks(seed, 4 + seed as usize % 10, Mix::SCOPES));
}

#[test]
fn a_swap_in_a_collaboration_is_mended() {
    most_are_mended(20, |seed| {
        collaboration(seed, 2, 8, 3, Mix::FLAT, Messaging::InStep)
    });
}
