//! Passes the declared variables into a called instance, and back.

use super::Compiler;
use super::draft::{Draft, product};
use super::frames::FrameId;
use crate::data::guidance::Argument;
use crate::{NodeId, VariableId};
use faultline_check::net::{Effect, Guard, Op};

impl Compiler<'_> {
    /// The draft begins the called instance in the frame `inner`.
    pub(super) fn pass_arguments(
        &self,
        draft: Draft,
        call: NodeId,
        outer: FrameId,
        inner: FrameId,
    ) -> Vec<Draft> {
        let arguments = self
            .data
            .guidance
            .calls
            .get(&call)
            .map_or(&[][..], |call| &call.inward);
        self.pass_declared(vec![draft], arguments, outer, inner)
    }

    pub(super) fn pass_results(
        &self,
        drafts: Vec<Draft>,
        call: NodeId,
        outer: FrameId,
        inner: FrameId,
    ) -> Vec<Draft> {
        let results = self
            .data
            .guidance
            .calls
            .get(&call)
            .map_or(&[][..], |call| &call.outward);
        self.pass_declared(drafts, results, inner, outer)
    }

    fn pass_declared(
        &self,
        mut drafts: Vec<Draft>,
        arguments: &[(usize, Argument)],
        from: FrameId,
        to: FrameId,
    ) -> Vec<Draft> {
        let place =
            |frame: FrameId, position: usize| self.place_of(frame, VariableId::declared(position));
        for (position, argument) in arguments {
            let Some(target) = place(to, *position) else {
                continue;
            };
            drafts = match argument {
                Argument::AnyOf(values) if values.len() == 1 => drafts
                    .into_iter()
                    .map(|draft| draft.assign(target, values[0]))
                    .collect(),
                Argument::AnyOf(values) => {
                    product(drafts, values, |draft, value| draft.write(target, value))
                }
                Argument::Copy(source, values) => {
                    let Some(source) = place(from, *source).filter(|&source| source != target)
                    else {
                        continue;
                    };
                    let effect = |&(old, new): &(u32, u32)| Effect {
                        when: Guard::is(source, old),
                        place: target,
                        op: Op::Set(new),
                    };
                    for draft in &mut drafts {
                        draft.effects.extend(values.iter().map(effect));
                    }
                    drafts
                }
            };
        }
        drafts
    }
}
