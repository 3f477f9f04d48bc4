//! The cycle check, on any graph of events.

use super::EventId;

/// The events of a cycle that can be reached from `root`, in order.
pub fn find_cycle<I: Iterator<Item = (EventId, u32)>>(
    nodes: usize,
    root: u32,
    edges: impl Fn(u32) -> I,
) -> Option<Vec<EventId>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        OnPath,
        Done,
    }
    let mut marks = vec![Mark::New; nodes];
    marks[root as usize] = Mark::OnPath;
    // Each node of the path, the edges that it has left, and the event by which the path leaves it.
    let mut path = vec![(root, edges(root), 0)];
    while let Some((node, rest, taken)) = path.last_mut() {
        let Some((event, target)) = rest.next() else {
            marks[*node as usize] = Mark::Done;
            path.pop();
            continue;
        };
        *taken = event;
        match marks[target as usize] {
            Mark::Done => {}
            Mark::OnPath => {
                return Some(
                    path.iter()
                        .skip_while(|it| it.0 != target)
                        .map(|it| it.2)
                        .collect(),
                );
            }
            Mark::New => {
                marks[target as usize] = Mark::OnPath;
                path.push((target, edges(target), 0));
            }
        }
    }
    None
}
