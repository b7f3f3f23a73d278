//! Heap dumps, however they arrive.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::Scratch;

const DUMP: &[u8] = include_bytes!("../../../../tests/samples/21-holders.hprof.gz");

fn holders(report: &Value) -> &Value {
    &report["jvms"][0]["heap_dumps"][0]["holders"]
}

#[test]
fn a_dump_reads_the_same_from_a_file_an_archive_and_a_pipe() {
    let scratch = Scratch::new();
    scratch.write("heap.gz", DUMP);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file("dumps/heap", stored).unwrap();
    zip.write_all(DUMP).unwrap();
    scratch.write("incident.zip", zip.finish().unwrap().into_inner());
    let mut piped = scratch.command("--format json -").spawn().unwrap();
    piped.stdin.take().unwrap().write_all(DUMP).unwrap();
    let piped: Value = serde_json::from_slice(&piped.wait_with_output().unwrap().stdout).unwrap();

    let report = scratch.json("heap.gz");
    assert_eq!(holders(&report)[0]["name"], "Holders.sessions");
    assert!(report.to_string().contains("export-日本") && !report.to_string().contains("SECRET"));
    assert_eq!(holders(&scratch.json("incident.zip")), holders(&report));
    assert_eq!(holders(&piped), holders(&report));
}

#[test]
fn the_link_of_a_dump_is_short_and_has_no_name_unless_asked() {
    let scratch = Scratch::new();
    scratch.write("heap.gz", DUMP);
    let link = scratch.run("--format link --base-url https://gc.example/ heap.gz");
    let link = link.succeeds().trim();
    assert!(link.len() <= 2000, "{}", link.len());
    let opened = scratch.json(link);
    assert!(holders(&opened)[0]["retained_bytes"].as_u64() > Some(4_000_000));
    for name in ["Holders", "Session", "export-", "Plugin"] {
        assert!(!opened.to_string().contains(name), "{name}");
    }
}

#[test]
fn a_dump_that_is_cut_off_says_so() {
    let scratch = Scratch::new();
    scratch.write("cut.gz", &DUMP[..DUMP.len() * 9 / 10]);
    let report = scratch.json("cut.gz");
    assert_eq!(report["jvms"][0]["heap_dumps"][0]["incomplete"], true);
    assert_ne!(report["verdict"]["status"], "healthy");
    scratch.write("start.gz", &DUMP[..2000]);
    scratch.run("start.gz").exits(2, "cut off before its first object");
}
