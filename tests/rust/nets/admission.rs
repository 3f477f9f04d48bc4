use super::*;
use faultline_api::admission::{Baseline, Policy, Ruling};
use faultline_bpmn::data::SavedRule;
use faultline_models::nets::random;

const HUB: &str = "ask: i > p !check; hear: p ?fine > q; dispense: q > o";
const SERVED: &str = "ask is followed by dispense";

fn policy(rules: &[&str], reserved: &[&str]) -> Policy {
    let rules = rules
        .iter()
        .map(|text| SavedRule {
            name: "given".to_owned(),
            text: text.to_string(),
        })
        .collect();
    Policy {
        rules,
        reserved: reserved.iter().map(|name| name.to_string()).collect(),
        ..Policy::default()
    }
}

fn ruling(
    baseline: &[&Document],
    policy: Policy,
    service: &Document,
) -> faultline_base::Result<Ruling> {
    Baseline::new(baseline.to_vec(), policy)?.admit(service)
}

fn unmet(ruling: &Ruling) -> String {
    failing(
        ruling
            .criteria
            .iter()
            .map(|criterion| (&criterion.check, &criterion.outcome)),
    )
}

fn objections(baseline: &str, rule: &str, service: &str) -> String {
    unmet(&ruling(&[&net(baseline)], policy(&[rule], &[]), &net(service)).unwrap())
}

#[test]
fn each_criterion_refuses_by_itself() {
    assert_eq!(objections(HUB, SERVED, "t: i ?check > o !fine"), "");
    assert_eq!(
        objections(HUB, SERVED, "t: i ?check > p; a: p > o !fine; b: p > o"),
        "rule: given"
    );
    assert_eq!(
        objections(
            HUB,
            SERVED,
            "t: i ?check > p; a: p > q !ping; b: q ?pong > p; c: p > o !fine"
        ),
        "acyclic"
    );
    let secretive = "t: i ?check > p !fine; a: p > q; b: p > r; c: q ?x > o; d: r ?y > o";
    assert_eq!(
        objections(HUB, SERVED, secretive),
        "controllable, no-false-nodes"
    );
    assert_eq!(
        objections(
            HUB,
            "dispense never happens",
            "t: i ?check > o; u: nowhere > !fine"
        ),
        "baseline"
    );
}

#[test]
fn a_step_of_the_new_service_never_passes_for_one_of_the_baseline() {
    assert_eq!(
        objections(
            HUB,
            SERVED,
            "dispense: i ?check > o; never: nowhere > !fine"
        ),
        "rule: given"
    );
    assert_eq!(
        objections(HUB, "[] (ask -> X hear)", "t: i ?check > p; u: p > o !fine"),
        ""
    );
}

#[test]
fn a_reserved_message_comes_only_from_the_new_service() {
    let door = net("open: i ?unlock > o; stay: i > o");
    let judge = |reserved, service| {
        ruling(
            &[&door],
            policy(&["open never happens"], reserved),
            &net(service),
        )
    };
    assert_eq!(unmet(&judge(&["unlock"], "t: i > o !light").unwrap()), "");
    assert_eq!(
        unmet(&judge(&["unlock"], "t: i > o !unlock").unwrap()),
        "rule: given"
    );
    assert_eq!(
        unmet(&judge(&[], "t: i > o !light").unwrap()),
        "baseline, rule: given"
    );
    assert!(
        judge(&["unlok"], "t: i > o")
            .err()
            .unwrap()
            .message
            .ends_with("Did you mean \"unlock\"?")
    );
}

#[test]
fn a_new_service_can_interfere_between_two_of_the_baseline() {
    let home = together(&[
        owfn("sense: i > o !smoke; idle: i > o"),
        owfn("open: i ?smoke > o; rest: i > o"),
    ]);
    for (rule, service) in [
        ("open happens only after sense", "t: i > o !smoke"),
        ("[] (smoke -> X [] !smoke)", "t: i > o !smoke"),
    ] {
        assert_eq!(
            unmet(&ruling(&[&home], policy(&[rule], &[]), &net(service)).unwrap()),
            "rule: given",
            "{rule}"
        );
    }
}

