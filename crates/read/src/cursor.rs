//! Reads words, numbers, sizes and durations from the front of a byte slice.
//!
//! A method that answers `None` or `false` leaves the cursor where it was.

use memchr::memmem;
use pausetrail_model::{Bytes, Name, Nanos, Occupancy};

pub(crate) const SECOND: Nanos = Nanos::from_secs(1);
pub(crate) const MILLISECOND: Nanos = Nanos::from_millis(1);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self(text)
    }

    /// A cursor just past the first `needle` in `text`.
    pub fn after(text: &'a [u8], needle: &str) -> Option<Self> {
        find(text, needle).map(|at| Self(&text[at + needle.len()..]))
    }

    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    #[inline]
    pub fn starts_with(&self, literal: &str) -> bool {
        self.0.starts_with(literal.as_bytes())
    }

    /// Takes up to `count` bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count.min(self.0.len()));
        self.0 = rest;
        taken
    }

    #[inline]
    pub fn eat(&mut self, literal: &str) -> bool {
        self.expect(literal).is_some()
    }

    /// [`Self::eat`] for use with `?`.
    #[inline]
    pub fn expect(&mut self, literal: &str) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(literal.as_bytes())?;
        Some(self)
    }

    /// Eats the first of `literals` that is next.
    #[inline]
    pub fn eat_any(&mut self, literals: &[&str]) -> bool {
        let first = self.peek();
        // Most fail at their first byte, which is cheaper to test than a call to compare them.
        literals
            .iter()
            .any(|it| it.bytes().next().is_none_or(|byte| Some(byte) == first) && self.eat(it))
    }

    #[inline]
    pub fn skip_spaces(&mut self) -> &mut Self {
        self.0 = self.0.trim_ascii_start();
        self
    }

    /// Moves just past the next `needle`.
    pub fn skip_past(&mut self, needle: &str) -> Option<&mut Self> {
        *self = Self::after(self.0, needle)?;
        Some(self)
    }

    /// Takes what precedes the next `needle`, and moves past both.
    pub fn until(&mut self, needle: &str) -> Option<&'a [u8]> {
        let taken = self.take(find(self.0, needle)?);
        self.take(needle.len());
        Some(taken)
    }

    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        self.take(self.0.iter().position(|&byte| !wanted(byte)).unwrap_or(self.0.len()))
    }

    /// Skips spaces and takes what precedes the next one. Empty at the end of the text.
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_spaces().take_while(|byte| !byte.is_ascii_whitespace())
    }

    /// Runs `parse`, and goes back if it fails.
    #[inline]
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let parsed = parse(&mut ahead)?;
        *self = ahead;
        Some(parsed)
    }

    /// The inside of `(...)`, which may nest, as `(System.gc())` does.
    #[inline]
    pub fn parenthesised(&mut self) -> Option<&'a [u8]> {
        let inside = self.0.strip_prefix(b"(")?;
        let (mut depth, mut end) = (1usize, 0);
        loop {
            end += next_parenthesis(&inside[end..])?;
            depth = if inside[end] == b'(' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                break;
            }
            end += 1;
        }
        self.0 = &inside[end + 1..];
        Some(&inside[..end])
    }

    /// Decimal digits. Too many of them give `u64::MAX`.
    #[inline]
    pub fn integer(&mut self) -> Option<u64> {
        let (mut value, mut length) = (0u64, 0);
        while let Some(digit @ b'0'..=b'9') = self.0.get(length) {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            length += 1;
        }
        self.0 = &self.0[length..];
        (length > 0).then_some(if length < 20 { value } else { u64::MAX })
    }

    /// An [`Self::integer`] that fits the type asked for.
    #[inline]
    pub fn int<T: TryFrom<u64>>(&mut self) -> Option<T> {
        self.attempt(|cursor| T::try_from(cursor.integer()?).ok())
    }

    /// An unsigned number, with a decimal point or a decimal comma.
    pub fn decimal(&mut self) -> Option<f64> {
        let number = self.fixed_point()?;
        Some(number.whole as f64 + f64::from(number.billionths) / 1e9)
    }

    /// A number without a unit, taken as so many `unit`s.
    #[inline]
    pub fn time_in(&mut self, unit: Nanos) -> Option<Nanos> {
        self.attempt(|cursor| cursor.fixed_point()?.lengths(unit))
    }

    /// A number and a unit from `ns` to `d`, such as `9.957ms`, `0,01 secs` or `14.2m`.
    /// Whatever is glued to the unit is left, so `12m` at the end of a cut line reads as minutes.
    #[inline]
    pub fn duration(&mut self) -> Option<Nanos> {
        self.attempt(|cursor| {
            let number = cursor.fixed_point()?;
            number.lengths(cursor.skip_spaces().time_unit()?)
        })
    }

    /// A number and a unit from `B` to `T`, such as `23M`, `7168.0K`, `7.7gb` or `512 MiB`.
    #[inline]
    pub fn size(&mut self) -> Option<Bytes> {
        self.attempt(|cursor| {
            let number = cursor.fixed_point()?;
            let shift = cursor.skip_spaces().size_unit()?;
            let fraction = ((u64::from(number.billionths) << (shift / 2)) / 1_000) << (shift / 2);
            let whole =
                if number.whole.leading_zeros() < shift { u64::MAX } else { number.whole << shift };
            Some(Bytes(whole) + Bytes(fraction / 1_000_000))
        })
    }

    /// `23M->12M(64M)`. The capacity may be missing, and one before the arrow is passed over.
    pub fn occupancy(&mut self) -> Option<Occupancy> {
        self.attempt(|cursor| {
            let before = cursor.size()?;
            cursor.parenthesised();
            let after = cursor.skip_spaces().expect("->")?.skip_spaces().size()?;
            let capacity = cursor.parenthesised().and_then(|inside| Self(inside).size());
            Occupancy::new(before, after, capacity)
        })
    }

    #[inline]
    fn fixed_point(&mut self) -> Option<FixedPoint> {
        let whole = self.integer()?;
        let mut billionths = 0;
        if let [b'.' | b',', b'0'..=b'9', ..] = self.0 {
            self.take(1);
            billionths = self.billionths();
        }
        Some(FixedPoint { whole, billionths })
    }

    /// The digits after a decimal point.
    #[inline]
    pub fn billionths(&mut self) -> u32 {
        static WEIGHTS: [u32; 9] =
            [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1];
        let (mut billionths, mut length) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.0.get(length) {
            billionths += u32::from(digit - b'0') * WEIGHTS.get(length).unwrap_or(&0);
            length += 1;
        }
        self.0 = &self.0[length..];
        billionths
    }

    #[inline]
    fn time_unit(&mut self) -> Option<Nanos> {
        let (length, unit) = match self.0 {
            [b'm', b's', ..] => (2, MILLISECOND),
            [b'n', b's', ..] => (2, Nanos(1)),
            [b'u', b's', ..] => (2, Nanos::from_micros(1)),
            [0xc2, 0xb5, b's', ..] | [0xce, 0xbc, b's', ..] => (3, Nanos::from_micros(1)),
            [b's', ..] => return self.eat_any(&["seconds", "secs", "sec", "s"]).then_some(SECOND),
            [b'm', b'i', b'n', ..] => (3, Nanos::from_secs(60)),
            [b'm', ..] => (1, Nanos::from_secs(60)),
            [b'h', ..] => (1, Nanos::from_secs(3_600)),
            [b'd', ..] => (1, Nanos::DAY),
            _ => return None,
        };
        self.take(length);
        Some(unit)
    }

    /// The unit's power of two.
    #[inline]
    fn size_unit(&mut self) -> Option<u32> {
        let shift = match self.peek()?.to_ascii_uppercase() {
            b'B' => return self.eat_any(&["bytes", "byte", "B", "b"]).then_some(0),
            b'K' => 10,
            b'M' => 20,
            b'G' => 30,
            b'T' => 40,
            _ => return None,
        };
        self.take(match self.0 {
            [_, b'i', b'B', ..] => 3,
            [_, b'i' | b'B' | b'b', ..] => 2,
            _ => 1,
        });
        Some(shift)
    }
}

