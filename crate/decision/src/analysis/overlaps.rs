//! Rules that match together where the hit policy forbids it.
//!
//! A rule that is too wide overlaps many. So the rule with the most partners is blamed for all its
//! overlaps and taken out, and then the next: the greedy cover of the graph of overlaps.

use super::{Checked, Checker, rules_in_words};
use crate::{Finding, HitPolicy, Kind, Rule, Severity};
use faultline_base::text::{capitalized, counted};
use faultline_expression::Value;
use faultline_expression::classes::Case;

/// Further rules to blame share one finding.
const MAX_BLAMED: usize = 5;

struct Overlap {
    rule: usize,
    /// The example is of the first.
    partners: Vec<usize>,
    case: Case,
    is_certain: bool,
}

fn differ(one: &[Option<Value>], other: &[Option<Value>]) -> bool {
    let mut pairs = one.iter().zip(other);
    pairs.any(|pair| matches!(pair, (Some(one), Some(other)) if one != other))
}

impl Checker<'_> {
    pub(super) fn report_overlaps(&mut self) -> Checked {
        if !matches!(
            self.table.hit_policy,
            Some(HitPolicy::Unique | HitPolicy::Any)
        ) {
            return Ok(());
        }
        let mut suspects = self.suspects()?;
        let mut blamed = 0;
        let mut rest = Vec::new();
        // Of equals the last is blamed, since a new rule is mostly added below.
        while let Some(rule) = (0..suspects.len()).max_by_key(|&row| suspects[row].len())
            && !suspects[rule].is_empty()
        {
            let partners = std::mem::take(&mut suspects[rule]);
            for &partner in &partners {
                let theirs = &mut suspects[partner as usize];
                if let Ok(at) = theirs.binary_search(&(rule as u16)) {
                    theirs.remove(at);
                }
            }
            let wanted = if blamed < MAX_BLAMED { usize::MAX } else { 1 };
            match self.confirmed(rule, &partners, wanted)? {
                Some(overlap) if blamed < MAX_BLAMED => {
                    blamed += 1;
                    self.findings.push(self.overlap_finding(&overlap));
                }
                other => rest.extend(other),
            }
        }
        if let Some(first) = rest.iter().min_by_key(|each| (!each.is_certain, each.rule)) {
            let mut finding = self.overlap_finding(first);
            let others = rest
                .iter()
                .map(|each| each.rule)
                .filter(|&row| row != first.rule);
            let mut others = Vec::from_iter(others);
            others.sort_unstable();
            if !others.is_empty() {
                let count = counted(others.len(), "more rule");
                let names = rules_in_words(&others);
                finding.message += &format!(" There are overlaps in {count}: {names}.");
                others.retain(|row| !first.partners.contains(row));
                finding.rules.extend(others);
            }
            self.findings.push(finding);
        }
        Ok(())
    }

    /// For each rule, those that it conflicts with if every input can occur, ascending.
    fn suspects(&mut self) -> Checked<Vec<Vec<u16>>> {
        const _: () = assert!(crate::MAX_RULES <= u16::MAX as usize);
        let allows_equals = self.table.hit_policy == Some(HitPolicy::Any);
        let outputs = Vec::from_iter(self.table.rules.iter().map(Rule::constants));
        let (sets, rules) = (&self.encoding.space.sets, &self.encoding.rules);
        let mut suspects = vec![Vec::new(); rules.len()];
        for (row, rule) in rules.iter().enumerate() {
            for (earlier, other) in rules[..row].iter().enumerate() {
                if self.search.meet(sets, rule.must, other.must)?
                    && (!allows_equals || differ(&outputs[row], &outputs[earlier]))
                {
                    suspects[row].push(earlier as u16);
                    suspects[earlier].push(row as u16);
                }
            }
        }
        Ok(suspects)
    }

    /// With at most `wanted` of the suspects for which an expected input matches both rules.
    fn confirmed(
        &mut self,
        rule: usize,
        suspects: &[u16],
        wanted: usize,
    ) -> Checked<Option<Overlap>> {
        let encoding = &self.encoding;
        let expected = encoding.expected();
        let mut found: Option<Overlap> = None;
        for partner in suspects.iter().map(|&row| usize::from(row)) {
            let both = [encoding.rules[rule].must, encoding.rules[partner].must];
            let inside = [&both, &expected[..]].concat();
            let Some(case) = self.search.find(&encoding.space, &inside, &[])? else {
                continue;
            };
            let overlap = found.get_or_insert_with(|| Overlap {
                rule,
                partners: Vec::new(),
                case: case.clone(),
                is_certain: false,
            });
            if !overlap.is_certain && encoding.is_certain([rule, partner]) {
                overlap.partners.insert(0, partner);
                (overlap.case, overlap.is_certain) = (case, true);
            } else {
                overlap.partners.push(partner);
            }
            if overlap.partners.len() == wanted {
                break;
            }
        }
        Ok(found)
    }

    fn overlap_finding(&self, overlap: &Overlap) -> Finding {
        let mut pair = [overlap.rule, overlap.partners[0]];
        pair.sort_unstable();
        let tested_by = |row: usize| {
            self.encoding
                .space
                .sets
                .operands(self.encoding.rules[row].must)
        };
        let inputs = match &*self.describe(&overlap.case, &pair.map(tested_by).concat()) {
            "" => "every input".to_owned(),
            values => format!("when {values}"),
        };
        let consequence = match self.table.hit_policy {
            Some(HitPolicy::Any) => "and ANY allows no different outputs",
            _ => "and UNIQUE allows only one",
        };
        let rules = capitalized(&rules_in_words(&pair));
        let mut message = format!(
            "{rules} of {} both match {inputs}, {consequence}.",
            self.name()
        );
        if let [_, others @ ..] = &overlap.partners[..]
            && !others.is_empty()
        {
            let others = rules_in_words(others);
            message += &format!(" Rule {} also overlaps {others}.", overlap.rule + 1);
        }
        let mut severity = Severity::Error;
        if !overlap.is_certain {
            severity = Severity::Warning;
            message +=
                " These inputs depend on each other, and may never have such values together.";
        }
        let rules = [&[overlap.rule], &overlap.partners[..]].concat();
        Finding {
            severity,
            example: self.example(&overlap.case),
            ..self.finding(Kind::Overlap, rules, message)
        }
    }
}
