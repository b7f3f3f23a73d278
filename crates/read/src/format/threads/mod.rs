//! Thread dumps in text: from `jstack`, `jcmd Thread.print`, `kill -3`, `ThreadMXBean`, Spring's
//! actuator and VisualVM.
//!
//! A dump is read as a series of items that may stand anywhere in a line. So neither a logger's
//! prefix nor lost line breaks matter.

mod builder;
mod item;
pub(crate) mod json;
pub(crate) mod plain;
#[cfg(test)]
mod tests;

use pausetrail_model::{Blocker, Place, Thread, ThreadState};

use self::builder::{Builder, PERMANENT_THREAD};
pub(crate) use self::builder::{Shared, thread_name};
use self::item::{BANNER, DEADLOCK, Header, Item};
use crate::cursor::{Cursor, contains, find};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

/// A thread has ended after this many lines of other text, and a dump after that many.
const THREAD_GAP: u32 = 4;
const DUMP_GAP: u32 = 200;
/// The JVM's report of deadlocks follows the end of a dump within this many lines.
const GAP_AFTER_END: u32 = 8;

/// Each thread in the report of a deadlock is looked for among all the others.
const MOST_REPORTED: usize = 200;

/// The part of a dump that is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Threads,
    Ended,
    /// Who holds the lock that each deadlocked thread wants.
    Deadlock,
    RepeatedStacks,
}

#[derive(Default)]
pub(crate) struct Threads {
    open: Option<Builder>,
    /// Those that have ended and are yet to be handed on.
    closed: Vec<Builder>,
    shared: Shared,
    part: Part,
    has_banner: bool,
    is_in_wait: bool,
    last_line: u32,
}

impl Dialect for Threads {
    fn locate(raw: &[u8]) -> Option<usize> {
        let starts = [find(raw, BANNER), item::header_start(raw), find(raw, DEADLOCK)];
        starts.into_iter().flatten().min()
    }

    fn keywords() -> Vec<&'static str> {
        let states = ["state=RUNNABLE", "state=BLOCKED", "state=WAITING", "state=TIMED_WAITING"];
        [&[BANNER, DEADLOCK, "prio=", "nid=", " Id=", "Thread t@"][..], &states].concat()
    }

    fn is_open(&self) -> bool {
        self.open.is_some() && self.part != Part::Ended
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let claim = self.read_line(line);
        self.closed.drain(..).for_each(|dump| dump.deliver(&mut self.shared, sink));
        claim
    }

    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let is_indented = self.open.is_some() && matches!(line.text.first(), Some(b' ' | b'\t'));
        let is_item = is_indented && item::item(Cursor::new(line.text).skip_spaces()).is_some();
        is_item.then(|| self.read(line, sink)).filter(|&claim| claim != Claim::NotMine)
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.close();
        self.closed.drain(..).for_each(|dump| dump.deliver(&mut self.shared, sink));
    }
}

impl Threads {
    /// Reads the text of a recording's `ThreadDump` event.
    pub fn read_recorded(&mut self, text: &str, taken: Stamp, place: Place) {
        self.last_line = place.line_number();
        for text in text.lines() {
            self.read_line(&Line { text: text.as_bytes(), place, shipped: &taken });
        }
        self.close();
    }

    /// `stamp` completes the time of each dump with what the recording knows by its end.
    pub fn deliver_recorded(&mut self, stamp: &dyn Fn(Stamp) -> Stamp, sink: &mut dyn Sink) {
        for mut dump in self.closed.drain(..) {
            (dump.taken, dump.dump.is_routine) = (stamp(dump.taken), true);
            dump.deliver(&mut self.shared, sink);
        }
    }

    fn read_line(&mut self, line: &Line<'_>) -> Claim {
        let number = line.place.line_number();
        self.note_gap(number.saturating_sub(self.last_line));
        let (mut text, mut claim) = (Cursor::new(line.text), Claim::NotMine);
        if self.open.is_none() && Self::locate(line.text).is_none() {
            return claim;
        }
        while !text.skip_spaces().is_empty() {
            // Syslog spells a tab so.
            text.eat("#011");
            let is_first = text.rest().len() == line.text.trim_ascii_start().len();
            match item::item(&mut text) {
                Some(Item::Noise) if !is_first => {}
                Some(item) => {
                    if self.take(item, line).is_some() {
                        claim = Claim::Understood;
                    }
                }
                None => drop(text.word()),
            }
        }
        if claim == Claim::Understood {
            self.last_line = number;
        } else if let Some(open) = &mut self.open
            && (contains(line.text, "Exception") || contains(line.text, "Error"))
        {
            // The frames of a logged exception are no thread's.
            open.end_thread(&mut self.shared);
        }
        claim
    }

    fn close(&mut self) {
        let Some(mut open) = self.open.take() else { return };
        open.end_thread(&mut self.shared);
        let threads = &open.dump.threads;
        open.dump.is_whole = match threads.iter().any(|thread| thread.address.is_some()) {
            true => self.has_banner && self.part != Part::Threads,
            // Other tools mark no end.
            false => threads.iter().any(|thread| &*thread.name == PERMANENT_THREAD),
        };
        self.closed.push(open);
    }

