//! Pools of a BPMN collaboration as services, and partners as pools.

use super::*;
use faultline_executor::encode;
use faultline_models::random::{Mix, blocks};
use std::collections::BTreeSet;

const SHOP: &str = "pool:Customer  pool:Shop { start:Order(message) > xor:x > send:Accept > receive:Pay > end:e
    x > send:Refuse > e }  Customer ~> Order  Accept ~> Customer  Refuse ~> Customer  Customer ~> Pay";

fn failing(document: &Document) -> Vec<String> {
    let report = document.checks().standard();
    let checks = report
        .checks
        .into_iter()
        .filter(|(_, outcome)| !holds(outcome))
        .map(|(name, it)| format!("{name}: {}", it.message));
    checks
        .chain(report.problems.into_iter().map(|problem| problem.message))
        .collect()
}

fn of_pool<'a>(document: &'a Document, pool: &str) -> ServiceStudy<'a> {
    document
        .service(&ServiceQuery {
            pool: Some(pool.to_owned()),
            ..ServiceQuery::default()
        })
        .unwrap()
}

#[test]
fn message_flows_are_the_interface_of_a_pool() {
    // The start, after !Order, after ?Accept, after !Pay and after ?Refuse. Paying early is not
    // safe.
    assert_eq!(size(&drawn(SHOP), Requirements::default()), (5, 4));
}

#[test]
fn each_pool_of_a_full_collaboration_is_a_service_with_the_others_as_its_partner() {
    let document = drawn(
        "pool:Buyer { start:s > send:Ask > receive:Read > end:e }
         pool:Seller { start:Asked(message) > xor:x > send:Quote > end:f  x > f }  Ask ~> Asked  Quote ~> Read",
    );
    for (pool, why) in [
        ("Buyer", "the service waits for \"Read\""),
        ("seller", "the partner waits for \"Quote\""),
    ] {
        let mut inquiry = of_pool(&document, pool);
        assert!(holds(&inquiry.verdicts()[0].1));
        let found = inquiry.match_drawn().unwrap().outcome;
        assert!(
            !holds(&found) && found.message.contains(why),
            "{}",
            found.message
        );
        let end = document
            .net
            .run(&document.net.initial, &found.steps)
            .unwrap();
        assert!(document.net.steps(&end, 1).is_empty() && document.net.has_tokens(&end));
    }
    let emptied = open(of_pool(&document, "Buyer").with_black_boxes().unwrap());
    // The partner may take the question and send the quote in either order.
    assert_eq!(
        (
            emptied.model.nodes.len(),
            size(&emptied, Requirements::default())
        ),
        (4, (4, 4))
    );
    let unknown = document.service(&ServiceQuery {
        pool: Some("Bank".to_owned()),
        ..ServiceQuery::default()
    });
    assert!(
        unknown
            .err()
            .unwrap()
            .message
            .contains("\"Buyer\" or \"Seller\"")
    );
}

#[test]
fn the_partner_fills_the_black_box() {
    for product in [Artifact::SmallPartner, Artifact::MostPermissivePartner] {
        let filled = open(written(&drawn(SHOP), product, ArtifactFormat::Bpmn));
        assert_eq!(failing(&filled), [""; 0]);
        assert!(
            filled.model.has_diagram
                && filled.model.pools.iter().all(|pool| pool.process.is_some())
        );
        assert!(holds(
            &of_pool(&filled, "Shop").match_drawn().unwrap().outcome
        ));
    }
}

#[test]
fn a_message_that_the_partner_must_not_send_does_not_come_from_its_border() {
    let document = drawn(
        "pool:P  pool:S { start:s > race:r > catch:Good(message) > and:j > end:e  r > catch:Bad(message) > and:k > j2
         k > and:j2 > end:f  throw:never > k }  P ~> Good  P ~> Bad",
    );
    assert!(failing(&document)[0].starts_with("completes"));
    let filled = open(written(
        &document,
        Artifact::SmallPartner,
        ArtifactFormat::Bpmn,
    ));
    assert!(holds(&filled.checks().standard().checks["completes"]));
}

#[test]
fn the_small_pool_takes_each_alternative_but_one_order() {
    let document = drawn(
        "pool:P  pool:S { start:s > and:f > receive:A > and:j  f > receive:B > j > race:r > receive:Yes  r > receive:No }
         P ~> A  P ~> B  P ~> Yes  P ~> No",
    );
    let filled = open(written(
        &document,
        Artifact::SmallPartner,
        ArtifactFormat::Bpmn,
    ));
    assert_eq!(
        (failing(&filled), filled.model.message_flows.len()),
        (Vec::new(), 4)
    );
}

#[test]
fn a_partner_that_never_calls_the_service_does_not_count() {
    let service = "pool:S { start:Call(message) > xor:x > receive:A  x > receive:B }";
    let alone = drawn(&format!("pool:P {service}  P ~> Call  P ~> A  P ~> B"));
    assert!(!holds(&check(
        &alone,
        Requirements::default(),
        "controllable"
    )));
    // In a whole diagram, a pool may well be called only now and then.
    let both = drawn(
        "pool:P { start:s > xor:x > send:Ask  x > end:e }  pool:S { start:Call(message) }  Ask ~> Call",
    );
    assert!(holds(&of_pool(&both, "S").match_drawn().unwrap().outcome));
}

