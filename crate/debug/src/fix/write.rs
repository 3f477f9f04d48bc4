//! Writes into a file's text what a repair has changed in its model.

use super::draw::draw;
use super::repair::Repair;
use faultline_bpmn as bpmn;
use faultline_bpmn::file::{Xml, children, children_named, content, reference, spellings, tag};
use faultline_bpmn::write::pen::{MODEL, Pen};
use faultline_bpmn::write::plane::Plane;
use faultline_bpmn::write::splice::{Index, Splicer};
use faultline_bpmn::{Endpoint, EventPosition, Flow, MessageFlow, Model, Node, NodeId};

/// What the schema wants before a node's list of outgoing flows, in order.
const LEADING: [&str; 7] = [
    "documentation",
    "extensionElements",
    "auditing",
    "monitoring",
    "categoryValueRef",
    "incoming",
    "outgoing",
];

struct Writer<'a> {
    index: &'a Index<'a>,
    splicer: Splicer<'a>,
    before: &'a Model,
    after: &'a Model,
    /// Whether the file's nodes list their flows, which the standard leaves open.
    lists_flows: bool,
}

/// `None` if an element that has to change cannot be found, as when it has no id.
pub fn written(index: &Index, repair: &Repair, before: &Model, after: &Model) -> Option<String> {
    let beside = index.find(&before.nodes[repair.place()].id)?;
    let lists_flows = children(beside.parent()?)
        .flat_map(children)
        .any(|it| matches!(tag(it), "incoming" | "outgoing"));
    let mut writer = Writer {
        index,
        splicer: Splicer::new(index.root),
        before,
        after,
        lists_flows,
    };
    if let &Repair::DeleteTwin { flow, .. } = repair {
        writer.delete(&before.flows[flow])?;
        return Some(writer.splicer.finish());
    }
    for (id, node) in after.nodes.iter_enumerated() {
        match before.nodes.get(id) {
            Some(old) if is_changed(old, node) => writer.change_node(old, node)?,
            Some(_) => {}
            None => writer.add_node(beside, &before.nodes[repair.place()], node)?,
        }
    }
    for (id, flow) in after.flows.iter_enumerated() {
        match before.flows.get(id) {
            Some(old) if old.target == flow.target && old.condition == flow.condition => {}
            _ => writer.flow(beside, flow)?,
        }
    }
    for MessageFlow {
        id, source, target, ..
    } in after.message_flows.iter().skip(before.message_flows.len())
    {
        let (&Endpoint::Node(source), &Endpoint::Node(target)) = (source, target) else {
            return None;
        };
        writer.attach(index.find(id)?, [source, target]);
    }
    draw(index.root, &mut writer.splicer, repair, before, after);
    Some(writer.splicer.finish())
}

fn is_changed(old: &Node, new: &Node) -> bool {
    (&old.tag, old.position(), old.default) != (&new.tag, new.position(), new.default)
        || (&old.incoming, &old.outgoing) != (&new.incoming, &new.outgoing)
}

/// The ids of what is new or of another kind.
pub fn touched(before: &Model, after: &Model) -> Vec<String> {
    let is_same = |old: &Node, new: &Node| {
        (&old.tag, old.position(), old.default.is_some())
            == (&new.tag, new.position(), new.default.is_some())
    };
    let nodes = after
        .nodes
        .iter_enumerated()
        .filter(|(id, node)| !before.nodes.get(*id).is_some_and(|it| is_same(it, node)));
    let flows = after
        .flows
        .iter()
        .skip(before.flows.len())
        .map(|flow| &flow.id);
    let messages = after
        .message_flows
        .iter()
        .skip(before.message_flows.len())
        .map(|flow| &flow.id);
    nodes
        .map(|(_, node)| &node.id)
        .chain(flows)
        .chain(messages)
        .cloned()
        .collect()
}

/// Whether the text, with the files that it calls, has the nodes and flows of the model.
pub fn reads_as(text: &str, called: &[String], model: &Model) -> bool {
    fn outline(model: &Model) -> Vec<[&str; 4]> {
        let id = |node: NodeId| model.nodes[node].id.as_str();
        let nodes = model.nodes.iter().map(|node| {
            [
                &*node.id,
                &node.tag,
                node.parent.map_or("", id),
                node.default.map_or("", |flow| &model.flows[flow].id),
            ]
        });
        let flows = model.flows.iter().map(|it| {
            [
                &*it.id,
                id(it.source),
                id(it.target),
                it.condition.as_deref().unwrap_or("-"),
            ]
        });
        let end = |end| {
            if let Endpoint::Node(node) = end {
                id(node)
            } else {
                ""
            }
        };
        let messages = model
            .message_flows
            .iter()
            .map(|it| [&*it.id, end(it.source), end(it.target), ""]);
        let mut outline: Vec<_> = nodes.chain(flows).chain(messages).collect();
        // An element without an id is known by its place in the text, which has moved.
        outline
            .iter_mut()
            .flatten()
            .for_each(|id| *id = id.split('@').next().unwrap_or(id));
        outline.sort_unstable();
        outline
    }
    let texts: Vec<&str> = [text]
        .into_iter()
        .chain(called.iter().map(String::as_str))
        .collect();
    bpmn::read(&texts).is_ok_and(|read| outline(&read) == outline(model))
}

