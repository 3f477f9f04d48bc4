//! A twin for links: a flow of basic activities is run straight from the standard's section 11.6.

use crate::{open, runs};
use std::collections::BTreeSet;

struct Link {
    source: usize,
    target: usize,
    /// The values that its transition condition can have.
    values: &'static [bool],
}

struct Flow {
    /// For each activity, whether it needs all its links to be true, and whether it suppresses a
    /// join failure.
    activities: Vec<(bool, bool)>,
    links: Vec<Link>,
}

impl Flow {
    fn text(&self) -> String {
        let activity = |(at, &(needs_all, suppresses)): (usize, &(bool, bool))| {
            let own = |end: fn(&Link) -> usize| {
                self.links
                    .iter()
                    .enumerate()
                    .filter(move |(_, link)| end(link) == at)
            };
            let names: Vec<String> = own(|link| link.target)
                .map(|(index, _)| format!("$l{index}"))
                .collect();
            let join = if needs_all {
                format!("<joinCondition>{}</joinCondition>", names.join(" and "))
            } else {
                String::new()
            };
            let targets: String = names
                .iter()
                .map(|name| format!("<target linkName='{}'/>", &name[1..]))
                .collect();
            let source = |(index, link): (usize, &Link)| {
                let condition = if let [only] = link.values {
                    format!("{only}&#40;&#41;")
                } else {
                    format!("$c{index}")
                };
                format!(
                    "<source linkName='l{index}'><transitionCondition>{condition}</transitionCondition></source>"
                )
            };
            let sources: String = own(|link| link.source).map(source).collect();
            let suppresses = if suppresses { "yes" } else { "no" };
            let xml = format!(
                "<empty name='{at}' suppressJoinFailure='{suppresses}'><targets>{join}{targets}</targets><sources>{sources}</sources></empty>"
            );
            // A link into or out of a scope is drawn in another way.
            if at % 3 == 1 {
                format!("<scope>{xml}</scope>")
            } else {
                xml
            }
        };
        let names: Vec<String> = (0..self.links.len())
            .map(|index| format!("l{index}"))
            .collect();
        format!(
            "<flow>{{{}}}{}</flow>",
            names.join(" "),
            self.activities
                .iter()
                .enumerate()
                .map(activity)
                .collect::<String>()
        )
    }

    /// `values` has the value of each transition condition, and `ran` whether each finished
    /// activity was run.
    fn explore(
        &self,
        values: &[bool],
        ran: &[Option<bool>],
        word: &str,
        words: &mut BTreeSet<String>,
    ) {
        let status = |at: usize| {
            let incoming = self
                .links
                .iter()
                .zip(values)
                .filter(|(link, _)| link.target == at);
            incoming
                .map(|(link, &value)| Some(ran[link.source]? && value))
                .collect::<Option<Vec<bool>>>()
        };
        let ready: Vec<_> = (0..ran.len())
            .filter(|&at| ran[at].is_none())
            .filter_map(|at| Some((at, status(at)?)))
            .collect();
        words.extend(
            ready
                .is_empty()
                .then(|| word.trim().to_owned() + if ran.contains(&None) { "!" } else { "" }),
        );
        for (at, status) in ready {
            let (needs_all, suppresses) = self.activities[at];
            let joins = status.is_empty()
                || if needs_all {
                    !status.contains(&false)
                } else {
                    status.contains(&true)
                };
            let after = [&ran[..at], &[Some(joins)], &ran[at + 1..]].concat();
            match (joins, suppresses) {
                (true, _) => self.explore(values, &after, &format!("{word} {at}"), words),
                (false, true) => self.explore(values, &after, word, words),
                (false, false) => {
                    words.insert(format!("{word} joinFailure").trim().to_owned());
                }
            }
        }
    }
}

#[test]
fn random_flows_run_as_the_standard_says() {
    for seed in faultline_models::seeds(60) {
        let mut random = fastrand::Rng::with_seed(seed);
        let activities = (0..5)
            .map(|_| (random.bool(), random.u8(..4) > 0))
            .collect();
        let link = |_| {
            let (one, other) = (random.usize(..5), random.usize(..5));
            let (source, target) = if seed % 6 == 0 {
                (one, other)
            } else {
                (one.min(other), one.max(other))
            };
            let values = [&[true][..], &[false], &[true, false], &[true, false]][random.usize(..4)];
            (source != target).then_some(Link {
                source,
                target,
                values,
            })
        };
        let flow = Flow {
            activities,
            links: (0..6).filter_map(link).collect(),
        };
        let mut words = BTreeSet::new();
        for set in 0..1 << flow.links.len() {
            let values: Vec<bool> = flow
                .links
                .iter()
                .enumerate()
                .map(|(at, it)| it.values[(set >> at & 1) % it.values.len()])
                .collect();
            flow.explore(&values, &[None; 5], "", &mut words);
        }
        assert_eq!(
            runs(&open(&flow.text())),
            Vec::from_iter(words).join(" | "),
            "{}",
            flow.text()
        );
    }
}
