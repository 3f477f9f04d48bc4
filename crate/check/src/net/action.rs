//! What an observer sees of a step.

use super::{Element, ElementId, ElementKind, Elements, Label, Net};

/// What an observer sees of a step: the choreography's message that it sends, or else the task that
/// it completes.
pub fn shown(net: &Net, label: &Label) -> Option<ElementId> {
    let is_task = |&element: &ElementId| net.elements[element].kind == ElementKind::Task;
    net.exchange(label)
        .or_else(|| label.completes.iter().copied().find(is_task))
}

pub fn action_name(net: &Net, element: ElementId) -> String {
    let element = &net.elements[element];
    event_name(&net.elements, element).unwrap_or_else(|| element.title().to_owned())
}

/// A choreography's message as `sender_receiver_message`.
pub fn event_name(elements: &Elements, element: &Element) -> Option<String> {
    let (from, to) = element
        .ends
        .map(|(from, to)| (&elements[from], &elements[to]))?;
    (from.kind == ElementKind::Pool && to.kind == ElementKind::Pool)
        .then(|| format!("{}_{}_{}", from.name, to.name, element.name))
}
