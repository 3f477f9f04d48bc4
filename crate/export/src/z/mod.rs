//! WSDL as a Z specification. Every name is defined before its use, and only once.

mod text;

pub use text::Notation;

use crate::c_like::Identifiers;
use faultline_base::{Error, Result};
use faultline_bpel::Files;
use faultline_bpel::schema::{Sort, Values};
use faultline_bpel::wsdl::{Alias, Interfaces, Operation};
use faultline_bpel::xml::Name;
use rustc_hash::FxHashMap;

/// The names of Z's toolkit that are plain words, and its keywords.
const RESERVED: &str = "true false first second min max succ iter head last tail front rev squash \
    count items id dom ran seq iseq bag disjoint partition prefix suffix if then else let pre n";

enum Paragraph {
    Given(String),
    Abbreviation(String, Set),
    /// Each constant, or constructor with what it takes.
    Free(String, Vec<(String, Option<Set>)>),
    /// With the schema whose state it changes.
    Schema(String, Option<String>, Vec<(String, Set)>),
    Function(String, Set, Set),
}

#[derive(Clone)]
enum Set {
    Named(String),
    /// The whole numbers between two bounds.
    Numbers(Option<i128>, Option<i128>),
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Given,
    Types,
    Messages,
    PortTypes,
    Properties,
    Aliases,
}

pub struct Specification {
    paragraphs: Vec<(Section, Paragraph)>,
}

struct Writer<'a> {
    interfaces: &'a Interfaces,
    names: Identifiers,
    paragraphs: Vec<(Section, Paragraph)>,
    /// Each with the numbers that it holds, if it is a set of whole numbers.
    sorts: FxHashMap<Sort, (Set, Option<Set>)>,
    messages: FxHashMap<Name, Set>,
    properties: FxHashMap<Name, Set>,
    /// How many definitions wait for the one that is being written.
    depth: usize,
}

pub fn specification(files: &Files) -> Result<Specification> {
    let interfaces = &files.interfaces;
    let mut writer = Writer {
        interfaces,
        names: Identifiers::beside(RESERVED.split_whitespace()),
        paragraphs: Vec::new(),
        sorts: FxHashMap::default(),
        messages: FxHashMap::default(),
        properties: FxHashMap::default(),
        depth: 0,
    };
    interfaces
        .messages
        .keys()
        .for_each(|name| drop(writer.message(name)));
    let service = (!interfaces.port_types.is_empty()).then(|| writer.given("WebService"));
    for ((name, operations), service) in interfaces.port_types.iter().zip(service.iter().cycle()) {
        let port_type = writer.names.fresh(&name.local);
        writer.add(
            Section::PortTypes,
            Paragraph::Schema(
                port_type.clone(),
                None,
                vec![("ws".to_owned(), service.clone())],
            ),
        );
        operations
            .iter()
            .for_each(|operation| writer.operation(&port_type, operation));
    }
    interfaces
        .properties
        .keys()
        .for_each(|name| drop(writer.property(name)));
    interfaces
        .aliases
        .iter()
        .for_each(|alias| writer.alias(alias));
    interfaces
        .sorts
        .keys()
        .for_each(|sort| drop(writer.sort(sort)));
    if writer.paragraphs.is_empty() {
        let missing = faultline_base::text::listed(&files.missing, "and");
        let missing = if missing.is_empty() {
            String::new()
        } else {
            format!(" The process imports {missing}.")
        };
        return Err(Error::new(format!(
            "Z is written from WSDL, and no WSDL that defines anything was found.{missing}"
        )));
    }
    writer.paragraphs.sort_by_key(|(section, _)| *section as u8);
    Ok(Specification {
        paragraphs: writer.paragraphs,
    })
}

/// The whole numbers of a type that XML Schema defines.
fn built_in_numbers(name: &str) -> Option<Set> {
    let (least, most) = match name {
        "integer" | "long" | "int" | "short" | "byte" => (None, None),
        "nonNegativeInteger" | "unsignedLong" | "unsignedInt" | "unsignedShort"
        | "unsignedByte" => (Some(0), None),
        "positiveInteger" => (Some(1), None),
        "nonPositiveInteger" => (None, Some(0)),
        "negativeInteger" => (None, Some(-1)),
        _ => return None,
    };
    Some(Set::Numbers(least, most))
}

