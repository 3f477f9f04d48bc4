//! One cause is one finding, with the severity that the files justify.

use crate::*;
use faultline_api::findings::Finding;
use faultline_models::bpmn;

fn findings_of(texts: &[&str]) -> Vec<Finding> {
    let files: Vec<&[u8]> = texts.iter().map(|text| text.as_bytes()).collect();
    open_bytes(&files, Options::default())
        .unwrap()
        .checks()
        .standard()
        .findings
}

/// Each as `severity kind first-element`, with the kinds of its consequences after a `>`.
fn outline(texts: &[&str]) -> Vec<String> {
    let line = |it: &Finding| {
        let consequences: String = it
            .consequences
            .iter()
            .map(|it| format!(" > {}", it.kind))
            .collect();
        format!(
            "{:?} {} {}{consequences}",
            it.severity, it.kind, it.elements[0]
        )
    };
    findings_of(texts).iter().map(line).collect()
}

fn found(notation: &str) -> Vec<String> {
    outline(&[&bpmn(notation)])
}

#[test]
fn a_finding_has_the_file_and_line_of_its_first_element() {
    let text = bpmn("start:s > xor:x > A > and:j  x > B > j");
    let [finding] = &findings_of(&[&text])[..] else {
        panic!("one finding")
    };
    assert_eq!(finding.file, "file0.bpmn");
    assert!(
        text.lines()
            .nth(finding.line as usize - 1)
            .unwrap()
            .contains(r#"id="j""#)
    );
}

#[test]
fn what_follows_from_a_loose_flow_hangs_under_it() {
    let model = bpmn(
        "pool:P { start:s > A > Tell > Hear > end:e }  pool:Q { start:q > Wait }  pool:R { Say }  Tell ~> Wait  Say ~> Hear",
    );
    let loose = model.replace(r#"sourceRef="A" targetRef="Tell""#, r#"sourceRef="A""#);
    assert_eq!(
        outline(&[&loose]),
        [
            "Error flow-loose A-Tell > node-unconnected > completes > no-dead-activities > end-unreachable"
        ]
    );
}

#[test]
fn a_missing_join_is_one_finding() {
    assert_eq!(
        found("start:s > and:x > A > xor:m > end:e  x > B > m"),
        ["Error safe m-e > ends-once"]
    );
    assert_eq!(
        found("start:s > xor:x > A > and:j > C > end:e  x > B > j"),
        ["Error completes j > no-dead-activities > end-unreachable"]
    );
}

#[test]
fn two_causes_are_two_findings() {
    let block = |at| format!("way > xor:x{at} > and:j{at}  x{at} > B{at} > j{at}");
    assert_eq!(
        found(&format!("start:s > xor:way  {}  {}", block(1), block(2))),
        ["Error completes j1", "Error completes j2"]
    );
}

#[test]
fn what_is_legal_or_needs_more_than_the_file_says_is_a_warning() {
    assert_eq!(
        found("start:s > and:x > A > end:e  x > B > e"),
        ["Warning ends-once e"]
    );
    assert_eq!(
        found("start:s > A > B > C  boundary:b(timer,on=A,ni) > B"),
        ["Warning safe B-C"]
    );
    assert_eq!(
        found("start:s > end:e(error)"),
        ["Warning throw-uncaught e"]
    );
    let choices = "pool:P { xor:Pay > Card  Pay > Cash }  pool:Q { xor:Expect > TakeCard  Expect > TakeCash }  Card ~> TakeCard  Cash ~> TakeCash";
    assert!(
        found(choices)
            .iter()
            .all(|it| it.starts_with("Warning completes")),
        "{:?}",
        found(choices)
    );
    assert_eq!(
        found("pool:P { send:S }  pool:Q { receive:R(mi) }  S ~> R"),
        ["Warning completes R"]
    );
    assert_eq!(
        found(
            "start:s > catch:Next(message) > and:x > Notify > end:e  x > xor:t > Next  t > end:z"
        )[0],
        "Warning safe x-Notify > ends-once"
    );
}

#[test]
fn a_second_token_that_may_be_meant_hides_none_that_comes_anyway() {
    let meant = "start:s > A > B > C  boundary:b(timer,on=A,ni) > B";
    let other = "process:P { start:p > P1 > P2 > P3 > P4 > P5 > P6 > and:x > xor:m > Z  x > m }";
    assert_eq!(
        found(&format!("{meant} {other}")),
        ["Error safe m-Z", "Warning safe B-C"]
    );
}

#[test]
fn a_fault_that_involves_a_pool_which_is_only_drawn_is_a_warning() {
    let model = bpmn("pool:P { receive:Wait }  pool:Q { xor:x > Tell  x > Leave }  Tell ~> Wait");
    let marked = |p: bool, q: bool| {
        let mark = |text: String, (id, is): (&str, bool)| {
            text.replace(
                &format!("process id=\"{id}"),
                &format!("process isExecutable='{is}' id=\"{id}"),
            )
        };
        outline(&[&[("P", p), ("Q", q)].into_iter().fold(model.clone(), mark)]).concat()
    };
    assert_eq!(
        [marked(true, false), marked(false, true)],
        ["Warning completes Wait"; 2]
    );
    assert_eq!(
        [marked(true, true), marked(false, false)],
        ["Error completes Wait"; 2]
    );
}

const CANCEL: &str = "handler:H { start:Cancels(message) > Refund > end:Cancelled }";

#[test]
fn a_certain_deadlock_behind_an_escape_is_an_error_that_blames_the_join() {
    let stuck = "start:a > xor:x > A > and:j > end:Done  x > B > j";
    for model in [
        format!("{stuck} {CANCEL}"),
        format!("start:s > sub:S {{ {stuck} }}  boundary:Late(timer,on=S) > end:e"),
    ] {
        assert_eq!(
            (failing(&open(&model)).as_str(), found(&model)),
            ("", vec!["Error end-unreachable j".to_owned()])
        );
    }
}

#[test]
fn a_possible_deadlock_behind_an_escape_is_a_warning() {
    let block = "xor:x > A > and:j  x > B > j";
    assert_eq!(
        found(&format!(
            "start:s > xor:way > end:Done  way > {block}  j > Done {CANCEL}"
        )),
        ["Warning deadlock-masked j"]
    );
    assert_eq!(
        found(&format!(
            "start:s > xor:way > end:Done  way > {block}  j > end:Other {CANCEL}"
        )),
        ["Warning end-unreachable j"]
    );
}

#[test]
fn a_timeout_on_a_wait_is_no_masked_deadlock() {
    let scope = "sub:S { start:a > and:x > receive:Wait > and:j > end:z  x > Work > j }  boundary:Late(timer,on=S)";
    assert_eq!(
        found(&format!(
            "pool:P {{ {scope} }}  pool:Q {{ xor:y > Tell  y > Leave }}  Tell ~> Wait"
        ))
        .iter()
        .filter(|it| !it.contains("messages"))
        .count(),
        0
    );
}

#[test]
fn a_deliberate_second_token_is_the_business_of_the_called_file() {
    let callee = bpmn("process:Q { start:q > A > B > C  boundary:b(timer,on=A,ni) > B }");
    assert_eq!(
        outline(&[
            &bpmn("process:P { start:s > call:Call(calls=Q) > end:e }"),
            &callee
        ]),
        [""; 0]
    );
}

#[test]
fn no_sentence_shows_an_id_of_an_unnamed_element() {
    let mut text = bpmn(
        "pool:id_P { start:id_s > xor:id_x > id_A > and:id_j > id_C  id_x > id_B > id_j  id_Lost }  pool:id_Q { id_Get }  id_C ~> id_Get",
    );
    while let Some(at) = text.find(" name=\"") {
        let end = at + 7 + text[at + 7..].find('"').unwrap();
        text.replace_range(at..=end, "");
    }
    let report = open_bytes(&[text.as_bytes()], Options::default())
        .unwrap()
        .checks()
        .standard();
    let sentences = Vec::from_iter(
        report
            .findings
            .iter()
            .flat_map(Finding::and_consequences)
            .map(|it| &it.message)
            .chain(&report.assumptions),
    );
    assert!(
        report.findings.len() > 1 && sentences.iter().all(|it| !it.contains("id_")),
        "{sentences:?}"
    );
}
