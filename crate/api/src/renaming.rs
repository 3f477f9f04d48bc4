//! When an element or a variable gets another name, the rules and conditions that use it follow.

use super::Session;
use faultline_base::Result;
use faultline_base::text::parse_xml;
use faultline_base::xml::Edits;
use faultline_bpmn::data::{Data, Declarations, SavedRule};
use faultline_bpmn::file::{content, tag};
use faultline_bpmn::write::is_standard;
use faultline_bpmn::write::with_declarations;
use faultline_rules::{Renaming, names};

/// A rule without a name of its own is called by its text, cut short with `…` if that is long.
fn followed_rule(renaming: &Renaming, SavedRule { name, text }: &SavedRule) -> SavedRule {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<&str>>().join(" ");
    let followed = renaming.rule(text);
    let name = match name.strip_suffix('…') {
        _ if *name == one_line(text) => one_line(&followed),
        Some(start) if one_line(text).starts_with(start) => one_line(&followed)
            .chars()
            .take(start.chars().count())
            .chain(['…'])
            .collect(),
        _ => name.clone(),
    };
    SavedRule {
        name,
        text: followed,
    }
}

fn followed(renaming: &Renaming, declarations: &Declarations) -> Declarations {
    let mut followed = declarations.clone();
    followed.rules = declarations
        .rules
        .iter()
        .map(|rule| followed_rule(renaming, rule))
        .collect();
    for condition in &mut followed.conditions {
        if let Some(text) = renaming.condition(&condition.text) {
            condition.text = text;
        }
    }
    for assignment in followed
        .variables
        .iter_mut()
        .flat_map(|variable| &mut variable.sets)
    {
        if let Some(name) = renaming.element(&assignment.by, names::find) {
            assignment.by = name.to_owned();
        }
    }
    followed
}

fn with_followed_conditions(renaming: &Renaming, xml: &str) -> Result<String> {
    const CONDITIONS: [&str; 5] = [
        "conditionExpression",
        "condition",
        "loopCondition",
        "completionCondition",
        "activationCondition",
    ];
    let document = parse_xml(xml)?;
    let mut edits = Edits::new(document.root_element());
    for node in document
        .descendants()
        .filter(|node| is_standard(*node) && CONDITIONS.contains(&tag(*node)))
    {
        if let Some(text) = renaming
            .condition(&content(node))
            .filter(|_| node.first_element_child().is_none())
        {
            edits.set_text(node, &text);
        }
    }
    Ok(edits.finish())
}

impl Session {
    fn renaming_to<'a>(&'a self, new: &'a Session) -> Renaming<'a> {
        Renaming::new(&self.net, &self.data, &new.net.elements, &new.data)
    }

    /// A rule about this model as it must read once the main file has `text`.
    pub fn rule_after(&self, rule: &SavedRule, text: &str) -> Result<SavedRule> {
        Ok(followed_rule(&self.renaming_to(&self.revised(text)?), rule))
    }

    /// An edited main file, with its saved rules following the elements that were renamed.
    pub(super) fn following_elements(&self, text: String) -> Result<String> {
        let declarations = &self.data.declarations;
        if *declarations == Declarations::default() {
            return Ok(text);
        }
        let followed = followed(&self.renaming_to(&self.revised(&text)?), declarations);
        if followed == *declarations {
            Ok(text)
        } else {
            with_declarations(&text, &followed)
        }
    }

    /// The main file with the declarations of `new`, and with its rules and conditions following
    /// renamed variables.
    pub(super) fn following_variables(&self, new: &Data) -> Result<String> {
        let renaming = Renaming::new(&self.net, &self.data, &self.net.elements, new);
        let text = with_followed_conditions(&renaming, &self.texts[0])?;
        with_declarations(&text, &followed(&renaming, &new.declarations))
    }
}
