//! The Aldebaran format: a line `des (first, transitions, states)`, then one `(from, label, to)`
//! for each transition.

use faultline_base::text::quoted;
use faultline_base::xml::Ids;
use faultline_base::{Error, Result};
use faultline_check::net::*;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Each state is a place, so a state space takes the square of this many bits.
const MAX_STATES_READ: usize = 20_000;
const MAX_TRANSITIONS_READ: usize = 200_000;
/// The labels of a step that no rule sees.
pub const SILENT: [&str; 2] = ["i", "tau"];

pub fn is_aut(text: &str) -> bool {
    text.trim_start()
        .strip_prefix("des")
        .is_some_and(|rest| rest.trim_start().starts_with('('))
}

/// A net in which each label is a task, and one token moves from state to state. A state without a
/// way on is an end. The colors and faulty marks of an `.autx` file are ignored.
pub fn read_aut(text: &str) -> Result<Net> {
    let fail = |part: &str, message: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Error::at(text, start..start + part.len(), message)
    };
    let number = |part: &str| {
        part.parse::<i64>()
            .map_err(|_| fail(part, "A number is expected here."))
    };
    let mut lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let header = lines.next().unwrap_or(text);
    let fields = header.strip_prefix("des").and_then(triple);
    let [first, declared, _] = fields.ok_or_else(|| {
        fail(
            header,
            "An .aut file starts with a line like des (0, 12, 7).",
        )
    })?;
    let (mut states, mut steps, mut found) = (IndexSet::from([number(first)?]), IndexSet::new(), 0);
    for line in lines {
        let [from, label, to] =
            triple(line).ok_or_else(|| fail(line, "A transition looks like (0, \"name\", 1)."))?;
        let from = states
            .insert_full(number(from.split(':').next().unwrap_or(from))?)
            .0;
        let name =
            unquoted(label).ok_or_else(|| fail(label, "This label is empty, or lacks a quote."))?;
        steps.insert((from, name, states.insert_full(number(to)?).0));
        found += 1;
        if states.len() > MAX_STATES_READ || steps.len() > MAX_TRANSITIONS_READ {
            let limit = format!(
                "Faultline reads up to {MAX_STATES_READ} states and {MAX_TRANSITIONS_READ} transitions."
            );
            return Err(fail(line, &limit));
        }
    }
    if number(declared)? != found {
        return Err(fail(
            declared,
            &format!("The file announces {declared} transitions, but has {found}. Is it cut off?"),
        ));
    }
    Ok(net_of(&states, &steps))
}

/// The three fields between parentheses. Only the middle one may hold commas.
fn triple(line: &str) -> Option<[&str; 3]> {
    let (first, rest) = line
        .trim()
        .strip_prefix('(')?
        .strip_suffix(')')?
        .split_once(',')?;
    let (middle, last) = rest.rsplit_once(',')?;
    Some([first, middle, last].map(str::trim))
}

fn unquoted(label: &str) -> Option<&str> {
    let label = [":BLACK", ":RED", ":GREEN"]
        .iter()
        .find_map(|color| label.strip_suffix(color))
        .unwrap_or(label);
    let name = match label.strip_prefix(['"', '“']) {
        Some(rest) => rest.strip_suffix(['"', '”'])?,
        None => label,
    };
    Some(name.trim()).filter(|name| !name.is_empty())
}

fn net_of(states: &IndexSet<i64>, steps: &IndexSet<(usize, &str, usize)>) -> Net {
    let (mut net, mut elements, mut ids) = (Net::default(), Elements::new(), Ids::default());
    let instance = net.instances.push(String::new());
    let mut actions = FxHashMap::default();
    for &(_, name, _) in steps {
        let kind = if SILENT.contains(&name) {
            ElementKind::ExclusiveGateway
        } else {
            ElementKind::Task
        };
        actions.entry(name).or_insert_with(|| {
            elements.push(Element::new(&ids.fresh(name), name, quoted(name), kind))
        });
    }
    for (index, number) in states.iter().enumerate() {
        let state = Element::new(
            &ids.fresh(&format!("state_{number}")),
            "",
            format!("state {number}"),
            ElementKind::Flow,
        );
        net.add_place(
            Role::Auxiliary,
            elements.push(state),
            instance,
            u32::from(index == 0),
        );
    }
    let mut targets = FxHashMap::default();
    steps
        .iter()
        .for_each(|&(from, name, _)| *targets.entry((from, name)).or_insert(0) += 1);
    for &(from, name, to) in steps {
        let chooses = targets[&(from, name)] > 1;
        let (from, to, action) = (PlaceId::new(from), PlaceId::new(to), actions[name]);
        net.places[from].role = Role::Flow;
        let chose = Vec::from_iter(chooses.then_some(net.places[to].element));
        let label = Label {
            chose,
            completes: vec![action],
            ..Label::new(action, Phase::Fire, instance)
        };
        let effects = vec![Effect::always(to, Op::Add(1))];
        net.transitions.push(Transition {
            takes: vec![(from, 1)],
            effects,
            ..Transition::new(label)
        });
    }
    Net {
        elements: Rc::new(elements),
        ..net
    }
}
