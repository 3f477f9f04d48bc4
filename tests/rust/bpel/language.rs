//! The traces of a system, with those after which it can be finished or stuck.

use faultline_check::engine::Budget;
use faultline_check::engine::explicit::reachability_graph;
use faultline_check::net::{Label, Net};
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::rc::Rc;

type States = BTreeSet<usize>;

/// It starts in state 0. A step without a letter is silent.
#[derive(Default)]
pub struct Language {
    pub steps: Vec<Vec<(Option<String>, usize)>>,
    /// For a state where a run ends, whether it is finished.
    pub ends: Vec<Option<bool>>,
}

impl Language {
    pub fn try_of_net(
        net: &Rc<Net>,
        effort: usize,
        letter: impl Fn(&Label) -> Option<String>,
    ) -> Option<Self> {
        let graph = reachability_graph(net, effort, &Budget::default()).ok()?;
        let letters: Vec<Option<String>> =
            net.transitions.iter().map(|it| letter(&it.label)).collect();
        let mut language = Self::default();
        for state in 0..graph.states() {
            let edges = graph.edges(state).iter();
            language.steps.push(
                edges
                    .map(|&it| {
                        (
                            letters[graph.transition(it).index()].clone(),
                            it.to as usize,
                        )
                    })
                    .collect(),
            );
            language.ends.push(
                graph
                    .edges(state)
                    .is_empty()
                    .then(|| !net.has_tokens(&graph.state(state))),
            );
        }
        Some(language)
    }

    pub fn of_net(net: &Rc<Net>, letter: impl Fn(&Label) -> Option<String>) -> Self {
        Self::try_of_net(net, usize::MAX, letter).unwrap()
    }

    fn closure(&self, mut open: Vec<usize>) -> States {
        let mut states = States::new();
        while let Some(state) = open.pop() {
            if states.insert(state) {
                open.extend(
                    self.steps[state]
                        .iter()
                        .filter(|step| step.0.is_none())
                        .map(|step| step.1),
                );
            }
        }
        states
    }

    fn after(&self, states: &States) -> BTreeMap<&String, States> {
        let mut targets = BTreeMap::<_, Vec<usize>>::new();
        for (letter, to) in states.iter().flat_map(|&state| &self.steps[state]) {
            letter
                .iter()
                .for_each(|letter| targets.entry(letter).or_default().push(*to));
        }
        targets
            .into_iter()
            .map(|(letter, to)| (letter, self.closure(to)))
            .collect()
    }

    fn endings(&self, states: &States) -> BTreeSet<bool> {
        states
            .iter()
            .filter_map(|&state| self.ends[state])
            .collect()
    }

    /// The runs that end within so many letters. A stuck one ends in `!`.
    pub fn words(&self, longest: usize) -> Vec<String> {
        let (mut open, mut words) = (
            vec![(Vec::<&str>::new(), self.closure(vec![0]))],
            Vec::new(),
        );
        while let Some((word, states)) = open.pop() {
            words.extend(
                self.endings(&states)
                    .into_iter()
                    .map(|finished| word.join(" ") + if finished { "" } else { "!" }),
            );
            if word.len() < longest {
                open.extend(
                    self.after(&states)
                        .into_iter()
                        .map(|(letter, to)| ([&word[..], &[&letter[..]]].concat(), to)),
                );
            }
        }
        words.sort();
        words
    }

    /// A shortest trace after which the two differ. `endings` are those that count.
    pub fn difference(&self, other: &Language, endings: &[bool]) -> Option<String> {
        let mut open =
            VecDeque::from([(String::new(), self.closure(vec![0]), other.closure(vec![0]))]);
        let mut seen = HashSet::new();
        while let Some((trace, ours, theirs)) = open.pop_front() {
            let (own, its) = (self.after(&ours), other.after(&theirs));
            let ends = [self.endings(&ours), other.endings(&theirs)];
            if !own.keys().eq(its.keys())
                || endings
                    .iter()
                    .any(|it| ends[0].contains(it) != ends[1].contains(it))
            {
                return Some(format!(
                    "after{trace}: {:?} or {:?}, and ends {ends:?}",
                    own.keys(),
                    its.keys()
                ));
            }
            for ((letter, ours), theirs) in own.into_iter().zip(its.into_values()) {
                if seen.insert((ours.clone(), theirs.clone())) {
                    open.push_back((format!("{trace} {letter}"), ours, theirs));
                }
            }
        }
        None
    }
}
