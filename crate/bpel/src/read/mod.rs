//! From the XML of a process to its tree. WS-BPEL 2.0, its drafts and BPEL4WS 1.1 differ in
//! spelling only.

mod calls;
mod links;
mod scopes;

use super::expression::{Condition, number};
use super::tree::*;
use super::wsdl::Interfaces;
use super::xml::{Lines, child, children, listed, named, namespace, stated, yes};
use faultline_base::Result;
use faultline_bpmn::MAX_NESTING;
use faultline_bpmn::file::{Xml, content, error_at, name, tag};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// What may stand beside the activities inside an element.
const OTHER_PARTS: &str = "documentation targets sources target source links condition elseif \
    else then correlations partnerLinks partners variables containers correlationSets \
    messageExchanges faultHandlers compensationHandler terminationHandler eventHandlers import \
    extensions fromParts toParts fromPart toPart for until repeatEvery startCounterValue \
    finalCounterValue completionCondition";

struct Reader<'a> {
    process: Process,
    interfaces: &'a Interfaces,
    lines: Lines,
    /// The activities around the one being read, innermost last.
    open: Vec<ActivityId>,
    /// The scopes among those, each with the element that holds its declarations.
    scopes: Vec<(ActivityId, Xml<'a>)>,
    /// The scopes among those that have a message exchange without a name.
    exchanges: Vec<ActivityId>,
    /// The links of the flows among those.
    links: Vec<FxHashMap<&'a str, LinkId>>,
}

pub fn read<'a>(root: Xml<'a>, file: usize, interfaces: &'a Interfaces) -> Result<Process> {
    let is_bpel4ws = ["/2002/", "/2003/"]
        .iter()
        .any(|year| namespace(root).contains(year));
    let title = Some(name(root))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "process".to_owned());
    let mut reader = Reader {
        process: Process {
            name: title,
            is_bpel4ws,
            ..Process::default()
        },
        interfaces,
        lines: Lines::new(file, root.document().input_text()),
        open: Vec::new(),
        scopes: Vec::new(),
        exchanges: vec![ROOT],
        links: Vec::new(),
    };
    if activities(root).next().is_none() {
        return Err(error_at(
            root,
            "This BPEL process holds no activity.".to_owned(),
        ));
    }
    for extension in listed(root, "extensions", "extension")
        .filter(|&extension| yes(extension, "mustUnderstand") == Some(true))
    {
        let name = stated(extension, "namespace").unwrap_or_default();
        reader.process.assumptions.push(format!(
            "The extension {name} is taken to leave the control flow as it is."
        ));
    }
    reader.nest(root, |reader, id| reader.scope(id, root, None))?;
    reader.pair_replies();
    Ok(reader.process)
}

