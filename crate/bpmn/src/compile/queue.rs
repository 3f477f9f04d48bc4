//! The order of messages in transit. The message places count them; a queue only says which may be
//! taken next.

use faultline_check::net::{Input, Machine, PlaceId};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::fmt::Debug;
use std::hash::Hash;

pub trait Order: Clone + Debug + Eq + Hash {
    fn after(&self, input: Input, routes: &Routes) -> Option<Self>;
}

/// The sending and the receiving party of each message place, numbered from 0.
pub type Routes = FxHashMap<PlaceId, (usize, usize)>;

#[derive(Debug)]
pub struct Queue<O> {
    routes: Routes,
    orders: RefCell<IndexSet<O, FxBuildHasher>>,
    known: RefCell<FxHashMap<(u32, Input), Option<u32>>>,
}

impl<O: Order> Queue<O> {
    pub fn new(empty: O, routes: Routes) -> Self {
        Self {
            routes,
            orders: RefCell::new(IndexSet::from_iter([empty])),
            known: RefCell::default(),
        }
    }
}

impl<O: Order> Machine for Queue<O> {
    fn next(&self, value: u32, input: Input) -> Option<u32> {
        *self
            .known
            .borrow_mut()
            .entry((value, input))
            .or_insert_with(|| {
                let mut orders = self.orders.borrow_mut();
                let next = orders[value as usize].after(input, &self.routes)?;
                Some(orders.insert_full(next).0 as u32)
            })
    }
}

/// First in, first out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fifo(Vec<PlaceId>);

impl Order for Fifo {
    fn after(&self, input: Input, _: &Routes) -> Option<Self> {
        match (input, self.0.split_first()) {
            (Input::Send(message), _) => Some(Self([&self.0[..], &[message]].concat())),
            (Input::Receive(message), Some((&first, rest))) if first == message => {
                Some(Self(rest.to_vec()))
            }
            _ => None,
        }
    }
}

/// For each party, how many of its messages in transit, oldest first, lie in the causal past.
type Past = Vec<u16>;

/// Vector clocks that count only messages still in transit, and so stay finite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Causal {
    sent: Vec<Vec<(PlaceId, Past)>>,
    known: Vec<Past>,
}

impl Causal {
    pub fn new(parties: usize) -> Self {
        Self {
            sent: vec![Vec::new(); parties],
            known: vec![vec![0; parties]; parties],
        }
    }
}

impl Order for Causal {
    fn after(&self, input: Input, routes: &Routes) -> Option<Self> {
        let mut next = self.clone();
        match input {
            Input::Send(message) => {
                let (sender, _) = routes[&message];
                next.sent[sender].push((message, self.known[sender].clone()));
                next.known[sender][sender] += 1;
            }
            Input::Receive(message) => {
                let (sender, receiver) = routes[&message];
                let position = self.sent[sender]
                    .iter()
                    .position(|(waiting, _)| *waiting == message)?;
                let (_, past) = next.sent[sender].remove(position);
                let mut earlier = self
                    .sent
                    .iter()
                    .zip(&past)
                    .flat_map(|(sent, &count)| &sent[..count.into()]);
                if earlier.any(|(other, _)| routes[other].1 == receiver) {
                    return None;
                }
                next.known[receiver]
                    .iter_mut()
                    .zip(past)
                    .for_each(|(own, learnt)| *own = learnt.max(*own));
                for past in next
                    .sent
                    .iter_mut()
                    .flatten()
                    .map(|(_, past)| past)
                    .chain(&mut next.known)
                {
                    past[sender] -= u16::from(usize::from(past[sender]) > position);
                }
            }
            Input::Observe(_) => return None,
        }
        Some(next)
    }
}
