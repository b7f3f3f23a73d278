//! Kills for memory, as the kernel and each platform report them. Java code never sees these.

use pausetrail_model::{Bytes, Framework, Killer, Name, Oom, Place};

use crate::cursor::{self, Cursor};

const CGROUP_KILL: &str = "Memory cgroup out of memory: ";
const HOST_KILL: &str = "Out of memory: ";
const KERNEL_KILLS: [&str; 2] = ["Killed process ", "Kill process "];
const KERNEL_SUMMARY: &str = "oom-kill:constraint=";
/// What precedes the victim's process id in the kernel's summary and in a Kubernetes event.
const JAVA_VICTIMS: [&str; 2] = ["task=java,pid=", "victim process: java, pid: "];
const YARN_KILL: &str = "Container [pid=";
const LONGEST_YARN_REPORT: usize = 1_000;
const CONTAINER_KILL: &str = "OOMKilled";

/// What platforms say of a kill, without naming the process.
const PLATFORMS: [(&str, Killer); 8] = [
    ("A process of this unit has been killed by the OOM killer", Killer::Systemd),
    ("Failed with result 'oom-kill'", Killer::Systemd),
    ("Container killed due to memory usage", Killer::Ecs),
    ("Container killed by YARN for exceeding", Killer::Yarn),
    ("The node was low on resource: memory", Killer::Eviction),
    ("Exit status 137 (out of memory)", Killer::CloudFoundry),
    ("Exited with status 137 (out of memory)", Killer::CloudFoundry),
    ("Error R15 (Memory quota vastly exceeded)", Killer::Heroku),
];

/// The lines of the kernel's report that come before the victim's name.
const PREAMBLE: [&str; 4] = [
    "invoked oom-killer",
    "as a result of limit of ",
    "Memory cgroup stats for ",
    "memory: usage ",
];
const CGROUP_OWNERS: [(&str, Killer); 4] = [
    ("kubepods", Killer::Kubernetes),
    ("/ecs", Killer::Ecs),
    ("docker", Killer::Docker),
    (".service", Killer::Systemd),
];

/// The kernel names a process by its executable.
const JVM_PROCESSES: [&[u8]; 2] = [b"java", b"jsvc"];

pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    let platforms = PLATFORMS.map(|(words, _)| words.split('\'').next().unwrap_or(words));
    let own = [YARN_KILL, CONTAINER_KILL].into_iter().chain(KERNEL_KILLS).chain(JAVA_VICTIMS);
    own.chain(PREAMBLE).chain(platforms)
}

pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    let platforms = PLATFORMS.map(|(words, _)| words);
    let mut starts =
        (KERNEL_KILLS.iter().chain(&[YARN_KILL]).chain(&JAVA_VICTIMS)).chain(&platforms);
    let Some(at) = starts.find_map(|start| cursor::find(raw, start)) else {
        return status(raw).then_some(0);
    };
    // These say who killed it, or whom.
    let lead_ins = [CGROUP_KILL, HOST_KILL, KERNEL_SUMMARY, "executor "];
    let lead_in = lead_ins.iter().filter_map(|words| cursor::find(&raw[..at], words)).min();
    let start = lead_in.unwrap_or(at);
    let is_ours = Kills::default().read(&raw[start..], Place::default()).is_some();
    (is_ours && !names_other_unit(&raw[..at])).then_some(start)
}

/// What the kernel has said so far of the kill that it is about to report.
#[derive(Default)]
pub(super) struct Kills {
    killer: Option<Killer>,
    limit: Option<Bytes>,
    /// YARN's last report, with the number of its last line. Its figures may follow.
    yarn: Option<(Vec<u8>, u32)>,
}

impl Kills {
    /// Takes a line that reports no kill itself, and answers whether it leads up to one.
    pub fn note(&mut self, text: &[u8]) -> bool {
        let [invoked, limited, listed, usage] = PREAMBLE.map(|words| Cursor::after(text, words));
        if invoked.is_some() {
            *self = Self::default();
        } else if let Some(cgroup) = limited.or(listed) {
            self.killer = Some(owner(cgroup.rest()));
        } else if let Some(limit) = usage.and_then(|mut it| it.skip_past(", limit ")?.size()) {
            (self.killer, self.limit) = (self.killer.or(Some(Killer::Cgroup)), Some(limit));
        } else {
            return false;
        }
        true
    }

    /// The whole of YARN's report, if this line has the figures of the one above it.
    pub fn continue_yarn(&mut self, text: &[u8], place: Place) -> Option<Oom> {
        let (above, line) = self.yarn.take()?;
        let has_figures = cursor::contains_any(text, &["Current usage:", "memory used"]);
        let goes_on = has_figures && place.line_number().checked_sub(line) == Some(1);
        let is_short = above.len() < LONGEST_YARN_REPORT;
        (goes_on && is_short).then(|| self.read(&[&above, text].join(&b' '), place))?
    }

