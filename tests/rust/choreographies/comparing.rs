//! Two versions of a process.

use crate::*;
use faultline_api::compare::{Comparison, Criteria, Mode, Side};
use faultline_models::shapes::branches;

const MODES: [Mode; 6] = [
    Mode::Conservative,
    Mode::Inclusive,
    Mode::Exclusive,
    Mode::Traces,
    Mode::NoLess,
    Mode::NoMore,
];

fn compare(old: &str, new: &str, criteria: Criteria) -> Comparison {
    faultline_api::compare::compare(&process(old), &process(new), &criteria).unwrap()
}

/// The modes that hold.
fn related(old: &str, new: &str, criteria: &Criteria) -> Vec<Mode> {
    let verdict = |mode| {
        compare(
            old,
            new,
            Criteria {
                mode: Some(mode),
                ..criteria.clone()
            },
        )
        .outcome
        .verdict
    };
    MODES
        .into_iter()
        .filter(|&mode| verdict(mode) == Verdict::Holds)
        .collect()
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

#[test]
fn a_new_branch_keeps_the_old_behavior_and_adds_some() {
    let (old, new) = ("start:s > A > B", "start:s > A > xor:x > B  x > C");
    assert_eq!(
        related(old, new, &Criteria::default()),
        [Mode::Inclusive, Mode::NoLess]
    );
    assert_eq!(
        related(new, old, &Criteria::default()),
        [Mode::Exclusive, Mode::NoMore]
    );
    let found = compare(old, new, Criteria::default());
    assert_eq!(
        (found.side, found.actions, &*found.outcome.elements[0]),
        (Some(Side::New), names(&["A", "C"]), "C")
    );
    let net = process(new).net;
    assert!(net.run(&net.initial, &found.outcome.steps).is_some());
}

#[test]
fn the_moment_of_a_choice_counts_in_the_branching_modes_only() {
    let (late, early) = (
        "start:s > A > xor:x > B  x > C",
        "start:s > xor:x > A > B  x > A2 > C",
    );
    let criteria = Criteria {
        rename: vec![("A2".into(), "A".into())],
        ..Criteria::default()
    };
    assert_eq!(
        related(late, early, &criteria),
        [Mode::Exclusive, Mode::Traces, Mode::NoLess, Mode::NoMore]
    );
    let message = compare(late, early, criteria).outcome.message;
    assert!(
        message.starts_with("After \"A\", the old version can still do any of \"B\" or \"C\""),
        "{message}"
    );
}

#[test]
fn gateways_that_decide_nothing_make_no_difference() {
    assert_eq!(
        related(
            "start:s > A > B",
            "start:s > and:g > A > xor:x > B > end:e",
            &Criteria::default()
        ),
        MODES
    );
}

#[test]
fn hidden_names_are_left_out_and_unknown_ones_are_an_error() {
    let (old, new) = ("A > B", "A > Log > B");
    assert_eq!(related(old, new, &Criteria::default()), []);
    assert_eq!(
        related(
            old,
            new,
            &Criteria {
                hide: names(&["log"]),
                ..Criteria::default()
            }
        ),
        MODES
    );
    assert_eq!(
        related(
            old,
            new,
            &Criteria {
                keep: names(&["A", "B"]),
                ..Criteria::default()
            }
        ),
        MODES
    );
    let criteria = Criteria {
        hide: names(&["Logs"]),
        ..Criteria::default()
    };
    assert!(
        faultline_api::compare::compare(&process(old), &process(new), &criteria)
            .unwrap_err()
            .message
            .contains("\"Log\"")
    );
}

#[test]
fn a_renaming_can_apply_to_one_side() {
    let rename = vec![("A".into(), "B".into()), ("B".into(), "A".into())];
    let swap = |renamed| Criteria {
        rename: rename.clone(),
        renamed,
        ..Criteria::default()
    };
    assert_eq!(related("A > B", "B > A", &swap(Some(Side::Old))), MODES);
    assert_eq!(related("A > B", "B > A", &swap(None)), []);
}

#[test]
fn a_difference_is_found_among_too_many_states_to_store() {
    let old = branches("and", 30, 1);
    let found = compare(
        &old,
        &old.replace("and:join > end:e", "and:join > Extra > end:e"),
        Criteria::default(),
    );
    assert_eq!(
        (found.actions.len(), found.actions.last()),
        (31, Some(&"Extra".to_owned()))
    );
}

#[test]
fn an_endless_state_space_is_never_called_equal_to_another() {
    let [old, new] = ["A > m  g > B", "A > xor:n > m  g > B"]
        .map(|rest| format!("start:s > xor:m > and:g > {rest}"));
    for mode in [Mode::Conservative, Mode::Traces] {
        let found = compare(
            &old,
            &new,
            Criteria {
                mode: Some(mode),
                ..Criteria::default()
            },
        );
        assert_eq!(found.outcome.verdict, Verdict::Unknown);
    }
}

#[test]
fn hiding_the_one_sided_names_leaves_two_spellings_of_one_name_in_view() {
    let (old, new) = (
        "Take > Check > Ship_goods",
        "Take > Ship_Goods > Check > Survey",
    );
    let matching = compare(old, new, Criteria::default()).matching;
    assert_eq!(matching.one_sided, [names(&[]), names(&["Survey"])]);
    let found = compare(
        old,
        new,
        Criteria {
            hide: matching.one_sided.concat(),
            ..Criteria::default()
        },
    );
    assert_eq!(
        (found.outcome.verdict, found.actions.len()),
        (Verdict::Violated, 2)
    );
}

#[test]
fn a_renaming_applies_to_both_spellings_of_a_name() {
    let criteria = Criteria {
        rename: vec![("Ship".into(), "Send".into())],
        ..Criteria::default()
    };
    assert_eq!(related("A > Ship", "A > SHIP", &criteria), MODES);
}

#[test]
fn an_agreement_says_that_names_were_hidden() {
    let found = compare(
        "A > B",
        "A > Log > B",
        Criteria {
            hide: names(&["Log"]),
            ..Criteria::default()
        },
    );
    assert!(
        found
            .outcome
            .message
            .starts_with("Apart from the hidden tasks, ")
    );
    assert!(found.assumptions.contains(&"Hidden: \"Log\".".to_owned()));
}

#[test]
fn an_agreement_says_if_only_one_version_can_get_stuck() {
    let [old, new] =
        ["xor", "and"].map(|join| format!("start:s > xor:x > A > {join}:j > end:e  x > B > j"));
    let message = |old, new| compare(old, new, Criteria::default()).outcome.message;
    assert!(message(&old, &new).contains("only the new version can get stuck"));
    assert!(!message(&old, &old).contains("stuck") && !message(&new, &new).contains("stuck"));
}

#[test]
fn a_bound_on_reminders_neither_hides_a_difference_nor_makes_one() {
    let reminded = |rest: &str| {
        format!("start:s > Wait > {rest}  boundary:b(timer,on=Wait,ni) > Remind > end:r")
    };
    let verdict = |old: &str, new: &str| {
        let found = compare(old, new, Criteria::default());
        let net = process([old, new][found.side.map_or(0, |side| side as usize)]).net;
        assert!(net.run(&net.initial, &found.outcome.steps).is_some());
        (found.outcome.verdict, found.side)
    };
    let old = reminded("A > B");
    assert_eq!(verdict(&old, &old).0, Verdict::Holds);
    assert_eq!(verdict(&old, &reminded("B > A")).0, Verdict::Violated);
    assert_eq!(
        verdict(&old, &reminded("A > xor:x > B")).0,
        Verdict::Unknown
    );
    let hidden = Criteria {
        mode: Some(Mode::Traces),
        hide: names(&["Remind"]),
        ..Criteria::default()
    };
    assert_eq!(
        compare(&old, &reminded("A > xor:x > B"), hidden)
            .outcome
            .verdict,
        Verdict::Holds
    );
    // Any number of instances can be three, so only the other direction differs.
    let criteria = |mode| Criteria {
        mode: Some(mode),
        ..Criteria::default()
    };
    let three_and_any = |mode| {
        compare(
            "start:s > task:T(mi=3) > Z",
            "start:s > sub:S(mi) { T } > Z",
            criteria(mode),
        )
        .outcome
        .verdict
    };
    assert_ne!(three_and_any(Mode::NoLess), Verdict::Violated);
    assert_eq!(three_and_any(Mode::NoMore), Verdict::Violated);
}
