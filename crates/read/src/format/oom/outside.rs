//! Failures that Java code never sees: the system refuses the JVM memory, or kills it.

use pausetrail_model::{Oom, OomKind, Place};

use super::message::bytes_after;
use crate::cursor::{self, Cursor};

const COMMIT_FAILED: &str = "INFO: os::commit_memory(";
const NO_ROOM_TO_START: &str = "Could not reserve enough space for ";
const CRASHES: [&str; 5] = [
    "There is insufficient memory for the Java Runtime",
    "Native memory allocation (",
    "Out of Memory Error (",
    NO_ROOM_TO_START,
    COMMIT_FAILED,
];

const KERNEL_KILLS: [&str; 2] = ["Killed process ", "Kill process "];
const YARN_KILL: &str = "Container [pid=";
const CONTAINER_KILL: &str = "OOMKilled";
/// What precedes the victim's process id in the kernel's summary and in a Kubernetes event.
const JAVA_VICTIMS: [&str; 2] = ["task=java,pid=", "victim process: java, pid: "];
/// What systemd, Amazon ECS and Spark on YARN say of a kill, without naming the process.
const SUPERVISORS: [&str; 4] = [
    "A process of this unit has been killed by the OOM killer",
    "Failed with result 'oom-kill'",
    "Container killed due to memory usage",
    "Container killed by YARN for exceeding",
];

/// The kernel names a process by its executable.
const JVM_PROCESSES: [&[u8]; 2] = [b"java", b"jsvc"];

pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let crash = CRASHES.iter().find_map(|start| cursor::find(raw, start));
    let with_its_hash = |at: usize| {
        let before = raw[..at].trim_ascii_end();
        before.strip_suffix(b"#").map_or(at, <[u8]>::len)
    };
    let commit_warning = |at: usize| {
        let speaker = ["OpenJDK ", "Java HotSpot"].iter().find_map(|it| cursor::find(raw, it));
        speaker.map_or(at, |speaker| speaker.min(at))
    };
    crash.map(with_its_hash).map(commit_warning).or_else(|| locate_kill(raw))
}

fn locate_kill(raw: &[u8]) -> Option<usize> {
    let mut starts =
        KERNEL_KILLS.iter().chain(&[YARN_KILL]).chain(&JAVA_VICTIMS).chain(&SUPERVISORS);
    let by_name = starts.find_map(|start| cursor::find(raw, start));
    by_name
        .filter(|&at| kill(&raw[at..], Place::default()).is_some() && !names_other_unit(&raw[..at]))
        .or_else(|| status(raw))
}

/// Whether the text ends with the name of a systemd unit that holds no JVM.
fn names_other_unit(text: &[u8]) -> bool {
    const OTHERS: &str = "apache2 clickhouse gunicorn httpd mariadb memcached mongo mysql nginx \
        node php postgres python redis session- user.slice user@";
    let unit = text.strip_suffix(b": ").and_then(|it| it.rsplit(|&byte| byte == b' ').next());
    let unit = unit.filter(|it| {
        it.ends_with(b".service") || it.ends_with(b".scope") || it.ends_with(b".slice")
    });
    unit.is_some_and(|unit| OTHERS.split(' ').any(|it| unit.starts_with(it.as_bytes())))
}

/// Where a container's status starts, if it is `OOMKilled`: a row of `kubectl get pods`, a
/// `reason` in YAML or JSON, or the field of `docker inspect`.
fn status(raw: &[u8]) -> Option<usize> {
    let at = cursor::find(raw, CONTAINER_KILL)?;
    let before = raw[..at].strip_suffix(b"\"").unwrap_or(&raw[..at]).trim_ascii_end();
    let after = &raw[at + CONTAINER_KILL.len()..];
    let ends_with_ready_count = matches!(before, [.., b'0'..=b'9', b'/', b'0'..=b'9']);
    // On a line of its own, `Reason:` is read with the rest of the pod's description.
    let is_reason = [&b"reason:"[..], b"\"reason\":"].iter().any(|key| before.ends_with(key))
        || (before.ends_with(b"Reason:") && before.trim_ascii_start() != b"Reason:");
    let is_flag = after.starts_with(b"\": true") || after.starts_with(b"\":true");
    (ends_with_ready_count || is_reason || is_flag).then_some(0)
}

/// Reads a line from where [`locate`] found it to start.
pub(super) fn read(text: &[u8], place: Place) -> Option<Oom> {
    crash(text, place).or_else(|| kill(text, place)).or_else(|| {
        status(text)?;
        Some(Oom::killed(CONTAINER_KILL.into(), place))
    })
}

fn crash(text: &[u8], place: Place) -> Option<Oom> {
    let (start, at) = CRASHES.iter().find_map(|it| Some((*it, cursor::find(text, it)?)))?;
    let text = &text[at..];
    let mut oom = Oom::new(OomKind::NativeCrash, place);
    oom.fatal = start != COMMIT_FAILED;
    oom.pid = Cursor::after(text, "pid=").and_then(|mut pid| pid.int());
    oom.message = Some(cursor::name(text));
    oom.requested = match start {
        NO_ROOM_TO_START => Cursor::new(&text[start.len()..]).size(),
        COMMIT_FAILED => bytes_after(text, &[", "]),
        _ => bytes_after(text, &["to map ", "to allocate ", "to protect "]),
    };
    Some(oom)
}

fn kill(text: &[u8], place: Place) -> Option<Oom> {
    let mut line = Cursor::new(text);
    if line.eat_any(&SUPERVISORS) {
        return Some(Oom::killed(cursor::name(text), place));
    }
    let (pid, limit) = if line.eat_any(&JAVA_VICTIMS) {
        (line.int()?, None)
    } else if line.eat_any(&KERNEL_KILLS) {
        let pid = line.int()?;
        let name = line.skip_past("(")?.until(")")?;
        JVM_PROCESSES.contains(&name).then_some(())?;
        (pid, line.skip_past("anon-rss:").and_then(Cursor::size))
    } else {
        let pid = line.expect(YARN_KILL)?.int()?;
        line.skip_past(" beyond ")?.skip_past("memory limit")?;
        (pid, line.skip_past("Current usage: ").and_then(Cursor::size))
    };
    Some(Oom { pid: Some(pid), limit, ..Oom::killed(cursor::name(text), place) })
}
