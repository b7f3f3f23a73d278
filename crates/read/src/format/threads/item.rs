//! The things that a dump in text says, in the spelling of each tool that prints one.

use pausetrail_model::{Blocker, Name, Thread, ThreadState};

use super::builder::{Frame, thread_name};
use crate::cursor::{self, Cursor, find};

pub(super) const BANNER: &str = "Full thread dump";
pub(super) const DEADLOCK: &str = "Found one Java-level deadlock";

/// What may follow the name in a thread's header.
const AFTER_NAME: &[&str] =
    &["daemon ", "prio=", "os_prio=", "tid=", "Id=", "id=", "- Thread t@", "virtual "];
const LONGEST_HEADER: usize = 1 << 10;

/// Lines that say nothing which is needed.
const NOISE: &[&str] = &[
    "Threads class SMR info:",
    "_java_thread_list=",
    "0x0000",
    "No compile task",
    "Compiling:",
    "Carrying virtual thread",
    "- None",
    "- eliminated ",
    "- lock is eliminated",
    "- waiting on <no object",
    "- waiting to re-lock in wait() <no object",
];

pub(super) enum Item<'a> {
    /// With the JVM's version.
    Banner(&'a [u8]),
    Header(Header),
    State(ThreadState),
    Frame(Frame),
    /// With the id of its owner.
    Awaits(Blocker, Option<u64>),
    /// Dropwizard gives the id of the owner on a line of its own.
    OwnedBy(u64),
    AwaitsClass(Name),
    Holds(u64),
    /// The heading of the locks of `java.util.concurrent` that a thread owns.
    OwnedLocks,
    /// The frames that follow are those of the virtual thread on this carrier.
    Mounted,
    End,
    /// The rest are in the JVM's report of deadlocks.
    Deadlock,
    Named(Name),
    Wants(Blocker),
    HeldBy(Name),
    RepeatedStacks,
    Noise,
}

pub(super) struct Header {
    pub thread: Thread,
    pub owner_id: Option<u64>,
    /// It says `in Object.wait()`.
    pub is_in_wait: bool,
}

/// Reads the item that the text starts with.
pub(super) fn item<'a>(text: &mut Cursor<'a>) -> Option<Item<'a>> {
    text.attempt(|text| match text.peek()? {
        b'"' => text.attempt(header).map(Item::Header).or_else(|| named(text)),
        b'#' => numbered_header(text).map(Item::Header),
        b'-' => text.attempt(lock_line).or_else(|| noise(text)),
        _ if text.eat("at ") => frame(text).map(Item::Frame),
        _ if text.eat("java.lang.Thread.State: ") => {
            let state = state(text.word())?;
            text.skip_spaces().parenthesised();
            Some(Item::State(state))
        }
        _ => text.attempt(phrase).or_else(|| noise(text)),
    })
}

fn noise<'a>(text: &mut Cursor<'_>) -> Option<Item<'a>> {
    text.eat_any(NOISE).then_some(Item::Noise)
}

fn phrase<'a>(text: &mut Cursor<'a>) -> Option<Item<'a>> {
    Some(if text.eat(BANNER) {
        let mut version = Cursor::after(text.rest(), "VM (");
        Item::Banner(version.as_mut().map(Cursor::word).unwrap_or_default())
    } else if text.eat_any(&["Locked ownable synchronizers", "Number of locked synchronizers"]) {
        Item::OwnedLocks
    } else if text.eat("Mounted virtual thread") {
        Item::Mounted
    } else if text.eat("JNI global ref") {
        Item::End
    } else if text.eat(DEADLOCK) {
        Item::Deadlock
    } else if text.eat_any(&["waiting to lock monitor ", "waiting to lock Monitor@"]) {
        text.skip_past("bject")?.take(1);
        Item::Wants(wanted(text)?)
    } else if text.eat("waiting for ownable synchronizer ") {
        Item::Wants(wanted(text)?)
    } else if text.eat("owned by ") {
        Item::OwnedBy(text.skip_past(" id=")?.integer()?)
    } else if text.eat("which is held by \"") {
        Item::HeldBy(name(text.until("\"")?))
    } else {
        text.expect("Java stack information for the threads listed above")?;
        Item::RepeatedStacks
    })
}