impl Writer<'_> {
    fn add(&mut self, section: Section, paragraph: Paragraph) {
        self.paragraphs.push((section, paragraph));
    }

    fn define(
        &mut self,
        section: Section,
        wanted: &str,
        paragraph: impl FnOnce(String) -> Paragraph,
    ) -> Set {
        let name = self.names.fresh(wanted);
        self.add(section, paragraph(name.clone()));
        Set::Named(name)
    }

    fn given(&mut self, wanted: &str) -> Set {
        self.define(Section::Given, wanted, Paragraph::Given)
    }

    fn listed<'v>(&mut self, wanted: &str, values: impl IntoIterator<Item = &'v str>) -> Set {
        let name = self.names.fresh(wanted);
        let values: indexmap::IndexSet<&str> = values.into_iter().collect();
        let constants = values
            .into_iter()
            .map(|value| (self.names.fresh(value), None))
            .collect();
        self.add(Section::Types, Paragraph::Free(name.clone(), constants));
        Set::Named(name)
    }

    fn sort(&mut self, sort: &Sort) -> (Set, Option<Set>) {
        if let Some(known) = self.sorts.get(sort) {
            return known.clone();
        }
        let Name { namespace, local } = sort.name();
        let is_built_in = namespace.ends_with("XMLSchema");
        self.depth += 1;
        let found = match (
            self.interfaces.sorts.get(sort),
            built_in_numbers(local).filter(|_| is_built_in),
        ) {
            (_, Some(numbers)) => (numbers.clone(), Some(numbers)),
            _ if is_built_in && local == "boolean" => {
                (self.listed("Boolean", ["False", "True"]), None)
            }
            (Some(Values::Listed(values)), _) => {
                (self.listed(local, values.iter().map(String::as_str)), None)
            }
            // The depth also ends a chain of types that leads back to itself.
            (Some(Values::Like { base, least, most }), _)
                if self.depth < faultline_bpmn::MAX_NESTING =>
            {
                let (base, numbers) = self.sort(base);
                let numbers = numbers.map(|numbers| match numbers {
                    Set::Numbers(low, high) => {
                        Set::Numbers(low.max(*least), high.into_iter().chain(*most).min())
                    }
                    named => named,
                });
                let set = numbers
                    .clone()
                    .filter(|_| least.or(*most).is_some())
                    .unwrap_or(base);
                self.sorts.get(sort).cloned().unwrap_or_else(|| {
                    (
                        self.define(Section::Types, local, |name| {
                            Paragraph::Abbreviation(name, set)
                        }),
                        numbers,
                    )
                })
            }
            _ => (self.given(local), None),
        };
        self.depth -= 1;
        self.sorts.insert(sort.clone(), found.clone());
        found
    }

    fn values(&mut self, sort: Option<&Sort>) -> Set {
        self.sort(sort.unwrap_or(&Sort::Type(Name::new(
            "http://www.w3.org/2001/XMLSchema",
            "anyType",
        ))))
        .0
    }

    /// One without parts, or whose WSDL is missing, is a given set.
    fn message(&mut self, name: &Name) -> Set {
        if !self.messages.contains_key(name) {
            let (parts, mut fields) = (
                self.interfaces.messages.get(name).into_iter().flatten(),
                Identifiers::beside(RESERVED.split_whitespace()),
            );
            let fields: Vec<_> = parts
                .map(|part| (fields.fresh(&part.name), self.values(part.sort.as_ref())))
                .collect();
            let set = match fields.is_empty() {
                true => self.given(&name.local),
                false => self.define(Section::Messages, &name.local, |name| {
                    Paragraph::Schema(name, None, fields)
                }),
            };
            self.messages.insert(name.clone(), set);
        }
        self.messages[name].clone()
    }

    /// One that can answer with a fault has a free type of its answers.
    fn operation(
        &mut self,
        port_type: &str,
        Operation {
            name,
            input,
            output,
            faults,
        }: &Operation,
    ) {
        let own = self.names.fresh(name);
        let mut fields = Vec::from_iter(
            input
                .as_ref()
                .map(|message| ("input?".to_owned(), self.message(message))),
        );
        let mut answer = output.as_ref().map(|message| self.message(message));
        if !faults.is_empty() {
            let mut answers = Vec::from_iter(
                answer.map(|set| (self.names.fresh(&format!("{name} response")), Some(set))),
            );
            for (fault, message) in faults {
                answers.push((
                    self.names.fresh(&format!("{name} {fault}")),
                    message.as_ref().map(|message| self.message(message)),
                ));
            }
            answer = Some(
                self.define(Section::PortTypes, &format!("{name} answer"), |name| {
                    Paragraph::Free(name, answers)
                }),
            );
        }
        fields.extend(answer.map(|set| ("output!".to_owned(), set)));
        self.add(
            Section::PortTypes,
            Paragraph::Schema(own, Some(port_type.to_owned()), fields),
        );
    }

    fn property(&mut self, name: &Name) -> Set {
        if !self.properties.contains_key(name) {
            let set = match self.interfaces.properties.get(name) {
                Some(sort) => {
                    let values = self.values(sort.as_ref());
                    self.define(Section::Properties, &name.local, |name| {
                        Paragraph::Abbreviation(name, values)
                    })
                }
                None => self.given(&name.local),
            };
            self.properties.insert(name.clone(), set);
        }
        self.properties[name].clone()
    }

    fn alias(
        &mut self,
        Alias {
            property,
            message,
            part,
            sort,
        }: &Alias,
    ) {
        let from = if let Some(message) = message {
            self.message(message)
        } else {
            self.values(sort.as_ref())
        };
        let holder = message
            .as_ref()
            .or(sort.as_ref().map(Sort::name))
            .map_or("", |name| &name.local);
        let (to, place) = (
            self.property(property),
            if part.is_empty() { holder } else { part },
        );
        self.define(
            Section::Aliases,
            &format!("{} {place}", property.local),
            |name| Paragraph::Function(name, from, to),
        );
    }
}
