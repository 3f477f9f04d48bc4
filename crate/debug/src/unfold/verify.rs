//! Checks a draft that is not right by construction, so that a mistake of the unfolding cannot
//! reach the user.

use super::Original;
use super::draft::Draft;
use super::outcome::{GREEN, RED};
use super::runs::Runs;
use faultline_bpmn::NodeId;
use faultline_bpmn::compile::compile;
use faultline_bpmn::data::Data;
use faultline_check::analysis::{Color, Coloring};
use faultline_check::net::ElementId;
use faultline_check::property::Atom;
use std::rc::Rc;

impl<'a> Original<'a> {
    /// The draft with the colors that the checker gives it, if it has the original's runs and all
    /// of its decisions show.
    pub(super) fn verified(&self, mut draft: Draft<'a>) -> Option<Draft<'a>> {
        if self.coloring.limit.is_some() {
            return None;
        }
        let builder = &mut draft.builder;
        let compiled = compile(&builder.model, &Data::default(), &self.options).ok()?;
        let net = Rc::new(compiled.net);
        let source_of = |copy: ElementId| {
            let source = builder.nodes.get(NodeId::new(copy.index()))?.source?;
            Some(ElementId::new(source.index()))
        };

        let leaf_of = self.visible_leaves();
        let drafted = Runs::of_net(&net, &|copy| leaf_of(source_of(copy)?), self.budget)?;
        if !drafted.surely_equal(&Runs::of_net(self.net, &leaf_of, self.budget)?) {
            return None;
        }

        // Where the rule names an element, it now names all of its copies.
        let mut property = self.property.cloned();
        for atom in property.iter_mut().flat_map(|property| &mut property.atoms) {
            if let Atom::Fires(named) | Atom::HasFired(named) = atom {
                let is_named = |&copy: &ElementId| {
                    source_of(copy).is_some_and(|source| named.contains(&source))
                };
                *named = net.elements.indices().filter(is_named).collect();
            }
        }
        let fairness = self.options.fairness();
        let coloring = Coloring::new(&net, property.as_ref(), fairness, self.budget).ok()?;
        // The net's elements are the nodes and then the flows.
        let of_nodes = builder.nodes.iter_mut().map(|origin| &mut origin.class);
        let of_flows = builder.flows.iter_mut().map(|origin| &mut origin.class);
        for (class, shade) in of_nodes.chain(of_flows).zip(&coloring.shades) {
            *class = if shade.is(Color::Red) {
                Some(RED)
            } else if shade.is(Color::Green) {
                Some(GREEN)
            } else {
                None
            };
        }
        coloring.decisions_painted.then_some(draft)
    }
}
