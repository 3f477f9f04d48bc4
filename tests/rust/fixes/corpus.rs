//! Fixes in files as other tools save them.

use crate::fixes;
use faultline_api::{Document, Options, Source};
use faultline_models::{corpus, files_in};

/// The elements and attributes of other namespaces than the standard's.
fn vendor_parts(text: &str) -> usize {
    let document = faultline_base::text::parse_xml(text).unwrap();
    let is_foreign = |namespace: Option<&str>| {
        namespace.is_some_and(|it| !it.contains("omg.org") && !it.contains("w3.org"))
    };
    let parts = |xml: roxmltree::Node| {
        usize::from(is_foreign(xml.tag_name().namespace()))
            + xml
                .attributes()
                .filter(|it| is_foreign(it.namespace()))
                .count()
    };
    document.descendants().map(parts).sum()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn fixes_of_real_files_keep_their_promise_and_the_vendors_parts() {
    let folder = corpus("miwg");
    let mut offered = 0;
    for path in files_in(&folder, "bpmn").into_iter().step_by(3) {
        let source = Source {
            name: path.display().to_string(),
            bytes: std::fs::read(&path).unwrap(),
        };
        let Ok(document) = Document::open(&[source], Options::default(), &Default::default())
        else {
            continue;
        };
        for fix in fixes(&document) {
            offered += 1;
            assert_eq!(
                vendor_parts(&fix.text),
                vendor_parts(&document.texts[0]),
                "{}: {}",
                path.display(),
                fix.title
            );
        }
    }
    assert!(offered > 0);
}
