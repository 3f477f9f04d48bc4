//! Seeded random processes with every kind of activity. Their links lead forward, so none can get
//! stuck.

use fastrand::Rng;

struct Maker {
    random: Rng,
    letters: u8,
    links: usize,
}

pub fn process(seed: u64) -> String {
    Maker {
        random: Rng::with_seed(seed),
        letters: 0,
        links: 0,
    }
    .scope_content(3, false)
}

impl Maker {
    /// `ends` are the ends of links that it must have.
    fn basic(&mut self, ends: &str) -> String {
        self.letters += 1;
        let name = match self.random.usize(..16) {
            0..3 => format!("^{}", ["f", "g"][self.random.usize(..2)]),
            3..7 => ["?x", "=x", "!y", "!!z"][self.random.usize(..4)].to_owned(),
            _ => char::from(b'A' + self.letters % 5).to_string(),
        };
        format!("[{name} {ends}]")
    }

    /// `handles` says that it lies in a handler.
    fn activity(&mut self, depth: u32, handles: bool, ends: &str) -> String {
        if depth == 0 {
            return if handles && ends.is_empty() && self.random.bool() {
                "<compensate/>".to_owned()
            } else {
                self.basic(ends)
            };
        }
        let inner = |maker: &mut Self, ends: &str| {
            let depth = maker.random.u32(..depth).max(maker.random.u32(..depth));
            maker.activity(depth, handles, ends)
        };
        match self.random.usize(..if ends.is_empty() { 13 } else { 10 }) {
            0 | 1 => format!("({}{})", inner(self, ends), inner(self, "")),
            2 => format!(
                "<if><condition>c</condition>{}<else>{}</else></if>",
                inner(self, ends),
                inner(self, "")
            ),
            3 => {
                let event = "<onMessage name='?w' partnerLink='p' operation='w'>";
                format!(
                    "<pick>{event}{}</onMessage><onAlarm name='T'>{}</onAlarm></pick>",
                    inner(self, ends),
                    inner(self, "")
                )
            }
            4 => format!("<flow>{}{}</flow>", inner(self, ends), inner(self, "")),
            5 => {
                self.links += 1;
                let (link, sign) = (
                    format!("l{}", self.links),
                    ["", "?", "?", "-"][self.random.usize(..4)],
                );
                let (source, target) = (
                    inner(self, &format!(">{link}{sign}")),
                    inner(self, &format!("<{link} {ends}")),
                );
                format!(
                    "<flow suppressJoinFailure='{}'>{{{link}}}{source}{target}</flow>",
                    ["yes", "no"][self.random.usize(..2)]
                )
            }
            6..10 => format!(
                "<scope>{}{}</scope>",
                self.handlers(depth - 1, !handles),
                inner(self, ends)
            ),
            10 => format!(
                "<{0}><condition>c</condition>{1}</{0}>",
                ["while", "repeatUntil"][self.random.usize(..2)],
                inner(self, "")
            ),
            _ => {
                let [parallel, only] = [(); 2].map(|()| ["yes", "no"][self.random.usize(..2)]);
                let branches = ["1", "2", "$n"][self.random.usize(..3)];
                let completion = format!(
                    "<completionCondition><branches successfulBranchesOnly='{only}'>{branches}</branches></completionCondition>"
                );
                let (last, completion) = (
                    ["2", "$n"][self.random.usize(..2)],
                    if self.random.bool() { &completion } else { "" },
                );
                let counter = format!(
                    "<startCounterValue>1</startCounterValue><finalCounterValue>{last}</finalCounterValue>"
                );
                format!(
                    "<forEach parallel='{parallel}'>{counter}{completion}<scope>{}</scope></forEach>",
                    self.scope_content(depth - 1, !handles)
                )
            }
        }
    }

    fn scope_content(&mut self, depth: u32, may_undo: bool) -> String {
        self.handlers(depth, may_undo) + &self.activity(depth, false, "")
    }

    fn handlers(&mut self, depth: u32, may_undo: bool) -> String {
        let event = "<eventHandlers><onEvent name='?e' partnerLink='p' operation='e'><scope>@</scope></onEvent></eventHandlers>";
        let kinds = [
            (
                "<faultHandlers><catch faultName='t:f'>@</catch></faultHandlers>",
                0.2,
            ),
            ("<faultHandlers><catchAll>@</catchAll></faultHandlers>", 0.2),
            (
                "<faultHandlers><catchAll>(@<rethrow/>)</catchAll></faultHandlers>",
                0.1,
            ),
            (
                "<compensationHandler>@</compensationHandler>",
                if may_undo { 0.5 } else { 0.0 },
            ),
            (
                "<terminationHandler>@</terminationHandler>",
                if may_undo { 0.3 } else { 0.0 },
            ),
            (event, 0.1),
        ];
        let mut text = String::new();
        for (kind, chance) in kinds {
            if self.random.f64() < chance && !text.contains(&kind[..14]) {
                let depth = self.random.u32(..=depth / 2);
                text += &kind.replace('@', &self.activity(depth, kind != event, ""));
            }
        }
        text
    }
}
