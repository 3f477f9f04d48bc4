//! When an element or a variable gets another name, the rules and conditions that use it follow.

use super::Editor;
use crate::Document;
use faultline_base::Result;
use faultline_base::text::parse_xml;
use faultline_base::xml::Edits;
use faultline_bpmn::data::{Data, Declarations, SavedRule};
use faultline_bpmn::file::{content, tag};
use faultline_bpmn::write::{is_standard, with_declarations};
use faultline_rules::{Renaming, names};

/// The BPMN elements whose text is a condition.
const CONDITION_TAGS: [&str; 5] = [
    "conditionExpression",
    "condition",
    "loopCondition",
    "completionCondition",
    "activationCondition",
];

impl<'a> Editor<'a> {
    /// A rule about this model as it must read once the main file has `text`.
    pub fn rule_after(self, rule: &SavedRule, text: &str) -> Result<SavedRule> {
        let revised = self.document.revised(text)?;
        Ok(renamed_rule(&self.renaming_to(&revised), rule))
    }

    /// An edited main file, with its saved rules following the elements that were renamed.
    pub(super) fn following_elements(self, text: String) -> Result<String> {
        let declarations = self.declarations();
        if *declarations == Declarations::default() {
            return Ok(text);
        }
        let revised = self.document.revised(&text)?;
        let renamed = renamed_declarations(&self.renaming_to(&revised), declarations);
        if renamed == *declarations {
            Ok(text)
        } else {
            with_declarations(&text, &renamed)
        }
    }

    /// The main file with the declarations of `new`, and with its rules and conditions following
    /// renamed variables.
    pub(super) fn following_variables(self, new: &Data) -> Result<String> {
        let Document {
            net, data, texts, ..
        } = self.document;
        let renaming = Renaming::new(net, data, &net.elements, new);
        let text = with_renamed_conditions(&renaming, &texts[0])?;
        with_declarations(&text, &renamed_declarations(&renaming, &new.declarations))
    }

    fn renaming_to(self, new: &'a Document) -> Renaming<'a> {
        let old = self.document;
        Renaming::new(&old.net, &old.data, &new.net.elements, &new.data)
    }
}

/// A rule without a name of its own is called by its text, cut short with `…` if that is long. Such
/// a name follows the text.
fn renamed_rule(renaming: &Renaming, rule: &SavedRule) -> SavedRule {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<&str>>().join(" ");
    let text = renaming.rule(&rule.text);
    let old_line = one_line(&rule.text);
    let new_line = one_line(&text);
    let name = if rule.name == old_line {
        new_line
    } else if let Some(start) = rule.name.strip_suffix('…')
        && old_line.starts_with(start)
    {
        let new_start = new_line.chars().take(start.chars().count());
        new_start.chain(['…']).collect()
    } else {
        rule.name.clone()
    };
    SavedRule { name, text }
}

fn renamed_declarations(renaming: &Renaming, declarations: &Declarations) -> Declarations {
    let mut renamed = declarations.clone();
    for rule in &mut renamed.rules {
        *rule = renamed_rule(renaming, rule);
    }
    for condition in &mut renamed.conditions {
        if let Some(text) = renaming.condition(&condition.text) {
            condition.text = text;
        }
    }
    for variable in &mut renamed.variables {
        for assignment in &mut variable.sets {
            if let Some(name) = renaming.element(&assignment.by, names::find) {
                assignment.by = name.to_owned();
            }
        }
    }
    renamed
}

fn with_renamed_conditions(renaming: &Renaming, xml: &str) -> Result<String> {
    let parsed = parse_xml(xml)?;
    let mut edits = Edits::new(parsed.root_element());
    for node in parsed.descendants() {
        let is_condition = is_standard(node) && CONDITION_TAGS.contains(&tag(node));
        if is_condition
            && node.first_element_child().is_none()
            && let Some(text) = renaming.condition(&content(node))
        {
            edits.set_text(node, &text);
        }
    }
    Ok(edits.finish())
}
