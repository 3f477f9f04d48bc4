//! Rules on models: what is seen, endless runs, and passes that mean little.

use crate::models::{holds, model, open, outcome, try_open, variable, with_data};
use faultline_api::Options;
use faultline_bpmn::data::{Declarations, SavedRule};
use faultline_check::analysis::Verdict;
use faultline_models::bpmn;

#[test]
fn a_retry_loop_is_left_unless_the_check_is_unfair() {
    let xml = bpmn("start:s > Order > xor:m > Try > xor:x > Ship > end:e  x > m");
    let unfair = try_open(
        &xml,
        Options {
            unfair: true,
            ..Options::default()
        },
    )
    .unwrap();
    for rule in [
        "Order is followed by Ship",
        "[] (Order -> <> Ship)",
        "INEVITABLE(Order, Ship)",
        "chart e Order r Ship",
    ] {
        assert!(holds(&open(&xml), rule), "{rule}");
        let lasso = outcome(&unfair, rule);
        let round = &lasso.trace[lasso.loop_start.unwrap()..];
        assert!(
            round.contains(&"Try".to_owned()) && !lasso.trace.contains(&"Ship".to_owned()),
            "{rule}"
        );
    }
}

#[test]
fn an_event_is_seen_only_by_a_rule_that_names_it() {
    let document = model("start:s > A > catch:wait(timer) > B > end:e");
    assert!(holds(&document, "[] (A -> X B)"));
    assert!(!holds(&document, "[] (A -> X B) && <> wait"));
    assert!(holds(&document, "A && X (\"A-wait\" || B)"));
}

#[test]
fn enabled_persists_and_active_lasts_until_the_element_fires() {
    let document = model("start:s > A > B > C > end:e");
    assert!(holds(&document, "[] (C -> |=:E:main:A| && !|+:E:main:A|)"));
    assert!(holds(
        &document,
        "[] (|+:A:main:B| <-> A) && [] (B -> !|=:A:main:B|)"
    ));
    assert!(holds(
        &model("start:s > sub:S { A > B } > end:e"),
        "[] (A -> |=:A:main:S|) && <> [] !|=:A:main:S|"
    ));
}

#[test]
fn a_rule_that_holds_only_because_its_trigger_never_happens_says_so() {
    let document = model("start:s > A > B > end:e  Dead > B");
    for rule in [
        "Dead is followed by A",
        "Dead happens only after B",
        "A never happens after Dead",
        "[] (Dead -> <> A)",
        "d = Dead  main = <> d -> [] !A",
        "[ true* . \"Dead\" . true* . A ] false",
        "[ (not B)* . \"Dead\" ] false",
        "v = nfa states s, t, u; initial s; accept u; s [true] s; s [Dead] t; t [A] u",
    ] {
        let found = outcome(&document, rule);
        assert_eq!(found.verdict, Verdict::Holds, "{rule}");
        assert!(
            found
                .message
                .ends_with("It holds only because \"Dead\" never happens."),
            "{rule}: {}",
            found.message
        );
    }
    assert!(
        outcome(&document, "chart e B e A r B")
            .message
            .contains("regular messages never happen")
    );
    assert!(
        outcome(&document, "[] (A -> <> B) && [] (Dead -> A)")
            .message
            .contains("Part of it")
    );
    for rule in [
        "Dead never happens",
        "A is followed by B",
        "[ true* . A . true* . Dead ] false",
        "chart e A r B",
    ] {
        assert!(
            !outcome(&document, rule).message.contains("only because"),
            "{rule}"
        );
    }
}

#[test]
fn a_rule_that_leaves_out_the_runs_where_it_would_fail_says_so() {
    let document = model("start:s > xor:x > Pay > Ship  x > Ship");
    let found = outcome(&document, "Ship never happens before Pay");
    assert_eq!(found.verdict, Verdict::Holds);
    assert!(
        found
            .message
            .contains("It fails in runs where \"Pay\" never comes"),
        "{}",
        found.message
    );
    assert!(!holds(&document, "Ship never happens until Pay"));
}

#[test]
fn a_violation_tells_what_did_not_happen_and_what_the_variables_are() {
    let document = model("start:s > Quote > xor:x > Pay > Ship  x > Ship");
    assert!(
        outcome(&document, "Ship happens only after Pay")
            .message
            .ends_with(" \"Pay\" does not happen in it.")
    );
    assert!(
        !outcome(&document, "Ship or Pay never happens")
            .message
            .contains("not happen")
    );
    let variables = [
        variable("tier", "gold, silver", "gold", &[("Quote", "")]),
        variable("other", "boolean", "", &[]),
    ];
    let found = outcome(
        &with_data(&document, &variables, &[]),
        "[] (Ship -> |tier = gold|)",
    );
    assert!(
        found.message.ends_with(" By then, tier is silver."),
        "{}",
        found.message
    );
}

#[test]
fn a_saved_rule_about_a_deleted_task_is_unknown_and_stops_no_other() {
    let rules = ["Gone never happens", "A never happens"].map(|text| SavedRule {
        name: "Same".into(),
        text: text.into(),
    });
    let xml = model("start:s > A")
        .editor()
        .with_declarations(&Declarations {
            rules: rules.into(),
            ..Declarations::default()
        });
    let checked = open(&xml.unwrap()).rules().check_saved();
    let checked = Vec::from_iter(
        checked
            .into_iter()
            .map(|(check, outcome)| (check.to_string(), outcome)),
    );
    let verdicts: Vec<_> = checked
        .iter()
        .map(|(name, outcome)| (name.as_str(), outcome.verdict))
        .collect();
    assert_eq!(
        verdicts,
        [
            ("rule: Same", Verdict::Unknown),
            ("rule: Same (2)", Verdict::Violated)
        ]
    );
}

#[test]
fn a_chart_starts_from_the_messages_of_a_run_or_else_from_its_tasks() {
    let chart = |notation: &str| {
        let document = model(notation);
        document
            .rules()
            .chart_of(&outcome(&document, "Last can happen").steps)
            .unwrap()
    };
    assert_eq!(
        chart("start:s > A > B > Last"),
        "chart\n  regular \"A\"\n  regular \"B\"\n  required \"Last\""
    );
    let pools = "pool:P { start:s > Ask > Last } pool:Q { start:t(message) > Work > Answer }  Ask ~> t  Answer ~> Last";
    assert_eq!(
        chart(pools),
        "chart\n  regular \"Ask-t\"\n  required \"Answer-Last\""
    );
}
