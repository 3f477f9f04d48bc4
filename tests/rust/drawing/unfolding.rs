//! The unfolded process: the paper's answers, the size targets, and the read-back check on random
//! models.

use crate::helpers::{model, never_then, open, open_file, open_with, paints};
use crate::read_back::fault;
use faultline_api::{Document, Options};
use faultline_check::net::ElementKind;
use faultline_debug::unfold::Unfolded;
use faultline_models::random::{self, Messaging, Mix};
use faultline_models::{bpmn, corpus, shapes};

fn try_unfold(document: &Document, rule: Option<&str>) -> faultline_base::Result<Unfolded> {
    document.colors(rule).unwrap().unfolded()
}

#[track_caller]
fn unfold(document: &Document, rule: &str) -> Unfolded {
    let unfolded = try_unfold(document, Some(rule)).unwrap();
    assert_eq!(fault(document, Some(rule), &unfolded), None);
    unfolded
}

/// Each task as its name and paint, in alphabetical order.
fn tasks(unfolded: &Unfolded) -> String {
    let (document, paints) = (open(unfolded.xml.clone()), paints(&unfolded.xml));
    let tasks = document
        .net
        .elements
        .iter()
        .filter(|element| element.kind == ElementKind::Task);
    let mut words: Vec<_> = tasks
        .map(|task| format!("{} {}", task.name, paints.get(&task.id).unwrap_or(&"plain")))
        .collect();
    words.sort();
    words.join(", ")
}

