//! Heap dumps are only found here. They take two passes and code that few people need, so the
//! caller opens each again and reads it elsewhere.

use std::cell::Cell;
use std::io::{Read, Seek};

use pausetrail_model::{Bytes, Jvm};

use super::kind::Kind;
use super::{Content, Contents, unpack, unpack_stream};
use crate::limits::{Budget, Limits};

/// No heap is as large. It only ends the unpacking of something that is no dump after all.
const LARGEST_DUMP: Bytes = Bytes::from_gib(1024);

/// Whether a file with this start is a heap dump as it stands, with nothing to unpack.
pub fn is_heap_dump(head: &[u8]) -> bool {
    Kind::of(head) == Kind::HeapDump
}

/// Whether a file with this start may have to be opened again, for a heap dump in it.
pub fn may_hold_heap_dump(mut head: &[u8]) -> bool {
    let mut probe = DumpProbe(Cell::new(false));
    unpack_stream("", &mut head, &Budget::default(), &mut probe);
    probe.0.get()
}

/// Notes a dump, or an archive with members.
struct DumpProbe(Cell<bool>);

impl Contents for DumpProbe {
    fn file(&mut self, _name: &str, content: Content<'_>) {
        self.0.set(matches!(content, Content::HeapDump(_)));
    }

    fn wants(&self, _name: &str) -> bool {
        self.0.set(true);
        false
    }
}

/// Gives `read` the bytes of a dump that [`crate::Reader::take_heap_dumps`] named. `name` is what
/// `input` was called when it was read. Damage to an archive ends the bytes early.
pub fn open_heap_dump<T>(
    name: &str,
    mut input: impl Read + Seek,
    dump_name: &str,
    read: impl FnOnce(&mut dyn Read) -> T,
) -> Option<T> {
    let (mut read, mut outcome) = (Some(read), None);
    let mut take = |dump: &mut dyn Read| outcome = read.take().map(|read| read(dump));
    let mut search = Search { dump_name, take: Some(&mut take) };
    let budget = Budget::with(Limits { text: LARGEST_DUMP, ..Limits::default() });
    unpack(name, &mut input, &budget, &mut search);
    outcome
}

/// What a dump's name tells of its JVM, which by default writes `java_pid1234.hprof`.
pub(crate) fn named_jvm(dump_name: &str) -> Jvm {
    let file = dump_name.rsplit(['/', '\\']).next().unwrap_or(dump_name);
    let pid = file.strip_prefix("java_pid").and_then(|rest| rest.split('.').next()?.parse().ok());
    Jvm { pid, ..Jvm::default() }
}

type Take<'a> = &'a mut dyn FnMut(&mut dyn Read);

struct Search<'a> {
    dump_name: &'a str,
    take: Option<Take<'a>>,
}

impl Contents for Search<'_> {
    fn file(&mut self, name: &str, content: Content<'_>) {
        if let Content::HeapDump(dump) = content
            && let Some(take) = self.take.take_if(|_| name == self.dump_name)
        {
            take(dump);
        }
    }

    fn wants(&self, name: &str) -> bool {
        self.take.is_some() && super::leads_to(name, self.dump_name)
    }

    fn is_done(&self) -> bool {
        self.take.is_none()
    }
}
