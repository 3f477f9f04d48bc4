//! What the fuzz targets do with their input. `docs/architecture.md` says how to run them.
//!
//! Any input may be refused, and none may panic. Each function returns the stages that gave a
//! result, so that a test can tell how deep an input got.

use faultline_api::adapter::Adaptation;
use faultline_api::export::Notation;
use faultline_api::scenarios::read_scenarios;
use faultline_api::service::{Artifact, ArtifactFormat, Requirements, ServiceQuery};
use faultline_api::{Budget, Document, Options, Source};
use faultline_expression::classes::Classifier;
use faultline_expression::{Language, Script, Variables, evaluate, parse, statements};
use std::cell::Cell;

/// A limit on work, since one on time would keep a failure from repeating.
const MAX_PROGRESS_REPORTS: u32 = 20;
const MAX_BYTES: usize = 32 << 20;
const LANGUAGES: [Language; 6] = [
    Language::Informal,
    Language::Feel,
    Language::El,
    Language::Script(Script::Groovy),
    Language::Script(Script::JavaScript),
    Language::Script(Script::Python),
];

/// The names of the stages that gave a result.
#[derive(Default)]
pub struct Stages(pub Vec<&'static str>);

impl Stages {
    fn note(&mut self, stage: &'static str, has_result: bool) {
        if has_result {
            self.0.push(stage);
        }
    }
}

/// The files of a model of any kind, with a zero byte between them.
pub fn model(bytes: &[u8]) -> Stages {
    let mut stages = Stages::default();
    let Some(document) = open(bytes) else {
        return stages;
    };
    check_and_fix(&briefly(&document), &mut stages);
    color(&briefly(&document), None, &mut stages);
    if let Some(rule) = order_rule(&document) {
        color(&briefly(&document), Some(&rule), &mut stages);
    }
    serve(&briefly(&document), &mut stages);
    document.editor().data_overview();
    stages.note("drawing", document.exporter().drawing(0).is_ok());
    stages.note("z", document.exporter().z(Notation::Unicode).is_ok());
    stages
}

fn check_and_fix(document: &Document, stages: &mut Stages) {
    let Ok(report) = document.checks().all(None) else {
        return;
    };
    stages.note("findings", !report.findings.is_empty());
    stages.note("fixes", !document.editor().fixes(&report).is_empty());
}

/// Never the model's first activity and later its last.
fn order_rule(document: &Document) -> Option<String> {
    let elements = document.net.elements.iter();
    let mut activities = elements.filter(|element| element.kind.is_activity());
    let first = &activities.next()?.id;
    let last = &activities.next_back()?.id;
    Some(format!(r#"[true* . "{first}" . true* . "{last}"] false"#))
}

fn color(document: &Document, rule: Option<&str>, stages: &mut Stages) {
    let Ok(mut colors) = document.colors(rule) else {
        return;
    };
    let report = colors.report();
    stages.note("colors", report.unknown.is_none());
    stages.note("painting", colors.painted(0).is_ok());
    stages.note("state graph", colors.lts_view(&[]).is_ok());
    if !report.matches {
        stages.note("unfolding", colors.unfolded().is_ok());
    }
}

fn serve(document: &Document, stages: &mut Stages) {
    let Ok(mut study) = document.service(&ServiceQuery::default()) else {
        return;
    };
    study.report();
    for (stage, artifact, format) in [
        ("guideline", Artifact::Guideline, ArtifactFormat::Fiona),
        ("public view", Artifact::PublicView, ArtifactFormat::Owfn),
        ("partner", Artifact::SmallPartner, ArtifactFormat::Bpmn),
    ] {
        stages.note(stage, study.write(artifact, format).is_ok());
    }
}

/// A condition, or a rule in any of the four languages.
pub fn rule(text: &str) -> Stages {
    let mut stages = Stages::default();
    for language in LANGUAGES {
        condition(text, language, &mut stages);
    }
    MEDICINE_RECORDS.with(|document| {
        document.rules().reading(text);
        stages.note("rule", document.rules().read(text).is_ok());
    });
    stages
}

fn condition(text: &str, language: Language, stages: &mut Stages) {
    statements(text, language);
    let Ok(expression) = parse(faultline_expression::Source { language, text }) else {
        return;
    };
    _ = evaluate(&expression, language, &Variables::new());
    let mut classifier = Classifier::default();
    classifier.condition(&expression, language);
    stages.note("condition", classifier.finish().is_ok());
}

/// A scenario file.
pub fn scenario(bytes: &[u8]) -> Stages {
    let mut stages = Stages::default();
    for scenario in read_scenarios(bytes).unwrap_or_default() {
        _ = MEDICINE_RECORDS.with(briefly).scenarios().replay(&scenario);
        stages.note("replay", true);
    }
    stages
}

/// The message rules of an adapter.
pub fn adapter(rules: &str) -> Stages {
    let mut stages = Stages::default();
    WEB_SHOP.with(|[customer, shop]| {
        let customer = briefly(customer);
        let adaptation = Adaptation::new(&customer, &[shop], rules, Requirements::default());
        stages.note(
            "adapter",
            adaptation.is_ok_and(|found| found.adapter().is_some()),
        );
    });
    stages
}

thread_local! {
    /// A model with pools, variables and conditions.
    static MEDICINE_RECORDS: Document =
        example(include_bytes!("../../../www/examples/medicine-records.bpmn"));
    static WEB_SHOP: [Document; 2] = [
        example(include_bytes!("../../../www/examples/web-shop/customer.owfn")),
        example(include_bytes!("../../../www/examples/web-shop/shop.owfn")),
    ];
}

fn example(bytes: &[u8]) -> Document {
    open(bytes).expect("the examples are valid")
}

fn open(bytes: &[u8]) -> Option<Document> {
    let source = |bytes: &[u8]| Source {
        name: "input".to_owned(),
        bytes: bytes.to_vec(),
    };
    let sources = Vec::from_iter(bytes.split(|&byte| byte == 0).map(source));
    Document::open(&sources, Options::default(), &small_budget()).ok()
}

/// The document with a budget of its own, so that one stage cannot starve the next.
fn briefly(document: &Document) -> Document {
    document.with_budget(&small_budget())
}

fn small_budget() -> Budget {
    let reports = Cell::new(0);
    let mut budget = Budget::new(move |_| {
        reports.set(reports.get() + 1);
        reports.get() <= MAX_PROGRESS_REPORTS
    });
    budget.bytes = MAX_BYTES;
    budget
}
