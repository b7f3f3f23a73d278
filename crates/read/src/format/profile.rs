//! What async-profiler writes: collapsed stacks, and a flame graph in HTML.

use std::io;

use pausetrail_model::{
    Jvm, LineCounts, Name, Place, Profile, ProfileScope, ProfiledStack, StableSort, Stack, frame,
    in_reading_order,
};
use rustc_hash::FxHashMap;

use super::threads::{Shared, thread_name};
use crate::cursor::{Cursor, contains};
use crate::document::{Input, each_line};
use crate::record::{Sink, Stamp};

/// Enough to get from the JDK's internals to the code that called them.
const JAVA_FRAMES_KEPT: usize = 16;
/// The profiler's own limit.
const DEEPEST_STACK: usize = 2048;

/// Adds up samples by thread and Java frames.
#[derive(Default)]
pub(crate) struct Sampler {
    pub profile: Profile,
    shared: Shared,
    /// The last part of the key says whether a safepoint would have to wait for the thread.
    counts: FxHashMap<(Stack, Option<Name>, bool), (u64, Place)>,
    in_stops: u64,
    before_stops: u64,
}

impl Sampler {
    /// `frames` are innermost first, as the profiler spells them.
    pub fn add(&mut self, frames: &[&str], thread: Option<&str>, samples: u64, place: Place) {
        let has = |frames: &[&str], mark: &str| frames.iter().any(|frame| frame.contains(mark));
        if has(frames, "SafepointSynchronize::begin") {
            self.before_stops = self.before_stops.saturating_add(samples);
        } else if has(frames, "VM_Operation::evaluate") && !has(frames, "VM_Handshake") {
            self.in_stops = self.in_stops.saturating_add(samples);
        }
        let Some(top) = frames.iter().position(|frame| is_java(frame)) else { return };
        // A thread in a native method, or one that has already stopped, holds up no safepoint.
        let can_be_late = !["Java_", "Safepoint"].iter().any(|mark| has(&frames[..top], mark));
        let java = frames[top..].iter().filter(|frame| is_java(frame) && !frame::is_glue(frame));
        let java = java.take(JAVA_FRAMES_KEPT).map(|frame| self.shared.name(&spelled(frame)));
        let java: Vec<Name> = java.collect();
        let thread = thread.map(|name| self.shared.name(thread_name(name)));
        let key = (self.shared.stack(&java), thread, can_be_late);
        let (count, _) = self.counts.entry(key).or_insert((0, place));
        *count = count.saturating_add(samples);
    }

    /// Takes a stack of text output: outermost first, and perhaps under `[name tid=12]`.
    fn add_from_root(&mut self, mut frames: Vec<&str>, samples: u64, place: Place) {
        let thread = frames.first().and_then(|root| root.strip_prefix('[')?.rsplit_once(" tid="));
        frames.reverse();
        self.add(&frames, thread.map(|(name, _)| name), samples, place);
    }

    pub fn deliver(self, taken: Stamp, sink: &mut dyn Sink) {
        let mut profile = self.profile;
        if profile.scope == ProfileScope::Unstated && self.in_stops > self.before_stops {
            profile.scope = ProfileScope::AllTheTime;
        }
        let counts = self.counts.into_iter();
        let counts = counts.filter(|(key, _)| key.2 || profile.scope == ProfileScope::AllTheTime);
        profile.stacks = counts
            .map(|((stack, thread, _), (samples, place))| ProfiledStack {
                stack,
                thread,
                samples,
                place,
            })
            .collect();
        profile.stacks.stable_sort_by_key(|it| (it.place, it.stack.clone(), it.thread.clone()));
        match profile.stacks.first().map(|first| first.place) {
            Some(place) => sink.snapshot(taken, place, Jvm::default(), profile.into()),
            None => sink.problem(
                "This profile has no sample of Java code. With --ttsp, that means no thread was \
                 late for a safepoint while it ran: profile again during the trouble."
                    .to_owned(),
            ),
        }
    }
}

/// Native frames have `::`, a library's name or a compiler's suffix, as in `inflate.part.0`.
fn is_java(frame: &str) -> bool {
    let (class, name) = frame::class_and_name(frame);
    let is_class = class.rsplit('.').next().is_some_and(|it| it.starts_with(char::is_uppercase));
    let is_native = frame.contains("::") || frame.starts_with(['/', '[']) || name == "cold";
    !is_native && (is_class || class.contains('/'))
}

/// Drops the mark of the compiler, as in `shop/Sums.fold_[j]`.
fn spelled(frame: &str) -> String {
    let frame = frame.split("_[").next().unwrap_or(frame);
    in_reading_order(&frame.split('(').next().unwrap_or(frame).replace('/', ".")).into_owned()
}

/// `java/lang/Thread.run;shop/Sums.fold 505`
fn collapsed(line: &str) -> Option<(&str, u64)> {
    let (stack, samples) = line.trim().rsplit_once(' ')?;
    Some((stack, samples.parse().ok()?))
}

