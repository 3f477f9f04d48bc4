//! The CSP# that we write is read back, and its traces are compared with those of the net.

use crate::language::Language;
use crate::{example, failing, notation, open, open_all, pat, random, try_open};
use faultline_api::{Document, Network, Options};
use faultline_check::net::{ElementKind, Label};
use faultline_check::net::{action_name, shown};
use faultline_models::Cases;
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use std::collections::HashSet;

/// Names are compared by their letters and digits. A small number after a name only tells it from
/// another.
fn plain(name: &str) -> String {
    let stem = name
        .rsplit_once('_')
        .filter(|(_, number)| number.parse::<u8>().is_ok_and(|it| it < 5))
        .map_or(name, |it| it.0);
    stem.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// A message as its channel, and a task, a timer or a fault by its name.
fn deed(document: &Document, label: &Label) -> Option<String> {
    let elements = &document.net.elements;
    if let Some(&flow) = label.sends.iter().chain(&label.receives).next() {
        let ((source, target), name) = (elements[flow].ends?, &elements[flow].name);
        let (partner, way) = if label.sends.is_empty() {
            (source, "in")
        } else {
            (target, "out")
        };
        let words = format!("{} {name}", elements[partner].name);
        let words: Vec<&str> = words
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty())
            .collect();
        return Some(plain(&words.join("_").chars().take(40).collect::<String>()) + way);
    }
    let node = label
        .completes
        .last()
        .filter(|_| label.external)
        .or(label.completes.first())?;
    let is_leap = document
        .model
        .semantics
        .jumps
        .keys()
        .any(|leap| leap.index() == node.index());
    let name = || {
        elements[*node]
            .name
            .replace(", ", ",")
            .chars()
            .take(40)
            .collect::<String>()
    };
    (elements[*node].kind == ElementKind::Task || label.external || is_leap).then(|| plain(&name()))
}

/// Whether both were small enough to compare. Panics if they differ.
fn compare(document: &Document, most: usize, letter: impl Fn(&Label) -> Option<String>) -> bool {
    let text = document.exporter().csp().unwrap();
    let letters: HashSet<String> = document
        .net
        .transitions
        .iter()
        .filter_map(|it| letter(&it.label))
        .collect();
    let Some(ours) =
        Language::try_of_net(&document.net, 64 * most, letter).filter(|it| it.steps.len() <= most)
    else {
        return false;
    };
    let Some(theirs) = pat::language(&pat::parse(&text), 4 * most, |event| {
        letters.get(&plain(event)).cloned()
    }) else {
        return false;
    };
    if let Some(difference) = ours.difference(&theirs, &[false, true]) {
        panic!(
            "The net and the CSP# differ {difference}\n{}\n{text}",
            document.texts[0]
        );
    }
    true
}

pub fn agrees(document: &Document, most: usize) -> bool {
    compare(document, most, |label| deed(document, label))
}

fn agrees_on_tasks(document: &Document, most: usize) -> bool {
    compare(document, most, |label| {
        shown(&document.net, label).map(|it| plain(&action_name(&document.net, it)))
    })
}

fn bpmn(notation: &str, options: Options) -> Document {
    try_open(
        &[("model.bpmn", &faultline_models::bpmn(notation))],
        options,
    )
    .unwrap()
}

/// Each must stand in a process that is small enough to compare.
const CONSTRUCTS: [&str; 14] = [
    "if",
    "pick",
    "flow",
    "link",
    "while",
    "repeatUntil",
    "forEach",
    "throw",
    "catch",
    "catchAll",
    "compensate",
    "compensationHandler",
    "terminationHandler",
    "onEvent",
];

#[test]
fn random_processes_are_sound_and_their_csp_has_their_traces() {
    let mut cases = Cases::listed(CONSTRUCTS);
    for seed in faultline_models::seeds(120) {
        let text = notation::process(&random::process(seed));
        let document = try_open(
            &[("random.bpel", &text)],
            Options {
                repeats: Some(1 + (seed % 4 == 0) as u32),
                ..Options::default().bounded()
            },
        )
        .unwrap();
        assert!(
            ["", "no-dead-activities"].contains(&&*failing(&document)),
            "{seed}: {}\n{text}",
            failing(&document)
        );
        if agrees(&document, 600) {
            for tag in text.split(['<', ' ', '/', '>']) {
                cases.meet(tag);
            }
        }
    }
    cases.assert_all_met();
}

#[test]
fn the_comparison_notices_a_wrong_order_and_a_deadlock() {
    let document = open("([A] [B])");
    let ours = Language::of_net(&document.net, |label| deed(&document, label));
    for (right, wrong) in [("A -> B", "B -> A"), ("B -> Skip", "B -> Stop")] {
        let script = pat::parse(&document.exporter().csp().unwrap().replace(right, wrong));
        let theirs = pat::language(&script, 100, |event| {
            (event != "tau").then(|| event.to_owned())
        })
        .unwrap();
        assert!(ours.difference(&theirs, &[false, true]).is_some());
    }
}

