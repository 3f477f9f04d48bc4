//! Draws flows and their links. A link is *direct*, a sequence flow, if every run of its flow gets
//! to both ends in the same subprocess; its token then always comes, and a variable has its status.
//! Any other link is a conditional event, with a dotted line from its source.

use super::*;

/// Visits the steps that every run gets to, unless it jumps.
fn visit_certain_steps<'a>(branches: &'a [Steps], visit: &mut impl FnMut(&'a Step)) {
    for branch in branches {
        for step in branch.iter().take_while(|&step| {
            can_complete(std::slice::from_ref(step)) || matches!(step, Step::Parallel(_))
        }) {
            visit(step);
            if let Step::Parallel(inner) = step {
                visit_certain_steps(&inner.branches, visit);
                if !can_complete(std::slice::from_ref(step)) {
                    break;
                }
            }
        }
    }
}

fn direct_links(parallel: &Parallel) -> Vec<VariableId> {
    let (mut released, mut awaited) = (FxHashSet::default(), FxHashSet::default());
    visit_certain_steps(&parallel.branches, &mut |step| match step {
        Step::ReleaseLinks(links) => released.extend(links.iter().copied()),
        Step::AwaitLinks(waits) => awaited.extend(waits.iter().map(|wait| wait.link)),
        _ => {}
    });
    parallel
        .links
        .iter()
        .copied()
        .filter(|link| released.contains(link) && awaited.contains(link))
        .collect()
}

/// A link that is a sequence flow is awaited by its token.
pub fn drop_waits_of_direct(plan: &mut Plan) {
    visit_steps_mut(&mut plan.steps, &mut |step| {
        let Step::Parallel(parallel) = step else {
            return;
        };
        let direct = direct_links(parallel);
        for branch in parallel.branches.iter_mut().filter(|_| !direct.is_empty()) {
            visit_steps_mut(branch, &mut |step| {
                if let Step::AwaitLinks(waits) = step {
                    waits
                        .iter_mut()
                        .filter(|wait| direct.contains(&wait.link))
                        .for_each(|wait| wait.guard = Predicate::TRUE);
                }
            });
        }
    });
}

impl Drawer<'_> {
    pub(super) fn parallel(
        &mut self,
        parallel: &Parallel,
        from: Option<OpenFlow>,
    ) -> Option<OpenFlow> {
        let Parallel {
            tag,
            branches,
            has_cycle,
            ..
        } = parallel;
        let direct = direct_links(parallel);
        self.direct.extend(
            direct
                .iter()
                .map(|&link| (link, self.builder.junction(tag.beside("link")))),
        );
        let split = self.builder.junction(tag.clone());
        self.builder.connect(from, split);
        let join = branches
            .iter()
            .all(|branch| can_complete(branch))
            .then(|| self.builder.junction(tag.beside("join")));
        // A link stands in for the flow from the split, and for that to the join.
        let replaces = |link: &VariableId| direct.contains(link) && !has_cycle;
        for branch in branches {
            let from = match branch.first() {
                Some(Step::AwaitLinks(waits)) if waits.iter().any(|wait| replaces(&wait.link)) => {
                    None
                }
                _ => Some(OpenFlow::at(split)),
            };
            let end = self.steps(branch, from).filter(
                |_| !matches!(branch.last(), Some(Step::ReleaseLinks(links)) if links.iter().any(replaces)),
            );
            match join {
                Some(join) => self.builder.connect(end, join),
                None => self.finish(tag, end),
            }
        }
        direct.iter().for_each(|link| _ = self.direct.remove(link));
        join.map(OpenFlow::at)
    }

    pub(super) fn wait(
        &mut self,
        waits: &[LinkWait],
        mut from: Option<OpenFlow>,
    ) -> Option<OpenFlow> {
        let mut join = None;
        for wait in waits {
            if let Some(&link) = self.direct.get(&wait.link) {
                let join =
                    *join.get_or_insert_with(|| self.builder.junction(wait.tag.beside("join")));
                self.builder.connect(
                    Some(OpenFlow {
                        tag: Some(wait.tag.clone()),
                        ..OpenFlow::at(link)
                    }),
                    join,
                );
            }
        }
        if let Some(join) = join {
            from = self.builder.pass(from, join);
        }
        for LinkWait { tag, guard, link } in waits
            .iter()
            .filter(|wait| !self.direct.contains_key(&wait.link))
        {
            let named = Tag {
                name: format!("link {}", tag.name),
                ..tag.clone()
            };
            let node = self.builder.node(
                &named,
                "intermediateCatchEvent",
                event(EventPosition::Catch, Some(Trigger::Conditional)),
            );
            let Drawn { model, links, .. } = &mut self.builder.drawn;
            model.inscriptions.preconditions.insert(node, guard.clone());
            links.push((tag.span, tag.name.clone(), model.nodes[node].id.clone()));
            self.targets.push((*link, node));
            from = self.builder.pass(from, node);
        }
        from
    }

    pub(super) fn release(
        &mut self,
        links: &[VariableId],
        from: Option<OpenFlow>,
    ) -> Option<OpenFlow> {
        let last = self.builder.drawn.model.nodes.last_idx();
        let source = if let Some(OpenFlow {
            from: Point::Node(node),
            ..
        }) = from
        {
            node
        } else {
            last
        };
        self.sources
            .extend(links.iter().map(|&link| (link, source)));
        let points: Vec<Point> = links
            .iter()
            .filter_map(|link| self.direct.get(link).copied())
            .collect();
        if points.is_empty() {
            return from;
        }
        let split = self
            .builder
            .junction(self.builder.tags[source].beside("split"));
        points
            .into_iter()
            .for_each(|link| self.builder.connect(Some(OpenFlow::at(split)), link));
        self.builder.pass(from, split)
    }

    pub(super) fn draw_dotted_lines(&mut self) {
        let sources = std::mem::take(&mut self.sources);
        for (link, target) in std::mem::take(&mut self.targets) {
            self.builder.drawn.model.source_map.dotted_lines.extend(
                sources
                    .iter()
                    .filter(|&&(released, _)| released == link)
                    .map(|&(_, source)| (source, target)),
            );
        }
    }
}
