//! The sets of cases against their naive twin, which evaluates the condition on values.

use crate::random::{NAMES, pick};
use crate::{read, value, variables};
use fastrand::Rng;
use faultline_expression::classes::{CaseSpace, Cases, Classifier, OperandId};
use faultline_models::seeds;

/// The constants of the conditions come first. Variables also take the values between them.
const DOMAINS: [(&[&str], usize); 3] = [
    (&["0", "1", "2.5", "10", "-3", "0.5", "1.5", "3", "11"], 4),
    (
        &[
            r#""""#,
            r#""a""#,
            r#""ab""#,
            r#""b""#,
            r#""A""#,
            r#""aa""#,
            r#""other""#,
            r#""z""#,
        ],
        4,
    ),
    (&["true", "false"], 2),
];

fn condition(random: &mut Rng, is_feel: bool, depth: u32) -> String {
    if depth == 0 || random.u8(..4) == 0 {
        let variable = random.usize(..NAMES.len());
        let (name, (values, constants)) = (NAMES[variable], DOMAINS[variable]);
        let [one, other] = [(); 2].map(|()| pick(random, &values[..constants]));
        let equals = if is_feel { "=" } else { "==" };
        let operator = pick(random, &[equals, equals, "!=", "<", "<=", ">", ">="]);
        return match (random.u8(..8), is_feel) {
            (0, _) => format!("{name} {equals} null"),
            (1, _) => NAMES[2].to_owned(),
            (2, true) => format!("{name} in [{one}, {other}]"),
            (2, false) => format!("empty execution.getVariable('{name}')"),
            (3, false) => format!("execution.hasVariable('{name}')"),
            (4, false) => format!("{name}.equals({one})"),
            (5, _) => format!("{one} {operator} {name}"),
            _ => format!("{name} {operator} {one}"),
        };
    }
    let [one, two, three] = [(); 3].map(|()| condition(random, is_feel, depth - 1));
    match (random.u8(..6), is_feel) {
        (0, _) => format!("not({one})"),
        (1, true) => format!("(if {one} then {two} else {three})"),
        (1, false) => format!("({one} ? {two} : {three})"),
        _ => format!("({one} {} {two})", pick(random, &["and", "or"])),
    }
}

fn classify(texts: &[String]) -> (CaseSpace, Vec<Cases>) {
    let mut classifier = Classifier::default();
    let ids: Vec<_> = texts
        .iter()
        .map(|text| {
            let (expression, language) = read(text);
            classifier.condition(&expression, language)
        })
        .collect();
    let space = classifier.finish().unwrap();
    let sets = ids.into_iter().map(|id| space.may_hold(id)).collect();
    (space, sets)
}

/// Every choice of values for the three variables.
fn payloads() -> Vec<String> {
    let [first, second, third] = DOMAINS.map(|(values, _)| [values, &["null"]].concat());
    let mut payloads = Vec::new();
    for a in &first {
        for b in &second {
            payloads.extend(
                third
                    .iter()
                    .map(|c| format!(r#"{{"a": {a}, "b": {b}, "c": {c}}}"#)),
            );
        }
    }
    payloads
}

#[test]
fn a_condition_is_true_of_just_the_values_whose_case_is_in_its_set() {
    let payloads: Vec<_> = payloads().iter().map(|json| variables(json)).collect();
    for seed in seeds(150) {
        let mut random = Rng::with_seed(seed);
        let texts = [(); 2].map(|()| match seed % 2 {
            0 => format!("={}", condition(&mut random, true, 3)),
            _ => format!("${{{}}}", condition(&mut random, false, 3)),
        });
        let (mut space, sets) = classify(&texts);
        let first_only = space.sets.difference(sets[0], sets[1]).unwrap();
        let either = space.sets.union(sets[0], sets[1]).unwrap();
        for payload in &payloads {
            let class_of = |id: OperandId| {
                let operand = space.operand(id);
                let (_, value) = payload
                    .iter()
                    .find(|(name, _)| *name == operand.name)
                    .unwrap();
                // A value of a type that nothing is compared with is only not null.
                let some_other = operand.classes.iter().rposition(|class| !class.is_absent());
                operand.class_of(Some(value)).or(some_other).unwrap()
            };
            let [first, second] = texts
                .each_ref()
                .map(|text| value(text, payload).is_ok_and(|value| value.is_true()));
            let expected = [first, second, first && !second, first || second];
            let found = [sets[0], sets[1], first_only, either]
                .map(|set| space.sets.contains(set, &class_of));
            assert_eq!(found, expected, "{texts:?} with {payload:?}");
        }
    }
}

/// An example of the values for which none of the conditions holds.
fn gap(texts: &[&str]) -> Option<String> {
    let (mut space, sets) = classify(&Vec::from_iter(texts.iter().map(|text| text.to_string())));
    let covered = space.sets.union_of(&sets).unwrap();
    let rest = space.sets.difference(Cases::ALL, covered).unwrap();
    space.example(rest).map(|case| space.describe(&case))
}

#[test]
fn an_example_names_the_plainest_values() {
    for (texts, expected) in [
        (["=amount > 1000", "=amount < 1000"], Some("amount = 1000")),
        (["${n <= 10}", "${n >= 11}"], Some("n = 10.5")),
        (
            ["${tier == 'a'}", "${'b'.equals(tier)}"],
            Some(r#"tier is none of "a" and "b""#),
        ),
        (
            ["${paid < price}", "${price < paid}"],
            Some("paid equals price"),
        ),
        (
            ["${items.size() > 0}", "${items.size() == 0}"],
            Some("items.size() = null"),
        ),
        (["${rules.check(x)}", "${!rules.check( x )}"], None),
        (
            ["${execution.getVariable('x') == 'a'}", "${x != 'a'}"],
            None,
        ),
    ] {
        assert_eq!(gap(&texts).as_deref(), expected);
    }
}

#[test]
fn forgetting_an_operand_keeps_what_is_known_of_the_others() {
    let (mut space, sets) =
        classify(&["=amount > 1000 and vip or amount = 5 and not(vip)".to_owned()]);
    let amount = OperandId(0);
    let rest = space
        .sets
        .forget(sets[0], &|operand| operand != amount)
        .unwrap();
    let classes = space.sets.classes(rest, amount).unwrap();
    assert_eq!(space.sets.operands(rest), [amount]);
    assert_eq!(
        space.operand(amount).describe_classes(&classes),
        "amount is 5 or above 1000"
    );
}
