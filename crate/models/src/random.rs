//! Seeded random models, in the notation. Tasks are `T1`, `T2` and so on.

use fastrand::Rng;

/// Which blocks a random process is made of, beyond sequences, choices and parallel blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mix {
    pub loops: bool,
    pub inclusive: bool,
    /// Subprocesses, boundary events, event subprocesses, loop and multi-instance markers, and
    /// races.
    pub scopes: bool,
    /// Signals, errors, escalations, terminate, compensation, and non-interrupting boundary events,
    /// whose tokens outlive their block. With these, a model may well be unsound.
    pub throws: bool,
}

impl Mix {
    pub const FLAT: Mix = Mix {
        loops: true,
        inclusive: true,
        scopes: false,
        throws: false,
    };
    pub const SCOPES: Mix = Mix {
        scopes: true,
        ..Mix::FLAT
    };
    pub const EVERYTHING: Mix = Mix {
        throws: true,
        ..Mix::SCOPES
    };
}

struct Writer {
    random: Rng,
    mix: Mix,
    text: String,
    tasks: usize,
    others: usize,
}

/// A block-structured process. It is sound unless the mix has `throws`.
pub fn blocks(seed: u64, tasks: usize, mix: Mix) -> String {
    let mut writer = Writer::new(seed, mix);
    writer.scope(tasks);
    writer.text
}

/// The model with the types of `faults` gateways changed.
pub fn with_faults(seed: u64, model: &str, faults: usize) -> String {
    let mut random = Rng::with_seed(seed);
    let mut words: Vec<String> = model.split_whitespace().map(str::to_owned).collect();
    let is_gateway = |&at: &usize| {
        ["xor:", "and:", "or:"]
            .iter()
            .any(|kind| words[at].starts_with(kind))
    };
    let mut gateways: Vec<usize> = (0..words.len()).filter(is_gateway).collect();
    random.shuffle(&mut gateways);
    for at in gateways.into_iter().take(faults) {
        let (kind, id) = words[at].split_once(':').expect("a declaration");
        let others: Vec<&str> = ["xor", "and", "or"]
            .into_iter()
            .filter(|&other| other != kind)
            .collect();
        words[at] = format!("{}:{id}", others[random.usize(..others.len())]);
    }
    words.join(" ")
}

/// How the pools of a random collaboration exchange their messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Messaging {
    /// The blocks lie between exchanges that every pool goes through in the same order. That is
    /// sound.
    InStep,
    /// Messages connect tasks at random.
    AtRandom,
}

/// Pools of random blocks, with about `tasks` tasks each.
pub fn collaboration(
    seed: u64,
    pools: usize,
    tasks: usize,
    messages: usize,
    mix: Mix,
    messaging: Messaging,
) -> String {
    let mut writer = Writer::new(seed, mix);
    let mut exchanges = Vec::new();
    for _ in 0..messages {
        let sender = writer.random.usize(..pools);
        exchanges.push((sender, (sender + writer.random.usize(1..pools)) % pools));
    }
    let mut tasks_of_pools = Vec::new();
    for pool in 0..pools {
        let mut message_tasks = Vec::new();
        for (index, &(sender, receiver)) in exchanges.iter().enumerate() {
            if messaging == Messaging::InStep && sender == pool {
                message_tasks.push(("send", format!("Send{index}")));
            } else if messaging == Messaging::InStep && receiver == pool {
                message_tasks.push(("receive", format!("Take{index}")));
            }
        }
        let first_task = writer.tasks + 1;
        let share = (tasks / (message_tasks.len() + 1)).max(1);
        writer.say(format!("pool:P{pool} {{ start:s{pool}"));
        let mut last = writer.block(format!("s{pool}"), share);
        for (kind, id) in message_tasks {
            writer.say(format!("{last} > {kind}:{id}"));
            last = writer.block(id, share);
        }
        writer.say(format!("{last} > end:e{pool} }}"));
        tasks_of_pools.push(first_task..=writer.tasks);
    }
    for (index, &(sender, receiver)) in exchanges.iter().enumerate() {
        let mut task_of = |pool: usize| writer.random.usize(tasks_of_pools[pool].clone());
        let flow = match messaging {
            Messaging::InStep => format!(" Send{index} ~> Take{index}"),
            Messaging::AtRandom => format!(" T{} ~> T{}", task_of(sender), task_of(receiver)),
        };
        writer.text += &flow;
    }
    writer.text
}

/// An unstructured graph of tasks and the given kinds of gateway, with `back` flows that close
/// loops.
pub fn graph(seed: u64, tasks: usize, kinds: &[&str], back: usize) -> String {
    /// A flow passes at most this many gateways.
    const REACH: usize = 6;
    let mut random = Rng::with_seed(seed);
    let gateways = (tasks / 2).max(1);
    let mut text: String = (0..=gateways)
        .map(|at| format!("{}:g{at} ", kinds[random.usize(..kinds.len())]))
        .collect();
    text += &format!("start:s > g0 g{gateways} > end:e");
    let mut links: Vec<(usize, usize)> = Vec::new();
    for at in 0..gateways {
        links.push((at, random.usize(at + 1..=gateways.min(at + REACH))));
        if !links.iter().any(|&(_, to)| to == at + 1) {
            links.push((random.usize(at.saturating_sub(REACH - 1)..=at), at + 1));
        }
    }
    while links.len() < tasks + back {
        let from = random.usize(..gateways);
        let to = random.usize(from + 1..=gateways.min(from + REACH));
        links.push(if links.len() < tasks {
            (from, to)
        } else {
            (to, from)
        });
    }
    for ((from, to), task) in links.iter().zip(1..) {
        text += &format!(" g{from} > T{task} > g{to}");
    }
    text
}

