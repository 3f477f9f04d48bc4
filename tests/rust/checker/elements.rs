//! What each element means, by the runs that it allows. The expected runs follow from BPMN 2.0.2,
//! chapter 13.

use crate::*;

#[test]
fn gateways_choose_interleave_and_combine() {
    let model = |kind| format!("start:s > {kind}:x > A > {kind}:y > end:e  x > B > y");
    assert_eq!(runs(&model("xor")), "A | B");
    assert_eq!(runs(&model("and")), "A B | B A");
    assert_eq!(runs(&model("or")), "A | A B | B | B A");
    assert_eq!(runs(&model("complex")), runs(&model("or")));
    assert!(
        open(&model("complex"))
            .assumptions
            .iter()
            .any(|it| it.contains("complex gateway"))
    );
}

#[test]
fn the_default_of_an_inclusive_split_goes_alone() {
    assert_eq!(
        runs("start:s > or:x ?> A  x ?> B  x /> C"),
        "A | A B | B | B A | C"
    );
}

#[test]
fn conditional_flows_of_an_activity_are_any_set_beside_the_unconditional_ones() {
    assert_eq!(
        runs("start:s > T ?> A  T ?> B"),
        "T A | T A B | T B | T B A"
    );
    assert_eq!(runs("start:s > T ?> A  T > B"), "T A B | T B | T B A");
    assert_eq!(runs("start:s > T ?> A  T /> B"), "T A | T B");
    assert_eq!(runs("start:s > T ?> A"), "T A");
}

#[test]
fn without_a_start_event_all_unconnected_nodes_start() {
    assert_eq!(runs("A > C  B"), "A B C | A C B | B A C");
    assert_eq!(runs("start:s > sub:S { A B } > C"), "A B C | B A C");
}

#[test]
fn beside_a_start_event_an_unconnected_node_never_runs() {
    let document = open("start:s > A > end:e  B > e");
    assert_eq!(
        (failing(&document).as_str(), problems(&document)),
        ("no-dead-activities", vec!["B"])
    );
}

#[test]
fn start_events_are_alternatives() {
    assert_eq!(runs("start:s > A  start:t(timer) > B"), "A | B");
    assert_eq!(
        runs("start:s > sub:S { start:a > A  start:b > B } > C"),
        "A C | B C"
    );
}

#[test]
fn a_subprocess_completes_when_its_last_token_is_gone() {
    assert_eq!(
        runs("start:s > sub:S { start:a > and:x > A  x > B } > C"),
        "A B C | B A C"
    );
}

#[test]
fn two_instances_of_a_subprocess_overlap_and_keep_their_tokens_apart() {
    let twice = |body| format!("start:s > and:x > sub:S {{ {body} }}  x > S");
    assert_eq!(runs(&twice("start:a > A > B")), "A A B B | A B A B");
    assert_eq!(
        runs(&twice("start:a > xor:y > A > and:j > C  y > B > j")),
        "A A! | A B! | B A! | B B!"
    );
    assert_eq!(failing(&open(&twice("start:a > A > end:e"))), "");
}

#[test]
fn terminate_ends_its_own_scope_only() {
    assert_eq!(
        runs("start:s > sub:S { start:a > and:x > end:t(terminate)  x > A } > B"),
        "A B | B"
    );
}

#[test]
fn an_interrupting_boundary_event_cancels_what_is_inside() {
    assert_eq!(
        runs("start:s > sub:S { start:a > A > B > end:z } > C  boundary:b(timer,on=S) > D"),
        "A B C | A B D | A D | D"
    );
}

#[test]
fn a_non_interrupting_event_fires_as_often_as_repeats_allows() {
    let model = "start:s > A  boundary:b(timer,on=A,ni) > B > end:e";
    assert_eq!(
        runs_up_to(&open_with(model, Options::default().bounded()), 9),
        "A | A B | B A"
    );
    let twice = open_with(
        model,
        Options {
            repeats: Some(2),
            ..Options::default()
        },
    );
    assert_eq!(
        runs_up_to(&twice, 9),
        "A | A B | A B B | B A | B A B | B B A"
    );
    assert_eq!(failing(&twice), "");
}

