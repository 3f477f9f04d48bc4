//! The analysis against evaluating random tables on every combination of values.

use fastrand::Rng;
use faultline_decision::{Candidates, Definitions, Finding, Hits, Kind, Severity};
use faultline_expression::{Comparison, Expression, Language, Value, Variables, evaluate};
use faultline_models::seeds;
use std::collections::BTreeSet;

const POLICIES: [&str; 5] = ["UNIQUE", "ANY", "FIRST", "PRIORITY", "COLLECT"];

fn number_test(random: &mut Rng) -> String {
    let (one, other) = (random.u8(..4), random.u8(..4));
    match random.u8(..9) {
        0 => format!("< {one}"),
        1 => format!(">= {one}"),
        2 => format!("[{one}..{other}]"),
        3 => format!("({one}..{other})"),
        4 => format!("{one}, > {other}"),
        5 => format!("not([{one}..{other}))"),
        _ => "-".to_owned(),
    }
}

fn pick(random: &mut Rng, choices: &[&str]) -> String {
    choices[random.usize(..choices.len())].to_owned()
}

/// The first decision reads `n`, `t`, `b` and the second, which reads `n` and the integer `i`.
fn notation(random: &mut Rng) -> String {
    let policy = pick(random, &POLICIES);
    let mut text = format!("T: {policy} needs G \n n | t | b | G -> y{{3, 2, 1}} \n");
    for _ in 0..random.usize(1..8) {
        let texts = pick(
            random,
            &["\"a\"", "\"b\"", "\"a\", \"b\"", "not(\"a\")", "-", "-"],
        );
        let truth = pick(random, &["true", "false", "-", "-"]);
        let (own, given) = (number_test(random), number_test(random));
        text += &format!(
            "{own} | {texts} | {truth} | {given} -> {} \n",
            random.u8(1..4)
        );
    }
    text += &format!(
        "\n G: {} \n i:integer | n -> g{{0, 1, 2, 3}} \n",
        pick(random, &["FIRST", "PRIORITY"])
    );
    for _ in 0..random.usize(..3) {
        text += &format!(
            "{} | {} -> {} \n",
            number_test(random),
            number_test(random),
            random.u8(..4)
        );
    }
    text + &format!("- | - -> {}", random.u8(..4))
}

