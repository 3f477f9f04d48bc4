//! Writes new elements in the style of the place where they go: with its prefixes, indentation and
//! line ends.

use super::escape::{escaped, written_attribute};
use super::read::margin;
use super::{XSI, Xml};

/// For a namespace that has no usual prefix.
const FALLBACK_PREFIX: &str = "ns";

/// A namespace declaration that is in force. The default namespace has an empty prefix.
#[derive(Clone)]
struct Binding {
    prefix: String,
    namespace: String,
}

/// The default namespace applies to the name of an element, and not to that of an attribute.
#[derive(Clone, Copy, PartialEq)]
enum NameOf {
    Element,
    Attribute,
}

/// Writes the children of one element.
#[derive(Clone)]
pub struct Pen {
    /// The innermost is last.
    bindings: Vec<Binding>,
    /// The prefix to declare for each namespace, where the file has none.
    usual_prefixes: &'static [(&'static str, &'static str)],
    /// The line end and the indentation that come before a child.
    margin: String,
}

/// The start tag of a new element, while it is written.
pub struct StartTag {
    /// For the element's children.
    pen: Pen,
    margin: String,
    name: String,
    /// With the declarations of namespaces, each after a space.
    attributes: String,
}

/// The margin one level further in. In a file that is all on one line, it is empty too.
fn deeper(margin: &str) -> String {
    match margin.chars().next_back() {
        None => String::new(),
        Some('\t') => format!("{margin}\t"),
        Some(_) => format!("{margin}  "),
    }
}

/// The margin of a new child of `parent`.
pub(super) fn margin_inside(parent: Xml) -> String {
    match parent.first_element_child() {
        Some(first) => margin(first).to_owned(),
        None => deeper(margin(parent)),
    }
}

impl Pen {
    /// For new children of `parent`. `usual_prefixes` has pairs of a prefix and its namespace.
    pub fn inside(parent: Xml, usual_prefixes: &'static [(&'static str, &'static str)]) -> Self {
        let bindings = parent.namespaces().map(|namespace| Binding {
            prefix: namespace.name().unwrap_or_default().to_owned(),
            namespace: namespace.uri().to_owned(),
        });
        Self {
            bindings: bindings.collect(),
            usual_prefixes,
            margin: margin_inside(parent),
        }
    }

    /// Whether the prefix means this namespace here.
    pub fn binds(&self, prefix: &str, namespace: &str) -> bool {
        self.binding(prefix)
            .is_some_and(|binding| binding.namespace == namespace)
    }

    /// Begins an element. Attributes with an empty value are left out.
    pub fn open(&self, namespace: &str, name: &str, attributes: &[(&str, &str)]) -> StartTag {
        let mut tag = StartTag {
            pen: Self {
                margin: deeper(&self.margin),
                ..self.clone()
            },
            margin: self.margin.clone(),
            name: String::new(),
            attributes: String::new(),
        };
        tag.name = tag.qualified(namespace, name, NameOf::Element);
        for (name, value) in attributes {
            if !value.is_empty() {
                tag.set(name, value);
            }
        }
        tag
    }

    fn binding(&self, prefix: &str) -> Option<&Binding> {
        let mut bindings = self.bindings.iter();
        bindings.rfind(|binding| binding.prefix == prefix)
    }

    fn unused_prefix(&self, namespace: &str) -> String {
        let mut usual = self.usual_prefixes.iter();
        let usual = usual.find(|(_, known)| *known == namespace);
        let mut prefix = String::from(usual.map_or(FALLBACK_PREFIX, |(prefix, _)| prefix));
        while self.binding(&prefix).is_some() {
            prefix.push('_');
        }
        prefix
    }
}

impl StartTag {
    /// Adds an attribute that is in no namespace.
    pub fn set(&mut self, name: &str, value: &str) {
        self.attributes
            .extend([" ", &written_attribute(name, value)]);
    }

    pub fn set_qualified(&mut self, namespace: &str, name: &str, value: &str) {
        let name = self.qualified(namespace, name, NameOf::Attribute);
        self.set(&name, value);
    }

    /// Sets `xsi:type`, whose value has a prefix too.
    pub fn set_type(&mut self, namespace: &str, name: &str) {
        let value = self.qualified(namespace, name, NameOf::Element);
        self.set_qualified(XSI, "type", &value);
    }

    pub fn with_text(self, text: &str) -> String {
        let (name, attributes) = (self.name, self.attributes);
        format!("<{name}{attributes}>{}</{name}>", escaped(text))
    }

    pub fn with_children(self, children: impl FnOnce(&Pen) -> Vec<String>) -> String {
        let mut inner = String::new();
        for child in children(&self.pen) {
            inner.extend([self.pen.margin.as_str(), &child]);
        }
        if inner.is_empty() {
            return self.empty();
        }
        let (name, attributes) = (self.name, self.attributes);
        format!("<{name}{attributes}>{inner}{}</{name}>", self.margin)
    }

    pub fn empty(self) -> String {
        format!("<{}{} />", self.name, self.attributes)
    }

    /// The name with a prefix for the namespace, which this tag declares if none is in force.
    fn qualified(&mut self, namespace: &str, name: &str, name_of: NameOf) -> String {
        let in_force = self.pen.bindings.iter().find(|Binding { prefix, .. }| {
            (name_of == NameOf::Element || !prefix.is_empty()) && self.pen.binds(prefix, namespace)
        });
        let prefix = match in_force {
            Some(binding) => binding.prefix.clone(),
            None => self.declare(namespace),
        };
        if prefix.is_empty() {
            name.to_owned()
        } else {
            format!("{prefix}:{name}")
        }
    }

    fn declare(&mut self, namespace: &str) -> String {
        let prefix = self.pen.unused_prefix(namespace);
        self.set(&format!("xmlns:{prefix}"), namespace);
        self.pen.bindings.push(Binding {
            prefix: prefix.clone(),
            namespace: namespace.to_owned(),
        });
        prefix
    }
}
