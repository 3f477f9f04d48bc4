//! Random conditions and assignments on the flows and tasks of a random model.

use fastrand::Rng;
use faultline_models::Deployable;
use faultline_models::random::{self, Mix};
use regex_lite::Regex;
use std::collections::BTreeMap;

/// Their values are numbered from 0. A number is its own, and the texts are [`TEXTS`].
pub const VARIABLES: [(&str, u8); 4] = [("ok", 2), ("tier", 3), ("n", 5), ("m", 5)];
/// No condition names the last.
const TEXTS: [&str; 3] = ["gold", "silver", "tin"];
const OK: usize = 0;
const TIER: usize = 1;
const N: usize = 2;
const M: usize = 3;

pub type Values = [u8; VARIABLES.len()];

#[derive(Clone, Debug)]
pub enum Test {
    Is(usize, u8),
    Below(usize, u8),
    Above(usize, u8),
    /// `n < m`.
    InOrder,
    Not(Box<Test>),
    Both(Box<[Test; 2]>),
    Either(Box<[Test; 2]>),
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// It may change any variable.
    Code,
    Set(usize, u8),
    Copy {
        from: usize,
        to: usize,
    },
}

/// The variables that a call passes, as pairs of a source and a target.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub inward: Vec<(usize, usize)>,
    pub outward: Vec<(usize, usize)>,
}

pub struct Process {
    pub file: Deployable,
    /// The same without expressions, so that any flow may be taken.
    pub sketch: Deployable,
    /// So many of the variables are used.
    pub variables: usize,
    /// By the id of a flow or a loop.
    pub tests: BTreeMap<String, Test>,
    pub work: BTreeMap<String, Work>,
    /// The flows of each gateway that has a condition, in the file's order.
    pub choices: BTreeMap<String, Vec<String>>,
    pub defaults: Vec<String>,
    /// That of the node `Call`. The ids in the called process begin with `in`.
    pub call: Option<Call>,
}

fn literal(variable: usize, value: u8) -> String {
    match variable {
        OK => (value == 1).to_string(),
        TIER => format!("\"{}\"", TEXTS[usize::from(value)]),
        _ => value.to_string(),
    }
}

impl Test {
    fn random(random: &mut Rng, variables: usize, depth: u32) -> Self {
        let mut part = || Self::random(&mut random.fork(), variables, depth - 1);
        let parts = (depth > 0).then(|| Box::new([part(), part()]));
        let (variable, threshold) = (random.usize(..variables), 1 + 2 * random.u8(..2));
        match (random.u32(..8), parts) {
            (0, Some(parts)) => Self::Not(Box::new(parts[0].clone())),
            (1, Some(parts)) => Self::Both(parts),
            (2, Some(parts)) => Self::Either(parts),
            _ if variable < N => Self::Is(variable, random.u8(..2)),
            (3, _) if variable == M && random.u32(..3) == 0 => Self::InOrder,
            (4, _) => Self::Is(variable, threshold),
            (kind, _) if kind % 2 == 0 => Self::Below(variable, threshold),
            _ => Self::Above(variable, threshold),
        }
    }

    pub fn holds(&self, values: &Values) -> bool {
        match self {
            Self::Is(variable, value) => values[*variable] == *value,
            Self::Below(variable, value) => values[*variable] < *value,
            Self::Above(variable, value) => values[*variable] > *value,
            Self::InOrder => values[N] < values[M],
            Self::Not(inner) => !inner.holds(values),
            Self::Both(parts) => parts.iter().all(|part| part.holds(values)),
            Self::Either(parts) => parts.iter().any(|part| part.holds(values)),
        }
    }

    fn spelled(&self, equals: &str) -> String {
        let name = |variable: &usize| VARIABLES[*variable].0;
        let joined = |parts: &[Test; 2], word: &str| {
            let [one, other] = parts.each_ref().map(|part| part.spelled(equals));
            format!("({one} {word} {other})")
        };
        match self {
            Self::Is(variable, value) => {
                format!("{} {equals} {}", name(variable), literal(*variable, *value))
            }
            Self::Below(variable, value) => format!("{} < {value}", name(variable)),
            Self::Above(variable, value) => format!("{} > {value}", name(variable)),
            Self::InOrder => "n < m".to_owned(),
            Self::Not(inner) => format!("not({})", inner.spelled(equals)),
            Self::Both(parts) => joined(parts, "and"),
            Self::Either(parts) => joined(parts, "or"),
        }
    }
}

/// Its errors are timers, since code that raises one may also have changed variables.
fn notation(seed: u64) -> String {
    let blocks = |mix| random::blocks(seed, 7, mix).replace("error", "timer");
    match seed % 6 {
        0 | 1 => blocks(Mix::FLAT),
        2 => random::with_faults(seed, &blocks(Mix::FLAT), 1),
        3 => random::graph(seed, 7, &["xor", "xor", "or", "and"], 1),
        4 => blocks(Mix::SCOPES),
        _ => {
            let called = random::blocks(!seed, 4, Mix::FLAT);
            let ids = Regex::new(r"\b[a-zA-Z]+\d+").unwrap();
            let called = ids.replace_all(&called, "in$0");
            let caller = blocks(Mix::FLAT).replace("task:T2", "call:T2(calls=Called)");
            let caller = caller.replace("T2", "Call");
            format!("process:Main {{ {caller} }} process:Called {{ {called} }}")
        }
    }
}

