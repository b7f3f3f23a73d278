//! Finding a JDK, and the flags that differ between its releases.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use anyhow::{Context, Result, anyhow};

#[derive(Clone, PartialEq)]
pub struct Jdk {
    bin: PathBuf,
    /// The feature release, such as 17.
    pub release: u8,
}

impl Jdk {
    /// The JDK in `JAVA_HOME`, or else the one on `PATH`.
    pub fn find() -> Result<Self> {
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::at(Path::new(&home)).context("JAVA_HOME is wrong");
        }
        let javac = which::which("javac");
        Self::of(&javac.map_err(|_| anyhow!("no JDK: set JAVA_HOME, or put javac on PATH"))?)
    }

    pub fn at(home: &Path) -> Result<Self> {
        let javac = which::which(home.join("bin/javac"));
        Self::of(&javac.map_err(|_| anyhow!("no JDK in {}: it has no bin/javac", home.display()))?)
    }

    fn of(javac: &Path) -> Result<Self> {
        let output = Command::new(javac).arg("-version").output()?;
        // JDK 8 answers on standard error.
        let answer = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let release = release_in(&answer)
            .with_context(|| format!("no JDK: {} says {:?}", javac.display(), answer.trim()))?;
        Ok(Self { bin: javac.canonicalize()?.with_file_name(""), release })
    }

    pub fn bin(&self) -> &Path {
        &self.bin
    }

    /// One of the JDK's programs, untouched by the user's own JVM options.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.bin.join(name));
        for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"] {
            command.env_remove(variable);
        }
        command
    }

    /// The flags for JDK 8, or those for the releases with unified logging.
    pub fn either<'a>(&self, on_8: &'a str, later: &'a str) -> &'a str {
        if self.release <= 8 { on_8 } else { later }
    }

    /// Flags that write collections and safepoints to gc.log.
    pub fn log_flags(&self) -> &'static str {
        self.either(
            "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps \
             -XX:+PrintGCApplicationStoppedTime",
            "-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags",
        )
    }
}

impl fmt::Display for Jdk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JDK {}", self.release)
    }
}

fn release_in(answer: &str) -> Option<u8> {
    let version = answer.lines().find_map(|line| line.strip_prefix("javac "))?;
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::release_in;

    #[test]
    fn the_release_is_read_from_each_style_of_version() {
        assert_eq!(release_in("javac 1.8.0_472\n"), Some(8));
        assert_eq!(release_in("javac 11.0.30\n"), Some(11));
        assert_eq!(release_in("Picked up JAVA_TOOL_OPTIONS: -Xmx1g\njavac 25-ea\n"), Some(25));
        assert_eq!(release_in("Unable to locate a Java Runtime.\n"), None);
    }
}
