//! What the colors say, and why.

use crate::helpers::{model, never_then, open_file};
use faultline_api::Document;
use faultline_api::colors::ColorReport;
use faultline_check::analysis::Color;
use faultline_check::net::ElementKind;
use faultline_models::corpus;

const MERGING: &str = "start:s > Take > Look > xor:Big > A > xor:m > C > D > end:e Big > B > m";

fn report(document: &Document, rule: Option<&str>) -> ColorReport {
    document.colors(rule).unwrap().report()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_account_opening_with_its_loop_gets_the_colors_of_the_paper() {
    let path = corpus("coloring/account_opening_loop.bpmn");
    let document = open_file(&path);
    let report = report(
        &document,
        Some(&std::fs::read_to_string(path.with_extension("mcl")).unwrap()),
    );
    let tasks = |ids: &[String]| {
        let tasks = document
            .net
            .elements
            .iter()
            .filter(|it| it.kind == ElementKind::Task && ids.contains(&it.id));
        tasks.map(|task| &*task.name).collect::<Vec<_>>()
    };
    assert!(report.matches);
    assert_eq!(tasks(&report.red), ["NotifyRejection"]);
    assert_eq!(
        tasks(&report.green),
        ["GenerateAccountNumber", "SendOnlineKit", "ActivateAccount"]
    );
}

#[test]
fn a_faulty_choice_names_both_of_its_ways() {
    let faulty = report(&model(MERGING), Some(&never_then("A", "C"))).faulty;
    let sentence = r#"Taking the way to "A" at "Big" breaks the rule for good, while taking the way to "B" makes sure that the rule holds."#;
    assert_eq!(
        faulty
            .iter()
            .map(|it| (&*it.element, it.message.as_deref()))
            .collect::<Vec<_>>(),
        [("Big", Some(sentence))]
    );
}

#[test]
fn a_race_names_both_of_its_tasks() {
    let faulty = report(
        &model("start:s > and:p > A > and:j p > B > j"),
        Some(&never_then("A", "B")),
    )
    .faulty;
    let message = faulty[0].message.as_deref().unwrap();
    assert!(
        message.starts_with(r#"Doing "A" breaks the rule for good, while doing "B" makes sure"#),
        "{message}"
    );
}

#[test]
fn a_mixed_task_says_what_it_depends_on_with_a_run_of_each_color() {
    let document = model(MERGING);
    let explanation = document
        .colors(Some(&never_then("A", "C")))
        .unwrap()
        .explain("D")
        .unwrap();
    let reasons = r#"red after taking the way to "A" at "Big" and green after taking the way to "B" at "Big""#;
    assert!(
        explanation.message.contains(reasons),
        "{}",
        explanation.message
    );
    let words = |run: &[_]| {
        run.iter()
            .map(|step| &*document.net.elements[document.net.label(step).element].id)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let runs: Vec<_> = explanation
        .runs
        .iter()
        .map(|(color, run)| (*color, words(run)))
        .collect();
    assert_eq!(
        runs,
        [
            (Color::Red, "s Take Look Big A m C D".into()),
            (Color::Green, "s Take Look Big B m C D".into())
        ]
    );
}

#[test]
fn a_counterexample_is_shortened_to_the_steps_into_and_out_of_its_faulty_state() {
    let document = model(MERGING);
    let colored = document.colors(Some(&never_then("A", "D"))).unwrap();
    let steps = colored.key_steps(&colored.outcome().steps);
    let kept: Vec<_> = steps
        .iter()
        .map(|step| (step.position, &*step.element, step.color))
        .collect();
    assert_eq!(
        kept,
        [
            (3, "Look", Some(Color::Neutral)),
            (4, "Big", Some(Color::Red))
        ]
    );
}

#[test]
fn a_model_that_is_doomed_from_the_start_still_points_at_the_cause() {
    let report = report(
        &model("start:s > xor:x > A > and:j > end:e x > B > j"),
        None,
    );
    assert_eq!((report.start, report.faulty.len()), (Some(Color::Red), 0));
    let elements = report.cause.unwrap().elements;
    assert!(elements.contains(&"j".to_owned()) && elements.contains(&"x".to_owned()));
}
