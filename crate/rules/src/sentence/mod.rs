//! Sentences: a pattern in a scope, after Dwyer, Avrunin and Corbett. Each is written out as a GPSL
//! formula, and the formula that the user can see is the one that is checked.

mod parse;

pub(crate) use parse::MAX_COUNT;
pub use parse::{Pattern, Scope, Sentence, parse};

use super::binder::{Binder, Extent};
use super::logic::{Cube, Formula, View};
use super::{Rule, gpsl};
use faultline_base::scan::{Cursor, Kind, Token, quote};
use faultline_base::{Error, Result};
use faultline_check::property::{Atom, Claim};

/// Whether the text has a word that only sentences have, and none of GPSL's signs.
pub(super) fn recognizes(text: &str) -> bool {
    let Ok(cursor) = Cursor::new(text, &parse::SYNTAX) else {
        return false;
    };
    let is_sign = |token: &Token| token.kind == Kind::Symbol && !token.is(", . ? ( ) / : - & +");
    let is_marker = |token: &Token| {
        token.says("never happens happen occurs occur followed only most can is are both")
    };
    let ends_unlike_a_formula = cursor
        .tokens
        .iter()
        .rev()
        .nth(1)
        .is_some_and(|last| last.says("always eventually"));
    let starts_with_name = cursor.peek().is_quoted() && cursor.ahead(1).says("always eventually");
    (cursor.tokens.iter().any(is_marker)
        || starts_with_name
        || (ends_unlike_a_formula && !cursor.peek().says("always eventually")))
        && !cursor.tokens.iter().any(is_sign)
}

/// What fills one blank of a sentence.
struct Slot {
    /// As GPSL, in parentheses if it has several names.
    text: String,
    /// As the user would say it.
    phrase: String,
    formula: Formula,
    /// The steps at which it is true. `None` if it has a condition, which is true of states.
    events: Option<Vec<Cube>>,
}

impl Slot {
    fn bind(binder: &mut Binder, names: &[Token]) -> Result<Formula> {
        let parts = names
            .iter()
            .map(|name| binder.named(name))
            .collect::<Result<Vec<Formula>>>()?;
        Ok(binder.formulas.any(&parts))
    }

    fn new(binder: &Binder, names: &[Token], formula: Formula) -> Result<Self> {
        let spell = |name: &Token| {
            if name.kind == Kind::Quoted('|') {
                name.spelled()
            } else {
                quote(&name.text)
            }
        };
        let phrase = names
            .iter()
            .map(spell)
            .collect::<Vec<String>>()
            .join(" or ");
        let cubes = binder.tableau().cubes(formula)?;
        let is_event = |cube: &Cube| {
            cube.literals().any(|(atom, value)| {
                value
                    && matches!(
                        binder.alphabet.atoms[atom],
                        Atom::Fires(_) | Atom::Becomes(_)
                    )
            })
        };
        let text = if names.len() > 1 {
            format!("({phrase})")
        } else {
            phrase.clone()
        };
        Ok(Self {
            text,
            phrase,
            formula,
            events: cubes.iter().all(is_event).then_some(cubes),
        })
    }

    /// Whether one step can be an event of both.
    fn coincides(&self, other: &Slot) -> bool {
        let others = || other.events.iter().flatten();
        self.events
            .iter()
            .flatten()
            .any(|cube| others().any(|other| cube.and(*other).is_some()))
    }
}

struct Writer<'a> {
    sentence: &'a Sentence,
    slots: &'a [Slot],
    opening: Option<&'a Slot>,
    closing: Option<&'a Slot>,
}

impl Writer<'_> {
    /// Says that `what` comes before the scope closes.
    fn sometime(&self, what: &str) -> String {
        match self.closing {
            Some(Slot { text: end, .. }) => format!("(!{end} U (!{end} && {what}))"),
            None => format!("<> {what}"),
        }
    }

    /// Says `rest` of the steps after `first`. Only where `first` could count again does that need
    /// an `X`.
    fn after(first: &Slot, others: &[&Slot], rest: &str) -> String {
        if others.iter().any(|other| first.coincides(other)) {
            format!("X {rest}")
        } else {
            rest.to_owned()
        }
    }

    /// The pattern, from the step where the scope opens.
    fn pattern(&self) -> String {
        let (first, last) = (&self.slots[0], &self.slots[self.slots.len() - 1]);
        let (a, b) = (&first.text, &last.text);
        let later = || Self::after(first, &[last], &self.sometime(b));
        match self.sentence.pattern {
            Pattern::Never => self.never(a),
            Pattern::Eventually | Pattern::Possible => self.sometime(a),
            Pattern::AtMost => self.at_most(a),
            Pattern::OnlyAfter => self.only_after(first, &self.slots[1..]),
            Pattern::Followed => match self.closing {
                Some(end) => format!("(({a} -> {}) W {})", later(), end.text),
                None => format!("[] ({a} -> {})", later()),
            },
            Pattern::NeverFollowed => self.never(&format!("({a} && {})", later())),
            Pattern::NeverBoth => format!("!({} && {})", self.sometime(a), self.sometime(b)),
            Pattern::NeverTogether => {
                self.never(&format!("together({}, {})", first.phrase, last.phrase))
            }
        }
    }

    /// Forbids one occurrence more than the sentence allows.
    fn at_most(&self, what: &str) -> String {
        let mut too_many = what.to_owned();
        for _ in 0..self.sentence.count {
            too_many = format!("({what} && X {})", self.sometime(&too_many));
        }
        self.never(&too_many)
    }

    fn only_after(&self, effect: &Slot, causes: &[Slot]) -> String {
        let mut parts = Vec::new();
        for cause in causes {
            let mut release = cause.text.clone();
            if effect.coincides(cause) {
                release = format!("({release} && !{})", effect.text);
            }
            if let Some(end) = self.closing {
                release = format!("({release} || {})", end.text);
            }
            parts.push(format!("(!{} W {release})", effect.text));
        }
        match &parts[..] {
            [only] => only.clone(),
            _ => format!("({})", parts.join(" && ")),
        }
    }

    fn never(&self, what: &str) -> String {
        self.closing.map_or(format!("[] !{what}"), |end| {
            format!("(!{what} W {})", end.text)
        })
    }

    /// What must hold, or for "can happen" what some run must show.
    fn formula(&self, must_close: bool) -> String {
        let is_possible = self.sentence.pattern == Pattern::Possible;
        let inside = match self.closing.filter(|_| must_close) {
            Some(end) if is_possible => format!("({} && <> {})", self.pattern(), end.text),
            Some(end) => format!("(<> {} -> {})", end.text, self.pattern()),
            None => self.pattern(),
        };
        let Some(opening) = self.opening else {
            return inside;
        };
        let events = if self.sentence.pattern == Pattern::NeverTogether {
            &[]
        } else {
            self.slots
        };
        let start = &opening.text;
        let later: Vec<&Slot> = events.iter().chain(self.closing).collect();
        let inside = Self::after(opening, &later, &inside);
        match self.closing {
            _ if is_possible => format!("<> ({start} && {inside})"),
            Some(_) => format!("[] ({start} -> {inside})"),
            None => format!("!{start} W ({start} && {inside})"),
        }
    }
}