impl Writer {
    fn new(seed: u64, mix: Mix) -> Self {
        Self {
            random: Rng::with_seed(seed),
            mix,
            text: String::new(),
            tasks: 0,
            others: 0,
        }
    }

    fn say(&mut self, words: String) {
        self.text += &words;
        self.text.push('\n');
    }

    /// Declares a node, after `from` unless that is empty.
    fn node(&mut self, from: &str, kind: &str, options: &str) -> String {
        let id = if kind == "task" {
            self.tasks += 1;
            format!("T{}", self.tasks)
        } else {
            self.others += 1;
            format!("{kind}{}", self.others)
        };
        let arrow = if from.is_empty() { "" } else { ">" };
        let mut words = format!("{from} {arrow} {kind}:{id}");
        if !options.is_empty() {
            words += &format!("({options})");
        }
        self.say(words);
        id
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn scope(&mut self, tasks: usize) {
        let start = self.node("", "start", "");
        let last = self.block(start, tasks);
        self.node(&last, "end", "");
    }

    /// Writes a block of `tasks` tasks after `from`, and returns its last node.
    fn block(&mut self, from: String, tasks: usize) -> String {
        let Mix {
            loops,
            inclusive,
            scopes,
            throws,
        } = self.mix;
        let share = self.random.usize(1..tasks.max(2));
        // Each kind of block has its chances in twenty. Those that the mix lacks go to the sequence.
        match self.random.u32(..20) {
            0 | 1 if loops => {
                let head = self.node(&from, "xor", "");
                let last = self.block(head.clone(), tasks);
                let tail = self.node(&last, "xor", "");
                self.say(format!("{tail} > {head}"));
                tail
            }
            2 | 3 if scopes && tasks > 1 => self.subprocess(&from, tasks),
            4 if scopes && tasks == 1 => {
                let marker = self.pick(&["loop", "loop=2,before", "mi", "mi=2,seq"]);
                self.node(&from, "task", marker)
            }
            5 | 6 if throws => {
                let next = self.throw(&from);
                self.block(next, tasks)
            }
            _ if tasks == 1 => self.node(&from, "task", ""),
            7..=9 => self.branches(&from, "xor", tasks),
            10..=12 => self.branches(&from, "and", tasks),
            13 if inclusive => self.branches(&from, "or", tasks),
            14 if scopes => self.branches(&from, "race", tasks),
            _ => {
                let middle = self.block(from, share);
                self.block(middle, tasks - share)
            }
        }
    }

    fn branches(&mut self, from: &str, kind: &str, mut tasks: usize) -> String {
        let split = self.node(from, kind, "");
        let join = self.node("", if kind == "race" { "xor" } else { kind }, "");
        for left in (0..self.random.usize(2..=tasks.min(4))).rev() {
            let share = if left == 0 {
                tasks
            } else {
                self.random.usize(1..=tasks - left)
            };
            let first = if kind == "race" {
                self.node(&split, "catch", "timer")
            } else {
                split.clone()
            };
            let last = self.block(first, share);
            self.say(format!("{last} > {join}"));
            tasks -= share;
        }
        join
    }

    fn subprocess(&mut self, from: &str, tasks: usize) -> String {
        let marker = if tasks < 6 {
            self.pick(&["", "", "loop", "mi", "mi,seq"])
        } else {
            ""
        };
        let scope = self.node(from, "sub", marker);
        self.say(format!("{scope} {{"));
        self.scope(tasks - 1);
        let triggers: &[&str] = if self.mix.throws {
            &["timer", "error", "signal=go", "escalation"]
        } else {
            &["timer", "error"]
        };
        let mut trigger = self.pick(triggers).to_owned();
        let styles = ["handler,ni", "handler", "boundary,ni", "boundary"];
        let style = styles[self.random.u32(..4) as usize];
        let is_handler = style.starts_with("handler");
        if style.ends_with(",ni") && trigger != "error" && (is_handler || self.mix.throws) {
            trigger += ",ni";
        }
        if is_handler {
            let handler = self.node("", "handler", "");
            self.say(format!("{handler} {{"));
            let start = self.node("", "start", &trigger);
            self.node(&start, "task", "");
            self.say("} }".to_owned());
            return scope;
        }
        self.say("}".to_owned());
        let event = self.node("", "boundary", &format!("{trigger},on={scope}"));
        let task = self.node(&event, "task", "");
        let merge = self.node(&scope, "xor", "");
        if !trigger.ends_with("ni") {
            self.say(format!("{task} > {merge}"));
        }
        merge
    }

    fn throw(&mut self, from: &str) -> String {
        match self.pick(&[
            "signal=go",
            "catch",
            "escalation",
            "error",
            "terminate",
            "compensate",
        ]) {
            "catch" => self.node(from, "catch", "signal=go"),
            ending @ ("error" | "terminate") => {
                let choice = self.node(from, "xor", "");
                self.node(&choice, "end", ending);
                choice
            }
            "compensate" => {
                let (work, undo) = (self.node(from, "task", ""), self.node("", "task", ""));
                self.node(
                    "",
                    "boundary",
                    &format!("compensate,on={work},handler={undo}"),
                );
                self.node(&work, "throw", "compensate")
            }
            trigger => self.node(from, "throw", trigger),
        }
    }
}
