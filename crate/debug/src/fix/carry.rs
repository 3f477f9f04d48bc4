//! Carries an edit from a modeler over into the user's own text, by a three-way merge of XML trees.
//!
//! A modeler saves only what it understands, in its own spelling. So its output is never the file:
//! what it saved before an edit (`old`) is compared with what it saved after (`new`), and just that
//! difference is made in the user's file (`own`). Whatever the modeler dropped or bent on reading
//! is the same on both sides, and so stays as the user has it.

use faultline_base::text::parse_xml;
use faultline_base::xml::{
    Edits, Pen, StartTag, XSI, Xml, attribute, content, namespace, source, split_qualified, tag,
};
use faultline_base::{Error, Result};
use faultline_bpmn::data::Declarations;
use faultline_bpmn::file::{id, spellings};
use faultline_bpmn::write::{
    ElementIndex, is_standard, pen_inside, standard_children, with_declarations,
};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Bounds the recursion. It is well above what subprocesses inside each other need.
const MAX_DEPTH: usize = 2 * faultline_bpmn::MAX_NESTING + 50;

/// `original` with the changes that lead from `before` to `after`.
pub fn carry_over(original: &str, before: &str, after: &str) -> Result<String> {
    let documents = [parse_xml(original)?, parse_xml(before)?, parse_xml(after)?];
    let [own, old, new] = documents.each_ref().map(|file| file.root_element());
    let mut leaves = new.descendants().filter(|xml| !xml.has_children());
    if leaves.any(|leaf| leaf.ancestors().nth(MAX_DEPTH).is_some()) {
        return Err(Error::new(format!(
            "The diagram's elements are nested more than {MAX_DEPTH} deep, which is the limit."
        )));
    }
    let merger = Merger {
        own: ElementIndex::new(own),
        old: ElementIndex::new(old),
    };
    let mut edits = Edits::new(own);
    merger.merge(&mut edits, Versions { own, old, new });
    let text = edits.finish();
    // Rules are kept inside a process or a collaboration, and must outlive it.
    let declared = Declarations::read(original)?;
    if Declarations::read(&text)? == declared {
        Ok(text)
    } else {
        with_declarations(&text, &declared)
    }
}

/// One element in the three files.
#[derive(Clone, Copy)]
struct Versions<'a> {
    own: Xml<'a>,
    old: Xml<'a>,
    new: Xml<'a>,
}

/// Where the text of an element at a new place comes from.
#[derive(Clone, Copy, PartialEq)]
enum Wording {
    /// From the user's file, if the element has only moved.
    KeepOwn,
    /// The modeler made the element up on reading, and what the user has elsewhere is out of date.
    TakeModelers,
}

struct Merger<'a> {
    own: ElementIndex<'a>,
    old: ElementIndex<'a>,
}

impl<'a> Merger<'a> {
    /// No modeler edits vendors' parts, so those are never touched, not even when it drops them in
    /// changing an element's type.
    fn merge(&self, edits: &mut Edits<'a>, versions: Versions<'a>) {
        let Versions { own, old, new } = versions;
        if source(old) == source(new) {
            return;
        }
        if tag(old) != tag(new) {
            edits.rename(own, tag(new));
        }
        merge_attributes(edits, versions);
        if content(old) != content(new) && own.first_element_child().is_none() {
            edits.set_text(own, &content(new));
        }
        self.merge_children(edits, versions);
    }

    fn merge_children(&self, edits: &mut Edits<'a>, parent: Versions<'a>) {
        let own_children = keyed_children(parent.own);
        let old_children = keyed_children(parent.old);
        let new_children = keyed_children(parent.new);
        for key in old_children.keys() {
            if !new_children.contains_key(key)
                && let Some(&deleted) = own_children.get(key)
            {
                edits.remove(deleted);
            }
        }
        // A new child follows the one that it follows in the modeler's output, which is in the
        // schema's order.
        let elements = parent.own.children().filter(Xml::is_element);
        let is_preamble = |&child: &Xml| !is_standard(child) || tag(child) == "documentation";
        let mut last = elements.take_while(is_preamble).last();
        let pen = pen_inside(parent.own);
        for (key, &new) in &new_children {
            let old = old_children.get(key).copied();
            if let Some(&own) = own_children.get(key) {
                let old = old.unwrap_or(own);
                self.merge(edits, Versions { own, old, new });
                if last.is_none_or(|last| last.range().end < own.range().end) {
                    last = Some(own);
                }
                continue;
            }
            let wording = match old {
                // The modeler made it up on reading, as it does a sheet for each collapsed
                // subprocess, and the user has not touched it.
                Some(old) if source(old) == source(new) => continue,
                Some(_) => Wording::TakeModelers,
                None => Wording::KeepOwn,
            };
            let written = self.place(edits, &pen, new, wording);
            edits.insert(parent.own, last, &written);
        }
    }

