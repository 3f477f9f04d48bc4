//! What an observer sees of a step: its *action*.

use super::{ElementId, ElementKind, Elements, Label, Net};

impl Net {
    /// The message that a step sends, if [sending it is an action](super::Element::is_action).
    pub fn exchange(&self, label: &Label) -> Option<ElementId> {
        let mut messages = label.sends.iter().copied();
        messages.find(|&message| self.elements[message].is_action)
    }

    /// Whether the step has an action, so that every rule sees it.
    pub fn is_visible(&self, label: &Label) -> bool {
        shown(self, label).is_some()
    }
}

/// The action of a step: its [exchange](Net::exchange), or else the task that it completes.
pub fn shown(net: &Net, label: &Label) -> Option<ElementId> {
    let is_task = |&element: &ElementId| net.elements[element].kind == ElementKind::Task;
    net.exchange(label)
        .or_else(|| label.completes.iter().copied().find(is_task))
}

/// What a trace calls the action.
pub fn action_name(net: &Net, action: ElementId) -> String {
    let element = &net.elements[action];
    let name = element.event_name.as_deref();
    name.unwrap_or(element.title()).to_owned()
}

/// Gives each of these messages its event name: `sender_receiver_message`.
pub fn name_events(elements: &mut Elements, messages: impl IntoIterator<Item = ElementId>) {
    for message in messages {
        if let Some((sender, receiver)) = elements[message].ends {
            let names = [sender, receiver, message].map(|part| elements[part].name.as_str());
            elements[message].event_name = Some(names.join("_"));
        }
    }
}