/// Each with whether none of its values is null.
fn all_inputs() -> Vec<(Variables, bool)> {
    let mut all = vec![Variables::new()];
    for (name, values) in [
        ("n", "[null, -1, 0, 0.5, 1, 1.5, 2, 2.5, 3, 4]"),
        ("i", "[null, -1, 0, 1, 2, 3, 4]"),
        ("t", r#"[null, "a", "b", "c"]"#),
        ("b", "[null, true, false]"),
    ] {
        let Value::List(values) = crate::json(values) else {
            panic!()
        };
        let extended = |earlier: &Variables| {
            let with = |value: &Value| [&earlier[..], &[(name.to_owned(), value.clone())]].concat();
            Vec::from_iter(values.iter().map(with))
        };
        all = all.iter().flat_map(extended).collect();
    }
    let is_full = |inputs: &Variables| inputs.iter().all(|(_, value)| !value.is_null());
    all.into_iter()
        .map(|inputs| (inputs.clone(), is_full(&inputs)))
        .collect()
}

fn hits(model: &Definitions, inputs: &Variables) -> Hits {
    model.evaluate(0, inputs).tables.pop().unwrap()
}

/// The rules that match, and that no other takes precedence over.
fn winners(model: &Definitions, hits: &Hits) -> Vec<usize> {
    let table = &model.tables[0];
    let output = |row: usize| table.rules[row].constants();
    match table.hit_policy.unwrap().name() {
        "FIRST" => hits.hit.clone(),
        "PRIORITY" => hits
            .matching
            .iter()
            .copied()
            .filter(|&row| output(row) == output(hits.hit[0]))
            .collect(),
        _ => hits.matching.clone(),
    }
}

fn conflicts(model: &Definitions, hits: &Hits) -> Vec<(usize, usize)> {
    let table = &model.tables[0];
    let pairs = hits
        .matching
        .iter()
        .flat_map(|&one| hits.matching.iter().map(move |&other| (one, other)));
    let is_conflict = |&(one, other): &(usize, usize)| match table.hit_policy.unwrap().name() {
        "UNIQUE" => one < other,
        "ANY" => one < other && table.rules[one].constants() != table.rules[other].constants(),
        _ => false,
    };
    pairs.filter(is_conflict).collect()
}

#[test]
fn the_findings_are_those_of_trying_every_input() {
    let inputs = all_inputs();
    let mut met = BTreeSet::new();
    for seed in seeds(300) {
        let notation = notation(&mut Rng::with_seed(seed));
        let model = crate::model(&notation);
        let rules = &model.tables[0].rules;
        let (mut has_gap, mut overlaps) = (false, BTreeSet::new());
        let (mut hit_at_all, mut hit_as_meant) = (BTreeSet::new(), BTreeSet::new());
        for (inputs, is_full) in &inputs {
            let hits = hits(&model, inputs);
            hit_at_all.extend(winners(&model, &hits));
            if *is_full {
                hit_as_meant.extend(winners(&model, &hits));
                has_gap |= hits.matching.is_empty();
                overlaps.extend(conflicts(&model, &hits));
            }
        }

        let findings: Vec<Finding> = model
            .check()
            .into_iter()
            .filter(|each| each.decision == 0)
            .collect();
        let of_kind = |kind: Kind| findings.iter().filter(move |finding| finding.kind == kind);
        let context = format!("{notation}\n{findings:#?}");
        assert_eq!(
            of_kind(Kind::Gap).count(),
            usize::from(has_gap),
            "{context}"
        );
        for gap in of_kind(Kind::Gap) {
            assert_eq!(hits(&model, &gap.example).matching, [0; 0], "{context}");
        }
        let mut reported = BTreeSet::new();
        for overlap in of_kind(Kind::Overlap) {
            let pair = |&other: &usize| (other.min(overlap.rules[0]), other.max(overlap.rules[0]));
            let shown = conflicts(&model, &hits(&model, &overlap.example));
            assert!(shown.contains(&pair(&overlap.rules[1])), "{context}");
            assert_eq!(overlap.severity, Severity::Error, "{context}");
            reported.extend(overlap.rules[1..].iter().map(pair));
        }
        assert_eq!(reported, overlaps, "{context}");
        let is_unused = |row: &usize| {
            !hit_at_all.contains(row) || !hit_as_meant.contains(row) && !rules[*row].catches_all()
        };
        let unused = of_kind(Kind::RuleNeverHit).flat_map(|finding| finding.rules.iter().copied());
        let expected = BTreeSet::from_iter((0..rules.len()).filter(is_unused));
        assert_eq!(BTreeSet::from_iter(unused), expected, "{context}");
        for error in of_kind(Kind::RuleNeverHit).filter(|each| each.severity == Severity::Error) {
            assert!(!hit_at_all.contains(&error.rules[0]), "{context}");
        }
        met.extend(
            findings
                .iter()
                .map(|finding| (finding.kind.name(), finding.severity)),
        );
    }
    assert_eq!(met.len(), 5, "{met:?}");
}

#[test]
fn the_candidates_are_the_rules_that_hit_for_some_input_that_fits() {
    let inputs = all_inputs();
    let mut narrowed = 0;
    for seed in seeds(60) {
        let mut random = Rng::with_seed(seed);
        let notation = notation(&mut random);
        let model = crate::model(&notation);
        let fact = |name: &str, comparison, value| {
            let variable = Expression::Variable(name.to_owned());
            Expression::compare(comparison, variable, Expression::Literal(value))
        };
        let mut facts = vec![
            fact("n", Comparison::Greater, Value::whole(random.i64(0..4))),
            fact("i", Comparison::Equal, Value::whole(random.i64(0..4))),
            fact("t", Comparison::Equal, Value::text("a")),
            fact("b", Comparison::Equal, Value::Boolean(random.bool())),
        ];
        facts.retain(|_| random.bool());
        let (mut rules, mut may_miss) = (BTreeSet::new(), false);
        for (inputs, _) in &inputs {
            let holds = |fact| evaluate(fact, Language::Feel, inputs).unwrap().is_true();
            if facts.iter().all(holds) {
                let hits = hits(&model, inputs);
                rules.extend(winners(&model, &hits));
                may_miss |= hits.matching.is_empty();
            }
        }
        let rules = Vec::from_iter(rules);
        narrowed += usize::from(rules != model.candidates(0, &[]).rules);
        let expected = Candidates { rules, may_miss };
        assert_eq!(
            model.candidates(0, &facts),
            expected,
            "{notation}\n{facts:?}"
        );
    }
    assert!(narrowed > 10, "{narrowed}");
}

#[test]
fn the_first_outcome_that_holds_gives_the_result() {
    let inputs = all_inputs();
    let mut compared = 0;
    for seed in seeds(100) {
        let notation = notation(&mut Rng::with_seed(seed));
        let model = crate::model(&notation);
        let summary = model.summaries().remove(0);
        for (inputs, _) in inputs
            .iter()
            .filter(|(_, is_full)| *is_full && !summary.is_list)
        {
            let Ok(result) = model.evaluate(0, inputs).result else {
                continue;
            };
            let first = summary.outcomes.iter().find(|outcome| {
                evaluate(outcome.when.as_ref().unwrap(), Language::Feel, inputs)
                    .unwrap()
                    .is_true()
            });
            assert_eq!(
                first.unwrap().values,
                [Some(result)],
                "{notation}\n{inputs:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 10_000);
}
