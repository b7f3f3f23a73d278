use std::io::{self, Cursor, Write};

use flate2::write::GzEncoder;
use pausetrail_model::{Bytes, Evidence};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::limits::{Budget, Limits};
use crate::testing::{read, refusal, run};
use crate::{Reader, fetch_lines, is_plain_text};

fn log(seconds: std::ops::Range<u32>) -> Vec<u8> {
    let line = |at: u32| format!("{at}.000: [GC {}K->1K(90000K), 0.001 secs]\n", at * 7919 % 9001);
    seconds.map(line).collect::<String>().into_bytes()
}

fn gz(content: &[u8]) -> Vec<u8> {
    let mut gz = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gz.write_all(content).unwrap();
    gz.finish().unwrap()
}

fn zst(content: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(content, ruzstd::encoding::CompressionLevel::Fastest)
}

const SKIPPABLE_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x04\0\0\0size";

/// Makes a frame declare the window that `zstd --long` would.
fn with_window(bits: u8, mut frame: Vec<u8>) -> Vec<u8> {
    frame[5] = (bits - 10) << 3;
    frame
}

fn xz(content: &[u8]) -> Vec<u8> {
    let mut xz =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    xz.write_all(content).unwrap();
    xz.finish().unwrap()
}

/// Written as a stream, so that sizes follow each member, as in the zips of Java and macOS.
fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new_stream(Vec::new());
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, *content).unwrap();
    }
    tar.into_inner().unwrap()
}

fn utf16(text: &[u8], to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let units = text.iter().map(|&byte| u16::from(byte));
    [0xFEFF].into_iter().chain(units).flat_map(to_bytes).collect()
}

fn names(evidence: &Evidence) -> Vec<&str> {
    evidence.sources.iter().map(|source| &*source.name).collect()
}

fn refusal_within(limits: Limits, read: impl FnOnce(&mut Reader)) -> String {
    let mut reader = Reader { budget: Budget::with(limits), ..Reader::new() };
    read(&mut reader);
    reader.finish().unwrap_err().to_string()
}

#[test]
fn no_wrapping_changes_the_result() {
    let text = log(1..50);
    let (first, second) = text.split_at(100);
    let expected = run(&text).pauses;
    assert!(is_plain_text(&text));
    for wrapped in [
        [gz(first), gz(second)].concat(),
        [gz(first), vec![0; 9], gz(second), vec![0; 100_000]].concat(),
        [zst(first), zst(second)].concat(),
        [SKIPPABLE_FRAME, &zst(first), SKIPPABLE_FRAME, &zst(second)].concat(),
        [with_window(28, zst(first)), with_window(31, zst(second))].concat(),
        [xz(first), xz(second)].concat(),
        zip(&[("gc.log", &text), ("__MACOSX/._gc.log", b"\0\x05\x16\x07")]),
        gz(&tar(&[("a.zip", &zip(&[("gc.log.xz", &xz(&text))]))])),
        ["\u{feff}".as_bytes(), &text].concat(),
        utf16(&text, u16::to_be_bytes),
        gz(&utf16(&text, u16::to_le_bytes)),
    ] {
        assert!(!is_plain_text(&wrapped));
        assert_eq!(run(&wrapped).pauses, expected);
        let mut piped = Reader::new();
        piped.read_stream("-", wrapped.as_slice());
        let evidence = piped.finish().unwrap();
        assert_eq!((&evidence.runs[0].pauses, evidence.problems), (&expected, vec![]));
    }
}

#[test]
fn members_are_named_by_their_path_however_long() {
    let long = format!("{}/gc.log", "pods".repeat(40));
    let inner = tar(&[(&long, &log(1..3))]);
    let evidence = read(zip(&[("a.tar", &inner), ("notes.png", b"\x89PNG")])).unwrap();
    assert_eq!(names(&evidence), [&format!("input/a.tar/{long}"), "input/notes.png"]);
    assert_eq!(evidence.source_name(evidence.problems[0].source), "input/notes.png");
}

#[test]
fn an_archive_that_is_cut_short_gives_what_it_has() {
    let (first, second) = (log(1..100), log(100..12_000));
    let whole = [first.as_slice(), &second].concat();
    let members = [("gc.log.0", first.as_slice()), ("gc.log.1", &second)];
    let frames = whole.chunks(1 << 16).flat_map(zst).collect();
    for archive in [gz(&whole), frames, zip(&members), tar(&members), gz(&tar(&members))] {
        let evidence = read(&archive[..archive.len() * 3 / 4]).unwrap();
        let pauses: usize = evidence.runs.iter().map(|run| run.pauses.len()).sum();
        assert!((3_000..12_000).contains(&pauses), "{pauses}");
        assert!(evidence.problems.iter().any(|problem| problem.message.contains("cut short")));
    }
    assert!(refusal(&gz(&whole)[..12]).starts_with("The archive is cut short"));
}

