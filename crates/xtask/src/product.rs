//! The `pausetrail` command, run as its users run it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use pausetrail_report::Report;
use serde_json::Value;

use crate::shell::{Run, cargo, step};

pub struct Product {
    binary: PathBuf,
}

impl Product {
    pub fn build(profile: &str) -> Result<Self> {
        step("Building the pausetrail command");
        let mut build = cargo();
        build.args(["build", "--package", "pausetrail", "--profile", profile]);
        build.args(["--message-format", "json-render-diagnostics"]).stderr(Stdio::inherit());
        let executable = |line: &str| {
            Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?))
        };
        let binary =
            build.read()?.lines().find_map(executable).context("cargo built no command")?;
        Ok(Self { binary })
    }

    pub fn folder(&self) -> &Path {
        self.binary.parent().unwrap_or(&self.binary)
    }

    /// The command that prints a JSON report, still without its inputs.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(["--format", "json"]);
        command
    }

    pub fn report(&self, folder: &Path, files: &[&str]) -> Result<Report> {
        let json = self.command().current_dir(folder).args(files).read()?;
        serde_json::from_str(&json).context("the command's JSON is not a report")
    }
}
