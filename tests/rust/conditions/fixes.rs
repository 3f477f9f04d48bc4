//! The fixes for defects of conditions.

use crate::{Open, kinds};
use faultline_models::Deployable;

fn choice(conditions: &[&str]) -> Deployable {
    let flows = (0..conditions.len()).map(|index| format!(" x > T{index}"));
    let notation = format!("start:s > service:Work > xor:x{}", String::from_iter(flows));
    let file = Deployable::camunda7(&notation).with_attribute("Work", r#"camunda:class="Work""#);
    (conditions.iter().enumerate()).fold(file, |file, (index, text)| {
        file.when(&format!("x-T{index}"), text)
    })
}

/// The title of each fix of a condition, with the findings that are left after it.
fn fixes(file: &Deployable) -> Vec<(String, String)> {
    let document = file.open();
    let fixes = document
        .editor()
        .fixes(&document.checks().all(None).unwrap());
    let own = fixes.into_iter().filter(|fix| fix.kind.is_some());
    own.map(|fix| (fix.title, kinds(&Deployable(fix.text).open())))
        .collect()
}

#[test]
fn a_gap_at_a_threshold_is_closed_from_either_side() {
    let titles = [
        "Change `${n > 10}` to `${n >= 10}`",
        "Change `${n lt 10}` to `${n le 10}`",
    ];
    let expected = titles.map(|title| (title.to_owned(), String::new()));
    assert_eq!(fixes(&choice(&["${n > 10}", "${n lt 10}"])), expected);
}

#[test]
fn a_gap_that_no_threshold_closes_has_no_such_fix() {
    assert_eq!(fixes(&choice(&["${n > 20}", "${n < 10}"])), []);
}

#[test]
fn the_first_fix_is_the_plain_one() {
    for (conditions, new) in [
        (&["${n >= 10}", "${n <= 10}"][..], "`${n < 10}`"),
        (&["${n = 1}", "${n != 1}"], "`${n == 1}`"),
        (&["n == 1", "${n != 1}"], "`${n == 1}`"),
        (&["${n == 1", "${n != 1}"], "`${n == 1}`"),
        (&["${t == “a”}", "${t != 'a'}"], "`${t == \"a\"}`"),
        (&["${a} && ${b}", "${!a || !b}"], "`${a && b}`"),
        (
            &[
                "${state < 1}",
                "${state == 1}",
                "${state > 2}",
                "${staet > 1 && state <= 2}",
            ],
            "`${state > 1 && state <= 2}`",
        ),
    ] {
        let fixes = fixes(&choice(conditions));
        assert!(
            fixes
                .first()
                .is_some_and(|(title, left)| title.ends_with(new) && left.is_empty()),
            "{conditions:?}: {fixes:?}"
        );
    }
}

#[test]
fn a_shadowed_flow_moves_up() {
    let fixes = fixes(&choice(&["${n > 10}", "${n > 100}", "${n <= 10}"]));
    let expected = (
        "Test `${n > 100}` before `${n > 10}`".to_owned(),
        "warning condition-overlap".to_owned(),
    );
    assert_eq!(fixes, [expected]);
}

#[test]
fn a_word_is_not_made_a_variable() {
    assert_eq!(fixes(&choice(&["yes", "${n != 1}"])), []);
}
