//! The Aldebaran format: a line `des (first, transitions, states)`, then one `(from, label, to)`
//! for each transition.

use faultline_base::graph::Numbering;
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
    let Some([first, declared, _]) = header.strip_prefix("des").and_then(triple) else {
        return Err(fail(
            header,
            "An .aut file starts with a line like des (0, 12, 7).",
        ));
    };
    let mut states = Numbering::starting_at(number(first)?);
    let mut steps = IndexSet::new();
    let mut found = 0;
    for line in lines {
        let Some([source, label, target]) = triple(line) else {
            return Err(fail(line, "A transition looks like (0, \"name\", 1)."));
        };
        let unmarked = source.split_once(':').map_or(source, |(state, _)| state);
        let source = states.number(number(unmarked)?);
        let Some(name) = unquoted(label) else {
            return Err(fail(label, "This label is empty, or lacks a quote."));
        };
        steps.insert((source, name, states.number(number(target)?)));
        found += 1;
        if states.len() > MAX_STATES_READ || steps.len() > MAX_TRANSITIONS_READ {
            let limit = format!(
                "Faultline reads up to {MAX_STATES_READ} states and {MAX_TRANSITIONS_READ} \
                 transitions."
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

/// A step has the number of its source, its label and the number of its target.
fn net_of(states: &Numbering<i64>, steps: &IndexSet<(usize, &str, usize)>) -> Net {
    let mut net = Net::default();
    let mut elements = Elements::new();
    let mut ids = Ids::default();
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
    for (index, number) in states.keys().iter().enumerate() {
        let id = ids.fresh(&format!("state_{number}"));
        let state = Element::new(&id, "", format!("state {number}"), ElementKind::Flow);
        let tokens = u32::from(index == 0);
        net.add_place(Role::Auxiliary, elements.push(state), instance, tokens);
    }
    let mut target_counts = FxHashMap::default();
    for &(from, name, _) in steps {
        *target_counts.entry((from, name)).or_insert(0) += 1;
    }
    for &(from, name, to) in steps {
        let is_choice = target_counts[&(from, name)] > 1;
        let (from, to) = (PlaceId::new(from), PlaceId::new(to));
        let action = actions[name];
        net.places[from].role = Role::Flow;
        let chose = if is_choice {
            vec![net.places[to].element]
        } else {
            Vec::new()
        };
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
