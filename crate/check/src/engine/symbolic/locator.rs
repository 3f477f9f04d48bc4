//! Looks single states up in diagrams. Each state is mostly the same as the one before, so a lookup
//! follows only the levels that differ, until it is back on the path that it took last time.

use super::forest::{EMPTY, Node};
use super::forward::Saturation;
use crate::net::State;
use std::cell::RefCell;
use std::ops::Range;

/// How many diagrams keep their last path.
const MOST_PATHS: usize = 6;
const PLACES_COMPARED_AT_ONCE: usize = 256;
/// The value of a level whose places hold what they hold in no diagram.
const UNKNOWN: u32 = u32::MAX;

struct Path {
    /// The node at each level, and the leaf.
    nodes: Vec<Node>,
    /// The levels whose values have changed since.
    stale: Option<Range<usize>>,
}

#[derive(Default)]
struct Memory {
    state: Vec<u32>,
    values: Vec<u32>,
    /// The levels to look up again: those that changed, and those that a later search may have come
    /// to know.
    open: Vec<usize>,
    paths: Vec<Path>,
}

#[derive(Default)]
pub struct Locator(RefCell<Memory>);

impl Locator {
    pub fn contains(&self, engine: &Saturation, root: Node, state: &State) -> bool {
        let memory = &mut *self.0.borrow_mut();
        memory.move_to(engine, state);
        let Memory { values, paths, .. } = memory;
        let index = paths
            .iter()
            .position(|path| path.nodes[0] == root)
            .unwrap_or_else(|| {
                paths.truncate(MOST_PATHS - 1);
                paths.insert(
                    0,
                    Path {
                        nodes: vec![root; values.len() + 1],
                        stale: Some(0..values.len()),
                    },
                );
                0
            });
        let Path { nodes, stale } = &mut paths[index];
        if let Some(stale) = stale.take() {
            for level in stale.start..values.len() {
                let child = engine.forest.child(nodes[level], values[level]);
                if std::mem::replace(&mut nodes[level + 1], child) == child
                    && level + 1 >= stale.end
                {
                    break;
                }
            }
        }
        nodes[values.len()] != EMPTY
    }

    /// The value of each level, if the state can be in any diagram.
    pub fn values(&self, engine: &Saturation, state: &State) -> Option<Vec<u32>> {
        let memory = &mut *self.0.borrow_mut();
        memory.move_to(engine, state);
        memory.open.is_empty().then(|| memory.values.clone())
    }
}

impl Memory {
    fn move_to(&mut self, engine: &Saturation, state: &State) {
        let levels = &engine.relations.levels;
        if self.state.is_empty() {
            self.state.clone_from(&state.raw);
            (self.values, self.open) = (
                vec![UNKNOWN; levels.all.len()],
                (0..levels.all.len()).collect(),
            );
        }
        let size = PLACES_COMPARED_AT_ONCE;
        let parts = self
            .state
            .chunks_mut(size)
            .zip(state.raw.chunks(size))
            .zip(levels.level_of.raw.chunks(size));
        for ((old, new), level_of) in parts.filter(|((old, new), _)| old != new) {
            let changed = old
                .iter()
                .zip(new)
                .zip(level_of)
                .filter(|((old, new), _)| old != new);
            self.open.extend(changed.map(|(_, &level)| level as usize));
            old.copy_from_slice(new);
        }
        self.open.sort_unstable();
        self.open.dedup();
        if let (Some(&first), Some(&last)) = (self.open.first(), self.open.last()) {
            for Path { stale, .. } in &mut self.paths {
                *stale = Some(stale.take().map_or(first..last + 1, |old| {
                    old.start.min(first)..old.end.max(last + 1)
                }));
            }
        }
        self.open.retain(|&level| {
            let known = levels.all[level]
                .values
                .get_index_of(&levels.values_in(level as u32, state)[..]);
            self.values[level] = known.map_or(UNKNOWN, |value| value as u32);
            known.is_none()
        });
    }
}
