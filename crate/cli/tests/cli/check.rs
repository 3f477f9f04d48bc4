//! `check` and `states`, as a script sees them.

use faultline_models::{bpmn, shapes};
use serde_json::Value;
use std::process::Command;

const SOUND: &str = "start:s > xor:x > A > end:e  x > B > e";
const STUCK: &str = "start:s > xor:x > A > and:j > end:e  x > B > j";
const RECURSIVE: &str = "process:P { start:s > xor:x > call:C(calls=P)  x > A }";

/// Writes the models as `0.bpmn`, `1.bpmn` and so on, and returns the exit status and the JSON
/// objects.
fn run(command: &str, models: &[&str], options: &[&str]) -> (i32, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let mut faultline = Command::new(env!("CARGO_BIN_EXE_faultline"));
    faultline
        .current_dir(&folder)
        .args([command, "--json"])
        .args(options);
    for (index, model) in models.iter().enumerate() {
        let text = if model.starts_with('<') {
            model.to_string()
        } else {
            bpmn(model)
        };
        std::fs::write(folder.path().join(format!("{index}.bpmn")), text).unwrap();
        faultline.arg(format!("{index}.bpmn"));
    }
    let output = faultline.output().unwrap();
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
fn the_exit_status_is_the_worst_of_all_files() {
    assert_eq!(run("check", &[SOUND], &[]).0, 0);
    assert_eq!(run("check", &[SOUND, RECURSIVE], &[]).0, 3);
    assert_eq!(run("check", &[RECURSIVE, STUCK], &[]).0, 1);
    assert_eq!(run("check", &["start:s > throw:t(link=L)"], &[]).0, 1);
    assert_eq!(run("check", &[STUCK, "<html/>"], &[]).0, 2);
    assert_eq!(run("check", &[SOUND], &["--network", "pigeon"]).0, 2);
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let (_, reports) = run("check", &["<definitions", STUCK], &[]);
    assert!(
        reports[0]["file"] == "0.bpmn"
            && reports[0]["error"].as_str().unwrap().starts_with("line 1")
    );
    let completes = &reports[1]["checks"]["completes"];
    assert!(
        completes["verdict"] == "violated"
            && completes["elements"][0] == "j"
            && completes["trace"][1] == "x"
    );
}

#[test]
fn files_that_are_named_together_call_each_other() {
    let (caller, callee) = (
        "start:s > call:C(calls=Q)",
        &format!("process:Q {{ {STUCK} }}"),
    );
    assert_eq!(run("check", &[caller], &[]).0, 0);
    assert_eq!(
        run("check", &[caller, callee], &[]).1[0]["checks"]["completes"]["verdict"],
        "violated"
    );
}

#[test]
fn a_given_rule_is_checked_in_place_of_the_five() {
    let (status, reports) = run(
        "check",
        &[STUCK],
        &["--property", r#"[true* . "A" . "B"] false"#],
    );
    assert_eq!(
        (status, &reports[0]["checks"]["property"]["verdict"]),
        (0, &Value::from("holds"))
    );
    let (status, reports) = run("check", &[SOUND], &["--property", r#"[true* . "Q"] false"#]);
    assert!(status == 2 && reports[0]["error"].as_str().unwrap().contains("column 10"));
}

#[test]
fn counts_are_decimal_strings_with_and_without_enumeration() {
    for options in [&[][..], &["--enumerate"]] {
        // 2^12 states inside the block and 4 outside. Each task fires in half of those inside, and
        // 4 steps lie outside.
        let (_, reports) = run("states", &[&shapes::branches("and", 12, 1)], options);
        assert!(
            reports[0]["states"] == "4100" && reports[0]["transitions"] == "24580",
            "{reports:?}"
        );
    }
}

#[test]
fn a_limit_on_time_or_memory_ends_in_unknown() {
    for limit in [["--time-limit", "0"], ["--memory-limit", "1"]] {
        let (status, reports) = run(
            "states",
            &[&shapes::branches("and", 40, 1)],
            &["--enumerate", limit[0], limit[1]],
        );
        assert!(status == 3 && reports[0]["states"].is_null() && reports[0]["unknown"].is_string());
    }
}
