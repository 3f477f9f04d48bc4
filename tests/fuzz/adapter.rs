//! The message rules of an adapter.
#![no_main]

use faultline_api::Document;
use faultline_api::adapter::Adaptation;
use faultline_fuzz::{brief, open};
use faultline_nets::service::Requirements;

thread_local! {
    static SERVICES: [Document; 2] = [
        open(include_bytes!("../../www/examples/web-shop/shop.owfn")).expect("a valid net"),
        open(include_bytes!("../../www/examples/web-shop/customer.owfn")).expect("a valid net"),
    ];
}

libfuzzer_sys::fuzz_target!(|rules: &str| {
    SERVICES.with(|[first, other]| {
        let first = first.with_budget(&brief());
        _ = Adaptation::new(&first, &[other], rules, Requirements::default());
    });
});
