//! The peers as a collaboration, and collaborations that someone drew.

use crate::naive::{Graph, compose, peers_of};
use crate::twins::random_choreography;
use crate::*;
use faultline_api::Network;
use faultline_api::choreography::TraceRelation;
use faultline_api::compare::{self, Comparison, Criteria, Side};
use faultline_api::export::ExportFormat;
use faultline_check::analysis::Outcome;
use faultline_export::aut::AutDialect;

/// As a host opens the saved file.
fn peers(document: &Document) -> Document {
    let text = document
        .choreography(&ChoreographyQuery::default())
        .and_then(|study| study.peers_bpmn())
        .unwrap();
    let source = Source {
        name: "peers.bpmn".to_owned(),
        bytes: text.into(),
    };
    let options = faultline_api::OptionChoice::default()
        .for_source(&source)
        .unwrap();
    assert!(options.network == Network::Inbox || source.bytes.windows(4).all(|it| it != b"Pool"));
    Document::open(&[source], options, &Default::default()).unwrap()
}

/// The written peers have the verdicts of the judged ones. Only rendezvous, which they do not run
/// under, may differ.
pub fn assert_peers_are_as_judged(document: &Document, name: &str) {
    let first = document
        .choreography(&ChoreographyQuery::default())
        .map(|study| study.projections())
        .unwrap()
        .remove(0);
    let (setting, mut budget) = (
        ChoreographyQuery {
            choreography: Some(first.id),
            ..ChoreographyQuery::default()
        },
        Budget::default(),
    );
    budget.bytes = 16 << 20;
    let (judged, written) = (
        document
            .with_budget(&budget)
            .choreography(&setting)
            .map(|study| study.realize())
            .unwrap(),
        peers(document),
    );
    let compare::Conformance {
        comparison: conforms,
        own_checks: own,
    } = compare::conformance(
        &document.with_budget(&budget),
        &written.with_budget(&budget),
        &setting,
        &Criteria::default(),
    )
    .unwrap();
    assert_eq!(
        conforms.outcome.verdict, judged["async"].outcome.verdict,
        "{name}: {}",
        conforms.outcome.message
    );
    assert!(
        written.problems.is_empty() || first.peers.is_empty(),
        "{name}: {:?}",
        written.problems
    );
    let is_faulty = |check: &str| {
        let outcome = &judged[check].outcome;
        outcome.verdict == Verdict::Violated && !outcome.message.starts_with("Without mailboxes")
    };
    let verdicts = ["no-deadlock", "no-orphans"]
        .map(|name| (name, &own[name]))
        .map(|(_, outcome)| outcome.verdict);
    if is_faulty("no-deadlock") || is_faulty("no-orphans") {
        assert_ne!(verdicts, [Verdict::Holds; 2], "{name}");
    } else if document.with_budget(&budget).checks().standard().checks["completes"].verdict
        == Verdict::Holds
    {
        let is_too_large = |outcome: &Outcome| {
            written.net.transitions.len() > 300 && outcome.verdict == Verdict::Unknown
        };
        assert!(
            own.iter()
                .all(|(_, it)| it.verdict == Verdict::Holds || is_too_large(it)),
            "{name}: {own:?}"
        );
    }
}

fn conformance(
    choreography: &Document,
    collaboration: &Document,
    notion: TraceRelation,
) -> Comparison {
    let setting = ChoreographyQuery {
        notion,
        ..ChoreographyQuery::default()
    };
    compare::conformance(choreography, collaboration, &setting, &Criteria::default())
        .unwrap()
        .comparison
}

#[test]
fn the_peers_of_e_booking_are_a_sound_collaboration_that_shows_the_fault() {
    let [first, revised] = [E_BOOKING, E_BOOKING_REVISED].map(open_text);
    let collaboration = peers(&first);
    assert!(
        collaboration.model.has_diagram
            && collaboration.model.pools.len() == 4
            && collaboration.problems.is_empty()
    );
    assert!(
        collaboration
            .checks()
            .standard()
            .checks
            .values()
            .all(|check| check.verdict == Verdict::Holds)
    );
    let found = conformance(&first, &collaboration, TraceRelation::Same);
    assert_eq!(
        (found.side, found.actions),
        (Some(Side::New), realize(&first)["async"].events.clone())
    );
    assert_eq!(
        conformance(&revised, &collaboration, TraceRelation::Same)
            .outcome
            .verdict,
        Verdict::Holds
    );
}

