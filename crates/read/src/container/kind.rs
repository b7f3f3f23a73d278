//! Tells what a file is from its first bytes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Archive(Archive),
    Recording,
    HeapDump,
    /// What macOS leaves beside each file that it packs.
    FolderMetadata,
    /// Something that we can name but not read, with the sentence that says so.
    Unsupported(&'static str),
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Archive {
    Gzip,
    Xz,
    Zstd,
    Zip,
    Tar,
}

const OPENJ9_DUMP: Kind = Kind::Unsupported(
    "This is a portable heap dump of OpenJ9. Only HotSpot's heap dumps, in HPROF, are read.",
);
const PICTURE: Kind = Kind::Unsupported("This is a picture or a PDF. Paste the log as text.");
const OTHER_ARCHIVE: Kind = Kind::Unsupported(
    "This is a bzip2, 7z, RAR or LZ4 archive. Unpack it first: gz, xz, zst, zip and tar are read \
     as they are.",
);
const CORE_DUMP: Kind = Kind::Unsupported(
    "This is a core dump or a program. Give the hs_err_pid file that a crashed JVM writes, or the \
     GC log.",
);

pub(super) const BINARY: &str = "This is a binary file, but neither a flight recording nor an \
                                 archive. Give a GC log as text, or a .jfr file.";

const MAGIC: &[(&[u8], Kind)] = &[
    (b"\x1f\x8b", Kind::Archive(Archive::Gzip)),
    (b"\xfd7zXZ\0", Kind::Archive(Archive::Xz)),
    (b"\x28\xb5\x2f\xfd", Kind::Archive(Archive::Zstd)),
    (b"PK\x03\x04", Kind::Archive(Archive::Zip)),
    (b"PK\x05\x06", Kind::Archive(Archive::Zip)),
    (b"FLR\0", Kind::Recording),
    (b"\0\x05\x16\x07", Kind::FolderMetadata),
    (b"\0\0\0\x01Bud1", Kind::FolderMetadata),
    (b"JAVA PROFILE 1.", Kind::HeapDump),
    (b"\0\x12portable heap dump", OPENJ9_DUMP),
    (b"\x89PNG", PICTURE),
    (b"\xff\xd8\xff", PICTURE),
    (b"GIF89a", PICTURE),
    (b"%PDF-", PICTURE),
    (b"BZh91AY", OTHER_ARCHIVE),
    (b"7z\xbc\xaf", OTHER_ARCHIVE),
    (b"Rar!\x1a", OTHER_ARCHIVE),
    (b"\x04\x22\x4d\x18", OTHER_ARCHIVE),
    (b"\x7fELF", CORE_DUMP),
];

const TAR_MAGIC_AT: usize = 257;

impl Kind {
    pub fn of(head: &[u8]) -> Self {
        let tar_magic = head.get(TAR_MAGIC_AT..).unwrap_or_default();
        match MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
            Some(&(_, kind)) => kind,
            None if tar_magic.starts_with(b"ustar\0") || tar_magic.starts_with(b"ustar  \0") => {
                Self::Archive(Archive::Tar)
            }
            // A zstd file may open with a frame that is to be skipped.
            None if matches!(head, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]) => {
                Self::Archive(Archive::Zstd)
            }
            None => Self::Text,
        }
    }
}

/// Logs hold tabs, colour codes and runs of NUL, but few other control characters. Compressed or
/// random data has one in ten.
pub(super) fn is_binary(head: &[u8]) -> bool {
    let is_stray = |byte: &&u8| matches!(byte, 0x01..=0x06 | 0x0e..=0x1a | 0x1c..=0x1f);
    head.iter().filter(is_stray).count() > 4 + head.len() / 25
}
