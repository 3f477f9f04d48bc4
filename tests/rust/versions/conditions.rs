//! Each way to change a condition, and each way to spell it otherwise.

use crate::{compare, compare_by};
use faultline_api::compare::{Criteria, Mode};
use faultline_check::analysis::Verdict;
use faultline_models::{Deployable, bpmn};

#[track_caller]
fn assert_verdict(old: &Deployable, new: &Deployable, verdict: Verdict, words: &[&str]) {
    for mode in [Mode::Conservative, Mode::Traces] {
        let outcome = compare(old, new, mode);
        let message = &outcome.message;
        assert_eq!(outcome.verdict, verdict, "{message}");
        assert!(words.iter().all(|it| message.contains(it)), "{message}");
        assert_eq!(outcome.steps.is_empty(), verdict != Verdict::Violated);
    }
}

#[track_caller]
fn assert_differ(old: &Deployable, new: &Deployable, words: &[&str]) {
    assert_verdict(old, new, Verdict::Violated, words);
    assert_verdict(new, old, Verdict::Violated, &[]);
}

#[track_caller]
fn assert_alike(old: &Deployable, new: &Deployable) {
    assert_verdict(old, new, Verdict::Holds, &[]);
}

const CHOICE: &str = "start:s > service:Rate > xor:x > A > end:e  x /> B > e";

/// A if the condition holds, and else B.
fn choice(condition: &str) -> Deployable {
    let model = match condition.starts_with('=') {
        true => Deployable::camunda8(CHOICE),
        false => Deployable::camunda7(CHOICE),
    };
    model.when("x-A", condition)
}

