//! DMN and form files, alone and beside a process.

use faultline_models::bpmn;
use faultline_models::decisions::{dmn, dmn_with};
use serde_json::{Value, json};
use std::process::{Command, Output};

const SOUND: &str = r#"Risk: UNIQUE
    amount -> risk
    < 100  -> "low"
    >= 100 -> "high""#;
const WITH_A_GAP: &str = r#"Risk: UNIQUE
    amount -> risk
    < 100  -> "low"
    > 100  -> "high""#;
const OVERLAPPING: &str = r#"Risk: UNIQUE
    amount -> risk
    <= 100 -> "low"
    >= 100 -> "high""#;

const DMN_1_3: &str = r#"xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/""#;

/// How an engine's files call the decision `Risk`, and test its output for a value.
struct Engine {
    namespace: &'static str,
    /// The rest of the task's start tag, and its content.
    call: &'static str,
    test: fn(&str) -> String,
    dmn_attributes: &'static str,
}

const CAMUNDA_7: Engine = Engine {
    namespace: "http://camunda.org/schema/1.0/bpmn",
    call: r#"e:decisionRef="Risk" e:resultVariable="level" e:mapDecisionResult="singleEntry">"#,
    test: |value| format!("${{level == '{value}'}}"),
    dmn_attributes: r#"xmlns:camunda="http://camunda.org/schema/1.0/dmn""#,
};
const CAMUNDA_7_WITH_A_MAP: Engine = Engine {
    call: r#"e:decisionRef="Risk" e:resultVariable="row" e:mapDecisionResult="singleResult">"#,
    test: |value| format!("${{row.risk == '{value}'}}"),
    ..CAMUNDA_7
};
const CAMUNDA_8: Engine = Engine {
    namespace: "http://camunda.org/schema/zeebe/1.0",
    call: r#"><extensionElements><e:calledDecision decisionId="Risk" resultVariable="level"/></extensionElements>"#,
    test: |value| format!("=level = \"{value}\""),
    dmn_attributes: r#"xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Cloud""#,
};
const FLOWABLE: Engine = Engine {
    namespace: "http://flowable.org/bpmn",
    call: r#"e:type="dmn"><extensionElements><e:field name="decisionTableReferenceKey"><e:string>Risk</e:string></e:field></extensionElements>"#,
    test: |value| format!("${{risk == '{value}'}}"),
    dmn_attributes: r#"namespace="http://www.flowable.org/dmn""#,
};

impl Engine {
    /// A task, and then a choice with a flow `to_VALUE` for each value.
    fn process(&self, values: &[&str]) -> String {
        let branch = |value: &&str| {
            format!(
                r#"<sequenceFlow id="to_{value}" sourceRef="choice" targetRef="{value}"><conditionExpression>{}</conditionExpression></sequenceFlow><endEvent id="{value}"/>"#,
                (self.test)(value)
            )
        };
        let tag = if self.call.contains("e:type") {
            "serviceTask"
        } else {
            "businessRuleTask"
        };
        format!(
            r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:e="{}">
            <process id="P" isExecutable="true"><startEvent id="start"/>
            <sequenceFlow id="f1" sourceRef="start" targetRef="rate"/><{tag} id="rate" {}</{tag}>
            <sequenceFlow id="f2" sourceRef="rate" targetRef="choice"/><exclusiveGateway id="choice"/>
            {}</process></definitions>"#,
            self.namespace,
            self.call,
            String::from_iter(values.iter().map(branch))
        )
    }

    fn decisions(&self, notation: &str) -> String {
        dmn_with(&format!("{DMN_1_3} {}", self.dmn_attributes), notation)
    }
}

/// Writes the files, and runs the words of the command among them.
fn run(command: &str, files: &[(&str, &str)]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut faultline = Command::new(env!("CARGO_BIN_EXE_faultline"));
    faultline.current_dir(&folder).args(command.split(' '));
    faultline.output().unwrap()
}

