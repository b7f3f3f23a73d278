//! Finds the GC and safepoint logs that a JVM is writing, and copies them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

/// How a line of a stream that holds other things too shows that it is wanted.
const TAGS: [&str; 2] = ["][gc", "][safepoint"];
/// A log that has been still for this long is unlikely to be in the middle of a pause.
const QUIET: Duration = Duration::from_millis(100);

/// A place that the JVM was told to log collections or safepoints to.
#[derive(Debug, PartialEq)]
pub(super) struct Output {
    pub target: Target,
    /// Other things are written there too, such as the JVM's arguments, and must be left out.
    pub is_shared: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Target {
    /// May hold `%p` for the pid and `%t` for the start time.
    File(PathBuf),
    Descriptor(u8),
}

impl Output {
    /// Reads `-Xloggc:gc.log`, `-Xlog:gc*:file=gc.log:time` or `-verbose:gc`.
    pub fn of_argument(argument: &str) -> Option<Self> {
        if let Some(file) = argument.strip_prefix("-Xloggc:") {
            return Self::new("gc", file);
        }
        if argument == "-verbose:gc" {
            return Self::new("gc", "stdout");
        }
        let setting = argument.strip_prefix("-Xlog:")?;
        let (selection, rest) = setting.split_once(':').unwrap_or((setting, ""));
        let target = match rest.split('"').nth(1) {
            Some(quoted) => quoted,
            None => rest.split(':').next()?,
        };
        Self::new(selection, target)
    }

    /// Reads `#2: file=gc.log all=off,gc*=info uptime,level,tags` from `VM.log list`.
    pub fn of_listing(line: &str) -> Option<Self> {
        let (_, rest) = line.trim_start().strip_prefix('#')?.split_once(": ")?;
        let (target, rest) = rest.split_once(" all=")?;
        Self::new(&format!("all={}", rest.split(' ').next()?), target)
    }

    fn new(selection: &str, target: &str) -> Option<Self> {
        let is_quiet =
            |it: &&str| ["=off", "=warning", "=error"].iter().any(|end| it.ends_with(end));
        let selected: Vec<&str> = selection.split(',').filter(|it| !is_quiet(it)).collect();
        let has_tag = |selector: &str, wanted: &[&str]| {
            selector.split(['+', '*', '=']).any(|tag| wanted.contains(&tag))
        };
        selected.iter().any(|it| has_tag(it, &["gc", "safepoint", "all"])).then_some(())?;
        let target = match target.trim_start_matches("file=").trim_matches('"') {
            "" | "stdout" | "/dev/stdout" | "#0" => Target::Descriptor(1),
            "stderr" | "/dev/stderr" | "#1" => Target::Descriptor(2),
            file => Target::File(file.into()),
        };
        let is_shared = matches!(target, Target::Descriptor(_))
            || !selected.iter().all(|it| has_tag(it, &["gc", "safepoint", "age", "heap", "ergo"]));
        Some(Self { target, is_shared })
    }
}

/// The files of one output, newest first. Without the JVM's start time, those of earlier JVMs
/// cannot be told from its own, so only the newest is taken.
pub(super) fn files(pattern: &Path, pid: u32, started: Option<SystemTime>) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let folder = pattern.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<(SystemTime, PathBuf)> = entries
        .filter(|entry| is_named_by(&name, pid, &entry.file_name().to_string_lossy()))
        .filter(|entry| entry.path().is_file())
        .filter_map(|entry| Some((fs::metadata(entry.path()).ok()?.modified().ok()?, entry.path())))
        .collect();
    found.sort_by(|a, b| b.cmp(a));
    match started {
        Some(started) => found.retain(|(modified, _)| *modified >= started),
        None => found.truncate(1),
    }
    found.into_iter().map(|(_, path)| path).collect()
}

