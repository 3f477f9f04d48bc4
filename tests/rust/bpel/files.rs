//! Dialects, imports and faulty texts.

use crate::{failing, notation, open, runs, try_open};
use faultline_api::Options;

fn refusal(body: &str) -> String {
    try_open(&[("p.bpel", &notation::process(body))], Options::default())
        .err()
        .expect("a refusal")
        .to_string()
}

#[test]
fn bpel4ws_has_its_own_spelling() {
    let text = r#"<b:process name="old" xmlns:b="http://schemas.xmlsoap.org/ws/2003/03/business-process/">
      <b:flow suppressJoinFailure="yes">
        <b:links><b:link name="l"/></b:links>
        <b:empty name="A"><b:source linkName="l" transitionCondition="x"/></b:empty>
        <b:switch joinCondition="not(bpws:getLinkStatus('l'))"><b:target linkName="l"/>
          <b:case condition="y"><b:empty name="B"/></b:case><b:otherwise><b:terminate/></b:otherwise>
        </b:switch>
      </b:flow></b:process>"#;
    assert_eq!(
        runs(&try_open(&[("old.bpel", text)], Options::default()).unwrap()),
        "A | A B | A exit"
    );
}

#[test]
fn each_element_knows_its_lines_whatever_ends_them() {
    for ending in ["\n", "\r\n", "\r"] {
        let document = open(&["(", "[A]", "<assign name='B'>", "</assign>)"].join(ending));
        let origins = faultline_api::bpel::Origins::of(&document).elements;
        let lines = |id| {
            origins
                .iter()
                .find(|it| it.0 == id)
                .map(|it| (it.1.first, it.1.last))
        };
        assert_eq!([lines("A"), lines("B")], [Some((2, 2)), Some((3, 4))]);
    }
}

#[test]
fn the_wsdl_says_what_needs_a_reply_and_a_missing_one_is_named() {
    let import = "<import location='http://example.org/api.wsdl' namespace='urn:test' importType='http://schemas.xmlsoap.org/wsdl/'/>";
    let process = notation::process(&format!(
        "{import}<receive name='?x' partnerLink='p' portType='t:Port' operation='x'/>"
    ));
    let wsdl = "<definitions xmlns='http://schemas.xmlsoap.org/wsdl/' targetNamespace='urn:test'>\
        <portType name='Port'><operation name='x'><input message='a'/><output message='b'/></operation></portType></definitions>";
    let with = |others: &[(&str, &str)]| {
        try_open(
            &[&[("p.bpel", &process[..])], others].concat(),
            Options::default(),
        )
        .unwrap()
    };
    assert_eq!(runs(&with(&[("api.wsdl", wsdl)])), "?x missingReply");
    for document in [with(&[]), with(&[("api.wsdl", &wsdl[..90])])] {
        assert_eq!(
            (runs(&document), failing(&document)),
            ("?x".to_owned(), String::new())
        );
        assert!(
            document.assumptions[0]
                .starts_with("The import http://example.org/api.wsdl is missing")
        );
    }
}

#[test]
fn a_faulty_text_is_refused_at_its_place() {
    assert!(refusal("(\n<recieve/>)").starts_with("line 2, column 1: An activity belongs here"));
    assert!(refusal("[A >l]").contains("No <flow> around this declares the link \"l\""));
    assert!(
        refusal("<flow>{l} [A >l] <while>[B <l]</while></flow>")
            .contains("may not cross the border of this <while>")
    );
    assert!(
        refusal(&format!("{}[A]{}", "(".repeat(200), ")".repeat(200)))
            .contains("nested more than 100 deep")
    );
    assert!(refusal("").contains("holds no activity"));
}

#[test]
fn what_breaks_a_rule_of_the_standard_is_a_problem_and_the_rest_still_runs() {
    let problem = |body| open(body).problems[0].message.clone();
    assert!(problem("<flow>{l} [A <l]</flow>").contains("has no source"));
    assert!(problem("([A] <rethrow/>)").contains("is in no fault handler"));
    assert!(
        problem(
            "<faultHandlers><catchAll><compensateScope target='x'/></catchAll></faultHandlers>[^f]"
        )
        .contains("names \"x\"")
    );
}

#[test]
fn an_extension_that_holds_activities_leaves_every_verdict_unknown() {
    let extension = |inside| {
        format!("<extensionActivity><t:retry name='R'>{inside}</t:retry></extensionActivity>")
    };
    assert_eq!(runs(&open(&extension(""))), "R");
    assert!(open(&extension("[!x]")).unsupported().is_some());
}
