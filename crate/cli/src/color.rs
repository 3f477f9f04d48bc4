//! `faultline color`

use crate::inputs;
use crate::output::{Content, Files, Output};
use crate::property::PropertyArgs;
use crate::report::{Report, Status, row};
use crate::settings::Settings;
use faultline_api::{ColorReport, Colored, FileFormat, LtsFormat, Session};
use faultline_base::Result;
use faultline_base::text::listed;
use faultline_check::analysis::Color;
use faultline_check::engine::Budget;
use faultline_check::net::ElementKind;
use serde_json::json;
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
            .writes(&self.output, Content::Model(FileFormat::Bpmn))
            .writes(&self.autx, Content::Model(FileFormat::Autx))
            .writes(&self.dot, Content::Other)
            .writes(&self.svg, Content::Other)
    }
}

pub fn run(args: &Args) -> Status {
    inputs::for_each(
        std::slice::from_ref(&args.file),
        &args.called,
        &args.settings,
        |session, budget| color(args, session, budget),
    )
}

fn color(args: &Args, session: &Session, budget: &Budget) -> Result<Report> {
    let rule = args.property.text()?;
    if let Some(text) = &rule {
        session
            .property(text)
            .map_err(|error| args.property.blame(error))?;
    }
    let mut colored = session.colors(rule.as_deref(), budget)?;
    let colors = colored.report(session, budget);
    let status = match colors.start {
        Some(Color::Green) => Status::Fine,
        Some(_) => Status::Violated,
        None => Status::Unknown,
    };
    let mut report = Report::new(&colors, describe(session, &colors), status);
    report.json["start"] = colors.start.map_or(json!("unknown"), |color| json!(color));
    if colors.start == Some(Color::Neutral) {
        let steps = colored.way_to_red();
        let texts: Vec<&str> = steps.iter().map(|step| &*step.text).collect();
        report
            .lines
            .extend((!steps.is_empty()).then(|| row("in short", &texts.join(" > "))));
        report.json["deciding"] = json!(steps);
    }
    if let Some(path) = &args.output {
        let xml = diagram(
            &colored,
            session,
            budget,
            args.overlay || colors.matches,
            &mut report,
        )?;
        write(&mut report, path, xml)?;
    }
    for (path, format) in [(&args.autx, LtsFormat::Autx), (&args.dot, LtsFormat::Dot)] {
        if let Some(path) = path {
            write(&mut report, path, colored.lts_file(format)?)?;
        }
    }
    if let Some(path) = &args.svg {
        write(&mut report, path, colored.lts_view(session, &[])?.svg)?;
    }
    Ok(report)
}

fn diagram(
    colored: &Colored,
    session: &Session,
    budget: &Budget,
    as_overlay: bool,
    report: &mut Report,
) -> Result<String> {
    match (!as_overlay).then(|| colored.unfolded(session, budget)) {
        Some(Ok(unfolded)) => {
            let (tasks, before) = (unfolded.tasks, unfolded.original_tasks);
            let sources: serde_json::Map<_, _> = unfolded
                .sources
                .into_iter()
                .map(|(copy, source)| (copy, json!(source)))
                .collect();
            report.json["unfolded"] =
                json!({ "tasks": tasks, "original_tasks": before, "sources": sources });
            report.lines.push(row(
                "unfolded",
                &format!("{tasks} tasks, where the original has {before}"),
            ));
            return Ok(unfolded.xml);
        }
        Some(Err(reason)) => {
            report.json["not_unfolded"] = json!(reason.message);
            report.lines.push(row(
                "overlay",
                &format!("The original is painted instead. {}", reason.message),
            ));
        }
        None => {}
    }
    colored.painted(session, 0)
}

fn write(report: &mut Report, out: &Output, text: String) -> Result<()> {
    report.lines.push(row("wrote", &out.to_string()));
    out.write(text)
}

fn describe(session: &Session, colors: &ColorReport) -> Vec<String> {
    let start = match colors.start {
        Some(Color::Green) => "green: no run can go wrong.",
        Some(Color::Red) => "red: every run is doomed from the start.",
        Some(Color::Neutral) => "neutral: it depends on the choices made.",
        None => "unknown",
    };
    let mut lines = vec![row("start", start)];
    lines.extend(
        colors
            .cause
            .iter()
            .map(|cause| row("cause", &cause.message)),
    );
    if let Some(reason) = &colors.unknown {
        return [lines, vec![row("UNKNOWN", reason)]].concat();
    }
    for (word, ids) in [
        ("red", &colors.red),
        ("green", &colors.green),
        ("mixed", &colors.mixed),
    ] {
        let ids: std::collections::HashSet<&String> = ids.iter().collect();
        let nodes = session
            .net
            .elements
            .iter()
            .filter(|it| ids.contains(&it.id) && it.kind != ElementKind::Flow);
        lines.extend(
            Some(listed(nodes.map(|it| &it.phrase), "and"))
                .filter(|it| !it.is_empty())
                .map(|it| row(word, &it)),
        );
    }
    for choices in colors.faulty.chunk_by(|a, b| a.element == b.element) {
        let kinds: Vec<String> = choices
            .iter()
            .map(|choice| format!("{:?}", choice.kind).to_uppercase())
            .collect();
        let (element, message) = (
            &choices[0].element,
            choices[0].message.as_deref().unwrap_or_default(),
        );
        lines.push(row(
            "faulty",
            format!("{message} [{element}: {}]", kinds.join(", ")).trim(),
        ));
    }
    lines.push(row(
        "matches",
        if colors.matches {
            "yes"
        } else {
            "no: the colors do not fit this diagram"
        },
    ));
    lines
}
