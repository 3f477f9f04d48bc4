//! The lexicon of rules and conditions: words, symbols and quotations, as people type or paste
//! them.

use super::{Kind, Lexicon};

/// What tells the tokens of one such language from those of another.
pub struct Syntax {
    /// How comments open and close.
    pub comments: &'static [(&'static str, &'static str)],
    /// The straight quotation marks. Their curly forms count too.
    pub quotes: &'static str,
    /// The symbols of several characters, longest first.
    pub symbols: &'static [&'static str],
    /// The characters that belong to a word when a letter or digit follows them.
    pub joiners: &'static str,
}

impl Syntax {
    /// The kind and the length of the token that starts `rest`. A quotation that is not closed is
    /// just its first character.
    pub(super) fn classify(&self, rest: &str) -> (Kind, usize) {
        let Some(first) = rest.chars().next() else {
            return (Kind::End, 0);
        };
        if let Some(symbol) = self.symbols.iter().find(|symbol| rest.starts_with(*symbol)) {
            return (Kind::Symbol, symbol.len());
        }
        if self.quotes.contains(straight(first)) {
            let length = quotation(rest).map_or(first.len_utf8(), |(_, length)| length);
            return (Kind::Quoted(straight(first)), length);
        }
        match self.word_length(rest) {
            0 => (Kind::Symbol, first.len_utf8()),
            length => (Kind::Word, length),
        }
    }

    fn word_length(&self, rest: &str) -> usize {
        for (at, character) in rest.char_indices() {
            let after = &rest[at + character.len_utf8()..];
            let joins = at > 0 && self.joiners.contains(character) && after.starts_with(is_letter);
            if !is_letter(character) && !joins {
                return at;
            }
        }
        rest.len()
    }
}

impl Lexicon for Syntax {
    fn comments(&self) -> &[(&'static str, &'static str)] {
        self.comments
    }

    fn token_length(&self, rest: &str) -> usize {
        self.classify(rest).1
    }

    fn is_blank(&self, character: char) -> bool {
        is_blank(character)
    }
}

/// White space, and the invisible characters that come along when text is pasted.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// An accent may be a character of its own, after its letter.
fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '\u{300}'..='\u{36f}')
}

fn straight(character: char) -> char {
    match character {
        '“' | '”' | '„' | '«' | '»' => '"',
        '‘' | '’' | '‚' => '\'',
        other => other,
    }
}

/// The content and the length of the quotation that starts `rest`, if it is closed.
pub(super) fn quotation(rest: &str) -> Option<(String, usize)> {
    let mut characters = rest.char_indices().peekable();
    let (_, opening) = characters.next()?;
    // Between straight quotation marks, a curly one is part of the name.
    let closes = |character: char| {
        character == opening || (!opening.is_ascii() && straight(character) == straight(opening))
    };
    // Single quotes hold regular expressions, which need their backslashes.
    let can_be_escaped = |next: char| next == opening || (next == '\\' && opening != '\'');
    let mut content = String::new();
    while let Some((at, character)) = characters.next() {
        if closes(character) {
            return Some((content, at + character.len_utf8()));
        }
        match characters.next_if(|&(_, next)| character == '\\' && can_be_escaped(next)) {
            Some((_, escaped)) => content.push(escaped),
            None => content.push(character),
        }
    }
    None
}

/// `text` in double quotes, such that it is read back unchanged.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `text` between bars, such that it is read back unchanged.
pub fn between_bars(text: &str) -> String {
    format!("|{}|", text.replace('\\', "\\\\").replace('|', "\\|"))
}
