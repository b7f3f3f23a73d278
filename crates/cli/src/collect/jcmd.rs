//! Finds the JDK's `jcmd`, and runs it with a time limit.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use pausetrail_model::Nanos;

use super::process::{Owner, Process};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// jcmd is a JVM too. With the application's options it would overwrite the application's logs.
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

pub(super) struct Jcmd {
    pub program: PathBuf,
    /// Root does not run a program that another user's process pointed it to with its own rights.
    run_as: Option<Owner>,
}

pub(super) enum Failure {
    Silent(Duration),
    /// The last words of a jcmd that could not start or attach.
    Failed(String),
    /// The JVM answered that it does not know the command, or cannot do it.
    Declined(String),
}

impl Jcmd {
    pub fn find(named: Option<&Path>, process: Option<&Process>) -> Option<Self> {
        let ours =
            |program: &Path| Some(Self { program: which::which(program).ok()?, run_as: None });
        if let Some(program) = named {
            return ours(program);
        }
        let installed = || {
            let in_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/jcmd"));
            in_home.and_then(|program| ours(&program)).or_else(|| ours(Path::new("jcmd")))
        };
        match process {
            Some(process) if process.shares_our_files() => Self::beside(process).or_else(installed),
            _ => installed().or_else(|| Self::beside(process?)),
        }
    }

    /// That of the JDK which the process runs. JDK 8 keeps `java` in `jre/bin` too.
    fn beside(process: &Process) -> Option<Self> {
        let java = process.executable()?;
        let homes = java.ancestors().skip(2).take(2);
        let program = homes.map(|home| home.join("bin/jcmd")).find(|it| it.is_file())?;
        Some(Self { program, run_as: process.other_owner() })
    }

    /// The main class or jar of each JVM that announces itself, without its arguments.
    pub fn list(&self, limit: Duration) -> Result<Vec<(u32, String)>, Failure> {
        let listing = self.run(&["-l"], limit)?;
        let jvms = listing.lines().filter(|line| !line.contains("sun.tools.jcmd.JCmd"));
        let jvms = jvms.filter_map(|line| {
            let mut words = line.split_whitespace();
            Some((words.next()?.parse().ok()?, words.next().unwrap_or_default().to_owned()))
        });
        Ok(jvms.collect())
    }

    /// What the JVM answers, from the line with its pid on.
    pub fn ask(&self, pid: u32, command: &[&str], limit: Duration) -> Result<String, Failure> {
        let answer = self.run(&[&[pid.to_string().as_str()], command].concat(), limit);
        let first = match &answer {
            Ok(answer) => answer.lines().nth(1).unwrap_or_default(),
            // JDK 8 passes on the JVM's exception as a failure of its own.
            Err(Failure::Failed(cause)) => cause,
            Err(_) => "",
        };
        match first.starts_with("java.lang.") || first.ends_with("is not enabled") {
            true => Err(Failure::Declined(first.to_owned())),
            false => answer,
        }
    }

    fn run(&self, arguments: &[&str], limit: Duration) -> Result<String, Failure> {
        // Files, unlike pipes, cannot fill up and keep the JVM waiting.
        let (mut out, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = Command::new(&self.program);
        command.args(arguments).stdin(Stdio::null());
        command.stdout(out.try_clone()?).stderr(errors.try_clone()?);
        OPTION_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        #[cfg(unix)]
        if let Some(Owner { user, group }) = self.run_as {
            use std::os::unix::process::CommandExt;
            command.uid(user).gid(group).env_clear().current_dir("/");
        }
        let mut child = command.spawn()?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed() > limit {
                child.kill()?;
                child.wait()?;
                return Err(Failure::Silent(limit));
            }
            thread::sleep(POLL_INTERVAL);
        };
        let (out, errors) = (text_of(&mut out)?, text_of(&mut errors)?);
        if status.success() {
            return Ok(out);
        }
        let mut lines = errors.lines().chain(out.lines().skip(1));
        let cause = lines.find(|line| !line.trim().is_empty()).map(str::to_owned);
        Err(Failure::Failed(cause.unwrap_or_else(|| status.to_string())))
    }
}

fn text_of(file: &mut (impl Read + Seek)) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Silent(limit) => write!(
                f,
                "The JVM did not answer in {}. It may be in a long pause, or starved of CPU or \
                 memory.",
                Nanos::from_secs_f64(limit.as_secs_f64())
            ),
            Self::Failed(cause) if cause.contains("AttachNotSupported") => write!(
                f,
                "The JVM did not answer. It may be in a long pause, or run with \
                 -XX:+DisableAttachMechanism. jcmd said: {cause}"
            ),
            Self::Failed(cause) => write!(f, "jcmd failed: {cause}"),
            Self::Declined(answer) => write!(f, "The JVM declined: {answer}"),
        }
    }
}
