//! Scenario files.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| _ = faultline_tests::scenario(input));
