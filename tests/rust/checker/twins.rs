//! Both engines against the naive definitions, and against each other, on seeded random models.

use crate::naive::{Naive, judged};
use crate::open_bytes;
use faultline_api::{Document, Network, Options};
use faultline_check::analysis::{
    Check, Color, Coloring, Fairness, Product, Verdict, check_property,
};
use faultline_check::engine::{Budget, Engines, count, count_explicitly};
use faultline_check::net::{Role, State};
use faultline_models::random::{Messaging, Mix, blocks, collaboration, graph, with_faults};
use faultline_models::{Cases, bpmn, seeds, shapes};
use faultline_rules as rules;

const MOST_STATES: usize = 1500;
/// Decision diagrams only bound the fair loops, so they may leave a rule open. That must stay rare.
const DECIDED_PER_OPEN: usize = 50;
const COLORS: [Color; 3] = [Color::Red, Color::Green, Color::Neutral];

pub fn budgets() -> [Budget; 2] {
    [Engines::Explicit, Engines::Symbolic].map(|engines| {
        let mut budget = Budget::default();
        budget.engines = engines;
        budget
    })
}

/// Sound and faulty processes with every kind of element, unstructured graphs, and collaborations
/// on every network.
fn model(seed: u64) -> (String, Document) {
    let size = 2 + (seed / 8 % 7) as usize;
    let notation = match seed % 8 {
        0 => with_faults(seed, &blocks(seed, size + 2, Mix::FLAT), 1),
        1 => with_faults(
            seed,
            &blocks(seed, size, Mix::SCOPES),
            (seed / 8 % 2) as usize,
        ),
        2 | 3 => blocks(seed, size, Mix::EVERYTHING),
        4 => with_faults(seed, &blocks(seed, size, Mix::EVERYTHING), 1),
        5 => graph(
            seed,
            size + 1,
            &["xor", "xor", "and", "or"],
            (seed / 8 % 3) as usize,
        ),
        6 => collaboration(seed, 2 + size % 2, 3, 3, Mix::FLAT, Messaging::AtRandom),
        _ => with_faults(
            seed,
            &collaboration(seed, 3, 3, 4, Mix::default(), Messaging::InStep),
            (seed / 8 % 2) as usize,
        ),
    };
    let options = Options {
        network: Network::ALL[(seed / 16 % 7) as usize],
        ..Options::default()
    };
    let mut document = open_bytes(&[bpmn(&notation).as_bytes()], options.bounded()).unwrap();
    // The engines are compared on the whole net. `cutoffs.rs` has the twins of its reductions.
    std::rc::Rc::make_mut(&mut document.net)
        .replications
        .clear();
    (format!("seed {seed}, {options:?}:\n{notation}"), document)
}

fn verdict(holds: bool) -> Verdict {
    if holds {
        Verdict::Holds
    } else {
        Verdict::Violated
    }
}

#[test]
fn both_engines_give_the_naive_verdicts_and_counts() {
    let case = |check: Check, holds: bool| format!("{check:?} is {:?}", verdict(holds));
    let both_verdicts = |check| [case(check, true), case(check, false)];
    let mut cases = Cases::listed(Check::ALL.into_iter().flat_map(both_verdicts));
    for (model, document) in seeds(3000).map(model) {
        let counting = judged(&document.net);
        let Some((naive, counted)) =
            Naive::new(&document.net, MOST_STATES).zip(Naive::new(&counting, MOST_STATES))
        else {
            continue;
        };
        let (unsafe_after, twice_after) = (
            counted.first_doubled(Role::Flow),
            counted.first_doubled(Role::Tally),
        );
        let dead = naive.dead_activities();
        let expected = [
            unsafe_after.is_none(),
            naive.completes(),
            twice_after.is_none(),
            dead.is_empty(),
            naive.delivers(),
        ];
        let is_crowded = naive.states.iter().flatten().any(|&count| count > 7);
        for budget in budgets() {
            let checks = document.with_budget(&budget).checks().standard().checks;
            for ((name, outcome), holds) in checks.iter().zip(expected) {
                let excused = is_crowded && outcome.verdict == Verdict::Unknown;
                assert!(
                    excused || outcome.verdict == verdict(holds),
                    "{name} on {:?}: {outcome:?}\n{model}",
                    budget.engines
                );
                assert!(
                    !outcome.message.is_empty()
                        && (outcome.verdict != Verdict::Violated || !outcome.elements.is_empty()),
                    "{name}\n{model}"
                );
            }
            if checks["no-dead-activities"].verdict == Verdict::Violated {
                assert_eq!(
                    std::collections::BTreeSet::from_iter(
                        checks["no-dead-activities"].elements.clone()
                    ),
                    dead,
                    "{model}"
                );
            }
            if budget.engines == Engines::Explicit {
                assert_eq!(
                    checks["safe"].steps.len(),
                    unsafe_after.unwrap_or(0),
                    "{model}"
                );
            }
            let steps: usize = naive.steps.iter().map(Vec::len).sum();
            let size = match budget.engines {
                Engines::Explicit => count_explicitly(&document.net, &budget),
                _ => count(&document.net, &budget),
            }
            .unwrap();
            assert_eq!(
                (size.states, size.steps),
                (naive.states.len().into(), steps.into()),
                "{model}"
            );
        }
        for (check, holds) in Check::ALL.into_iter().zip(expected) {
            cases.meet(&case(check, holds));
        }
    }
    cases.assert_all_met();
}

