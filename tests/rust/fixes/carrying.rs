//! A modeler's edit is made in the user's text, and nothing else is.

use crate::open;

const MODEL: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";

const OWN: &str = r#"<!-- by hand -->
<m:definitions xmlns:m="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:v="urn:vendor" xmlns:d="http://www.omg.org/spec/BPMN/20100524/DI">
  <m:process id='P' v:owner='Ann'>
    <m:task id='A' name='Pack' v:cost='3'>
      <m:extensionElements><v:script><![CDATA[a < b]]></v:script></m:extensionElements>
    </m:task>
    <v:note>unknown to modelers</v:note>
    <m:subProcess id='S'/>
    <m:task id='B'/>
  </m:process>
  <d:BPMNDiagram><d:BPMNPlane bpmnElement='P'><d:BPMNShape bpmnElement='A'/><d:BPMNShape bpmnElement='S'/></d:BPMNPlane></d:BPMNDiagram>
</m:definitions>"#;

const SAVED: &str = r#"<task id="A" name="Pack"/><subProcess id="S"/><task id="B"/>"#;

/// The user's text after a modeler, which knows nothing of the vendor, has replaced `from` in what
/// it saved.
fn edited(from: &str, to: &str) -> String {
    let saved = |content: &str| {
        format!(r#"<definitions xmlns="{MODEL}"><process id="P">{content}</process></definitions>"#)
    };
    open(OWN)
        .editor()
        .with_edit(&saved(SAVED), &saved(&SAVED.replace(from, to)))
        .unwrap()
}

#[test]
fn no_edit_changes_no_byte() {
    assert_eq!(edited("Pack", "Pack"), OWN);
}

#[test]
fn a_new_name_changes_one_attribute() {
    assert_eq!(
        edited("Pack", "R&amp;D&#10;&lt;2&gt;"),
        OWN.replace("name='Pack'", "name=\"R&amp;D&#10;&lt;2&gt;\"")
    );
}

#[test]
fn another_type_keeps_the_vendors_parts() {
    let expected = OWN
        .replace("<m:task id='A'", "<m:userTask id='A'")
        .replace("</m:task>", "</m:userTask>");
    assert_eq!(edited(r#"task id="A""#, r#"userTask id="A""#), expected);
}

#[test]
fn a_new_element_gets_the_files_prefix_and_indentation() {
    let expected = OWN.replace(
        "<m:task id='B'/>",
        "<m:task id='B'/>\n    <m:endEvent id=\"E\" />",
    );
    assert_eq!(
        edited(r#"id="B"/>"#, r#"id="B"/><endEvent id="E"/>"#),
        expected
    );
}

#[test]
fn a_deleted_element_takes_its_line_along() {
    assert_eq!(
        edited(r#"<task id="B"/>"#, ""),
        OWN.replace("\n    <m:task id='B'/>", "")
    );
}

#[test]
fn an_element_that_moves_into_a_subprocess_takes_its_extensions_along() {
    let task = r#"<task id="A" name="Pack"/>"#;
    let text = edited(
        &format!(r#"{task}<subProcess id="S"/>"#),
        &format!(r#"<subProcess id="S">{task}</subProcess>"#),
    );
    let inside = text
        .split_once("<m:subProcess id='S'>")
        .unwrap()
        .1
        .split_once("</m:subProcess>")
        .unwrap()
        .0;
    assert!(
        inside.contains("v:cost='3'") && inside.contains("<![CDATA[a < b]]>"),
        "{text}"
    );
    assert_eq!(text.matches("id='A'").count(), 1);
}
