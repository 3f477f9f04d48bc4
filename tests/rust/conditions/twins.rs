//! The net, which keeps only what it knows, against a search that tries all values.

use crate::Open;
use crate::naive::{Seen, Worlds};
use crate::random::{Process, Test, VARIABLES, Work};
use crate::scenarios::values_in;
use faultline_api::{Document, Options};
use faultline_check::analysis::fault::Fault;
use faultline_check::analysis::{Check, Depth, Diagnosis, Verdict, diagnose, with_free_choices};
use faultline_check::net::{Net, Phase, Role, State};
use faultline_models::{Cases, seeds};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

const MAX_STATES: usize = 400;

fn moves(net: &Net, state: &State) -> BTreeMap<Seen, State> {
    let mut moves = BTreeMap::new();
    for step in net.steps(state, usize::MAX) {
        let next = net.fire(state, &step).unwrap();
        let earlier = moves.insert(Seen::of(net, &step), next.clone());
        assert!(
            earlier.is_none_or(|other| other == next),
            "{:?}",
            Seen::of(net, &step)
        );
    }
    moves
}

/// The net has more runs where it relates two variables that are passed or compared, where replicas
/// set them, and where only null opens a flow, which the naive search does not try.
fn must_be_exact(process: &Process, document: &Document) -> bool {
    let Some(program) = document.data.program() else {
        return true;
    };
    let mut sets = program.space.sets.clone();
    let considers_null = program.space.operands().any(|(id, operand)| {
        let usual = sets.classes(program.usual[id.0], id).unwrap();
        usual
            .iter()
            .any(|&class| operand.classes[class].is_absent())
    });
    let orders = |test: &Test| format!("{test:?}").contains("InOrder");
    !considers_null
        && (process.call.is_none() || process.variables == 1)
        && !process.tests.values().any(orders)
        && document.net.replications.is_empty()
        && !process.file.0.contains("multiInstance")
        && !process.file.0.contains("\"false\"><timer")
}

fn compare(seed: u64, cases: &mut Cases) {
    let process = Process::random(seed);
    let options = Options::default().bounded();
    let [document, sketch] =
        [&process.file, &process.sketch].map(|file| file.open_with(&[], options));
    assert!(document.unsupported().is_none(), "seed {seed}");
    let is_exact = must_be_exact(&process, &document);
    let (net, free) = (&document.net, &sketch.net);
    let knows = net.places.iter().any(|place| place.role == Role::Knowledge);

    let start = (
        net.initial.clone(),
        free.initial.clone(),
        process.first_worlds(),
    );
    let mut open: VecDeque<(_, Vec<String>)> = VecDeque::from([(start, Vec::new())]);
    let mut seen: BTreeSet<(Vec<u32>, Worlds)> = BTreeSet::new();
    while let Some(((state, free_state, worlds), run)) = open.pop_front() {
        if seen.len() == MAX_STATES || !seen.insert((state.raw.clone(), worlds.clone())) {
            continue;
        }
        let mut offered = moves(net, &state);
        let place = || format!("seed {seed}, after {run:?} in\n{}", process.file.0);
        for (step, free_next) in moves(free, &free_state) {
            let after = process.after(&worlds, &step);
            match offered.remove(&step) {
                Some(_) if after.is_empty() => assert!(!is_exact, "needless {step:?}: {}", place()),
                Some(next) => {
                    let run = [&run[..], std::slice::from_ref(&step.element)].concat();
                    open.push_back(((next, free_next, after), run));
                }
                None => {
                    assert!(after.is_empty(), "lost {step:?}: {}", place());
                    let kind = match (&process.call, process.tests.contains_key(&step.element)) {
                        (Some(_), _) => "a call",
                        (None, true) => "a loop",
                        (None, false) if step.element.starts_with("or") => "an inclusive split",
                        (None, false) => "an exclusive split",
                    };
                    if knows && is_exact {
                        cases.meet(kind);
                    }
                }
            }
        }
        for step in offered.keys() {
            assert!(
                step.is(Phase::Stall),
                "not in the sketch: {step:?}: {}",
                place()
            );
            cases.meet("a gap");
        }
    }
}

#[test]
fn the_net_has_every_run_that_some_values_allow_and_no_other() {
    let mut cases = Cases::listed([
        "an exclusive split",
        "an inclusive split",
        "a loop",
        "a call",
        "a gap",
    ]);
    for seed in seeds(900) {
        compare(seed, &mut cases);
    }
    cases.assert_all_met();
}

