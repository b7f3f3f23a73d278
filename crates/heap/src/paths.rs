//! Shortest paths from the GC roots.

use std::collections::VecDeque;

use pausetrail_model::{PathStep, StepKind};
use rustc_hash::FxHashMap;

use crate::column::Column;
use crate::graph::{Graph, Label, Root, RootKind};

/// A longer path loses its middle.
const MOST_STEPS: usize = 24;

/// A breadth-first search that goes only as far as it has been asked to. A local variable comes
/// and goes, so a path starts at one only if nothing else leads to the object.
pub(crate) struct Paths {
    /// By object, one more than the object before it, which for a root is itself.
    previous: Column,
    queue: VecDeque<u32>,
    /// The local variables and then the orphans that are yet to be searched from, last first.
    later: Vec<Root>,
    orphans_taken: u32,
    root_kinds: FxHashMap<u32, RootKind>,
}

impl Paths {
    pub fn new(graph: &Graph) -> Self {
        let mut paths = Self {
            previous: Column::zeroed(graph.objects()),
            queue: VecDeque::new(),
            later: graph.locals().into_iter().rev().map(|(_, root)| root).collect(),
            orphans_taken: 0,
            root_kinds: FxHashMap::default(),
        };
        // A thread may be a JNI global too, and says more as a thread.
        let lasting = graph.roots.iter().filter(|it| !matches!(it.kind, RootKind::Local { .. }));
        let (native, named): (Vec<&Root>, _) = lasting.partition(|it| it.kind == RootKind::Native);
        named.into_iter().chain(native).for_each(|root| paths.start(root.object, Some(root.kind)));
        paths
    }

    fn start(&mut self, object: u32, kind: Option<RootKind>) {
        if self.previous[object] == 0 {
            self.previous[object] = object + 1;
            self.queue.push_back(object);
            self.root_kinds.extend(kind.map(|kind| (object, kind)));
        }
    }

    /// The objects from a root to this one, or none if it is not strongly reachable.
    pub fn objects(&mut self, graph: &Graph, object: u32) -> Vec<u32> {
        while self.previous[object] == 0 {
            if let Some(source) = self.queue.pop_front() {
                for (_, target) in graph.edges.strong_from(source) {
                    if self.previous[target] == 0 {
                        self.previous[target] = source + 1;
                        self.queue.push_back(target);
                    }
                }
            } else if let Some(root) = self.later.pop() {
                self.start(root.object, Some(root.kind));
            } else if self.orphans_taken < graph.orphans.len() {
                self.start(graph.orphans[self.orphans_taken], None);
                self.orphans_taken += 1;
            } else {
                return Vec::new();
            }
        }
        let before = |&it: &u32| Some(self.previous[it] - 1).filter(|&before| before != it);
        let mut objects: Vec<u32> = std::iter::successors(Some(object), before).collect();
        objects.reverse();
        objects
    }

    /// `objects` starts at a root that [`Self::objects`] gave.
    pub fn steps(&self, graph: &Graph, objects: &[u32]) -> Vec<PathStep> {
        let kind = objects.first().and_then(|root| self.root_kinds.get(root));
        steps(graph, kind.copied(), objects)
    }

    pub fn to(&mut self, graph: &Graph, object: u32) -> Vec<PathStep> {
        let objects = self.objects(graph, object);
        self.steps(graph, &objects)
    }
}

/// Words for a path, each of whose objects refers to the next. An orphan has no `root`.
pub(crate) fn steps(graph: &Graph, root: Option<RootKind>, objects: &[u32]) -> Vec<PathStep> {
    let Some(&first) = objects.first() else { return Vec::new() };
    let class = |object: u32| &*graph.mirrored(object).unwrap_or(graph.class_of(object)).name;
    let thread_step = |thread: u32| {
        let thread = &graph.threads[thread as usize];
        PathStep::new(StepKind::Thread, &thread.name, class(thread.object))
    };
    let mut steps = match root {
        Some(RootKind::Thread { thread }) => vec![thread_step(thread)],
        Some(RootKind::Local { thread, frame }) => {
            let method = graph.frame(thread, frame).map_or("native code", |frame| &frame.method);
            vec![thread_step(thread), PathStep::new(StepKind::Local, method, class(first))]
        }
        Some(RootKind::Class) => vec![PathStep::new(StepKind::Class, "", class(first))],
        Some(RootKind::Native) => vec![PathStep::new(StepKind::Native, "", class(first))],
        None => vec![PathStep::new(StepKind::Gap, "", class(first))],
    };
    let mut last = None;
    for pair in objects.windows(2) {
        let (source, target) = (pair[0], pair[1]);
        let edge = graph.edges.strong_from(source).find(|edge| edge.1 == target);
        let (kind, member) = match edge.map(|(edge, _)| graph.label(source, edge)) {
            Some(Label::Field(field)) => (StepKind::Field, Some((field.class, &field.name))),
            Some(Label::Static { class, name }) => (StepKind::Static, Some((class, name))),
            Some(Label::Element) => (StepKind::Element, None),
            _ if graph.mirrored(target).is_some() => (StepKind::Class, None),
            _ => (StepKind::Loader, None),
        };
        let is_repeat = last.replace((kind, member)) == Some((kind, member));
        match steps.last_mut() {
            Some(step) if is_repeat => {
                step.times += 1;
                class(target).clone_into(&mut step.class);
            }
            _ => {
                let name = member.map(|(class, name)| graph.member(class, name));
                push(&mut steps, PathStep::new(kind, name.unwrap_or_default(), class(target)));
            }
        }
    }
    steps
}

fn push(steps: &mut Vec<PathStep>, step: PathStep) {
    // A static field names its class, so the step to that class as a root says nothing more.
    if step.kind == StepKind::Static && steps.len() == 1 && steps[0].kind == StepKind::Class {
        steps.clear();
    }
    steps.push(step);
    if steps.len() > MOST_STEPS {
        let dropped = steps.remove(MOST_STEPS / 2 + 1);
        let gap = &mut steps[MOST_STEPS / 2];
        let times = gap.times + dropped.times;
        *gap = PathStep { times, ..PathStep::new(StepKind::Gap, "", dropped.class) };
    }
}
