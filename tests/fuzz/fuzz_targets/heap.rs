//! Any bytes as a heap dump, through to the finished report and the page's tree.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::Corpus;
use pausetrail_heap::Explorer;
use pausetrail_model::{HeapAnswer, HeapQuestion};
use pausetrail_read::Reader;
use pausetrail_report::Question;

const MOST_ROWS_OPENED: usize = 20;

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    if !pausetrail_read::is_heap_dump(input) {
        return Corpus::Reject;
    }
    let Ok(heap) = pausetrail_heap::read(Cursor::new(input)) else { return Corpus::Keep };
    let mut reader = Reader::new();
    reader.add_heap_dump("input", Ok(heap.reading()));
    let evidence = reader.finish().expect("a dump that was read is evidence");
    pausetrail_fuzz::show(&pausetrail_analyze::analyze(&evidence, &Question::default()));

    let mut explorer = Explorer::new(heap);
    let mut questions =
        vec![HeapQuestion::Classes { search: String::new() }, HeapQuestion::Holders];
    for _ in 0..MOST_ROWS_OPENED {
        let Some(question) = questions.pop() else { break };
        if let HeapAnswer::Rows { rows, .. } = explorer.answer(&question) {
            for row in rows.iter().take(3).map(|row| row.id) {
                explorer.answer(&HeapQuestion::Path { row });
                questions.push(HeapQuestion::Children { row });
            }
        }
    }
    Corpus::Keep
});
