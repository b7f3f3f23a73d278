//! `jcmd VM.classloader_stats`.

use pausetrail_model::{ClassLoader, ClassLoaders, Jvm, Place};

use crate::cursor::{Cursor, contains, find};
use crate::dialect::{Claim, Dialect, Line};
use crate::format::threads::Shared;
use crate::record::{Sink, Stamp};

const HEADER: &str = "ChunkSz";
const FOOTER: [&str; 3] = ["Total = ", "ChunkSz: ", "BlockSz: "];

#[derive(Default)]
pub(crate) struct LoaderStatistics {
    open: Option<(Place, Stamp, ClassLoaders)>,
    names: Shared,
}

impl Dialect for LoaderStatistics {
    fn keywords() -> Vec<&'static str> {
        vec![HEADER]
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        find(raw, "ClassLoader ").filter(|_| contains(raw, HEADER) && contains(raw, "CLD*"))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if Self::locate(line.text).is_some() {
            self.finish(sink);
            self.open = Some((line.place, *line.shipped, ClassLoaders::default()));
            return Claim::Understood;
        }
        let Some((.., ClassLoaders(loaders))) = &mut self.open else { return Claim::NotMine };
        let mut text = Cursor::new(line.text.trim_ascii_start());
        if text.eat_any(&FOOTER) {
            if contains(line.text, FOOTER[2]) {
                self.finish(sink);
            }
        } else if let Some((classes, size, class)) = text.attempt(row) {
            let class = self.names.name(&String::from_utf8_lossy(class));
            loaders.push(ClassLoader { class, classes, size });
        } else if let Some((_, size)) = sizes(&mut text).filter(|_| text.skip_spaces().eat("+ ")) {
            // Hidden classes come and go with use, so they are left out of a loader's count.
            if let Some(loader) = loaders.last_mut() {
                loader.size = loader.size.saturating_add(size);
            }
        } else {
            return Claim::NotMine;
        }
        Claim::Understood
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((place, taken, loaders)) = self.open.take().filter(|it| !it.2.0.is_empty()) {
            sink.snapshot(taken, place, Jvm::default(), loaders.into());
        }
    }
}

/// `0x…  0x…  0x…  330  1597440  1540824  org.apache.catalina.loader.ParallelWebappClassLoader`
fn row<'a>(text: &mut Cursor<'a>) -> Option<(u64, u64, &'a [u8])> {
    (0..3).all(|_| text.word().starts_with(b"0x")).then_some(())?;
    let (classes, size) = sizes(text)?;
    Some((classes, size, text.skip_spaces().rest())).filter(|_| !text.is_empty())
}

/// The number of classes, and the size of the chunks that hold them.
fn sizes(text: &mut Cursor<'_>) -> Option<(u64, u64)> {
    let mut number = || text.skip_spaces().integer();
    let (classes, chunks, _blocks) = (number()?, number()?, number()?);
    Some((classes, chunks))
}
