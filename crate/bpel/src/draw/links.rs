//! Draws flows and their links. A link is a sequence flow if every run of its flow gets to both of
//! its ends in the same subprocess; its token then always comes, and a note has its status. Any
//! other link is a conditional event, with a dotted line from its source.

use super::*;

/// Visits the steps that every run gets to, unless it leaps.
fn each_sure<'a>(branches: &'a [Steps], visit: &mut impl FnMut(&'a Step)) {
    for branch in branches {
        for step in branch.iter().take_while(|&step| {
            returns(std::slice::from_ref(step)) || matches!(step, Step::Parallel(_))
        }) {
            visit(step);
            if let Step::Parallel(inner) = step {
                each_sure(&inner.branches, visit);
                if !returns(std::slice::from_ref(step)) {
                    break;
                }
            }
        }
    }
}

fn direct_links(parallel: &Parallel) -> Vec<VariableId> {
    let (mut released, mut awaited) = (FxHashSet::default(), FxHashSet::default());
    each_sure(&parallel.branches, &mut |step| match step {
        Step::Release(links) => released.extend(links.iter().copied()),
        Step::Await(waits) => awaited.extend(waits.iter().map(|wait| wait.link)),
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
    each_mut(&mut plan.steps, &mut |step| {
        let Step::Parallel(parallel) = step else {
            return;
        };
        let direct = direct_links(parallel);
        for branch in parallel.branches.iter_mut().filter(|_| !direct.is_empty()) {
            each_mut(branch, &mut |step| {
                if let Step::Await(waits) = step {
                    waits
                        .iter_mut()
                        .filter(|wait| direct.contains(&wait.link))
                        .for_each(|wait| wait.test = Predicate::TRUE);
                }
            });
        }
    });
}

impl Drawer<'_> {
    pub(super) fn parallel(&mut self, parallel: &Parallel, from: Option<End>) -> Option<End> {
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
                .map(|&link| (link, self.sheet.junction(tag.beside("link")))),
        );
        let split = self.sheet.junction(tag.clone());
        self.sheet.connect(from, split);
        let join = branches
            .iter()
            .all(|branch| returns(branch))
            .then(|| self.sheet.junction(tag.beside("join")));
        // A link stands in for the flow from the split, and for that to the join.
        let replaces = |link: &VariableId| direct.contains(link) && !has_cycle;
        for branch in branches {
            let from = match branch.first() {
                Some(Step::Await(waits)) if waits.iter().any(|wait| replaces(&wait.link)) => None,
                _ => Some(End::at(split)),
            };
            let end = self.steps(branch, from).filter(
                |_| !matches!(branch.last(), Some(Step::Release(it)) if it.iter().any(replaces)),
            );
            match join {
                Some(join) => self.sheet.connect(end, join),
                None => self.finish(tag, end),
            }
        }
        direct.iter().for_each(|link| _ = self.direct.remove(link));
        join.map(End::at)
    }

    pub(super) fn wait(&mut self, waits: &[Wait], mut from: Option<End>) -> Option<End> {
        let mut join = None;
        for wait in waits {
            if let Some(&link) = self.direct.get(&wait.link) {
                let join =
                    *join.get_or_insert_with(|| self.sheet.junction(wait.tag.beside("join")));
                self.sheet.connect(
                    Some(End {
                        tag: Some(wait.tag.clone()),
                        ..End::at(link)
                    }),
                    join,
                );
            }
        }
        if let Some(join) = join {
            from = self.sheet.pass(from, join);
        }
        for Wait { tag, test, link } in waits
            .iter()
            .filter(|wait| !self.direct.contains_key(&wait.link))
        {
            let named = Tag {
                name: format!("link {}", tag.name),
                ..tag.clone()
            };
            let node = self.sheet.node(
                &named,
                "intermediateCatchEvent",
                event(EventPosition::Catch, Some(Trigger::Conditional)),
            );
            let Drawn { model, links, .. } = &mut self.sheet.drawn;
            model.inscriptions.preconditions.insert(node, test.clone());
            links.push((tag.span, tag.name.clone(), model.nodes[node].id.clone()));
            self.targets.push((*link, node));
            from = self.sheet.pass(from, node);
        }
        from
    }

    pub(super) fn release(&mut self, links: &[VariableId], from: Option<End>) -> Option<End> {
        let last = self.sheet.drawn.model.nodes.last_idx();
        let source = if let Some(End {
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
        let split = self.sheet.junction(self.sheet.tags[source].beside("split"));
        points
            .into_iter()
            .for_each(|link| self.sheet.connect(Some(End::at(split)), link));
        self.sheet.pass(from, split)
    }

    pub(super) fn tie(&mut self) {
        let sources = std::mem::take(&mut self.sources);
        for (link, target) in std::mem::take(&mut self.targets) {
            self.sheet.drawn.model.source_map.dotted_lines.extend(
                sources
                    .iter()
                    .filter(|it| it.0 == link)
                    .map(|it| (it.1, target)),
            );
        }
    }
}
