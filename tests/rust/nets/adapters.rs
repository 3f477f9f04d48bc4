use super::*;
use faultline_api::adapter::Adaptation;
use faultline_models::nets::random;
use faultline_nets::petri::write_owfn;
use faultline_nets::service::Requirements;

const CLIENT: &str = "buy: i > p !purchase; unpack: p ?delivery > o";
const SHOP: &str = "take: i ?order > p !invoice; cash: p ?payment > q; ship: q > o !parcel";
const RULES: &str = "purchase -> order, card; card, invoice -> payment; parcel -> delivery;";

fn adapt_within(
    bound: u32,
    one: &Document,
    other: &Document,
    rules: &str,
) -> faultline_base::Result<Adaptation> {
    let terms = Requirements {
        bound,
        goal: faultline_nets::service::Goal::Terminating,
    };
    Adaptation::new(one, &[other], rules, terms)
}

fn adapt(one: &str, other: &str, rules: &str) -> Adaptation {
    adapt_within(1, &net(one), &net(other), rules).unwrap()
}

fn failures(found: &Adaptation) -> String {
    failing(found.checks.iter())
}

#[test]
fn the_written_adapter_makes_the_services_fit() {
    let found = adapt(CLIENT, SHOP, RULES);
    assert_eq!(
        (failures(&found), found.checks.iter().count()),
        (String::new(), 3)
    );
    let all = together(&[
        owfn(CLIENT),
        write_owfn(found.adapter().unwrap()).unwrap(),
        owfn(SHOP),
    ]);
    assert_eq!(faults(&all), "");
    assert_eq!(
        all.rules().check("!unpack W cash").unwrap().verdict,
        Verdict::Holds
    );
}

#[test]
fn each_rule_is_needed_and_the_refusal_says_what_lacks() {
    for (rule, hint) in RULES.split_inclusive(';').zip([
        "No rule makes \"order\"",
        "No rule takes \"invoice\"",
        "No rule makes \"delivery\"",
    ]) {
        let found = adapt(CLIENT, SHOP, &RULES.replace(rule, ""));
        assert_eq!(
            (failures(&found), found.adapter().is_none()),
            ("adaptable".to_owned(), true)
        );
        assert!(
            found.checks["adaptable"].message.contains(hint),
            "{}",
            found.checks["adaptable"].message
        );
    }
}

#[test]
fn the_controller_waits_to_learn_which_message_to_make() {
    let teller = "left: i > p !l; right: i > q !r; a: p ?x > o; b: q ?y > o";
    assert_eq!(
        failures(&adapt(teller, "t: i > o", "-> x; -> y; l -> ; r -> ;")),
        ""
    );
    let silent = adapt(
        &teller.replace("!l", "").replace("!r", ""),
        "t: i > o",
        "-> x; -> y;",
    );
    assert!(
        silent.checks["adaptable"]
            .message
            .contains("has no partner at all")
    );
}

#[test]
fn shared_names_need_no_rule_and_count_against_the_bound() {
    let (twice, taker) = (net("a: i > o !m !m"), net("b: i ?m ?key > p; c: p ?m > o"));
    assert_eq!(
        failures(&adapt_within(1, &twice, &taker, "-> key").unwrap()),
        "adaptable"
    );
    assert_eq!(
        failures(&adapt_within(2, &twice, &taker, "-> key").unwrap()),
        ""
    );
    assert!(
        adapt_within(2, &twice, &taker, "m -> key")
            .err()
            .unwrap()
            .message
            .contains("goes straight")
    );
}

#[test]
fn rules_are_read_as_fiona_and_marlene_write_them() {
    let styled = "# all\r\nHIDDEN purchase -> Order, my card;\r\nmy card, \"invoice\" -> payment (10);\r\nparcel->delivery";
    assert_eq!(failures(&adapt(CLIENT, SHOP, styled)), "");
    assert_eq!(
        failures(&adapt(
            "a: i #press > o",
            "b: i > o !coin",
            "coin -- press -> ;"
        )),
        ""
    );
    assert_eq!(
        failures(&adapt(
            "a: i ?half ?half > o",
            "b: i > o !whole",
            "whole -> half, half;"
        )),
        "adaptable"
    );
    let error = adapt_within(
        1,
        &net(CLIENT),
        &net(SHOP),
        "purchase -> order\nparcel -> delivery;",
    )
    .err()
    .unwrap();
    assert_eq!(
        error.to_string(),
        "line 2, column 1: Expected `;`, but found `parcel`."
    );
    assert!(
        adapt(CLIENT, SHOP, "purchse -> order;").warnings[0]
            .ends_with("Did you mean \"purchase\"?")
    );
}

#[test]
fn a_pool_can_be_adapted_to_a_net() {
    let client = diagram(
        "pool:Client { start:s > send:purchase > receive:delivery > end:e } pool:S purchase ~> S S ~> delivery",
    );
    assert_eq!(
        failures(&adapt_within(1, &client, &net(SHOP), RULES).unwrap()),
        ""
    );
}

/// Passing each message on at once is an adapter wherever the services fit under the same names.
#[test]
fn random_services_are_adapted_whenever_renaming_is_enough_and_the_result_passes() {
    let mut cases = BTreeSet::new();
    for seed in 0..250 {
        let (one, other) = (
            random(seed, "s", 3, &["!a", "?b"]),
            random(seed + 1000, "t", 3, &["?c", "!d"]),
        );
        let found = adapt_within(3, &net(&one), &net(&other), "a -> c; d -> b;").unwrap();
        let declared = |text: String, extra: &str| owfn(&format!("{text}; never: nowhere {extra}"));
        let renamed = other.replace("?c", "?a").replace("!d", "!b");
        let direct = together(&[
            declared(one.clone(), "?b > !a"),
            declared(renamed, "?a > !b"),
        ]);
        let fits = outcome(&direct, "completes").verdict == Verdict::Holds;
        if found.adapter().is_some() {
            assert_eq!(failures(&found), "", "{one} | {other}");
        } else {
            assert!(!fits, "{one} | {other}");
            cases.insert("no adapter");
        }
        if fits {
            cases.insert("renaming is enough");
        }
    }
    assert_eq!(cases, BTreeSet::from(["no adapter", "renaming is enough"]));
}

#[test]
fn an_adapter_that_only_keeps_a_server_busy_is_not_offered() {
    let client = net("query: i > p !query; read: p ?result > o");
    let server = "take: i ?ask > p; reply: p > i !answer; stop: i ?quit > o";
    let endless = owfn(server).replace("FINALMARKING o", "NOFINALMARKING");
    let verdict = |server: &Document, rules| {
        let found = Adaptation::new(&client, &[server], rules, Requirements::default()).unwrap();
        assert_eq!(
            found.adapter().is_some(),
            found.checks["adaptable"].verdict == Verdict::Holds
        );
        found.checks["adaptable"].verdict
    };
    assert!(
        endless.contains("NOFINALMARKING")
            && Requirements::default().goal == faultline_nets::service::Goal::DeadlockFree
    );
    for server in [net(server), read(&endless).unwrap()] {
        assert_eq!(
            verdict(&server, "-> ask; answer -> ; query -> ;"),
            Verdict::Violated
        );
        assert_eq!(
            verdict(&server, "-> ask; answer -> ; query -> result; -> quit;"),
            Verdict::Holds
        );
    }
}
