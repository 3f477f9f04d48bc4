//! A table as sets of cases: its rules, and what limits its inputs.

use super::collect::{Branch, Collected, Column, Feed, Giver, collect};
use crate::Definitions;
use crate::names::paths_in;
use faultline_expression::classes::{
    CaseSpace, Cases, Class, ConditionId, Operand, OperandId, OperandKind, TooComplex,
};
use faultline_expression::{Expression, Language, Value};
use rustc_hash::FxHashSet;

type Built<T> = Result<T, TooComplex>;

/// A test that is not understood is an *opaque* operand. No finding may rest on its value.
pub struct RuleCases {
    /// Where it matches for some values of the opaque operands.
    pub may: Cases,
    /// Where it matches for all of them.
    pub must: Cases,
    /// Where it matches, with the opaque operands as ones like any other.
    pub exact: Cases,
    /// The first of its tests that nothing passes.
    pub empty_test: Option<usize>,
}

pub struct Encoding<'a> {
    definitions: &'a Definitions,
    pub space: CaseSpace,
    pub columns: Vec<Column>,
    pub rules: Vec<RuleCases>,
    pub feeds: Vec<Feed>,
    /// For each decision whose outputs are read, the cases in which they are what it gives.
    pub given: Vec<(usize, Cases)>,
    /// Those in which each fact holds.
    assumed: Vec<Cases>,
    /// The feeds all of whose values `given` fixes.
    fixed: FxHashSet<OperandId>,
    /// The cases in which each input has its type and is one of its allowed values.
    pub allowed: Vec<Cases>,
    /// Those in which nothing from outside is null, unless it is tested for that.
    pub present: Cases,
    /// The operands that the rules test, ascending, without the opaque ones.
    pub tested: Vec<OperandId>,
    /// Those that `given` tests.
    upstream: Vec<OperandId>,
}

impl<'a> Encoding<'a> {
    pub fn new(definitions: &'a Definitions, table: usize) -> Built<Self> {
        Self::assuming(definitions, table, &[])
    }

    /// Only cases in which the `facts` hold are possible. They are FEEL on the variables from outside.
    pub fn assuming(
        definitions: &'a Definitions,
        table: usize,
        facts: &[Expression],
    ) -> Built<Self> {
        let Collected {
            mut classifier,
            columns,
            rules,
            feeds,
            givers,
        } = collect(definitions, table);
        let classify = |fact| classifier.condition(fact, Language::Feel);
        let facts = Vec::from_iter(facts.iter().map(classify));
        let space = classifier.finish()?;
        let mut encoding = Self {
            definitions,
            assumed: facts.into_iter().map(|fact| space.may_hold(fact)).collect(),
            space,
            columns,
            rules: Vec::new(),
            feeds,
            given: Vec::new(),
            fixed: FxHashSet::default(),
            allowed: Vec::new(),
            present: Cases::ALL,
            tested: Vec::new(),
            upstream: Vec::new(),
        };
        for giver in &givers {
            encoding.add_giver(giver);
        }
        encoding.add_rules(&rules)?;
        encoding.add_domain()?;
        Ok(encoding)
    }

    /// Where all of them may hold, and where they must.
    fn conjunction(&mut self, conditions: &[ConditionId]) -> Built<(Cases, Cases)> {
        let (mut may, mut must) = (Cases::ALL, Cases::ALL);
        for &condition in conditions.iter().rev() {
            let own_may = self.space.may_hold(condition);
            let own_must = self.space.must_hold(condition)?;
            may = self.space.sets.intersection(own_may, may)?;
            must = self.space.sets.intersection(own_must, must)?;
        }
        Ok((may, must))
    }