/// `0x00000000fed02a18, a java.lang.Object)`, perhaps with a bracket before the `a`.
fn wanted(text: &mut Cursor<'_>) -> Option<Blocker> {
    let id = hex(text)?;
    let class = cursor::name(text.skip_past("a ")?.until(")")?).replace('/', ".");
    Some(Blocker { id, class: class.into(), owner: None })
}

/// Where a thread's header starts in a line.
pub(super) fn header_start(raw: &[u8]) -> Option<usize> {
    // A safepoint's timeout report prints the headers of late threads after `# `.
    let is_header =
        |&at: &usize| !raw[..at].ends_with(b"# ") && name_length(&raw[at + 1..]).is_some();
    let at = memchr::memchr(b'"', raw).filter(is_header)?;
    header(&mut Cursor::new(&raw[at..])).map(|_| at)
}

/// The length of a name that may itself hold quotes.
fn name_length(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'"', &text[..text.len().min(LONGEST_HEADER)]).find(|&at| {
        let mut after = Cursor::new(&text[at + 1..]);
        after.eat(" ")
            && (after.eat_any(AFTER_NAME) || (after.eat("#") && after.integer().is_some()))
    })
}

/// HotSpot's `"w-1" #26 prio=5 cpu=5.9ms ...`, ThreadInfo's `"w-1" Id=26 BLOCKED on ...`, or the
/// `"w-1" - Thread t@26` of Spring and VisualVM.
fn header(text: &mut Cursor<'_>) -> Option<Header> {
    let length = name_length(text.expect("\"")?.rest())?;
    // In the report of a deadlock, a name stands before a colon.
    let name = Some(text.take(length)).filter(|name| find(name, "\":").is_none()).map(name)?;
    let mut header =
        Header { thread: Thread { name, ..Thread::default() }, owner_id: None, is_in_wait: false };
    let mut is_named_by_tool = false;
    text.take(1);
    while !text.skip_spaces().is_empty() && !ends_header(*text) {
        if text.eat("owned by \"") {
            text.until("\"");
            header.owner_id = text.skip_spaces().expect("Id=").and_then(Cursor::integer);
            continue;
        }
        let (thread, mut word) = (&mut header.thread, Cursor::new(text.word()));
        is_named_by_tool |= word.starts_with("t@") || word.starts_with("nid=");
        if word.eat_any(&["#", "Id=", "id=", "t@"]) {
            thread.id = thread.id.or(word.integer());
        } else if word.eat("tid=") {
            thread.address = hex(&mut word);
        } else if word.eat("cpu=") {
            thread.cpu = word.duration();
        } else if word.eat("elapsed=") {
            thread.elapsed = word.duration();
        } else if word.eat("Object.wait()") {
            header.is_in_wait = true;
        } else if word.eat("lock=") || word.rest() == b"on" {
            let lock = if word.rest() == b"on" { text.attempt(object) } else { object(&mut word) };
            thread.blocker = lock.or(thread.blocker.take());
        } else {
            word.eat("state=");
            thread.state = thread.state.or(state(word.rest()));
        }
    }
    let Thread { id, address, state, .. } = &header.thread;
    (address.is_some() || is_named_by_tool || (id.is_some() && state.is_some())).then_some(header)
}

/// In flattened text, the lines of the thread follow on the line of its header.
fn ends_header(mut text: Cursor<'_>) -> bool {
    text.eat_any(&["java.lang.Thread.State", "at ", "\"", "- ", "JNI global", "Locked ownable"])
        && !text.starts_with("Thread t@")
}

