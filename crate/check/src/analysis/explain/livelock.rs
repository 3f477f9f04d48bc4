//! Explains a run that can go on forever, but never finish.

use crate::analysis::fault::{Evidence, Fault};
use crate::engine::Walker;
use crate::net::{ElementId, Net, Step};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// `run` leads to a state that cannot finish. It is extended until it enters the loop that holds
/// it.
pub fn livelock(net: &Net, mut run: Vec<Step>) -> Option<Evidence> {
    let doomed = net.run(&net.initial, &run)?;
    // A long random walk ends up circling where it cannot leave, and its second half shows where
    // that is.
    let (mut walker, mut random) = (Walker::new(net, &doomed), fastrand::Rng::with_seed(1));
    let length = (16 * net.transitions.len()).clamp(256, 20_000);
    if !(0..length).all(|_| walker.take_any(&mut random)) {
        run.extend(walker.run);
        return super::deadlock(net, run, &|_| false).map(|(_, evidence)| evidence);
    }
    let circling: IndexSet<ElementId, FxBuildHasher> = walker.run[length / 2..]
        .iter()
        .map(|it| net.label(it).element)
        .collect();
    let lead_in = walker
        .run
        .iter()
        .position(|step| circling.contains(&net.label(step).element))
        .unwrap_or(0);
    let order: IndexSet<ElementId, FxBuildHasher> = walker.run[lead_in..]
        .iter()
        .map(|it| net.label(it).element)
        .collect();
    let through = order
        .into_iter()
        .filter(|element| circling.contains(element))
        .collect();
    let entered_at = run
        .last()
        .map(|step| net.label(step).element)
        .filter(|element| !circling.contains(element));
    let entered = |state: &crate::net::State| net.fire(state, &walker.run[lead_in]).is_some();
    run.extend(crate::engine::shorten(
        net,
        &doomed,
        walker.run[..lead_in].to_vec(),
        entered,
    ));
    run.push(walker.run[lead_in].clone());
    Some(Evidence {
        fault: Fault::Circling {
            through,
            entered_at,
        },
        run,
        premise: None,
    })
}
