//! Zip archives: by their index where they have one, and from the front where it is cut off.

use std::cell::Cell;
use std::io::{self, Cursor, Read, SeekFrom};

use memchr::memmem;
use pausetrail_model::Bytes;
use zip::ZipArchive;
use zip::read::{ZipReadOptions, read_zipfile_from_stream_with_options};

use super::stream::{ReadWith, read_head};
use super::{CHUNK, Contents, DAMAGED, ReadSeek, Walk, member_name};
use crate::limits::Limit;

/// A zip's index is at its end, so one that comes from a pipe or another archive is held whole.
const MOST_HELD: Bytes = Bytes::from_mib(256);

const MEMBER_MAGIC: &[u8] = b"PK\x03\x04";

impl Walk<'_> {
    pub(super) fn zip_stream(self, name: &str, input: &mut dyn Read, contents: &mut dyn Contents) {
        let mut held = Vec::new();
        if input.take(MOST_HELD.0).read_to_end(&mut held).is_ok_and(|n| (n as u64) < MOST_HELD.0) {
            return self.zip(name, &mut Cursor::new(held), contents);
        }
        let message = format!(
            "A zip inside another archive, or from a pipe, is read up to the limit of \
             {MOST_HELD}. Give it as a file of its own."
        );
        contents.damaged(name, message);
    }

    pub(super) fn zip(self, name: &str, input: &mut dyn ReadSeek, contents: &mut dyn Contents) {
        // In a zip that is cut short, the last index may be that of a zip stored inside it.
        if let Ok(archive) = ZipArchive::new(&mut *input as &mut dyn ReadSeek)
            && archive.offset() == 0
        {
            return self.zip_by_index(name, archive, contents);
        }
        // Whatever ends the salvage, the user is told the same.
        let _ = self.zip_from_front(name, input, contents);
        contents.damaged(name, DAMAGED.to_owned());
    }

    fn zip_by_index(
        self,
        name: &str,
        mut archive: ZipArchive<&mut dyn ReadSeek>,
        contents: &mut dyn Contents,
    ) {
        for index in 0..archive.len() {
            let Ok(entry) = archive.by_index_raw(index) else {
                contents.damaged(name, DAMAGED.to_owned());
                continue;
            };
            let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let (is_file, is_encrypted) = (entry.is_file(), entry.encrypted());
            drop(entry);
            if !is_file {
                continue;
            }
            match archive.by_index(index) {
                Ok(mut entry) => self.member(name, &path, &mut entry, contents),
                Err(_) if self.budget.spend_file() => {
                    let why = if is_encrypted { "needs a password" } else { "is not deflated" };
                    let message = format!("This member of the zip {why}. Unpack it first.");
                    contents.damaged(&member_name(name, &path), message);
                }
                Err(_) => {}
            }
            if self.budget.is_spent() {
                return;
            }
        }
    }

    fn zip_from_front(
        self,
        name: &str,
        input: &mut dyn ReadSeek,
        contents: &mut dyn Contents,
    ) -> io::Result<()> {
        let mut from = 0;
        let mut headers = 0;
        while let Some(start) = next_member(input, from)? {
            headers += 1;
            if !self.budget.check(Limit::Files, headers) {
                break;
            }
            input.seek(SeekFrom::Start(start))?;
            // A member that is dropped reads on to its end, which for one of unknown length is
            // the end of the archive.
            let is_open = Cell::new(true);
            let mut gate = ReadWith(|buffer: &mut [u8]| match is_open.get() {
                true => input.read(buffer),
                false => Ok(0),
            });
            let options =
                ZipReadOptions::new().override_compressed_size(u64::MAX).ignore_crc32(true);
            let mut gate: &mut dyn Read = &mut gate;
            let Some(mut entry) = read_zipfile_from_stream_with_options(&mut gate, options)? else {
                break;
            };
            let length = Some(entry.compressed_size()).filter(|&length| length != u64::MAX);
            from = start.saturating_add(length.unwrap_or(0)).saturating_add(1);
            if entry.is_file() {
                let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
                self.member(name, &path, &mut entry, contents);
            }
            is_open.set(false);
        }
        Ok(())
    }
}

fn next_member(input: &mut dyn ReadSeek, mut from: u64) -> io::Result<Option<u64>> {
    loop {
        input.seek(SeekFrom::Start(from))?;
        let chunk = read_head(input);
        match memmem::find(&chunk, MEMBER_MAGIC) {
            Some(at) => return Ok(Some(from + at as u64)),
            None if chunk.len() < CHUNK => return Ok(None),
            None => from += (CHUNK - MEMBER_MAGIC.len()) as u64,
        }
    }
}
