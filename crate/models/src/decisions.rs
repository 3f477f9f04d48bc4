//! DMN files from a short notation, and large tables for the benchmarks.
//!
//! ```text
//! Risk: FIRST needs Score
//! age:integer | tier{"gold", "basic"} -> risk{"high", "low"}="low"
//! < 18        | -                     -> "high"
//!
//! Score = age * 2
//! ```
//!
//! An empty line parts decisions. A column may have a type, allowed values and a default. An entry
//! that starts with `juel:` or `groovy:` is in that language. Rule n of `Risk` has the id `Risk_n`.

use fastrand::Rng;
use std::fmt::Write;

const STANDARD: &str = r#"xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" namespace="tests""#;

pub fn dmn(notation: &str) -> String {
    dmn_with(STANDARD, notation)
}

/// With these attributes on the root.
pub fn dmn_with(attributes: &str, notation: &str) -> String {
    let lines: Vec<&str> = notation.lines().map(str::trim).collect();
    let blocks = lines.split(|line| line.is_empty());
    let decisions: String = blocks
        .filter(|block| !block.is_empty())
        .map(decision)
        .collect();
    format!("<definitions id=\"tests\" name=\"Tests\" {attributes}>\n{decisions}</definitions>\n")
}

fn text(tag: &str, text: &str) -> String {
    let (language, text) = match text.split_once(':') {
        Some((name @ ("juel" | "groovy"), text)) => {
            (format!(" expressionLanguage=\"{name}\""), text)
        }
        _ => (String::new(), text),
    };
    let text = text.trim().replace('&', "&amp;").replace('<', "&lt;");
    format!("<{tag}{language}><text>{text}</text></{tag}>")
}

fn decision(lines: &[&str]) -> String {
    let (head, needs) = lines[0].split_once(" needs ").unwrap_or((lines[0], ""));
    let (name, rest) = head.split_once([':', '=']).expect("a name");
    let name = name.trim();
    let mut xml = format!("<decision id=\"{name}\" name=\"{name}\">\n");
    for needed in needs.split_whitespace() {
        let reference = format!("<requiredDecision href=\"#{needed}\"/>");
        writeln!(
            xml,
            "<informationRequirement>{reference}</informationRequirement>"
        )
        .unwrap();
    }
    xml += &match &lines[1..] {
        [] => text("literalExpression", rest),
        [columns, rules @ ..] => table(name, rest.trim(), columns, rules),
    };
    xml + "\n</decision>\n"
}

fn cells(line: &str) -> [Vec<&str>; 2] {
    let (inputs, outputs) = line.split_once("->").expect("an arrow");
    [inputs, outputs].map(|side| side.split(" | ").map(str::trim).collect())
}

/// Its expression or name, the attribute for its type, and its allowed values in an element.
fn column<'a>(cell: &'a str, values_tag: &str) -> (&'a str, String, String) {
    let (cell, values) = match cell.split_once('{') {
        Some((cell, values)) => (cell, text(values_tag, values.trim_end_matches('}'))),
        None => (cell, String::new()),
    };
    match cell.split_once(':') {
        Some((name, of_type)) => (name, format!(" typeRef=\"{of_type}\""), values),
        None => (cell, String::new(), values),
    }
}

fn table(name: &str, policy: &str, columns: &str, rules: &[&str]) -> String {
    let policy = policy.replace("COLLECT ", "COLLECT\" aggregation=\"");
    let mut xml = format!("<decisionTable id=\"{name}_table\" hitPolicy=\"{policy}\">\n");
    let [inputs, outputs] = cells(columns);
    for input in inputs {
        let (expression, of_type, values) = column(input, "inputValues");
        let expression = text("inputExpression", expression).replacen('>', &(of_type + ">"), 1);
        writeln!(xml, "<input>{expression}{values}</input>").unwrap();
    }
    for output in outputs {
        let (output, default) = match output.split_once('=') {
            Some((output, default)) => (output, text("defaultOutputEntry", default)),
            None => (output, String::new()),
        };
        let (name, of_type, values) = column(output, "outputValues");
        writeln!(
            xml,
            "<output name=\"{name}\"{of_type}>{values}{default}</output>"
        )
        .unwrap();
    }
    for (number, rule) in (1..).zip(rules) {
        let [tests, results] = cells(rule);
        let tests = tests.iter().map(|test| text("inputEntry", test));
        let results = results.iter().map(|result| text("outputEntry", result));
        let entries: String = tests.chain(results).collect();
        writeln!(xml, "<rule id=\"{name}_{number}\">{entries}</rule>").unwrap();
    }
    xml + "</decisionTable>"
}

const COLUMNS: usize = 6;
const GREATEST: u32 = 10_000;

fn large_table(policy: &str, rules: impl Iterator<Item = Vec<String>>) -> String {
    let inputs =
        Vec::from_iter((0..COLUMNS).map(|index| format!("x{index}:integer{{[0..{GREATEST})}}")));
    let mut notation = format!("Rate: {policy}\n{} -> rate\n", inputs.join(" | "));
    for (rate, tests) in rules.enumerate() {
        writeln!(notation, "{} -> {rate}", tests.join(" | ")).unwrap();
    }
    dmn(&notation)
}

/// A UNIQUE table without gaps or overlaps, made by cutting a random rule in two again and again.
pub fn partition(seed: u64, rules: usize) -> String {
    let mut random = Rng::with_seed(seed);
    let mut boxes = vec![[(0, GREATEST); COLUMNS]];
    while boxes.len() < rules {
        let (row, column) = (random.usize(..boxes.len()), random.usize(..COLUMNS));
        let (low, high) = boxes[row][column];
        if high - low > 1 {
            let cut = random.u32(low + 1..high);
            let mut upper = boxes[row];
            (boxes[row][column].1, upper[column].0) = (cut, cut);
            boxes.push(upper);
        }
    }
    let test = |side: (u32, u32)| match side {
        (0, GREATEST) => "-".to_owned(),
        (low, high) => format!("[{low}..{high})"),
    };
    large_table(
        "UNIQUE",
        boxes.into_iter().map(|sides| sides.map(test).to_vec()),
    )
}

/// Rules that cut across each other at random.
pub fn scattered(seed: u64, rules: usize, policy: &str) -> String {
    let mut random = Rng::with_seed(seed);
    let mut test = |_| {
        let low = random.u32(..100) * GREATEST / 100;
        match random.u8(..4) {
            0 => "-".to_owned(),
            _ => format!("[{low}..{})", low + random.u32(1..40) * GREATEST / 100),
        }
    };
    large_table(
        policy,
        (0..rules).map(|_| (0..COLUMNS).map(&mut test).collect()),
    )
}
