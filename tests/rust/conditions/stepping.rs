//! Stepping with values.

use crate::Open;
use faultline_api::Document;
use faultline_api::stepper::{Acted, Given, UserAction, VariableView, read_payload};
use faultline_executor::Halt;
use faultline_models::Deployable;

pub fn given(values: &[(&str, &str)]) -> Given {
    let values = values
        .iter()
        .map(|&(path, text)| (path.into(), text.into()));
    Given {
        values: values.collect(),
        ..Given::default()
    }
}

const RUN: UserAction = UserAction::Run {
    seed: None,
    limit: 100,
};

fn run(document: &Document, given: &Given) -> Acted {
    let breakpoints = Vec::from_iter(given.conditions.iter().map(|(id, _)| id.clone()));
    document
        .stepper()
        .with_values(given)
        .act(&[], &[], &RUN, &breakpoints)
        .unwrap()
}

/// Tasks begin with a capital.
fn tasks(acted: &Acted) -> String {
    let elements = acted.steps.iter().map(|step| &*step.element);
    Vec::from_iter(elements.filter(|id| id.starts_with(char::is_uppercase))).join(" ")
}

fn variable<'a>(acted: &'a Acted, name: &str) -> &'a VariableView {
    let variables = &acted.view.values.as_ref().unwrap().variables;
    variables
        .iter()
        .find(|variable| variable.name == name)
        .unwrap()
}

fn truth(acted: &Acted, flow: &str) -> Option<bool> {
    let conditions = &acted.view.values.as_ref().unwrap().conditions;
    conditions
        .iter()
        .find(|condition| condition.element == flow)
        .unwrap()
        .truth
}

pub fn orders() -> Deployable {
    Deployable::of("start:s > service:Check > xor:x > Large > xor:y > Gold  y /> Plain  x /> Small")
        .when("x-Large", "${order.amount > 1000}")
        .when("y-Gold", "${tier == 'gold' || order.amount > 5000}")
}

