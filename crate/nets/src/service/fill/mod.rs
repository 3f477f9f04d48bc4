//! Rewrites the other side of a collaboration: as black boxes, or as one pool that a synthesized
//! partner fills.
//!
//! The service's own XML stays as it is. The diagram is laid out anew, since a pool changes its
//! size.

mod plan;
mod process;

use super::automaton::ServiceAutomaton;
use super::interface::EventKind;
use super::pool::PoolSplit;
use faultline_base::text::{listed, parse_xml};
use faultline_base::xml::{Edits, Ids, Markup};
use faultline_base::{Error, Result};
use faultline_bpmn as bpmn;
use faultline_bpmn::file::{
    Xml, children, children_named, id, id_or_place, reference, spellings, tag,
};
use faultline_bpmn::write::{drawable, write_model};
use faultline_bpmn::{Endpoint, Model, Pool};
use plan::Plan;
use rustc_hash::FxHashSet;

/// A larger partner is no diagram that anyone could read.
pub const MAX_POOL_STATES: usize = 200;

/// What lies outside the service in a BPMN file.
pub struct PartnerPools {
    text: String,
    /// The id and the name of each pool.
    pools: Vec<(String, String)>,
    /// The ids of the pools, processes and message flows that are replaced.
    replaced: FxHashSet<String>,
    wires: Vec<Wire>,
}

/// A message flow between the service and the outside.
struct Wire {
    id: String,
    name: String,
    /// The ids of its end at the service, and of the pool at its other end.
    near: String,
    far: String,
    leaves_service: bool,
    channel: Option<String>,
}

impl PartnerPools {
    /// `text` is the file of the split model.
    pub fn of(text: &str, split: &PoolSplit) -> Self {
        let model = &split.model;
        let pools = || {
            model
                .pools
                .iter_enumerated()
                .filter(|(id, it)| it.file == 0 && !split.is_own(Endpoint::Pool(*id)))
        };
        let processes = || {
            model
                .processes
                .iter_enumerated()
                .filter(|(id, it)| it.file == 0 && !split.owns(*id))
        };
        let flows = || {
            model
                .message_flows
                .iter_enumerated()
                .filter(|(_, it)| !split.is_own(it.source) || !split.is_own(it.target))
        };
        let replaced = (pools()
            .map(|(_, pool)| &pool.id)
            .chain(flows().map(|(_, flow)| &flow.id)))
        .chain(processes().map(|(_, process)| &process.id));
        let wires = flows().filter_map(|(index, flow)| {
            let leaves_service = split.is_own(flow.source);
            let (near, far) = if leaves_service {
                (flow.source, flow.target)
            } else {
                (flow.target, flow.source)
            };
            let near = match Some(near).filter(|&near| split.is_own(near))? {
                Endpoint::Node(node) => model.nodes[node].id.clone(),
                Endpoint::Pool(pool) => model.pools[pool].id.clone(),
            };
            let channel = split
                .channels
                .iter()
                .find(|(_, flows)| flows.contains(&index))
                .map(|(name, _)| name.clone());
            let far = match (split.pool_of(far), far) {
                (None, Endpoint::Node(node)) => {
                    model.processes[model.nodes[node].process].id.clone()
                }
                (pool, _) => model.pools[pool?].id.clone(),
            };
            Some(Wire {
                id: flow.id.clone(),
                name: flow.name.clone(),
                near,
                far,
                leaves_service,
                channel,
            })
        });
        let wires: Vec<Wire> = wires.collect();
        // Some tools draw one process of a collaboration without a pool.
        let bare =
            processes().filter(|(_, process)| wires.iter().any(|wire| wire.far == process.id));
        let pools = pools()
            .map(|(_, pool)| (&pool.id, &pool.name))
            .chain(bare.map(|(_, it)| (&it.id, &it.name)));
        let pools = pools.map(|(id, name)| (id.clone(), name.clone())).collect();
        Self {
            text: text.to_owned(),
            pools,
            replaced: replaced.cloned().collect(),
            wires,
        }
    }

    /// For a service that is no BPMN pool, and so is drawn as a black box itself.
    pub fn beside_black_box(name: &str, partner: &ServiceAutomaton) -> Result<Self> {
        let (mut model, near, far) = (Model::default(), "Service".to_owned(), "Partner".to_owned());
        model.pools.push(Pool {
            id: near.clone(),
            name: name.to_owned(),
            process: None,
            file: 0,
        });
        let wires = partner.labels.iter().map(|label| Wire {
            id: "Message".to_owned(),
            name: label.name.clone(),
            near: near.clone(),
            far: far.clone(),
            leaves_service: label.kind == EventKind::Receive,
            channel: Some(label.name.clone()),
        });
        let (wires, pools) = (wires.collect(), vec![(far.clone(), far.clone())]);
        Ok(Self {
            text: write_model(&model)?,
            pools,
            replaced: FxHashSet::default(),
            wires,
        })
    }

    pub fn emptied(&self) -> Result<String> {
        self.rewritten(None)
    }

    pub fn filled(&self, partner: &ServiceAutomaton) -> Result<String> {
        if partner
            .labels
            .iter()
            .any(|label| label.kind == EventKind::Synchronize)
        {
            return Err(Error::new(
                "BPMN cannot hold synchronous labels. Save the partner as a net.",
            ));
        }
        if partner.states.len() > MAX_POOL_STATES {
            let states = partner.states.len();
            return Err(Error::new(format!(
                "The partner has {states} states, and a pool is drawn for up to {MAX_POOL_STATES}. Save it as a net."
            )));
        }
        self.rewritten(Some(partner))
    }

