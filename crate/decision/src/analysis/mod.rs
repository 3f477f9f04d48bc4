//! Gaps, overlaps, and rules that never hit.
//!
//! Each rule is a set of cases, and each question asks whether some case lies inside certain sets
//! and outside others. The decisions whose outputs a table reads add a set each, which ties those
//! outputs to their own inputs.

mod candidates;
mod collect;
mod encoding;
mod gaps;
mod overlaps;
mod search;
mod unused;

pub use candidates::Candidates;

use crate::{Definitions, Finding, Kind, Severity, Table};
use encoding::Encoding;
use faultline_base::text::{listed, quoted};
use faultline_expression::Variables;
use faultline_expression::classes::{Case, Class, OperandId, OperandKind, TooComplex};
use search::Search;

/// Each table may take this many steps for each pair of its rules, and some to start with.
const STEPS_PER_PAIR: usize = 4;
const STEPS_PER_TABLE: usize = 200_000;
/// The tables of a file that need more share these, which take about a second.
const SHARED_STEPS: usize = 100_000_000;

type Checked<T = ()> = Result<T, TooComplex>;

impl Definitions {
    /// The flaws of the file and the faults of its tables, by line.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = self.flaws.clone();
        let mut shared_steps = SHARED_STEPS;
        for (index, table) in self.tables.iter().enumerate() {
            if table.hit_policy.is_none() {
                continue;
            }
            let checked = Checker::new(self, index, shared_steps).and_then(|mut checker| {
                let checked = checker.run();
                shared_steps = shared_steps.min(checker.search.steps_left);
                findings.append(&mut checker.findings);
                checked
            });
            if checked.is_err() {
                let name = quoted(&self.decisions[table.decision].name);
                let message = format!(
                    "The rules of {name} combine in too many ways to be checked in full. Split the table."
                );
                findings.push(Finding {
                    severity: Severity::Note,
                    table: Some(index),
                    ..Finding::error(Kind::Unchecked, table.decision, table.line, message)
                });
            }
        }
        findings.sort_by_key(|finding| finding.line);
        findings
    }
}

pub(crate) struct Reach {
    pub can_hit: Vec<bool>,
    /// Whether some input that the table is meant for may match no rule.
    pub may_miss: bool,
}

/// Where a limit is reached, everything may happen.
pub(crate) fn reach(definitions: &Definitions, table: usize) -> Reach {
    let shared_steps = SHARED_STEPS / definitions.tables.len();
    let known = Checker::new(definitions, table, shared_steps).and_then(|mut checker| {
        let mut can_hit = vec![true; checker.table.rules.len()];
        for (row, cause) in checker.unused_rules()? {
            can_hit[row] = !cause.is_certain();
        }
        let Encoding { space, rules, .. } = &checker.encoding;
        let sure = Vec::from_iter(rules.iter().map(|rule| rule.exact));
        let missed = checker
            .search
            .find(space, &checker.encoding.expected(), &sure);
        Ok(Reach {
            can_hit,
            may_miss: missed != Ok(None),
        })
    });
    known.unwrap_or_else(|TooComplex| Reach {
        can_hit: vec![true; definitions.tables[table].rules.len()],
        may_miss: true,
    })
}

struct Checker<'a> {
    definitions: &'a Definitions,
    index: usize,
    table: &'a Table,
    encoding: Encoding<'a>,
    search: Search,
    findings: Vec<Finding>,
}

impl<'a> Checker<'a> {
    fn new(definitions: &'a Definitions, index: usize, shared_steps: usize) -> Checked<Self> {
        let table = &definitions.tables[index];
        let own_steps = STEPS_PER_TABLE + STEPS_PER_PAIR * table.rules.len().pow(2);
        Ok(Self {
            definitions,
            index,
            table,
            encoding: Encoding::new(definitions, index)?,
            search: Search::new(own_steps + shared_steps),
            findings: Vec::new(),
        })
    }

    fn run(&mut self) -> Checked {
        self.report_overlaps()?;
        self.report_unused_rules()?;
        self.report_gaps()
    }

    fn name(&self) -> String {
        quoted(&self.definitions.decisions[self.table.decision].name)
    }

    /// It stands at the first of the rules, or else at the table.
    fn finding(&self, kind: Kind, rules: Vec<usize>, message: String) -> Finding {
        let first = rules.first().map(|&row| &self.table.rules[row]);
        let line = first.map_or(self.table.line, |rule| rule.line);
        Finding {
            table: Some(self.index),
            rules,
            ..Finding::error(kind, self.table.decision, line, message)
        }
    }

    /// The values from outside in a case.
    fn example(&self, case: &Case) -> Variables {
        let encoding = &self.encoding;
        let outside = case.iter().filter(|(id, _)| encoding.is_outside_path(*id));
        let named = |&(id, class): &(OperandId, usize)| {
            (
                encoding.space.operand(id).name.clone(),
                encoding.value(id, class),
            )
        };
        outside.map(named).collect()
    }

    /// `amount = 1000 and vip = true`, of the operands that are shown.
    fn describe(&self, case: &Case, shown: &[OperandId]) -> String {
        let part = |&(id, class): &(OperandId, usize)| {
            let operand = self.encoding.space.operand(id);
            match operand.classes[class] {
                _ if operand.kind == OperandKind::Order => operand.describe_example(class),
                Class::OtherText(_) => operand.describe_example(class),
                _ => format!("{} = {}", operand.name, self.encoding.value(id, class)),
            }
        };
        let parts = case.iter().filter(|(id, _)| shown.contains(id)).map(part);
        Vec::from_iter(parts).join(" and ")
    }
}

/// "rule 3", or "rules 1, 2 and 5".
fn rules_in_words(rows: &[usize]) -> String {
    let numbers = listed(rows.iter().map(|row| (row + 1).to_string()), "and");
    format!("rule{} {numbers}", if rows.len() == 1 { "" } else { "s" })
}
