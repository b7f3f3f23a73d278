//! Turns the inputs named on the command line into evidence, or into a report made earlier.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use encoding_rs::UTF_8;
use pausetrail_model::Evidence;
use pausetrail_read::{Reader, may_hold_heap_dump};
use pausetrail_report::{Problem, Report};
use pausetrail_share::{link, may_be_report};
use walkdir::{DirEntry, WalkDir};

use crate::heap_dump;
use crate::progress::Progress;
use crate::terminal::complain;

pub(crate) const STANDARD_INPUT: &str = "-";

/// The reader's own limit. Knowing it here ends the walk of a huge folder early.
const MAX_FILES: usize = 10_000;

/// Enough to tell a saved report or a link from a log.
const HEAD_BYTES: u64 = 8 << 10;
const MAX_REPORT_BYTES: u64 = 256 << 20;

pub(crate) enum Input {
    Evidence(Evidence),
    /// From a link, or saved as JSON.
    Report(Box<Report>),
}

/// Reads all of `paths` together. `attachments` pairs sources with the JVMs they belong to.
pub(crate) fn read(paths: &[PathBuf], attachments: &[(String, String)]) -> Result<Input> {
    if let Some(url) = paths.iter().find_map(|path| as_link(path)) {
        ensure!(paths.len() == 1, "A link is a finished report, and opens alone.");
        return Ok(Input::Report(Box::new(link::decode(url)?)));
    }
    let mut batch = Batch { reader: Reader::new(), unread: Vec::new(), read: 0, alone: false };
    let files = batch.list(paths)?;
    batch.alone = paths.len() == 1 && files == paths;
    let mut progress = Progress::new(files.iter().map(|file| regular_size(file)).sum());
    for file in &files {
        match batch.read(file, &mut progress) {
            Ok(Some(opened)) => return Ok(Input::Report(Box::new(opened?))),
            Ok(None) => {}
            Err(error) => batch.note(file, &error),
        }
    }
    drop(progress);
    batch.finish(attachments)
}

/// An argument that names no file but looks like an address. Nothing is fetched from it.
fn as_link(path: &Path) -> Option<&str> {
    let is_address = |text: &&str| text.contains("://") || link::find_in_text(text).is_some();
    path.to_str().filter(is_address).filter(|_| !path.exists())
}

fn regular_size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
}

fn name(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

type Opened = Result<Report, pausetrail_share::OpenError>;

struct Batch {
    reader: Reader,
    unread: Vec<Problem>,
    /// How many inputs reached the reader.
    read: usize,
    /// There is one input, which may therefore be a report.
    alone: bool,
}

impl Batch {
    /// Each file once, with folders replaced by what they hold.
    fn list(&mut self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut seen = HashSet::new();
        let mut is_new = |path: &Path| seen.insert(path.canonicalize().unwrap_or(path.to_owned()));
        let mut files = Vec::new();
        for path in paths {
            if path.is_dir() && path != Path::new(STANDARD_INPUT) {
                self.walk(path, &mut is_new, &mut files);
            } else if is_new(path) {
                files.push(path.clone());
            }
            ensure!(
                files.len() <= MAX_FILES,
                "There are more than 10,000 files, which is the limit. Name just the logs."
            );
        }
        Ok(files)
    }

    /// Passes over hidden entries, and over pipes and devices, which could block for ever.
    fn walk(
        &mut self,
        folder: &Path,
        is_new: &mut impl FnMut(&Path) -> bool,
        files: &mut Vec<PathBuf>,
    ) {
        let is_hidden = |entry: &DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(entry) && is_new(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
                Ok(_) => {}
                // A link back to a folder above has no I/O error, and hides nothing from us.
                Err(error) => {
                    if let Some(cause) = error.io_error() {
                        self.note(error.path().unwrap_or(folder), cause);
                    }
                }
            }
            if files.len() > MAX_FILES {
                return;
            }
        }
    }

    fn note(&mut self, path: &Path, error: &io::Error) {
        let message = format!("It cannot be read: {error}.");
        self.unread.push(Problem { file: name(path), message });
    }

    fn read(&mut self, path: &Path, progress: &mut Progress) -> io::Result<Option<Opened>> {
        if path == Path::new(STANDARD_INPUT) {
            return self.read_stream(path, progress.watch(io::stdin().lock()));
        }
        let mut file = File::open(path)?;
        if file.metadata()?.is_file() {
            let is_log = !self.may_be_report(&head(&mut file)?);
            file.rewind()?;
            if is_log {
                self.read_file(path, &file, progress);
                return Ok(None);
            }
        }
        self.read_stream(path, progress.watch(file))
    }

    fn read_file(&mut self, path: &Path, file: &File, progress: &mut Progress) {
        self.reader.read(&name(path), progress.watch(file));
        heap_dump::read_found(&mut self.reader, &name(path), file, progress);
        self.read += 1;
    }

    fn read_stream(&mut self, path: &Path, mut input: impl Read) -> io::Result<Option<Opened>> {
        let mut start = head(&mut input)?;
        // A heap dump is read twice, so a pipe is kept in a file that has no name.
        if may_hold_heap_dump(&start)
            && let Ok(mut kept) = tempfile::tempfile()
        {
            io::copy(&mut start.as_slice().chain(input), &mut kept)?;
            self.read_file(path, &kept, &mut Progress::new(Some(kept.metadata()?.len())));
            return Ok(None);
        }
        if self.may_be_report(&start) {
            input.by_ref().take(MAX_REPORT_BYTES).read_to_end(&mut start)?;
            match pausetrail_share::open(&text(&start)) {
                Some(opened) if self.alone => return Ok(Some(opened)),
                Some(_) => {
                    let skipped = "skipped, since a finished report opens only alone";
                    complain("warning", &format!("{}: {skipped}.", name(path)));
                    return Ok(None);
                }
                None => {}
            }
        }
        self.reader.read_stream(&name(path), Cursor::new(start).chain(input));
        self.read += 1;
        Ok(None)
    }

    /// Among several inputs, text that merely mentions a link is still read for its log lines.
    fn may_be_report(&self, head: &[u8]) -> bool {
        may_be_report(text(head).as_bytes()) && (self.alone || head.contains(&b'{'))
    }

    fn finish(mut self, attachments: &[(String, String)]) -> Result<Input> {
        let describe = |problem: &Problem| format!("{}: {}", problem.file, problem.message);
        let unread: Vec<String> = self.unread.iter().map(describe).collect();
        match (self.read, unread.is_empty()) {
            (0, true) => bail!("There are no logs there. Name a log, or a folder that holds some."),
            (0, false) => bail!("{}", unread.join("\n")),
            _ => unread.iter().for_each(|problem| complain("warning", problem)),
        }
        self.unread.into_iter().for_each(|it| self.reader.add_unread(&it.file, it.message));
        attachments.iter().for_each(|(source, jvm)| self.reader.attach(source, jvm));
        let evidence = self.reader.finish()?;
        attachments.iter().try_for_each(|(source, jvm)| check_attached(&evidence, source, jvm))?;
        Ok(Input::Evidence(evidence))
    }
}

fn check_attached(evidence: &Evidence, source: &str, jvm: &str) -> Result<()> {
    let is_open = evidence.ambiguities.iter().any(|it| evidence.source_name(it.source) == source);
    ensure!(!is_open, "{source} cannot be attached to \"{jvm}\", since no JVM has that name.");
    Ok(())
}

fn head(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// Follows a byte-order mark, since PowerShell's `>` saves a report as UTF-16.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}
