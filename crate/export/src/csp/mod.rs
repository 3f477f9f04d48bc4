//! CSP# for PAT. A BPEL process is written from its plan, a BPMN process from its blocks if it has
//! those, and anything else from its net.

mod blocks;
mod names;
mod net;
mod plan;
mod term;
mod variables;

pub use blocks::from_blocks;
pub use net::from_net;
pub use plan::from_plan;

use crate::c_like::comment;
use names::Names;
use term::Term;

/// A file under construction.
struct Script {
    names: Names,
    declarations: Vec<String>,
    /// Each with its place among the others.
    definitions: Vec<(u32, String)>,
}

impl Script {
    fn new() -> Self {
        Self {
            names: Names::new(),
            declarations: Vec::new(),
            definitions: Vec::new(),
        }
    }

    fn define(&mut self, rank: u32, name: &str, term: &Term) {
        self.definitions.push((rank, term.definition(name)));
    }

    /// `done` is the condition under which the system has finished.
    fn finish(
        mut self,
        remarks: &[String],
        system: &Term,
        done: &str,
        further: &[String],
    ) -> String {
        self.definitions.reverse();
        self.definitions.sort_by_key(|(rank, _)| *rank);
        let assertions = ["deadlockfree", "reaches done"]
            .into_iter()
            .chain(further.iter().map(String::as_str));
        let sections: [String; 5] = [
            remarks
                .iter()
                .map(|remark| comment(remark) + "\n")
                .collect(),
            self.declarations
                .iter()
                .map(|line| format!("{line}\n"))
                .collect(),
            self.definitions.into_iter().map(|(_, text)| text).collect(),
            system.definition("System()"),
            assertions.fold(format!("#define done {done};\n"), |text, claim| {
                text + &format!("#assert System() {claim};\n")
            }),
        ];
        sections
            .into_iter()
            .filter(|section| !section.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// A variable between two bounds.
fn within(name: &str, low: u32, high: u32) -> String {
    match (low, high) {
        _ if low == high => format!("{name} == {low}"),
        (0, u32::MAX) => "true".to_owned(),
        (_, u32::MAX) => format!("{name} > {}", low - 1),
        (0, _) => format!("{name} <= {high}"),
        _ => format!("({name} >= {low} && {name} <= {high})"),
    }
}

fn negated(condition: &str) -> String {
    match condition.split(' ').collect::<Vec<_>>()[..] {
        [name, "==", value] => format!("{name} != {value}"),
        _ if condition.starts_with('(') => format!("!{condition}"),
        _ => format!("!({condition})"),
    }
}

fn statement(name: &str, op: faultline_check::net::Op) -> Option<String> {
    use faultline_check::net::Op;
    Some(match op {
        Op::Add(1) => format!("{name}++;"),
        Op::Raise(1) => format!("if ({name} == 0) {{{name} = 1;}}"),
        Op::Add(count) => format!("{name} = {name} + {count};"),
        Op::Raise(most) => format!("if ({name} < {most}) {{{name}++;}}"),
        Op::Drop => format!("if ({name} > 0) {{{name}--;}}"),
        Op::Set(value) => format!("{name} = {value};"),
        Op::Feed(_) => return None,
    })
}

/// What a system does last, so that assertions and partners can tell.
fn finishing(script: &mut Script, term: Term) -> Term {
    script.declarations.push("var finished = 0;".to_owned());
    term.then(Term::skip().after_event("", &["finished = 1;".to_owned()]))
}
