//! Changes single tokens of a condition, and leaves the rest of its text as it is.

use faultline_base::splice::spliced;
use faultline_expression::{informal, token_spans};

pub const WIDER: [(&str, &str); 4] = [(">", ">="), ("<", "<="), ("gt", "ge"), ("lt", "le")];
pub const NARROWER: [(&str, &str); 4] = [(">=", ">"), ("<=", "<"), ("ge", "gt"), ("le", "lt")];

/// What people write that neither language has.
const SLIPS: [(&str, &str); 7] = [
    ("=<", "<="),
    ("=>", ">="),
    ("<>", "!="),
    ("!==", "!="),
    ("AND", "and"),
    ("OR", "or"),
    ("===", "=="),
];

fn replacement<'a>(table: &[(&str, &'a str)], token: &str) -> Option<&'a str> {
    Some(table.iter().find(|(old, _)| *old == token)?.1)
}

fn with_tokens(text: &str, new: impl Fn(&str) -> Option<String>) -> String {
    let spans = token_spans(text).into_iter();
    let replacements = spans.filter_map(|span| Some((span.clone(), new(&text[span])?)));
    spliced(text, replacements.collect())
}

/// Also where the name is the argument of `getVariable`.
pub fn renamed(text: &str, old: &str, new: &str) -> String {
    let is_argument = text.contains("Variable");
    with_tokens(text, |token| {
        let is_name = token == old || is_argument && token.trim_matches(['"', '\'']) == old;
        is_name.then(|| token.replace(old, new))
    })
}

/// A variant for each token that the table has.
pub fn with_one_replaced(text: &str, table: &[(&str, &str)]) -> Vec<String> {
    let variant = |span: std::ops::Range<usize>| {
        let new = replacement(table, &text[span.clone()])?;
        Some(spliced(text, vec![(span, new.to_owned())]))
    };
    token_spans(text).into_iter().filter_map(variant).collect()
}

/// Without an engine's marks, typographic quotes and common slips. `None` for a word such as "yes",
/// which would only become a variable.
fn bare(text: &str) -> Option<String> {
    let text = text.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'");
    let has_marks = text.contains("${") || text.contains("#{");
    let unmarked = with_tokens(text.trim().trim_start_matches('='), |token| match token {
        "${" | "#{" | "}" if has_marks => Some(String::new()),
        _ => replacement(&SLIPS, token).map(str::to_owned),
    });
    let is_code =
        has_marks || text.contains(['=', '<', '>']) || informal::constant(text.trim()).is_some();
    is_code.then(|| unmarked.trim().to_owned())
}

pub fn in_el(text: &str) -> Option<String> {
    let code = with_tokens(&bare(text)?, |token| {
        (token == "=").then(|| "==".to_owned())
    });
    Some(format!("${{{code}}}"))
}

pub fn in_feel(text: &str) -> Option<String> {
    let code = with_tokens(&bare(text)?, |token| {
        match token
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''))
        {
            Some(quoted) => Some(format!("\"{quoted}\"")),
            None => {
                replacement(&[("==", "="), ("&&", "and"), ("||", "or")], token).map(str::to_owned)
            }
        }
    });
    Some(format!("={code}"))
}