impl<'a> Writer<'a> {
    /// Removes the flow, its line, and its entries in the lists of its ends.
    fn delete(&mut self, flow: &Flow) -> Option<()> {
        self.splicer.remove(self.index.find(&flow.id)?);
        let ends = [(flow.source, "outgoing"), (flow.target, "incoming")];
        for (node, list) in ends {
            let entries = children_named(self.index.find(&self.before.nodes[node].id)?, list);
            entries
                .filter(|it| spellings(&content(*it)).any(|id| id == flow.id))
                .for_each(|it| self.splicer.remove(it));
        }
        let lines = Plane::all(self.index.root)
            .flat_map(|plane| plane.lines)
            .filter(|line| line.id == flow.id);
        lines
            .filter_map(|line| line.xml)
            .for_each(|line| self.splicer.remove(line));
        Some(())
    }

    fn change_node(&mut self, old: &Node, new: &Node) -> Option<()> {
        let xml = self.index.find(&new.id)?;
        if old.tag != new.tag {
            self.splicer.rename(xml, &new.tag);
            let takes_default = matches!(&*new.tag, "exclusiveGateway" | "inclusiveGateway");
            let misfits = ["instantiate", "eventGatewayType"]
                .into_iter()
                .chain((!takes_default).then_some("default"));
            misfits.for_each(|name| self.splicer.unset(xml, name));
            children_named(xml, "activationCondition")
                .for_each(|condition| self.splicer.remove(condition));
        }
        if let Some(EventPosition::Boundary(Some(host))) =
            new.position().filter(|&it| Some(it) != old.position())
        {
            self.splicer
                .set(xml, "attachedToRef", &self.after.nodes[host].id);
        }
        if let Some(flow) = new.default.filter(|&flow| Some(flow) != old.default) {
            self.splicer.set(xml, "default", &self.after.flows[flow].id);
        }
        for (at, list, was, is) in [
            (5, "incoming", &old.incoming, &new.incoming),
            (6, "outgoing", &old.outgoing, &new.outgoing),
        ] {
            let entry = |id: &str| {
                children_named(xml, list).find(|it| spellings(&content(*it)).any(|it| it == id))
            };
            let gone = was.iter().filter(|flow| !is.contains(flow));
            gone.filter_map(|&flow| entry(&self.before.flows[flow].id))
                .for_each(|entry| self.splicer.remove(entry));
            let last = children(xml)
                .filter(|child| LEADING[..=at].contains(&tag(*child)))
                .last();
            let added = is
                .iter()
                .filter(|flow| !was.contains(flow))
                .map(|&flow| &self.after.flows[flow].id);
            for id in added.filter(|id| self.lists_flows && entry(id).is_none()) {
                self.splicer.insert(
                    xml,
                    last,
                    &Pen::inside(xml).open(MODEL, list, &[]).with_text(id),
                );
            }
        }
        Some(())
    }

    fn add_node(&mut self, beside: Xml<'a>, neighbor: &Node, node: &Node) -> Option<()> {
        let parent = beside.parent()?;
        let host = if matches!(node.position(), Some(EventPosition::Boundary(_))) {
            &*neighbor.id
        } else {
            ""
        };
        let attributes = [
            ("id", &*node.id),
            ("name", &node.name),
            ("attachedToRef", host),
        ];
        let text = Pen::inside(parent)
            .open(MODEL, &node.tag, &attributes)
            .with_children(|pen| {
                let lists = [("incoming", &node.incoming), ("outgoing", &node.outgoing)]
                    .into_iter()
                    .filter(|_| self.lists_flows);
                let flows =
                    lists.flat_map(|(list, flows)| flows.iter().map(move |&flow| (list, flow)));
                let flows = flows.map(|(list, flow)| {
                    pen.open(MODEL, list, &[])
                        .with_text(&self.after.flows[flow].id)
                });
                flows
                    .chain(
                        node.triggers()
                            .iter()
                            .map(|_| pen.open(MODEL, "timerEventDefinition", &[]).empty()),
                    )
                    .collect()
            });
        self.splicer.insert(parent, Some(beside), &text);
        let sets = beside
            .ancestors()
            .flat_map(|scope| children_named(scope, "laneSet"));
        let members = sets
            .flat_map(|set| set.descendants())
            .filter(|it| it.has_tag_name((MODEL, "flowNodeRef")));
        for member in
            members.filter(|member| spellings(&content(*member)).any(|id| id == neighbor.id))
        {
            let lane = member.parent()?;
            self.splicer.insert(
                lane,
                Some(member),
                &Pen::inside(lane)
                    .open(MODEL, "flowNodeRef", &[])
                    .with_text(&node.id),
            );
        }
        Some(())
    }

    fn flow(&mut self, beside: Xml<'a>, flow: &Flow) -> Option<()> {
        if let Some(xml) = self.index.find(&flow.id) {
            self.attach(xml, [flow.source, flow.target]);
            let conditions =
                children_named(xml, "conditionExpression").filter(|_| flow.condition.is_none());
            conditions.for_each(|condition| self.splicer.remove(condition));
        } else {
            let [source, target] =
                [flow.source, flow.target].map(|node| &*self.after.nodes[node].id);
            let attributes = [
                ("id", &*flow.id),
                ("sourceRef", source),
                ("targetRef", target),
            ];
            let parent = beside.parent()?;
            let last = children_named(parent, "sequenceFlow")
                .last()
                .unwrap_or(beside);
            self.splicer.insert(
                parent,
                Some(last),
                &Pen::inside(parent)
                    .open(MODEL, "sequenceFlow", &attributes)
                    .empty(),
            );
        }
        Some(())
    }

    fn attach(&mut self, flow: Xml<'a>, ends: [NodeId; 2]) {
        for (end, node) in ["sourceRef", "targetRef"].into_iter().zip(ends) {
            let id = &self.after.nodes[node].id;
            if !reference(flow, end).is_some_and(|written| spellings(written).any(|it| it == id)) {
                children_named(flow, end).for_each(|child| self.splicer.remove(child));
                self.splicer.set(flow, end, id);
            }
        }
    }
}
