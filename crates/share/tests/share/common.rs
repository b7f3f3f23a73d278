//! Reports made from the sample logs.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use pausetrail_analyze::analyze;
use pausetrail_model::Evidence;
use pausetrail_read::Reader;
use pausetrail_report::{Question, Report};

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples")
}

pub fn sample(name: &str) -> String {
    fs::read_to_string(samples().join(name)).unwrap()
}

pub fn evidence<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Evidence {
    let mut reader = Reader::new();
    files.into_iter().for_each(|(name, text)| reader.read(name, Cursor::new(text)));
    reader.finish().unwrap()
}

pub fn report<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Report {
    analyze(&evidence(files), &Question::default())
}

/// A G1 heap that fills, and the OutOfMemoryError that follows.
pub fn incident() -> Report {
    let (log, output) = (sample("17-g1-oom-ladder.log"), sample("17-g1-oom-ladder-stdout.txt"));
    report([("gc.log", log.as_str()), ("stdout.txt", output.as_str())])
}

/// The report of each sample that is not refused, and then that of them all together.
pub fn every_report() -> Vec<(String, Report)> {
    let mut paths: Vec<PathBuf> =
        samples().read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.is_file());
    paths.sort();
    let mut all = Reader::new();
    let mut readers = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let mut reader = Reader::new();
        reader.read(&name, fs::File::open(&path).unwrap());
        all.read(&name, fs::File::open(&path).unwrap());
        readers.push((name, reader));
    }
    readers.push(("all samples".to_owned(), all));
    let reports = readers.into_iter().filter_map(|(name, reader)| {
        Some((name, analyze(&reader.finish().ok()?, &Question::default())))
    });
    let reports: Vec<_> = reports.collect();
    assert!(reports.len() > 3);
    reports
}
