//! Small phrases for the sentences that users read.

/// `a`, `a and b`, or `a, b and c`, with the given last word. Past five, the rest are counted.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, word: &str) -> String {
    const SHOWN: usize = 5;
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    if items.len() > SHOWN + 1 {
        let more = format!("{} more", items.len() - SHOWN);
        items.splice(SHOWN.., [more]);
    }
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {word} {last}", rest.join(", ")),
    }
}

/// The text with its first letter in upper case.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| {
        first.to_uppercase().chain(letters).collect()
    })
}

/// A point in a run, by the `things` that came before it. A long run is told by its end.
pub fn after(run: &[String], things: &str) -> String {
    const TOLD: usize = 6;
    match run.len() {
        0 => "at the start".to_owned(),
        1..=TOLD => format!("after {}", listed(run, "and")),
        length => format!(
            "after {length} {things} that end with {}",
            listed(&run[length - TOLD..], "and")
        ),
    }
}

/// "1 step", "2 steps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// In double quotes, for formats that cannot escape one.
pub fn quoted(label: &str) -> String {
    format!("\"{}\"", label.replace('"', "'"))
}
