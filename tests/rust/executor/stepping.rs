use crate::*;
use faultline_api::stepper::{Decision, UserAction};
use faultline_executor::Status::{Active, Disabled, Enabled, Ready};
use faultline_executor::{Ending, Halt, Status};
use faultline_models::shapes;

fn statuses<const N: usize>(notation: &str, clicks: &str, ids: [&str; N]) -> [Status; N] {
    let document = open(notation);
    ids.map(|id| {
        document
            .stepper()
            .inspect(&code(&document, clicks), &[], id)
            .unwrap()
            .status
    })
}

/// Enables (`+id`) and disables (`-id`) flows after the clicks. Returns where the tokens are, or
/// the first refusal.
fn decide(notation: &str, clicks: &str, actions: &str) -> Result<Vec<String>, String> {
    let document = open(notation);
    let (mut run, mut decisions, mut held) = (code(&document, clicks), Vec::new(), Vec::new());
    for action in actions.split(' ') {
        let action = UserAction::Decide(Decision {
            element: action[1..].into(),
            enable: action.starts_with('+'),
        });
        let acted = document
            .stepper()
            .act(&run, &decisions, &action, &[])
            .map_err(|error| error.message)?;
        run.extend(acted.steps.into_iter().flat_map(|step| step.code));
        (decisions, held) = (
            acted.view.decisions,
            acted
                .view
                .holdings
                .into_iter()
                .map(|it| it.element)
                .collect(),
        );
    }
    held.sort();
    Ok(held)
}

#[test]
fn elements_are_done_or_can_go_or_wait_or_are_untouched() {
    assert_eq!(
        statuses(ORDER, "s p Pack", ["Pack", "p-Pack", "Pack-j", "j"]),
        [Enabled, Enabled, Ready, Ready]
    );
    assert_eq!(
        statuses(ORDER, "s p Pack", ["x", "x-Book", "Book"]),
        [Active, Active, Status::None]
    );
    assert_eq!(
        statuses(ORDER, "s p x-Book", ["x-Book", "x-Remind"]),
        [Ready, Disabled]
    );
}

#[test]
fn a_message_is_ready_in_transit_and_enabled_once_received() {
    assert_eq!(statuses(TRIP, "s", ["Ask-Asked"]), [Active]);
    assert_eq!(
        statuses(TRIP, "s Ask", ["Ask-Asked", "Wait"]),
        [Ready, Ready]
    );
    assert_eq!(statuses(TRIP, "s Ask Asked", ["Ask-Asked"]), [Enabled]);
}

#[test]
fn the_loser_of_a_race_and_interrupted_work_are_disabled() {
    let race = "start:s > race:g > catch:A(timer) > end:e  g > catch:B(timer) > e";
    assert_eq!(
        statuses(race, "s A", ["g", "g-A", "A", "g-B", "B"]),
        [Enabled, Enabled, Enabled, Disabled, Disabled]
    );
    let late =
        "start:s > sub:Work { start:i > A > end:o } > end:e  boundary:late(timer,on=Work) > e";
    assert_eq!(
        statuses(late, "s Work i late", ["Work", "i-A", "late"]),
        [Disabled, Disabled, Enabled]
    );
}

#[test]
fn the_history_has_every_round_of_a_loop() {
    let document = open("start:s > xor:m > A > xor:x > end:e  x > m");
    let history = document
        .stepper()
        .inspect(&code(&document, "s m A x-m m A"), &[], "A")
        .unwrap()
        .history;
    let history: Vec<_> = history
        .iter()
        .map(|change| (change.step, change.status))
        .collect();
    assert_eq!(
        history,
        [
            (0, Status::None),
            (2, Active),
            (3, Enabled),
            (5, Active),
            (6, Enabled)
        ]
    );
}

#[test]
fn an_inclusive_split_fires_when_its_last_flow_is_decided() {
    assert_eq!(
        decide(TRIP, "s Ask Asked", "+o-Flight -o-Hotel").unwrap(),
        ["Ask-Wait", "Asked-o"]
    );
    assert_eq!(
        decide(TRIP, "s Ask Asked", "+o-Flight -o-Hotel +o-Car").unwrap(),
        ["Ask-Wait", "o-Car", "o-Flight"]
    );
    let refusal = decide(TRIP, "s Ask Asked", "-o-Flight -o-Hotel -o-Car").unwrap_err();
    assert!(
        refusal.contains("at least one flow must be taken"),
        "{refusal}"
    );
}

