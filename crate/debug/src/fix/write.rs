//! Writes into a file's text what a repair has changed in its model.
//!
//! A function here gives `None` if an element that has to change cannot be found, as when it has no
//! id.

use super::draw::draw;
use super::repair::Repair;
use faultline_base::xml::{Edits, Pen, Xml, content, tag};
use faultline_bpmn::file::{children, children_named, reference, spellings};
use faultline_bpmn::namespace::MODEL;
use faultline_bpmn::write::{ElementIndex, Plane, pen_inside};
use faultline_bpmn::{Endpoint, EventPosition, Flow, FlowId, Model, Node, NodeId};

/// What the schema wants in a node before its list of incoming flows. The outgoing ones follow.
const BEFORE_FLOW_LISTS: [&str; 5] = [
    "documentation",
    "extensionElements",
    "auditing",
    "monitoring",
    "categoryValueRef",
];

/// The text of the file that `index` has, with the changes from `before` to `after`.
pub fn written(
    index: &ElementIndex,
    repair: &Repair,
    before: &Model,
    after: &Model,
) -> Option<String> {
    let site = &before.nodes[repair.site()];
    let site_xml = index.find(&site.id)?;
    let scope = site_xml.parent()?;
    let mut parts_of_nodes = children(scope).flat_map(children);
    let mut writer = RepairWriter {
        index,
        edits: Edits::new(index.root),
        before,
        after,
        site,
        site_xml,
        scope,
        lists_flows: parts_of_nodes.any(|part| matches!(tag(part), "incoming" | "outgoing")),
    };
    if let &Repair::DeleteDuplicate { flow, .. } = repair {
        writer.delete_flow(&before.flows[flow])?;
    } else {
        writer.write_nodes()?;
        writer.write_flows()?;
        draw(index.root, &mut writer.edits, repair, before, after);
    }
    Some(writer.edits.finish())
}

/// The ids of what is new or of another kind.
pub fn touched(before: &Model, after: &Model) -> Vec<String> {
    let looks_alike = |old: &Node, new: &Node| {
        is_of_same_kind(old, new) && old.default.is_some() == new.default.is_some()
    };
    let mut ids = Vec::new();
    for (id, new) in after.nodes.iter_enumerated() {
        if !before
            .nodes
            .get(id)
            .is_some_and(|old| looks_alike(old, new))
        {
            ids.push(new.id.clone());
        }
    }
    for flow in after.flows.iter().skip(before.flows.len()) {
        ids.push(flow.id.clone());
    }
    for flow in after.message_flows.iter().skip(before.message_flows.len()) {
        ids.push(flow.id.clone());
    }
    ids
}

/// Whether the text, with the files that it calls, has the nodes and flows of the model.
pub fn reads_as(text: &str, called: &[String], model: &Model) -> bool {
    let mut texts = vec![text];
    texts.extend(called.iter().map(String::as_str));
    faultline_bpmn::read(&texts).is_ok_and(|read| summary(&read) == summary(model))
}

/// A row for each node and flow with what a repair can change in it, in an order that does not
/// depend on the model's.
fn summary(model: &Model) -> Vec<[&str; 4]> {
    let id = |node: NodeId| model.nodes[node].id.as_str();
    let end_id = |end| match end {
        Endpoint::Node(node) => id(node),
        Endpoint::Pool(_) => "",
    };
    let mut rows = Vec::new();
    for node in &model.nodes {
        let default = node.default.map_or("", |flow| &model.flows[flow].id);
        rows.push([&*node.id, &node.tag, node.parent.map_or("", id), default]);
    }
    for flow in &model.flows {
        let condition = flow.condition.as_deref().unwrap_or("-");
        rows.push([&flow.id, id(flow.source), id(flow.target), condition]);
    }
    for flow in &model.message_flows {
        rows.push([&flow.id, end_id(flow.source), end_id(flow.target), ""]);
    }
    // An element without an id is known as `tag@offset`, and its offset in the text has changed.
    for cell in rows.iter_mut().flatten() {
        if let Some((tag, _)) = cell.split_once('@') {
            *cell = tag;
        }
    }
    rows.sort_unstable();
    rows
}

