//! One collection, filled in token by token.

use pausetrail_model::{
    Cause, Collector, JdkRange, Marks, Name, Nanos, Occupancy, Pause, PauseKind, Phase,
};

use super::Origin;
use super::bracket::{self, Bracket, Space};
use super::token::Token;
use crate::cursor::{self, Cursor, SECOND};
use crate::format::unended::Begun;
use crate::record::Stamp;

/// Real events nest four deep and have a dozen phases.
const MOST_BRACKETS: usize = 8;
const MOST_PHASES: usize = 24;

pub(super) struct Event {
    pub pause: Pause,
    pub stamp: Stamp,
    pub collector: Option<Collector>,
    pub names_old_generation: bool,
    pub jdk: JdkRange,
    /// The stamp of the last bracket inside it that had one.
    latest: Stamp,
    /// The longest of the brackets inside it that have closed.
    longest_part: Nanos,
    phases: Vec<Phase>,
    /// The brackets that are open inside the event's own.
    inside: Vec<Inner>,
    has_spaces: bool,
    /// It gave the heap's size but no change in it, as only CMS's marking pauses do.
    has_level_only: bool,
}

enum Inner {
    Space {
        space: Space,
        is_sized: bool,
    },
    Phase(Name),
    /// A young collection inside a remark.
    Young,
}

impl Event {
    pub fn new(
        kind: PauseKind,
        collector: Option<Collector>,
        gc_id: Option<u32>,
        (stamp, place): Origin,
    ) -> Self {
        Self {
            pause: Pause { gc_id, ..Pause::new(kind, Nanos::ZERO, place) },
            stamp,
            collector,
            names_old_generation: false,
            jdk: JdkRange::until(8),
            latest: stamp,
            longest_part: Nanos::ZERO,
            phases: Vec::new(),
            inside: Vec::new(),
            has_spaces: false,
            has_level_only: false,
        }
    }

    /// Whether a `[GC` now is the scavenge of `-XX:+CMSScavengeBeforeRemark`.
    pub fn may_hold_young(&self) -> bool {
        self.pause.kind == PauseKind::Remark
            && self.collector == Some(Collector::Cms)
            && self.phases.is_empty()
            && !self.pause.marks.contains(Marks::HOLDS_YOUNG)
    }

    /// Only G1 prints on after the line that ends an event, and it names no spaces inside one.
    pub fn may_have_details(&self) -> bool {
        let is_brief_young = self.pause.kind == PauseKind::Young && self.pause.heap.is_some();
        !self.has_spaces && !self.has_level_only && !is_brief_young
    }

    /// Whether it was logged without `-XX:+PrintGCDetails`, for a collector other than G1.
    pub fn is_brief(&self) -> bool {
        !self.has_spaces
    }

    pub fn open_young(&mut self) {
        self.pause.marks |= Marks::HOLDS_YOUNG;
        self.enter(Inner::Young);
    }

    /// What is known of it, should it never end.
    pub fn begun(&self) -> Begun {
        let Pause { kind, gc_id, place, marks, .. } = self.pause;
        let kind = if marks.contains(Marks::PROMOTION_FAILURE) { PauseKind::Full } else { kind };
        let lasted = self
            .latest
            .since(self.stamp)
            .max(Some(self.longest_part))
            .filter(|&it| it > Nanos::ZERO);
        Begun { kind, gc_id, start: self.stamp, place, lasted }
    }

    pub fn open(&mut self, bracket: Bracket<'_>, stamp: Stamp) {
        self.latest = stamp.or(self.latest);
        match bracket {
            Bracket::Space(space) => self.open_space(space),
            Bracket::Phase(name) => self.enter(Inner::Phase(cursor::name(name))),
            Bracket::Leaf(text) if text.starts_with(b"YG occupancy") && !self.pause.is_full() => {
                self.become_cms(PauseKind::Remark);
            }
            Bracket::Leaf(text) => self.leaf_phase(text),
            _ => {}
        }
    }

