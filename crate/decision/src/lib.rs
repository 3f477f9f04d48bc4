//! Decisions in DMN 1.1 to 1.5, as the standard, Camunda 7 and 8, and Flowable mean them.
//!
//! [`read`] gives the [`Definitions`] of a file. They can be evaluated on values, checked for gaps,
//! overlaps and rules that never hit, and summarized for the business rule tasks that call them.
//!
//! It knows nothing of processes.

mod analysis;
mod evaluate;
mod finding;
mod model;
mod names;
mod read;
mod summary;
mod temporal;

pub use analysis::Candidates;
pub use evaluate::{Evaluation, Hits};
pub use finding::{Finding, Kind, Severity};
pub use model::{
    Aggregation, BaseType, Decision, Definitions, Dialect, Entry, HitPolicy, Input, Logic, Output,
    Rule, Table, Type,
};
pub use read::{MAX_COLUMNS, MAX_DECISIONS, MAX_RULES, is_dmn, read};
pub use summary::{Outcome, Summary, summaries};
pub use temporal::Scale;
