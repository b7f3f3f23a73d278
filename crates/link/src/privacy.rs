//! Which text from the input enters a link. These are the only spellings that text has.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use pausetrail_model::Cause;
use pausetrail_report::{Fact, Finding, Report};

use super::wire::{Reader, Wire, Writer};
use super::{Error, Names};

/// Longer names and quotations are cut, so that one of them cannot fill the link.
const MAX_TEXT_BYTES: usize = 200;

/// What the sender allows, and an account of what was written under it.
#[derive(Clone)]
pub struct Disclosure {
    names: Names,
    cited: Vec<String>,
    /// The report came from a link, so some of its names are aliases already.
    passed_on: bool,
    /// For each noun, the number of each name.
    numbers: BTreeMap<&'static str, BTreeMap<String, u64>>,
    /// Each alias written, with the name that it stands for.
    aliased: BTreeMap<(&'static str, u64), String>,
    pub revealed: BTreeSet<String>,
}

impl Disclosure {
    /// Numbers the names of the whole report, so that an alias is the same in all its links.
    pub fn new(report: &Report, names: Names) -> Self {
        let mut disclosure = Self {
            names,
            cited: cited_names(report),
            passed_on: report.shared.is_some(),
            numbers: BTreeMap::new(),
            aliased: BTreeMap::new(),
            revealed: BTreeSet::new(),
        };
        let jvms = report.jvms.iter().map(|jvm| (JvmName::NOUN, jvm.label.as_str()));
        let files = report.sources.iter().map(|source| (FileName::NOUN, source.name.as_str()));
        let code = names_in(report.findings.iter()).map(|name| (CodeName::NOUN, name));
        for (noun, name) in jvms.chain(files).chain(code) {
            disclosure.number(noun, name);
        }
        disclosure
    }

    pub fn withhold_names(&mut self) {
        self.names = Names::Aliases;
    }

    fn allows(&self, name: &str) -> bool {
        match self.names {
            Names::Aliases => false,
            Names::Cited => self.cited.iter().any(|cited| cited == name),
            Names::All => true,
        }
    }

    fn existing_alias(&self, noun: &str, name: &str) -> Option<u64> {
        let number = name.strip_prefix(noun)?.strip_prefix(' ')?.parse().ok();
        number.filter(|&number| self.passed_on && number > 0)
    }

    fn number(&mut self, noun: &'static str, name: &str) -> u64 {
        let numbers = self.numbers.entry(noun).or_default();
        let next = numbers.len() as u64 + 1;
        *numbers.entry(name.to_owned()).or_insert(next)
    }

    fn alias(&mut self, noun: &'static str, name: &str) -> u64 {
        let number = self.number(noun, name);
        self.aliased.insert((noun, number), name.to_owned());
        number
    }

    pub fn aliases(&self) -> Vec<(String, String)> {
        let aliased = self.aliased.iter();
        aliased.map(|((noun, number), name)| (format!("{noun} {number}"), name.clone())).collect()
    }
}

/// The names in the findings that the verdict shows and, among several JVMs, that of its own.
pub fn cited_names(report: &Report) -> Vec<String> {
    let shown = report.focused().filter(|_| report.verdict.jvms > 1);
    let label = shown.map(|jvm| jvm.label.as_str()).filter(|label| !is_placeholder(label));
    let names: BTreeSet<&str> = names_in(report.findings_of(report.focus)).chain(label).collect();
    names.into_iter().map(str::to_owned).collect()
}

fn names_in<'a>(findings: impl Iterator<Item = &'a Finding>) -> impl Iterator<Item = &'a str> {
    let facts = findings.flat_map(|finding| &finding.facts);
    facts.filter_map(|fact| match &fact.value {
        Some(Fact::Name(name)) if !CodeName::is_harmless(name) => Some(name.as_str()),
        _ => None,
    })
}

/// The names that Pausetrail itself gives to input that has none.
fn is_placeholder(name: &str) -> bool {
    matches!(name, "" | "-" | "paste")
}

fn reveal(text: &str, out: &mut Writer) {
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    out.disclosure.revealed.insert(text.to_owned());
    out.text(text);
}

/// A kind of name, which travels as an alias such as `file 2` unless the sender allows it.
pub trait Aliased {
    const NOUN: &str;

    fn is_harmless(name: &str) -> bool {
        is_placeholder(name)
    }
}

impl<A: Aliased> Wire<String> for A {
    fn put(name: &String, out: &mut Writer) {
        if let Some(number) = out.disclosure.existing_alias(A::NOUN, name) {
            out.number(number);
        } else if A::is_harmless(name) {
            out.number(0);
            out.text(name);
        } else if out.disclosure.allows(name) {
            out.number(0);
            reveal(name, out);
        } else {
            let number = out.disclosure.alias(A::NOUN, name);
            out.number(number);
        }
    }

    fn take(input: &mut Reader) -> Result<String, Error> {
        match input.number()? {
            0 => input.text(),
            number => Ok(format!("{} {number}", A::NOUN)),
        }
    }
}

