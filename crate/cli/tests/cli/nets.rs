//! Nets, `adapt` and `admit`, as a script sees them.

use serde_json::{Value, json};
use std::process::Command;
use tempfile::{TempDir, tempdir};

/// A word with a slash is an example. Returns the exit status and the JSON objects.
fn run(folder: &TempDir, words: &str) -> (i32, Vec<Value>) {
    let example = |word: &str| format!("{}/../../www/examples/{word}", env!("CARGO_MANIFEST_DIR"));
    let args = words.split(' ').map(|word| {
        if word.contains('/') {
            example(word)
        } else {
            word.to_owned()
        }
    });
    let output = Command::new(env!("CARGO_BIN_EXE_faultline"))
        .current_dir(folder)
        .args(args)
        .arg("--json")
        .output()
        .unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    (
        output.status.code().unwrap(),
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
    )
}

#[test]
fn a_net_keeps_its_deadlock_through_every_format() {
    let folder = tempdir().unwrap();
    for (from, to) in [
        ("./insurance-claim.pnml", "owfn"),
        ("n.owfn", "bpmn"),
        ("n.bpmn", "pnml"),
    ] {
        assert_eq!(
            run(&folder, &format!("export {from} --to {to} -o n.{to}")).0,
            0
        );
        let (status, reports) = run(&folder, &format!("check n.{to}"));
        assert_eq!(
            (status, &reports[0]["checks"]["completes"]["verdict"]),
            (1, &json!("violated"))
        );
    }
}

#[test]
fn admit_answers_for_each_file_and_fails_if_one_is_refused() {
    let (folder, home) = (
        tempdir().unwrap(),
        "admit smart-home/smart-home.bpmn --service smart-home/interaction-check.owfn",
    );
    assert_eq!(run(&folder, home).0, 0);
    let (status, reports) = run(&folder, &format!("{home} smart-home/sugar-monitor.owfn"));
    assert_eq!((status, &reports[0]["role"]), (1, &json!("baseline")));
    assert_eq!(
        [&reports[1]["decision"], &reports[2]["decision"]],
        ["accepted", "refused"]
    );
    assert_eq!(
        reports[2]["checks"]["rule: No dose is forgotten"]["trace"],
        json!(["Due", "Ask"])
    );
    assert_eq!(
        run(&folder, &format!("{home} --property []!Dispense")).1[1]["checks"]["baseline"]["verdict"],
        "violated"
    );
    let (status, reports) = run(&folder, &format!("{home} missing.owfn"));
    assert_eq!((status, reports.len()), (2, 3));
}

#[test]
fn adapt_writes_an_adapter_with_which_the_ordinary_check_passes() {
    let (folder, pair) = (
        tempdir().unwrap(),
        "adapt web-shop/customer.owfn web-shop/shop.owfn",
    );
    assert_eq!(
        run(
            &folder,
            &format!("{pair} --rules-file web-shop/rules.ar -o a.owfn")
        )
        .0,
        0
    );
    assert_eq!(
        run(
            &folder,
            "export web-shop/customer.owfn a.owfn web-shop/shop.owfn --to pnml -o all.pnml"
        )
        .0,
        0
    );
    assert_eq!(run(&folder, "check all.pnml").0, 0);
    let (status, reports) = run(
        &folder,
        &format!("{pair} --rules parcel->delivery -o none.owfn"),
    );
    assert_eq!(
        (status, &reports[0]["checks"]["adaptable"]["verdict"]),
        (1, &json!("violated"))
    );
    assert!(!folder.path().join("none.owfn").exists());
    assert!(
        run(&folder, &format!("{pair} --rules a;")).1[0]["error"]
            .as_str()
            .unwrap()
            .contains("in the rules")
    );
}
