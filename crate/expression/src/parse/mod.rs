//! From text to an [`Expression`], by recursive descent.

mod feel;
mod flowable;
pub mod informal;
mod java;
mod statements;
mod tokens;

pub use feel::{parse_feel, parse_unary_tests};
pub use statements::{Statement, statements};
pub use tokens::token_spans;

use crate::{Expression, Language, Script};
use faultline_base::{Error, Result};

/// The text of an expression in a BPMN file, with the language that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source<'a> {
    pub language: Language,
    /// With `${ }`, or FEEL's leading `=`.
    pub text: &'a str,
}

impl<'a> Source<'a> {
    /// Tells the language by the `language` attribute, if that names a script or FEEL, and else by
    /// the marks of the text. Without either, the text is words or XPath, and `None`.
    pub fn recognize(text: &'a str, attribute: Option<&str>) -> Option<Self> {
        let text = text.trim();
        let named = attribute.unwrap_or_default().to_ascii_lowercase();
        let language = match &*named {
            _ if text.is_empty() => return None,
            "groovy" => Language::Script(Script::Groovy),
            "javascript" | "js" | "ecmascript" | "graal.js" | "text/javascript" => {
                Language::Script(Script::JavaScript)
            }
            "python" | "jython" => Language::Script(Script::Python),
            _ if text.starts_with('=') => Language::Feel,
            _ if text.contains("${") || text.contains("#{") => Language::El,
            _ if named.contains("feel") => Language::Feel,
            _ => return None,
        };
        Some(Self { language, text })
    }
}

/// An error has its place in the source's text. For a script it only means that the script is more
/// than a plain expression.
pub fn parse(source: Source<'_>) -> Result<Expression> {
    match source.language {
        Language::Feel => feel::parse_marked(source.text),
        Language::El => java::parse_template(source.text),
        Language::Informal => informal::parse(source.text),
        Language::Script(script) => java::parse_script(source.text, script),
    }
}

fn joined(mut parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    }
}

fn check_length(text: &str) -> Result<()> {
    let limit = faultline_base::scan::MAX_LENGTH;
    if text.len() > limit {
        let kilobytes = limit / 1000;
        return Err(Error::new(format!(
            "This expression is too long. The limit is {kilobytes} kB."
        )));
    }
    Ok(())
}