/// The naive graph of a choreography, and whether its peers keep to it. `None` if it is too large,
/// sends nothing, or fills a mailbox.
fn naive_realizability(document: &Document) -> Option<(Graph, bool)> {
    let whole = Graph::of_events(document, 200)?;
    let mailed = compose(&peers_of(&whole), 3, 300)?;
    if mailed.was_blocked || mailed.graph.moves.len() <= 1 {
        return None;
    }
    let is_realizable = mailed.graph.is_within(&whole.determinized());
    Some((whole, is_realizable))
}

fn listed_and_random(count: u64) -> impl Iterator<Item = String> {
    let listed = LISTED.into_iter().map(|(notation, _)| notation.to_owned());
    listed.chain(seeds(count).map(random_choreography))
}

#[test]
fn the_naive_composition_decides_the_listed_choreographies() {
    for (notation, expected) in LISTED {
        let (_, is_realizable) = naive_realizability(&open(notation)).unwrap();
        assert_eq!(is_realizable, expected, "{notation}");
    }
}

#[test]
fn the_saved_peers_conform_exactly_if_the_choreography_is_realizable() {
    for notation in listed_and_random(60) {
        let document = open(&notation);
        let Some((whole, is_realizable)) = naive_realizability(&document) else {
            continue;
        };
        let expected = if is_realizable {
            Verdict::Holds
        } else {
            Verdict::Violated
        };
        let found = conformance(&document, &peers(&document), TraceRelation::Same).outcome;
        assert_eq!(found.verdict, expected, "{notation}\n{}", found.message);
        // Any renaming rules out the proof from the pools, and leaves the search of all of them
        // together.
        let event = whole
            .moves
            .iter()
            .flatten()
            .map(|(event, _)| event.clone())
            .find(|event| !event.is_empty())
            .unwrap();
        let criteria = Criteria {
            rename: vec![(event.clone(), event)],
            ..Criteria::default()
        };
        let searched = compare::conformance(
            &document,
            &peers(&document),
            &ChoreographyQuery::default(),
            &criteria,
        );
        assert_eq!(
            searched.unwrap().comparison.outcome.verdict,
            expected,
            "{notation}"
        );
    }
}

#[test]
fn the_saved_peers_get_stuck_exactly_if_the_judged_ones_do() {
    for notation in listed_and_random(150) {
        let document = open(&notation);
        if naive_realizability(&document).is_some() {
            assert_peers_are_as_judged(&document, &notation);
        }
    }
}

#[test]
fn a_peer_that_may_get_another_message_does_not_leave_early() {
    let document = open("start:s > a.b.order > xor:x > end:e  x > a.b.change > b.a.confirm > e");
    assert_eq!(failing(&realize(&document)), "");
    assert!(
        peers(&document)
            .checks()
            .standard()
            .checks
            .values()
            .all(|it| it.verdict == Verdict::Holds)
    );
}

#[test]
fn peers_that_were_edited_are_not_taken_for_the_judged_ones() {
    let document = open("start:s > a.b.ask > xor:x > b.a.yes > end:e  x > b.a.no > e");
    let text = document
        .choreography(&ChoreographyQuery::default())
        .and_then(|study| study.peers_bpmn())
        .unwrap();
    let edits = [
        (
            "sourceRef=\"b_Send_no\" targetRef=\"b_endEvent\"",
            "sourceRef=\"b_Send_no\" targetRef=\"b_Send_yes\"",
        ),
        ("targetRef=\"b_Send_no\"", "targetRef=\"b_Send_yes\""),
    ];
    for (from, to) in edits {
        assert!(text.contains(from), "{text}");
        let edited = open_text(&text.replace(from, to)).under(Options {
            network: Network::Inbox,
            ..Options::default()
        });
        assert_eq!(
            conformance(&document, &edited.unwrap(), TraceRelation::Same)
                .outcome
                .verdict,
            Verdict::Violated
        );
    }
}

