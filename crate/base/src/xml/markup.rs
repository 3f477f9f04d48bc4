//! Writes new XML from top to bottom.

use super::escaped;

const INDENT: &str = "  ";

/// Indented elements, one to a line. An attribute with an empty value is left out.
#[derive(Default)]
pub struct Markup {
    text: String,
    depth: usize,
}

impl Markup {
    /// For elements that go inside `depth` others.
    pub fn indented(depth: usize) -> Self {
        Self {
            text: String::new(),
            depth,
        }
    }

    /// An element with the children that `content` writes.
    pub fn element(
        &mut self,
        tag: &str,
        attributes: &[(&str, &str)],
        content: impl FnOnce(&mut Self),
    ) {
        let start_tag_end = self.begin(tag, attributes);
        content(self);
        self.end(tag, start_tag_end);
    }

    pub fn empty(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        self.element(tag, attributes, |_| {});
    }

    /// An element that holds only text.
    pub fn text(&mut self, tag: &str, attributes: &[(&str, &str)], text: &str) {
        self.name_and_attributes(tag, attributes);
        self.text += &format!(">{}</{tag}>\n", escaped(text));
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// The lines as they go after an element of `file`: each begins with a line end of the kind
    /// that the file has.
    pub fn into_lines(self, file: &str) -> String {
        let line_end = if file.contains("\r\n") { "\r\n" } else { "\n" };
        format!("\n{}", self.text)
            .trim_end()
            .replace('\n', line_end)
    }

    /// Writes a start tag, and returns where its `>` is.
    fn begin(&mut self, tag: &str, attributes: &[(&str, &str)]) -> usize {
        self.name_and_attributes(tag, attributes);
        let start_tag_end = self.text.len();
        self.text += ">\n";
        self.depth += 1;
        start_tag_end
    }

    fn end(&mut self, tag: &str, start_tag_end: usize) {
        self.depth -= 1;
        let is_empty = &self.text[start_tag_end..] == ">\n";
        if is_empty {
            self.text.replace_range(start_tag_end.., " />\n");
        } else {
            self.indent();
            self.text.extend(["</", tag, ">\n"]);
        }
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }

    fn name_and_attributes(&mut self, tag: &str, attributes: &[(&str, &str)]) {
        self.indent();
        self.text.extend(["<", tag]);
        for (name, value) in attributes {
            if !value.is_empty() {
                self.text.extend([" ", name, "=\"", &escaped(value), "\""]);
            }
        }
    }
}