    /// Reads a line from where [`locate`] found it to start.
    pub fn read(&mut self, text: &[u8], place: Place) -> Option<Oom> {
        let mut oom = Oom::killed(cursor::name(text), None, place);
        let after_any = |words: &[&str]| words.iter().find_map(|it| Cursor::after(text, it));
        if let Some(mut line) = after_any(&KERNEL_KILLS) {
            oom.pid = line.int();
            JVM_PROCESSES.contains(&line.skip_past("(")?.until(")")?).then_some(())?;
            oom.used = line.skip_past("anon-rss:").and_then(Cursor::size);
            self.name_kernel(text, &mut oom);
        } else if let Some(mut line) = after_any(&JAVA_VICTIMS) {
            oom.pid = Some(line.int()?);
            self.name_kernel(text, &mut oom);
        } else if let Some(mut line) = after_any(&[YARN_KILL]) {
            oom.pid = Some(line.int()?);
            line.skip_past(" beyond ")?;
            cursor::contains(line.rest(), "memory limit").then(|| yarn(line, &mut oom))?;
        } else if let Some(&(words, killer)) =
            PLATFORMS.iter().find(|(words, _)| cursor::contains(text, words))
        {
            oom.killer = Some(killer);
            platform(killer, text, Cursor::after(text, words)?, &mut oom);
        } else {
            let is_docker = cursor::contains(text, "OOMKilled\":");
            let killer = if is_docker { Killer::Docker } else { Killer::Kubernetes };
            return status(text).then(|| Oom::killed(CONTAINER_KILL.into(), Some(killer), place));
        }
        if matches!(oom.killer, Some(Killer::Yarn | Killer::YarnVirtual)) {
            self.yarn = Some((text.to_vec(), place.line_number()));
        }
        Some(oom)
    }

    fn name_kernel(&mut self, text: &[u8], oom: &mut Oom) {
        let has = |words| cursor::contains(text, words);
        if has("CONSTRAINT_MEMCG") {
            self.killer = Some(owner(text));
        } else if has(CGROUP_KILL) {
            self.killer = self.killer.filter(|&it| it != Killer::Host).or(Some(Killer::Cgroup));
        } else if has(HOST_KILL) || has("global_oom") {
            (self.killer, self.limit) = (Some(Killer::Host), None);
        } else if has("victim process") {
            self.killer = self.killer.or(Some(Killer::Kubernetes));
        }
        (oom.killer, oom.limit) = (self.killer, self.limit);
    }
}

fn owner(cgroup: &[u8]) -> Killer {
    let known = CGROUP_OWNERS.iter().find(|(name, _)| cursor::contains(cgroup, name));
    known.map_or(Killer::Cgroup, |&(_, killer)| killer)
}

fn platform(killer: Killer, line: &[u8], mut rest: Cursor<'_>, oom: &mut Oom) {
    match killer {
        Killer::Yarn => {
            (oom.framework, oom.victim) = (Some(Framework::Spark), executor(line));
            yarn(rest, oom);
        }
        // `Container shop was using 3318204Ki, which exceeds its request of 1Gi`, once for each.
        Killer::Eviction => {
            while let Some(used) = rest.skip_past(" was using ").and_then(Cursor::size) {
                let mut request = rest;
                request.eat_any(&[", which exceeds its request of ", ", request is "]);
                if Some(used) > oom.used {
                    (oom.used, oom.limit) = (Some(used), request.size());
                }
            }
        }
        _ => {}
    }
}

/// `the 'VIRTUAL' memory limit. Current usage: 236 MB of 1 GB physical memory used; 2.5 GB of
/// 2.1 GB virtual memory used`, or Spark's shorter form.
fn yarn(text: Cursor<'_>, oom: &mut Oom) {
    let limit = { text }.until("limit").unwrap_or_default().to_ascii_lowercase();
    let says = |words| cursor::contains(text.rest(), words);
    let is_virtual =
        cursor::contains(&limit, "virtual") || (says("virtual memory used") && !says("physical"));
    oom.killer = Some(if is_virtual { Killer::YarnVirtual } else { Killer::Yarn });
    let figures = { text }.until(" physical memory used").and_then(|before| {
        let figures = before.rsplit(|&byte| byte == b':').next()?;
        let mut figures = Cursor::new(figures);
        figures.skip_past("limits.");
        Some((figures.skip_spaces().size()?, figures.expect(" of ")?.size()?))
    });
    (oom.used, oom.limit) = figures.unzip();
}

fn executor(text: &[u8]) -> Option<Name> {
    let id = Cursor::after(text, "executor ")?.take_while(|byte| byte.is_ascii_digit());
    (!id.is_empty()).then(|| cursor::name(id))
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

/// Whether the line gives a container's status as `OOMKilled`: a row of `kubectl get pods`, a
/// `reason` in YAML or JSON, or the field of `docker inspect`.
fn status(raw: &[u8]) -> bool {
    let Some(at) = cursor::find(raw, CONTAINER_KILL) else { return false };
    let before = raw[..at].strip_suffix(b"\"").unwrap_or(&raw[..at]).trim_ascii_end();
    let after = &raw[at + CONTAINER_KILL.len()..];
    let ends_with_ready_count = matches!(before, [.., b'0'..=b'9', b'/', b'0'..=b'9']);
    // On a line of its own, `Reason:` is read with the rest of the pod's description.
    let is_reason = [&b"reason:"[..], b"\"reason\":"].iter().any(|key| before.ends_with(key))
        || (before.ends_with(b"Reason:") && before.trim_ascii_start() != b"Reason:");
    let is_flag = after.starts_with(b"\": true") || after.starts_with(b"\":true");
    ends_with_ready_count || is_reason || is_flag
}
