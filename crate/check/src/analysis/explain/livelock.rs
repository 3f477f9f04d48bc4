//! Explains a run that can go on forever, but never finish.
//!
//! A long random walk ends up in a part of the state space that it cannot leave, so its second half
//! shows the loop.

use crate::analysis::fault::{Evidence, Fault};
use crate::engine::{Walker, shorten};
use crate::net::{Net, State, Step};

const WALK_STEPS_PER_TRANSITION: usize = 16;
const SHORTEST_WALK: usize = 256;
const LONGEST_WALK: usize = 20_000;
const SEED: u64 = 1;

/// `run` leads to a state that cannot finish. It is extended until it enters the loop that holds
/// it.
pub fn livelock(net: &Net, mut run: Vec<Step>) -> Option<Evidence> {
    let doomed = net.run(&net.initial, &run)?;
    let mut walker = Walker::new(net, &doomed);
    let mut random = fastrand::Rng::with_seed(SEED);
    let length = WALK_STEPS_PER_TRANSITION * net.transitions.len();
    let length = length.clamp(SHORTEST_WALK, LONGEST_WALK);
    for _ in 0..length {
        if !walker.take_any(&mut random) {
            run.extend(walker.run);
            return super::plain_deadlock(net, run);
        }
    }
    let walk = walker.run;
    let in_loop = net.distinct_elements(&walk[length / 2..]);
    let is_in_loop = |step: &Step| in_loop.contains(&net.label(step).element);
    let entry = walk.iter().position(is_in_loop).unwrap_or(0);

    let mut through = net.distinct_elements(&walk[entry..]);
    through.retain(|element| in_loop.contains(element));
    let last_before_loop = run.last().filter(|step| !is_in_loop(step));
    let fault = Fault::Circling {
        through: Vec::from_iter(through),
        entered_at: last_before_loop.map(|step| net.label(step).element),
    };

    let can_enter = |state: &State| net.fire(state, &walk[entry]).is_some();
    run.extend(shorten(net, &doomed, walk[..entry].to_vec(), can_enter));
    run.push(walk[entry].clone());
    Some(Evidence::new(fault, run))
}
