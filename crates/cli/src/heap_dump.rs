//! Reads the heap dumps that the reader has found in a file.

use std::fs::File;
use std::io::{self, Read, Seek};

use pausetrail_heap::{Error, Heap, Limits};
use pausetrail_read::{Reader, is_heap_dump, open_heap_dump};

use crate::progress::Progress;

/// `name` is what `file` was called when `reader` read it.
pub(crate) fn read_found(reader: &mut Reader, name: &str, file: &File, progress: &mut Progress) {
    for dump_name in reader.take_heap_dumps() {
        // Each step frees the last one's columns, which would otherwise add a third to the peak.
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
        let heap = read(name, file, &dump_name, progress);
        reader.add_heap_dump(&dump_name, heap.map(|it| it.reading()).map_err(|it| it.to_string()));
    }
}

fn read(name: &str, mut file: &File, dump: &str, progress: &mut Progress) -> Result<Heap, Error> {
    let mut head = Vec::new();
    file.rewind()?;
    file.take(32).read_to_end(&mut head)?;
    file.rewind()?;
    if is_heap_dump(&head) {
        return pausetrail_heap::read(progress.watch(file));
    }
    let scan = |bytes: &mut dyn Read| pausetrail_heap::scan(bytes, Limits::WIDEST);
    let scanned = open_heap_dump(name, progress.watch(file), dump, scan);
    let mut lookup = scanned.ok_or_else(|| io::Error::other("it changed while it was read"))??;
    let look_up = |bytes: &mut dyn Read| pausetrail_heap::look_up_in_stream(&mut lookup, bytes);
    open_heap_dump(name, file, dump, look_up).transpose()?;
    Ok(lookup.finish())
}