#[test]
fn given_values_decide_the_choices_that_they_can() {
    let document = orders().open();
    for (values, expected, halt) in [
        (&[][..], "Check", Halt::Choice),
        (&[("order.amount", "1000")], "Check Small", Halt::End),
        (
            &[("order", r#"{"amount": 1000.5}"#)],
            "Check Large",
            Halt::Choice,
        ),
        (&[("order.amount", "9000")], "Check Large Gold", Halt::End),
        (
            &[("order.amount", "2000"), ("tier", "silver")],
            "Check Large Plain",
            Halt::End,
        ),
    ] {
        let acted = run(&document, &given(values));
        assert_eq!(
            (&*tasks(&acted), acted.halt),
            (expected, Some(halt)),
            "{values:?}"
        );
    }
}

#[test]
fn a_flow_that_is_taken_narrows_the_value_and_tells_later_conditions() {
    let document = orders().open();
    let stepper = document.stepper().with_values(&Given::default());
    let at_choice = stepper.act(&[], &[], &RUN, &[]).unwrap();
    assert_eq!(
        (
            truth(&at_choice, "x-Large"),
            &variable(&at_choice, "order.amount").known
        ),
        (None, &None)
    );

    let taken = Vec::from_iter(at_choice.steps.iter().flat_map(|step| step.code.clone()));
    let large = at_choice
        .view
        .moves
        .iter()
        .find(|offer| offer.anchor == "x-Large")
        .unwrap();
    let acted = stepper
        .act(&taken, &[], &UserAction::Take(large.code.clone()), &[])
        .unwrap();
    let amount = variable(&acted, "order.amount");
    assert_eq!(
        (amount.known.as_deref(), amount.step, amount.is_set),
        (Some("above 1000"), Some(3), false)
    );
    assert_eq!(
        (truth(&acted, "x-Large"), truth(&acted, "y-Gold")),
        (Some(true), None)
    );
}

pub fn retries() -> Document {
    Deployable::of("start:s > xor:m > service:Try > Count > xor:x > m  x /> Done")
        .script("Count", "execution.setVariable('tries', tries + 1)")
        .when("x-m", "${tries < 3}")
        .open()
}

#[test]
fn the_file_computes_with_given_values() {
    let acted = run(&retries(), &given(&[("tries", "1")]));
    assert_eq!(tasks(&acted), "Try Count Try Count Done");
    let tries = variable(&acted, "tries");
    assert_eq!(
        (tries.known.as_deref(), tries.step, tries.is_set),
        (Some("3"), Some(8), true)
    );
}

#[test]
fn a_breakpoint_stops_unless_its_condition_is_false() {
    let document = retries();
    let until = |condition: &str| {
        let conditions = vec![("Try".into(), condition.into())];
        tasks(&run(
            &document,
            &Given {
                conditions,
                ..given(&[("tries", "0")])
            },
        ))
    };
    assert_eq!(until("tries = 2"), "Try Count Try Count");
    assert_eq!(until("${tries > 5}"), "Try Count Try Count Try Count Done");
    assert_eq!(until("other > 1"), "");
    assert!(document.stepper().check_condition("tries >= 2").is_ok());
    assert!(document.stepper().check_condition("tries >=").is_err());
    assert!(
        document
            .stepper()
            .check_condition("trise > 1")
            .unwrap_err()
            .message
            .contains("tries")
    );
}

#[test]
fn what_the_file_sets_wins_until_code_may_change_it() {
    let file = Deployable::of("start:s > Reset > Review > xor:x > Yes  x /> No")
        .script("Reset", "execution.setVariable('ok', false)")
        .when("x-Yes", "${ok}");
    let approving = given(&[("ok", "true")]);
    assert_eq!(tasks(&run(&file.open(), &approving)), "Reset Review No");
    assert_eq!(
        tasks(&run(&file.retyped("Review", "userTask").open(), &approving)),
        "Reset Review Yes"
    );
}

#[test]
fn values_settle_the_branches_of_an_inclusive_split() {
    let document = Deployable::of("start:s > or:x > A  x > B  x /> C")
        .when("x-A", "=a")
        .when("x-B", "=n > 1")
        .open();
    assert_eq!(
        tasks(&run(&document, &given(&[("a", "true"), ("n", "2")]))),
        "A B"
    );
    assert_eq!(
        tasks(&run(&document, &given(&[("a", "false"), ("n", "1")]))),
        "C"
    );
    assert_eq!(
        run(&document, &given(&[("a", "true")])).halt,
        Some(Halt::Choice)
    );
}

#[test]
fn values_that_take_no_path_rule_out_every_move() {
    let file = Deployable::of("start:s > xor:x > A  x > B")
        .when("x-A", "${t == 'a'}")
        .when("x-B", "${t == 'b'}");
    let acted = run(&file.open(), &given(&[("t", "c")]));
    assert_eq!(
        Vec::from_iter(acted.view.moves.iter().map(|offer| offer.is_ruled_out)),
        [true, true]
    );
}

#[test]
fn a_called_process_gets_what_is_passed() {
    let notation =
        "process:Main { start:s > call:c(calls=Sub) } process:Sub { start:t > xor:x > A  x /> B }";
    let document = Deployable::of(notation)
        .when("x-A", "${inner > 1}")
        .extended("c", r#"<camunda:in source="outer" target="inner"/>"#)
        .open();
    assert_eq!(tasks(&run(&document, &given(&[("outer", "2")]))), "A");
    assert_eq!(tasks(&run(&document, &given(&[("outer", "1")]))), "B");
}

#[test]
fn a_payload_is_read_plain_or_as_an_engine_takes_it() {
    let expected = given(&[("amount", "12"), ("customer.zip", "01"), ("note", "\"7\"")]).values;

    for payload in [
        r#"{"amount": 12, "customer": {"zip": "01"}, "note": "7"}"#,
        r#"{"variables": {"amount": {"value": 12, "type": "Long"}, "customer": {"zip": "01"}, "note": {"value": "7", "type": "String"}}}"#,
        r#"{"variables": [{"name": "amount", "value": 12}, {"name": "customer", "value": {"zip": "01"}}, {"name": "note", "value": "7"}]}"#,
    ] {
        assert_eq!(read_payload(payload).unwrap(), expected, "{payload}");
    }
    assert_eq!(
        read_payload("{\n\"a\" 1}")
            .unwrap_err()
            .position
            .unwrap()
            .line,
        2
    );
    assert!(read_payload("12").is_err());
}
