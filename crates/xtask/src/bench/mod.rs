//! The benchmark: measures each target, and prints a Markdown table of the figures.

mod command;
mod heap;
mod logs;
mod page;
mod scaling;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Deserialize;

use crate::product::Product;
use crate::shell::name_of;

#[derive(Args)]
pub struct Options {
    /// GC logs, plain or .xz. The page reads the first [default: the bench logs]
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Measure only these, separated by commas
    #[arg(long, value_enum, value_name = "WORK", value_delimiter = ',')]
    only: Vec<Work>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    /// The command on each log and on blank lines, against grep
    Command,
    /// Ten times the events, JVMs, files, chain length and requests
    Scaling,
    /// The command on a 100 MB flight recording
    Recording,
    /// The command on a 1 GiB heap dump against hprof-analyzer, and on ten times the objects
    Heap,
    /// The page on that dump, against the command
    HeapPage,
    /// The page on a 4 GiB heap dump
    LargeHeap,
    /// The page on the first log, against only streaming it
    Page,
    /// A zoom on the first log
    Zoom,
    /// The page on the first log, stretched to 1 GiB
    Gigabyte,
    /// Pastes of 1,000 lines and of 20 MB
    Paste,
    /// The first load over a slow line
    Load,
}

/// One figure, which meets its target when it is no more than `limit`.
#[derive(Deserialize)]
struct Row {
    work: String,
    value: f64,
    limit: f64,
    unit: String,
    detail: String,
}

impl Row {
    fn new(work: String, value: f64, limit: f64, unit: &str, detail: String) -> Self {
        Self { work, value, limit, unit: unit.to_owned(), detail }
    }

    fn is_met(&self) -> bool {
        self.value <= self.limit
    }
}

pub fn run(options: Options) -> Result<ExitCode> {
    let chosen = if options.only.is_empty() { Work::value_variants() } else { &options.only };
    let logs = || logs::gather(&options.logs);
    let mut rows = Vec::new();
    let mut in_the_page = Vec::new();
    let mut settings = Vec::new();
    for &work in chosen {
        match work {
            Work::Command => rows.extend(command::against_grep(&release()?, &logs()?)?),
            Work::Scaling => rows.extend(scaling::tenfold(&release()?)?),
            Work::Recording => rows.extend(command::large_recording(&release()?)?),
            Work::Heap => rows.extend(heap::measure(&release()?)?),
            Work::HeapPage | Work::LargeHeap => {
                settings.extend(heap::settings(&release()?, work == Work::LargeHeap)?);
                in_the_page.push(name_of(&work));
            }
            _ => in_the_page.push(name_of(&work)),
        }
    }
    if !in_the_page.is_empty() {
        rows.extend(page::measure(&in_the_page, &logs()?[0].path, settings)?);
    }
    print_table(&rows);
    Ok(if rows.iter().all(Row::is_met) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn release() -> Result<Product> {
    Product::build("release")
}

fn print_table(rows: &[Row]) {
    println!("| Work | Measured | Target | Detail |\n|---|--:|--:|---|");
    for row @ Row { work, value, limit, unit, detail } in rows {
        let decimals = usize::from(*value < 20.0);
        let missed = if row.is_met() { "" } else { " **missed**" };
        println!("| {work} | {value:.decimals$} {unit}{missed} | {limit} {unit} | {detail} |");
    }
}