/// A vendor's element counts only if it holds activities, since skipping those would change
/// verdicts in silence.
fn activities(xml: Xml<'_>) -> impl Iterator<Item = Xml<'_>> {
    xml.children()
        .filter(Xml::is_element)
        .filter(move |&inner| match namespace(inner) == namespace(xml) {
            true => !OTHER_PARTS
                .split_whitespace()
                .any(|other| other == tag(inner)),
            false => holds_activities(inner, namespace(xml)),
        })
}

fn holds_activities(xml: Xml<'_>, language: &str) -> bool {
    const SIGNS: [&str; 9] = [
        "invoke", "receive", "reply", "assign", "throw", "exit", "wait", "pick", "scope",
    ];
    xml.descendants()
        .skip(1)
        .any(|inner| namespace(inner) == language && SIGNS.contains(&tag(inner)))
}

/// An expression, which BPEL4WS has in an attribute and WS-BPEL in an element.
fn expression(xml: Xml<'_>, name: &'static str) -> Option<String> {
    xml.attribute(name)
        .map(|text| text.replace("##opaque", ""))
        .or_else(|| child(xml, name).map(content))
}

fn condition(xml: Xml<'_>) -> Condition {
    Condition::new(&expression(xml, "condition").unwrap_or_default())
}

/// What the copies of an `assign` write: each a property, or else a variable.
fn assigned(xml: Xml<'_>) -> Vec<String> {
    let written = |to| {
        let path = Some(content(to)).filter(|path| path.starts_with('$'));
        let by_path = || path?[1..].split(['.', '/', '[']).next().map(str::to_owned);
        let property = stated(to, "property").and_then(|name| name.rsplit(':').next());
        property
            .or(stated(to, "variable"))
            .map(str::to_owned)
            .or_else(by_path)
    };
    listed(xml, "copy", "to")
        .filter_map(written)
        .collect::<IndexSet<String>>()
        .into_iter()
        .collect()
}

impl<'a> Reader<'a> {
    /// Adds an activity for the element, of the kind that `inside` reads.
    fn nest(
        &mut self,
        xml: Xml<'a>,
        inside: impl FnOnce(&mut Self, ActivityId) -> Result<Kind>,
    ) -> Result<ActivityId> {
        if self.open.len() > MAX_NESTING {
            return Err(error_at(
                xml,
                format!("Activities are nested more than {MAX_NESTING} deep, which is the limit."),
            ));
        }
        let parent = self.open.last().copied();
        let outer = parent.map(|parent| &self.process.activities[parent]);
        let inherited = |name, of: fn(&Activity) -> bool| {
            yes(xml, name).unwrap_or_else(|| outer.is_some_and(of))
        };
        // BPEL4Chor names activities by `wsu:id`.
        let other_name = || {
            xml.attributes()
                .find(|attribute| attribute.name() == "id")
                .map(|attribute| attribute.value().trim().to_owned())
        };
        let activity = Activity {
            name: Some(name(xml))
                .filter(|name| !name.is_empty() && name != "##opaque")
                .or_else(other_name)
                .unwrap_or_default(),
            tag: tag(xml).to_owned(),
            span: self.lines.span(xml),
            parent,
            suppresses_join_failure: inherited("suppressJoinFailure", |outer| {
                outer.suppresses_join_failure
            }),
            exits_on_standard_fault: inherited("exitOnStandardFault", |outer| {
                outer.exits_on_standard_fault
            }),
            ..Activity::default()
        };
        let id = self.process.activities.push(activity);
        self.open.push(id);
        let kind = inside(self, id)?;
        self.open.pop();
        let end = self.process.activities.len();
        let activity = &mut self.process.activities[id];
        (activity.kind, activity.end) = (kind, end);
        Ok(id)
    }

    fn activity(&mut self, xml: Xml<'a>) -> Result<ActivityId> {
        let language = namespace(xml.document().root_element());
        let wrapped = xml
            .children()
            .find(|child| child.is_element() && tag(*child) != "documentation");
        let own = wrapped
            .filter(|_| tag(xml) == "extensionActivity")
            .unwrap_or(xml);
        self.nest(own, |reader, id| {
            reader.tie(id, own)?;
            match own == xml && namespace(own) == language {
                true => reader.kind(id, xml),
                false if holds_activities(own, language) => Ok(Kind::Unknown),
                false => {
                    let (name, line) = (tag(own), reader.process.activities[id].span.first);
                    reader.process.assumptions.push(format!(
                        "The extension <{name}> (line {line}) is a plain task."
                    ));
                    Ok(Kind::Empty)
                }
            }
        })
    }

    /// The one activity inside an element. Several are run in order, and none is an `empty`.
    fn body(&mut self, xml: Xml<'a>) -> Result<ActivityId> {
        let id = match activities(xml).collect::<Vec<_>>()[..] {
            [only] => return self.activity(only),
            [] => self.nest(xml, |_, _| Ok(Kind::Empty))?,
            _ => self.nest(xml, |reader, _| reader.all(xml).map(Kind::Sequence))?,
        };
        (
            self.process.activities[id].name,
            self.process.activities[id].tag,
        ) = (String::new(), "empty".to_owned());
        Ok(id)
    }

    fn all(&mut self, xml: Xml<'a>) -> Result<Vec<ActivityId>> {
        activities(xml).map(|inner| self.activity(inner)).collect()
    }

    fn kind(&mut self, id: ActivityId, xml: Xml<'a>) -> Result<Kind> {
        Ok(match tag(xml) {
            "empty" | "opaqueActivity" | "extensionActivity" => Kind::Empty,
            "assign" | "validate" => Kind::Assign {
                validates: yes(xml, "validate").unwrap_or(tag(xml) == "validate"),
                targets: assigned(xml),
            },
            "receive" => self.trigger(xml, xml),
            "reply" => Kind::Reply {
                call: self.call(xml),
                fault: self.fault(xml, "variable"),
            },
            "invoke" => self.invoke(id, xml)?,
            "wait" => Kind::Wait { repeats: false },
            "throw" => Kind::Throw(self.fault(xml, "faultVariable").unwrap_or_default()),
            "rethrow" => Kind::Rethrow,
            "exit" | "terminate" => Kind::Exit,
            "compensate" | "compensateScope" => Kind::Compensate {
                target: stated(xml, "target")
                    .or(stated(xml, "scope"))
                    .map(str::to_owned),
            },
            "sequence" => Kind::Sequence(self.all(xml)?),
            "flow" => self.flow(id, xml)?,
            "if" | "switch" => self.choice(xml)?,
            "while" => Kind::While(condition(xml), self.body(xml)?),
            "repeatUntil" => Kind::RepeatUntil(condition(xml), self.body(xml)?),
            "forEach" => Kind::ForEach(self.for_each(xml)?),
            "pick" => self.pick(xml)?,
            "scope" => self.scope(id, xml, None)?,
            other => {
                return Err(error_at(
                    xml,
                    format!("An activity belongs here, and BPEL has none named <{other}>."),
                ));
            }
        })
    }

    fn choice(&mut self, xml: Xml<'a>) -> Result<Kind> {
        let mut cases = Vec::new();
        if tag(xml) == "if" {
            cases.push((
                condition(xml),
                self.body(child(xml, "then").unwrap_or(xml))?,
            ));
        }
        for case in named(xml, "elseif").chain(named(xml, "case")) {
            cases.push((condition(case), self.body(case)?));
        }
        let otherwise = child(xml, "else")
            .or(child(xml, "otherwise"))
            .map(|branch| self.body(branch))
            .transpose()?;
        Ok(Kind::If { cases, otherwise })
    }

    fn pick(&mut self, xml: Xml<'a>) -> Result<Kind> {
        let mut arms = Vec::new();
        for arm in children(xml).filter(|&arm| matches!(tag(arm), "onMessage" | "onAlarm")) {
            arms.push((
                self.nest(arm, |reader, _| Ok(reader.trigger(arm, xml)))?,
                self.body(arm)?,
            ));
        }
        if arms.is_empty() {
            return Err(error_at(
                xml,
                "This <pick> has no <onMessage> to wait for.".to_owned(),
            ));
        }
        Ok(Kind::Pick(arms))
    }

    fn for_each(&mut self, xml: Xml<'a>) -> Result<ForEach> {
        let value = |xml, name| number(&expression(xml, name)?);
        let whole = |value: i64| value.clamp(0, u32::MAX.into()) as u32;
        let ends = value(xml, "startCounterValue").zip(value(xml, "finalCounterValue"));
        let count = ends.map(|(first, last)| whole(last.saturating_sub(first).saturating_add(1)));
        let completion = listed(xml, "completionCondition", "branches")
            .next()
            .map(|branches| Completion {
                branches: number(&content(branches)).map(whole),
                successful_only: ["successfulBranchesOnly", "countCompletedBranchesOnly"]
                    .iter()
                    .any(|name| yes(branches, name) == Some(true)),
            });
        let wanted = listed(xml, "completionCondition", "branches")
            .map(|branches| number(&content(branches)));
        let mut numbers = [
            value(xml, "startCounterValue"),
            value(xml, "finalCounterValue"),
        ]
        .into_iter()
        .chain(wanted);
        let is_invalid =
            numbers.any(|number| number.is_some_and(|number| u32::try_from(number).is_err()));
        let parallel = yes(xml, "parallel") == Some(true);
        Ok(ForEach {
            parallel,
            count,
            is_invalid,
            completion,
            body: self.inner_scope(xml, parallel, None)?,
        })
    }
}
