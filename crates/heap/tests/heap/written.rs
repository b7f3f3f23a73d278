//! Layouts and shapes, in dumps written here.

use pausetrail_model::Bytes;

use crate::writer::{FIRST, NODE, Writer, chain, summary};

#[test]
fn the_distances_between_objects_tell_their_layout() {
    // The id width, the size of an object with three references, and what explains it.
    for (id_width, size, header, reference) in
        [(8, 24, 12, 4), (8, 40, 12, 8), (8, 32, 8, 8), (4, 24, 8, 4)]
    {
        let mut writer = chain(id_width, 100, size);
        writer.class(NODE + 8, "app/AtAnOddWord", &[], &[]);
        let dump = summary(&writer.bytes()).unwrap();
        assert_eq!((dump.layout.header, dump.layout.reference), (header, reference));
        assert_eq!(dump.holders[0].retained_bytes, Bytes(100 * size));
    }
}

#[test]
fn a_wider_alignment_is_found() {
    let dump = summary(&chain(8, 100, 64).bytes()).unwrap();
    assert_eq!((dump.layout.alignment, dump.holders[0].retained_bytes), (64, Bytes(6400)));
}

#[test]
fn a_long_chain_is_one_holder() {
    let dump = summary(&chain(8, 100_000, 24).bytes()).unwrap();
    let holder = &dump.holders[0];
    assert_eq!((&*holder.name, holder.contents[0].count), ("Log.head", 100_000));
}

#[test]
fn a_class_with_many_fields_and_patterns_of_nulls_loses_no_reference() {
    let names: Vec<_> = (0..70).map(|field| format!("f{field}")).collect();
    let mut writer = Writer::new(8);
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    writer.class(NODE, "app/Wide", &names, &[("head", FIRST)]);
    for node in 0..140 {
        let mut fields = [0; 70];
        fields[node as usize % 70] = FIRST + (node + 1) * 296;
        writer.instance(FIRST + node * 296, NODE, &fields);
    }
    assert_eq!(summary(&writer.bytes()).unwrap().holders[0].retained_bytes, Bytes(140 * 296));
}

#[test]
fn garbage_is_apart_and_fillers_are_left_out() {
    let mut writer = chain(8, 10, 24);
    writer.instance(0x9000, NODE, &[0, 0, 0]);
    let without_filler = summary(&writer.bytes()).unwrap();
    assert_eq!(without_filler.reachable.not_at_all, Bytes(24));
    writer.longs(0xa000, 0);
    *writer.heap.last_mut().unwrap() = 10;
    assert_eq!(summary(&writer.bytes()).unwrap().bytes, without_filler.bytes);
}
