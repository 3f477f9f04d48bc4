//! The numbers that a file states in expressions: how often a timer fires, and how many things must
//! have happened.

use crate::{Completion, Timer, TimerKind};

/// What the standard and the engines call the number of instances that have completed.
const COMPLETED: [&str; 2] = ["numberOfCompletedInstances", "nrOfCompletedInstances"];
const ALL: [&str; 2] = ["numberOfInstances", "nrOfInstances"];

/// The expression without white space, and without the marks of its language: `${ }`, `#{ }` or
/// `=`.
fn bare(expression: &str) -> String {
    expression
        .trim_matches(['$', '#', '{', '}', '=', ' ', '"'])
        .split_whitespace()
        .collect()
}

/// The value of an expression that is just a whole number. Larger ones than fit are as good as
/// endless.
pub fn literal(expression: &str) -> Option<u32> {
    bare(expression)
        .parse::<u64>()
        .ok()
        .map(|number| u32::try_from(number).unwrap_or(u32::MAX))
}

/// The least value of a counter that makes a comparison with a whole number true, as it counts up
/// from 1.
pub fn threshold(expression: &str, counters: &[&str]) -> Option<u32> {
    let expression = bare(expression);
    counters.iter().find_map(|counter| {
        let comparisons = [
            (">=", "<=", 0),
            ("==", "==", 0),
            ("=", "=", 0),
            (">", "<", 1),
        ];
        comparisons
            .into_iter()
            .find_map(|(operator, mirrored, excess)| {
                let after = expression
                    .strip_prefix(counter)
                    .and_then(|rest| rest.strip_prefix(operator));
                let before = expression
                    .strip_suffix(counter)
                    .and_then(|rest| rest.strip_suffix(mirrored));
                let least = after.or(before)?.parse::<u32>().ok()?.checked_add(excess)?;
                (least > 0).then_some(least)
            })
    })
}

/// How many tokens an activation condition needs. It is one for an expression that tests only
/// variables, and else that of its one count, to which it may add such tests.
pub fn activation(condition: &str) -> Option<u32> {
    const COUNTER: &str = "activationCount";
    let is_marked = condition.starts_with(['=', '$', '#']);
    let is_conjunction = !condition.contains(['|', '(', '?']) && !condition.contains(" or ");
    match condition.matches(COUNTER).count() {
        0 if is_marked => Some(1),
        1 if is_marked && is_conjunction => {
            let mut parts = condition.split("&&").flat_map(|part| part.split(" and "));
            parts.find_map(|part| threshold(part, &[COUNTER]))
        }
        _ => threshold(condition, &[COUNTER]),
    }
}

/// `None` if the condition never ends the activity early.
pub fn completion(condition: &str) -> Option<Completion> {
    let text = bare(condition);
    let is_about_all = COMPLETED.into_iter().zip(ALL).any(|(completed, all)| {
        let is = |left, operators: [&str; 3], right| {
            operators
                .iter()
                .any(|operator| text == format!("{left}{operator}{right}"))
        };
        is(completed, ["==", "=", ">="], all) || is(all, ["==", "=", "<="], completed)
    });
    match text.as_str() {
        "" | "false" => None,
        _ if is_about_all => None,
        "true" => Some(Completion::After(1)),
        _ => Some(threshold(condition, &COMPLETED).map_or(Completion::Unknown, Completion::After)),
    }
}

impl Timer {
    /// How often it fires at most while it is armed. `None` for `R/`, cron, and a cycle that is not
    /// written out.
    pub fn times(&self) -> Option<u32> {
        if self.kind != TimerKind::Cycle {
            return Some(1);
        }
        let text = bare(&self.text);
        let by_iso_8601 = text
            .strip_prefix(['R', 'r'])
            .and_then(|rest| rest.split_once('/'));
        let by_feel = text
            .strip_prefix("cycle(")
            .and_then(|rest| rest.split_once(','));
        by_iso_8601.or(by_feel)?.0.parse().ok()
    }
}
