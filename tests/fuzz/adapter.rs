//! The message rules of an adapter.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| _ = faultline_tests::adapter(input));
