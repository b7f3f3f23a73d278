//! Whose readings follow. Counters name no JVM, but the command or heading above them often does.
//!
//! Readings are subtracted from each other, so those of two JVMs must never share a stream.

use pausetrail_model::{Jvm, Name};

use super::command::{self, whole_number};
use crate::assemble::differ;
use crate::cursor::Cursor;
use crate::dialect::Line;
use crate::host;
use crate::record::Stamp;

/// Past this many, further subjects are taken for the current one.
const MOST_SUBJECTS: usize = 2_000;
/// How many lines above the readings their heading may stand.
const HEADING_REACH: u32 = 3;
/// The same for a pid or a date. jcmd puts a title and blank lines before some answers.
pub(super) const ANSWER_REACH: u32 = 8;
const LONGEST_HEADING: usize = 100;

/// What is known of where a JVM runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Subject {
    /// A machine, pod or container.
    pub host: Option<Name>,
    pub pid: Option<u32>,
    pub port: Option<u16>,
}

impl Subject {
    fn may_be(&self, other: &Self) -> bool {
        !(host::are_apart((self.host.as_deref(), self.pid), (other.host.as_deref(), other.pid))
            || differ(self.pid, other.pid)
            || differ(self.port, other.port))
    }

    fn or(self, other: Self) -> Self {
        let (pid, port) = (self.pid.or(other.pid), self.port.or(other.port));
        Self { host: self.host.or(other.host), pid, port }
    }

    pub fn name(&self) -> Name {
        let process = self.pid.map(|pid| format!("pid {pid}"));
        let process = process.or_else(|| self.port.map(|port| format!("port {port}")));
        let parts = [self.host.as_deref(), process.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ").into()
    }
}

/// The subjects of one source, numbered in the order in which they were met.
#[derive(Default)]
pub(super) struct Subjects {
    known: Vec<Subject>,
    current: usize,
    /// What has been said since the last reading.
    announced: Subject,
    heading: Option<(Name, u32)>,
    /// The pid that jcmd prints above its answer, and its line.
    answered: Option<(u32, u32)>,
    /// A line that is only a date, as a script prints before it runs a tool.
    date: Option<(Stamp, u32)>,
    /// Subjects were told apart by nothing but a heading.
    has_guessed: bool,
    /// The last command, if it named no host. A loop may have run it on several.
    pub hostless_command: Option<Vec<u8>>,
}

impl Subjects {
    /// Looks for a command or a heading in a line that is no part of a log.
    pub fn note(&mut self, line: &Line<'_>) {
        if let Some(subject) = command::subject_of(line.text) {
            self.hostless_command = subject.host.is_none().then(|| line.text.to_vec());
            self.announced = subject;
        } else if let Some(pid) = answering_pid(line.text) {
            self.answered = Some((pid, line.place.line_number()));
        } else if let Some(date) = bare_date(line.text) {
            self.date = Some((date, line.place.line_number()));
        } else if let Some(host) = heading(line.text) {
            self.heading = Some((host, line.place.line_number()));
        }
    }

    /// The subject of a reading on this line, whose prefix has the words of `label`.
    pub fn of_reading(&mut self, line: &Line<'_>, label: &[u8]) -> usize {
        let heading = take_if_near(&mut self.heading, line, HEADING_REACH);
        let mut said = std::mem::take(&mut self.announced);
        said.pid = take_if_near(&mut self.answered, line, ANSWER_REACH).or(said.pid);
        let current = self.known.get(self.current);
        let host = host::likely(label).map(Name::from).or(said.host);
        let is_guess = host.is_none() && heading.is_some();
        let host = host.or(heading);
        let said = Subject { host: host.or_else(|| current?.host.clone()), ..said };
        let found = match current {
            Some(current) if current.may_be(&said) => Some(self.current),
            _ => self.known.iter().position(|known| known.may_be(&said)),
        };
        if let Some(at) = found {
            self.known[at] = said.or(self.known[at].clone());
            self.current = at;
        } else if self.known.len() < MOST_SUBJECTS {
            self.has_guessed |= is_guess && !self.known.is_empty();
            self.current = self.known.len();
            self.known.push(said);
        }
        self.current
    }

    /// The date that stands just above a reading on this line.
    pub fn date_above(&mut self, line: &Line<'_>) -> Option<Stamp> {
        take_if_near(&mut self.date, line, ANSWER_REACH)
    }

    /// The subject that a row's prefix names, if it has been met.
    pub fn labelled(&self, label: &[u8]) -> Option<usize> {
        let host = host::likely(label)?;
        self.known.iter().position(|known| known.host.as_deref() == Some(host))
    }

    /// What the user should know of how the subjects were told apart.
    pub fn caveat(&self) -> Option<String> {
        let [first, second, ..] = &self.known[..] else { return None };
        self.has_guessed.then(|| {
            format!(
                "Headings are taken to name different JVMs, such as {} and {}. If the readings \
                 are all of one JVM, remove the headings.",
                self.name_of(first),
                self.name_of(second)
            )
        })
    }

    /// What is known of each, and its name. A subject that is alone needs no name.
    pub fn all(&self) -> impl Iterator<Item = (Name, Jvm)> {
        self.known.iter().map(|subject| {
            let name = if self.known.len() > 1 { self.name_of(subject) } else { Name::default() };
            (name, Jvm { host: subject.host.clone(), pid: subject.pid, ..Jvm::default() })
        })
    }

    /// Its host alone, where that tells it from the others.
    fn name_of(&self, subject: &Subject) -> Name {
        let is_alone = self.known.iter().filter(|it| it.host == subject.host).count() == 1;
        subject.host.clone().filter(|_| is_alone).unwrap_or_else(|| subject.name())
    }
}

fn take_if_near<T>(above: &mut Option<(T, u32)>, line: &Line<'_>, reach: u32) -> Option<T> {
    above
        .take()
        .filter(|(_, at)| line.place.line_number().saturating_sub(*at) <= reach)
        .map(|it| it.0)
}

fn bare_date(text: &[u8]) -> Option<Stamp> {
    let mut text = Cursor::new(text);
    text.date_time().filter(|_| text.is_empty())
}

fn answering_pid(text: &[u8]) -> Option<u32> {
    whole_number(text.strip_suffix(b":")?)
}

/// Reads `app-1`, `app-1:` or `=== pod/shop-a ===`.
fn heading(text: &[u8]) -> Option<Name> {
    let text = Some(text).filter(|text| text.len() <= LONGEST_HEADING)?;
    let first = text.iter().position(u8::is_ascii_alphanumeric)?;
    let word = &text[first..=text.iter().rposition(u8::is_ascii_alphanumeric)?];
    host::likely(word).filter(|_| !word.contains(&b' ')).map(Name::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_names_a_host_but_not_a_moment_or_a_file() {
        for line in ["app-1", "app-1:", "=== pod/app-1 ===", "## app-1"] {
            assert_eq!(heading(line.as_bytes()).as_deref(), Some("app-1"));
        }
        assert_eq!(heading(b"10.0.3.17").as_deref(), Some("10.0.3.17"));
        for line in [
            "later:",
            "t1",
            "12:00:10",
            "2026-03-14",
            "==> jstat-2.txt <==",
            "app-1 again",
            "pre-deploy",
            "snapshot2",
            "gc-1200",
        ] {
            assert_eq!(heading(line.as_bytes()), None, "{line}");
        }
    }
}
