//! Outside files with known verdicts.

use crate::*;
use faultline_api::compare::Criteria;
use faultline_models::{corpus, files_in, rows};
use std::path::Path;

fn open_file(path: &Path) -> faultline_base::Result<Document> {
    Document::open(
        &[Source {
            name: "model.bpmn".to_owned(),
            bytes: std::fs::read(path).unwrap(),
        }],
        Options::default(),
        &Default::default(),
    )
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_choreography_gets_its_expected_verdicts_and_a_repair_or_a_reason() {
    let folder = corpus("choreographies");
    let mut malformed = 0;
    for row in rows(&folder.join("expected.tsv")) {
        let document = match open_file(&folder.join(&row[0])) {
            Ok(document) => document,
            Err(error) => {
                assert!(error.position.is_some() && row[1].is_empty(), "{}", row[0]);
                malformed += 1;
                continue;
            }
        };
        let checks = realize(&document);
        for (name, expected) in [("sync", &row[1]), ("async", &row[2])] {
            let verdict = format!("{:?}", checks[name].outcome.verdict).to_lowercase();
            assert!(
                verdict != "unknown" && (expected.is_empty() || verdict == *expected),
                "{name} of {}",
                row[0]
            );
        }
        match document
            .choreography(&ChoreographyQuery::default())
            .and_then(|study| study.repair())
            .unwrap()
        {
            Ok(repair) => assert_eq!(
                repair.checks["async"].outcome.verdict,
                Verdict::Holds,
                "{}",
                row[0]
            ),
            Err(failure) => assert!(
                failure.message.contains("different "),
                "{}: {}",
                row[0],
                failure.message
            ),
        }
    }
    assert_eq!(malformed, 2);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn online_shopping_is_not_synchronizable_for_the_published_reason() {
    let file = corpus("choreographies/verchor/online_shopping_v1.bpmn");
    assert_eq!(
        realize(&open_file(&file).unwrap())["synchronizable"].events,
        ["Provider_Client_purchaseCancelled"]
    );
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn each_vbpmn_process_compares_with_the_next_by_a_run_that_replays() {
    let folder = corpus("vbpmn");
    let documents: Vec<Document> = files_in(&folder, "bpmn")
        .iter()
        .map(|file| open_file(file).unwrap())
        .collect();
    for pair in documents.windows(2) {
        let found =
            faultline_api::compare::compare(&pair[0], &pair[1], &Criteria::default()).unwrap();
        let net = &pair[found.side.map_or(0, |side| side as usize)].net;
        assert!(
            found.outcome.verdict != Verdict::Unknown
                && net.run(&net.initial, &found.outcome.steps).is_some()
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_peers_of_every_choreography_and_of_its_repair_are_as_judged() {
    let folder = corpus("choreographies");
    for row in rows(&folder.join("expected.tsv")) {
        let Ok(document) = open_file(&folder.join(&row[0])) else {
            continue;
        };
        peers::assert_peers_are_as_judged(&document, &row[0]);
        if let Ok(repair) = document
            .choreography(&ChoreographyQuery::default())
            .and_then(|study| study.repair())
            .unwrap()
        {
            peers::assert_peers_are_as_judged(
                &open_text(&repair.xml),
                &format!("{}, repaired", row[0]),
            );
        }
    }
}
