//! Seeded random expressions, evaluated by feelin and by Camunda's JUEL.

use crate::random::{NAMES, expression, literals};
use crate::{value, variables};
use fastrand::Rng;
use faultline_expression::{Failure, Language, Value};
use faultline_models::seeds;
use serde_json::{Value as Json, json};
use std::io::{Seek, Write};
use std::process::Command;

struct Trial {
    text: String,
    literals: [&'static str; 3],
}

impl Trial {
    fn new(seed: u64, language: Language) -> Self {
        let mut random = Rng::with_seed(seed);
        Self {
            text: expression(&mut random, language),
            literals: literals(&mut random, language),
        }
    }

    fn json(&self) -> String {
        let entries = NAMES
            .iter()
            .zip(self.literals)
            .map(|(name, literal)| format!("\"{name}\": {literal}"));
        format!("{{{}}}", Vec::from_iter(entries).join(", "))
    }
}

/// The oracle's answer to each line.
fn ask(oracle: &mut Command, lines: impl Iterator<Item = String>) -> Vec<Json> {
    let mut input = tempfile::tempfile().unwrap();
    input
        .write_all(Vec::from_iter(lines).join("\n").as_bytes())
        .unwrap();
    input.rewind().unwrap();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../oracles");
    let output = oracle.current_dir(folder).stdin(input).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let lines = String::from_utf8(output.stdout).unwrap();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn agrees(ours: &Result<Value, Failure>, answer: &Json) -> bool {
    match (ours, answer.get("value")) {
        (Err(Failure::Throws(_)), None) => true,
        (Ok(Value::Number(ours)), Some(Json::Number(theirs))) => {
            (ours.to_double() - theirs.as_f64().unwrap()).abs() < 1e-9
        }
        (Ok(Value::Number(ours)), Some(Json::String(theirs))) => {
            !ours.to_double().is_finite()
                && theirs.starts_with(&ours.to_string().replace("inf", "Inf"))
        }
        (Ok(ours), Some(theirs)) => *ours == Value::from(theirs),
        _ => false,
    }
}

fn compare(trials: &[Trial], answers: &[Json]) {
    assert_eq!(trials.len(), answers.len());
    let mut differences = Vec::new();
    for (trial, answer) in trials.iter().zip(answers) {
        let ours = value(&trial.text, &variables(&trial.json()));
        if !agrees(&ours, answer) {
            differences.push(format!(
                "{} with {}: {ours:?}, not {answer}",
                trial.text,
                trial.json()
            ));
        }
    }
    differences.sort_by_key(String::len);
    let shortest = &differences[..differences.len().min(25)];
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        shortest.join("\n")
    );
}

#[test]
#[cfg_attr(not(feelin), ignore = "needs the npm packages")]
fn feel_has_the_values_that_feelin_gives() {
    let trials: Vec<Trial> = seeds(3000)
        .map(|seed| Trial::new(seed, Language::Feel))
        .collect();
    let lines = trials.iter().map(|trial| {
        let variables: Json = serde_json::from_str(&trial.json()).unwrap();
        json!({"expression": &trial.text[1..], "variables": variables}).to_string()
    });
    compare(&trials, &ask(Command::new("node").arg("feel.js"), lines));
}

#[test]
#[cfg_attr(not(juel), ignore = "needs Java and FAULTLINE_JUEL")]
fn el_has_the_values_that_juel_gives_and_throws_where_that_does() {
    let jar = std::env::var("FAULTLINE_JUEL").expect("the path of camunda-juel's jar");
    let trials: Vec<Trial> = seeds(10_000)
        .map(|seed| Trial::new(seed, Language::El))
        .collect();
    let lines = trials
        .iter()
        .map(|trial| format!("{}\t{}", trial.text, trial.literals.join("\t")));
    compare(
        &trials,
        &ask(Command::new("java").args(["-cp", &jar, "El.java"]), lines),
    );
}
