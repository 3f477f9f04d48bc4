//! The Promela export, run by SPIN. `FAULTLINE_SPIN_MODELS` sets how many random models are
//! compared.

use crate::ltl::Ltl;
use crate::models::{holds, try_open, variable, with_data};
use fastrand::Rng;
use faultline_api::{Document, Network, Options};
use faultline_check::net::ElementKind;
use faultline_check::property::Claim;
use faultline_export::promela;
use faultline_models::bpmn;
use faultline_models::random::{self, Messaging, Mix};
use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

fn shell(folder: &Path, command: &str) -> String {
    let output = Command::new("sh")
        .args(["-c", command])
        .current_dir(folder)
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success() && !text.contains("too small"),
        "{command} in {}: {text}",
        folder.display()
    );
    text
}

/// Whether the model can get stuck, by the firing rule alone. `None` if it has too many states for
/// a quick test.
fn can_get_stuck(document: &Document) -> Option<bool> {
    let net = &document.net;
    let (mut seen, mut open, mut is_stuck) = (
        HashSet::from([net.initial.clone()]),
        vec![net.initial.clone()],
        false,
    );
    while let Some(state) = open.pop().filter(|_| seen.len() < 3000) {
        let steps = net.steps(&state, usize::MAX);
        is_stuck |= steps.is_empty() && net.has_tokens(&state);
        open.extend(
            steps
                .iter()
                .filter_map(|step| net.fire(&state, step))
                .filter(|next| seen.insert(next.clone())),
        );
    }
    (seen.len() < 3000).then_some(is_stuck)
}

/// Returns how many of the rules hold.
fn compare(name: &str, document: &Document, texts: &[String]) -> usize {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("spin-{name}"));
    std::fs::create_dir_all(&folder).unwrap();
    let rules: Vec<_> = texts
        .iter()
        .map(|text| (String::new(), document.rules().read(text).unwrap()))
        .collect();
    std::fs::write(
        folder.join("model.pml"),
        promela(&document.net, &document.data, &rules).unwrap(),
    )
    .unwrap();
    shell(
        &folder,
        "spin -a model.pml && cc -w -DVECTORSZ=4096 -o pan pan.c && cc -w -DVECTORSZ=4096 -DNOCLAIM -o bare pan.c",
    );
    let finds_error =
        |command: &str| !shell(&folder, &format!("{command} -w18 -m200000")).contains("errors: 0");
    assert_eq!(
        Some(finds_error("./bare")),
        can_get_stuck(document),
        "stuck in {}",
        folder.display()
    );
    let mut holding = 0;
    for (number, (text, (_, rule))) in (1..).zip(texts.iter().zip(&rules)) {
        let spin_says = finds_error(&format!("./pan -a -N rule{number}"))
            == (rule.property.claim == Claim::Possible);
        assert_eq!(
            holds(document, text),
            spin_says,
            "rule {number}, {text}, in {}",
            folder.display()
        );
        holding += usize::from(spin_says);
    }
    std::fs::remove_dir_all(folder).unwrap();
    holding
}

fn unfair(xml: &str, network: Network) -> Document {
    try_open(
        xml,
        Options {
            unfair: true,
            network,
            ..Options::default()
        },
    )
    .unwrap()
}

fn ids(document: &Document, wanted: impl Fn(ElementKind) -> bool) -> Vec<String> {
    document
        .net
        .elements
        .iter()
        .filter(|element| wanted(element.kind))
        .map(|element| element.id.clone())
        .collect()
}

fn random_model(seed: u64, rng: &mut Rng) -> Document {
    let notation = match seed % 4 {
        0 => random::with_faults(seed, &random::blocks(seed, 6, Mix::FLAT), rng.usize(..2)),
        1 => random::collaboration(
            seed,
            2,
            3,
            3,
            Mix::FLAT,
            if rng.bool() {
                Messaging::InStep
            } else {
                Messaging::AtRandom
            },
        ),
        2 => random::blocks(seed, 5, Mix::EVERYTHING),
        _ => random::graph(seed, 4, &["xor", "xor", "and", "or"], 2),
    };
    let document = unfair(&bpmn(&notation), rng.choice(Network::ALL).unwrap());
    let (tasks, flows) = (
        ids(&document, |kind| kind == ElementKind::Task),
        ids(&document, |kind| kind == ElementKind::Flow),
    );
    let setter = [(rng.choice(&tasks).unwrap().as_str(), "")];
    let variables = [variable(
        "n",
        "0..2",
        rng.choice(["0", "1, 2"]).unwrap(),
        &setter,
    )];
    let choosing = flows.iter().filter(|flow| {
        document
            .model
            .flows
            .iter()
            .any(|it| it.id == **flow && document.model.nodes[it.source].outgoing.len() > 1)
    });
    let conditions: Vec<_> = choosing
        .filter_map(|flow| {
            Some((
                flow.as_str(),
                ["n > 0", "n != 1"].get(rng.usize(..8)).copied()?,
            ))
        })
        .collect();
    with_data(&document, &variables, &conditions)
}

