//! Repair by added messages.

use crate::naive::{Graph, compose, peers_of};
use crate::*;
use faultline_api::choreography::{NoRepair, Repair};
use faultline_models::choreographies::{Habits, blocks};

fn repair(document: &Document) -> Result<Repair, NoRepair> {
    document
        .choreography(&ChoreographyQuery::default())
        .and_then(|study| study.repair())
        .unwrap()
}

fn added(notation: &str) -> Vec<String> {
    repair(&open(notation))
        .unwrap()
        .additions
        .iter()
        .map(|it| format!("{}>{}", it.sender, it.receiver))
        .collect()
}

#[test]
fn one_message_mends_e_booking_and_leaves_the_rest_of_the_file() {
    let Repair {
        additions,
        xml,
        checks,
    } = repair(&open_text(E_BOOKING)).unwrap();
    assert!(
        additions.len() == 1 && additions[0].receiver == "bs" && additions[0].flow == "Pay_Store"
    );
    let repaired = open_text(&xml);
    assert!(
        failing(&checks).is_empty()
            && failing(&realize(&repaired)).is_empty()
            && repaired.problems.is_empty()
    );
    assert!(
        xml.contains(&format!("bpmnElement=\"{}\"", additions[0].task))
            && xml.contains("faultline:rule ")
    );
}

#[test]
fn a_realizable_choreography_needs_nothing() {
    let Repair { additions, xml, .. } = repair(&open_text(E_BOOKING_REVISED)).unwrap();
    assert!(additions.is_empty() && xml == E_BOOKING_REVISED);
}

#[test]
fn one_message_serves_all_the_branches_that_it_can() {
    assert_eq!(
        added("start:s > xor:x > a.b.x > xor:m > c.d.z > end:e  x > a.b.y > m"),
        ["a>c"]
    );
    assert_eq!(
        added("start:s > a.b.x > xor:x > c.d.y > end:e  x > c.d.z > e"),
        ["a>c"]
    );
    assert_eq!(
        added("start:s > and:x > a.b.x > and:m > e.f.z > end:end  x > c.d.y > m").len(),
        2
    );
}

#[test]
fn a_choice_between_senders_is_named_as_the_obstacle() {
    let failure = repair(&open(
        "start:s > a.b.go > xor:x > a.c.one > end:e  x > b.c.two > e",
    ))
    .unwrap_err();
    assert_eq!(failure.elements[0], "x");
    assert!(
        failure
            .message
            .contains("different senders, \"a\" and \"b\""),
        "{}",
        failure.message
    );
}

#[test]
fn a_message_tells_two_tasks_with_the_same_event_apart() {
    assert_eq!(
        added(
            "start:s > xor:x > a.b.ask > b.c.one > end:e  x > a.c.warn > a.b.ask_2 > b.c.two > e"
        ),
        ["a>b"; 2]
    );
}

#[test]
fn the_peer_that_opens_inclusive_branches_says_when_all_are_done() {
    assert_eq!(
        added("start:s > or:x > a.b.one > or:j > b.d.go > end:e  x > a.c.two > c.b.three > j"),
        ["a>b", "c>a"]
    );
}

#[test]
fn a_repair_is_realizable_and_keeps_the_original_traces() {
    let mut has_added = false;
    for seed in seeds(60) {
        let habits = Habits {
            slips: 30,
            names: [0, 0, 2][seed as usize % 3],
            is_rich: seed % 2 == 0,
        };
        let notation = blocks(seed, 3 + seed as usize % 2, 3 + seed as usize % 4, habits);
        let document = open(&notation);
        let Some(original) = Graph::of_events(&document, 300) else {
            continue;
        };
        match repair(&document) {
            Err(failure) => {
                // Only different senders at a choice, or tasks that need different names, excuse it.
                assert!(failure.message.contains("different "), "{notation}");
            }
            Ok(Repair { xml, additions, .. }) => {
                let Some(whole) = Graph::of_events(&open_text(&xml), 1_000) else {
                    continue;
                };
                assert!(
                    whole
                        .hiding(|event| event.contains("ready for"))
                        .has_traces_of(&original),
                    "{notation}"
                );
                let mailed = compose(&peers_of(&whole), 2, 2_000);
                assert!(
                    mailed.is_none_or(|it| it.graph.is_within(&whole.determinized())),
                    "{notation}"
                );
                has_added |= !additions.is_empty();
            }
        }
    }
    assert!(has_added);
}
