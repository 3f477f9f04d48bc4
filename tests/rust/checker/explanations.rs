//! A violation names its cause.

use crate::*;

#[track_caller]
fn assert_says(outcome: &Outcome, parts: &[&str]) {
    assert_eq!(outcome.verdict, Verdict::Violated);
    assert!(
        parts.iter().all(|part| outcome.message.contains(part)),
        "{}",
        outcome.message
    );
}

#[test]
fn a_deadlock_names_the_join_its_inputs_and_the_choice() {
    let stuck = outcome(
        "start:s > xor:Large > Carrier > and:Ready > end:e  Large > Insure > Ready",
        "completes",
    );
    assert_says(
        &stuck,
        &[r#""Ready" waits for both "Carrier" and "Insure", but "Large" takes only one"#],
    );
    assert_eq!(
        (&stuck.elements[..2], stuck.trace.len()),
        (&["Ready".to_owned(), "Large".to_owned()][..], 3)
    );
}

#[test]
fn a_choice_that_leaves_a_parallel_block_is_blamed() {
    let model = "start:s > and:x > A > and:Join > end:e  x > xor:Exit > B > Join  Exit > end:out";
    assert_says(
        &outcome(model, "completes"),
        &[r#""Join" waits"#, r#""Exit" takes the path to "out""#],
    );
}

#[test]
fn choices_that_must_agree_are_both_named() {
    let model = "pool:Buyer { xor:Pay > Card  Pay > Cash }  pool:Shop { xor:Expect > TakeCard  Expect > TakeCash }  Card ~> TakeCard  Cash ~> TakeCash";
    assert_says(
        &outcome(model, "completes"),
        &[
            r#""Pay" in "Buyer""#,
            r#""Expect" in "Shop""#,
            "cannot happen if they always agree",
        ],
    );
    let optional = "pool:Buyer { xor:Pay > Card  Pay > Leave }  pool:Shop { xor:Expect > TakeCard  Expect > Close }  Card ~> TakeCard";
    assert_says(
        &outcome(optional, "messages-delivered"),
        &[
            r#""Pay" in "Buyer""#,
            r#""Expect" in "Shop""#,
            "always agree",
        ],
    );
}

#[test]
fn agreement_is_not_offered_where_it_would_not_help() {
    let model = "pool:Buyer { xor:Pay > Card  Pay > Leave }  pool:Shop { xor:Mood > A > Take  Mood > B > Take }  Card ~> Take";
    let stuck = outcome(model, "completes");
    assert_says(&stuck, &[r#""Pay" takes the path to "Leave""#]);
    assert!(!stuck.message.contains("agree"));
}

#[test]
fn pools_that_wait_for_each_other_are_both_named() {
    assert_says(
        &outcome(
            "pool:P { Ta > B }  pool:Q { Tb > A }  A ~> Ta  B ~> Tb",
            "completes",
        ),
        &[r#""Ta" waits"#, r#""Tb" is waiting too"#],
    );
}

#[test]
fn a_second_token_names_the_fork_and_the_merge() {
    let model = "start:s > and:Fork > A > xor:Merge > C > end:e  Fork > B > Merge";
    for check in ["safe", "ends-once"] {
        assert_says(
            &outcome(model, check),
            &[
                r#""Fork" starts several paths"#,
                r#""Merge" lets each of them through"#,
            ],
        );
    }
    assert_eq!(outcome(model, "safe").trace.len(), 6);
}

#[test]
fn a_loop_without_an_exit_names_its_elements() {
    let endless = outcome(
        "start:s > xor:Choose > end:e  Choose > A > B > A",
        "completes",
    );
    assert_says(&endless, &[r#"circles through "A" and "B""#, r#""Choose""#]);
}

#[test]
fn a_dead_activity_names_what_blocks_it() {
    let model = "start:s > xor:x > A > and:Join > Late  x > B > Join";
    assert_says(
        &outcome(model, "no-dead-activities"),
        &[r#""Late" can never run"#, r#""Join" waits for "A" and "B""#],
    );
}

#[test]
fn a_round_that_lacks_its_message_and_a_missed_signal_are_named() {
    let short = outcome(
        "pool:P { Post }  pool:Q { receive:Get(mi=2) }  Post ~> Get",
        "completes",
    );
    assert_says(&short, &[r#""Get" waits for the message"#]);
    let missed = outcome(
        "pool:P { throw:t(signal=go) }  pool:Q { A > catch:Hear(signal=go) }",
        "completes",
    );
    assert_says(&missed, &[r#""Hear" waits for a signal"#]);
}
