//! Writes a seed for the `heap` target. A JVM's own dump takes megabytes, which is too slow to
//! mutate, so this one has a few objects of each kind that the analysis treats apart.

use std::path::Path;
use std::{fs, io};

const OBJECT: u8 = 2;
const INT: u8 = 10;

/// A name, the number of its superclass and of its loader, and its fields.
type Class = (&'static str, u32, u32, &'static [(&'static str, u8)]);

/// A class has the number of its place here, from 1. Objects are numbered from 20.
const CLASSES: [Class; 16] = [
    ("java/lang/String", 0, 0, &[("value", OBJECT)]),
    ("java/lang/Thread", 0, 0, &[("name", OBJECT), ("threadLocals", OBJECT)]),
    ("java/lang/ref/Reference", 0, 0, &[("referent", OBJECT), ("discovered", OBJECT)]),
    ("java/lang/ref/SoftReference", 3, 0, &[]),
    ("java/lang/ref/FinalReference", 3, 0, &[]),
    ("java/lang/ThreadLocal$ThreadLocalMap$Entry", 3, 0, &[("value", OBJECT)]),
    ("java/nio/DirectByteBuffer", 0, 0, &[("capacity", INT), ("att", OBJECT), ("fd", OBJECT)]),
    ("java/util/AbstractMap", 0, 0, &[]),
    ("java/util/HashMap", 8, 0, &[("table", OBJECT)]),
    ("java/util/HashMap$Node", 0, 0, &[("key", OBJECT), ("value", OBJECT)]),
    ("[Ljava/util/HashMap$Node;", 0, 0, &[]),
    ("app/Store", 0, 0, &[("first", OBJECT), ("second", OBJECT)]),
    ("app/Plugin", 0, 30, &[]),
    ("app/Plugin", 0, 31, &[]),
    ("app/Plugin", 0, 32, &[]),
    ("java/lang/OutOfMemoryError", 0, 0, &[]),
];

/// A number, a class, and the numbers that its fields refer to.
const INSTANCES: [(u32, u32, &[u32]); 17] = [
    (20, 1, &[40]),
    (21, 2, &[20, 22]),
    (22, 6, &[26, 23, 0]),
    (23, 12, &[27, 24]),
    (24, 4, &[29, 0]),
    (25, 5, &[36, 0]),
    (26, 7, &[9, 0, 0]),
    (27, 9, &[41]),
    (28, 10, &[20, 33]),
    (29, 12, &[29, 36]),
    (30, 8, &[]),
    (31, 8, &[]),
    (32, 8, &[]),
    (33, 13, &[]),
    (34, 14, &[]),
    (35, 15, &[]),
    (36, 12, &[0, 0]),
];

/// With ids of four bytes.
fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn ids(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (number * 24).to_be_bytes()).collect()
}

fn record(tag: u8, body: &[u8]) -> Vec<u8> {
    [&[tag][..], &words(&[0, body.len() as u32]), body].concat()
}

fn main() -> io::Result<()> {
    let (mut names, mut tables, mut heap) = (Vec::new(), Vec::new(), Vec::new());
    let mut name = |text: &str| {
        let id = words(&[names.len() as u32 + 1]);
        names.extend(record(0x01, &[&id, text.as_bytes()].concat()));
        id
    };
    for (number, (class, above, loader, fields)) in (1..).zip(CLASSES) {
        tables.extend(record(0x02, &[words(&[number]), ids(&[number, 0]), name(class)].concat()));
        heap.extend(
            [vec![0x20], ids(&[number, 0, above, loader, 0, 0, 0, 0, 0]), vec![0, 0]].concat(),
        );
        match class {
            "app/Store" => heap.extend([vec![0, 1], name("it"), vec![OBJECT], ids(&[23])].concat()),
            _ => heap.extend([0, 0]),
        }
        heap.extend([0, fields.len() as u8]);
        fields.iter().for_each(|&(field, code)| heap.extend([name(field), vec![code]].concat()));
    }
    for (frame, class, method) in [(1, 16, "<init>"), (2, 12, "run")] {
        tables.extend(record(
            0x04,
            &[words(&[frame]), name(method), words(&[0, 0, class, 7])].concat(),
        ));
    }
    tables.extend(record(0x05, &words(&[1, 1, 2, 1, 2])));
    for (number, class, fields) in INSTANCES {
        let length = words(&[4 * fields.len() as u32]);
        heap.extend([vec![0x21], ids(&[number, 0, class]), length, ids(fields)].concat());
    }
    heap.extend([vec![0x23], ids(&[40, 0]), words(&[4]), b"\x08main".to_vec()].concat());
    heap.extend([vec![0x22], ids(&[41, 0]), words(&[4]), ids(&[11, 28, 0, 34, 35])].concat());
    heap.extend(
        [vec![0x08], ids(&[21]), words(&[1, 1]), vec![0x03], ids(&[25]), words(&[1, 1])].concat(),
    );
    let header = [b"JAVA PROFILE 1.0.2\0".to_vec(), words(&[4, 400, 0])].concat();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/heap");
    fs::create_dir_all(&folder)?;
    fs::write(
        folder.join("seed"),
        [header, names, tables, record(0x1c, &heap), record(0x2c, &[])].concat(),
    )
}
