//! `faultline color` and `faultline export`, as a script calls them.

use faultline_models::bpmn;
use serde_json::{Value, json};
use std::process::Command;

const MERGING: &str = "start:s > xor:x > A > xor:m > C > end:e x > B > m";
const A_THEN_C: &str = "[true* . A . true* . C] false";

/// The exit status, the JSON, and the file `out`.
fn run(model: &str, command: &str, options: &[&str]) -> (i32, Value, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model"), model).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_faultline"));
    let output = program
        .current_dir(&folder)
        .args([command, "model", "--json"])
        .args(options)
        .output()
        .unwrap();
    let written = std::fs::read_to_string(folder.path().join("out")).unwrap_or_default();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap(),
        written,
    )
}

#[test]
fn colors_that_do_not_match_write_the_unfolded_process() {
    let (status, report, written) = run(
        &bpmn(MERGING),
        "color",
        &["--property", A_THEN_C, "-o", "out"],
    );
    assert_eq!(
        (status, &report["start"], &report["matches"]),
        (1, &json!("neutral"), &json!(false))
    );
    assert_eq!(
        (&report["red"], &report["green"]),
        (&json!(["A", "x-A", "A-m"]), &json!(["B", "x-B", "B-m"]))
    );
    assert_eq!(
        (
            &report["faulty"][0]["element"],
            &report["faulty"][0]["kind"]
        ),
        (&json!("x"), &json!("GR"))
    );
    assert_eq!(
        (
            written.matches("name=\"C\"").count(),
            &report["unfolded"]["sources"]["C_1"]
        ),
        (2, &json!("C"))
    );
}

#[test]
fn an_overlay_or_a_match_writes_the_painted_original() {
    for options in [
        &["--property", A_THEN_C, "--overlay"][..],
        &["--property", "[] (B -> <> C)"],
        &[],
    ] {
        let (_, _, written) = run(&bpmn(MERGING), "color", &[options, &["-o", "out"]].concat());
        assert!(
            written.contains("id=\"model\"") && written.contains("bioc:stroke"),
            "{options:?}"
        );
    }
}

#[test]
fn the_exit_status_tells_green_from_unknown_and_from_a_bad_rule() {
    assert_eq!(run(&bpmn(MERGING), "color", &[]).0, 0);
    let (status, report, _) = run(
        &bpmn("start:s > A > B A > A"),
        "color",
        &["--property", "[] (A -> <> B)"],
    );
    assert!(
        status == 3 && report["start"] == "unknown" && report["unknown"].is_string(),
        "{report}"
    );
    let (status, report, _) = run(&bpmn(MERGING), "color", &["--property", "[] !Typo"]);
    assert!(
        status == 2 && report["error"].as_str().unwrap().contains("in the rule"),
        "{report}"
    );
}

#[test]
fn an_aut_file_is_colored_into_an_autx_file() {
    let (_, _, written) = run(
        "des (0, 2, 2)\n(0, A, 1)\n(0, B, 1)\n",
        "color",
        &["--property", "[A] false", "--autx", "out"],
    );
    assert_eq!(
        written,
        "des (0, 2, 3)\n(0:N:GR, \"A\":RED, 1)\n(0:N:GR, \"B\":GREEN, -1)\n"
    );
}

#[test]
fn export_writes_each_format() {
    for (format, mark) in [
        ("bpmn", "<bpmndi:BPMNShape"),
        ("aut", "des (0, "),
        ("promela", "proctype"),
    ] {
        let (status, _, written) = run(&bpmn(MERGING), "export", &["--to", format, "-o", "out"]);
        assert!(status == 0 && written.contains(mark), "{format}");
    }
}
