//! Groups the ordered places into the levels of the diagram. Level 0 is the top.
//!
//! A level's value is the number of a vector of its places' values, so any grouping is correct. A
//! run of places that one token passes through has few such vectors, and is faster as one level
//! than as many.

use crate::net::{Net, PlaceId, Role, State};
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Operations recurse once or twice per level, and a browser's call stack gives out near 2,500.
const MOST_LEVELS: usize = 1000;
const LONGEST_RUN: usize = 12;

pub struct Level {
    pub places: Vec<PlaceId>,
    pub values: IndexSet<Box<[u32]>, FxBuildHasher>,
}

pub struct Levels {
    pub all: Vec<Level>,
    /// Each place's level, and its position in the whole line from the top.
    pub level_of: IndexVec<PlaceId, u32>,
    pub position: IndexVec<PlaceId, u32>,
}

impl Levels {
    pub fn new(net: &Net, line: Vec<PlaceId>) -> Self {
        let runs = runs(net, line);
        let merged = runs.chunks(runs.len().div_ceil(MOST_LEVELS).max(1));
        let all: Vec<Level> = merged
            .map(|runs| Level {
                places: runs.concat(),
                values: IndexSet::default(),
            })
            .collect();
        let mut level_of = index_vec::index_vec![0; net.places.len()];
        let mut position = level_of.clone();
        let mut next_position = 0;
        for (level, number) in all.iter().zip(0..) {
            for &place in &level.places {
                level_of[place] = number;
                position[place] = next_position;
                next_position += 1;
            }
        }
        Self {
            all,
            level_of,
            position,
        }
    }

    pub fn number(&mut self, level: u32, values: &[u32]) -> u32 {
        let known = &mut self.all[level as usize].values;
        known
            .get_index_of(values)
            .unwrap_or_else(|| known.insert_full(values.into()).0) as u32
    }

    pub fn values_in(&self, level: u32, state: &State) -> Vec<u32> {
        self.all[level as usize]
            .places
            .iter()
            .map(|&place| state[place])
            .collect()
    }
}

/// Cuts the line wherever the next place does not simply get the token of the run so far.
fn runs(net: &Net, line: Vec<PlaceId>) -> Vec<Vec<PlaceId>> {
    let is_token = |place: &PlaceId| net.places[*place].role.is_token();
    let mut handed_from: IndexVec<PlaceId, Vec<PlaceId>> =
        net.places.iter().map(|_| Vec::new()).collect();
    for transition in &net.transitions {
        let mut inputs = transition.taken_places().filter(is_token);
        let mut outputs = transition.gives().filter(is_token);
        if let [Some(input), None, Some(output), None] =
            [inputs.next(), inputs.next(), outputs.next(), outputs.next()]
        {
            handed_from[output].push(input);
        }
    }
    let mut runs: Vec<Vec<PlaceId>> = Vec::new();
    // Most auxiliary values follow from where the token is.
    let is_auxiliary = |place: PlaceId| {
        matches!(net.places[place].role, Role::Auxiliary | Role::Tally)
            && net.places[place].machine.is_none()
    };
    for place in line {
        match runs.last_mut() {
            Some(run) if run.len() < 2 * LONGEST_RUN && is_auxiliary(place) => run.push(place),
            Some(run)
                if run.len() < LONGEST_RUN
                    && handed_from[place].iter().any(|giver| run.contains(giver)) =>
            {
                run.push(place)
            }
            _ => runs.push(vec![place]),
        }
    }
    runs
}
