//! The answers to "Why is this waiting?" against a plain search of the state space, along seeded
//! random runs.

use crate::*;
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind, Net, Role, State, Step};
use faultline_executor::{Diagnosis, Prospect, Standing};
use faultline_models::{Cases, nets, random};
use std::collections::HashMap;

const MOST_STATES: usize = 400;

/// Each state that can be reached, with its distance and its steps. Nearer states come first.
type Future = Vec<(State, usize, Vec<Step>)>;

fn future(net: &Net, from: &State) -> Option<Future> {
    let (mut states, mut seen) = (vec![from.clone()], HashMap::from([(from.clone(), 0)]));
    let mut found = Future::new();
    while let Some(state) = states.get(found.len()).cloned() {
        let (distance, steps) = (seen[&state], net.steps(&state, usize::MAX));
        for next in steps.iter().filter_map(|step| net.fire(&state, step)) {
            seen.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                distance + 1
            });
        }
        found.push((state, distance, steps));
        if states.len() > MOST_STATES {
            return None;
        }
    }
    Some(found)
}

fn is_node(net: &Net, element: ElementId) -> bool {
    !matches!(
        net.elements[element].kind,
        ElementKind::Flow | ElementKind::MessageFlow | ElementKind::Place
    )
}

/// The step fires the node, or gives the flow or place a token or a message.
fn reaches(net: &Net, step: &Step, element: ElementId) -> bool {
    let label = net.label(step);
    let is_from_outside = net
        .places
        .iter()
        .all(|place| place.element != element || place.role != Role::Message);
    label.element == element
        || label.completes.contains(&element)
        || label.sends.contains(&element)
        || label.receives.contains(&element) && is_from_outside
        || net.filled(step).contains(&element)
}

fn distance_to(net: &Net, future: &Future, element: ElementId) -> Option<usize> {
    let first = future
        .iter()
        .find(|(.., steps)| steps.iter().any(|step| reaches(net, step, element)));
    first.map(|(_, distance, _)| distance + usize::from(!is_node(net, element)))
}

fn holds(net: &Net, state: &State, holder: ElementId) -> bool {
    net.places
        .iter()
        .zip(state)
        .any(|(place, &count)| place.element == holder && place.role.counts() && count > 0)
}

/// `futures` has the future after each number of steps of the run so far.
fn check(
    cursor: &Cursor,
    futures: &[Future],
    element: ElementId,
    diagnosis: &Diagnosis,
) -> Result<(), &'static str> {
    let require = |is_true: bool, fault| if is_true { Ok(()) } else { Err(fault) };
    let (net, future) = (&**cursor.executor.net, &futures[cursor.steps.len()]);
    let distance = distance_to(net, future, element);
    // With copies of a scope, an answer is about the token that waits, and the search here about
    // any.
    let is_exact =
        diagnosis.standing != Standing::Waits || net.instances.iter().all(String::is_empty);
    match diagnosis.prospect {
        Prospect::In(steps) => require(
            distance.is_some_and(|it| it == steps || it < steps && !is_exact),
            "distance",
        )?,
        Prospect::Never => require(distance.is_none() || !is_exact, "it can still come")?,
        Prospect::Unknown(_) => return Err("the space is small"),
    }
    let last = cursor
        .steps
        .iter()
        .rposition(|step| reaches(net, step, element))
        .map(|at| at + 1);
    let completes_a = |step: usize, kind: ElementKind| {
        net.label(&cursor.steps[step - 1])
            .completes
            .iter()
            .any(|&node| net.elements[node].kind == kind)
    };
    match diagnosis.standing {
        Standing::CanGo => require(distance == Some(0), "it cannot go")?,
        _ if distance == Some(0) => return Err("it can go"),
        Standing::Waits => require(
            cursor.has_token_at(element) || net.elements[element].kind.is_event() || last.is_none(),
            "it is done",
        )?,
        Standing::NotReached if holds(net, &net.initial, element) => {
            return Err("it had the first token");
        }
        Standing::Done { .. } if net.elements[element].kind == ElementKind::Place => require(
            last.is_some() || holds(net, &net.initial, element),
            "it had no token",
        )?,
        Standing::NotReached => require(
            last.is_none() && !cursor.has_token_at(element),
            "it was reached",
        )?,
        Standing::Done { step } => require(
            (last >= Some(step)
                || net
                    .label(&cursor.steps[step - 1])
                    .receives
                    .contains(&element))
                && !cursor.has_token_at(element),
            "it is not done",
        )?,
        Standing::LostRace { step } => require(
            last < Some(step) && completes_a(step, ElementKind::EventGateway),
            "no race",
        )?,
        Standing::NotChosen { step } => require(last <= Some(step), "it was chosen")?,
        Standing::Interrupted { step } => require(last <= Some(step), "it went on")?,
    }
    for need in diagnosis
        .needs
        .iter()
        .filter(|need| is_exact && !holds(net, &cursor.state, need.holder))
    {
        let first = future
            .iter()
            .find(|(state, ..)| holds(net, state, need.holder));
        require(
            need.prospect
                == first.map_or(Prospect::Never, |(_, distance, _)| Prospect::In(*distance)),
            "a need",
        )?;
    }
    if let (Some(taken), Standing::NotReached) = (diagnosis.lost_at, diagnosis.standing) {
        let first = futures
            .iter()
            .position(|future| distance_to(net, future, element).is_none());
        require(first == Some(taken), "it was lost at another step")?;
    }
    Ok(())
}