/// The number by which the naive search knows a value.
fn numbered(value: &serde_json::Value) -> u8 {
    match value.as_str() {
        Some("gold") => 0,
        Some("silver") => 1,
        Some(_) => 2,
        None => value
            .as_bool()
            .map_or_else(|| value.as_u64().unwrap() as u8, u8::from),
    }
}

#[test]
fn the_values_of_a_scenario_are_possible_and_decide_each_of_its_choices() {
    let mut cases = Cases::listed(["a value that code changes", "a copy"]);
    for seed in seeds(400) {
        let process = Process::random(seed);
        let document = process.file.open_with(&[], Options::default().bounded());
        if process.call.is_some() || !must_be_exact(&process, &document) {
            continue;
        }
        let walk = faultline_api::stepper::UserAction::Run {
            seed: Some(seed as u32),
            limit: 30,
        };
        let acted = document.stepper().act(&[], &[], &walk, &[]).unwrap();
        let run = Vec::from_iter(acted.steps.into_iter().flat_map(|step| step.code));
        let scenario = document.scenarios().record("", &run, None).unwrap();

        let mut worlds = process.first_worlds();
        let mut recorded = BTreeMap::new();
        for (step, own) in faultline_executor::decode(&run)
            .unwrap()
            .iter()
            .zip(&scenario.steps)
        {
            let step = Seen::of(&document.net, step);
            if step.is(Phase::Stall) {
                break;
            }
            let work = process.work.get(&step.element).filter(|_| step.completes);
            if let Some(&(Work::Set(to, _) | Work::Copy { to, .. })) = work {
                recorded.remove(&to);
            }
            worlds = process.worked(&worlds, &step);
            for (name, value) in values_in(own) {
                let variable = VARIABLES.iter().position(|(own, _)| *own == name).unwrap();
                worlds.retain(|world| world[0][variable] == numbered(&value));
                if recorded.insert(variable, numbered(&value)).is_some() {
                    cases.meet("a value that code changes");
                }
                if matches!(work, Some(Work::Copy { .. })) {
                    cases.meet("a copy");
                }
            }
            // Code leaves a recorded value as it is, until a step records another.
            let mut kept = worlds.clone();
            kept.retain(|world| {
                recorded
                    .iter()
                    .all(|(&variable, &value)| world[0][variable] == value)
            });
            let is_decided =
                !kept.is_empty() && kept.iter().all(|world| process.allows(&world[0], &step));
            worlds.retain(|world| process.allows(&world[0], &step));
            assert!(
                is_decided,
                "seed {seed}, at {step:?} of {}{}",
                scenario.write(),
                process.file.0
            );
        }
    }
    cases.assert_all_met();
}

#[test]
fn a_model_finishes_if_it_does_with_free_choices() {
    let mut cases = Cases::listed([
        "both finish",
        "only the model finishes",
        "a loop that is never left",
    ]);
    for seed in seeds(900) {
        let document = Process::random(seed)
            .file
            .open_with(&[], Options::default().bounded());
        let Some(free) = with_free_choices(&document.net) else {
            continue;
        };
        let [own, coarse] = [&document.net, &free].map(|net| {
            let Diagnosis { outcomes, faults } = diagnose(net, Depth::Glance, &Default::default());
            let circles = faults
                .iter()
                .any(|(_, evidence)| matches!(evidence.fault, Fault::Circling { .. }));
            (outcomes[Check::Completes as usize].verdict, circles)
        });
        match (own.0, coarse.0) {
            (Verdict::Violated, Verdict::Holds) => panic!("seed {seed}: {}", document.texts[0]),
            (Verdict::Holds, Verdict::Holds) => cases.meet("both finish"),
            (Verdict::Holds, Verdict::Violated) => cases.meet("only the model finishes"),
            _ if own.1 => cases.meet("a loop that is never left"),
            _ => {}
        }
    }
    cases.assert_all_met();
}

#[test]
fn fifty_variables_that_are_each_tested_twice_are_decided() {
    let document = faultline_models::shapes::tested_twice(50).open();
    assert!(
        document
            .checks()
            .standard()
            .checks
            .values()
            .all(|outcome| outcome.verdict == Verdict::Holds)
    );
}