#[derive(Clone, Copy)]
struct FixedPoint {
    whole: u64,
    billionths: u32,
}

impl FixedPoint {
    /// `None` for centuries, which is damage rather than a time.
    #[inline]
    fn lengths(self, unit: Nanos) -> Option<Nanos> {
        // A checked product is slow in WebAssembly, and only a long time needs one.
        let whole = match u32::try_from(self.whole) {
            Ok(whole) if unit <= SECOND => i64::from(whole) * unit.0,
            _ => i64::try_from(self.whole).ok()?.checked_mul(unit.0)?,
        };
        let billionths = i64::from(self.billionths);
        let fraction = match unit.0 / SECOND.0 {
            0 => billionths * unit.0 / SECOND.0,
            seconds => billionths * seconds,
        };
        whole.checked_add(fraction).map(Nanos)
    }
}

/// Looks at eight bytes at a time, since a call to `memchr` costs more than a short text does.
#[inline]
fn next_parenthesis(text: &[u8]) -> Option<usize> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let (words, rest) = text.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        // The two parentheses differ in their lowest bit alone, and become zero here.
        let word = (u64::from_le_bytes(word) | EACH) ^ (EACH * u64::from(b')'));
        let zeros = word.wrapping_sub(EACH) & !word & EACH << 7;
        if zeros != 0 {
            return Some(8 * index + zeros.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|byte| matches!(byte, b'(' | b')')).map(|at| 8 * words.len() + at)
}

