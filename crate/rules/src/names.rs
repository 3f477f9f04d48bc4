//! Finds the elements that a rule names.

use faultline_base::names::{loose, suggestion};
use faultline_base::scan::quote;
use faultline_check::net::{Element, ElementId, ElementKind, Elements};
use regex_lite::RegexBuilder;

/// The elements that a name stands for, ascending, or why there is none.
pub type Found = Result<Vec<ElementId>, String>;

/// Whether a step can fire it.
pub fn can_happen(element: &Element) -> bool {
    !matches!(
        element.kind,
        ElementKind::Pool | ElementKind::Lane | ElementKind::Variable
    )
}

fn select(elements: &Elements, wanted: &dyn Fn(&Element) -> bool) -> Option<Vec<ElementId>> {
    let found = elements
        .iter_enumerated()
        .filter(|(_, element)| can_happen(element) && wanted(element));
    Some(found.map(|(id, _)| id).collect::<Vec<ElementId>>()).filter(|found| !found.is_empty())
}

/// The elements with just this id or name.
pub fn exactly(elements: &Elements, name: &str) -> Option<Vec<ElementId>> {
    let folded = name.split_whitespace().collect::<Vec<&str>>().join(" ");
    let is_match = |text: &str| !text.is_empty() && (text == name || text == folded);
    select(elements, &|element| {
        is_match(&element.id) || is_match(&element.name)
    })
}

/// An exact match wins; else case, spaces and punctuation are ignored.
pub fn find(elements: &Elements, name: &str) -> Found {
    let key = loose(name);
    let resembles = |text: &str| !key.is_empty() && loose(text) == key;
    exactly(elements, name)
        .or_else(|| select(elements, &|element| resembles(&element.name)))
        .or_else(|| {
            select(elements, &|element| {
                element.event_name.as_deref().is_some_and(resembles)
            })
        })
        .or_else(|| select(elements, &|element| resembles(&element.id)))
        .ok_or_else(|| {
            let namesake = elements.iter().find(|element| resembles(&element.name));
            match namesake.map(|element| element.kind) {
                Some(ElementKind::Variable) => {
                    format!("\"{name}\" is a variable. Here a task or an event is needed.")
                }
                Some(_) => {
                    format!("\"{name}\" is a pool or a lane. Name a task or an event in it.")
                }
                None => format!(
                    "The model has no element \"{name}\".{}",
                    nearest(elements, name)
                ),
            }
        })
}

fn nearest(elements: &Elements, name: &str) -> String {
    let usable = || elements.iter().filter(|element| can_happen(element));
    let names = usable()
        .map(|element| element.name.as_str())
        .filter(|name| !name.is_empty());
    // An id is a poor suggestion, unless what was typed looks like one.
    let beginning: String = name.chars().take(4).collect();
    let ids = usable()
        .filter(|element| element.id.starts_with(&beginning))
        .map(|element| element.id.as_str());
    let events = usable().filter_map(|element| element.event_name.as_deref());
    suggestion(name, &mut names.chain(events).chain(ids))
}

/// CADP's expressions are POSIX basic ones, where these characters are operators only after a
/// backslash.
fn from_basic(pattern: &str) -> String {
    let mut extended = String::new();
    let mut characters = pattern.chars().peekable();
    let is_swapped = |character: &char| "(){}|+?".contains(*character);
    while let Some(character) = characters.next() {
        if character == '\\' {
            match characters.next_if(is_swapped) {
                Some(operator) => extended.push(operator),
                None => extended.extend(std::iter::once('\\').chain(characters.next())),
            }
        } else {
            if is_swapped(&character) {
                extended.push('\\');
            }
            extended.push(character);
        }
    }
    extended
}

/// The choreography's events, or else the activities, whose whole name matches. Others count only
/// if none does, so that `'.*'` does not make every gateway and flow visible.
pub fn matching(elements: &Elements, pattern: &str) -> Found {
    let build = |pattern: &str, any_case: bool| {
        RegexBuilder::new(&format!("^(?:{pattern})$"))
            .case_insensitive(any_case)
            .build()
    };
    let search = |any_case: bool| {
        let regexes = [
            build(&from_basic(pattern), any_case),
            build(pattern, any_case),
        ];
        regexes.into_iter().flatten().find_map(|regex| {
            let fits =
                |text: &str| regex.is_match(text) || (any_case && regex.is_match(&loose(text)));
            let is_event = |element: &Element| {
                element
                    .event_name
                    .as_deref()
                    .is_some_and(|name| fits(name) || fits(&name.replace(' ', "_")))
            };
            select(elements, &is_event)
                .or_else(|| {
                    select(elements, &|element| {
                        element.kind.is_activity() && fits(&element.name)
                    })
                })
                .or_else(|| {
                    select(elements, &|element| {
                        !element.name.is_empty() && fits(&element.name)
                    })
                })
                .or_else(|| select(elements, &|element| fits(&element.id)))
        })
    };
    // Ignoring punctuation would drop the operators of a real expression, so that comes last.
    search(false)
        .or_else(|| search(true))
        .or_else(|| find(elements, pattern).ok())
        .ok_or_else(|| {
            format!(
                "No element of the model matches '{pattern}'.{}",
                nearest(elements, pattern)
            )
        })
}

/// The shortest way for a rule to name just this element: its name unless others share it, else its
/// id.
pub fn unique(elements: &Elements, id: ElementId) -> &str {
    let element = &elements[id];
    let is_own = element.name != "deadlock"
        && exactly(elements, &element.name).is_some_and(|found| found == [id]);
    if is_own { &element.name } else { &element.id }
}

/// A GPSL formula that is true when one of these elements fires.
pub fn spell(elements: &Elements, ids: &[ElementId]) -> String {
    match ids {
        [only] => quote(unique(elements, *only)),
        [first, ..] if exactly(elements, &elements[*first].name).as_deref() == Some(ids) => {
            quote(&elements[*first].name)
        }
        _ => ids
            .iter()
            .map(|&id| quote(&elements[id].id))
            .collect::<Vec<String>>()
            .join(" or "),
    }
}
