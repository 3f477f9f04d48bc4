//! Files as tools save them, and files that cannot be used.

use crate::*;
use faultline_models::bpmn;

const MODEL: &str =
    "pool:P { start:s > xor:x > Prüfen > and:j > end:e  x > B > j }  pool:Q  B ~> Q";

fn read(text: &str) -> faultline_base::Result<Document> {
    open_bytes(&[text.as_bytes()], Options::default())
}

fn refusal(text: &str) -> String {
    read(text).err().expect("a refusal").to_string()
}

#[test]
fn the_spelling_of_a_file_does_not_change_its_result() {
    let plain = bpmn(MODEL);
    let report = |bytes: &[u8]| {
        serde_json::to_string(
            &open_bytes(&[bytes], Options::default())
                .unwrap()
                .checks()
                .standard(),
        )
        .unwrap()
    };
    let declared = |encoding| plain.replace("UTF-8", encoding);
    let prefixed = plain
        .replace('<', "<b:")
        .replace("<b:/", "</b:")
        .replace("<b:?", "<?")
        .replace("xmlns=", "xmlns:b=");
    let vendor = r#"<process xmlns:v="urn:v" v:id="other" v:name="other" id="P_process"><v:task id="B"/><extensionElements><v:x/></extensionElements>"#;
    let variants: [Vec<u8>; 10] = [
        prefixed.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        format!("\u{feff}{}", declared("UTF-16"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        declared("ISO-8859-1")
            .chars()
            .map(|letter| letter as u8)
            .collect(),
        plain
            .replace(
                "<definitions",
                "<!DOCTYPE definitions [<!ENTITY b \"B\">]><definitions",
            )
            .replace("name=\"B\"", "name=\"&b;\"")
            .into(),
        plain
            .replace("sourceRef=\"", "sourceRef=\"#")
            .replace("targetRef=\"", "targetRef=\"tns:")
            .into(),
        plain.replace(r#"<process id="P_process">"#, vendor).into(),
        plain
            .replace(
                "</task>",
                "<incoming>gone</incoming><outgoing>s-x</outgoing></task>",
            )
            .into(),
        plain.replace("name=\"B\"", "name=\" B&#10;\"").into(),
        plain
            .replace("<sequenceFlow", "<!-- a note --><sequenceFlow")
            .into(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(report(variant), report(plain.as_bytes()), "variant {index}");
    }
}

#[test]
fn an_event_definition_may_stand_apart() {
    let text = bpmn("start:s > and:x > end:t(terminate)  x > A")
        .replace(
            "<terminateEventDefinition/>",
            "<eventDefinitionRef>tns:stop</eventDefinitionRef>",
        )
        .replace(
            "<process",
            "<terminateEventDefinition id=\"stop\"/><process",
        );
    assert_eq!(runs_up_to(&read(&text).unwrap(), 9), " | A");
}

#[test]
fn a_call_finds_its_process_in_another_file() {
    let (main, callee) = (
        bpmn("start:s > call:C(calls=Q) > B"),
        bpmn("process:Q { start:s > A }  process:Unused { Z }"),
    );
    let document = open_bytes(&[main.as_bytes(), callee.as_bytes()], Options::default()).unwrap();
    assert_eq!(
        (
            runs_up_to(&document, 9).as_str(),
            failing(&document).as_str(),
            problems(&document)
        ),
        ("A B", "", vec![])
    );
}

#[test]
fn a_loose_flow_is_reported_and_left_out() {
    let document =
        read(&bpmn("start:s > A > B  A > end:e").replace(" targetRef=\"B\"", "")).unwrap();
    assert_eq!(problems(&document), ["A-B", "B"]);
    assert!(
        document
            .assumptions
            .iter()
            .any(|it| it.contains("left out"))
    );
    assert_eq!(runs_up_to(&document, 9), "A");
}

#[test]
fn other_broken_drawings_are_reported_and_still_run() {
    let across = open("pool:P { start:s > A }  pool:Q { start:q > C  B }  A > B");
    assert_eq!(
        (problems(&across), failing(&across).as_str()),
        (vec!["A-B"], "")
    );
    let within = open("pool:P { start:s > and:x > A  x > B }  A ~> B");
    assert_eq!(
        (problems(&within), runs_up_to(&within, 9).as_str()),
        (vec!["A-B"], "A B")
    );
    let twice = read(&bpmn("start:s > A > B").replace("id=\"A-B\"", "id=\"s-A\"")).unwrap();
    assert_eq!(
        (problems(&twice), runs_up_to(&twice, 9).as_str()),
        (vec!["s-A"], "A B")
    );
    assert_eq!(problems(&open("start:s > A  boundary:b(timer) > B")), ["b"]);
    assert_eq!(problems(&open("start:s > A  catch:c(link=L) > B")), ["c"]);
}

#[test]
fn an_unknown_element_makes_every_verdict_unknown_and_is_named() {
    let document =
        read(&bpmn("start:s > A").replace("<task", "<robotTask id=\"R\"/><task")).unwrap();
    for outcome in document.checks().standard().checks.values() {
        assert_eq!(
            (outcome.verdict, &outcome.elements[..]),
            (Verdict::Unknown, &["R".to_owned()][..])
        );
    }
}

#[test]
fn an_unusable_file_is_refused_with_its_place() {
    let whole = bpmn("start:s > A");
    assert!(refusal("  \n").contains("empty"));
    for kept in 45..whole.trim_end().len() {
        let refusal = refusal(&whole[..kept]);
        assert!(
            refusal.contains("cut off") && refusal.starts_with("line "),
            "{refusal}"
        );
    }
    assert!(refusal("id,name\n1,2").starts_with("line 1, column 1: This is not a BPMN file"));
    assert!(refusal("\n<order/>").starts_with("line 2, column 1: This is not a BPMN 2.0 file"));
    assert!(refusal(&whole.replace("</task>", "</tusk>")).starts_with("line 5,"));
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nested = |depth| {
        bpmn("A")
            .replace("<task", &format!("{}<task", "<subProcess>".repeat(depth)))
            .replace(
                "</task>",
                &format!("</task>{}", "</subProcess>".repeat(depth)),
            )
    };
    assert_eq!(failing(&read(&nested(100)).unwrap()), "");
    assert!(refusal(&nested(100_000)).contains("nested more than 100 deep"));
}

#[test]
fn links_may_be_paired_by_reference() {
    let text = bpmn("start:s > throw:out(link=1)  catch:in(link=2) > A  catch:other(link=3) > B")
        .replace(
            r#"name="1"/>"#,
            r#"id="from"><target>to</target></linkEventDefinition>"#,
        )
        .replace(r#"name="2""#, r#"id="to""#);
    assert_eq!(runs_up_to(&read(&text).unwrap(), 9), "A");
}