#[test]
fn diagrams_in_several_files_are_one_baseline() {
    let front = diagram(
        "pool:F { start:s > send:check > receive:done > Close > end:e } pool:X check ~> X X ~> done",
    );
    let back =
        diagram("pool:B { start:s > receive:fine > send:done > end:e } pool:X X ~> fine done ~> X");
    let judge =
        |service: &Document| ruling(&[&back, &front], policy(&["<> Close"], &[]), service).unwrap();
    let pool = "pool:N { start:s > receive:check > xor:x > send:fine > end:e MORE } pool:X X ~> check fine ~> X";
    assert_eq!(unmet(&judge(&diagram(&pool.replace("MORE", "")))), "");
    let refused = judge(&diagram(&pool.replace("MORE", "x > e")));
    assert_eq!(
        (unmet(&refused), &refused.criteria[4].outcome.trace[..]),
        (
            "rule: given".to_owned(),
            &["s", "check"].map(String::from)[..]
        )
    );
}

#[test]
fn faults_that_break_no_rule_are_warnings() {
    let warnings = |service| {
        ruling(&[&net(HUB)], policy(&[], &[]), &net(service))
            .unwrap()
            .warnings
            .join(" ")
    };
    assert_eq!(warnings("t: i ?check > o !fine"), "");
    assert!(
        warnings("t: i ?check > o; never: nowhere > !fine")
            .contains("waits for the message \"fine\"")
    );
    assert!(
        warnings("t: i ?check > o").starts_with("No service sends \"fine\", so the environment")
    );
    assert!(warnings("t: i ?chek > o").contains("shares no message"));
    assert!(warnings("t: i ?chek > o").contains("Its \"chek\" is not the baseline's \"check\"."));
}