#[test]
fn the_default_flow_is_taken_alone() {
    let model = "start:s > or:o > A  o > B  o /> C";
    assert_eq!(decide(model, "s", "-o-A -o-B").unwrap(), ["o-C"]);
    assert_eq!(decide(model, "s", "+o-C").unwrap(), ["o-C"]);
    assert!(
        decide(model, "s", "+o-A +o-C")
            .unwrap_err()
            .contains("only when no other flow is")
    );
}

#[test]
fn an_exclusive_gateway_takes_the_flow_that_is_enabled_or_the_last_one_left() {
    let model = "start:s > xor:x > A  x > B  x > C";
    assert_eq!(decide(model, "s", "+x-B").unwrap(), ["x-B"]);
    assert_eq!(decide(model, "s", "-x-B").unwrap(), ["s-x"]);
    assert_eq!(decide(model, "s", "-x-B -x-A").unwrap(), ["x-C"]);
    assert!(
        decide(model, "s", "+s-x")
            .unwrap_err()
            .contains("leads to a choice")
    );
}

#[test]
fn decisions_do_not_outlast_the_step_that_they_settle() {
    let model = "start:s > xor:m > or:o > A > m  o > B";
    assert_eq!(
        decide(model, "s m", "+o-A -o-B +o-A +A-m +o-B").unwrap(),
        ["m-o"]
    );
}

#[test]
fn a_disabled_message_is_not_received_until_it_is_enabled() {
    assert!(
        decide(TRIP, "s Ask", "-Ask-Asked -Ask-Asked")
            .unwrap_err()
            .contains("not on offer")
    );
    assert_eq!(
        decide(TRIP, "s Ask", "-Ask-Asked +Ask-Asked").unwrap(),
        ["Ask-Wait", "Asked-o"]
    );
}

#[test]
fn a_split_of_fifty_branches_is_one_move_and_can_be_run_at_random() {
    let document = open(&shapes::branches("or", 50, 1));
    let executor = document.executor();
    let mut cursor = executor.start();
    assert_eq!(
        cursor.run(&mut Decisions::default(), None, &[], 100),
        Ok(Halt::Choice)
    );
    assert_eq!(
        cursor
            .moves(&Decisions::default())
            .iter()
            .map(|it| it.branches.len())
            .collect::<Vec<_>>(),
        [50]
    );
    assert_eq!(
        cursor.run(&mut Decisions::default(), Some(7), &[], 100),
        Ok(Halt::End)
    );
    assert_eq!(cursor.ending(), Ending::Finished);
}

fn run_on(notation: &str, breakpoints: &[&str]) -> (Halt, Vec<String>) {
    let document = open(notation);
    let executor = document.executor();
    let (mut cursor, breakpoints) = (
        executor.start(),
        Vec::from_iter(breakpoints.iter().map(|id| executor.find(id).unwrap())),
    );
    (
        cursor
            .run(&mut Decisions::default(), None, &breakpoints, 100)
            .unwrap(),
        tokens(&cursor),
    )
}

#[test]
fn running_on_does_all_that_needs_no_decision() {
    assert_eq!(
        run_on(ORDER, &[]),
        (Halt::Choice, vec!["Pack-j".into(), "p-x".into()])
    );
    assert_eq!(
        run_on("start:s > catch:t(timer) > end:e", &[]),
        (Halt::Choice, vec!["s-t".into()])
    );
    assert_eq!(run_on("start:s > A > end:e", &[]), (Halt::End, vec![]));
}

#[test]
fn an_endless_loop_stops_at_the_limit_and_does_not_starve_another_branch() {
    let (halt, held) = run_on("start:s > and:p > xor:m > A > m  p > B > C > end:e", &[]);
    assert_eq!((halt, held.len()), (Halt::Limit, 1));
}

#[test]
fn a_run_pauses_before_a_node_and_on_a_flow() {
    let model = "start:s > A > B > end:e";
    assert_eq!(
        run_on(model, &["B"]),
        (Halt::Breakpoint("B".into()), vec!["A-B".into()])
    );
    assert_eq!(
        run_on(model, &["B-e"]),
        (Halt::Breakpoint("B-e".into()), vec!["B-e".into()])
    );
}

