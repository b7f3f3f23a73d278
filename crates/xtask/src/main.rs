//! The project's chores: `cargo xtask --help` lists them.

mod bench;
mod lab;
mod product;
mod shell;
mod single_file;
mod site;
mod tools;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::shell::{Run, cargo, step};
use crate::site::Profile;

/// Builds, serves, tests and measures Pausetrail. Each task installs what it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the page, serve it on loopback and rebuild it when its source changes
    Serve {
        #[command(flatten)]
        profile: Profile,
        /// The port to listen on [default: 8080, or a free one if that is taken]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Write the site to dist/, with the whole application as dist/pausetrail.html
    Dist {
        #[command(flatten)]
        profile: Profile,
    },
    /// Run every test, the browser tests included
    Test {
        #[command(flatten)]
        profile: Profile,
    },
    /// Run real JVMs that misbehave on purpose, and check what Pausetrail says of them
    Lab(lab::Options),
    /// Measure speed, memory and size against their targets
    Bench(bench::Options),
    /// Install what the other tasks need, and print a PATH that has it
    Setup,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Serve { profile, port } => site::serve(profile, port)?,
        Task::Dist { profile } => site::dist(profile)?,
        Task::Test { profile } => test(profile)?,
        Task::Lab(options) => return lab::run(options),
        Task::Bench(options) => return bench::run(options),
        Task::Setup => {
            tools::browser()?;
            println!("{}", tools::build_path()?.display());
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn test(profile: Profile) -> Result<()> {
    step("Running the Rust tests");
    cargo().args(["test", "--workspace"]).run()?;
    site::dist(profile)?;
    let browser = tools::browser()?;
    step("Running the browser tests");
    browser.command("npm")?.arg("test").run()
}
