//! From the words of the notation to items and flows.

use std::collections::HashMap;

/// A node, a pool or a process.
#[derive(Default)]
pub struct Item<'a> {
    pub kind: &'a str,
    pub id: &'a str,
    /// Each with its value, if it has one.
    pub options: Vec<(&'a str, Option<&'a str>)>,
    pub default_flow: Option<String>,
    /// `None` for what is no scope, and for a black box.
    pub children: Option<Vec<usize>>,
    /// The sequence flows inside it.
    pub flows: Vec<Flow<'a>>,
    /// The scope in which it is first named.
    parent: usize,
}

pub struct Flow<'a> {
    pub id: String,
    pub source: &'a str,
    pub target: &'a str,
    pub is_conditional: bool,
}

#[derive(Default)]
pub struct Diagram<'a> {
    /// The first is the process of all nodes that stand in no other scope.
    pub items: Vec<Item<'a>>,
    pub message_flows: Vec<Flow<'a>>,
}

impl<'a> Item<'a> {
    pub fn is_root(&self) -> bool {
        matches!(self.kind, "pool" | "process")
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|&(key, _)| key == option)
    }

    pub fn value_of(&self, option: &str) -> Option<&'a str> {
        self.options.iter().find(|&&(key, _)| key == option)?.1
    }

    fn parse(word: &'a str) -> Self {
        let (head, options) = word
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or((word, ""));
        let (kind, id) = head.split_once(':').unwrap_or(("task", head));
        let with_value = |option: &'a str| match option.split_once('=') {
            Some((key, value)) => (key, Some(value)),
            None => (option, None),
        };
        Self {
            kind,
            id,
            options: options.split_terminator(',').map(with_value).collect(),
            ..Self::default()
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    diagram: Diagram<'a>,
    by_id: HashMap<&'a str, usize>,
    /// How many flows there are so far from one id to another.
    flow_counts: HashMap<(&'a str, &'a str), usize>,
}

pub fn parse(notation: &str) -> Diagram<'_> {
    let mut parser = Parser::default();
    parser.diagram.items.push(Item::parse("process:process"));
    let mut open_scopes = vec![0];
    let mut last = 0;
    let mut pending_arrow = None;
    for word in notation.split_whitespace() {
        match word {
            ">" | "?>" | "/>" | "~>" => pending_arrow = Some(word),
            "{" => {
                parser.diagram.items[last].children.get_or_insert_default();
                open_scopes.push(last);
            }
            "}" => last = open_scopes.pop().expect("an open scope"),
            _ => {
                let item = parser.item(word, open_scopes[open_scopes.len() - 1]);
                if let Some(arrow) = pending_arrow.take() {
                    parser.connect(last, arrow, item);
                }
                last = item;
            }
        }
    }
    parser.diagram
}

impl<'a> Parser<'a> {
    /// The item that a word names. A declaration may come after the first mention.
    fn item(&mut self, word: &'a str, scope: usize) -> usize {
        let named = Item::parse(word);
        let items = &mut self.diagram.items;
        if let Some(&index) = self.by_id.get(named.id) {
            if word.contains(':') {
                items[index].kind = named.kind;
                items[index].options = named.options;
            }
            return index;
        }
        let index = items.len();
        self.by_id.insert(named.id, index);
        if !named.is_root() {
            items[scope].children.get_or_insert_default().push(index);
        }
        items.push(Item {
            parent: scope,
            ..named
        });
        index
    }

    fn connect(&mut self, from: usize, arrow: &str, to: usize) {
        let items = &mut self.diagram.items;
        let (source, target) = (items[from].id, items[to].id);
        let earlier = self.flow_counts.entry((source, target)).or_default();
        let flow = Flow {
            id: format!("{source}-{target}{}", "_".repeat(*earlier)),
            source,
            target,
            is_conditional: arrow == "?>",
        };
        *earlier += 1;
        if arrow == "/>" {
            items[from].default_flow.get_or_insert(flow.id.clone());
        }
        if arrow == "~>" {
            self.diagram.message_flows.push(flow);
        } else {
            let scope = items[from].parent;
            items[scope].flows.push(flow);
        }
    }
}
