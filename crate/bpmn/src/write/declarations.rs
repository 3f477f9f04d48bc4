//! Saves rules and variables in a diagram's extension elements, and leaves the rest of its file as
//! it is.

use crate::OWN_NAMESPACE;
use crate::data::{Declarations, holders};
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Markup, Xml, namespace, split_qualified, tag, written_name};
use faultline_base::{Error, Result};

/// The elements that may hold the declarations, the best first. The schema gives `definitions` no
/// extension elements.
const OWNERS: [&str; 3] = ["collaboration", "process", "choreography"];
const EXTENSIONS: &str = "extensionElements";
/// How many elements lie around an owner's `extensionElements`.
const EXTENSIONS_DEPTH: usize = 2;

/// The XML of a diagram with just these declarations. They replace the first `faultline:rules`
/// element that is there, and any others go.
pub fn with_declarations(xml: &str, declarations: &Declarations) -> Result<String> {
    let document = parse_xml(xml)?;
    let root = document.root_element();
    let mut edits = Edits::new(root);
    let mut old = holders(&document);
    if *declarations == Declarations::default() {
        old.for_each(|holder| remove_holder(&mut edits, holder));
        return Ok(edits.finish());
    }
    let first = old.next();
    old.for_each(|holder| remove_holder(&mut edits, holder));

    let owner = OWNERS.iter().find_map(|name| bpmn_child(root, name));
    let owner =
        owner.ok_or_else(|| Error::new("The file has no process that could hold rules."))?;
    let holder_lines = || {
        let mut markup = Markup::indented(EXTENSIONS_DEPTH + 1);
        write_holder(&mut markup, declarations);
        markup.into_lines(xml)
    };
    if let Some(holder) = first {
        edits.replace(holder.range(), holder_lines().trim_start().to_owned());
    } else if let Some(extensions) = bpmn_child(owner, EXTENSIONS) {
        insert_after_documentation(&mut edits, extensions, holder_lines());
    } else {
        let name = match split_qualified(written_name(owner)) {
            (Some(prefix), _) => format!("{prefix}:{EXTENSIONS}"),
            (None, _) => EXTENSIONS.to_owned(),
        };
        let mut markup = Markup::indented(EXTENSIONS_DEPTH);
        markup.element(&name, &[], |markup| write_holder(markup, declarations));
        insert_after_documentation(&mut edits, owner, markup.into_lines(xml));
    }
    Ok(edits.finish())
}

fn write_holder(out: &mut Markup, declarations: &Declarations) {
    let head = [
        ("xmlns:faultline", OWN_NAMESPACE),
        ("version", declarations.version()),
    ];
    out.element("faultline:rules", &head, |out| {
        for (name, value) in &declarations.options {
            out.empty("faultline:option", &[("name", name), ("value", value)]);
        }
        for variable in &declarations.variables {
            let head = [
                ("name", &*variable.name),
                ("values", &variable.values),
                ("first", &variable.first),
            ];
            out.element("faultline:variable", &head, |out| {
                for set in &variable.sets {
                    out.empty("faultline:set", &[("by", &set.by), ("to", &set.to)]);
                }
            });
        }
        for unchanged in &declarations.unchanged {
            let head = [("variable", &*unchanged.variable), ("by", &unchanged.by)];
            out.empty("faultline:unchanged", &head);
        }
        for condition in &declarations.conditions {
            let head = [("flow", &*condition.flow)];
            out.text("faultline:condition", &head, &condition.text);
        }
        for rule in &declarations.rules {
            out.text("faultline:rule", &[("name", &rule.name)], &rule.text);
        }
    });
}

/// An `extensionElements` that holds nothing else goes with it.
fn remove_holder(edits: &mut Edits, holder: Xml) {
    let is_blank =
        |xml: Xml| xml.is_text() && xml.text().is_some_and(|text| text.trim().is_empty());
    let wrapper = holder.parent().filter(|&parent| {
        is_bpmn(parent, EXTENSIONS)
            && parent
                .children()
                .all(|child| child == holder || is_blank(child))
    });
    edits.remove(wrapper.unwrap_or(holder));
}

/// That is where the schema wants extension elements.
fn insert_after_documentation(edits: &mut Edits, parent: Xml, lines: String) {
    let mut children = parent.children().filter(Xml::is_element);
    let next = children.find(|&child| !is_bpmn(child, "documentation"));
    edits.insert_lines(parent, next, lines);
}

fn is_bpmn(xml: Xml, name: &str) -> bool {
    tag(xml) == name && namespace(xml) == namespace(xml.document().root_element())
}

fn bpmn_child<'a>(parent: Xml<'a>, name: &str) -> Option<Xml<'a>> {
    parent.children().find(|&child| is_bpmn(child, name))
}