#[test]
fn a_cut_zstd_frame_gives_the_text_in_its_window() {
    let frame = with_window(27, zst(&log(1..12_000)));
    let pauses = |length: usize| {
        let evidence = read(&frame[..length]).unwrap();
        assert!(evidence.problems.iter().any(|problem| problem.message.contains("cut short")));
        evidence.runs[0].pauses.len()
    };
    assert!((6_000..11_999).contains(&pauses(frame.len() * 3 / 4)));
    // Only the checksum is lost.
    assert_eq!(pauses(frame.len() - 1), 11_999);
}

#[test]
fn a_failing_input_says_why() {
    let broken = super::stream::ReadWith(|_: &mut [u8]| Err(io::Error::other("the disk is gone")));
    let mut reader = Reader::new();
    reader.read_stream("-", broken);
    assert!(reader.finish().unwrap_err().to_string().contains("the disk is gone"));
}

#[test]
fn archives_nest_three_deep() {
    let three = gz(&gz(&gz(&log(1..3))));
    assert_eq!(run(&three).pauses.len(), 2);
    assert!(refusal(gz(&three)).contains("nested deeper than the limit of 3"));
}

#[test]
fn input_without_end_is_refused() {
    let limits = Limits { text: Bytes::from_mib(1), ..Limits::default() };
    let message = refusal_within(limits, |reader| reader.read_stream("-", io::repeat(0)));
    assert!(message.contains("limit of 1 MiB of text"), "{message}");
}

#[test]
fn an_archive_on_its_way_past_the_limit_is_refused_early() {
    let mut bomb = Cursor::new(gz(&[0; 1 << 20]).repeat(4_000));
    let limits = Limits { text: Bytes::from_mib(256), ..Limits::default() };
    let message = refusal_within(limits, |reader| reader.read("bomb", &mut bomb));
    assert!(message.contains("limit of 256 MiB of text"), "{message}");
    let unpacked_mib = 4_000 * bomb.position() / bomb.get_ref().len() as u64;
    assert!(unpacked_mib < 128, "{unpacked_mib}");
}

#[test]
fn too_many_files_or_events_are_refused() {
    let limits = Limits { files: 5, events: 100, ..Limits::default() };
    let few = log(1..3);
    let packed = gz(&few);
    let mut reader = Reader { budget: Budget::with(limits), ..Reader::new() };
    reader.read("a.tgz", Cursor::new(gz(&tar(&[("gc.log.gz", packed.as_slice()); 5]))));
    assert_eq!(reader.finish().unwrap().sources.len(), 5);
    let crowd = tar(&[("gc.log", few.as_slice()); 6]);
    let files = refusal_within(limits, |reader| reader.read("a.tar", Cursor::new(crowd)));
    assert!(files.contains("limit of 5 files"), "{files}");
    let events = refusal_within(limits, |reader| {
        let mut feed = reader.text("paste");
        feed.feed(&log(1..100_000));
        assert!(feed.is_refused());
        feed.finish();
    });
    assert!(events.contains("limit of 100 events"), "{events}");
    let events = refusal_within(limits, |reader| reader.read("short", Cursor::new(log(1..200))));
    assert!(events.contains("limit of 100 events"), "{events}");
}

#[test]
fn lines_are_fetched_by_number_from_any_source() {
    let text: String = (1..=30_000).map(|number| format!("line {number}\r\n")).collect();
    let archive = zip(&[("other", b"no"), ("gc.log", &gz(text.as_bytes()))]);
    let expected = [29_999, 30_000].map(|number| (number, format!("line {number}")));
    assert_eq!(fetch_lines("a", Cursor::new(&text), "a", 29_999..=30_005), expected);
    assert_eq!(fetch_lines("a", Cursor::new(&archive), "a/gc.log", 29_999..=30_005), expected);
    assert_eq!(fetch_lines("a", Cursor::new(&text), "a", 0..=1), [(1, "line 1".to_owned())]);
    assert_eq!(fetch_lines("a", Cursor::new(&archive), "a/missing", 1..=2), []);
    assert_eq!(fetch_lines("a", Cursor::new("a\rb\rc"), "a", 2..=2), [(2, "b".to_owned())]);
    let export = "{\"log\":\"a\"}\n{\"log\":\"b -\\u003e c\\n\"}\n{\"log\":\"d\"}\n";
    assert_eq!(fetch_lines("a", Cursor::new(export), "a", 2..=2), [(2, "b -> c".to_owned())]);
}

#[test]
fn xz_gives_the_blocks_before_its_cut() {
    let archive = [xz(&log(1..100)), xz(&log(100..200))].concat();
    let evidence = read(&archive[..archive.len() - 100]).unwrap();
    assert_eq!(evidence.runs[0].pauses.len(), 99);
    assert!(evidence.problems[0].message.contains("cut short"));
}
