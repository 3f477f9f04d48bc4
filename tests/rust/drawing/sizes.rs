//! How much real models grow. With `--nocapture`, it prints the figures of `docs/colors.md`.

use crate::helpers::{never_then, open, open_file};
use faultline_check::net::ElementKind;
use faultline_models::{corpus, files_in};

/// Files of up to 16 tasks get every ordered pair, and larger ones a sample.
const SAMPLE: usize = 30;
/// For every rule, these match or get a result with at most twice their tasks.
const AT_MOST_DOUBLED: [&str; 5] = [
    "Booking",
    "ExpenseWorkflow",
    "LeaveManagement",
    "LunchPayment",
    "RetrySystem",
];

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn real_flat_models_stay_flat_and_the_listed_ones_at_most_double() {
    let folder = corpus("vbpmn");
    let is_flat = |tag: &str| {
        ["Task", "task", "Gateway", "startEvent", "endEvent"]
            .iter()
            .any(|end| tag.ends_with(end))
    };
    let mut total = [0; 4];
    let mut at_most_doubled = Vec::new();
    for path in files_in(&folder, "bpmn") {
        let (document, mut counts) = (open_file(&path), [0; 4]);
        let tasks = || {
            document
                .net
                .elements
                .iter()
                .filter(|element| element.kind == ElementKind::Task)
                .map(|task| &task.id)
        };
        let mut pairs: Vec<_> = tasks()
            .flat_map(|a| tasks().map(move |b| (a, b)))
            .filter(|(a, b)| a != b)
            .collect();
        fastrand::Rng::with_seed(1).shuffle(&mut pairs);
        pairs.truncate(if tasks().count() > 16 {
            SAMPLE
        } else {
            usize::MAX
        });
        for (first, second) in pairs {
            let mut colored = document.colors(Some(&never_then(first, second))).unwrap();
            let report = colored.report();
            if report.unknown.is_some() {
                println!("{}: no colors", path.display());
                break;
            }
            let outcome = (!report.matches).then(|| colored.unfolded());
            counts[match outcome {
                None => 0,
                Some(Ok(unfolded)) => {
                    assert!(
                        open(unfolded.xml)
                            .model
                            .nodes
                            .iter()
                            .all(|node| is_flat(&node.tag))
                    );
                    1 + usize::from(unfolded.tasks > 2 * unfolded.original_tasks)
                }
                Some(Err(_)) => 3,
            }] += 1;
        }
        println!("{}: {counts:?}", path.display());
        for (sum, count) in total.iter_mut().zip(counts) {
            *sum += count;
        }
        let [matching, within, larger, none] = counts;
        if matching + within > 0 && larger + none == 0 {
            at_most_doubled.push(path.file_stem().unwrap().to_owned());
        }
    }
    let [matching, within, larger, none] = total;
    println!(
        "{matching} match, {within} within twice the size, {larger} larger, {none} without a result"
    );
    for name in AT_MOST_DOUBLED {
        assert!(at_most_doubled.contains(&name.into()), "{name}");
    }
}
