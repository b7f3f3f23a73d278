//! Values that are decoded only when asked for.

use std::borrow::Cow;

use crate::Chunk;
use crate::cursor::{Cursor, Text};
use crate::metadata::{Encoding, Meaning, Shape, Type};

/// An event, or a field of one. A method gives `None` if the value is null, damaged or of
/// another kind.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    chunk: &'a Chunk<'a>,
    shape: Shape,
    bytes: Cursor<'a>,
}

impl<'a> Value<'a> {
    pub(crate) fn new(chunk: &'a Chunk<'a>, shape: Shape, bytes: Cursor<'a>) -> Self {
        Self { chunk, shape, bytes }
    }

    /// The field with this name.
    #[inline]
    pub fn get(self, name: &str) -> Option<Self> {
        let mut value = self.resolved()?;
        for field in &value.declared().fields {
            if *field.name == *name {
                return Some(Self { shape: field.shape, ..value });
            }
            self.chunk.types.skip(field.shape, &mut value.bytes)?;
        }
        None
    }

    /// The key of a constant, such as a stack or a class. Within a chunk, equal keys of one type
    /// mean equal values.
    #[inline]
    pub fn key(mut self) -> Option<u64> {
        (self.shape.pooled && !self.shape.array).then(|| self.bytes.varint())?
    }

    /// The items of an array.
    pub fn items(mut self) -> impl Iterator<Item = Self> {
        let count = if self.shape.array { self.bytes.count().unwrap_or(0) } else { 0 };
        self.shape.array = false;
        (0..count).map_while(move |_| {
            let item = self;
            self.chunk.types.skip(self.shape, &mut self.bytes).map(|()| item)
        })
    }

    pub fn boolean(self) -> Option<bool> {
        let mut value = self.resolved()?;
        (value.declared().encoding == Encoding::Boolean).then(|| Some(value.bytes.byte()? != 0))?
    }

    #[inline]
    pub fn integer(self) -> Option<i64> {
        let mut value = self.resolved()?;
        let (raw, bits) = match value.declared().encoding {
            Encoding::Byte => (value.bytes.byte()?.into(), 8),
            Encoding::Integer(bits) => (value.bytes.varint()?, bits),
            _ => return None,
        };
        let spare = 64 - bits;
        Some(match self.shape.meaning {
            Meaning::Unsigned => (raw << spare >> spare) as i64,
            _ => (raw << spare) as i64 >> spare,
        })
    }

    /// A length of time in nanoseconds, or an instant in nanoseconds since the Unix epoch.
    #[inline]
    pub fn nanos(self) -> Option<i64> {
        let header = &self.chunk.header;
        let from_ticks = |ticks: i64| (ticks as f64 * header.nanos_per_tick) as i64;
        let number = self.integer().filter(|&number| number != i64::MIN)?;
        match self.shape.meaning {
            Meaning::InstantInTicks => {
                header.start_nanos.checked_add(from_ticks(number.checked_sub(header.start_ticks)?))
            }
            Meaning::SpanInTicks => Some(from_ticks(number)),
            Meaning::Scaled(unit) => number.checked_mul(unit),
            Meaning::Plain | Meaning::Unsigned => None,
        }
    }

    /// A string, or a type that only wraps one, as causes and symbols do.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let mut value = self.resolved()?;
        if let [only] = &value.declared().fields[..] {
            value = Self { shape: only.shape, ..value }.resolved()?;
        }
        if value.declared().encoding != Encoding::Text {
            return None;
        }
        match value.bytes.text()? {
            Text::Pooled(key) => self.chunk.constant(value.shape.type_index, key)?.text()?.decode(),
            text => text.decode(),
        }
    }

    #[inline]
    fn declared(&self) -> &'a Type {
        &self.chunk.types.0[self.shape.type_index]
    }

    /// The single value that this one is, or refers to.
    #[inline]
    fn resolved(self) -> Option<Self> {
        if !self.shape.pooled {
            return (!self.shape.array).then_some(self);
        }
        let bytes = self.chunk.constant(self.shape.type_index, self.key()?)?;
        Some(Self::new(self.chunk, Shape::inline(self.shape.type_index), bytes))
    }
}
