//! Reads every frame of a zstd file, and what a frame holds when it is cut short.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// An empty last block and room for a checksum. The decoder keeps a window of text back until a
/// frame ends, so this is how a damaged frame is made to give it up.
const END_OF_FRAME: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

pub(super) struct Frames<'a> {
    input: BufReader<&'a mut dyn Read>,
    frame: FrameDecoder,
    failure: Option<io::Error>,
}

impl<'a> Frames<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        Self { input: BufReader::new(input), frame: FrameDecoder::new(), failure: None }
    }

    fn decode_block(&mut self, block: Option<&[u8]>) -> io::Result<()> {
        let mut block = block;
        let input: &mut dyn Read = match &mut block {
            Some(block) => block,
            None => &mut self.input,
        };
        let decoded = self.frame.decode_blocks(input, BlockDecodingStrategy::UptoBlocks(1));
        decoded.map(drop).map_err(io::Error::other)
    }
}

impl Read for Frames<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if let Some(failure) = self.failure.take() {
                return Err(failure);
            } else if !self.frame.is_finished() {
                if let Err(failure) = self.decode_block(None) {
                    self.failure = Some(failure);
                    self.decode_block(Some(END_OF_FRAME))?;
                }
            } else if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.frame.reset(&mut self.input).map_err(io::Error::other)?;
            }
        }
        self.frame.read(buffer)
    }
}
