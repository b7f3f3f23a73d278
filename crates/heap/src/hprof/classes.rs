//! The names and classes of a dump, and where in an instance its references are.

use pausetrail_model::{Name, Origin, in_reading_order, source_name};
use rustc_hash::FxHashMap;

use super::cursor::{PRIMITIVES, REFERENCE, primitive};
use super::records::ClassRecord;
use crate::graph::{Class, Field, Form, Role, Strength};

/// The first classes are the primitive arrays, in the order of [`PRIMITIVES`]. Then these two.
pub(super) const CLASS_CLASS: u32 = PRIMITIVES.len() as u32;
pub(super) const UNKNOWN_ARRAY: u32 = CLASS_CLASS + 1;

/// Only a damaged dump has a deeper line of superclasses, or a circular one.
const DEEPEST_HIERARCHY: usize = 256;
/// Names are shown, and a file may claim any length for one.
const LONGEST_NAME: usize = 400;

#[derive(Default)]
pub(super) struct Symbols {
    text: Vec<u8>,
    places: FxHashMap<u64, (usize, u16)>,
}

impl Symbols {
    pub fn insert(&mut self, id: u64, text: &[u8]) {
        let text = &text[..text.len().min(LONGEST_NAME)];
        self.places.insert(id, (self.text.len(), text.len() as u16));
        self.text.extend_from_slice(text);
    }

    pub fn get(&self, id: u64) -> String {
        let text = self.places.get(&id).map(|&(at, length)| &self.text[at..][..length.into()]);
        printable(&String::from_utf8_lossy(text.unwrap_or(b"?")))
    }
}

pub(super) fn printable(name: &str) -> String {
    in_reading_order(name).replace(char::is_control, "\u{fffd}")
}

/// What reading needs to know of a class, and the graph does not.
#[derive(Default)]
pub(super) struct Declared {
    pub superclass: u64,
    pub loader: u64,
    /// Its own fields: a name and a type code.
    fields: Vec<(Name, u8)>,
    /// Worked out at its first instance, when every superclass has been read.
    pub plan: Option<Plan>,
}

/// Where things are among the values of an instance.
#[derive(Default)]
pub(super) struct Plan {
    pub length: usize,
    /// The offset of each of [`Class::fields`].
    pub references: Vec<usize>,
    pub special: Option<Special>,
    /// Which references are present, and the shape for that.
    pub shapes: Vec<(u64, u32)>,
}

/// The offsets of the few numbers that tell how much memory an object stands for, or whose it is.
#[derive(Clone, Copy)]
pub(super) enum Special {
    /// A view has an attachment, and a mapped file a descriptor.
    DirectBuffer {
        capacity: usize,
        attachment: usize,
        descriptor: usize,
    },
    StackChunk {
        words: usize,
    },
    ReferenceHandler {
        address: usize,
    },
}

pub(super) struct Classes {
    pub symbols: Symbols,
    /// The id of each class's name.
    pub name_ids: FxHashMap<u64, u64>,
    pub by_id: FxHashMap<u64, u32>,
    pub all: Vec<Class>,
    pub declared: Vec<Declared>,
    /// What `Unsafe` says the header of an array and a reference take.
    pub array_header: Option<u64>,
    pub reference: Option<u64>,
    pub direct_memory_limit: Option<u64>,
    /// The offset of `String.coder`, which JDK 8 does not have.
    pub string_coder: Option<usize>,
}

impl Classes {
    pub fn new() -> Self {
        let primitives = PRIMITIVES.iter().map(|&(name, bytes)| Class {
            primitive_bytes: bytes,
            origin: Origin::Jdk,
            ..new_class(&format!("{name}[]"), Role::PrimitiveArray)
        });
        let others = [("java.lang.Class", Role::Plain), ("java.lang.Object[]", Role::ObjectArray)];
        let all: Vec<_> = primitives.chain(others.map(|it| new_class(it.0, it.1))).collect();
        Self {
            symbols: Symbols::default(),
            name_ids: FxHashMap::default(),
            by_id: FxHashMap::default(),
            declared: all.iter().map(|_| Declared::default()).collect(),
            all,
            array_header: None,
            reference: None,
            direct_memory_limit: None,
            string_coder: None,
        }
    }

    pub fn name(&self, class_id: u64) -> String {
        source_name(&self.symbols.get(self.name_ids.get(&class_id).copied().unwrap_or(0)))
    }

    /// Gives the form of the object that stands for the class, and what that refers to.
    pub fn add(&mut self, record: &ClassRecord, object: u32) -> (Form, Vec<u64>) {
        let name = self.name(record.id);
        let role = if name.ends_with("[]") { Role::ObjectArray } else { Role::Plain };
        let mut class = Class { object: Some(object), ..new_class(&name, role) };
        let (mut targets, mut primitive_bytes, mut reference_count) = (Vec::new(), 0, 0);
        for &(field, code, value) in &record.statics {
            let field = self.symbols.get(field);
            match &*field {
                "directMemory" if name.ends_with(".misc.VM") => {
                    self.direct_memory_limit = Some(value)
                }
                _ if !name.ends_with(".misc.Unsafe") || value == 0 => {}
                "ARRAY_BYTE_BASE_OFFSET" => self.array_header = Some(value),
                "ARRAY_OBJECT_INDEX_SCALE" => self.reference = Some(value),
                _ => {}
            }
            primitive_bytes += bytes_of(code);
            // The JVM invents statics such as `<resolved_references>`, which take no room.
            reference_count += u32::from(code == REFERENCE && !field.starts_with('<'));
            if code == REFERENCE && value != 0 {
                class.statics.push(field.into());
                targets.push(value);
            }
        }
        let internal = [record.superclass, record.loader].into_iter().chain(record.others);
        targets.extend(internal.filter(|&id| id != 0));
        let fields = record.fields.iter().map(|it| (self.symbols.get(it.0).into(), it.1)).collect();
        let declared =
            Declared { superclass: record.superclass, loader: record.loader, fields, plan: None };
        // It has instances of its own, for the primitive types, and must be one class with them.
        let index = if name == "java.lang.Class" && self.all[CLASS_CLASS as usize].object.is_none()
        {
            (self.all[CLASS_CLASS as usize], self.declared[CLASS_CLASS as usize]) =
                (class, declared);
            CLASS_CLASS
        } else {
            self.all.push(class);
            self.declared.push(declared);
            self.all.len() as u32 - 1
        };
        self.by_id.insert(record.id, index);
        (Form::Class { class: index, primitive_bytes, reference_count }, targets)
    }

