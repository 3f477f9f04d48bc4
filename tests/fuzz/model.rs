//! The readers of every kind of model, with the conditions and saved rules inside them.
#![no_main]

use faultline_export::z::Notation;
use faultline_fuzz::{brief, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(session) = open(bytes) {
        _ = (
            session.with_budget(&brief()).checks().all(None),
            session.exporter().drawing(0),
            session.editor().data_overview(),
        );
        _ = session.exporter().z(Notation::Unicode);
    }
});
