//! Runs the page's measurements, which are in tests/browser/bench.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

use super::Row;
use crate::shell::{Run, step};
use crate::site::{self, Profile};
use crate::tools;

pub fn measure(works: &[String], log: &Path, settings: Vec<(&str, OsString)>) -> Result<Vec<Row>> {
    site::dist(Profile::default())?;
    let browser = tools::browser()?;
    let scratch = TempDir::with_prefix("pausetrail-bench-")?;
    step("Measuring the page");
    let tags: Vec<_> = works.iter().map(|work| format!("@{work}")).collect();
    let mut playwright = browser.command("npx")?;
    playwright.args(["playwright", "test", "--config", "bench", "--grep", &tags.join("|")]);
    playwright
        .envs(settings)
        .env("BENCH_LOG", log)
        .env("BENCH_FOLDER", scratch.path())
        .run_aside()?;
    let rows = fs::read_to_string(scratch.path().join("rows.jsonl"))?;
    rows.lines().map(|row| Ok(serde_json::from_str(row)?)).collect()
}
