//! Finds the tools that build and test the page, and installs those that are missing.
//!
//! A tool on `PATH` is used when its version is right. Otherwise it goes into the user's cache,
//! in a folder named for its version, and nothing that the user installed is replaced.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use crate::shell::{Run, cache, cargo, root, step};

const TRUNK_VERSION: &str = "0.21.14";
const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CHROMIUM_NAMES: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/// A `PATH` with Trunk and wasm-bindgen, for a Rust that compiles to WebAssembly.
pub fn build_path() -> Result<OsString> {
    wasm_target()?;
    // The command must be of exactly the version of the library in `Cargo.lock`.
    let package = cargo().args(["pkgid", "wasm-bindgen"]).read()?;
    let (_, version) = package.rsplit_once('@').context("Cargo.lock has no wasm-bindgen")?;
    let installed = [
        program("trunk", TRUNK_VERSION, &["trunk", "--locked"])?,
        program("wasm-bindgen", version, &["wasm-bindgen-cli", "--bin", "wasm-bindgen"])?,
    ];
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(installed.into_iter().flatten().chain(env::split_paths(&inherited)))?)
}

fn wasm_target() -> Result<()> {
    let mut library = Command::new("rustc");
    library.args(["--print", "target-libdir", "--target", WASM_TARGET]);
    if Path::new(&library.read()?).is_dir() {
        return Ok(());
    }
    step(format_args!("Adding the {WASM_TARGET} target"));
    let added = Command::new("rustup").args(["target", "add", WASM_TARGET]).run_aside();
    added.context(format!("install Rust with rustup, or give this Rust the {WASM_TARGET} target"))
}

/// The folder in the cache that holds a program from crates.io, unless `PATH` has that version.
fn program(name: &str, version: &str, package: &[&str]) -> Result<Option<PathBuf>> {
    if has_version(Path::new(name), version) {
        return Ok(None);
    }
    let prefix = cache()?.join(format!("{name}-{version}"));
    let folder = prefix.join("bin");
    if !has_version(&folder.join(name), version) {
        step(format_args!("Compiling {name} {version}, once. This takes a few minutes"));
        // Unoptimised, these tools build in a fifth of the time and still run in seconds.
        let mut install = cargo();
        install.args(["install", "--debug", "--config", "profile.dev.debug=false", "--root"]);
        install.arg(prefix).args(package).args(["--version", version]).run_aside()?;
    }
    Ok(Some(folder))
}

fn has_version(program: &Path, version: &str) -> bool {
    let stated = Command::new(program).arg("--version").read();
    stated.is_ok_and(|stated| stated.split_whitespace().any(|word| word == version))
}

/// A Chromium, and the npm packages that drive it.
pub struct Browser {
    chromium: PathBuf,
}

impl Browser {
    /// A Node.js program to run among the browser tests, with `CHROMIUM` set.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = node_command(program)?;
        command.env("CHROMIUM", &self.chromium);
        Ok(command)
    }
}

pub fn browser() -> Result<Browser> {
    npm_packages()?;
    let chromium = match env::var_os("CHROMIUM").filter(|setting| !setting.is_empty()) {
        Some(setting) => which::which(&setting)
            .map_err(|_| anyhow!("CHROMIUM is {}, which is not a program", setting.display()))?,
        None => chromium_on_path().or_else(|_| debian_chromium())?,
    };
    Ok(Browser { chromium })
}

fn browser_tests() -> PathBuf {
    root().join("tests/browser")
}

fn node_command(program: &str) -> Result<Command> {
    // The search also finds npm.cmd on Windows, which `Command` alone does not.
    let found = which::which(program)
        .map_err(|_| anyhow!("{program} is not on PATH: install Node.js 20 or later"))?;
    let mut command = Command::new(found);
    command.current_dir(browser_tests());
    Ok(command)
}

fn npm_packages() -> Result<()> {
    let changed = |file: &str| browser_tests().join(file).metadata()?.modified();
    let locked = changed("package-lock.json").context("cannot read package-lock.json")?;
    if changed("node_modules/.package-lock.json").is_ok_and(|installed| installed >= locked) {
        return Ok(());
    }
    step("Installing the npm packages of the browser tests");
    node_command("npm")?.args(["ci", "--no-audit", "--no-fund"]).run_aside()
}

fn chromium_on_path() -> Result<PathBuf> {
    CHROMIUM_NAMES.iter().find_map(|name| which::which(name).ok()).context("no Chromium on PATH")
}

fn debian_chromium() -> Result<PathBuf> {
    step("Installing Debian's Chromium");
    let apt = |words: &[&str]| {
        Command::new("apt-get").env("DEBIAN_FRONTEND", "noninteractive").args(words).run_aside()
    };
    apt(&["update", "-qq"])
        .and_then(|()| apt(&["install", "-qq", "--yes", "chromium"]))
        .and_then(|()| chromium_on_path())
        .context("install Chromium or Chrome, and put it on PATH or name it in CHROMIUM")
}
