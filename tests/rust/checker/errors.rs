//! Errors and escalations: what code may raise, and who catches it.

use crate::*;
use faultline_models::bpmn;

/// With `<error>` definitions for `id` or `id=code`.
fn with_errors(notation: &str, definitions: &[&str]) -> Document {
    let define = |it: &&str| {
        let (id, code) = it
            .split_once('=')
            .map_or((*it, String::new()), |(id, code)| {
                (id, format!(" errorCode='{code}'"))
            });
        format!(
            "<error id='{id}' name='{id}'{code}/><escalation id='e{id}' name='{id}'{}/>",
            code.replace("error", "escalation")
        )
    };
    let text = bpmn(notation).replace(
        "</definitions>",
        &(definitions.iter().map(define).collect::<String>() + "</definitions>"),
    );
    open_bytes(&[text.as_bytes()], Options::default()).unwrap()
}

fn together(caller: &str, callee: &str) -> Document {
    open_bytes(
        &[bpmn(caller).as_bytes(), bpmn(callee).as_bytes()],
        Options::default(),
    )
    .unwrap()
}

#[test]
fn code_may_raise_any_error_whatever_else_its_scope_throws() {
    let model = |task| {
        format!(
            "sub:S {{ {task}:Charge > xor:x > end:ok  x > end:no(error=A) }}  boundary:a(error=A,on=S)  boundary:b(error=B,on=S) > HandleB"
        )
    };
    for task in ["service", "user", "send", "call"] {
        assert_eq!(runs(&model(task)), " | Charge | HandleB", "{task}");
    }
    assert_eq!(
        (
            runs(&model("task")).as_str(),
            problems(&open(&model("task")))
        ),
        ("Charge", vec!["b"])
    );
}

#[test]
fn a_raise_can_leave_a_partner_waiting() {
    let scope = "sub:S { service:Charge > send:Tell > xor:x > end:ok  x > end:no(error=A) }  boundary:b(error,on=S)";
    assert_eq!(
        failing(&open(&format!(
            "pool:P {{ {scope} }}  pool:Q {{ receive:Wait }}  Tell ~> Wait"
        ))),
        "completes"
    );
}

#[test]
fn nothing_is_raised_while_no_code_runs() {
    let scope = "sub:S { service:A > xor:x > and:j  x > j }  boundary:b(error,on=S) > Handle";
    assert_eq!(runs(scope), "A! | Handle");
}

#[test]
fn a_raise_goes_to_the_nearest_catcher() {
    let inner = |code| {
        format!(
            "sub:S {{ service:A  boundary:i(error{code},on=A) > end:z }}  boundary:o(error=X,on=S) > Outer"
        )
    };
    assert_eq!(
        [runs(&inner("")), runs(&inner("=X")), runs(&inner("=Y"))],
        [" | A", " | A", " | A | Outer"]
    );
}

#[test]
fn a_catcher_without_a_code_takes_every_code_whatever_its_name() {
    for (trigger, prefix) in [("error", ""), ("escalation", "e")] {
        let model = format!(
            "sub:S {{ end:t({trigger}={prefix}A) }}  boundary:b({trigger}={prefix}Any,on=S) > Handle"
        );
        let document = with_errors(&model, &["A=1", "Any"]);
        assert_eq!(
            (runs_up_to(&document, 3).as_str(), problems(&document)),
            ("Handle", vec![])
        );
    }
}

#[test]
fn of_two_catchers_without_a_code_the_one_of_the_same_name_comes_first() {
    let model = "sub:S { end:t(error=Late) }  boundary:a(error=Broken,on=S) > Mend  boundary:b(error=Late,on=S) > Hurry";
    assert_eq!(
        runs_up_to(&with_errors(model, &["Late", "Broken"]), 3),
        "Hurry"
    );
}

#[test]
fn a_computed_code_may_be_any() {
    let model = "sub:S { end:t(error=Some) } > Next  boundary:a(error=A,on=S) > HandleA  boundary:b(error=B,on=S) > HandleB";
    for expression in ["Some==code", "Some=${code}"] {
        let document = with_errors(model, &[expression, "A=A", "B=B"]);
        assert_eq!(
            (runs_up_to(&document, 3).as_str(), problems(&document)),
            (" | HandleA | HandleB", vec![])
        );
    }
}

#[test]
fn loading_a_called_file_takes_no_failure_away() {
    let caller = "process:P { call:C(calls=Q)  boundary:a(error=A,on=C) > HandleA  boundary:b(error=B,on=C) > HandleB }";
    let document = together(caller, "process:Q { Work > end:t(error=A) }");
    assert_eq!(
        runs_up_to(&document, 4),
        "HandleA | HandleB | Work HandleA | Work HandleB"
    );
}

#[test]
fn what_a_called_file_throws_is_the_problem_of_the_call() {
    let mut document = together(
        "process:P { call:C(calls=Q) }",
        "process:Q { end:t(error=A) }",
    );
    assert_eq!(problems(&document), ["C"]);
    document.leave_throws_to_callers(|process| process == "P");
    assert_eq!(problems(&document), [""; 0]);
}