fn is_of_same_kind(old: &Node, new: &Node) -> bool {
    old.tag == new.tag && old.position() == new.position()
}

/// Whether the text of an element such as `incoming` refers to this id.
fn refers_to(entry: Xml, id: &str) -> bool {
    spellings(&content(entry)).any(|meant| meant == id)
}

fn entry(pen: &Pen, list: &str, id: &str) -> String {
    pen.open(MODEL, list, &[]).with_text(id)
}

struct RepairWriter<'a> {
    index: &'a ElementIndex<'a>,
    edits: Edits<'a>,
    before: &'a Model,
    after: &'a Model,
    /// The node that the repair is about. What is new goes beside it.
    site: &'a Node,
    site_xml: Xml<'a>,
    /// The process or subprocess around it.
    scope: Xml<'a>,
    /// Whether the file's nodes list their flows, which the standard leaves open.
    lists_flows: bool,
}

impl<'a> RepairWriter<'a> {
    fn write_nodes(&mut self) -> Option<()> {
        let is_unchanged = |old: &Node, new: &Node| {
            is_of_same_kind(old, new)
                && old.default == new.default
                && old.incoming == new.incoming
                && old.outgoing == new.outgoing
        };
        for (id, new) in self.after.nodes.iter_enumerated() {
            match self.before.nodes.get(id) {
                Some(old) if is_unchanged(old, new) => {}
                Some(old) => self.change_node(old, new)?,
                None => self.add_node(new)?,
            }
        }
        Some(())
    }

    fn write_flows(&mut self) -> Option<()> {
        let (before, after) = (self.before, self.after);
        for (id, new) in after.flows.iter_enumerated() {
            let old = before.flows.get(id);
            if old.is_some_and(|old| old.target == new.target && old.condition == new.condition) {
                continue;
            }
            // A loose flow is in the file, though it was not in the model.
            match self.index.find(&new.id) {
                Some(xml) => self.change_flow(xml, new),
                None => self.add_flow(new),
            }
        }
        for flow in after.message_flows.iter().skip(before.message_flows.len()) {
            let (Endpoint::Node(source), Endpoint::Node(target)) = (flow.source, flow.target)
            else {
                return None;
            };
            self.set_ends(self.index.find(&flow.id)?, source, target);
        }
        Some(())
    }

    /// Removes the flow, its line, and its entries in the lists of its ends.
    fn delete_flow(&mut self, flow: &Flow) -> Option<()> {
        self.edits.remove(self.index.find(&flow.id)?);
        for (node, list) in [(flow.source, "outgoing"), (flow.target, "incoming")] {
            for entry in children_named(self.index.find(&self.before.nodes[node].id)?, list) {
                if refers_to(entry, &flow.id) {
                    self.edits.remove(entry);
                }
            }
        }
        for line in Plane::all(self.index.root).flat_map(|plane| plane.lines) {
            if line.id == flow.id
                && let Some(xml) = line.xml
            {
                self.edits.remove(xml);
            }
        }
        Some(())
    }

    fn change_node(&mut self, old: &Node, new: &Node) -> Option<()> {
        let xml = self.index.find(&new.id)?;
        if old.tag != new.tag {
            self.change_type(xml, &new.tag);
        }
        if old.position() != new.position()
            && let Some(EventPosition::Boundary(Some(host))) = new.position()
        {
            let host = &self.after.nodes[host].id;
            self.edits.set(xml, "attachedToRef", host);
        }
        if old.default != new.default
            && let Some(flow) = new.default
        {
            self.edits.set(xml, "default", &self.after.flows[flow].id);
        }
        self.update_list(xml, "incoming", &old.incoming, &new.incoming);
        self.update_list(xml, "outgoing", &old.outgoing, &new.outgoing);
        Some(())
    }

    /// Also removes what the new type may not have.
    fn change_type(&mut self, xml: Xml<'a>, tag: &str) {
        self.edits.rename(xml, tag);
        self.edits.unset(xml, "instantiate");
        self.edits.unset(xml, "eventGatewayType");
        if !matches!(tag, "exclusiveGateway" | "inclusiveGateway") {
            self.edits.unset(xml, "default");
        }
        self.remove_children(xml, "activationCondition");
    }

