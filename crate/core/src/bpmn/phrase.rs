//! How a sentence refers to a part of the model.

use super::*;

/// How far from an unnamed node a named one may be to serve as its landmark.
const LANDMARK_STEPS: usize = 3;

impl Model {
    /// A node's name in quotes. One without a name is placed by a named neighbor, or else by its id. One that was
    /// drawn for a source text is placed by its line.
    pub fn phrase(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        if let Some(Span { first, .. }) = self.wiring.origins.get(&node.id) {
            let what = if node.name.is_empty() { format!("the {}", noun(node)) } else { format!("\"{}\"", node.name) };
            return format!("{what} (line {first})");
        }
        if !node.name.is_empty() {
            return format!("\"{}\"", node.name);
        }
        if let Some(EventPosition::Boundary(Some(host))) = node.position() {
            return format!("the {} on {}", noun(node), self.phrase(host));
        }
        let before = self.landmark_before(node).map(|(steps, name)| (steps, node.incoming.len(), "after", name));
        let after = self.landmark_after(node).map(|(steps, name)| (steps, node.outgoing.len(), "before", name));
        match before.into_iter().chain(after).min() {
            Some((_, _, side, name)) => format!("the {} {side} \"{name}\"", noun(node)),
            None => format!("the {} {}", noun(node), node.id),
        }
    }

    /// The nearest name on the way to the node, and how many unnamed nodes lie between.
    pub(super) fn landmark_before(&self, node: &Node) -> Option<(usize, &str)> {
        self.landmark(node, |node| node.incoming.first().map(|&flow| self.flows[flow].source))
    }

    pub(super) fn landmark_after(&self, node: &Node) -> Option<(usize, &str)> {
        self.landmark(node, |node| node.outgoing.first().map(|&flow| self.flows[flow].target))
    }

    fn landmark(&self, from: &Node, next: impl Fn(&Node) -> Option<NodeId>) -> Option<(usize, &str)> {
        let path = std::iter::successors(next(from), |&node| next(&self.nodes[node])).take(LANDMARK_STEPS);
        path.map(|node| self.nodes[node].name.as_str()).enumerate().find(|(_, name)| !name.is_empty())
    }

    pub fn pool_phrase(&self, pool: PoolId) -> String {
        let Pool { id, name, .. } = &self.pools[pool];
        if name.is_empty() { format!("the pool {id}") } else { format!("\"{name}\"") }
    }

    pub fn endpoint_phrase(&self, endpoint: Endpoint) -> String {
        match endpoint {
            Endpoint::Node(node) => self.phrase(node),
            Endpoint::Pool(pool) => self.pool_phrase(pool),
        }
    }
}

fn noun(node: &Node) -> String {
    let plain = match &node.kind {
        NodeKind::Gateway(Gateway::Exclusive) => "exclusive gateway",
        NodeKind::Gateway(Gateway::Parallel) => "parallel gateway",
        NodeKind::Gateway(Gateway::Inclusive) => "inclusive gateway",
        NodeKind::Gateway(Gateway::Complex) => "complex gateway",
        NodeKind::Gateway(Gateway::EventBased { .. }) => "event-based gateway",
        NodeKind::Activity(activity) => match activity.kind {
            ActivityKind::Task | ActivityKind::Send | ActivityKind::Receive { .. } => "task",
            ActivityKind::Call(_) => "call activity",
            ActivityKind::EventSubprocess => "event subprocess",
            _ => "subprocess",
        },
        NodeKind::Event(event) => {
            let trigger = match event.triggers[..] {
                [Trigger::Message(_)] => "message ",
                [Trigger::Timer] => "timer ",
                [Trigger::Conditional] => "conditional ",
                [Trigger::Signal(_)] => "signal ",
                [Trigger::Error(_)] => "error ",
                [Trigger::Escalation(_)] => "escalation ",
                [Trigger::Cancel] => "cancel ",
                [Trigger::Compensate(_)] => "compensation ",
                [Trigger::Link(_)] => "link ",
                [Trigger::Terminate] => "terminate ",
                _ => "",
            };
            return match event.position {
                EventPosition::Start => format!("{trigger}start event"),
                EventPosition::End => format!("{trigger}end event"),
                _ => format!("{trigger}event"),
            };
        }
    };
    plain.to_owned()
}
