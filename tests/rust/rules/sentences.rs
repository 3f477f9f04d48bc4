//! Sentences against their naive twin, which cuts a run into the stretches of a scope and counts.

use crate::words::{Lasso, World, random_run};
use fastrand::Rng;

type Steps<'a> = [Vec<&'a str>];
type Meaning = fn(&Steps, &str, &str) -> bool;

fn count(steps: &Steps, name: &str) -> usize {
    steps.iter().filter(|step| step.contains(&name)).count()
}

fn each(steps: &Steps, name: &str, is_fine: impl Fn(usize) -> bool) -> bool {
    (0..steps.len())
        .filter(|&at| steps[at].contains(&name))
        .all(is_fine)
}

const PATTERNS: [(&str, Meaning); 9] = [
    ("{a} never happens", |steps, a, _| count(steps, a) == 0),
    ("{a} always eventually happens", |steps, a, _| {
        count(steps, a) > 0
    }),
    ("{a} can happen", |steps, a, _| count(steps, a) > 0),
    ("{a} happens at most once", |steps, a, _| {
        count(steps, a) <= 1
    }),
    ("{a} happens at most 2 times", |steps, a, _| {
        count(steps, a) <= 2
    }),
    ("{a} happens only after {b}", |steps, a, b| {
        each(steps, a, |at| count(&steps[..at], b) > 0)
    }),
    ("{a} is followed by {b}", |steps, a, b| {
        each(steps, a, |at| count(&steps[at + 1..], b) > 0)
    }),
    ("{a} is never followed by {b}", |steps, a, b| {
        each(steps, a, |at| count(&steps[at + 1..], b) == 0)
    }),
    ("{a} and {b} never both happen", |steps, a, b| {
        count(steps, a) == 0 || count(steps, b) == 0
    }),
];

const SCOPES: [&str; 6] = [
    "",
    "before {r}",
    "until {r}",
    "after {q}",
    "between {q} and {r}",
    "after {q} until {r}",
];

fn stretches<'a>(steps: &'a Steps<'a>, scope: &str, q: &str, r: &str) -> Vec<&'a Steps<'a>> {
    let mut starts: Vec<usize> = (1..=steps.len())
        .filter(|&at| steps[at - 1].contains(&q))
        .collect();
    if !scope.contains("{q}") {
        starts = vec![0];
    } else if !scope.contains("{r}") {
        starts.truncate(1);
    }
    let stretch = |start: usize| match steps[start..].iter().position(|step| step.contains(&r)) {
        Some(length) if scope.contains("{r}") => Some(&steps[start..start + length]),
        _ => (!scope.starts_with("be")).then(|| &steps[start..]),
    };
    starts.into_iter().filter_map(stretch).collect()
}

#[test]
fn every_pattern_in_every_scope_means_what_counting_says() {
    let world = World::standard();
    let rng = &mut Rng::with_seed(1);
    for ((pattern, meaning), scope) in PATTERNS
        .into_iter()
        .flat_map(|pattern| SCOPES.map(|scope| (pattern, scope)))
    {
        let mut seen = [false; 2];
        for round in 0..20 {
            let [a, b, q, r] = if round == 0 {
                ["A", "B", "C", "D"]
            } else {
                [(); 4].map(|()| rng.choice(["A", "B", "C", "f"]).unwrap())
            };
            let shape = if rng.bool() {
                format!("{pattern} {scope}")
            } else {
                format!("{scope}, {pattern}.")
            };
            let text = shape
                .replace("{a}", a)
                .replace("{b}", b)
                .replace("{q}", q)
                .replace("{r}", r);
            let rule = world.rule(&text);
            let shown = world.rule(rule.formula.as_ref().unwrap());
            for _ in 0..60 {
                let run = random_run(rng, 10);
                let steps: Vec<Vec<&str>> = run
                    .split_whitespace()
                    .map(|step| step.split('+').collect())
                    .collect();
                let mut verdicts = stretches(&steps, scope, q, r)
                    .into_iter()
                    .map(|stretch| meaning(stretch, a, b));
                let holds = if pattern.contains("can") {
                    verdicts.any(|holds| holds)
                } else {
                    verdicts.all(|holds| holds)
                };
                assert_eq!(
                    world.keeps(&rule.property, &Lasso::of(&run)),
                    holds,
                    "{text} on [{run}]"
                );
                assert_eq!(
                    world.keeps(&shown.property, &Lasso::of(&run)),
                    holds,
                    "{:?} on [{run}]",
                    rule.formula
                );
                seen[usize::from(holds)] = true;
            }
        }
        assert_eq!(seen, [true; 2], "{pattern} {scope}");
    }
}

#[test]
fn a_sentence_shows_the_formula_of_the_pattern_catalog() {
    let world = World::standard();
    for (sentence, formula) in [
        ("never A", r#"[] !"A""#),
        (r#""A" always eventually happens"#, r#"<> "A""#),
        (r#""A" always eventually"#, r#"<> "A""#),
        ("A is followed by B", r#"[] ("A" -> <> "B")"#),
        ("A only after B", r#"(!"A" W "B")"#),
        ("never A and later B", r#"[] !("A" && <> "B")"#),
        ("A can happen", r#"possibly <> "A""#),
        (
            "A and B never happen at the same time",
            r#"[] !together("A", "B")"#,
        ),
    ] {
        assert_eq!(world.rule(sentence).formula.as_deref(), Some(formula));
    }
}

#[test]
fn a_blank_can_hold_several_names() {
    let world = World::standard();
    world.expect(
        "A happens only after both B and C",
        &["C B A", "B"],
        &["B A C", "C A"],
    );
    world.expect(
        "A or D happens only after B or C after E",
        &["A E B D", "E C A"],
        &["B E D", "E A"],
    );
}

#[test]
fn names_need_no_quotes_unless_they_hold_a_keyword() {
    let world = World::new(
        &["Ship the goods", "Customer's reply?", "Pack and label"],
        &[],
    );
    let rule = world
        .rule(r#"Ship the goods is never followed by customer's reply? before "Pack and label""#);
    assert_eq!(
        rule.spellings,
        [
            r#""Ship the goods""#,
            r#""Customer's reply?""#,
            r#""Pack and label""#
        ]
    );
    assert!(
        world
            .error("Pack and label never happens")
            .message
            .contains("Put names in quotes")
    );
}

#[test]
fn the_largest_count_compiles_in_the_widest_scope() {
    let run = |count: usize| format!("B {}C", "A ".repeat(count));
    World::standard().expect(
        "A happens at most 20 times between B and C",
        &[&run(20)],
        &[&run(21)],
    );
}

#[test]
fn a_mistake_is_underlined() {
    let world = World::standard();
    for (text, part, underlined) in [
        (
            r#""A" is folowed by "B""#,
            "Did you mean `followed`?",
            "folowed",
        ),
        (r#""A" nevr happens"#, "Did you mean `never`?", "nevr"),
        (r#""A" is followed by"#, "Expected a name", ""),
        ("A happens at most many times", "a number", "many"),
        ("A happens at most 21 times", "up to 20", "21"),
        ("|=:E:A| happens at most once", "not a state", "|=:E:A|"),
    ] {
        let (message, found) = world.complaint(text);
        assert!(message.contains(part), "{text}: {message}");
        assert_eq!(found, underlined, "{text}");
    }
}