    fn rewritten(&self, partner: Option<&ServiceAutomaton>) -> Result<String> {
        let document = parse_xml(&self.text)?;
        let root = document.root_element();
        let participants = || {
            children_named(root, "collaboration").flat_map(|it| children_named(it, "participant"))
        };
        let is_replaced = |xml: &Xml| self.replaced.contains(&id_or_place(*xml));
        let own = participants()
            .find(|it| !is_replaced(it))
            .filter(|_| !self.pools.is_empty());
        let collaboration = own
            .and_then(|it| it.parent())
            .ok_or_else(|| Error::new("The diagram has no other pool."))?;
        let mut edits = Edits::new(root);
        let kept = self.remove_replaced(root, &mut edits);
        let mut ids = Ids::beside(kept);
        let pool_ids: Vec<String> = self.pools.iter().map(|(id, _)| ids.fresh(id)).collect();
        let plan =
            partner.map(|partner| (ids.fresh("Partner_process"), Plan::of(partner, &mut ids)));

        let (mut pools, mut flows) = (Markup::indented(2), Markup::indented(2));
        let namespace = ("xmlns", root.tag_name().namespace().unwrap_or_default());
        let mut pool = |id: &str, name: &str, process: &str| {
            pools.empty(
                "participant",
                &[
                    namespace,
                    ("id", id),
                    ("name", name),
                    ("processRef", process),
                ],
            );
        };
        match &plan {
            Some((process, _)) => pool(&pool_ids[0], &self.joint_name(), process),
            None => pool_ids
                .iter()
                .zip(&self.pools)
                .for_each(|(id, (_, name))| pool(id, name, "")),
        }
        for wire in &self.wires {
            let pieces = plan.iter().flat_map(|(_, plan)| &plan.pieces);
            let pieces = pieces.filter(|piece| {
                wire.channel
                    .as_ref()
                    .is_some_and(|it| piece.channels.contains(it))
            });
            let mut ends: Vec<&str> = pieces.map(|piece| &piece.id[..]).collect();
            let far = self
                .pools
                .iter()
                .position(|(id, _)| plan.is_none() && *id == wire.far)
                .unwrap_or(0);
            ends.extend(ends.is_empty().then_some(&pool_ids[far][..]));
            // A channel may be named after a node, and the partner's own nodes must not rename it.
            let name = wire.channel.as_ref().unwrap_or(&wire.name);
            for far in ends {
                let (source, target) = if wire.leaves_service {
                    (&wire.near[..], far)
                } else {
                    (far, &wire.near[..])
                };
                let id = ids.fresh(&wire.id);
                let head = [
                    namespace,
                    ("id", &id),
                    ("name", name),
                    ("sourceRef", source),
                    ("targetRef", target),
                ];
                flows.empty("messageFlow", &head);
            }
        }
        let members = Vec::from_iter(children_named(collaboration, "participant"));
        let last = members[members.len() - 1];
        let first_replaced = members.iter().copied().find(is_replaced).unwrap_or(last);
        self.append(&mut edits, first_replaced, pools);
        self.append(&mut edits, last, flows);
        if let Some((id, plan)) = &plan {
            let variable = process::free_variable(&self.text)?;
            self.append(
                &mut edits,
                collaboration,
                process::write(id, plan, &variable, namespace.1),
            );
            return drawn(&process::declare(&edits.finish(), plan, &variable)?);
        }
        drawn(&edits.finish())
    }

    fn joint_name(&self) -> String {
        let is_wired = |id: &String| self.wires.iter().any(|wire| wire.far == *id);
        let names = self
            .pools
            .iter()
            .filter(|(id, name)| is_wired(id) && !name.is_empty())
            .map(|(_, name)| name);
        Some(listed(names, "and"))
            .filter(|names| !names.is_empty())
            .unwrap_or_else(|| "Partner".to_owned())
    }

    /// Also removes the diagrams, and the associations that would dangle. Returns the ids that are
    /// left.
    fn remove_replaced<'a>(&self, root: Xml<'a>, edits: &mut Edits) -> Vec<&'a str> {
        let parts =
            || children(root).chain(children_named(root, "collaboration").flat_map(children));
        let diagrams = root.children().filter(|child| tag(*child) == "BPMNDiagram");
        let mut removed: Vec<Xml> = parts()
            .filter(|it| self.replaced.contains(&id_or_place(*it)))
            .chain(diagrams)
            .collect();
        let gone: FxHashSet<&str> = removed
            .iter()
            .flat_map(Xml::descendants)
            .filter_map(id)
            .collect();
        let dangles = |xml: &Xml| {
            let ends = ["sourceRef", "targetRef"]
                .into_iter()
                .filter_map(|end| reference(*xml, end));
            tag(*xml) == "association" && ends.flat_map(spellings).any(|end| gone.contains(end))
        };
        removed.extend(parts().filter(dangles));
        removed.iter().for_each(|xml| edits.remove(*xml));
        root.descendants()
            .filter_map(id)
            .filter(|id| !gone.contains(id))
            .collect()
    }

    fn append(&self, edits: &mut Edits, after: Xml, markup: Markup) {
        let end = after.range().end;
        edits.replace(end..end, markup.into_lines(&self.text));
    }
}

fn drawn(text: &str) -> Result<String> {
    drawable(text, &bpmn::read(&[text])?)
}
