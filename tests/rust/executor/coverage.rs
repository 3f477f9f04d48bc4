use crate::*;

fn generate(document: &Document, known: &[String]) -> (Vec<String>, String) {
    let made = document.scenarios().cover(known).unwrap();
    (
        made.scenarios
            .into_iter()
            .map(|scenario| scenario.text)
            .collect(),
        made.message,
    )
}

#[test]
fn coverage_lists_what_no_scenario_reaches() {
    let document = open("start:s > xor:x > A  x > B");
    let text = document
        .scenarios()
        .record("A", &code(&document, "s x-A A"), None)
        .unwrap()
        .write();
    let coverage = document
        .scenarios()
        .suite(std::slice::from_ref(&text))
        .coverage;
    assert_eq!(
        (coverage.elements, coverage.uncovered),
        (7, vec!["B".into(), "x-B".into()])
    );
    assert_eq!(generate(&document, &[text]).0.len(), 1);
}

#[test]
fn two_runs_cover_any_number_of_two_way_choices_in_a_row() {
    let choices: String = (0..30)
        .map(|n| format!("> xor:x{n} > A{n} > xor:m{n}  x{n} > B{n} > m{n} "))
        .collect();
    let document = open(&format!("start:s {choices} > end:e"));
    let (texts, _) = generate(&document, &[]);
    assert_eq!(
        (
            texts.len(),
            document.scenarios().suite(&texts).coverage.uncovered
        ),
        (2, vec![])
    );
}

#[test]
fn one_run_covers_a_loop_around_a_choice_and_one_an_inclusive_split() {
    assert_eq!(
        generate(&open("start:s > xor:x > A > x  x > B > x  x > end:e"), &[])
            .0
            .len(),
        1
    );
    assert_eq!(
        generate(&open("start:s > or:o > A  o > B  o > C"), &[])
            .0
            .len(),
        1
    );
}

#[test]
fn what_no_run_reaches_is_named() {
    let (_, message) = generate(&open("start:s > A  Lost"), &[]);
    assert!(message.ends_with("No run reaches \"Lost\"."), "{message}");
}
