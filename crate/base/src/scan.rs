//! Splits text into tokens and walks over them. Conditions and every rule language are read with
//! it.

use crate::{Error, Result};
use std::ops::Range;

/// The longest rule or condition, in bytes.
pub const MAX_LENGTH: usize = 200_000;

/// How deep brackets and operators may nest. It keeps every recursion far from the end of the
/// stack.
pub const MAX_NESTING: usize = 200;

pub type Span = Range<usize>;

/// What tells one language's tokens from another's.
pub struct Syntax {
    /// How comments open and close.
    pub comments: &'static [(&'static str, &'static str)],
    pub quotes: &'static str,
    /// The symbols of several characters, longest first.
    pub symbols: &'static [&'static str],
    /// The characters that belong to a word when a letter or digit follows them.
    pub joiners: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// Holds the quote, with a curly one made straight.
    Quoted(char),
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Without quotes and escapes.
    pub text: String,
    pub span: Span,
}

impl serde::Serialize for Token {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spelled())
    }
}

impl Token {
    /// Whether it is one of the keywords and symbols that `spellings` lists, with spaces between
    /// them.
    pub fn is(&self, spellings: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol)
            && spellings.split(' ').any(|spelling| spelling == self.text)
    }

    /// Like [`Token::is`], in any case.
    pub fn says(&self, spellings: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol)
            && spellings
                .split(' ')
                .any(|spelling| spelling.eq_ignore_ascii_case(&self.text))
    }

    /// The text as the page's forms hold it: between bars if it was, since that can change its
    /// meaning.
    pub fn spelled(&self) -> String {
        if self.kind == Kind::Quoted('|') {
            format!("|{}|", self.text.replace('|', "\\|"))
        } else {
            self.text.clone()
        }
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.kind, Kind::Quoted(_))
    }
}

/// `text` in double quotes, such that it is read back unchanged.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `text` between bars, such that it is read back unchanged.
pub fn between_bars(text: &str) -> String {
    format!("|{}|", text.replace('\\', "\\\\").replace('|', "\\|"))
}

/// `text` with these parts replaced, none of which overlap.
pub fn spliced(text: &str, mut changes: Vec<(Span, String)>) -> String {
    changes.sort_by_key(|(span, _)| span.start);
    let (mut result, mut done) = (String::new(), 0);
    for (span, new) in &changes {
        result.extend([&text[done..span.start.max(done)], new]);
        done = done.max(span.end);
    }
    result + &text[done..]
}

/// White space, and the invisible characters that come along when text is pasted.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

fn straight(character: char) -> char {
    match character {
        '“' | '”' | '„' | '«' | '»' => '"',
        '‘' | '’' | '‚' => '\'',
        other => other,
    }
}

/// The content and the length of the quotation that starts `rest`.
fn quotation(rest: &str, opening: char) -> Option<(String, usize)> {
    let mut characters = rest.char_indices().skip(1).peekable();
    let mut content = String::new();
    while let Some((at, character)) = characters.next() {
        // Between straight quotes a curly one is part of the name.
        if character == opening || (!opening.is_ascii() && straight(character) == straight(opening))
        {
            return Some((content, at + character.len_utf8()));
        }
        // Single quotes hold regular expressions, which need their backslashes.
        let escapes = |next: char| {
            character == '\\' && (next == opening || (next == '\\' && opening != '\''))
        };
        content.push(
            characters
                .next_if(|&(_, next)| escapes(next))
                .map_or(character, |(_, next)| next),
        );
    }
    None
}

fn word_length(rest: &str, joiners: &str) -> usize {
    // An accent may be a character of its own, after its letter.
    let is_letter = |character: char| {
        character.is_alphanumeric() || matches!(character, '_' | '\u{300}'..='\u{36f}')
    };
    let joins = |at: usize, character: char| {
        at > 0 && joiners.contains(character) && rest[at + 1..].starts_with(is_letter)
    };
    rest.char_indices()
        .find(|&(at, character)| !is_letter(character) && !joins(at, character))
        .map_or(rest.len(), |end| end.0)
}

