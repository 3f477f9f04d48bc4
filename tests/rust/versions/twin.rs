//! The comparison against running both versions on concrete values.

use crate::compare;
use fastrand::Rng;
use faultline_api::compare::Mode;
use faultline_check::analysis::Verdict;
use faultline_models::{Cases, Deployable, seeds};
use std::collections::BTreeSet;

const VARIABLES: [&str; 2] = ["a", "b"];
const OPERATORS: [&str; 6] = ["<", "<=", ">", ">=", "=", "!="];
/// Constants go from 0 to 2, so these lie at, between and beyond them. Values are kept doubled.
const DOUBLED_VALUES: std::ops::RangeInclusive<i32> = -1..=5;

/// `None` is null.
type Values = [Option<i32>; 2];

#[derive(Clone, Copy)]
struct Test {
    variable: usize,
    operator: &'static str,
    constant: i32,
}

/// A node leads only to later ones, and past the last to the end.
#[derive(Clone)]
enum Node {
    Plain {
        next: usize,
    },
    Code {
        next: usize,
    },
    Mapping {
        variable: usize,
        constant: i32,
        next: usize,
    },
    /// Each flow has tests that must all hold.
    Gateway {
        flows: Vec<(Vec<Test>, usize)>,
        default: Option<usize>,
    },
}

impl Test {
    fn random(rng: &mut Rng) -> Self {
        Self {
            variable: rng.usize(..2),
            operator: OPERATORS[rng.usize(..OPERATORS.len())],
            constant: rng.i32(0..3),
        }
    }

    fn holds(self, values: Values) -> bool {
        let Some(value) = values[self.variable] else {
            return self.operator == "!=";
        };
        match (self.operator, value.cmp(&(2 * self.constant))) {
            ("!=", order) => order.is_ne(),
            (operator, order) if order.is_eq() => operator.contains('='),
            (operator, order) => operator.starts_with(if order.is_lt() { '<' } else { '>' }),
        }
    }
}

fn random_node(rng: &mut Rng, at: usize, count: usize) -> Node {
    let next = at + 1;
    let mut targets = Vec::from_iter(next..=count.min(at + 3));
    rng.shuffle(&mut targets);
    match rng.usize(..7) {
        0 => Node::Plain { next },
        1 => Node::Code { next },
        2 => Node::Mapping {
            variable: rng.usize(..2),
            constant: rng.i32(0..3),
            next,
        },
        _ if targets.len() < 2 => Node::Plain { next },
        _ => {
            let default = targets.pop_if(|_| rng.usize(..4) > 0);
            let flow = |target| {
                (
                    (0..rng.usize(1..3)).map(|_| Test::random(rng)).collect(),
                    target,
                )
            };
            Node::Gateway {
                flows: targets.into_iter().map(flow).collect(),
                default,
            }
        }
    }
}

fn mutate(nodes: &mut [Node], rng: &mut Rng) {
    match &mut nodes[rng.usize(..nodes.len())] {
        Node::Mapping { constant, .. } => *constant = rng.i32(0..3),
        Node::Gateway { flows, default } => match (rng.usize(..4), default) {
            (0, _) => flows.reverse(),
            (1, Some(default)) => std::mem::swap(default, &mut flows[0].1),
            (2, _) => flows[0].0[0].operator = Test::random(rng).operator,
            _ => flows[0].0.push(Test::random(rng)),
        },
        Node::Plain { .. } | Node::Code { .. } => {}
    }
}

fn written(nodes: &[Node]) -> Deployable {
    let kind = |node: &Node| match node {
        Node::Plain { .. } => "task",
        Node::Code { .. } | Node::Mapping { .. } => "service",
        Node::Gateway { .. } => "xor",
    };
    let mut words = Vec::from_iter(
        nodes
            .iter()
            .enumerate()
            .map(|(at, node)| format!("{}:n{at}", kind(node))),
    );
    words.push(format!("task:n{}  start:s > n0", nodes.len()));
    for (at, node) in nodes.iter().enumerate() {
        match node {
            Node::Plain { next } | Node::Code { next } | Node::Mapping { next, .. } => {
                words.push(format!("n{at} > n{next}"))
            }
            Node::Gateway { flows, default } => {
                words.extend(flows.iter().map(|(_, next)| format!("n{at} > n{next}")));
                words.extend(default.map(|next| format!("n{at} /> n{next}")));
            }
        }
    }
    let mut model = Deployable::camunda8(&words.join("  "));
    for (at, node) in nodes.iter().enumerate() {
        if let Node::Mapping {
            variable, constant, ..
        } = node
        {
            model = model.sets(
                &format!("n{at}"),
                VARIABLES[*variable],
                &format!("= {constant}"),
            );
        }
        if let Node::Gateway { flows, .. } = node {
            for (tests, next) in flows {
                let text = |test: &Test| {
                    format!(
                        "{} {} {}",
                        VARIABLES[test.variable], test.operator, test.constant
                    )
                };
                let condition = Vec::from_iter(tests.iter().map(text)).join(" and ");
                model = model.when(&format!("n{at}-n{next}"), &format!("= {condition}"));
            }
        }
    }
    model
}

