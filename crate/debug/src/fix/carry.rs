//! Carries an edit from a modeler over into the user's own text.
//!
//! A modeler saves only what it understands, in its own spelling. So its output is never the file:
//! what it saved before an edit is compared with what it saved after, and just that difference is
//! made in the original. Whatever the modeler dropped or bent on reading is the same on both sides,
//! and so stays as the user has it.

use faultline_base::text::parse_xml;
use faultline_base::{Error, Result};
use faultline_bpmn::data::Declarations;
use faultline_bpmn::file::{Xml, attribute, content, id, spellings, tag};
use faultline_bpmn::write::pen::{Pen, XSI, escaped_value};
use faultline_bpmn::write::splice::{Index, Splicer, is_standard, standard_children};
use faultline_bpmn::write::with_declarations;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Twice what subprocesses inside each other need.
const DEEPEST: usize = 2 * faultline_bpmn::MAX_NESTING + 50;

/// `original` with the changes that lead from `before` to `after`.
pub fn carry_over(original: &str, before: &str, after: &str) -> Result<String> {
    let [own, old, new] = [parse_xml(original)?, parse_xml(before)?, parse_xml(after)?];
    if new
        .descendants()
        .any(|xml| !xml.has_children() && xml.ancestors().nth(DEEPEST).is_some())
    {
        return Err(Error::new(format!(
            "The diagram's elements are nested more than {DEEPEST} deep, which is the limit."
        )));
    }
    let carrier = Carrier {
        own: Index::new(own.root_element()),
        old: Index::new(old.root_element()),
    };
    let mut splicer = Splicer::new(carrier.own.root);
    carrier.reconcile(
        &mut splicer,
        carrier.own.root,
        carrier.old.root,
        new.root_element(),
    );
    let text = splicer.finish();
    // Rules are kept inside a process or a collaboration, and must outlive it.
    let declared = Declarations::read(original)?;
    if Declarations::read(&text)? == declared {
        Ok(text)
    } else {
        with_declarations(&text, &declared)
    }
}

/// What tells an element from its siblings, and which of those that share that it is.
type Key = (String, usize);

fn keyed(parent: Xml<'_>) -> IndexMap<Key, Xml<'_>, FxBuildHasher> {
    let local = |reference: &str| spellings(reference).last().unwrap_or_default().to_owned();
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    let key = |xml: Xml| match tag(xml) {
        "BPMNShape" | "BPMNEdge" => format!(
            "shows {}",
            local(attribute(xml, "bpmnElement").unwrap_or_default())
        ),
        name @ ("incoming" | "outgoing" | "flowNodeRef" | "sourceRef") => {
            format!("{name} {}", local(&content(xml)))
        }
        name @ ("BPMNPlane" | "BPMNLabel" | "Bounds" | "waypoint") => name.to_owned(),
        name => id(xml).map_or(name.to_owned(), |id| format!("id {id}")),
    };
    let numbered = |xml| {
        // The page tells elements with the same id apart as `id_twin_1` and so on.
        let key = key(xml);
        let key = key
            .rsplit_once("_twin_")
            .map_or(&*key, |(shared, _)| shared)
            .to_owned();
        let count = counts
            .entry(key.clone())
            .and_modify(|count| *count += 1)
            .or_default();
        ((key, *count), xml)
    };
    standard_children(parent).map(numbered).collect()
}

fn source(xml: Xml<'_>) -> &str {
    &xml.document().input_text()[xml.range()]
}

fn plain(xml: Xml<'_>) -> Vec<(&str, &str)> {
    xml.attributes()
        .filter(|it| it.namespace().is_none())
        .map(|it| (it.name(), it.value()))
        .collect()
}

struct Carrier<'a> {
    own: Index<'a>,
    old: Index<'a>,
}