/// Where `needle` first stands in `text`.
pub(crate) fn find(text: &[u8], needle: &str) -> Option<usize> {
    // Lines are short, so building a substring searcher costs more than it saves.
    const LONG: usize = 1 << 10;
    let needle = needle.as_bytes();
    match needle.first() {
        Some(&first) if text.len() < LONG => {
            memchr::memchr_iter(first, text).find(|&at| text[at..].starts_with(needle))
        }
        _ => memmem::find(text, needle),
    }
}

pub(crate) fn contains(text: &[u8], needle: &str) -> bool {
    find(text, needle).is_some()
}

pub(crate) fn contains_any(text: &[u8], needles: &[&str]) -> bool {
    needles.iter().any(|needle| contains(text, needle))
}

/// Where the first word of a line starts.
#[inline]
pub(crate) fn indent(text: &[u8]) -> usize {
    text.len() - text.trim_ascii_start().len()
}

/// The text without the digits that it ends with.
#[inline]
pub(crate) fn trim_end_digits(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)]
}

/// Text from the input, with any bytes that are not UTF-8 replaced.
pub(crate) fn name(text: &[u8]) -> Name {
    pausetrail_model::in_reading_order(&String::from_utf8_lossy(text)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cursor(text: &str) -> Cursor<'_> {
        Cursor::new(text.as_bytes())
    }

    #[test]
    fn durations_are_exact_in_any_unit_and_locale() {
        let read = ["9.957ms", "11,301msG1", "0,0171845 secs]", "870 ms", "12443 ns", "14.2m"]
            .map(|text| cursor(text).duration().map(|nanos| nanos.0));
        let expected = [9_957_000, 11_301_000, 17_184_500, 870_000_000, 12_443, 852_000_000_000];
        assert_eq!(read, expected.map(Some));
    }

    #[test]
    fn a_comma_without_a_digit_after_it_is_punctuation() {
        let mut times = cursor("0,00, real");
        assert_eq!(times.time_in(SECOND), Some(Nanos::ZERO));
        assert_eq!(times.rest(), b", real");
    }

    #[test]
    fn sizes_are_powers_of_1024() {
        let read = ["0.0B", "2906.5K", "23M", "1.5gb", "512 MiB", "0.5T", "17 bytes"]
            .map(|text| cursor(text).size().map(|bytes| bytes.0));
        assert_eq!(read, [0, 2_976_256, 23 << 20, 3 << 29, 512 << 20, 1 << 39, 17].map(Some));
    }

    #[test]
    fn an_occupancy_takes_the_capacity_after_the_arrow() {
        let heap = cursor("9216.0K(32768.0K)->2048.0K(65536.0K)").occupancy();
        let mib = Bytes::from_mib;
        assert_eq!(heap, Occupancy::new(mib(9), mib(2), Some(mib(64))));
        assert_eq!(cursor("32M(100%)->8M(25%)").occupancy(), Occupancy::new(mib(32), mib(8), None));
    }

    #[test]
    fn failure_consumes_nothing() {
        let mut cut = cursor("23M->12");
        assert_eq!(cut.occupancy(), None);
        assert_eq!(cut.rest(), b"23M->12");
    }

    #[test]
    fn absurd_numbers_do_not_overflow() {
        assert_eq!(cursor("99999999999999999999999ms").duration(), None);
        assert_eq!(cursor("99999999999999999999999.9T").size(), Some(Bytes(u64::MAX)));
    }

    #[test]
    fn parentheses_nest() {
        assert_eq!(cursor("(System.gc()) 2M").parenthesised(), Some(&b"System.gc()"[..]));
        for length in 0..40 {
            let inside = "'*é".repeat(length / 4) + &"x".repeat(length % 4);
            let text = format!("({inside}) and (more)");
            assert_eq!(cursor(&text).parenthesised(), Some(inside.as_bytes()));
        }
    }
}
