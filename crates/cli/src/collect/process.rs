//! What Linux shows of a process in `/proc`. Reading it needs no answer from the JVM.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use pausetrail_model::Bytes;

const SIGQUIT: u64 = 1 << 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Owner {
    pub user: u32,
    pub group: u32,
}

pub(super) struct Process {
    pub pid: u32,
    folder: PathBuf,
}

impl Process {
    /// `None` on a system without `/proc`.
    pub fn find(pid: u32) -> Result<Option<Self>> {
        if !Self::own().folder.join("status").exists() {
            return Ok(None);
        }
        let process = Self::at(pid);
        let Some(leader) = process.field("Tgid") else {
            bail!("There is no process {pid}. `pausetrail collect` lists the JVMs.");
        };
        ensure!(leader == pid.to_string(), "{pid} is a thread. Its process is {leader}.");
        // Attaching sends SIGQUIT, which ends most other programs.
        ensure!(
            process.is_jvm() != Some(false),
            "Process {pid} ({}) is not a JVM. `pausetrail collect` lists the JVMs.",
            process.name()
        );
        Ok(Some(process))
    }

    /// The JVMs, those of other users being known only by their name.
    pub fn all_jvms() -> Vec<Self> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_jvm = |it: &Self| it.is_jvm().unwrap_or_else(|| it.name() == "java");
        pids.map(Self::at).filter(is_jvm).collect()
    }

    pub fn at(pid: u32) -> Self {
        Self { pid, folder: Path::new("/proc").join(pid.to_string()) }
    }

    fn own() -> Self {
        Self { pid: std::process::id(), folder: "/proc/self".into() }
    }

    pub fn read(&self, file: &str) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.folder.join(file))?).into_owned())
    }

    fn field(&self, name: &str) -> Option<String> {
        let status = self.read("status").ok()?;
        let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        value.map(|value| value.trim().to_owned())
    }

    pub fn name(&self) -> String {
        self.field("Name").unwrap_or_default()
    }

    pub fn arguments(&self) -> Vec<String> {
        self.read("cmdline").unwrap_or_default().split('\0').map(str::to_owned).collect()
    }

    /// `None` if we may not look.
    fn is_jvm(&self) -> Option<bool> {
        Some(self.read("maps").ok()?.contains("/libjvm.so"))
    }

    pub fn resident(&self) -> Option<Bytes> {
        kibibytes(&self.field("VmRSS")?)
    }

    pub fn owner(&self) -> Option<Owner> {
        let effective = |name| self.field(name)?.split_whitespace().nth(1)?.parse().ok();
        Some(Owner { user: effective("Uid")?, group: effective("Gid")? })
    }

    /// Its owner, unless that is the user who runs this command.
    pub fn other_owner(&self) -> Option<Owner> {
        let us = Self::own().owner()?;
        self.owner().filter(|owner| owner.user != us.user)
    }

    pub fn owner_name(&self) -> String {
        let user = self.owner().map_or_else(String::new, |owner| owner.user.to_string());
        let users = fs::read_to_string("/etc/passwd").unwrap_or_default();
        let entry = users.lines().find(|line| line.split(':').nth(2) == Some(&user));
        entry.and_then(|line| line.split(':').next()).map_or(format!("#{user}"), str::to_owned)
    }

    /// Why jcmd must not be pointed at it, as a sentence.
    pub fn obstacle(&self) -> Option<String> {
        let pid = self.pid;
        let is_root = Self::own().owner().is_some_and(|us| us.user == 0);
        if self.other_owner().is_some() && !is_root {
            let owner = self.owner_name();
            return Some(format!(
                "Process {pid} belongs to {owner}, and answers only that user or root. Run `sudo \
                 pausetrail collect {pid}`."
            ));
        }
        if self.is_jvm().is_none() {
            return Some(format!(
                "Process {pid} may not be inspected by this user. Run the command as root, or \
                 inside the container."
            ));
        }
        if self.field("State").is_some_and(|state| state.starts_with(['T', 't'])) {
            return Some(format!(
                "Process {pid} is stopped by a signal or a debugger, so it cannot answer. `kill \
                 -CONT {pid}` lets it go on."
            ));
        }
        let caught = self.field("SigCgt").and_then(|mask| u64::from_str_radix(&mask, 16).ok());
        let socket = self.path(Path::new(&format!("/tmp/.java_pid{}", self.inner_pid())));
        (caught.is_some_and(|mask| mask & SIGQUIT == 0) && !socket.exists()).then(|| {
            format!(
                "Process {pid} does not handle SIGQUIT, so attaching could end it. It is still \
                 starting, or runs with -Xrs."
            )
        })
    }

    /// Its id inside its container.
    pub fn inner_pid(&self) -> u32 {
        let ids = self.field("NSpid").unwrap_or_default();
        ids.split_whitespace().last().and_then(|id| id.parse().ok()).unwrap_or(self.pid)
    }

    /// Whether a path means the same to it as to us.
    pub fn shares_our_files(&self) -> bool {
        let mounts = |process: &Self| fs::read_link(process.folder.join("ns/mnt")).ok();
        mounts(self) == mounts(&Self::own())
    }

    /// Our way to what the process calls `path`.
    pub fn path(&self, path: &Path) -> PathBuf {
        match path.strip_prefix("/") {
            Ok(_) if self.shares_our_files() => path.to_owned(),
            Ok(below_root) => self.folder.join("root").join(below_root),
            Err(_) => self.folder.join("cwd").join(path),
        }
    }

    pub fn executable(&self) -> Option<PathBuf> {
        fs::read_link(self.folder.join("exe")).ok()
    }

    pub fn descriptor(&self, number: u8) -> PathBuf {
        self.folder.join("fd").join(number.to_string())
    }

    /// Whether the files in a folder of its are kept in memory.
    pub fn is_in_memory(&self, folder: &Path) -> bool {
        let mounts = self.read("mounts").unwrap_or_default();
        let mounts = mounts.lines().filter_map(|line| {
            let mut words = line.split(' ').skip(1);
            words.next().zip(words.next()).filter(|(point, _)| folder.starts_with(point))
        });
        let innermost = mounts.max_by_key(|(point, _)| point.len());
        innermost.is_some_and(|(_, kind)| matches!(kind, "tmpfs" | "ramfs"))
    }

    /// The anonymous memory at these addresses that is resident or swapped out.
    pub fn touched(&self, addresses: &Range<u64>) -> Option<Bytes> {
        let mappings = BufReader::new(File::open(self.folder.join("smaps")).ok()?);
        Some(touched(mappings.lines().map_while(Result::ok), addresses))
    }
}

