//! The types of a chunk, read from its tree of metadata elements.

use std::borrow::Cow;

use crate::cursor::Cursor;

/// Real trees and values nest about five deep.
const MAX_DEPTH: u8 = 16;

/// The types, in order of id. Fields refer to them by index.
#[derive(Debug)]
pub(crate) struct Types(pub Vec<Type>);

#[derive(Debug)]
pub(crate) struct Type {
    pub id: u64,
    pub name: Box<str>,
    pub encoding: Encoding,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Boolean,
    Byte,
    /// A varint that holds this many bits.
    Integer(u8),
    /// This many bytes.
    Float(u8),
    Text,
    Struct,
    /// A struct of this many varints, such as a stack frame. Most bytes in the pools are these.
    Varints(usize),
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: Box<str>,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub type_index: usize,
    pub pooled: bool,
    pub array: bool,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Plain,
    Unsigned,
    InstantInTicks,
    SpanInTicks,
    /// A length of time, or a time since the epoch, in units of this many nanoseconds.
    Scaled(i64),
}

impl Shape {
    pub fn inline(type_index: usize) -> Self {
        Self { type_index, pooled: false, array: false, meaning: Meaning::Plain }
    }
}

impl Types {
    pub fn parse(mut record: Cursor<'_>) -> Option<Self> {
        record.skip_varints(3)?; // start, duration and id
        let strings = (0..record.count()?)
            .map(|_| Some(record.text()?.decode().unwrap_or_default()))
            .collect::<Option<Vec<_>>>()?;
        let root = Element::parse(&mut record, &strings, MAX_DEPTH)?;
        let mut classes: Vec<(u64, &Element<'_>)> = (root.named("metadata"))
            .flat_map(|metadata| metadata.named("class"))
            .map(|class| Some((class.id("id")?, class)))
            .collect::<Option<_>>()?;
        classes.sort_by_key(|&(id, _)| id);
        let types = classes.iter().map(|&(id, class)| declare(id, class, &classes));
        let mut types = Self(types.collect::<Option<_>>()?);
        types.mark_flat_structs();
        Some(types)
    }

    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.0.binary_search_by_key(&id, |declared| declared.id).ok()
    }

    fn mark_flat_structs(&mut self) {
        for index in 0..self.0.len() {
            let fields = &self.0[index].fields;
            if !fields.is_empty() && fields.iter().all(|field| self.is_varint(field.shape)) {
                self.0[index].encoding = Encoding::Varints(fields.len());
            }
        }
    }

    #[inline]
    fn is_varint(&self, shape: Shape) -> bool {
        !shape.array
            && (shape.pooled || matches!(self.0[shape.type_index].encoding, Encoding::Integer(_)))
    }

    /// Moves past one value.
    #[inline]
    pub fn skip(&self, shape: Shape, cursor: &mut Cursor<'_>) -> Option<()> {
        if self.is_varint(shape) {
            return cursor.varint().map(drop);
        }
        self.skip_nested(shape, cursor, MAX_DEPTH)
    }

    fn skip_nested(&self, shape: Shape, cursor: &mut Cursor<'_>, depth: u8) -> Option<()> {
        let count = if shape.array { cursor.count()? } else { 1 };
        let declared = &self.0[shape.type_index];
        match declared.encoding {
            _ if shape.pooled => cursor.skip_varints(count),
            Encoding::Integer(_) => cursor.skip_varints(count),
            Encoding::Varints(each) => cursor.skip_varints(count.checked_mul(each)?),
            Encoding::Boolean | Encoding::Byte => cursor.bytes(count).map(drop),
            Encoding::Float(size) => cursor.bytes(count.checked_mul(size.into())?).map(drop),
            Encoding::Text => (0..count).try_for_each(|_| cursor.text().map(drop)),
            // A value that took no bytes would let a few bytes of metadata cost any time.
            Encoding::Struct if declared.fields.is_empty() => None,
            Encoding::Struct => {
                let depth = depth.checked_sub(1)?;
                let mut fields = (0..count).flat_map(|_| &declared.fields);
                fields.try_for_each(|field| self.skip_nested(field.shape, cursor, depth))
            }
        }
    }
}

fn declare(id: u64, class: &Element<'_>, classes: &[(u64, &Element<'_>)]) -> Option<Type> {
    let index_of = |element: &Element<'_>| {
        classes.binary_search_by_key(&element.id("class")?, |&(id, _)| id).ok()
    };
    let field = |field: &Element<'_>| {
        let meanings = field.named("annotation").filter_map(|annotation| {
            let name = classes[index_of(annotation)?].1.attribute("name")?;
            meaning(name, annotation.attribute("value"))
        });
        let shape = Shape {
            type_index: index_of(field)?,
            pooled: field.attribute("constantPool") == Some("true"),
            array: field.attribute("dimension") == Some("1"),
            meaning: meanings
                .max_by_key(|&found| found != Meaning::Unsigned)
                .unwrap_or(Meaning::Plain),
        };
        Some(Field { name: field.attribute("name")?.into(), shape })
    };
    let name = class.attribute("name")?;
    let encoding = match name {
        "boolean" => Encoding::Boolean,
        "byte" => Encoding::Byte,
        "char" | "short" => Encoding::Integer(16),
        "int" => Encoding::Integer(32),
        "long" => Encoding::Integer(64),
        "float" => Encoding::Float(4),
        "double" => Encoding::Float(8),
        "java.lang.String" => Encoding::Text,
        _ => Encoding::Struct,
    };
    let fields = class.named("field").map(field).collect::<Option<_>>()?;
    Some(Type { id, name: name.into(), encoding, fields })
}

fn meaning(annotation: &str, value: Option<&str>) -> Option<Meaning> {
    Some(match (annotation.strip_prefix("jdk.jfr.")?, value) {
        ("Unsigned", _) => Meaning::Unsigned,
        ("Timestamp", Some("TICKS")) => Meaning::InstantInTicks,
        ("Timespan", Some("TICKS")) => Meaning::SpanInTicks,
        ("Timespan", Some("SECONDS")) => Meaning::Scaled(1_000_000_000),
        ("Timestamp", _) | ("Timespan", Some("MILLISECONDS")) => Meaning::Scaled(1_000_000),
        ("Timespan", Some("MICROSECONDS")) => Meaning::Scaled(1_000),
        ("Timespan", _) => Meaning::Scaled(1),
        _ => return None,
    })
}

struct Element<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    children: Vec<Self>,
}

impl<'a> Element<'a> {
    fn parse(cursor: &mut Cursor<'_>, strings: &'a [Cow<'_, str>], depth: u8) -> Option<Self> {
        let string = |cursor: &mut Cursor<'_>| {
            strings.get(usize::try_from(cursor.varint()?).ok()?).map(|string| &**string)
        };
        let name = string(cursor)?;
        let attributes = (0..cursor.count()?)
            .map(|_| Some((string(cursor)?, string(cursor)?)))
            .collect::<Option<_>>()?;
        let children = (0..cursor.count()?)
            .map(|_| Self::parse(cursor, strings, depth.checked_sub(1)?))
            .collect::<Option<_>>()?;
        Some(Self { name, attributes, children })
    }

    fn named(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }

    fn id(&self, attribute: &str) -> Option<u64> {
        self.attribute(attribute)?.parse().ok()
    }
}