/// A condition stays true step after step. What is counted, or is followed by something, is its
/// becoming true.
fn make_event(binder: &mut Binder, name: &mut Token) -> Result<()> {
    let formula = binder.named(name)?;
    let is_state = match binder.formulas.view(formula) {
        View::Literal(atom, _) => matches!(binder.alphabet.atoms[atom], Atom::State(_)),
        _ => false,
    };
    if is_state && binder.data.guard(&name.text).is_ok() {
        name.kind = Kind::Quoted('|');
        name.text = format!("+ {}", name.text);
    }
    Ok(())
}

/// Binds a formula that a sentence stands for. Its positions mean nothing to the user.
fn bind<'a>(formula: &str, binder: Binder<'a>) -> Result<(Formula, Binder<'a>)> {
    gpsl::formula(formula, binder).map_err(|error| Error::new(error.message))
}

pub(super) fn compile(mut binder: Binder) -> Result<Rule> {
    let mut sentence = parse(binder.text)?;
    let (pattern, scope) = (sentence.pattern, sentence.scope);
    if matches!(pattern, Pattern::Followed | Pattern::AtMost) {
        for name in &mut sentence.slots[0] {
            make_event(&mut binder, name)?;
        }
    }
    let blanks = || sentence.slots.iter().chain(&sentence.bounds);
    let formulas = blanks()
        .map(|names| Slot::bind(&mut binder, names))
        .collect::<Result<Vec<Formula>>>()?;
    let all = blanks()
        .zip(formulas)
        .map(|(names, formula)| Slot::new(&binder, names, formula))
        .collect::<Result<Vec<Slot>>>()?;
    let (slots, bounds) = all.split_at(sentence.slots.len());
    let opening = bounds
        .first()
        .filter(|_| !matches!(scope, Scope::Before | Scope::Until));
    let closing = bounds.last().filter(|_| scope != Scope::After);
    let refuse = |names: &[Token], message: &str| Err(binder.error(&names[0].span, message));
    if pattern == Pattern::AtMost && slots[0].events.is_none() {
        return refuse(
            &sentence.slots[0],
            "Only what happens can be counted, not a state that lasts.",
        );
    }
    if pattern == Pattern::NeverTogether
        && opening
            .zip(closing)
            .is_some_and(|(opening, closing)| opening.coincides(closing))
    {
        return refuse(
            &sentence.bounds[1],
            "For \"at the same time\", the two ends must be different elements.",
        );
    }

    let writer = Writer {
        sentence: &sentence,
        slots,
        opening,
        closing,
    };
    let must_close = matches!(scope, Scope::Before | Scope::Between);
    let text = writer.formula(must_close);
    let (formula, mut binder) = bind(&text, binder)?;
    if pattern == Pattern::Possible {
        let witnesses = binder.translate(formula)?;
        return Ok(Rule {
            formula: Some(format!("possibly {text}")),
            ..binder.finish(witnesses, Claim::Possible, None)
        });
    }

    let subjects = match pattern {
        Pattern::Never | Pattern::Eventually => &[],
        Pattern::NeverBoth | Pattern::NeverTogether => slots,
        _ => &slots[..1],
    };
    let needed = opening
        .into_iter()
        .chain(closing.filter(|_| must_close))
        .chain(subjects);
    let triggers = Vec::from_iter(needed.map(|slot| (slot.formula, slot.phrase.clone())));
    binder.triggers(&triggers, Extent::WholeRule);
    if let Some(end) = closing.filter(|_| must_close) {
        let (open_ended, bound) = bind(&writer.formula(false), binder)?;
        binder = bound;
        let remark = format!(
            "It fails in runs where {} never comes, which this rule leaves out. Use \
             \"until\" to include them.",
            end.phrase
        );
        binder.remark_if_some(binder.translate(!open_ended)?, remark);
    }
    let violations = binder.translate(!formula)?;
    Ok(Rule {
        formula: Some(text),
        ..binder.finish(violations, Claim::Never, Some(formula))
    })
}
