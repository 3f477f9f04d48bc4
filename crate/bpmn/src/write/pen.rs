//! Writes new elements in the style of the place where they go: with its prefixes, indentation and
//! line ends.

use crate::file::Xml;
use faultline_base::xml::escaped;

pub const MODEL: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
pub const BPMNDI: &str = "http://www.omg.org/spec/BPMN/20100524/DI";
pub const DC: &str = "http://www.omg.org/spec/DD/20100524/DC";
pub const DI: &str = "http://www.omg.org/spec/DD/20100524/DI";
pub const XSI: &str = "http://www.w3.org/2001/XMLSchema-instance";
/// The namespaces that no vendor owns, with their usual prefixes.
pub const STANDARD: [(&str, &str); 5] = [
    ("bpmn", MODEL),
    ("bpmndi", BPMNDI),
    ("dc", DC),
    ("di", DI),
    ("xsi", XSI),
];

#[derive(Clone)]
pub struct Pen {
    /// The prefixes in force, the innermost last. The default namespace has an empty one.
    scope: Vec<(String, String)>,
    /// The line end and the indentation that come before an element.
    pub margin: String,
}

/// The start tag of a new element, while it is written.
pub struct Opening {
    /// For the element's children.
    pub pen: Pen,
    margin: String,
    name: String,
    attributes: String,
}

/// White space in a value would be read back as spaces.
pub fn escaped_value(text: &str) -> String {
    escaped(text)
        .replace('\n', "&#10;")
        .replace('\r', "&#13;")
        .replace('\t', "&#9;")
}

/// The line end and the indentation before an element. Empty if it does not start a line.
pub fn margin(xml: Xml<'_>) -> &str {
    let before = &xml.document().input_text()[..xml.range().start];
    let blank = &before[before.trim_end().len()..];
    blank.rfind('\n').map_or("", |end| {
        &blank[end - usize::from(blank[..end].ends_with('\r'))..]
    })
}

fn deeper(margin: &str) -> String {
    let step = if margin.ends_with('\t') { "\t" } else { "  " };
    if margin.is_empty() {
        String::new()
    } else {
        format!("{margin}{step}")
    }
}

impl Pen {
    /// For new children of `parent`.
    pub fn inside(parent: Xml) -> Self {
        let scope = parent.namespaces().map(|it| {
            (
                it.name().unwrap_or_default().to_owned(),
                it.uri().to_owned(),
            )
        });
        let margin = parent
            .first_element_child()
            .map_or_else(|| deeper(margin(parent)), |it| margin(it).to_owned());
        Self {
            scope: scope.collect(),
            margin,
        }
    }

    pub fn binds(&self, prefix: &str, namespace: &str) -> bool {
        self.scope
            .iter()
            .rfind(|(known, _)| known == prefix)
            .is_some_and(|(_, bound)| bound == namespace)
    }

    /// The name with a prefix for the namespace. One that has to be declared is added to
    /// `declarations`.
    pub fn qualified(
        &mut self,
        (namespace, name): (&str, &str),
        may_default: bool,
        declarations: &mut String,
    ) -> String {
        let fits = |(prefix, _): &&(String, String)| {
            (may_default || !prefix.is_empty()) && self.binds(prefix, namespace)
        };
        let prefix = self
            .scope
            .iter()
            .find(fits)
            .map(|(prefix, _)| prefix.clone())
            .unwrap_or_else(|| {
                let mut prefix = STANDARD
                    .iter()
                    .find(|(_, it)| *it == namespace)
                    .map_or("ns", |(usual, _)| usual)
                    .to_owned();
                while self.scope.iter().any(|(taken, _)| *taken == prefix) {
                    prefix.push('_');
                }
                *declarations += &format!(" xmlns:{prefix}=\"{}\"", escaped_value(namespace));
                self.scope.push((prefix.clone(), namespace.to_owned()));
                prefix
            });
        if prefix.is_empty() {
            name.to_owned()
        } else {
            format!("{prefix}:{name}")
        }
    }

    /// Attributes with an empty value are left out.
    pub fn open(&self, namespace: &str, name: &str, given: &[(&str, &str)]) -> Opening {
        let (mut pen, mut attributes) = (
            Self {
                scope: self.scope.clone(),
                margin: deeper(&self.margin),
            },
            String::new(),
        );
        let name = pen.qualified((namespace, name), true, &mut attributes);
        let mut opening = Opening {
            pen,
            margin: self.margin.clone(),
            name,
            attributes,
        };
        given
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .for_each(|(name, value)| opening.set(None, name, value));
        opening
    }
}

impl Opening {
    pub fn set(&mut self, namespace: Option<&str>, name: &str, value: &str) {
        let name = namespace.map_or(name.to_owned(), |it| {
            self.pen.qualified((it, name), false, &mut self.attributes)
        });
        self.attributes += &format!(" {name}=\"{}\"", escaped_value(value));
    }

    /// Sets `xsi:type`, whose value has a prefix too.
    pub fn set_type(&mut self, namespace: &str, name: &str) {
        let value = self
            .pen
            .qualified((namespace, name), true, &mut self.attributes);
        self.set(Some(XSI), "type", &value);
    }

    pub fn with_text(self, text: &str) -> String {
        format!(
            "<{0}{1}>{2}</{0}>",
            self.name,
            self.attributes,
            escaped(text)
        )
    }

    pub fn with_children(self, children: impl FnOnce(&Pen) -> Vec<String>) -> String {
        let inner: String = children(&self.pen)
            .iter()
            .flat_map(|child| [self.pen.margin.as_str(), child])
            .collect();
        match inner.is_empty() {
            true => format!("<{}{} />", self.name, self.attributes),
            false => format!(
                "<{0}{1}>{inner}{2}</{0}>",
                self.name, self.attributes, self.margin
            ),
        }
    }

    pub fn empty(self) -> String {
        self.with_children(|_| Vec::new())
    }
}
