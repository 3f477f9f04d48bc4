//! The edits to the user's file that replace the partner's pools.

use super::process::PartnerProcess;
use super::{CrossingFlow, PartnerPools};
use crate::service::automaton::ServiceAutomaton;
use faultline_base::text::{listed, parse_xml};
use faultline_base::xml::{Edits, Ids, Markup, Xml, namespace, tag};
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::data::Declarations;
use faultline_bpmn::file::{children, children_named, id, id_or_place, reference, spellings};
use faultline_bpmn::write::{drawable, process_fragment, with_declarations};
use rustc_hash::FxHashSet;

/// Participants and message flows stand inside `definitions` and `collaboration`.
const COLLABORATION_DEPTH: usize = 2;

/// What takes the place of the partner's pools.
struct Replacement<'a> {
    outside: &'a PartnerPools,
    /// That of the file's BPMN elements. Each new element declares it, so that no prefix matters.
    namespace: &'a str,
    ids: Ids,
    /// A new id for each pool. A filled pool has the first.
    pool_ids: Vec<String>,
    process: Option<PartnerProcess>,
}

impl PartnerPools {
    pub(super) fn rewritten(&self, partner: Option<&ServiceAutomaton>) -> Result<String> {
        let document = parse_xml(&self.text)?;
        let root = document.root_element();
        let collaboration = children_named(root, "collaboration")
            .find(|&candidate| participants(candidate).any(|pool| !self.is_replaced(pool)))
            .filter(|_| !self.pools.is_empty())
            .ok_or_else(|| Error::new("The diagram has no other pool."))?;

        let mut edits = Edits::new(root);
        let mut ids = self.remove_replaced(root, &mut edits);
        let pool_ids = self.pools.iter().map(|pool| ids.fresh(&pool.id)).collect();
        let process = match partner {
            Some(partner) => Some(PartnerProcess::new(
                partner,
                self.free_variable()?,
                &mut ids,
            )),
            None => None,
        };
        let mut replacement = Replacement {
            outside: self,
            namespace: namespace(root),
            ids,
            pool_ids,
            process,
        };

        let mut append = |after: Xml, markup: Markup| {
            let end = after.range().end;
            edits.replace(end..end, markup.into_lines(&self.text));
        };
        let members = Vec::from_iter(participants(collaboration));
        let last = members[members.len() - 1];
        let first_replaced = members.into_iter().find(|&pool| self.is_replaced(pool));
        append(first_replaced.unwrap_or(last), replacement.participants());
        append(last, replacement.message_flows());
        let mut variable = None;
        if let Some(process) = &replacement.process {
            append(
                collaboration,
                process_fragment(&process.model, process.id, namespace(root)),
            );
            variable = process.declaration();
        }

        let mut text = edits.finish();
        if let Some(variable) = variable {
            let mut declarations = Declarations::read(&text)?;
            declarations.variables.push(variable);
            text = with_declarations(&text, &declarations)?;
        }
        drawable(&text, &bpmn::read(&[&text])?)
    }

    fn is_replaced(&self, xml: Xml) -> bool {
        self.replaced.contains(&id_or_place(xml))
    }

    /// A name for the variable that remembers the partner's last milestone.
    fn free_variable(&self) -> Result<String> {
        let declared = Declarations::read(&self.text)?.variables;
        let mut name = "partnerStep".to_owned();
        while declared.iter().any(|variable| variable.name == name) {
            name.push('_');
        }
        Ok(name)
    }

    /// Also removes the diagrams, and the associations that would dangle. It returns a source of
    /// ids that differ from those that are left.
    fn remove_replaced<'a>(&self, root: Xml<'a>, edits: &mut Edits<'a>) -> Ids {
        let in_collaborations = children_named(root, "collaboration").flat_map(children);
        let parts: Vec<Xml> = children(root).chain(in_collaborations).collect();
        let mut removed = parts.clone();
        removed.retain(|&part| self.is_replaced(part));
        removed.extend(root.children().filter(|&child| tag(child) == "BPMNDiagram"));
        let gone: FxHashSet<&str> = removed
            .iter()
            .flat_map(Xml::descendants)
            .filter_map(id)
            .collect();
        let dangles = |&part: &Xml| {
            let ends = ["sourceRef", "targetRef"]
                .into_iter()
                .filter_map(|end| reference(part, end));
            tag(part) == "association" && ends.flat_map(spellings).any(|end| gone.contains(end))
        };
        removed.extend(parts.into_iter().filter(dangles));
        for xml in removed {
            edits.remove(xml);
        }
        Ids::beside(
            root.descendants()
                .filter_map(id)
                .filter(|id| !gone.contains(id)),
        )
    }

    /// The name of a pool that stands for all that talk to the service.
    fn joint_name(&self) -> String {
        let talking = self.pools.iter().filter(|pool| self.has_flow_to(&pool.id));
        let names = talking
            .map(|pool| &pool.name)
            .filter(|name| !name.is_empty());
        let joint = listed(names, "and");
        if joint.is_empty() {
            "Partner".to_owned()
        } else {
            joint
        }
    }
}

fn participants(collaboration: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    children_named(collaboration, "participant")
}

impl Replacement<'_> {
    fn participants(&self) -> Markup {
        let mut out = Markup::indented(COLLABORATION_DEPTH);
        let mut write = |id: &str, name: &str, process: &str| {
            let attributes = [
                ("xmlns", self.namespace),
                ("id", id),
                ("name", name),
                ("processRef", process),
            ];
            out.empty("participant", &attributes);
        };
        if let Some(process) = &self.process {
            let process_id = &process.model.processes[process.id].id;
            write(&self.pool_ids[0], &self.outside.joint_name(), process_id);
        } else {
            for (id, pool) in self.pool_ids.iter().zip(&self.outside.pools) {
                write(id, &pool.name, "");
            }
        }
        out
    }

    fn message_flows(&mut self) -> Markup {
        let mut out = Markup::indented(COLLABORATION_DEPTH);
        for flow in &self.outside.flows {
            // A channel may be named after a node, and the partner's own nodes must not rename it.
            let name = flow.channel.as_ref().unwrap_or(&flow.name);
            for partner_end in self.partner_ends(flow) {
                let (source, target) = if flow.leaves_service {
                    (&flow.service_end, &partner_end)
                } else {
                    (&partner_end, &flow.service_end)
                };
                let attributes = [
                    ("xmlns", self.namespace),
                    ("id", &self.ids.fresh(&flow.id)),
                    ("name", name),
                    ("sourceRef", source),
                    ("targetRef", target),
                ];
                out.empty("messageFlow", &attributes);
            }
        }
        out
    }

    /// The ids of the partner's nodes that have the flow's channel, or else the id of its pool.
    fn partner_ends(&self, flow: &CrossingFlow) -> Vec<String> {
        let Some(process) = &self.process else {
            let pool = self
                .outside
                .pools
                .iter()
                .position(|pool| pool.id == flow.partner_pool);
            return vec![self.pool_ids[pool.unwrap_or(0)].clone()];
        };
        let channel = flow.channel.iter();
        let mut ends: Vec<String> = channel.flat_map(|name| process.node_ids_on(name)).collect();
        if ends.is_empty() {
            ends.push(self.pool_ids[0].clone());
        }
        ends
    }
}
