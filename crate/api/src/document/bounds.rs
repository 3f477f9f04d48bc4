//! A finite model for the jobs that need one: counting states, exports and unfolding.
//!
//! A count is *open* if the file allows any number, as of the instances of an activity or the
//! repeats of a reminder.

use super::Document;
use crate::wording::Assumption;
use faultline_base::Result;
use faultline_bpmn::compile::Options;
use faultline_check::net::{Demand, Replicas};

impl Document {
    /// Does the job on this model, or on one with small bounds if it has open counts.
    pub fn bounded<T>(&self, job: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        match self.bounded_options() {
            Some(options) => job(&self.under(options)?),
            None => job(self),
        }
    }

    /// The bounds that [`Self::bounded`] sets, if any.
    pub(crate) fn small_bounds(&self) -> Option<Assumption> {
        let bounded = self.bounded_options()?;
        let given = self.options;
        Some(Assumption::SmallBounds {
            instances: bounded.instances.filter(|_| given.instances.is_none()),
            repeats: bounded.repeats.filter(|_| given.repeats.is_none()),
        })
    }

    /// The options under which each open count has a small bound. `None` if none is open.
    fn bounded_options(&self) -> Option<Options> {
        let mut options = self.options;
        for replication in &self.net.replications {
            match &replication.replicas {
                Replicas::Copies(copies) => {
                    let needed = if copies.demand == Demand::Trigger {
                        copies.capacity
                    } else {
                        Options::FEW_INSTANCES
                    };
                    options.instances = options.instances.max(Some(needed));
                    if copies.demand == Demand::Optional {
                        options.repeats = Some(options.repeat_bound());
                    }
                }
                Replicas::SidePath(path) if !path.is_endless => {}
                Replicas::SidePath(_) | Replicas::Completions(_) => {
                    options.repeats = Some(options.repeat_bound());
                }
                _ => {}
            }
        }
        (options != self.options).then_some(options)
    }
}
