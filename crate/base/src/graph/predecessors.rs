//! The reversed edges of a large graph, in compressed sparse rows.

/// For each node, one `Entry` per edge that leads to it: the edge's source, or whatever else the
/// caller needs of it. The entries of a node keep the order of their sources.
#[derive(Clone, Debug, Default)]
pub struct Predecessors<Entry = u32> {
    /// Those of node `n` are `entries[offsets[n]..offsets[n + 1]]`.
    offsets: Vec<u32>,
    entries: Vec<Entry>,
}

impl<Entry: Copy + Default> Predecessors<Entry> {
    /// Reverses a graph on the nodes `0..count`, by a counting sort. `edges` gives the target and
    /// the entry of each edge that leaves a node, and is asked twice for each.
    pub fn new<Edges: IntoIterator<Item = (usize, Entry)>>(
        count: usize,
        edges: impl Fn(usize) -> Edges,
    ) -> Self {
        // While the entries are filled in, `offsets[n + 1]` moves from the start of row `n` to its
        // end. So the size of that row is counted one place further on.
        let mut offsets = vec![0u32; count + 2];
        for source in 0..count {
            for (target, _) in edges(source) {
                offsets[target + 2] += 1;
            }
        }
        for index in 1..offsets.len() {
            offsets[index] += offsets[index - 1];
        }
        let mut entries = vec![Entry::default(); offsets[count + 1] as usize];
        for source in 0..count {
            for (target, entry) in edges(source) {
                let free = &mut offsets[target + 1];
                entries[*free as usize] = entry;
                *free += 1;
            }
        }
        Self { offsets, entries }
    }

    pub fn of(&self, node: usize) -> &[Entry] {
        &self.entries[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.entries.len()
    }
}
