//! Messages, the environment and the networks.

use crate::*;
use faultline_api::Network;

/// The networks under which every check holds.
fn works_under(notation: &str) -> String {
    let reports = open(notation)
        .checks()
        .networks()
        .into_iter()
        .filter(|it| it.verdict == Verdict::Holds);
    reports
        .map(|report| report.network.name())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_environment_can_always_send_and_takes_everything() {
    let model =
        "pool:P { start:s > A > receive:B > receive:C }  pool:World  A ~> World  World ~> B";
    assert_eq!(
        (runs(model).as_str(), failing(&open(model)).as_str()),
        ("A B C", "")
    );
}

#[test]
fn a_receive_task_that_also_sends_receives_first() {
    assert_eq!(
        runs("pool:P { Ask }  pool:Q { receive:Answer }  Ask ~> Answer  Answer ~> Ask"),
        "Answer Ask"
    );
}

#[test]
fn a_throw_and_a_catch_of_one_message_need_no_flow() {
    assert_eq!(
        runs("pool:P { A > throw:t(message=m) }  pool:Q { catch:c(message=m) > B }"),
        "A B"
    );
}

#[test]
fn each_message_starts_an_instance_of_its_own() {
    let model =
        |start| format!("pool:P {{ send:S(mi=3) }}  pool:Q {{ {start} > A > B > end:e }}  S ~> q");
    for start in ["start:q(message)", "race:r(instantiate) > catch:q(message)"] {
        let document = open(&model(start));
        assert_eq!(failing(&document), "");
        assert_eq!(
            verdict_on(&document, r#"<true* . "A" . "A"> true"#),
            Verdict::Holds
        );
        assert_eq!(
            verdict_on(&document, r#"<true* . "A" . "A" . "A"> true"#),
            Verdict::Holds
        );
    }
    let one = open_with(
        &model("start:q(message)"),
        Options {
            instances: Some(1),
            ..Options::default()
        },
    );
    assert_eq!(
        verdict_on(&one, r#"[true* . "A" . "A"] false"#),
        Verdict::Holds
    );
    assert_eq!(
        runs("pool:P { send:S(mi=2) }  pool:Q { receive:R(instantiate) }  S ~> R"),
        "S R S R | S S R R"
    );
}

#[test]
fn a_process_that_partners_start_need_not_start() {
    assert_eq!(
        failing(&open(
            "pool:P { xor:x > send:S  x > A }  pool:Q { start:q(message) > B }  S ~> q"
        )),
        ""
    );
}

#[test]
fn a_parallel_multiple_event_needs_all_of_its_triggers() {
    let model = |all| {
        format!(
            "pool:P {{ A > B }}  pool:Q {{ catch:c(message,message{all}) > C }}  A ~> c  B ~> c"
        )
    };
    assert_eq!(runs(&model(",all")), "A B C");
    assert_eq!(runs(&model("")), "A B C | A C B");
}

#[test]
fn a_parallel_instantiating_gateway_needs_all_of_its_events() {
    let model = "pool:P { A > B }  pool:Q { race:r(instantiate,all) > catch:a(message) > and:j > C  r > catch:b(message) > j }  A ~> a  B ~> b";
    assert_eq!(
        runs_up_to(
            &open_with(
                model,
                Options {
                    instances: Some(1),
                    ..Options::default()
                }
            ),
            9
        ),
        "A B C"
    );
}

// Each model needs one overtaking, which just the listed networks allow (Chevrou, Hurault and
// Quéinnec's hierarchy).
#[test]
fn networks_differ_in_which_messages_may_overtake() {
    assert_eq!(
        works_under("pool:P { A > B }  pool:Q { Tb > Ta }  A ~> Ta  B ~> Tb"),
        "bag"
    );
    let by_way_of_a_third =
        "pool:P { A > B }  pool:Q { Tb > C }  pool:R { Tc > Ta }  A ~> Ta  B ~> Tb  C ~> Tc";
    assert_eq!(works_under(by_way_of_a_third), "bag pair");
    assert_eq!(
        works_under("pool:P { A }  pool:Q { B }  pool:R { Ta > Tb }  A ~> Ta  B ~> Tb"),
        "bag pair causal outbox"
    );
    let answers_first =
        "pool:P { A > B > Tc > D }  pool:Q { Tb > C }  pool:R { Td > Ta }  pool:S { Te > E }";
    let flows = "A ~> Ta  B ~> Tb  C ~> Tc  D ~> Te  E ~> Td";
    assert_eq!(works_under(&format!("{answers_first} {flows}")), "bag pair");
    assert_eq!(
        works_under("pool:P { A > Tb }  pool:Q { B > Ta }  A ~> Ta  B ~> Tb"),
        "bag pair causal inbox outbox global"
    );
    assert_eq!(
        works_under("pool:P { A > Tb }  pool:Q { Ta > B }  A ~> Ta  B ~> Tb")
            .split(' ')
            .count(),
        Network::ALL.len()
    );
}

#[test]
fn an_outbox_holds_back_messages_to_other_pools() {
    let model = "pool:P { A > B }  pool:Q { Tb }  pool:R { Wait > Ta }  A ~> Ta  B ~> Tb";
    let waits = |network| {
        verdict_on(
            &open_with(
                model,
                Options {
                    network,
                    ..Options::default()
                },
            ),
            r#"[(not "Ta")* . "Tb"] false"#,
        )
    };
    assert_eq!(
        (waits(Network::Outbox), waits(Network::Inbox)),
        (Verdict::Holds, Verdict::Violated)
    );
}

#[test]
fn a_timeout_can_fire_while_its_activity_waits_for_a_message() {
    let partner = "pool:P { xor:x > Ask > Hear  x > Leave }  Ask ~> R  R ~> Hear";
    let model = format!("pool:Q {{ receive:R  boundary:b(timer,on=R) > Late }} {partner}");
    assert!(runs(&model).contains("Leave Late") && !runs(&model).contains("Leave!"));
    let scope = "pool:Q { sub:R { A }  boundary:b(timer,on=R) > Late }  pool:P { xor:x > Ask  x > Leave }  Ask ~> R";
    assert!(!runs(scope).contains('!'));
}

#[test]
fn a_send_that_is_cancelled_sends_nothing() {
    let model = "pool:P { send:Ship  boundary:b(message,on=Ship) }  pool:Q { Cancel > Get }  Cancel ~> b  Ship ~> Get";
    assert!(runs(model).contains("Cancel!"));
}
