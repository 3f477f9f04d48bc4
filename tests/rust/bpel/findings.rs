//! What is reported of a process is true, whatever the limits, and speaks of its source.

use crate::*;
use faultline_api::checks::CheckReport;
use std::cell::Cell;
use std::rc::Rc;

fn open_within(body: &str, budget: &Budget) -> Document {
    let source = Source {
        name: "process.bpel".to_owned(),
        bytes: notation::process(body).into(),
    };
    Document::open(&[source], Options::default(), budget).unwrap()
}

fn sentences(report: &CheckReport) -> Vec<&str> {
    let faults = report
        .checks
        .values()
        .filter(|it| it.verdict == Verdict::Violated)
        .map(|it| &*it.message);
    faults
        .chain(report.problems.iter().map(|it| &*it.message))
        .collect()
}

/// A request, many optional bookings that may each have to be undone, and `ending`.
fn saga(ending: &str) -> String {
    let booking = "<if><condition>c</condition><scope><compensationHandler>[!undo]</compensationHandler>[!!book]</scope></if>";
    let rounds = format!(
        "<while><condition>w</condition>({})</while>",
        booking.repeat(14)
    );
    format!(
        "([??go] <scope><faultHandlers><catchAll><compensate/></catchAll></faultHandlers>{rounds}</scope> {ending})"
    )
}

#[test]
fn faults_are_ruled_out_where_compensation_has_too_many_states() {
    let document = open(&saga("[=go]"));
    assert!(document.problems.is_empty() && document.model.source_map.open_faults.is_empty());
    let document = open(&saga("<if><condition>d</condition>[=go]</if>"));
    assert!(
        matches!(&document.problems[..], [only] if only.message.contains("missingReply")),
        "{:?}",
        document.problems
    );
}

#[test]
fn a_search_that_is_cut_short_reports_no_fault_and_says_so() {
    let calls = Rc::new(Cell::new(0));
    let counter = calls.clone();
    let stopped = Budget::new(move |_| counter.replace(counter.get() + 1) == u32::MAX);
    let document = open_within(&saga("<if><condition>d</condition>[=go]</if>"), &stopped);
    assert_eq!(calls.get(), 1, "the first refusal ends every search");
    let report = document.with_budget(&stopped).checks().standard();
    assert!(
        sentences(&report)
            .iter()
            .all(|it| it.contains("missingReply")),
        "{:?}",
        sentences(&report)
    );
    assert_eq!(report.checks["no-fatal-faults"].verdict, Verdict::Unknown);
}

#[test]
fn a_check_settles_the_faults_that_were_open_when_the_file_was_read() {
    let mut cramped = Budget::default();
    cramped.bytes = 0;
    let document = open_within("([??go] <if><condition>d</condition>[=go]</if>)", &cramped);
    let report = document.with_budget(&Budget::default()).checks().standard();
    assert!(
        matches!(sentences(&report)[..], [only] if only.contains("missingReply")),
        "{:?}",
        sentences(&report)
    );
    assert!(
        report
            .checks
            .get(&faultline_api::checks::CheckId::NoFatalFaults)
            .is_none()
    );
}

#[test]
fn an_activity_that_never_runs_is_explained_by_the_text() {
    for (body, reason) in [
        (
            "([^f] [A])",
            "What comes before \"A\" (line 1) never completes normally.",
        ),
        (
            "<if><condition>false()</condition>[A]</if>",
            "the <if> (line 1) never takes that path.",
        ),
        (
            "<flow>{a b} [A <b >a] [B <a >b]</flow>",
            "and is waited for in turn",
        ),
        (
            "<scope name='S'><compensationHandler>[A]</compensationHandler>[B]</scope>",
            "Nothing runs the compensation handler of \"S\"",
        ),
        (
            "<scope><faultHandlers><catch faultName='t:g'>[A]</catch></faultHandlers><wait><for>1</for></wait></scope>",
            "No fault gets to the <catch> of g (line 1).",
        ),
    ] {
        let message = open(body).checks().standard().checks["no-dead-activities"]
            .message
            .clone();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn links_that_wait_on_each_other_are_one_finding() {
    let findings = open("<flow>{a b} [A <b >a] [B <a >b]</flow>")
        .checks()
        .standard()
        .findings;
    assert_eq!(
        Vec::from_iter(
            findings
                .iter()
                .map(|it| (it.kind.name(), it.elements.len()))
        ),
        [("source-flaw", 2)]
    );
}

#[test]
fn no_finding_speaks_of_the_drawing() {
    let random = faultline_models::seeds(60).map(|seed| open(&random::process(seed)));
    let partners = open_all(&[
        "([!!ask] [A])",
        "([??ask] <if><condition>c</condition>[=ask]</if>)",
    ]);
    let flawed = [
        partners,
        open("<flow>{a b} [A <b >a] [B <a >b]</flow>"),
        open("(<exit/> [A])"),
    ];
    for document in &flawed {
        let report = document.checks().standard();
        assert!(!sentences(&report).is_empty(), "{}", document.texts[0]);
    }
    for document in random.chain(flawed) {
        for sentence in sentences(&document.checks().standard()) {
            let words = [
                "gateway",
                "token",
                "incoming flow",
                "subprocess",
                " event",
                "trigger",
            ];
            assert!(
                !words.iter().any(|word| sentence.contains(word)),
                "{sentence}\n{}",
                document.texts[0]
            );
        }
    }
}