#[test]
fn a_message_that_can_come_at_two_points_is_received_once() {
    let document = drawn("pool:P  pool:S { start:s > send:A > send:B }  A ~> P  B ~> P");
    let xml = written(
        &document,
        Artifact::MostPermissivePartner,
        ArtifactFormat::Bpmn,
    );
    assert!(xml.contains("partnerStep =="), "{xml}");
    let filled = open(xml);
    assert_eq!(
        (failing(&filled), filled.model.message_flows.len()),
        (Vec::new(), 2)
    );
}

#[test]
fn a_net_gets_its_partner_beside_a_black_box() {
    let filled = open(written(
        &open(ECHO),
        Artifact::SmallPartner,
        ArtifactFormat::Bpmn,
    ));
    let names = Vec::from_iter(filled.model.nodes.iter().map(|node| &node.name[..]));
    assert_eq!(names, ["", "Send ask", "answer received", "Done"]);
    assert!(holds(&matched(&open(ECHO), &filled)));
}

#[test]
fn random_pools_finish_with_their_synthesized_partners() {
    let mut cases = BTreeSet::new();
    for seed in faultline_models::seeds(60) {
        let (mut random, tasks) = (fastrand::Rng::with_seed(seed), 3 + seed as usize % 3);
        let body = blocks(
            seed,
            tasks,
            if seed % 3 == 0 {
                Mix::SCOPES
            } else {
                Mix::FLAT
            },
        );
        let own = (1..=tasks)
            .map(|task| format!("T{task}"))
            .filter(|task| body.split([' ', '\n', ':', '(']).any(|it| it == task));
        let flows = own.map(|task| {
            [
                format!("{task} ~> P "),
                format!("P ~> {task} "),
                String::new(),
            ][random.usize(..3)]
            .clone()
        });
        let notation = format!("pool:P pool:S {{ {body} }} {}", String::from_iter(flows));
        let document = drawn(&notation)
            .under(Options::default().bounded())
            .unwrap();
        for product in [Artifact::SmallPartner, Artifact::MostPermissivePartner] {
            let xml = match inquire(&document, TERMINATING).write(product, ArtifactFormat::Bpmn) {
                Err(error)
                    if ["no partner", "end for good", "drawn for up to"]
                        .iter()
                        .any(|it| error.message.contains(it)) =>
                {
                    continue;
                }
                written => written.unwrap(),
            };
            let checks = open(&xml)
                .under(document.options)
                .unwrap()
                .checks()
                .standard()
                .checks;
            assert!(
                holds(&checks["completes"]) && holds(&checks["messages-delivered"]),
                "{product:?} {notation}"
            );
            let has_variable = xml.contains("partnerStep ==");
            cases.insert(if has_variable {
                "with a variable"
            } else {
                "by gateways alone"
            });
        }
    }
    assert_eq!(
        cases,
        BTreeSet::from(["by gateways alone", "with a variable"])
    );
}

#[test]
fn the_stepper_tells_which_messages_are_safe() {
    // The shop may wait for either message, but only one of them is fine whichever way it went in
    // secret.
    let document = drawn(
        "pool:P  pool:S { start:s > xor:x > race:any > catch:Card(message) > end:e  any > catch:Cash(message) > e
         x > race:card > Card }  P ~> Card  P ~> Cash",
    );
    let (mut inquiry, executor) = (
        inquire(&document, Requirements::default()),
        document.executor(),
    );
    let mut cursor = executor.start();
    let mut take = |element: &str| {
        let mut steps = document.net.steps(&cursor.state, 1).into_iter();
        let step = steps
            .find(|step| executor.id(document.net.label(step).element) == element)
            .unwrap();
        cursor.take(step).unwrap();
        Vec::from_iter(cursor.steps.iter().flat_map(encode))
    };
    take("s");
    let advice = inquiry.advise(&take("x"), &[]).unwrap();
    let mut moves = Vec::from_iter(
        advice
            .moves
            .iter()
            .flatten()
            .map(|it| (&it.name[..], it.risk.as_deref())),
    );
    moves.sort();
    assert_eq!(
        moves,
        [
            ("Card", None),
            ("Cash", Some("The service may never take \"Cash\"."))
        ]
    );
    assert!(
        inquiry
            .advise(&take("Cash"), &[])
            .unwrap()
            .lost
            .unwrap()
            .starts_with("Step 3 was not safe")
    );
}

#[test]
fn reminders_and_instances_that_never_talk_to_the_partner_leave_a_service_decided() {
    let document = drawn(
        "pool:P  pool:S { start:s > receive:Ask > Work > sub:Items(mi) { A > B } > send:Tell > end:e
         boundary:b(timer,on=Work,ni) > Remind > end:r }  P ~> Ask  Tell ~> P",
    );
    assert!(
        holds(&check(&document, Requirements::default(), "controllable"))
            && holds(&check(&document, TERMINATING, "soundness"))
    );
    assert_eq!(size(&document, Requirements::default()), (3, 2));
}