#[test]
fn links_that_wait_on_each_other_deadlock_in_csp_too() {
    assert!(agrees(
        &open("<flow>{a b} [A <b >a] [B <a >b] [C]</flow>"),
        100
    ));
}

#[test]
fn the_examples_agree_and_a_fatal_fault_is_asserted_absent() {
    assert!(agrees(
        &example(&["shipping-acknowledged.bpel", "shipping.wsdl"]),
        1000
    ));
    let script = pat::parse(
        &open("<if><condition>c</condition>[^f]</if>")
            .exporter()
            .csp()
            .unwrap(),
    );
    assert_eq!(
        script.assertions,
        ["deadlockfree", "reaches done", "|= [] ! f"]
    );
}

#[test]
fn names_that_are_keywords_or_hold_markup_stay_harmless() {
    let names = ["Skip", "interrupt", "var", "a */ b", "1st", "größe", "P"]
        .map(|name| format!("<empty name='{name}'/>"));
    let script = pat::parse(
        &open(&format!("({})", names.concat()))
            .exporter()
            .csp()
            .unwrap(),
    );
    let words = pat::language(&script, 100, |event| {
        (event != "tau").then(|| event.to_owned())
    })
    .unwrap()
    .words(9);
    assert_eq!(
        words[0].split(' ').collect::<HashSet<_>>().len(),
        names.len()
    );
}

#[test]
fn processes_that_talk_to_each_other_are_written_from_their_net() {
    assert!(agrees_on_tasks(
        &open_all(&["([!!ask] [A])", "([??ask] [B] [=ask])"]),
        1000
    ));
}

#[test]
fn a_bpmn_process_with_nested_blocks_keeps_its_structure() {
    let document = bpmn(
        "start:s > xor:again > and:f > A > and:j > C > xor:x > end:e  f > B > j  x > again",
        Options::default(),
    );
    let text = document.exporter().csp().unwrap();
    assert!(
        text.contains("A -> Skip ||| B -> Skip") && !text.contains("Net()"),
        "{text}"
    );
    assert!(agrees_on_tasks(&document, 100));
}

#[test]
fn tokens_that_meet_in_one_block_or_are_counted_do_so_in_csp_too() {
    for model in [
        &faultline_models::shapes::block_after_merge("and", "and"),
        "start:s > and:o > P > task:T(needs=2) > end:e  o > Q > T",
        "start:s > A > task:T(needs=2) > end:e",
        "start:s > task:T(gives=2) > P > end:e",
    ] {
        let document = bpmn(model, Options::default());
        assert!(agrees_on_tasks(&document, 5_000), "{model}");
    }
}

#[test]
fn random_bpmn_models_agree_with_their_csp() {
    let mut cases = Cases::listed([
        "faulty, from its net",
        "sound, from its blocks",
        "tangled, from its net",
        "inclusive, from its net",
        "every element, from its net",
        "pools, from its net",
    ]);
    for seed in faultline_models::seeds(20) {
        let sound = blocks(seed, 8, Mix::FLAT);
        for (family, model) in [
            ("faulty", with_faults(seed, &sound, 1)),
            ("sound", sound),
            ("tangled", graph(seed, 7, &["xor", "and"], 1)),
            ("inclusive", graph(seed, 6, &["xor", "and", "or"], 1)),
            ("every element", blocks(seed, 7, Mix::EVERYTHING)),
            (
                "pools",
                collaboration(seed, 2, 4, 2, Mix::FLAT, Messaging::AtRandom),
            ),
        ] {
            let document = bpmn(&model, Options::default());
            let is_from_net = document.exporter().csp().unwrap().contains("Net()");
            let source = if is_from_net { "net" } else { "blocks" };
            if agrees_on_tasks(&document, 400) {
                cases.meet(&format!("{family}, from its {source}"));
            }
        }
    }
    cases.assert_all_met();
}

#[test]
fn a_transition_system_is_written_and_an_ordered_network_is_refused_by_name() {
    let aut = "des (0, 3, 3)\n(0, \"a\", 1)\n(1, i, 0)\n(1, \"b\", 2)\n";
    assert!(agrees_on_tasks(
        &try_open(&[("x.aut", aut)], Options::default()).unwrap(),
        10
    ));
    let pools = faultline_models::shapes::ring(3);
    let refusal = bpmn(
        &pools,
        Options {
            network: Network::Global,
            ..Options::default()
        },
    )
    .exporter()
    .csp()
    .unwrap_err();
    assert!(refusal.message.contains("order of messages"));
}

#[test]
fn a_model_that_always_deadlocks_never_reaches_done() {
    let text = bpmn(
        "start:s > xor:x > A > and:j > end:e  x > B > j",
        Options::default(),
    )
    .exporter()
    .csp()
    .unwrap();
    let language = pat::language(&pat::parse(&text), 100, |_| None).unwrap();
    // `done` lets the process terminate, so it holds in no state if no run terminates.
    assert!(
        text.contains("[done] Skip")
            && language.ends.contains(&Some(false))
            && !language.ends.contains(&Some(true))
    );
}
