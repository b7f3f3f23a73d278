//! gzip and zstd files, which are a row of members that each unpack alone.

use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use flate2::bufread::GzDecoder;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::errors::ReadFrameHeaderError::SkipFrame;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder, StreamingDecoder};

/// That of `zstd --long=31`, the most that zstd writes. Memory is taken only as text fills it.
const LARGEST_ZSTD_WINDOW: u64 = 1 << 31;

/// The first byte of a zstd frame that holds no text, such as pzstd puts before each that does.
const SKIPPABLE_FRAMES: RangeInclusive<u8> = 0x50..=0x5f;

/// The decoder of one member.
pub(super) trait Member<R>: Read + Sized {
    /// `None` at the end of the input.
    fn open(input: R) -> io::Result<Option<Self>>;

    fn into_input(self) -> R;
}

/// Reads all members as one text.
pub(super) enum Members<R, M> {
    Before(R),
    Inside(M),
    Ended,
}

pub(super) fn gzip<R: BufRead>(input: R) -> Members<R, GzDecoder<R>> {
    Members::Before(input)
}

pub(super) fn zstd<R: BufRead>(input: R) -> Members<R, Frame<R>> {
    Members::Before(input)
}

impl<R, M: Member<R>> Read for Members<R, M> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Self::Inside(member) = self {
                let read = member.read(buffer)?;
                if read > 0 || buffer.is_empty() {
                    return Ok(read);
                }
            }
            let input = match std::mem::replace(self, Self::Ended) {
                Self::Before(input) => input,
                Self::Inside(member) => member.into_input(),
                Self::Ended => return Ok(0),
            };
            *self = M::open(input)?.map_or(Self::Ended, Self::Inside);
        }
    }
}

impl<R: BufRead> Member<R> for GzDecoder<R> {
    fn open(mut input: R) -> io::Result<Option<Self>> {
        Ok(skip_padding(&mut input)?.then(|| Self::new(input)))
    }

    fn into_input(self) -> R {
        self.into_inner()
    }
}

/// A zstd frame. One that is cut short gives all of its whole blocks before it fails.
pub(super) struct Frame<R: Read> {
    stream: StreamingDecoder<R, FrameDecoder>,
    failure: Option<io::Error>,
}

impl<R: Read> Read for Frame<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// An empty block that is marked as the last, and room for a checksum.
        const FRAME_END: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
        if self.failure.is_none() {
            match self.stream.read(buffer) {
                Ok(read) => return Ok(read),
                Err(error) => self.failure = Some(error),
            }
            // The decoder holds a window of text back until its frame ends.
            let ended = self.stream.decoder.decode_blocks(FRAME_END, BlockDecodingStrategy::All);
            ended.map_err(io::Error::other)?;
        }
        match self.stream.read(buffer)? {
            0 if !buffer.is_empty() => self.failure.take().map_or(Ok(0), Err),
            read => Ok(read),
        }
    }
}

impl<R: BufRead> Member<R> for Frame<R> {
    fn open(mut input: R) -> io::Result<Option<Self>> {
        while skip_padding(&mut input)? {
            if !input.fill_buf()?.first().is_some_and(|first| SKIPPABLE_FRAMES.contains(first)) {
                let stream = StreamingDecoder::new_with_max_window_size(input, LARGEST_ZSTD_WINDOW);
                return Ok(Some(Self { stream: stream.map_err(io::Error::other)?, failure: None }));
            }
            // The decoder leaves it to its caller to pass over these.
            let Err(FrameDecoderError::ReadFrameHeaderError(SkipFrame { length, .. })) =
                FrameDecoder::new().init(&mut input)
            else {
                return Err(io::ErrorKind::InvalidData.into());
            };
            io::copy(&mut input.by_ref().take(length.into()), &mut io::sink())?;
        }
        Ok(None)
    }

    fn into_input(self) -> R {
        self.stream.into_inner()
    }
}

/// Passes over the zeros with which block devices and `tar` pad a file. Answers whether more follows.
fn skip_padding(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let ahead = input.fill_buf()?;
        match ahead.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!ahead.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}
