//! The types of an XML schema, as far as they say which values there are.

use super::xml::{Name, child, children, named};
use faultline_bpmn::file::{Xml, attribute, tag};

/// Elements and types have names of their own, so one name may be both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Type(Name),
    Element(Name),
}

#[derive(Clone, Debug)]
pub enum Values {
    /// A structure, a list or a union, whose inside is not looked at.
    Opaque,
    Listed(Vec<String>),
    /// Those of another sort, between these whole numbers where it is one of numbers.
    Like {
        base: Sort,
        least: Option<i128>,
        most: Option<i128>,
    },
}

impl Sort {
    /// What a part, a property or a variable holds.
    pub fn of(xml: Xml<'_>) -> Option<Self> {
        Name::referred(xml, "element")
            .map(Self::Element)
            .or_else(|| Name::referred(xml, "type").map(Self::Type))
    }

    pub fn name(&self) -> &Name {
        let (Self::Type(name) | Self::Element(name)) = self;
        name
    }
}

/// The named types and the elements at the top of a schema.
pub fn sorts(schema: Xml<'_>) -> impl Iterator<Item = (Sort, Values)> {
    children(schema).filter_map(|xml| {
        let name = Name::defined(xml)?;
        match (tag(xml), Name::referred(xml, "type")) {
            ("simpleType", _) => Some((Sort::Type(name), simple(xml))),
            ("complexType", _) => Some((Sort::Type(name), Values::Opaque)),
            ("element", Some(base)) => Some((
                Sort::Element(name),
                Values::Like {
                    base: Sort::Type(base),
                    least: None,
                    most: None,
                },
            )),
            ("element", None) => Some((
                Sort::Element(name),
                child(xml, "simpleType").map_or(Values::Opaque, simple),
            )),
            _ => None,
        }
    })
}

fn simple(xml: Xml<'_>) -> Values {
    let Some(restriction) = child(xml, "restriction") else {
        return Values::Opaque;
    };
    let listed = named(restriction, "enumeration").filter_map(|facet| facet.attribute("value"));
    let listed: Vec<String> = listed.map(str::to_owned).collect();
    let bound = |facet, step: i128| {
        attribute(child(restriction, facet)?, "value")?
            .parse::<i128>()
            .ok()?
            .checked_add(step)
    };
    match Name::referred(restriction, "base") {
        _ if !listed.is_empty() => Values::Listed(listed),
        Some(base) => Values::Like {
            base: Sort::Type(base),
            least: bound("minInclusive", 0).or_else(|| bound("minExclusive", 1)),
            most: bound("maxInclusive", 0).or_else(|| bound("maxExclusive", -1)),
        },
        None => Values::Opaque,
    }
}