pub(crate) fn is_collapsed(head: &[u8]) -> bool {
    const MARKS: [&str; 5] =
        ["java/lang/", "java.lang.", "Thread::", ".main;", "thread_native_entry"];
    let head = String::from_utf8_lossy(head);
    let lines = || head.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(20);
    let stacks = || lines().filter_map(collapsed).filter(|(stack, _)| stack.contains(';'));
    // A log's line has words between spaces, and only C++ frames have any.
    let is_of_jvm = |(stack, _): (&str, u64)| {
        MARKS.iter().any(|mark| stack.contains(mark))
            && stack.matches(' ').count() <= stack.matches(';').count()
    };
    stacks().count() * 2 >= lines().count() && stacks().any(is_of_jvm)
}

pub(crate) fn is_flame_graph(head: &[u8]) -> bool {
    head.starts_with(b"<!DOCTYPE html>")
        && contains(head, "async-profiler")
        && contains(head, "<canvas")
}

pub(crate) fn read_collapsed(input: Input<'_>, sink: &mut dyn Sink) -> io::Result<LineCounts> {
    let mut sampler = Sampler::default();
    let counts = each_line(input, &mut |line, place| {
        let Some((stack, samples)) = collapsed(line) else { return false };
        sampler.add_from_root(stack.split(';').collect(), samples, place);
        true
    })?;
    sampler.deliver(Stamp::default(), sink);
    Ok(counts)
}

pub(crate) fn read_flame_graph(input: Input<'_>, sink: &mut dyn Sink) -> io::Result<LineCounts> {
    let mut graph = FlameGraph::default();
    let counts = each_line(input, &mut |line, place| graph.read(line.trim_end(), place).is_some())?;
    graph.close_from(0);
    graph.sampler.deliver(Stamp::default(), sink);
    Ok(counts)
}

/// The page's script has a pool of names, and then a call for each frame, depth first.
#[derive(Default)]
struct FlameGraph {
    sampler: Sampler,
    names: Vec<Name>,
    /// From the root: each frame's name, the samples that no frame above it has taken, and its line.
    path: Vec<(Name, u64, Place)>,
    width: u64,
}

impl FlameGraph {
    fn read(&mut self, line: &str, place: Place) -> Option<()> {
        if let Some(quoted) = line.strip_prefix('\'') {
            return self.add_name(&unquoted(quoted.trim_end_matches(','))?);
        }
        let mut text = Cursor::new(line.as_bytes());
        let call = text.take(2);
        let numbers: Vec<u64> =
            std::iter::from_fn(|| text.integer().inspect(|_| _ = text.eat(","))).collect();
        let name = |key: u64| self.names.get(usize::try_from(key >> 3).ok()?).cloned();
        let (name, level, width) = match (call, &numbers[..]) {
            // Before version 3 there is no pool.
            (b"f(", &[level, _, width, _]) if text.eat("'") => {
                let quoted = &line[line.find('\'')? + 1..=line.rfind('\'')?];
                (unquoted(quoted)?.into(), usize::try_from(level).ok()?, Some(width))
            }
            (b"f(", &[key, level, ..]) => {
                (name(key)?, usize::try_from(level).ok()?, numbers.get(3).copied())
            }
            (b"u(", &[key, ..]) => (name(key)?, self.path.len(), numbers.get(1).copied()),
            (b"n(", &[key, ..]) => {
                (name(key)?, self.path.len().saturating_sub(1), numbers.get(1).copied())
            }
            _ => return None,
        };
        self.width = width.filter(|&width| width > 0).unwrap_or(self.width);
        self.close_from(level.min(DEEPEST_STACK));
        if let Some((_, own, _)) = self.path.last_mut() {
            *own = own.saturating_sub(self.width);
        }
        self.path.push((name, self.width, place));
        Some(())
    }

    /// The first character of a name gives the length of the start that it shares with the last.
    fn add_name(&mut self, packed: &str) -> Option<()> {
        let Some(last) = self.names.last() else {
            self.names.push(packed.into());
            return Some(());
        };
        let mut rest = packed.chars();
        let shared = (rest.next()? as usize).checked_sub(32)?;
        let name: String = last.chars().take(shared).chain(rest).collect();
        self.names.push(name.into());
        Some(())
    }

    fn close_from(&mut self, level: usize) {
        while self.path.len() > level {
            if let Some(&(_, own @ 1.., place)) = self.path.last() {
                // The root is a frame called `all`.
                let frames = self.path[1..].iter().map(|(name, ..)| &**name).collect();
                self.sampler.add_from_root(frames, own, place);
            }
            self.path.pop();
        }
    }
}

/// A string of JavaScript, from after its opening quote.
fn unquoted(quoted: &str) -> Option<String> {
    Some(quoted.strip_suffix('\'')?.replace("\\'", "'").replace("\\\\", "\\"))
}
