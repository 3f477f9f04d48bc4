//! Real processes: betsy's conformance tests, the standard's examples, and those of Apache ODE.

use crate::{csp, example, failing, open_paths};
use faultline_api::service::ServiceQuery;
use faultline_api::{Document, Options};
use faultline_bpmn as bpmn;
use faultline_bpmn::Trigger;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::{Budget, Widest, search_widest};
use faultline_check::net::{Effect, ElementId, Guard, InstanceId, Label, Op, Role};
use faultline_export::z::Notation;
use faultline_models::{corpus, files_in, rows};
use indexmap::IndexSet;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

/// With the WSDL and schema files of its folder and of the one above.
fn open_beside(file: &Path) -> Document {
    let folders: Vec<&Path> = file.ancestors().skip(1).take(2).collect();
    let near = ["wsdl", "xsd"]
        .into_iter()
        .flat_map(|ending| files_in(folders[1], ending));
    open_paths(&Vec::from_iter(
        [file.to_owned()]
            .into_iter()
            .chain(near.filter(|it| folders.contains(&it.parent().unwrap()))),
    ))
}

/// How the runs end: by the fault or the exit that ends the process, or else by their last reply.
fn outcomes(document: &Document) -> BTreeSet<String> {
    let document = &document.under(document.options.bounded()).unwrap();
    let outcome = |label: &Label| {
        let (id, node) = document
            .model
            .nodes
            .iter_enumerated()
            .nth(label.element.index())?;
        let ends = document
            .model
            .semantics
            .jumps
            .get(&id)
            .is_some_and(|leap| leap.catcher.is_none());
        match (node.triggers(), label.sends.first()) {
            ([Trigger::Error(name)], _) if ends => name.text().map(str::to_owned),
            ([Trigger::Terminate], _) => Some("exit".to_owned()),
            (_, sent) => Some(
                document.net.elements[*sent?]
                    .name
                    .split_once(' ')?
                    .1
                    .replace("response", "reply"),
            ),
        }
    };
    let (mut net, mut names) = (
        (*document.net).clone(),
        IndexSet::from(["nothing".to_owned()]),
    );
    let latest = net.add_place(Role::Auxiliary, ElementId::new(0), InstanceId::new(0), 0);
    for transition in &mut net.transitions {
        let number = outcome(&transition.label).map(|name| names.insert_full(name).0 as u32);
        transition
            .effects
            .extend(number.map(|number| Effect::always(latest, Op::Set(number))));
    }
    let net = Rc::new(net);
    let Widest {
        mut space,
        result: ends,
        limit,
    } = search_widest(&net, &net.initial, &Budget::default(), |space| {
        space.terminal()
    })
    .unwrap();
    assert_eq!(limit, None);
    let is_possible = |(number, _): &(u32, String)| {
        space
            .select(ends, &Guard::is(latest, *number))
            .is_ok_and(|it| !space.is_empty(it))
    };
    (0..)
        .zip(names)
        .filter(is_possible)
        .map(|it| it.1)
        .collect()
}

