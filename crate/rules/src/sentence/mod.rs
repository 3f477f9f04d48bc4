//! Sentences: a pattern in a scope, after Dwyer, Avrunin and Corbett. Each is written out as a GPSL
//! formula, and the formula that the user can see is the one that is checked.

mod parse;

pub(crate) use parse::MAX_COUNT;
pub use parse::{Pattern, Scope, Sentence, parse};

use super::binder::Binder;
use super::logic::{Cube, Formula, View};
use super::{Rule, gpsl};
use faultline_base::scan::{Cursor, Kind, Token, quote};
use faultline_base::{Error, Result};
use faultline_bpmn::data::Strangers;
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
            Pattern::AtMost => self.never(&(0..self.sentence.count).fold(a.clone(), |more, _| {
                format!("({a} && X {})", self.sometime(&more))
            })),
            Pattern::OnlyAfter => {
                let each = self.slots[1..].iter().map(|cause| {
                    let cause = if first.coincides(cause) {
                        format!("({} && !{a})", cause.text)
                    } else {
                        cause.text.clone()
                    };
                    self.closing.map_or(format!("(!{a} W {cause})"), |end| {
                        format!("(!{a} W ({cause} || {}))", end.text)
                    })
                });
                let all = each.collect::<Vec<String>>().join(" && ");
                if self.slots.len() > 2 {
                    format!("({all})")
                } else {
                    all
                }
            }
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
        let (start, inside) = (
            &opening.text,
            Self::after(
                opening,
                &events.iter().chain(self.closing).collect::<Vec<&Slot>>(),
                &inside,
            ),
        );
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
    let is_state = matches!(binder.formulas.view(formula), View::Literal(atom, _) if matches!(binder.alphabet.atoms[atom], Atom::State(_)));
    if is_state && binder.data.guard(&name.text, Strangers::AreErrors).is_ok() {
        (name.kind, name.text) = (Kind::Quoted('|'), format!("+ {}", name.text));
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
        sentence.slots[0]
            .iter_mut()
            .try_for_each(|name| make_event(&mut binder, name))?;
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
    binder.triggers(
        &needed
            .map(|slot| (slot.formula, slot.phrase.clone()))
            .collect::<Vec<(Formula, String)>>(),
        true,
    );
    if let Some(end) = closing.filter(|_| must_close) {
        let (open_ended, bound) = bind(&writer.formula(false), binder)?;
        binder = bound;
        let remark = format!(
            "It fails in runs where {} never comes, which this rule leaves out. Use \"until\" to include them.",
            end.phrase
        );
        binder.vacuity(binder.translate(!open_ended)?, true, remark);
    }
    let violations = binder.translate(!formula)?;
    Ok(Rule {
        formula: Some(text),
        ..binder.finish(violations, Claim::Never, Some(formula))
    })
}
