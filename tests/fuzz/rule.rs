//! The four rule languages, and conditions.
#![no_main]

use faultline_bpmn::data::Condition;
use faultline_fuzz::with_example;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Condition::parse(text);
    with_example(|session| _ = session.rules().reading(text));
});
