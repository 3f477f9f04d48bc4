//! CADP is not at hand, so the LNT export is run by a small interpreter of the statements that it
//! uses.

use crate::naive::Graph;
use crate::twins::random_choreography;
use crate::*;
use faultline_api::Network;
use faultline_models::random::{Mix, blocks};
use std::collections::BTreeMap;
use std::collections::BTreeSet;

type Store = BTreeMap<String, u32>;

/// A way through some statements: the variables, and the action if one has been met.
type Way = (Store, Option<String>);

/// Runs the text as it reads it. `ways` is empty while it reads a branch that is not taken.
struct Interpreter<'a> {
    words: &'a [&'a str],
}

impl<'a> Interpreter<'a> {
    fn next(&mut self) -> &'a str {
        self.words.split_off_first().unwrap()
    }

    fn eats(&mut self, word: &str) -> bool {
        (self.words[0] == word).then(|| self.next()).is_some()
    }

    fn expect(&mut self, words: &str) {
        words
            .split(' ')
            .for_each(|word| assert_eq!(self.next(), word));
    }

    fn operand(&mut self, ways: &[Way]) -> Vec<u32> {
        match self.next() {
            "(" => (self.expression(ways), self.expect(")")).0,
            "not" => self.operand(ways).iter().map(|it| 1 - it).collect(),
            word @ ("true" | "false") => vec![u32::from(word == "true"); ways.len()],
            word => ways
                .iter()
                .map(|(store, _)| word.parse().unwrap_or_else(|_| store[word]))
                .collect(),
        }
    }

    /// All operators have one precedence, so the export cannot rely on any.
    fn expression(&mut self, ways: &[Way]) -> Vec<u32> {
        let mut values = self.operand(ways);
        loop {
            let operator: fn(u32, u32) -> u32 = match self.words[0] {
                "+" => |a, b| a + b,
                "-" => |a, b| a.checked_sub(b).unwrap(),
                "and" => u32::min,
                "or" => u32::max,
                "==" => |a, b| u32::from(a == b),
                ">=" => |a, b| u32::from(a >= b),
                "<=" => |a, b| u32::from(a <= b),
                "<" => |a, b| u32::from(a < b),
                ">" => |a, b| u32::from(a > b),
                _ => return values,
            };
            self.next();
            values = values
                .into_iter()
                .zip(self.operand(ways))
                .map(|(a, b)| operator(a, b))
                .collect();
        }
    }

    fn sequence(&mut self, ways: Vec<Way>) -> Vec<Way> {
        let ways = self.statement(ways);
        if self.eats(";") && self.words[0] != "loop" {
            self.sequence(ways)
        } else {
            ways
        }
    }

    fn statement(&mut self, mut ways: Vec<Way>) -> Vec<Way> {
        assert!(
            ways.iter().all(|way| way.1.is_none()),
            "an action ends its step"
        );
        match self.next() {
            "null" => {}
            "stop" => ways.clear(),
            word @ ("only" | "if") => {
                assert!(word == "if" || self.eats("if"));
                let mut tests = self.expression(&ways).into_iter();
                let (taken, skipped): (Vec<Way>, Vec<Way>) =
                    ways.into_iter().partition(|_| tests.next() == Some(1));
                self.expect("then");
                ways = self.sequence(taken);
                ways.extend(skipped.into_iter().filter(|_| word == "if"));
                self.expect("end if");
            }
            "alt" => {
                let before = ways.clone();
                ways = self.sequence(ways);
                while self.eats("[]") {
                    ways.extend(self.sequence(before.clone()));
                }
                self.expect("end alt");
            }
            "var" => {
                let locals: Vec<&str> =
                    std::iter::from_fn(|| Some(self.next()).filter(|&it| it != "in")).collect();
                ways = self.sequence(ways);
                ways.iter_mut()
                    .for_each(|(store, _)| store.retain(|name, _| !locals.contains(&&**name)));
                self.expect("end var");
            }
            name if self.eats(":=") => {
                let values = self.expression(&ways);
                ways.iter_mut()
                    .zip(values)
                    .for_each(|((store, _), value)| _ = store.insert(name.to_owned(), value));
            }
            gate => ways
                .iter_mut()
                .for_each(|way| way.1 = Some(gate.to_owned())),
        }
        ways
    }
}

fn run(text: &str) -> Graph {
    let code: String = text
        .lines()
        .flat_map(|line| [line.split("--").next().unwrap(), " "])
        .collect();
    let code = code
        .replace('(', " ( ")
        .replace(')', " ) ")
        .replace(';', " ; ")
        .replace(',', " ")
        .replace(": ", " ");
    let words: Vec<&str> = code.split_whitespace().collect();
    let mut reader = Interpreter {
        words: &words[words.iter().position(|&word| word == "in").unwrap() + 1..],
    };
    let (start, _) = reader.sequence(vec![Way::default()]).remove(0);
    reader.expect("loop");
    let step = |store: &Store| {
        let mut body = Interpreter {
            words: reader.words,
        };
        let ways = body.sequence(vec![(store.clone(), None)]).into_iter();
        body.expect("end loop end var end process end module");
        (
            ways.map(|(store, action)| (action.unwrap().replace('i', ""), store))
                .collect(),
            false,
        )
    };
    Graph::explore(start, 1_000, step).unwrap()
}

#[test]
fn the_export_has_the_states_and_steps_of_the_model() {
    let processes = seeds(12).map(|seed| ("process", process(&blocks(seed, 4, Mix::EVERYTHING))));
    let choreographies = seeds(8).map(|seed| ("choreography", open(&random_choreography(seed))));
    let mut compared = BTreeSet::new();
    for (kind, document) in processes
        .chain(choreographies)
        .chain([("choreography", open_text(E_BOOKING))])
    {
        let Some(mut expected) = Graph::of_tasks(&document, 70) else {
            continue;
        };
        expected
            .moves
            .iter_mut()
            .flatten()
            .for_each(|(name, _)| *name = name.to_uppercase());
        let exported = run(&document.exporter().lnt("model").unwrap());
        assert!(
            exported.moves.len() == expected.moves.len()
                && exported.is_simulated_by(&expected, true)
        );
        compared.insert(kind);
    }
    assert_eq!(compared, BTreeSet::from(["choreography", "process"]));
}

#[test]
fn names_become_gates_that_clash_with_nothing() {
    let text = process("stop > p1 > 1st > Über > _ber")
        .exporter()
        .lnt("my model")
        .unwrap();
    let head = text[text.find("module").unwrap()..text.find(": none]").unwrap()]
        .split_whitespace()
        .collect::<Vec<_>>();
    assert_eq!(
        head.join(" "),
        "module my_model is process MAIN [STOP_2, P1_2, X1ST, BER, BER_2"
    );
}

#[test]
fn what_lnt_cannot_hold_is_named() {
    let recursive = process("process:P { start:s > xor:x > call:Again(calls=P)  x > A }");
    assert!(
        recursive
            .exporter()
            .lnt("m")
            .unwrap_err()
            .message
            .contains("the recursive call \"Again\"")
    );
    let ordered = process("pool:P { A > B } pool:Q { C > D } A ~> C  B ~> D").under(Options {
        network: Network::Inbox,
        ..Options::default()
    });
    assert!(
        ordered
            .unwrap()
            .exporter()
            .lnt("m")
            .unwrap_err()
            .message
            .contains("an ordered network")
    );
}
