//! The primitive encodings. Every read is checked, and gives `None` past the end.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a>(pub &'a [u8]);

/// A string as it stands in the file.
pub(crate) enum Text<'a> {
    Null,
    Pooled(u64),
    Utf8(&'a [u8]),
    Latin1(&'a [u8]),
    /// Each UTF-16 unit is a varint.
    Units(Cursor<'a>),
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn byte(&mut self) -> Option<u8> {
        let (&first, rest) = self.0.split_first()?;
        self.0 = rest;
        Some(first)
    }

    #[inline]
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Seven bits a byte, low bits first. The ninth byte gives all of its eight.
    #[inline(always)]
    pub fn varint(&mut self) -> Option<u64> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28, 35, 42, 49] {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        Some(value | u64::from(self.byte()?) << 56)
    }

    pub fn skip_varints(&mut self, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.varint().map(drop))
    }

    /// A number of items. Each takes a byte or more, which bounds it.
    pub fn count(&mut self) -> Option<usize> {
        usize::try_from(self.varint()?).ok().filter(|&count| count <= self.0.len())
    }

    pub fn text(&mut self) -> Option<Text<'a>> {
        Some(match self.byte()? {
            0 => Text::Null,
            1 => Text::Utf8(&[]),
            2 => Text::Pooled(self.varint()?),
            3 => Text::Utf8(self.counted_bytes()?),
            4 => {
                let count = self.count()?;
                let mut units = *self;
                self.skip_varints(count)?;
                Text::Units(Cursor(units.bytes(units.0.len() - self.0.len())?))
            }
            5 => Text::Latin1(self.counted_bytes()?),
            _ => return None,
        })
    }

    fn counted_bytes(&mut self) -> Option<&'a [u8]> {
        let count = self.count()?;
        self.bytes(count)
    }

    /// The type id and the body of the next record, whose size counts itself.
    #[inline]
    pub fn record(&mut self) -> Option<(u64, Self)> {
        let mut body = *self;
        let size = usize::try_from(body.varint()?).ok()?;
        let size_of_size = self.0.len() - body.0.len();
        let mut record = Self(body.bytes(size.checked_sub(size_of_size)?)?);
        let id = record.varint()?;
        *self = body;
        Some((id, record))
    }
}

impl<'a> Text<'a> {
    /// `None` for a null, and for a reference to the pool.
    pub fn decode(self) -> Option<Cow<'a, str>> {
        match self {
            Self::Null | Self::Pooled(_) => None,
            Self::Utf8(bytes) => Some(String::from_utf8_lossy(bytes)),
            Self::Latin1(bytes) => Some(bytes.iter().copied().map(char::from).collect()),
            Self::Units(mut cursor) => {
                let units = std::iter::from_fn(|| cursor.varint().map(|unit| unit as u16));
                let chars = char::decode_utf16(units);
                Some(chars.map(|char| char.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_may_be_padded_and_use_all_64_bits() {
        assert_eq!(Cursor(&[0x85, 0x80, 0x80, 0x00]).varint(), Some(5));
        assert_eq!(Cursor(&[0xff; 9]).varint(), Some(u64::MAX));
        assert_eq!(Cursor(&[0xff; 8]).varint(), None);
    }

    #[test]
    fn every_string_encoding_decodes() {
        let decode = |bytes| Cursor(bytes).text().and_then(Text::decode);
        assert_eq!(decode(&[3, 2, 0xc3, 0xa9]).as_deref(), Some("é"));
        assert_eq!(decode(&[4, 1, 0xe9, 0x01, 0x41]).as_deref(), Some("é"));
        assert_eq!(decode(&[5, 1, 0xe9]).as_deref(), Some("é"));
        assert_eq!(decode(&[0]), None);
    }

    #[test]
    fn lengths_that_lie_are_refused() {
        assert!(Cursor(&[3, 0xff, 0xff, 0xff, 0x7f, b'a']).text().is_none());
        assert!(Cursor(&[0, 1, 2]).record().is_none());
        assert!(Cursor(&[9, 1, 2]).record().is_none());
    }
}
