//! What is said of a service that has no partner, and of one that is too large.

use super::*;

const SECRET: &str =
    "pool:P  pool:S { start:s > xor:Decide > receive:Card > end:e  Decide > receive:Cash > e }
    P ~> Card  P ~> Cash";

fn why(notation: &str, terms: Requirements) -> Outcome {
    let outcome = check(&drawn(notation), terms, "controllable");
    assert!(!holds(&outcome));
    outcome
}

#[test]
fn a_choice_that_no_partner_can_learn_of_is_named() {
    let outcome = why(SECRET, Requirements::default());
    assert!(
        outcome
            .message
            .starts_with("The service makes an internal choice at \"Decide\""),
        "{}",
        outcome.message
    );
    assert!(outcome.message.contains("send \"Card\"") && outcome.message.contains("send \"Cash\""));
    assert_eq!(
        (&outcome.elements[0][..], &outcome.trace[..]),
        ("Decide", &["s".to_owned()][..])
    );
}

#[test]
fn a_loop_that_is_left_in_secret_is_such_a_choice() {
    let secret = "pool:P  pool:S { start:s > xor:m > receive:Offer > xor:More > m  More > end:e }  P ~> Offer";
    assert!(
        why(secret, Requirements::default())
            .message
            .starts_with("The service makes an internal choice at \"More\"")
    );
}

#[test]
fn a_dead_end_that_no_partner_can_prevent_is_named() {
    let race = "pool:P  pool:S { start:s > race:r > catch:Reply(message) > end:e  r > catch:Late(timer) > and:j > end:f
        throw:never > j }  P ~> Reply";
    assert!(
        why(race, Requirements::default())
            .message
            .contains("Once \"Late\" happens, the service can no longer finish")
    );
}

#[test]
fn a_loop_that_floods_a_channel_is_named_under_every_bound() {
    let flood = "pool:P  pool:S { start:s > send:Remind > xor:x > end:e  x > Remind }  Remind ~> P";
    for bound in [1, 7] {
        let outcome = why(
            flood,
            Requirements {
                bound,
                ..Requirements::default()
            },
        );
        assert!(
            outcome.message.contains("pile up past any bound") && outcome.elements[0] == "Remind"
        );
    }
}

#[test]
fn two_messages_in_a_row_need_a_higher_bound() {
    let twice = "pool:P  pool:S { start:s > and:f > send:Note  f > Note }  Note ~> P";
    assert!(
        why(twice, Requirements::default())
            .message
            .contains("A higher bound may help")
    );
    assert!(holds(&check(
        &drawn(twice),
        Requirements {
            bound: 2,
            ..Requirements::default()
        },
        "controllable"
    )));
}

#[test]
fn a_service_that_only_goes_round_is_controllable_but_not_usable() {
    let document =
        drawn("pool:P  pool:S { start:s > receive:Ask > send:Tell > Ask }  P ~> Ask  Tell ~> P");
    let checks = inquire(&document, Requirements::default())
        .report()
        .report
        .checks;
    let failing = Vec::from_iter(
        checks
            .iter()
            .filter(|(_, it)| !holds(it))
            .map(|(name, _)| name.to_string()),
    );
    assert_eq!(
        failing,
        ["acyclic", "weak-soundness", "soundness", "usability"]
    );
    assert!(!holds(&check(&document, TERMINATING, "controllable")));
}

#[test]
fn a_dead_transition_breaks_soundness_but_not_weak_soundness() {
    let document = open(format!("{ECHO} TRANSITION both CONSUME p, q; PRODUCE r;"));
    assert!(holds(&check(
        &document,
        Requirements::default(),
        "weak-soundness"
    )));
    assert_eq!(
        check(&document, Requirements::default(), "soundness").elements,
        ["both"]
    );
}

#[test]
fn each_false_node_says_why_it_fell() {
    let nodes = inquire(&drawn(SECRET), Requirements::default())
        .false_nodes()
        .unwrap();
    assert!(nodes[0].path.is_empty() && nodes[0].reason.contains("which leads to a false node"));
    let after_cash = nodes.iter().find(|node| node.path == ["!Cash"]).unwrap();
    assert_eq!(after_cash.reason, "The service may never take \"Cash\".");
}

#[test]
fn a_guideline_that_is_too_large_has_no_size_but_its_service_a_verdict() {
    let chain = String::from_iter((0..40).map(|at| format!("> receive:R{at} ")));
    let flows = String::from_iter((0..40).map(|at| format!("P ~> R{at} ")));
    let document = drawn(&format!("pool:P  pool:S {{ start:s {chain} }} {flows}"));
    let mut budget = Budget::default();
    budget.bytes = 2 << 20;
    let found = document
        .with_budget(&budget)
        .service(&ServiceQuery::default())
        .unwrap()
        .report();
    assert!(holds(&found.report.checks["controllable"]) && found.guideline.nodes.is_none());
    assert_eq!(
        found.guideline.unknown.unwrap(),
        "The guideline is too large to build within 2 MB of memory."
    );
}

#[test]
fn a_service_with_endlessly_many_states_is_never_called_controllable_on_a_part_of_them() {
    let document = open(
        "PLACE INTERNAL p, heap, done; INPUT stop; OUTPUT; INITIALMARKING p; FINALMARKING done;
         TRANSITION pile CONSUME p; PRODUCE p, heap;  TRANSITION trap CONSUME p, heap:5000; PRODUCE;",
    );
    assert_ne!(
        inquire(&document, Requirements::default()).verdicts()[0]
            .1
            .verdict,
        Verdict::Holds
    );
}

#[test]
fn a_large_process_without_messages_is_judged_by_the_ordinary_engines() {
    let wide = faultline_models::shapes::branches("and", 40, 1);
    let mut budget = Budget::default();
    budget.bytes = 4 << 20;
    for (notation, is_sound) in [
        (wide.clone(), true),
        (format!("{wide} s > and:stuck  throw:never > stuck"), false),
    ] {
        let document = drawn(&notation);
        let checks = document
            .with_budget(&budget)
            .service(&ServiceQuery::default())
            .unwrap()
            .report()
            .report
            .checks;
        assert_eq!(
            [holds(&checks["controllable"]), holds(&checks["usability"])],
            [is_sound; 2]
        );
    }
}