impl Process {
    pub fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let file = Deployable::of(&notation(seed));
        let calls = file.0.contains("callActivity");
        let mut process = Self {
            sketch: file.clone(),
            file,
            variables: random.usize(1..=if calls { M } else { VARIABLES.len() }),
            tests: BTreeMap::new(),
            work: BTreeMap::new(),
            choices: BTreeMap::new(),
            defaults: Vec::new(),
            call: None,
        };
        let is_feel = random.bool();
        process.add_conditions(&mut random, is_feel);
        process.add_loop_conditions(&mut random, is_feel);
        process.add_work(&mut random);
        if calls {
            process.add_passing(&mut random);
        }
        process
    }

    fn matches(&self, pattern: &str) -> Vec<String> {
        let pattern = Regex::new(pattern).unwrap();
        let found = pattern.captures_iter(&self.sketch.0);
        found.map(|found| found[1].to_owned()).collect()
    }

    fn new_test(&mut self, id: &str, random: &mut Rng, is_feel: bool) -> String {
        let test = Test::random(random, self.variables, 2);
        let text = if is_feel {
            format!("={}", test.spelled("="))
        } else {
            format!("${{{}}}", test.spelled("=="))
        };
        self.tests.insert(id.to_owned(), test);
        text
    }

    fn add_conditions(&mut self, random: &mut Rng, is_feel: bool) {
        for gateway in self.matches(r#"clusiveGateway id="(\w+)""#) {
            let flows = self.matches(&format!(r#"id="([^"]+)" sourceRef="{gateway}""#));
            if flows.len() < 2 || random.u32(..8) == 0 {
                continue;
            }
            let without = Some(random.usize(..flows.len())).filter(|_| random.u32(..4) > 0);
            for (position, flow) in flows.iter().enumerate() {
                if without != Some(position) {
                    let text = self.new_test(flow, random, is_feel);
                    self.file = self.file.clone().when(flow, &text);
                } else if random.u32(..4) > 0 {
                    let default = format!("default=\"{flow}\"");
                    self.file = self.file.clone().with_attribute(&gateway, &default);
                    self.sketch = self.sketch.clone().with_attribute(&gateway, &default);
                    self.defaults.push(flow.clone());
                }
            }
            self.choices.insert(gateway, flows);
        }
    }

    fn add_loop_conditions(&mut self, random: &mut Rng, is_feel: bool) {
        let marker = r#"<standardLoopCharacteristics testBefore="false""#;
        for activity in self.matches(&format!(r#"name="(\w+)">{marker}/>"#)) {
            let text = self.new_test(&activity, random, is_feel);
            let start = format!(r#"name="{activity}">{marker}"#);
            let inside = format!("<loopCondition><![CDATA[{text}]]></loopCondition>");
            let whole = format!("{start}>{inside}</standardLoopCharacteristics>");
            self.file.0 = self.file.0.replace(&format!("{start}/>"), &whole);
        }
    }

    fn add_work(&mut self, random: &mut Rng) {
        for task in self.matches(r#"<task id="(\w+)""#) {
            let to = random.usize(..self.variables);
            let work = match random.u32(..8) {
                0 => Work::Code,
                1 | 2 => Work::Set(to, random.u8(..VARIABLES[to].1)),
                3 if to >= N && self.variables > M => Work::Copy {
                    from: N + M - to,
                    to,
                },
                _ => continue,
            };
            let set =
                |value: &str| format!("execution.setVariable('{}', {value})", VARIABLES[to].0);
            let file = self.file.clone();
            self.file = match work {
                Work::Code => file.retyped(&task, "serviceTask"),
                Work::Set(_, value) => file.script(&task, &set(&literal(to, value))),
                Work::Copy { from, .. } => file.script(&task, &set(VARIABLES[from].0)),
            };
            self.work.insert(task, work);
        }
    }

    fn add_passing(&mut self, random: &mut Rng) {
        let mut call = Call::default();
        let mut xml = String::from(r#"<camunda:in source="other" target="other"/>"#);
        for (variable, (name, _)) in VARIABLES.iter().enumerate().take(self.variables) {
            for (tag, pairs) in [("in", &mut call.inward), ("out", &mut call.outward)] {
                if random.bool() {
                    pairs.push((variable, variable));
                    xml += &format!(r#"<camunda:{tag} source="{name}" target="{name}"/>"#);
                }
            }
        }
        self.file = self.file.clone().extended("Call", &xml);
        self.call = Some(call);
    }
}
