//! `faultline color`

use crate::inputs;
use crate::output::{Files, Output};
use crate::property::PropertyArgs;
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::colors::{
    Color, ColorReport, ColoredDiagram, Colors, FaultyChoice, KeyStep, LtsFormat,
};
use faultline_api::input::{FileContent, FileFormat};
use faultline_api::text::listed;
use faultline_api::{Document, Result};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Files with the processes that it calls
    #[arg(value_name = "CALLED")]
    called: Vec<PathBuf>,
    #[command(flatten)]
    property: PropertyArgs,
    /// Write the painted original if the colors fit it, else the unfolded process
    #[arg(short, long, value_name = "OUT.bpmn")]
    output: Option<Output>,
    /// With -o, always write the painted original
    #[arg(long)]
    overlay: bool,
    /// Write the colored LTS in the format of CLEAR
    #[arg(long, value_name = "OUT")]
    autx: Option<Output>,
    /// Write the colored LTS for Graphviz
    #[arg(long, value_name = "OUT")]
    dot: Option<Output>,
    /// Write a picture of the colored LTS, or of its beginning if it is large
    #[arg(long, value_name = "OUT")]
    svg: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub fn files(&self) -> Files<'_> {
        Files::default()
            .reads([&self.file])
            .reads(&self.called)
            .reads(self.property.file())
            .writes(&self.output, FileContent::Model(FileFormat::Bpmn))
            .writes(&self.autx, FileContent::Model(FileFormat::Autx))
            .writes(&self.dot, FileContent::Other)
            .writes(&self.svg, FileContent::Other)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::run_on_file(&args.file, &args.called, &args.settings, |document| {
        color(args, document)
    })
}

fn color(args: &Args, document: &Document) -> Result<Report> {
    let mut colors = match args.property.text()? {
        Some(text) => {
            let rule = document.rules().parse(&text);
            Colors::of_rule(document, rule.map_err(|error| args.property.blame(error))?)?
        }
        None => document.colors(None)?,
    };
    let found = colors.report();
    let mut report = Report::new(&found, describe(&colors, &found), found.verdict().into());
    match found.start {
        None => report.json["start"] = json!("unknown"),
        Some(Color::Neutral) => add_key_steps(&mut report, &colors.way_to_red()),
        Some(Color::Red | Color::Green) => {}
    }
    if let Some(out) = &args.output {
        let xml = if args.overlay {
            colors.painted(0)?
        } else {
            add_diagram(&mut report, colors.diagram()?)
        };
        write(&mut report, out, xml)?;
    }
    for (out, format) in [(&args.autx, LtsFormat::Autx), (&args.dot, LtsFormat::Dot)] {
        if let Some(out) = out {
            write(&mut report, out, colors.lts_file(format)?)?;
        }
    }
    if let Some(out) = &args.svg {
        write(&mut report, out, colors.lts_view(&[])?.svg)?;
    }
    Ok(report)
}

fn add_key_steps(report: &mut Report, steps: &[KeyStep]) {
    if !steps.is_empty() {
        let texts: Vec<&str> = steps.iter().map(|step| step.text.as_str()).collect();
        report.lines.push(row("in short", &texts.join(" > ")));
    }
    report.json["deciding"] = json!(steps);
}

/// Says in the report what kind of diagram it is, and returns its text.
fn add_diagram(report: &mut Report, diagram: ColoredDiagram) -> String {
    match diagram {
        ColoredDiagram::Painted(xml) => xml,
        ColoredDiagram::Unfolded(unfolded) => {
            let tasks = unfolded.tasks;
            let before = unfolded.original_tasks;
            let sources = Value::from_iter(unfolded.sources);
            report.json["unfolded"] =
                json!({ "tasks": tasks, "original_tasks": before, "sources": sources });
            let size = format!("{tasks} tasks, where the original has {before}");
            report.lines.push(row("unfolded", &size));
            unfolded.xml
        }
        ColoredDiagram::PaintedInstead { xml, reason } => {
            report.json["not_unfolded"] = json!(reason.message);
            let excuse = format!("The original is painted instead. {}", reason.message);
            report.lines.push(row("overlay", &excuse));
            xml
        }
    }
}

fn write(report: &mut Report, out: &Output, text: String) -> Result<()> {
    report.lines.push(row("wrote", &out.to_string()));
    out.write(text)
}

fn describe(colors: &Colors, found: &ColorReport) -> Vec<String> {
    let start = match found.start {
        Some(Color::Green) => "green: no run can go wrong.",
        Some(Color::Red) => "red: every run is doomed from the start.",
        Some(Color::Neutral) => "neutral: it depends on the choices made.",
        None => "unknown",
    };
    let mut lines = vec![row("start", start)];
    if let Some(cause) = &found.cause {
        lines.push(row("cause", &cause.message));
    }
    if let Some(reason) = &found.unknown {
        lines.push(row("UNKNOWN", reason));
        return lines;
    }
    for (word, ids) in [
        ("red", &found.red),
        ("green", &found.green),
        ("mixed", &found.mixed),
    ] {
        let nodes = listed(colors.node_phrases(ids), "and");
        if !nodes.is_empty() {
            lines.push(row(word, &nodes));
        }
    }
    let by_element = found
        .faulty
        .chunk_by(|one, next| one.element == next.element);
    lines.extend(by_element.map(faulty_row));
    let matches = if found.matches {
        "yes"
    } else {
        "no: the colors do not fit this diagram"
    };
    lines.push(row("matches", matches));
    lines
}

/// All the ways in which one element is faulty.
fn faulty_row(choices: &[FaultyChoice]) -> String {
    let kind = |choice: &FaultyChoice| format!("{:?}", choice.kind).to_uppercase();
    let kinds = Vec::from_iter(choices.iter().map(kind)).join(", ");
    let element = &choices[0].element;
    let message = choices[0].message.as_deref().unwrap_or_default();
    row("faulty", format!("{message} [{element}: {kinds}]").trim())
}