    fn add_rules(&mut self, rules: &[Vec<ConditionId>]) -> Built<()> {
        let mut tested = FxHashSet::default();
        for conditions in rules {
            self.space.sets.renew_allowance();
            let (may, must) = self.conjunction(conditions)?;
            let is_empty = |&condition: &ConditionId| self.space.may_hold(condition).is_empty();
            tested.extend(self.space.sets.operands(may));
            self.rules.push(RuleCases {
                may,
                must,
                exact: must,
                empty_test: conditions.iter().position(is_empty),
            });
        }
        self.tested = Vec::from_iter(tested);
        self.tested.sort_unstable();
        let operands = self.tested.iter().copied();
        let opaque: FxHashSet<_> = operands.filter(|&id| self.is_opaque(id)).collect();
        if opaque.is_empty() {
            return Ok(());
        }
        self.tested.retain(|operand| !opaque.contains(operand));
        let is_opaque = |operand| opaque.contains(&operand);
        let sets = &mut self.space.sets;
        for rule in &mut self.rules {
            sets.renew_allowance();
            rule.may = sets.forget(rule.may, &is_opaque)?;
            let misses = sets.difference(Cases::ALL, rule.must)?;
            let may_miss = sets.forget(misses, &is_opaque)?;
            rule.must = sets.difference(Cases::ALL, may_miss)?;
        }
        Ok(())
    }

    /// What a column reads is never opaque, whatever computes it.
    fn is_opaque(&self, id: OperandId) -> bool {
        match self.space.operand(id).kind {
            _ if self.columns.iter().any(|column| column.operand == id) => false,
            OperandKind::Derived | OperandKind::Foreign => true,
            OperandKind::Order => {
                let mut others = self.tested.iter().filter(|&&other| other != id);
                !self.space.is_exact(&[id]) || others.any(|&other| self.are_tied(id, other))
            }
            _ => false,
        }
    }

    /// The paths whose values limit an operand's in a way that no set here states.
    fn sources(&self, id: OperandId) -> Vec<Vec<&str>> {
        let mut paths = paths_in(&self.space.operand(id).expression);
        for feed in &self.feeds {
            let is_fixed = feed.operand == Some(id) && self.fixed.contains(&id);
            if !is_fixed && paths.iter().any(|path| path[0] == feed.name) {
                paths.extend(self.definitions.outside_paths(feed.decision));
            }
        }
        paths
    }

    fn are_tied(&self, one: OperandId, other: OperandId) -> bool {
        overlap(&self.sources(one), &self.sources(other))
    }

    /// Whether values can surely be found for each case in which these rules match.
    pub fn is_certain(&self, rules: [usize; 2]) -> bool {
        let tested_by = |rule: usize| self.space.sets.operands(self.rules[rule].must);
        let mut operands = rules.map(tested_by).concat();
        if operands.iter().any(|&operand| self.is_fed(operand)) {
            if self.upstream.iter().any(|&operand| self.is_opaque(operand)) {
                return false;
            }
            operands.extend(&self.upstream);
        }
        operands.sort_unstable();
        operands.dedup();
        let sources = Vec::from_iter(operands.iter().map(|&operand| self.sources(operand)));
        let is_tied = |index: usize| {
            sources[..index]
                .iter()
                .any(|own| overlap(own, &sources[index]))
        };
        !(0..sources.len()).any(is_tied)
    }

    pub fn is_fed(&self, operand: OperandId) -> bool {
        let variables = self.space.operand(operand).expression.variables();
        self.feeds
            .iter()
            .any(|feed| variables.contains(&&*feed.name))
    }

    /// A giver whose sets grow too large is taken to give any value.
    fn add_giver(&mut self, giver: &Giver) {
        let feeds = self
            .feeds
            .iter()
            .filter(|feed| feed.decision == giver.decision);
        let outputs: Vec<_> = feeds
            .filter_map(|feed| feed.output.zip(feed.operand))
            .collect();
        self.space.sets.renew_allowance();
        let Ok((_, relation)) = self.relation(&giver.branches, &outputs) else {
            return;
        };
        self.given.push((giver.decision, relation));
        self.upstream.extend(self.space.sets.operands(relation));
        for (output, operand) in outputs {
            let has_class =
                |branch: &Branch| self.class_of(operand, &branch.values[output]).is_some();
            if giver.branches.iter().all(has_class) {
                self.fixed.insert(operand);
            }
        }
    }

    fn class_of(&self, operand: OperandId, value: &Option<Value>) -> Option<usize> {
        self.space.operand(operand).class_of(Some(value.as_ref()?))
    }

