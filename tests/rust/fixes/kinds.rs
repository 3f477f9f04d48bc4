//! Each kind of fix, and when none may be offered.

use crate::{faults, fixes, open, report};
use faultline_api::edit::Fix;
use faultline_bpmn::data::{Declarations, SavedRule};
use faultline_bpmn::write::with_declarations;
use faultline_models::bpmn;

const STUCK: &str = "start:s > xor:x > A > and:j > C > end:e  x > B > j";

fn titles(text: &str) -> Vec<String> {
    fixes(&open(text))
        .into_iter()
        .map(|fix| fix.title)
        .collect()
}

/// The first fix for the model once it is laid out. It must leave no fault, and nothing without a
/// shape.
fn cure(text: &str) -> Fix {
    let fix = fixes(&open(&open(text).exporter().drawing(0).unwrap())).remove(0);
    assert_eq!(faults(&report(&open(&fix.text))), [""; 0]);
    assert!(
        fix.elements
            .iter()
            .all(|id| fix.text.contains(&format!("bpmnElement=\"{id}\""))),
        "{}",
        fix.text
    );
    fix
}

#[test]
fn a_sound_model_gets_no_fix() {
    assert_eq!(
        titles(&bpmn("start:s > xor:x > A > end:e  x > B > e")),
        [""; 0]
    );
}

#[test]
fn either_of_two_gateways_that_do_not_match_can_change() {
    let mut found = titles(&bpmn(STUCK));
    found.sort();
    assert!(
        found[0].contains("\"j\" to an exclusive") && found[1].contains("\"x\" to a parallel"),
        "{found:?}"
    );
}

#[test]
fn changing_a_type_changes_just_the_tag() {
    let text = bpmn(STUCK)
        .replace('\n', "\r\n")
        .replace("id=\"j\"", "id='j'  xmlns:v='urn:v' v:cost='&#49;'");
    let fix = fixes(&open(&text))
        .into_iter()
        .find(|fix| fix.elements == ["j"])
        .unwrap();
    assert_eq!(
        fix.text,
        text.replace("parallelGateway", "exclusiveGateway")
    );
}

#[test]
fn parallel_paths_that_run_into_a_task_get_a_join() {
    let fix = cure(&bpmn("start:s > Fork > A > C > end:e  Fork > B > C"));
    assert_eq!(fix.title, "Add a parallel join before \"C\"");
}

#[test]
fn alternatives_that_run_into_a_parallel_join_get_a_merge() {
    let text = bpmn("start:s > and:f > xor:x > A > and:j > end:e  x > B > j  f > C > j");
    assert!(
        cure(&text)
            .title
            .starts_with("Add an exclusive merge before"),
        "{:?}",
        titles(&text)
    );
}

#[test]
fn a_loose_flow_is_attached_to_the_task_that_lacks_one() {
    let fix = cure(&bpmn("start:s > A > B > end:e").replace("targetRef=\"B\"", ""));
    assert_eq!(fix.title, "Reconnect the loose flow from \"A\" to \"B\"");
    assert!(fix.problems.contains(&"A-B".to_owned()));
}

#[test]
fn a_wait_for_a_message_that_may_not_come_gets_a_timeout() {
    for wait in ["receive:Wait", "catch:Wait(message)"] {
        let seller = "pool:Seller { start:t > xor:x > send:Offer > end:f  x > Ignore > f }";
        let text = bpmn(&format!(
            "pool:Buyer {{ start:s > {wait} > end:e }} {seller} Offer ~> Wait"
        ));
        // Giving up early would leave the offer unread, which is a new problem.
        assert!(
            titles(&text).iter().all(|title| !title.contains("timeout")),
            "{wait}"
        );
        let silent = "pool:Seller { start:t > end:f  send:Offer > f }";
        let text = bpmn(&format!(
            "pool:Buyer {{ start:s > {wait} > end:e }} {silent} Offer ~> Wait"
        ));
        assert!(
            titles(&text)
                .iter()
                .any(|title| title.starts_with("Add a timeout to")),
            "{:?}",
            titles(&text)
        );
    }
}

#[test]
fn a_fix_that_would_break_a_saved_rule_is_not_offered() {
    let rules = vec![SavedRule {
        name: "Not both".to_owned(),
        text: "[] (A -> [] !B)".to_owned(),
    }];
    let found = titles(
        &with_declarations(
            &bpmn(STUCK),
            &Declarations {
                rules,
                ..Default::default()
            },
        )
        .unwrap(),
    );
    assert!(
        !found.is_empty()
            && found
                .iter()
                .all(|title| !title.contains("parallel gateway")),
        "{found:?}"
    );
}

#[test]
fn two_faults_in_a_row_are_mended_together() {
    let fix = cure(&bpmn(
        "start:s > xor:x > A > and:j > xor:y > C > and:k > end:e  x > B > j  y > D > k",
    ));
    assert_eq!(fix.elements.len(), 2);
}

#[test]
fn a_duplicated_flow_is_deleted_with_its_line() {
    let fix = cure(&bpmn("start:s > A > B > end:e  A > B"));
    assert_eq!(fix.title, "Delete the duplicate flow from \"A\" to \"B\"");
    assert!(!fix.text.contains("\"A-B_\""), "{}", fix.text);
}

#[test]
fn a_catching_event_on_the_border_of_a_task_is_attached() {
    let drawn = open(&bpmn(
        "start:s > A > end:e  boundary:late(timer,on=A) > B > end:f",
    ))
    .exporter()
    .drawing(0)
    .unwrap();
    let detached = drawn.replace(" attachedToRef=\"A\"", "");
    for text in [
        detached.replace("boundaryEvent", "intermediateCatchEvent"),
        detached,
    ] {
        let fix = cure(&text);
        assert_eq!(fix.title, "Attach \"late\" to \"A\"");
        assert!(
            fix.text.contains("<boundaryEvent") && fix.text.contains("attachedToRef=\"A\""),
            "{}",
            fix.text
        );
    }
}

#[test]
fn a_split_at_which_no_condition_holds_gets_a_default_flow() {
    let variable = r#"<extensionElements><rules xmlns="urn:faultline:rules" version="1"><variable name="size" values="1..3"/></rules></extensionElements>"#;
    let text = bpmn("start:s > xor:x ?> A > end:e  x ?> B > e")
        .replacen(">c<", ">size = 1<", 1)
        .replacen(">c<", ">size = 2<", 1)
        .replace(
            "<process id=\"process\">",
            &format!("<process id=\"process\">{variable}"),
        );
    assert_eq!(
        cure(&text).title,
        "Add a default flow from \"x\" to a new end event"
    );
    assert!(
        titles(&text)
            .iter()
            .any(|title| title.contains("the default flow of \"x\"")),
        "{:?}",
        titles(&text)
    );
}

#[test]
fn a_deadlock_that_a_cancellation_masks_gets_a_fix() {
    let document = open(&bpmn(&format!(
        "{}  handler:H {{ start:h(message) > Refund }}",
        STUCK.replace("> C >", ">")
    )));
    let fix = document.editor().fixes(&report(&document)).remove(0);
    assert!(
        fix.problems == ["j"] && report(&open(&fix.text)).findings.is_empty(),
        "{}",
        fix.title
    );
}
