//! The BPMN writers change only what they are asked to.

use crate::helpers::{COLOR, model, never_then, open, open_file, paints};
use faultline_api::Document;
use faultline_bpmn::write::write_model;
use faultline_models::random::{self, Messaging, Mix};
use faultline_models::{bpmn, corpus, files_in};
use regex_lite::Regex;

const CHOICE: &str = "start:s > xor:x > A > end:e x > B > end:f";

fn without(pattern: &str, text: &str) -> String {
    Regex::new(pattern)
        .unwrap()
        .replace_all(text, "")
        .into_owned()
}

fn painted(document: &Document, rule: &str) -> String {
    document.colors(Some(rule)).unwrap().painted(0).unwrap()
}

fn drawn_ids(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    document
        .descendants()
        .filter_map(|xml| xml.attribute("bpmnElement"))
        .map(str::to_owned)
        .collect()
}

/// Each transition of the net, in words that do not depend on the order of the file.
fn steps(document: &Document) -> Vec<String> {
    let net = &document.net;
    let describe = |transition: &faultline_check::net::Transition| {
        let (label, element) = (&transition.label, &net.elements[transition.label.element]);
        let mut flows: Vec<_> = label
            .via
            .iter()
            .chain(&label.fills)
            .chain(&label.sends)
            .map(|&it| &net.elements[it].id)
            .collect();
        flows.sort();
        format!(
            "{} {} {:?} {flows:?} {}",
            element.id,
            element.name,
            label.phase,
            transition.writes().count()
        )
    };
    let mut steps: Vec<String> = net.transitions.iter().map(describe).collect();
    steps.sort();
    steps
}

#[test]
fn a_diagram_is_added_and_the_rest_stays_byte_for_byte() {
    let text = bpmn(CHOICE)
        .replace("<task", "<!-- mine -->\t<task")
        .replace('\n', "\r\n");
    let drawn = open(text.clone()).exporter().drawing(0).unwrap();
    assert_eq!(
        without(
            r"(?s)\r\n  <bpmndi:BPMNDiagram.*</bpmndi:BPMNDiagram>",
            &drawn
        ),
        text
    );
    assert_eq!(open(drawn.clone()).exporter().drawing(0).unwrap(), drawn);
}

#[test]
fn data_annotations_associations_and_flows_without_an_id_are_drawn_too() {
    let extras = r#"<dataObjectReference id="D"/><dataStoreReference id="S"/><textAnnotation id="N"><text>Why</text></textAnnotation>
        <association id="n" sourceRef="N" targetRef="s-x"/><sequenceFlow sourceRef="e" targetRef="W"/>
        <task id="W"><dataOutputAssociation id="d"><targetRef>D</targetRef></dataOutputAssociation></task></process>"#;
    let drawn = open(bpmn(CHOICE).replace("</process>", extras))
        .exporter()
        .drawing(0)
        .unwrap();
    let (ids, flows) = (drawn_ids(&drawn), open(drawn).model.flows.clone());
    for id in ["D", "S", "N", "n", "d", &flows.last().unwrap().id] {
        assert!(ids.iter().any(|drawn| drawn == id), "{id}");
    }
}

#[test]
fn a_collapsed_subprocess_without_shapes_gets_a_diagram_of_its_own() {
    let collapsed = model("start:s > sub:S > end:e")
        .exporter()
        .drawing(0)
        .unwrap()
        .replace("</subProcess>", r#"<task id="Inner"/></subProcess>"#);
    assert!(
        drawn_ids(&open(collapsed).exporter().drawing(0).unwrap())
            .ends_with(&["S".to_owned(), "Inner".to_owned()])
    );
}

#[test]
fn painting_changes_only_colors_and_writes_both_notations() {
    let plain = model(CHOICE).exporter().drawing(0).unwrap();
    let xml = painted(&open(plain.clone()), "[] !A");
    assert_eq!(
        without(
            r#" (xmlns:(color|bioc)|(color|bioc):[a-z-]+)="[^"]*""#,
            &xml
        ),
        plain
    );
    let expected = [
        ("A", "red"),
        ("A-e", "red"),
        ("B", "green"),
        ("B-f", "green"),
        ("e", "red"),
        ("f", "green"),
        ("x-A", "red"),
        ("x-B", "green"),
    ];
    assert_eq!(
        paints(&xml),
        expected.map(|(id, paint)| (id.to_owned(), paint)).into()
    );
    assert_eq!(
        [
            "color:border-color",
            "bioc:stroke",
            "bioc:fill",
            "color:background-color"
        ]
        .map(|it| xml.matches(it).count()),
        [8, 8, 8, 8]
    );
}

#[test]
fn earlier_colors_give_way_even_under_other_prefixes() {
    let first = painted(&model(CHOICE), "[] !A")
        .replace("color:b", "c:b")
        .replace("xmlns:color", "xmlns:color=\"urn:other\" xmlns:c");
    assert!(first.contains(&format!("xmlns:c=\"{COLOR}\"")));
    let second = paints(&painted(&open(first), "[] !B"));
    assert_eq!((second["A"], second["B"]), ("green", "red"));
    let mixed = painted(
        &model("start:s > xor:x > A > C > end:e x > B > C"),
        "[] (A -> <> C)",
    );
    assert!(!paints(&painted(&open(mixed), &never_then("A", "C"))).contains_key("C"));
}

#[test]
fn a_file_in_another_encoding_is_written_as_utf_8_and_says_so() {
    let text = bpmn(CHOICE).replace("name=\"B\"", "name=\"Prüfen\"");
    let latin: Vec<u8> = text
        .replace("UTF-8", "ISO-8859-1")
        .chars()
        .map(|letter| letter as u8)
        .collect();
    let wide = format!("\u{feff}{}", text.replace("UTF-8", "UTF-16"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [latin, wide] {
        assert!(
            open(painted(&open(bytes), "[] !A"))
                .model
                .nodes
                .iter()
                .any(|node| node.name == "Prüfen")
        );
    }
}

#[test]
fn a_written_model_has_the_steps_and_the_names_of_the_one_that_was_read() {
    for seed in 0..80 {
        let notation = if seed % 4 == 0 {
            random::collaboration(seed, 2, 2, 2, Mix::FLAT, Messaging::InStep)
        } else {
            random::blocks(seed, 3, Mix::EVERYTHING)
        };
        let original =
            open(bpmn(&notation).replace("name=\"T1\"", "name=\"&lt;/task>&quot; &amp;amp;\""));
        assert_eq!(
            steps(&open(write_model(&original.model).unwrap())),
            steps(&original),
            "{notation}"
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_real_file_gets_a_shape_for_each_node_once_its_own_are_gone() {
    let folder = corpus("miwg/Reference");
    for path in files_in(&folder, "bpmn") {
        let own = open_file(&path).exporter().drawing(0).unwrap();
        let document = open(without(
            r"(?s)<(\w+:)?BPMNDiagram\b.*</(\w+:)?BPMNDiagram>",
            &own,
        ));
        let ids = drawn_ids(&document.exporter().drawing(0).unwrap());
        let missing = document
            .model
            .nodes
            .iter()
            .map(|it| &it.id)
            .chain(document.model.flows.iter().map(|it| &it.id))
            .find(|id| !ids.contains(id));
        assert_eq!(missing, None, "{}", path.display());
    }
}
