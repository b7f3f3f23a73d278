//! Signs that memory is running out which are no `OutOfMemoryError`: a full code cache, a leaked
//! Netty buffer, an application's own guard, and an exit by SIGKILL.

mod breaker;
#[cfg(test)]
mod tests;

use pausetrail_model::{EvidenceKind, Guard, GuardTrip, Killer, Signal, SignalKind};

use self::breaker::Breakers;
use crate::cursor::{self, Cursor};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

pub(super) const COMPILER_OFF: &str = "is full. Compiler has been disabled";
const LEAK: &str = ".release() was not called before it";
const SPARK: &str = "Unable to acquire ";
const GRADLE: [&str; 4] = [
    "Expiring Daemon because JVM ",
    "Daemon will expire ",
    "aemon will be stopped at the end of the build after running out of JVM",
    "Gradle build daemon has been stopped: ",
];
const GRADLE_LIMITS: &str = "currently configured max heap space is ";
const GRADLE_ADVICE: [&str; 4] =
    ["The project memory", "The daemon will restart", "These settings", GRADLE_LIMITS];
const LEAK_HEADINGS: [&str; 4] =
    ["Recent access records", "Created at:", "Hint: ", "leak records were discarded"];

/// How an exit by SIGKILL is reported, with the platform that words it so.
const EXITS: [(&str, Option<Killer>); 8] = [
    ("Exit status 137", Some(Killer::CloudFoundry)),
    ("Exited with status 137", Some(Killer::CloudFoundry)),
    ("Container exited with a non-zero exit code 137", Some(Killer::Yarn)),
    ("Container killed on request. Exit code is 137", Some(Killer::Yarn)),
    ("exited with code 137", Some(Killer::Docker)),
    ("Exited (137)", Some(Killer::Docker)),
    ("with exit code 137", None),
    ("finished with non-zero exit value 137", None),
];

#[derive(Default)]
pub(super) struct Warnings {
    /// A report whose next lines may say more.
    open: Option<(Signal, Stamp)>,
    /// The frames that follow are where the leaked buffer was allocated.
    in_allocation: bool,
    breakers: Breakers,
}

impl Dialect for Warnings {
    fn keywords() -> Vec<&'static str> {
        let own = [COMPILER_OFF, LEAK, breaker::MARKER, SPARK].into_iter().chain(GRADLE);
        own.chain(EXITS.map(|(words, _)| words)).collect()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let found = |words: &str| cursor::find(raw, words);
        if let Some(at) = breaker::locate(raw) {
            return Some(at);
        }
        let mut others =
            [COMPILER_OFF, LEAK, SPARK].into_iter().chain(GRADLE).chain(EXITS.map(|it| it.0));
        let at = others.find_map(found)?;
        // A unified log has the warning of the code cache too, and reads its own.
        let is_logged = raw.starts_with(b"[") && found("[codecache").is_some();
        signal(&raw[at..]).filter(|_| !is_logged).map(|_| at)
    }

    fn is_open(&self) -> bool {
        self.open.is_some() || self.breakers.is_open()
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if breaker::locate(line.text) == Some(0) {
            self.finish(sink);
            self.breakers.begin(line, sink);
            return Claim::Understood;
        }
        if self.breakers.go_on(line, sink) {
            return Claim::Understood;
        }
        if let Some(kind) = signal(line.text).filter(|_| Self::locate(line.text) == Some(0)) {
            self.finish(sink);
            let goes_on = matches!(kind, SignalKind::BufferLeak { .. })
                || Cursor::new(line.text).eat_any(&GRADLE);
            self.open = Some((Signal { at: None, kind, place: line.place }, *line.shipped));
            if !goes_on {
                self.finish(sink);
            }
            return Claim::Understood;
        }
        if self.continue_report(line) {
            return Claim::Understood;
        }
        self.finish(sink);
        Claim::NotMine
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.in_allocation = false;
        self.breakers.finish(sink);
        if let Some((signal, stamp)) = self.open.take() {
            sink.push(EvidenceKind::Errors, stamp, Record::Signal(signal));
        }
    }
}

impl Warnings {
    fn continue_report(&mut self, line: &Line<'_>) -> bool {
        let text = line.text.trim_ascii();
        match self.open.as_mut().map(|(signal, _)| &mut signal.kind) {
            Some(SignalKind::Guard(trip)) => {
                if let Some(mut limits) = Cursor::after(text, GRADLE_LIMITS) {
                    if trip.guard == Guard::GradleMetaspace {
                        limits.skip_past("metaspace is ");
                    }
                    trip.limit = limits.expect("'").and_then(Cursor::size);
                }
                cursor::contains_any(text, &GRADLE_ADVICE)
            }
            Some(SignalKind::BufferLeak { allocated_in }) => {
                // Netty lists its frames without `at`.
                let call =
                    text.rsplit(|&byte| byte == b'(').nth(1).filter(|_| text.ends_with(b")"));
                let method = call.and_then(|it| it.rsplit(u8::is_ascii_whitespace).next());
                let method = method.filter(|it| it.contains(&b'.'));
                let is_own = |method: &&[u8]| !cursor::contains(method, "io.netty.");
                if self.in_allocation && allocated_in.is_none() {
                    *allocated_in = method.filter(is_own).map(cursor::name);
                }
                self.in_allocation |= cursor::contains(text, "Created at:");

                let is_numbered = text.contains(&b'#') && text.ends_with(b":");
                method.is_some() || is_numbered || cursor::contains_any(text, &LEAK_HEADINGS)
            }
            _ => false,
        }
    }
}

/// Reads a line from where it was located to start.
fn signal(text: &[u8]) -> Option<SignalKind> {
    let mut line = Cursor::new(text);
    if line.eat(COMPILER_OFF) {
        return Some(SignalKind::CodeCacheFull);
    }
    if line.eat(LEAK) {
        return Some(SignalKind::BufferLeak { allocated_in: None });
    }
    if let Some(&(_, platform)) = EXITS.iter().find(|(words, _)| line.eat(words)) {
        // With a reason it is a kill for memory, or the end of a shutdown that took too long.
        let has_reason = line.eat_any(&[" (out of memory", " (exceeded"]);
        let is_number = line.peek().is_none_or(|next| !next.is_ascii_digit());
        return (is_number && !has_reason).then_some(SignalKind::Sigkill { platform });
    }
    let trip = gradle(text).or_else(|| spark(line))?;
    Some(SignalKind::Guard(Box::new(trip)))
}

fn gradle(text: &[u8]) -> Option<GuardTrip> {
    let has = |words: &[&str]| cursor::contains_any(text, words);
    let is_of_memory = has(&["is exhausted", "running out of JVM", "thrashing"]);
    let guard =
        if has(&["Metaspace", "Perm Gen"]) { Guard::GradleMetaspace } else { Guard::GradleHeap };
    let trip =
        GuardTrip { fatal: has(&["has been stopped", "immediately"]), ..GuardTrip::new(guard) };
    (is_of_memory && Cursor::new(text).eat_any(&GRADLE)).then_some(trip)
}

/// `Unable to acquire 65536 bytes of memory, got 0`
fn spark(mut text: Cursor<'_>) -> Option<GuardTrip> {
    let requested = text.expect(SPARK)?.size();
    text.expect(" of memory")?;
    Some(GuardTrip { requested, ..GuardTrip::new(Guard::SparkExecution) })
}
