//! The fuzz targets on seeded, slightly damaged inputs: none panics, and every stage is reached.

use fastrand::Rng;
use faultline_models::random::{Mix, blocks, with_faults};
use faultline_models::{Cases, bpmn, seeds};
use faultline_tests::Stages;
use std::path::Path;

fn repository_file(path: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::fs::read_to_string(root.join(path)).unwrap()
}

fn example(name: &str) -> String {
    repository_file(&format!("www/examples/{name}"))
}

/// Removes, repeats or replaces one piece: a tag, a quoted value or a word. Whole pieces keep most
/// inputs readable, so that they get past the reader.
fn damaged(text: &str, random: &mut Rng) -> String {
    let separators = ['>', '"', ' '].into_iter();
    let separators = Vec::from_iter(separators.filter(|&separator| text.contains(separator)));
    let mut pieces = Vec::from_iter(text.split_inclusive(random.choice(separators).unwrap()));
    let [here, there] = [(); 2].map(|()| random.usize(..pieces.len()));
    match random.choice(["remove", "repeat", "replace"]).unwrap() {
        "remove" => _ = pieces.remove(here),
        "repeat" => pieces.insert(here, pieces[here]),
        _ => pieces[here] = pieces[there],
    }
    pieces.concat()
}

/// Runs the target on each input, and on `rounds` damaged copies of it.
fn fuzz(inputs: &[String], rounds: u64, stages: &[&str], target: fn(&str) -> Stages) {
    let mut cases = Cases::listed(stages);
    for input in inputs {
        let copies = seeds(rounds).map(|seed| damaged(input, &mut Rng::with_seed(seed)));
        for text in copies.chain([input.clone()]) {
            let Ok(Stages(reached)) = std::panic::catch_unwind(|| target(&text)) else {
                panic!("The input was:\n{text}");
            };
            for stage in reached {
                cases.meet(stage);
            }
        }
    }
    cases.assert_all_met();
}

fn model(text: &str) -> Stages {
    faultline_tests::model(text.as_bytes())
}

#[test]
fn damaged_diagrams_get_as_far_as_colors_unfolding_and_fixes() {
    let mut inputs = Vec::from(
        [
            "order-shipping.bpmn",
            "medicine-records.bpmn",
            "e-booking.bpmn",
        ]
        .map(example),
    );
    for seed in 0..4 {
        inputs.push(bpmn(&with_faults(seed, &blocks(seed, 5, Mix::FLAT), 1)));
        inputs.push(bpmn(&blocks(seed, 4, Mix::EVERYTHING)));
    }
    let stages = [
        "findings",
        "fixes",
        "colors",
        "painting",
        "state graph",
        "unfolding",
        "drawing",
    ];
    fuzz(&inputs, 20, &stages, model);
}

#[test]
fn damaged_services_get_as_far_as_guidelines_and_partners() {
    let mut inputs = Vec::from(
        [
            "ticket-office.bpmn",
            "web-shop/shop.owfn",
            "insurance-claim.pnml",
        ]
        .map(example),
    );
    let bpel = ["bpel/shipping-acknowledged.bpel", "bpel/shipping.wsdl"].map(example);
    inputs.push(bpel.join("\0"));
    fuzz(
        &inputs,
        40,
        &["guideline", "public view", "partner", "z"],
        model,
    );
}

#[test]
fn damaged_rules_and_conditions_are_read_or_refused() {
    let inputs = [
        "[] (true -> <> (false U ! true))",
        "[ true* . ( not true )* . true ] false",
        "amount > 500 and not ( kind == \"gold\" or urgent )",
    ];
    fuzz(
        &inputs.map(String::from),
        100,
        &["rule", "condition"],
        faultline_tests::rule,
    );
}

#[test]
fn damaged_scenarios_are_replayed_or_refused() {
    let inputs = [repository_file("tests/stored/1/late.scenario.json")];
    fuzz(&inputs, 100, &["replay"], |text| {
        faultline_tests::scenario(text.as_bytes())
    });
}

#[test]
fn damaged_message_rules_give_an_adapter_or_a_reason() {
    fuzz(
        &[example("web-shop/rules.ar")],
        50,
        &["adapter"],
        faultline_tests::adapter,
    );
}
