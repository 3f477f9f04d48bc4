//! Seeded random expressions on the variables a, b and c. They have few parentheses, so that
//! precedence matters.

use fastrand::Rng;
use faultline_expression::Language;

pub const NAMES: [&str; 3] = ["a", "b", "c"];
/// Each is a literal of both languages, and of JSON.
const LITERALS: [&str; 15] = [
    "null",
    "true",
    "false",
    "0",
    "1",
    "2",
    "7",
    "1.5",
    "0.25",
    r#""""#,
    r#""1""#,
    r#""1.10""#,
    r#""true""#,
    r#""gold""#,
    r#""silver""#,
];

pub fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

pub fn expression(random: &mut Rng, language: Language) -> String {
    match language {
        Language::Feel => format!("={}", feel(random, 3)),
        _ => format!("${{{}}}", el(random, 3)),
    }
}

fn leaf(random: &mut Rng) -> String {
    let choices: &[&str] = if random.bool() { &NAMES } else { &LITERALS };
    pick(random, choices).to_owned()
}

fn el(random: &mut Rng, depth: u32) -> String {
    const INFIX: [&str; 23] = [
        "==", "!=", "eq", "ne", "<", "<=", ">", ">=", "lt", "le", "gt", "ge", "&&", "||", "and",
        "or", "+", "-", "*", "/", "%", "div", "mod",
    ];
    if depth == 0 {
        return leaf(random);
    }
    let [one, two, three] = [(); 3].map(|()| el(random, depth - 1));
    match random.u8(..10) {
        0 | 1 => leaf(random),
        2 => format!("({one})"),
        3 => format!("{} {one}", pick(random, &["!", "not", "-", "empty"])),
        4 => format!("{one} ? {two} : {three}"),
        _ => format!("{one} {} {two}", pick(random, &INFIX)),
    }
}

/// feelin orders values of different types as JavaScript does, where DMN says null. So here each
/// variable has one type or is null, and `meaning.rs` has the mixed comparisons.
const TYPED: [&[&str]; 3] = [
    &["null", "0", "1", "2", "7", "1.5", "0.25"],
    &[
        "null",
        r#""""#,
        r#""1.1""#,
        r#""1.10""#,
        r#""gold""#,
        r#""silver""#,
    ],
    &["null", "true", "false"],
];
const NUMBER: usize = 0;
const TEXT: usize = 1;
const BOOLEAN: usize = 2;

/// A value for each variable.
pub fn literals(random: &mut Rng, language: Language) -> [&'static str; 3] {
    TYPED.map(|typed| {
        pick(
            random,
            if language == Language::Feel {
                typed
            } else {
                &LITERALS
            },
        )
    })
}

fn typed_leaf(random: &mut Rng, of_type: usize) -> &'static str {
    if random.bool() {
        NAMES[of_type]
    } else {
        pick(random, TYPED[of_type])
    }
}

fn sum(random: &mut Rng) -> String {
    let mut sum = typed_leaf(random, NUMBER).to_owned();
    while random.u8(..3) == 0 {
        sum = format!(
            "{sum} {} {}",
            pick(random, &["+", "-", "*"]),
            typed_leaf(random, NUMBER)
        );
    }
    sum
}

fn feel(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return typed_leaf(random, BOOLEAN).to_owned();
    }
    let [one, two, three] = [(); 3].map(|()| feel(random, depth - 1));
    let comparison = pick(random, &["=", "!=", "<", "<=", ">", ">="]);
    match random.u8(..14) {
        0 => format!(
            "{} {} {}",
            leaf(random),
            pick(random, &["=", "!="]),
            leaf(random)
        ),
        1 => format!("({one})"),
        2 => format!("not({one})"),
        3 => format!("(if {one} then {two} else {three})"),
        4..=6 => format!("{one} {} {two}", pick(random, &["and", "or"])),
        7 => {
            let number = pick(random, &TYPED[NUMBER][1..]);
            format!(
                "({number} in {})",
                pick(
                    random,
                    &["[1..7]", "(1..7)", "]0..1.5]", "(< 1, 7)", "[0, 2]"]
                )
            )
        }
        8 => format!("({} between 1 and 2)", typed_leaf(random, NUMBER)),
        9 | 10 => format!(
            "{} {comparison} {}",
            typed_leaf(random, TEXT),
            typed_leaf(random, TEXT)
        ),
        _ => format!("{} {comparison} {}", sum(random), sum(random)),
    }
}