#[test]
fn an_error_goes_to_the_nearest_catcher_that_names_it_or_names_none() {
    let model = |catchers| {
        format!(
            "start:s > sub:O {{ start:a > sub:I {{ start:b > end:x(error=E) }} {catchers} }}  boundary:o(error,on=O) > Outer"
        )
    };
    assert_eq!(
        runs(&model(
            "boundary:i(error=E,on=I) > Exact  boundary:j(error,on=I) > Any"
        )),
        "Exact"
    );
    assert_eq!(
        runs(&model(
            "boundary:i(error=F,on=I) > Other  boundary:j(error,on=I) > Any"
        )),
        "Any"
    );
    assert_eq!(runs(&model("boundary:i(error=F,on=I) > Other")), "Outer");
}

#[test]
fn an_event_subprocess_catches_before_the_boundary_of_its_scope() {
    let model = "start:s > sub:S { start:a > end:x(error)  handler:H { start:h(error) > A } } > B  boundary:b(error,on=S) > C";
    assert_eq!(runs(model), "A B");
}

#[test]
fn an_error_that_nothing_throws_may_come_from_any_work() {
    assert_eq!(
        runs("start:s > A > B  boundary:b(error,on=A) > C"),
        "A B | C"
    );
}

#[test]
fn an_uncaught_error_ends_its_process_and_is_reported() {
    let model = "start:s > and:x > sub:S { start:a > end:fail(error) } > A  x > B";
    assert_eq!(runs(model), " | B");
    assert_eq!(problems(&open(model)), ["fail"]);
}

#[test]
fn a_non_interrupting_escalation_lets_the_thrower_go_on() {
    let model = |options| {
        format!(
            "start:s > sub:S {{ start:a > throw:t(escalation) > A }}  boundary:b(escalation,on=S{options}) > B"
        )
    };
    assert_eq!(runs(&model(",ni")), "A B | B A");
    assert_eq!(runs(&model("")), "B");
}

#[test]
fn a_signal_reaches_all_that_wait_and_is_then_lost() {
    let waiting = |name| format!("pool:P{name} {{ catch:c{name}(signal=go) > {name} }}");
    assert_eq!(
        runs(&format!(
            "pool:Q {{ throw:t(signal=go) }} {} {}",
            waiting("A"),
            waiting("B")
        )),
        "A B | B A"
    );
    assert_eq!(
        runs("pool:Q { throw:t(signal=go) }  pool:P { A > catch:c(signal=go) > B }"),
        "A B | A!"
    );
    assert_eq!(runs("start:s > catch:c(signal=outside) > A"), "A");
}

#[test]
fn a_signal_interrupts_in_the_step_that_throws_it() {
    let model = "pool:Q { throw:t(signal=go) > C }  pool:P { sub:S { A > B }  boundary:b(signal=go,on=S) > D }";
    assert_eq!(
        verdict_on(
            &open(model),
            r#"[true* . "b" . true* . ("A" or "B")] false"#
        ),
        Verdict::Holds
    );
    assert_eq!(
        verdict_on(
            &open(model),
            r#"[true* . "A" . true* . "t" . true* . "B"] false"#
        ),
        Verdict::Holds
    );
}

#[test]
fn a_signal_starts_a_process_and_wins_a_race() {
    assert_eq!(
        runs("pool:Q { A > end:t(signal=go) }  pool:P { start:s(signal=go) > B }"),
        "A B"
    );
    let race = "pool:Q { throw:t(signal=go) }  pool:P { race:r > catch:c(signal=go) > A  r > catch:d(timer) > B }";
    assert_eq!(runs(race), "A | B");
}

#[test]
fn loops_and_multi_instance_tasks_repeat() {
    assert_eq!(runs_up_to(&open("A(loop) > B"), 4), "A A A B | A A B | A B");
    assert_eq!(runs("A(loop=2) > B"), "A A B | A B");
    assert_eq!(runs("A(loop=2,before) > B"), "A A B | A B | B");
    assert_eq!(runs_up_to(&open("A(mi) > B"), 4), "A A A B | A A B | A B");
    assert_eq!(runs("A(mi=3) > B"), "A A A B");
    assert_eq!(runs("A(mi=0) > B"), "B");
}

#[test]
fn instances_of_a_subprocess_interleave_unless_they_are_sequential() {
    assert_eq!(runs("sub:S(mi=2) { A > B } > C"), "A A B B C | A B A B C");
    assert_eq!(runs("sub:S(mi=2,seq) { A > B } > C"), "A B A B C");
    assert_eq!(
        failing(&open(
            "start:s > sub:S(loop) { start:a > A > end:b } > end:e"
        )),
        ""
    );
}

