//! Where a heap dump goes, and whether it fits there.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pausetrail_model::Bytes;

use super::process::Process;

/// A dump holds system properties and every other secret, so it is kept out of the zip.
pub(super) struct DumpFile {
    /// The path as the JVM knows it.
    pub for_jvm: PathBuf,
    pub for_us: PathBuf,
}

impl DumpFile {
    /// Beside the zip if the JVM can write there, and otherwise in its own `/tmp`.
    pub fn choose(folder: Option<&Path>, zip: &Path, process: Option<&Process>) -> Result<Self> {
        let beside_zip = path::absolute(zip.with_extension("hprof"))?;
        let name = beside_zip.file_name().context("the zip has no name")?;
        let is_apart =
            process.is_some_and(|it| it.other_owner().is_some() || !it.shares_our_files());
        let for_jvm = match folder {
            Some(folder) => path::absolute(folder.join(name))?,
            None if is_apart => Path::new("/tmp").join(name),
            None => beside_zip,
        };
        let for_us = process.map_or_else(|| for_jvm.clone(), |process| process.path(&for_jvm));
        Ok(Self { for_jvm, for_us })
    }

    /// `heap` is the most that the heap can hold now.
    pub fn check_room(&self, heap: Option<Bytes>, process: Option<&Process>) -> Result<()> {
        let [folder, ours] = [&self.for_jvm, &self.for_us].map(|it| it.parent().unwrap_or(it));
        let shown = folder.display();
        ensure!(!self.for_us.exists(), "{} exists already.", self.for_jvm.display());
        ensure!(
            !process.is_some_and(|process| process.is_in_memory(folder)),
            "{shown} is kept in memory, where a dump could get the JVM killed. Name a folder on a \
             disk with --heap-dump=DIR."
        );
        let free = fs4::available_space(ours).with_context(|| format!("cannot use {shown}"))?;
        let heap = heap.context("The size of the heap is not known.")?;
        // References take twice the room in a dump that they do in most heaps.
        let (needed, free) = (Bytes(heap.0.saturating_mul(2)), Bytes(free));
        ensure!(
            free >= needed,
            "It may need {needed}, and {shown} has {free} free. Name another folder with \
             --heap-dump=DIR."
        );
        Ok(())
    }

    /// The quotes keep jcmd from splitting the path at spaces.
    pub fn argument(&self) -> String {
        format!("\"{}\"", self.for_jvm.display())
    }
}
