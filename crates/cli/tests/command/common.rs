//! Runs the built command in a scratch folder that holds a few sample logs.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples");
        for (name, sample) in [
            ("oom.log", "17-g1-oom-ladder.log"),
            ("healthy.log", "21-g1-healthy.log"),
            ("restarted.log", "17-g1-two-starts.log"),
            ("loop.log", "17-parallel-counted-loop-safepoint.log"),
            ("loop-fixed.log", "17-parallel-counted-loop-fixed-safepoint.log"),
            ("trace.txt", "17-g1-oom-ladder-stdout.txt"),
        ] {
            fs::copy(samples.join(sample), scratch.path(name)).unwrap();
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pausetrail"));
        command.args(line.split(' ').filter(|word| !word.is_empty())).current_dir(&self.0);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.pipe("", line)
    }

    pub fn pipe(&self, input: &str, line: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { code: output.status.code().unwrap(), out, err }
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("--format json {line}")).json()
    }
}

impl Outcome {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.succeeds()).unwrap()
    }

    #[track_caller]
    pub fn succeeds(&self) -> &str {
        assert_eq!(self.code, 0, "{}", self.err);
        &self.out
    }

    #[track_caller]
    pub fn exits(&self, code: i32, cause: &str) {
        assert_eq!(self.code, code, "{}", self.err);
        assert!(self.err.contains(cause), "{}", self.err);
        assert!(code != 2 || self.out.is_empty(), "{}", self.out);
    }
}
