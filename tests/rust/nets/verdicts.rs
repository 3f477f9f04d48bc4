use super::*;
use faultline_check::analysis::Color;
use faultline_models::nets::{data_flow, random};
use faultline_models::{corpus, rows};
use std::collections::BTreeMap;

type Marking<'a> = Vec<&'a str>;

/// The failing checks and the number of markings, straight from the notation. `None` if there are
/// many.
fn naive<'a>(notation: &'a str) -> Option<(String, usize)> {
    let sides = |step| str::split_once(str::split_once(step, ':').unwrap().1, '>').unwrap();
    let steps = Vec::from_iter(notation.split(';').map(sides));
    let (mut graph, mut open, mut fired) = (
        BTreeMap::<Marking, Vec<Marking>>::new(),
        vec![vec!["i"]],
        BTreeSet::new(),
    );
    while let Some(marking) = open.pop() {
        let fire = |(number, (from, to)): (usize, &(&str, &'a str))| {
            let mut next = marking.clone();
            from.split_whitespace().try_for_each(|place| {
                next.iter()
                    .position(|it| *it == place)
                    .map(|at| _ = next.remove(at))
            })?;
            next.extend(to.split_whitespace());
            next.sort_unstable();
            fired.insert(number);
            Some(next)
        };
        let targets = Vec::from_iter(steps.iter().enumerate().filter_map(fire));
        graph.insert(marking, targets.clone());
        open.extend(
            targets
                .into_iter()
                .filter(|target| !graph.contains_key(target)),
        );
        graph
            .keys()
            .all(|marking| marking.len() < 7)
            .then_some(())?;
    }
    let mut hopeful = BTreeSet::from([vec!["o"]]);
    while let Some((marking, _)) = graph
        .iter()
        .find(|(it, next)| !hopeful.contains(*it) && next.iter().any(|it| hopeful.contains(it)))
    {
        hopeful.insert(marking.clone());
    }
    let doubled = Vec::from_iter(
        graph
            .keys()
            .flat_map(|it| it.windows(2))
            .filter(|it| it[0] == it[1])
            .map(|it| it[0]),
    );
    let checks = [
        ("safe", !doubled.is_empty()),
        (
            "completes",
            graph.keys().any(|marking| !hopeful.contains(marking)),
        ),
        ("ends-once", doubled.contains(&"o")),
        ("no-dead-activities", fired.len() < steps.len()),
    ];
    Some((
        Vec::from_iter(
            checks
                .into_iter()
                .filter(|check| check.1)
                .map(|check| check.0),
        )
        .join(", "),
        graph.len(),
    ))
}

#[test]
fn random_nets_get_the_verdicts_and_counts_of_a_naive_search() {
    let listed = [
        ("s: i > p; t: p > o", ""),
        (
            "s: i > p q; t: p > o; u: q > o",
            "safe, completes, ends-once",
        ),
        (
            "s: i > p; t: i > q; u: p q > o",
            "completes, no-dead-activities",
        ),
    ];
    for (notation, violated) in listed {
        assert_eq!(naive(notation).unwrap().0, violated, "{notation}");
    }
    let listed = listed.into_iter().map(|(notation, _)| notation.to_owned());
    let generated = (0..200).map(|seed| random(seed, "t", 4 + seed as usize % 5, &[]));
    for notation in listed.chain(generated) {
        let Some((expected, count)) = naive(&notation) else {
            continue;
        };
        let document = net(&notation);
        assert_eq!(
            (faults(&document), states(&document)),
            (expected, Some(count.to_string())),
            "{notation}"
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_industrial_nets_are_sound_or_not_as_published() {
    let folder = corpus("workflow-nets");
    for row in rows(&folder.join("expected.tsv")) {
        let found = faults(&read(std::fs::read(folder.join(&row[0])).unwrap()).unwrap());
        let is_refuted = ["safe", "completes", "no-dead-activities"]
            .iter()
            .any(|it| found.split(", ").any(|name| name == *it));
        assert!(
            if row[1] == "yes" {
                found.is_empty()
            } else {
                is_refuted
            },
            "{}: {found}",
            row[0]
        );
    }
}

#[test]
fn wide_forks_that_feed_the_same_tasks_are_counted() {
    // The start, the 31 sets of forks that are not all five, each set of tasks, and the end.
    let document = net(&data_flow(60));
    assert_eq!(
        states(&document).unwrap(),
        (1 + 31 + (1u64 << 60) + 1).to_string()
    );
    assert_eq!(faults(&document), "");
}

#[test]
fn a_run_may_end_in_a_final_marking_that_could_go_on() {
    let server = net("serve: i ?request > p; reply: p > i !answer");
    assert_eq!(
        (faults(&server), states(&server).unwrap()),
        (String::new(), "2".to_owned())
    );
    assert_eq!(
        server.rules().check("<> serve").unwrap().verdict,
        Verdict::Violated
    );
    assert_eq!(
        server
            .rules()
            .check("[] (serve -> <> reply)")
            .unwrap()
            .verdict,
        Verdict::Holds
    );
}

#[test]
fn a_rule_can_name_places_and_messages() {
    let document = net("serve: i ?request > p; reply: p > o !answer");
    for name in ["request", "answer", "p"] {
        assert_eq!(
            document
                .rules()
                .check(&format!("[] !{name}"))
                .unwrap()
                .verdict,
            Verdict::Violated
        );
    }
}

#[test]
fn a_deadlock_is_blamed_on_its_choice_and_colored() {
    let document = net("fork: i > p q; keep: p > r; lose: p > o; join: r q > o");
    let stuck = outcome(&document, "completes");
    assert!(
        stuck
            .message
            .ends_with("It goes wrong when \"lose\" fires and not \"keep\"."),
        "{}",
        stuck.message
    );
    let mut colored = document.colors(None).unwrap();
    let report = colored.report();
    assert_eq!(report.start, Some(Color::Neutral));
    assert!(report.red.contains(&"lose".to_owned()) && report.green.contains(&"keep".to_owned()));
    let painted = colored.painted(0).unwrap();
    let shape = painted
        .split('<')
        .find(|tag| tag.contains("bpmnElement=\"lose\""))
        .unwrap();
    assert!(shape.contains("border-color=\"#b71c1c\"") && !painted.contains("urn:faultline:net"));
}

#[test]
fn a_race_in_a_net_is_unfolded_into_its_two_orders() {
    let document = net("fork: i > p q; a: p > r; b: q > s; join: r s > o");
    let unfolded = document
        .colors(Some("b happens only after a"))
        .unwrap()
        .unfolded()
        .unwrap();
    assert_eq!(
        sequences(&read(&unfolded.xml).unwrap(), 5),
        sequences(&document, 5)
    );
    for painted in [&unfolded.red, &unfolded.green] {
        assert!(
            unfolded
                .sources
                .iter()
                .any(|(copy, source)| source == "b" && painted.contains(copy))
        );
    }
    assert!(
        document
            .colors(Some("b happens only after r"))
            .unwrap()
            .unfolded()
            .is_err()
    );
}

#[test]
fn nets_that_are_opened_together_are_composed() {
    let client = owfn("ask: i > p !request; hear: p ?answer > o");
    assert_eq!(
        faults(&together(&[
            client.clone(),
            owfn("serve: i ?request > o !answer")
        ])),
        ""
    );
    let chatty = owfn("serve: i ?request > o !answer !answer");
    assert_eq!(
        faults(&together(&[client, chatty])),
        "completes, messages-delivered"
    );
    assert_eq!(
        faults(&together(&[
            owfn("a: i #go > o"),
            owfn("b: i > p; c: p #go > o")
        ])),
        ""
    );
}