    /// The text of an element at a new place. If it has moved there, it is removed where it was.
    fn place(&self, edits: &mut Edits<'a>, pen: &Pen, new: Xml<'a>, wording: Wording) -> String {
        if let Some(id) = id(new)
            && let (Some(own), Some(old)) = (self.own.find(id), self.old.find(id))
        {
            edits.remove(own);
            if wording == Wording::KeepOwn {
                return self.moved(pen, Versions { own, old, new });
            }
        }
        let start_tag = copy_start_tag(pen, new);
        let text = content(new);
        if !text.is_empty() {
            return start_tag.with_text(&text);
        }
        start_tag.with_children(|pen| {
            new.children()
                .filter(|child| child.tag_name().namespace().is_some())
                .map(|child| self.place(edits, pen, child, wording))
                .collect()
        })
    }

    /// The user's text of an element, merged, and with the prefixes that it inherited and that its
    /// new place lacks.
    fn moved(&self, pen: &Pen, versions: Versions<'a>) -> String {
        let own = versions.own;
        let mut edits = Edits::new(self.own.root);
        self.merge(&mut edits, versions);
        let start_tag = source(own).split('>').next().unwrap_or_default();
        for inherited in own.parent().iter().flat_map(Xml::namespaces) {
            let declaration = match inherited.name() {
                Some(prefix) => format!("xmlns:{prefix}"),
                None => "xmlns".to_owned(),
            };
            let is_in_force = pen.binds(inherited.name().unwrap_or_default(), inherited.uri());
            if !is_in_force && !start_tag.contains(&format!("{declaration}=")) {
                edits.add_attribute(own, &declaration, inherited.uri());
            }
        }
        edits.cut_out(own)
    }
}

fn merge_attributes(edits: &mut Edits, Versions { own, old, new }: Versions) {
    // A modeler does not save attributes at their defaults, but those may not suit another type.
    let is_retyped = tag(old) != tag(new);
    let before = unprefixed_attributes(if is_retyped { own } else { old });
    let after = unprefixed_attributes(new);
    for (name, _) in &before {
        if after.iter().all(|(kept, _)| kept != name) {
            edits.unset(own, name);
        }
    }
    // The page widens labels around their middle, so their numbers only make sense together.
    let is_label = new.parent().is_some_and(|outer| tag(outer) == "BPMNLabel");
    let sets_all = is_label && before != after;
    for &(name, value) in &after {
        if sets_all || !before.contains(&(name, value)) {
            edits.set(own, name, value);
        }
    }
}

fn unprefixed_attributes(xml: Xml<'_>) -> Vec<(&str, &str)> {
    xml.attributes()
        .filter(|attribute| attribute.namespace().is_none())
        .map(|attribute| (attribute.name(), attribute.value()))
        .collect()
}

/// The modeler's start tag, with the prefixes of the user's file.
fn copy_start_tag(pen: &Pen, xml: Xml) -> StartTag {
    let mut start_tag = pen.open(namespace(xml), tag(xml), &[]);
    for attribute in xml.attributes() {
        let (name, value) = (attribute.name(), attribute.value());
        let (prefix, local) = split_qualified(value);
        match (attribute.namespace(), xml.lookup_namespace_uri(prefix)) {
            (Some(XSI), Some(meant)) if name == "type" => start_tag.set_type(meant, local),
            // XML's own namespace may not be declared under another prefix.
            (Some(own), _) if !own.contains("/XML/1998/") => {
                start_tag.set_qualified(own, name, value);
            }
            _ => start_tag.set(name, value),
        }
    }
    start_tag
}

/// What pairs the versions of a child.
#[derive(PartialEq, Eq, Hash)]
struct ChildKey {
    identity: String,
    /// How many earlier siblings have the same identity.
    occurrence: usize,
}

fn keyed_children(parent: Xml<'_>) -> IndexMap<ChildKey, Xml<'_>, FxBuildHasher> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    let mut children = IndexMap::default();
    for child in standard_children(parent) {
        let mut identity = identity(child);
        // The page tells elements with the same id apart as `id_twin_1` and so on.
        if let Some(suffix) = identity.rfind("_twin_") {
            identity.truncate(suffix);
        }
        let count = counts.entry(identity.clone()).or_default();
        let occurrence = *count;
        *count += 1;
        let key = ChildKey {
            identity,
            occurrence,
        };
        children.insert(key, child);
    }
    children
}

/// What tells an element from its siblings. Modelers make up the ids of the diagram's parts, so
/// those are known by what they show.
fn identity(xml: Xml) -> String {
    let local = |reference: &str| spellings(reference).last().unwrap_or_default().to_owned();
    match tag(xml) {
        "BPMNShape" | "BPMNEdge" => {
            let shown = attribute(xml, "bpmnElement").unwrap_or_default();
            format!("shows {}", local(shown))
        }
        list @ ("incoming" | "outgoing" | "flowNodeRef" | "sourceRef") => {
            format!("{list} {}", local(&content(xml)))
        }
        part @ ("BPMNPlane" | "BPMNLabel" | "Bounds" | "waypoint") => part.to_owned(),
        other => id(xml).map_or(other.to_owned(), |id| format!("id {id}")),
    }
}
