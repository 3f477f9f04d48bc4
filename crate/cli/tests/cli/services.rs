//! `service`, as a script sees it.

use faultline_models::bpmn;
use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

const FILES: [(&str, &str); 4] = [
    (
        "shop.bpmn",
        "pool:P  pool:Shop { start:Order(message) > send:Bill > end:e }  P ~> Order  Bill ~> P",
    ),
    (
        "secret.bpmn",
        "pool:P  pool:S { start:s > xor:x > receive:A  x > receive:B }  P ~> A  P ~> B",
    ),
    (
        "mute.bpmn",
        "pool:P  pool:S { start:s > send:Order }  Order ~> P",
    ),
    (
        "both.bpmn",
        "pool:Buyer { start:s > send:Pay }  pool:Bank { start:t > xor:x > receive:Paid  x > end:e }  Pay ~> Paid",
    ),
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, notation)| {
        std::fs::write(folder.path().join(name), bpmn(notation)).unwrap()
    });
    folder
}

/// The exit status and the first JSON object.
fn run(folder: &TempDir, line: &str) -> (i32, Value) {
    let mut faultline = Command::new(env!("CARGO_BIN_EXE_faultline"));
    let output = faultline
        .current_dir(folder)
        .args(line.split(' '))
        .arg("--json")
        .output()
        .unwrap();
    let first = output.stdout.split(|&byte| byte == b'\n').next().unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(first).unwrap_or_default(),
    )
}

#[test]
fn a_service_has_its_verdicts_and_the_size_of_its_guideline() {
    let folder = folder();
    let (status, report) = run(&folder, "service shop.bpmn --bound 2 --goal terminating");
    let names = Vec::from_iter(report["checks"].as_object().unwrap().keys());
    assert_eq!(
        names,
        [
            "controllable",
            "acyclic",
            "no-false-nodes",
            "weak-soundness",
            "soundness",
            "usability"
        ]
    );
    assert_eq!(
        (status, &report["guideline"]),
        (0, &json!({ "nodes": 3, "edges": 2 }))
    );
    let (status, report) = run(
        &folder,
        "service secret.bpmn --false-nodes --partner out.owfn",
    );
    assert!(
        status == 1
            && report["checks"]["controllable"]["elements"][0] == "x"
            && report["false_nodes"][0]["node"] == "0"
    );
    assert!(!folder.path().join("out.owfn").exists());
    assert_eq!(run(&folder, "service shop.bpmn --bound 0").0, 2);
}

#[test]
fn every_pool_is_judged_unless_one_is_named() {
    let folder = folder();
    let (status, report) = run(&folder, "service both.bpmn");
    assert!(
        status == 1
            && report["pool"] == "Bank"
            && report["pools"][0]["checks"]["controllable"]["verdict"] == "holds"
    );
    assert_eq!(run(&folder, "service both.bpmn --pool buyer").0, 0);
    assert_eq!(
        run(&folder, "service both.bpmn --pool Buyer --match-drawn").1["checks"]["matches"]["verdict"],
        "violated"
    );
    assert_eq!(run(&folder, "service both.bpmn --pool Nobody").0, 2);
    assert_eq!(run(&folder, "service both.bpmn --partner out.bpmn").0, 2);
}

#[test]
fn what_is_written_can_be_checked_and_matched() {
    let folder = folder();
    let outputs = "--guideline g.og --dialect wendy --public-view v.pnml --partner p.bpmn --most-permissive p.sa";
    assert_eq!(run(&folder, &format!("service shop.bpmn {outputs}")).0, 0);
    for line in [
        "check p.bpmn",
        "service g.og",
        "service g.og --match p.sa",
        "service v.pnml --match p.bpmn",
    ] {
        assert_eq!(run(&folder, line).0, 0, "{line}");
    }
    let (status, report) = run(&folder, "service g.og --match mute.bpmn");
    assert!(
        status == 1 && report["checks"]["matches"]["trace"] == json!(["s", "Order"]),
        "{report}"
    );
    assert_eq!(run(&folder, "service shop.bpmn --guideline g.txt").0, 2);
}

#[test]
fn a_guideline_that_is_too_large_ends_in_unknown() {
    let folder = folder();
    let chain = String::from_iter((0..40).map(|at| format!("> receive:R{at} ")));
    let flows = String::from_iter((0..40).map(|at| format!("P ~> R{at} ")));
    std::fs::write(
        folder.path().join("wide.bpmn"),
        bpmn(&format!("pool:P pool:S {{ start:s {chain} }} {flows}")),
    )
    .unwrap();
    let (status, report) = run(&folder, "service wide.bpmn --memory-limit 1");
    assert!(
        status == 3
            && report["guideline"]["nodes"].is_null()
            && report["guideline"]["unknown"].is_string()
    );
}
