//! Takes the wrapping off an input: archives, compression, encodings and exports.
//!
//! Everything is told by content, never by name. A read that fails ends its file early and is
//! reported, so whatever came before the damage is still used.

mod deliver;
mod export;
mod heap_dumps;
mod kind;
mod lines;
mod members;
mod stream;
mod zip;

#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use encoding_rs_io::DecodeReaderBytesBuilder;
use lzma_rust2::XzReader;

pub(crate) use self::deliver::Delivery;
pub use self::deliver::TextFeed;
use self::export::Export;
pub(crate) use self::heap_dumps::named_jvm;
pub use self::heap_dumps::{is_heap_dump, may_hold_heap_dump, open_heap_dump};
use self::kind::{Archive, Kind};
pub use self::lines::fetch_lines;
use self::stream::{ReadWith, Seeker, read_head};
use crate::document::Document;
use crate::format::beans::jolokia;
use crate::format::requests;
use crate::limits::{Budget, Limit};

/// How much of a file is looked at to tell what it is, and how much is read at a time.
const CHUNK: usize = 64 << 10;

/// Enough for `xz -9`, whose dictionary is 64 MiB.
const XZ_MEMORY_KIB: u32 = 256 << 10;

pub(crate) trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// What a file turned out to hold.
pub(crate) enum Content<'a> {
    /// UTF-8 as far as the file says. `text` starts with the bytes of `head`.
    Text {
        head: &'a [u8],
        text: &'a mut dyn BufRead,
    },
    /// A binary flight recording.
    Recording(&'a mut dyn Read),
    HeapDump(&'a mut dyn Read),
}

/// Takes the files inside an input.
pub(crate) trait Contents {
    fn file(&mut self, name: &str, content: Content<'_>);

    /// Something is wrong with a file or an archive. It follows the file, if any of it was read.
    fn problem(&mut self, _name: &str, _message: String) {}

    /// As [`Self::problem`], where what could not be read may well be a log.
    fn damaged(&mut self, name: &str, message: String) {
        self.problem(name, message);
    }

    /// Whether a member of an archive is worth unpacking.
    fn wants(&self, _name: &str) -> bool {
        true
    }

    /// Whether the rest of the input can be left unread.
    fn is_done(&self) -> bool {
        false
    }
}

/// Whether the file or archive `name` is the source `wanted`, or holds it.
fn leads_to(name: &str, wanted: &str) -> bool {
    wanted.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a file can go straight to [`crate::Reader::text`]. `head` is its first 64 KiB.
pub fn is_plain_text(head: &[u8]) -> bool {
    let may_have_byte_order_mark = matches!(head.first(), Some(0xEF | 0xFE | 0xFF));
    !may_have_byte_order_mark
        && Kind::of(head) == Kind::Text
        && !kind::is_binary(head)
        && Document::sniff(head).is_none()
        && export_in(head).is_none()
}

fn export_in(head: &[u8]) -> Option<Export> {
    // These have the shape of an export, but their rows hold no log lines.
    Export::recognise(head).filter(|_| !requests::is_table(head) && !jolokia::is_response(head))
}

/// Hands every file inside `input` to `contents`, until the budget is spent.
pub(crate) fn unpack(
    name: &str,
    input: &mut dyn ReadSeek,
    budget: &Budget,
    contents: &mut dyn Contents,
) {
    let mut magic = [0; 4];
    let length = input.seek(SeekFrom::End(0)).and_then(|length| input.rewind().map(|()| length));
    let Ok(length) = length else {
        return unpack_stream(name, input, budget, contents);
    };
    let is_zip =
        input.read_exact(&mut magic).is_ok() && Kind::of(&magic) == Kind::Archive(Archive::Zip);
    if let Err(error) = input.rewind() {
        return contents.damaged(name, unreadable(&error));
    }
    let progress = Progress::new(Some(length), budget);
    let walk = Walk { budget, progress: &progress, depth: 0, compressed: false };
    let mut input = Seeker { inner: input, consumed: &progress.consumed };
    if is_zip {
        Walk { depth: 1, ..walk }.zip(name, &mut input, contents);
    } else {
        walk.file(name, &mut input, contents);
    }
}

/// As [`unpack`], for input that can only be read once.
pub(crate) fn unpack_stream(
    name: &str,
    input: &mut dyn Read,
    budget: &Budget,
    contents: &mut dyn Contents,
) {
    let progress = Progress::new(None, budget);
    Walk { budget, progress: &progress, depth: 0, compressed: false }.file(name, input, contents);
}

/// How far into the outermost input the walk is.
struct Progress {
    length: Option<u64>,
    consumed: Cell<u64>,
    text_before: u64,
}

impl Progress {
    fn new(length: Option<u64>, budget: &Budget) -> Self {
        Self { length, consumed: Cell::new(0), text_before: budget.text_spent() }
    }

    /// Refuses early an input that, at its rate so far, will unpack to well over the limit. The
    /// rate is trusted only after a sixteenth of the limit, as a log may begin with a run of NUL.
    fn forecast(&self, budget: &Budget) -> bool {
        let text = budget.text_spent() - self.text_before;
        match self.length {
            Some(length) if text > budget.limits.text.0 / 16 => {
                let rate = text / self.consumed.get().max(1);
                budget.check(Limit::Text, rate.saturating_mul(length) / 2)
            }
            _ => true,
        }
    }
}

/// One level of the descent into an input.
#[derive(Clone, Copy)]
struct Walk<'a> {
    budget: &'a Budget,
    progress: &'a Progress,
    /// How many archives are around this level. A compressed tar file is one.
    depth: u8,
    /// The level above only compressed this one.
    compressed: bool,
}

impl Walk<'_> {
    fn file(self, name: &str, input: &mut dyn Read, contents: &mut dyn Contents) {
        let mut failure = None;
        let mut input = ReadWith(|buffer: &mut [u8]| {
            while failure.is_none() {
                match input.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => failure = Some(error),
                    read => return read,
                }
            }
            Ok(0)
        });
        let head = read_head(&mut input);
        let kind = Kind::of(&head);
        if !self.count(kind) {
            return;
        }
        let mut whole = head.as_slice().chain(input);
        let mut metered = ReadWith(|buffer: &mut [u8]| {
            let read = whole.read(buffer)?;
            Ok(if self.spend(kind, read) { read } else { 0 })
        });
        match kind {
            Kind::Archive(archive) => self.archive(archive, name, &mut metered, contents),
            Kind::Text => text(name, &mut metered, contents),
            Kind::Recording => contents.file(name, Content::Recording(&mut metered)),
            Kind::HeapDump => contents.file(name, Content::HeapDump(&mut metered)),
            Kind::Unsupported(what) => contents.problem(name, what.to_owned()),
            Kind::FolderMetadata => {}
        }
        match failure {
            Some(error) if self.depth == 0 => contents.damaged(name, unreadable(&error)),
            Some(_) => contents.damaged(name, DAMAGED.to_owned()),
            None => {}
        }
    }

    /// What only wraps a file is not one itself. Answers whether reading may go on.
    fn count(self, kind: Kind) -> bool {
        match kind {
            Kind::Archive(Archive::Tar | Archive::Zip) | Kind::FolderMetadata => {
                self.budget.spend_wrapper()
            }
            Kind::Archive(_) => !self.budget.is_spent(),
            _ => self.budget.spend_file(),
        }
    }

    fn spend(self, kind: Kind, bytes: usize) -> bool {
        match kind {
            Kind::Archive(_) => self.budget.spend_archive(bytes),
            _ => self.budget.spend_text(bytes) && self.progress.forecast(self.budget),
        }
    }

    fn archive(self, kind: Archive, name: &str, input: &mut dyn Read, contents: &mut dyn Contents) {
        let depth = self.depth + u8::from(!(kind == Archive::Tar && self.compressed));
        if !self.budget.check(Limit::ArchiveDepth, depth.into()) {
            return;
        }
        let compressed = !matches!(kind, Archive::Tar | Archive::Zip);
        let inside = Self { depth, compressed, ..self };
        match kind {
            Archive::Gzip => {
                let mut gzip = members::gzip(BufReader::with_capacity(CHUNK, input));
                inside.file(name, &mut gzip, contents);
            }
            Archive::Xz => {
                let mut xz = XzReader::new_mem_limit(BufReader::new(input), true, XZ_MEMORY_KIB);
                inside.file(name, &mut xz, contents);
            }
            Archive::Zstd => inside.file(name, &mut members::zstd(BufReader::new(input)), contents),
            Archive::Zip => inside.zip_stream(name, input, contents),
            Archive::Tar => {
                if inside.tar(name, input, contents).is_err() {
                    contents.damaged(name, DAMAGED.to_owned());
                }
            }
        }
    }

    fn tar(self, name: &str, input: &mut dyn Read, contents: &mut dyn Contents) -> io::Result<()> {
        let mut archive = tar::Archive::new(input);
        // Raw entries, since the crate would otherwise hold a long name of any size in memory.
        let mut long_name = None;
        for entry in archive.entries()?.raw(true) {
            let mut entry = entry?;
            let kind = entry.header().entry_type();
            if kind.is_gnu_longname() || kind.is_pax_local_extensions() {
                let record = read_head(&mut entry);
                long_name = if kind.is_gnu_longname() { Some(record) } else { pax_path(&record) };
                continue;
            }
            let path = long_name.take().unwrap_or_else(|| entry.path_bytes().into_owned());
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.member(name, &String::from_utf8_lossy(&path), &mut entry, contents);
            }
            if self.budget.is_spent() || contents.is_done() {
                break;
            }
        }
        Ok(())
    }

    fn member(self, archive: &str, path: &str, input: &mut dyn Read, contents: &mut dyn Contents) {
        let name = member_name(archive, path);
        if contents.wants(&name) {
            self.file(&name, input, contents);
        }
    }
}

fn text(name: &str, input: &mut dyn Read, contents: &mut dyn Contents) {
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let head = read_head(&mut text);
    if kind::is_binary(&head) {
        return contents.problem(name, kind::BINARY.to_owned());
    }
    let mut text = head.as_slice().chain(BufReader::with_capacity(CHUNK, text));
    contents.file(name, Content::Text { head: &head, text: &mut text });
}

fn member_name(archive: &str, path: &str) -> String {
    format!("{archive}/{}", path.trim_start_matches("./").trim_end_matches('\0'))
}

fn pax_path(record: &[u8]) -> Option<Vec<u8>> {
    let mut fields = tar::PaxExtensions::new(record).map_while(Result::ok);
    fields.find(|field| field.key_bytes() == b"path").map(|field| field.value_bytes().to_vec())
}

const DAMAGED: &str = "The archive is cut short or damaged, so at most its start was read. \
                       Copy it again to get the rest.";

fn unreadable(error: &io::Error) -> String {
    format!("It could not be read to the end: {error}.")
}
