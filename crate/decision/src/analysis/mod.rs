//! Which rules of a table can hit.

use crate::Definitions;

pub(crate) struct Reach {
    pub can_hit: Vec<bool>,
    pub may_miss: bool,
}

pub(crate) fn reach(definitions: &Definitions, table: usize) -> Reach {
    let rules = &definitions.tables[table].rules;
    Reach {
        can_hit: vec![true; rules.len()],
        may_miss: !rules.iter().any(crate::Rule::catches_all),
    }
}
