//! Building and serving the page, through Trunk.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;

use crate::shell::{Run, root, step};
use crate::{single_file, tools};

const USUAL_PORT: u16 = 8080;
pub const SINGLE_FILE: &str = "pausetrail.html";

#[derive(Args, Clone, Copy, Default)]
pub struct Profile {
    /// Leave the page unoptimised: quick to build, but large and slow
    #[arg(long)]
    dev: bool,
}

pub fn folder() -> PathBuf {
    root().join("dist")
}

pub fn dist(profile: Profile) -> Result<()> {
    trunk("build", profile)?.run_aside()?;
    let path = folder().join(SINGLE_FILE);
    let page = single_file::bundle(&folder())?;
    fs::write(&path, page).with_context(|| format!("cannot write {}", path.display()))?;
    step(format_args!("The site is in {}, and all of it in {SINGLE_FILE}", folder().display()));
    Ok(())
}

pub fn serve(profile: Profile, port: Option<u16>) -> Result<()> {
    let port = free_port(port)?;
    let mut trunk = trunk("serve", profile)?;
    trunk.args(["--address", "127.0.0.1", "--port", &port.to_string()]);
    // The page's Content-Security-Policy forbids the script and socket that reloading needs.
    trunk.args(["--no-autoreload", "--no-spa", "--disable-address-lookup"]);
    // Trunk empties the folder that it serves, and dist/ may hold a finished site.
    trunk.arg("--dist").arg(root().join("target/serve"));
    hand_over(trunk)
}

fn trunk(task: &str, profile: Profile) -> Result<Command> {
    let mut trunk = Command::new("trunk");
    trunk.env("PATH", tools::build_path()?).current_dir(root());
    // Trunk refuses the customary NO_COLOR=1.
    trunk.env_remove("NO_COLOR").args([task, "--skip-version-check"]);
    trunk.arg(format!("--release={}", !profile.dev));
    step("Building the page. The first build takes a few minutes");
    Ok(trunk)
}

/// Tried before the build, so that a port in use is not found out minutes later.
fn free_port(wanted: Option<u16>) -> Result<u16> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match wanted {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on loopback")?,
    };
    Ok(listener.local_addr()?.port())
}

/// Becomes the server, so that whoever stops this process stops it too.
#[cfg(unix)]
fn hand_over(mut server: Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(&mut server)).context("cannot start Trunk")
}

#[cfg(not(unix))]
fn hand_over(mut server: Command) -> Result<()> {
    server.run()
}
