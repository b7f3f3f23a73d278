//! Big-endian values from a slice that may end too soon.

/// Why a record could not be taken.
pub(super) enum Stop {
    /// It takes at least this many bytes.
    Short(usize),
    Damaged(&'static str),
}

/// The type code of a reference.
pub(super) const REFERENCE: u8 = 2;

/// The primitive types and their sizes, in the order of their codes.
pub(super) const PRIMITIVES: [(&str, u32); 8] = [
    ("boolean", 1),
    ("char", 2),
    ("float", 4),
    ("double", 8),
    ("byte", 1),
    ("short", 2),
    ("int", 4),
    ("long", 8),
];

/// The position in [`PRIMITIVES`] of a type code.
#[inline]
pub(super) fn primitive(code: u8) -> Result<usize, Stop> {
    match code {
        4..=11 => Ok(usize::from(code) - 4),
        _ => Err(Stop::Damaged("a value has no known type")),
    }
}

/// The id at the start of `bytes`, which the caller knows to be long enough.
#[inline]
pub(super) fn id_at(bytes: &[u8], id_width: usize) -> u64 {
    match id_width {
        8 => bytes.first_chunk().map_or(0, |it| u64::from_be_bytes(*it)),
        _ => bytes.first_chunk().map_or(0, |it| u32::from_be_bytes(*it).into()),
    }
}

pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: usize,
    pub id_width: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8], id_width: usize) -> Self {
        Self { bytes, at: 0, id_width }
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Stop> {
        let end = self.at.saturating_add(length);
        let taken = self.bytes.get(self.at..end).ok_or(Stop::Short(end))?;
        self.at = end;
        Ok(taken)
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Stop> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Result<u16, Stop> {
        Ok(self.number(2)? as u16)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Stop> {
        Ok(id_at(self.take(4)?, 4) as u32)
    }

    pub fn number(&mut self, width: usize) -> Result<u64, Stop> {
        Ok(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    #[inline]
    pub fn id(&mut self) -> Result<u64, Stop> {
        Ok(id_at(self.take(self.id_width)?, self.id_width))
    }

    /// The bytes that a value of this type takes in the file.
    pub fn width(&self, code: u8) -> Result<usize, Stop> {
        match code {
            REFERENCE => Ok(self.id_width),
            _ => Ok(PRIMITIVES[primitive(code)?].1 as usize),
        }
    }
}