/// Whether the pattern gives this name, as it is or after rotation: `gc.log.3`, `gc.log.0.current`.
fn is_named_by(pattern: &str, pid: u32, name: &str) -> bool {
    let Some((literal, after)) = pattern.split_once('%') else {
        let ending = name.strip_prefix(pattern).map(|it| it.trim_end_matches(".current"));
        return ending.is_some_and(|it| it.bytes().all(|byte| matches!(byte, b'.' | b'0'..=b'9')));
    };
    let Some(name) = name.strip_prefix(literal) else { return false };
    let rest_is_named =
        |pattern, name: Option<&str>| name.is_some_and(|it| is_named_by(pattern, pid, it));
    if let Some(after) = after.strip_prefix('p') {
        // JDK 8 writes `pid` before the number.
        rest_is_named(after, name.trim_start_matches("pid").strip_prefix(&pid.to_string()))
    } else if let Some(after) = after.strip_prefix('t') {
        rest_is_named(after, name.get("2026-03-11_09-14-05".len()..))
    } else if let Some(after) = after.strip_prefix("hn") {
        (1..=name.len()).any(|length| rest_is_named(after, name.get(length..)))
    } else {
        rest_is_named(after, name.strip_prefix('%'))
    }
}

/// The end of a log, from a line's start up to where the JVM last stopped writing.
pub(super) struct Tail {
    lines: BufReader<io::Take<File>>,
    pub length: u64,
}

impl Tail {
    pub fn open(path: &Path, most: u64) -> io::Result<Self> {
        let mut file = File::open(path)?;
        for _ in 0..10 {
            if !file.metadata()?.modified()?.elapsed().is_ok_and(|age| age < QUIET) {
                break;
            }
            thread::sleep(QUIET / 2);
        }
        let end = file.metadata()?.len();
        let length = end.min(most);
        file.seek(SeekFrom::Start(end - length))?;
        let mut lines = BufReader::new(file.take(length));
        if length < end {
            lines.skip_until(b'\n')?;
        }
        Ok(Self { lines, length })
    }

    /// Copies whole lines, and of a shared log only those with the tags of GC and safepoints.
    pub fn copy(mut self, is_shared: bool, out: &mut dyn Write) -> io::Result<()> {
        let mut line = Vec::new();
        while self.lines.read_until(b'\n', &mut line)? > 0 {
            if line.ends_with(b"\n") && (!is_shared || is_tagged(&line)) {
                out.write_all(&line)?;
            }
            line.clear();
        }
        Ok(())
    }
}

fn is_tagged(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let decorators = line.split("] ").next().unwrap_or_default();
    line.starts_with('[') && TAGS.iter().any(|tag| decorators.contains(tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, is_shared: bool) -> Option<Output> {
        Some(Output { target: Target::File(name.into()), is_shared })
    }

    #[test]
    fn arguments_name_the_logs_of_collections_and_no_others() {
        let stdout = || Some(Output { target: Target::Descriptor(1), is_shared: true });
        for (argument, output) in [
            ("-Xloggc:/var/log/gc.log", file("/var/log/gc.log", false)),
            ("-Xlog:gc*,safepoint:file=gc.log:time:filecount=5", file("gc.log", false)),
            (r#"-Xlog:gc*:file="C:\logs\gc.log":time"#, file(r"C:\logs\gc.log", false)),
            ("-Xlog:gc,arguments:gc.log", file("gc.log", true)),
            ("-Xlog:all=info:all.log", file("all.log", true)),
            ("-Xlog:gc*", stdout()),
            ("-Xloggc:/dev/stdout", stdout()),
            ("-Xlog:class+load:classes.log", None),
            ("-Xlog:all=warning:stderr", None),
        ] {
            assert_eq!(Output::of_argument(argument), output, "{argument}");
        }
    }

    #[test]
    fn the_listing_names_a_log_whose_path_has_spaces() {
        let line = " #2: file=my logs/gc.log all=off,gc*=info uptime,level,tags filecount=5";
        assert_eq!(Output::of_listing(line), file("my logs/gc.log", false));
        assert_eq!(Output::of_listing(" #0: stdout all=warning uptime,level,tags"), None);
    }

    #[test]
    fn a_pattern_names_the_files_of_this_pid_with_their_rotations() {
        for (pattern, name, is_named) in [
            ("gc.log", "gc.log.3", true),
            ("gc.log", "gc.log.0.current", true),
            ("gc.log", "gc.log.bak", false),
            ("gc-%p.log", "gc-pid47.log", true),
            ("gc-%p.log", "gc-471.log", false),
            ("gc-%t.log", "gc-2026-03-11_09-14-05.log.0", true),
            ("%hn-gc.log", "app-1-gc.log", true),
        ] {
            assert_eq!(is_named_by(pattern, 47, name), is_named, "{name}");
        }
    }
}
