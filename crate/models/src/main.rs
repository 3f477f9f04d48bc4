//! Prints a generated model for the benchmarks: `faultline-models FAMILY SIZE [SEED]`.

use faultline_models::choreographies::{self, Habits, choreography};
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use faultline_models::{bpmn, decisions, nets, shapes};

const POOLS: usize = 4;
const MESSAGES: usize = 12;
const PEERS: usize = 10;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let number = |at: usize| {
        args.get(at)
            .map_or(1, |text| text.parse().expect("a number"))
    };
    let (size, seed) = (number(1), number(2) as u64);
    let pools = |messaging| collaboration(seed, POOLS, size, MESSAGES, Mix::FLAT, messaging);
    let family = args.first().map_or("", String::as_str);
    if let Some(style) = family.strip_suffix("choreography") {
        let habits = match style {
            "" => Habits::default(),
            "faulty-" => Habits {
                slips: 3,
                ..Habits::default()
            },
            "repeating-" => Habits {
                names: 3,
                ..Habits::default()
            },
            "wide-" => return print!("{}", choreography(&choreographies::wide(PEERS, size))),
            other => panic!("no choreographies are \"{other}\""),
        };
        return print!(
            "{}",
            choreography(&choreographies::blocks(seed, PEERS, size, habits))
        );
    }
    let notation = match family {
        "table" => return print!("{}", decisions::partition(seed, size)),
        "first-table" => return print!("{}", decisions::scattered(seed, size, "FIRST")),
        "overlapping-table" => return print!("{}", decisions::scattered(seed, size, "UNIQUE")),
        "variables" => return print!("{}", shapes::tested_twice(size).0),
        "data-flow" => return print!("{}", nets::owfn(&nets::data_flow(size))),
        "asker" => return print!("{}", nets::owfn(&nets::mismatched(size)[0])),
        "answerer" => return print!("{}", nets::owfn(&nets::mismatched(size)[1])),
        "message-rules" => return print!("{}", nets::mismatched(size)[2]),
        "parallel" => shapes::branches("and", size, 1),
        "square" => shapes::branches("and", size, size),
        "inclusive" => shapes::branches("or", size, 2),
        "choices" => shapes::looping_choices(size),
        "ring" => shapes::ring(size),
        "star" => shapes::star(size),
        "blocks" | "shuffled" => blocks(seed, size, Mix::FLAT),
        "scopes" => blocks(seed, size, Mix::SCOPES),
        "everything" => blocks(seed, size, Mix::EVERYTHING),
        "faulty" => with_faults(seed, &blocks(seed, size, Mix::FLAT), 1 + seed as usize % 2),
        "pools" => pools(Messaging::InStep),
        "faulty-pools" => with_faults(seed, &pools(Messaging::InStep), 1),
        "tangled-pools" => pools(Messaging::AtRandom),
        "graph" => graph(seed, size, &["xor", "and", "or"], 2),
        "and-graph" => graph(seed, size, &["and"], 0),
        "or-graph" => graph(seed, size, &["or"], 0),
        other => panic!("no family of models is called \"{other}\""),
    };
    print!(
        "{}",
        if family == "shuffled" {
            shapes::shuffled(seed, &bpmn(&notation))
        } else {
            bpmn(&notation)
        }
    );
}
