//! An export is read back, and must have the runs of its source.

use super::*;
use faultline_api::Network;
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use faultline_models::{bpmn, nets};

/// Whether the two were small enough to compare.
fn compare(source: &Document, copy: &Document, what: &str) -> bool {
    let Some((expected, found)) = sequences(source, 5).zip(sequences(copy, 5)) else {
        return false;
    };
    assert_eq!(found, expected, "{what}");
    let verdicts = [source, copy].map(|session| outcome(session, "completes").verdict);
    assert!(
        verdicts[0] == verdicts[1] || verdicts.contains(&Verdict::Unknown),
        "{what}"
    );
    true
}

fn is_small(session: &Document) -> bool {
    let (net, mut seen, mut open) = (
        &session.net,
        BTreeSet::new(),
        vec![session.net.initial.clone()],
    );
    while let Some(state) = open.pop().filter(|_| seen.len() < 1000) {
        if seen.insert(state.raw.clone()) {
            open.extend(
                net.steps(&state, usize::MAX)
                    .iter()
                    .map(|step| net.fire(&state, step).unwrap()),
            );
        }
    }
    seen.len() < 1000
}

#[test]
fn random_diagrams_keep_their_runs_as_nets() {
    let mut compared = 0;
    for seed in 0..60 {
        let notation = match seed % 4 {
            0 => blocks(seed, 5, Mix::EVERYTHING),
            1 => with_faults(seed, &blocks(seed, 5, Mix::FLAT), 1),
            2 => graph(seed, 5, &["xor", "and", "or"], 0),
            _ => collaboration(seed, 2, 2, 2, Mix::FLAT, Messaging::AtRandom),
        };
        let options = Options {
            network: Network::ALL[seed as usize % 7],
            ..Options::default()
        };
        let session = Document::open(
            &[source("model", bpmn(&notation))],
            options,
            &Default::default(),
        )
        .unwrap();
        if is_small(&session) {
            compared += usize::from(compare(
                &session,
                &exported(&session, ExportFormat::Pnml).unwrap(),
                &notation,
            ));
        }
    }
    assert!(compared > 35, "{compared}");
}

#[test]
fn random_nets_keep_their_runs_as_diagrams() {
    let mut compared = 0;
    for seed in 0..80 {
        let notation = nets::random(
            seed,
            "t",
            6,
            if seed % 2 == 0 { &[] } else { &["?a", "!b"] },
        );
        match exported(&net(&notation), ExportFormat::Bpmn) {
            Ok(copy) => compared += usize::from(compare(&net(&notation), &copy, &notation)),
            Err(refusal) => assert!(
                refusal.message.starts_with("BPMN cannot hold"),
                "{notation}: {refusal}"
            ),
        }
    }
    assert!(compared > 60, "{compared}");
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
    let refusal = |session: Document, format| exported(&session, format).err().unwrap().message;
    assert!(refusal(net("t: i #go > o"), ExportFormat::Bpmn).contains("synchronous label \"go\""));
    let endless = diagram("start:s > xor:m > and:f > m  f > A > or:j > end:e  f > B > j");
    assert!(refusal(endless, ExportFormat::Owfn).contains("endlessly many states"));
    let recursive = diagram("process:P { start:s > xor:x > call:C(calls=P)  x > A }");
    assert!(refusal(recursive, ExportFormat::Pnml).contains("recursive call \"C\""));
}
