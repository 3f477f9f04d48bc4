//! The DMN Technology Compatibility Kit, and the deployed files.

use faultline_base::xml::{XSI, Xml, child_by_local_name, children_by_local_name, content};
use faultline_decision::{Kind, Severity, read};
use faultline_expression::{Number, Value, Variables};
use faultline_models::{corpus, files_in};
use std::fs::read_to_string;

fn named_values(xml: Xml<'_>, tag: &str) -> Variables {
    let entry = |xml: Xml<'_>| (xml.attribute("name").unwrap().to_owned(), value_in(xml));
    children_by_local_name(xml, tag).map(entry).collect()
}

fn value_in(xml: Xml<'_>) -> Value {
    if let Some(list) = child_by_local_name(xml, "list") {
        return Value::List(children_by_local_name(list, "item").map(value_in).collect());
    }
    let Some(value) = child_by_local_name(xml, "value") else {
        return Value::Context(named_values(xml, "component"));
    };
    let text = content(value);
    match value.attribute((XSI, "type")) {
        _ if value.attribute((XSI, "nil")) == Some("true") => Value::Null,
        Some("xsd:boolean") => Value::Boolean(text == "true"),
        Some("xsd:string") => Value::Text(text),
        _ => Value::Number(Number::of_feel(&text).unwrap()),
    }
}

/// The kit's runners compare numbers to eight decimal places.
fn is_same(got: &Value, expected: &Value) -> bool {
    match (got, expected) {
        (Value::Number(got), Value::Number(expected)) => {
            (got.to_double() - expected.to_double()).abs() < 1e-8
        }
        (Value::List(got), Value::List(expected)) => {
            got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| is_same(a, b))
        }
        (Value::Context(entries), Value::Context(expected)) => {
            let has = |(key, value): &(String, Value)| {
                got.get(key).is_some_and(|own| is_same(own, value))
            };
            entries.len() == expected.len() && expected.iter().all(has)
        }
        _ => got == expected,
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_case_of_the_kit_gives_its_result() {
    let mut compared = 0;
    for file in files_in(&corpus("dmn-tck"), "xml") {
        let text = read_to_string(&file).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        let root = document.root_element();
        let name = content(child_by_local_name(root, "modelName").unwrap());
        let model = read(&read_to_string(file.with_file_name(&name)).unwrap()).unwrap();
        assert_eq!(model.flaws, [], "{name}");
        for case in children_by_local_name(root, "testCase") {
            let inputs = named_values(case, "inputNode");
            for node in children_by_local_name(case, "resultNode") {
                let is_asked = |name: &str| node.attribute("name") == Some(name);
                let decision = model.decisions.iter().position(|each| is_asked(&each.name));
                let got = model.evaluate(decision.unwrap(), &inputs).result.unwrap();
                let expected = value_in(child_by_local_name(node, "expected").unwrap());
                assert!(
                    is_same(&got, &expected),
                    "{name} {inputs:?}: {got}, not {expected}"
                );
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 126);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_deployed_files_are_read_in_full_and_have_no_errors() {
    let files = files_in(&corpus("deployed"), "dmn");
    assert_eq!(files.len(), 5);
    for file in files {
        let model = read(&read_to_string(&file).unwrap()).unwrap();
        for rule in model.tables.iter().flat_map(|table| &table.rules) {
            let mut entries = rule.tests.iter().chain(&rule.results);
            assert!(
                entries.all(|entry| entry.expression.is_understood()),
                "{file:?}"
            );
        }
        for finding in model.check() {
            assert_eq!(finding.kind, Kind::Gap, "{finding:?}");
            assert_ne!(finding.severity, Severity::Error);
        }
    }
}
