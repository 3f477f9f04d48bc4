//! `realize`, `compare` and the exports for CADP, as a script sees them.

use faultline_models::bpmn;
use serde_json::{Value, json};
use std::process::Command;
use tempfile::TempDir;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "v1",
            include_str!("../../../../www/examples/e-booking.bpmn"),
        ),
        (
            "v2",
            include_str!("../../../../www/examples/e-booking-revised.bpmn"),
        ),
        ("old", &bpmn("start:s > A > B > end:e")),
        ("new", &bpmn("start:s > A > Log > Bee > end:e")),
    ];
    files
        .iter()
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The exit status, and the JSON of the last file.
fn run(folder: &TempDir, line: &str) -> (i32, Value) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_faultline"));
    let output = program
        .current_dir(folder)
        .args(line.split(' '))
        .arg("--json")
        .output()
        .unwrap();
    let last = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .last()
        .map(|line| serde_json::from_str(line).unwrap());
    (output.status.code().unwrap(), last.unwrap_or_default())
}

#[test]
fn realize_gives_both_verdicts_with_the_run_in_ids() {
    let folder = folder();
    let (status, report) = run(&folder, "realize v1");
    assert_eq!(
        (status, &report["checks"]["sync"]["verdict"]),
        (1, &json!("violated"))
    );
    assert_eq!(
        report["checks"]["async"]["trace"],
        json!(["Connect", "Search", "Search", "Book", "Store"])
    );
    let (status, report) = run(&folder, "realize v2 --bound 1");
    assert_eq!(
        (status, &report["checks"]["async"]["all_sizes"]),
        (0, &json!(false))
    );
    let (status, report) = run(&folder, "realize old v2");
    assert_eq!(
        (status, &report["checks"]["async"]["all_sizes"]),
        (2, &json!(true))
    );
}

#[test]
fn the_repair_and_the_peers_are_files_that_the_other_commands_take() {
    let folder = folder();
    assert_eq!(
        run(&folder, "realize v1 --repair mended -o peers").1["repair"]["additions"][0]["receiver"],
        "bs"
    );
    for line in [
        "realize mended",
        "check peers",
        "realize v2 --against peers",
        "compare v2 peers",
    ] {
        assert_eq!(run(&folder, line).0, 0, "{line}");
    }
    assert_eq!(
        run(&folder, "realize v1 --against peers").1["checks"]["conforms"]["verdict"],
        "violated"
    );
    assert_eq!(
        run(&folder, "realize v1 --against peers --notion no-less").0,
        0
    );
}

#[test]
fn compare_hides_renames_and_saves_the_difference_as_a_scenario() {
    let folder = folder();
    let (status, report) = run(&folder, "compare old new --mode exclusive --scenario run");
    assert_eq!(
        (status, &report["checks"]["compare"]["trace"]),
        (1, &json!(["s", "A", "Log"]))
    );
    assert_eq!(
        run(&folder, "replay new run").1["scenarios"][0]["verdict"],
        "holds"
    );
    assert_eq!(
        run(&folder, "compare old new --hide Log --rename B=Bee").0,
        0
    );
    for line in [
        "compare old new --hide Nothing",
        "compare old missing",
        "compare old new --mode alike",
    ] {
        assert_eq!(run(&folder, line).0, 2, "{line}");
    }
}

#[test]
fn a_peer_is_exported_as_aut_and_a_module_is_named_after_its_file() {
    let folder = folder();
    let written = |options: &str, name: &str| {
        assert_eq!(run(&folder, &format!("export v1 {options} -o {name}")).0, 0);
        std::fs::read_to_string(folder.path().join(name)).unwrap()
    };
    assert_eq!(
        written("--to aut --peer bk", "bk.aut"),
        "des (0, 1, 2)\n(0, \"cl_bk_pay\", 1)\n"
    );
    assert!(written("--to lnt", "booking.lnt").contains("module booking is"));
    assert_eq!(run(&folder, "export v1 --to lnt --peer bk -o out").0, 2);
}
