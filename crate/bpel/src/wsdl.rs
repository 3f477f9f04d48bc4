//! What the WSDL and schema files of a process define, all in one table.

use super::schema::{Sort, Values, sorts};
use super::xml::{Name, child, named};
use faultline_bpmn::file::{Xml, attribute, tag};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

type Table<K, V> = IndexMap<K, V, FxBuildHasher>;

#[derive(Clone, Default)]
pub struct Interfaces {
    pub sorts: Table<Sort, Values>,
    pub messages: Table<Name, Vec<Part>>,
    pub port_types: Table<Name, Vec<Operation>>,
    /// The port type of each role of a partner link type.
    pub roles: Table<(Name, String), Name>,
    pub properties: Table<Name, Option<Sort>>,
    pub aliases: Vec<Alias>,
}

#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub sort: Option<Sort>,
}

#[derive(Clone)]
pub struct Operation {
    pub name: String,
    pub input: Option<Name>,
    pub output: Option<Name>,
    /// Each with its message.
    pub faults: Vec<(String, Option<Name>)>,
}

/// Says where a property is found in a message, or in a value of some sort.
#[derive(Clone, PartialEq)]
pub struct Alias {
    pub property: Name,
    pub message: Option<Name>,
    pub part: String,
    pub sort: Option<Sort>,
}

fn text(xml: Xml<'_>, name: &str) -> String {
    attribute(xml, name).unwrap_or_default().to_owned()
}

/// BPEL's additions to WSDL have another namespace in each version, so only local names are
/// compared.
fn elements<'a>(xml: Xml<'a>, name: &'static str) -> impl Iterator<Item = Xml<'a>> {
    xml.children().filter(move |child| tag(*child) == name)
}

impl Interfaces {
    /// Adds a `definitions` or a `schema`.
    pub fn add(&mut self, root: Xml<'_>) {
        if tag(root) == "schema" {
            return self.sorts.extend(sorts(root));
        }
        self.sorts.extend(
            named(root, "types")
                .flat_map(|types| elements(types, "schema"))
                .flat_map(sorts),
        );
        let defined =
            |name| elements(root, name).filter_map(|xml| Some((Name::defined(xml)?, xml)));
        for (name, xml) in defined("message") {
            let parts = named(xml, "part").map(|part| Part {
                name: text(part, "name"),
                sort: Sort::of(part),
            });
            self.messages.insert(name, parts.collect());
        }
        for (name, xml) in defined("portType") {
            self.port_types
                .insert(name, named(xml, "operation").map(operation).collect());
        }
        for (name, xml) in defined("partnerLinkType") {
            for role in named(xml, "role") {
                let inner = || Name::referred(child(role, "portType")?, "name");
                let port_type = Name::referred(role, "portType").or_else(inner);
                self.roles.extend(
                    port_type.map(|port_type| ((name.clone(), text(role, "name")), port_type)),
                );
            }
        }
        self.properties
            .extend(defined("property").map(|(name, xml)| (name, Sort::of(xml))));
        self.aliases
            .extend(elements(root, "propertyAlias").filter_map(|xml| {
                let (property, message) = (
                    Name::referred(xml, "propertyName")?,
                    Name::referred(xml, "messageType"),
                );
                Some(Alias {
                    property,
                    message,
                    part: text(xml, "part"),
                    sort: Sort::of(xml),
                })
            }));
    }

    pub fn operation(&self, port_type: &Name, name: &str) -> Option<&Operation> {
        self.port_types
            .get(port_type)?
            .iter()
            .find(|operation| operation.name == name)
    }

    /// The element that is all of a message, by which a fault with that message can be caught too.
    pub fn only_element(&self, message: &Name) -> Option<&Name> {
        match &self.messages.get(message)?[..] {
            [
                Part {
                    sort: Some(Sort::Element(element)),
                    ..
                },
            ] => Some(element),
            _ => None,
        }
    }
}

fn operation(xml: Xml<'_>) -> Operation {
    let message = |name| {
        child(xml, name).map(|element| Name::referred(element, "message").unwrap_or_default())
    };
    let faults = named(xml, "fault")
        .map(|fault| (text(fault, "name"), Name::referred(fault, "message")))
        .collect();
    Operation {
        name: text(xml, "name"),
        input: message("input"),
        output: message("output"),
        faults,
    }
}
