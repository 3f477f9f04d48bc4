//! One expression or test, in the language that the file or its engine gives it.

use super::{Reader, text_of};
use crate::{BaseType, Dialect, Entry};
use faultline_base::Result;
use faultline_base::xml::{Xml, attribute, tag};
use faultline_expression::{
    Expression, INPUT, Language, Source, Value, parse, parse_feel, parse_unary_tests,
};

/// What a test needs to know of its input.
pub struct Column<'a> {
    /// A name beside `?` under which it reads the input.
    pub alias: &'a str,
    pub base: BaseType,
}

/// The names in the file that are more than one word, as `Approved/Declined` and `Terms and
/// conditions` are. Engines other than the standard's know none.
pub fn unusual_names(root: Xml<'_>, dialect: Dialect) -> Vec<&str> {
    const NAMED: [&str; 7] = [
        "variable",
        "decision",
        "inputData",
        "businessKnowledgeModel",
        "itemComponent",
        "formalParameter",
        "output",
    ];
    const SIGNS: &str = " /-'’+*.";
    if dialect != Dialect::Standard {
        return Vec::new();
    }
    let is_unusual = |name: &&str| {
        let is_allowed = |sign: char| sign.is_alphanumeric() || sign == '_' || SIGNS.contains(sign);
        name.starts_with(char::is_alphabetic)
            && name.chars().all(is_allowed)
            && !matches!(parse_feel(name, &[]), Ok(read) if read.path().is_some())
    };
    let named = root.descendants().filter(|xml| NAMED.contains(&tag(*xml)));
    let mut names: Vec<&str> = named.filter_map(|xml| attribute(xml, "name")).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(is_unusual);
    names
}

fn is_template(text: &str) -> bool {
    text.starts_with("${") || text.starts_with("#{")
}

/// The marks `${ }` are optional in a table.
fn el(text: &str) -> Result<Entry> {
    let marked = if text.contains("${") || text.contains("#{") {
        text.to_owned()
    } else {
        format!("${{{text}}}")
    };
    let language = Language::El;
    let expression = parse(Source {
        language,
        text: &marked,
    })?;
    Ok(Entry {
        text: text.to_owned(),
        expression,
        language,
    })
}

/// Flowable puts the input before the entry, and `==` between them unless the entry starts with an
/// operator or a method.
fn flowable_test(text: &str, alias: &str) -> Result<Entry> {
    let has_operator = ["==", "!=", "<", ">", "."]
        .iter()
        .any(|sign| text.starts_with(sign));
    let is_fraction = text.starts_with('.') && text.parse::<f64>().is_ok();
    let operator = if has_operator && !is_fraction {
        ""
    } else {
        "== "
    };
    Ok(Entry {
        text: text.to_owned(),
        ..el(&format!("{alias} {operator}{text}"))?
    })
}

impl Reader<'_> {
    /// `None` if it is in FEEL, or in the language that its engine expects.
    fn in_named_language(&self, xml: Xml<'_>, text: &str) -> Option<Result<Entry>> {
        let named = attribute(xml, "expressionLanguage").or(self.default_language);
        let named = named.map(str::to_ascii_lowercase);
        match named.as_deref().filter(|name| !name.contains("feel")) {
            None if is_template(text) && self.dialect != Dialect::Camunda8 => Some(el(text)),
            None => None,
            Some("juel") => Some(el(text)),
            Some(name) => {
                let script = Source::recognize(text, Some(name)).and_then(|source| {
                    Some(Entry {
                        text: text.to_owned(),
                        expression: parse(source).ok()?,
                        language: source.language,
                    })
                });
                Some(Ok(script.unwrap_or_else(|| Entry::opaque(text))))
            }
        }
    }

    /// An input expression, an output entry or a literal expression.
    pub(super) fn value(&self, xml: Xml<'_>) -> Result<Entry> {
        let text = text_of(xml);
        let feel = || parse_feel(&text, self.names).map(|read| Entry::feel(&text, read));
        let entry = match (self.in_named_language(xml, &text), self.dialect) {
            (Some(entry), _) => entry,
            (None, Dialect::Flowable) => el(&text),
            // These were in JUEL up to Camunda 7.12, and still are where an engine is set up so.
            (None, Dialect::Camunda7) => feel().or_else(|error| el(&text).or(Err(error))),
            (None, _) => feel(),
        };
        entry.map(|mut entry| {
            if entry.expression.path().is_some() {
                entry.language = Language::Feel;
            }
            entry
        })
    }

    /// An input entry, as a condition on [`INPUT`].
    pub(super) fn test(&self, xml: Xml<'_>, column: &Column<'_>) -> Result<Entry> {
        let text = text_of(xml);
        if matches!(&*text, "" | "-") {
            return Ok(Entry::feel(text, Expression::Literal(Value::Boolean(true))));
        }
        let feel = |source: &str| {
            parse_unary_tests(source, self.names).map(|read| Entry::feel(&text, read))
        };
        let mut entry = match (self.in_named_language(xml, &text), self.dialect) {
            (Some(entry), _) => entry,
            (None, Dialect::Flowable) => flowable_test(&text, column.alias),
            // The FEEL of Camunda 7.12 took single quotes too.
            (None, Dialect::Camunda7) => {
                feel(&text).or_else(|error| feel(&text.replace('\'', "\"")).or(Err(error)))
            }
            (None, _) => feel(&text),
        }?;
        entry.expression.substitute(&mut |part| match part {
            Expression::Variable(name) if name == column.alias => Some(Expression::input()),
            _ => None,
        });
        if entry.language == Language::Feel {
            take_conditions_as_tests(&mut entry.expression, column.base);
        } else if means_the_same_in_feel(&entry.expression, column.base) {
            entry.language = Language::Feel;
        }
        Ok(entry)
    }
}

/// A test that is a condition itself, as `cellInput > 5` or `age > 18` is, passes if it is true.
/// Only a boolean input is compared with its value.
fn take_conditions_as_tests(test: &mut Expression, base: BaseType) {
    use Expression::{And, Compare, In, Not, Or};
    match test {
        In(input, inner) if **input == Expression::input() => {
            let is_condition = matches!(**inner, Compare(..) | And(_) | Or(_) | Not(_) | In(..));
            if inner.variables().contains(&INPUT) || is_condition && base != BaseType::Boolean {
                *test = (**inner).clone();
            }
        }
        Or(_) | Not(_) => {
            for part in test.children_mut() {
                take_conditions_as_tests(part, base);
            }
        }
        _ => {}
    }
}

/// Whether it only compares the input with literals of its own type, so that nothing is coerced.
fn means_the_same_in_feel(test: &Expression, base: BaseType) -> bool {
    match test {
        Expression::And(parts) | Expression::Or(parts) => {
            parts.iter().all(|part| means_the_same_in_feel(part, base))
        }
        Expression::Compare(_, input, constant) if **input == Expression::input() => {
            match &**constant {
                Expression::Literal(value) => base != BaseType::Other && base.admits(value),
                other => crate::temporal::literal(other).is_some(),
            }
        }
        _ => false,
    }
}
