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
        ['?', '!', '#'].map(|sign| marked(places.iter().copied(), |it| it.starts_with(sign)));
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

/// Forks and joins at random, with few loops. Transitions are `{stem}0`, `{stem}1` and so on, and
/// some get one of the `channels`, which are written with their signs.
pub fn random(seed: u64, stem: &str, transitions: usize, channels: &[&str]) -> String {
    let mut dice = fastrand::Rng::with_seed(seed);
    let last = transitions / 2 + 1;
    let name = |place: usize| {
        if place == 0 {
            "i".into()
        } else if place == last {
            "o".into()
        } else {
            format!("p{place}")
        }
    };
    let step = |number: usize| {
        let at = if number < last {
            number
        } else {
            dice.usize(..last)
        };
        let (mut from, mut to) = (
            name(at),
            name(if number < last {
                at + 1
            } else {
                dice.usize(at + 1..=last)
            }),
        );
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
    let all = |count: usize, word: &dyn Fn(usize) -> String| {
        Vec::from_iter((0..count).map(word)).join(" ")
    };
    let forks = all(5, &|fork| {
        format!(
            "fork{fork}: f{fork} > {};",
            all(tasks, &|task| format!("in{task}_{fork}"))
        )
    });
    let row = |stem: &str, task: usize| all(5, &|fork| format!("{stem}{task}_{fork}"));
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
    let at = |step: usize| {
        if step == 0 {
            "i".into()
        } else if step == 2 * rounds {
            "o".into()
        } else {
            format!("p{step}")
        }
    };
    let each = |text: &dyn Fn(usize, [String; 3]) -> String| {
        (0..rounds)
            .map(|round| text(round, [0, 1, 2].map(|step| at(2 * round + step))))
            .collect()
    };
    [
        each(&|n, [a, b, c]| {
            format!("ask{n}: {a} > {b} !question{n}; hear{n}: {b} ?answer{n} > {c};")
        }),
        each(&|n, [a, b, c]| {
            format!("take{n}: {a} ?request{n} > {b}; give{n}: {b} > {c} !reply{n};")
        }),
        each(&|n, _| format!("question{n} -> request{n}; reply{n} -> answer{n};\n")),
    ]
}
