//! What a search may spend, and what it says when that runs out.

use crate::net::PlaceId;
use serde::Serialize;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Progress {
    /// The states stored so far, or for decision diagrams, their nodes.
    pub states: u32,
    /// The share of the memory limit in use, from 0 to 1.
    pub memory: f32,
}

/// The tests pin one engine, to compare it with the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engines {
    Both,
    Explicit,
    Symbolic,
}

#[derive(Clone)]
pub struct Budget {
    /// The most memory that one search may use.
    pub bytes: usize,
    pub engines: Engines,
    report: Rc<dyn Fn(Progress) -> bool>,
    stopped: Rc<Cell<bool>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(|_| true)
    }
}

impl Budget {
    /// A browser tab can count on about twice this much.
    pub const DEFAULT_BYTES: usize = 512 << 20;

    /// `report` is called every few milliseconds of a search. Once it returns false, every search
    /// stops.
    pub fn new(report: impl Fn(Progress) -> bool + 'static) -> Self {
        Self {
            bytes: Self::DEFAULT_BYTES,
            engines: Engines::Both,
            report: Rc::new(report),
            stopped: Rc::default(),
        }
    }

    /// Whether the host has said stop.
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// Lets searches run again after a stop, also those that hold a clone of this budget.
    pub fn resume(&self) {
        self.stopped.set(false);
    }

    /// Tells the host how far a search is, and whether the search must end.
    pub fn spend(&self, states: usize, bytes: usize) -> Result<(), Limit> {
        let progress = Progress {
            states: states as u32,
            memory: (bytes as f32 / self.bytes as f32).min(1.0),
        };
        self.stopped
            .set(self.stopped.get() || !(self.report)(progress));
        match (self.stopped.get(), bytes > self.bytes) {
            (true, _) => Err(Limit::Stopped),
            (_, true) => Err(Limit::Memory(self.bytes)),
            _ => Ok(()),
        }
    }
}

/// Why a search did not see everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// A step would put more than this many tokens on the place.
    Tokens(PlaceId, u32),
    /// A loop fills the place without end.
    Endless(PlaceId),
    /// The effort set aside for one attempt is spent.
    Effort,
    /// The limit in bytes.
    Memory(usize),
    /// The host said stop.
    Stopped,
}
