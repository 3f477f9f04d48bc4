//! The naive twin of the unfolding: it reads a generated process back, and walks both state spaces
//! side by side.

use crate::helpers::{open_with, paints};
use faultline_api::Document;
use faultline_check::analysis::{Color, Coloring};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementKind, Net, State, Step};
use faultline_debug::unfold::Unfolded;
use std::collections::{BTreeMap, BTreeSet};

type States = BTreeSet<State>;

fn task<'a>(net: &'a Net, step: &Step) -> Option<&'a str> {
    let mut completed = net
        .label(step)
        .completes
        .iter()
        .map(|&element| &net.elements[element]);
    completed
        .find(|element| element.kind == ElementKind::Task)
        .map(|element| &*element.name)
}

/// Whether a run can finish without another task, and the states after each task.
fn successors<'a>(net: &'a Net, states: &States) -> (bool, BTreeMap<&'a str, States>) {
    let (mut seen, mut open) = (states.clone(), Vec::from_iter(states.clone()));
    let (mut finishes, mut next) = (false, BTreeMap::<&str, States>::new());
    while let Some(state) = open.pop() {
        finishes |= net.is_finished(&state);
        for step in net.steps(&state, usize::MAX) {
            let after = net.fire(&state, &step).unwrap();
            match task(net, &step) {
                Some(name) => _ = next.entry(name).or_default().insert(after),
                None => open.extend(seen.insert(after.clone()).then_some(after)),
            }
        }
    }
    (finishes, next)
}

/// A sequence of tasks after which the two differ in what can follow, or in whether they can
/// finish.
pub fn difference(one: &Net, other: &Net) -> Option<Vec<String>> {
    let first = (
        States::from([one.initial.clone()]),
        States::from([other.initial.clone()]),
    );
    let (mut seen, mut open) = (BTreeSet::from([first.clone()]), vec![(first, Vec::new())]);
    while let Some(((ours, theirs), word)) = open.pop() {
        let (ours, theirs) = (successors(one, &ours), successors(other, &theirs));
        if ours.0 != theirs.0 || !ours.1.keys().eq(theirs.1.keys()) {
            return Some(word);
        }
        for ((name, ours), (_, theirs)) in ours.1.into_iter().zip(theirs.1) {
            if seen.insert((ours.clone(), theirs.clone())) {
                open.push(((ours, theirs), [&word[..], &[name.to_owned()]].concat()));
            }
        }
    }
    None
}

/// What is wrong with a generated process, judged on its own runs.
pub fn fault(original: &Document, rule: Option<&str>, unfolded: &Unfolded) -> Option<String> {
    let generated = open_with(unfolded.xml.clone(), original.options);
    if let Some(word) = difference(&original.net, &generated.net) {
        return Some(format!("the runs differ after {word:?}"));
    }
    // A task that never runs is not generated, and then the rule cannot be read on the result.
    let property = rule
        .map(|rule| faultline_rules::compile(rule, &generated.net, &generated.data))
        .transpose()
        .ok()?;
    let coloring = Coloring::new(
        &generated.net,
        property.as_ref(),
        original.options.fairness(),
        &Budget::default(),
    )
    .unwrap();
    let paints = paints(&unfolded.xml);
    for (element, shade) in generated.net.elements.iter().zip(&coloring.shades) {
        let truth = [(Color::Red, "red"), (Color::Green, "green")]
            .into_iter()
            .find(|&(color, _)| shade.is(color))
            .map(|(_, paint)| paint);
        let is_dead = *shade == Default::default() && !element.kind.is_gateway();
        if paints.get(&element.id).copied() != truth && !is_dead {
            return Some(format!(
                "{} is {truth:?}, and painted {:?}",
                element.id,
                paints.get(&element.id)
            ));
        }
    }
    (!coloring.decisions_painted).then(|| "a deciding step is not painted".to_owned())
}
