//! Whose readings follow. Counters name no JVM, but the command or heading above them often does.
//!
//! Readings are subtracted from each other, so those of two JVMs must never share a stream.

use pausetrail_model::{Jvm, Name};

use crate::assemble::differ;
use crate::cursor::{self, Cursor, contains};
use crate::dialect::Line;

/// Past this many, further subjects are taken for the current one.
const MOST_SUBJECTS: usize = 2_000;
/// How many lines above the readings their heading may stand.
const HEADING_REACH: u32 = 3;
const LONGEST_COMMAND: usize = 400;
const LONGEST_HEADING: usize = 100;

/// What is known of where a JVM runs.
#[derive(Clone, Debug, Default, PartialEq)]
struct Subject {
    /// A machine, pod or container.
    host: Option<Name>,
    pid: Option<u32>,
    port: Option<u16>,
}

impl Subject {
    fn may_be(&self, other: &Self) -> bool {
        !(differ(self.host.as_ref(), other.host.as_ref())
            || differ(self.pid, other.pid)
            || differ(self.port, other.port))
    }

    fn or(self, other: Self) -> Self {
        let (pid, port) = (self.pid.or(other.pid), self.port.or(other.port));
        Self { host: self.host.or(other.host), pid, port }
    }

    fn name(&self) -> Name {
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
}

impl Subjects {
    /// Looks for a command or a heading in a line that is no part of a log.
    pub fn note(&mut self, line: &Line<'_>) {
        if let Some(subject) = of_command(line.text) {
            self.announced = subject;
        } else if let Some(pid) = answering_pid(line.text) {
            self.announced.pid = Some(pid);
        } else if let Some(host) = heading(line.text) {
            self.heading = Some((host, number(line)));
        }
    }

    /// The subject of a reading on this line, whose prefix has the words of `label`.
    pub fn of_reading(&mut self, line: &Line<'_>, label: &[u8]) -> usize {
        let is_near = |&(_, at): &(Name, u32)| number(line).saturating_sub(at) <= HEADING_REACH;
        let heading = self.heading.take().filter(is_near).map(|(host, _)| host);
        let said = std::mem::take(&mut self.announced);
        let current = self.known.get(self.current);
        let host = host_in(label).or(said.host).or(heading);
        let said = Subject { host: host.or_else(|| current?.host.clone()), ..said };
        let found = match current {
            Some(current) if current.may_be(&said) => Some(self.current),
            _ => self.known.iter().position(|known| known.may_be(&said)),
        };
        if let Some(at) = found {
            self.known[at] = said.or(self.known[at].clone());
            self.current = at;
        } else if self.known.len() < MOST_SUBJECTS {
            self.current = self.known.len();
            self.known.push(said);
        }
        self.current
    }

    /// The subject that a row's prefix names, if it has been met.
    pub fn labelled(&self, label: &[u8]) -> Option<usize> {
        let host = host_in(label)?;
        self.known.iter().position(|known| known.host.as_ref() == Some(&host))
    }

    /// What is known of each, and its name. A subject that is alone needs no name.
    pub fn all(&self) -> impl Iterator<Item = (Name, Jvm)> {
        self.known.iter().map(|subject| {
            let name = if self.known.len() > 1 { subject.name() } else { Name::default() };
            (name, Jvm { host: subject.host.clone(), pid: subject.pid, ..Jvm::default() })
        })
    }
}

fn number(line: &Line<'_>) -> u32 {
    line.place.line.map_or(0, u32::from)
}

/// Reads `ops@app-1:~$ jstat -gcutil 411`, `kubectl exec shop-a -- jcmd 1` or `curl app-1:9404`.
fn of_command(text: &[u8]) -> Option<Subject> {
    if text.len() > LONGEST_COMMAND || text.first()?.is_ascii_digit() {
        return None;
    }
    let words = text.split(|byte| b" \t'\"`".contains(byte)).filter(|word| !word.is_empty());
    let is_tool =
        |word: &[u8]| matches!(program(word), b"jstat" | b"jcmd" | b"jmap" | b"curl" | b"wget");
    let at = words.clone().position(is_tool)?;
    let words: Vec<&[u8]> = words.collect();
    let (before, arguments) = (&words[..at], &words[at + 1..]);
    let host = place_of_command(before).and_then(literal);
    if program(words[at]).starts_with(b"j") {
        let pid = operand(arguments, &["-h"]).and_then(whole_number);
        return Some(Subject { host, pid, port: None });
    }
    let address = arguments.iter().find_map(|word| authority(word))?;
    let mut address = address.splitn(2, |&byte| byte == b':');
    let remote = address.next().filter(|it| !matches!(*it, b"localhost" | b"127.0.0.1"));
    let port = address.next().and_then(whole_number);
    Some(Subject { host: remote.map_or(host, literal), pid: None, port })
}

fn program(word: &[u8]) -> &[u8] {
    word.rsplit(|&byte| byte == b'/').next().unwrap_or(word)
}

/// Where the words before a tool have it run: on the far side of `ssh` or `exec`, or at the prompt.
fn place_of_command<'a>(words: &[&'a [u8]]) -> Option<&'a [u8]> {
    const SSH_OPTIONS: &[&str] = &["-i", "-l", "-o", "-p", "-F", "-J"];
    const EXEC_OPTIONS: &[&str] =
        &["-c", "-e", "-n", "-u", "-w", "--container", "--context", "--namespace", "--user"];
    match words.iter().rposition(|word| matches!(*word, b"ssh" | b"exec")) {
        Some(at) => {
            let options = if words[at] == b"ssh" { SSH_OPTIONS } else { EXEC_OPTIONS };
            operand(&words[at + 1..], options)?.rsplit(|byte| b"@/".contains(byte)).next()
        }
        None => {
            let mut prompt = words.iter().take(2).find_map(|word| Cursor::after(word, "@"))?;
            Some(prompt.take_while(is_in_host))
        }
    }
}