fn random_rules(document: &Document, rng: &mut Rng) -> Vec<String> {
    let tasks = ids(document, |kind| kind == ElementKind::Task);
    let others = ids(document, |kind| {
        kind.is_event()
            || kind.is_gateway()
            || matches!(kind, ElementKind::Flow | ElementKind::MessageFlow)
    });
    let mut rules = Vec::new();
    for size in 0..8 {
        let [a, b, c] = [&tasks, &tasks, &others].map(|ids| rng.choice(ids).unwrap());
        let events = [a, b, c].map(|id| format!("{id:?}"));
        let states = [
            format!("|=:E:{c}|"),
            format!("|+:A:{a}|"),
            format!("|=:A:{b}|"),
            format!("together({a:?}, {b:?})"),
            "|n = 1|".into(),
            "|deadlock|".into(),
        ];
        let mut atoms: Vec<&str> = events.iter().map(String::as_str).collect();
        atoms.extend((0..size % 3).map(|_| rng.choice(&states).unwrap().as_str()));
        rules.push(Ltl::random(rng, 2 + size / 2, &atoms).text());
        if size == 0 {
            let [a, b, c] = events;
            rules.push(format!("[ true* . {a} . (not {b})* . {c} . true ] false"));
            rules.push(format!("chart e {a} r {c} without {b} before"));
            rules.push(format!("{a} is followed by {c}"));
            rules.push(format!("{b} can happen after {a}"));
        }
    }
    rules
}

#[test]
#[cfg_attr(not(spin), ignore = "needs SPIN")]
fn unfair_verdicts_are_spins_on_random_models_and_rules() {
    let count = std::env::var("FAULTLINE_SPIN_MODELS").map_or(8, |count| count.parse().unwrap());
    let (mut holding, mut all) = (0, 0);
    let models = (0..).map(|seed| (seed, random_model(seed, &mut Rng::with_seed(seed))));
    for (seed, document) in models
        .filter(|(_, document)| can_get_stuck(document).is_some())
        .take(count)
    {
        let rules = random_rules(&document, &mut Rng::with_seed(seed));
        holding += compare(&seed.to_string(), &document, &rules);
        all += rules.len();
    }
    eprintln!("{holding} of {all} rules hold");
    assert!(holding > 0, "no rule holds");
    assert!(holding < all, "no rule is violated");
}

#[test]
#[cfg_attr(not(spin), ignore = "needs SPIN")]
fn an_invisible_loop_counts_as_empty_steps() {
    let document = unfair(
        &bpmn("start:s > A > xor:m > xor:x > B > end:e  x > m"),
        Network::Bag,
    );
    let (holding, failing) = (
        [
            "<> [] !A",
            "[] (A -> X (B || [] !B))",
            "[ true* . B . true ] false",
        ],
        ["<> B", "[] (A -> X B)"],
    );
    let rules: Vec<String> = holding
        .iter()
        .chain(&failing)
        .map(|text| text.to_string())
        .collect();
    assert_eq!(compare("invisible", &document, &rules), holding.len());
}

#[test]
#[cfg_attr(not(spin), ignore = "needs SPIN")]
fn one_step_can_put_two_messages_into_an_ordered_network() {
    let xml = bpmn(
        "pool:P { start:s > Send } pool:Q { start:t > First > Second }  Send ~> First  Send ~> Second",
    );
    assert_eq!(
        compare("two", &unfair(&xml, Network::Global), &["<> Second".into()]),
        1
    );
}

#[test]
fn only_a_formula_without_next_goes_out_as_ltl() {
    let document = unfair(&bpmn("start:s > A > B"), Network::Bag);
    assert!(
        document
            .exporter()
            .promela(Some("[] (A -> <> B)"))
            .unwrap()
            .contains("ltl rule1_property {")
    );
    assert!(
        document
            .exporter()
            .promela(Some("[] (A -> X B)"))
            .unwrap()
            .contains("never rule1_property {")
    );
}

#[test]
#[cfg_attr(not(spin), ignore = "needs SPIN")]
fn names_cannot_break_out_of_the_promela_text() {
    let xml = bpmn("start:s > A > xor:x > and:j  x > B > j")
        .replace(r#"name="A""#, r#"name="*/ do &#10;#error 日本 /*\""#);
    assert_eq!(
        compare(
            "names",
            &unfair(&xml, Network::Bag),
            &["<> A".into(), "[] !|deadlock|".into()]
        ),
        1
    );
}
