//! The tokens of rules and conditions.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// Holds the quotation mark, with a curly one made straight.
    Quoted(char),
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Without quotation marks and escapes.
    pub text: String,
    pub span: Span,
}

impl serde::Serialize for Token {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spelled())
    }
}

impl Token {
    /// Whether it is one of the keywords and symbols that `spellings` lists, with spaces between
    /// them.
    pub fn is(&self, spellings: &str) -> bool {
        self.may_be_keyword() && spellings.split(' ').any(|spelling| spelling == self.text)
    }

    /// Like [`Token::is`], in upper or lower case.
    pub fn says(&self, spellings: &str) -> bool {
        let is_spelled = |spelling: &str| spelling.eq_ignore_ascii_case(&self.text);
        self.may_be_keyword() && spellings.split(' ').any(is_spelled)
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

    fn may_be_keyword(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol)
    }
}
