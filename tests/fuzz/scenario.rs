//! Scenario files.
#![no_main]

use faultline_api::scenarios::read_scenarios;
use faultline_fuzz::{brief, with_example};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for scenario in read_scenarios(bytes).unwrap_or_default() {
        with_example(|session| _ = session.with_budget(&brief()).scenarios().replay(&scenario));
    }
});
