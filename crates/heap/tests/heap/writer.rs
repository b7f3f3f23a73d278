//! Writes small dumps, for shapes that no JVM at hand writes.

use std::io::Cursor;

use pausetrail_heap::Error;
use pausetrail_model::HeapDump;

pub struct Writer {
    id_width: usize,
    tables: Vec<u8>,
    pub heap: Vec<u8>,
    next_name: u64,
}

impl Writer {
    pub fn new(id_width: usize) -> Self {
        Self { id_width, tables: Vec::new(), heap: Vec::new(), next_name: 1 }
    }

    fn ids(&self, ids: &[u64]) -> Vec<u8> {
        ids.iter().flat_map(|id| id.to_be_bytes()[8 - self.id_width..].to_vec()).collect()
    }

    fn name(&mut self, name: &str) -> Vec<u8> {
        self.next_name += 1;
        let id = self.ids(&[self.next_name]);
        self.tables.extend(record(0x01, &[&id, name.as_bytes()].concat()));
        id
    }

    /// A class of the boot loader, whose fields and statics are all references.
    pub fn class(&mut self, id: u64, name: &str, fields: &[&str], statics: &[(&str, u64)]) {
        let (name, id) = (self.name(name), self.ids(&[id]));
        self.tables.extend(record(0x02, &[&[0; 4][..], &id, &[0; 4], &name].concat()));
        let mut body = [&[0x20][..], &id, &[0; 4], &self.ids(&[0; 6]), &[0; 6]].concat();
        body.extend((statics.len() as u16).to_be_bytes());
        for &(name, target) in statics {
            body.extend([self.name(name), vec![2], self.ids(&[target])].concat());
        }
        body.extend((fields.len() as u16).to_be_bytes());
        for name in fields {
            body.extend([self.name(name), vec![2]].concat());
        }
        self.heap.extend(body);
    }

    pub fn instance(&mut self, id: u64, class: u64, fields: &[u64]) {
        let (id, class, fields) = (self.ids(&[id]), self.ids(&[class]), self.ids(fields));
        let length = (fields.len() as u32).to_be_bytes();
        self.heap.extend([&[0x21][..], &id, &[0; 4], &class, &length, &fields].concat());
    }

    /// Only the head of an array of longs, whatever its length.
    pub fn longs(&mut self, id: u64, length: u32) {
        let id = self.ids(&[id]);
        self.heap.extend([&[0x23][..], &id, &[0; 4], &length.to_be_bytes(), &[11]].concat());
    }

    pub fn bytes(&self) -> Vec<u8> {
        let header = [&b"JAVA PROFILE 1.0.2\0"[..], &(self.id_width as u32).to_be_bytes(), &[0; 8]];
        [header.concat(), self.tables.clone(), record(0x1c, &self.heap), record(0x2c, &[])].concat()
    }

    /// Where [`Self::bytes`] has the length of the segment.
    pub fn segment_length_at(&self) -> usize {
        31 + self.tables.len() + 5
    }
}

fn record(tag: u8, body: &[u8]) -> Vec<u8> {
    [&[tag, 0, 0, 0, 0][..], &(body.len() as u32).to_be_bytes(), body].concat()
}

pub fn summary(bytes: &[u8]) -> Result<HeapDump, Error> {
    pausetrail_heap::read(Cursor::new(bytes)).map(|heap| heap.summary())
}

pub const NODE: u64 = 0x1000;
pub const FIRST: u64 = 0x2000;

/// `Log.head` keeps a chain of nodes with three references each, which lie `size` apart.
pub fn chain(id_width: usize, nodes: u64, size: u64) -> Writer {
    let mut writer = Writer::new(id_width);
    writer.class(NODE, "app/Log", &["next", "a", "b"], &[("head", FIRST)]);
    for id in (0..nodes).map(|node| FIRST + node * size) {
        writer.instance(id, NODE, &[id + size, 0, 0]);
    }
    writer
}
