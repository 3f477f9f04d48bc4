//! Every property that the five papers print, on a model that keeps it and on a faulty twin.

use crate::models::{holds, model, open};
use faultline_api::Document;
use faultline_check::analysis::Verdict;

const AIR_SUPPORT: &str = include_str!("../../../www/examples/close-air-support.bpmn");
const RECORDS: &str = include_str!("../../../www/examples/medicine-records.bpmn");

#[track_caller]
fn tells_apart(rule: &str, right: &Document, faulty: &Document) {
    assert_eq!(
        (holds(right, rule), holds(faulty, rule)),
        (true, false),
        "{rule}"
    );
}

fn changed(xml: &str, old: &str, new: &str) -> String {
    assert!(xml.contains(old), "{old}");
    xml.replace(old, new)
}

fn saved_verdicts(xml: &str) -> Vec<Verdict> {
    open(xml)
        .rules()
        .check_saved()
        .into_iter()
        .map(|(_, outcome)| outcome.verdict)
        .collect()
}

#[test]
fn verimob_finds_a_request_without_an_answer() {
    let right = model("start:s > SEM_SYMB_20 > Work > SEM_SYMB_21 > end:e");
    let faulty = model("start:s > SEM_SYMB_20 > xor:x > SEM_SYMB_21 > end:e  x > Work > e");
    tells_apart(
        "A = |+:E:/0:SEM_SYMB_21|\nR = |+:E:/0:SEM_SYMB_20|\n\nmain_property = [] (R -> <> A)",
        &right,
        &faulty,
    );
    let automaton = "main_property =
      let
        server_answer_client = |+:E:/0:SEM_SYMB_21|,
        client_request_server = |+:E:/0:SEM_SYMB_20|
      in
        states S3, S1, S4;
        initial S1;
        accept S3;
        S1 [not client_request_server] S1;
        S1 [client_request_server] S3;
        S3 [not server_answer_client] S3;
        S3 [server_answer_client] S4;
        S4 [not client_request_server] S1;
        S4 [client_request_server] S3";
    tells_apart(automaton, &right, &faulty);
}

#[test]
fn fire_is_authorized_only_after_both_descriptions() {
    let right = changed(AIR_SUPPORT, "exclusiveGateway", "parallelGateway");
    assert_eq!(
        saved_verdicts(AIR_SUPPORT),
        [Verdict::Violated, Verdict::Holds]
    );
    assert_eq!(saved_verdicts(&right), [Verdict::Holds, Verdict::Holds]);

    let rule = "// S -> \"Describe situation\" was enabled
        S = |=:E:CAS:MegaId-331F39A752DD5FDC|
        T = |=:E:CAS:MegaId-331F39BE52DD603B|
        P = |+:A:CAS:MegaId-331F3B2A52DD67E0|
        main_property = <>P -> (!P U S) && (!P U T)";
    let ids = [
        ("Situation", "331F39A752DD5FDC"),
        ("Target", "331F39BE52DD603B"),
        ("Authorize", "331F3B2A52DD67E0"),
    ];
    let with_ids = |xml: &str| {
        open(&ids.iter().fold(xml.to_owned(), |xml, (old, new)| {
            changed(&xml, &format!("\"{old}\""), &format!("\"MegaId-{new}\""))
        }))
    };
    tells_apart(rule, &with_ids(&right), &with_ids(AIR_SUPPORT));
}

#[test]
fn the_medicine_records_keep_the_three_privacy_rules_unless_they_are_faulty() {
    let right = changed(
        RECORDS,
        r#"sourceRef="Urgent" targetRef="Either""#,
        r#"sourceRef="Urgent" targetRef="Who""#,
    );
    assert_eq!(
        saved_verdicts(RECORDS),
        [Verdict::Holds, Verdict::Violated, Verdict::Holds]
    );
    assert_eq!(saved_verdicts(&right), [Verdict::Holds; 3]);
    for (rule, faulty) in [
        (
            "#define p1 (requestor == 2)\n#define q1 (patientData == true || restrictedData == true)\n[] ((p1) -> (<> (q1)))",
            changed(
                &right,
                r#"by="Full" to="true""#,
                r#"by="Full" to="false, true""#,
            ),
        ),
        (
            "#define p5 (requestor == 1)\n#define q5 (patientData == true && restrictedData == false)\n[] ((p5) -> (<> (q5)))",
            RECORDS.to_owned(),
        ),
        (
            "#define p6 (doctorCE.patientReqs == true && doctorCE.adminReqs == true)\n<>[] (p6)",
            changed(
                &right,
                r#"by="Correct" to="true""#,
                r#"by="Correct" to="false, true""#,
            ),
        ),
    ] {
        tells_apart(rule, &open(&right), &open(&faulty));
    }
}

#[test]
fn the_coloration_papers_formulas_tell_models_apart() {
    for (rule, right, faulty) in [
        (
            "[true*.NOTIFYREJECTION.true*] false",
            "start:s > Accept  Notify_rejection",
            "start:s > xor:x > Accept  x > Notify_rejection",
        ),
        (
            "[true*.A.true*.B.true*] false",
            "start:s > B > A",
            "start:s > and:p > B  p > A",
        ),
        (
            "[true*.A.true*.B.true*.A.true*.B.true*] false",
            "start:s > A > B",
            "start:s > A > B > xor:x > A  x > end:e",
        ),
        (
            "[true*.A.true] false",
            "start:s > C > A > end:e",
            "start:s > A > C > end:e",
        ),
        (
            "[true*.PROCESSAPPLICATION.true*.CREATEPROFILE.true*] false",
            "start:s > Create_profile > Process_application",
            "start:s > and:p > Create_profile  p > Process_application",
        ),
    ] {
        tells_apart(rule, &model(right), &model(faulty));
    }
}

#[test]
fn a_client_books_or_aborts_only_after_a_request() {
    let choice = "xor:x > CL_BS_BOOK  x > CL_BS_ABORT";
    let right = model(&format!("start:s > CL_BS_REQUEST > {choice}"));
    let faulty = model(&format!(
        "start:s > xor:y > CL_BS_REQUEST > {choice}  y > x"
    ));
    tells_apart(
        "[ (not 'CL_BS_REQUEST')* . ('CL_BS_BOOK' or 'CL_BS_ABORT')] false",
        &right,
        &faulty,
    );
}

#[test]
fn the_shipping_service_is_asserted_free_of_deadlock() {
    let shipping = |split: &str| {
        model(&format!(
            "start:s > {split}:x > Ship > and:j > end:e  x > Notify > j"
        ))
    };
    tells_apart(
        "#assert System() deadlockfree;",
        &shipping("and"),
        &shipping("xor"),
    );
}
