//! The figures on memory in a crash report's section on the system.

use pausetrail_model::{Bytes, HostMemory};

use crate::cursor::Cursor;

const MAPPING_LIMIT: &str = "/proc/sys/vm/max_map_count";
/// cgroup v1 has no word for no limit, and gives a size like this.
const NO_LIMIT: Bytes = Bytes(1 << 60);

#[derive(Default)]
pub(super) struct Host {
    pub memory: HostMemory,
    /// Before JDK 17, the value of a kernel setting stands on the line after its name.
    mapping_limit_follows: bool,
}

impl Host {
    /// Takes a line without its indent, and answers whether it gave a figure.
    pub fn read(&mut self, text: &[u8], is_windows: bool) -> bool {
        let (memory, mut line) = (&mut self.memory, Cursor::new(text));
        if std::mem::take(&mut self.mapping_limit_follows) {
            memory.mapping_limit = { line }.integer();
        }
        let Some(key) = line.until(":") else { return false };
        let size = { *line.skip_spaces() }.size();
        match key {
            b"MemTotal" => memory.total = size,
            b"MemAvailable" => memory.available = size,
            b"Total number of mappings" => memory.mappings = line.integer(),
            b"memory_limit_in_bytes" | b"memory_limit" => {
                let limit = size.or_else(|| line.integer().map(Bytes));
                memory.container_limit = limit.filter(|&limit| limit < NO_LIMIT);
            }
            b"rlimit" | b"rlimit (soft/hard)" => {
                memory.address_space_limit = line.skip_past(" AS ").and_then(Cursor::size);
            }
            b"Memory" if line.skip_past(" physical ").is_some() => {
                memory.total = memory.total.or(line.size());
                // What Linux calls free leaves out caches that it would give up.
                if is_windows {
                    memory.available = line.skip_past("(").and_then(Cursor::size);
                }
            }
            _ if key.starts_with(MAPPING_LIMIT.as_bytes()) => {
                memory.mapping_limit = line.integer();
                self.mapping_limit_follows = memory.mapping_limit.is_none();
            }
            _ => return false,
        }
        true
    }
}
