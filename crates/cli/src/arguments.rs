//! The command line. Its comments are the help text, and its flags are a promise.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;
use pausetrail_analyze::parse_duration;
use pausetrail_model::{Nanos, Share};
use pausetrail_report::Assumption;
use pausetrail_share::words::printable;

use crate::collect::{self, Collect};

const EXAMPLES: &str = "\
Examples:
  pausetrail gc.log                          The diagnosis and what to do next
  pausetrail gc.log --full                   The whole report
  pausetrail logs/ recording.jfr jstat.txt   Several kinds of evidence, read together
  kubectl logs my-pod | pausetrail           Standard input
  pausetrail gc.log --from 03:05 --to 03:20  One window
  pausetrail gc.log --format link --base-url https://gc.example.com/
  pausetrail gc.log --max-pause 200ms --max-overhead 5%
  pausetrail collect 4711                    Gather the evidence of a running JVM
  pausetrail compare before.log after.log
  pausetrail explain 'G1 Humongous Allocation'

Exit codes:
  0  Analysed, whatever was found
  1  A gate failed, or lacked the evidence to pass
  2  Wrong usage, or nothing usable in the input";

const COMPARE_EXAMPLES: &str = "\
Examples:
  pausetrail compare before.log after.log
  pausetrail compare baseline.json logs/ --max-pause 200ms
  pausetrail compare gc.log --before ..03:10 --after 03:20..
  pausetrail compare restarted.log --before-jvm 1 --after-jvm 2";

/// Says whether a JVM's trouble is GC, what kind, which lines show it and what to do next.
#[derive(Parser)]
#[command(name = "pausetrail", version, after_help = EXAMPLES, disable_help_subcommand = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// Logs, recordings, archives or folders; or one saved report or link. Standard input is `-`,
    /// and the default
    #[arg(value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    pub(crate) inputs: Vec<PathBuf>,

    /// What to print
    #[arg(short, long, global = true, value_enum, default_value_t, ignore_case = true)]
    pub(crate) format: Format,

    #[command(flatten)]
    pub(crate) view: View,

    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Gather the evidence of a running JVM into one zip, and print its report
    #[command(after_help = collect::EXAMPLES)]
    Collect(Box<Collect>),
    /// Set two inputs, or two windows of one, side by side
    #[command(after_help = COMPARE_EXAMPLES)]
    Compare(Box<Compare>),
    /// Explain a finding, a cause, an OutOfMemoryError message or a log line
    Explain {
        #[arg(value_name = "TERM", required = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Print the completions for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub(crate) struct Compare {
    /// A file, a folder, a saved report or a link
    #[arg(id = "before_input", value_name = "BEFORE", value_hint = ValueHint::AnyPath)]
    pub(crate) before_input: PathBuf,
    /// The same. Without it, both sides come from BEFORE
    #[arg(value_name = "AFTER", value_hint = ValueHint::AnyPath)]
    pub(crate) after_input: Option<PathBuf>,
    /// The window before. Either end may be left out
    #[arg(long, value_name = "FROM..TO", value_parser = range)]
    before: Option<Range>,
    /// The window after
    #[arg(long, value_name = "FROM..TO", value_parser = range)]
    after: Option<Range>,
    /// The JVM before, by number or name
    #[arg(long, value_name = "JVM")]
    before_jvm: Option<String>,
    /// The JVM after
    #[arg(long, value_name = "JVM")]
    after_jvm: Option<String>,
    #[command(flatten)]
    pub(crate) options: Options,
}

type Range = (Option<String>, Option<String>);

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// The report, for a terminal
    #[default]
    Text,
    /// The whole report, which opens again
    Json,
    /// For a ticket
    #[value(alias = "md")]
    Markdown,
    /// A few lines, with a link if there is a --base-url
    Chat,
    /// One file with charts
    Html,
    /// Every event
    Csv,
    /// A link to the page at --base-url
    Link,
    /// A decision record to fill in, as Markdown
    Record,
}

/// Which JVM, and which part of its life.
#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "What to look at")]
pub(crate) struct View {
    /// The JVM to show, by number or name [default: the one in most trouble]
    #[arg(long)]
    pub(crate) jvm: Option<String>,
    /// Start at an uptime (90s), a time of day (03:11) or a date and time; UTC unless it has a zone
    #[arg(long, value_name = "TIME")]
    pub(crate) from: Option<String>,
    /// End at this time
    #[arg(long, value_name = "TIME")]
    pub(crate) to: Option<String>,
}

/// What a plain report and a comparison share.
#[derive(Args, Default, PartialEq)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) gates: Gates,
    #[command(flatten)]
    pub(crate) sharing: Sharing,
    #[command(flatten)]
    pub(crate) corrections: Corrections,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Gates")]
pub(crate) struct Gates {
    /// Exit 1 on a finding this severe or worse
    #[arg(long, value_enum, value_name = "SEVERITY", ignore_case = true)]
    pub(crate) fail_on: Option<FailOn>,
    /// Exit 1 on a longer pause, such as 200ms
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub(crate) max_pause: Option<Nanos>,
    /// Exit 1 if pauses take more of the time, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    pub(crate) max_overhead: Option<Share>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum FailOn {
    Warning,
    Critical,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Sharing")]
pub(crate) struct Sharing {
    /// Print every finding, table and line number, not only the first screen
    #[arg(long, help_heading = "Options")]
    pub(crate) full: bool,
    /// The address of your Pausetrail page
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url, value_parser = address)]
    pub(crate) base_url: Option<String>,
    /// Put real names in the link instead of aliases
    #[arg(long, value_enum, value_name = "WHICH", requires = "base_url")]
    pub(crate) link_names: Option<LinkNames>,
    /// Let the link run past 2,000 characters, to hold more detail
    #[arg(long, requires = "base_url")]
    pub(crate) long_link: bool,
    /// Draft the decision record for a service with one replica
    #[arg(long)]
    pub(crate) single_replica: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum LinkNames {
    /// Those that the verdict and findings cite
    Cited,
    /// All names, with flags, messages and stack frames
    All,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "What the input leaves open")]
