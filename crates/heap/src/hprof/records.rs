//! Cuts the bytes of a dump into records, whatever the size of the chunks that bring them.

use super::cursor::{Cursor, PRIMITIVES, Stop, primitive};
use crate::Error;

/// No class, instance, name or stack trace is nearly this long. Arrays are never held whole.
const LONGEST_RECORD: usize = 16 << 20;

/// How much of a primitive array a visitor sees, which is enough for a thread's name.
const ARRAY_HEAD: u64 = 256;

/// The end of a segment whose writer was killed before it could fill in the length.
const OPEN_END: u64 = u64::MAX;

pub(super) type Visited = Result<(), &'static str>;

/// A place between two objects, from which reading can start again.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub offset: u64,
    pub segment_end: u64,
    pub id_width: usize,
}

pub(super) struct ClassRecord {
    pub id: u64,
    pub superclass: u64,
    pub loader: u64,
    /// Its signers and its protection domain.
    pub others: [u64; 2],
    /// The id of a name, a type code and a value.
    pub statics: Vec<(u64, u8, u64)>,
    pub fields: Vec<(u64, u8)>,
}

pub(super) enum RootRecord {
    Thread { serial: u32, trace: u32 },
    Local { thread: u32, frame: u32 },
    Class,
    Native,
}

pub(super) trait Visitor {
    /// A record outside the heap: a name, a loaded class, a frame or a trace.
    fn table(&mut self, _tag: u8, _body: Cursor) -> Result<(), Stop> {
        Ok(())
    }

    fn root(&mut self, _id: u64, _root: RootRecord) {}

    fn class(&mut self, _at: Position, _class: ClassRecord) -> Visited {
        Ok(())
    }

    fn instance(&mut self, at: Position, id: u64, class: u64, values: &[u8]) -> Visited;

    /// `kind` is a position in [`PRIMITIVES`], and `head` the start of the values.
    fn primitives(
        &mut self,
        at: Position,
        id: u64,
        kind: usize,
        length: u32,
        head: &[u8],
    ) -> Visited;

    /// Some of the elements of the array that [`Self::objects`] will end.
    fn elements(&mut self, _ids: &[u8], _id_width: usize) {}

