//! Attributes and conditions that change how an element runs. The expected runs follow from BPMN
//! 2.0.2, chapter 13.

use crate::*;

#[test]
fn a_completion_condition_that_counts_is_run() {
    assert_eq!(
        runs("A(mi=3,seq,until=${nrOfCompletedInstances>=2}) > B"),
        "A A B"
    );
    assert_eq!(
        runs("A(mi=3,until=numberOfCompletedInstances>0) > B"),
        "A B"
    );
    assert_eq!(
        runs("A(mi=3,until=nrOfCompletedInstances==nrOfInstances) > B"),
        "A A A B"
    );
    assert_eq!(
        runs("sub:S(mi=2,until=nrOfCompletedInstances>=1) { A > B } > C"),
        "A A B B C | A A B C | A B A B C | A B A C | A B C"
    );
}

#[test]
fn any_other_completion_condition_may_be_true_or_false() {
    assert_eq!(
        runs("A(mi=3,seq,until=${approved}) > B"),
        "A A A B | A A B | A B"
    );
}

#[test]
fn an_ad_hoc_subprocess_that_completes_cancels_what_still_runs() {
    let model = |until| {
        format!(
            "pool:P {{ adhoc:S{until} {{ A  B > receive:Wait }} > C }}  pool:Q {{ xor:x > Tell  x > Leave }}  Tell ~> Wait"
        )
    };
    assert_eq!(
        outcome(&model("(until=done)"), "completes").verdict,
        Verdict::Holds
    );
    assert_eq!(outcome(&model(""), "completes").verdict, Verdict::Violated);
    let lenient = faultline_models::bpmn(&model("(until=done)"))
        .replace("name=\"S\"", "cancelRemainingInstances='false'");
    assert!(
        failing(&open_bytes(&[lenient.as_bytes()], Options::default()).unwrap())
            .contains("completes")
    );
}

#[test]
fn a_complex_gateway_fires_at_its_count_and_takes_the_rest_later() {
    let model = |split, count| {
        format!("start:s > {split}:x > A > complex:j(when=activationCount>={count}) > Z  x > B > j")
    };
    assert_eq!(runs(&model("and", 1)), "A B Z | A Z B | B A Z | B Z A");
    assert_eq!(runs(&model("and", 2)), "A B Z | B A Z");
    assert_eq!(runs(&model("xor", 2)), "A! | B!");
    let looping = "start:s > xor:h > xor:x > A > complex:j(when=activationCount>=1) > xor:t > end:e  x > B > j  t > h";
    assert_eq!(failing(&open(looping)), "");
}

#[test]
fn any_other_activation_condition_is_unknown_and_named() {
    let unknown = outcome(
        "start:s > and:x > A > complex:j(when=enoughVotes) > Z  x > B > j",
        "completes",
    );
    assert!(
        unknown.verdict == Verdict::Unknown && unknown.message.contains("\"enoughVotes\""),
        "{}",
        unknown.message
    );
}

#[test]
fn quantities_are_run() {
    assert_eq!(
        runs("start:s > and:x > A > C(needs=2)  x > B > C"),
        "A B C | B A C"
    );
    assert_eq!(runs("start:s > C(needs=2)"), "!");
    assert_eq!(runs("start:s > A(gives=2) > B"), "A B B");
}

#[test]
fn an_inclusive_join_waits_for_an_activity_whose_boundary_event_has_come() {
    let model = |timer| {
        format!("start:s > Work > or:j > After > end:e  boundary:b({timer},on=Work,ni) > Mail > j")
    };
    assert_eq!(
        runs(&model("duration=P1D")),
        "Mail Work After | Work After | Work Mail After"
    );
    assert_eq!(failing(&open(&model("timer"))), "");
}

#[test]
fn a_token_with_only_gateways_before_its_catch_does_not_miss_a_signal_that_needs_work() {
    let model = |before| {
        format!(
            "start:s > and:x > xor:m > catch:c(signal=go) > Heard  x > {before} throw:t(signal=go)"
        )
    };
    assert_eq!(runs(&model("Work >")), "Work Heard");
    assert_eq!(runs(&model("")), "! | Heard");
    let armed = "start:s > and:x > Idle  boundary:b(signal=go,on=Idle) > Stopped  x > Work > throw:t(signal=go)";
    assert_eq!(
        verdict_on(&open(armed), r#"[true* . "t" . true* . "Idle"] false"#),
        Verdict::Holds
    );
}

#[test]
fn a_signal_releases_every_token_that_waits() {
    let waiting = "start:s > and:x > xor:m > catch:c(signal=go) > Heard  x > m  x > m";
    assert_eq!(
        runs(&format!("{waiting}  x > Work > throw:t(signal=go)")),
        "Work Heard Heard Heard"
    );
}

#[test]
fn a_cancellation_from_outside_compensates() {
    let body = "start:a > Book > Pay  boundary:b(compensate,on=Book,handler=Undo) Undo";
    let model = format!("transaction:T {{ {body} }} > Done  boundary:c(cancel,on=T) > Sorry");
    assert_eq!(runs(&model), "Book Pay Done | Book Undo Sorry | Sorry");
}

#[test]
fn each_completion_is_compensated() {
    let undo = "boundary:b(compensate,on=Book,handler=Undo) Undo";
    assert_eq!(
        runs(&format!(
            "sub:S(mi=2,seq) {{ Book {undo} }} > throw:t(compensate)"
        )),
        "Book Book Undo Undo"
    );
    let looping = open(&format!(
        "start:s > xor:h > Book > xor:x > throw:t(compensate) > end:e  x > h  {undo}"
    ));
    assert_eq!(failing(&looping), "");
    assert_eq!(
        verdict_on(&looping, r#""Undo" happens at most 3 times"#),
        Verdict::Violated
    );
    assert_eq!(
        verdict_on(&looping, r#""Book" is followed by "Undo""#),
        Verdict::Holds
    );
}

#[test]
fn a_compensation_may_go_on_without_waiting() {
    let model = "Book > throw:t(compensate,nowait) > Next  boundary:b(compensate,on=Book,handler=Undo) Undo";
    assert_eq!(runs(model), "Book Next Undo | Book Undo Next");
}

#[test]
fn a_link_of_the_same_name_comes_before_one_in_another_case() {
    assert_eq!(
        runs("start:s > throw:t(link=A)  catch:c(link=a) > Wrong  catch:d(link=A) > Right"),
        "Right"
    );
    assert_eq!(
        runs("start:s > throw:t(link=A)  catch:c(link=a) > Only"),
        "Only"
    );
    assert!(
        problems(&open(
            "start:s > throw:t(link=A)  catch:c(link=A) > B  catch:d(link=A) > C"
        ))
        .contains(&"t")
    );
}