    /// Takes any token but an opening bracket, and answers whether it ended the event.
    pub fn take(&mut self, token: Token<'_>) -> bool {
        match token {
            Token::Qualifier(text) => self.qualify(text),
            Token::Dashes if self.is_g1() => self.pause.marks |= Marks::EVACUATION_FAILURE,
            Token::Dashes => self.pause.marks |= Marks::PROMOTION_FAILURE,
            Token::Change(sizes) => self.size(sizes, false),
            Token::Level(sizes) => self.size(sizes, true),
            Token::Took(took) => {
                self.longest_part = self.longest_part.max(took);
                return self.leave(Some(took));
            }
            Token::Close => return self.leave(None),
            Token::Open(_) => {}
        }
        false
    }

    /// Decides what the log leaves open, once the event has ended.
    pub fn settle(&mut self, is_inside_cycle: bool) {
        if self.has_level_only && self.pause.kind == PauseKind::Young {
            let kind = if is_inside_cycle { PauseKind::Remark } else { PauseKind::InitialMark };
            self.become_cms(kind);
        }
        let (Some(heap), Some(young)) = (self.pause.heap, self.pause.young()) else { return };
        match self.pause.old().filter(|_| self.pause.is_full()) {
            // Old JVMs label a scavenge `Full GC` when a Full GC was asked for but not run.
            None if self.pause.is_full() => self.pause.kind = PauseKind::Young,
            // The figures of a scavenge that a Full GC followed stop halfway through the pause.
            Some(old) if self.pause.marks.contains(Marks::HOLDS_YOUNG) => {
                let detail = self.pause.detail_mut();
                let (old_before, young_after) =
                    (heap.before() - young.before(), heap.after() - old.after());
                detail.young = Occupancy::new(young.before(), young_after, young.capacity());
                detail.old = Occupancy::new(old_before, old.after(), old.capacity());
            }
            _ => {}
        }
    }

    pub fn into_pause(self) -> Pause {
        let Self { mut pause, phases, .. } = self;
        if let (Some(heap), Some(young), None) = (pause.heap, pause.young(), pause.old()) {
            let capacity = heap.capacity().zip(young.capacity()).map(|(heap, young)| heap - young);
            let (before, after) = (heap.before() - young.before(), heap.after() - young.after());
            pause.detail_mut().old = Occupancy::new(before, after, capacity);
        }
        if !phases.is_empty() {
            pause.detail_mut().phases = phases.into();
        }
        pause
    }

    pub fn set_metaspace(&mut self, space: Space, sizes: Occupancy) {
        // The figure in brackets is reserved address space on JDK 8, not a capacity.
        let (jdk, capacity) = match space {
            Space::Metaspace => (JdkRange::exactly(8), None),
            _ => (JdkRange::until(7), sizes.capacity()),
        };
        self.jdk = jdk;
        self.pause.detail_mut().metaspace = Occupancy::new(sizes.before(), sizes.after(), capacity);
    }

    /// Keeps a phase, unless it is part of another.
    pub fn phase(&mut self, name: Name, duration: Nanos) {
        let is_part = self.inside.iter().any(|inner| !matches!(inner, Inner::Space { .. }));
        if !is_part && !name.is_empty() && self.phases.len() < MOST_PHASES {
            self.phases.push(Phase { name, duration });
        }
    }

    fn is_g1(&self) -> bool {
        self.collector == Some(Collector::G1)
    }

    fn enter(&mut self, inner: Inner) {
        if self.inside.len() < MOST_BRACKETS {
            self.inside.push(inner);
        }
    }

    fn open_space(&mut self, space: Space) {
        match space {
            Space::Young(collector) => self.collector = self.collector.or(Some(collector)),
            Space::Old(collector) => {
                // Parallel's Full GC names the young generation without collecting it apart.
                if self.pause.young().is_some() && collector != Collector::Parallel {
                    self.pause.marks |= Marks::HOLDS_YOUNG;
                }
                self.pause.kind = PauseKind::Full;
                self.collector = Some(collector);
                self.names_old_generation = true;
            }
            Space::Marked(kind) if !self.pause.is_full() => self.become_cms(kind),
            Space::Marked(_) | Space::Metaspace | Space::Permanent => {}
        }
        // Spaces do not nest. One that is still open was CMS talking to itself: `[CMS [12 ...`.
        self.inside.retain(|inner| matches!(inner, Inner::Young));
        self.has_spaces = true;
        self.enter(Inner::Space { space, is_sized: false });
    }

