//! Rules that never hit, and why. Rules with the same cause are one finding.

use super::{Checked, Checker, rules_in_words};
use crate::{Finding, Kind, Severity};
use faultline_base::text::{capitalized, listed, quoted};
use faultline_expression::classes::{Case, Cases};

/// The rules of further causes share one finding.
const MAX_CAUSES: usize = 5;
/// Of the rules that together shadow one, this many are looked for.
const MAX_SHADOWING: usize = 20;

#[derive(Clone, PartialEq)]
pub enum Cause {
    /// Nothing passes the test in this column, or the tests contradict each other.
    Empty(Option<usize>),
    /// These decisions never give what it needs.
    NeverGiven(Vec<usize>),
    /// These rules come first. There may be more of them than [`MAX_SHADOWING`].
    Shadowed(Vec<usize>),
    NotAllowed,
    OnlyNull,
}

impl Cause {
    /// Whether the rule cannot hit even if an input is null or is not allowed.
    pub fn is_certain(&self) -> bool {
        !matches!(self, Self::NotAllowed | Self::OnlyNull)
    }
}

impl Checker<'_> {
    /// By precedence.
    pub(super) fn unused_rules(&mut self) -> Checked<Vec<(usize, Cause)>> {
        let groups = self.table.precedence();
        let groups = groups.unwrap_or_else(|| vec![(0..self.table.rules.len()).collect()]);
        let mut unused = Vec::new();
        let mut preceding = Vec::new();
        for group in groups {
            let mut used = Vec::new();
            for row in group {
                let cause = self.cause(row, &preceding)?;
                if !cause.as_ref().is_some_and(Cause::is_certain) {
                    used.push(row);
                }
                unused.extend(cause.map(|cause| (row, cause)));
            }
            preceding.extend(used);
        }
        Ok(unused)
    }

    /// A case of the rule within these sets that none of the rivals takes.
    fn free_case(
        &mut self,
        row: usize,
        within: &[Cases],
        rivals: &[usize],
    ) -> Checked<Option<Case>> {
        let rules = &self.encoding.rules;
        let inside = [&[rules[row].may], within].concat();
        let taken = Vec::from_iter(rivals.iter().map(|&rival| rules[rival].must));
        self.search.find(&self.encoding.space, &inside, &taken)
    }

    fn cause(&mut self, row: usize, preceding: &[usize]) -> Checked<Option<Cause>> {
        let rule = &self.encoding.rules[row];
        if rule.may.is_empty() {
            return Ok(Some(Cause::Empty(rule.empty_test)));
        }
        for (giver, gives) in self.encoding.given.clone() {
            if self.free_case(row, &[gives], &[])?.is_none() {
                return Ok(Some(Cause::NeverGiven(vec![giver])));
            }
        }
        let (space, rules) = (&self.encoding.space, &self.encoding.rules);
        let (rule, mut rivals) = (&rules[row], Vec::new());
        for &earlier in preceding {
            let rival = &rules[earlier];
            if self.search.meet(&space.sets, rule.may, rival.must)? {
                if self.search.is_subset(&space.sets, rule.may, rival.must)? {
                    return Ok(Some(Cause::Shadowed(vec![earlier])));
                }
                rivals.push(earlier);
            }
            if rival.exact == rule.exact
                && self.table.rules[row].has_tests_of(&self.table.rules[earlier])
            {
                return Ok(Some(Cause::Shadowed(vec![earlier])));
            }
        }
        let expected = self.encoding.expected();
        if self.free_case(row, &expected, &rivals)?.is_some() {
            return Ok(None);
        }
        let possible = self.encoding.possible();
        if self.free_case(row, &possible, &[])?.is_none() {
            let givers = self.encoding.given.iter().map(|&(giver, _)| giver);
            return Ok(Some(Cause::NeverGiven(givers.collect())));
        }
        if self.free_case(row, &possible, &rivals)?.is_none() {
            return Ok(Some(Cause::Shadowed(self.shadowing(row, &rivals)?)));
        }
        // A last rule for everything else is there for just the inputs that nobody expects.
        if self.table.rules[row].catches_all() {
            return Ok(None);
        }
        let present = [&possible[..], &[self.encoding.present]].concat();
        Ok(Some(match self.free_case(row, &present, &rivals)? {
            Some(_) => Cause::NotAllowed,
            None => Cause::OnlyNull,
        }))
    }

    /// Some of the rivals that leave the rule nothing: one alone, if it does.
    fn shadowing(&mut self, row: usize, rivals: &[usize]) -> Checked<Vec<usize>> {
        let possible = self.encoding.possible();
        for &rival in rivals {
            if self.free_case(row, &possible, &[rival])?.is_none() {
                return Ok(vec![rival]);
            }
        }
        let mut needed = Vec::new();
        while needed.len() < MAX_SHADOWING
            && let Some(case) = self.free_case(row, &possible, &needed)?
        {
            let class_of = |wanted| {
                let chosen = case.iter().find(|&&(operand, _)| operand == wanted);
                chosen.map_or(0, |&(_, class)| class)
            };
            let (sets, rules) = (&self.encoding.space.sets, &self.encoding.rules);
            match rivals
                .iter()
                .find(|&&rival| sets.contains(rules[rival].must, &class_of))
            {
                Some(&rival) => needed.push(rival),
                None => break,
            }
        }
        needed.sort_unstable();
        Ok(needed)
    }

    pub(super) fn report_unused_rules(&mut self) -> Checked {
        let mut groups: Vec<(Cause, Vec<usize>)> = Vec::new();
        let mut rest = Vec::new();
        let mut unused = self.unused_rules()?;
        unused.sort_by_cached_key(|(row, cause)| (self.severity(cause, &[*row]), *row));
        for (row, cause) in unused {
            match groups.iter().position(|(own, _)| *own == cause) {
                Some(group) => groups[group].1.push(row),
                None if groups.len() < MAX_CAUSES => groups.push((cause, vec![row])),
                None => rest.push((self.severity(&cause, &[row]), row)),
            }
        }
        for (cause, mut rows) in groups {
            rows.sort_unstable();
            let finding = self.unused_finding(&cause, rows)?;
            self.findings.push(finding);
        }
        if let Some(&(severity, _)) = rest.first() {
            let mut rows = Vec::from_iter(rest.into_iter().map(|(_, row)| row));
            rows.sort_unstable();
            let message = format!("{} either.", self.never_hit(&rows));
            self.findings.push(Finding {
                severity,
                ..self.finding(Kind::RuleNeverHit, rows, message)
            });
        }
        Ok(())
    }

    /// A rule that gives way to others with its own outputs changes no result.
    fn severity(&self, cause: &Cause, rows: &[usize]) -> Severity {
        let outputs = |row: usize| {
            self.table.rules[row]
                .results
                .iter()
                .map(|entry| &entry.expression)
        };
        let is_harmless = match cause {
            Cause::Shadowed(rivals) => {
                rivals.len() < MAX_SHADOWING
                    && rivals
                        .iter()
                        .chain(rows)
                        .all(|&row| outputs(row).eq(outputs(rows[0])))
            }
            _ => !cause.is_certain(),
        };
        if is_harmless {
            Severity::Warning
        } else {
            Severity::Error
        }
    }

    fn never_hit(&self, rows: &[usize]) -> String {
        let verb = if rows.len() == 1 { "hits" } else { "hit" };
        format!(
            "{} of {} never {verb}",
            capitalized(&rules_in_words(rows)),
            self.name()
        )
    }

    fn unused_finding(&mut self, cause: &Cause, rows: Vec<usize>) -> Checked<Finding> {
        let row = rows[0];
        let mut column = None;
        let mut example = Vec::new();
        let shown = self
            .encoding
            .space
            .sets
            .operands(self.encoding.rules[row].may);
        let reason = match cause {
            Cause::Empty(Some(index)) => {
                column = Some(*index);
                let label = quoted(&self.table.inputs[*index].label);
                let text = &self.table.rules[row].tests[*index].text;
                format!(": no value of {label} passes the test `{text}`")
            }
            Cause::Empty(None) => ": the tests contradict each other".to_owned(),
            Cause::NeverGiven(givers) => {
                let names = givers
                    .iter()
                    .map(|&giver| &self.definitions.decisions[giver].name);
                let names = listed(names.map(|name| quoted(name)), "and");
                let case = self.free_case(row, &[], &[])?.unwrap_or_default();
                let verb = if givers.len() == 1 { "rules" } else { "rule" };
                format!(": {names} {verb} out that {}", self.describe(&case, &shown))
            }
            Cause::Shadowed(rivals) => {
                let case = match self.free_case(row, &self.encoding.expected(), &[])? {
                    None => self.free_case(row, &self.encoding.possible(), &[])?,
                    expected => expected,
                };
                let case = case.unwrap_or_default();
                example = self.example(&case);
                let others = if rivals.len() == MAX_SHADOWING {
                    " and others"
                } else {
                    ""
                };
                let verb = if rivals.len() == 1 { "comes" } else { "come" };
                let instance = match &*self.describe(&case, &shown) {
                    "" => String::new(),
                    values => format!(", as when {values}"),
                };
                format!(
                    ": {}{others} always {verb} first{instance}",
                    rules_in_words(rivals)
                )
            }
            Cause::NotAllowed => " for the types and values that the inputs allow".to_owned(),
            Cause::OnlyNull => " unless an input is null".to_owned(),
        };
        let message = format!("{}{reason}.", self.never_hit(&rows));
        Ok(Finding {
            severity: self.severity(cause, &rows),
            column,
            example,
            ..self.finding(Kind::RuleNeverHit, rows, message)
        })
    }
}
