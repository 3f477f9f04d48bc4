//! The two versions as transition systems in which variables have values.
//!
//! A state is one of the net, with the numbers of the cells that are live there. A step on an
//! occasion shows that occasion and an offer: a number for each cell that either version can read
//! before the next one.

use super::instructions::{CellId, Instruction, Interpreter, Occasion, Routine};
use super::samples::JointId;
use super::translation::Translation;
use faultline_base::graph::{Numbering, Predecessors, Worklist};
use faultline_check::engine::explicit::ReachabilityGraph;
use faultline_check::engine::{Bounded, Limit};
use faultline_check::equivalence::{Action, HIDDEN, Lts, LtsMove, Meter};
use faultline_check::net::{ElementId, Step};
use fixedbitset::FixedBitSet;
use std::collections::BTreeMap;

/// How many offers one occasion may have.
const MAX_OFFERS: usize = 50_000;
const STATE_BYTES: usize = 160;
const MOVE_BYTES: usize = 12;

/// Which values the versions are given.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// Otherwise silent steps take what was offered last.
    offer_at_silent_steps: bool,
    /// How many cells of an offer may have another number than their plainest.
    deviations: usize,
}

impl Surroundings {
    pub const ANY: Self = Self {
        offer_at_silent_steps: true,
        deviations: usize::MAX,
    };
    pub const NARROWER: [Self; 3] = [
        Self::of_tasks(usize::MAX),
        Self::of_tasks(1),
        Self::of_tasks(2),
    ];

    const fn of_tasks(deviations: usize) -> Self {
        Self {
            offer_at_silent_steps: false,
            deviations,
        }
    }
}

/// The offers of one occasion. Each is an action, and they are numbered on from `first`.
#[derive(Default)]
pub struct Menu {
    pub first: Action,
    pub cells: Vec<CellId>,
    pub offers: Vec<Vec<u32>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    side: usize,
    /// `None` before the start.
    of_net: Option<u32>,
    /// A gateway that goes next, if it can.
    urgent: Option<ElementId>,
    /// Those of the live cells.
    numbers: Vec<u32>,
}

/// An edge of a net's graph, or the start.
struct Edge<'a> {
    routine: &'a Routine,
    step: Option<Step>,
    to: u32,
}

pub struct System<'a> {
    pub translation: &'a Translation,
    pub lts: Lts,
    pub starts: [u32; 2],
    pub menus: BTreeMap<&'a Occasion, Menu>,
    graphs: &'a [ReachabilityGraph; 2],
    surroundings: Surroundings,
    /// By side and state of the net.
    live: [Vec<FixedBitSet>; 2],
    states: Numbering<State>,
    /// For each move, the position of its edge.
    edges: Vec<Vec<u32>>,
}

impl<'a> System<'a> {
    pub fn explore(
        translation: &'a Translation,
        graphs: &'a [ReachabilityGraph; 2],
        surroundings: Surroundings,
        meter: &Meter,
    ) -> Bounded<Self> {
        let start = |side: usize| State {
            side,
            of_net: None,
            urgent: None,
            numbers: Vec::new(),
        };
        let mut system = Self {
            translation,
            lts: Lts::new(),
            starts: [0, 1],
            menus: BTreeMap::new(),
            graphs,
            surroundings,
            live: Default::default(),
            states: Numbering::from_iter([0, 1].map(start)),
            edges: Vec::new(),
        };
        let mut offered = BTreeMap::new();
        for side in [0, 1] {
            system.find_live_cells(side, &mut offered, meter)?;
        }
        system.list_offers(offered)?;
        while let Some((_, state)) = system.states.next_open() {
            let mut moves = system.moves(&state, state.urgent, meter)?;
            if moves.is_empty() && state.urgent.is_some() {
                moves = system.moves(&state, None, meter)?;
            }
            meter.spend(STATE_BYTES + size_of::<u32>() * state.numbers.len())?;
            let (moves, edges) = moves.into_iter().unzip();
            system.lts.push(moves);
            system.edges.push(edges);
        }
        Ok(system)
    }

