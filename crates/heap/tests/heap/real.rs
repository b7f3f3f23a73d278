//! A dump that JDK 21 wrote of `tests/lab/Holders.java`. Its arrays were then zeroed, but for the
//! names of its threads and the keys of its sessions.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use flate2::read::MultiGzDecoder;
use pausetrail_heap::{Explorer, Limits, Scan};
use pausetrail_model::{Bytes, HeapAnswer, HeapDump, HeapQuestion, HeapRow, Holder, HolderKind};

pub static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let packed = include_bytes!("../../../../tests/samples/21-holders.hprof.gz");
    let mut bytes = Vec::new();
    MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    bytes
});

pub static DUMP: LazyLock<HeapDump> =
    LazyLock::new(|| pausetrail_heap::read(Cursor::new(&*BYTES)).unwrap().summary());

fn holder(name: &str) -> &'static Holder {
    let names: Vec<_> = DUMP.holders.iter().map(|it| &it.name).collect();
    DUMP.holders.iter().find(|it| it.name == name).unwrap_or_else(|| panic!("{name} in {names:?}"))
}

#[test]
fn each_holder_is_named_as_its_author_would() {
    let expected = [
        ("Holders.sessions", HolderKind::Static, Some(2000), "Session"),
        ("PriceService.cache", HolderKind::Field, Some(800), "double[]"),
        ("Mailer.outbox", HolderKind::Field, Some(600), "Delivery"),
        ("Export.collect", HolderKind::Local, Some(500), "int[]"),
        ("Holders.TRAIL", HolderKind::ThreadLocal, Some(400), "byte[]"),
        ("Holders.history", HolderKind::Static, None, "Link"),
    ];
    for (name, kind, entries, class) in expected {
        let holder = holder(name);
        let counted = holder.collection.as_ref().and_then(|it| it.entries);
        assert_eq!(
            (holder.kind, counted, &*holder.contents[0].name),
            (kind, entries, class),
            "{name}"
        );
    }
    assert_eq!(DUMP.holders[0].name, "Holders.sessions");
}

#[test]
fn sizes_are_those_in_the_heap() {
    let link = 12 + 4 + 4 + 4;
    let readings = 16 + 100 * 8;
    assert_eq!(holder("Holders.history").retained_bytes, Bytes(300 * (link + readings)));
    let parts = DUMP.reachable;
    assert_eq!(parts.strongly + parts.softly + parts.weakly + parts.not_at_all, DUMP.bytes);
    assert!(DUMP.holders.iter().map(|it| it.retained_bytes).sum::<Bytes>() <= parts.strongly);
}

#[test]
fn a_local_has_its_thread_and_a_thread_local_is_added_up() {
    let stack = holder("Export.collect").stack.as_ref().unwrap();
    assert_eq!((&*stack.thread, stack.threads), ("export-日本", 1));
    assert_eq!(holder("Holders.TRAIL").references, 4);
}

#[test]
fn two_holders_of_the_same_objects_are_named_together() {
    let joint = holder("Holders.unpaid");
    assert_eq!(joint.shared_with.as_deref(), Some("Holders.byNumber"));
    assert!(joint.retained_bytes >= Bytes(300 * (16 + 1016)));
}

#[test]
fn soft_references_buffers_and_loaders_are_apart() {
    let (soft, buffers) = (&DUMP.soft_holders[0], &DUMP.buffer_holders[0]);
    assert_eq!(
        (&*soft.name, soft.count, soft.bytes),
        ("Holders.thumbnails", 12, Bytes(12 * 50_016))
    );
    assert!(DUMP.holders.iter().all(|it| it.name != "Holders.thumbnails"));
    assert_eq!((&*buffers.name, buffers.count), ("Holders.uploads", 12), "slices own nothing");
    assert_eq!(buffers.bytes, Bytes::from_mib(12));
    let [loaders] = &DUMP.pinned_loaders[..] else { panic!("{:?}", DUMP.pinned_loaders) };
    assert_eq!((loaders.loaders, &*loaders.pinned_by), (12, "Holders.plugins"));
}

#[test]
fn no_value_leaves_the_heap() {
    assert!(BYTES.windows(10).any(|window| window == b"SECRET-key"));
    assert!(!format!("{:?}", *DUMP).contains("SECRET"));
}

#[test]
fn the_size_of_the_chunks_makes_no_difference() {
    let mut scan = Scan::new(Limits::WIDEST);
    BYTES.chunks(37).for_each(|chunk| scan.feed(chunk).unwrap());
    let mut lookup = scan.finish().unwrap();
    while let Some(at) = lookup.position() {
        lookup.feed(&BYTES[at as usize..][..11]);
    }
    assert_eq!(lookup.finish().summary(), *DUMP);
}

#[test]
fn the_tree_opens_from_a_holder_to_its_objects() {
    let mut explorer = Explorer::new(pausetrail_heap::read(Cursor::new(&*BYTES)).unwrap());
    let mut first = |question: HeapQuestion| -> HeapRow {
        let HeapAnswer::Rows { mut rows, .. } = explorer.answer(&question) else { panic!() };
        rows.remove(0)
    };
    let holder = first(HeapQuestion::Holders);
    let map = first(HeapQuestion::Children { row: holder.id });
    let sessions = first(HeapQuestion::Children { row: map.id });
    let state = first(HeapQuestion::Children { row: sessions.id });
    let links = first(HeapQuestion::Classes { search: " link".to_owned() });
    assert_eq!((&*holder.name, map.retained_bytes), ("Holders.sessions", holder.retained_bytes));
    assert_eq!((&*sessions.name, sessions.objects), ("Session", 2000));
    assert_eq!((&*state.note, &*state.name, state.has_children), ("state", "byte[]", false));
    assert_eq!(links.name, "java.util.concurrent.LinkedBlockingQueue");
    let HeapAnswer::Path(path) = explorer.answer(&HeapQuestion::Path { row: state.id }) else {
        panic!()
    };
    assert_eq!(path[0].to_string(), "static Holders.sessions → ConcurrentHashMap");
    assert_eq!(path.last().unwrap().to_string(), "Session.state → byte[]");
}
