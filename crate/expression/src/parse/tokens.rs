//! The tokens of all these languages, and what their parsers share.

use faultline_base::scan::{Lexicon, MAX_NESTING, Scanner, Span, too_deep};
use faultline_base::{Error, Result};
use std::ops::{Deref, DerefMut};

pub struct Spelling {
    pub comments: &'static [(&'static str, &'static str)],
    pub quotes: &'static str,
    /// The symbols of several characters, longest first.
    pub symbols: &'static [&'static str],
    /// What a name may hold beside letters and digits.
    pub name_signs: &'static str,
    /// Whether `1.` is a number. In FEEL it is not, for the sake of `[1..5]`.
    pub allows_trailing_point: bool,
}

impl Spelling {
    pub fn is_name_part(&self, character: char) -> bool {
        // An accent may be a character of its own, after its letter.
        character.is_alphanumeric()
            || self.name_signs.contains(character)
            || matches!(character, '\u{300}'..='\u{36f}')
    }

    fn number_length(&self, rest: &str) -> usize {
        let digits_end = |from: usize| {
            let digits = rest[from..].bytes().take_while(u8::is_ascii_digit);
            from + digits.count()
        };
        let mut end = digits_end(0);
        if rest[end..].starts_with('.')
            && (digits_end(end + 1) > end + 1 || self.allows_trailing_point)
        {
            end = digits_end(end + 1);
        }
        if let Some(exponent) = rest[end..].strip_prefix(['e', 'E']) {
            let digits_start = end + 1 + usize::from(exponent.starts_with(['+', '-']));
            if digits_end(digits_start) > digits_start {
                end = digits_end(digits_start);
            }
        }
        end
    }
}

pub fn is_number(token: &str) -> bool {
    let digits = token.strip_prefix('.').unwrap_or(token);
    digits.starts_with(|first: char| first.is_ascii_digit())
}

/// Of a quotation that is closed.
fn quotation_length(rest: &str, quote: char) -> Option<usize> {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return Some(at + 1);
        }
        if character == '\\' {
            characters.next();
        }
    }
    None
}

impl Lexicon for Spelling {
    fn comments(&self) -> &[(&'static str, &'static str)] {
        self.comments
    }

    fn token_length(&self, rest: &str) -> usize {
        let first = rest.chars().next().unwrap_or_default();
        if let Some(symbol) = self.symbols.iter().find(|symbol| rest.starts_with(*symbol)) {
            symbol.len()
        } else if is_number(rest) {
            self.number_length(rest)
        } else if self.quotes.contains(first) {
            quotation_length(rest, first).unwrap_or(1)
        } else if self.is_name_part(first) {
            rest.find(|character| !self.is_name_part(character))
                .unwrap_or(rest.len())
        } else {
            first.len_utf8()
        }
    }
}

/// Where the tokens of a text lie, whichever of these languages it is in or was meant to be in.
pub fn token_spans(text: &str) -> Vec<Span> {
    const ANY: Spelling = Spelling {
        comments: &[],
        quotes: "\"'",
        symbols: &[
            "===", "!==", "${", "#{", "==", "!=", "<=", ">=", "=<", "=>", "<>", "&&", "||", "->",
            "..",
        ],
        name_signs: "_",
        allows_trailing_point: false,
    };
    let mut scanner = Scanner::new(text, &ANY);
    let mut spans = Vec::new();
    while !scanner.is_done() {
        spans.push(scanner.span());
        scanner.take();
    }
    spans
}

/// A scanner that keeps the depth of the tree in bounds, and so that of every recursion on it.
#[derive(Clone)]
pub struct Tokens<'a> {
    scanner: Scanner<'a>,
    pub text: &'a str,
    pub spelling: &'static Spelling,
    pub depth: usize,
}

impl<'a> Deref for Tokens<'a> {
    type Target = Scanner<'a>;

    fn deref(&self) -> &Scanner<'a> {
        &self.scanner
    }
}

impl DerefMut for Tokens<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.scanner
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, spelling: &'static Spelling) -> Result<Self> {
        super::check_length(text)?;
        Ok(Self {
            scanner: Scanner::new(text, spelling),
            text,
            spelling,
            depth: 0,
        })
    }

    /// Goes one level down in the tree. The caller restores the depth when it has its node.
    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep(self.text, &self.span()));
        }
        Ok(())
    }

    /// Takes the next token if the table has it.
    pub fn eat_from<Meaning: Copy>(&mut self, table: &[(&str, Meaning)]) -> Option<Meaning> {
        let (_, meaning) = table
            .iter()
            .find(|(spelling, _)| *spelling == self.peek())?;
        self.take();
        Some(*meaning)
    }

    pub fn require(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.lacks(&format!("`{token}`")))
        }
    }

    pub fn require_end(&self) -> Result<()> {
        if self.is_done() {
            Ok(())
        } else {
            Err(self.lacks("an operator or the end"))
        }
    }

    pub fn lacks(&self, wanted: &str) -> Error {
        if self.is_done() {
            self.error(format!("Expected {wanted}, but the expression ends here."))
        } else {
            self.expected(wanted)
        }
    }

    pub fn is_at_word(&self) -> bool {
        let token = self.peek();
        !is_number(token) && token.starts_with(|first| self.spelling.is_name_part(first))
    }

    /// The text from `start` up to the next token.
    pub fn since(&self, start: usize) -> &'a str {
        self.text[start..self.span().start].trim_end()
    }

    /// Takes a quotation, and gives its content with the escapes of Java and FEEL resolved.
    pub fn quotation(&mut self) -> Result<String> {
        let token = self.peek();
        if token.len() == 1 {
            return Err(self.error("This quote is never closed."));
        }
        self.take();
        let mut units: Vec<u16> = Vec::new();
        let mut rest = &token[1..token.len() - 1];
        while let Some((plain, escape)) = rest.split_once('\\') {
            units.extend(plain.encode_utf16());
            let (unit, length) = escaped_unit(escape);
            units.push(unit);
            rest = &escape[length..];
        }
        units.extend(rest.encode_utf16());
        Ok(String::from_utf16_lossy(&units))
    }
}

/// What a backslash stands for before this text, and how much of the text belongs to it. Before
/// anything else it stands for itself, as in the regular expression `"\d"`.
fn escaped_unit(escape: &str) -> (u16, usize) {
    const HEX_DIGITS: usize = 4;
    let hex = escape
        .strip_prefix('u')
        .and_then(|digits| digits.get(..HEX_DIGITS));
    if let Some(unit) = hex.and_then(|hex| u16::from_str_radix(hex, 16).ok()) {
        return (unit, 1 + HEX_DIGITS);
    }
    match escape.bytes().next() {
        Some(b'n') => (b'\n'.into(), 1),
        Some(b'r') => (b'\r'.into(), 1),
        Some(b't') => (b'\t'.into(), 1),
        Some(sign @ (b'"' | b'\'' | b'\\' | b'`')) => (sign.into(), 1),
        _ => (b'\\'.into(), 0),
    }
}
