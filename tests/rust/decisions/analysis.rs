use crate::{assert_clean, briefs, model, only_finding, variables};
use faultline_decision::{Kind, read};
use faultline_models::decisions::{partition, scattered};

const GAP: &str = "Warning decision-gap";

#[test]
fn a_gap_comes_with_values() {
    let gap = only_finding(
        "T: UNIQUE \n amount | vip -> y \n < 1000 | - -> 1 \n > 1000 | - -> 2 \n 1000 | true -> 3",
        GAP,
    );
    assert_eq!(
        gap.message,
        r#"No rule of "T" matches when amount = 1000 and vip = false."#
    );
    assert_eq!(gap.example, variables(r#"{"amount": 1000, "vip": false}"#));
}

#[test]
fn types_and_allowed_values_close_gaps() {
    only_finding("T: UNIQUE \n x:number -> y \n <= 4 -> 1 \n >= 5 -> 2", GAP);
    assert_clean("T: UNIQUE \n x:integer -> y \n <= 4 -> 1 \n >= 5 -> 2");
    assert_clean("T: UNIQUE \n x{[0..9]} -> y \n [0..5) -> 1 \n [5..9] -> 2");
    assert_clean("T: UNIQUE \n x{\"a\", \"b\"} -> y \n \"a\" -> 1 \n \"b\" -> 2");
    assert_clean("T: UNIQUE \n x -> y=0 \n 1 -> 1");
}

#[test]
fn null_counts_only_where_it_is_tested() {
    assert_clean("T: UNIQUE \n x -> y \n true -> 1 \n false -> 2");
    let gap = only_finding(
        "T: UNIQUE \n x | z -> y \n true, false | - -> 1 \n null | true -> 2",
        GAP,
    );
    assert_eq!(gap.example, variables(r#"{"x": null, "z": false}"#));
    assert_clean("T: FIRST \n x -> y \n true -> 1 \n false -> 2 \n - -> 3");
}

#[test]
fn a_gap_in_a_list_is_a_note_and_one_in_a_sum_a_warning() {
    only_finding("T: COLLECT \n x -> y \n > 1 -> 1", "Note decision-gap");
    only_finding("T: COLLECT SUM \n x -> y \n > 1 -> 1", GAP);
}

#[test]
fn days_are_whole() {
    let table = |from: &str| {
        format!(
            "T: UNIQUE \n date(day) -> y \n <= date(\"2024-02-28\") -> 1 \n >= date(\"{from}\") -> 2"
        )
    };
    assert_clean(&table("2024-02-29"));
    assert_eq!(
        only_finding(&table("2024-03-01"), GAP).example,
        variables(r#"{"day": "2024-02-29"}"#)
    );
    only_finding(&table("2024-02-28"), "Error decision-overlap 2 1");
}

#[test]
fn any_allows_overlaps_with_the_same_outputs() {
    assert_clean("T: ANY \n x -> y \n <= 5 -> 1 \n >= 5 -> 1.0");
    let overlap = only_finding(
        "T: ANY \n x -> y \n <= 5 -> 1 \n >= 5 -> 2",
        "Error decision-overlap 2 1",
    );
    assert_eq!(overlap.example, variables(r#"{"x": 5}"#));
}

#[test]
fn a_rule_that_overlaps_all_others_is_one_finding() {
    let rules = String::from_iter((0..500).map(|value| format!("{value} -> 1 \n")));
    let findings = model(&format!("T: UNIQUE \n x -> y \n - -> 0 \n {rules}")).check();
    assert_eq!(findings.len(), 1);
    assert_eq!((findings[0].rules[0], findings[0].rules.len()), (0, 501));
}

#[test]
fn a_rule_that_never_hits_says_why() {
    let never = |notation: &str, expected: &str| only_finding(notation, expected).message;
    assert_eq!(
        never(
            "T: FIRST \n x -> y \n [5..1] -> 1 \n - -> 2",
            "Error decision-rule-never-hit 1"
        ),
        r#"Rule 1 of "T" never hits: no value of "x" passes the test `[5..1]`."#
    );
    assert_eq!(
        never(
            "T: FIRST \n x -> y \n < 5 -> 1 \n >= 5 -> 2 \n [1..9] -> 3",
            "Error decision-rule-never-hit 3"
        ),
        r#"Rule 3 of "T" never hits: rules 1 and 2 always come first, as when x = 1."#
    );
    never(
        "T: FIRST \n x -> y \n - -> 1 \n 1 -> 2 \n 2 -> 3",
        "Error decision-rule-never-hit 2 3",
    );
    never(
        "T: FIRST \n x -> y \n - -> 1 \n 1 -> 1",
        "Warning decision-rule-never-hit 2",
    );
    never(
        "T: PRIORITY \n x -> y{2, 1} \n 1 -> 1 \n - -> 2",
        "Error decision-rule-never-hit 1",
    );
    never(
        "T: FIRST \n x{1, 2} -> y \n 3 -> 1 \n - -> 2",
        "Warning decision-rule-never-hit 1",
    );
}

const RISK: &str = "\n\n Risk: UNIQUE \n age -> risk \n < 25 -> \"high\" \n >= 25 -> \"low\"";

#[test]
fn a_required_decision_limits_an_input() {
    assert_clean(&format!(
        "T: UNIQUE needs Risk \n Risk -> y \n \"high\" -> 1 \n \"low\" -> 2 {RISK}"
    ));
    let gap = only_finding(
        &format!("T: UNIQUE needs Risk \n Risk -> y \n \"high\" -> 1 {RISK}"),
        GAP,
    );
    assert_eq!(gap.example, variables(r#"{"age": 25}"#));
    let misspelt = format!("T: FIRST needs Risk \n Risk -> y \n \"hihg\" -> 1 \n - -> 2 {RISK}");
    only_finding(&misspelt, "Error decision-rule-never-hit 1");
}

#[test]
fn an_input_that_two_decisions_share_ties_them() {
    assert_clean(&format!(
        "T: UNIQUE needs Risk \n Risk | age -> y \n \"high\" | - -> 1 \n - | >= 25 -> 2 {RISK}"
    ));
    assert_clean(
        "T: UNIQUE needs Adult \n Adult | age -> y \n true | - -> 1 \n - | < 18 -> 2 \n\n Adult = age >= 18",
    );
    assert_clean("T: UNIQUE \n age < 18 | age >= 18 -> y \n true | - -> 1 \n - | true -> 2");
}

#[test]
fn a_gap_is_not_reported_again_in_the_decisions_after_it() {
    only_finding(
        "T: UNIQUE needs B \n B -> y \n 1 -> 1 \n\n B: UNIQUE \n x -> b \n > 0 -> 1",
        GAP,
    );
}

#[test]
fn what_is_not_understood_raises_no_error() {
    assert_clean("T: UNIQUE \n x -> y \n starts with(?, \"a\") -> 1 \n starts with(?, \"b\") -> 2");
    assert_clean("T: UNIQUE \n x -> y \n < low -> 1 \n [low..high] -> 2 \n > high -> 3");
    assert_clean("T: UNIQUE \n x -> y \n < today() -> 1 \n > date(\"2999-01-01\") -> 2");
    let tied = model("T: UNIQUE \n x | x * 2 -> y=0 \n < 0 | - -> 1 \n - | > 0 -> 2");
    assert_eq!(briefs(&tied), ["Warning decision-overlap 2 1"]);
}

#[test]
fn a_computed_input_or_a_variable_bound_is_still_checked() {
    only_finding(
        "T: UNIQUE \n a + b -> y \n <= 5 -> 1 \n >= 5 -> 2",
        "Error decision-overlap 2 1",
    );
    let gap = only_finding("T: UNIQUE \n x -> y \n < limit -> 1 \n > limit -> 2", GAP);
    assert!(gap.message.ends_with("limit equals x."), "{}", gap.message);
}

#[test]
fn a_thousand_rules_are_checked_in_full_with_few_findings() {
    assert_eq!(read(&partition(1, 1000)).unwrap().check(), []);
    for policy in ["UNIQUE", "FIRST"] {
        let findings = read(&scattered(1, 1000, policy)).unwrap().check();
        assert!((2..=13).contains(&findings.len()));
        assert!(
            findings
                .iter()
                .all(|finding| finding.kind != Kind::Unchecked)
        );
    }
}
