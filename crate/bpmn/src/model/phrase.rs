//! How a sentence refers to a part of the model.

use super::*;
use rustc_hash::FxHashMap;

/// How far from an unnamed node a named one may be to serve as its landmark.
const LANDMARK_STEPS: usize = 3;

impl Model {
    /// A node's name in quotes. One without a name is placed by a named neighbor, or else by its
    /// scope and number. One that was drawn for a source text is placed by its line.
    pub fn phrase(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        if let Some(phrase) = self.source_map.phrases.get(&node.id) {
            return phrase.clone();
        }
        if !node.name.is_empty() {
            return format!("\"{}\"", node.name);
        }
        if let Some(host) = node.host() {
            return format!("the {} on {}", noun(node), self.phrase(host));
        }
        let before = self
            .landmark_before(node)
            .map(|(steps, name)| (steps, node.incoming.len(), "after", name));
        let after = self
            .landmark_after(node)
            .map(|(steps, name)| (steps, node.outgoing.len(), "before", name));
        match before.into_iter().chain(after).min() {
            Some((_, _, side, name)) => format!("the {} {side} \"{name}\"", noun(node)),
            None => {
                let scope = node
                    .parent
                    .map(|parent| &self.nodes[parent].name)
                    .filter(|name| !name.is_empty());
                let scope = scope
                    .map(|name| format!(" in \"{name}\""))
                    .unwrap_or_default();
                format!("the {}{}{scope}", ordinal(node.number), noun(node))
            }
        }
    }

    pub(crate) fn number_unnamed(&mut self) {
        let mut alike: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
        for (id, node) in self
            .nodes
            .iter_enumerated()
            .filter(|(_, node)| node.name.is_empty())
        {
            alike.entry(noun(node)).or_default().push(id);
        }
        for nodes in alike.into_values().filter(|nodes| nodes.len() > 1) {
            for (number, node) in (1..).zip(nodes) {
                self.nodes[node].number = number;
            }
        }
    }

    /// The nearest name on the way to the node, and how many unnamed nodes lie between.
    pub(super) fn landmark_before(&self, node: &Node) -> Option<(usize, &str)> {
        self.landmark(node, |node| {
            node.incoming.first().map(|&flow| self.flows[flow].source)
        })
    }

    pub(super) fn landmark_after(&self, node: &Node) -> Option<(usize, &str)> {
        self.landmark(node, |node| {
            node.outgoing.first().map(|&flow| self.flows[flow].target)
        })
    }

    fn landmark(
        &self,
        from: &Node,
        next: impl Fn(&Node) -> Option<NodeId>,
    ) -> Option<(usize, &str)> {
        let path =
            std::iter::successors(next(from), |&node| next(&self.nodes[node])).take(LANDMARK_STEPS);
        path.map(|node| self.nodes[node].name.as_str())
            .enumerate()
            .find(|(_, name)| !name.is_empty())
    }

    pub fn pool_phrase(&self, pool: PoolId) -> String {
        match &self.pools[pool] {
            Pool { name, .. } if !name.is_empty() => format!("\"{name}\""),
            Pool {
                process: Some(process),
                ..
            } => self.process_phrase(*process, "pool"),
            _ => "the pool without a name".to_owned(),
        }
    }

    /// Its name, or else its first named node.
    pub fn process_phrase(&self, process: ProcessId, noun: &str) -> String {
        let Process { name, children, .. } = &self.processes[process];
        match children
            .iter()
            .map(|&node| &self.nodes[node].name)
            .find(|name| !name.is_empty())
        {
            _ if !name.is_empty() => format!("\"{name}\""),
            Some(node) => format!("the {noun} with \"{node}\""),
            None => format!("the {noun} without a name"),
        }
    }

    pub fn endpoint_phrase(&self, endpoint: Endpoint) -> String {
        match endpoint {
            Endpoint::Node(node) => self.phrase(node),
            Endpoint::Pool(pool) => self.pool_phrase(pool),
        }
    }
}

/// `2nd `, with its space. Nothing for 0.
fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        _ if number == 0 => return String::new(),
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix} ")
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
