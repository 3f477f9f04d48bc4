//! Which part of a model is the service.

use super::ServiceQuery;
use crate::{Document, InputKind};
use faultline_base::names::loose;
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_bpmn::PoolId;
use faultline_nets::service::{self, ChannelGrouping, PoolSplit, Service};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ServicePool {
    pub id: String,
    pub name: String,
}

impl ServicePool {
    /// Its name, or its id if it has none.
    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }
}

/// The pools of a BPMN collaboration that have content and exchange messages with others.
pub fn serving_pools(document: &Document) -> Vec<ServicePool> {
    if document.kind != InputKind::Bpmn {
        return Vec::new();
    }
    let model = &document.model;
    let pools = service::serving_pools(model, &document.net).into_iter();
    let named = pools.map(|pool| ServicePool {
        id: model.pools[pool].id.clone(),
        name: model.pools[pool].name.clone(),
    });
    named.collect()
}

pub(crate) fn service_of(document: &Document, query: &ServiceQuery) -> Result<Service> {
    let split = split(document, query.pool.as_deref(), ChannelGrouping::PerFlow)?;
    service_of_split(document, split.as_ref())
}

pub(super) fn service_of_split(document: &Document, split: Option<&PoolSplit>) -> Result<Service> {
    match split {
        Some(split) => split.service(&document.data, &document.options),
        None => Service::of_net(document.net.clone()),
    }
}

/// Parts the pool with this name or id from the others. `None` for a net or an LTS, which is a
/// service as it stands.
pub(super) fn split(
    document: &Document,
    pool: Option<&str>,
    grouping: ChannelGrouping,
) -> Result<Option<PoolSplit>> {
    let pool = pool.map(|wanted| find_pool(document, wanted)).transpose()?;
    let grouping = match document.kind {
        InputKind::Bpmn => grouping,
        // One operation may be at several activities.
        InputKind::Bpel => ChannelGrouping::ByName,
        InputKind::Net | InputKind::Lts => return Ok(None),
        InputKind::Decisions => return Err(crate::document::no_process()),
        InputKind::Choreography => {
            return Err(Error::new(
                "A choreography is no service. Its peers are: save them with `realize`.",
            ));
        }
    };
    let split = PoolSplit::new(&document.model, &document.net, pool, grouping);
    Ok(Some(split))
}

fn find_pool(document: &Document, wanted: &str) -> Result<PoolId> {
    let model = &document.model;
    let serving = service::serving_pools(model, &document.net);
    let is_it = |&&pool: &&PoolId| {
        let pool = &model.pools[pool];
        pool.id == wanted || pool.name == wanted
    };
    let resembles = |&&pool: &&PoolId| {
        let name = &model.pools[pool].name;
        !name.is_empty() && loose(name) == loose(wanted)
    };
    let exact = serving.iter().find(is_it);
    if let Some(&pool) = exact.or_else(|| serving.iter().find(resembles)) {
        return Ok(pool);
    }
    let advice = if serving.is_empty() {
        String::new()
    } else {
        let names = serving.iter().map(|&pool| model.pool_phrase(pool));
        format!(" Name {}.", listed(names, "or"))
    };
    Err(Error::new(format!(
        "There is no pool \"{wanted}\" that has content and exchanges messages.{advice}"
    )))
}
