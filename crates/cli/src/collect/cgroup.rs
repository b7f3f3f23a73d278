//! The limits and counters of a process's control groups, version 1 or 2.

use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub(super) enum Resource {
    Memory,
    Cpu,
}

struct Controller {
    /// Its name in `/proc/PID/cgroup`. Version 2 has one tree for all, without a name.
    name: &'static str,
    /// The first holds the limit.
    files: &'static [&'static str],
}

const MEMORY: [Controller; 2] = [
    Controller { name: "", files: &["memory.max", "memory.stat"] },
    Controller { name: "memory", files: &["memory.limit_in_bytes", "memory.stat"] },
];
const CPU: [Controller; 2] = [
    Controller { name: "", files: &["cpu.max", "cpu.stat"] },
    Controller { name: "cpu", files: &["cpu.cfs_quota_us", "cpu.cfs_period_us", "cpu.stat"] },
];

/// The files as `tail -n +1` prints them, of the nearest group that sets a limit. `membership` is
/// the text of `/proc/PID/cgroup`.
pub(super) fn figures(resource: Resource, membership: &str, mount: &Path) -> String {
    let mut text = String::new();
    let controllers = match resource {
        Resource::Memory => &MEMORY,
        Resource::Cpu => &CPU,
    };
    for controller in controllers {
        let groups = groups(controller, membership, mount);
        let limited = groups.iter().find(|group| has_limit(&group.join(controller.files[0])));
        // Without a quota, the counters still show that nothing is throttled.
        let unlimited = groups.first().filter(|_| matches!(resource, Resource::Cpu));
        let Some(group) = limited.or(unlimited) else { continue };
        for file in controller.files {
            if let Ok(content) = fs::read_to_string(group.join(file)) {
                text += &format!("==> {file} <==\n{content}\n");
            }
        }
    }
    text
}

/// The process's own group and those above it. A container sees its own at the top of the tree.
fn groups(controller: &Controller, membership: &str, mount: &Path) -> Vec<PathBuf> {
    let path = membership.lines().find_map(|line| {
        let (names, path) = line.split_once(':')?.1.split_once(':')?;
        names.split(',').any(|name| name == controller.name).then_some(path)
    });
    let groups =
        path.into_iter().flat_map(|path| Path::new(path.trim_start_matches('/')).ancestors());
    let groups = groups.map(|group| mount.join(controller.name).join(group));
    groups.filter(|group| group.join(controller.files[0]).exists()).collect()
}

/// No limit is spelled `max`, `-1`, or as nearly 2^63.
fn has_limit(file: &Path) -> bool {
    let limit = fs::read_to_string(file).unwrap_or_default();
    let number = limit.split_whitespace().next().and_then(|word| word.parse::<u64>().ok());
    number.is_some_and(|number| number < 1 << 62)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures_in(files: &[(&str, &str)], membership: &str) -> String {
        let mount = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        [Resource::Memory, Resource::Cpu].map(|it| figures(it, membership, mount.path())).concat()
    }

    #[test]
    fn the_group_that_sets_the_limit_is_read() {
        let files = [
            ("pod/app/memory.max", "max\n"),
            ("pod/app/memory.stat", "anon 1\n"),
            ("pod/memory.max", "4096\n"),
            ("pod/memory.stat", "anon 2\n"),
        ];
        assert_eq!(
            figures_in(&files, "0::/pod/app\n"),
            "==> memory.max <==\n4096\n\n==> memory.stat <==\nanon 2\n\n"
        );
    }

    #[test]
    fn a_version_1_container_finds_its_group_at_the_top() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("cpu/cpu.cfs_quota_us", "50000\n"),
        ];
        assert_eq!(
            figures_in(&files, "4:memory:/docker/ab\n3:cpu,cpuacct:/docker/ab\n0::/\n"),
            "==> cpu.cfs_quota_us <==\n50000\n\n"
        );
    }
}
