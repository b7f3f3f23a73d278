//! The zip. It is whole after each member, so that an interrupted run keeps what it has.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::tz::Offset;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

const OWNER_ONLY: u32 = 0o600;

pub(super) struct Archive {
    pub path: PathBuf,
    file: File,
    members: usize,
}

impl Archive {
    /// Never replaces a file.
    pub fn create(path: &Path) -> Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, OWNER_ONLY);
        let failure = || format!("cannot create {} (--output names another file)", path.display());
        let file = options.open(path).with_context(failure)?;
        Ok(Self { path: path.to_owned(), file, members: 0 })
    }

    pub fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.add(name, |member| member.write_all(text.as_bytes()))
    }

    pub fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.append(name, write).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn append(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut zip = match self.members {
            0 => ZipWriter::new(&self.file),
            _ => ZipWriter::new_append(&self.file)?,
        };
        // The quickest level, since the machine is in trouble already.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(1))
            .unix_permissions(OWNER_ONLY)
            .last_modified_time(now());
        zip.start_file(name, options)?;
        let mut member = BufWriter::with_capacity(1 << 16, &mut zip);
        write(&mut member)?;
        member.flush()?;
        drop(member);
        zip.finish()?;
        self.members += 1;
        Ok(())
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        if self.members == 0 {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn now() -> DateTime {
    let now = Offset::UTC.to_datetime(Timestamp::now());
    let [month, day, hour, minute, second] =
        [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(i8::cast_unsigned);
    DateTime::from_date_and_time(now.year().cast_unsigned(), month, day, hour, minute, second)
        .unwrap_or_default()
}
