//! Helps to draw a chart: a first one from a run, and the lifelines of its messages.

use super::ChartItem;
use crate::names;
use faultline_base::scan::quote;
use faultline_base::{Error, Result};
use faultline_check::net::{ElementId, ElementKind, Elements, Net, Step};
use serde::Serialize;

const MAX_MESSAGES: usize = 60;

/// The lifelines between which a message goes. A task stays on one.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Route {
    pub name: String,
    pub from: String,
    pub to: String,
}

/// The lane or the pool that holds an element.
fn lifeline(elements: &Elements, id: ElementId) -> String {
    let element = &elements[id];
    let mut holders = [
        element.lane,
        element.pool,
        (element.kind == ElementKind::Pool).then_some(id),
    ]
    .into_iter()
    .flatten();
    holders
        .find(|&holder| !elements[holder].name.is_empty())
        .map_or("Process", |holder| &elements[holder].name)
        .to_owned()
}

pub fn routes(elements: &Elements, items: &[ChartItem]) -> Vec<Route> {
    let each = items.iter().flat_map(|item| match item {
        ChartItem::Message { names, .. } => {
            let route = |found: Vec<ElementId>| {
                let (from, to) = elements[found[0]].ends.unwrap_or((found[0], found[0]));
                Route {
                    name: names[0].spelled(),
                    from: lifeline(elements, from),
                    to: lifeline(elements, to),
                }
            };
            names::find(elements, &names[0].text)
                .into_iter()
                .map(route)
                .collect()
        }
        ChartItem::Alt { branches } | ChartItem::Par { branches } => branches
            .iter()
            .flat_map(|branch| routes(elements, branch))
            .collect(),
        ChartItem::Loop { body, .. } => routes(elements, body),
    });
    each.collect()
}

/// The messages of a run, or its tasks if it has fewer than two. The last one is required after the
/// others.
pub fn from_run(net: &Net, steps: &[Step]) -> Result<String> {
    // A step counts once, so of the messages that it sends together only the first is listed.
    let labels = || steps.iter().map(|step| net.label(step));
    let mut events: Vec<ElementId> = labels()
        .filter_map(|label| label.sends.first().copied())
        .collect();
    if events.len() < 2 {
        let completed = labels().flat_map(|label| label.completes.iter().copied());
        events = completed
            .filter(|&element| net.elements[element].kind == ElementKind::Task)
            .collect();
    }
    events.truncate(MAX_MESSAGES);
    if events.len() < 2 {
        return Err(Error::new(
            "A chart needs a run with at least two messages or tasks.",
        ));
    }
    let lines = events.iter().enumerate().map(|(at, &element)| {
        let kind = if at + 1 == events.len() {
            "required"
        } else {
            "regular"
        };
        format!(
            "\n  {kind} {}",
            quote(names::unique(&net.elements, element))
        )
    });
    Ok(format!("chart{}", lines.collect::<String>()))
}
