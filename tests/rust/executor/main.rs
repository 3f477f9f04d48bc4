//! The executor: stepping, scenarios, coverage, charts and the explorer.

mod charts;
mod coverage;
mod diagnoses;
mod explorer;
mod files;
mod questions;
mod scenarios;
mod stepping;
mod twins;

use faultline_api::{Document, Options, Source};
use faultline_executor::{Cursor, Decisions, Executor, encode};

/// Gets stuck at `j` if `x` takes the way to `Remind`.
const ORDER: &str =
    "start:s > and:p > Pack > and:j > Ship > end:e  p > xor:x > Book > j  x > Remind > end:r";

const TRIP: &str = "pool:Traveler { start:s > Ask > catch:Wait(message) > end:e }
    pool:Agency { start:Asked(message) > or:o > Flight > or:j > call:Pay(calls=Payment) > Send > end:f
                  o > Hotel > j  o > Car > j }
    process:Payment { start:due > xor:x > Charge > end:paid  x > Bill > paid }
    Ask ~> Asked  Send ~> Wait";

fn open_with(notation: &str, options: Options) -> Document {
    let source = Source {
        name: "test.bpmn".into(),
        bytes: faultline_models::bpmn(notation).into_bytes(),
    };
    Document::open(&[source], options, &Default::default()).unwrap()
}

fn open(notation: &str) -> Document {
    open_with(notation, Options::default())
}

/// Takes the moves that are clicked on these elements or flows. `a+b` enables those flows of a
/// split, and goes.
fn play<'a>(executor: &'a Executor, clicks: &str) -> Cursor<'a> {
    let mut cursor = executor.start();
    for click in clicks.split_whitespace() {
        let ids: Vec<_> = click
            .split('+')
            .map(|id| executor.find(id).unwrap())
            .collect();
        let decisions: Decisions = ids.iter().map(|&id| (id, true)).collect();
        let found = cursor.moves(&decisions).into_iter().find(|found| {
            cursor.anchor(&found.step) == ids[0]
                || found.branches.iter().any(|branch| branch.flow == ids[0])
        });
        cursor
            .take(found.unwrap_or_else(|| panic!("{click} has no move")).step)
            .unwrap();
    }
    cursor
}

fn code(document: &Document, clicks: &str) -> Vec<u32> {
    play(&document.executor(), clicks)
        .steps
        .iter()
        .flat_map(encode)
        .collect()
}

/// The elements that hold a token or a message.
fn tokens(cursor: &Cursor) -> Vec<String> {
    let mut ids = cursor.executor.ids(
        cursor
            .executor
            .net
            .elements
            .indices()
            .filter(|&id| cursor.held(id) > 0),
    );
    ids.sort();
    ids
}
