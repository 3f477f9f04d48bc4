//! Endless models, and searches that are cut short.

use crate::*;
use faultline_models::shapes;

const SENDS_FOREVER: &str = "pool:P { start:s > xor:h > send:Post > xor:t > end:e  t > h }";

#[test]
fn a_loop_that_piles_up_tokens_is_named() {
    let model = "start:s > xor:h > Work > and:Fork > xor:t > end:e  t > h  Fork > Log";
    assert_eq!(failing(&open(model)), "safe");
    assert!(outcome(model, "safe").message.contains(r#"loop through "#));
    assert!(outcome(model, "safe").elements.contains(&"Work".to_owned()));
}

#[test]
fn endlessly_many_messages_that_all_get_handled_are_no_fault() {
    let model =
        format!("{SENDS_FOREVER}  pool:Q {{ start:q(message) > Handle > end:done }}  Post ~> q");
    assert_eq!(failing(&open(&model)), "");
    assert!(
        outcome(&model, "messages-delivered")
            .message
            .contains(r#""Post""#)
    );
    assert!(
        open(&model)
            .states()
            .count()
            .unknown
            .unwrap()
            .contains("endlessly many")
    );
}

#[test]
fn a_receiver_that_needs_more_than_is_sent_is_found_among_the_piles() {
    let sender = "pool:P { start:s > xor:h > send:A > send:B > xor:t > end:e  t > h }";
    let model =
        format!("{sender}  pool:Q {{ start:q(message) > receive:R(mi=2) }}  A ~> q  B ~> R");
    assert_eq!(outcome(&model, "completes").verdict, Verdict::Violated);
}

#[test]
fn a_fault_that_needs_a_pile_beyond_every_cap_is_never_called_sound() {
    let sender =
        "pool:P { start:s > xor:h > throw:Post(message=m) > xor:t > throw:Done(message=d)  t > h }";
    let take = |at| format!(" > race:r{at} > catch:t{at}(timer)  r{at} > catch:c{at}(message=m)");
    let takes: String = (0..300).map(take).collect();
    let model = format!(
        "{sender}  pool:Q {{ start:q > catch:d(message=d){takes} > and:stuck  Never > stuck }}"
    );
    assert_ne!(outcome(&model, "completes").verdict, Verdict::Holds);
}

#[test]
fn recursion_ends_in_a_named_limit() {
    let document = open("process:P { start:s > xor:x > call:Again(calls=P) > end:e  x > A > e }");
    let completes = &document.checks().standard().checks["completes"];
    assert_eq!(completes.verdict, Verdict::Unknown);
    assert!(
        completes.message.contains(r#""Again" recurses"#),
        "{}",
        completes.message
    );
}

#[test]
fn a_stopped_search_says_unknown_and_why() {
    let document = open(&shapes::branches("and", 3000, 1));
    let checks = document
        .with_budget(&Budget::new(|_| false))
        .checks()
        .standard()
        .checks;
    assert_eq!(
        (checks["safe"].verdict, checks["completes"].verdict),
        (Verdict::Unknown, Verdict::Unknown)
    );
    assert!(checks["safe"].message.contains("stopped"));
}

#[test]
fn enumeration_keeps_to_its_memory_limit() {
    let mut budget = Budget::default();
    budget.bytes = 1 << 20;
    assert!(
        open(&shapes::branches("and", 22, 1))
            .with_budget(&budget)
            .states()
            .enumerate()
            .unknown
            .unwrap()
            .contains("1 MB")
    );
}

#[test]
fn a_model_past_the_limit_on_elements_is_refused() {
    let tasks: String = (0..=200_000)
        .map(|at| format!("<task id=\"t{at}\"/>"))
        .collect();
    let bytes = faultline_models::bpmn("A")
        .replace("</process>", &format!("{tasks}</process>"))
        .into_bytes();
    let refusal = Document::open(
        &[Source {
            name: "wide.bpmn".to_owned(),
            bytes,
        }],
        Options::default(),
        &Default::default(),
    )
    .err()
    .unwrap();
    assert!(refusal.message.contains("the limit is 200000"), "{refusal}");
}

#[test]
fn a_node_with_too_many_ways_through_it_is_refused() {
    let ways: String = (0..1001)
        .map(|at| format!("A{at} > Hub > B{at}  "))
        .collect();
    let bytes = faultline_models::bpmn(&ways).into_bytes();
    let refusal = Document::open(
        &[Source {
            name: "hub.bpmn".to_owned(),
            bytes,
        }],
        Options::default(),
        &Default::default(),
    )
    .err()
    .unwrap();
    assert!(
        refusal.message.contains("The node with the most is Hub"),
        "{refusal}"
    );
}

#[test]
fn a_model_under_other_options_keeps_the_limits_of_the_user() {
    let mut budget = Budget::default();
    budget.bytes = 1 << 20;
    let document = open(&shapes::branches("and", 22, 1)).with_budget(&budget);
    let unfair = Options {
        unfair: true,
        ..Options::default()
    };
    let count = document.under(unfair).unwrap().states().enumerate();
    assert!(count.unknown.unwrap().contains("1 MB"));
}

#[test]
fn colors_whose_search_was_stopped_are_searched_again() {
    let may_go_on = std::rc::Rc::new(std::cell::Cell::new(false));
    let answer = may_go_on.clone();
    let budget = Budget::new(move |_| answer.get());
    let document = open(&shapes::branches("and", 5, 3)).with_budget(&budget);
    let verdict = || document.colors(None).unwrap().report().verdict();
    assert!(budget.spend(0, 0).is_err());
    assert_ne!(verdict(), Verdict::Violated);

    may_go_on.set(true);
    budget.resume();
    assert_eq!(verdict(), Verdict::Holds);
}
