//! Two versions of a process that has conditions.

mod conditions;
mod twin;

use faultline_api::compare::{Criteria, Mode};
use faultline_api::{Document, Options, Source};
use faultline_check::analysis::Outcome;
use faultline_models::Deployable;

fn open(model: &Deployable) -> Document {
    let source = Source {
        name: "model.bpmn".to_owned(),
        bytes: model.0.clone().into(),
    };
    Document::open(&[source], Options::default(), &Default::default()).unwrap()
}

fn compare_by(old: &Deployable, new: &Deployable, criteria: &Criteria) -> Outcome {
    let comparison = faultline_api::compare::compare(&open(old), &open(new), criteria);
    comparison.unwrap().outcome
}

fn compare(old: &Deployable, new: &Deployable, mode: Mode) -> Outcome {
    let criteria = Criteria {
        mode: Some(mode),
        ..Criteria::default()
    };
    compare_by(old, new, &criteria)
}
