//! Playing a scenario on a model that may have changed since.

use super::{Cursor, Decisions, Ending, Executor, RecordedStep, Scenario};
use faultline_base::text::{capitalized, listed};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, Phase};
use indexmap::IndexSet;

impl<'a> Executor<'a> {
    /// Takes recorded steps up to the first that is not possible.
    pub fn retrace(&'a self, steps: &[RecordedStep]) -> Cursor<'a> {
        let mut cursor = self.start();
        // Variables get their first values by name, in whatever order they were recorded.
        let (setup, rest) = steps.split_at(
            steps
                .iter()
                .take_while(|step| step.phase == Some(Phase::Setup))
                .count(),
        );
        let mut setup = Vec::from_iter(setup);
        setup.sort_by_key(|step| &step.element);
        for recorded in setup.into_iter().chain(rest) {
            if cursor
                .matching(recorded)
                .into_iter()
                .next()
                .is_none_or(|step| cursor.take(step).is_err())
            {
                break;
            }
        }
        cursor
    }

    /// Holds if the scenario runs as recorded. The outcome has the steps that did.
    pub fn replay(&'a self, scenario: &Scenario, budget: &Budget) -> Outcome {
        let cursor = self.retrace(&scenario.steps);
        let next = scenario.steps.get(cursor.steps.len());
        let (verdict, message) = match next {
            Some(expected) => (Verdict::Violated, cursor.difference(expected)),
            None => cursor.judge_ending(scenario, budget),
        };
        let elements = match verdict {
            Verdict::Violated => self.ids(cursor.departure(scenario)),
            _ => Vec::new(),
        };
        let trace = self.ids(cursor.steps.iter().map(|step| self.net.label(step).element));
        let loop_start = scenario.loop_start.filter(|_| verdict == Verdict::Holds);
        Outcome {
            verdict,
            message,
            elements,
            trace,
            steps: cursor.steps,
            loop_start,
        }
    }

    /// A recorded step in words, even if its elements are gone.
    fn expectation(&self, step: &RecordedStep) -> String {
        let name = if step.name.is_empty() {
            step.element.clone()
        } else {
            format!("\"{}\"", step.name)
        };
        let Ok(element) = self.find(&step.element) else {
            return format!("{name}, which is no longer in the diagram");
        };
        let flows = |ids: &[String]| {
            listed(
                ids.iter().map(|id| {
                    self.find(id)
                        .map_or(format!("{id} (no longer in the diagram)"), |flow| {
                            self.way(flow)
                        })
                }),
                "and",
            )
        };
        let phase = match step.phase {
            Some(Phase::Begin(_)) => " to start",
            Some(Phase::Again) => " to complete a round",
            Some(Phase::Finish) => " to end",
            Some(Phase::Skip) => " to be skipped",
            Some(Phase::Stall) => " to take no path",
            _ => "",
        };
        let details = [
            ("in", step.instance.clone()),
            ("coming by", flows(&step.via)),
            ("receiving", flows(&step.receives)),
            (
                "setting",
                listed(
                    step.sets
                        .iter()
                        .map(|(name, value)| format!("{name} to {value}")),
                    "and",
                ),
            ),
            ("taking", flows(&step.chose)),
        ];
        let details = details
            .iter()
            .filter(|(_, object)| !object.is_empty())
            .map(|(verb, object)| format!(", {verb} {object}"));
        format!(
            "{}{phase}{}",
            self.phrase(element),
            details.collect::<String>()
        )
    }
}

impl Cursor<'_> {
    /// How the run stands, as far as can be told without a search.
    pub fn ending(&self) -> Ending {
        match self.enabled().next() {
            Some(_) => Ending::Running,
            None if self.executor.net.has_tokens(&self.state) => Ending::Stuck,
            None => Ending::Finished,
        }
    }

    /// The elements at which the run departs from the scenario. A join that only waits its turn is
    /// none of them.
    fn departure(&self, scenario: &Scenario) -> Vec<ElementId> {
        let (executor, rest) = (self.executor, &scenario.steps[self.steps.len()..]);
        let expected = rest
            .first()
            .and_then(|step| executor.find(&step.element).ok());
        let offered: IndexSet<ElementId> = self
            .enabled()
            .map(|id| executor.net.transitions[id].label.element)
            .collect();
        let is_new = |&node: &ElementId| {
            rest.iter()
                .all(|step| step.element != executor.net.elements[node].id)
        };
        let new: Vec<ElementId> = offered.iter().copied().filter(is_new).collect();
        let is_held_up = |node: ElementId| {
            executor.kind(node).is_gateway() && !offered.contains(&node) && !new.is_empty()
        };
        match expected {
            Some(node) if !is_held_up(node) => vec![node],
            _ if offered.is_empty() => self.waiting_nodes(),
            _ if rest.is_empty() && matches!(scenario.ending, Ending::Running | Ending::Doomed) => {
                Vec::new()
            }
            _ => new,
        }
    }

    fn difference(&self, expected: &RecordedStep) -> String {
        let (number, expectation) = (self.steps.len() + 1, self.executor.expectation(expected));
        format!(
            "Step {number} differs. Expected {expectation}. {}",
            self.possibilities()
        )
    }

    fn possibilities(&self) -> String {
        let moves = self.moves(&Decisions::default());
        if moves.is_empty() {
            return format!(
                "Nothing is possible now: the run {}.",
                self.ending().words()
            );
        }
        format!(
            "Possible now: {}.",
            listed(moves.iter().map(|offer| self.executor.offer(offer)), "or")
        )
    }

    fn judge_ending(&self, scenario: &Scenario, budget: &Budget) -> (Verdict, String) {
        let loop_state = scenario
            .loop_start
            .and_then(|start| self.executor.after(self.steps.get(..start)?).ok());
        if loop_state.is_some_and(|start| start.state != self.state) {
            return (
                Verdict::Violated,
                "Every step runs, but the loop no longer leads back to where it began.".to_owned(),
            );
        }
        let (then, mut now) = (scenario.ending, self.ending());
        if (then, now) == (Ending::Doomed, Ending::Running) {
            match self.can_finish(budget) {
                Ok(true) => {
                    return (
                        Verdict::Violated,
                        "The run was recorded as doomed, but now it can finish.".to_owned(),
                    );
                }
                Ok(false) => now = Ending::Doomed,
                Err(limit) => {
                    return (
                        Verdict::Unknown,
                        format!(
                            "Every step runs, but whether the run is still doomed is not known. {}",
                            limit.message
                        ),
                    );
                }
            }
        }
        if then != now {
            let detail = if now == Ending::Running {
                self.possibilities()
            } else {
                self.end_reason()
            };
            let message = format!(
                "It ends differently. When recorded, the run {}; now it {}. {detail}",
                then.past(),
                now.words()
            );
            return (Verdict::Violated, message.trim_end().to_owned());
        }
        (
            Verdict::Holds,
            capitalized(&format!("it runs as recorded, and {}.", now.words())),
        )
    }
}

impl Ending {
    fn words(self) -> &'static str {
        match self {
            Self::Finished => "finishes",
            Self::Stuck => "gets stuck",
            Self::Doomed => "can never finish",
            Self::Running => "can go on",
        }
    }

    fn past(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Stuck => "got stuck",
            Self::Doomed => "could never finish",
            Self::Running => "could go on",
        }
    }
}