#[test]
fn both_engines_give_the_naive_colors() {
    let mut cases = Cases::listed(COLORS.map(|color| format!("{color:?}")));
    for (seed, (model, document)) in seeds(1500).map(model).enumerate() {
        let order = rules::compile(
            r#"[true* . "T1" . true* . "T2"] false"#,
            &document.net,
            &document.data,
        )
        .unwrap();
        let property = (seed / 8 % 2 == 0).then_some(&order);
        let product = Product::new(&document.net, property).unwrap();
        let Some(naive) = Naive::new(&product.net, MOST_STATES)
            .filter(|it| it.states.iter().flatten().all(|&count| count <= 7))
        else {
            continue;
        };
        let colors = naive.colors(match property {
            Some(_) => broken_by_order(&naive, &document),
            None => naive
                .leading_to(naive.finished())
                .into_iter()
                .map(|can| !can)
                .collect(),
        });
        let [explicit, symbolic] = budgets()
            .map(|budget| Coloring::new(&document.net, property, Fairness::Fair, &budget).unwrap());
        for coloring in [&explicit, &symbolic] {
            assert_eq!(colors_along(coloring, &naive), colors, "{model}");
            let shades: Vec<[bool; 3]> = coloring
                .shades
                .iter()
                .map(|shade| COLORS.map(|color| shade.has(color)))
                .collect();
            assert_eq!(shades, naive.shades(&colors), "{model}");
        }
        assert_eq!(
            (&explicit.faulty, explicit.matches),
            (&symbolic.faulty, symbolic.matches),
            "{model}"
        );
        for color in colors {
            cases.meet(&format!("{color:?}"));
        }
    }
    cases.assert_all_met();
}

/// The states that a step of T2 reaches after a step of T1, found on the runs and not by the rule's
/// monitor.
fn broken_by_order(naive: &Naive<'_>, document: &Document) -> Vec<bool> {
    let mut progress = vec![0; naive.states.len()];
    for (state, steps) in naive.steps.iter().enumerate() {
        for (step, next) in steps.iter().filter(|(_, next)| *next > state) {
            let completes = |id| {
                document
                    .net
                    .label(step)
                    .completes
                    .iter()
                    .any(|&it| document.net.elements[it].id == id)
            };
            progress[*next] = progress[state]
                + usize::from(progress[state] < 2 && completes(["T1", "T2"][progress[state]]));
        }
    }
    progress.into_iter().map(|done| done == 2).collect()
}

/// Each product numbers its monitor's values itself, so states are found again by their runs.
fn colors_along(coloring: &Coloring, naive: &Naive<'_>) -> Vec<Color> {
    let mut states: Vec<Option<State>> = vec![None; naive.states.len()];
    states[0] = Some(coloring.product.net.initial.clone());
    for (state, steps) in naive.steps.iter().enumerate() {
        for (step, next) in steps {
            states[*next] = states[*next]
                .take()
                .or_else(|| coloring.product.net.fire(states[state].as_ref()?, step));
        }
    }
    states
        .into_iter()
        .map(|state| coloring.color(&state.unwrap()).unwrap())
        .collect()
}

