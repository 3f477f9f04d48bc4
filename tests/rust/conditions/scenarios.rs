//! Scenarios with values.

use crate::Open;
use crate::stepping::{given, orders};
use faultline_api::Document;
use faultline_api::scenarios::Scenario;
use faultline_check::analysis::Verdict;
use faultline_executor::RecordedStep;
use faultline_models::{Deployable, corpus, files_in};
use serde_json::{Value, json};

pub fn generated(document: &Document) -> Vec<Scenario> {
    let files = document.scenarios().cover(&[]).unwrap().scenarios;
    files
        .iter()
        .flat_map(|file| Scenario::read(&file.text).unwrap())
        .collect()
}

/// Each path and value, in the order of the steps.
pub fn values(scenario: &Scenario) -> Vec<(String, Value)> {
    scenario.steps.iter().flat_map(values_in).collect()
}

pub fn values_in(step: &RecordedStep) -> serde_json::Map<String, Value> {
    let text = step.values.as_ref().map_or("{}", |values| values.0.get());
    serde_json::from_str(text).unwrap()
}

fn values_of(document: &Document, name: &str) -> Vec<Value> {
    let all = generated(document)
        .into_iter()
        .flat_map(|scenario| values(&scenario));
    all.filter(|(path, _)| path == name)
        .map(|(_, value)| value)
        .collect()
}

fn bands() -> Deployable {
    Deployable::of("start:s > xor:x > Low  x > Middle  x /> High")
        .when("x-Low", "${n < 10}")
        .when("x-Middle", "${n >= 10 && n <= 100}")
}

#[test]
fn generated_scenarios_have_a_value_for_each_flow_and_each_threshold() {
    let mut numbers = values_of(&bands().open(), "n");
    numbers.sort_by_key(Value::as_i64);
    assert_eq!(numbers, [9, 10, 100, 101]);
}

#[test]
fn generating_again_adds_nothing() {
    let document = bands()
        .replacing("n &gt;= 10", "n &gt; 10")
        .replacing(" default=\"x-High\"", "")
        .when("x-High", "${n > 100}")
        .open();
    let scenarios = generated(&document);
    let stuck = scenarios
        .iter()
        .find(|scenario| scenario.write().contains("\"stuck\""))
        .unwrap();
    assert_eq!(values(stuck), [("n".into(), json!(10))]);
    let texts = Vec::from_iter(scenarios.iter().map(Scenario::write));
    assert_eq!(
        document.scenarios().cover(&texts).unwrap().scenarios.len(),
        0
    );
}

#[test]
fn a_threshold_that_moves_breaks_the_scenario_that_lies_on_it() {
    let scenarios = generated(&bands().open());
    let moved = bands().replacing("n &lt;= 100", "n &lt; 100").open();
    let outcomes = scenarios
        .iter()
        .map(|scenario| moved.scenarios().replay(scenario).unwrap().outcome);
    let broken = Vec::from_iter(outcomes.filter(|outcome| outcome.verdict == Verdict::Violated));
    assert_eq!(broken.len(), 1);
    assert!(
        broken[0].message.contains("n = 100") && broken[0].elements == ["x"],
        "{}",
        broken[0].message
    );
}

#[test]
fn a_value_changes_only_where_the_run_needs_that() {
    let document = Deployable::of("start:s > xor:x > service:Work > xor:y > A  y /> B  x /> C")
        .when("x-Work", "${n > 5}")
        .when("y-A", "${n > 50}")
        .open();
    assert!(
        generated(&document)
            .iter()
            .all(|scenario| values(scenario).len() == 1)
    );
}

#[test]
fn sums_counts_orders_and_calls_get_values_too() {
    for condition in [
        "${a + b > 10}",
        "${items.size() > 2}",
        "${paid >= price}",
        "=list contains(tags, \"x\")",
        "${rules.check(order)}",
        "${empty note}",
    ] {
        let document = Deployable::of("start:s > xor:x > A  x /> B")
            .when("x-A", condition)
            .open();
        for scenario in generated(&document) {
            let typed = Vec::from_iter(
                values(&scenario)
                    .into_iter()
                    .map(|(path, value)| (path, value.to_string())),
            );
            let (rerun, open) = document
                .scenarios()
                .with_values(
                    "",
                    &faultline_api::stepper::Given {
                        values: typed,
                        ..Default::default()
                    },
                )
                .unwrap();
            assert_eq!(
                (open, &rerun.steps[2].element),
                (None, &scenario.steps[2].element),
                "{condition}"
            );
        }
    }
}

