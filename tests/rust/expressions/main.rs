//! FEEL and the Java expression language: against their specifications, against real evaluators,
//! and their classes against plain evaluation.

mod classes;
mod meaning;
mod oracles;
mod random;
mod syntax;

use faultline_expression::{
    Expression, Failure, Language, Source, Value, Variables, evaluate, parse,
};

/// `groovy: …` is a script in that language.
fn source(text: &str) -> Source<'_> {
    let (language, text) = match text.split_once(": ") {
        Some((language @ ("groovy" | "javascript" | "python"), script)) => (Some(language), script),
        _ => (None, text),
    };
    Source::recognize(text, language).expect("an expression")
}

fn read(text: &str) -> (Expression, Language) {
    let source = source(text);
    (
        parse(source).unwrap_or_else(|error| panic!("{text}: {error}")),
        source.language,
    )
}

fn variables(json: &str) -> Variables {
    match Value::from(&serde_json::from_str::<serde_json::Value>(json).unwrap()) {
        Value::Context(entries) => entries,
        other => panic!("{other} is no object"),
    }
}

fn value(text: &str, variables: &Variables) -> Result<Value, Failure> {
    let (expression, language) = read(text);
    evaluate(&expression, language, variables)
}
