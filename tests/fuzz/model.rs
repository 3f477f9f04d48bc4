//! The readers of every kind of model, with the conditions and saved rules inside them.
#![no_main]

use faultline_export::z::Notation;
use faultline_fuzz::{brief, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(session) = open(bytes) {
        _ = (
            session.check_all(None, &brief()),
            session.drawable_xml(0),
            session.data_overview(),
        );
        _ = session.z(Notation::Unicode);
    }
});