/// The first word that is neither an option nor the value of one of `with_values`.
fn operand<'a>(words: &[&'a [u8]], with_values: &[&str]) -> Option<&'a [u8]> {
    let takes_value = |word: &[u8]| with_values.iter().any(|option| option.as_bytes() == word);
    let is_operand =
        |&at: &usize| !words[at].starts_with(b"-") && (at == 0 || !takes_value(words[at - 1]));
    (0..words.len()).find(is_operand).map(|at| words[at])
}

/// The host and port of a word that is an address.
fn authority(word: &[u8]) -> Option<&[u8]> {
    let mut address = Cursor::after(word, "://").unwrap_or(Cursor::new(word));
    let authority = address.until("/")?.rsplit(|&byte| byte == b'@').next()?;
    (!authority.is_empty() && !word.starts_with(b"-")).then_some(authority)
}

/// A name, unless the shell would put something else in its place.
fn literal(word: &[u8]) -> Option<Name> {
    (!word.is_empty() && word.iter().all(|&byte| is_in_host(byte))).then(|| cursor::name(word))
}

fn is_in_host(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._".contains(&byte)
}

fn whole_number<T: TryFrom<u64>>(word: &[u8]) -> Option<T> {
    let mut digits = Cursor::new(word);
    digits.int().filter(|_| digits.is_empty())
}

/// jcmd starts its answer with `411:`.
fn answering_pid(text: &[u8]) -> Option<u32> {
    whole_number(text.strip_suffix(b":")?)
}

/// Reads `app-1`, `app-1:` or `=== pod/shop-a ===`.
fn heading(text: &[u8]) -> Option<Name> {
    let text = Some(text).filter(|text| text.len() <= LONGEST_HEADING)?;
    let first = text.iter().position(u8::is_ascii_alphanumeric)?;
    let word = &text[first..=text.iter().rposition(u8::is_ascii_alphanumeric)?];
    host_in(word).filter(|_| !word.contains(&b' '))
}

/// The first word, if it looks like the name of a host rather than of a moment or a file.
fn host_in(words: &[u8]) -> Option<Name> {
    const OF_CAPTURES: [&str; 8] =
        ["before", "after", "jstat", "histo", "scrape", ".txt", ".log", ".out"];
    let word = Cursor::new(words).word();
    let word = word.strip_prefix(b"pod/").unwrap_or(word);
    let is_address = memchr::memchr_iter(b'.', word).count() == 3;
    let is_host = word.len() > 3
        && (word[0].is_ascii_lowercase() || is_address)
        && word.iter().any(|&byte| byte.is_ascii_digit() || byte == b'-')
        && !word.iter().any(u8::is_ascii_uppercase)
        && !OF_CAPTURES.iter().any(|it| contains(word, it));
    literal(word).filter(|_| is_host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_names_the_place_and_process_that_it_reads() {
        for (command, expected) in [
            ("ops@app-1:~$ sudo -u shop jstat -gcutil -h 20 411 1000", "app-1 pid 411"),
            ("[ops@app-1 logs]$ /opt/jdk/bin/jmap -histo 411", "app-1 pid 411"),
            ("ops@gate:~$ ssh -i key ops@app-2 'jstat -gcutil $(pgrep java) 1000'", "app-2"),
            ("ops@gate:~$ ssh $host jstat -gcutil 411", "pid 411"),
            ("kubectl exec -n shop -it pod/cart-0 -c app -- jcmd 1 GC.run", "cart-0 pid 1"),
            ("$ docker exec -i cart jstat -gc 7", "cart pid 7"),
            ("ops@gate:~$ curl -s http://me:secret@app-3:9404/metrics", "app-3 port 9404"),
            ("root@cart-0:/# wget -qO- localhost:8080/metrics", "cart-0 port 8080"),
        ] {
            assert_eq!(&*of_command(command.as_bytes()).unwrap().name(), expected);
        }
        assert_eq!(of_command(b"ops@app-1:~$ tail gc.log"), None);
    }

    #[test]
    fn a_heading_names_a_host_but_not_a_moment_or_a_file() {
        for line in ["app-1", "app-1:", "=== pod/app-1 ===", "## app-1"] {
            assert_eq!(heading(line.as_bytes()).as_deref(), Some("app-1"));
        }
        assert_eq!(heading(b"10.0.3.17").as_deref(), Some("10.0.3.17"));
        for line in ["later:", "t1", "12:00:10", "2026-03-14", "==> jstat-2.txt <==", "app-1 again"]
        {
            assert_eq!(heading(line.as_bytes()), None, "{line}");
        }
    }
}