    fn note_gap(&mut self, lines: u32) {
        if lines > if self.part == Part::Threads { DUMP_GAP } else { GAP_AFTER_END } {
            self.close();
        } else if let Some(open) = self.open.as_mut().filter(|_| lines > THREAD_GAP) {
            open.end_thread(&mut self.shared);
        }
    }

    fn begin(&mut self, line: &Line<'_>) -> &mut Builder {
        self.close();
        (self.part, self.has_banner) = (Part::Threads, false);
        self.open.insert(Builder::new(line.place, *line.shipped))
    }

    /// `None` if the item has no place here.
    fn take(&mut self, item: Item<'_>, line: &Line<'_>) -> Option<()> {
        match item {
            Item::Banner(version) => {
                self.begin(line).note_version(version);
                self.has_banner = true;
            }
            Item::Header(header) => self.begin_thread(header, line),
            Item::Deadlock => {
                if self.open.is_none() {
                    self.begin(line);
                }
                self.enter(Part::Deadlock)?;
            }
            Item::End => self.enter(Part::Ended)?,
            Item::RepeatedStacks => self.enter(Part::RepeatedStacks)?,
            Item::Noise => drop(self.open.as_ref()?),
            item if self.part == Part::Threads => self.add_to_thread(item)?,
            item => self.add_to_deadlock(item, line.place)?,
        }
        Some(())
    }

    fn enter(&mut self, part: Part) -> Option<()> {
        self.open.as_mut()?.end_thread(&mut self.shared);
        self.part = part;
        Some(())
    }

    fn begin_thread(&mut self, header: Header, line: &Line<'_>) {
        let is_repeated = |open: &Builder| header.thread.id.is_some_and(|id| open.has_thread(id));
        if self.part != Part::Threads || self.open.as_ref().is_none_or(is_repeated) {
            self.begin(line);
        }
        let Some(open) = &mut self.open else { return };
        open.dump.names_lock_owners |= header.owner_id.is_some();
        let thread = Thread { place: line.place, ..header.thread };
        open.begin_thread(thread, &mut self.shared).owner_id = header.owner_id;
        self.is_in_wait = header.is_in_wait;
    }

    fn add_to_thread(&mut self, item: Item<'_>) -> Option<()> {
        let open = self.open.as_mut()?;
        let draft = open.current.as_mut()?;
        match item {
            // Before JDK 11 this is the only sign of a wait for a static initialiser.
            Item::State(ThreadState::Runnable) if self.is_in_wait => {
                draft.thread.state = Some(ThreadState::AwaitingClassInit);
            }
            Item::State(state) => draft.thread.state = Some(state),
            Item::Frame(frame) => {
                if draft.frames.is_empty() && frame.text.starts_with("java.lang.Object.wait") {
                    let is_right = |it: &ThreadState| *it != ThreadState::AwaitingClassInit;
                    draft.thread.state = draft.thread.state.filter(is_right);
                }
                draft.push_frame(&frame, &mut self.shared);
            }
            Item::Awaits(blocker, owner_id) => {
                draft.thread.blocker =
                    Some(Blocker { class: self.shared.name(&blocker.class), ..blocker });
                draft.owner_id = owner_id.or(draft.owner_id);
            }
            Item::AwaitsClass(class) => {
                draft.thread.state = Some(ThreadState::AwaitingClassInit);
                draft.thread.blocker = Some(Blocker { class, ..Blocker::default() });
            }
            Item::OwnedBy(id) => draft.owner_id = Some(id),
            Item::Holds(id) => draft.held.push(id),
            Item::OwnedLocks => open.dump.names_lock_owners = true,
            Item::Mounted => {
                draft.frames.clear();
                draft.thread.state = Some(ThreadState::Runnable);
            }
            _ => return None,
        }
        Some(())
    }

    fn add_to_deadlock(&mut self, item: Item<'_>, place: Place) -> Option<()> {
        let open = self.open.as_mut()?;
        match (self.part, item) {
            (Part::Deadlock, Item::Named(name)) if open.reported.len() < MOST_REPORTED => {
                open.reported.push((Thread { name, place, ..Thread::default() }, None));
            }
            (Part::Deadlock, Item::Wants(lock)) => open.reported.last_mut()?.0.blocker = Some(lock),
            (Part::Deadlock, Item::HeldBy(name)) => open.reported.last_mut()?.1 = Some(name),
            (Part::RepeatedStacks, Item::Named(name)) => {
                open.end_thread(&mut self.shared);
                if open.reported.iter().any(|(it, _)| it.name == name) && !open.has_waiter(&name) {
                    let thread = Thread { name, place, ..Thread::default() };
                    open.begin_thread(thread, &mut self.shared);
                }
            }
            (Part::RepeatedStacks, item) => _ = self.add_to_thread(item),
            _ => return None,
        }
        Some(())
    }
}

/// A text from each of its first few lines on, since a prompt or a title may stand above a dump.
fn openings(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    const MOST_LINES_ABOVE: usize = 8;
    let later = memchr::memchr_iter(b'\n', head).take(MOST_LINES_ABOVE).map(|end| &head[end + 1..]);
    std::iter::once(head).chain(later)
}
