use crate::{edges_of, random_graph};
use fastrand::Rng;
use faultline_draw::layered::{columns, rows};
use faultline_models::seeds;

#[test]
fn in_rows_no_vertex_or_label_overlaps_another_and_an_edge_passes_every_row_between_its_ends() {
    const VERTEX_WIDTH: f32 = 40.0;
    for seed in seeds(300) {
        let graph = random_graph(seed);
        let mut random = Rng::with_seed(seed);
        let edge = |(source, target)| rows::Edge {
            source,
            target,
            label_width: random.u8(..) as f32,
        };
        let edges: Vec<rows::Edge> = edges_of(&graph).into_iter().map(edge).collect();
        let rows::Rows { slots, paths } = rows::arrange(graph.len(), VERTEX_WIDTH, &edges);

        let mut widths = vec![VERTEX_WIDTH; graph.len()];
        widths.resize(slots.len(), 0.0);
        for (edge, path) in edges.iter().zip(&paths) {
            assert_eq!((path[0], path[path.len() - 1]), (edge.source, edge.target));
            widths[path[1]] = edge.label_width;
            for pair in path.windows(2) {
                let (from, to) = (slots[pair[0]].1, slots[pair[1]].1);
                let is_skipped = |&(_, y): &(f32, f32)| from.min(to) < y && y < from.max(to);
                assert!(from != to && !slots.iter().any(is_skipped), "seed {seed}");
            }
        }
        for (one, &(x, y)) in slots.iter().enumerate() {
            for (other, &(other_x, other_y)) in slots[..one].iter().enumerate() {
                let is_beside = (x - other_x).abs() > (widths[one] + widths[other]) / 2.0;
                assert!(y != other_y || is_beside, "seed {seed}");
            }
        }
    }
}

#[test]
fn in_columns_no_vertex_overlaps_another_and_the_bands_lie_one_below_the_other() {
    for seed in seeds(300) {
        let graph = random_graph(seed);
        let mut random = Rng::with_seed(seed);
        let vertex = |_| columns::Vertex {
            width: f64::from(random.u8(1..)),
            above: f64::from(random.u8(1..)),
            below: f64::from(random.u8(1..)),
            band: random.usize(..3),
            is_start: random.bool(),
        };
        let vertices: Vec<columns::Vertex> = graph.iter().map(vertex).collect();
        let middles = columns::arrange(&vertices, &edges_of(&graph)).middles;

        for (one, &(x, y)) in vertices.iter().zip(&middles) {
            for (other, &(other_x, other_y)) in vertices.iter().zip(&middles) {
                let is_beside = (x - other_x).abs() > (one.width + other.width) / 2.0;
                let is_above = y + one.below < other_y - other.above;
                let is_below = other_y + other.below < y - one.above;
                assert!(
                    std::ptr::eq(one, other) || is_beside || is_above || is_below,
                    "seed {seed}"
                );
                assert!(one.band >= other.band || is_above, "seed {seed}");
            }
        }
    }
}