    /// The bytes of the primitive fields that a class itself declares, and how many others it has.
    pub fn own_fields(&self, class: u32) -> (u32, u32) {
        let codes = || self.declared[class as usize].fields.iter().map(|field| field.1);
        (codes().map(bytes_of).sum(), codes().filter(|&code| code == REFERENCE).count() as u32)
    }

    /// Lays out the fields of a class, whose first instance has `length` bytes of values.
    #[cold]
    pub fn plan(&mut self, class: u32, length: usize, id_width: usize) -> Result<(), &'static str> {
        let above = |&it: &u32| self.by_id.get(&self.declared[it as usize].superclass).copied();
        let line: Vec<u32> =
            std::iter::successors(Some(class), above).take(DEEPEST_HIERARCHY).collect();
        let names: Vec<&str> = line.iter().map(|&it| &*self.all[it as usize].name).collect();
        let (mut plan, mut fields, mut offsets) = (Plan::default(), Vec::new(), Vec::new());
        let (mut primitive_bytes, mut reference_count) = (0_u32, 0);
        for (&declarer, &declarer_name) in line.iter().zip(&names) {
            for (name, code) in &self.declared[declarer as usize].fields {
                let is_in_reference = declarer_name == "java.lang.ref.Reference";
                offsets.push((&**name, plan.length, *code));
                // The collector links references through `discovered`, which keeps nothing alive.
                if *code == REFERENCE && !(is_in_reference && &**name == "discovered") {
                    let is_weak = is_in_reference && &**name == "referent";
                    fields.push(Field { name: name.clone(), class: declarer, is_weak });
                    plan.references.push(plan.length);
                }
                primitive_bytes += bytes_of(*code);
                reference_count += u32::from(*code == REFERENCE);
                plan.length += if *code == REFERENCE { id_width } else { bytes_of(*code) as usize };
                if plan.length > length {
                    return Err(WRONG_LENGTH);
                }
            }
        }
        let offset = |name: &str, code: u8| {
            offsets.iter().find(|it| (it.0, it.2) == (name, code)).map(|it| it.1)
        };
        plan.special = special(&names, offset);
        if names[0] == "java.lang.String" {
            self.string_coder = offset("coder", BYTE);
        }
        let role = role(&names);
        let it = &mut self.all[class as usize];
        (it.fields, it.role) = (fields, role);
        (it.primitive_bytes, it.reference_count) = (primitive_bytes, reference_count);
        self.declared[class as usize].plan = Some(plan);
        Ok(())
    }
}

pub(super) const WRONG_LENGTH: &str = "an object has not the length of its class";

const BYTE: u8 = 8;
const INT: u8 = 10;
const LONG: u8 = 11;

fn bytes_of(code: u8) -> u32 {
    primitive(code).map_or(0, |kind| PRIMITIVES[kind].1)
}

fn new_class(name: &str, role: Role) -> Class {
    Class {
        name: name.into(),
        origin: Origin::of(name),
        role,
        object: None,
        loader: None,
        fields: Vec::new(),
        statics: Vec::new(),
        primitive_bytes: 0,
        reference_count: 0,
        instances: 0,
    }
}

fn special(line: &[&str], offset: impl Fn(&str, u8) -> Option<usize>) -> Option<Special> {
    match line[0] {
        "java.nio.DirectByteBuffer" => Some(Special::DirectBuffer {
            capacity: offset("capacity", INT)?,
            attachment: offset("att", REFERENCE)?,
            descriptor: offset("fd", REFERENCE)?,
        }),
        "jdk.internal.vm.StackChunk" => Some(Special::StackChunk { words: offset("size", INT)? }),
        "java.lang.ref.Reference$ReferenceHandler" => {
            Some(Special::ReferenceHandler { address: offset("eetop", LONG)? })
        }
        _ => None,
    }
}

/// `line` is a class and its superclasses.
fn role(line: &[&str]) -> Role {
    let is_concrete = |name: &&str| {
        let rest = name.strip_prefix("java.util.");
        rest.is_some_and(|rest| !rest.starts_with("Abstract") && rest != "Dictionary")
    };
    let collection = |is_map| Role::Collection { is_map, known: line.iter().any(is_concrete) };
    let role = line.iter().find_map(|&name| match name {
        "java.lang.Thread" => Some(Role::Thread),
        "java.lang.ThreadLocal$ThreadLocalMap$Entry" => Some(Role::ThreadLocalEntry),
        "java.lang.ref.SoftReference" => Some(Role::Reference(Strength::Soft)),
        "java.lang.ref.FinalReference" => Some(Role::Reference(Strength::Final)),
        "java.lang.ref.Reference" => Some(Role::Reference(Strength::Weak)),
        "java.util.AbstractMap" | "java.util.Dictionary" => Some(collection(true)),
        "java.util.AbstractCollection" | "java.util.concurrent.CopyOnWriteArrayList" => {
            Some(collection(false))
        }
        _ => None,
    });
    role.unwrap_or(Role::Plain)
}
