//! Writes and reads the bits of a link: flags, numbers, text and sections.
//!
//! A payload is a table of texts, then sections as (number, JVM, length, bytes), then a zero.

use std::mem::{replace, take};

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

use crate::Error;
use crate::privacy::Disclosure;

/// The most memory that a link may unpack to.
const MAX_UNPACKED_BYTES: usize = 2 << 20;

pub struct Writer {
    bits: BitWriter<Vec<u8>, BigEndian>,
    texts: Vec<String>,
    pub disclosure: Disclosure,
}

impl Writer {
    pub fn new(disclosure: Disclosure) -> Self {
        Self { bits: BitWriter::new(Vec::new()), texts: Vec::new(), disclosure }
    }

    pub fn finish(mut self) -> (Vec<u8>, Disclosure) {
        self.number(0);
        let sections = self.take_bytes(BitWriter::new(Vec::new()));
        let texts = take(&mut self.texts);
        self.number(texts.len() as u64);
        texts.iter().for_each(|text| self.bytes(text.as_bytes()));
        let table = self.take_bytes(BitWriter::new(Vec::new()));
        ([table, sections].concat(), self.disclosure)
    }

    /// Writes a part that a reader can skip. `number` is not zero.
    pub fn section(&mut self, number: u32, jvm: usize, write: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.bits, BitWriter::new(Vec::new()));
        write(self);
        let bytes = self.take_bytes(outer);
        self.number(number.into());
        self.number(jvm as u64);
        self.bytes(&bytes);
    }

    /// What was written, padded to whole bytes. Writing goes on in `next`.
    fn take_bytes(&mut self, next: BitWriter<Vec<u8>, BigEndian>) -> Vec<u8> {
        self.bits(7, 0);
        replace(&mut self.bits, next).into_writer()
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        bytes.iter().for_each(|&byte| self.bits(8, byte.into()));
    }

    /// The lowest `count` bits of `value`.
    pub fn bits(&mut self, count: u32, value: u64) {
        let mask = u64::MAX.checked_shr(u64::BITS - count).unwrap_or(0);
        // Writing to memory fails only for a value wider than `count`, which the mask rules out.
        let _ = self.bits.write_var(count, value & mask);
    }

    pub fn flag(&mut self, flag: bool) {
        self.bits(1, flag.into());
    }

    pub fn unary(&mut self, value: u64) {
        (0..value).for_each(|_| self.flag(false));
        self.flag(true);
    }

    /// Elias's delta code: the width of the number's width, its width, and then the number.
    pub fn number(&mut self, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        let magnitude = (width + 1).ilog2();
        self.unary(magnitude.into());
        self.bits(magnitude, (width + 1).into());
        self.bits(width.saturating_sub(1), value);
    }

    /// A number in the largest of four units, each `step` times the last, that divides it.
    pub fn scaled(&mut self, value: u64, step: u64) {
        let unit = (0..4).rfind(|&unit| value.is_multiple_of(step.pow(unit))).unwrap_or(0);
        self.bits(2, unit.into());
        self.number(value / step.pow(unit));
    }

    /// Text stands once, ahead of all sections, so that skipping one loses none.
    pub fn text(&mut self, text: &str) {
        let index = self.texts.iter().position(|earlier| earlier == text).unwrap_or_else(|| {
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        });
        self.number(index as u64 + 1);
    }
}

/// A section that has not been read yet.
pub struct RawSection {
    pub number: u32,
    pub jvm: usize,
    bytes: Vec<u8>,
}

pub struct Reader<'a> {
    bits: BitReader<&'a [u8], BigEndian>,
    texts: Vec<String>,
    unpacked: usize,
    version: usize,
}

impl<'a> Reader<'a> {
    pub fn new(version: usize, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut input =
            Self { bits: BitReader::new(bytes), texts: Vec::new(), unpacked: 0, version };
        if version > 1 {
            input.texts = input.list(Self::spelled_text)?;
            input.bits.byte_align();
        }
        Ok(input)
    }

    pub fn version(&self) -> usize {
        self.version
    }

    pub fn next_section(&mut self) -> Result<Option<RawSection>, Error> {
        let number = u32::try_from(self.number()?).map_err(|_| Error::Altered)?;
        if number == 0 {
            return Ok(None);
        }
        let jvm = usize::try_from(self.number()?).map_err(|_| Error::Altered)?;
        Ok(Some(RawSection { number, jvm, bytes: self.bytes()? }))
    }

    /// Reads a section. What a later release added at its end is passed over.
    pub fn within<T>(&mut self, section: &RawSection, read: impl FnOnce(&mut Reader) -> T) -> T {
        let (bits, texts) = (BitReader::new(&section.bytes[..]), take(&mut self.texts));
        let mut inner = Reader { bits, texts, unpacked: self.unpacked, version: self.version };
        let result = read(&mut inner);
        (self.texts, self.unpacked) = (inner.texts, inner.unpacked);
        result
    }

    fn bytes(&mut self) -> Result<Vec<u8>, Error> {
        let length = self.length::<u8>()?;
        self.bits.read_to_vec(length).map_err(|_| Error::Altered)
    }

    fn spelled_text(&mut self) -> Result<String, Error> {
        String::from_utf8(self.bytes()?).map_err(|_| Error::Altered)
    }

    pub fn bits(&mut self, count: u32) -> Result<u64, Error> {
        self.bits.read_var(count).map_err(|_| Error::Altered)
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.bits(1)? == 1)
    }

    pub fn unary(&mut self) -> Result<u32, Error> {
        self.bits.read_unary::<1>().map_err(|_| Error::Altered)
    }

    pub fn number(&mut self) -> Result<u64, Error> {
        let magnitude = self.unary()?;
        match self.with_leading_one(magnitude.into())? - 1 {
            0 => Ok(0),
            width => self.with_leading_one(width - 1),
        }
    }

    fn with_leading_one(&mut self, count: u64) -> Result<u64, Error> {
        match count {
            0..64 => Ok(1 << count | self.bits(count as u32)?),
            _ => Err(Error::Altered),
        }
    }

    pub fn scaled(&mut self, step: u64) -> Result<u64, Error> {
        let unit = step.pow(self.bits(2)? as u32);
        self.number()?.checked_mul(unit).ok_or(Error::Altered)
    }

    /// The length of a list of `T`, which is refused before it is allocated if it is too large.
    pub fn length<T>(&mut self) -> Result<usize, Error> {
        let length = usize::try_from(self.number()?).map_err(|_| Error::TooLarge)?;
        self.unpack(length.saturating_mul(size_of::<T>()))?;
        Ok(length)
    }

    pub fn list<T>(
        &mut self,
        take: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        for _ in 0..self.length::<T>()? {
            items.push(take(self)?);
        }
        Ok(items)
    }

    fn unpack(&mut self, bytes: usize) -> Result<(), Error> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked > MAX_UNPACKED_BYTES { Err(Error::TooLarge) } else { Ok(()) }
    }

    pub fn text(&mut self) -> Result<String, Error> {
        let reference = usize::try_from(self.number()?).map_err(|_| Error::Altered)?;
        if let Some(index) = reference.checked_sub(1) {
            let text = self.texts.get(index).ok_or(Error::Altered)?.clone();
            self.unpack(text.len())?;
            return Ok(text);
        }
        // Version 1 spells a text where it is first used.
        let text = self.spelled_text()?;
        self.texts.push(text.clone());
        Ok(text)
    }
}
