//! The forms in which an editor lets a user fill in a sentence or a chart, and the text that a
//! filled form stands for. Only that text has a meaning: it is read back like any other rule.
//!
//! A *blank* holds names, of which any one will do. A form holds whatever the user has typed, so
//! its numbers may be negative or fractions. Reading the text refuses those, with a place.

use crate::chart::MessageKind;
use crate::sentence::{MAX_COUNT, Pattern, Scope};
use faultline_base::scan::quote;
use serde::{Deserialize, Serialize};

/// All that an editor needs to offer the sentences.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Grammar {
    pub patterns: Vec<PatternWording>,
    pub scopes: Vec<ScopeWording>,
    pub max_count: u32,
    /// Words of the rule languages, which an editor should not complete to a name.
    pub keywords: Vec<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PatternWording {
    pub pattern: Pattern,
    /// What follows the first blank in the form.
    pub label: &'static str,
    pub blanks: usize,
    /// Whether more blanks may follow, each after "and".
    pub is_open_ended: bool,
    pub has_count: bool,
    /// Whether a condition on data can fill a blank, as well as an element.
    pub takes_conditions: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ScopeWording {
    pub scope: Scope,
    pub label: &'static str,
    /// The word before each of its blanks.
    pub words: Vec<&'static str>,
    pub hint: Option<&'static str>,
}

const PATTERNS: [Pattern; 9] = [
    Pattern::Never,
    Pattern::Eventually,
    Pattern::Possible,
    Pattern::AtMost,
    Pattern::OnlyAfter,
    Pattern::Followed,
    Pattern::NeverFollowed,
    Pattern::NeverBoth,
    Pattern::NeverTogether,
];

const SCOPES: [Scope; 6] = [
    Scope::Globally,
    Scope::Before,
    Scope::Until,
    Scope::After,
    Scope::Between,
    Scope::AfterUntil,
];

const KEYWORDS: &str = "true false not and or let in is by at can never always eventually happen \
    happens only after before until between followed chart regular required fail strict alt par \
    loop with without then";

pub fn grammar() -> Grammar {
    Grammar {
        patterns: PATTERNS.map(PatternWording::of).into(),
        scopes: SCOPES.map(ScopeWording::of).into(),
        max_count: MAX_COUNT as u32,
        keywords: KEYWORDS.split(' ').collect(),
    }
}

impl PatternWording {
    fn of(pattern: Pattern) -> Self {
        let (label, blanks) = match pattern {
            Pattern::Never => ("never happens", 1),
            Pattern::Eventually => ("always eventually happens", 1),
            Pattern::Possible => ("can happen", 1),
            Pattern::AtMost => ("happens at most", 1),
            Pattern::OnlyAfter => ("happens only after", 2),
            Pattern::Followed => ("is followed by", 2),
            Pattern::NeverFollowed => ("is never followed by", 2),
            Pattern::NeverBoth => ("never happens in the same run as", 2),
            Pattern::NeverTogether => ("never happens at the same time as", 2),
        };
        Self {
            pattern,
            label,
            blanks,
            is_open_ended: pattern == Pattern::OnlyAfter,
            has_count: pattern == Pattern::AtMost,
            takes_conditions: !matches!(pattern, Pattern::AtMost | Pattern::NeverTogether),
        }
    }
}

impl ScopeWording {
    fn of(scope: Scope) -> Self {
        let (label, words) = match scope {
            Scope::Globally => ("anywhere in the run", vec![]),
            Scope::Before => ("before", vec!["before"]),
            Scope::Until => ("until", vec!["until"]),
            Scope::After => ("after", vec!["after"]),
            Scope::Between => ("between", vec!["between", "and"]),
            Scope::AfterUntil => ("after … until", vec!["after", "until"]),
        };
        let hint = match scope {
            Scope::Globally => None,
            Scope::Before => {
                Some("Runs that never get there are left out. Choose “until” to include them.")
            }
            Scope::Until => Some("In runs that never get there, it applies to the end."),
            Scope::After => Some("From the first time that it happens."),
            Scope::Between => Some("Each time, if the second one comes."),
            Scope::AfterUntil => Some("Each time, even if the second one never comes."),
        };
        Self {
            scope,
            label,
            words,
            hint,
        }
    }
}

/// A name as a rule spells it. One between bars is a condition, and stays as it is.
pub fn quoted_name(name: &str) -> String {
    let is_condition = name.len() > 1 && name.starts_with('|') && name.ends_with('|');
    if is_condition {
        name.to_owned()
    } else {
        quote(name)
    }
}

type Blank = Vec<String>;

fn any_of(blank: &Blank) -> String {
    let names: Vec<String> = blank.iter().map(|name| quoted_name(name)).collect();
    names.join(" or ")
}

/// The texts of the first `count` blanks, if all of them are filled.
fn filled(blanks: &[Blank], count: usize) -> Option<Vec<String>> {
    let shown = blanks.get(..count)?;
    if shown.iter().any(Vec::is_empty) {
        return None;
    }
    Some(shown.iter().map(any_of).collect())
}

/// A [`Sentence`](crate::sentence::Sentence) that is being filled in. It may keep blanks that an
/// earlier choice of pattern or scope had.
#[derive(Deserialize)]
pub struct SentenceForm {
    pub pattern: Pattern,
    pub slots: Vec<Blank>,
    pub count: f64,
    pub scope: Scope,
    pub bounds: Vec<Blank>,
}

impl SentenceForm {
    /// `None` while one of its blanks is empty.
    pub fn text(&self) -> Option<String> {
        let mut text = self.claim()?;
        let words = ScopeWording::of(self.scope).words;
        let bounds = filled(&self.bounds, words.len())?;
        for (word, bound) in words.iter().zip(bounds) {
            text += &format!(" {word} {bound}");
        }
        Some(text)
    }

    /// The sentence without its scope.
    fn claim(&self) -> Option<String> {
        let wording = PatternWording::of(self.pattern);
        let mut blanks = wording.blanks;
        if wording.is_open_ended {
            blanks = blanks.max(self.slots.len());
        }
        let slots = filled(&self.slots, blanks)?;
        let first = &slots[0];
        let others = slots[1..].join(" and ");
        let label = wording.label;
        Some(match self.pattern {
            Pattern::NeverBoth => format!("{first} and {others} never both happen"),
            Pattern::NeverTogether => format!("{first} and {others} never happen at the same time"),
            Pattern::AtMost if self.count == 1.0 => format!("{first} {label} once"),
            Pattern::AtMost => format!("{first} {label} {} times", self.count),
            _ if others.is_empty() => format!("{first} {label}"),
            _ => format!("{first} {label} {others}"),
        })
    }
}

/// A [`ChartItem`](crate::chart::ChartItem) that is being filled in.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ItemForm {
    Message {
        kind: MessageKind,
        strict: bool,
        names: Blank,
        constraints: Vec<ConstraintForm>,
    },
    Alt {
        branches: Vec<Vec<ItemForm>>,
    },
    Par {
        branches: Vec<Vec<ItemForm>>,
    },
    Loop {
        least: f64,
        most: f64,
        body: Vec<ItemForm>,
    },
}

