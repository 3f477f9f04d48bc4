//! Ordered networks as tables. Promela's channels could hold the first-in, first-out ones, but not
//! causal order.

use super::names::Names;
use faultline_base::graph::Numbering;
use faultline_base::{Error, Result};
use faultline_check::net::{Guard, Input, Net, Op, PlaceId};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;

/// Bounds the memory of the search for the orders that a queue can hold.
const MAX_CELLS: usize = 20_000_000;
const MAX_ORDERS: usize = 2000;

fn inputs(guard: &Guard, found: &mut IndexSet<(PlaceId, Input), FxBuildHasher>) {
    match guard {
        Guard::Accepts(queue, input) => drop(found.insert((*queue, *input))),
        Guard::Not(inner) => inputs(inner, found),
        Guard::All(parts) | Guard::Any(parts) => parts.iter().for_each(|part| inputs(part, found)),
        Guard::Within(..) | Guard::Empty(_) => {}
    }
}

/// Each queue with each value that it has in some run.
fn orders(net: &Net) -> Result<BTreeSet<(PlaceId, u32)>> {
    let queues: Vec<PlaceId> = net
        .places
        .indices()
        .filter(|&place| net.places[place].machine.is_some())
        .collect();
    let mut states = Numbering::starting_at(net.initial.clone());
    let mut orders = BTreeSet::new();
    while let Some((_, state)) = states.next_open() {
        let most = MAX_CELLS / state.len();
        orders.extend(queues.iter().map(|&queue| (queue, state[queue])));
        for step in net.steps(&state, most) {
            // A step that sends several messages passes through orders that no state has.
            let mut passing = state.clone();
            for effect in net.transitions[step.transition]
                .effects
                .iter()
                .filter(|effect| matches!(effect.op, Op::Feed(_)) && effect.when.holds(net, &state))
            {
                passing[effect.place] = net.operate(effect.place, passing[effect.place], effect.op);
                orders.insert((effect.place, passing[effect.place]));
            }
            states.extend(net.fire(&state, &step));
            if states.len() > most || orders.len() > MAX_ORDERS {
                return Err(Error::new(
                    "Promela cannot hold this model's ordered network: it has too many orders of messages in transit. Use the network `bag`.",
                ));
            }
        }
    }
    Ok(orders)
}

/// Halving the cases keeps the expression shallow, which SPIN's parser needs.
fn lookup(name: &str, cases: &[(u32, u32)]) -> String {
    match cases {
        [] => "(-1)".to_owned(),
        [(from, to)] => format!("({name} == {from} -> {to} : -1)"),
        _ => {
            let (low, high) = cases.split_at(cases.len() / 2);
            format!(
                "({name} < {} -> {} : {})",
                high[0].0,
                lookup(name, low),
                lookup(name, high)
            )
        }
    }
}

/// A `#define` for each input of each queue.
pub fn tables(net: &Net, names: &Names) -> Result<Vec<String>> {
    let mut used = IndexSet::default();
    for transition in &net.transitions {
        inputs(&transition.enabling(), &mut used);
        for effect in &transition.effects {
            inputs(&effect.when, &mut used);
            if let Op::Feed(input) = effect.op {
                used.insert((effect.place, input));
            }
        }
    }
    let orders = if used.is_empty() {
        BTreeSet::new()
    } else {
        orders(net)?
    };
    let define = |&(queue, input): &(PlaceId, Input)| {
        let values = orders.range((queue, 0)..=(queue, u32::MAX));
        let cases: Vec<(u32, u32)> = values
            .filter_map(|&(_, value)| Some((value, net.feed(queue, value, input)?)))
            .collect();
        format!(
            "#define {} {}",
            names.table(queue, input),
            lookup(names.place(queue), &cases)
        )
    };
    Ok(used.iter().map(define).collect())
}
