//! The output of `kubectl describe pod`, whole or in part.

use pausetrail_model::{Bytes, Container, EvidenceKind, Killer, Oom, Place};

use crate::cursor::{self, Cursor};
use crate::dialect::Line;
use crate::record::{Record, Sink, Stamp};

/// Words in an image's name that mark a container as the JVM's neighbour, or as the JVM's own.
const SIDECARS: [&str; 8] =
    ["istio", "envoy", "linkerd", "fluent", "filebeat", "nginx", "busybox", "sql-proxy"];
const JAVA_SIGNS: [&str; 7] = ["JAVA_", "JVM_", "-Xmx", "jdk", "jre", "java", "temurin"];

/// Of the fields that are read, and of those that show a container to hold a JVM.
pub(super) const KEYWORDS: [&str; 12] = [
    "Container ID:",
    "Image:",
    "State:",
    "Reason:",
    "Exit Code:",
    "Finished:",
    "Restart Count:",
    "Limits:",
    "Requests:",
    "memory:",
    "JAVA_",
    "JVM_",
];

#[derive(Default)]
pub(super) struct Pod {
    current: Option<Described>,
    /// The likeliest so far to hold the JVM.
    best: Option<Described>,
    section: Section,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Other,
    /// `State:` or `Last State:`, of a container that has ended.
    Terminated,
    /// A state whose reason is not why a container ended.
    Alive,
    Limits,
}

#[derive(Default)]
struct Described {
    container: Container,
    is_sidecar: bool,
    shows_java: bool,
    killed: Option<Place>,
    finished: Stamp,
}

impl Pod {
    /// Answers whether the line is one that we use.
    pub fn read(&mut self, line: &Line<'_>) -> bool {
        let mut text = Cursor::new(line.text.trim_ascii());
        let key = text.take_while(|byte| byte.is_ascii_alphabetic() || byte == b' ');
        if let Some(current) = &mut self.current {
            current.shows_java |= cursor::contains_any(line.text, &JAVA_SIGNS);
        }
        text.eat(":") && self.field(key, *text.skip_spaces(), line.place).is_some()
    }

    pub fn finish(mut self, sink: &mut dyn Sink) {
        self.next_container();
        let Some(Described { container, killed, finished, .. }) = self.best else { return };
        if let Some(place) = killed {
            let oom = Oom::killed("OOMKilled".into(), Some(Killer::Kubernetes), place);
            sink.push(EvidenceKind::Errors, finished, Record::Oom(oom));
        }
        sink.jvm(EvidenceKind::Settings).container = Some(container);
    }

    fn field(&mut self, key: &[u8], mut value: Cursor<'_>, place: Place) -> Option<()> {
        match (key, self.section) {
            (b"Container ID", _) if cursor::contains(value.rest(), "://") => {
                self.next_container();
                self.described(place);
            }
            (b"Image", _) => {
                let is_sidecar = cursor::contains_any(value.rest(), &SIDECARS);
                self.current.as_mut()?.is_sidecar = is_sidecar;
            }
            (b"State" | b"Last State", _) if value.eat("Terminated") => {
                self.section = Section::Terminated;
            }
            (b"State", _) if value.eat_any(&["Running", "Waiting"]) => {
                self.section = Section::Alive
            }
            (b"Limits", _) if value.is_empty() => self.section = Section::Limits,
            (b"Requests", Section::Limits) => self.section = Section::Other,
            (b"Restart Count", _) => self.described(place).container.restarts = value.int(),
            (b"memory", Section::Limits) => {
                self.described(place).container.memory_limit = memory(value);
            }
            (b"cpu", Section::Limits) => {
                self.described(place).container.cpu_limit_millis = cpu(value)
            }
            (b"Reason", section)
                if section == Section::Terminated || value.starts_with("OOMKilled") =>
            {
                self.section = Section::Terminated;
                let (described, reason) = (self.described(place), value.word());
                described.killed = described.killed.or((reason == b"OOMKilled").then_some(place));
                described.container.last_reason.get_or_insert_with(|| cursor::name(reason));
            }
            (b"Exit Code", Section::Terminated) => {
                let code = &mut self.described(place).container.last_exit_code;
                *code = code.or(value.int());
            }
            (b"Finished", Section::Terminated) => {
                let finished = value.skip_past(", ")?.date_time()?;
                let described = self.described(place);
                described.finished = described.finished.or(finished);
            }
            _ => return None,
        }
        Some(())
    }

    fn described(&mut self, place: Place) -> &mut Described {
        let container = Container { place, ..Container::default() };
        self.current.get_or_insert(Described { container, ..Described::default() })
    }

    fn next_container(&mut self) {
        self.section = Section::Other;
        let candidates = self.current.take().into_iter().chain(self.best.take());
        self.best = candidates.filter(|it| !it.is_sidecar).max_by_key(Described::likelihood);
    }
}

impl Described {
    fn likelihood(&self) -> impl Ord + use<> {
        let is_init = self.container.last_reason.as_deref() == Some("Completed");
        (!is_init, self.shows_java, self.container.memory_limit, self.killed.is_some())
    }
}

/// A Kubernetes quantity, in which `1Gi` is a power of 1024 and `1G` one of 1000.
fn memory(mut value: Cursor<'_>) -> Option<Bytes> {
    if value.rest().ends_with(b"i") {
        return value.size();
    }
    let number = value.decimal()?;
    let power = match value.rest() {
        b"m" => -1,
        b"" => 0,
        unit => b"kMGT".iter().position(|letter| unit == [*letter])? as i32 + 1,
    };
    Some(Bytes((number * 1000f64.powi(power)) as u64))
}

fn cpu(mut value: Cursor<'_>) -> Option<u32> {
    let number = value.decimal()?;
    Some(if value.eat("m") { number } else { number * 1000.0 }.round() as u32)
}