pub(crate) struct Corrections {
    /// Say which JVM a source belongs to, such as jstat.txt=pod-a
    #[arg(long, value_name = "SOURCE=JVM", value_parser = attachment)]
    pub(crate) attach: Vec<(String, String)>,
    /// The time between jstat rows or scrapes that carry none
    #[arg(long, value_name = "DURATION")]
    interval: Option<String>,
    /// When the JVM started, for a log that has only uptimes
    #[arg(long, value_name = "TIME")]
    jvm_start: Option<String>,
    /// The time of one slow request
    #[arg(long, value_name = "TIME", requires = "request_duration")]
    request_time: Option<String>,
    /// How long that request took
    #[arg(long, value_name = "DURATION", requires = "request_time")]
    request_duration: Option<String>,
    /// Whether a request's time marks its start or its end
    #[arg(long, value_name = "start|end")]
    request_stamp: Option<String>,
    /// The unit of request durations that state none
    #[arg(long, value_name = "s|ms|us|ns")]
    request_unit: Option<String>,
    /// The zone of request times that state none, such as +02:00
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true)]
    request_zone: Option<String>,
    /// How far the requests' clock is ahead of the JVM's
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    request_skew: Option<String>,
    /// A request is slow from this length on
    #[arg(long, value_name = "DURATION")]
    request_slow: Option<String>,
}

impl Arguments {
    /// Exits with help or a usage error where there is nothing to run.
    pub(crate) fn read() -> Self {
        let words: Vec<OsString> = std::env::args_os().collect();
        let arguments = Self::try_parse_from(&words).unwrap_or_else(|error| {
            // A usage error quotes the argument, which may be a file name that a glob found.
            let shown = words.iter().map(|word| printable(&word.to_string_lossy()));
            Self::try_parse_from(shown).err().unwrap_or(error).exit()
        });
        let has_options =
            arguments.view != View::default() || arguments.options != Options::default();
        let (kind, complaint) = match &arguments.command {
            Some(_) if has_options => {
                (ErrorKind::ArgumentConflict, "put options after the subcommand")
            }
            None if arguments.inputs.is_empty() && io::stdin().is_terminal() => {
                (ErrorKind::MissingRequiredArgument, "name a log, or pipe one in")
            }
            _ => return arguments,
        };
        Self::command().error(kind, complaint).exit()
    }
}

impl Compare {
    /// Before, then after.
    pub(crate) fn views(&self) -> [View; 2] {
        [(&self.before_jvm, &self.before), (&self.after_jvm, &self.after)].map(|(jvm, range)| {
            let (from, to) = range.clone().unwrap_or_default();
            View { jvm: jvm.clone(), from, to }
        })
    }
}

impl Corrections {
    /// Each assumption that was given, with its flag and its text.
    pub(crate) fn assumptions(&self) -> impl Iterator<Item = (Assumption, &'static str, &str)> {
        let all = [
            (Assumption::Interval, "--interval", &self.interval),
            (Assumption::JvmStart, "--jvm-start", &self.jvm_start),
            (Assumption::RequestTime, "--request-time", &self.request_time),
            (Assumption::RequestDuration, "--request-duration", &self.request_duration),
            (Assumption::Stamp, "--request-stamp", &self.request_stamp),
            (Assumption::Unit, "--request-unit", &self.request_unit),
            (Assumption::Zone, "--request-zone", &self.request_zone),
            (Assumption::Skew, "--request-skew", &self.request_skew),
            (Assumption::Slow, "--request-slow", &self.request_slow),
        ];
        all.into_iter().filter_map(|(which, flag, text)| Some((which, flag, text.as_deref()?)))
    }
}

/// The sign is required, since a bare 0.5 could mean either a half or a two-hundredth.
fn percentage(text: &str) -> Result<Share, &'static str> {
    let number = text.trim().strip_suffix('%').map(|number| number.trim().replace(',', "."));
    match number.and_then(|number| number.parse().ok()) {
        Some(percent @ 0.0..=100.0) => Ok(Share(percent / 100.0)),
        _ => Err("give a percentage from 0% to 100%, with its sign"),
    }
}

fn range(text: &str) -> Result<Range, &'static str> {
    let (from, to) = text.split_once("..").ok_or("give FROM..TO, FROM.. or ..TO")?;
    let end = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    Ok((end(from), end(to)))
}

fn attachment(text: &str) -> Result<(String, String), &'static str> {
    let (source, jvm) = text.rsplit_once('=').ok_or("give SOURCE=JVM")?;
    Ok((source.to_owned(), jvm.to_owned()))
}

fn address(text: &str) -> Result<String, &'static str> {
    let has_scheme = ["https://", "http://", "file://"].iter().any(|it| text.starts_with(it));
    match has_scheme && printable(text) == text {
        true => Ok(text.replace(' ', "%20")),
        false => Err("give the page's whole address, such as https://gc.example.com/"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn a_percentage_needs_its_sign() {
        assert_eq!(["5%", "2,5 %"].map(percentage), [Ok(Share(0.05)), Ok(Share(0.025))]);
        assert!(["0.05", "101%", "-1%", "NaN%"].map(percentage).iter().all(Result::is_err));
    }
}
