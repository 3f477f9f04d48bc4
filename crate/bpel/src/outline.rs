//! What ties a file to others, read at a glance: its imports, and the operations that it offers and
//! uses.

use super::xml::{Name, namespace, stated};
use faultline_base::text::parse_xml;
use faultline_bpmn::Dependencies;
use faultline_bpmn::file::{Xml, attribute, tag};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub is_process: bool,
    /// The target namespaces of a WSDL or schema file, and of the schemas in it.
    pub namespaces: Vec<String>,
    pub imports: Vec<Import>,
    /// The namespaces that the file has a prefix for. BPEL4WS 1.1 has no imports, and finds its
    /// WSDL by these.
    pub mentions: Vec<String>,
    pub ports: Vec<Port>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    pub location: String,
    pub namespace: String,
}

/// An operation, as the process that calls or offers it sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Port {
    pub calls: bool,
    pub partner: String,
    pub operation: String,
    pub port_type: Option<Name>,
    pub link_type: Option<Name>,
}

impl Import {
    /// The last part of the location. The page knows no more of a dropped file than that.
    pub fn file_name(&self) -> &str {
        file_name(&self.location)
    }

    pub fn title(&self) -> &str {
        if self.location.is_empty() {
            &self.namespace
        } else {
            &self.location
        }
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Port {
    /// Whether both are about one operation, whichever side each is on.
    pub fn is_like(&self, other: &Port) -> bool {
        let by_link = || {
            self.partner == other.partner
                || self.link_type.is_some() && self.link_type == other.link_type
        };
        let port_types = self.port_type.as_ref().zip(other.port_type.as_ref());
        self.operation == other.operation
            && port_types.map_or_else(by_link, |(own, its)| own == its)
    }

    pub fn meets(&self, other: &Port) -> bool {
        self.calls != other.calls && self.is_like(other)
    }
}

impl Outline {
    /// `None` for what is not well-formed, or no BPEL, WSDL or schema.
    pub fn read(text: &str) -> Option<Self> {
        Self::of(parse_xml(text).ok()?.root_element())
    }

    /// Whether this file, of the given name, is the one that is imported. One that was renamed has
    /// its namespace.
    pub fn serves(&self, name: &str, import: &Import) -> bool {
        let has_namespace =
            !import.namespace.is_empty() && self.namespaces.contains(&import.namespace);
        !self.is_process && (file_name(name) == import.file_name() || has_namespace)
    }

    /// The keys by which a library finds the files that go with this one.
    pub fn links(&self, name: &str) -> Dependencies {
        let mut links = Dependencies {
            is_interface: !self.is_process,
            ..Dependencies::default()
        };
        if !self.is_process {
            links.defines.push(format!("file {}", file_name(name)));
            links.defines.extend(
                self.namespaces
                    .iter()
                    .map(|namespace| format!("namespace {namespace}")),
            );
        }
        links.needs.extend(
            self.imports
                .iter()
                .map(|import| format!("file {}", import.file_name())),
        );
        let namespaces = self
            .imports
            .iter()
            .map(|import| &import.namespace)
            .chain(&self.mentions);
        links
            .needs
            .extend(namespaces.map(|namespace| format!("namespace {namespace}")));
        for Port {
            calls,
            partner,
            operation,
            port_type,
            link_type,
        } in &self.ports
        {
            let types = [port_type, link_type]
                .into_iter()
                .flatten()
                .map(|name| format!("{} {}", name.namespace, name.local));
            for key in types.chain(port_type.is_none().then(|| partner.clone())) {
                links.defines.push(format!("{calls} {operation} {key}"));
                links.needs.push(format!("{} {operation} {key}", !calls));
            }
        }
        links
    }

    pub(super) fn of(root: Xml<'_>) -> Option<Self> {
        let is_process = tag(root) == "process";
        let is_interface =
            namespace(root).contains("xmlsoap.org/wsdl") || namespace(root).ends_with("XMLSchema");
        let owned = |value: Option<&str>| value.unwrap_or_default().to_owned();
        let mut outline = (is_process || is_interface).then(|| Self {
            is_process,
            ..Self::default()
        })?;
        outline.mentions = root
            .namespaces()
            .map(|namespace| namespace.uri().trim().to_owned())
            .collect();
        let (mut link_types, mut replies) = (rustc_hash::FxHashMap::default(), Vec::new());
        for xml in root.descendants() {
            let port = |calls| {
                let (partner, operation) = (
                    owned(stated(xml, "partnerLink")),
                    stated(xml, "operation")?.to_owned(),
                );
                let link_type = link_types.get(&*partner).cloned();
                Some(Port {
                    calls,
                    partner,
                    operation,
                    port_type: Name::referred(xml, "portType"),
                    link_type,
                })
            };
            match tag(xml) {
                "import" | "include" if !attribute(xml, "importType").is_some_and(is_foreign) => {
                    let location =
                        owned(attribute(xml, "location").or(attribute(xml, "schemaLocation")));
                    let import = Import {
                        location,
                        namespace: owned(attribute(xml, "namespace")),
                    };
                    // Without a location, such an import only says that a standard's names are
                    // used.
                    let is_standard = ["http://www.w3.org/", "http://schemas.xmlsoap.org/"]
                        .iter()
                        .any(|prefix| import.title().starts_with(prefix));
                    if !import.title().is_empty() && !is_standard {
                        outline.imports.push(import);
                    }
                }
                "definitions" | "schema" => outline
                    .namespaces
                    .extend(attribute(xml, "targetNamespace").map(str::to_owned)),
                "partnerLink" => link_types
                    .extend(attribute(xml, "name").zip(Name::referred(xml, "partnerLinkType"))),
                "invoke" => outline.ports.extend(port(true)),
                "receive" | "onMessage" | "onEvent" => outline.ports.extend(port(false)),
                "reply" => replies.extend(port(true)),
                _ => {}
            }
        }
        // A reply to nothing is how some tools write a message that goes out.
        replies.retain(|reply| !outline.ports.iter().any(|port| port.meets(reply)));
        outline.ports.extend(replies);
        Some(outline)
    }
}

/// Style sheets and vendors' files say nothing about messages.
fn is_foreign(import_type: &str) -> bool {
    !import_type.contains("wsdl") && !import_type.contains("XMLSchema")
}
