//! Places a small graph in layers from top to bottom. Each edge gets a slot in every layer that it
//! passes, one of which holds its label, so that neither edges nor labels run over anything.

const GAP: f32 = 14.0;
const LAYER_HEIGHT: f32 = 38.0;
const SWEEPS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub x: f32,
    pub y: f32,
    layer: usize,
    width: f32,
    /// In the layer above, and in the layer below.
    neighbors: [Vec<usize>; 2],
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label_width: f32,
}

/// The slots, of which the first are the vertices, and for each edge those that it passes, its
/// label's first.
pub fn arrange(vertices: usize, vertex_width: f32, edges: &[Edge]) -> (Vec<Slot>, Vec<Vec<usize>>) {
    let vertex = |depth: usize| Slot {
        layer: 2 * depth,
        width: vertex_width,
        ..Slot::default()
    };
    let mut slots: Vec<Slot> = depths(vertices, edges).into_iter().map(vertex).collect();
    let mut paths = Vec::new();
    for edge in edges {
        let (from, to) = (slots[edge.from].layer, slots[edge.to].layer);
        let layers: Vec<usize> = match from.cmp(&to) {
            std::cmp::Ordering::Less => (from + 1..to).collect(),
            std::cmp::Ordering::Equal => vec![from + 1],
            std::cmp::Ordering::Greater => (to + 1..from).rev().collect(),
        };
        let path: Vec<usize> = (slots.len()..slots.len() + layers.len()).collect();
        slots.extend(layers.into_iter().map(|layer| Slot {
            layer,
            ..Slot::default()
        }));
        slots[path[0]].width = edge.label_width;
        for pair in [&[edge.from], &path[..], &[edge.to]].concat().windows(2) {
            let (upper, lower) = if slots[pair[0]].layer < slots[pair[1]].layer {
                (pair[0], pair[1])
            } else {
                (pair[1], pair[0])
            };
            slots[upper].neighbors[1].push(lower);
            slots[lower].neighbors[0].push(upper);
        }
        paths.push(path);
    }
    let mut layers = vec![Vec::new(); slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0)];
    slots
        .iter()
        .enumerate()
        .for_each(|(at, slot)| layers[slot.layer].push(at));
    for sweep in 0..=SWEEPS {
        layers
            .iter_mut()
            .for_each(|layer| spread(&mut slots, layer, sweep % 2));
        layers.reverse();
    }
    // Lines that go far sideways get more height, or they would lie on top of each other.
    let mut drops = vec![0.0f32; layers.len()];
    for slot in &slots {
        let sideways = slot.neighbors[0]
            .iter()
            .map(|&above| (slots[above].x - slot.x).abs());
        drops[slot.layer] = sideways
            .map(|far| (far / 5.0).clamp(LAYER_HEIGHT, 3.0 * LAYER_HEIGHT))
            .fold(drops[slot.layer], f32::max);
    }
    slots
        .iter_mut()
        .for_each(|slot| slot.y = drops[..=slot.layer].iter().sum());
    (slots, paths)
}

/// The longest way from vertex 0 to each vertex, leaving out the edges that close loops.
fn depths(vertices: usize, edges: &[Edge]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); vertices];
    edges
        .iter()
        .for_each(|edge| successors[edge.from].push(edge.to));
    let (mut seen, mut finished, mut stack) = (vec![false; vertices], Vec::new(), vec![(0, 0)]);
    while let Some((at, next)) = stack.pop() {
        seen[at] = true;
        match successors[at].get(next) {
            Some(&to) => stack.extend(
                [(at, next + 1)]
                    .into_iter()
                    .chain((!seen[to]).then_some((to, 0))),
            ),
            None => finished.push(at),
        }
    }
    let (mut depths, mut done) = (vec![0; vertices], vec![false; vertices]);
    for &at in finished.iter().rev() {
        done[at] = true;
        successors[at]
            .iter()
            .filter(|&&to| !done[to])
            .for_each(|&to| depths[to] = depths[to].max(depths[at] + 1));
    }
    depths
}

/// Moves each slot of a layer towards the middle of its neighbors on one side. Those that collide
/// move as one.
fn spread(slots: &mut [Slot], layer: &mut [usize], side: usize) {
    for &at in layer.iter() {
        let neighbors = &slots[at].neighbors[side];
        if !neighbors.is_empty() {
            slots[at].x =
                neighbors.iter().map(|&other| slots[other].x).sum::<f32>() / neighbors.len() as f32;
        }
    }
    layer.sort_by(|&a, &b| slots[a].x.total_cmp(&slots[b].x));
    // With the slots packed from 0, each group of them has one shift: the mean of what its members
    // want.
    let (mut packed, mut right, mut groups) = (Vec::new(), 0.0, Vec::<(f32, usize)>::new());
    for &at in layer.iter() {
        packed.push(right + slots[at].width / 2.0);
        let mut group = (slots[at].x - right - slots[at].width / 2.0, 1);
        while let Some((sum, count)) =
            groups.pop_if(|last| last.0 / last.1 as f32 > group.0 / group.1 as f32)
        {
            group = (group.0 + sum, group.1 + count);
        }
        groups.push(group);
        right += slots[at].width + GAP;
    }
    let shifts = groups
        .into_iter()
        .flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f32, count));
    layer
        .iter()
        .zip(packed)
        .zip(shifts)
        .for_each(|((&at, packed), shift)| slots[at].x = packed + shift);
}
