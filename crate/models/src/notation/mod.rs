//! A model in a few lines. Words are separated by white space.
//!
//! ```text
//! pool:Shop { start:s > xor:x > Pack > end:e   x > sub:Fix(mi) { A > B } > e   boundary:late(timer,on=Fix,ni) > e }
//! pool:Bank   Pack ~> Bank
//! ```
//!
//! - `kind:id(options)` declares a node, whose name is its id. A bare new id is a task. `{ }` holds
//!   a scope's nodes.
//! - `>` is a sequence flow with the id `source-target`, `?>` a conditional one, `/>` the default,
//!   `~>` a message flow.
//! - Options are triggers (`timer`, `error`, `error=Code`, `compensate=Activity`, ...), `on=Host`,
//!   `ni`, `all`, `handler=Activity`, `loop`, `loop=3`, `before`, `mi`, `mi=3`, `seq`,
//!   `instantiate` and `calls=Process`.
//! - `cycle=R3/P1D` and `duration=P1D` are timers with a definition. `items` gives `mi` a
//!   collection, and `until=TEXT` gives it or an ad-hoc subprocess a completion condition.
//!   `when=TEXT` activates a complex gateway. `needs=2` and `gives=2` are an activity's quantities,
//!   and `nowait` makes a compensation go on at once.
//! - `process:id { }` is a process without a pool, and a `pool` without braces is a black box.

mod parse;
mod write;

/// The BPMN file, without a diagram part.
pub fn bpmn(notation: &str) -> String {
    write::file(&parse::parse(notation))
}
