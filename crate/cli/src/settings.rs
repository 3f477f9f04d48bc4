//! The options that every command shares.

use crate::report::Style;
use faultline_api::{Budget, Network, OptionChoice};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use std::path::Path;
use std::time::{Duration, Instant};

/// Searches that end sooner show no bar.
const BAR_AFTER: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Settings {
    /// Print one JSON object per file
    #[arg(long)]
    json: bool,
    /// The order in which messages are taken: bag (the default), pair, causal, inbox, outbox,
    /// global or single
    #[arg(long, help_heading = "Model")]
    network: Option<Network>,
    /// Check only up to N instances of a multi-instance activity, and of an activity or process at
    /// a time
    #[arg(long, value_name = "N", help_heading = "Model")]
    instances: Option<u32>,
    /// Check only up to N firings of a non-interrupting event per activation
    #[arg(long, value_name = "N", help_heading = "Model")]
    repeats: Option<u32>,
    /// Count every endless run, also one that never takes an exit that it could
    #[arg(long, help_heading = "Model")]
    unfair: bool,
    /// Ignore the options that are saved in a diagram
    #[arg(long, help_heading = "Model")]
    no_saved_options: bool,
    /// Seconds per file, after which open verdicts are unknown
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    time_limit: Duration,
    /// Megabytes for one search, past which open verdicts are unknown
    #[arg(long, default_value_t = Budget::DEFAULT_BYTES >> 20, value_name = "MB", help_heading = "Limits")]
    memory_limit: usize,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 2.5".to_owned())
}

impl Settings {
    pub fn style(&self) -> Style {
        if self.json { Style::Json } else { Style::Text }
    }

    pub fn options(&self) -> OptionChoice {
        OptionChoice {
            network: self.network,
            instances: self.instances,
            repeats: self.repeats,
            unfair: self.unfair,
            ignores_saved: self.no_saved_options,
        }
    }

    /// The clock starts now. `bar` shows how much of the memory limit a long search has used.
    pub fn budget(&self, file: &Path, bar: ProgressBar) -> Budget {
        let started = Instant::now();
        let limit = self.time_limit;
        let style = ProgressStyle::with_template(
            "{prefix} {elapsed} {msg} {bar:20} {percent}% of the memory limit",
        );
        let bar = bar
            .with_prefix(file.display().to_string())
            .with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let mut budget = Budget::new(move |progress| {
            if started.elapsed() > BAR_AFTER {
                bar.set_message(format!("{} stored", HumanCount(progress.states.into())));
                bar.set_position((progress.memory * 100.0) as u64);
            }
            started.elapsed() < limit
        });
        budget.bytes = self.memory_limit.saturating_mul(1 << 20);
        budget
    }
}
