//! Decision tables.

use super::entry::Column;
use super::types::add_allowed;
use super::{CAMUNDA, MAX_COLUMNS, MAX_RULES, Reader, check_limit, text_of};
use crate::temporal::{self, Scale};
use crate::{Aggregation, Entry, Finding, HitPolicy, Input, Kind, Output, Rule, Table, Type};
use faultline_base::Result;
use faultline_base::text::{counted, quoted};
use faultline_base::xml::{Xml, attribute, child_by_local_name, children_by_local_name, content};
use faultline_expression::{Expression, Value};

/// The name under which Camunda 7 gives an entry its input, unless the column names another.
const CELL_INPUT: &str = "cellInput";

fn all<'a>(xml: Xml<'a>, name: &str) -> Vec<Xml<'a>> {
    children_by_local_name(xml, name).collect()
}

impl<'a> Reader<'a> {
    pub(super) fn table(&mut self, xml: Xml<'a>) -> Result<Table> {
        let (inputs, outputs, rules) = (all(xml, "input"), all(xml, "output"), all(xml, "rule"));
        check_limit(xml, inputs.len() + outputs.len(), MAX_COLUMNS, "columns")?;
        check_limit(xml, rules.len(), MAX_RULES, "rules")?;
        let first_flaw = self.flaws.len();
        let mut table = Table {
            decision: self.current(),
            id: attribute(xml, "id").map(str::to_owned),
            line: self.line(xml),
            hit_policy: self.hit_policy(xml, outputs.len()),
            inputs: Vec::new(),
            outputs: outputs.iter().map(|&output| self.output(output)).collect(),
            rules: Vec::new(),
        };
        let mut columns = Vec::new();
        for (index, &xml) in inputs.iter().enumerate() {
            let input = self.input(xml, index);
            let alias = xml.attribute((CAMUNDA, "inputVariable")).map(str::trim);
            columns.push(Column {
                alias: alias.filter(|name| !name.is_empty()).unwrap_or(CELL_INPUT),
                base: input.value_type.base,
            });
            table.inputs.push(input);
        }
        for xml in rules {
            let rule = self.rule(xml, &table, &columns);
            table.rules.push(rule);
        }
        for (index, input) in table.inputs.iter_mut().enumerate() {
            input.scale = common_scale(table.rules.iter().map(|rule| &rule.tests[index]));
        }
        for flaw in &mut self.flaws[first_flaw..] {
            flaw.table = Some(self.tables.len());
        }
        Ok(table)
    }

    fn decision_name(&self) -> String {
        quoted(&self.decisions[self.current()].name)
    }

    fn hit_policy(&mut self, xml: Xml<'_>, outputs: usize) -> Option<HitPolicy> {
        let problem = match hit_policy(xml) {
            _ if outputs == 0 => "has no output".to_owned(),
            Ok(HitPolicy::Collect(Some(_))) if outputs > 1 => {
                format!("has an aggregation and {outputs} outputs, but only one can be aggregated")
            }
            Ok(policy) => return Some(policy),
            Err(problem) => problem,
        };
        let message = format!("The table of {} {problem}.", self.decision_name());
        self.flaws.push(self.flaw(Kind::Invalid, xml, message));
        None
    }

    fn input(&mut self, xml: Xml<'_>, index: usize) -> Input {
        let expression = child_by_local_name(xml, "inputExpression");
        let text = expression.map(text_of).unwrap_or_default();
        let label = match attribute(xml, "label") {
            Some(label) => label.to_owned(),
            None if text.is_empty() => format!("input {}", index + 1),
            None => text.clone(),
        };
        let value = match expression {
            Some(expression) if !text.is_empty() => {
                let place = format!("The input {} of {}", quoted(&label), self.decision_name());
                let entry = self.value(expression);
                self.or_flaw(entry, expression, &|| place.clone(), (None, Some(index)))
            }
            // A table that is only sketched has labels alone.
            _ => Entry::feel("", Expression::Variable(label.clone())),
        };
        let mut value_type = Type::default();
        add_allowed(xml, "inputValues", &mut value_type);
        if let Some(name) = expression.and_then(|xml| attribute(xml, "typeRef")) {
            self.types.add_named(name, &[], &mut value_type);
        }
        if let Some(path) = value.expression.path() {
            self.types.add_declared(&path, &mut value_type);
        }
        Input {
            label,
            value,
            value_type,
            scale: None,
        }
    }

    fn output(&mut self, xml: Xml<'_>) -> Output {
        let variable = &self.decisions[self.current()].variable;
        let name = attribute(xml, "name").unwrap_or(variable).to_owned();
        let mut value_type = Type::default();
        add_allowed(xml, "outputValues", &mut value_type);
        if let Some(name) = attribute(xml, "typeRef") {
            self.types.add_named(name, &[], &mut value_type);
        }
        let default = child_by_local_name(xml, "defaultOutputEntry");
        let default = default.filter(|entry| !text_of(*entry).is_empty());
        Output {
            label: attribute(xml, "label").unwrap_or(&name).to_owned(),
            name,
            priorities: match value_type.allowed.into_iter().next() {
                Some(Expression::Or(tests)) => tests,
                only => Vec::from_iter(only),
            },
            default: default.map(|entry| self.literal(entry)),
        }
    }

    pub(super) fn literal(&mut self, xml: Xml<'_>) -> Entry {
        let place = format!("An expression of {}", self.decision_name());
        self.or_flaw(self.value(xml), xml, &|| place.clone(), (None, None))
    }

