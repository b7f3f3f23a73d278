//! A child process that cannot outlive its time limit or its owner.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::shell::spell;

/// Far more than any run needs, so that only a hang reaches it.
const TIME_LIMIT: Duration = Duration::from_secs(240);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// What `Lab.awaitObserver` prints.
const PROMPT: &str = "Press Enter to go on";

pub struct Process {
    child: Child,
    command: String,
    output: PathBuf,
    deadline: Instant,
    prompts_answered: usize,
}

impl Process {
    /// Starts the command in a folder, with all that it prints going to a file there.
    pub fn start(command: &mut Command, folder: &Path, output: &str) -> Result<Self> {
        let output = folder.join(output);
        let file = File::create(&output)?;
        command.current_dir(folder).stdin(Stdio::piped()).stdout(file.try_clone()?).stderr(file);
        let child =
            command.spawn().with_context(|| format!("cannot start `{}`", spell(command)))?;
        let deadline = Instant::now() + TIME_LIMIT;
        Ok(Self { child, command: spell(command), output, deadline, prompts_answered: 0 })
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    /// Waits for the program to stand still, lets `observe` look at it, and sends it on.
    pub fn while_still<T>(&mut self, observe: impl FnOnce() -> Result<T>) -> Result<T> {
        while self.printed()?.matches(PROMPT).count() == self.prompts_answered {
            let running = self.child.try_wait()?.is_none();
            ensure!(running, "`{}` ended early: {}", self.command, self.printed()?);
            self.wait_a_moment()?;
        }
        let observed = observe()?;
        self.prompts_answered += 1;
        self.child.stdin.as_ref().context("the program takes no input")?.write_all(b"\n")?;
        Ok(observed)
    }

    /// Waits for the end, and returns whether it was a success with what was printed.
    pub fn outcome(&mut self) -> Result<(bool, String)> {
        loop {
            match self.child.try_wait()? {
                Some(status) => return Ok((status.success(), self.printed()?)),
                None => self.wait_a_moment()?,
            }
        }
    }

    /// Like `outcome`, for a program that must succeed.
    pub fn finish(mut self) -> Result<String> {
        let (succeeded, printed) = self.outcome()?;
        ensure!(succeeded, "`{}` failed: {printed}", self.command);
        Ok(printed)
    }

    fn printed(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(&self.output)?).into_owned())
    }

    fn wait_a_moment(&self) -> Result<()> {
        let in_time = Instant::now() < self.deadline;
        ensure!(in_time, "`{}` ran for over {} s", self.command, TIME_LIMIT.as_secs());
        thread::sleep(POLL_INTERVAL);
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either call fails only where the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
