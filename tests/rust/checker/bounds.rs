//! A verdict is about every count that the file allows.

use crate::*;
use Verdict::{Holds, Unknown, Violated};

fn reminder(timer: &str) -> String {
    format!("start:s > Work > end:e  boundary:b({timer},on=Work,ni) > Remind > Log > end:done")
}

fn verdicts<const N: usize>(document: &Document, rules: [&str; N]) -> [Verdict; N] {
    rules.map(|rule| verdict_on(document, rule))
}

fn at_most(task: &str, times: u32) -> String {
    format!("\"{task}\" happens at most {times} times")
}

#[test]
fn a_timer_fires_as_its_definition_says() {
    let limits = |timer| {
        [1, 2, 3, 20].map(|times| verdict_on(&open(&reminder(timer)), &at_most("Remind", times)))
    };
    assert_eq!(limits("duration=PT5S"), [Holds; 4]);
    assert_eq!(limits("cycle=R3/PT1H"), [Violated, Violated, Holds, Holds]);
    for endless in [
        "cycle=R/P1D",
        "cycle=0_0_9_*_*_?",
        "cycle=${cycle}",
        "cycle=R100/P1D",
        "timer",
        "message",
    ] {
        assert_eq!(limits(endless), [Violated; 4], "{endless}");
        assert_eq!(failing(&open(&reminder(endless))), "", "{endless}");
    }
}

#[test]
fn a_chosen_bound_is_the_model_and_adds_no_firing() {
    let under = |timer| {
        open_with(
            &reminder(timer),
            Options {
                repeats: Some(3),
                ..Options::default()
            },
        )
    };
    assert_eq!(
        verdicts(
            &under("cycle=R/P1D"),
            [&at_most("Remind", 2), &at_most("Remind", 3)]
        ),
        [Violated, Holds]
    );
    assert_eq!(
        verdict_on(&under("duration=PT5S"), &at_most("Remind", 1)),
        Holds
    );
}

