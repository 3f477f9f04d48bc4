//! `--property`, `--property-file` and saved rules on the command line.

use serde_json::Value;
use std::process::Command;

const MODEL: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../www/examples/medicine-records.bpmn"
);

fn check(arguments: &[&str]) -> (i32, Value) {
    let output = Command::new(env!("CARGO_BIN_EXE_faultline"))
        .args(["check", MODEL, "--json"])
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap_or_default(),
    )
}

#[test]
fn a_broken_saved_rule_fails_the_check() {
    let (status, report) = check(&[]);
    assert_eq!(
        (status, &report["checks"]["completes"]["verdict"]),
        (1, &"holds".into())
    );
    assert_eq!(
        report["checks"]["rule: A patient gets no restricted data"]["verdict"],
        "violated"
    );
}

#[test]
fn a_property_file_in_utf_16_reads_like_the_same_text_as_an_argument() {
    let rule = "“Release the full record” happens only after “Close the gaps”\r\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        Vec::from_iter(
            format!("\u{feff}{rule}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        ),
    )
    .unwrap();
    let from_file = check(&["--property-file", file.path().to_str().unwrap()]);
    assert_eq!(from_file.1["checks"]["property"]["verdict"], "violated");
    assert_eq!(from_file, check(&["--property", rule]));
}

#[test]
fn a_typo_in_a_rule_is_bad_input_with_its_position() {
    let (status, report) = check(&["--property", "[ true* . \"Audit the docter\" ] false"]);
    assert_eq!((status, &report["position"]["column"]), (2, &11.into()));
    assert!(
        report["error"]
            .as_str()
            .unwrap()
            .ends_with("Did you mean \"Audit the doctor\"?")
    );
}

#[test]
fn options_that_a_diagram_saves_apply_unless_they_are_ignored() {
    let verdict = |option: &str, arguments: &[&str]| {
        let saved = format!(
            r#"<extensionElements><rules xmlns="urn:faultline:rules" version="2">{option}
            <rule name="Ends">"B" always eventually happens</rule></rules></extensionElements><startEvent"#
        );
        let file = tempfile::NamedTempFile::new().unwrap();
        let retries = faultline_models::bpmn("start:s > A > xor:x > B > end:e   x > A");
        std::fs::write(&file, retries.replace("<startEvent", &saved)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
        let output = command
            .args(["check", "--json"])
            .arg(file.path())
            .args(arguments)
            .output()
            .unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        report["checks"]["rule: Ends"]["verdict"]
            .as_str()
            .or(report["error"].as_str())
            .unwrap()
            .to_owned()
    };
    let unfair = r#"<option name="unfair" value="true"/>"#;
    assert_eq!(verdict(unfair, &[]), "violated");
    assert_eq!(verdict(unfair, &["--no-saved-options"]), "holds");
    assert!(
        verdict(&unfair.replace("true", "maybe"), &[]).contains("`unfair` cannot be \"maybe\"")
    );
}
