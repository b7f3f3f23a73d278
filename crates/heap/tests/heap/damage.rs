//! Dumps that are cut off, or that lie.

use pausetrail_heap::{Error, Limits, Scan};
use pausetrail_model::Bytes;

use crate::real::{BYTES, DUMP};
use crate::writer::{NODE, chain, summary};

#[test]
fn a_dump_that_is_cut_off_gives_lower_bounds_and_no_garbage() {
    let cut = summary(&BYTES[..BYTES.len() * 8 / 10]).unwrap();
    assert!(cut.incomplete && !DUMP.incomplete);
    assert!(cut.bytes < DUMP.bytes && cut.bytes > DUMP.bytes.scaled(0.5));
    assert_eq!(cut.reachable.not_at_all, Bytes::ZERO);
}

#[test]
fn no_cut_passes_for_a_whole_dump() {
    let bytes = chain(8, 5, 24).bytes();
    for length in 0..bytes.len() {
        match summary(&bytes[..length]) {
            Ok(dump) => assert!(dump.incomplete, "at {length}"),
            Err(error) => assert!(matches!(error, Error::Empty), "at {length}: {error}"),
        }
    }
}

#[test]
fn an_array_that_never_arrives_takes_no_room() {
    let mut writer = chain(8, 5, 24);
    let whole = summary(&writer.bytes()).unwrap();
    writer.longs(0x9000, 400_000_000);
    writer.heap.extend([0; 1000]);
    let mut bytes = writer.bytes();
    assert!(matches!(summary(&bytes), Err(Error::Damaged { .. })));
    bytes[writer.segment_length_at()..][..4].fill(0xff);
    assert_eq!(summary(&bytes).unwrap().bytes, whole.bytes);
}

#[test]
fn a_segment_whose_length_was_never_written_is_read() {
    let writer = chain(8, 5, 24);
    let mut bytes = writer.bytes();
    bytes[writer.segment_length_at()..][..4].fill(0);
    assert_eq!(summary(&bytes).unwrap(), summary(&writer.bytes()).unwrap());
}

#[test]
fn an_object_of_the_wrong_length_is_refused() {
    let mut writer = chain(8, 5, 24);
    writer.instance(0x9000, NODE, &[0]);
    let error = summary(&writer.bytes()).unwrap_err().to_string();
    assert!(error.contains("has not the length of its class"), "{error}");
}

#[test]
fn scattered_ids_cannot_ask_for_a_large_index() {
    assert!(matches!(summary(&chain(8, 20_000, 1 << 30).bytes()), Err(Error::Damaged { .. })));
}

#[test]
fn a_limit_is_named_as_soon_as_it_is_passed() {
    let mut scan = Scan::new(Limits { objects: 1000, ..Limits::WIDEST });
    let error = scan.feed(&BYTES).unwrap_err().to_string();
    assert_eq!(error, "This heap dump has more than the limit of 1,000 objects.");
}
