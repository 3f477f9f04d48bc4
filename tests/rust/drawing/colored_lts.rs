//! The colored LTS against CLEAR's output and against the model's own runs.

use crate::helpers::{model, never_then, open, open_file};
use crate::read_back::difference;
use faultline_api::Document;
use faultline_api::colors::LtsFormat;
use faultline_api::export::ExportFormat;
use faultline_models::random::{self, Mix};
use faultline_models::{corpus, files_in, shapes};
use std::collections::{BTreeMap, BTreeSet};

fn file(document: &Document, rule: &str, format: LtsFormat) -> String {
    document
        .colors(Some(rule))
        .unwrap()
        .lts_file(format)
        .unwrap()
}

/// Whether the first states of two `.autx` files are bisimilar, with colors and faulty kinds as
/// part of the labels.
fn are_bisimilar(texts: [&str; 2]) -> bool {
    let mut moves: BTreeMap<(usize, &str), Vec<(String, &str)>> = BTreeMap::new();
    for (side, text) in texts.iter().enumerate() {
        for line in text.lines().skip(1) {
            let (from, rest) = line
                .trim()
                .trim_matches(['(', ')'])
                .split_once(", ")
                .unwrap();
            let ((from, kind), (label, to)) = (
                from.split_once(':').unwrap_or((from, "")),
                rest.rsplit_once(", ").unwrap(),
            );
            moves
                .entry((side, from))
                .or_default()
                .push((format!("{kind} {label}"), to));
            moves.entry((side, to)).or_default();
        }
    }
    let mut classes: BTreeMap<(usize, &str), usize> =
        moves.keys().map(|&state| (state, 0)).collect();
    loop {
        let mut known = BTreeMap::new();
        let refine = |(&state, moves): (&(usize, _), &Vec<(String, &str)>)| {
            let ways: BTreeSet<_> = moves
                .iter()
                .map(|(label, to)| (label.clone(), classes[&(state.0, *to)]))
                .collect();
            let next = known.len();
            (state, *known.entry((classes[&state], ways)).or_insert(next))
        };
        let finer = moves.iter().map(refine).collect();
        if finer == classes {
            return classes[&(0, "0")] == classes[&(1, "0")];
        }
        classes = finer;
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_seven_outputs_of_clear_are_reproduced() {
    let folder = corpus("clear");
    let outputs = files_in(&folder, "autx");
    assert_eq!(outputs.len(), 7);
    for output in outputs {
        let name = output
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .replace("bad_prop_", "")
            .replace("_res-dump.autx", ".aut");
        let rule = std::fs::read_to_string(output.with_file_name("prop.mcl")).unwrap();
        let ours = file(
            &open_file(&output.with_file_name(name)),
            &rule,
            LtsFormat::Autx,
        );
        assert!(
            are_bisimilar([&ours, &std::fs::read_to_string(&output).unwrap()]),
            "{}",
            output.display()
        );
    }
}

#[test]
fn a_choice_at_a_hidden_gateway_shows_on_the_tasks_after_it() {
    let ours = file(
        &model("start:s > A > xor:x > B > C > end:e x > D > C"),
        "[] !B",
        LtsFormat::Autx,
    );
    let expected = "des\n(0, \"A\":BLACK, 1)\n(1:N:GR, \"B\":RED, 2)\n(1:N:GR, \"D\":GREEN, -1)\n(2, \"C\":RED, 3)";
    assert!(
        ours.starts_with("des (0, 4, 5)\n") && are_bisimilar([&ours, expected]),
        "{ours}"
    );
}

#[test]
fn stopping_shows_where_it_decides() {
    let ours = file(
        &model("start:s > A > xor:x > B > end:e x > e"),
        "[] !B",
        LtsFormat::Autx,
    );
    assert!(ours.contains("(1:N:GR, \"(end)\":GREEN, -1)"), "{ours}");
}

#[test]
fn hiding_gateways_loses_no_sequence_of_tasks() {
    for seed in 0..60 {
        let document = model(&random::blocks(seed, 5, Mix::FLAT));
        // Every run is red, so nothing is cut off. A way to stop is added to each state of both.
        let stoppable = |text: String| {
            let steps: Vec<&str> = text.lines().skip(1).collect();
            let stops: BTreeSet<String> = steps
                .iter()
                .map(|line| format!("{}, i, -2)", line.split([',', ':']).next().unwrap()))
                .collect();
            open(format!(
                "des (0, {}, 0)\n{}\n{}",
                steps.len() + stops.len(),
                steps.join("\n"),
                Vec::from_iter(stops).join("\n")
            ))
            .net
        };
        let hidden = stoppable(file(&document, "[true] false", LtsFormat::Autx));
        assert_eq!(
            difference(
                &hidden,
                &stoppable(document.exporter().write(ExportFormat::Aut).unwrap())
            ),
            None,
            "seed {seed}"
        );
    }
}

#[test]
fn a_large_lts_is_shown_around_the_current_state_and_its_states_lead_back_to_runs() {
    let document = model(&shapes::branches("and", 5, 3));
    let colored = document.colors(Some(&never_then("T1", "T15"))).unwrap();
    let mut run = Vec::new();
    for _ in 0..4 {
        let code: Vec<u32> = run.iter().flat_map(faultline_executor::encode).collect();
        let view = colored.lts_view(&code).unwrap();
        assert!(!view.is_whole && view.states < 70 && view.svg.matches("current").count() == 1);
        let further = colored.run_to_state(&code, view.states - 1).unwrap();
        assert!(
            further.len() > run.len()
                && document.net.run(&document.net.initial, &further).is_some()
        );
        run = further;
    }
}

#[test]
fn a_name_stays_text_in_dot_and_svg() {
    let text = faultline_models::bpmn("start:s > A > end:e")
        .replace("name=\"A\"", r#"name="&lt;img>&quot;]; x\""#);
    let document = open(text);
    assert!(file(&document, "[] !A", LtsFormat::Dot).contains(r#"label="<img>\"]; x\\","#));
    let svg = document.colors(None).unwrap().lts_view(&[]).unwrap().svg;
    assert!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|it| it.text() == Some("<img>\"]; x\\"))
    );
}