#[test]
fn the_engines_agree_on_liveness_and_its_colors() {
    let rules = [
        "[] (T1 -> <> T2)",
        "<> T2",
        "<> [] !T1",
        "([] <> T1) -> ([] <> T2)",
        "[] (T2 -> X (!T2 U T1))",
        "<> (T2 && <> T1)",
    ];
    let mut cases = Cases::listed(
        rules
            .iter()
            .chain(&["Holds", "Violated", "Fair", "Unfair", "a lasso"]),
    );
    let (mut decided, mut open) = (0, 0);
    for (seed, (model, document)) in seeds(1500).map(model).enumerate() {
        let rule = rules[seed / 8 % rules.len()];
        let fairness = [Fairness::Unfair, Fairness::Fair][seed / 48 % 2];
        let property = rules::compile(rule, &document.net, &document.data).unwrap();
        let product = Product::new(&document.net, Some(&property)).unwrap();
        let Some(naive) = Naive::new(&product.net, MOST_STATES)
            .filter(|it| it.states.iter().flatten().all(|&count| count <= 7))
        else {
            continue;
        };
        let [explicit, symbolic] =
            budgets().map(|budget| check_property(&document.net, &property, fairness, &budget));
        assert_ne!(explicit.verdict, Verdict::Unknown, "{rule}\n{model}");
        if symbolic.verdict == Verdict::Unknown {
            open += 1;
            continue;
        }
        assert_eq!(
            explicit.verdict, symbolic.verdict,
            "{rule}, {fairness:?}\n{model}"
        );
        for outcome in [&explicit, &symbolic] {
            if let Some(start) = outcome.loop_start {
                let after = |steps| document.net.run(&document.net.initial, steps).unwrap();
                assert_eq!(
                    after(&outcome.steps[..start]),
                    after(&outcome.steps),
                    "{rule}\n{model}"
                );
                cases.meet("a lasso");
            }
        }
        if let [Ok(explicit), Ok(symbolic)] =
            budgets().map(|budget| Coloring::new(&document.net, Some(&property), fairness, &budget))
            && symbolic.limit.is_none()
        {
            assert_eq!(
                colors_along(&explicit, &naive),
                colors_along(&symbolic, &naive),
                "{rule}, {fairness:?}\n{model}"
            );
        }
        decided += 1;
        cases.meet(rule);
        cases.meet(&format!("{fairness:?}"));
        cases.meet(&format!("{:?}", explicit.verdict));
    }
    cases.assert_all_met();
    assert!(
        open * DECIDED_PER_OPEN < decided,
        "{decided} decided, {open} open"
    );
}

#[test]
fn huge_state_spaces_have_the_sizes_that_their_shapes_dictate() {
    let power = |base: u32, exponent| num_bigint::BigUint::from(base).pow(exponent);
    // Four states lie outside the block: before the start, the split and the end event, and after
    // that.
    let cases = [
        (shapes::branches("and", 100, 2), power(3, 100) + 4u32),
        (shapes::branches("and", 3000, 1), power(2, 3000) + 4u32),
        (shapes::branches("or", 60, 1), power(3, 60) + 3u32),
        (shapes::looping_choices(40), power(9, 40) + 4u32),
    ];
    let deep = std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || {
            for (notation, states) in cases {
                let document = open_bytes(
                    &[shapes::shuffled(1, &bpmn(&notation)).as_bytes()],
                    Options::default(),
                )
                .unwrap();
                assert_eq!(document.states().count().states, Some(states.to_string()));
                assert_eq!(crate::failing(&document), "");
            }
        });
    deep.unwrap().join().unwrap();
}

#[test]
fn block_structured_models_of_400_tasks_are_sound() {
    for (seed, mix) in (0..4).zip([Mix::FLAT, Mix::SCOPES].into_iter().cycle()) {
        assert_eq!(
            crate::failing(&crate::open(&blocks(seed, 400, mix))),
            "",
            "seed {seed}"
        );
    }
}

#[test]
fn rules_are_decided_among_ten_to_the_38_states() {
    let mut document = crate::open(&shapes::looping_choices(40));
    assert_eq!(
        crate::verdict_on(&document, "[] (T1 -> <> e)"),
        Verdict::Holds
    );
    assert_eq!(
        crate::verdict_on(&document, "[] (T1 -> <> T80)"),
        Verdict::Violated
    );
    assert_eq!(
        crate::verdict_on(&document, r#"[true* . "e" . true* . "T3"] false"#),
        Verdict::Holds
    );
    document.options.unfair = true;
    assert_eq!(
        crate::verdict_on(&document, "[] (T1 -> <> e)"),
        Verdict::Violated
    );
    assert_eq!(
        crate::verdict_on(&document, "(<> [] !(T1 || T2)) || [] <> (T1 || T2)"),
        Verdict::Holds
    );
}