fn example_text(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../www/examples/smart-home/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn example(name: &str) -> Document {
    read(example_text(name)).unwrap()
}

#[test]
fn the_smart_home_refuses_a_silent_service_however_it_spells_and_whatever_is_reserved() {
    let home = example("smart-home.bpmn");
    let respelled = |name: &str, case: fn(&str) -> String| {
        let words = ["check_dose", "dose_safe", "dose_conflict"];
        read(words.iter().fold(example_text(name), |text, word| {
            text.replace(word, &case(word))
        }))
        .unwrap()
    };
    let cases: [fn(&str) -> String; 3] = [str::to_owned, str::to_uppercase, |name| {
        name.replace('_', "-")
    }];
    for (case, reserved) in
        cases
            .into_iter()
            .zip([&[][..], &["dose safe", "Dose_Conflict"], &["dose safe"]])
    {
        let judge =
            |service: &Document| unmet(&ruling(&[&home], policy(&[], reserved), service).unwrap());
        assert_eq!(judge(&respelled("interaction-check.owfn", case)), "");
        let faulty = [
            respelled("sugar-monitor.owfn", case),
            net("swallow: i ?check_dose > o !log"),
            net("t: i ?check_dose > p; a: p > o !dose_safe; b: p > o"),
        ];
        for service in faulty {
            assert_eq!(judge(&service), "rule: No dose is forgotten");
        }
    }
}

#[test]
fn the_environment_still_sends_what_leads_to_a_request_and_what_another_partner_sends() {
    let hub = diagram(
        "pool:H { start:s > receive:order > and:f > send:check  f > receive:fine > receive:paid > Ship } pool:X pool:Y
         X ~> order  check ~> X  X ~> fine  Y ~> paid",
    );
    let judge =
        |service| unmet(&ruling(&[&hub], policy(&["<> Ship"], &[]), &net(service)).unwrap());
    assert_eq!(judge("t: i ?check > o !fine"), "");
    assert_eq!(judge("t: i ?check > o"), "rule: given");
}

#[test]
fn a_net_that_does_not_say_who_answers_leaves_a_silent_service_undecided() {
    assert_eq!(objections(HUB, SERVED, "t: i ?check > o"), "rule: given?");
    let judge = |service| {
        unmet(&ruling(&[&net(HUB)], policy(&[SERVED], &["fine"]), &net(service)).unwrap())
    };
    assert_eq!(
        (&*judge("t: i ?check > o"), &*judge("t: i ?check > o !fine")),
        ("rule: given", "")
    );
    let with_ports = |second: &str| {
        read(format!(
            "INTERFACE PORT care OUTPUT check; {second} INPUT fine; PLACE i, p, o; INITIALMARKING i; FINALMARKING o;
             TRANSITION ask CONSUME i; PRODUCE p, check;  TRANSITION dispense CONSUME p, fine; PRODUCE o;"
        ))
    };
    for (port, expected) in [("", "rule: given"), ("PORT nurse", "")] {
        let found = ruling(
            &[&with_ports(port).unwrap()],
            policy(&[SERVED], &[]),
            &net("t: i ?check > o"),
        );
        assert_eq!(unmet(&found.unwrap()), expected);
    }
}

#[test]
fn names_that_one_service_tells_apart_by_case_stay_apart() {
    let hub = "ask: i > p !check; hear: p ?ok > q; panic: p ?OK > o; dispense: q > o";
    let judge = |service| {
        unmet(
            &ruling(
                &[&net(hub)],
                policy(&["panic never happens"], &["OK"]),
                &net(service),
            )
            .unwrap(),
        )
    };
    assert_eq!(
        (
            &*judge("t: i ?check > o !ok"),
            &*judge("t: i ?check > o !OK")
        ),
        ("", "rule: given")
    );
}

#[test]
fn the_smart_home_accepts_one_service_and_refuses_the_other() {
    let judge = |name| {
        ruling(
            &[&example("smart-home.bpmn")],
            Policy::default(),
            &example(name),
        )
        .unwrap()
    };
    let (accepted, refused) = (judge("interaction-check.owfn"), judge("sugar-monitor.owfn"));
    assert_eq!(
        (
            unmet(&accepted),
            accepted.warnings.len(),
            accepted.shared.len()
        ),
        (String::new(), 0, 3)
    );
    assert_eq!(unmet(&refused), "rule: No dose is forgotten");
    assert!(
        refused.criteria[4]
            .run
            .iter()
            .any(|step| step.contains("give_up"))
    );
}

/// The twin composes the two as Petri nets. Its rules cannot count steps, since there the other's
/// are visible.
#[test]
fn rules_on_random_services_agree_with_their_composition_as_nets() {
    let rules = [
        "s0 is followed by s2",
        "s3 happens only after s1",
        "<> s1",
        "[] !|deadlock|",
    ];
    let mut seen = BTreeSet::new();
    for seed in 0..120 {
        let channels: [&[&str]; 2] = if seed % 3 == 0 {
            [&["#a", "?b"], &["#a", "!b"]]
        } else {
            [&["!a", "?b"], &["?a", "!b"]]
        };
        let (one, other) = (
            random(seed, "s", 5, channels[0]),
            random(seed + 1000, "t", 4, channels[1]),
        );
        // Without its place `o`, a net is final at its start, and could go on from there.
        let other = if seed % 5 == 0 {
            other.replace(" o", " z")
        } else {
            other
        };
        let (composed, found) = (
            together(&[owfn(&one), owfn(&other)]),
            ruling(&[&net(&one)], policy(&rules, &[]), &net(&other)),
        );
        for (rule, criterion) in rules.iter().zip(&found.unwrap().criteria[4..]) {
            // A transition that finds no partner is not in the composition, and a message that is
            // left is no deadlock here.
            let is_left = rule.contains("deadlock")
                && outcome(&composed, "messages-delivered").verdict != Verdict::Holds;
            let Some(expected) = composed.rules().check(rule).ok().filter(|_| !is_left) else {
                continue;
            };
            assert_eq!(
                criterion.outcome.verdict, expected.verdict,
                "{rule}: {one} | {other}"
            );
            seen.insert((rule, expected.verdict == Verdict::Holds));
        }
    }
    assert_eq!(seen.len(), 2 * rules.len());
}
