//! Petri nets in a line: `take: i ?order > p q; ship: p q > o !parcel`.
//!
//! `?` marks an input, `!` an output and `#` a synchronous label. A place that is written twice has
//! a weight of 2. The net starts with a token on `i`, and is final with one on `o`, or on `i` if it
//! has no `o`.

use std::collections::BTreeSet;

pub fn owfn(notation: &str) -> String {
    let (mut places, mut transitions) = (BTreeSet::from(["i"]), String::new());
    for step in notation.split(';').filter(|step| !step.trim().is_empty()) {
        let (name, arcs) = step.split_once(':').expect("a name before a colon");
        let (from, to) = arcs.split_once('>').expect("an arrow");
        places.extend(from.split_whitespace().chain(to.split_whitespace()));
        let plain = |side| marked(str::split_whitespace(side), |word| !word.starts_with('#'));
        transitions += &format!(
            "TRANSITION {} CONSUME {}; PRODUCE {};",
            name.trim(),
            plain(from),
            plain(to)
        );
        let labels = marked(arcs.split_whitespace(), |word| word.starts_with('#'));
        transitions += &if labels.is_empty() {
            "\n".to_owned()
        } else {
            format!(" SYNCHRONIZE {labels};\n")
        };
    }
    let [inputs, outputs, labels] =
        ['?', '!', '#'].map(|sign| marked(places.iter().copied(), |place| place.starts_with(sign)));
    let internal = marked(places.iter().copied(), |place| {
        !place.starts_with(['?', '!', '#'])
    });
    let last = if places.contains("o") { "o" } else { "i" };
    format!(
        "INTERFACE INPUT {inputs}; OUTPUT {outputs}; SYNCHRONOUS {labels};\nPLACE {internal};\n\
         INITIALMARKING i;\nFINALMARKING {last};\n{transitions}"
    )
}

fn marked<'a>(words: impl Iterator<Item = &'a str>, is_wanted: impl Fn(&str) -> bool) -> String {
    let wanted = words
        .filter(|word| is_wanted(word))
        .map(|word| word.trim_start_matches(['?', '!', '#']));
    wanted.collect::<Vec<&str>>().join(", ")
}

/// Of a chain of places from 0 to `last`.
fn place_name(place: usize, last: usize) -> String {
    match place {
        0 => "i".to_owned(),
        _ if place == last => "o".to_owned(),
        _ => format!("p{place}"),
    }
}

/// Forks and joins at random, with few loops. Transitions are `{stem}0`, `{stem}1` and so on, and
/// some get one of the `channels`, which are written with their signs.
pub fn random(seed: u64, stem: &str, transitions: usize, channels: &[&str]) -> String {
    let mut dice = fastrand::Rng::with_seed(seed);
    let last = transitions / 2 + 1;
    let name = |place: usize| place_name(place, last);
    let step = |number: usize| {
        // The first transitions make a chain through all places, and the others jump ahead on it.
        let (at, next) = if number < last {
            (number, number + 1)
        } else {
            let at = dice.usize(..last);
            (at, dice.usize(at + 1..=last))
        };
        let mut from = name(at);
        let mut to = name(next);
        let channel = channels.get(dice.usize(..=channels.len()));
        match dice.u8(..10) {
            0 => from += &format!(" {}", name(dice.usize(..last))),
            1 | 2 => to += &format!(" {}", name(dice.usize(at + 1..=last))),
            3 if number >= last && channel.is_none() => to = name(dice.usize(..=at)),
            _ => {}
        }
        let side = if channel.is_some_and(|channel| channel.starts_with('!')) {
            &mut to
        } else {
            &mut from
        };
        *side += &format!(" {}", channel.unwrap_or(&""));
        format!("{stem}{number}: {from} > {to}")
    };
    Vec::from_iter((0..transitions).map(step)).join("; ")
}

/// Each of five forks hands its data to every task, as in IBM's largest processes. Once the forks
/// have fired, any set of tasks may have run.
pub fn data_flow(tasks: usize) -> String {
    const FORKS: usize = 5;
    let all = |count: usize, word: &dyn Fn(usize) -> String| {
        Vec::from_iter((0..count).map(word)).join(" ")
    };
    let forks = all(FORKS, &|fork| {
        format!(
            "fork{fork}: f{fork} > {};",
            all(tasks, &|task| format!("in{task}_{fork}"))
        )
    });
    let row = |stem: &str, task: usize| all(FORKS, &|fork| format!("{stem}{task}_{fork}"));
    let work = all(tasks, &|task| {
        format!("task{task}: {} > {};", row("in", task), row("out", task))
    });
    format!(
        "start: i > f0 f1 f2 f3 f4; {forks} {work} end: {} > o",
        all(tasks, &|task| row("out", task))
    )
}

/// Two services that exchange `rounds` requests and replies under different names, and the rules
/// that make them fit.
pub fn mismatched(rounds: usize) -> [String; 3] {
    let mut asker = String::new();
    let mut answerer = String::new();
    let mut rules = String::new();
    for n in 0..rounds {
        let [before, between, after] = [0, 1, 2].map(|step| place_name(2 * n + step, 2 * rounds));
        asker += &format!("ask{n}: {before} > {between} !question{n}; ");
        asker += &format!("hear{n}: {between} ?answer{n} > {after};");
        answerer += &format!("take{n}: {before} ?request{n} > {between}; ");
        answerer += &format!("give{n}: {between} > {after} !reply{n};");
        rules += &format!("question{n} -> request{n}; reply{n} -> answer{n};\n");
    }
    [asker, answerer, rules]
}