#[test]
fn a_message_to_oneself_and_an_endless_sender_conform() {
    for notation in [
        "start:s > a.a.think > a.b.tell > end:e",
        "start:s > xor:m > a.b.tick > xor:x > m  x > end:e",
    ] {
        assert_peers_are_as_judged(&open(notation), notation);
    }
}

#[test]
fn a_sequence_that_only_the_bound_takes_away_is_no_difference() {
    let ticks =
        open("start:s > a.b.tick_1 > a.b.tick_2 > a.b.tick_3 > a.b.tick_4 > a.b.go > end:e");
    let pools = process(
        "pool:a { start:s > send:tick(mi=4,seq) > send:go } pool:b { start:t > receive:Go > receive:Tick(mi=4,seq) }
         tick ~> Tick  go ~> Go",
    );
    let verdict = |bound| {
        let setting = ChoreographyQuery {
            notion: TraceRelation::NoLess,
            ..bounded(bound)
        };
        compare::conformance(&ticks, &pools, &setting, &Criteria::default())
            .unwrap()
            .comparison
            .outcome
            .verdict
    };
    assert_eq!([verdict(3), verdict(4)], [Verdict::Unknown, Verdict::Holds]);
}

#[test]
fn a_drawn_collaboration_may_do_less_or_more_than_its_choreography() {
    let deal = open("start:s > a.b.ask > xor:x > b.a.yes > end:e  x > b.a.no > e");
    let asker = "pool:a { start:s > send:ask > race:r > receive:Yes > end:e  r > receive:No > e }";
    let verdicts = |answerer: &str| {
        let collaboration = process(&format!(
            "{asker} pool:b {{ start:t > receive:Ask > {answerer} ask ~> Ask"
        ));
        let notions = [
            TraceRelation::Same,
            TraceRelation::NoMore,
            TraceRelation::NoLess,
        ];
        notions.map(|notion| {
            conformance(&deal, &collaboration, notion).outcome.verdict == Verdict::Holds
        })
    };
    assert_eq!(
        verdicts("xor:x > send:yes  x > send:no } yes ~> Yes  no ~> No"),
        [true, true, true]
    );
    assert_eq!(
        verdicts("send:yes  send:no } yes ~> Yes  no ~> No"),
        [false, true, false]
    );
    assert_eq!(
        verdicts("or:x > send:yes  x > send:no } yes ~> Yes  no ~> No"),
        [false, false, true]
    );
}

#[test]
fn a_process_without_messages_is_no_collaboration() {
    let refusal = compare::conformance(
        &open("a.b.x"),
        &process("A"),
        &ChoreographyQuery::default(),
        &Criteria::default(),
    );
    assert!(refusal.unwrap_err().message.contains("no collaboration"));
}

#[test]
fn the_minimal_automaton_of_e_booking_follows_its_drawing() {
    let expected = "des (0, 8, 7)\n(0, \"cl_bs_connect\", 1)\n(1, \"cl_bs_request\", 2)\n(2, \"bs_cl_reply\", 3)\n\
        (3, \"cl_bs_request\", 2)\n(3, \"cl_bs_abort\", 4)\n(3, \"cl_bs_book\", 5)\n(5, \"cl_bk_pay\", 6)\n(6, \"bs_db_store\", 4)\n";
    let (document, budget) = (open_text(E_BOOKING), Budget::default());
    let minimal = Graph::of_aut(
        &document
            .with_budget(&budget)
            .exporter()
            .minimal_aut(&ChoreographyQuery::default(), None, AutDialect::Cadp)
            .unwrap(),
    );
    assert!(minimal.moves.len() == 7 && minimal.has_traces_of(&Graph::of_aut(expected)));
    assert!(
        Graph::of_aut(
            &document
                .with_budget(&budget)
                .exporter()
                .write(ExportFormat::Aut)
                .unwrap()
        )
        .has_traces_of(&minimal)
    );
    assert!(
        document
            .with_budget(&budget)
            .exporter()
            .minimal_aut(
                &ChoreographyQuery::default(),
                Some("bank"),
                AutDialect::Cadp
            )
            .unwrap_err()
            .message
            .contains("\"bk\"")
    );
}
