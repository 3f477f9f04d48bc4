//! What the file says about values, and how conditions bind the runs.

use crate::{Open, can_run, kinds};
use faultline_models::Deployable;

const TWICE: &str = "start:s > First > xor:x > A > xor:m > Between > xor:y > C  x /> B > m  y /> D";

fn twice(first: &str, second: &str) -> Deployable {
    Deployable::of(TWICE).when("x-A", first).when("y-C", second)
}

/// Whether the second gateway can take its condition, and whether it can take its default.
fn outcomes(file: &Deployable, others: &[(&str, &str)]) -> (bool, bool) {
    let document = file.open_with(others, Default::default());
    (can_run(&document, &["C"]), can_run(&document, &["D"]))
}

#[test]
fn two_flows_that_exclude_each_other_are_never_both_taken() {
    for (first, second) in [
        ("${amount > 1000}", "${amount <= 500}"),
        (
            "=tier = \"gold\"",
            "=list contains([\"silver\", \"tin\"], tier)",
        ),
        (
            "${execution.getVariable('kind') == 'a'}",
            "${'b'.equals(kind)}",
        ),
        ("${empty order.note}", "${order.note == 'rush'}"),
        ("${rules.check(order)}", "${!rules.check( order )}"),
    ] {
        let document = twice(first, second).open();
        assert!(!can_run(&document, &["A", "C"]), "{first}");
        assert!(can_run(&document, &["A", "D"]), "{first}");
        assert!(can_run(&document, &["B", "C"]), "{first}");
    }
}

#[test]
fn a_step_that_runs_code_or_takes_input_may_change_any_variable() {
    for tag in ["serviceTask", "userTask", "receiveTask", "businessRuleTask"] {
        let file = twice("${vip}", "${!vip}").retyped("Between", tag);
        assert!(can_run(&file.open(), &["A", "C"]), "{tag}");
    }
}

#[test]
fn a_script_that_is_not_understood_may_change_any_variable() {
    let file = twice("${vip}", "${!vip}");
    let opaque = file
        .clone()
        .script("Between", "new Helper().run(execution)");
    assert!(can_run(&opaque.open(), &["A", "C"]));
    let plain = file.script("Between", "execution.setVariable('other', 1)");
    assert!(!can_run(&plain.open(), &["A", "C"]));
}

#[test]
fn a_literal_in_a_script_or_a_mapping_decides_a_later_flow() {
    let file = twice("${vip}", "${tier == 'gold'}");
    let script = |text| outcomes(&file.clone().script("Between", text), &[]);
    assert_eq!(
        script("execution.setVariable('tier', 'gold')"),
        (true, false)
    );
    assert_eq!(
        script("execution.setVariable('tier', 'tin')"),
        (false, true)
    );
    assert_eq!(
        script("if (late) { execution.setVariable('tier', 'tin') }"),
        (true, true)
    );
    let output = r#"<camunda:inputOutput>
        <camunda:outputParameter name="tier">gold</camunda:outputParameter></camunda:inputOutput>"#;
    let service = file.retyped("Between", "serviceTask");
    assert_eq!(
        outcomes(&service.extended("Between", output), &[]),
        (true, false)
    );
}

#[test]
fn a_worker_of_camunda_8_changes_only_what_its_outputs_map() {
    let outputs = r#"<zeebe:taskDefinition type="work"/>
        <zeebe:ioMapping><zeebe:output source="=result" target="score"/></zeebe:ioMapping>"#;
    let run = |first, second| {
        let file = twice(first, second).retyped("Between", "serviceTask");
        can_run(&file.extended("Between", outputs).open(), &["A", "C"])
    };
    assert!(!run("=vip", "=not(vip)"));
    assert!(run("=score > 1", "=score < 1"));
}

#[test]
fn a_form_gives_just_its_options() {
    let form = r#"{"id": "review", "components": [{"type": "select", "key": "verdict",
        "validate": {"required": true}, "values": [{"value": "yes"}, {"value": "no"}]}]}"#;
    let with = |condition| {
        let file = twice("=vip", condition).retyped("Between", "userTask");
        let file = file.extended("Between", r#"<zeebe:formDefinition formId="review"/>"#);
        outcomes(&file, &[("review.form", form)])
    };
    assert_eq!(with("=verdict = \"yes\""), (true, true));
    assert_eq!(with("=verdict = \"approved\""), (false, true));
}

#[test]
fn an_option_of_a_form_that_no_flow_takes_is_an_error() {
    let field = r#"<camunda:formData><camunda:formField id="verdict" type="enum">
        <camunda:value id="yes"/><camunda:value id="no"/><camunda:value id="later"/>
        </camunda:formField></camunda:formData>"#;
    let file = Deployable::of("start:s > user:Review > xor:x > A  x > B")
        .when("x-A", "${verdict == 'yes'}")
        .when("x-B", "${verdict == 'no'}");
    assert_eq!(kinds(&file.open()), "note condition-gap");
    assert_eq!(
        kinds(&file.extended("Review", field).open()),
        "error condition-gap"
    );
}

