//! A finite model for the jobs that need one: counting states, exports and unfolding.

use super::{Options, Session};
use faultline_base::Result;
use faultline_check::net::{Demand, Replicas};

impl Session {
    /// The options under which each count that the file leaves open has a small bound. `None` if
    /// none is open.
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
                    options.repeats = Some(options.repeat_bound())
                }
                _ => {}
            }
        }
        (options != self.options).then_some(options)
    }

    /// Which bounds [`Self::bounded`] sets, as a sentence.
    pub fn bound(&self) -> Option<String> {
        let Options {
            instances, repeats, ..
        } = self.bounded_options()?;
        let instances = instances
            .filter(|_| self.options.instances.is_none())
            .map(|most| format!("instances set to {most}"));
        let repeats = repeats
            .filter(|_| self.options.repeats.is_none())
            .map(|most| format!("repeats set to {most}"));
        let bounds = faultline_base::text::listed(instances.into_iter().chain(repeats), "and");
        Some(format!(
            "The file allows any number of instances or repeats, so this is the model with {bounds}."
        ))
    }

    /// Does the job on this model, or on one with small bounds if it has open counts.
    pub fn bounded<T>(&self, job: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        match self.bounded_options() {
            Some(options) => job(&self.under(options)?),
            None => job(self),
        }
    }
}
