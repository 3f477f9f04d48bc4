use fastrand::Rng;
use faultline_base::automata::{Partition, determinize};
use faultline_models::seeds;
use std::collections::BTreeSet;

type Steps = Vec<Vec<(Option<char>, usize)>>;

fn random_automaton(seed: u64) -> Steps {
    let mut random = Rng::with_seed(seed);
    let count = random.usize(1..7);
    let mut steps = vec![Vec::new(); count];
    for _ in 0..random.usize(0..=3 * count) {
        let letter = [None, Some('a'), Some('b')][random.usize(..3)];
        steps[random.usize(..count)].push((letter, random.usize(..count)));
    }
    steps
}

/// The states that a word leads to, by trying every run.
fn states_after(steps: &Steps, word: &[char]) -> Vec<usize> {
    let mut seen = BTreeSet::new();
    let mut open = vec![(0, 0)];
    while let Some((read, state)) = open.pop() {
        if !seen.insert((read, state)) {
            continue;
        }
        for &(letter, target) in &steps[state] {
            match letter {
                None => open.push((read, target)),
                Some(letter) if word.get(read) == Some(&letter) => open.push((read + 1, target)),
                Some(_) => {}
            }
        }
    }
    let finished = seen.into_iter().filter(|&(read, _)| read == word.len());
    finished.map(|(_, state)| state).collect()
}

#[test]
fn each_word_leads_to_the_subset_of_the_states_that_its_runs_end_in() {
    for seed in seeds(300) {
        let steps = random_automaton(seed);
        let subsets = determinize(&steps, usize::MAX).unwrap();
        let mut random = Rng::with_seed(seed);
        for _ in 0..20 {
            let word: Vec<char> = (0..random.usize(..6))
                .map(|_| random.char('a'..='b'))
                .collect();
            let end = word.iter().try_fold(&subsets[0], |subset, &letter| {
                let (_, target) = subset.steps.iter().find(|&&(own, _)| own == letter)?;
                Some(&subsets[*target])
            });
            let members = end.map_or(Vec::new(), |subset| subset.members.clone());
            assert_eq!(members, states_after(&steps, &word), "{steps:?} {word:?}");
        }
        assert!(determinize(&steps, subsets.len()).is_some());
        assert!(determinize(&steps, subsets.len() - 1).is_none());
    }
}

/// The greatest bisimulation, by striking out pairs.
fn bisimilar_pairs(steps: &Steps) -> BTreeSet<(usize, usize)> {
    let states = 0..steps.len();
    let mut pairs: BTreeSet<(usize, usize)> = states
        .clone()
        .flat_map(|one| states.clone().map(move |other| (one, other)))
        .collect();
    loop {
        let follows = |leader: usize, follower: usize| {
            steps[leader].iter().all(|&(letter, target)| {
                let mut answers = steps[follower].iter();
                answers.any(|&(answer, end)| answer == letter && pairs.contains(&(target, end)))
            })
        };
        let mut kept = pairs.clone();
        kept.retain(|&(one, other)| follows(one, other) && follows(other, one));
        if kept == pairs {
            return pairs;
        }
        pairs = kept;
    }
}

#[test]
fn refining_by_steps_gives_the_classes_of_bisimilar_states() {
    for steps in seeds(500).map(random_automaton) {
        let partition = Partition::whole(steps.len()).refined(|state, blocks| {
            let seen = steps[state]
                .iter()
                .map(|&(letter, target)| (letter, blocks.block_of(target)));
            BTreeSet::from_iter(seen)
        });
        let bisimilar = bisimilar_pairs(&steps);
        for one in 0..steps.len() {
            let first_alike = (0..=one).find(|&other| bisimilar.contains(&(one, other)));
            let representative = partition.representatives()[partition.block_of(one)];
            assert_eq!(Some(representative), first_alike, "{steps:?}");
        }
    }
}
