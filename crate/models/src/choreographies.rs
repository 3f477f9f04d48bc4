//! Choreographies in the notation, and generators of them.
//!
//! The task `cl.bk.pay` sends "pay" from `cl` to `bk`, and `cl.bs.request.reply` is two-way. What
//! follows a `_` only tells two tasks apart. `sub`, `call` and `process` are a choreography's own
//! kinds, and `repeat=Standard` a loop type.

use fastrand::Rng;
use std::collections::BTreeSet;
use std::fmt::Write;

/// The BPMN file, without a diagram part.
pub fn choreography(notation: &str) -> String {
    let process = crate::bpmn(notation);
    let mut parts = process.split("<task id=\"");
    let mut text = parts.next().unwrap_or_default().to_owned();
    let mut flows = String::new();
    let mut peers = BTreeSet::new();
    for part in parts {
        let id = part.split('"').next().unwrap_or_default();
        let meaning = id.split('_').next().unwrap_or_default();
        let words: Vec<&str> = meaning.split('.').collect();
        let ends = [words[0], words[1]];
        peers.extend(ends);
        let mut inner = String::new();
        for peer in ends {
            _ = write!(inner, "<participantRef>{peer}</participantRef>");
        }
        for (index, name) in words[2..].iter().enumerate() {
            let (from, to) = (ends[index], ends[1 - index]);
            _ = writeln!(
                flows,
                r#"<messageFlow id="{id}.{index}" name="{name}" sourceRef="{from}" targetRef="{to}"/>"#
            );
            _ = write!(inner, "<messageFlowRef>{id}.{index}</messageFlowRef>");
        }
        let part = part.replacen(
            &format!("name=\"{id}\""),
            &format!("name=\"{}\"", words[2]),
            1,
        );
        let part = part.replacen("</task>", &(inner + "</choreographyTask>"), 1);
        _ = write!(
            text,
            "<choreographyTask initiatingParticipantRef=\"{}\" id=\"{part}",
            ends[0]
        );
    }
    let peers: String = peers
        .iter()
        .map(|peer| format!("<participant id=\"{peer}\" name=\"{peer}\"/>\n"))
        .collect();
    let first = text
        .find("<process ")
        .and_then(|start| Some(start + text[start..].find('\n')? + 1));
    text.insert_str(first.expect("a process"), &(peers + &flows));
    let tags = [
        ("<process", "<choreography"),
        ("</process", "</choreography"),
        ("subProcess", "subChoreography"),
        ("callActivity", "callChoreography"),
        ("calledElement", "calledChoreographyRef"),
    ];
    tags.into_iter()
        .fold(text, |text, (own, other)| text.replace(own, other))
}

/// By default, each sender has just taken part, one peer makes each choice, and no two messages
/// have the same name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// How many in a hundred messages anyone may send.
    pub slips: u32,
    /// If not 0, all messages share this many names.
    pub names: usize,
    /// Inclusive gateways, sub-choreographies and loop types too.
    pub is_rich: bool,
}

#[derive(Clone, Copy)]
enum Construct {
    /// With the kind of its gateways.
    Branches(&'static str),
    Loop,
    Sequence,
    /// With the markers that it may have.
    Sub(&'static [&'static str]),
}

/// Each entry is as likely as any other.
const RICH: [Construct; 12] = [
    Construct::Branches("and"),
    Construct::Branches("and"),
    Construct::Branches("xor"),
    Construct::Loop,
    Construct::Sequence,
    Construct::Sequence,
    Construct::Sequence,
    Construct::Sequence,
    Construct::Sequence,
    Construct::Branches("or"),
    Construct::Sub(&["", "(repeat=Standard)"]),
    Construct::Sub(&["", "(repeat=Standard)", "(repeat=MultiInstanceParallel)"]),
];
/// A choreography that is not rich has only the first so many.
const PLAIN_COUNT: usize = 9;

struct Writer {
    random: Rng,
    habits: Habits,
    peers: usize,
    text: String,
    count: usize,
}

/// A sound, block-structured choreography of the peers `p0`, `p1` and so on.
pub fn blocks(seed: u64, peers: usize, tasks: usize, habits: Habits) -> String {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        habits,
        peers,
        text: "start:s".to_owned(),
        count: 0,
    };
    writer.block(tasks, 0, 1);
    writer.text + " > end:e"
}

/// The first peer starts a branch for each other peer, in which that one and the next talk, and
/// gathers the results.
pub fn wide(peers: usize, tasks: usize) -> String {
    let branch = |own: usize| {
        let (next, length) = (own % (peers - 1) + 1, (tasks + own - 1) / (peers - 1));
        let ends = |step: usize| match step {
            0 => (0, own),
            _ if step == length - 1 => (own, 0),
            _ => [(next, own), (own, next)][step % 2],
        };
        let task = |step: usize| format!("p{}.p{}.m{own}x{step} > ", ends(step).0, ends(step).1);
        format!(" split > {}join", (0..length).map(task).collect::<String>())
    };
    format!(
        "start:s > and:split and:join > end:e{}",
        (1..peers).map(branch).collect::<String>()
    )
}

impl Writer {
    fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn other_than(&mut self, peer: usize) -> usize {
        (peer + self.random.usize(1..self.peers)) % self.peers
    }

    /// Continues the text with tasks of which `first` sends the first, and `last` takes part in the
    /// last.
    fn block(&mut self, tasks: usize, first: usize, last: usize) {
        let id = self.fresh();
        let constructs = if self.habits.is_rich {
            RICH.as_slice()
        } else {
            &RICH[..PLAIN_COUNT]
        };
        match constructs[self.random.usize(..constructs.len())] {
            _ if tasks == 1 => self.task(first, last),
            Construct::Branches(kind) => {
                let width = self.random.usize(2..=tasks.min(4));
                _ = write!(self.text, " > {kind}:a{id} {kind}:b{id}");
                for branch in 0..width {
                    _ = write!(self.text, " a{id}");
                    self.block((tasks + branch) / width, first, last);
                    _ = write!(self.text, " > b{id}");
                }
            }
            Construct::Loop => {
                _ = write!(self.text, " > xor:a{id}");
                self.block(tasks - 1, first, first);
                _ = write!(self.text, " > xor:b{id} > a{id} b{id}");
                self.task(first, last);
            }
            Construct::Sub(markers) => {
                let marker = markers[self.random.usize(..markers.len())];
                _ = write!(self.text, " > sub:a{id}{marker} {{ start:b{id}");
                self.block(tasks - 1, first, first);
                _ = write!(self.text, " > end:c{id} }}");
                self.task(first, last);
            }
            Construct::Sequence => {
                let head = self.random.usize(1..tasks);
                let middle = self.random.usize(..self.peers);
                self.block(head, first, middle);
                self.block(tasks - head, middle, last);
            }
        }
    }

    fn task(&mut self, first: usize, last: usize) {
        let sender = if self.random.u32(..100) < self.habits.slips {
            self.other_than(first)
        } else {
            first
        };
        let receiver = if sender == last {
            self.other_than(sender)
        } else {
            last
        };
        let id = self.fresh();
        let name = if self.habits.names > 0 {
            self.random.usize(..self.habits.names)
        } else {
            id
        };
        let reply = if self.random.usize(..5) == 0 {
            format!(".r{name}")
        } else {
            String::new()
        };
        _ = write!(self.text, " > p{sender}.p{receiver}.m{name}{reply}_{id}");
    }
}
