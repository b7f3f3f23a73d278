//! Compiles the Java programs, and runs each in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::jdk::Jdk;
use super::process::Process;
use crate::shell::root;

pub struct Workshop {
    pub(super) jdk: Jdk,
    /// Holds the classes, and the runs unless they are kept.
    scratch: TempDir,
    runs: PathBuf,
}

/// One start of one program, and the folder for its evidence.
pub struct Run {
    pub name: String,
    pub folder: PathBuf,
    jdk: Jdk,
    classes: PathBuf,
}

impl Workshop {
    pub fn open(keep: Option<&Path>) -> Result<Self> {
        let jdk = Jdk::find()?;
        let scratch = TempDir::with_prefix("pausetrail-lab-")?;
        if let Some(folder) = keep {
            let failure = || format!("cannot keep the logs in {}", folder.display());
            fs::create_dir_all(folder).with_context(failure)?;
            // A JVM adds to the logs that it finds, and these may be someone's own.
            ensure!(folder.read_dir()?.next().is_none(), "{}: it is not empty", failure());
        }
        let mut javac = jdk.tool("javac");
        // The same classes run on every JDK.
        javac.args(["-d", "."]).args(jdk.either("", "--release 8").split_whitespace());
        for source in root().join("tests/lab").read_dir()? {
            javac.args(
                Some(source?.path()).filter(|path| path.extension() == Some("java".as_ref())),
            );
        }
        Process::start(&mut javac, scratch.path(), "javac.txt")?.finish()?;
        let runs = keep.unwrap_or(scratch.path()).to_owned();
        Ok(Self { jdk, scratch, runs })
    }

    pub(super) fn classes(&self) -> &Path {
        self.scratch.path()
    }

    pub fn prepare(&self, name: &str) -> Result<Run> {
        self.prepare_on(&self.jdk, name)
    }

    pub(super) fn prepare_on(&self, jdk: &Jdk, name: &str) -> Result<Run> {
        let folder = self.runs.join(name);
        fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Run {
            name: name.to_owned(),
            folder,
            jdk: jdk.clone(),
            classes: self.classes().to_owned(),
        })
    }

    /// Runs a program to its end.
    pub(super) fn run(&self, name: &str, arguments: &str) -> Result<Run> {
        let run = self.prepare(name)?;
        run.start(arguments)?.finish()?;
        Ok(run)
    }

    /// Dumps a heap of one of the shapes of `Hoard.java`.
    pub fn dump_heap(&self, shape: &str, count: u64, file: &Path) -> Result<()> {
        let mut java = self.jdk.tool("java");
        java.args(["-XX:+UseG1GC", "-Xmx5g", "-cp", ".", "Hoard", shape, &count.to_string()]);
        Process::start(java.arg(file), self.scratch.path(), "hoard.txt")?.finish().map(drop)
    }

    /// A flight recording of at least this size, with an event for each small TLAB.
    pub fn record_allocations(&self, bytes: u64) -> Result<PathBuf> {
        ensure!(self.jdk.release >= 17, "a large recording needs JDK 17 or later");
        let arguments = format!(
            "-XX:+UseG1GC -Xmx256m -XX:TLABSize=4k -XX:-ResizeTLAB \
             -XX:FlightRecorderOptions=repository=chunks \
             -XX:StartFlightRecording=settings=profile,filename=recording.jfr,\
             jdk.ObjectAllocationInNewTLAB#enabled=true,jdk.ObjectAllocationOutsideTLAB#enabled=true \
             Allocate chunks {bytes}"
        );
        Ok(self.run("allocations", &arguments)?.folder.join("recording.jfr"))
    }
}

impl Run {
    /// Starts a JVM that writes gc.log and stdout.txt. The arguments are its flags, a class and
    /// the class's own arguments, separated by spaces.
    pub(super) fn start(&self, arguments: &str) -> Result<Process> {
        let mut java = self.jdk.tool("java");
        java.arg("-cp").arg(&self.classes).args(self.jdk.log_flags().split_whitespace());
        Process::start(java.args(arguments.split_whitespace()), &self.folder, "stdout.txt")
    }

    /// Runs one of the JDK's tools, and returns what it printed into the file.
    pub(super) fn tool(&self, name: &str, arguments: &[&str], file: &str) -> Result<String> {
        Process::start(self.jdk.tool(name).args(arguments), &self.folder, file)?.finish()
    }

    pub(super) fn read(&self, file: &str) -> Result<String> {
        let text = fs::read_to_string(self.folder.join(file));
        text.with_context(|| format!("{} left no {file}", self.name))
    }
}