#[test]
fn a_recorded_run_keeps_the_given_values() {
    let document = orders().open();
    let (scenario, open) = document
        .scenarios()
        .with_values(
            "",
            &given(&[("order.amount", "1234"), ("tier", "gold"), ("secret", "1")]),
        )
        .unwrap();
    assert_eq!(open, None);
    assert_eq!(
        values(&scenario),
        [
            ("order.amount".into(), json!(1234)),
            ("tier".into(), json!("gold"))
        ]
    );
}

#[test]
fn a_scenario_leaves_to_the_file_what_that_computes_from_given_values() {
    let file = Deployable::of("start:s > service:Price > xor:x > A  x /> B")
        .sets("Price", "total", "=price * count")
        .when("x-A", "=total > 100");
    let (scenario, _) = file
        .open()
        .scenarios()
        .with_values("", &given(&[("price", "20"), ("count", "6")]))
        .unwrap();
    assert_eq!(
        values(&scenario),
        [("price".into(), json!(20)), ("count".into(), json!(6))]
    );
    let verdict = |old, new| {
        file.replacing(old, new)
            .open()
            .scenarios()
            .replay(&scenario)
            .unwrap()
            .outcome
            .verdict
    };
    assert_eq!(
        [
            verdict("&gt; 100", "&gt; 110"),
            verdict("price *", "price +")
        ],
        [Verdict::Holds, Verdict::Violated]
    );

    let (counting, _) = crate::stepping::retries()
        .scenarios()
        .with_values("", &given(&[("tries", "0")]))
        .unwrap();
    assert_eq!(values(&counting), [("tries".into(), json!(0))]);
}

#[test]
fn a_given_value_is_recorded_as_it_is_though_no_condition_expects_it() {
    let document = Deployable::of("start:s > xor:x > A  x /> B")
        .when("x-A", "=n > 1")
        .open();
    for value in [json!("7"), json!(null)] {
        let (scenario, _) = document
            .scenarios()
            .with_values("", &given(&[("n", &value.to_string())]))
            .unwrap();
        assert_eq!(values(&scenario), [("n".into(), value)]);
    }
}

#[test]
fn a_scenario_from_when_choices_were_free_still_replays() {
    let document = Deployable::of("start:s > xor:x > A  x > B")
        .when("x-A", "${n > 1}")
        .when("x-B", "${n > 2}")
        .open();
    let verdict = |version: u32, last: &str| {
        let steps =
            json!([{"element": "s"}, {"element": "x", "chose": ["x-B"]}, {"element": last}]);
        let text = json!({"format": "faultline-scenario", "version": version, "name": "", "steps": steps, "ending": "finished"});
        let scenario =
            &Scenario::read(&Scenario::read(&text.to_string()).unwrap()[0].write()).unwrap()[0];
        document
            .scenarios()
            .replay(scenario)
            .unwrap()
            .outcome
            .verdict
    };
    assert_eq!([verdict(1, "B"), verdict(2, "B")], [Verdict::Holds; 2]);
    assert_eq!([verdict(3, "B"), verdict(1, "A")], [Verdict::Violated; 2]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_generated_scenarios_of_deployed_processes_replay() {
    for file in ["deployed/showroom", "deployed/camunda-examples"]
        .map(corpus)
        .iter()
        .flat_map(|folder| files_in(folder, "bpmn"))
    {
        let document = Deployable(std::fs::read_to_string(&file).unwrap()).open();
        for scenario in generated(&document) {
            let outcome = document.scenarios().replay(&scenario).unwrap().outcome;
            assert_eq!(
                outcome.verdict,
                Verdict::Holds,
                "{file:?}: {}",
                outcome.message
            );
        }
    }
}
