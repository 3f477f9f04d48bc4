//! Follows a run of a sketch with every combination of concrete values.

use crate::random::{Process, VARIABLES, Values, Work};
use faultline_check::net::{Net, Phase, Step};
use std::collections::BTreeSet;

/// The values in the main process, and in the called one.
pub type World = [Values; 2];
pub type Worlds = BTreeSet<World>;

/// What a user sees of a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seen {
    pub element: String,
    phase: String,
    instance: usize,
    via: Vec<usize>,
    pub completes: bool,
    filled: BTreeSet<String>,
}

impl Seen {
    pub fn of(net: &Net, step: &Step) -> Self {
        let label = net.label(step);
        let filled = net.filled(step).into_iter();
        Self {
            element: net.elements[label.element].id.clone(),
            phase: format!("{:?}", label.phase),
            instance: label.instance.index(),
            via: label.via.iter().map(|flow| flow.index()).collect(),
            completes: label.completes.contains(&label.element),
            filled: filled.map(|flow| net.elements[flow].id.clone()).collect(),
        }
    }

    pub fn is(&self, phase: Phase) -> bool {
        self.phase == format!("{phase:?}")
    }

    fn side(&self) -> usize {
        usize::from(self.element.starts_with("in"))
    }
}

impl Process {
    fn all_values(&self) -> Vec<Values> {
        let mut all = vec![Values::default()];
        for (variable, &(_, count)) in VARIABLES.iter().enumerate().take(self.variables) {
            let with = |mut values: Values, value| {
                values[variable] = value;
                values
            };
            let each = |&values| (0..count).map(move |value| with(values, value));
            all = all.iter().flat_map(each).collect();
        }
        all
    }

    pub fn first_worlds(&self) -> Worlds {
        let all = self.all_values().into_iter();
        all.map(|values| [values, Values::default()]).collect()
    }

    /// The worlds after the step. There are none if no values allow it.
    pub fn after(&self, worlds: &Worlds, step: &Seen) -> Worlds {
        let mut worlds = self.worked(worlds, step);
        worlds.retain(|world| self.allows(&world[step.side()], step));
        worlds
    }

    fn with_any_values(&self, worlds: &Worlds, side: usize) -> Worlds {
        let mut changed = Worlds::new();
        for others in BTreeSet::from_iter(worlds.iter().map(|world| world[1 - side])) {
            for values in self.all_values() {
                let mut world = [others; 2];
                world[side] = values;
                changed.insert(world);
            }
        }
        changed
    }

    pub fn worked(&self, worlds: &Worlds, step: &Seen) -> Worlds {
        let side = step.side();
        let each = |change: &dyn Fn(&mut World)| {
            let changed = |&(mut world): &World| {
                change(&mut world);
                world
            };
            worlds.iter().map(changed).collect()
        };
        match (self.work.get(&step.element), &self.call) {
            (_, Some(call)) if step.element == "Call" && step.completes => each(&|world| {
                for &(from, to) in &call.outward {
                    world[0][to] = world[1][from];
                }
                world[1] = Values::default();
            }),
            (_, Some(call)) if step.element == "Call" => {
                let mut begun = self.with_any_values(worlds, 1);
                begun.retain(|world| {
                    let mut passed = call.inward.iter();
                    passed.all(|&(from, to)| world[0][from] == world[1][to])
                });
                begun
            }
            _ if !step.completes => worlds.clone(),
            (Some(Work::Code), _) => self.with_any_values(worlds, side),
            (Some(&Work::Set(variable, value)), _) => each(&|world| world[side][variable] = value),
            (Some(&Work::Copy { from, to }), _) => {
                each(&|world| world[side][to] = world[side][from])
            }
            (None, _) => worlds.clone(),
        }
    }

    pub fn allows(&self, values: &Values, step: &Seen) -> bool {
        if let Some(test) = self.tests.get(&step.element) {
            return !step.completes || test.holds(values) == step.is(Phase::Again);
        }
        match self.choices.get(&step.element) {
            Some(flows) => self.taken(&step.element, flows, values) == step.filled,
            None => true,
        }
    }

    fn taken(&self, gateway: &str, flows: &[String], values: &Values) -> BTreeSet<String> {
        let holds = |flow: &&String| self.tests.get(*flow).is_some_and(|test| test.holds(values));
        let mut taken = Vec::from_iter(flows.iter().filter(holds));
        let without = flows.iter().find(|flow| !self.tests.contains_key(*flow));
        let exclusive = format!("<exclusiveGateway id=\"{gateway}\"");
        let with_default = format!("<exclusiveGateway default=\"{gateway}-");
        if self.sketch.0.contains(&exclusive) || self.sketch.0.contains(&with_default) {
            taken.extend(without);
            taken.truncate(1);
        } else if taken.is_empty() || without.is_some_and(|flow| !self.defaults.contains(flow)) {
            taken.extend(without);
        }
        taken.into_iter().cloned().collect()
    }
}