#[test]
fn another_literal_differs_for_both_texts() {
    let old = choice("${response == 'FULL_DEFENCE'}");
    let new = choice("${response == 'FULL_DEFENCE_PROCEED'}");
    assert_differ(
        &old,
        &new,
        &[r#"response is "FULL_DEFENCE" or "FULL_DEFENCE_PROCEED""#],
    );
}

#[test]
fn a_moved_threshold_differs_between_the_two() {
    let old = choice("= amount > 1000");
    assert_differ(&old, &choice("= amount >= 1000"), &["when amount = 1000."]);
    assert_differ(
        &old,
        &choice("= amount > 2000"),
        &["above 1000 and at most 2000"],
    );
    assert_differ(&choice("= n > 1"), &choice("= n >= 2"), &["n = 1.5"]);
}

#[test]
fn another_spelling_is_the_same() {
    let old = choice("${!(a > 1)}");
    for same in ["${a <= 1}", "${1 ge a}", "= a <= 1", "= a < 1 or a = 1"] {
        assert_alike(&old, &choice(same));
    }
    assert_alike(&choice("${a && b}"), &choice("${b == true and a}"));
    assert_alike(
        &choice("${execution.getVariable('k') == 'v'}"),
        &choice("= k = \"v\""),
    );
    assert_alike(
        &old,
        &old.replacing("\"x", "\"Gateway_1")
            .replacing("\"A\" name", "\"A\"  name"),
    );
}

#[test]
fn the_order_of_flows_matters_only_where_they_overlap() {
    let pair = |for_a: &str, for_b: &str| {
        ["x > A  x > B", "x > B  x > A"].map(|flows| {
            let model = Deployable::camunda8(&format!("start:s > xor:x  {flows}  x /> C"));
            model.when("x-A", for_a).when("x-B", for_b)
        })
    };
    let [old, new] = pair("= n > 10", "= n < 5");
    assert_alike(&old, &new);
    let [old, new] = pair("= n > 10", "= n < 20");
    assert_differ(&old, &new, &["n = 11"]);
}

#[test]
fn another_default_differs_for_the_values_that_nothing_lists() {
    let old = Deployable::camunda8("start:s > xor:x > A  x /> B").when("x-A", "= k = \"a\"");
    let new = Deployable::camunda8("start:s > xor:x /> A  x > B").when("x-B", "= k = \"b\"");
    assert_differ(&old, &new, &[r#"k is none of "a" and "b""#]);
}

#[test]
fn conditions_that_change_places_differ() {
    let model = |for_a: &str, for_b: &str| {
        let model = Deployable::camunda7("start:s > xor:x > A  x > B");
        model.when("x-A", for_a).when("x-B", for_b)
    };
    assert_differ(
        &model("${ok}", "${!ok}"),
        &model("${!ok}", "${ok}"),
        &["ok = "],
    );
    let calls = ["${rules.pass(o)}", "${!rules.pass(o)}"];
    assert_differ(
        &model(calls[0], calls[1]),
        &model(calls[1], calls[0]),
        &["rules.pass(o)"],
    );
}

#[test]
fn two_nested_gateways_are_one_with_three_flows_also_beside_running_code() {
    for start in ["start:s >", "start:s > and:p > service:Other  p >"] {
        let flat = Deployable::camunda8(&format!("{start} xor:x > A  x > B  x /> C"));
        let nested = Deployable::camunda8(&format!("{start} xor:x > A  x /> xor:y > B  y /> C"));
        let flat = flat.when("x-A", "= n > 10").when("x-B", "= n > 5");
        let nested = nested.when("x-A", "= n > 10");
        assert_alike(&flat, &nested.clone().when("y-B", "= n > 5"));
        assert_differ(&flat, &nested.when("y-B", "= n >= 5"), &["n = 5"]);
    }
}

#[test]
fn an_inclusive_split_is_compared_flow_by_flow() {
    let model = |condition: &str| {
        let model = Deployable::camunda8("start:s > or:x > A  x > B  x /> C");
        model.when("x-A", "= n > 1").when("x-B", condition)
    };
    assert_alike(&model("= m > 1"), &model("= not(m <= 1)"));
    assert_differ(&model("= m > 1"), &model("= m >= 1"), &["m = 1"]);
}

#[test]
fn the_conditions_of_loops_events_and_completions_count() {
    let holders = [
        (
            "service:A",
            "<standardLoopCharacteristics><loopCondition>TEXT</loopCondition></standardLoopCharacteristics>",
        ),
        (
            "catch:A",
            "<conditionalEventDefinition><condition>TEXT</condition></conditionalEventDefinition>",
        ),
        (
            "service:A",
            "<multiInstanceLoopCharacteristics isSequential=\"true\"><loopCardinality>3</loopCardinality>\
             <completionCondition>TEXT</completionCondition></multiInstanceLoopCharacteristics>",
        ),
    ];
    for (node, markup) in holders {
        let model = |text: &str| {
            let model = Deployable::camunda7(&format!("start:s > {node} > B"));
            model.with_child("A", &markup.replace("TEXT", text))
        };
        assert_alike(&model("${n gt 3}"), &model("${!(n le 3)}"));
        assert_differ(&model("${n gt 3}"), &model("${n ge 3}"), &["n = 3"]);
    }
}

#[test]
fn an_assigned_literal_counts_where_a_condition_tells_the_two_apart() {
    for between in ["", "service:Work >"] {
        let model = |value: &str| {
            let notation = format!("start:s > service:Rate > {between} xor:x > A  x /> B");
            Deployable::camunda8(&notation)
                .sets("Rate", "n", value)
                .when("x-A", "= n > 3")
        };
        assert_alike(&model("= 4"), &model("= 5"));
        assert_differ(
            &model("= 4"),
            &model("= 2"),
            &["n = 4 in the old one but n = 2 in the new"],
        );
    }
}

#[test]
fn a_difference_may_need_a_value_to_change_on_the_way() {
    for step in ["service:Work", "catch:Reply(message)"] {
        let model = |condition: &str| {
            let notation = format!("start:s > xor:x > {step} > xor:y > A  y /> B  x /> C");
            let id = step.split([':', '(']).nth(1).unwrap();
            let model = Deployable::camunda8(&notation).when(&format!("x-{id}"), "= n > 5");
            model.when("y-A", condition)
        };
        assert_differ(&model("= n < 2"), &model("= n <= 2"), &["n = 2"]);
    }
}

#[test]
fn a_value_that_cannot_get_there_is_no_difference() {
    let model = |condition: &str| {
        let model = Deployable::camunda8("start:s > xor:x > Note > xor:y > A  y /> B  x /> C");
        model.when("x-Note", "= n > 5").when("y-A", condition)
    };
    assert_alike(&model("= n > 7 or n < 2"), &model("= n > 7 or n <= 2"));
}

#[test]
fn closing_a_gap_only_adds_behavior() {
    let model = |condition: &str| {
        let model = Deployable::camunda8("start:s > xor:x > A  x > B");
        model.when("x-A", condition).when("x-B", "= n < 5")
    };
    let (old, new) = (model("= n > 5"), model("= n >= 5"));
    let verdicts = [Mode::Inclusive, Mode::NoLess, Mode::Exclusive, Mode::NoMore]
        .map(|mode| compare(&old, &new, mode).verdict == Verdict::Holds);
    assert_eq!(verdicts, [true, true, false, false]);
}

#[test]
fn a_hidden_task_that_is_new_changes_nothing() {
    let new = Deployable::camunda8(
        "start:s > service:Rate > service:Log > xor:x > A > end:e  x /> B > e",
    );
    let criteria = Criteria {
        hide: vec!["Log".to_owned()],
        ..Criteria::default()
    };
    let verdict = |text| {
        compare_by(
            &choice("= n > 1"),
            &new.clone().when("x-A", text),
            &criteria,
        )
        .verdict
    };
    assert_eq!(verdict("= n > 1"), Verdict::Holds);
    assert_eq!(verdict("= n > 2"), Verdict::Violated);
}

#[test]
fn a_called_process_gets_the_value_that_is_passed() {
    let model = |source: &str| {
        let notation = "process:Main { start:s > call:Do(calls=Sub) } process:Sub { start:t > xor:x > A  x /> B }";
        let passing = format!(r#"<camunda:in source="{source}" target="n"/>"#);
        Deployable::camunda7(notation)
            .extended("Do", &passing)
            .when("x-A", "${n > 1}")
    };
    assert_alike(
        &model("net"),
        &model("net").replacing("n &gt; 1", "1 &lt; n"),
    );
    assert_differ(&model("net"), &model("gross"), &["in the old one but"]);
}

#[test]
fn conditions_on_a_declared_variable_count() {
    let model = |condition: &str| {
        let rules = r#"<rules xmlns="urn:faultline:rules" version="1"><variable name="n" values="0..3"/></rules>"#;
        Deployable(bpmn("process:P { start:s > xor:x > A  x /> B }"))
            .extended("P", rules)
            .when("x-A", condition)
    };
    assert_alike(&model("n > 1"), &model("n >= 2"));
    assert_differ(&model("n > 1"), &model("n >= 1"), &["n = 1"]);
}

#[test]
fn what_cannot_be_told_is_unknown() {
    let unknown = |old: &Deployable, new: &Deployable, words: &str| {
        assert_verdict(old, new, Verdict::Unknown, &[words]);
    };
    unknown(&choice("= n + 1 > 5"), &choice("= n > 4"), "are related");
    unknown(
        &choice("${a.first()}"),
        &choice("${a.second()}"),
        "are related",
    );
    unknown(
        &choice("${ok == true}"),
        &choice("${ok == 'true'}"),
        "different types",
    );
    let computing = |formula: &str| choice("= n > 3").sets("Rate", "n", formula);
    unknown(&computing("= m + 1"), &computing("= m + 2"), "compute `n`");
    assert_alike(&computing("= m + 1"), &computing("=m+1"));
}

#[test]
fn one_change_is_found_among_too_many_values_to_try() {
    let model = |last: &str| {
        let count = 40;
        let stage = |n: usize| format!("xor:x{n} > A{n} > xor:m{n}  x{n} /> m{n} >");
        let stages = Vec::from_iter((0..count).map(stage)).join(" ");
        let model = Deployable::camunda8(&format!("start:s > {stages} end:e"));
        let condition = |n: usize| format!("= v{n} {}", if n + 1 == count { last } else { "> 1" });
        (0..count).fold(model, |model, n| {
            model.when(&format!("x{n}-A{n}"), &condition(n))
        })
    };
    assert_alike(&model("> 1"), &model("> 1.0"));
    assert_differ(&model("> 1"), &model(">= 1"), &["v39 = 1"]);
}