    fn become_cms(&mut self, kind: PauseKind) {
        self.pause.kind = kind;
        self.collector = Some(Collector::Cms);
        self.names_old_generation = true;
    }

    fn qualify(&mut self, text: &[u8]) {
        let marks = &mut self.pause.marks;
        match text {
            b"mixed" | b"partial" => self.pause.kind = PauseKind::Mixed,
            b"initial-mark" => *marks |= Marks::STARTS_MARKING,
            b"to-space exhausted" | b"to-space overflow" => *marks |= Marks::EVACUATION_FAILURE,
            b"promotion failed" => *marks |= Marks::PROMOTION_FAILURE,
            b"concurrent mode failure" => *marks |= Marks::CONCURRENT_MODE_FAILURE,
            b"concurrent mode interrupted" => *marks |= Marks::CONCURRENT_MODE_INTERRUPTED,
            [b'A'..=b'Z', ..] if self.pause.cause.is_none() && !self.has_spaces => self.cause(text),
            _ => {}
        }
    }

    fn cause(&mut self, text: &[u8]) {
        let cause = match Cause::known(text) {
            Some(cause) => cause,
            None if text == b"System" || text == b"java.lang.System.gc()" => Cause::SystemGc,
            // Statistics that CMS and G1 print in the same place.
            None if text.contains(&b':') || text.starts_with(b"CMS-") => return,
            None => Cause::Other(cursor::name(text)),
        };
        match cause {
            Cause::CmsInitialMark => self.become_cms(PauseKind::InitialMark),
            Cause::CmsFinalRemark => self.become_cms(PauseKind::Remark),
            Cause::Ergonomics => self.collector = Some(Collector::Parallel),
            Cause::LastDitch if self.pause.is_full() => {
                self.pause.marks |= Marks::CLEARS_SOFT_REFERENCES;
            }
            _ => {}
        }
        self.pause.cause = Some(cause);
    }

    fn size(&mut self, sizes: Occupancy, is_level: bool) {
        // No phase holds sizes, so one that is still open lost its end to another thread.
        while let Some(Inner::Phase(_)) = self.inside.last() {
            self.inside.pop();
        }
        let Some(Inner::Space { space, is_sized }) = self.inside.last_mut() else {
            // After a scavenge inside a remark, the pause as a whole still began with it.
            let before = self.pause.heap.map_or(sizes.before(), Occupancy::before);
            self.pause.heap = Occupancy::new(before, sizes.after(), sizes.capacity());
            self.has_level_only = is_level;
            return;
        };
        *is_sized = true;
        match *space {
            Space::Young(_) => self.pause.detail_mut().young = Some(sizes),
            Space::Old(_) | Space::Marked(_) => self.pause.detail_mut().old = Some(sizes),
            space => self.set_metaspace(space, sizes),
        }
    }

    /// Closes the innermost bracket. A space or an event that has shown no sizes yet stays open,
    /// because the `]` is then another thread's.
    fn leave(&mut self, took: Option<Nanos>) -> bool {
        if let Some(Inner::Space { is_sized: false, .. }) = self.inside.last() {
            return false;
        }
        match (self.inside.pop(), took) {
            (Some(Inner::Phase(name)), Some(took)) => self.phase(name, took),
            (Some(Inner::Young), Some(took)) => self.phase("Young collection".into(), took),
            (None, Some(took)) if self.pause.heap.is_some() || self.is_g1() => {
                self.pause.duration = took;
                return true;
            }
            _ => {}
        }
        false
    }

    /// A bracket such as `[Rescan (parallel) , 0.13 secs]`.
    fn leaf_phase(&mut self, text: &[u8]) {
        let Some(figure) = text.strip_suffix(b" secs") else { return };
        let figure = figure.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        if let Some(duration) = Cursor::new(figure).time_in(SECOND) {
            let name = Cursor::new(text).take_while(bracket::is_in_name).trim_ascii();
            self.phase(cursor::name(name), duration);
        }
    }
}
