//! The bit-level spelling of values in a link.
//!
//! A link has room for about 1,450 bytes, nearly all of them numbers. Those barely compress, so
//! they are packed instead: an absent value takes one bit, and 3.874 ms takes 21.

mod stream;

use std::marker::PhantomData;

use pausetrail_model::{Bytes, Moment, Nanos, Share, Span, WallTime};

pub use self::stream::{RawSection, Reader, Writer};
use super::Error;

/// A spelling of `T`. A type may have several, and text has none that is used by default.
pub trait Wire<T> {
    fn put(value: &T, out: &mut Writer);
    fn take(input: &mut Reader) -> Result<T, Error>;
}

pub struct Bit;

impl Wire<bool> for Bit {
    fn put(value: &bool, out: &mut Writer) {
        out.flag(*value);
    }

    fn take(input: &mut Reader) -> Result<bool, Error> {
        input.flag()
    }
}

/// A count or an index, of any width.
pub struct Int;

impl<T: Copy + TryInto<u64> + TryFrom<u64>> Wire<T> for Int {
    fn put(value: &T, out: &mut Writer) {
        out.number((*value).try_into().unwrap_or_default());
    }

    fn take(input: &mut Reader) -> Result<T, Error> {
        input.number()?.try_into().map_err(|_| Error::Altered)
    }
}

/// A number of either sign, which is shortest when it ends in thousands.
pub struct Signed;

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
pub struct Time;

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

pub struct Size;

impl Wire<Bytes> for Size {
    fn put(value: &Bytes, out: &mut Writer) {
        out.scaled(value.0, 1_024);
    }

    fn take(input: &mut Reader) -> Result<Bytes, Error> {
        input.scaled(1_024).map(Bytes)
    }
}

/// A fraction to seven digits. They are decimal, so that 90% is still 90% at a threshold.
pub struct Ratio;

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

pub struct Maybe<W>(PhantomData<W>);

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

pub struct List<W>(PhantomData<W>);

impl<T, W: Wire<T>> Wire<Vec<T>> for List<W> {
    fn put(items: &Vec<T>, out: &mut Writer) {
        out.number(items.len() as u64);
        items.iter().for_each(|item| W::put(item, out));
    }

    fn take(input: &mut Reader) -> Result<Vec<T>, Error> {
        input.list(W::take)
    }
}

/// A list of choices, less those that only a later release knows.
pub struct Known<W>(PhantomData<W>);

impl<T, W: Wire<T>> Wire<Vec<T>> for Known<W> {
    fn put(items: &Vec<T>, out: &mut Writer) {
        List::<W>::put(items, out);
    }

    fn take(input: &mut Reader) -> Result<Vec<T>, Error> {
        let items = input.list(|input| match W::take(input) {
            Err(Error::TooNew) => Ok(None),
            item => item.map(Some),
        })?;
        Ok(items.into_iter().flatten().collect())
    }
}

/// A field that version 1 links lack.
pub struct Since2<W>(PhantomData<W>);

impl<T: Default, W: Wire<T>> Wire<T> for Since2<W> {
    fn put(value: &T, out: &mut Writer) {
        W::put(value, out);
    }

    fn take(input: &mut Reader) -> Result<T, Error> {
        if input.version() < 2 { Ok(T::default()) } else { W::take(input) }
    }
}

/// Lists the fields of each struct that a link may hold, in order, each with its spelling.
/// The fields after `..` are not carried, and open as their defaults; `.. others` is all the rest.
#[macro_export]
macro_rules! records {
    ($layout:ident; $($type:ident { $($field:ident: $wire:ty,)* $(.. $($rest:ident),+)? })*) => {$(
        impl $crate::Wire<$type> for $layout {
            fn put(value: &$type, out: &mut $crate::Writer) {
                $(<$wire as $crate::Wire<_>>::put(&value.$field, out);)*
            }

            fn take(input: &mut $crate::Reader) -> Result<$type, $crate::Error> {
                $(let $field = <$wire as $crate::Wire<_>>::take(input)?;)*
                Ok($crate::records!(@build $type { $($field)* } $($($rest)+)?))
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
#[macro_export]
macro_rules! choices {
    ($layout:ident; $($type:ident { $($variant:ident = $code:literal),* $(,)? })*) => {$(
        impl $crate::Wire<$type> for $layout {
            fn put(value: &$type, out: &mut $crate::Writer) {
                out.number(match value {
                    $($type::$variant => $code,)*
                });
            }

            fn take(input: &mut $crate::Reader) -> Result<$type, $crate::Error> {
                match input.number()? {
                    $($code => Ok($type::$variant),)*
                    _ => Err($crate::Error::TooNew),
                }
            }
        }
    )*};
}

#[cfg(test)]
mod tests {
    use pausetrail_report::Report;
    use proptest::prelude::*;

    use super::*;
    use crate::Names;
    use crate::privacy::Disclosure;

    fn written(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut out = Writer::new(Disclosure::new(&Report::default(), Names::Aliases));
        out.section(1, 0, write);
        out.finish().0
    }

    fn read<T>(bytes: &[u8], read: impl Fn(&mut Reader) -> T) -> T {
        let mut input = Reader::new(crate::VERSION, bytes).unwrap();
        let section = input.next_section().unwrap().unwrap();
        input.within(&section, read)
    }

    fn round_trip<T, W: Wire<T>>(value: T) -> T {
        read(&written(|out| W::put(&value, out)), W::take).unwrap()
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
        let list: Result<Vec<u64>, _> = read(&bytes, List::<Int>::take);
        assert_eq!(list, Err(Error::TooLarge));
    }

    #[test]
    fn text_that_is_referred_to_without_end_is_refused() {
        let bytes = written(|out| (0..5_000).for_each(|_| out.text(&"x".repeat(1_000))));
        assert!(bytes.len() < 4_000);
        let refusal = read(&bytes, |input| (0..5_000).find_map(|_| input.text().err()));
        assert_eq!(refusal, Some(Error::TooLarge));
    }
}
