//! Versions that allow any number of instances or repeats, and so have endlessly many states.
//!
//! They are compared under a small bound. A run under a bound is a run, so a sequence that one
//! version has there is real. That the other lacks it needs a cutoff: where replicas are
//! independent, those that do nothing in the sequence can be left out, but for one that ends their
//! scope. Agreement under a bound proves nothing.

use super::{Alphabet, Comparison, Criteria, Mode, ValuedPair, Version, Words, compare_versions};
use crate::{Document, Options};
use faultline_base::Result;
use faultline_bpmn::compile::MAX_COUNT;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::equivalence::{Action, LabelledNet, are_identical};
use faultline_check::net::{Coupling, Replication, Step};

const FIRST_BOUND: u32 = 2;

/// `None` if the versions themselves can be compared.
pub(super) fn compare_bounded(
    versions: &[Version; 2],
    criteria: &Criteria,
    mode: Mode,
    budget: &Budget,
) -> Result<Option<Comparison>> {
    let exact = Alphabet::new(versions, criteria)?;
    let documents = versions.each_ref().map(|version| version.document);
    let is_open = |subject| has_open_count(subject, mode);
    if !exact.subjects.iter().any(is_open)
        || are_identical(&exact.subjects)
            && ValuedPair::of(versions, &exact).is_none_or(|pair| pair.is_identical())
        || !documents.into_iter().all(Document::is_runnable)
    {
        return Ok(None);
    }
    let mut bound = FIRST_BOUND;
    let told = Comparison::agreeing(versions, &exact, mode, &Words::VERSIONS);
    let doubt = loop {
        let under = |document: &Document| {
            let Options {
                instances, repeats, ..
            } = document.options;
            document.under(Options {
                instances: instances.or(Some(bound)),
                repeats: repeats.or(Some(bound)),
                ..document.options
            })
        };
        let bounded = [under(documents[0])?, under(documents[1])?];
        let (found, difference) = compare_versions(
            &bounded.each_ref().map(Version::of),
            criteria,
            mode,
            &Words::VERSIONS,
            budget,
        )?;
        let reach = format!("with up to {bound} instances and repeats");
        let Some(difference) = difference.filter(|_| found.outcome.verdict == Verdict::Violated)
        else {
            if found.outcome.verdict == Verdict::Unknown {
                return Ok(Some(Comparison {
                    outcome: found.outcome,
                    ..told
                }));
            }
            break format!("No difference was found {reach}, and there can be more.");
        };
        let side = difference.side;
        let trace = found
            .actions
            .iter()
            .filter_map(|name| exact.names.iter().position(|known| known == name));
        let trace = Vec::from_iter(trace.map(|action| action as Action));
        let needed =
            cutoff(&exact.subjects[1 - side], &trace).filter(|_| difference.offers.is_none());
        match (
            needed,
            same_run(&bounded[side], &found.outcome.steps, documents[side]),
        ) {
            (Some(needed), Some(steps)) if needed <= bound => {
                let outcome = Outcome {
                    steps,
                    ..found.outcome
                };
                return Ok(Some(Comparison {
                    outcome,
                    side: found.side,
                    actions: found.actions,
                    ..told
                }));
            }
            (Some(needed), _) if needed > bound && needed <= MAX_COUNT => bound = needed,
            _ => {
                break format!(
                    "The two differ {reach}, but may not with more. {}",
                    found.outcome.message
                );
            }
        }
    };
    let message = format!("{doubt} Set instances and repeats to compare them under that bound.");
    Ok(Some(Comparison {
        outcome: Outcome::new(Verdict::Unknown, message),
        ..told
    }))
}

/// Whether it has endlessly many replicas that matter to a comparison in this mode.
fn has_open_count(subject: &LabelledNet, mode: Mode) -> bool {
    let seen = subject.seen();
    // A comparison of sequences thins these out by itself.
    let is_idle = |replication: &Replication| {
        !mode.is_branching()
            && replication.coupling == Coupling::Independent
            && !replication
                .region
                .iter()
                .any(|element| seen.contains(element))
    };
    let mut replications = subject.net.replications.iter();
    replications.any(|replication| replication.is_endless() && !is_idle(replication))
}

/// A bound under which the subject has this sequence, if it has it at all.
fn cutoff(LabelledNet { net, actions }: &LabelledNet, trace: &[Action]) -> Option<u32> {
    if trace
        .iter()
        .any(|&action| !actions.iter().any(|shown| *shown == Some(action)))
    {
        return Some(0);
    }
    let is_replicated = |action: &&Action| {
        let mut showing = net
            .transitions
            .iter()
            .zip(actions)
            .filter(|(_, shown)| **shown == Some(**action));
        showing.any(|(transition, _)| {
            net.replications
                .iter()
                .any(|replication| replication.region.contains(&transition.label.element))
        })
    };
    let are_independent = net
        .replications
        .iter()
        .all(|replication| replication.coupling == Coupling::Independent);
    are_independent.then(|| trace.iter().filter(is_replicated).count() as u32 + 1)
}

/// The steps of one document as those of another, which has the same files under other options.
fn same_run(from: &Document, steps: &[Step], to: &Document) -> Option<Vec<Step>> {
    let executor = from.executor();
    let recorded = executor.start().record_all(steps).ok()?;
    Some(to.executor().retrace(&recorded).steps).filter(|run| run.len() == steps.len())
}