fn documents() -> impl Iterator<Item = (u64, String, Document)> {
    const RACES: [&str; 4] = [
        "start:s > A > B > end:e  handler:H { start:t(timer) > C }  handler:K { start:u(timer,ni) > D > E }",
        "pool:P { start:s > Ask > race:g > catch:Got(message) > end:e  g > catch:Late(timer) > xor:x > end:f  x > g }
         pool:Q { start:t(message) > Work > Answer > end:u  boundary:b(timer,on=Work) > u }  Ask ~> t  Answer ~> Got",
        "start:s > and:p > A > throw:T(signal=S) > end:e  p > race:g > catch:C(signal=S) > and:j > end:f
         g > catch:D(timer) > j",
        "start:s > sub:S { start:i > and:p > A > end:o  p > xor:x > end:bad(error)  x > o } > end:e
         boundary:b(error,on=S) > Mend > e",
    ];
    let fixed = (0..16).map(|seed| (seed, RACES[seed as usize % RACES.len()].to_owned()));
    let graphs = (0..20).map(|seed| (seed, random::graph(seed, 5, &["xor", "and", "or"], 1)));
    let diagrams = twins::models()
        .chain(fixed)
        .chain(graphs)
        .map(|(seed, model)| (seed, model.clone(), open(&model)));
    let open_net = |seed: u64| {
        let model = nets::random(seed, "t", 6, &["?a", "!b"]);
        let source = Source {
            name: "test.owfn".into(),
            bytes: nets::owfn(&model).into_bytes(),
        };
        (
            seed,
            model,
            Document::open(&[source], Options::default(), &Default::default()).unwrap(),
        )
    };
    diagrams.chain((0..15).map(open_net))
}

#[test]
fn every_answer_agrees_with_the_state_space() {
    let mut cases = Cases::listed([
        "CanGo",
        "Waits",
        "NotReached",
        "Done",
        "NotChosen",
        "LostRace",
        "Interrupted",
    ]);
    let mut faults = Vec::new();
    for (seed, model, document) in documents() {
        let (executor, budget) = (document.executor(), Budget::default());
        let (mut cursor, mut futures) = (executor.start(), Vec::new());
        for round in 0..16 {
            let Some(ahead) = future(&document.net, &cursor.state) else {
                break;
            };
            let is_over = ahead[0].2.is_empty();
            futures.push(ahead);
            // A token on a flow is answered for by the node that it waits for.
            let asked = executor
                .coverable()
                .filter(|&it| is_node(&document.net, it) || cursor.held(it) == 0);
            for element in asked.filter(|it| (it.index() + round) % 2 == 0) {
                let diagnosis = cursor.diagnose(element, &budget);
                if let Err(fault) = check(&cursor, &futures, element, &diagnosis) {
                    let run =
                        Vec::from_iter(cursor.steps.iter().map(|step| executor.describe(step)));
                    faults.push(format!(
                        "{fault}: {}\n{diagnosis:?}\n{run:?}\n{model}",
                        cursor.why(element, &budget)
                    ));
                }
                let standing = format!("{:?}", diagnosis.standing);
                cases.meet(standing.split(' ').next().unwrap());
            }
            if is_over {
                break;
            }
            cursor
                .run(
                    &mut Decisions::default(),
                    Some((seed * 100) as u32 + round as u32),
                    &[],
                    1,
                )
                .unwrap();
        }
    }
    assert!(
        faults.is_empty(),
        "{} wrong answers:\n{}",
        faults.len(),
        faults.join("\n\n")
    );
    cases.assert_all_met();
}