fn touched(smaps: impl Iterator<Item = String>, addresses: &Range<u64>) -> Bytes {
    let (mut total, mut overlap) = (0, 0);
    for line in smaps {
        let Some((first, rest)) = line.split_once(' ') else { continue };
        if let Some(mapping) = address_range(first) {
            // Mappings are listed by address, and the kernel walks each only as it is read.
            if mapping.start >= addresses.end {
                break;
            }
            let start = mapping.start.max(addresses.start);
            overlap = mapping.end.min(addresses.end).saturating_sub(start);
        } else if matches!(first, "Anonymous:" | "Swap:") {
            total += kibibytes(rest).unwrap_or_default().0.min(overlap);
        }
    }
    Bytes(total)
}

fn address_range(word: &str) -> Option<Range<u64>> {
    let (start, end) = word.split_once('-')?;
    Some(u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?)
}

fn kibibytes(value: &str) -> Option<Bytes> {
    let number: u64 = value.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(Bytes(number.saturating_mul(1024)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pages_of_mappings_in_the_range_count_as_touched() {
        let smaps = "00400000-00800000 rw-p 00000000 00:00 0\nAnonymous:  4096 kB\n\
            fc000000-fe000000 rw-p 00000000 00:00 0\nRss:  9000 kB\nAnonymous:  8192 kB\n\
            Swap:  1024 kB\nfe000000-100000000 ---p 00000000 00:00 0\nAnonymous:  0 kB\n\
            100000000-100400000 rw-p 00000000 00:00 0\nAnonymous:  4096 kB";
        let heap = 0xfc00_0000..0x1_0000_0000;
        assert_eq!(touched(smaps.lines().map(str::to_owned), &heap), Bytes::from_mib(9));
    }
}
