//! Finds the tools that build and test the page, and installs those that are missing.
//!
//! A tool on `PATH` is used when its version is right. Otherwise it goes into the user's cache,
//! in a folder named for its version, and nothing that the user installed is replaced.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::shell::{Run, cache, cargo, root, step};

const TRUNK_VERSION: &str = "0.21.14";
const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// The Rust to take from conda-forge where rustup cannot add the wasm target.
const CONDA_RUST_VERSION: &str = "1.96.0";
const CHROMIUM_NAMES: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/// A `PATH` with Trunk, wasm-bindgen and a Rust that compiles to WebAssembly.
pub fn build_path() -> Result<OsString> {
    let installed = [wasm_rust()?, trunk()?, wasm_bindgen()?].into_iter().flatten();
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(installed.chain(env::split_paths(&inherited)))?)
}

/// The folder of a Rust with the wasm target, unless the one on `PATH` has or can get it.
fn wasm_rust() -> Result<Option<PathBuf>> {
    let mut library = Command::new("rustc");
    library.args(["--print", "target-libdir", "--target", WASM_TARGET]);
    if Path::new(&library.read()?).is_dir() {
        return Ok(None);
    }
    step(format_args!("Adding the {WASM_TARGET} target"));
    let Err(refusal) = Command::new("rustup").args(["target", "add", WASM_TARGET]).run_aside()
    else {
        return Ok(None);
    };
    find_or_install("rustc", CONDA_RUST_VERSION, |prefix| {
        let packages = ["rust".to_owned(), format!("rust-std-{WASM_TARGET}")];
        from_conda(prefix, &packages.map(|name| format!("{name}={CONDA_RUST_VERSION}")))
    })
    .map(Some)
    .map_err(|_| refusal.context(format!("this Rust needs the {WASM_TARGET} target")))
}

fn trunk() -> Result<Option<PathBuf>> {
    unless_on_path("trunk", TRUNK_VERSION, |prefix| {
        from_conda(prefix, &[format!("trunk={TRUNK_VERSION}")])
            .or_else(|_| from_crates(prefix, &["trunk", "--version", TRUNK_VERSION, "--locked"]))
    })
}

/// The command must be of exactly the version of the library in `Cargo.lock`.
fn wasm_bindgen() -> Result<Option<PathBuf>> {
    let package = cargo().args(["pkgid", "wasm-bindgen"]).read()?;
    let (_, version) = package.rsplit_once('@').context("Cargo.lock has no wasm-bindgen")?;
    unless_on_path("wasm-bindgen", version, |prefix| {
        from_crates(prefix, &["wasm-bindgen-cli", "--version", version, "--bin", "wasm-bindgen"])
    })
}

fn unless_on_path(
    program: &str,
    version: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<Option<PathBuf>> {
    if has_version(Path::new(program), version) {
        return Ok(None);
    }
    find_or_install(program, version, install).map(Some)
}

/// The folder in the cache that holds the program, once `install` has filled its prefix.
fn find_or_install(
    program: &str,
    version: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let prefix = cache()?.join(format!("{program}-{version}"));
    let folder = prefix.join("bin");
    if !has_version(&folder.join(program), version) {
        step(format_args!("Installing {program} {version} into {}", prefix.display()));
        install(&prefix)?;
    }
    Ok(folder)
}

fn has_version(program: &Path, version: &str) -> bool {
    let stated = Command::new(program).arg("--version").read();
    stated.is_ok_and(|stated| stated.split_whitespace().any(|word| word == version))
}

/// Prebuilt packages, for those who have micromamba.
fn from_conda(prefix: &Path, packages: &[String]) -> Result<()> {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
    micromamba.arg(prefix).args(packages).run_aside()
}

fn from_crates(prefix: &Path, package: &[&str]) -> Result<()> {
    step("Compiling it, once. This takes a few minutes");
    // Unoptimised, these tools build in a fifth of the time and still run in seconds.
    let mut install = cargo();
    install.args(["install", "--debug", "--config", "profile.dev.debug=false", "--root"]);
    install.arg(prefix).args(package).run_aside()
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
        None => chromium_on_path().or_else(|_| debian_chromium()).or_else(|_| own_chromium())?,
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
    // Ubuntu's package of this name is only a pointer to a snap.
    let system = std::fs::read_to_string("/etc/os-release")?;
    ensure!(system.lines().any(|line| line == "ID=debian"), "this is not Debian");
    ensure!(Command::new("id").arg("-u").read()? == "0", "only root can install a package");
    step("Installing Debian's Chromium");
    Command::new("apt-get").args(["update", "-qq"]).run_aside()?;
    let mut install = Command::new("apt-get");
    install.env("DEBIAN_FRONTEND", "noninteractive");
    install.args(["install", "-qq", "--yes", "chromium"]).run_aside()?;
    chromium_on_path()
}

/// The build that the pinned Playwright downloads for itself.
fn own_chromium() -> Result<PathBuf> {
    let location = "require('@playwright/test').chromium.executablePath()";
    let chromium = PathBuf::from(node_command("node")?.args(["--print", location]).read()?);
    if !chromium.is_file() {
        step("Downloading Playwright's Chromium");
        node_command("npx")?
            .args(["playwright", "install", "--no-shell", "chromium"])
            .run_aside()
            .context("no Chromium: install one, and put it on PATH or name it in CHROMIUM")?;
    }
    Ok(chromium)
}
