//! Models of every kind, and all that is made from them.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| _ = faultline_tests::model(input));
