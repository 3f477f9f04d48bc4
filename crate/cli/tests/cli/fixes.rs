//! The fixes that `check` prints.

use faultline_models::bpmn;
use serde_json::{Value, json};
use std::process::Command;

fn check(options: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("twice.bpmn");
    std::fs::write(&file, bpmn("start:s > Fork > A > C > end:e  Fork > B > C")).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_faultline"))
        .arg("check")
        .arg(file)
        .args(options)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_fix_is_printed_with_the_checks_that_it_mends() {
    let text = check(&[]);
    let line = text
        .lines()
        .find(|line| line.starts_with("  fix "))
        .unwrap();
    assert!(
        line.contains("Add a parallel join before \"C\"") && line.ends_with("[safe, ends-once]"),
        "{line}"
    );
    let report: Value = serde_json::from_str(&check(&["--json"])).unwrap();
    assert_eq!(report["fixes"][0]["checks"], json!(["safe", "ends-once"]));
}

#[test]
fn no_fix_is_sought_when_asked_not_to_or_for_a_single_rule() {
    for options in [&["--no-fixes"][..], &["--property", "[] !C"]] {
        assert!(!check(options).contains("  fix "));
    }
}