    /// Changes a node's `incoming` or `outgoing` elements.
    fn update_list(&mut self, node: Xml<'a>, list: &'static str, old: &[FlowId], new: &[FlowId]) {
        let find = |id: &str| children_named(node, list).find(|&entry| refers_to(entry, id));
        for &gone in old.iter().filter(|flow| !new.contains(flow)) {
            if let Some(entry) = find(&self.before.flows[gone].id) {
                self.edits.remove(entry);
            }
        }
        let comes_first = |&child: &Xml| {
            BEFORE_FLOW_LISTS.contains(&tag(child))
                || tag(child) == "incoming"
                || tag(child) == list
        };
        let last = children(node).filter(comes_first).last();
        for &added in new.iter().filter(|flow| !old.contains(flow)) {
            let id = &self.after.flows[added].id;
            if self.lists_flows && find(id).is_none() {
                let written = entry(&pen_inside(node), list, id);
                self.edits.insert(node, last, &written);
            }
        }
    }

    /// A new node is a gateway, a timer or an end event.
    fn add_node(&mut self, node: &Node) -> Option<()> {
        let mut head = vec![("id", &*node.id), ("name", &node.name)];
        if matches!(node.position(), Some(EventPosition::Boundary(_))) {
            head.push(("attachedToRef", &self.site.id));
        }
        let start_tag = pen_inside(self.scope).open(MODEL, &node.tag, &head);
        let written = start_tag.with_children(|pen| {
            let mut parts = Vec::new();
            if self.lists_flows {
                for (list, flows) in [("incoming", &node.incoming), ("outgoing", &node.outgoing)] {
                    for &flow in flows {
                        parts.push(entry(pen, list, &self.after.flows[flow].id));
                    }
                }
            }
            if !node.triggers().is_empty() {
                parts.push(pen.open(MODEL, "timerEventDefinition", &[]).empty());
            }
            parts
        });
        self.edits.insert(self.scope, Some(self.site_xml), &written);
        self.add_to_lanes(&node.id)
    }

    /// Lists a new node in each lane that lists the site.
    fn add_to_lanes(&mut self, id: &str) -> Option<()> {
        let scopes = self.site_xml.ancestors();
        let lane_sets = scopes.flat_map(|scope| children_named(scope, "laneSet"));
        for member in lane_sets.flat_map(|set| set.descendants()) {
            if member.has_tag_name((MODEL, "flowNodeRef")) && refers_to(member, &self.site.id) {
                let lane = member.parent()?;
                let written = entry(&pen_inside(lane), "flowNodeRef", id);
                self.edits.insert(lane, Some(member), &written);
            }
        }
        Some(())
    }

    fn change_flow(&mut self, xml: Xml<'a>, flow: &Flow) {
        self.set_ends(xml, flow.source, flow.target);
        if flow.condition.is_none() {
            self.remove_children(xml, "conditionExpression");
        }
    }

    fn add_flow(&mut self, flow: &Flow) {
        let head = [
            ("id", &*flow.id),
            ("sourceRef", &self.after.nodes[flow.source].id),
            ("targetRef", &self.after.nodes[flow.target].id),
        ];
        let start_tag = pen_inside(self.scope).open(MODEL, "sequenceFlow", &head);
        let last_flow = children_named(self.scope, "sequenceFlow").last();
        let after = last_flow.or(Some(self.site_xml));
        self.edits.insert(self.scope, after, &start_tag.empty());
    }

    /// An end that is right keeps its spelling.
    fn set_ends(&mut self, flow: Xml<'a>, source: NodeId, target: NodeId) {
        for (end, node) in [("sourceRef", source), ("targetRef", target)] {
            let id = &self.after.nodes[node].id;
            let mut meant = reference(flow, end).into_iter().flat_map(spellings);
            if !meant.any(|written| written == id) {
                self.remove_children(flow, end);
                self.edits.set(flow, end, id);
            }
        }
    }

    fn remove_children(&mut self, parent: Xml<'a>, name: &'static str) {
        for child in children_named(parent, name) {
            self.edits.remove(child);
        }
    }
}
