//! The verdicts and sizes of Fiona and Wendy.

use super::*;
use faultline_models::{corpus, rows};
use faultline_nets::service::{Guideline, GuidelineDialect};

/// These take seconds without optimization. `cargo test --release` and the benchmark include them.
const LARGE: [&str; 7] = [
    "AP",
    "TPO",
    "CB",
    "CR",
    "sequence18",
    "phcontrol9.unf",
    "phcontrol10.unf",
];

/// Where Wendy 3.4 departs from the definitions: the file, a column, and the right value.
///
/// - It sorts the states of a node by a comparison that is no order for more than eight channels,
///   and so stores some nodes twice. The sizes here are from a separate implementation of the
///   definition.
/// - It rejects a node in which the service never waits, unless that node can send or is final
///   itself. The partner that receives `a` and stops keeps the final marking of this net reachable.
const CORRECTED: [(&str, usize, &str); 5] = [
    ("smtp3.owfn", 3, "470"),
    ("smtp3.owfn", 4, "1457"),
    ("smtp4.owfn", 3, "662"),
    ("smtp4.owfn", 4, "2137"),
    ("finalmarking_in_TSCC.owfn", 5, "yes"),
];

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn open_nets_have_the_verdicts_and_sizes_of_fiona_and_wendy() {
    let folder = corpus("open-nets");
    let mut wrong = Vec::new();
    for mut row in rows(&folder.join("expected.tsv")) {
        for (file, column, value) in CORRECTED {
            if row[0] == file {
                row[column] = value.to_owned();
            }
        }
        if row[2].is_empty()
            || cfg!(debug_assertions) && LARGE.contains(&row[0].trim_end_matches(".owfn"))
        {
            continue;
        }
        let (document, bound) = (
            open(std::fs::read(folder.join(&row[0])).unwrap()),
            row[1].parse().unwrap(),
        );
        let controllable = |goal| {
            let outcome = inquire(&document, Requirements { bound, goal })
                .verdicts()
                .remove(0)
                .1;
            if holds(&outcome) { "yes" } else { "no" }.to_owned()
        };
        let (nodes, edges) = size(
            &document,
            Requirements {
                bound,
                goal: Goal::DeadlockFree,
            },
        );
        let found = [
            controllable(Goal::DeadlockFree),
            nodes.to_string(),
            edges.to_string(),
            controllable(Goal::Terminating),
        ];
        if found
            .iter()
            .zip(&row[2..])
            .any(|(found, expected)| !expected.is_empty() && found != expected)
        {
            wrong.push(format!("{row:?}: {found:?}"));
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
}

/// Each node with its annotation and edges, in an order that does not depend on the file's.
fn shape(guideline: &Guideline) -> Vec<String> {
    let node = |node: &faultline_nets::service::GuidelineNode| {
        let signed = |event| guideline.label(event).signed();
        let edges = node
            .edges
            .iter()
            .map(|&(event, to)| format!("{} {}", signed(event), guideline.node(to).name));
        format!(
            "{} {} {:?}",
            node.name,
            node.annotation.written(signed, "+", "*"),
            Vec::from_iter(edges)
        )
    };
    let mut nodes: Vec<String> = guideline.nodes.iter().map(node).collect();
    nodes.sort();
    nodes
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn guidelines_are_judged_as_in_the_tests_of_fiona() {
    let folder = corpus("guidelines");
    let text = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    for row in rows(&folder.join("expected.tsv")) {
        let files: Vec<&str> = row[1].split(' ').collect();
        let last = open(text(files[files.len() - 1]));
        match &row[0][..] {
            "match" => assert_eq!(
                holds(&matched(&last, &open(text(files[0])))),
                row[2] == "yes",
                "{row:?}"
            ),
            "cycles" => assert_eq!(
                holds(&check(&last, Requirements::default(), "acyclic")),
                row[2] == "acyclic",
                "{row:?}"
            ),
            _ => {
                assert!(
                    !holds(&check(&last, Requirements::default(), "no-false-nodes")),
                    "{row:?}"
                );
                let expected =
                    Guideline::read(&text(&files[0].replace(".og", ".expected.og"))).unwrap();
                let pruned =
                    Guideline::read(&written(&last, Artifact::Guideline, ArtifactFormat::Fiona))
                        .unwrap();
                assert_eq!(
                    shape(&pruned),
                    shape(&expected),
                    "{}",
                    pruned.write(GuidelineDialect::Fiona)
                );
            }
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn each_format_of_the_tools_describes_the_same_service() {
    let folder = corpus("guidelines/formats");
    let file = |name: &str| open(std::fs::read(folder.join(name)).unwrap());
    for service in [
        "echo.owfn",
        "echo.pnml",
        "echo.owfn.og",
        "echo.wendy.og",
        "echo.pv.owfn",
    ] {
        assert_eq!(
            size(&file(service), Requirements::default()),
            (3, 2),
            "{service}"
        );
        for partner in ["client.owfn", "echo.sa"] {
            assert!(
                holds(&matched(&file(service), &file(partner))),
                "{service} {partner}"
            );
        }
    }
}
