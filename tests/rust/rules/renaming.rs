//! Rules and conditions follow a task or a variable that gets another name.

use crate::models::{completes, holds, model, open, variable, with_data};
use faultline_api::Document;
use faultline_bpmn::data::{Declarations, SavedRule};
use faultline_check::analysis::Verdict;

fn rule(name: &str, text: &str) -> SavedRule {
    SavedRule {
        name: name.into(),
        text: text.into(),
    }
}

fn redeclared(document: &Document, change: impl FnOnce(&mut Declarations)) -> Document {
    let mut declarations = document.data.declarations.clone();
    change(&mut declarations);
    open(&document.editor().with_declarations(&declarations).unwrap())
}

/// The task with the id `A` is called "Pack goods".
fn packing() -> Document {
    open(&model("start:s > A > B > end:e").texts[0].replace("name=\"A\"", "name=\"Pack goods\""))
}

fn with_task_renamed(document: &Document, from: &str, to: &str) -> Document {
    let before = &document.texts[0];
    let after = before.replace(&format!("name=\"{from}\""), &format!("name=\"{to}\""));
    open(&document.editor().with_edit(before, &after).unwrap())
}

fn after_renaming_task(text: &str, to: &str) -> String {
    let document = redeclared(&packing(), |it| it.rules = vec![rule("R", text)]);
    with_task_renamed(&document, "Pack goods", to)
        .data
        .declarations
        .rules[0]
        .text
        .clone()
}

#[test]
fn a_task_is_followed_in_every_language_and_spelling() {
    for (before, after) in [
        (
            "\"B\" happens only after \"Pack goods\"",
            "\"B\" happens only after \"Box\"",
        ),
        (
            "pack goods is followed by B // Pack goods",
            "\"Box\" is followed by B // Pack goods",
        ),
        (
            "B never happens before “Pack goods”",
            "B never happens before \"Box\"",
        ),
        ("[] (PACKGOODS -> <> |B|)", "[] (\"Box\" -> <> |B|)"),
        (
            "unused = |Pack goods|\nmain_property = <> B",
            "unused = \"Box\"\nmain_property = <> B",
        ),
        (
            "[] !together(\"Pack goods\", B)",
            "[] !together(\"Box\", B)",
        ),
        ("<> |=:E:P:Pack goods|", "<> |=:E:P:Box|"),
        (
            "[ true* . B . true* . \"Pack goods\" ] false",
            "[ true* . B . true* . \"Box\" ] false",
        ),
        ("INEVITABLE('Pack.*')", "INEVITABLE(\"Box\")"),
        (
            "chart regular s loop 1..2 { required B with \"Pack goods\" before }",
            "chart regular s loop 1..2 { required B with \"Box\" before }",
        ),
        (
            "\"Deleted\" is followed by \"Pack goods\"",
            "\"Deleted\" is followed by \"Box\"",
        ),
        ("<> A", "<> A"),
    ] {
        assert_eq!(after_renaming_task(before, "Box"), after);
    }
}

#[test]
fn a_name_that_is_empty_taken_or_odd_still_means_just_that_task() {
    assert_eq!(after_renaming_task("<> \"Pack goods\"", ""), "<> \"A\"");
    assert_eq!(after_renaming_task("<> \"Pack goods\"", "B"), "<> \"A\"");
    assert_eq!(
        after_renaming_task("<> \"Pack goods\"", "A &quot;b&quot; \\"),
        r#"<> "A \"b\" \\""#
    );
}

#[test]
fn a_rule_stays_with_the_original_when_its_copy_is_renamed() {
    let twins =
        open(&packing().texts[0].replace("id=\"B\" name=\"B\"", "id=\"B\" name='Pack goods'"));
    let twins = redeclared(&twins, |it| it.rules = vec![rule("R", "<> \"Pack goods\"")]);
    assert_eq!(
        with_task_renamed(&twins, "Pack goods", "Box")
            .data
            .declarations,
        twins.data.declarations
    );
}

#[test]
fn a_setter_and_a_rule_that_is_called_by_its_text_follow_a_task() {
    let document = redeclared(&packing(), |it| {
        it.variables = vec![variable(
            "ok",
            "boolean",
            "false",
            &[("Pack goods", "true")],
        )];
        it.rules = vec![rule(
            "\"Pack goods\" can happen",
            "\"Pack goods\"\n can happen",
        )];
    });
    let renamed = with_task_renamed(&document, "Pack goods", "Box");
    assert_eq!(
        renamed.data.declarations.rules[0].name,
        "\"Box\" can happen"
    );
    assert!(holds(&renamed, "<> ok"));
    let back = renamed
        .editor()
        .rule_after(&rule("Mine", "<> Box"), &document.texts[0])
        .unwrap();
    assert_eq!(back, rule("Mine", "<> \"Pack goods\""));
}

#[test]
fn a_variable_is_followed_in_rules_but_not_in_texts_or_longer_names() {
    let variables = [
        variable("n", "0..2", "", &[]),
        variable("n max", "2", "", &[]),
        variable("t", "n, m", "", &[]),
    ];
    let document = with_data(&packing(), &variables, &[]);
    for (before, to, after) in [
        ("[] (n <= 2)", "size", "[] (size <= 2)"),
        ("[] (n <= 2)", "box size", "[] (|box size <= 2|)"),
        ("[] (n <= 2)", "X", "[] (|X <= 2|)"),
        (
            "[] |n <= n max or t = \"n\"|",
            "size",
            "[] |size <= n max or t = \"n\"|",
        ),
        ("<> |+ n > 0|", "size", "<> |+ size > 0|"),
        (
            "|n = 1| is followed by B",
            "size",
            "|size = 1| is followed by B",
        ),
        (
            "#define big (n > 1)\nltl p { [] !big }",
            "size",
            "#define big (size > 1)\nltl p { [] !big }",
        ),
    ] {
        let document = redeclared(&document, |it| it.rules = vec![rule("R", before)]);
        let renamed = redeclared(&document, |it| it.variables[0].name = to.into());
        assert_eq!(renamed.data.declarations.rules[0].text, after);
        assert_eq!(holds(&renamed, after), holds(&document, before), "{after}");
    }
}

#[test]
fn typed_conditions_and_the_diagrams_own_follow_a_variable() {
    let flow = r#"<sequenceFlow id="x-A" sourceRef="x" targetRef="A">
        <conditionExpression><![CDATA[${tier.equals("tier") && true}]]></conditionExpression></sequenceFlow></process>"#;
    let drawn =
        open(&model("start:s > xor:x > B > end:e\nA > e").texts[0].replace("</process>", flow));
    let document = with_data(
        &drawn,
        &[variable("tier", "tier, gold", "", &[])],
        &[("x-B", "tier != \"tier\"")],
    );
    let renamed = redeclared(&document, |it| it.variables[0].name = "level".into());
    assert_eq!(
        renamed.data.declarations.conditions[0].text,
        "level != \"tier\""
    );
    assert!(
        renamed
            .model
            .flows
            .iter()
            .any(|it| it.condition.as_deref() == Some("${level.equals(\"tier\") && true}"))
    );
    let readings = renamed.data.conditions.flows.iter();
    assert_eq!(
        readings.filter_map(|reading| reading.expression()).count(),
        2
    );
    assert_eq!(completes(&renamed).verdict, Verdict::Holds);
}