#[test]
fn rules_about_a_side_path_are_decided_for_any_number_of_its_tokens() {
    let document = open(&reminder("cycle=R/P1D"));
    assert_eq!(
        verdicts(
            &document,
            [
                r#""Remind" is followed by "Log""#,
                r#""Log" happens only after "Remind""#
            ]
        ),
        [Holds; 2]
    );
    assert_eq!(
        verdict_on(&document, r#"[true* . "Remind" . "Remind"] false"#),
        Violated
    );
    assert_eq!(
        verdict_on(
            &document,
            r#"[true* . "Work" . true* . "Log" . true* . "Log" . true* . "Log"] false"#
        ),
        Violated
    );
}

#[test]
fn reminders_in_a_rework_loop_are_proved() {
    let review = |at| {
        format!(" > R{at}  boundary:b{at}(cycle=R/P1D,on=R{at},ni) > Remind{at} > end:e{at}  R{at}")
    };
    let model = format!(
        "start:s > xor:h{} > xor:t > end:e  t > h",
        (0..6).map(review).collect::<String>()
    );
    assert_eq!(failing(&open(&model)), "");
    assert_eq!(
        verdict_on(&open(&model), r#""R1" happens only after "R0""#),
        Holds
    );
}

#[test]
fn a_side_path_may_have_blocks_of_its_own() {
    for kind in ["and", "or", "xor"] {
        let side =
            format!("boundary:b(timer,on=Work,ni) > {kind}:x > A > {kind}:j > end:done  x > B > j");
        assert_eq!(
            failing(&open(&format!("start:s > Work > end:e  {side}"))),
            "",
            "{kind}"
        );
    }
}

#[test]
fn what_two_firings_reach_together_is_not_dead() {
    let model = "start:s > Work > end:e  boundary:b(timer,on=Work,ni) > xor:x > A > and:j > Both  x > B > j";
    assert_eq!(failing(&open(model)), "completes");
}

#[test]
fn a_fault_that_needs_a_third_firing_is_found() {
    let sender = "pool:P { start:s > Work > send:Stop  boundary:b(timer,on=Work,ni) > send:Nag }";
    let takes = |at| {
        format!("race:r{at} > catch:stop{at}(message=Stop)  r{at} > catch:nag{at}(message=Nag) > ")
    };
    let receiver = format!(
        "pool:Q {{ start:q > {}{}{} and:stuck  Never > stuck }}",
        takes(1),
        takes(2),
        takes(3)
    );
    let model = format!("{sender} {receiver}")
        .replace("send:Stop", "send:Stop(message=Stop)")
        .replace("send:Nag", "send:Nag(message=Nag)");
    assert_eq!(outcome(&model, "completes").verdict, Violated);
    let twice = open_with(
        &model,
        Options {
            repeats: Some(2),
            ..Options::default()
        },
    );
    assert!(!failing(&twice).contains("completes"));
}

#[test]
fn a_wait_in_vain_is_a_deadlock_however_often_it_is_reminded_of() {
    let partner = "pool:Q { xor:x > Tell  x > Leave }  Tell ~> Wait";
    let stuck = outcome(
        &format!("pool:P {{ receive:Wait  boundary:b(timer,on=Wait,ni) > Remind }} {partner}"),
        "completes",
    );
    assert!(
        stuck
            .message
            .starts_with(r#""Wait" waits for the message from "Tell""#),
        "{}",
        stuck.message
    );
}

#[test]
fn a_collection_may_be_empty_or_large_and_a_bare_marker_runs_at_least_once() {
    let shapes = [
        "Pay(mi{})",
        "Pay(mi,seq{})",
        "sub:S(mi{}) { start:a > Pay > end:z }",
        "sub:S(mi,seq{}) { Pay }",
    ];
    for (shape, (items, is_sure)) in shapes
        .into_iter()
        .flat_map(|it| [(it, ("", Holds)), (it, (",items", Violated))])
    {
        let document = open(&format!(
            "start:s > {} > end:e",
            shape.replacen("{}", items, 1)
        ));
        assert_eq!(
            verdicts(&document, [r#"<> "Pay""#, &at_most("Pay", 20)]),
            [is_sure, Violated],
            "{shape}"
        );
        assert_eq!(failing(&document), "", "{shape}");
    }
}

#[test]
fn instances_that_share_nothing_still_interleave() {
    let document = open("start:s > sub:S(mi,items) { start:a > A > B > end:z } > end:e");
    assert_eq!(
        verdicts(
            &document,
            [r#""A" is followed by "B""#, r#"[true* . "A" . "A"] false"#]
        ),
        [Holds, Violated]
    );
}

#[test]
fn no_collection_is_endless_even_without_fairness() {
    let document = open_with(
        "start:s > Pay(mi,items) > Ship",
        Options {
            unfair: true,
            ..Options::default()
        },
    );
    assert_eq!(verdict_on(&document, r#"<> "Ship""#), Holds);
}

#[test]
fn a_literal_cardinality_is_run_in_full() {
    assert_eq!(
        verdicts(
            &open("T(mi=12,seq)"),
            [&at_most("T", 11), &at_most("T", 12)]
        ),
        [Violated, Holds]
    );
    let exchange = |sends, takes| {
        open(&format!(
            "pool:P {{ send:S(mi={sends},seq) }}  pool:Q {{ receive:R(mi={takes},seq) }}  S ~> R"
        ))
    };
    assert_eq!(
        [(11, 12), (12, 12), (13, 12)].map(|(s, r)| failing(&exchange(s, r))),
        ["completes", "", "messages-delivered"]
    );
    let many = open(
        "start:s > sub:S(mi=1000000) { start:a > A > B > end:z } > T(mi=999999) > L(loop=5000) > end:e",
    );
    assert_eq!(
        (
            failing(&many).as_str(),
            verdict_on(&many, r#""T" happens only after "S""#)
        ),
        ("", Holds)
    );
}

#[test]
fn a_fault_behind_a_large_cardinality_has_a_run_with_every_instance() {
    let stuck = outcome(
        "start:s > T(mi=40,seq) > xor:x > A > and:j  x > B > j",
        "completes",
    );
    assert_eq!(
        (
            stuck.verdict,
            stuck.trace.iter().filter(|id| *id == "T").count()
        ),
        (Violated, 41)
    );
}

#[test]
fn each_message_gets_an_instance_however_many_run() {
    let asker = |n| {
        format!("pool:P {{ send:Ask(mi={n}) > receive:Collect(mi={n}) > send:Answer(mi={n}) }}")
    };
    let bidder = "pool:Q { start:q(message) > send:Bid > receive:Result }  Ask ~> q  Bid ~> Collect  Answer ~> Result";
    assert_eq!(failing(&open(&format!("{} {bidder}", asker(3)))), "");
    let too_many = outcome(&format!("{} {bidder}", asker(11)), "completes");
    assert!(
        too_many.verdict == Unknown && too_many.message.contains("up to 10 instances"),
        "{}",
        too_many.message
    );
}

#[test]
fn instances_that_linger_after_their_answer_are_no_obstacle() {
    let client = "pool:P { start:s > xor:h > send:Ask > receive:Get > xor:t > end:e  t > h }";
    let document = open(&format!(
        "{client}  pool:Q {{ start:q(message) > send:Answer > Log > end:z }}  Ask ~> q  Answer ~> Get"
    ));
    assert_eq!(
        (
            failing(&document).as_str(),
            verdict_on(&document, r#""Ask" is followed by "Get""#)
        ),
        ("", Holds)
    );
}

#[test]
fn instances_that_share_a_partner_are_unknown_up_to_a_count() {
    let model = "pool:P { sub:S(mi) { send:Ask > receive:Get } }  pool:Q { start:q(message) > send:Answer }  Ask ~> q  Answer ~> Get";
    let completes = outcome(model, "completes");
    assert!(
        completes.verdict == Unknown && completes.message.contains("Nothing was found with up to"),
        "{}",
        completes.message
    );
    assert_eq!(
        failing(&open_with(
            model,
            Options {
                instances: Some(2),
                ..Options::default()
            }
        )),
        ""
    );
}

#[test]
fn an_event_subprocess_starts_any_number_of_times() {
    let document = open("start:s > Work > end:e  handler:H { start:h(message,ni) > A > B }");
    assert_eq!(failing(&document), "");
    assert_eq!(
        verdicts(&document, [&at_most("A", 5), r#""A" is followed by "B""#]),
        [Violated, Holds]
    );
}

#[test]
fn a_count_of_states_names_its_bounds() {
    let count = |timer| open(&reminder(timer)).states().count();
    assert_eq!(count("cycle=R/P1D").states, count("duration=P1D").states);
    assert!(
        count("cycle=R/P1D")
            .bound
            .unwrap()
            .contains("repeats set to 1")
            && count("duration=P1D").bound.is_none()
    );
}
