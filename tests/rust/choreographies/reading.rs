//! What the elements of a choreography mean, and that the rest of Faultline works on them.

use crate::naive::Graph;
use crate::*;
use faultline_check::analysis::Color;
use std::collections::BTreeSet;

/// The messages of each finished run of up to four, sorted and separated by `|`.
fn runs_of(document: &Document) -> String {
    let graph = Graph::of_events(document, 1_000).unwrap().determinized();
    let (mut open, mut finished) = (vec![(0, Vec::new())], BTreeSet::new());
    while let Some((state, run)) = open.pop() {
        finished.extend(graph.is_final[state].then(|| run.join(" ")));
        let moves = graph.moves[state].iter().filter(|_| run.len() < 4);
        open.extend(
            moves.map(|(name, to)| (*to, [&run[..], &[name.replace("a_b_", "")]].concat())),
        );
    }
    Vec::from_iter(finished).join(" | ")
}

fn runs(notation: &str) -> String {
    runs_of(&open(notation))
}

fn verdict_on(document: &Document, rule: &str) -> Verdict {
    document.checks().all(Some(rule)).unwrap().checks["property"].verdict
}

#[test]
fn a_two_way_task_is_the_request_and_then_the_reply() {
    assert_eq!(runs("a.b.x.y"), "x b_a_y");
    assert_eq!(
        runs("and:g > a.b.x.y  g > a.b.z"),
        "x b_a_y z | x z b_a_y | z x b_a_y"
    );
}

#[test]
fn each_loop_type_repeats_its_task() {
    assert_eq!(runs("a.b.x(repeat=Standard)"), "x | x x | x x x | x x x x");
    assert_eq!(
        runs("a.b.x.y(repeat=Standard)"),
        "x b_a_y | x b_a_y x b_a_y"
    );
    assert_eq!(
        runs("a.b.x.y(repeat=MultiInstanceSequential)"),
        "x b_a_y | x b_a_y x b_a_y"
    );
    assert_eq!(
        runs("a.b.x.y(repeat=MultiInstanceParallel)"),
        "x b_a_y | x b_a_y x b_a_y | x x b_a_y b_a_y"
    );
}

#[test]
fn gateways_events_and_scopes_work_as_in_a_process() {
    assert_eq!(
        runs("start:s > or:g > a.b.x > or:j > a.b.z  g > a.b.y > j"),
        "x y z | x z | y x z | y z"
    );
    assert_eq!(
        runs("start:s > race:g > a.b.x  g > catch:t(timer) > a.b.y"),
        "x | y"
    );
    assert_eq!(
        runs("start:s > and:g > a.b.x > end:e(terminate)  g > a.b.y"),
        "x | x y | y x"
    );
    assert_eq!(runs("start:s > sub:S { a.b.x > a.b.y } > a.b.z"), "x y z");
    assert_eq!(
        runs("process:P { start:s > call:C(calls=Q) > a.b.y } process:Q { a.b.x }"),
        "x y"
    );
}

#[test]
fn a_call_casts_its_own_participants_in_the_roles_of_the_called() {
    let text =
        choreography("process:P { start:s > call:C(calls=Q) > a.b.y } process:Q { buyer.b.x }");
    let cast = "<participantAssociation><innerParticipantRef>buyer</innerParticipantRef>\
                <outerParticipantRef>a</outerParticipantRef></participantAssociation></callChoreography>";
    assert_eq!(
        runs_of(&open_text(&text.replace("</callChoreography>", cast))),
        "x y"
    );
}

#[test]
fn files_as_other_editors_save_them_mean_the_same() {
    let text = choreography("a.b.x > c.b.y");
    let without_flows = text.replace("messageFlowRef", "documentation");
    let with_hashes = text
        .replace("Ref>a<", "Ref>#a<")
        .replace("sourceRef=\"a\"", "sourceRef=\"#a\"");
    for text in [&without_flows, &with_hashes] {
        assert_eq!(runs_of(&open_text(text)), "x c_b_y");
    }
    let one_peer = open_text(&text.replace("id=\"c\" name=\"c\"", "id=\"c\" name=\"a\""));
    assert_eq!(
        (runs_of(&one_peer), failing(&realize(&one_peer))),
        ("x y".to_owned(), String::new())
    );
}

