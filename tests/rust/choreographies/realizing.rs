//! Realizability, on the paper's examples and on ones that can be worked out by hand.

use crate::*;
use faultline_api::choreography::TraceRelation;
use faultline_models::choreographies::{Habits, blocks, wide};

fn faults(notation: &str) -> String {
    failing(&realize(&open(notation)))
}

#[test]
fn the_first_e_booking_stores_before_it_is_paid_and_the_second_is_realizable() {
    let checks = realize(&open_text(E_BOOKING));
    assert_eq!(failing(&checks), "sync async");
    for check in [&checks["sync"], &checks["async"]] {
        assert_eq!(
            check.events,
            [
                "cl_bs_connect",
                "cl_bs_request",
                "bs_cl_reply",
                "cl_bs_book",
                "bs_db_store"
            ]
        );
        let why = r#""bs" can send "store" before "cl" has sent "pay", because nothing tells "bs" that it has."#;
        assert!(
            check.outcome.message.ends_with(why),
            "{}",
            check.outcome.message
        );
        assert_eq!(check.outcome.elements, ["Store", "Pay"]);
    }
    let revised = realize(&open_text(E_BOOKING_REVISED));
    assert!(failing(&revised).is_empty() && revised["async"].all_sizes == Some(true));
}

#[test]
fn a_shared_receiver_orders_two_senders_only_without_mailboxes() {
    assert_eq!(faults("start:s > a.b.x > c.d.y > end:e"), "sync async");
    assert_eq!(
        faults("start:s > a.b.x > c.b.y > end:e"),
        "async synchronizable no-deadlock no-orphans"
    );
    assert_eq!(faults("start:s > a.b.x > b.c.y > end:e"), "");
    assert_eq!(faults("start:s > a.b.x > a.c.y > end:e"), "");
}

#[test]
fn the_chart_shows_what_waits_in_a_mailbox() {
    let checks = realize(&open("start:s > a.b.x > c.b.y > end:e"));
    let rows = &checks["async"].chart.as_ref().unwrap().rows;
    assert!(
        rows.len() == 1
            && rows[0].sends
            && !rows[0].takes
            && !rows[0].allowed
            && rows[0].mailbox == ["y"]
    );
    assert!(
        checks["no-orphans"]
            .outcome
            .message
            .contains(r#""b" never takes "y", because it waits for "x""#)
    );
}

#[test]
fn a_pass_holds_for_all_mailbox_sizes_only_if_no_send_was_held_back() {
    let at = |notation: &str, bound| {
        open(notation)
            .choreography(&bounded(bound))
            .map(|study| study.realize())
            .unwrap()
    };
    let (burst, stream) = (
        "start:s > a.b.x > a.b.y > end:e",
        "start:s > a.b.x(repeat=Standard) > a.b.y > end:e",
    );
    for (notation, bound, all_sizes) in [
        (burst, 1, false),
        (burst, 2, true),
        (stream, 1, false),
        (stream, 20, false),
    ] {
        let checks = at(notation, bound);
        assert_eq!(failing(&checks), "");
        for check in [&checks["async"], &checks["synchronizable"]] {
            assert_eq!(check.all_sizes, Some(all_sizes));
            assert_eq!(
                check.outcome.message.contains("all mailbox sizes"),
                all_sizes
            );
            assert_eq!(
                check
                    .outcome
                    .message
                    .contains(&format!("up to mailbox size {bound}")),
                !all_sizes
            );
        }
    }
}

#[test]
fn two_senders_of_one_choice_can_both_go_ahead() {
    let checks = realize(&open(
        "start:s > xor:x > a.b.offer > end:e  x > b.a.demand > e",
    ));
    assert_eq!(failing(&checks), "async synchronizable no-orphans");
    assert!(
        checks["async"]
            .outcome
            .message
            .contains("has gone another way")
    );
    assert!(checks["async"].outcome.elements.contains(&"x".to_owned()));
}

#[test]
fn equal_traces_do_not_hide_a_choreography_that_gets_stuck() {
    assert_eq!(
        faults("start:s > xor:x > a.b.x > and:j > end:e  x > a.b.y > j"),
        "no-deadlock"
    );
}

#[test]
fn peers_always_do_no_less_than_their_choreography() {
    let under = |notion| {
        open_text(E_BOOKING)
            .choreography(&ChoreographyQuery {
                notion,
                ..ChoreographyQuery::default()
            })
            .map(|study| study.realize())
    };
    assert_eq!(failing(&under(TraceRelation::NoLess).unwrap()), "");
    assert_eq!(
        failing(&under(TraceRelation::NoMore).unwrap()),
        "sync async"
    );
}

#[test]
fn each_choreography_of_a_file_is_judged_alone() {
    let document = open(
        "process:Good { start:s > a.b.x > end:e } process:Bad { start:t > a.b.y > c.d.z > end:f }",
    );
    let only = |name: &str| {
        document
            .choreography(&ChoreographyQuery {
                choreography: Some(name.into()),
                ..bounded(3)
            })
            .map(|study| study.realize())
    };
    assert!(
        realize(&document)["sync"]
            .outcome
            .message
            .ends_with("in the choreography \"Bad\".")
    );
    assert_eq!(failing(&only("Good").unwrap()), "");
    assert!(only("God").unwrap_err().message.contains("Good"));
}

#[test]
fn large_choreographies_get_a_verdict() {
    for notation in [wide(10, 100), blocks(1, 10, 100, Habits::default())] {
        assert_eq!(faults(&notation), "");
    }
    let racing = wide(10, 100).replace("and:join > end:e", "and:join > p1.p2.early > end:e");
    assert!(faults(&racing).starts_with("sync async"));
}

#[test]
fn a_search_that_is_cut_short_is_no_pass() {
    let unbounded = "start:s > xor:m > and:fork > a.b.x > m  fork > a.b.y > end:e";
    assert!(
        realize(&open(unbounded))
            .values()
            .all(|check| check.outcome.verdict == Verdict::Unknown)
    );
    let mut budget = Budget::default();
    budget.bytes = 1_000;
    let checks = open_text(E_BOOKING_REVISED)
        .with_budget(&budget)
        .choreography(&ChoreographyQuery::default())
        .map(|study| study.realize())
        .unwrap();
    assert!(
        checks
            .values()
            .all(|check| check.outcome.verdict == Verdict::Unknown)
    );
}

#[test]
fn a_process_and_a_bound_out_of_range_are_refused() {
    assert!(
        process("A > B")
            .choreography(&ChoreographyQuery::default())
            .map(|study| study.realize())
            .is_err()
    );
    assert!([0, 101].iter().all(|&bound| {
        open("a.b.x")
            .choreography(&bounded(bound))
            .map(|study| study.realize())
            .is_err()
    }));
}
