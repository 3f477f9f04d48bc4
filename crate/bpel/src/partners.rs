//! Finds the partner links by which the processes that are opened together talk to each other.

use super::draw::Bindings;
use super::lower::StartedBy;
use super::tree::{Activity, Call, Fault, Kind, Process};

fn calls(process: &Process) -> impl Iterator<Item = &Call> {
    process
        .activities
        .iter()
        .filter(|activity| !matches!(activity.kind, Kind::Reply { .. }))
        .filter_map(Activity::call)
}

/// A partner link has one other end: the first that offers an operation that it calls, or calls one
/// that it offers.
pub fn bind(processes: &[Process]) -> Bindings {
    let mut bindings = Bindings::default();
    for (first, one) in processes.iter().enumerate() {
        for (second, other) in processes.iter().enumerate().skip(first + 1) {
            for (own, its) in
                calls(one).flat_map(|own| calls(other).map(move |its| (&own.port, &its.port)))
            {
                let ends = [(first, own.partner.clone()), (second, its.partner.clone())];
                if own.meets(its) && ends.iter().all(|end| !bindings.contains_key(end)) {
                    bindings.extend([
                        (ends[0].clone(), ends[1].clone()),
                        (ends[1].clone(), ends[0].clone()),
                    ]);
                }
            }
        }
    }
    bindings
}

/// Lets each `invoke` expect the faults that its partner replies with, also where no WSDL declares
/// them.
pub fn share_faults(processes: &mut [Process], bindings: &Bindings) {
    for ((caller, link), (callee, its_link)) in bindings {
        let replies =
            processes[*callee]
                .activities
                .iter()
                .filter_map(|activity| match &activity.kind {
                    Kind::Reply {
                        call,
                        fault: Some(fault),
                    } if call.port.partner == *its_link => {
                        Some((call.port.operation.clone(), fault.clone()))
                    }
                    _ => None,
                });
        for (operation, fault) in replies.collect::<Vec<(String, Fault)>>() {
            for activity in &mut processes[*caller].activities {
                if let Kind::Invoke(Call { port, faults, .. }) = &mut activity.kind
                    && (&port.partner, &port.operation) == (link, &operation)
                    && faults
                        .iter()
                        .flatten()
                        .all(|known| known.label() != fault.label())
                {
                    faults.get_or_insert_default().push(fault.clone());
                }
            }
        }
    }
}

pub fn started_by(index: usize, process: &Process, bindings: &Bindings) -> StartedBy {
    let starts = process
        .activities
        .iter()
        .filter(|activity| activity.is_start());
    let calls = Vec::from_iter(starts.filter_map(Activity::call));
    let is_bound = |call: &&Call| bindings.contains_key(&(index, call.port.partner.clone()));
    if !calls.is_empty() && calls.iter().all(is_bound) {
        StartedBy::Partners
    } else {
        StartedBy::Environment
    }
}
