//! A diagnosis in words.

use super::{Cursor, Diagnosis, Need, Prospect, Standing};
use faultline_base::text::{capitalized, counted, listed};
use faultline_check::analysis::waiting;
use faultline_check::engine::Budget;
use faultline_check::net::{ElementId, ElementKind, Role, Transition};
use indexmap::IndexSet;

impl Cursor<'_> {
    /// What the element lacks or what became of it, and what can still come.
    pub fn why(&self, element: ElementId, budget: &Budget) -> String {
        let executor = self.executor;
        let name = capitalized(executor.phrase(element));
        if executor.is_passed_through(element) && self.held(element) > 0 {
            return self.why_held(element, budget);
        }
        let diagnosis = self.diagnose(element, budget);
        let what = match diagnosis.standing {
            Standing::CanGo if self.is_up_to_the_user(element) => {
                return format!(
                    "{name} waits only for the world outside, which you play: it can go now."
                );
            }
            Standing::CanGo => return format!("{name} is not waiting: it can go now."),
            Standing::Waits => {
                return format!(
                    "{} {}",
                    self.lack(element),
                    self.waiting_for(element, &diagnosis)
                );
            }
            Standing::NotReached => return self.not_reached(element, &diagnosis),
            Standing::Done { step } if executor.kind(element) == ElementKind::MessageFlow => {
                format!("was delivered in step {step}")
            }
            Standing::Done { step } if executor.is_passed_through(element) => {
                format!("was passed in step {step}")
            }
            Standing::Done { step } => format!("is done, since step {step}"),
            Standing::NotChosen { step } => {
                format!("was not taken in {}", self.step_in_words(step))
            }
            Standing::LostRace { step } => {
                let winner = executor.net.label(&self.steps[step - 1]).element;
                format!(
                    "lost the race in step {step}, where {} came first",
                    executor.phrase(winner)
                )
            }
            Standing::Interrupted { step } => {
                format!("was interrupted in {}", self.step_in_words(step))
            }
        };
        let again = match &diagnosis.prospect {
            Prospect::In(steps) => format!(
                "The run can get there again, in {}.",
                counted(*steps, "step")
            ),
            Prospect::Never => "This run does not get there again.".to_owned(),
            Prospect::Unknown(limit) => format!(
                "Whether the run can get there again is not known. {}",
                limit.message
            ),
        };
        format!("{name} is not waiting: it {what}. {again}")
    }

    /// A token or a message waits for as long as its taker does.
    fn why_held(&self, holder: ElementId, budget: &Budget) -> String {
        let (executor, name) = (self.executor, capitalized(self.executor.phrase(holder)));
        let takers: Vec<ElementId> = if executor.net.shows_tokens_on_places() {
            let arcs = executor.parts[holder].outgoing.iter();
            arcs.filter_map(|&arc| executor.target(arc)).collect()
        } else {
            Vec::from_iter(executor.target(holder))
        };
        let Some(&taker) = takers
            .iter()
            .find(|&&taker| self.is_offered(taker))
            .or(takers.first())
        else {
            return format!("{name} holds a token that no transition takes.");
        };
        let names = listed(takers.iter().map(|&taker| executor.phrase(taker)), "or");
        let holds = match executor.kind(holder) {
            ElementKind::MessageFlow => "is on its way to",
            _ => "holds a token that waits for",
        };
        format!("{name} {holds} {names}. {}", self.why(taker, budget))
    }

    fn is_up_to_the_user(&self, node: ElementId) -> bool {
        let mut possible = self.executor.parts[node]
            .transitions
            .iter()
            .filter(|&&id| self.can_fire(id));
        possible.all(|&id| self.executor.net.transitions[id].label.external)
    }

    /// What a node that cannot fire lacks, as a sentence.
    pub(super) fn lack(&self, node: ElementId) -> String {
        let (executor, net) = (self.executor, self.executor.net);
        let name = capitalized(executor.phrase(node));
        let mut beyond = net.places_where(|role| role == Role::Overflow).into_iter();
        if let Some(place) =
            beyond.find(|&place| net.places[place].element == node && self.state[place] > 0)
        {
            let mut replications = net.replications.iter();
            return if replications.any(|replication| replication.element == node) {
                format!("{name} has more instances at a time than Faultline follows.")
            } else {
                faultline_check::engine::Limit::Tokens(place, 0).reason(net)
            };
        }
        let ways = self.ways(node, true);
        let in_words = |way: &&Transition| {
            listed(
                self.needs(node, &[way])
                    .keys()
                    .map(|&holder| self.need(holder)),
                "and",
            )
        };
        let needs: IndexSet<String> = ways
            .iter()
            .map(in_words)
            .filter(|words| !words.is_empty())
            .collect();
        if !needs.is_empty()
            && !net.shows_tokens_on_places()
            && !ways.iter().any(|way| self.has_token_for(way))
        {
            return format!("{name} waits for {}.", listed(needs, "or"));
        }
        waiting(net, &self.state, node)
            .unwrap_or_else(|| format!("{name} has nothing that leads to it."))
    }

    fn waiting_for(&self, node: ElementId, diagnosis: &Diagnosis) -> String {
        let since = self.since(diagnosis.lost_at);
        match (&diagnosis.prospect, &diagnosis.needs[..]) {
            (Prospect::In(steps), _) if self.needs(node, &self.ways(node, true)).is_empty() => {
                format!("It can still go on, in {}.", counted(*steps, "step"))
            }
            (Prospect::In(steps), _) => {
                format!("That can still come, in {}.", counted(*steps, "step"))
            }
            (Prospect::Unknown(limit), _) => format!(
                "Whether that can still come is not known. {}",
                limit.message
            ),
            (Prospect::Never, [only]) if only.prospect == Prospect::Never => {
                format!("That can no longer come in this run{since}.")
            }
            (Prospect::Never, needs)
                if needs.iter().any(|need| need.prospect == Prospect::Never) =>
            {
                self.each_need(needs, since)
            }
            (Prospect::Never, needs) => {
                let each = self.each_need(needs, String::new());
                format!("It can no longer go on in this run{since}. {each}")
                    .trim_end()
                    .to_owned()
            }
        }
    }

    fn not_reached(&self, element: ElementId, diagnosis: &Diagnosis) -> String {
        let (name, since) = (self.executor.phrase(element), self.since(diagnosis.lost_at));
        let not_yet = format!(
            "{} is not waiting: the run has not reached it",
            capitalized(name)
        );
        let has_hope = diagnosis
            .needs
            .iter()
            .any(|need| need.prospect != Prospect::Never);
        let whole = match &diagnosis.prospect {
            Prospect::In(steps) => format!(
                "{not_yet} yet. That can still come, in {}.",
                counted(*steps, "step")
            ),
            Prospect::Unknown(limit) => format!(
                "{not_yet} yet. Whether it still can is not known. {}",
                limit.message
            ),
            Prospect::Never if diagnosis.lost_at == Some(0) && has_hope => {
                format!("No run lets {name} go.")
            }
            Prospect::Never if diagnosis.lost_at == Some(0) => format!("No run reaches {name}."),
            Prospect::Never if has_hope => {
                format!(
                    "{} has no token yet, and can no longer go in this run{since}.",
                    capitalized(name)
                )
            }
            Prospect::Never => format!("{not_yet}, and no longer can{since}."),
        };
        if has_hope {
            format!(
                "{whole} {}",
                self.each_need(&diagnosis.needs, String::new())
            )
        } else {
            whole
        }
    }

    /// A sentence for each need. `since` goes with the first that is hopeless.
    fn each_need(&self, needs: &[Need], mut since: String) -> String {
        let sentence = |need: &Need| {
            let subject = capitalized(&self.need(need.holder));
            match &need.prospect {
                Prospect::In(steps) => {
                    format!("{subject} can still come, in {}.", counted(*steps, "step"))
                }
                Prospect::Never => format!(
                    "{subject} can no longer come in this run{}.",
                    std::mem::take(&mut since)
                ),
                Prospect::Unknown(_) => format!("{subject} may or may not come."),
            }
        };
        needs.iter().map(sentence).collect::<Vec<_>>().join(" ")
    }

    fn need(&self, holder: ElementId) -> String {
        let (executor, net) = (self.executor, self.executor.net);
        match executor.kind(holder) {
            ElementKind::MessageFlow => executor.phrase(holder).to_owned(),
            ElementKind::Flow => format!(
                "a token from {}",
                executor.phrase(executor.source(holder).unwrap_or(holder))
            ),
            ElementKind::Place => format!("a token on {}", executor.phrase(holder)),
            _ => {
                let throws = |transition: &&Transition| {
                    transition
                        .gives()
                        .any(|place| executor.parts[holder].places.contains(&place))
                };
                let throwers = net
                    .transitions
                    .iter()
                    .filter(throws)
                    .map(|transition| executor.phrase(transition.label.element));
                match listed(IndexSet::<_>::from_iter(throwers), "or") {
                    names if names.is_empty() => "its trigger".to_owned(),
                    names => format!("its trigger from {names}"),
                }
            }
        }
    }

    /// The end of a sentence about something that is out of reach.
    fn since(&self, lost_at: Option<usize>) -> String {
        match lost_at {
            Some(0) => ", nor in any other".to_owned(),
            Some(step) => format!(", since {}", self.step_in_words(step)),
            None => String::new(),
        }
    }

    fn step_in_words(&self, number: usize) -> String {
        let (executor, step) = (self.executor, &self.steps[number - 1]);
        let label = executor.net.label(step);
        let is_race = |node: &&ElementId| {
            **node != label.element && executor.kind(**node) == ElementKind::EventGateway
        };
        let deed = match label.completes.iter().find(is_race) {
            Some(&race) => format!(
                "{} wins the race at {}",
                executor.phrase(label.element),
                executor.phrase(race)
            ),
            None => executor.clause(step),
        };
        format!("step {number}, where {deed}")
    }
}
