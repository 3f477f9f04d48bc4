//! The findings about conditions, and their severities by `docs/findings.md`.

use crate::{Open, findings, kinds};
use faultline_bpmn::data::Declarations;
use faultline_models::Deployable;

fn choice(conditions: &[&str]) -> Deployable {
    let flows = (0..conditions.len()).map(|index| format!(" x > T{index}"));
    let mut file = Deployable::of(&format!(
        "start:s > service:Work > xor:x{}",
        String::from_iter(flows)
    ));
    for (index, condition) in conditions.iter().enumerate() {
        file = file.when(&format!("x-T{index}"), condition);
    }
    file
}

#[test]
fn a_gap_is_as_grave_as_the_file_calls_for_its_values() {
    for (conditions, expected, values) in [
        (["${n > 10}", "${n < 10}"], "error condition-gap", "n = 10"),
        (["=n >= 11", "=n <= 9"], "error condition-gap", "n = 10"),
        (
            ["${a && b}", "${!a && !b}"],
            "warning condition-gap",
            "a = ",
        ),
        (["${t == 'a'}", "${t == 'b'}"], "note condition-gap", "t is"),
        (["${n == 1}", "${n == 2}"], "note condition-gap", "n = "),
        (["${f.a(x)}", "${f.b(x)}"], "note condition-gap", "f.a(x)"),
    ] {
        let document = choice(&conditions).open();
        assert!(
            kinds(&document).starts_with(expected),
            "{conditions:?}: {}",
            kinds(&document)
        );
        assert!(
            findings(&document)[0].message.contains(values),
            "{conditions:?}"
        );
        let completes = &document.checks().standard().checks["completes"];
        let is_stuck = completes.verdict == faultline_check::analysis::Verdict::Violated;
        assert_eq!(is_stuck, expected.starts_with("error"), "{conditions:?}");
    }
}

#[test]
fn conditions_that_split_their_values_have_no_finding() {
    for conditions in [
        &["${n > 10}", "${n <= 10}"][..],
        &["${ok}", "${!ok}"],
        &["${ok == true}", "${ok == false}"],
        &["=t = \"a\"", "=t != \"a\""],
        &["${empty list}", "${not empty list}"],
        &["${list.size() > 0}", "${list.size() == 0}"],
        &["${f.a(x)}", "${!f.a(x)}"],
        &["${a > b}", "${a <= b}"],
        &["=n < 1", "=n in [1..5]", "=n > 5"],
    ] {
        assert_eq!(kinds(&choice(conditions).open()), "", "{conditions:?}");
    }
}

#[test]
fn a_broken_expression_is_reported_and_the_rest_is_still_checked() {
    let file = Deployable::of("start:s > xor:x > A > and:j > end:e  x > B > j")
        .when("x-A", "${n >}")
        .when("x-B", "${n < 1}");
    let kinds = kinds(&file.open());
    assert!(kinds.contains("error expression-invalid"), "{kinds}");
    assert!(kinds.contains("error completes"), "{kinds}");
}

#[test]
fn a_name_that_is_one_slip_from_a_common_one_is_misspelt() {
    let file = choice(&[
        "${status == 1}",
        "${status == 2}",
        "${status == 3}",
        "${stauts == 4}",
    ]);
    let all = findings(&file.open());
    assert_eq!(all[0].kind.name(), "variable-misspelt");
    assert_eq!(all[0].elements[0], "x-T3");
}

#[test]
fn a_name_with_another_word_or_abbreviation_is_no_slip() {
    for (common, rare) in [("isLastModule", "isBaseModule"), ("CVF_count", "DVF_count")] {
        let conditions = [(common, 1), (common, 2), (common, 3), (rare, 4)]
            .map(|(name, value)| format!("${{{name} == {value}}}"));
        assert!(
            !kinds(&choice(&conditions.each_ref().map(|text| &**text)).open()).contains("misspelt"),
            "{rare}"
        );
    }
}

#[test]
fn saying_that_a_variable_does_not_change_ends_the_warning_that_needs_it() {
    let notation = "start:s > xor:x > and:f > A > and:j > end:e  f > service:Work > xor:y > j
        x /> end:other  y /> end:lost";
    let document = Deployable::of(notation)
        .when("x-f", "${vip}")
        .when("y-j", "${vip}")
        .open();
    let all = findings(&document);
    assert_eq!(kinds(&document), "warning completes");
    let change = all[0].change.as_ref().unwrap();
    assert_eq!(
        (&*change.variable, &*change.unchanged[0].by),
        ("vip", "Work")
    );

    let declarations = Declarations {
        unchanged: change.unchanged.clone(),
        ..Declarations::default()
    };
    let held = Deployable(document.editor().with_declarations(&declarations).unwrap());
    assert!(!kinds(&held.open()).contains("completes"));
}
