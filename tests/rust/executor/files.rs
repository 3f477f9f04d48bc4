//! Files that are dropped together.

use crate::*;
use faultline_api::input::Selection;
use faultline_base::Result;
use faultline_models::bpmn;

fn sources(files: &[(&str, &str)]) -> Vec<Source> {
    files
        .iter()
        .map(|&(name, text)| Source {
            name: name.into(),
            bytes: text.into(),
        })
        .collect()
}

fn select(files: &[(&str, &str)]) -> Result<Selection> {
    faultline_api::input::select(&sources(files))
}

#[test]
fn a_damaged_file_that_may_be_called_is_refused_with_its_place() {
    let (caller, damaged) = (
        bpmn("call:C(calls=Sub)"),
        bpmn("process:Sub { A }").replace("name=\"A", "name=\"A & B"),
    );
    let mut files = [("caller.bpmn", &*caller), ("sub.bpmn", &*damaged)];
    for _ in 0..2 {
        let error = faultline_api::input::open_each(
            &sources(&files),
            Options::default(),
            &Default::default(),
        )
        .remove(0)
        .1
        .err()
        .unwrap();
        assert!(
            error
                .worded()
                .message
                .starts_with("sub.bpmn: The XML is not well-formed")
                && error.position.is_some(),
            "{error}"
        );
        files.reverse();
    }
    let cut_early = select(&[("caller.bpmn", &caller), ("sub.bpmn", &damaged[..30])])
        .err()
        .unwrap();
    assert!(
        cut_early
            .worded()
            .message
            .starts_with("sub.bpmn: The file is cut off"),
        "{cut_early}"
    );
}

#[test]
fn a_file_that_cannot_matter_is_left_out_with_its_own_reason() {
    let whole = bpmn("start:s > A");
    let selection = select(&[
        ("cut.bpmn", &whole[..whole.len() - 9]),
        ("whole.bpmn", &whole),
        ("too.bpmn", &whole),
    ])
    .unwrap();
    assert_eq!(selection.used, [1]);
    assert!(
        selection.left_out[0].contains("cut off")
            && selection.left_out[1].contains("calls nothing in too.bpmn")
    );
    assert_eq!(
        select(&[
            ("notes.txt", "Hello"),
            ("caller.bpmn", &bpmn("call:C(calls=Sub)"))
        ])
        .unwrap()
        .used,
        [1]
    );
}

#[test]
fn a_process_is_the_main_file_beside_any_wsdl() {
    let process = r#"<process xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"><empty/></process>"#;
    let wsdl = r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"><import location="b.xsd"/></definitions>"#;
    let schema = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"/>"#;
    assert_eq!(
        select(&[("a.wsdl", wsdl), ("b.xsd", schema), ("p.bpel", process)])
            .unwrap()
            .used,
        [2]
    );
    assert_eq!(
        select(&[("b.xsd", schema), ("a.wsdl", wsdl)]).unwrap().used,
        [1, 0]
    );
}