/// A pod, container, host or process.
pub struct JvmName;

impl Aliased for JvmName {
    const NOUN: &str = "JVM";
}

pub struct FileName;

impl Aliased for FileName {
    const NOUN: &str = "file";
}

/// A thread, class or method.
pub struct CodeName;

impl Aliased for CodeName {
    const NOUN: &str = "name";

    /// The JDK's own classes and methods, and arrays of them or of primitives.
    fn is_harmless(name: &str) -> bool {
        const PRIMITIVES: [&str; 8] =
            ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
        const PACKAGES: [&str; 9] = [
            "java.io.",
            "java.lang.",
            "java.math.",
            "java.net.",
            "java.nio.",
            "java.time.",
            "java.util.",
            "jdk.internal.",
            "sun.nio.",
        ];
        let element = name.trim_end_matches("[]");
        let is_code =
            element.bytes().all(|it| it.is_ascii_alphanumeric() || b".$_<>".contains(&it));
        is_placeholder(name)
            || PRIMITIVES.contains(&element)
            || (is_code && PACKAGES.iter().any(|package| element.starts_with(package)))
    }
}

/// A cause, phase, operation or counter that is not in the link's vocabulary.
pub struct RareTerm;

impl Aliased for RareTerm {
    const NOUN: &str = "term";

    /// HotSpot's terms are a few English words, the first a capital, such as `G1CollectFull` or
    /// `Weak Processing`. Hosts, paths, addresses and keys have digits, punctuation or no capital.
    fn is_harmless(term: &str) -> bool {
        let words = term.strip_prefix("G1").unwrap_or(term).trim_start();
        let count = |class: fn(&u8) -> bool| words.bytes().filter(class).count();
        let reads_as_words = term.len() <= 48
            && words.starts_with(|c: char| c.is_ascii_uppercase())
            && words.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ')
            && count(u8::is_ascii_lowercase) >= 2 * count(u8::is_ascii_uppercase);
        reads_as_words || Cause::known(term.as_bytes()).is_some()
    }
}

/// The name of a `-XX:` flag. The JVM starts only with names of its own.
pub struct FlagName;

impl Aliased for FlagName {
    const NOUN: &str = "flag";

    fn is_harmless(name: &str) -> bool {
        name.len() <= 64
            && name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }
}

/// A JDK's version without the vendor's suffix, which can name the builder and their host.
pub struct Version;

impl Wire<String> for Version {
    fn put(version: &String, out: &mut Writer) {
        let is_numeric = |part: &str| {
            let digits = part.strip_prefix('b').unwrap_or(part);
            digits.bytes().all(|byte| byte.is_ascii_digit() || b"._+".contains(&byte))
        };
        let parts = version.split('-').take_while(|part| is_numeric(part) || *part == "LTS");
        let numeric = parts.collect::<Vec<_>>().join("-");
        out.text(&numeric[..numeric.len().min(32)]);
    }

    fn take(input: &mut Reader) -> Result<String, Error> {
        input.text()
    }
}

/// A line, message or value from the input. It opens empty unless the sender allows all names.
pub struct Quotation;

impl Wire<String> for Quotation {
    fn put(text: &String, out: &mut Writer) {
        let allowed = out.disclosure.names == Names::All;
        out.flag(allowed);
        if allowed {
            reveal(text, out);
        }
    }

    fn take(input: &mut Reader) -> Result<String, Error> {
        if input.flag()? { input.text() } else { Ok(String::new()) }
    }
}

/// A part that opens empty unless the sender allows all names.
pub struct OptIn<W>(PhantomData<W>);

impl<T: Default, W: Wire<T>> Wire<T> for OptIn<W> {
    fn put(value: &T, out: &mut Writer) {
        match out.disclosure.names {
            Names::All => W::put(value, out),
            Names::Aliases | Names::Cited => W::put(&T::default(), out),
        }
    }

    fn take(input: &mut Reader) -> Result<T, Error> {
        W::take(input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_the_jdk_need_no_alias() {
        for name in
            ["byte[]", "java.lang.Object[][]", "java.util.HashMap$Node", "java.nio.Bits.reserve"]
        {
            assert!(CodeName::is_harmless(name), "{name}");
        }
        for name in ["com.acme.Cart[]", "bytes", "java.acme.Key", "java.util.HashMap of acme.Cart"]
        {
            assert!(!CodeName::is_harmless(name), "{name}");
        }
    }

    #[test]
    fn only_terms_that_read_as_hotspot_words_pass() {
        for term in ["G1 Future Pause", "CleanClassLoaderDataMetaspaces", "System.gc()"] {
            assert!(RareTerm::is_harmless(term), "{term}");
        }
        for term in ["db.corp", "Prod-eu", "Host01", "hunter", "/Users/Ann", "AKIAIOSFODNN", "aB"] {
            assert!(!RareTerm::is_harmless(term), "{term}");
        }
    }
}