    /// The table has the rules before this one.
    fn rule(&mut self, xml: Xml<'_>, table: &Table, columns: &[Column<'_>]) -> Rule {
        let row = table.rules.len();
        let decision = self.decision_name();
        let place = |label: &str| format!("{} in rule {} of {decision}", quoted(label), row + 1);
        let (tests, results) = (all(xml, "inputEntry"), all(xml, "outputEntry"));
        let description = child_by_local_name(xml, "description").map(content);
        let annotation = || child_by_local_name(xml, "annotationEntry").map(text_of);
        let mut rule = Rule {
            id: attribute(xml, "id").map(str::to_owned),
            line: self.line(xml),
            description: description.or_else(annotation).unwrap_or_default(),
            tests: Vec::new(),
            results: Vec::new(),
        };
        if (tests.len(), results.len()) != (columns.len(), table.outputs.len()) {
            let message = format!(
                "Rule {} of {decision} has entries for {} and {}, but the table has {} and {}.",
                row + 1,
                counted(tests.len(), "input"),
                counted(results.len(), "output"),
                columns.len(),
                table.outputs.len()
            );
            self.flaws.push(Finding {
                rules: vec![row],
                ..self.flaw(Kind::Invalid, xml, message)
            });
            // Which entry belongs to which column is not known.
            let unknown = |entries: &[Xml<'_>], index: usize| {
                let text = entries.get(index).copied().map(text_of);
                Entry::feel(
                    text.unwrap_or_default(),
                    Expression::Opaque(format!("rule {}", row + 1), Vec::new()),
                )
            };
            rule.tests
                .extend((0..columns.len()).map(|index| unknown(&tests, index)));
            rule.results
                .extend((0..table.outputs.len()).map(|index| unknown(&results, index)));
            return rule;
        }
        for (index, xml) in tests.into_iter().enumerate() {
            let test = self.test(xml, &columns[index]);
            let place = || format!("The test of {}", place(&table.inputs[index].label));
            rule.tests
                .push(self.or_flaw(test, xml, &place, (Some(row), Some(index))));
        }
        for (index, xml) in results.into_iter().enumerate() {
            let place = || format!("The output {}", place(&table.outputs[index].label));
            let cell = (Some(row), Some(columns.len() + index));
            rule.results.push(match &*text_of(xml) {
                text @ ("" | "-") => Entry::feel(text, Expression::Literal(Value::Null)),
                _ => self.or_flaw(self.value(xml), xml, &place, cell),
            });
        }
        rule
    }

    fn or_flaw(
        &mut self,
        entry: Result<Entry>,
        xml: Xml<'_>,
        place: &dyn Fn() -> String,
        (row, column): (Option<usize>, Option<usize>),
    ) -> Entry {
        entry.unwrap_or_else(|error| {
            let message = format!("{} cannot be read. {}", place(), error.message);
            let text = child_by_local_name(xml, "text").unwrap_or(xml);
            let mut flaw = self.flaw(Kind::ExpressionInvalid, text, message);
            flaw.line += error.position.map_or(0, |position| position.line - 1);
            flaw.rules.extend(row);
            flaw.column = column;
            self.flaws.push(flaw);
            Entry::opaque(&text_of(xml))
        })
    }
}

/// An error completes a sentence about the table.
fn hit_policy(xml: Xml<'_>) -> std::result::Result<HitPolicy, String> {
    let aggregation = match attribute(xml, "aggregation") {
        None => Ok(None),
        Some("SUM") => Ok(Some(Aggregation::Sum)),
        Some("MIN") => Ok(Some(Aggregation::Min)),
        Some("MAX") => Ok(Some(Aggregation::Max)),
        Some("COUNT") => Ok(Some(Aggregation::Count)),
        Some(other) => Err(format!(
            "has the aggregation `{other}`, which DMN does not know"
        )),
    };
    match attribute(xml, "hitPolicy").unwrap_or("UNIQUE") {
        "UNIQUE" => Ok(HitPolicy::Unique),
        "FIRST" => Ok(HitPolicy::First),
        "PRIORITY" => Ok(HitPolicy::Priority),
        "ANY" => Ok(HitPolicy::Any),
        "COLLECT" => aggregation.map(HitPolicy::Collect),
        "RULE ORDER" | "RULE_ORDER" => Ok(HitPolicy::RuleOrder),
        "OUTPUT ORDER" | "OUTPUT_ORDER" => Ok(HitPolicy::OutputOrder),
        other => Err(format!(
            "has the hit policy `{other}`, which DMN does not know"
        )),
    }
}

/// That of all the dates, times or durations in a column's tests, if the tests compare with nothing
/// else but null.
fn common_scale<'a>(tests: impl Iterator<Item = &'a Entry>) -> Option<Scale> {
    let mut common = None;
    let tests = tests.filter(|test| !test.is_dash());
    let mut open: Vec<&Expression> = tests.map(|test| &test.expression).collect();
    while let Some(part) = open.pop() {
        use Expression::{And, Compare, In, Literal, Not, Or};
        match (temporal::literal(part), part) {
            (Some((scale, _)), _) if *common.get_or_insert(scale) == scale => {}
            (None, And(_) | Or(_) | Not(_) | Compare(..) | In(..)) => open.extend(part.children()),
            (None, Literal(Value::Null)) => {}
            _ if *part == Expression::input() => {}
            _ => return None,
        }
    }
    common
}
