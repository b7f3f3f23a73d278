//! The bit-level spelling of values in a link.
//!
//! A link has room for about 1,450 bytes, nearly all of them numbers. Those barely compress, so
//! they are packed instead: an absent value takes one bit, and 3.874 ms takes 21.

use std::marker::PhantomData;

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};
use pausetrail_model::{Bytes, Moment, Nanos, Share, Span, WallTime};

use super::Error;
use super::privacy::Disclosure;

/// The most memory that a link may unpack to.
const MAX_UNPACKED_BYTES: usize = 2 << 20;

/// A spelling of `T`. A type may have several, and text has none that is used by default.
pub(super) trait Wire<T> {
    fn put(value: &T, out: &mut Writer);
    fn take(input: &mut Reader) -> Result<T, Error>;
}

pub(super) struct Writer {
    bits: BitWriter<Vec<u8>, BigEndian>,
    texts: Vec<String>,
    pub(super) disclosure: Disclosure,
}

impl Writer {
    pub(super) fn new(disclosure: Disclosure) -> Self {
        Self { bits: BitWriter::new(Vec::new()), texts: Vec::new(), disclosure }
    }

    pub(super) fn finish(mut self) -> (Vec<u8>, Disclosure) {
        self.bits(7, 0);
        (self.bits.into_writer(), self.disclosure)
    }

    /// The lowest `count` bits of `value`.
    pub(super) fn bits(&mut self, count: u32, value: u64) {
        let mask = u64::MAX.checked_shr(u64::BITS - count).unwrap_or(0);
        // Writing to memory fails only for a value wider than `count`, which the mask rules out.
        let _ = self.bits.write_var(count, value & mask);
    }

    pub(super) fn flag(&mut self, flag: bool) {
        self.bits(1, flag.into());
    }

    pub(super) fn unary(&mut self, value: u64) {
        (0..value).for_each(|_| self.flag(false));
        self.flag(true);
    }

    /// Elias's delta code: the width of the number's width, its width, and then the number.
    pub(super) fn number(&mut self, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        let magnitude = (width + 1).ilog2();
        self.unary(magnitude.into());
        self.bits(magnitude, (width + 1).into());
        self.bits(width.saturating_sub(1), value);
    }

    /// A number in the largest of four units, each `step` times the last, that divides it.
    fn scaled(&mut self, value: u64, step: u64) {
        let unit = (0..4).rfind(|&unit| value.is_multiple_of(step.pow(unit))).unwrap_or(0);
        self.bits(2, unit.into());
        self.number(value / step.pow(unit));
    }

    /// Text is spelled out once, and referred to from then on.
    pub(super) fn text(&mut self, text: &str) {
        if let Some(index) = self.texts.iter().position(|earlier| earlier == text) {
            return self.number(index as u64 + 1);
        }
        self.number(0);
        self.number(text.len() as u64);
        text.bytes().for_each(|byte| self.bits(8, byte.into()));
        self.texts.push(text.to_owned());
    }
}