impl<'a> Carrier<'a> {
    /// Makes in `own` the changes from `old` to `new`. No modeler edits vendors' parts, so those
    /// are never touched, not even when it drops them in changing an element's type.
    fn reconcile(&self, splicer: &mut Splicer<'a>, own: Xml<'a>, old: Xml<'a>, new: Xml<'a>) {
        if source(old) == source(new) {
            return;
        }
        let is_retyped = tag(old) != tag(new);
        if is_retyped {
            splicer.rename(own, tag(new));
        }
        // Attributes at their defaults are not saved, but may not suit another type.
        let (was, is) = (plain(if is_retyped { own } else { old }), plain(new));
        let gone = was
            .iter()
            .filter(|(name, _)| is.iter().all(|(other, _)| other != name));
        gone.for_each(|(name, _)| splicer.unset(own, name));
        // The page widens labels around their middle, so their numbers only make sense together.
        let is_label = new
            .parent()
            .is_some_and(|parent| tag(parent) == "BPMNLabel")
            && was != is;
        let changed = is.iter().filter(|pair| is_label || !was.contains(pair));
        changed.for_each(|(name, value)| splicer.set(own, name, value));
        if content(old) != content(new) && own.first_element_child().is_none() {
            splicer.set_text(own, &content(new));
        }
        self.reconcile_children(splicer, own, old, new);
    }

    fn reconcile_children(
        &self,
        splicer: &mut Splicer<'a>,
        own: Xml<'a>,
        old: Xml<'a>,
        new: Xml<'a>,
    ) {
        let [owns, olds, news] = [own, old, new].map(keyed);
        let gone = olds.keys().filter(|key| !news.contains_key(*key));
        gone.filter_map(|key| owns.get(key))
            .for_each(|&child| splicer.remove(child));
        // A new child follows the one that it follows in the modeler's output, which is in the
        // schema's order.
        let leading = own
            .children()
            .filter(Xml::is_element)
            .take_while(|it| !is_standard(*it) || tag(*it) == "documentation");
        let (pen, mut last) = (Pen::inside(own), leading.last());
        for (key, &child) in &news {
            match (owns.get(key), olds.get(key)) {
                (Some(&own), old) => {
                    self.reconcile(splicer, own, *old.unwrap_or(&own), child);
                    last = Some(own)
                        .filter(|own| last.is_none_or(|it| it.range().end < own.range().end))
                        .or(last);
                }
                // The modeler made it up on reading, as it does a sheet for each collapsed
                // subprocess.
                (None, Some(&old)) if source(old) == source(child) => {}
                (None, old) => {
                    let text = self.placed(splicer, &pen, child, old.is_none());
                    splicer.insert(own, last, &text);
                }
            }
        }
    }

    /// The text of an element at a new place. One that has moved there brings its own text, if that
    /// `is_current`.
    fn placed(
        &self,
        splicer: &mut Splicer<'a>,
        pen: &Pen,
        new: Xml<'a>,
        is_current: bool,
    ) -> String {
        let earlier = id(new).and_then(|id| self.own.find(id).zip(self.old.find(id)));
        earlier.into_iter().for_each(|(own, _)| splicer.remove(own));
        if let Some((own, old)) = earlier.filter(|_| is_current) {
            let mut inner = Splicer::new(self.own.root);
            self.reconcile(&mut inner, own, old, new);
            let inherited = own
                .parent()
                .into_iter()
                .flat_map(|parent| parent.namespaces());
            for namespace in
                inherited.filter(|it| !pen.binds(it.name().unwrap_or_default(), it.uri()))
            {
                let name = namespace
                    .name()
                    .map_or("xmlns".to_owned(), |prefix| format!("xmlns:{prefix}"));
                if !source(own)
                    .split('>')
                    .next()
                    .is_some_and(|tag| tag.contains(&format!("{name}=")))
                {
                    inner.declare(
                        own,
                        format!(" {name}=\"{}\"", escaped_value(namespace.uri())),
                    );
                }
            }
            return inner.cut_out(own);
        }
        let mut opening = pen.open(
            new.tag_name().namespace().unwrap_or_default(),
            tag(new),
            &[],
        );
        for attribute in new.attributes() {
            let (prefix, name) = attribute
                .value()
                .split_once(':')
                .map_or((None, attribute.value()), |it| (Some(it.0), it.1));
            match new.lookup_namespace_uri(prefix) {
                Some(namespace)
                    if (attribute.namespace(), attribute.name()) == (Some(XSI), "type") =>
                {
                    opening.set_type(namespace, name)
                }
                _ => opening.set(
                    attribute
                        .namespace()
                        .filter(|it| !it.contains("/XML/1998/")),
                    attribute.name(),
                    attribute.value(),
                ),
            }
        }
        let children = new
            .children()
            .filter(|child| child.tag_name().namespace().is_some());
        match content(new) {
            text if !text.is_empty() => opening.with_text(&text),
            _ => opening.with_children(|pen| {
                children
                    .map(|it| self.placed(splicer, pen, it, is_current))
                    .collect()
            }),
        }
    }
}
