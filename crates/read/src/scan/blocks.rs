//! Cuts text into blocks of whole lines, in the same way whatever chunks it comes in.

use std::borrow::Cow;

/// The first block is larger, since how a text was wrapped is judged by it. Most pastes fit.
const FIRST_BLOCK: usize = 2 << 20;
/// Small enough to stay in the processor's cache while it is read.
const BLOCK: usize = 256 << 10;
const ESCAPE: u8 = 0x1b;
/// What chat tools and wikis turn padding into.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

pub(super) struct Blocks {
    buffer: Vec<u8>,
    /// How much of the buffer was left over from the last block, and so has no line end.
    carried: usize,
    /// Known once there is a first block.
    line_end: Option<u8>,
    /// Of a longer line, just enough is kept to know it for one.
    longest_line: usize,
}

impl Blocks {
    pub fn new(longest_line: usize) -> Self {
        Self { buffer: Vec::new(), carried: 0, line_end: None, longest_line }
    }

    /// Gives `read` each block that the chunk completes. Every line in it ends with a line feed.
    pub fn feed(&mut self, mut chunk: &[u8], read: &mut dyn FnMut(&[u8])) {
        while !chunk.is_empty() {
            let full = self.carried + if self.line_end.is_none() { FIRST_BLOCK } else { BLOCK };
            let (taken, rest) = chunk.split_at(chunk.len().min(full - self.buffer.len()));
            self.buffer.extend_from_slice(taken);
            chunk = rest;
            if self.buffer.len() == full {
                self.cut(read);
            }
        }
    }

    pub fn finish(&mut self, read: &mut dyn FnMut(&[u8])) {
        let end = *self.line_end.get_or_insert_with(|| line_end(&self.buffer));
        if self.buffer.iter().rfind(|&&byte| byte != 0).is_some_and(|&last| last != end) {
            self.buffer.push(end);
        }
        self.cut(read);
    }

    fn cut(&mut self, read: &mut dyn FnMut(&[u8])) {
        let end = *self.line_end.get_or_insert_with(|| line_end(&self.buffer));
        if let Some(last) = memchr::memrchr(end, &self.buffer[self.carried..]) {
            let length = self.carried + last + 1;
            let block = &mut self.buffer[..length];
            if end != b'\n' {
                block.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
                block.iter_mut().filter(|byte| **byte == end).for_each(|byte| *byte = b'\n');
            }
            read(&without_controls(block));
            self.buffer.drain(..length);
        } else {
            // Rotation by truncation can leave any number of NULs before a line.
            let added = self.buffer.split_off(self.carried);
            self.buffer.extend(added.into_iter().filter(|&byte| byte != 0));
            self.buffer.truncate(2 * self.longest_line);
        }
        self.carried = self.buffer.len();
    }
}

/// What ends the lines of a text that starts with `head`. Old Mac editors save with CR alone.
pub(crate) fn line_end(head: &[u8]) -> u8 {
    let head = &head[..head.len().min(16 << 10)];
    if head.contains(&b'\r') && !head.trim_ascii_end().contains(&b'\n') { b'\r' } else { b'\n' }
}

/// The text with plain spaces, and without NULs or the escape sequences that colour a terminal.
pub(super) fn without_controls(text: &[u8]) -> Cow<'_, [u8]> {
    let next = |text: &[u8]| memchr::memchr3(0, ESCAPE, NO_BREAK_SPACE[0], text);
    if next(text).is_none() {
        return Cow::Borrowed(text);
    }
    let (mut clean, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(at) = next(rest) {
        clean.extend_from_slice(&rest[..at]);
        rest = match &rest[at..] {
            [ESCAPE, b'[', sequence @ ..] => {
                let parameters = sequence.iter().take_while(|byte| (b' '..=b'?').contains(byte));
                match &sequence[parameters.count()..] {
                    [b'@'..=b'~', after @ ..] => after,
                    cut_short => cut_short,
                }
            }
            nuls @ [0, ..] => &nuls[nuls.iter().take_while(|&&byte| byte == 0).count()..],
            [ESCAPE, after @ ..] => after,
            other => {
                let after_space = other.strip_prefix(NO_BREAK_SPACE);
                clean.push(if after_space.is_some() { b' ' } else { other[0] });
                after_space.unwrap_or(&other[1..])
            }
        };
    }
    clean.extend_from_slice(rest);
    Cow::Owned(clean)
}
