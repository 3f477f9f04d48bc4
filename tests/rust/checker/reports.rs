//! One test for each fault that users have reported against other tools, in the order of the
//! corpus's `reports.tsv`.

use crate::*;

#[test]
fn a_parallel_join_needs_a_token_on_every_input() {
    assert_eq!(
        runs("start:s > and:x > xor:m > and:j > A  x > m  Never > j"),
        "!"
    );
}

#[test]
fn an_inclusive_join_ignores_a_token_that_can_also_reach_a_filled_input() {
    let model = "start:s > and:x > xor:m > or:j > After  x > B > j  x > Slow > xor:y > m  y > j";
    assert!(
        runs(model)
            .split(" | ")
            .any(|run| run.starts_with("B After Slow"))
    );
}

#[test]
fn an_inclusive_join_in_a_loop_fires_in_every_round() {
    assert_eq!(
        failing(&open(
            "start:s > xor:h > or:x > A > or:j > xor:t > end:e  x > B > j  t > h"
        )),
        ""
    );
}

#[test]
fn two_tokens_on_one_input_fire_an_inclusive_join_twice() {
    assert_eq!(
        runs("start:s > and:x > xor:m > or:j > After  x > m  x > B > j"),
        "B After After"
    );
}

#[test]
fn an_inclusive_join_does_not_wait_for_a_token_bound_for_a_filled_input() {
    assert_eq!(
        runs("start:s > and:x > xor:m > or:j > After  x > Slow > m  Never > j"),
        "After Slow After | Slow After After"
    );
}

#[test]
fn a_non_interrupting_timer_leaves_the_task_and_its_other_timer_active() {
    let all = runs(
        "receive:R  boundary:n(duration=P1D,on=R,ni) > Remind  boundary:i(timer,on=R) > GiveUp",
    );
    assert_eq!(
        all,
        "GiveUp | GiveUp Remind | R | R Remind | Remind GiveUp | Remind R"
    );
}

#[test]
fn a_non_interrupting_message_may_fire_many_times_while_the_task_is_active() {
    let document =
        open("pool:P { send:S(mi=2) }  pool:Q { T  boundary:b(message,on=T,ni) > Note }  S ~> b");
    assert_eq!(
        verdict_on(
            &document,
            r#"<true* . "Note" . true* . "Note" . true* . "T"> true"#
        ),
        Verdict::Holds
    );
    assert_eq!(
        verdict_on(&document, r#"[true* . "T" . true* . "b"] false"#),
        Verdict::Holds
    );
}

#[test]
fn an_error_from_an_interrupting_handler_passes_its_siblings() {
    let handlers =
        "handler:H { start:h(timer) > end:x(error) }  handler:G { start:g(error) > Sibling }";
    assert_eq!(
        runs(&format!(
            "sub:S {{ start:a > A {handlers} }}  boundary:b(error,on=S) > Outer"
        )),
        "A | Outer"
    );
}

#[test]
fn a_boundary_stays_armed_while_a_handler_runs() {
    let model = "sub:S { start:a > end:x(error)  handler:H { start:h(error) > end:up(escalation) } } > A  boundary:b(escalation,on=S) > B";
    assert_eq!(runs(model), "B");
}

#[test]
fn terminate_in_an_event_subprocess_ends_only_that() {
    assert_eq!(
        runs("start:s > A > B  handler:H { start:h(duration=P1D,ni) > end:t(terminate) }"),
        "A B"
    );
}

#[test]
fn a_branch_beside_a_terminate_may_or_may_not_run() {
    assert_eq!(runs("start:s > and:x > end:t(terminate)  x > A"), " | A");
}

#[test]
fn a_link_jumps_to_its_catch_and_one_without_is_reported() {
    assert_eq!(
        runs("start:s > A > throw:t(link=L)  catch:c(link=L) > B  catch:d(link=M) > C"),
        "A B"
    );
    assert_eq!(problems(&open("start:s > throw:t(link=L)")), ["t"]);
}

#[test]
fn each_instance_of_a_subprocess_chooses_for_itself() {
    assert_eq!(
        runs("sub:S(mi=2) { xor:x > A  x > B } > C"),
        "A A C | A B C | B A C | B B C"
    );
}

#[test]
fn an_instance_handles_its_own_error_while_the_others_go_on() {
    let body = "start:a > xor:x > A  x > end:f(error)  handler:H { start:h(error) > Fix }";
    assert_eq!(
        runs(&format!("sub:S(mi=2) {{ {body} }} > C")),
        "A A C | A Fix C | Fix A C | Fix Fix C"
    );
}

#[test]
fn an_error_boundary_cancels_all_instances_and_leaves_once() {
    assert_eq!(
        runs("sub:S(mi=2) { xor:x > A  x > end:f(error) } > C  boundary:b(error,on=S) > D"),
        "A A C | A D | D"
    );
}

#[test]
fn a_message_for_a_catch_event_waits_and_does_not_start_its_pool() {
    let model = "pool:P { A }  pool:Q { start:q(message) > catch:c(message) > B }  pool:R { xor:x > Go  x > Skip }  A ~> c  Go ~> q";
    assert_eq!(runs(model), "A Go B | A Skip | Go A B | Skip A");
    assert_eq!(failing(&open(model)), "messages-delivered");
}

#[test]
fn a_task_with_messages_from_two_pools_takes_either() {
    assert_eq!(
        runs("pool:P { A }  pool:Q { B }  pool:R { T }  A ~> T  B ~> T"),
        "A B T | A T B | B A T | B T A"
    );
}

#[test]
fn a_task_that_asks_and_hears_sends_first() {
    assert_eq!(
        runs("pool:P { Ask }  pool:Q { Hear > Reply }  Ask ~> Hear  Reply ~> Ask"),
        "Hear Reply Ask"
    );
}

#[test]
fn an_outer_interrupt_removes_the_token_of_an_inner_one() {
    let outer = "process:P { start:s > call:O(calls=Q) > A  boundary:o(signal=stop,on=O) > Outer }";
    let inner = "process:Q { start:q > call:I(calls=R)  boundary:i(signal=stop,on=I) > Inner }";
    assert_eq!(
        runs(&format!(
            "{outer} {inner} process:R {{ start:r > throw:t(signal=stop) > B }}"
        )),
        "Outer"
    );
}

#[test]
fn compensating_inside_a_completed_subprocess_sends_no_second_token() {
    let model = "start:s > sub:S { A  boundary:b(compensate,on=A,handler=Undo) Undo } > B > throw:t(compensate) > end:e";
    assert_eq!(
        (runs(model).as_str(), failing(&open(model)).as_str()),
        ("A B Undo", "")
    );
}

#[test]
fn a_compensable_subprocess_ends_after_its_interrupting_handler() {
    let scope = "sub:S { start:a > A  handler:H { start:h(timer) > Late } }";
    let model = format!(
        "start:s > {scope} > B > throw:t(compensate)  boundary:b(compensate,on=S,handler=Undo) Undo"
    );
    assert_eq!(runs(&model), "A B Undo | Late B Undo");
}

#[test]
fn a_retry_loop_with_an_exit_is_sound() {
    let mut document = open("start:s > xor:h > Try > xor:t > end:e  t > h");
    assert_eq!(
        (failing(&document).as_str(), verdict_on(&document, "<> e")),
        ("", Verdict::Holds)
    );
    document.options.unfair = true;
    assert_eq!(verdict_on(&document, "<> e"), Verdict::Violated);
}
