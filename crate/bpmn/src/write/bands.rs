//! The participants' bands of each activity, for a file that has to be laid out.

use crate::file::{Xml, attribute, children_named, content, id, name, reference, spellings, tag};
use crate::layout::Band;
use rustc_hash::FxHashMap;

/// By the activity's id, with the initiator on top.
pub fn bands(root: Xml<'_>) -> FxHashMap<String, Vec<Band>> {
    let inside =
        || children_named(root, "choreography").flat_map(|choreography| choreography.descendants());
    let parts = inside().chain(children_named(root, "message"));
    let by_id: FxHashMap<&str, Xml> = parts.filter_map(|xml| Some((id(xml)?, xml))).collect();
    let find = |reference: &str| spellings(reference).find_map(|id| by_id.get(id).copied());
    let of_activity = |activity: Xml| {
        let initiator = reference(activity, "initiatingParticipantRef").and_then(find);
        let flows: Vec<Xml> = children_named(activity, "messageFlowRef")
            .filter_map(|it| find(&content(it)))
            .collect();
        let band = |participant: Xml| {
            let sent = flows
                .iter()
                .find(|&&flow| reference(flow, "sourceRef").and_then(find) == Some(participant));
            let message = sent
                .map(|&flow| name(attribute(flow, "messageRef").and_then(find).unwrap_or(flow)));
            let initiates = Some(participant) == initiator;
            Some(Band {
                participant: id(participant)?.to_owned(),
                name: name(participant),
                initiates,
                message,
            })
        };
        let members =
            children_named(activity, "participantRef").filter_map(|it| find(&content(it)));
        let mut bands: Vec<Band> = members.filter_map(band).collect();
        bands.sort_by_key(|band| !band.initiates);
        Some((id(activity)?.to_owned(), bands))
    };
    let is_activity = |&xml: &Xml| {
        matches!(
            tag(xml),
            "choreographyTask" | "subChoreography" | "callChoreography"
        )
    };
    inside()
        .filter(is_activity)
        .filter_map(of_activity)
        .collect()
}
