//! The expressions of executable models: FEEL, the Java expression language (EL), and the plain
//! comparisons of scripts.
//!
//! `parse` reads each language into the one [`Expression`] tree. `evaluate` gives a tree its value
//! by the rules of its [`Language`]. [`classes`] says for which values a condition is true, without
//! trying them all.
//!
//! It knows nothing of processes or decisions, and reads no file.

pub mod classes;
mod evaluate;
mod number;
mod parse;
mod print;
mod tree;
mod value;

pub use evaluate::{Failure, Scope, Variables, evaluate};
pub use number::Number;
pub use parse::{
    Source, Statement, informal, parse, parse_feel, parse_unary_tests, statements, token_spans,
};
pub use tree::{Arithmetic, Comparison, Expression, INPUT, Language, Quantifier, Script};
pub use value::Value;
