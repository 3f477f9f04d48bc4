//! The links of a flow, and their ends.

use super::*;
use crate::expression::Join;

/// No link may lead into or out of these, since it would have no one status.
const CLOSED: [&str; 5] = [
    "while",
    "repeatUntil",
    "forEach",
    "eventHandlers",
    "compensationHandler",
];
/// These may never run, so a link may only leave them.
const ONE_WAY: [&str; 3] = ["catch", "catchAll", "terminationHandler"];

impl<'a> Reader<'a> {
    pub(super) fn flow(&mut self, flow: ActivityId, xml: Xml<'a>) -> Result<Kind> {
        let mut declared = FxHashMap::default();
        for link in listed(xml, "links", "link") {
            let (name, span) = (
                stated(link, "name").unwrap_or_default(),
                self.lines.span(link),
            );
            let new = Link {
                name: name.to_owned(),
                span,
                flow,
                source: None,
                target: None,
                condition: None,
            };
            if declared
                .insert(name, self.process.links.push(new))
                .is_some()
            {
                return Err(error_at(
                    link,
                    format!("This <flow> declares the link \"{name}\" twice."),
                ));
            }
        }
        self.links.push(declared);
        let parts = self.all(xml)?;
        self.links.pop();
        Ok(Kind::Flow(parts))
    }

    /// Reads the links that start and end at an activity.
    pub(super) fn tie(&mut self, id: ActivityId, xml: Xml<'a>) -> Result<()> {
        // An extension activity is in a namespace of its own, and its links are not.
        let inside = |xml: Xml<'a>, name: &'static str| {
            xml.children().filter(move |&child| tag(child) == name)
        };
        for (list, name) in [("sources", "source"), ("targets", "target")] {
            for end in inside(xml, list)
                .chain([xml])
                .flat_map(|holder| inside(holder, name))
            {
                let link = self.link_at(end)?;
                let (activity, known) = (
                    &mut self.process.activities[id],
                    &mut self.process.links[link],
                );
                let earlier = if name == "source" {
                    activity.sources.push(link);
                    known.condition =
                        expression(end, "transitionCondition").map(|text| Condition::new(&text));
                    known.source.replace(id)
                } else {
                    activity.targets.push(link);
                    known.target.replace(id)
                };
                if earlier.is_some() {
                    return Err(error_at(
                        end,
                        format!("The link \"{}\" has a second {name} here.", known.name),
                    ));
                }
            }
        }
        let join = inside(xml, "targets")
            .chain([xml])
            .find_map(|holder| expression(holder, "joinCondition"));
        let own = &self.process.activities[id].targets;
        let link = |name: &str| {
            own.iter()
                .copied()
                .find(|&link| self.process.links[link].name == name)
        };
        self.process.activities[id].join = join.map(|text| Join::parse(&text, &link));
        Ok(())
    }

    fn link_at(&self, end: Xml<'a>) -> Result<LinkId> {
        let name = stated(end, "linkName").unwrap_or_default();
        let mut flows = self.links.iter().rev().enumerate();
        let Some((inner_flows, &link)) =
            flows.find_map(|(at, declared)| Some((at, declared.get(name)?)))
        else {
            return Err(error_at(
                end,
                format!("No <flow> around this declares the link \"{name}\"."),
            ));
        };
        let owner = end
            .ancestors()
            .skip(1)
            .find(|&outer| !matches!(tag(outer), "sources" | "targets"))
            .unwrap_or(end);
        let around = || owner.ancestors().skip(1);
        let flow = around()
            .filter(|&outer| tag(outer) == "flow")
            .nth(inner_flows);
        let is_wall = |&outer: &Xml| {
            CLOSED.contains(&tag(outer)) || tag(end) == "target" && ONE_WAY.contains(&tag(outer))
        };
        match around()
            .take_while(|&outer| Some(outer) != flow)
            .find(is_wall)
        {
            Some(wall) => Err(error_at(
                end,
                format!(
                    "The link \"{name}\" may not cross the border of this <{}>.",
                    tag(wall)
                ),
            )),
            None => Ok(link),
        }
    }
}