const CALLS: &str = "process:Main { start:s > call:One(calls=Sub) > Middle > call:Two(calls=Sub) > xor:y > C  y /> D }
    process:Sub { start:t > xor:x > A > end:e  x /> B > e }";

#[test]
fn each_call_passes_its_own_values() {
    let pass = |value| format!(r#"<camunda:in sourceExpression="{value}" target="mode"/>"#);
    let document = Deployable::of(CALLS)
        .when("x-A", "${mode == 'fast'}")
        .extended("One", &pass("fast"))
        .extended("Two", &pass("slow"))
        .open();
    assert!(can_run(&document, &["A", "Middle", "B"]));
    assert!(!can_run(&document, &["B", "Middle"]));
    assert!(!can_run(&document, &["Middle", "A"]));
}

#[test]
fn a_call_brings_back_only_what_it_maps() {
    let file = Deployable::of(CALLS)
        .when("x-A", "${mode == 'fast'}")
        .when("y-C", "${result == 'done'}")
        .script("A", "execution.setVariable('status', 'done')")
        .script("B", "execution.setVariable('status', 'failed')")
        .extended("Two", r#"<camunda:out source="status" target="result"/>"#);
    let document = file.open();
    assert!(can_run(&document, &["Middle", "A", "C"]));
    assert!(!can_run(&document, &["Middle", "A", "D"]));
    assert!(!can_run(&document, &["Middle", "B", "C"]));
}

#[test]
fn a_loop_whose_condition_nothing_changes_never_ends() {
    let file =
        Deployable::of("start:s > xor:m > Try > xor:x > m  x /> end:e").when("x-m", "${again}");
    assert_eq!(kinds(&file.open()), "error completes");
    assert_eq!(kinds(&file.retyped("Try", "serviceTask").open()), "");
}

#[test]
fn what_code_answers_may_change_over_a_wait_whatever_it_is_compared_with() {
    for condition in ["=now() < due", "${stock.level(id) < needed}"] {
        let file = Deployable::of("start:s > xor:m > catch:Wait(timer) > xor:x > m  x /> end:e")
            .when("x-m", condition);
        assert_eq!(kinds(&file.open()), "", "{condition}");
    }
}

#[test]
fn a_field_may_be_left_blank_unless_it_is_required() {
    let choice = |constraint: &str| {
        let field = format!(
            r#"<camunda:formData><camunda:formField id="s" type="enum"><camunda:value id="a"/><camunda:validation>{constraint}</camunda:validation></camunda:formField></camunda:formData>"#
        );
        Deployable::of("start:s > Ask > xor:x > A  x /> Blank")
            .when("x-A", "${s == 'a'}")
            .extended("Ask", &field)
            .retyped("Ask", "userTask")
            .open()
    };
    assert!(can_run(&choice(""), &["Blank"]));
    assert!(!can_run(
        &choice(r#"<camunda:constraint name="required"/>"#),
        &["Blank"]
    ));
}

#[test]
fn a_counter_is_a_whole_number_and_a_balance_is_not() {
    for (source, expected) in [
        ("=n + 1", ""),
        ("=count(items)", ""),
        ("=n - 10", "error condition-gap"),
    ] {
        let file = Deployable::of("start:s > service:Work > xor:x > A  x > B")
            .sets("Work", "n", source)
            .when("x-A", "=n <= 2")
            .when("x-B", "=n >= 3");
        assert_eq!(kinds(&file.open()), expected, "{source}");
    }
}

#[test]
fn a_script_may_fill_the_list_that_it_has_set() {
    let script = "execution.setVariable('l', []); execution.getVariable('l').add(x)";
    let file = Deployable::of("start:s > Fill > xor:x > A  x /> B")
        .script("Fill", script)
        .when("x-A", "${l.size() > 0}");
    assert_eq!(kinds(&file.open()), "");
}

#[test]
fn null_reaches_the_flow_that_is_there_for_it() {
    let compared = Deployable::of("start:s > service:Work > xor:x > A  x /> B")
        .sets("Work", "ok", "=n > 5")
        .when("x-A", "=ok = null");
    let inclusive = Deployable::of("start:s > or:x > C  x > D  x /> A")
        .when("x-C", "${n > 5}")
        .when("x-D", "${n <= 5}");
    assert!(can_run(&compared.open(), &["A"]) && can_run(&inclusive.open(), &["A"]));
}

#[test]
fn a_completion_condition_that_counts_is_checked_too() {
    for (condition, expected) in [
        ("${nrOfCompletedInstances == 2}", ""),
        ("${nrOfCompletedInstances = 2}", "error expression-invalid"),
        ("${nrOfCompletedInstance == 2}", "warning variable-misspelt"),
    ] {
        let marker = format!(
            "<multiInstanceLoopCharacteristics><completionCondition>{condition}</completionCondition></multiInstanceLoopCharacteristics>"
        );
        assert_eq!(
            kinds(
                &Deployable::of("start:s > Vote")
                    .with_child("Vote", &marker)
                    .open()
            ),
            expected,
            "{condition}"
        );
    }
}
