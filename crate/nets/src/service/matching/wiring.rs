//! Which channel of a partner is which of the service.

use crate::service::{EventId, EventLabel, Service, ServiceChannel};
use faultline_base::names::loose;

/// For each channel of the partner, the event of the service that it is joined to.
pub struct Wiring(Vec<Option<EventId>>);

impl Wiring {
    /// A file cannot hold every name as it is drawn. So case, spaces and punctuation count only
    /// where they tell two channels apart.
    pub fn new(partner: &Service, labels: &[EventLabel]) -> Self {
        let is_taken = |label: &EventLabel| {
            partner
                .channels
                .iter()
                .any(|channel| channel.name == label.name)
        };
        let counterpart = |channel: &ServiceChannel| {
            let fits = |label: &EventLabel| label.kind == channel.kind.mirrored();
            let is_exact = |label: &EventLabel| fits(label) && label.name == channel.name;
            let resembles = |label: &EventLabel| {
                fits(label) && loose(&label.name) == loose(&channel.name) && !is_taken(label)
            };
            let exact = labels.iter().position(is_exact);
            let position = exact.or_else(|| labels.iter().position(resembles))?;
            Some(position as EventId)
        };
        Self(partner.channels.iter().map(counterpart).collect())
    }

    pub fn event(&self, partner_channel: EventId) -> Option<EventId> {
        self.0[usize::from(partner_channel)]
    }
}

impl Service {
    /// How many of its channels, as a partner's, are joined to one of these.
    pub fn shared_channels(&self, labels: &[EventLabel]) -> usize {
        Wiring::new(self, labels).0.iter().flatten().count()
    }
}