#[test]
fn a_run_pauses_at_each_token_on_a_flow_and_before_a_start_event() {
    let document = open("start:s > and:p > A > xor:m > and:j > end:e  p > B > m  Never > j");
    let act = |clicks, action, at: &str| {
        document
            .stepper()
            .act(&code(&document, clicks), &[], &action, &[at.to_owned()])
            .unwrap()
    };
    let second = act(
        "s p A m",
        UserAction::Run {
            seed: None,
            limit: 100,
        },
        "m-j",
    );
    assert_eq!(
        (second.halt, second.view.holdings[0].count),
        (Some(Halt::Breakpoint("m-j".into())), 2)
    );
    assert_eq!(
        act("", UserAction::Begin, "s").halt,
        Some(Halt::Breakpoint("s".into()))
    );
    assert_eq!(act("", UserAction::Begin, "A").halt, None);
}

#[test]
fn running_on_waits_at_the_last_chance_of_an_event() {
    for event in ["timer", "timer,ni", "error"] {
        let model = format!("start:s > Work > end:e  boundary:b({event},on=Work) > end:f");
        assert_eq!(
            run_on(&model, &[]),
            (Halt::Choice, vec!["Work".into()]),
            "{event}"
        );
    }
    let scope = "start:s > sub:S { start:i > A > end:o } > end:e  boundary:b(timer,on=S) > e";
    assert_eq!(
        run_on(scope, &[]),
        (Halt::Choice, vec!["A-o".into(), "S".into()])
    );
    let handler = "start:s > A > end:e  handler:H { start:t(timer) > B }";
    assert_eq!(run_on(handler, &[]), (Halt::Choice, vec!["A-e".into()]));
    let told = "pool:P { start:s(message) > Work > end:e  boundary:b(message,on=Work) > e } pool:Q { Tell }
        Tell ~> s  Tell ~> b";
    assert_eq!(
        run_on(told, &[]),
        (Halt::Choice, vec!["Tell-b".into(), "Work".into()])
    );
}

#[test]
fn the_end_of_a_run_says_what_waits_or_was_never_received() {
    let document = open(ORDER);
    let end = document
        .stepper()
        .view(&code(&document, "s p Pack x-Remind Remind r"))
        .unwrap()
        .end
        .unwrap();
    assert_eq!(
        (end.ending, end.elements),
        (Ending::Stuck, vec!["j".to_owned()])
    );
    assert!(end.message.contains("\"Book\""), "{}", end.message);

    let document = open("pool:P { start:s > A } pool:Q { start:t > xor:x > B  x > C }  A ~> B");
    let end = document
        .stepper()
        .view(&code(&document, "s A t x-C C"))
        .unwrap()
        .end
        .unwrap();
    assert_eq!(
        (end.ending, end.elements),
        (Ending::Finished, vec!["A-B".to_owned()])
    );
}

#[test]
fn a_move_names_its_instance_only_where_there_are_several() {
    let texts = |notation: &str, clicks: &str| {
        let document = open(notation);
        Vec::from_iter(
            document
                .stepper()
                .view(&code(&document, clicks))
                .unwrap()
                .moves
                .into_iter()
                .map(|found| found.text),
        )
    };
    assert_eq!(
        texts("call:C(calls=P)  process:P { A }", "C"),
        ["\"A\" is done"]
    );
    assert_eq!(
        texts("call:C(calls=P) > call:D(calls=P)  process:P { A }", "C"),
        ["\"A\" is done (in \"C\")"]
    );
    assert_eq!(
        texts("sub:S(mi=2) { A }", "S"),
        ["\"A\" is done", "\"A\" is done (instance 2 of \"S\")"]
    );
}

#[test]
fn numbers_that_are_no_run_of_the_model_are_refused() {
    let document = open(ORDER);
    for run in [
        &[9999, 0][..],
        &[0],
        &[0, 5, 1],
        &[0, 1, 3],
        &code(&document, "s p")[2..],
    ] {
        assert!(document.stepper().view(run).is_err(), "{run:?}");
    }
}
