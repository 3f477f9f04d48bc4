use crate::{briefs, json, model, only_finding, result};
use faultline_decision::{MAX_RULES, read};
use faultline_models::decisions::{dmn, dmn_with};

const CAMUNDA_7: &str = r#"xmlns="http://www.omg.org/spec/DMN/20151101/dmn.xsd" xmlns:camunda="http://camunda.org/schema/1.0/dmn""#;
const CAMUNDA_8: &str = r#"xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Cloud""#;
const FLOWABLE: &str =
    r#"xmlns="http://www.omg.org/spec/DMN/20151101" namespace="http://www.flowable.org/dmn""#;

#[test]
fn flowable_puts_the_input_before_each_entry() {
    let table = r#"T: FIRST
        age:number | name:string -> y
        < 18 | == "Ann" -> 1
        - | .startsWith("B") -> 2
        ${age > 60 && age < 70} | - -> age + 1
        18 | != 'Ann' -> 4"#;
    let table = read(&dmn_with(FLOWABLE, table)).unwrap();
    assert_eq!(table.flaws, []);
    for (age, name, expected) in [
        (1, "Ann", "1"),
        (1, "Bo", "2"),
        (61, "Ann", "62"),
        (18, "Cy", "4"),
    ] {
        let inputs = format!(r#"{{"age": {age}, "name": "{name}"}}"#);
        assert_eq!(result(&table, &inputs), Ok(json(expected)));
    }
}

#[test]
fn camunda_7_names_the_input_and_mixes_languages() {
    let table = "T: UNIQUE \n x:integer -> y \n juel: it < 0 -> x == -1 \n it = 0 -> 'zero' \n groovy: it > 0 -> ";
    let xml =
        dmn_with(CAMUNDA_7, table).replace("<input>", r#"<input camunda:inputVariable="it">"#);
    let table = read(&xml).unwrap();
    assert_eq!(table.check(), []);
    for (x, expected) in [(-1, "true"), (0, "\"zero\""), (1, "null")] {
        assert_eq!(
            result(&table, &format!(r#"{{"x": {x}}}"#)),
            Ok(json(expected))
        );
    }
}

#[test]
fn each_engine_names_a_required_result_in_its_own_way() {
    let reading =
        |name: &str| format!("A = {name} needs B \n\n B: FIRST \n x -> p | q \n - -> 1 | 2");
    for (engine, name, expected) in [
        (CAMUNDA_7, "q", "2"),
        (CAMUNDA_7, "B.q", "null"),
        (CAMUNDA_8, "B.q", "2"),
        (CAMUNDA_8, "q", "null"),
    ] {
        let definitions = read(&dmn_with(engine, &reading(name))).unwrap();
        assert_eq!(result(&definitions, "{}"), Ok(json(expected)), "{name}");
    }
}

#[test]
fn a_broken_entry_has_its_line_and_the_rest_is_checked() {
    let notation = "T: UNIQUE \n x -> y \n [1.. -> 1 \n < 5 -> 2 \n < 3 -> 3";
    let findings = model(notation).check();
    assert_eq!(
        briefs(&model(notation)),
        ["Error expression-invalid 1", "Error decision-overlap 3 2"]
    );
    let line = dmn(notation)
        .lines()
        .position(|line| line.contains("[1.."))
        .unwrap()
        + 1;
    assert_eq!(
        (findings[0].line as usize, findings[0].column),
        (line, Some(0))
    );
}

#[test]
fn a_broken_structure_is_a_finding() {
    only_finding(
        "T: FIRST \n x | y -> z \n 1 -> 1 \n - | - -> 2",
        "Error decision-invalid 1",
    );
    only_finding("T: LAST \n x -> z \n 1 -> 1", "Error decision-invalid");
    only_finding(
        "T: COLLECT SUM \n x -> y | z \n 1 -> 1 | 1",
        "Error decision-invalid",
    );
    only_finding("A = 1 needs Lost", "Error decision-invalid");
    only_finding("A = 1 \n\n A = 2", "Error decision-invalid");
    only_finding("A = A needs A", "Error decision-invalid");
    let cycle = only_finding(
        "A = B needs B \n\n B = C needs C \n\n C = A needs A",
        "Error decision-invalid",
    );
    assert!(
        cycle
            .message
            .starts_with(r#""A", "B" and "C" require each other"#)
    );
}

#[test]
fn item_definitions_give_a_path_its_allowed_values() {
    let types = r#"<itemDefinition name="tTier"><typeRef>feel:string</typeRef>
        <allowedValues><text>"gold", "basic", "trial"</text></allowedValues></itemDefinition>
        <itemDefinition name="tCustomer"><itemComponent name="tier"><typeRef>tns:tTier</typeRef>
        </itemComponent></itemDefinition>
        <inputData id="c" name="Our/Their customer"><variable name="Our/Their customer" typeRef="tCustomer"/>
        </inputData></definitions>"#;
    let xml = dmn("T: UNIQUE \n Our/Their customer.tier -> y \n \"gold\", \"basic\" -> 1");
    let findings = read(&xml.replace("</definitions>", types)).unwrap().check();
    assert_eq!(
        findings[0].message,
        r#"No rule of "T" matches when Our/Their customer.tier = "trial"."#
    );
}

#[test]
fn a_file_that_is_no_dmn_or_too_large_is_refused() {
    assert!(
        read("<definitions/>")
            .unwrap_err()
            .message
            .contains("not a DMN file")
    );
    let rules = "<rule/>".repeat(MAX_RULES + 1) + "</decisionTable>";
    let error = read(&dmn("T: FIRST \n x -> y").replace("</decisionTable>", &rules)).unwrap_err();
    assert!(error.message.contains("limit") && error.position.is_some());
}

#[test]
fn no_line_is_needed_to_get_an_answer() {
    let xml = dmn(
        "A: PRIORITY needs B \n B.p | x{1, 2} -> y{1, 2}=1 \n 1 | 1 -> 2 \n 2 | - -> x \n\n\
         B: UNIQUE \n x -> p | q \n < 2 -> 1 | 2",
    );
    let lines: Vec<&str> = xml.lines().collect();
    let mut answered = 0;
    for removed in 0..1 << lines.len().min(16) {
        let kept = (0..lines.len()).filter(|index| removed >> index & 1 == 0);
        if let Ok(definitions) = read(&String::from_iter(kept.map(|index| lines[index]))) {
            definitions.check();
            for (index, summary) in definitions.summaries().iter().enumerate() {
                assert!(!summary.outcomes.is_empty());
                definitions.evaluate(index, &crate::variables(r#"{"x": 1}"#));
            }
            answered += 1;
        }
    }
    assert!(answered > 100);
}