    fn edges_from(&self, side: usize, of_net: Option<u32>) -> Vec<Edge<'a>> {
        let (graph, routines) = (&self.graphs[side], &self.translation.routines[side]);
        let Some(state) = of_net else {
            let start = routines.last().map(|routine| Edge {
                routine,
                step: None,
                to: 0,
            });
            return Vec::from_iter(start);
        };
        let edges = graph.edges(state).iter().map(|&edge| Edge {
            routine: &routines[graph.transition(edge).index()],
            step: Some(graph.step(edge)),
            to: edge.to,
        });
        edges.collect()
    }

    fn occasion(&self, routine: &'a Routine) -> Option<&'a Occasion> {
        let is_mute = |occasion: &Occasion| {
            matches!(occasion, Occasion::Silent(_)) && !self.surroundings.offer_at_silent_steps
        };
        routine
            .occasion
            .as_ref()
            .filter(|occasion| !is_mute(occasion))
    }

    /// The instructions of an edge that matter, and the cells that are live before them.
    fn slice(&self, side: usize, edge: &Edge<'a>) -> (Vec<&'a Instruction>, FixedBitSet) {
        let mut live = self.live[side][edge.to as usize].clone();
        let backwards = edge.routine.instructions.iter().rev();
        let mut needed = Vec::from_iter(backwards.filter(|one| one.trace_back(&mut live)));
        needed.reverse();
        (needed, live)
    }

    /// Also adds to `offered` the cells that each occasion must fill.
    fn find_live_cells(
        &mut self,
        side: usize,
        offered: &mut BTreeMap<&'a Occasion, FixedBitSet>,
        meter: &Meter,
    ) -> Bounded<()> {
        let (graph, cells) = (&self.graphs[side], self.translation.cells.len());
        let mut offer_cells = FixedBitSet::with_capacity(cells);
        offer_cells.extend((0..cells).filter(|&cell| !self.translation.offers(cell).is_empty()));
        let count = graph.states() as usize;
        let none = FixedBitSet::with_capacity(cells);
        self.live[side] = vec![none.clone(); count];
        let mut live_before = |system: &Self, state: Option<u32>| -> Bounded<FixedBitSet> {
            let mut all = none.clone();
            for edge in system.edges_from(side, state) {
                meter.spend(0)?;
                let (_, mut live) = system.slice(side, &edge);
                if let Some(occasion) = system.occasion(edge.routine) {
                    let filled = offered.entry(occasion).or_insert_with(|| none.clone());
                    filled.extend(live.intersection(&offer_cells));
                    live.difference_with(&offer_cells);
                }
                all.union_with(&live);
            }
            Ok(all)
        };
        let predecessors = Predecessors::new(count, |state| {
            let edges = graph.edges(state as u32).iter();
            edges.map(move |edge| (edge.to as usize, state as u32))
        });
        let mut open = Worklist::new(count, 0..graph.states());
        while let Some(state) = open.pop() {
            let live = live_before(self, Some(state))?;
            if live != self.live[side][state as usize] {
                self.live[side][state as usize] = live;
                for &earlier in predecessors.of(state as usize) {
                    open.push(earlier);
                }
            }
        }
        live_before(self, None).map(drop)
    }

    /// A silent occasion on which nothing is offered stays silent.
    fn list_offers(&mut self, offered: BTreeMap<&'a Occasion, FixedBitSet>) -> Bounded<()> {
        let mut first = 0;
        for (occasion, cells) in offered {
            if matches!(occasion, Occasion::Silent(_)) && cells.is_clear() {
                continue;
            }
            // Each offer with the number of its deviations.
            let mut offers = vec![(Vec::new(), 0)];
            for cell in cells.ones() {
                let numbers = self.translation.offers(cell);
                let mut longer = Vec::new();
                for (offer, deviations) in offers {
                    let may_deviate = deviations < self.surroundings.deviations;
                    let allowed = if may_deviate { numbers.len() } else { 1 };
                    for (position, &number) in numbers[..allowed].iter().enumerate() {
                        let deviations = deviations + usize::from(position > 0);
                        longer.push(([&offer[..], &[number]].concat(), deviations));
                    }
                    if longer.len() > MAX_OFFERS {
                        return Err(Limit::Effort);
                    }
                }
                offers = longer;
            }
            let menu = Menu {
                first,
                cells: cells.ones().collect(),
                offers: offers.into_iter().map(|(offer, _)| offer).collect(),
            };
            first = first.saturating_add(menu.offers.len() as Action);
            self.menus.insert(occasion, menu);
        }
        if first < HIDDEN {
            Ok(())
        } else {
            Err(Limit::Effort)
        }
    }

    /// Each with the position of its edge. They are those of the gateway, if one is given.
    fn moves(
        &mut self,
        state: &State,
        gateway: Option<ElementId>,
        meter: &Meter,
    ) -> Bounded<Vec<(LtsMove, u32)>> {
        let mut moves = Vec::new();
        let mut interpreter = self.translation.interpreter();
        for (position, edge) in (0..).zip(self.edges_from(state.side, state.of_net)) {
            if gateway.is_some() && edge.routine.gateway != gateway {
                continue;
            }
            let (instructions, _) = self.slice(state.side, &edge);
            let menu = self.menu(edge.routine);
            let actions = menu.map_or(HIDDEN..HIDDEN + 1, Menu::actions);
            for action in actions {
                meter.spend(MOVE_BYTES)?;
                if !self.run(&mut interpreter, state, &edge, &instructions, action) {
                    continue;
                }
                let live = self.live[state.side][edge.to as usize].ones();
                let to = self.states.number(State {
                    side: state.side,
                    of_net: Some(edge.to),
                    urgent: edge.routine.next_gateway,
                    numbers: live.map(|cell| interpreter.numbers[cell]).collect(),
                }) as u32;
                moves.push((LtsMove { action, to }, position));
            }
        }
        Ok(moves)
    }

    fn menu(&self, routine: &'a Routine) -> Option<&Menu> {
        self.menus.get(self.occasion(routine)?)
    }

    fn run(
        &self,
        interpreter: &mut Interpreter,
        state: &State,
        edge: &Edge<'a>,
        instructions: &[&Instruction],
        action: Action,
    ) -> bool {
        let live =
            (state.of_net.iter()).flat_map(|&own| self.live[state.side][own as usize].ones());
        for (cell, &number) in live.zip(&state.numbers) {
            interpreter.numbers[cell] = number;
        }
        if let Some(menu) = self.menu(edge.routine) {
            for (&cell, &number) in menu.cells.iter().zip(menu.offer(action)) {
                interpreter.numbers[cell] = number;
            }
        }
        let picks = edge.step.as_ref().map_or(&[][..], |step| &step.picks);
        interpreter.run(instructions, picks)
    }

    /// The occasion of an action that is not hidden.
    pub fn menu_of(&self, action: Action) -> Option<(&'a Occasion, &Menu)> {
        let mut menus = self.menus.iter().map(|(&occasion, menu)| (occasion, menu));
        menus.find(|(_, menu)| menu.actions().contains(&action))
    }

    fn edge_of(&self, state: u32, position: usize) -> Edge<'a> {
        let State { side, of_net, .. } = self.states[state as usize];
        let edge = self.edges[state as usize][position];
        self.edges_from(side, of_net).swap_remove(edge as usize)
    }

    /// The step of the net that a move takes. The start takes none.
    pub fn step(&self, state: u32, position: usize) -> Option<Step> {
        self.edge_of(state, position).step
    }

    /// The operands that decide a move, each with its sample.
    pub fn readings(&self, state: u32, position: usize) -> Vec<(JointId, u32)> {
        let action = self.lts[state as usize][position].action;
        self.readings_of(state, &self.edge_of(state, position), action)
    }

    /// Those that decide which silent steps are possible in a state.
    pub fn readings_in(&self, state: u32) -> Vec<(JointId, u32)> {
        let State { side, of_net, .. } = self.states[state as usize];
        let edges = self.edges_from(side, of_net);
        let silent = edges
            .iter()
            .filter(|edge| self.menu(edge.routine).is_none());
        silent
            .flat_map(|edge| self.readings_of(state, edge, HIDDEN))
            .collect()
    }

    fn readings_of(&self, state: u32, edge: &Edge<'a>, action: Action) -> Vec<(JointId, u32)> {
        let state = &self.states[state as usize];
        let mut interpreter = Interpreter {
            readings: Some(Vec::new()),
            ..self.translation.interpreter()
        };
        let (instructions, _) = self.slice(state.side, edge);
        self.run(&mut interpreter, state, edge, &instructions, action);
        interpreter.readings.unwrap_or_default()
    }
}

impl Menu {
    pub fn actions(&self) -> std::ops::Range<Action> {
        self.first..self.first + self.offers.len() as Action
    }

    pub fn offer(&self, action: Action) -> &[u32] {
        &self.offers[(action - self.first) as usize]
    }
}
