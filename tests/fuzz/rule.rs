//! The four rule languages, and conditions.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| _ = faultline_tests::rule(input));
