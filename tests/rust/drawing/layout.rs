//! What makes a drawing readable, checked pair by pair.

use crate::helpers::model;
use faultline_bpmn as bpmn;
use faultline_bpmn::layout::{Drawing, Extras, ShapeKind, Sheet, lay_out};
use faultline_bpmn::{EventPosition, Model};
use faultline_draw::Rect;
use faultline_models::random::{self, Messaging, Mix};
use faultline_models::{corpus, files_in, shapes};

fn draw(model: &Model) -> Drawing {
    let sheet = match model.pools.len() {
        0 => Sheet::Process(0.into()),
        _ => Sheet::Pools(model.pools.indices().collect()),
    };
    lay_out(model, &sheet, &Extras::default())
}

fn bounds(drawing: &Drawing, id: &str) -> Option<Rect> {
    drawing
        .shapes
        .iter()
        .find(|shape| shape.id == id)
        .map(|shape| shape.bounds)
}

fn flaws(model: &Model) -> Vec<String> {
    let (drawing, mut flaws) = (draw(model), Vec::new());
    let mut check = |is_fine: bool, flaw: &str, ids: [&str; 2]| {
        if !is_fine {
            flaws.push(format!("{flaw}: {ids:?}"));
        }
    };
    let solids: Vec<_> = drawing
        .shapes
        .iter()
        .filter(|shape| !matches!(shape.kind, ShapeKind::Band | ShapeKind::Expanded))
        .collect();
    let labels = drawing
        .shapes
        .iter()
        .map(|shape| (&shape.id, shape.label))
        .chain(drawing.lines.iter().map(|line| (&line.id, line.label)));
    let labels: Vec<(&String, Rect)> = labels
        .filter_map(|(id, label)| Some((id, label?)))
        .collect();
    for node in &model.nodes {
        let Some(own) = bounds(&drawing, &node.id) else {
            continue;
        };
        let lane = node.lane.filter(|_| {
            node.parent.is_none() && !matches!(node.position(), Some(EventPosition::Boundary(_)))
        });
        let frames = [
            node.parent.map(|parent| &model.nodes[parent].id),
            model.processes[node.process]
                .pool
                .map(|pool| &model.pools[pool].id),
            lane.map(|lane| &model.lanes[lane].id),
        ];
        for frame in frames.into_iter().flatten() {
            check(
                bounds(&drawing, frame).unwrap().contains(own),
                "outside its frame",
                [&node.id, frame],
            );
        }
        for event in node.boundaries.iter().map(|&event| &model.nodes[event].id) {
            check(
                bounds(&drawing, event).unwrap().center().y == own.bottom,
                "off the border",
                [event, &node.id],
            );
        }
    }
    for (index, one) in solids.iter().enumerate() {
        for other in &solids[..index] {
            let is_attached = (one.kind, other.kind) == (ShapeKind::Boundary, ShapeKind::Activity);
            check(
                is_attached || !one.bounds.overlaps(other.bounds),
                "shapes overlap",
                [&one.id, &other.id],
            );
        }
        labels.iter().for_each(|(id, label)| {
            check(
                !label.overlaps(one.bounds),
                "label on a shape",
                [id, &one.id],
            )
        });
    }
    for (index, (id, label)) in labels.iter().enumerate() {
        labels[..index]
            .iter()
            .for_each(|other| check(!label.overlaps(other.1), "labels overlap", [id, other.0]));
    }
    for line in &drawing.lines {
        for piece in line
            .points
            .windows(2)
            .map(|ends| Rect::spanning(ends[0], ends[1]))
        {
            check(
                piece.width() == 0 || piece.height() == 0,
                "slanted",
                [&line.id, ""],
            );
            solids.iter().for_each(|shape| {
                check(
                    !shape.bounds.overlaps(piece),
                    "line through a shape",
                    [&line.id, &shape.id],
                )
            });
        }
    }
    for flow in model
        .flows
        .iter()
        .filter(|flow| bounds(&drawing, &model.nodes[flow.source].id).is_some())
    {
        let points = &drawing
            .lines
            .iter()
            .find(|line| line.id == flow.id)
            .unwrap()
            .points;
        for (end, node) in [
            (points[0], flow.source),
            (points[points.len() - 1], flow.target),
        ] {
            let (end, shape) = (
                Rect::spanning(end, end),
                bounds(&drawing, &model.nodes[node].id).unwrap(),
            );
            check(
                shape.contains(end) && !shape.overlaps(end),
                "loose end",
                [&flow.id, &model.nodes[node].id],
            );
        }
    }
    flaws
}

#[test]
fn a_sequence_is_one_straight_line_from_left_to_right() {
    let drawing = draw(&model("start:s > A > xor:x > B > end:e").model);
    let centers = ["s", "A", "x", "B", "e"].map(|id| bounds(&drawing, id).unwrap().center());
    assert!(
        centers
            .windows(2)
            .all(|pair| pair[0].x < pair[1].x && pair[0].y == pair[1].y)
    );
    assert!(drawing.lines.iter().all(|line| line.points.len() == 2));
}

#[test]
fn branches_stand_in_a_column_and_bend_once_at_each_gateway() {
    let drawing = draw(&model(&shapes::branches("and", 3, 1)).model);
    let centers = ["T1", "T2", "T3"].map(|id| bounds(&drawing, id).unwrap().center());
    assert!(
        centers
            .windows(2)
            .all(|pair| pair[0].x == pair[1].x && pair[0].y < pair[1].y)
    );
    assert!(drawing.lines.iter().all(|line| line.points.len() <= 3));
}

#[test]
fn a_message_is_vertical_where_its_ends_can_be_aligned_and_ends_on_a_black_box() {
    let model =
        model("pool:Bank pool:P { start:s > A > B > C > end:e } pool:Q { start:t > D > end:f } B ~> D C ~> Bank").model;
    let drawing = draw(&model);
    let line = |id: &str| {
        &drawing
            .lines
            .iter()
            .find(|line| line.id == id)
            .unwrap()
            .points
    };
    assert!(matches!(line("B-D")[..], [from, to] if from.x == to.x));
    assert_eq!(
        line("C-Bank").last().unwrap().y,
        bounds(&drawing, "Bank").unwrap().bottom
    );
}

#[test]
fn nothing_collides_in_random_models() {
    for seed in 0..60 {
        let kinds = [
            random::blocks(seed, 14, Mix::EVERYTHING),
            random::graph(seed, 10, &["xor", "and"], 2),
            random::collaboration(
                seed,
                3,
                5,
                4,
                Mix::SCOPES,
                if seed % 2 == 0 {
                    Messaging::InStep
                } else {
                    Messaging::AtRandom
                },
            ),
        ];
        for notation in kinds {
            assert_eq!(flaws(&model(&notation).model), [""; 0], "{notation}");
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn nothing_collides_in_real_models() {
    for folder in [
        "miwg/Reference",
        "collaborations",
        "vbpmn",
        "coloring",
        "traps",
    ] {
        let folder = corpus(folder);
        for path in files_in(&folder, "bpmn") {
            let text = faultline_base::text::decode(&std::fs::read(&path).unwrap()).unwrap();
            assert_eq!(
                flaws(&bpmn::read(&[&text]).unwrap()),
                [""; 0],
                "{}",
                path.display()
            );
        }
    }
}
