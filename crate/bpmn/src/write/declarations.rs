//! Saves rules and variables in a diagram's extension elements, and leaves the rest of its file as
//! it is.

use crate::OWN_NAMESPACE;
use crate::data::{Declarations, holders};
use faultline_base::text::parse_xml;
use faultline_base::xml::{Edits, Markup};
use faultline_base::{Error, Result};
use roxmltree::Node;

fn write(declarations: &Declarations, markup: &mut Markup) {
    markup.element(
        "faultline:rules",
        &[
            ("xmlns:faultline", OWN_NAMESPACE),
            ("version", declarations.version()),
        ],
        |markup| {
            for (name, value) in &declarations.options {
                markup.empty("faultline:option", &[("name", name), ("value", value)]);
            }
            for variable in &declarations.variables {
                let attributes = [
                    ("name", &*variable.name),
                    ("values", &variable.values),
                    ("first", &variable.first),
                ];
                markup.element("faultline:variable", &attributes, |markup| {
                    variable.sets.iter().for_each(|set| {
                        markup.empty("faultline:set", &[("by", &set.by), ("to", &set.to)])
                    });
                });
            }
            for condition in &declarations.conditions {
                markup.text(
                    "faultline:condition",
                    &[("flow", &condition.flow)],
                    &condition.text,
                );
            }
            for rule in &declarations.rules {
                markup.text("faultline:rule", &[("name", &rule.name)], &rule.text);
            }
        },
    );
}

fn is_bpmn(node: &Node, name: &str) -> bool {
    node.tag_name().name() == name
        && node.tag_name().namespace() == node.document().root_element().tag_name().namespace()
}

/// The name of a BPMN element, with the prefix that `beside` has.
fn tag(beside: Node, name: &str) -> String {
    let written = beside.document().input_text()[beside.range().start + 1..]
        .split(['>', '/', ' ', '\t', '\r', '\n'])
        .next();
    written
        .and_then(|tag| tag.split_once(':'))
        .map_or(name.to_owned(), |(prefix, _)| format!("{prefix}:{name}"))
}

/// Adds `markup` to `parent`, after any documentation, where the schema wants extension elements.
fn insert(edits: &mut Edits, parent: Node, markup: &str) {
    let (xml, range) = (parent.document().input_text(), parent.range());
    let next = parent
        .children()
        .find(|child| child.is_element() && !is_bpmn(child, "documentation"));
    if xml[range.clone()].ends_with("/>") {
        return edits.replace(
            range.end - 2..range.end,
            format!(">{markup}</{}>", tag(parent, parent.tag_name().name())),
        );
    }
    let before = next.map_or_else(
        || xml[..range.end].rfind('<').unwrap_or(range.end),
        |next| next.range().start,
    );
    let at = xml[..before].trim_end().len();
    edits.replace(at..at, markup.to_owned());
}

/// The XML of a diagram with just these declarations.
pub fn with_declarations(xml: &str, declarations: &Declarations) -> Result<String> {
    let document = parse_xml(xml)?;
    let root = document.root_element();
    let mut edits = Edits::new(root);
    let old: Vec<Node> = holders(&document).collect();
    let is_empty = *declarations == Declarations::default();
    for (at, holder) in old.iter().enumerate().skip(usize::from(!is_empty)) {
        let is_ours = |child: Node| {
            child == old[at]
                || child
                    .text()
                    .is_some_and(|text| child.is_text() && text.trim().is_empty())
        };
        let wrapper = holder.parent().filter(|parent| {
            is_bpmn(parent, "extensionElements") && parent.children().all(is_ours)
        });
        edits.remove(wrapper.unwrap_or(*holder).range());
    }
    if is_empty {
        return Ok(edits.apply());
    }

    // The schema gives `definitions` no extension elements.
    let owner = ["collaboration", "process", "choreography"]
        .iter()
        .find_map(|name| root.children().find(|child| is_bpmn(child, name)));
    let owner =
        owner.ok_or_else(|| Error::new("The file has no process that could hold rules."))?;
    let extensions = owner
        .children()
        .find(|child| is_bpmn(child, "extensionElements"));
    let needs_wrapper = old.is_empty() && extensions.is_none();
    let mut markup = Markup::indented(if needs_wrapper { 2 } else { 3 });
    match needs_wrapper {
        true => markup.element(&tag(owner, "extensionElements"), &[], |markup| {
            write(declarations, markup)
        }),
        false => write(declarations, &mut markup),
    }
    let markup = format!("\n{}", markup.finish().trim_end())
        .replace('\n', if xml.contains("\r\n") { "\r\n" } else { "\n" });
    match old.first() {
        Some(holder) => edits.replace(holder.range(), markup.trim_start().to_owned()),
        None => insert(&mut edits, extensions.unwrap_or(owner), &markup),
    }
    Ok(edits.apply())
}
