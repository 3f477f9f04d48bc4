//! The two ways in which a host ends a search: a time limit, and its progress callback.

use crate::convert::{Refusal, reply};
use faultline_api::{Budget, Progress};
use js_sys::{Function, Object, Reflect};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Performance;

/// The name of the option, which is in seconds.
pub const TIME_LIMIT: &str = "timeLimit";
const MILLISECONDS_PER_SECOND: f64 = 1000.0;

/// The time that each call may take. Clones share one deadline.
#[derive(Clone)]
pub struct TimeLimit {
    clock: Performance,
    milliseconds: f64,
    deadline: Rc<Cell<f64>>,
}

impl TimeLimit {
    /// The limit that these options set, if any. Its time starts now.
    pub fn among(options: Option<&Object>) -> Result<Option<Self>, Refusal> {
        let Some(given) = options.and_then(|options| property(options, TIME_LIMIT)) else {
            return Ok(None);
        };
        let Some(seconds) = given.as_f64().filter(|&seconds| seconds >= 0.0) else {
            return Err(Refusal::new(
                "`timeLimit` must be a number of seconds, such as 2.5.",
            ));
        };
        // A worker and Node have no `window`, but all three have this in their global scope.
        let Some(clock) = property(&js_sys::global(), "performance") else {
            return Err(Refusal::new(
                "`timeLimit` needs the clock `performance`, which is missing.",
            ));
        };
        let limit = Self {
            clock: clock.unchecked_into(),
            milliseconds: seconds * MILLISECONDS_PER_SECOND,
            deadline: Rc::default(),
        };
        limit.restart();
        Ok(Some(limit))
    }

    pub fn restart(&self) {
        self.deadline.set(self.clock.now() + self.milliseconds);
    }

    fn has_passed(&self) -> bool {
        self.clock.now() >= self.deadline.get()
    }
}

fn property(object: &Object, name: &str) -> Option<JsValue> {
    let value = Reflect::get(object, &name.into()).ok()?;
    (!value.is_null_or_undefined()).then_some(value)
}

/// A budget that reports progress, and stops a search at the time limit or when the callback
/// returns `false`.
pub fn budget(time_limit: Option<TimeLimit>, on_progress: Option<Function>) -> Budget {
    let answer = move |progress: Progress| {
        let callback = on_progress.as_ref()?;
        let progress = reply(&progress).ok()?;
        callback
            .call1(&JsValue::NULL, &progress.into())
            .ok()?
            .as_bool()
    };
    Budget::new(move |progress| {
        let is_cancelled = answer(progress) == Some(false);
        !is_cancelled && !time_limit.as_ref().is_some_and(TimeLimit::has_passed)
    })
}
