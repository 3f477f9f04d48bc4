use crate::*;
use faultline_api::Network;
use faultline_api::scenarios::read_scenarios;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_executor::{Ending, Scenario};

const PAID: &str = "s p Pack x-Book Book j Ship e";

fn record(notation: &str, clicks: &str) -> String {
    let document = open(notation);
    document
        .scenarios()
        .record("Test", &code(&document, clicks), None)
        .unwrap()
        .write()
}

fn replay(notation: &str, text: &str) -> Outcome {
    open(notation)
        .scenarios()
        .replay(&Scenario::read(text).unwrap()[0])
        .unwrap()
        .outcome
}

fn counterexample(document: &Document, check: &str) -> String {
    document
        .scenarios()
        .counterexample(check, &document.checks().standard().checks[check])
        .unwrap()
}

fn refusal(text: &str) -> String {
    read_scenarios(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_scenario_is_versioned_json_with_a_step_on_each_line() {
    let expected = r#"{
  "format": "faultline-scenario",
  "version": 3,
  "name": "Test",
  "steps": [
    {"element":"s","name":"s"},
    {"element":"x","name":"x","chose":["x-B"]}
  ],
  "ending": "running"
}
"#;
    assert_eq!(record("start:s > xor:x > A  x > B", "s x-B"), expected);
}

#[test]
fn a_scenario_survives_edits_that_do_not_touch_it() {
    let text = record(ORDER, PAID);
    for edited in [
        ORDER.replace("Remind", "Call > Write"),
        format!("{ORDER} x > Waive > r"),
        format!("Unused {ORDER}"),
    ] {
        assert_eq!(replay(&edited, &text).verdict, Verdict::Holds, "{edited}");
    }
    let redrawn = faultline_models::bpmn(ORDER)
        .replace("p-Pack", "redrawn")
        .replace("name=\"Pack\"", "name=\"Wrap\"");
    let document = Document::open(
        &[Source {
            name: String::new(),
            bytes: redrawn.into(),
        }],
        Options::default(),
        &Default::default(),
    )
    .unwrap();
    assert_eq!(
        document.scenarios().suite(&[text]).replays[0]
            .finding
            .verdict,
        Verdict::Holds
    );
}

#[test]
fn a_broken_scenario_stops_at_the_first_step_that_differs() {
    let outcome = replay(
        &ORDER.replace("> Ship", "> Label > Ship"),
        &record(ORDER, PAID),
    );
    assert_eq!(
        (outcome.verdict, outcome.trace.len(), outcome.elements),
        (Verdict::Violated, 6, vec!["Ship".into()])
    );
    assert_eq!(
        outcome.message,
        r#"Step 7 differs. Expected "Ship". Possible now: "Label" is done."#
    );
    let gone = replay(&ORDER.replace("Pack", "Wrap"), &record(ORDER, PAID)).message;
    assert!(
        gone.starts_with(r#"Step 3 differs. Expected "Pack", which is no longer in the diagram."#),
        "{gone}"
    );
}

#[test]
fn a_broken_scenario_marks_what_is_new_and_not_the_join_that_waits_for_it() {
    let text = record(ORDER, PAID);
    assert_eq!(
        replay(&ORDER.replace("Book", "Enter"), &text).elements,
        ["x"]
    );
    assert_eq!(
        replay(&ORDER.replace("Book > j", "Book > File > j"), &text).elements,
        ["File"]
    );
    let late = record(ORDER, "s p x-Book Book Pack j");
    assert_eq!(
        replay(&ORDER.replace("Pack", "Wrap"), &late).elements,
        ["Wrap"]
    );
}

#[test]
fn a_scenario_that_differs_at_its_first_step_has_a_run_to_show() {
    let suite = open(&ORDER.replace("start:s", "start:t"))
        .scenarios()
        .suite(&[record(ORDER, PAID)]);
    let finding = &suite.replays[0].finding;
    assert_eq!(
        (
            finding.run.as_ref().map(|run| run.steps.len()),
            &finding.elements[..]
        ),
        (Some(0), &["t".to_owned()][..])
    );
}

#[test]
fn a_scenario_that_ends_differently_is_broken() {
    let stuck = record(ORDER, "s p Pack x-Remind Remind r");
    assert_eq!(replay(ORDER, &stuck).verdict, Verdict::Holds);
    let mended = replay(&ORDER.replace("and:j", "or:j"), &stuck);
    assert_eq!(mended.verdict, Verdict::Violated);
    assert!(
        mended.message.contains("got stuck; now it can go on"),
        "{}",
        mended.message
    );
}

#[test]
fn a_counterexample_without_an_exit_is_doomed_until_it_gets_one() {
    let model = "start:s > xor:x > end:e  x > xor:m > A > xor:y > m";
    let document = open(model);
    let text = document
        .scenarios()
        .record("Test", &code(&document, "s x-m"), None)
        .unwrap()
        .write();
    assert_eq!(
        Scenario::read(&counterexample(&document, "completes")).unwrap()[0].ending,
        Ending::Doomed
    );
    assert_eq!(replay(model, &text).verdict, Verdict::Holds);
    assert!(
        replay(&format!("{model} y > e"), &text)
            .message
            .contains("now it can finish")
    );
}

#[test]
fn a_loop_must_lead_back_to_where_it_began() {
    let model = "start:s > xor:m > A > m";
    let document = open(model);
    let text = document
        .scenarios()
        .record("Test", &code(&document, "s m A m"), Some(2))
        .unwrap()
        .write();
    assert_eq!(replay(model, &text).loop_start, Some(2));
    assert!(
        replay(&format!("{model} A > B"), &text)
            .message
            .contains("no longer leads back")
    );
}

#[test]
fn a_scenario_is_replayed_under_the_network_that_it_was_recorded_under() {
    let model = "pool:P { start:s > A > B } pool:Q { start:t > D > C }  A ~> C  B ~> D";
    let text = counterexample(
        &open_with(
            model,
            Options {
                network: Network::Pair,
                ..Options::default()
            },
        ),
        "completes",
    );
    assert_eq!(replay(model, &text).verdict, Verdict::Holds);
    assert_eq!(
        replay(model, &text.replace("pair", "bag")).verdict,
        Verdict::Violated
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = record(ORDER, PAID);
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        utf16,
    ] {
        assert_eq!(read_scenarios(&bytes), Scenario::read(&text));
    }
    assert_eq!(
        Scenario::read(&format!("[{text}, {text}]")).unwrap().len(),
        2
    );
}

#[test]
fn a_damaged_file_is_refused_with_its_cause_and_place() {
    let text = record(ORDER, PAID);
    let cases = [
        (String::new(), "is empty"),
        ("[]".into(), "holds no scenario"),
        (
            text[..text.find("Pack").unwrap()].into(),
            "line 8, column 16: The scenario is damaged: it is cut off",
        ),
        (
            text.replace("\"Test\"", "“Test”"),
            "line 4, column 11: The scenario is damaged: JSON needs straight quotes",
        ),
        (text.replace("chose", "choose"), "unknown field `choose`"),
        (
            text.replace("\"version\": 3", "\"version\": 4, \"steps\": 0"),
            "has version 4",
        ),
        (
            text.replace("\"ending\"", "\"loop\": 9, \"ending\""),
            "starts after its last step",
        ),
        (r#"{"name": "a package"}"#.into(), "not a scenario"),
        ("[".repeat(100_000), "damaged"),
    ];
    for (damaged, cause) in cases {
        assert!(
            refusal(&damaged).contains(cause),
            "{cause}: {}",
            refusal(&damaged)
        );
    }
}
