//! Class loaders that should have gone, and what keeps them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{HolderKind, LoaderSign, Origin, PathStep, PinnedLoaders};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Heap;
use crate::graph::{Class, Graph, Label, Role};
use crate::paths::Paths;

/// Two loaders with the same classes may be an old one and its successor.
const FEWEST_COPIES: u64 = 3;
/// Classes load on demand, so a copy may have one in so many to itself.
const STRAY_CLASSES: usize = 50;
const MOST_GROUPS: usize = 5;

/// The JDK makes one of these for each method that reflection calls often.
const REFLECTION_LOADERS: [&str; 2] = [".DelegatingClassLoader", ".MethodUtil"];

pub(crate) fn pinned(heap: &Heap, paths: &mut Paths) -> Vec<PinnedLoaders> {
    let graph = &heap.graph;
    let defined = defined_classes(heap);
    let suspects = suspects(graph, &defined);
    let is_suspect = |loader: Option<u32>| loader.is_some_and(|it| suspects.contains_key(&it));
    let own_class = |object: u32| {
        let class = graph.mirrored(object).unwrap_or(graph.class_of(object));
        is_suspect(class.loader).then_some(class)
    };
    let mut groups = BTreeMap::<_, PinnedLoaders>::new();
    for (&loader, &sign) in &suspects {
        let objects = paths.objects(graph, loader);
        let is_inside = |&it: &u32| is_suspect(Some(it)) || own_class(it).is_some();
        let Some(entry) = objects.iter().position(is_inside) else { continue };
        let outside = paths.steps(graph, &objects[..=entry]);
        let (pin_kind, pinned_by) = match PathStep::holder_of(&outside) {
            // The path does not pass the field that names a ThreadLocal.
            (HolderKind::ThreadLocal, unnamed) => {
                let site = heap.claims.holder_of(objects[entry]).map(|it| heap.claims.site(it));
                let site = site.filter(|site| site.kind == HolderKind::ThreadLocal);
                (HolderKind::ThreadLocal, site.map_or(unnamed, |site| site.name()))
            }
            (HolderKind::Lost, _) => continue,
            pin => pin,
        };
        let (loader_class, classes) = (&graph.class_of(loader).name, &defined[&loader]);
        let group = groups.entry((sign, loader_class, pinned_by.to_owned())).or_insert_with(|| {
            let example =
                own_class(objects[entry]).or(classes.iter().copied().max_by_key(|it| it.origin));
            PinnedLoaders {
                loader_class: loader_class.to_string(),
                loaders: 0,
                sign,
                classes: 0,
                example: example.map(|class| class.name.to_string()).unwrap_or_default(),
                pinned_by: pinned_by.to_owned(),
                pin_kind,
                path: paths.steps(graph, &objects),
            }
        });
        group.loaders += 1;
        group.classes += classes.len() as u64;
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.retain(|group| group.sign == LoaderSign::Stopped || group.loaders >= FEWEST_COPIES);
    groups.sort_by_key(|group| (group.sign, Reverse(group.loaders)));
    groups.truncate(MOST_GROUPS);
    groups
}

/// By loader, for those that are strongly reachable.
fn defined_classes(heap: &Heap) -> BTreeMap<u32, Vec<&Class>> {
    let mut defined = BTreeMap::<_, Vec<_>>::new();
    for class in heap.graph.classes.iter().filter(|class| class.role != Role::ObjectArray) {
        if let Some(loader) = class.loader.filter(|&it| heap.dominators.is_reachable(it)) {
            defined.entry(loader).or_default().push(class);
        }
    }
    defined.retain(|&loader, _| {
        let class = heap.graph.class_of(loader);
        class.origin != Origin::Jdk || !REFLECTION_LOADERS.iter().any(|it| class.name.ends_with(it))
    });
    defined
}

fn suspects(graph: &Graph, defined: &BTreeMap<u32, Vec<&Class>>) -> BTreeMap<u32, LoaderSign> {
    let copies = copies_by(defined, str::to_owned);
    let generated = copies_by(defined, |name| name.replace(|it: char| it.is_ascii_hexdigit(), ""));
    let sign = |loader: u32| match lifecycle_state(graph, loader) {
        Some("STOPPED" | "DESTROYING" | "DESTROYED" | "FAILED") => Some(LoaderSign::Stopped),
        Some(_) => None,
        None if copies.contains(&loader) => Some(LoaderSign::Copies),
        None => generated.contains(&loader).then_some(LoaderSign::Generated),
    };
    defined.keys().filter_map(|&loader| Some((loader, sign(loader)?))).collect()
}

/// The loaders that define next to nothing that another does not. Plug-ins that each bring the
/// same library are not among them, since each has its own classes too.
fn copies_by(defined: &BTreeMap<u32, Vec<&Class>>, key: impl Fn(&str) -> String) -> FxHashSet<u32> {
    let keys =
        |classes: &[&Class]| classes.iter().map(|it| key(&it.name)).collect::<FxHashSet<_>>();
    let mut definers = FxHashMap::<String, u32>::default();
    for name in defined.values().flat_map(|classes| keys(classes)) {
        *definers.entry(name).or_default() += 1;
    }
    let is_copy = |classes: &[&Class]| {
        let own = keys(classes).iter().filter(|&name| definers[name] == 1).count();
        own <= classes.len() / STRAY_CLASSES
    };
    defined.iter().filter(|(_, classes)| is_copy(classes)).map(|(&loader, _)| loader).collect()
}

/// The name of the enum constant in which Tomcat keeps the state of a web application's loader.
fn lifecycle_state(graph: &Graph, loader: u32) -> Option<&str> {
    let state = graph.field(loader, "state")?;
    let class = Some(graph.class_of(state)).filter(|it| it.name.ends_with(".LifecycleState"))?;
    let (edge, _) = graph.edges.strong_from(class.object?).find(|edge| edge.1 == state)?;
    match graph.label(class.object?, edge) {
        Label::Static { name, .. } => Some(name),
        _ => None,
    }
}
