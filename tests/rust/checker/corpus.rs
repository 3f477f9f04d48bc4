//! Real files with known answers.

use crate::*;
use faultline_api::Network;
use faultline_check::analysis::{Color, Coloring};
use faultline_models::{corpus, files_in, rows};
use std::path::Path;

fn open_file(file: &Path, options: Options) -> faultline_base::Result<Document> {
    open_bytes(&[&std::fs::read(file).unwrap()], options)
}

fn verdicts(document: &Document, budget: &Budget) -> Vec<String> {
    document
        .with_budget(budget)
        .checks()
        .standard()
        .checks
        .values()
        .map(|outcome| format!("{:?}", outcome.verdict).to_lowercase())
        .collect()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_traps_and_the_flat_interchange_files_get_their_verdicts() {
    for folder in ["traps", "miwg"].map(corpus) {
        for row in rows(&folder.join("expected.tsv")) {
            let got = verdicts(
                &open_file(&folder.join(&row[0]), Options::default()).unwrap(),
                &Budget::default(),
            );
            assert!(
                got.iter()
                    .zip(&row[1..])
                    .all(|(got, allowed)| allowed.contains(got)),
                "{row:?}: {got:?}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_well_formed_real_file_gets_a_definite_answer_that_both_engines_share() {
    for file in ["miwg", "vbpmn"]
        .into_iter()
        .map(corpus)
        .flat_map(|folder| files_in(&folder, "bpmn"))
    {
        let Ok(document) = open_file(&file, Options::default()) else {
            let bytes = std::fs::read(&file).unwrap();
            assert!(
                std::str::from_utf8(&bytes).is_err()
                    && file.to_string_lossy().contains("GenMyModel"),
                "{file:?}"
            );
            continue;
        };
        let got = verdicts(&document, &Budget::default());
        assert!(
            got.iter().any(|it| it == "violated") || got.iter().all(|it| it == "holds"),
            "{file:?}: {got:?}"
        );
        for mut budget in twins::budgets() {
            budget.bytes = 16 << 20;
            let agrees = |(one, other): (&String, &String)| {
                one == other || one == "unknown" || other == "unknown"
            };
            assert!(
                verdicts(&document, &budget).iter().zip(&got).all(agrees),
                "{file:?}"
            );
        }
    }
}

/// Where we differ from fbpmn: the model, its networks, our three answers, and the rule in
/// `docs/semantics.md`.
const DIFFERENCES: [(&str, &str, &str, &str); 12] = [
    ("e005", "bag", "nnn", "A pile has no bound"),
    (
        "e005",
        "pair causal inbox outbox global",
        "n??",
        "A pile has no bound",
    ),
    ("e008", "", "nnn", "An end event counts in its own scope"),
    ("e010", "", "nnn", "An end event counts in its own scope"),
    ("e011", "", "nnn", "An end event counts in its own scope"),
    ("e023", "", "nnn", "An end event counts in its own scope"),
    ("e024", "", "nnn", "An end event counts in its own scope"),
    (
        "e035",
        "",
        "yyy",
        "A subprocess's start event may wait for a message",
    ),
    (
        "e041",
        "",
        "yny",
        "A non-interrupting timer fires as its definition says",
    ),
    ("e054", "inbox global", "yny", "A race is one step"),
    (
        "e056",
        "pair causal inbox outbox global",
        "yn?",
        "A pile has no bound",
    ),
    (
        "e056",
        "",
        "yny",
        "A non-interrupting timer fires as its definition says",
    ),
];

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn each_collaboration_gets_fbpmns_answers_or_differs_by_a_documented_rule() {
    let folder = corpus("collaborations");
    let manual = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/semantics.md"
    ))
    .unwrap();
    let mut differing = Vec::new();
    for row in rows(&folder.join("expected.tsv")) {
        let options = Options {
            network: row[1].parse::<Network>().unwrap(),
            ..Options::default()
        };
        let got = verdicts(
            &open_file(&folder.join(&row[0]), options).unwrap(),
            &Budget::default(),
        );
        let together =
            |checks: &[usize]| match checks.iter().map(|&check| got[check].as_str()).max() {
                Some("violated") => 'n',
                Some("unknown") => '?',
                _ => 'y',
            };
        let ours: String = [&[0][..], &[1, 2, 4], &[1, 2]]
            .map(together)
            .into_iter()
            .collect();
        let theirs: String = row[2..5].iter().map(|answer| &answer[..1]).collect();
        let applies = |(model, networks, ..): &&(&str, &str, &str, &str)| {
            row[0].starts_with(model) && (networks.is_empty() || networks.contains(&row[1]))
        };
        let is_expected = match DIFFERENCES.iter().find(applies) {
            Some((_, _, answers, rule)) => {
                ours == *answers && ours != theirs && manual.contains(rule)
            }
            None => ours == theirs,
        };
        differing
            .extend((!is_expected).then(|| format!("{} {}: {ours}, not {theirs}", row[0], row[1])));
    }
    assert_eq!(differing, [""; 0]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_speed_models_are_sound_but_for_the_faulty_one() {
    for file in files_in(&corpus("speed"), "bpmn") {
        let expected = if file.ends_with("choices_50_faulty.bpmn") {
            "completes"
        } else {
            ""
        };
        assert_eq!(
            failing(&open_file(&file, Options::default()).unwrap()),
            expected,
            "{file:?}"
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn account_opening_gets_the_papers_colors() {
    let folder = corpus("coloring");
    let document = open_file(
        &folder.join("account_opening_loop.bpmn"),
        Options::default(),
    )
    .unwrap();
    let rule = std::fs::read_to_string(folder.join("account_opening_loop.mcl")).unwrap();
    let property = rules::compile(&rule, &document.net, &document.data).unwrap();
    let coloring = Coloring::new(
        &document.net,
        Some(&property),
        document.options.fairness(),
        &Budget::default(),
    )
    .unwrap();
    let tasks = |color| {
        let painted = document
            .net
            .elements
            .iter()
            .zip(&coloring.shades)
            .filter(|(it, shade)| it.kind == ElementKind::Task && shade.is(color));
        painted
            .map(|(task, _)| task.id.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(tasks(Color::Red), ["NotifyRejection"]);
    assert_eq!(
        tasks(Color::Green),
        ["GenerateAccountNumber", "SendOnlineKit", "ActivateAccount"]
    );
    assert!(coloring.matches);
}