fn from_paper(name: &str) -> Unfolded {
    let path = corpus(&format!("coloring/{name}.bpmn"));
    unfold(
        &open_file(&path),
        &std::fs::read_to_string(path.with_extension("mcl")).unwrap(),
    )
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_four_cases_of_the_paper_get_its_answers() {
    for (name, expected) in [
        ("case1", "A green, A red, B green, B red"),
        ("case2", "A green, A plain, B green, B red"),
        ("case3", "A plain, A red, B plain, B red"),
        ("case4", "A red, B green, C green, C red"),
    ] {
        let unfolded = from_paper(name);
        assert_eq!(tasks(&unfolded), expected, "{name}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_account_opening_needs_24_tasks() {
    let unfolded = from_paper("account_opening_noloop");
    assert_eq!((unfolded.original_tasks, unfolded.tasks), (14, 24));
}

#[test]
fn an_order_in_a_parallel_block_at_most_doubles_it() {
    for (width, length) in [(2, 1), (2, 6), (3, 3), (5, 1), (4, 2)] {
        let (document, last) = (
            model(&shapes::branches("and", width, length)),
            width * length,
        );
        for (first, second) in [
            (1, last),
            (length, length + 1),
            (last, 1),
            (length.div_ceil(2), last - length / 2),
        ] {
            let unfolded = unfold(
                &document,
                &never_then(&format!("T{first}"), &format!("T{second}")),
            );
            assert!(
                unfolded.tasks <= 2 * last,
                "{width} by {length}: {}",
                unfolded.tasks
            );
        }
    }
}

#[test]
fn a_block_too_wide_to_enumerate_is_unfolded_all_the_same() {
    let document = model(&shapes::branches("and", 30, 4));
    let unfolded = try_unfold(&document, Some(&never_then("T2", "T119"))).unwrap();
    assert_eq!(unfolded.tasks, 240);
    let painted = |ids: &[String]| {
        ids.iter()
            .filter(|id| id.starts_with('T') && !id.contains('-'))
            .count()
    };
    assert_eq!(
        (painted(&unfolded.red), painted(&unfolded.green)),
        (120, 120)
    );
}

#[test]
fn blocks_that_share_a_gateway_at_most_double_too() {
    let shared_join = "start:s > and:p > A > and:j > end:e p > B > and:q > C > j q > D > j";
    let shared_split = "start:s > or:p > A > or:j > end:e p > C > or:k > B > j p > D > k";
    assert!(unfold(&model(shared_join), &never_then("C", "D")).tasks <= 8);
    assert!(unfold(&model(shared_split), "[] !D").tasks <= 8);
}

#[test]
fn copies_keep_their_names_types_and_lanes_and_know_their_source() {
    let lanes = r#"<laneSet><lane id="Desk" name="Front desk"><flowNodeRef>C</flowNodeRef></lane><lane id="Back"/></laneSet>"#;
    let text = bpmn("start:s > xor:x > A > xor:m > send:C > end:e x > B > m");
    let unfolded = unfold(
        &open(text.replace(
            "<process id=\"process\">",
            &format!("<process id=\"p\">{lanes}"),
        )),
        &never_then("A", "C"),
    );
    let generated = open(unfolded.xml.clone()).model;
    let copies: Vec<_> = generated
        .nodes
        .iter()
        .filter(|node| node.name == "C")
        .collect();
    assert_eq!(copies.len(), 2);
    for copy in copies {
        assert_eq!(
            (&*copy.tag, &*generated.lanes[copy.lane.unwrap()].name),
            ("sendTask", "Front desk")
        );
        assert!(
            unfolded
                .sources
                .contains(&(copy.id.clone(), "C".to_owned()))
        );
    }
}

#[test]
fn a_subprocess_is_copied_whole_or_once_for_each_color() {
    let document = model(
        "start:s > sub:Seen { start:a > xor:x > A > end:b x > B > b } > sub:Unseen { C > D } > end:e",
    );
    let unfolded = unfold(&document, &never_then("A", "C").replace("\"C\"", "true"));
    assert_eq!(
        tasks(&unfolded),
        "A red, B green, C green, C red, D green, D red"
    );
    assert_eq!(unfolded.xml.matches("<subProcess ").count(), 4);
}

#[test]
fn a_pool_that_the_rule_cannot_see_is_kept_whole() {
    let document = model(
        "pool:Shop { start:s > xor:x > A > xor:m > C > end:e x > B > m } pool:Bank { start:t > Pay > end:f } C ~> Pay",
    );
    let generated = open(unfold(&document, &never_then("A", "C")).xml).model;
    assert_eq!(
        (generated.pools.len(), generated.message_flows.len()),
        (2, 2)
    );
    assert_eq!(
        generated
            .nodes
            .iter()
            .filter(|node| node.name == "Pay")
            .count(),
        1
    );
}

#[test]
fn choices_that_must_agree_unfold_into_runs_that_finish_and_runs_that_stick() {
    let document = model(
        "start:s > and:p > xor:x > A > and:j > Z > end:e x > B > and:k > Z p > xor:y > C > j y > D > k",
    );
    let unfolded = try_unfold(&document, None).unwrap();
    assert_eq!(fault(&document, None, &unfolded), None);
    assert!(tasks(&unfolded).starts_with("A green, A red, B green, B red"));
}

#[test]
fn colors_that_depend_on_every_order_get_a_reason_instead() {
    let refusal = try_unfold(
        &model(&shapes::branches("and", 6, 2)),
        Some("[true* . T1 . true . T3] false"),
    )
    .unwrap_err();
    assert!(
        refusal
            .message
            .contains("depend on the order of so many steps"),
        "{refusal}"
    );
}

/// Each count follows from the runs: a task is copied once for each color that it can run in.
#[test]
fn a_task_is_copied_once_for_each_of_its_colors() {
    let choice = "start:s > xor:x > A > xor:m > C > end:e x > B > m";
    let parallel = "start:s > and:p > A > and:j > end:e p > B > j";
    let rework = "start:s > xor:m > A > xor:x > C > end:e x > B > m";
    let loop_with_two_entries =
        "start:s > xor:x > xor:m > A > xor:n > B > xor:y > end:e x > n y > m";
    for (notation, rule, expected) in [
        (
            choice,
            never_then("A", "C"),
            "A red, B green, C green, C red",
        ),
        (
            parallel,
            never_then("A", "B"),
            "A green, A red, B green, B red",
        ),
        (
            rework,
            "[] !B".into(),
            "A plain, A red, B red, C green, C red",
        ),
        (
            loop_with_two_entries,
            "[] !A".into(),
            "A red, B plain, B red",
        ),
    ] {
        assert_eq!(
            tasks(&unfold(&model(notation), &rule)),
            expected,
            "{notation}"
        );
    }
}

#[test]
fn two_tokens_in_one_block_still_meet_at_its_join() {
    for (outer, inner) in [("and", "and"), ("or", "and"), ("and", "or")] {
        let document = model(&shapes::block_after_merge(outer, inner));
        unfold(&document, &never_then("U", "V"));
    }
}

#[test]
fn a_task_that_counts_tokens_keeps_its_runs() {
    let choice = "start:s > xor:c > U > xor:d > V  c > W > d";
    for rest in [
        "V > and:o > P > task:T(needs=2) > end:e  o > Q > T",
        "V > task:T(gives=2) > P > end:e",
    ] {
        unfold(&model(&format!("{choice}  {rest}")), &never_then("U", "V"));
    }
}

/// Four rules on two random tasks, and no rule.
fn random_rules(document: &Document, random: &mut fastrand::Rng) -> [Option<String>; 5] {
    let elements = document.net.elements.iter();
    let tasks = elements.filter(|element| element.kind == ElementKind::Task);
    let mut names: Vec<&String> = tasks.map(|task| &task.name).collect();
    names.sort_by_key(|name| document.model.offsets[*name].byte);
    let [a, b] = [(); 2].map(|()| *random.choice(&names).unwrap());
    [
        Some(never_then(a, b)),
        Some(format!("[] ({a} -> <> {b})")),
        Some(format!("[(not {a})* . {b}] false")),
        Some(format!("[] !{a}")),
        None,
    ]
}

/// Unfolds random models wherever their colors do not fit, and checks every result against the
/// original. Returns the cases that were refused.
fn read_back(seeds: u64, options: Options, make: impl Fn(u64, usize) -> String) -> Vec<String> {
    let mut refused = Vec::new();
    let mut has_checked_any = false;
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let notation = make(seed, random.usize(2..=7));
        let document = open_with(bpmn(&notation), options);
        for rule in random_rules(&document, &mut random) {
            let rule = rule.as_deref();
            let mut colored = document.colors(rule).unwrap();
            if colored.report().matches {
                continue;
            }
            let case = format!("{rule:?} on {notation}");
            match colored.unfolded() {
                Ok(unfolded) => {
                    assert_eq!(fault(&document, rule, &unfolded), None, "{case}");
                    has_checked_any = true;
                }
                Err(_) => refused.push(case),
            }
        }
    }
    assert!(has_checked_any);
    refused
}

#[test]
fn random_flat_models_are_all_unfolded_rightly() {
    for unfair in [false, true] {
        let options = Options {
            unfair,
            ..Options::default()
        };
        let refused = read_back(250, options, |seed, tasks| {
            random::blocks(seed, tasks, Mix::FLAT)
        });
        assert!(refused.is_empty(), "{refused:?}");
    }
}

#[test]
fn random_unstructured_loops_are_all_unfolded_rightly() {
    let refused = read_back(60, Options::default(), |seed, tasks| {
        random::graph(seed, tasks, &["xor"], 2)
    });
    assert!(refused.is_empty(), "{refused:?}");
}

#[test]
fn whatever_is_unfolded_of_unsound_models_scopes_and_pools_is_right() {
    let kinds: [&dyn Fn(u64, usize) -> String; 3] = [
        &|seed, tasks| random::graph(seed, tasks.min(5), &["xor", "and", "or"], 0),
        &|seed, tasks| random::blocks(seed, tasks.min(4), Mix::EVERYTHING),
        &|seed, _| random::collaboration(seed, 2, 2, 1, Mix::FLAT, Messaging::InStep),
    ];
    for make in kinds {
        read_back(60, Options::default().bounded(), make);
    }
}
