//! Processes that are opened together, and what the rest of Faultline does with a process.

use crate::language::Language;
use crate::{failing, open, open_all, runs, try_open};
use faultline_api::{Document, Options};
use faultline_check::analysis::Verdict;
use faultline_check::net::shown;

#[test]
fn a_call_waits_for_the_reply_of_the_other_process() {
    assert_eq!(
        runs(&open_all(&["([!!x] [A])", "([??x] [B] [=x])"])),
        "!x ?x B =x A"
    );
    assert_eq!(
        failing(&open_all(&[
            "([!!x] [A])",
            "([??x] <if><condition>c</condition>[=x]</if>)"
        ])),
        "completes"
    );
}

#[test]
fn a_reply_with_a_fault_is_thrown_in_the_caller() {
    let caller = "<faultHandlers><catch faultName='t:no'>[H]</catch></faultHandlers>([!!x] [A])";
    let document = open_all(&[
        caller,
        "([??x] <if><condition>c</condition>[=x]<else>[=x:no]</else></if>)",
    ]);
    assert_eq!(runs(&document), "!x ?x =x A | !x ?x =x no H");
}

#[test]
fn each_message_starts_one_instance_and_none_need_start() {
    assert_eq!(
        runs(&open_all(&["([!!x] [!!x])", "([??x] [=x])"])),
        "!x ?x =x !x ?x =x"
    );
    assert_eq!(
        failing(&open_all(&[
            "<if><condition>c</condition>[!x]</if>",
            "[??x]"
        ])),
        ""
    );
    assert_eq!(
        failing(&open_all(&["([!x] [!y])", "<flow>[??x] [??y]</flow>"])),
        ""
    );
}

#[test]
fn an_operation_that_the_partner_lacks_is_not_supplied_by_the_environment() {
    assert_eq!(
        failing(&open_all(&["([!x] [?y])", "[??x]"])),
        "completes no-dead-activities"
    );
    assert_eq!(
        failing(&open_all(&["([!x] [!y])", "[??x]"])),
        "messages-delivered"
    );
}

const LINKED: &str =
    "<flow suppressJoinFailure='yes'>{l m} [A >l?] <scope>[B <l >m]</scope> [C <m] [D]</flow>";

fn tasks(document: &Document) -> Language {
    Language::of_net(&document.net, |label| {
        shown(&document.net, label).map(|it| document.net.elements[it].title().to_owned())
    })
}

fn reopened(xml: &str) -> Document {
    try_open(&[("out.bpmn", xml)], Options::default()).unwrap()
}

#[test]
fn rules_name_activities_and_faults() {
    let verdict = |body, rule| open(body).rules().check(rule).unwrap().verdict;
    assert_eq!(verdict(LINKED, "[] (B -> <> C)"), Verdict::Holds);
    assert_eq!(verdict(LINKED, "[] (A -> <> C)"), Verdict::Violated);
    assert_eq!(
        verdict("<flow>{l} [A >l?] [B <l]</flow>", "[] !joinFailure"),
        Verdict::Violated
    );
}

#[test]
fn exported_and_unfolded_bpmn_has_the_runs_of_the_process() {
    let compensating = "<faultHandlers><catchAll><compensate name='U'/></catchAll></faultHandlers>\
        <flow><scope><compensationHandler>[X]</compensationHandler>[A]</scope> ([D] [^f])</flow>";
    for body in [
        LINKED,
        compensating,
        "<flow>[A] [D]</flow>",
        "<flow>{l m} <scope>[A <l >m]</scope> [B <m >l] [D]</flow>",
    ] {
        let document = open(body);
        let colored = document
            .colors(Some("[true* . \"D\" . true* . \"A\"] false"))
            .unwrap();
        for xml in [
            document.exporter().bpmn().unwrap(),
            colored.unfolded().unwrap().xml,
        ] {
            assert_eq!(
                tasks(&document).difference(&tasks(&reopened(&xml)), &[false, true]),
                None,
                "{body}"
            );
        }
    }
}

#[test]
fn a_picture_that_lacks_the_rules_of_its_process_gets_no_verdict() {
    let is_runnable = |body| {
        reopened(&open(body).exporter().drawing(0).unwrap())
            .unsupported()
            .is_none()
    };
    assert!(!is_runnable(LINKED) && is_runnable("([A] [B])"));
}
