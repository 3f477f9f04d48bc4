//! `faultline replay`, and the scenarios that `faultline check` saves for it.

use serde_json::Value;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const STUCK: &str = "start:s > xor:x > A > and:j > end:e  x > B > j";

fn scenario(name: &str, elements: &[&str]) -> String {
    let steps = Vec::from_iter(
        elements
            .iter()
            .map(|element| serde_json::json!({ "element": element })),
    );
    serde_json::json!({ "format": "faultline-scenario", "version": 1, "name": name, "steps": steps, "ending": "finished" }).to_string()
}

/// A folder with a model of two tasks, a scenario that runs on it, one that does not, and a damaged
/// one.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let files = [
        ("model.bpmn", faultline_models::bpmn("start:s > A > B")),
        ("stuck.bpmn", faultline_models::bpmn(STUCK)),
        ("good.json", scenario("Good", &["s", "A", "B"])),
        ("old.json", scenario("Old <way> & \u{1b}more", &["s", "B"])),
        ("cut.json", "{\n\"format\":".into()),
    ];
    files
        .into_iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn faultline(folder: &TempDir, arguments: &str) -> (Option<i32>, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
    let output = command
        .current_dir(folder)
        .args(arguments.split(' '))
        .arg("--json")
        .output()
        .unwrap();
    (
        output.status.code(),
        serde_json::from_slice(&output.stdout).unwrap(),
    )
}

#[test]
fn the_exit_status_tells_whether_all_ran_as_recorded() {
    let folder = folder();
    let (status, report) = faultline(&folder, "replay model.bpmn good.json");
    assert_eq!(
        (status, &report["scenarios"][0]["verdict"]),
        (Some(0), &"holds".into())
    );
    assert_eq!(
        report["coverage"],
        serde_json::json!({ "elements": 5, "uncovered": [] })
    );

    let (status, report) = faultline(&folder, "replay model.bpmn good.json old.json");
    assert_eq!(
        (status, &report["scenarios"][1]["verdict"]),
        (Some(1), &"violated".into())
    );
    assert_eq!(report["scenarios"][1]["trace"], serde_json::json!(["s"]));
}

#[test]
fn a_damaged_or_missing_scenario_does_not_stop_the_others() {
    let (status, report) = faultline(
        &folder(),
        "replay model.bpmn cut.json missing.json good.json",
    );
    let scenarios = &report["scenarios"];
    assert_eq!(
        (status, &scenarios[2]["verdict"]),
        (Some(2), &"holds".into())
    );
    assert!(
        scenarios[0]["error"]
            .as_str()
            .unwrap()
            .starts_with("line 2")
    );
    assert!(
        scenarios[1]["error"]
            .as_str()
            .unwrap()
            .starts_with("Cannot read")
    );
}

#[test]
fn the_junit_report_has_a_case_for_each_scenario() {
    let folder = folder();
    faultline(
        &folder,
        "replay model.bpmn good.json old.json cut.json --junit report.xml",
    );
    let text = fs::read_to_string(folder.path().join("report.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(
        ["tests", "failures", "errors"].map(|name| suite.attribute(name).unwrap()),
        ["3", "1", "1"]
    );
    let cases = suite.children().filter(|case| case.is_element());
    let cases = cases.map(|case| {
        (
            case.attribute("name").unwrap(),
            case.first_element_child()
                .map(|child| child.tag_name().name()),
        )
    });
    assert_eq!(
        Vec::from_iter(cases),
        [
            ("Good", None),
            ("Old <way> &  more", Some("failure")),
            ("cut.json", Some("error"))
        ]
    );
}

#[test]
fn a_saved_counterexample_replays_on_its_model_and_not_on_the_mended_one() {
    let folder = folder();
    assert_eq!(
        faultline(&folder, "check stuck.bpmn --scenario found.json").0,
        Some(1)
    );
    assert_eq!(
        faultline(&folder, "replay stuck.bpmn found.json").0,
        Some(0)
    );
    fs::write(
        folder.path().join("stuck.bpmn"),
        faultline_models::bpmn(&STUCK.replace("and:", "xor:")),
    )
    .unwrap();
    assert_eq!(
        faultline(&folder, "replay stuck.bpmn found.json").0,
        Some(1)
    );
}

#[test]
fn generated_scenarios_replay_and_a_payload_takes_its_own_run() {
    let folder = TempDir::new().unwrap();
    let model =
        faultline_models::Deployable::of("start:s > xor:x > A  x /> B").when("x-A", "${n > 1}");
    fs::write(folder.path().join("model.bpmn"), model.0).unwrap();
    for (name, text) in [
        ("big.json", r#"{"n": 7}"#),
        ("other.json", r#"{"m": 7}"#),
        ("bad.json", "{"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        faultline(&folder, "scenarios model.bpmn -o all.json").0,
        Some(0)
    );
    let (status, replayed) = faultline(&folder, "replay model.bpmn all.json");
    assert_eq!(
        (status, &replayed["coverage"]["uncovered"]),
        (Some(0), &serde_json::json!([]))
    );

    faultline(
        &folder,
        "scenarios model.bpmn --values big.json -o one.json",
    );
    let (_, replayed) = faultline(&folder, "replay model.bpmn one.json");
    assert_eq!(
        replayed["scenarios"][0]["trace"],
        serde_json::json!(["s", "x", "A"])
    );
    let (_, open) = faultline(
        &folder,
        "scenarios model.bpmn --values other.json -o one.json",
    );
    assert!(open["message"].to_string().contains("leave a choice open"));
    assert_eq!(
        faultline(
            &folder,
            "scenarios model.bpmn --values bad.json -o one.json"
        )
        .0,
        Some(2)
    );
}
