//! Seeded random open nets.

use fastrand::Rng;
use faultline_check::net::{Guard, PlaceId};
use faultline_nets::petri::{PetriNet, PlaceKind};

/// One or two state machines side by side on the channels `a` to `d` and, for some seeds, a
/// synchronous label. A partner has the same channels the other way round.
pub fn net(seed: u64, variant: u64, is_partner: bool) -> PetriNet {
    let (mut random, mut net) = (Rng::with_seed(seed * 1000 + variant), PetriNet::default());
    let kinds = if is_partner {
        [PlaceKind::Output, PlaceKind::Input]
    } else {
        [PlaceKind::Input, PlaceKind::Output]
    };
    let channels = Vec::from_iter(
        ["a", "b", "c", "d"]
            .iter()
            .zip(0..)
            .map(|(name, at)| net.add_place(name, kinds[at % 2], 0)),
    );
    let label = seed
        .is_multiple_of(4)
        .then(|| net.add_place("s", PlaceKind::Synchronous, 0));
    let mut ends: Vec<Vec<PlaceId>> = Vec::new();
    for machine in 0..if !is_partner && random.u8(..4) == 0 {
        2
    } else {
        1
    } {
        let count = random.usize(2..if is_partner { 5 } else { 6 });
        let name =
            |state: usize| format!("{}{machine}_{state}", if is_partner { 'q' } else { 'p' });
        let states = Vec::from_iter(
            (0..count).map(|it| net.add_place(&name(it), PlaceKind::Internal, u32::from(it == 0))),
        );
        let extra = Vec::from_iter(
            (0..random.usize(..4)).map(|_| (random.usize(..count), random.usize(..count))),
        );
        for (from, to) in (1..count).map(|state| (state - 1, state)).chain(extra) {
            let mut arcs = [vec![(states[from], 1)], vec![(states[to], 1)]];
            for _ in 0..[0, 1, 1, 1, 1, 1, 2][random.usize(..7)] {
                let channel = channels[random.usize(..4)];
                arcs[usize::from(net.places[channel].kind == PlaceKind::Output)].push((channel, 1));
            }
            let [consumes, produces] = arcs;
            let step =
                net.add_transition(&format!("t{}", net.transitions.len()), consumes, produces);
            net.transitions[step]
                .meets
                .extend(label.filter(|_| random.u8(..4) == 0));
        }
        ends.push(vec![
            states[count - 1],
            states[if random.bool() {
                count - 1
            } else {
                random.usize(..count)
            }],
        ]);
    }
    net.finals = Guard::any(
        (0..2).map(|at| net.exactly(&Vec::from_iter(ends.iter().map(|own| (own[at], 1))))),
    );
    net
}
