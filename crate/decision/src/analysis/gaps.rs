//! Inputs that no rule matches. All gaps of a table are one finding, which shows the first few.

use super::{Checked, Checker};
use crate::{Aggregation, Finding, HitPolicy, Kind, Severity};
use faultline_expression::classes::{Case, Cases, Class, Operand, OperandId};

const MAX_SHOWN: usize = 3;
const MAX_SOUGHT: usize = 6;

impl Checker<'_> {
    pub(super) fn report_gaps(&mut self) -> Checked {
        if self.table.has_default() {
            return Ok(());
        }
        let gaps = self.gaps()?;
        let Some((first, _)) = gaps.first() else {
            return Ok(());
        };
        let name = self.name();
        let words = Vec::from_iter(gaps.iter().map(|(case, shown)| self.describe(case, shown)));
        let mut message = match &*words[0] {
            _ if self.table.rules.is_empty() => format!("{name} has no rules."),
            "" => format!("No rule of {name} matches any input that it expects."),
            values => format!("No rule of {name} matches when {values}."),
        };
        if words.len() > 1 {
            message += &format!(" Nor does any when {}.", words[1..].join(", or when "));
        }
        // A table that lists what applies is mostly meant to find nothing at times. A sum of
        // nothing is null, though, and not 0.
        let (severity, consequence) = match self.table.hit_policy {
            Some(HitPolicy::Collect(Some(Aggregation::Count))) => {
                (Severity::Note, " The count is then 0.")
            }
            Some(HitPolicy::Collect(Some(_))) => (Severity::Warning, " The result is then null."),
            Some(policy) if policy.gives_list() => (Severity::Note, " Nothing is then listed."),
            _ => (Severity::Warning, ""),
        };
        self.findings.push(Finding {
            severity,
            example: self.example(first),
            ..self.finding(Kind::Gap, Vec::new(), message + consequence)
        });
        Ok(())
    }

    /// Each with the operands that matter to it. Those among values that the table names come
    /// first.
    fn gaps(&mut self) -> Checked<Vec<(Case, Vec<OperandId>)>> {
        let encoding = &mut self.encoding;
        encoding.space.sets.renew_allowance();
        let tested = encoding.tested.clone();
        let mut expected = encoding.expected();
        // Another decision mostly gives null for a gap, which is a finding there.
        expected.push(encoding.not_null(tested.clone())?);
        let is_named = |operand: &Operand, class: &Class| {
            operand.is_ordered || !matches!(class, Class::OtherText(_))
        };
        let named = encoding.space.cases_where(&tested, &is_named)?;
        let mut covered = Vec::from_iter(encoding.rules.iter().map(|rule| rule.may));
        let most_covering = covered.len() + MAX_SOUGHT;
        let mut gaps: Vec<(Case, Vec<OperandId>)> = Vec::new();
        for narrowed in [named, Cases::ALL] {
            let inside = [&expected[..], &[narrowed]].concat();
            while gaps.len() < MAX_SHOWN && covered.len() < most_covering {
                let case = match self.search.find(&self.encoding.space, &inside, &covered) {
                    Ok(Some(case)) => case,
                    Err(limit) if gaps.is_empty() => return Err(limit),
                    _ => break,
                };
                let (gap, operands) = self.widened(&case)?;
                covered.push(gap);
                // One that differs only where that does not matter would read the same.
                let values = |case: &Case, shown: &[OperandId]| {
                    Case::from_iter(case.iter().copied().filter(|(id, _)| shown.contains(id)))
                };
                let own = values(&case, &operands);
                gaps.retain(|(earlier, _)| values(earlier, &operands) != own);
                gaps.push((case, operands));
            }
        }
        Ok(gaps)
    }

    /// A largest box around a case that meets no rule, and the operands that bound it.
    fn widened(&mut self, case: &Case) -> Checked<(Cases, Vec<OperandId>)> {
        let encoding = &mut self.encoding;
        let sets = &mut encoding.space.sets;
        let own = case.iter().filter(|(id, _)| encoding.tested.contains(id));
        let mut sides = Vec::from_iter(own.map(|&(id, class)| (id, sets.of_class(id, class))));
        let mut whole = Cases::ALL;
        for index in (0..sides.len()).rev() {
            sets.renew_allowance();
            let operand = sides[index].0;
            let mut beam = whole;
            for &(_, side) in sides[..index].iter().rev() {
                beam = sets.intersection(side, beam)?;
            }
            let mut shadows = Vec::new();
            for rule in &encoding.rules {
                if self.search.meet(sets, rule.may, beam)? {
                    let within = sets.intersection(rule.may, beam)?;
                    shadows.push(sets.forget(within, &|other| other != operand)?);
                }
            }
            let taken = sets.union_of(&shadows)?;
            sides[index].1 = sets.difference(Cases::ALL, taken)?;
            whole = sets.intersection(sides[index].1, whole)?;
        }
        Ok((whole, sets.operands(whole)))
    }
}
