//! Matches a name that a user typed with those that a model has.

/// Edit distance takes quadratic time, so only this much of a name is compared.
const MAX_COMPARED_CHARACTERS: usize = 80;
/// A shorter text is part of too many names to say anything.
const MIN_PART_LENGTH: usize = 3;
/// What a name gains, on a scale of similarity from 0 to 1, if the typed text is a part of it.
const PART_BONUS: f64 = 0.5;

/// The key under which names match loosely: what is left of one when case, spaces and punctuation
/// are ignored.
pub fn loose(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_uppercase)
        .collect()
}

/// `Did you mean "x"?` after a space, for the first candidate that is nearest to `wanted` by
/// Levenshtein distance. Empty if there is no candidate.
pub fn suggestion(wanted: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
    let key = |name: &str| String::from_iter(loose(name).chars().take(MAX_COMPARED_CHARACTERS));
    let wanted = key(wanted);
    let mut best: Option<(f64, &str)> = None;
    for candidate in candidates {
        let candidate_key = key(candidate);
        let mut similarity = strsim::normalized_levenshtein(&wanted, &candidate_key);
        if wanted.len() >= MIN_PART_LENGTH && candidate_key.contains(&wanted) {
            similarity += PART_BONUS;
        }
        if best.is_none_or(|(highest, _)| similarity > highest) {
            best = Some((similarity, candidate));
        }
    }
    match best {
        Some((_, name)) => format!(" Did you mean \"{name}\"?"),
        None => String::new(),
    }
}