#[test]
fn a_task_without_a_partner_is_a_problem() {
    let text = choreography("a.b.x")
        .replace("messageFlowRef", "documentation")
        .replace("Ref>b<", "Ref>nobody<");
    assert_eq!(open_text(&text).problems[0].element, "a.b.x");
}

#[test]
fn rules_name_events_as_the_paper_does() {
    let document = open_text(E_BOOKING);
    let paper = "[ (not 'CL_BS_REQUEST')* . ('CL_BS_BOOK' or 'CL_BS_ABORT') ] false";
    assert_eq!(verdict_on(&document, paper), Verdict::Holds);
    assert_eq!(
        verdict_on(&document, "[] (CL_BS_REQUEST -> X BS_CL_REPLY)"),
        Verdict::Holds
    );
    let unpaid = "[ (not CL_BK_PAY)* . BS_DB_STORE ] false";
    assert_eq!(verdict_on(&document, unpaid), Verdict::Holds);
    assert_eq!(
        verdict_on(&open_text(E_BOOKING_REVISED), unpaid),
        Verdict::Violated
    );
}

#[test]
fn the_unfolding_of_a_choreography_is_a_choreography_with_the_same_messages() {
    let document = open_text(E_BOOKING_REVISED);
    for rule in [
        "[ (not CL_BK_PAY)* . BS_DB_STORE ] false",
        "[ (not \"Pay\")* . \"Store the booking\" ] false",
    ] {
        let mut colored = document.colors(Some(rule)).unwrap();
        assert_eq!(colored.report().start, Some(Color::Neutral));
        let unfolded = open_text(&colored.unfolded().unwrap().xml);
        let [before, after] = [&document, &unfolded].map(|it| Graph::of_events(it, 1_000).unwrap());
        assert!(unfolded.problems.is_empty() && before.has_traces_of(&after));
    }
}

#[test]
fn a_file_without_a_diagram_gets_one_with_a_band_for_each_participant() {
    let drawn = open("start:s > a.b.x.y > b.c.z > end:e")
        .exporter()
        .bpmn()
        .unwrap();
    assert_eq!(
        drawn
            .matches("participantBandKind=\"top_initiating\"")
            .count(),
        2
    );
    assert_eq!(
        drawn
            .matches("participantBandKind=\"bottom_non_initiating\"")
            .count(),
        2
    );
    assert_eq!(drawn.matches("isMessageVisible=\"true\"").count(), 3);
}

#[test]
fn a_collapsed_sub_choreography_keeps_its_participants_when_it_is_written() {
    let members =
        "<participantRef>a</participantRef><participantRef>b</participantRef></subChoreography>";
    let text = choreography(
        "start:s > xor:x > a.b.pay > sub:Talk { } > xor:y > a.b.ship > end:e  x > Talk  y > e",
    )
    .replace(
        "<subChoreography",
        "<subChoreography initiatingParticipantRef=\"b\"",
    )
    .replace("</subChoreography>", members);
    let document = open_text(&text);
    let colored = document
        .colors(Some("\"ship\" happens only after \"pay\""))
        .unwrap();
    let xml = colored.unfolded().unwrap().xml;
    let written = Vec::from_iter(
        xml.split("<subChoreography")
            .skip(1)
            .map(|it| it.split("</subChoreography").next().unwrap()),
    );
    assert!(!written.is_empty(), "{xml}");
    for part in written {
        assert!(
            part.contains("initiatingParticipantRef=\"Participant_b\""),
            "{part}"
        );
        assert_eq!(part.matches("<participantRef>").count(), 2, "{part}");
    }
}