pub(super) struct Reader<'a> {
    bits: BitReader<&'a [u8], BigEndian>,
    texts: Vec<String>,
    unpacked: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bits: BitReader::new(bytes), texts: Vec::new(), unpacked: 0 }
    }

    pub(super) fn bits(&mut self, count: u32) -> Result<u64, Error> {
        self.bits.read_var(count).map_err(|_| Error::Altered)
    }

    pub(super) fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.bits(1)? == 1)
    }

    pub(super) fn unary(&mut self) -> Result<u32, Error> {
        self.bits.read_unary::<1>().map_err(|_| Error::Altered)
    }

    pub(super) fn number(&mut self) -> Result<u64, Error> {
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

    fn scaled(&mut self, step: u64) -> Result<u64, Error> {
        let unit = step.pow(self.bits(2)? as u32);
        self.number()?.checked_mul(unit).ok_or(Error::Altered)
    }

    /// The length of a list of `T`, which is refused before it is allocated if it is too large.
    pub(super) fn length<T>(&mut self) -> Result<usize, Error> {
        let length = usize::try_from(self.number()?).map_err(|_| Error::TooLarge)?;
        self.unpack(length.saturating_mul(size_of::<T>()))?;
        Ok(length)
    }

    pub(super) fn list<T>(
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

    pub(super) fn text(&mut self) -> Result<String, Error> {
        let reference: usize = Int::take(self)?;
        if let Some(index) = reference.checked_sub(1) {
            let text = self.texts.get(index).ok_or(Error::Altered)?.clone();
            self.unpack(text.len())?;
            return Ok(text);
        }
        let length = self.length::<u8>()?;
        let bytes = self.bits.read_to_vec(length).map_err(|_| Error::Altered)?;
        let text = String::from_utf8(bytes).map_err(|_| Error::Altered)?;
        self.texts.push(text.clone());
        Ok(text)
    }
}

pub(super) struct Bit;

impl Wire<bool> for Bit {
    fn put(value: &bool, out: &mut Writer) {
        out.flag(*value);
    }

    fn take(input: &mut Reader) -> Result<bool, Error> {
        input.flag()
    }
}

/// A count or an index, of any width.
pub(super) struct Int;

impl<T: Copy + TryInto<u64> + TryFrom<u64>> Wire<T> for Int {
    fn put(value: &T, out: &mut Writer) {
        out.number((*value).try_into().unwrap_or_default());
    }

    fn take(input: &mut Reader) -> Result<T, Error> {
        input.number()?.try_into().map_err(|_| Error::Altered)
    }
}

/// A number of either sign, which is shortest when it ends in thousands.
pub(super) struct Signed;

impl<T: Copy + Into<i64> + TryFrom<i64>> Wire<T> for Signed {
    fn put(value: &T, out: &mut Writer) {
        let value: i64 = (*value).into();
        out.flag(value < 0);
        out.scaled(value.unsigned_abs(), 1_000);
    }

    fn take(input: &mut Reader) -> Result<T, Error> {
        let value = match input.flag()? {
            true => 0i64.checked_sub_unsigned(input.scaled(1_000)?),
            false => 0i64.checked_add_unsigned(input.scaled(1_000)?),
        };
        value.and_then(|value| value.try_into().ok()).ok_or(Error::Altered)
    }
}

/// A duration, moment, date or span, to the nanosecond.
pub(super) struct Time;

macro_rules! nanosecond_types {
    ($($type:ident),*) => {$(
        impl Wire<$type> for Time {
            fn put(value: &$type, out: &mut Writer) {
                Signed::put(&value.0, out);
            }

            fn take(input: &mut Reader) -> Result<$type, Error> {
                Signed::take(input).map($type)
            }
        }
    )*};
}

nanosecond_types!(Nanos, Moment, WallTime);

impl Wire<Span> for Time {
    fn put(span: &Span, out: &mut Writer) {
        Time::put(&span.from, out);
        Time::put(&span.length(), out);
    }

    fn take(input: &mut Reader) -> Result<Span, Error> {
        Ok(Span::starting(Time::take(input)?, Time::take(input)?))
    }
}

pub(super) struct Size;

impl Wire<Bytes> for Size {
    fn put(value: &Bytes, out: &mut Writer) {
        out.scaled(value.0, 1_024);
    }

    fn take(input: &mut Reader) -> Result<Bytes, Error> {
        input.scaled(1_024).map(Bytes)
    }
}

/// A fraction to seven digits. They are decimal, so that 90% is still 90% at a threshold.
pub(super) struct Ratio;

impl Wire<f64> for Ratio {
    fn put(value: &f64, out: &mut Writer) {
        let digits_at = |decimals: u32| (value * 10u64.pow(decimals) as f64).round() as i64;
        let fits = |&decimals: &u32| digits_at(decimals).unsigned_abs() < 10_000_000;
        let decimals = (0..16).rfind(fits).unwrap_or(0);
        out.bits(4, decimals.into());
        Signed::put(&digits_at(decimals), out);
    }

    fn take(input: &mut Reader) -> Result<f64, Error> {
        let scale = 10u64.pow(input.bits(4)? as u32);
        let digits: i64 = Signed::take(input)?;
        Ok(digits as f64 / scale as f64)
    }
}

impl Wire<Share> for Ratio {
    fn put(share: &Share, out: &mut Writer) {
        Ratio::put(&share.0, out);
    }

    fn take(input: &mut Reader) -> Result<Share, Error> {
        Ratio::take(input).map(Share)
    }
}

pub(super) struct Maybe<W>(PhantomData<W>);

impl<T, W: Wire<T>> Wire<Option<T>> for Maybe<W> {
    fn put(value: &Option<T>, out: &mut Writer) {
        out.flag(value.is_some());
        if let Some(value) = value {
            W::put(value, out);
        }
    }

    fn take(input: &mut Reader) -> Result<Option<T>, Error> {
        input.flag()?.then(|| W::take(input)).transpose()
    }
}

pub(super) struct List<W>(PhantomData<W>);

impl<T, W: Wire<T>> Wire<Vec<T>> for List<W> {
    fn put(items: &Vec<T>, out: &mut Writer) {
        out.number(items.len() as u64);
        items.iter().for_each(|item| W::put(item, out));
    }

    fn take(input: &mut Reader) -> Result<Vec<T>, Error> {
        input.list(W::take)
    }
}

/// Lists the fields of each struct that a link may hold, in order, each with its spelling.
/// The fields after `..` are not carried, and open as their defaults; `.. others` is all the rest.
macro_rules! records {
    ($layout:ident; $($type:ident { $($field:ident: $wire:ty,)* $(.. $($rest:ident),+)? })*) => {$(
        impl Wire<$type> for $layout {
            fn put(value: &$type, out: &mut Writer) {
                $(<$wire>::put(&value.$field, out);)*
            }

            fn take(input: &mut Reader) -> Result<$type, Error> {
                $(let $field = <$wire>::take(input)?;)*
                Ok(records!(@build $type { $($field)* } $($($rest)+)?))
            }
        }
    )*};
    (@build $type:ident { $($field:ident)* } others) => {
        $type { $($field,)* ..Default::default() }
    };
    (@build $type:ident { $($field:ident)* } $($rest:ident)*) => {
        $type { $($field,)* $($rest: Default::default(),)* }
    };
}

/// Numbers the variants of each enum. A number that is not listed comes from a later release.
macro_rules! choices {
    ($layout:ident; $($type:ident { $($variant:ident = $code:literal),* $(,)? })*) => {$(
        impl Wire<$type> for $layout {
            fn put(value: &$type, out: &mut Writer) {
                out.number(match value {
                    $($type::$variant => $code,)*
                });
            }

            fn take(input: &mut Reader) -> Result<$type, Error> {
                match input.number()? {
                    $($code => Ok($type::$variant),)*
                    _ => Err(Error::TooNew),
                }
            }
        }
    )*};
}

pub(super) use {choices, records};

#[cfg(test)]
mod tests {
    use pausetrail_report::Report;
    use proptest::prelude::*;

    use super::*;
    use crate::link::Names;

    fn written(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut out = Writer::new(Disclosure::new(&Report::default(), Names::Aliases));
        write(&mut out);
        out.finish().0
    }

    fn round_trip<T, W: Wire<T>>(value: T) -> T {
        W::take(&mut Reader::new(&written(|out| W::put(&value, out)))).unwrap()
    }

    proptest! {
        #[test]
        fn whole_numbers_are_exact(bits: u64, shift in 0..64u32) {
            let (unsigned, signed) = (bits >> shift, bits as i64 >> shift);
            prop_assert_eq!(round_trip::<_, Int>(unsigned), unsigned);
            prop_assert_eq!(round_trip::<_, Size>(Bytes(bits << shift)), Bytes(bits << shift));
            prop_assert_eq!(round_trip::<_, Time>(Nanos(signed)), Nanos(signed));
        }
    }

    #[test]
    fn the_extremes_are_exact() {
        assert_eq!(round_trip::<_, Int>(u64::MAX), u64::MAX);
        assert_eq!(round_trip::<_, Time>(Nanos(i64::MIN)), Nanos(i64::MIN));
    }

    #[test]
    fn a_round_share_stays_on_its_threshold() {
        for share in [0.0, 0.9, 0.1225, 1.0, 0.000_012_5, 250.0, -0.3] {
            assert_eq!(round_trip::<_, Ratio>(Share(share)), Share(share));
        }
        assert_eq!(round_trip::<_, Ratio>(Share(2.0 / 3.0)), Share(0.666_666_7));
    }

    #[test]
    fn a_list_that_claims_to_be_huge_is_refused_before_it_is_read() {
        let bytes = written(|out| out.number(1 << 40));
        let list: Result<Vec<u64>, _> = List::<Int>::take(&mut Reader::new(&bytes));
        assert_eq!(list, Err(Error::TooLarge));
    }

    #[test]
    fn text_that_is_referred_to_without_end_is_refused() {
        let bytes = written(|out| (0..5_000).for_each(|_| out.text(&"x".repeat(1_000))));
        assert!(bytes.len() < 4_000);
        let mut input = Reader::new(&bytes);
        assert_eq!((0..5_000).find_map(|_| input.text().err()), Some(Error::TooLarge));
    }
}
