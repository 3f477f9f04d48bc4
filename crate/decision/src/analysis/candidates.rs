//! The rules that can hit when only something is known of the inputs.

use super::encoding::Encoding;
use super::search::Search;
use super::{Checked, STEPS_PER_TABLE};
use crate::Definitions;
use faultline_expression::Expression;
use faultline_expression::classes::TooComplex;

/// It answers at each key that is typed, so it gets about a tenth of a second.
const STEPS: usize = 50 * STEPS_PER_TABLE;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidates {
    /// Rows from 0, ascending. No other rule can hit.
    pub rules: Vec<usize>,
    /// False only if some rule is sure to match.
    pub may_miss: bool,
}

impl Definitions {
    /// The `facts` are conditions in FEEL that hold of the variables from outside. Where a limit is
    /// reached, everything may happen.
    pub fn candidates(&self, table: usize, facts: &[Expression]) -> Candidates {
        let found = self.search_candidates(table, facts);
        found.unwrap_or_else(|TooComplex| Candidates {
            rules: (0..self.tables[table].rules.len()).collect(),
            may_miss: true,
        })
    }

    fn search_candidates(&self, index: usize, facts: &[Expression]) -> Checked<Candidates> {
        let table = &self.tables[index];
        let encoding = Encoding::assuming(self, index, facts)?;
        let Encoding { space, rules, .. } = &encoding;
        let possible = encoding.possible();
        let mut search = Search::new(STEPS);
        let groups = table.precedence();
        let mut candidates: Vec<usize> = Vec::new();
        for group in groups.unwrap_or_else(|| vec![(0..rules.len()).collect()]) {
            let preceding = candidates.len();
            for row in group {
                let mut taken = Vec::new();
                for &earlier in &candidates[..preceding] {
                    if search.meet(&space.sets, rules[row].may, rules[earlier].must)? {
                        taken.push(rules[earlier].must);
                    }
                }
                let inside = [&[rules[row].may], &possible[..]].concat();
                if search.find(space, &inside, &taken)?.is_some() {
                    candidates.push(row);
                }
            }
        }
        candidates.sort_unstable();
        let sure = Vec::from_iter(candidates.iter().map(|&row| rules[row].must));
        Ok(Candidates {
            may_miss: search.find(space, &possible, &sure) != Ok(None),
            rules: candidates,
        })
    }
}
