//! The cycle check, by depth-first search on any graph of events.

use super::EventId;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    OnPath,
    Done,
}

/// A node of the search's current path.
struct Frame<Edges> {
    node: u32,
    untried: Edges,
    /// The event by which the path leaves the node.
    taken: EventId,
}

/// The events of a cycle that can be reached from node 0, in order.
pub fn find_cycle<Edges: Iterator<Item = (EventId, u32)>>(
    node_count: usize,
    edges: impl Fn(u32) -> Edges,
) -> Option<Vec<EventId>> {
    let enter = |node: u32| Frame {
        node,
        untried: edges(node),
        taken: 0,
    };
    let mut marks = vec![Mark::New; node_count];
    marks[0] = Mark::OnPath;
    let mut path = vec![enter(0)];
    while let Some(frame) = path.last_mut() {
        let Some((event, target)) = frame.untried.next() else {
            marks[frame.node as usize] = Mark::Done;
            path.pop();
            continue;
        };
        frame.taken = event;
        match marks[target as usize] {
            Mark::Done => {}
            Mark::OnPath => {
                let cycle = path.iter().skip_while(|frame| frame.node != target);
                return Some(cycle.map(|frame| frame.taken).collect());
            }
            Mark::New => {
                marks[target as usize] = Mark::OnPath;
                path.push(enter(target));
            }
        }
    }
    None
}