/// The exit status, and the report on each file.
fn check(files: &[(&str, &str)]) -> (i32, Vec<Value>) {
    let names = Vec::from_iter(files.iter().map(|(name, _)| *name));
    let output = run(&format!("check --json {}", names.join(" ")), files);
    let lines = String::from_utf8(output.stdout).unwrap();
    let reports = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    (output.status.code().unwrap(), reports.collect())
}

/// Each as its kind and its first element.
fn findings(report: &Value) -> Vec<String> {
    let words = |finding: &Value| format!("{} {}", finding["kind"], finding["elements"][0]);
    let all = report["findings"].as_array().unwrap().iter();
    all.map(|finding| words(finding).replace('"', "")).collect()
}

#[test]
fn the_exit_status_follows_the_gravest_finding_of_a_table() {
    let status = |command: &str, notation| run(command, &[("a.dmn", &dmn(notation))]).status.code();
    assert_eq!(status("check a.dmn --fail-on warning", SOUND), Some(0));
    assert_eq!(status("check a.dmn", WITH_A_GAP), Some(0));
    assert_eq!(status("check a.dmn --fail-on warning", WITH_A_GAP), Some(1));
    assert_eq!(status("check a.dmn", OVERLAPPING), Some(1));
}

#[test]
fn people_read_the_line_and_the_values_of_a_fault() {
    let files = [("a.dmn", &*dmn(SOUND)), ("b.dmn", &*dmn(WITH_A_GAP))];
    let text = String::from_utf8(run("check a.dmn b.dmn", &files).stdout).unwrap();
    let lines = Vec::from_iter(text.lines().map(str::trim));
    assert_eq!([lines[0], lines[2]], ["a.dmn", "b.dmn"]);
    assert!(lines[1].starts_with("holds"), "{text}");
    assert!(
        lines[3].starts_with("WARNING   decision-gap (line 3)"),
        "{text}"
    );
    assert!(lines[3].ends_with("amount = 100."), "{text}");
}

#[test]
fn a_fault_of_a_table_that_two_processes_call_is_listed_once_under_its_file() {
    let process = CAMUNDA_8.process(&["low", "high"]);
    let table = CAMUNDA_8.decisions(OVERLAPPING);
    let (status, reports) = check(&[
        ("a.bpmn", &process),
        ("risk.dmn", &table),
        ("b.bpmn", &process),
    ]);
    assert_eq!(status, 1);
    assert!(findings(&reports[0]).is_empty() && findings(&reports[2]).is_empty());
    assert_eq!(findings(&reports[1]).len(), 1);
    let finding = &reports[1]["findings"][0];
    assert_eq!(
        [&finding["kind"], &finding["file"]],
        ["decision-overlap", "risk.dmn"]
    );
    let mut elements = finding["elements"].as_array().unwrap().clone();
    elements.sort_by_key(Value::to_string);
    assert_eq!(json!(elements), json!(["Risk", "Risk_1", "Risk_2"]));
}

#[test]
fn a_task_gives_just_the_outputs_that_its_table_can() {
    for engine in [CAMUNDA_7, CAMUNDA_7_WITH_A_MAP, CAMUNDA_8, FLOWABLE] {
        let table = engine.decisions(SOUND);
        let beside = |values: &[&str]| {
            let (_, reports) = check(&[("p.bpmn", &engine.process(values)), ("risk.dmn", &table)]);
            findings(&reports[0])
        };
        let call = engine.call;
        assert_eq!(beside(&["low", "high"]), [""; 0], "{call}");
        assert_eq!(
            beside(&["low", "high", "medium"]),
            ["condition-never-taken to_medium"],
            "{call}"
        );

        let (status, reports) = check(&[("p.bpmn", &engine.process(&["low", "medium"]))]);
        assert_eq!(
            status, 0,
            "Without its table, the task may give anything: {reports:?}"
        );
    }
}

