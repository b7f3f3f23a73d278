//! How large objects were in the heap. The file does not say, but their addresses do.

use pausetrail_model::ObjectLayout;

use super::addresses::Index;
use super::classes::CLASS_CLASS;
use super::scan::Objects;
use crate::graph::{Form, Role, Shape};

/// The header, the header of an array and a reference. The usual layout is first, and wins a tie.
const LAYOUTS: [(u32, u32, u32); 8] = [
    (12, 16, 4),
    (12, 16, 8),
    (8, 12, 4),
    (8, 12, 8),
    (16, 24, 8),
    (16, 20, 8),
    (16, 24, 4),
    (16, 20, 4),
];

/// `-XX:ObjectAlignmentInBytes` goes no higher.
const WIDEST_ALIGNMENT: u64 = 256;
const SAMPLES: u32 = 20_000;

/// The layout in which an object's size is most often the distance to the next one.
pub(super) fn infer(objects: &Objects, index: &Index, id_width: usize) -> ObjectLayout {
    let alignment: u32 = 1 << (objects.id_bits | WIDEST_ALIGNMENT).trailing_zeros();
    let count = objects.slots.len();
    let sample = |object: u32| {
        let shape = &objects.shapes[objects.shape_of[object] as usize];
        Some((shape, index.distance_to_next(objects.slots.get(object))?))
    };
    let samples: Vec<_> =
        (0..count).step_by(count.div_ceil(SAMPLES) as usize).filter_map(sample).collect();
    let merit = |layout: &ObjectLayout| {
        let agrees = |said: Option<u64>, own: u32| said.is_none_or(|said| said == u64::from(own));
        let classes = &objects.classes;
        (
            id_width == 8 || (layout.header, layout.reference) == (8, 4),
            agrees(classes.array_header, layout.array_header)
                && agrees(classes.reference, layout.reference),
            samples.iter().filter(|&&(shape, gap)| size(objects, shape, *layout) == gap).count(),
        )
    };
    let layouts = LAYOUTS.map(|(header, array_header, reference)| ObjectLayout {
        header,
        array_header,
        reference,
        alignment,
    });
    layouts.into_iter().rev().max_by_key(merit).unwrap_or_default()
}

pub(super) fn size(objects: &Objects, shape: &Shape, layout: ObjectLayout) -> u64 {
    let class = &objects.classes.all[shape.class as usize];
    let reference = u64::from(layout.reference);
    let fields = |bytes: u32, references: u32| u64::from(bytes) + u64::from(references) * reference;
    let bytes = match shape.form {
        Form::Instance { length, .. } => {
            // A stack is followed by a bit for each place in it that could hold a reference.
            let stack = u64::from(length) * 8;
            let own = fields(class.primitive_bytes, class.reference_count);
            u64::from(layout.header) + own + stack + stack / reference / 8
        }
        Form::Array { length } => {
            let is_primitive = class.role == Role::PrimitiveArray;
            let element = if is_primitive { class.primitive_bytes.into() } else { reference };
            u64::from(layout.array_header) + u64::from(length) * element
        }
        Form::Class { primitive_bytes, reference_count, .. } => {
            let (own_bytes, own_references) = objects.classes.own_fields(CLASS_CLASS);
            let statics = fields(primitive_bytes, reference_count);
            u64::from(layout.header) + fields(own_bytes, own_references) + statics
        }
    };
    bytes.next_multiple_of(layout.alignment.into())
}