pub struct Cursor<'a> {
    pub text: &'a str,
    /// The last one is the end.
    pub tokens: Vec<Token>,
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, syntax: &Syntax) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(Error::new(format!(
                "This text is too long. The limit is {} kB.",
                MAX_LENGTH / 1000
            )));
        }
        let (mut tokens, mut start) = (Vec::new(), 0);
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let unclosed = |length: usize, what: &str| {
                Error::at(
                    text,
                    start..start + length,
                    format!("This {what} is never closed."),
                )
            };
            if is_blank(first) {
                start += first.len_utf8();
                continue;
            }
            if let Some((open, close)) = syntax
                .comments
                .iter()
                .find(|(open, _)| rest.starts_with(open))
            {
                start += match if *close == "\n" {
                    rest[open.len()..].find(['\n', '\r'])
                } else {
                    rest[open.len()..].find(close)
                } {
                    Some(length) => open.len() + length + close.len(),
                    None if *close == "\n" => rest.len(),
                    None => return Err(unclosed(open.len(), "comment")),
                };
                continue;
            }
            let plain = |kind: Kind, length: usize| (kind, rest[..length].to_owned(), length);
            let (kind, content, length) = if let Some(symbol) = syntax
                .symbols
                .iter()
                .find(|symbol| rest.starts_with(**symbol))
            {
                plain(Kind::Symbol, symbol.len())
            } else if syntax.quotes.contains(straight(first)) {
                let (content, length) =
                    quotation(rest, first).ok_or_else(|| unclosed(first.len_utf8(), "quote"))?;
                (Kind::Quoted(straight(first)), content, length)
            } else {
                match word_length(rest, syntax.joiners) {
                    0 => plain(Kind::Symbol, first.len_utf8()),
                    length => plain(Kind::Word, length),
                }
            };
            tokens.push(Token {
                kind,
                text: content,
                span: start..start + length,
            });
            start += length;
        }
        let end = tokens.last().map_or(0, |last| last.span.end);
        tokens.push(Token {
            kind: Kind::End,
            text: String::new(),
            span: end..end,
        });
        Ok(Self {
            text,
            tokens,
            at: 0,
            depth: 0,
        })
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn is_done(&self) -> bool {
        self.peek().kind == Kind::End
    }

    /// Takes the next token if it is one of `spellings`, in any case.
    pub fn eat(&mut self, spellings: &str) -> bool {
        let found = self.peek().says(spellings);
        self.at += usize::from(found);
        found
    }

    /// Takes the next token if it is a whole number.
    pub fn number(&mut self) -> Option<u64> {
        let number = self
            .peek()
            .text
            .parse()
            .ok()
            .filter(|_| self.peek().kind == Kind::Word);
        self.at += usize::from(number.is_some());
        number
    }

    /// Takes one name, or several joined by `or`.
    pub fn names(&mut self) -> Result<Vec<Token>> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat("or") {
            if matches!(self.peek().kind, Kind::Symbol | Kind::End) {
                return Err(self.expected("a name in quotes"));
            }
            names.push(self.take());
        }
        Ok(names)
    }

    pub fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{spelling}`")))
        }
    }

    /// The error for when the next token is not what the grammar needs.
    pub fn expected(&self, what: &str) -> Error {
        let Token { kind, span, .. } = self.peek();
        let found: String = self.text[span.clone()].chars().take(40).collect();
        match kind {
            Kind::End => self.error(span, format!("Expected {what}, but the text ends here.")),
            _ => self.error(span, format!("Expected {what}, but found `{found}`.")),
        }
    }

    pub fn error(&self, span: &Span, message: impl Into<String>) -> Error {
        Error::at(self.text, span.clone(), message)
    }

    /// Where the next token starts.
    pub fn start(&self) -> usize {
        self.peek().span.start
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Span {
        start..self.tokens[self.at.saturating_sub(1)].span.end.max(start)
    }

    /// Enters one more level of nesting, which [`Cursor::leave`] ends.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            Err(too_deep(self.text, &self.peek().span))
        } else {
            Ok(())
        }
    }

    pub fn leave<T>(&mut self, parsed: T) -> Result<T> {
        self.depth -= 1;
        Ok(parsed)
    }
}

pub fn too_deep(text: &str, span: &Span) -> Error {
    Error::at(
        text,
        span.clone(),
        format!("This is nested too deeply. The limit is {MAX_NESTING} levels."),
    )
}

/// `Did you mean "x"?` after a space, for the candidate nearest to `wanted`. Empty if there is
/// none.
pub fn suggestion(wanted: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
    let short = |text: &str| loose(text).chars().take(80).collect::<String>();
    let wanted = short(wanted);
    let nearness = |candidate: &str| {
        let candidate = short(candidate);
        let part = if wanted.len() > 2 && candidate.contains(&wanted) {
            0.5
        } else {
            0.0
        };
        strsim::normalized_levenshtein(&wanted, &candidate) + part
    };
    let nearest = candidates
        .map(|candidate| (-nearness(candidate), candidate))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or_else(String::new, |(_, name)| {
        format!(" Did you mean \"{name}\"?")
    })
}

/// What is left of a name when case, spaces and punctuation are ignored.
pub fn loose(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_uppercase)
        .collect()
}