/// A [`Constraint`](crate::chart::Constraint) that is being filled in.
#[derive(Deserialize)]
pub struct ConstraintForm {
    pub wanted: bool,
    pub chain: Vec<Blank>,
    pub after: bool,
}

impl ConstraintForm {
    fn text(&self) -> String {
        let links: Vec<String> = self.chain.iter().map(any_of).collect();
        let with = if self.wanted { "with" } else { "without" };
        let side = if self.after { "after" } else { "before" };
        format!("{with} {} {side}", links.join(" then "))
    }
}

/// `None` for a chart without items.
pub fn chart_text(items: &[ItemForm]) -> Option<String> {
    if items.is_empty() {
        return None;
    }
    Some(format!("chart\n{}", indented(items).join("\n")))
}

fn indented(items: &[ItemForm]) -> Vec<String> {
    let lines = items.iter().flat_map(ItemForm::lines);
    lines.map(|line| format!("  {line}")).collect()
}

fn frame(heading: &str, joiner: &str, branches: &[Vec<ItemForm>]) -> Vec<String> {
    let mut lines = vec![format!("{heading} {{")];
    for (index, branch) in branches.iter().enumerate() {
        if index > 0 {
            lines.push(format!("}} {joiner} {{"));
        }
        lines.extend(indented(branch));
    }
    lines.push("}".to_owned());
    lines
}

impl ItemForm {
    fn lines(&self) -> Vec<String> {
        match self {
            Self::Message {
                kind,
                strict,
                names,
                constraints,
            } => {
                let strict = if *strict { "strict " } else { "" };
                let kind = match kind {
                    MessageKind::Regular => "regular",
                    MessageKind::Required => "required",
                    MessageKind::Fail => "fail",
                };
                let mut parts = vec![format!("{strict}{kind} {}", any_of(names))];
                parts.extend(constraints.iter().map(ConstraintForm::text));
                vec![parts.join(" ")]
            }
            Self::Alt { branches } => frame("alt", "or", branches),
            Self::Par { branches } => frame("par", "and", branches),
            Self::Loop { least, most, body } => {
                let mut lines = vec![format!("loop {least}..{most} {{")];
                lines.extend(indented(body));
                lines.push("}".to_owned());
                lines
            }
        }
    }
}
