//! An export is read back, and must have the runs of its source.

use super::*;
use faultline_api::Network;
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use faultline_models::{bpmn, nets};

const MAX_STATES: usize = 1000;

/// Whether the two were small enough to compare.
fn compare(source: &Document, copy: &Document, what: &str) -> bool {
    let Some((expected, found)) = sequences(source, 5).zip(sequences(copy, 5)) else {
        return false;
    };
    assert_eq!(found, expected, "{what}");
    let verdicts = [source, copy].map(|document| outcome(document, "completes").verdict);
    assert!(
        verdicts[0] == verdicts[1] || verdicts.contains(&Verdict::Unknown),
        "{what}"
    );
    true
}

fn is_small(document: &Document) -> bool {
    let net = &document.net;
    let mut seen = BTreeSet::new();
    let mut open = vec![net.initial.clone()];
    while let Some(state) = open.pop() {
        if !seen.insert(state.raw.clone()) {
            continue;
        }
        if seen.len() >= MAX_STATES {
            return false;
        }
        for step in net.steps(&state, usize::MAX) {
            open.push(net.fire(&state, &step).unwrap());
        }
    }
    true
}

#[test]
fn random_diagrams_keep_their_runs_as_nets() {
    let mut compared = BTreeSet::new();
    for seed in 0..60 {
        let (family, notation) = match seed % 4 {
            0 => ("blocks", blocks(seed, 5, Mix::EVERYTHING)),
            1 => ("faults", with_faults(seed, &blocks(seed, 5, Mix::FLAT), 1)),
            2 => ("graphs", graph(seed, 5, &["xor", "and", "or"], 0)),
            _ => (
                "pools",
                collaboration(seed, 2, 2, 2, Mix::FLAT, Messaging::AtRandom),
            ),
        };
        let options = Options {
            network: Network::ALL[seed as usize % Network::ALL.len()],
            ..Options::default()
        };
        let document = Document::open(
            &[source("model", bpmn(&notation))],
            options,
            &Default::default(),
        )
        .unwrap();
        if !is_small(&document) {
            continue;
        }
        let copy = exported(&document, ExportFormat::Pnml).unwrap();
        if compare(&document, &copy, &notation) {
            compared.insert(family);
        }
    }
    assert_eq!(
        compared,
        BTreeSet::from(["blocks", "faults", "graphs", "pools"])
    );
}

#[test]
fn each_shape_of_net_keeps_its_runs_as_a_diagram() {
    for (shape, notation) in [
        ("sequence", "s: i > p; t: p > o"),
        ("choice", "s: i > o; t: i > o"),
        ("fork and join", "s: i > p q; t: p q > o"),
        ("loop", "s: i > p; t: p > p; u: p > o"),
        ("messages", "s: i ?a > p; t: p > o !b"),
        (
            "not free-choice",
            "s: i > p q; t: p > r; u: p q > o; v: r q > o",
        ),
    ] {
        let copy = exported(&net(notation), ExportFormat::Bpmn).unwrap();
        assert!(compare(&net(notation), &copy, shape), "{shape}");
    }
}

#[test]
fn random_nets_keep_their_runs_as_diagrams() {
    let mut compared = BTreeSet::new();
    for seed in 0..80 {
        let (family, channels): (_, &[&str]) = match seed % 2 {
            0 => ("closed", &[]),
            _ => ("open", &["?a", "!b"]),
        };
        let notation = nets::random(seed, "t", 6, channels);
        match exported(&net(&notation), ExportFormat::Bpmn) {
            Ok(copy) => {
                if compare(&net(&notation), &copy, &notation) {
                    compared.insert(family);
                }
            }
            Err(refusal) => assert!(
                refusal.message.starts_with("BPMN cannot hold"),
                "{notation}: {refusal}"
            ),
        }
    }
    assert_eq!(compared, BTreeSet::from(["closed", "open"]));
}

#[test]
fn the_messages_of_a_black_box_become_the_interface() {
    let shop = diagram(
        "pool:Shop { start:s > receive:Take > send:Ship > end:e } pool:Buyer Buyer ~> Take Ship ~> Buyer",
    );
    let text = shop.exporter().write(ExportFormat::Owfn).unwrap();
    assert!(
        text.contains("INPUT Take;") && text.contains("OUTPUT Ship;"),
        "{text}"
    );
    assert_eq!(faults(&read(text).unwrap()), "");
}

#[test]
fn a_state_space_becomes_a_state_machine() {
    let lts = read("des (0, 3, 3)\n(0, \"a\", 1)\n(1, \"b\", 0)\n(1, \"c\", 2)\n").unwrap();
    assert!(compare(
        &lts,
        &exported(&lts, ExportFormat::Pnml).unwrap(),
        "an LTS"
    ));
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    let refusal = |document: Document, format| exported(&document, format).err().unwrap().message;
    assert!(refusal(net("t: i #go > o"), ExportFormat::Bpmn).contains("synchronous label \"go\""));
    let endless = diagram("start:s > xor:m > and:f > m  f > A > or:j > end:e  f > B > j");
    assert!(refusal(endless, ExportFormat::Owfn).contains("endlessly many states"));
    let recursive = diagram("process:P { start:s > xor:x > call:C(calls=P)  x > A }");
    assert!(refusal(recursive, ExportFormat::Pnml).contains("recursive call \"C\""));
}
