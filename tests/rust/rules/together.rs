//! "At the same time" against its naive twin, which fires one task and looks whether the other
//! still can.

use crate::models::{holds, model, try_open};
use faultline_api::{Network, Options};
use faultline_check::net::{ElementId, ElementKind, Net, Role, State};
use faultline_check::property::Atom;
use faultline_models::Cases;
use faultline_models::bpmn;
use faultline_models::random::{self, Messaging, Mix};

fn after_firing(net: &Net, state: &State, task: ElementId) -> Vec<State> {
    let steps = net
        .steps(state, 8)
        .into_iter()
        .filter(|step| net.label(step).element == task);
    steps.filter_map(|step| net.fire(state, &step)).collect()
}

#[test]
fn the_guard_says_what_firing_both_tasks_shows() {
    let mut cases = Cases::listed(["together", "apart"]);
    for seed in 0..120 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let notation = match seed % 2 {
            0 => random::collaboration(seed, 2, 3, 3, Mix::FLAT, Messaging::AtRandom),
            _ => random::with_faults(seed, &random::blocks(seed, 6, Mix::FLAT), 1),
        };
        let network = rng.choice(Network::ALL).unwrap();
        let document = try_open(
            &bpmn(&notation),
            Options {
                network,
                ..Options::default()
            },
        )
        .unwrap();
        let net = &document.net;
        let runs = |task| {
            net.places
                .iter()
                .any(|place| place.role == Role::Inside && place.element == task)
        };
        let tasks = Vec::from_iter(
            net.elements
                .indices()
                .filter(|&id| net.elements[id].kind == ElementKind::Task && !runs(id)),
        );
        for (a, b) in tasks
            .iter()
            .flat_map(|&a| tasks.iter().map(move |&b| (a, b)))
            .filter(|(a, b)| a < b)
        {
            let property = document.rules().property(&format!(
                "together({:?}, {:?})",
                net.elements[a].id, net.elements[b].id
            ));
            let [Atom::State(guard)] = &property.unwrap().atoms[..] else {
                panic!("one guard")
            };
            let mut state = net.initial.clone();
            for _ in 0..30 {
                let leaves = |one, other| {
                    after_firing(net, &state, one)
                        .iter()
                        .any(|next| !after_firing(net, next, other).is_empty())
                };
                let expected = [(a, b), (b, a)]
                    .into_iter()
                    .all(|(one, other)| leaves(one, other));
                assert_eq!(
                    guard.holds(net, &state),
                    expected,
                    "seed {seed}, {a:?} and {b:?} in {state:?}"
                );
                cases.meet(if expected { "together" } else { "apart" });
                let Some(step) = rng.choice(net.steps(&state, 8)) else {
                    break;
                };
                state = net.fire(&state, &step).unwrap();
            }
        }
    }
    cases.assert_all_met();
}

#[test]
fn parallel_tasks_are_at_the_same_time_but_rivals_are_not() {
    let rule = "A and B never happen at the same time";
    assert!(!holds(&model("start:s > and:p > A  p > B"), rule));
    assert!(!holds(
        &model("start:s > and:p > sub:A { X > Y }  p > sub:B { Z }"),
        rule
    ));
    assert!(holds(&model("start:s > xor:p > A  p > B"), rule));
    assert!(holds(&model("start:s > A > B"), rule));
    assert!(holds(
        &model("start:s > race:r > receive:A  r > receive:B"),
        rule
    ));
}

#[test]
fn a_task_is_at_the_same_time_as_itself_when_it_has_two_tokens() {
    let rule = "A and A never happen at the same time";
    assert!(!holds(&model("start:s > and:p > B > A  p > C > A"), rule));
    assert!(holds(&model("start:s > xor:p > B > A  p > C > A"), rule));
}
