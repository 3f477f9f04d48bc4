//! What a form writes is read back as what it holds.

use faultline_rules::forms::{ItemForm, SentenceForm, chart_text, grammar, quoted_name};
use faultline_rules::{chart, sentence};
use serde_json::{Value, from_value, json, to_value};

fn text_of(form: &Value) -> Option<String> {
    from_value::<SentenceForm>(form.clone()).unwrap().text()
}

#[test]
fn every_pattern_in_every_scope_is_read_back() {
    let slots = [json!(["A", "say \"or\""]), json!(["|x > 1|"])];
    let bounds = [json!(["C"]), json!(["D\\E"])];
    for pattern in grammar().patterns {
        for scope in grammar().scopes {
            let form = json!({
                "pattern": pattern.pattern,
                "slots": slots[..pattern.blanks],
                "count": if pattern.has_count { 3 } else { 1 },
                "scope": scope.scope,
                "bounds": bounds[..scope.words.len()],
            });
            let text = text_of(&form).unwrap();
            let read = sentence::parse(&text).unwrap();
            assert_eq!(to_value(read).unwrap(), form, "{text}");
        }
    }
}

#[test]
fn only_the_blanks_that_a_form_shows_count() {
    let text = |pattern: &str, slots: Value| {
        text_of(&json!({
            "pattern": pattern, "slots": slots, "count": 1, "scope": "globally", "bounds": [["Z"]],
        }))
    };
    let three = || json!([["A"], ["B"], ["C"]]);
    assert_eq!(text("never", three()).unwrap(), r#""A" never happens"#);
    assert_eq!(
        text("at-most", three()).unwrap(),
        r#""A" happens at most once"#
    );
    assert_eq!(
        text("only-after", three()).unwrap(),
        r#""A" happens only after "B" and "C""#
    );
    assert_eq!(text("followed", json!([["A"]])), None);
    assert_eq!(text("followed", json!([[], ["B"]])), None);
}

#[test]
fn a_chart_with_every_kind_of_item_is_read_back() {
    let message = |kind: &str, name: &str| json!({ "type": "message", "kind": kind, "strict": false, "names": [name], "constraints": [] });
    let constraint = json!({ "wanted": false, "chain": [["X"], ["Y", "Z"]], "after": true });
    let form = json!([
        { "type": "message", "kind": "regular", "strict": true, "names": ["A", "B"], "constraints": [constraint] },
        { "type": "alt", "branches": [[message("regular", "C")], [message("regular", "D")]] },
        { "type": "loop", "least": 1, "most": 2, "body": [
            { "type": "par", "branches": [[message("required", "E")], [message("required", "F")]] },
        ] },
        message("fail", "G"),
    ]);
    let text = chart_text(&from_value::<Vec<ItemForm>>(form.clone()).unwrap()).unwrap();
    assert_eq!(to_value(chart::parse(&text).unwrap()).unwrap(), form);
    assert_eq!(chart_text(&[]), None);
}

#[test]
fn a_lone_bar_is_a_name_and_no_condition() {
    assert_eq!(quoted_name("|"), r#""|""#);
    assert_eq!(quoted_name("|paid|"), "|paid|");
}
