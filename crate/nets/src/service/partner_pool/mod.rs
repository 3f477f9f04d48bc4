//! Rewrites the partner's side of a collaboration: as black boxes, or as one pool that a
//! synthesized partner fills.
//!
//! The service's own XML stays as it is. The diagram is laid out anew, since a pool changes its
//! size.

mod process;
mod rewrite;

use super::automaton::ServiceAutomaton;
use super::interface::EventKind;
use super::pool::PoolSplit;
use faultline_base::{Error, Result};
use faultline_bpmn::write::write_model;
use faultline_bpmn::{Endpoint, MessageFlowId, Model, Pool};
use rustc_hash::FxHashSet;

/// A larger partner is no diagram that anyone could read.
pub const MAX_POOL_STATES: usize = 200;

/// What lies outside the service in a BPMN file.
pub struct PartnerPools {
    text: String,
    pools: Vec<PartnerPool>,
    /// The ids of the pools, processes and message flows that are replaced.
    replaced: FxHashSet<String>,
    flows: Vec<CrossingFlow>,
}

struct PartnerPool {
    id: String,
    name: String,
}

/// A message flow between the service and a partner's pool.
struct CrossingFlow {
    id: String,
    name: String,
    /// The id of its node or pool in the service.
    service_end: String,
    /// The id of the pool at its other end.
    partner_pool: String,
    leaves_service: bool,
    /// A flow at the border of the service's pool has none.
    channel: Option<String>,
}

impl CrossingFlow {
    /// `None` unless the flow joins the two sides.
    fn of(split: &PoolSplit, id: MessageFlowId) -> Option<Self> {
        let model = &split.model;
        let flow = &model.message_flows[id];
        let (service_end, partner_end) = split.crossing_ends(flow)?;
        let service_end = match service_end {
            Endpoint::Node(node) => &model.nodes[node].id,
            Endpoint::Pool(pool) => &model.pools[pool].id,
        };
        let partner_pool = match split.pool_of(partner_end) {
            Some(pool) => &model.pools[pool].id,
            None => &model.processes[model.nodes[partner_end.node()?].process].id,
        };
        let channel = split.channels.iter().find(|(_, flows)| flows.contains(&id));
        Some(Self {
            id: flow.id.clone(),
            name: flow.name.clone(),
            service_end: service_end.clone(),
            partner_pool: partner_pool.clone(),
            leaves_service: split.is_in_service(flow.source),
            channel: channel.map(|(name, _)| name.clone()),
        })
    }
}

impl PartnerPools {
    /// `text` is the file of the split model.
    pub fn of(text: &str, split: &PoolSplit) -> Self {
        let model = &split.model;
        let mut outside = Self::empty(text.to_owned());
        for (id, flow) in model.message_flows.iter_enumerated() {
            if !split.is_in_service(flow.source) || !split.is_in_service(flow.target) {
                outside.replaced.insert(flow.id.clone());
                outside.flows.extend(CrossingFlow::of(split, id));
            }
        }
        for (id, pool) in model.pools.iter_enumerated() {
            if pool.file == 0 && !split.is_in_service(Endpoint::Pool(id)) {
                outside.replaced.insert(pool.id.clone());
                outside.add_pool(&pool.id, &pool.name);
            }
        }
        for (id, process) in model.processes.iter_enumerated() {
            if process.file == 0 && !split.is_service_process(id) {
                outside.replaced.insert(process.id.clone());
                // Some tools draw one process of a collaboration without a pool.
                if outside.has_flow_to(&process.id) {
                    outside.add_pool(&process.id, &process.name);
                }
            }
        }
        outside
    }

    /// For a service that is no BPMN pool, and so is drawn as a black box itself.
    pub fn beside_black_box(service_name: &str, partner: &ServiceAutomaton) -> Result<Self> {
        const SERVICE: &str = "Service";
        const PARTNER: &str = "Partner";
        let mut model = Model::default();
        model.pools.push(Pool {
            id: SERVICE.to_owned(),
            name: service_name.to_owned(),
            process: None,
            file: 0,
        });
        let mut outside = Self::empty(write_model(&model)?);
        outside.add_pool(PARTNER, PARTNER);
        for label in &partner.labels {
            outside.flows.push(CrossingFlow {
                id: "Message".to_owned(),
                name: label.name.clone(),
                service_end: SERVICE.to_owned(),
                partner_pool: PARTNER.to_owned(),
                leaves_service: label.kind == EventKind::Receive,
                channel: Some(label.name.clone()),
            });
        }
        Ok(outside)
    }

    fn empty(text: String) -> Self {
        Self {
            text,
            pools: Vec::new(),
            replaced: FxHashSet::default(),
            flows: Vec::new(),
        }
    }

    fn add_pool(&mut self, id: &str, name: &str) {
        self.pools.push(PartnerPool {
            id: id.to_owned(),
            name: name.to_owned(),
        });
    }

    fn has_flow_to(&self, pool: &str) -> bool {
        self.flows.iter().any(|flow| flow.partner_pool == pool)
    }

    /// The file with a black box for each pool.
    pub fn emptied(&self) -> Result<String> {
        self.rewritten(None)
    }

    /// The file with one pool for all, in which the partner runs.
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
        let states = partner.states.len();
        if states > MAX_POOL_STATES {
            return Err(Error::new(format!(
                "The partner has {states} states, and a pool is drawn for up to \
                 {MAX_POOL_STATES}. Save it as a net."
            )));
        }
        self.rewritten(Some(partner))
    }
}
