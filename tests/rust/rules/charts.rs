use crate::words::{Lasso, World, random_run};
use fastrand::Rng;

struct Message {
    kind: char,
    strict: bool,
    name: &'static str,
    unwanted: Option<&'static str>,
}

/// The naive twin for charts without operators: one attempt, by the table of what each kind of
/// message waits for.
fn is_violated_from(chart: &[Message], steps: &[Vec<&str>]) -> bool {
    let Some((message, rest)) = chart.split_first() else {
        return false;
    };
    for (at, step) in steps.iter().enumerate() {
        if step.contains(&message.name) {
            return message.kind == 'f' || is_violated_from(rest, &steps[at + 1..]);
        }
        if message.strict
            || message
                .unwanted
                .is_some_and(|unwanted| step.contains(&unwanted))
        {
            break;
        }
    }
    message.kind == 'r'
}

#[test]
fn a_plain_chart_is_violated_just_if_an_attempt_from_some_step_is() {
    let world = World::standard();
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let length = rng.usize(1..5);
        let message = |at: usize| {
            let kind = rng
                .choice(if at + 1 == length {
                    ['r', 'f']
                } else {
                    ['e', 'r']
                })
                .unwrap();
            let (strict, names) = (rng.u8(..4) == 0, ["A", "B", "C", "f"]);
            Message {
                kind,
                strict,
                name: rng.choice(names).unwrap(),
                unwanted: rng.choice(names).filter(|_| !strict && rng.bool()),
            }
        };
        let chart: Vec<Message> = (0..length).map(message).collect();
        let lines = chart.iter().map(
            |Message {
                 kind,
                 strict,
                 name,
                 unwanted,
             }| {
                let constraint = unwanted
                    .map(|unwanted| format!("without {unwanted} before"))
                    .unwrap_or_default();
                format!(
                    "\n{} {kind}: {name} {constraint}",
                    if *strict { "strict" } else { "" }
                )
            },
        );
        let text = format!("chart{}", lines.collect::<String>());
        let rule = world.rule(&text);
        for _ in 0..40 {
            let run = random_run(rng, 8);
            let steps: Vec<Vec<&str>> = run
                .split_whitespace()
                .map(|step| step.split('+').collect())
                .collect();
            let is_violated =
                (0..steps.len().max(1)).any(|start| is_violated_from(&chart, &steps[start..]));
            assert_eq!(
                world.accepts(&rule.property, &Lasso::of(&run)),
                is_violated,
                "{text}\non [{run}]"
            );
        }
    }
}

fn expect(chart: &str, good: &[&str], bad: &[&str]) {
    World::standard().expect(&format!("chart {chart}"), good, bad);
}

#[test]
fn an_endless_run_of_requests_and_answers_keeps_a_response_chart() {
    expect(
        "regular A required B",
        &["(A B)", "(A A C B)", "(C)"],
        &["A B A", "A (C A)"],
    );
}

#[test]
fn the_chart_goes_on_past_a_fail_message() {
    expect(
        "regular A fail B required C",
        &["B A C"],
        &["A", "A B C", "A C B"],
    );
    expect("regular A fail B without C before", &["A C B"], &["A B C"]);
}

#[test]
fn a_constraint_after_a_message_lasts_until_the_next_one() {
    expect(
        "regular A required B without D after regular C",
        &["A D B C D"],
        &["A B D C", "A B D"],
    );
    expect(
        "regular A required B without D or E after",
        &["D A B"],
        &["A B C E"],
    );
    expect(
        "regular A without D after regular B required C",
        &["A D B"],
        &["A B D"],
    );
    expect(
        "regular A without D after required B",
        &["A B D"],
        &["A D B"],
    );
}

#[test]
fn an_unwanted_chain_counts_only_when_it_is_whole() {
    expect(
        "regular A required B without C then D before",
        &["A D C B", "A C B D"],
        &["A C E D B"],
    );
    expect(
        "regular A regular B without C then D before required E",
        &["A C D B"],
        &["A D C B"],
    );
    expect(
        "regular A required B without C then D after",
        &["A C B D"],
        &["A B C E D"],
    );
}

#[test]
fn a_message_counts_only_after_its_wanted_chain() {
    expect(
        "regular A required B with C then D before",
        &["A C B D B"],
        &["A B", "A C D", "A D C B"],
    );
    expect(
        "regular A fail B with C then D before",
        &["A C B D"],
        &["A C D B"],
    );
    expect(
        "regular A with C then D after required B",
        &["A C D B"],
        &["A B"],
    );
    expect(
        "regular A required B with C then D after regular E",
        &["A B C D E"],
        &["A B C", "A B C E D"],
    );
}

#[test]
fn required_alternatives_are_violated_only_if_none_happens() {
    expect(
        "regular A alt { required B } or { required C }",
        &["A B", "A C"],
        &["A D"],
    );
    expect(
        "e A alt { r B r C } or { r D r E }",
        &["A B D E", "A D B C"],
        &["A B E", "A B D"],
    );
    expect("alt { e A r B } or { e A r C }", &["A B", "A C"], &["A"]);
    expect(
        "e A alt { r B } or { r C } f D",
        &["A D B"],
        &["A B D C", "A C D"],
    );
    expect(
        "e A alt { strict r B } or { r C }",
        &["A B", "A D C"],
        &["A D B"],
    );
}

#[test]
fn any_regular_alternative_is_a_precondition() {
    expect(
        "alt { e A r B } or { e C r D }",
        &["A B", "C D"],
        &["A D", "A C B"],
    );
    expect("e A alt { f B } or { f C }", &["B C A"], &["A B", "A C"]);
}

#[test]
fn par_is_every_interleaving() {
    expect(
        "e A par { r B r C } and { r D }",
        &["A B C D", "A B D C", "A D B C"],
        &["A C B D", "A B C"],
    );
    expect(
        "par { e A } and { e B } r C",
        &["A", "A B C", "B A C"],
        &["B A", "A C B"],
    );
    expect("e A par { r B } and { f C }", &["A B"], &["A", "A C B"]);
}

#[test]
fn a_loop_needs_its_least_count_and_allows_its_greatest() {
    expect(
        "e A loop 2..3 { r B r C }",
        &["A B C B C", "A B C B C B"],
        &["A B C", "A B C B"],
    );
    expect(
        "strict e A loop 2..3 { strict e B } strict f C",
        &["A B C", "A B B B B C"],
        &["A B B C", "A B B B C"],
    );
    expect(
        "e A loop 0..2 { strict r B } strict r C",
        &["A C", "A B B C"],
        &["A B B B C", "A B"],
    );
}

#[test]
fn a_chart_without_a_precondition_gets_advice() {
    let world = World::standard();
    assert!(world.rule("chart required A").advice.is_some());
    assert!(world.rule("chart fail A without B before").advice.is_some());
    assert!(world.rule("chart regular A required B").advice.is_none());
}

#[test]
fn a_chart_that_makes_no_sense_is_refused() {
    let world = World::standard();
    for (text, part) in [
        ("chart regular A", "cannot be violated"),
        ("chart requird A", "Expected `regular`"),
        (
            "chart e A strict r B without C before",
            "no constraint can come before",
        ),
        ("chart f B without C after", "no constraint can come after"),
        ("chart loop 3..2 { r A }", "greatest count"),
        (
            "chart e A loop 100 { loop 100 { loop 100 { r B } } }",
            "too complex",
        ),
    ] {
        assert!(
            world.error(text).message.contains(part),
            "{text}: {}",
            world.error(text)
        );
    }
}