#[test]
fn an_ad_hoc_subprocess_runs_its_activities_in_any_order() {
    let document = open("start:s > adhoc:S(seq) { A B } > C");
    assert_eq!(
        runs_up_to(&document, 3),
        "A A C | A B C | A C | B A C | B B C | B C"
    );
    assert_eq!(
        failing(&open("start:s > adhoc:S { A > C  B > C } > end:e")),
        ""
    );
}

#[test]
fn compensation_undoes_what_completed_in_reverse_order() {
    let handlers = "boundary:a(compensate,on=A,handler=UndoA) UndoA  boundary:b(compensate,on=B,handler=UndoB) UndoB";
    assert_eq!(
        runs(&format!(
            "start:s > A > B > throw:t(compensate) > C {handlers}"
        )),
        "A B UndoB UndoA C"
    );
    assert_eq!(
        runs(&format!(
            "start:s > A > B > throw:t(compensate=A) > C {handlers}"
        )),
        "A B UndoA C"
    );
    assert_eq!(
        runs(&format!(
            "start:s > xor:x > A > throw:t(compensate)  x > B > t {handlers}"
        )),
        "A UndoA | B UndoB"
    );
}

#[test]
fn a_compensation_event_subprocess_handles_its_completed_scope() {
    let handler = "handler:H { start:h(compensate) > Note > end:inner(compensate) }";
    let scope = format!("start:a > A  boundary:b(compensate,on=A,handler=Undo) Undo {handler}");
    assert_eq!(
        runs(&format!(
            "start:s > sub:S {{ {scope} }} > throw:t(compensate) > C"
        )),
        "A Note Undo C"
    );
}

#[test]
fn cancelling_a_transaction_compensates_and_then_leaves_by_its_boundary() {
    let body = "start:a > A > xor:x > end:ok  x > end:no(cancel)  boundary:b(compensate,on=A,handler=Undo) Undo";
    assert_eq!(
        runs(&format!(
            "start:s > transaction:T {{ {body} }} > B  boundary:c(cancel,on=T) > C"
        )),
        "A B | A Undo C"
    );
}

#[test]
fn a_call_runs_the_loaded_process_and_is_a_task_otherwise() {
    let callee = "process:Q { start:q > A > end:x(error=E) }";
    assert_eq!(
        runs(&format!(
            "process:P {{ start:s > call:C(calls=Q) > B  boundary:b(error=E,on=C) > D }} {callee}"
        )),
        "A D"
    );
    assert_eq!(runs("start:s > call:C(calls=Q) > B"), "C B");
}

#[test]
fn signavios_multiple_event_is_an_unspecified_trigger() {
    assert_eq!(
        runs("start:s(cancel,terminate) > and:x > throw:t(cancel,terminate) > A  x > B"),
        "A B | B A"
    );
}

#[test]
fn a_multiple_end_event_throws_all_of_its_results() {
    let model = "pool:Q { sub:S { end:x(error,signal=go) }  boundary:b(error,on=S) > A }  pool:P { start:s(signal=go) > B }";
    assert_eq!(runs(model), "A B | B A");
}

#[test]
fn a_handler_that_rethrows_still_catches_failing_work() {
    let scope = "start:a > A  handler:H { start:h(error) > Log > end:again(error) }";
    assert_eq!(
        runs(&format!(
            "sub:S {{ {scope} }}  boundary:b(error,on=S) > Fix"
        )),
        "A | Log Fix"
    );
}

#[test]
fn a_cancelled_round_does_not_undo_an_earlier_one() {
    let body =
        "start:a > xor:x > A  x > end:no(cancel)  boundary:b(compensate,on=A,handler=Undo) Undo";
    assert_eq!(
        runs(&format!(
            "transaction:T(mi=2,seq) {{ {body} }}  boundary:c(cancel,on=T)"
        )),
        " | A | A A"
    );
}

#[test]
fn a_running_subprocess_is_not_compensated_from_outside() {
    let scope = "sub:S { A > B  boundary:b(compensate,on=A,handler=Undo) Undo }";
    assert_eq!(
        runs(&format!(
            "start:s > and:x > {scope}  x > throw:t(compensate)"
        )),
        "A B | A B Undo"
    );
}

#[test]
fn a_call_uses_the_plain_start_and_a_partner_the_other() {
    let callee = "pool:Q { start:plain > A  start:asked(message) > B }";
    assert_eq!(
        runs(&format!(
            "pool:P {{ call:C(calls=Q_process) > Ask }} {callee}  Ask ~> asked"
        )),
        "A Ask B"
    );
}
