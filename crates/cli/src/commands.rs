//! What each form of the command does. Each returns the gates that failed, a sentence each.

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, bail, ensure};
use clap::CommandFactory;
use clap_complete::Shell;
use pausetrail_analyze::{Gate, explain_line, explain_term};
use pausetrail_report::{Report, Severity};
use pausetrail_share as share;

use crate::arguments::{Arguments, Command, Compare, FailOn, Format, Gates, Options, View};
use crate::collect::{self, Collect};
use crate::input::{self, Input, STANDARD_INPUT};
use crate::question::{answer, assumptions, check_sources};
use crate::{output, terminal};

type Breaches = Vec<String>;

pub(crate) fn run(arguments: Arguments) -> Result<Breaches> {
    match &arguments.command {
        None => report(&arguments.inputs, arguments.format, &arguments.view, &arguments.options),
        Some(Command::Collect(request)) => collect(request, arguments.format),
        Some(Command::Compare(sides)) => compare(sides, arguments.format),
        Some(Command::Explain { words }) => {
            explain(&words.join(" "), arguments.format).map(|()| Breaches::new())
        }
        Some(Command::Completions { shell }) => completions(*shell).map(|()| Breaches::new()),
    }
}

fn collect(request: &Collect, format: Format) -> Result<Breaches> {
    // A wrong flag must not cost the JVM anything.
    output::check(format, &request.options.sharing)?;
    assumptions(&request.options.corrections)?;
    match collect::run(request)? {
        files if files.is_empty() => Ok(Breaches::new()),
        files => report(&files, format, &View::default(), &request.options),
    }
}

fn report(inputs: &[PathBuf], format: Format, view: &View, options: &Options) -> Result<Breaches> {
    output::check(format, &options.sharing)?;
    let assumptions = assumptions(&options.corrections)?;
    let standard_input = [PathBuf::from(STANDARD_INPUT)];
    let paths = if inputs.is_empty() { &standard_input[..] } else { inputs };
    let input = input::read(paths, &options.corrections.attach)?;
    let report = answer(&input, view, &assumptions)?;
    check_sources(&options.corrections, &[&report])?;
    match format {
        Format::Csv => output::print_events(&input, &report, view.jvm.is_some())?,
        _ => output::print(&report, format, &options.sharing)?,
    }
    if format == Format::Text && matches!(input, Input::Evidence { .. }) {
        output::suggest_flags(&report, view.jvm.is_some());
    }
    // The process is about to end, and freeing each event first would only delay that.
    std::mem::forget(input);
    Ok(judge(&options.gates, &report))
}

/// Prints the report after the change, with the comparison in it. Gates judge that report.
fn compare(sides: &Compare, format: Format) -> Result<Breaches> {
    let Compare { before_input, after_input, options, .. } = sides;
    output::check(format, &options.sharing)?;
    let assumptions = assumptions(&options.corrections)?;
    let [before_view, after_view] = sides.views();
    ensure!(
        after_input.is_some() || before_view != after_view,
        "Name a second input, or tell the sides apart with --before and --after."
    );
    let read = |path: &PathBuf| input::read(slice::from_ref(path), &options.corrections.attach);
    let mut input = read(before_input)?;
    let before = answer(&input, &before_view, &assumptions)?;
    if let Some(path) = after_input.as_ref().filter(|path| *path != before_input) {
        input = read(path)?;
    }
    let after = answer(&input, &after_view, &assumptions)?;
    check_sources(&options.corrections, &[&before, &after])?;
    let after = pausetrail_analyze::with_comparison(&before, after);
    match after.comparison.as_ref().filter(|_| format == Format::Text) {
        Some(comparison) => {
            terminal::print(&share::comparison_to_text(comparison, terminal::width()))?
        }
        None => output::print(&after, format, &options.sharing)?,
    }
    Ok(judge(&options.gates, &after))
}

fn judge(gates: &Gates, report: &Report) -> Breaches {
    let fail_on = gates.fail_on.map(|level| match level {
        FailOn::Warning => Severity::Warning,
        FailOn::Critical => Severity::Critical,
    });
    let gate = Gate { fail_on, max_pause: gates.max_pause, max_overhead: gates.max_overhead };
    gate.judge(report).iter().map(ToString::to_string).collect()
}

fn explain(text: &str, format: Format) -> Result<()> {
    let Some(explanation) = explain_term(text).or_else(|| explain_line(text)) else {
        bail!(
            "There is no explanation of \"{text}\". Try a finding (heap-exhaustion), a cause \
             (System.gc()), an OutOfMemoryError message (Java heap space) or a whole log line."
        );
    };
    ensure!(format == Format::Text, "An explanation is printed only as text.");
    terminal::print(&share::explanation_to_text(&explanation, terminal::width()))
}

fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "pausetrail", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}