/// The outcome of each of betsy's test cases.
fn expected(cases: &str) -> BTreeSet<String> {
    let outcome = |case: &str| match case.split_once("newAssertSoapFault(\"") {
        Some((_, rest)) => rest.split('"').next().unwrap().to_owned(),
        None => if case.contains("newAssertExit") {
            "exit"
        } else {
            "reply"
        }
        .to_owned(),
    };
    cases.split('|').map(outcome).collect()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_process_is_drawn_and_decided_and_its_csp_has_its_traces() {
    let folder = corpus("bpel");
    let files = files_in(&folder, "bpel");
    assert!(!files.is_empty());
    for file in &files {
        let document = open_beside(file)
            .under(Options::default().bounded())
            .unwrap();
        let checks = document.checks().standard().checks;
        assert!(
            checks.values().all(|it| it.verdict != Verdict::Unknown),
            "{file:?}"
        );
        let drawing = document.exporter().drawing(0).unwrap();
        assert!(
            document
                .model
                .nodes
                .iter()
                .all(|node| drawing.contains(&format!("bpmnElement=\"{}\"", node.id))),
            "{file:?}"
        );
        assert!(
            document.model.nodes.iter().all(|node| document
                .model
                .source_map
                .origins
                .contains_key(&node.id)),
            "{file:?}"
        );
        assert_eq!(bpmn::read(&[&drawing]).unwrap().problems, [], "{file:?}");
        let has_too_many_states = file.ends_with("betsy/scopes/Scope-Isolated.bpel");
        assert!(
            has_too_many_states || csp::agrees(&document, 5_000),
            "{file:?} is too large to compare"
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn each_outcome_that_betsy_expects_is_possible_and_is_the_only_one_where_nothing_is_left_open() {
    let folder = corpus("bpel");
    let mut exact = Vec::new();
    for row in rows(&folder.join("expected.tsv"))
        .iter()
        .filter(|row| row[0].starts_with("betsy"))
    {
        let document = open_beside(&folder.join(&row[0]));
        let (found, wanted) = (outcomes(&document), expected(&row[7]));
        assert!(found.is_superset(&wanted), "{}: {found:?}", row[0]);
        let open = [
            "<condition",
            "Condition>",
            "<wait",
            "<pick",
            "<eventHandlers",
            "outputVariable",
        ];
        if !open.iter().any(|sign| document.texts[0].contains(sign)) {
            assert_eq!(found, wanted, "{}", row[0]);
            exact.push(row[0].to_string());
        }
    }
    for case in [
        "basic/Exit",
        "basic/Rethrow",
        "basic/Receive-ConflictingReceiveFault",
        "scopes/Process-FaultHandlers-CatchOrder",
        "scopes/Scope-ComplexCompensation",
        "scopes/Scope-ExitOnStandardFault",
        "structured/Flow-Links",
        "structured/ForEach-Parallel",
    ] {
        assert!(exact.contains(&format!("betsy/{case}.bpel")), "{case}");
    }
}

fn controllable(document: &Document) -> Outcome {
    let mut inquiry = document.service(&ServiceQuery::default()).unwrap();
    inquiry
        .verdicts()
        .into_iter()
        .find(|(name, _)| *name == faultline_api::checks::ServiceCheck::Controllable)
        .unwrap()
        .1
}

fn paper() -> Document {
    open_beside(&corpus("bpel/paper/shippingService.bpel"))
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_papers_service_cannot_get_stuck_but_its_loop_makes_it_uncontrollable() {
    let document = paper();
    assert_eq!(
        (failing(&document), document.problems.len()),
        (String::new(), 0)
    );
    let outcome = controllable(&document);
    assert_eq!(outcome.verdict, Verdict::Violated);
    let (origins, blamed) = (&document.model.source_map.origins, &outcome.elements);
    let (first, whole) = (origins[&blamed[0]], origins["while"]);
    assert!(
        blamed.contains(&"while".to_owned())
            && whole.first <= first.first
            && first.last <= whole.last,
        "{outcome:?}"
    );
}

#[test]
fn our_variant_that_awaits_acknowledgements_is_controllable() {
    let document = example(&["shipping-acknowledged.bpel", "shipping.wsdl"]);
    assert_eq!(
        (failing(&document), controllable(&document).verdict),
        (String::new(), Verdict::Holds)
    );
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_csp_and_z_of_the_papers_service_have_the_parts_that_the_paper_describes() {
    let document = paper();
    let (csp, z) = (
        document.exporter().csp().unwrap(),
        document.exporter().z(Notation::Unicode).unwrap(),
    );
    let csp = csp.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "channel customer_shippingRequest_in 0; channel customer_shippingNotice_out 0;",
        r"shippingService\(\) = customer_shippingRequest_in\?x -> \(if\d+\(\) \|\|\| shippingService\(\)\)",
        r"shipRequest_shipComplete -> [^;]*customer_shippingNotice_out!0 -> Skip <> not_shipRequest_shipComplete",
        r"while\d+\(\) = itemsShipped_lt\w* -> change_\w*itemsCount -> customer_shippingNotice_out!0 [^;]*-> while\d+\(\) <> not_",
        r"var count = 1;.* customer\(\) = \[count > 0\]",
        r"System\(\) = .*shippingService\(\).* \|\|\| customer\(\);.*#assert System\(\) deadlockfree;",
    ] {
        assert!(
            regex_lite::Regex::new(part).unwrap().is_match(&csp),
            "{part}\n{csp}"
        );
    }
    let z = z
        .replace(['─', '┌', '│', '└'], "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    for part in [
        "[shipOrder, shipNotice, WebService]",
        "shippingRequestMsg shipOrder : shipOrder",
        "shippingNoticeMsg shipNotice : shipNotice",
        "shippingServicePT ws : WebService shippingRequest ΔshippingServicePT input? : shippingRequestMsg",
        "shippingServiceCustomerPT ws : WebService shippingNotice ΔshippingServiceCustomerPT input? : shippingNoticeMsg",
        "itemCountType == 1 ‥ 50",
        "Boolean ::= False | True",
        "shipOrderID == ℤ shipComplete == Boolean itemsTotal == itemCountType itemsCount == itemCountType",
        "shipOrderID_shipOrder : shippingRequestMsg → shipOrderID shipOrderID_shipNotice : shippingNoticeMsg → shipOrderID",
    ] {
        assert!(z.contains(part), "{part}\n{z}");
    }
    assert_eq!(z.matches('→').count(), 6);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_coffee_machine_serves_the_customers_who_pay_first() {
    let folder = corpus("bpel/bpel2owfn");
    let gets_stuck = |customer| {
        failing(&open_paths(
            &["coffee.bpel", customer].map(|it| folder.join(it)),
        ))
        .contains("completes")
    };
    assert_eq!(
        ["customer1.bpel", "customer2.bpel", "customer3.bpel"].map(gets_stuck),
        [false, false, true]
    );
}
