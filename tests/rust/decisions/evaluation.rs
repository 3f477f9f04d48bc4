use crate::{json, model, result, variables};
use faultline_decision::read;
use faultline_expression::Failure;
use faultline_models::decisions::dmn;

#[test]
fn each_hit_policy_picks_its_rules() {
    for (policy, expected, hit) in [
        ("FIRST", "2", &[0][..]),
        ("PRIORITY", "5", &[2]),
        ("RULE ORDER", "[2, 5, 2]", &[0, 2, 3]),
        ("OUTPUT ORDER", "[5, 2, 2]", &[2, 0, 3]),
        ("COLLECT", "[2, 5, 2]", &[0, 2, 3]),
        ("COLLECT SUM", "9", &[0, 2, 3]),
        ("COLLECT MIN", "2", &[0, 2, 3]),
        ("COLLECT MAX", "5", &[0, 2, 3]),
        ("COLLECT COUNT", "3", &[0, 2, 3]),
    ] {
        let rules = "> 0 -> 2 \n > 9 -> 7 \n > 1 -> 5 \n - -> 2";
        let table = model(&format!("T: {policy} \n x -> y{{7, 5, 2}} \n {rules}"));
        let evaluation = table.evaluate(0, &variables(r#"{"x": 3}"#));
        assert_eq!(evaluation.result, Ok(json(expected)), "{policy}");
        assert_eq!(evaluation.tables[0].matching, [0, 2, 3]);
        assert_eq!(evaluation.tables[0].hit, hit, "{policy}");
    }
}

#[test]
fn a_conflict_under_unique_or_any_fails() {
    let rules = "x -> y \n > 0 -> 1 \n > 1 -> 1 \n > 2 -> 2";
    let (unique, any) = (
        model(&format!("T: UNIQUE \n {rules}")),
        model(&format!("T: ANY \n {rules}")),
    );
    assert!(matches!(
        result(&unique, r#"{"x": 2}"#),
        Err(Failure::Throws(_))
    ));
    assert_eq!(result(&any, r#"{"x": 2}"#), Ok(json("1")));
    assert!(matches!(
        result(&any, r#"{"x": 3}"#),
        Err(Failure::Throws(_))
    ));
}

#[test]
fn without_a_match_the_result_is_the_default_or_null() {
    let with_default = model("T: UNIQUE \n x -> y=0 | z \n 1 -> 1 | 1");
    assert_eq!(
        result(&with_default, "{}"),
        Ok(json(r#"{"y": 0, "z": null}"#))
    );
    assert_eq!(
        result(&model("T: UNIQUE \n x -> y \n 1 -> 1"), "{}"),
        Ok(json("null"))
    );
}

#[test]
fn a_test_that_is_not_known_matters_only_where_it_could_decide() {
    let table = model("T: FIRST \n x | y -> z \n 1 | - -> 1 \n check(?) | true -> 2 \n - | - -> 3");
    assert_eq!(result(&table, r#"{"x": 1, "y": true}"#), Ok(json("1")));
    assert_eq!(
        result(&table, r#"{"x": 2, "y": true}"#),
        Err(Failure::Unknown)
    );
    assert_eq!(result(&table, r#"{"x": 2, "y": false}"#), Ok(json("3")));
}

#[test]
fn dates_times_and_durations_are_compared_as_such() {
    for (test, passes, fails) in [
        (r#"> date("2024-02-28")"#, "2024-02-29", "2024-02-28"),
        (
            r#"[@"2023-12-31"..@"2024-01-01"]"#,
            "2024-01-01T23:00:00",
            "2024-01-02",
        ),
        (
            r#"< date and time("2024-01-01T12:00:00+02:00")"#,
            "2024-01-01T09:59:59Z",
            "2024-01-01T11:00:00Z",
        ),
        (r#">= time("09:00:00")"#, "10:00:00", "08:59:59"),
        (r#"> duration("P1D")"#, "PT25H", "PT24H"),
        (r#"> duration("P1Y")"#, "P13M", "P12M"),
    ] {
        let table = model(&format!(
            "T: FIRST \n x -> y \n {test} -> true \n - -> false"
        ));
        assert_eq!(
            result(&table, &format!(r#"{{"x": "{passes}"}}"#)),
            Ok(json("true")),
            "{test}"
        );
        assert_eq!(
            result(&table, &format!(r#"{{"x": "{fails}"}}"#)),
            Ok(json("false")),
            "{test}"
        );
    }
}

fn with_model(decision: &str, logic: &str) -> faultline_decision::Definitions {
    let parts = format!(
        r#"<decision id="D">{decision}</decision><businessKnowledgeModel id="m" name="Fee">
           <encapsulatedLogic><formalParameter name="n"/>{logic}</encapsulatedLogic>
           </businessKnowledgeModel></definitions>"#
    );
    read(&dmn("").replace("</definitions>", &parts)).unwrap()
}

#[test]
fn a_table_in_a_business_knowledge_model_is_invoked_from_a_context() {
    let table = dmn("T: UNIQUE \n n -> fee \n < 10 -> 1 \n > 10 -> n * 2");
    let table = &table[table.find("<decisionTable").unwrap()..table.find("</decision>").unwrap()];
    let literal =
        |text: &str| format!("<literalExpression><text>{text}</text></literalExpression>");
    let context = format!(
        r#"<context><contextEntry><variable name="own"/><invocation>{}
           <binding><parameter name="n"/>{}</binding></invocation></contextEntry>
           <contextEntry>{}</contextEntry></context>"#,
        literal("Fee"),
        literal("x + 1"),
        literal("own + Fee(0)")
    );
    let definitions = with_model(&context, table);
    assert_eq!(result(&definitions, r#"{"x": 10}"#), Ok(json("23")));
    assert_eq!(definitions.summaries()[0].reads, ["x"]);
    assert_eq!(crate::briefs(&definitions), ["Warning decision-gap"]);
}

#[test]
fn an_endless_recursion_is_unknown() {
    let call = "<literalExpression><text>Fee(1) + Fee(2)</text></literalExpression>";
    assert_eq!(result(&with_model(call, call), "{}"), Err(Failure::Unknown));
}
