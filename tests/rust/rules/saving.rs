//! Rules and variables in the diagram's file.

use crate::models::{model, open, try_open, variable};
use faultline_api::Options;
use faultline_api::text::decode;
use faultline_bpmn::data::{Declarations, DeclaredCondition, SavedRule};
use faultline_bpmn::write::with_declarations;
use faultline_models::{bpmn, corpus, files_in};

fn declarations() -> Declarations {
    Declarations {
        variables: vec![variable("größe", "a<b, c&d", "a<b", &[("A", "c&d")])],
        conditions: vec![DeclaredCondition {
            flow: "s-A".into(),
            text: "größe != \"a<b\"".into(),
        }],
        rules: vec![SavedRule {
            name: "</rule> & \"co\"".into(),
            text: "// ]]> <!--\n  [] (\"A\" -> <> \"A\")".into(),
        }],
        ..Declarations::default()
    }
}

/// The new text must be the old one with one stretch put in.
#[track_caller]
fn assert_round_trip(xml: &str, name: &str) {
    let plain = with_declarations(xml, &Declarations::default()).unwrap();
    let saved = with_declarations(xml, &declarations()).unwrap();
    assert_eq!(Declarations::read(&saved), Ok(declarations()), "{name}");
    assert_eq!(
        with_declarations(&saved, &declarations()).unwrap(),
        saved,
        "{name}"
    );
    let same = |a: &mut dyn Iterator<Item = u8>, b: &mut dyn Iterator<Item = u8>| {
        a.zip(b).take_while(|(a, b)| a == b).count()
    };
    let kept = same(&mut plain.bytes(), &mut saved.bytes())
        + same(&mut plain.bytes().rev(), &mut saved.bytes().rev());
    // An empty element loses its slash when it gets content.
    assert!(kept + 1 >= plain.len(), "{name}");
}

#[test]
fn saving_adds_one_stretch_and_removing_restores_the_file() {
    let xml = bpmn("start:s > A");
    assert_round_trip(&xml, "plain");
    for xml in [xml.replace('\n', "\r\n"), xml] {
        let saved = with_declarations(&xml, &declarations()).unwrap();
        assert_eq!(
            with_declarations(&saved, &Declarations::default()).unwrap(),
            xml
        );
    }
}

#[test]
fn the_rules_go_where_the_schema_wants_extension_elements() {
    let process = r#"<process id="process">"#;
    for inside in [
        "<documentation>About</documentation>",
        "<extensionElements/>",
        "<extensionElements><x:y xmlns:x='urn:x'/></extensionElements>",
    ] {
        let xml = bpmn("start:s > A").replace(process, &format!("{process}{inside}"));
        assert_round_trip(&xml, inside);
        let saved = with_declarations(&xml, &declarations()).unwrap();
        let document = roxmltree::Document::parse(&saved).unwrap();
        let children = document
            .root_element()
            .first_element_child()
            .unwrap()
            .children()
            .filter(|node| node.is_element());
        let tags: Vec<&str> = children
            .map(|node| node.tag_name().name())
            .skip_while(|&tag| tag == "documentation")
            .collect();
        assert_eq!(
            tags,
            ["extensionElements", "startEvent", "task", "sequenceFlow"],
            "{inside}"
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_files_of_every_tool_take_rules() {
    let folder = corpus("miwg");
    for file in files_in(&folder, "bpmn") {
        if let Some(xml) = decode(&std::fs::read(&file).unwrap())
            .ok()
            .filter(|xml| xml.contains("process "))
        {
            assert_round_trip(&xml, &file.display().to_string());
        }
    }
}

#[test]
fn declarations_that_could_be_misread_are_refused_at_their_line() {
    let saved = model("start:s > A")
        .editor()
        .with_declarations(&declarations())
        .unwrap();
    assert_eq!(open(&saved).data.declarations, declarations());
    for (old, new, part) in [
        ("version=\"1\"", "version=\"4\"", "format 4"),
        ("faultline:set", "faultline:sets", "<sets>"),
        (" first=", " frist=", "no attribute `frist`"),
        (" flow=", " id=", "needs a `flow`"),
    ] {
        let error = try_open(&saved.replace(old, new), Options::default())
            .map(drop)
            .unwrap_err();
        let line = saved.lines().position(|line| line.contains(old)).unwrap() as u32 + 1;
        assert!(
            error.message.contains(part) && error.position.unwrap().line == line,
            "{error}"
        );
    }
}
