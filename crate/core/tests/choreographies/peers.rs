//! The peers as a collaboration, and collaborations that someone drew.

use crate::naive::{Graph, compose, peers_of};
use crate::twins::random_choreography;
use crate::*;
use faultline_core::api::Network;
use faultline_core::api::choreography::Notion;
use faultline_core::api::compare::{Comparison, Criteria, Side};
use faultline_core::lts::AutDialect;

fn peers(session: &Session) -> Session {
    let collaboration = open_text(&session.peers_bpmn(&Setting::default(), &Budget::default()).unwrap());
    collaboration.under(Options { network: Network::Inbox, ..Options::default() }).unwrap()
}

fn conformance(choreography: &Session, collaboration: &Session, notion: Notion) -> Comparison {
    let setting = Setting { notion, ..Setting::default() };
    choreography.conformance(collaboration, &setting, &Criteria::default(), &Budget::default()).unwrap().0
}

#[test]
fn the_peers_of_e_booking_are_a_sound_collaboration_that_shows_the_fault() {
    let [first, revised] = [E_BOOKING, E_BOOKING_REVISED].map(open_text);
    let collaboration = peers(&first);
    assert!(
        collaboration.model.has_diagram && collaboration.model.pools.len() == 4 && collaboration.problems.is_empty()
    );
    assert!(collaboration.check(&Budget::default()).checks.values().all(|check| check.verdict == Verdict::Holds));
    let found = conformance(&first, &collaboration, Notion::Same);
    assert_eq!((found.side, found.actions), (Some(Side::New), realize(&first)["async"].events.clone()));
    assert_eq!(conformance(&revised, &collaboration, Notion::Same).outcome.verdict, Verdict::Holds);
}

#[test]
fn the_saved_peers_conform_exactly_if_the_choreography_is_realizable() {
    let mut compared = 0;
    for seed in seeds(60) {
        let notation = random_choreography(seed);
        let session = open(&notation);
        let Some(whole) = Graph::of_events(&session, 200) else { continue };
        let Some(mailed) = compose(&peers_of(&whole), 3, 300).filter(|it| !it.was_blocked && it.graph.moves.len() > 1)
        else {
            continue;
        };
        let expected = if mailed.graph.is_within(&whole.determinized()) { Verdict::Holds } else { Verdict::Violated };
        let found = conformance(&session, &peers(&session), Notion::Same).outcome;
        assert_eq!(found.verdict, expected, "{notation}\n{}", found.message);
        compared += 1;
    }
    assert!(compared > 15, "{compared}");
}

#[test]
fn a_drawn_collaboration_may_do_less_or_more_than_its_choreography() {
    let deal = open("start:s > a.b.ask > xor:x > b.a.yes > end:e  x > b.a.no > e");
    let asker = "pool:a { start:s > send:ask > race:r > receive:Yes > end:e  r > receive:No > e }";
    let verdicts = |answerer: &str| {
        let collaboration = process(&format!("{asker} pool:b {{ start:t > receive:Ask > {answerer} ask ~> Ask"));
        let notions = [Notion::Same, Notion::NoMore, Notion::NoLess];
        notions.map(|notion| conformance(&deal, &collaboration, notion).outcome.verdict == Verdict::Holds)
    };
    assert_eq!(verdicts("xor:x > send:yes  x > send:no } yes ~> Yes  no ~> No"), [true, true, true]);
    assert_eq!(verdicts("send:yes  send:no } yes ~> Yes  no ~> No"), [false, true, false]);
    assert_eq!(verdicts("or:x > send:yes  x > send:no } yes ~> Yes  no ~> No"), [false, false, true]);
}

#[test]
fn a_process_without_messages_is_no_collaboration() {
    let refusal =
        open("a.b.x").conformance(&process("A"), &Setting::default(), &Criteria::default(), &Budget::default());
    assert!(refusal.unwrap_err().message.contains("no collaboration"));
}

#[test]
fn the_minimal_automaton_of_e_booking_follows_its_drawing() {
    let expected = "des (0, 8, 7)\n(0, \"cl_bs_connect\", 1)\n(1, \"cl_bs_request\", 2)\n(2, \"bs_cl_reply\", 3)\n\
        (3, \"cl_bs_request\", 2)\n(3, \"cl_bs_abort\", 4)\n(3, \"cl_bs_book\", 5)\n(5, \"cl_bk_pay\", 6)\n(6, \"bs_db_store\", 4)\n";
    let (session, budget) = (open_text(E_BOOKING), Budget::default());
    let minimal = Graph::of_aut(&session.minimal_aut(&Setting::default(), None, AutDialect::Cadp, &budget).unwrap());
    assert!(minimal.moves.len() == 7 && minimal.has_traces_of(&Graph::of_aut(expected)));
    assert!(Graph::of_aut(&session.aut(&budget).unwrap()).has_traces_of(&minimal));
    assert!(
        session
            .minimal_aut(&Setting::default(), Some("bank"), AutDialect::Cadp, &budget)
            .unwrap_err()
            .message
            .contains("\"bk\"")
    );
}