#[test]
fn an_output_that_no_flow_takes_is_an_error() {
    let table = CAMUNDA_8.decisions(&format!("{WITH_A_GAP}\n100 -> \"medium\""));
    let (status, reports) = check(&[
        ("p.bpmn", &CAMUNDA_8.process(&["low", "high"])),
        ("risk.dmn", &table),
    ]);
    assert_eq!(
        (status, findings(&reports[0])),
        (1, vec!["condition-gap choice".to_owned()])
    );
    assert!(
        reports[0]["findings"][0]["message"]
            .to_string()
            .contains("medium")
    );
}

#[test]
fn a_broken_entry_is_a_finding_and_the_other_rules_still_count() {
    let table = CAMUNDA_8.decisions(&SOUND.replace("< 100", "[1.."));
    let process = CAMUNDA_8.process(&["low", "high", "medium"]);
    let (status, reports) = check(&[("p.bpmn", &process), ("risk.dmn", &table)]);
    assert_eq!(status, 1);
    assert!(findings(&reports[0]).contains(&"condition-never-taken to_medium".to_owned()));
    assert_eq!(findings(&reports[1]), ["expression-invalid Risk_1"]);
    assert_eq!(reports[1]["findings"][0]["line"], 6);
}

#[test]
fn a_broken_file_gets_its_place_and_the_process_is_still_checked() {
    let table = CAMUNDA_8.decisions(SOUND).replacen("</rule>", "</rul>", 1);
    let process = CAMUNDA_8.process(&["low", "high"]);
    for (name, text, line) in [
        ("risk.dmn", &*table, 6),
        ("ask.form", "{\"components\": [\n{\"key\" 1}]}", 2),
        ("cut.form", "{\"components\": [],\n\n\"id\": \"cu", 3),
    ] {
        let (status, reports) = check(&[("p.bpmn", &process), (name, text)]);
        assert_eq!(status, 2, "{name}");
        assert_eq!(reports[0]["checks"]["completes"]["verdict"], "holds");
        assert_eq!(reports[1]["position"]["line"], line, "{}", reports[1]);
    }
}

#[test]
fn a_form_is_part_of_the_process_that_shows_it() {
    let shows_a_form = Engine {
        call: r#"><extensionElements><e:formDefinition formId="ask"/></extensionElements>"#,
        ..CAMUNDA_8
    };
    let process = shows_a_form
        .process(&["low", "high", "medium"])
        .replace("businessRuleTask", "userTask");
    let form = r#"{"id": "ask", "components": [{"type": "radio", "key": "level",
        "validate": {"required": true}, "values": [{"value": "low"}, {"value": "high"}]}]}"#;
    let other = form.replace("ask", "other");
    let (_, reports) = check(&[("p.bpmn", &process), ("a.form", form), ("b.form", &other)]);
    assert!(
        findings(&reports[0]).contains(&"condition-never-taken to_medium".to_owned()),
        "{}",
        reports[0]
    );
    assert_eq!(
        reports[1],
        json!({"file": "a.form", "importedBy": "p.bpmn"})
    );
    assert_eq!(reports[2], json!({"file": "b.form", "importedBy": null}));

    let (status, reports) = check(&[("a.form", form)]);
    assert_eq!(status, 2);
    assert!(reports[0]["error"].to_string().contains("This is a form"));
}

#[test]
fn every_other_command_refuses_a_dmn_file() {
    let files = [
        ("a.dmn", &*dmn(SOUND)),
        ("p.bpmn", &*bpmn("start:s > A > end:e")),
        ("s.json", "{}"),
    ];
    for command in [
        "states a.dmn",
        "color a.dmn",
        "replay a.dmn s.json",
        "compare a.dmn p.bpmn",
        "compare p.bpmn a.dmn",
        "realize a.dmn",
        "service a.dmn",
        "export a.dmn --to pnml -o out.pnml",
        "admit a.dmn --service p.bpmn",
        "admit p.bpmn --service a.dmn",
        "adapt a.dmn p.bpmn",
        "adapt p.bpmn a.dmn",
    ] {
        let output = run(command, &files);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2), "{command}: {said}");
        assert!(said.contains("This is a DMN file"), "{command}: {said}");
    }
}