/// `#26 "w-1" virtual WAITING 2026-03-11T09:14:04Z`, from `Thread.dump_to_file`.
fn numbered_header(text: &mut Cursor<'_>) -> Option<Header> {
    let id = text.expect("#")?.integer()?;
    let length = memchr::memrchr(b'"', text.expect(" \"")?.rest())?;
    let mut thread = Thread { id: Some(id), name: name(text.take(length)), ..Thread::default() };
    text.take(1);
    thread.is_virtual = text.skip_spaces().eat("virtual");
    thread.state = state(text.word());
    Some(Header { thread, owner_id: None, is_in_wait: false })
}

fn named<'a>(text: &mut Cursor<'_>) -> Option<Item<'a>> {
    Some(Item::Named(name(text.expect("\"")?.until("\":")?)))
}

fn lock_line<'a>(text: &mut Cursor<'_>) -> Option<Item<'a>> {
    const AWAITS: &[&str] = &[
        "waiting to lock",
        "waiting to re-lock in wait()",
        "waiting on",
        "parking to wait for",
        "blocked on",
    ];
    if text.expect("- ")?.skip_spaces().eat("waiting on the Class initialization monitor for ") {
        return Some(Item::AwaitsClass(cursor::name(text.word())));
    }
    if text.eat_any(AWAITS) {
        let blocker = object(text)?;
        let owner = text
            .attempt(|text| text.skip_spaces().expect("owned by ")?.skip_past(" t@")?.integer());
        return Some(Item::Awaits(blocker, owner));
    }
    text.eat_any(&["locked", "Locked"]);
    Some(Item::Holds(object(text)?.id))
}

/// `<0x00000000fed015c8> (a shop.Cache)`, or `shop.Cache@5f3a` with or without the brackets.
pub(super) fn object(text: &mut Cursor<'_>) -> Option<Blocker> {
    let word = text.word();
    let word = word.strip_prefix(b"<").unwrap_or(word);
    let (class, id) = match memchr::memrchr(b'@', word) {
        Some(at) => (cursor::name(&word[..at]), &word[at + 1..]),
        None => {
            let described = text.skip_spaces().parenthesised()?.strip_prefix(b"a ")?;
            let class = match described.strip_prefix(b"java.lang.Class for ") {
                Some(class) => cursor::name(&[class, b".class"].concat()),
                None => cursor::name(described),
            };
            (class, word)
        }
    };
    Some(Blocker { id: hex(&mut Cursor::new(id))?, class, owner: None })
}

/// `app//shop.Cache.get(Cache.java:12)`, with the module before the class or inside the brackets.
pub(super) fn frame(text: &mut Cursor<'_>) -> Option<Frame> {
    let qualified = text.take_while(|byte| byte != b'(' && !byte.is_ascii_whitespace());
    let source = text.skip_spaces().parenthesised()?;
    let qualified = String::from_utf8_lossy(qualified);
    // A hidden class has its address after a slash.
    let (path, name) = qualified.rsplit_once('.')?;
    let class = path.rsplit('/').find(|part| !part.starts_with(|it: char| it.is_ascii_digit()))?;
    let line =
        memchr::memrchr(b':', source).and_then(|at| Cursor::new(&source[at + 1..]).integer());
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    Some(Frame {
        text: format!("{class}.{name}{line}"),
        is_native: source.ends_with(b"Native Method"),
    })
}

pub(super) fn state(word: &[u8]) -> Option<ThreadState> {
    Some(match word {
        b"RUNNABLE" | b"NEW" | b"TERMINATED" => ThreadState::Runnable,
        b"BLOCKED" => ThreadState::Blocked,
        b"WAITING" | b"TIMED_WAITING" => ThreadState::Waiting,
        _ => return None,
    })
}

fn name(text: &[u8]) -> Name {
    thread_name(&cursor::name(text)).into()
}

fn hex(text: &mut Cursor<'_>) -> Option<u64> {
    text.eat("0x");
    let digits = text.take_while(|byte| byte.is_ascii_hexdigit());
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
