//! New scenarios: for every element, for every threshold of a condition, and for given values.

use super::{Scenario, ScenarioFile, ScenarioPlayer, Scenarios, values};
use crate::Document;
use crate::stepper::{Given, UserAction};
use faultline_base::Result;
use faultline_base::text::{counted, listed};
use faultline_bpmn::data::program::Moment;
use faultline_bpmn::data::{Wish, examples};
use faultline_check::net::Step;
use faultline_executor::Ending;
use faultline_expression::Variables;
use faultline_expression::classes::OperandKind;

/// A run with given values ends after so many steps, since they may never leave a loop.
const MAX_STEPS: usize = 10_000;

impl ScenarioPlayer<'_> {
    /// New scenarios that, with those of `texts`, reach every element that can be reached, and give
    /// each gateway the values at its thresholds.
    pub fn cover(self, texts: &[String]) -> Result<Scenarios> {
        let document = self.document;
        document.require_process()?;
        let mut reached = Vec::new();
        let mut runs = Vec::new();
        let mut wishes = thresholds(document);
        for (scenario, replayed, variant) in texts.iter().flat_map(|text| self.replay_text(text)) {
            reached.extend(replayed.reached);
            if variant.is_none() {
                drop_fulfilled(document, &mut wishes, &replayed.outcome.steps, &scenario);
                runs.push(replayed.outcome.steps);
            }
        }
        let executor = document.executor();
        let cover = executor.cover(&reached, document.budget());
        let known = runs.len();
        runs.extend(cover.runs);
        runs.extend(executor.runs_into_gaps(&runs, document.budget()));

        let mut scenarios = Vec::new();
        for run in &runs[known..] {
            let scenario = self.scenario(&executor.title(run), run, None, &Variables::new())?;
            drop_fulfilled(document, &mut wishes, run, &scenario);
            scenarios.push(scenario);
        }
        wishes.reverse();
        while let Some(wish) = wishes.pop() {
            if let Some((run, scenario)) = runs
                .iter()
                .find_map(|run| Some((run, self.fulfilling(wish, run)?)))
            {
                drop_fulfilled(document, &mut wishes, run, &scenario);
                scenarios.push(scenario);
            }
        }
        for (number, scenario) in (texts.len() + 1..).zip(&mut scenarios) {
            scenario.name = format!("Generated {number}: {}", scenario.name);
        }

        let missed = cover.missed.iter().map(|&element| executor.phrase(element));
        let missed = listed(missed, "or");
        let rest = match cover.limit {
            _ if cover.missed.is_empty() => "Every element is covered.".to_owned(),
            None => {
                format!("Every element that can be reached is covered. No run reaches {missed}.")
            }
            Some(limit) => format!("No run was found that reaches {missed}. {}", limit.message),
        };
        Ok(Scenarios {
            message: format!("Added {}. {rest}", counted(scenarios.len(), "scenario")),
            scenarios: scenarios.iter().map(ScenarioFile::from).collect(),
        })
    }

    /// The run with values that make the wish come true, if there are any.
    fn fulfilling(self, wish: Wish, run: &[Step]) -> Option<Scenario> {
        let document = self.document;
        let values = examples(&document.valuation(&Variables::new()), run, Some(wish))?;
        let operand = document.data.program()?.space.operand(wish.operand);
        let name = format!(
            "{}, with {}",
            document.executor().title(run),
            operand.describe_example(wish.class)
        );
        let mut scenario = self.scenario(&name, run, None, &Variables::new()).ok()?;
        values::record(&mut scenario.steps, &values);
        let mut open = vec![wish];
        drop_fulfilled(document, &mut open, run, &scenario);
        open.is_empty().then_some(scenario)
    }

    /// The run that the values take, up to its end or to a choice that they leave open. Work
    /// completes, and what alone can come from outside does. A sentence says why it does not finish.
    pub fn with_values(self, name: &str, given: &Given) -> Result<(Scenario, Option<String>)> {
        let stepper = self.document.stepper().with_values(given);
        let mut run = Vec::new();
        let mut action = UserAction::Run {
            seed: None,
            limit: MAX_STEPS,
        };
        let mut taken = 0;
        let open = loop {
            let acted = stepper.act(&run, &[], &action, &[])?;
            taken += acted.steps.len();
            run.extend(acted.steps.into_iter().flat_map(|step| step.code));
            if let Some(end) = acted.view.end {
                break (end.ending == Ending::Stuck)
                    .then(|| format!("The run gets stuck. {}", end.message));
            }
            if taken >= MAX_STEPS {
                break Some(format!(
                    "It was stopped after {MAX_STEPS} steps, and may be in a loop."
                ));
            }
            if acted.halt.is_none() {
                action = UserAction::Run {
                    seed: None,
                    limit: MAX_STEPS - taken,
                };
                continue;
            }
            let mut moves = acted.view.moves;
            moves.retain(|offer| !offer.is_ruled_out);
            if moves.iter().any(|offer| !offer.is_external) {
                moves.retain(|offer| !offer.is_external);
            }
            let is_alone = |offer: &&crate::stepper::MoveView| {
                offer.is_decided
                    && moves
                        .iter()
                        .filter(|other| other.element == offer.element)
                        .count()
                        == 1
            };
            match moves
                .iter()
                .find(is_alone)
                .filter(|offer| !offer.is_external || moves.len() == 1)
            {
                Some(offer) => action = UserAction::Take(offer.code.clone()),
                None if moves.is_empty() => {
                    break Some("The values take no path from here.".to_owned());
                }
                None => {
                    let offers = listed(moves.iter().map(|offer| &offer.text), "or");
                    break Some(format!("The values leave a choice open: {offers}."));
                }
            }
        };
        Ok((self.record_with(name, &run, None, given)?, open))
    }
}

/// Each number that a flow's condition compares a variable with by its order.
fn thresholds(document: &Document) -> Vec<Wish> {
    let mut wishes = Vec::new();
    let Some(program) = document.data.program() else {
        return wishes;
    };
    for (&node, choice) in &program.choices {
        let conditions = choice.branches.iter().filter_map(|branch| branch.condition);
        for constant in conditions.flat_map(|condition| program.space.constants(condition)) {
            let operand = program.space.operand(constant.operand);
            let class = operand.class_of(Some(&constant.value));
            let wish = class.map(|class| Wish {
                node,
                operand: constant.operand,
                class,
            });
            let is_new = |wish: &Wish| {
                constant.is_threshold
                    && operand.kind != OperandKind::Order
                    && !wishes.contains(wish)
            };
            wishes.extend(wish.filter(is_new));
        }
    }
    wishes
}

/// Keeps the wishes that do not come true in this run of the scenario.
fn drop_fulfilled(document: &Document, wishes: &mut Vec<Wish>, run: &[Step], scenario: &Scenario) {
    let Some(program) = document.data.program() else {
        return;
    };
    let mut valuation = document.valuation(&Variables::new());
    for (step, values) in run.iter().zip(values::recorded(scenario)) {
        let grounds = valuation.take(step, &values).grounds;
        let occurrences = document.trail.of(step.transition);
        wishes.retain(|wish| {
            let is_read = occurrences
                .iter()
                .any(|own| own.node == wish.node && own.moment == Moment::Split);
            !is_read
                || program.space.operand(wish.operand).class_under(&grounds) != Some(wish.class)
        });
    }
}
