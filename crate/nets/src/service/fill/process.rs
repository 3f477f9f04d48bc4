//! A planned partner as XML.

use super::plan::{Piece, Plan, Shape};
use faultline_base::Result;
use faultline_base::xml::Markup;
use faultline_bpmn::data::{Assignment, Declarations, DeclaredVariable};
use faultline_bpmn::write::with_declarations;

/// A name for the variable that remembers the partner's last milestone.
pub fn free_variable(text: &str) -> Result<String> {
    let (taken, mut name) = (
        Declarations::read(text)?.variables,
        "partnerStep".to_owned(),
    );
    while taken.iter().any(|variable| variable.name == name) {
        name.push('_');
    }
    Ok(name)
}

pub fn write(id: &str, plan: &Plan, variable: &str, namespace: &str) -> Markup {
    let mut out = Markup::indented(1);
    out.element("process", &[("xmlns", namespace), ("id", id)], |out| {
        plan.pieces
            .iter()
            .enumerate()
            .for_each(|(at, piece)| write_piece(out, plan, at, piece));
        for arrow in &plan.arrows {
            let (source, target) = (&plan.pieces[arrow.ends.0].id, &plan.pieces[arrow.ends.1].id);
            let head = [
                ("id", &*arrow.id),
                ("name", &arrow.name),
                ("sourceRef", source),
                ("targetRef", target),
            ];
            out.element("sequenceFlow", &head, |out| {
                let Some(after) = &arrow.after else { return };
                let tests =
                    Vec::from_iter(after.iter().map(|number| format!("{variable} == {number}")))
                        .join(" || ");
                let kind = [
                    ("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"),
                    ("xsi:type", "tFormalExpression"),
                ];
                out.text(
                    "conditionExpression",
                    &kind,
                    &format!("${{{}}}", if after.is_empty() { "false" } else { &tests }),
                );
            });
        }
    });
    out
}

fn write_piece(out: &mut Markup, plan: &Plan, at: usize, piece: &Piece) {
    let (tag, definition) = match piece.shape {
        Shape::Start => ("startEvent", None),
        Shape::End => ("endEvent", None),
        Shape::Send => ("sendTask", None),
        Shape::Receive => ("intermediateCatchEvent", Some("messageEventDefinition")),
        Shape::Timer => ("intermediateCatchEvent", Some("timerEventDefinition")),
        Shape::Milestone(_) => ("intermediateThrowEvent", None),
        Shape::Unsent => ("endEvent", Some("messageEventDefinition")),
        Shape::Choice => ("exclusiveGateway", None),
        Shape::Race => ("eventBasedGateway", None),
    };
    out.element(tag, &[("id", &piece.id), ("name", &piece.name)], |out| {
        plan.arrows
            .iter()
            .filter(|it| it.ends.1 == at)
            .for_each(|arrow| out.text("incoming", &[], &arrow.id));
        plan.arrows
            .iter()
            .filter(|it| it.ends.0 == at)
            .for_each(|arrow| out.text("outgoing", &[], &arrow.id));
        definition
            .into_iter()
            .for_each(|definition| out.empty(definition, &[]));
    });
}

/// The file with the variable declared, if the partner has milestones.
pub fn declare(text: &str, plan: &Plan, variable: &str) -> Result<String> {
    if plan.arrows.iter().all(|arrow| arrow.after.is_none()) {
        return Ok(text.to_owned());
    }
    let sets = plan.pieces.iter().filter_map(|piece| match piece.shape {
        Shape::Milestone(number) => Some(Assignment {
            by: piece.id.clone(),
            to: number.to_string(),
        }),
        _ => None,
    });
    let mut declarations = Declarations::read(text)?;
    let (name, values) = (variable.to_owned(), format!("0..{}", plan.milestones));
    declarations.variables.push(DeclaredVariable {
        name,
        values,
        first: "0".to_owned(),
        sets: sets.collect(),
    });
    with_declarations(text, &declarations)
}
