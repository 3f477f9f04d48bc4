//! Names, comments and lists in the C-like languages that we write.

use rustc_hash::{FxHashMap, FxHashSet};

/// Letters, digits and single underscores.
pub fn identifier(text: &str) -> String {
    let words = text
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .collect::<Vec<&str>>()
        .join("_")
        .chars()
        .take(40)
        .collect()
}

/// A comment that its text cannot end.
pub fn comment(text: &str) -> String {
    let line: String = text
        .split_whitespace()
        .collect::<Vec<&str>>()
        .join(" ")
        .chars()
        .filter(|letter| !letter.is_control())
        .take(300)
        .collect();
    format!("/* {} */", line.replace("*/", "* /").replace("/*", "/ *"))
}

/// `parts` joined by `operator`, or `neutral` if there are none.
pub fn joined(parts: Vec<String>, operator: &str, neutral: &str) -> String {
    match &parts[..] {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        _ => format!("({})", parts.join(&format!(" {operator} "))),
    }
}

/// Identifiers that differ from each other and from some reserved words.
pub struct Names {
    taken: FxHashSet<String>,
    /// The last number that each stem got.
    numbers: FxHashMap<String, usize>,
    known: FxHashMap<String, String>,
}

impl Names {
    pub fn beside(reserved: &str) -> Self {
        let taken = reserved.split_whitespace().map(str::to_owned).collect();
        Self {
            taken,
            numbers: FxHashMap::default(),
            known: FxHashMap::default(),
        }
    }

    /// A new one, as like the text as can be.
    pub fn fresh(&mut self, text: &str) -> String {
        self.unique(identifier(text))
    }

    /// A new one from what [`identifier`] has made.
    pub fn unique(&mut self, stem: String) -> String {
        let stem = if stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem
        } else {
            format!("n{stem}")
        };
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }

    /// The same one each time for the same text.
    pub fn of(&mut self, text: &str) -> String {
        if !self.known.contains_key(text) {
            let name = self.fresh(text);
            self.known.insert(text.to_owned(), name);
        }
        self.known[text].clone()
    }
}
