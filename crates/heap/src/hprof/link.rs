//! Turns what the first pass kept into a graph: slots into objects, and shapes into sizes.

use super::addresses::Index;
use super::layout;
use super::records::Records;
use super::scan::Objects;
use crate::Error;
use crate::column::{Column, WideColumn, ones};
use crate::graph::{Class, Edges, Form, Graph, Root, RootKind, Shape};

/// The index takes 8 KiB for each page with an object in it, so scattered ids must not ask for
/// more than a few times the file's size. This many pages are always allowed.
const FREE_PAGES: u64 = 8 << 10;
const FILE_BYTES_FOR_PAGE: u64 = 2 << 10;

/// Loaders that live as long as the JVM.
const BUILT_IN_LOADERS: [&str; 2] = ["jdk.internal.loader.ClassLoaders$", "sun.misc.Launcher$"];

pub(super) fn link(mut objects: Objects, records: &Records) -> Result<Graph, Error> {
    let most_pages = FREE_PAGES + records.offset() / FILE_BYTES_FOR_PAGE;
    let what = "the ids of its objects are too far apart to be addresses";
    let index = Index::new(&objects.pages, &objects.slots, most_pages)
        .ok_or(Error::Damaged { at: records.offset(), what })?;
    let layout = layout::infer(&objects, &index, records.id_width());
    for shape in 0..objects.shapes.len() {
        objects.shapes[shape].size = layout::size(&objects, &objects.shapes[shape], layout);
    }
    let Objects { mut pages, classes, stacks, slots, shape_of, targets, shapes, .. } = objects;
    drop(slots);
    let (mut roots, threads) = stacks.finish(&index);
    let direct_memory_limit = classes.direct_memory_limit;
    let (declared, mut classes) = (classes.declared, classes.all);
    for (class, declared) in declared.into_iter().enumerate() {
        let is_custom = |&loader: &u32| {
            let name = &classes[shapes[shape_of[loader] as usize].class as usize].name;
            !BUILT_IN_LOADERS.iter().any(|prefix| name.starts_with(prefix))
        };
        let loader = index.object(pages.slot(declared.loader));
        let is_missing = declared.loader != 0 && loader.is_none();
        classes[class].loader = loader.filter(is_custom);
        if let (Some(object), None, false) =
            (classes[class].object, classes[class].loader, is_missing)
        {
            roots.push(Root { object, kind: RootKind::Class });
        }
    }
    let (edges, references) = edges(&mut classes, &shapes, &shape_of, targets, &index);
    Ok(Graph {
        taken_millis: records.taken_millis,
        file_bytes: records.offset(),
        incomplete: !records.is_whole(),
        layout,
        classes,
        shapes,
        shape_of,
        edges,
        roots,
        orphans: Column::default(),
        threads,
        references,
        direct_buffers: objects.direct_buffers,
        handler_address: objects.handler_address,
        direct_memory_limit,
    })
}

/// What linking needs of a shape.
#[derive(Clone, Copy)]
struct Wiring {
    references: u32,
    /// Which of them is a referent.
    weak: Option<u32>,
    /// An object keeps its class, which matters only if that can be unloaded.
    class_object: Option<u32>,
    instances: u32,
}

fn wiring(shape: &Shape, class: &Class) -> Wiring {
    let weak = match shape.form {
        Form::Instance { present, .. } => {
            let mut fields = ones(present).chain(64..class.fields.len() as u32);
            fields.position(|field| class.fields[field as usize].is_weak).map(|nth| nth as u32)
        }
        _ => None,
    };
    let class_object = class.loader.and(class.object);
    Wiring { references: shape.references, weak, class_object, instances: 0 }
}

/// The edges, and the objects that have a weak one. It also counts each class's instances.
fn edges(
    classes: &mut [Class],
    shapes: &[Shape],
    shape_of: &Column,
    targets: WideColumn,
    index: &Index,
) -> (Edges, Column) {
    let mut wirings: Vec<_> =
        shapes.iter().map(|shape| wiring(shape, &classes[shape.class as usize])).collect();
    let mut defined: Vec<_> = classes.iter().filter_map(|it| it.loader.zip(it.object)).collect();
    defined.sort_unstable();
    let mut defined = defined.into_iter().peekable();
    // Lookups miss the cache, and overlap only in a loop that does nothing else.
    let mut found = Column::default();
    targets.drain().for_each(|slot| found.push(index.object(slot).map_or(0, |it| it + 1)));
    let (mut edges, mut references, mut targets) = (Edges::new(), Column::default(), found.drain());
    for object in 0..shape_of.len() {
        let wiring = &mut wirings[shape_of[object] as usize];
        wiring.instances += 1;
        for (nth, target) in (0..wiring.references).zip(&mut targets) {
            edges.push(target.checked_sub(1), wiring.weak == Some(nth));
        }
        if wiring.weak.is_some() {
            references.push(object);
        }
        if wiring.class_object.is_some() {
            edges.push(wiring.class_object, false);
        }
        while let Some((_, class)) = defined.next_if(|&(loader, _)| loader == object) {
            edges.push(Some(class), false);
        }
        edges.end_object();
    }
    for (shape, wiring) in shapes.iter().zip(wirings) {
        classes[shape.class as usize].instances += wiring.instances;
    }
    (edges, references)
}
