//! GC roots, threads and their stacks.

use pausetrail_model::Origin;
use rustc_hash::FxHashMap;

use super::addresses::Index;
use super::classes::Classes;
use super::cursor::{Cursor, Stop};
use super::records::RootRecord;
use crate::graph::{Frame, Root, RootKind, Thread};

#[derive(Default)]
pub(super) struct Stacks {
    /// By serial.
    pub class_ids: FxHashMap<u32, u64>,
    /// The slot of each root.
    pub roots: Vec<(u64, RootRecord)>,
    /// By the serial of its class and the id of its name. Many threads share few methods.
    methods: FxHashMap<(u32, u64), Frame>,
    frames: FxHashMap<u64, Frame>,
    /// By serial.
    traces: FxHashMap<u32, Vec<Frame>>,
}

impl Stacks {
    pub fn frame(&mut self, mut body: Cursor, classes: &Classes) -> Result<(), Stop> {
        let (id, name, _signature, _file) = (body.id()?, body.id()?, body.id()?, body.id()?);
        let (class, line) = (body.u32()?, body.u32()?);
        let method = self.methods.entry((class, name)).or_insert_with(|| {
            let class = classes.name(self.class_ids.get(&class).copied().unwrap_or(0));
            let method = format!("{class}.{}", classes.symbols.get(name));
            Frame { origin: Origin::of(&method), method: method.into(), line: None }
        });
        let line = Some(line).filter(|&line| line.cast_signed() > 0);
        self.frames.insert(id, Frame { line, ..method.clone() });
        Ok(())
    }

    pub fn trace(&mut self, mut body: Cursor) -> Result<(), Stop> {
        let (serial, _thread) = (body.u32()?, body.u32()?);
        let mut frames = Vec::new();
        for _ in 0..body.u32()? {
            // The JVM writes each frame anew for each trace.
            frames.extend(self.frames.remove(&body.id()?));
        }
        self.traces.insert(serial, frames);
        Ok(())
    }

    /// Leaves out roots that lead to no object.
    pub fn finish(mut self, index: &Index) -> (Vec<Root>, Vec<Thread>) {
        let (mut threads, mut by_serial) = (Vec::new(), FxHashMap::default());
        for (slot, root) in &self.roots {
            if let (RootRecord::Thread { serial, trace }, Some(object)) =
                (root, index.object(*slot))
            {
                by_serial.insert(*serial, threads.len() as u32);
                let frames = self.traces.remove(trace).unwrap_or_default();
                threads.push(Thread { object, name: format!("#{serial}"), frames });
            }
        }
        let root = |(slot, root): (u64, RootRecord)| {
            let kind = match root {
                RootRecord::Thread { serial, .. } => {
                    by_serial.get(&serial).map(|&thread| RootKind::Thread { thread })
                }
                RootRecord::Local { thread, frame } => {
                    by_serial.get(&thread).map(|&thread| RootKind::Local { thread, frame })
                }
                RootRecord::Class => Some(RootKind::Class),
                RootRecord::Native => None,
            };
            Some(Root { object: index.object(slot)?, kind: kind.unwrap_or(RootKind::Native) })
        };
        (self.roots.into_iter().filter_map(root).collect(), threads)
    }
}
