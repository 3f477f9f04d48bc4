//! The corpus's small failing cases, and the deployed processes, against their `expected.tsv`.

use crate::*;
use faultline_api::checks::CheckReport;
use faultline_api::findings::{Finding, Severity, distribute};
use faultline_api::input::{Batch, BatchEntry, FileSystem, dependencies};
use faultline_models::{corpus, files_in};
use std::path::{Path, PathBuf};

fn source(path: &Path) -> Source {
    Source {
        name: path.display().to_string(),
        bytes: std::fs::read(path).unwrap(),
    }
}

fn report(document: &Document) -> CheckReport {
    document.checks().all(None).unwrap()
}

/// Each finding as `severity kind`, and each unknown check as `name?`.
fn outline(report: &CheckReport) -> String {
    let findings = report
        .findings
        .iter()
        .filter(|it| it.severity > Severity::Note)
        .map(|it| format!("{:?} {}", it.severity, it.kind));
    let unknown = report
        .checks
        .iter()
        .filter(|(_, it)| it.verdict == Verdict::Unknown)
        .map(|(name, _)| format!("{name}?"));
    Vec::from_iter(findings.chain(unknown)).join(", ")
}

const FINDINGS: [(&str, &str); 24] = [
    ("task-error-masked-hides-deadlock", "Error completes"),
    ("task-error-masked-by-other-error-end", ""),
    ("error-event-subprocess-masked-by-local-error", ""),
    ("error-without-code-catches-all", ""),
    ("escalation-without-code-catches-all", ""),
    ("error-code-expression", ""),
    ("timer-cycle-repeats", "Error rule"),
    ("multi-instance-zero-items", "Error rule"),
    ("cardinality-over-ten-holds", "Error completes"),
    ("instances-bound-deadlock", ""),
    ("completion-condition-wrong-holds", "Error completes"),
    ("completion-condition-false-alarm", ""),
    ("complex-gateway-needs-two", "Error completes"),
    ("complex-gateway-discriminator", ""),
    ("inclusive-join-noninterrupting-boundary", ""),
    ("signal-behind-gateway", ""),
    ("signal-boundary-not-yet-armed", ""),
    (
        "signal-two-tokens-one-event",
        "Error safe, Warning ends-once",
    ),
    ("cancel-from-outside", ""),
    ("adhoc-completion-cancels", "Warning messages-delivered"),
    ("link-across-case", "Error link-unmatched"),
    ("deadlock-masked-by-cancel-handler", "Error end-unreachable"),
    ("blame-innocent-choice", "Error safe"),
    ("blame-order-b-wrong-cause-no-fix", "Error completes"),
];