    /// The cases that one of the branches surely decides, and those in which the outputs are what
    /// the first branch that holds gives.
    fn relation(
        &mut self,
        branches: &[Branch],
        outputs: &[(usize, OperandId)],
    ) -> Built<(Cases, Cases)> {
        if let [branch] = branches {
            let (mut gives, decided) = self.conjunction(&branch.conditions)?;
            for &(output, operand) in outputs {
                if let Some(class) = self.class_of(operand, &branch.values[output]) {
                    let is_value = self.space.sets.of_class(operand, class);
                    gives = self.space.sets.intersection(gives, is_value)?;
                }
            }
            return Ok((decided, gives));
        }
        let (front, back) = branches.split_at(branches.len() / 2);
        let (decided, gives) = self.relation(front, outputs)?;
        let (decided_later, gives_later) = self.relation(back, outputs)?;
        let sets = &mut self.space.sets;
        let gives_later = sets.difference(gives_later, decided)?;
        Ok((
            sets.union(decided, decided_later)?,
            sets.union(gives, gives_later)?,
        ))
    }

    fn add_domain(&mut self) -> Built<()> {
        self.space.sets.renew_allowance();
        for index in 0..self.columns.len() {
            let Column { operand, base, .. } = self.columns[index];
            let (listed, _) = self.conjunction(&self.columns[index].allowed.clone())?;
            let has_type = |class: &Class| base.admits(&class.example().unwrap_or_default());
            // Modelers propose the type string, and it often stays on a column of numbers.
            let classes = &self.space.operand(operand).classes;
            let is_type_meant = classes
                .iter()
                .any(|class| !class.is_absent() && has_type(class));
            let is_typed = |_: &Operand, class: &Class| !is_type_meant || has_type(class);
            let typed = self.space.cases_where(&[operand], &is_typed)?;
            let null = self
                .space
                .cases_where(&[operand], &|_, class| class.is_absent())?;
            let allowed = self.space.sets.intersection(listed, typed)?;
            if allowed != Cases::ALL {
                self.allowed.push(self.space.sets.union(allowed, null)?);
            }
        }
        let mut outside = [&self.tested[..], &self.upstream].concat();
        outside.retain(|operand| !self.fixed.contains(operand));
        self.present = self.not_null(outside)?;
        Ok(())
    }

    /// The cases in which none of these is null, unless it is tested for that.
    pub fn not_null(&mut self, mut operands: Vec<OperandId>) -> Built<Cases> {
        operands.sort_unstable();
        operands.dedup();
        let is_counted =
            |operand: &Operand, class: &Class| operand.is_tested_for_null || !class.is_absent();
        self.space.cases_where(&operands, &is_counted)
    }

    /// The sets in which every case lies that can happen at all.
    pub fn possible(&self) -> Vec<Cases> {
        let given = self.given.iter().map(|&(_, cases)| cases);
        given.chain(self.assumed.iter().copied()).collect()
    }

    /// The sets in which every case lies that the table is meant for.
    pub fn expected(&self) -> Vec<Cases> {
        [&self.possible()[..], &self.allowed, &[self.present]].concat()
    }

    /// An example of a class, with a place on a scale as its date.
    pub fn value(&self, operand: OperandId, class: usize) -> Value {
        let value = self.space.operand(operand).classes[class].example();
        let column = self.columns.iter().find(|column| column.operand == operand);
        match (column.and_then(|column| column.scale), value) {
            (Some(scale), Some(Value::Number(place))) => scale.value_at(place).unwrap_or_default(),
            (_, value) => value.unwrap_or_default(),
        }
    }

    pub fn is_outside_path(&self, operand: OperandId) -> bool {
        let expression = &self.space.operand(operand).expression;
        expression.path().is_some() && !self.is_fed(operand)
    }
}

fn overlap(paths: &[Vec<&str>], others: &[Vec<&str>]) -> bool {
    paths.iter().any(|path| {
        others
            .iter()
            .any(|other| other.starts_with(path) || path.starts_with(other))
    })
}