/// The task that comes next from a node on, unless a gateway takes no flow.
fn next_task(nodes: &[Node], at: usize, values: Values) -> Option<usize> {
    let Some(Node::Gateway { flows, default }) = nodes.get(at) else {
        return Some(at);
    };
    let taken = flows
        .iter()
        .find(|(tests, _)| tests.iter().all(|test| test.holds(values)));
    next_task(nodes, taken.map(|(_, next)| *next).or(*default)?, values)
}

/// For each version, whether some values make it do a task that the other then does not.
fn does_more(versions: [&[Node]; 2], domain: &[Option<i32>]) -> [bool; 2] {
    let all = Vec::from_iter(
        domain
            .iter()
            .flat_map(|&a| domain.iter().map(move |&b| [a, b])),
    );
    let mut open = BTreeSet::from_iter(all.iter().map(|&values| (0, [values; 2])));
    let mut more = [false; 2];
    while let Some((at, values)) = open.pop_first() {
        let tasks = [0, 1].map(|side| next_task(versions[side], at, values[side]));
        if tasks[0] != tasks[1] {
            more = [0, 1].map(|side| more[side] || tasks[side].is_some());
            continue;
        }
        let Some(task) = tasks[0].filter(|&task| task < versions[0].len()) else {
            continue;
        };
        let after = [0, 1].map(|side| {
            let mut own = values[side];
            if let Node::Mapping {
                variable, constant, ..
            } = versions[side][task]
            {
                own[variable] = Some(2 * constant);
            }
            own
        });
        open.insert((task + 1, after));
        if matches!(versions[0][task], Node::Code { .. }) {
            for &[a, b] in &all {
                let outcomes = [
                    [[a, b]; 2],
                    after.map(|own| [a, own[1]]),
                    after.map(|own| [own[0], b]),
                ];
                open.extend(outcomes.map(|outcome| (task + 1, outcome)));
            }
        }
    }
    more
}

/// Null counts only where the file calls for it, so a difference that needs it may be told or not.
#[test]
fn versions_differ_exactly_if_some_values_make_them_do_other_tasks() {
    let numbers = Vec::from_iter(DOUBLED_VALUES.map(Some));
    let with_null = [&numbers[..], &[None]].concat();
    let mut cases = Cases::listed(["changed and alike", "different", "only more"]);
    for seed in seeds(250) {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(3..8);
        let old = Vec::from_iter((0..count).map(|at| random_node(&mut rng, at, count)));
        let mut new = old.clone();
        for _ in 0..2 {
            mutate(&mut new, &mut rng);
        }
        let [surely, possibly] =
            [&numbers, &with_null].map(|domain| does_more([&old, &new], domain));
        let [old, new] = [written(&old), written(&new)];
        for mode in [Mode::Conservative, Mode::NoLess, Mode::Exclusive] {
            let differs = |more: [bool; 2]| mode.sides().iter().any(|&side| more[side]);
            let outcome = compare(&old, &new, mode);
            let is_right = match outcome.verdict {
                Verdict::Holds => !differs(surely),
                Verdict::Violated => differs(possibly),
                Verdict::Unknown => false,
            };
            assert!(
                is_right,
                "seed {seed}, {mode:?}: {}\n{}\n{}",
                outcome.message, old.0, new.0
            );
        }
        match surely {
            [false, false] if old.0 != new.0 => cases.meet("changed and alike"),
            [true, true] => cases.meet("different"),
            [false, true] => cases.meet("only more"),
            _ => {}
        }
    }
    cases.assert_all_met();
}