const RULES: [(&str, &str, Verdict); 7] = [
    (
        "cycle-forever",
        r#""Remind" happens at most 20 times"#,
        Verdict::Violated,
    ),
    (
        "duration-once",
        r#""Remind" happens at most once"#,
        Verdict::Holds,
    ),
    (
        "mi-count",
        r#""Pay" happens at most 2 times"#,
        Verdict::Violated,
    ),
    (
        "mi-count",
        r#""Pay" always eventually happens"#,
        Verdict::Violated,
    ),
    (
        "card20",
        r#""T" happens at most 11 times"#,
        Verdict::Violated,
    ),
    ("card20", r#""T" happens at most 12 times"#, Verdict::Holds),
    (
        "link-across-case",
        r#""Right" always eventually happens"#,
        Verdict::Holds,
    ),
];

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_small_cases_get_their_right_results() {
    let folder = corpus("faults/verdicts");
    let open = |name: &str| {
        Document::open(
            &[source(&folder.join(format!("{name}.bpmn")))],
            Options::default(),
            &Default::default(),
        )
        .unwrap()
    };
    for (name, expected) in FINDINGS {
        assert_eq!(outline(&report(&open(name))), expected, "{name}");
    }
    for (name, rule, expected) in RULES {
        assert_eq!(verdict_on(&open(name), rule), expected, "{name}: {rule}");
    }
    let first = |name| report(&open(name)).findings.remove(0).message;
    assert!(
        first("poll").contains("not sent again")
            && !first("blame-innocent-choice").contains("Innocent")
    );
    let twins = [
        (
            "blame-order-a-right-cause-and-fix",
            "blame-order-b-wrong-cause-no-fix",
        ),
        (
            "trace-not-shortest-5761-states",
            "trace-not-shortest-5761-states-reordered",
        ),
        ("count-var-order-a", "count-var-order-b"),
    ];
    let results = |name| {
        let (document, budget) = (open(name), Budget::default());
        let report = report(&document);
        let fixes = Vec::from_iter(
            document
                .with_budget(&budget)
                .editor()
                .fixes(&report)
                .into_iter()
                .map(|fix| fix.title),
        );
        let told = Vec::from_iter(
            report
                .checks
                .values()
                .map(|it| (it.message.clone(), it.trace.len())),
        );
        (
            told,
            fixes,
            document.with_budget(&budget).states().count().states,
        )
    };
    twins
        .into_iter()
        .for_each(|(one, other)| assert_eq!(results(one), results(other), "{one}"));
}

/// Diagrams import nothing.
struct NoFiles;

impl FileSystem for NoFiles {
    fn read(&self, _: &std::path::Path) -> Option<Vec<u8>> {
        None
    }

    fn list(&self, _: &std::path::Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn identity(&self, _: &std::path::Path) -> Option<PathBuf> {
        None
    }
}

/// The report of each of `checked`, with the other files at hand as on the command line.
fn project(checked: &[PathBuf], others: &[PathBuf]) -> Vec<CheckReport> {
    let files = [checked, others].concat();
    let sources: Vec<Source> = files.iter().map(|path| source(path)).collect();
    let readable = sources.iter().cloned().map(Ok).collect();
    let scan = |_: &[_]| sources.iter().map(dependencies).collect();
    let batch = Batch::new(files.clone(), readable, files.len(), scan);
    let check = |index: usize| match batch
        .open(
            index,
            Options::default().into(),
            &NoFiles,
            &Budget::default(),
        )
        .unwrap()
    {
        BatchEntry::Model(document) => report(&document),
        BatchEntry::ImportedBy(file) => panic!("{file:?} imports a diagram"),
    };
    let mut reports: Vec<CheckReport> = (0..checked.len()).map(check).collect();
    distribute(&mut Vec::from_iter(
        sources
            .iter()
            .zip(&mut reports)
            .map(|(source, it)| (&*source.name, &mut it.findings)),
    ));
    reports
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_deployed_processes_get_their_findings() {
    let folder = corpus("deployed");
    // All of ONAP takes a minute. These are the files named below, and those that share a finding with them.
    let chosen = [
        "HealthCheckBB",
        "ExecuteBuildingBlock",
        "ReceiveWorkflowMessage",
        "WorkflowActionBB",
        "CreateServiceIntentInstance",
        "DoCloudLeasedLineCreate",
        "SDNC",
    ];
    let (mut files, others): (Vec<PathBuf>, Vec<PathBuf>) = files_in(&folder.join("onap"), "bpmn")
        .into_iter()
        .partition(|path| {
            chosen
                .iter()
                .any(|name| path.to_string_lossy().contains(name))
        });
    files.extend(files_in(&folder.join("home-office"), "bpmn"));
    let reports = project(&files, &others);
    let of = |name: &str| {
        &reports[files
            .iter()
            .position(|it| {
                it.ends_with(format!("{name}.bpmn")) && !it.to_string_lossy().contains("/test/")
            })
            .unwrap()]
    };
    for name in [
        "HealthCheckBB",
        "ExecuteBuildingBlock",
        "ReceiveWorkflowMessage",
        "WorkflowActionBB",
    ] {
        assert!(
            of(name)
                .findings
                .iter()
                .all(|it| it.severity < Severity::Error),
            "{name}"
        );
        assert!(
            of(name)
                .checks
                .values()
                .all(|it| it.verdict == Verdict::Holds),
            "{name}"
        );
    }
    let expected = [
        ("ReceiveWorkflowMessage", ""),
        ("MPAM", ""),
        ("CreateServiceIntentInstance", "Error condition-never-taken"),
        ("SDNCAdapterV1", "Warning safe"),
        ("DeActivateSDNCNetworkResource", "Error safe"),
        ("TO_HOME_SEC", "Error safe"),
        ("COMP2_EXGRATIA_QA", "Error no-dead-activities"),
    ];
    expected
        .into_iter()
        .for_each(|(name, findings)| assert_eq!(outline(of(name)), findings, "{name}"));
    let names_timer = |it: &Finding| {
        it.message
            .contains("\"Boundary Event\" starts a second path")
    };
    assert_eq!(
        reports
            .iter()
            .filter(|report| report.findings.iter().any(names_timer))
            .count(),
        1
    );
    let unknown = reports
        .iter()
        .filter(|report| outline(report).contains('?'))
        .count();
    assert_eq!(unknown, 0);
}
