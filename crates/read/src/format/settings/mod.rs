//! How a JVM was set up: its flags, its version, and the limits of its container.

mod arguments;
mod flags;
mod pod;

#[cfg(test)]
mod tests;

use pausetrail_model::{EvidenceKind, JdkRange, Jvm};

use self::pod::Pod;
use crate::cursor::{self, Cursor};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::Sink;

/// What precedes the version in `java -version` and in a crash report, and what ends it.
const VERSION_LINES: [(&str, &str, &str); 3] = [
    ("openjdk version \"", "", "\""),
    ("java version \"", "", "\""),
    ("# JRE version: ", "(build ", ")"),
];

#[derive(Default)]
pub(super) struct Settings {
    pod: Pod,
}

impl Dialect for Settings {
    fn keywords() -> Vec<&'static str> {
        let flags = ["-XX:", "-Xmx", "-Xms", "-Xmn", "-Xss", "product}", "{manageable}"];
        let versions = ["openjdk version", "java version", "JRE version"];
        [&flags[..], &versions, &pod::KEYWORDS].concat()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        flags::locate(raw).or_else(|| version(raw).map(|_| 0))
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let is_about_pod = self.pod.read(line);
        if flags::locate(line.text).is_some() {
            flags::read(line.text, line.place, sink.jvm(EvidenceKind::Settings));
        } else if let Some(version) = version(line.text) {
            state_version(version, sink.jvm(EvidenceKind::Settings));
        } else if !is_about_pod {
            return Claim::NotMine;
        }
        Claim::Understood
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        std::mem::take(&mut self.pod).finish(sink);
    }
}

fn version(text: &[u8]) -> Option<&[u8]> {
    VERSION_LINES.iter().find_map(|(start, before, end)| {
        let version = Cursor::new(text).expect(start)?.skip_past(before)?.until(end)?;
        version.first().is_some_and(u8::is_ascii_digit).then_some(version)
    })
}

/// Takes a version as the JVM spells it, such as `1.8.0_472-b08` or `17.0.18+8`.
pub(super) fn state_version(version: &[u8], jvm: &mut Jvm) -> Option<()> {
    let mut numbers = Cursor::new(version);
    numbers.eat("1.");
    jvm.jdk = JdkRange::exactly(numbers.int()?);
    jvm.version = Some(cursor::name(version));
    Some(())
}

/// The JDK that has HotSpot's own number, such as `25.472-b08`. From JDK 9 on there is none.
pub(super) fn jdk_of_hotspot(version: &[u8]) -> Option<JdkRange> {
    let mut text = Cursor::new(version);
    let major: u8 = text.int()?;
    text.expect(".")?.integer()?;
    text.eat("-b").then(|| if major == 25 { JdkRange::exactly(8) } else { JdkRange::until(7) })
}