    fn objects(&mut self, _array: ObjectArray) -> Visited {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct ObjectArray {
    pub at: Position,
    pub id: u64,
    pub class: u64,
    pub length: u32,
}

/// The rest of a record that is too long to hold.
#[derive(Clone, Copy)]
enum Rest {
    None,
    Unwanted { bytes: u64 },
    Primitives { bytes: u64 },
    Elements { array: ObjectArray, left: u32 },
}

pub(super) struct Records {
    /// Of the first byte that is not yet taken. The id width is 0 before the header.
    at: Position,
    rest: Rest,
    /// The start of a record that the last chunk did not finish.
    held: Vec<u8>,
    pub taken_millis: u64,
    /// Where the dump ends, once that is known.
    end: Option<u64>,
    /// The rest of a segment could not be understood.
    has_gaps: bool,
}

impl Records {
    pub fn new() -> Self {
        Self::resume(Position { offset: 0, segment_end: 0, id_width: 0 })
    }

    pub fn resume(at: Position) -> Self {
        Self { at, rest: Rest::None, held: Vec::new(), taken_millis: 0, end: None, has_gaps: false }
    }

    /// Of the next byte to feed.
    pub fn offset(&self) -> u64 {
        self.at.offset + self.held.len() as u64
    }

    pub fn id_width(&self) -> usize {
        self.at.id_width
    }

    pub fn is_whole(&self) -> bool {
        self.has_ended() && !self.has_gaps
    }

    /// Whether the last primitive array was announced, but has not all arrived.
    pub fn is_in_primitives(&self) -> bool {
        matches!(self.rest, Rest::Primitives { .. })
    }

    fn has_ended(&self) -> bool {
        self.end.is_some_and(|end| end <= self.at.offset)
    }

    pub fn feed(&mut self, mut chunk: &[u8], visitor: &mut impl Visitor) -> Result<(), Error> {
        while !self.held.is_empty() && !chunk.is_empty() {
            let mut held = std::mem::take(&mut self.held);
            let (before, added) = (held.len(), chunk.len().min(held.len().max(512)));
            held.extend_from_slice(&chunk[..added]);
            let taken = self.take_all(&held, visitor)?;
            if taken >= before {
                chunk = &chunk[taken - before..];
            } else {
                chunk = &chunk[added..];
                held.drain(..taken);
                self.held = held;
            }
        }
        let taken = self.take_all(chunk, visitor)?;
        self.held.extend_from_slice(&chunk[taken..]);
        Ok(())
    }

    /// Takes every whole record, and answers how many bytes that was.
    fn take_all(&mut self, bytes: &[u8], visitor: &mut impl Visitor) -> Result<usize, Error> {
        let mut left = bytes;
        while !left.is_empty() {
            let mut cursor = Cursor::new(left, self.at.id_width);
            let outcome = match self.rest {
                Rest::None if self.at.offset < self.at.segment_end => {
                    self.heap_record(&mut cursor, visitor)
                }
                Rest::None if self.has_ended() => return Ok(bytes.len()),
                Rest::None if self.at.id_width == 0 => self.header(&mut cursor),
                Rest::None => self.record(&mut cursor, visitor),
                _ => self.go_on(&mut cursor, visitor),
            };
            let what = match outcome {
                Ok(()) => {
                    self.at.offset += cursor.at as u64;
                    left = cursor.rest();
                    continue;
                }
                Err(Stop::Short(length)) if length <= LONGEST_RECORD => break,
                Err(Stop::Short(_)) => "a record is longer than any that a JVM writes",
                Err(Stop::Damaged(_)) if self.at.id_width == 0 => return Err(Error::NotHprof),
                Err(Stop::Damaged(what)) => what,
            };
            return Err(Error::Damaged { at: self.at.offset, what });
        }
        Ok(bytes.len() - left.len())
    }

    fn header(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        let is_known =
            matches!(cursor.take(19)?, b"JAVA PROFILE 1.0.1\0" | b"JAVA PROFILE 1.0.2\0");
        let id_width = cursor.u32()?;
        if !is_known || !matches!(id_width, 4 | 8) {
            return Err(Stop::Damaged("the header"));
        }
        self.taken_millis = cursor.number(8)?;
        self.at.id_width = id_width as usize;
        Ok(())
    }

    fn record(&mut self, cursor: &mut Cursor, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let (tag, _time, length) = (cursor.u8()?, cursor.u32()?, cursor.u32()?);
        let end = self.at.offset + cursor.at as u64 + u64::from(length);
        match tag {
            0x01 | 0x02 | 0x04 | 0x05 => {
                let body = Cursor::new(cursor.take(length as usize)?, cursor.id_width);
                let too_short = |_| Stop::Damaged("a record is shorter than what it holds");
                visitor.table(tag, body).map_err(too_short)?;
            }
            0x0c | 0x1c if length == 0 => self.at.segment_end = OPEN_END,
            0x0c => (self.at.segment_end, self.end) = (end, Some(end)),
            0x1c => self.at.segment_end = end,
            0x2c => self.end = Some(self.at.offset),
            _ => self.rest = Rest::Unwanted { bytes: length.into() },
        }
        Ok(())
    }

    #[inline]
    fn heap_record(&mut self, cursor: &mut Cursor, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let at = self.at;
        let fits = |cursor: &Cursor, more: u64| match at.offset + cursor.at as u64 + more {
            end if end <= at.segment_end => Ok(()),
            _ => Err(Stop::Damaged("an object is longer than the segment that holds it")),
        };
        let visited = match cursor.u8()? {
            0x21 => {
                let (id, _trace, class) = (cursor.id()?, cursor.u32()?, cursor.id()?);
                let length = cursor.u32()?;
                fits(cursor, length.into())?;
                visitor.instance(at, id, class, cursor.take(length as usize)?)
            }
            0x23 => {
                let (id, _trace, length) = (cursor.id()?, cursor.u32()?, cursor.u32()?);
                let kind = primitive(cursor.u8()?)?;
                let bytes = u64::from(length) * u64::from(PRIMITIVES[kind].1);
                fits(cursor, bytes)?;
                let head = cursor.take(bytes.min(ARRAY_HEAD) as usize)?;
                if bytes > ARRAY_HEAD {
                    self.rest = Rest::Primitives { bytes: bytes - ARRAY_HEAD };
                }
                visitor.primitives(at, id, kind, length, head)
            }
            0x22 => {
                let (id, _trace, length) = (cursor.id()?, cursor.u32()?, cursor.u32()?);
                let array = ObjectArray { at, id, class: cursor.id()?, length };
                fits(cursor, u64::from(length) * at.id_width as u64)?;
                self.after_elements(array, length, visitor)
            }
            0x20 => {
                let class = class_record(cursor)?;
                fits(cursor, 0)?;
                visitor.class(at, class)
            }
            tag => {
                match root_record(tag, cursor)? {
                    Some((id, root)) => fits(cursor, 0).map(|()| visitor.root(id, root))?,
                    None => self.leave_segment(tag, cursor),
                }
                Ok(())
            }
        };
        visited.map_err(Stop::Damaged)
    }

    /// Records in a segment have no length, so one that is unknown takes the rest with it.
    fn leave_segment(&mut self, tag: u8, cursor: &mut Cursor) {
        cursor.at = 0;
        if self.at.segment_end == OPEN_END && matches!(tag, 0x1c | 0x2c) {
            self.at.segment_end = 0;
        } else {
            self.has_gaps = true;
            self.rest = Rest::Unwanted { bytes: self.at.segment_end - self.at.offset };
        }
    }

    fn go_on(&mut self, cursor: &mut Cursor, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let available = cursor.rest().len();
        match &mut self.rest {
            Rest::None => {}
            Rest::Unwanted { bytes } | Rest::Primitives { bytes } => {
                *bytes -= cursor.take((*bytes).min(available as u64) as usize)?.len() as u64;
                if *bytes == 0 {
                    self.rest = Rest::None;
                }
            }
            &mut Rest::Elements { array, left } => {
                let count = (available / cursor.id_width).clamp(1, left as usize);
                visitor.elements(cursor.take(count * cursor.id_width)?, cursor.id_width);
                self.after_elements(array, left - count as u32, visitor).map_err(Stop::Damaged)?;
            }
        }
        Ok(())
    }

    fn after_elements(&mut self, array: ObjectArray, left: u32, to: &mut impl Visitor) -> Visited {
        self.rest = if left == 0 { Rest::None } else { Rest::Elements { array, left } };
        if left == 0 { to.objects(array) } else { Ok(()) }
    }
}

fn class_record(cursor: &mut Cursor) -> Result<ClassRecord, Stop> {
    let (id, _trace, superclass, loader) =
        (cursor.id()?, cursor.u32()?, cursor.id()?, cursor.id()?);
    let others = [cursor.id()?, cursor.id()?];
    let _unused = cursor.take(2 * cursor.id_width + 4)?;
    for _constant in 0..cursor.u16()? {
        let (_index, code) = (cursor.u16()?, cursor.u8()?);
        cursor.take(cursor.width(code)?)?;
    }
    let (mut statics, mut fields) = (Vec::new(), Vec::new());
    for _ in 0..cursor.u16()? {
        let (name, code) = (cursor.id()?, cursor.u8()?);
        statics.push((name, code, cursor.number(cursor.width(code)?)?));
    }
    for _ in 0..cursor.u16()? {
        let (name, code) = (cursor.id()?, cursor.u8()?);
        cursor.width(code)?;
        fields.push((name, code));
    }
    Ok(ClassRecord { id, superclass, loader, others, statics, fields })
}

fn root_record(tag: u8, cursor: &mut Cursor) -> Result<Option<(u64, RootRecord)>, Stop> {
    if !matches!(tag, 0x01..=0x08 | 0xff) {
        return Ok(None);
    }
    let id = cursor.id()?;
    let root = match tag {
        0x01 => cursor.id().map(|_handle| RootRecord::Native)?,
        0x02 | 0x03 => RootRecord::Local { thread: cursor.u32()?, frame: cursor.u32()? },
        0x04 | 0x06 => RootRecord::Local { thread: cursor.u32()?, frame: u32::MAX },
        0x05 => RootRecord::Class,
        0x08 => RootRecord::Thread { serial: cursor.u32()?, trace: cursor.u32()? },
        _ => RootRecord::Native,
    };
    Ok(Some((id, root)))
}
