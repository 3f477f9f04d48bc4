//! Reads the participants' bands of each choreography activity, for a file that has to be laid out.

use crate::file::{children_named, id, id_or_place, name, reference, spellings};
use crate::layout::Band;
use faultline_base::xml::{Xml, attribute, content, tag};
use rustc_hash::FxHashMap;

const ACTIVITIES: [&str; 3] = ["choreographyTask", "subChoreography", "callChoreography"];

/// By the activity's id, with the initiator first.
pub fn bands(root: Xml<'_>) -> FxHashMap<String, Vec<Band>> {
    let parts = || children_named(root, "choreography").flat_map(|xml| xml.descendants());
    let by_id = parts()
        .chain(children_named(root, "message"))
        .filter_map(|xml| Some((id(xml)?, xml)))
        .collect();
    let reader = BandReader { by_id };
    parts()
        .filter(|&xml| ACTIVITIES.contains(&tag(xml)))
        .filter_map(|activity| Some((id(activity)?.to_owned(), reader.bands(activity))))
        .collect()
}

struct BandReader<'a> {
    by_id: FxHashMap<&'a str, Xml<'a>>,
}

impl<'a> BandReader<'a> {
    fn bands(&self, activity: Xml<'a>) -> Vec<Band> {
        let initiator = self.referred(activity, "initiatingParticipantRef");
        let flows = self.listed(activity, "messageFlowRef");
        let mut bands = Vec::new();
        for participant in self.listed(activity, "participantRef") {
            let is_sent = |flow: &&Xml<'a>| self.referred(**flow, "sourceRef") == Some(participant);
            let sent = flows.iter().find(is_sent);
            bands.push(Band {
                participant: id_or_place(participant),
                name: name(participant),
                initiates: Some(participant) == initiator,
                message: sent.map(|&flow| self.message_name(flow)),
            });
        }
        bands.sort_by_key(|band| !band.initiates);
        bands
    }

    fn message_name(&self, flow: Xml<'a>) -> String {
        let message = attribute(flow, "messageRef").and_then(|message| self.find(message));
        name(message.unwrap_or(flow))
    }

    fn find(&self, reference: &str) -> Option<Xml<'a>> {
        spellings(reference).find_map(|id| self.by_id.get(id).copied())
    }

    fn referred(&self, xml: Xml<'a>, name: &str) -> Option<Xml<'a>> {
        self.find(reference(xml, name)?)
    }

    /// What the children of this name refer to.
    fn listed(&self, xml: Xml<'a>, name: &'static str) -> Vec<Xml<'a>> {
        children_named(xml, name)
            .filter_map(|entry| self.find(&content(entry)))
            .collect()
    }
}
