//! BPEL on the command line: the files beside a process, partners, and the translations.

use serde_json::Value;
use std::path::Path;
use std::process::Command;

const PROCESS: &str = include_str!("../../../../www/examples/bpel/shipping-acknowledged.bpel");
const WSDL: &str = include_str!("../../../../www/examples/bpel/shipping.wsdl");

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn run(folder: impl AsRef<Path>, line: &str) -> (i32, Vec<Value>) {
    let mut faultline = Command::new(env!("CARGO_BIN_EXE_faultline"));
    let output = faultline
        .current_dir(folder)
        .args(line.split(' '))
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
fn an_import_is_found_by_its_path_its_name_or_its_namespace() {
    let places = [
        ("../api/a.wsdl", "api/a.wsdl"),
        ("http://example.org/a.wsdl", "p/a.wsdl"),
        ("gone.wsdl", "p/b.wsdl"),
    ];
    for (location, path) in places {
        let folder = folder(&[
            ("p/ship.bpel", &PROCESS.replace("shipping.wsdl", location)),
            (path, WSDL),
        ]);
        assert_eq!(
            run(&folder, "export p/ship.bpel --to z -o out.tex").0,
            0,
            "{location}"
        );
        assert!(
            std::fs::read_to_string(folder.path().join("out.tex"))
                .unwrap()
                .contains(r"ParcelCount == 1 \upto 20")
        );
    }
}

#[test]
fn a_missing_import_is_named_and_only_z_needs_it() {
    let folder = folder(&[("ship.bpel", PROCESS)]);
    let (status, reports) = run(&folder, "check ship.bpel");
    assert!(
        status == 0
            && reports[0]["assumptions"][0]
                .as_str()
                .unwrap()
                .contains("shipping.wsdl is missing")
    );
    assert_eq!(run(&folder, "export ship.bpel --to csp -o out.csp").0, 0);
    assert_eq!(run(&folder, "export ship.bpel --to z -o out.tex").0, 2);
}

#[test]
fn a_wsdl_file_is_part_of_its_process_and_has_no_verdict_alone() {
    let folder = folder(&[("ship.bpel", PROCESS), ("shipping.wsdl", WSDL)]);
    let (status, reports) = run(&folder, "check shipping.wsdl ship.bpel");
    assert_eq!(
        (status, &reports[0]["importedBy"]),
        (0, &Value::from("ship.bpel"))
    );
    assert_eq!(run(&folder, "check shipping.wsdl").0, 3);
    assert_eq!(run(&folder, "export shipping.wsdl --to z -o out.tex").0, 0);
    assert_eq!(
        run(&folder, "service ship.bpel").1[0]["checks"]["controllable"]["verdict"],
        "holds"
    );
}

#[test]
fn processes_that_are_named_together_are_each_others_partners() {
    let customer = r#"<process name="Customer" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:s="urn:example:shipping">
      <partnerLinks><partnerLink name="shipper" partnerLinkType="s:Shipping" myRole="customer" partnerRole="shipper"/></partnerLinks>
      <sequence><invoke partnerLink="shipper" operation="order"/><receive partnerLink="shipper" operation="lastNotice"/></sequence>
    </process>"#;
    let folder = folder(&[
        ("ship.bpel", PROCESS),
        ("shipping.wsdl", WSDL),
        ("customer.bpel", customer),
    ]);
    assert_eq!(run(&folder, "check customer.bpel").0, 0);
    let (_, reports) = run(&folder, "check customer.bpel ship.bpel");
    assert!(
        reports
            .iter()
            .all(|report| report["checks"]["completes"]["verdict"] == "violated"),
        "{reports:?}"
    );
}

#[test]
fn a_counterexample_replays_and_a_rule_colors_the_process() {
    let folder = folder(&[("ship.bpel", PROCESS), ("shipping.wsdl", WSDL)]);
    assert_eq!(
        run(
            &folder,
            "check ship.bpel --property []!Next_parcel --scenario run.json"
        )
        .0,
        1
    );
    assert_eq!(
        run(&folder, "replay ship.bpel run.json").1[0]["scenarios"][0]["verdict"],
        "holds"
    );
    let (_, reports) = run(
        &folder,
        "color ship.bpel --property []!Next_parcel -o out.bpmn",
    );
    assert!(
        reports[0]["red"]
            .as_array()
            .unwrap()
            .contains(&"Send_notice".into()),
        "{reports:?}"
    );
    assert_eq!(run(&folder, "check out.bpmn").0, 0);
}
