//! What was given: the text in the paste box, and the listed sources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pausetrail_model::Bytes;

use super::Pasted;

/// What findings call the text in the box.
pub(crate) const PASTE: &str = "paste";

/// Stands for some bytes, which the page keeps outside the investigation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ContentId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    /// Its first content. It stays when a log that has grown is opened again.
    pub id: ContentId,
    pub content: ContentId,
    /// As it was given. Pods share file names, so `name` may have a number too.
    pub file_name: Arc<str>,
    pub name: Arc<str>,
    pub size: Bytes,
    pub kind: Kind,
    pub origin: Origin,
    /// Its reading was cancelled or could not end, so it is left out until it is asked for again.
    pub is_unread: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Evidence,
    Example,
    /// A link or a saved report, which holds conclusions and so cannot join other input.
    Report,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    File,
    Paste,
    /// The page's own address.
    Address,
}

impl Source {
    pub fn new(content: ContentId, name: &str, size: Bytes, kind: Kind, origin: Origin) -> Self {
        let (file_name, name) = (name.into(), name.into());
        Self { id: content, content, file_name, name, size, kind, origin, is_unread: false }
    }

    /// The line that stands for a listed paste in the box, so that it can be selected and replaced.
    fn stand_in(&self) -> Option<String> {
        (self.origin == Origin::Paste).then(|| format!("[{}, {}]", self.name, self.size))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sources {
    listed: Vec<Source>,
    text: Text,
    shown: Shown,
    attachments: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Text {
    pub text: Arc<str>,
    /// It was given before any listed evidence.
    pub is_first: bool,
    /// Goes up when the text is replaced rather than edited.
    generation: u32,
}

/// Which sources the report is of. The others are set aside, and stay listed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shown {
    #[default]
    Evidence,
    Example,
    Report(ContentId),
}

/// What a worker is to read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs {
    pub listed: Vec<Source>,
    pub text: Option<Text>,
    pub attachments: BTreeMap<String, String>,
}

impl Inputs {
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.text.is_none()
    }

    /// Whether there was `earlier` input, and none of it is left.
    pub fn replaces(&self, earlier: &Self) -> bool {
        !earlier.is_empty() && !self.shares_a_source(earlier)
    }

    pub fn shares_a_source(&self, other: &Self) -> bool {
        let ids: BTreeSet<_> = self.listed.iter().map(|source| source.id).collect();
        let texts = self.text.as_ref().zip(other.text.as_ref());
        texts.is_some_and(|(a, b)| a.generation == b.generation)
            || other.listed.iter().any(|source| ids.contains(&source.id))
    }
}

impl Sources {
    pub fn listed(&self) -> &[Source] {
        &self.listed
    }

    pub fn attachments(&self) -> &BTreeMap<String, String> {
        &self.attachments
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.text.text.is_empty()
    }

    /// What the paste box shows.
    pub fn box_text(&self) -> String {
        let stand_ins = self.listed.iter().filter_map(Source::stand_in).map(|line| line + "\n");
        stand_ins.collect::<String>() + &self.text.text
    }

    pub fn inputs(&self) -> Inputs {
        let mut inputs = self.group(self.shown);
        inputs.listed.retain(|source| !source.is_unread);
        inputs
    }

    /// What assumptions are about, whether or not a link is shown in its place.
    pub(super) fn evidence(&self) -> Inputs {
        self.group(if self.shown == Shown::Example { Shown::Example } else { Shown::Evidence })
    }

    pub fn is_set_aside(&self, source: &Source) -> bool {
        group_of(source) != self.shown
    }

    /// The kinds of source that are set aside.
    pub fn kinds_set_aside(&self) -> Vec<Kind> {
        let is_aside = |kind: &Kind| {
            (*kind == Kind::Evidence && self.shown != Shown::Evidence && self.has_text())
                || self.listed.iter().any(|it| it.kind == *kind && self.is_set_aside(it))
        };
        [Kind::Evidence, Kind::Example, Kind::Report].into_iter().filter(is_aside).collect()
    }

    /// Whether a report of `earlier` may stay on show when the present input has none: not if the
    /// user has removed something that it was made from.
    pub fn still_has(&self, earlier: &Inputs) -> bool {
        let ids: BTreeSet<_> = self.listed.iter().map(|source| source.id).collect();
        let was_pasted_over = !self.box_text().trim().is_empty();
        let stays =
            |it: &Source| ids.contains(&it.id) || (it.origin == Origin::Paste && was_pasted_over);
        earlier.listed.iter().all(stays) && (earlier.text.is_none() || was_pasted_over)
    }

    /// Leaves out what has been added since `earlier`, so that it cannot stop the next reading too.
    pub fn leave_unread(&mut self, earlier: &Inputs) {
        let read: BTreeSet<_> = earlier.listed.iter().map(|source| source.content).collect();
        for source in self.listed.iter_mut().filter(|it| group_of(it) == self.shown) {
            source.is_unread = !read.contains(&source.content);
        }
    }

    pub fn read_again(&mut self) {
        self.listed.iter_mut().for_each(|source| source.is_unread = false);
    }

    pub(super) fn add(&mut self, sources: Vec<Source>) {
        // Beside evidence, a saved report is the one that is set aside.
        let leading = sources.iter().find(|it| it.kind != Kind::Report).or(sources.last());
        let Some(leading) = leading else { return };
        self.shown = group_of(leading);
        // There is one example and one address at a time.
        self.listed.retain(|old| match (old.kind, old.origin) {
            (Kind::Example, _) => leading.kind != Kind::Example,
            (_, Origin::Address) => leading.origin != Origin::Address,
            _ => true,
        });
        let mut taken: BTreeSet<Arc<str>> = self.listed.iter().map(|it| it.name.clone()).collect();
        taken.insert(PASTE.into());
        for source in sources {
            let is_reopened = source.id != source.content;
            match is_reopened
                .then(|| self.listed.iter_mut().find(|old| old.id == source.id))
                .flatten()
            {
                Some(old) => *old = Source { name: old.name.clone(), ..source },
                None => {
                    self.listed.push(Source { name: claim(&source.name, &mut taken), ..source })
                }
            }
        }
    }

    pub(super) fn paste(&mut self, pasted: Pasted, replaces: bool) {
        let old = self.text.text.clone();
        if replaces {
            self.listed.retain(|source| source.origin != Origin::Paste);
        }
        match pasted {
            Pasted::Text(text) if replaces => {
                self.set_text(&text, text.starts_with(old.trim_end()));
            }
            Pasted::Text(text) => {
                let newline = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
                self.set_text(&format!("{old}{newline}{text}"), true);
            }
            Pasted::Listed(source) => {
                if replaces {
                    self.set_text("", false);
                }
                self.add(vec![source]);
            }
        }
    }

    /// A listed paste goes when the line that stands for it does.
    pub(super) fn edit(&mut self, box_text: &str) {
        let mut lines: Vec<&str> = box_text.split_inclusive('\n').collect();
        self.listed.retain(|source| {
            let Some(stand_in) = source.stand_in() else { return true };
            let at = lines.iter().position(|line| line.trim_end() == stand_in);
            at.map(|at| lines.remove(at)).is_some()
        });
        let text = lines.concat();
        if *text != *self.text.text {
            self.set_text(&text, is_mostly_alike(&text, &self.text.text));
        }
    }

    pub(super) fn remove(&mut self, ids: &[ContentId]) {
        self.listed.retain(|source| !ids.contains(&source.id));
    }

    pub(super) fn show(&mut self, id: Option<ContentId>) {
        let source = self.listed.iter().find(|source| Some(source.id) == id);
        self.shown = source.map_or(Shown::Evidence, group_of);
    }

    pub(super) fn keep_example(&mut self) {
        let examples = self.listed.iter_mut().filter(|source| source.kind == Kind::Example);
        examples.for_each(|source| source.kind = Kind::Evidence);
        self.show(None);
    }

    pub(super) fn attach(&mut self, source: String, jvm: Option<String>) {
        match jvm {
            Some(jvm) => self.attachments.insert(source, jvm),
            None => self.attachments.remove(&source),
        };
    }

    fn has_text(&self) -> bool {
        !self.text.text.trim().is_empty()
    }

    fn set_text(&mut self, text: &str, is_an_edit: bool) {
        if !is_an_edit || !self.has_text() {
            self.text.generation += 1;
            self.text.is_first = self.listed.iter().all(|source| source.kind != Kind::Evidence);
            self.attachments.remove(PASTE);
        }
        self.text.text = text.into();
        if self.has_text() {
            self.shown = Shown::Evidence;
        }
    }

    fn group(&self, group: Shown) -> Inputs {
        let is_report = matches!(group, Shown::Report(_));
        Inputs {
            listed: self.listed.iter().filter(|it| group_of(it) == group).cloned().collect(),
            text: (group == Shown::Evidence && self.has_text()).then(|| self.text.clone()),
            attachments: if is_report { BTreeMap::new() } else { self.attachments.clone() },
        }
    }

    /// Shows something else once all that was shown has gone, and forgets what was said of it.
    pub(super) fn tidy(&mut self) {
        let others = self.listed.last().map(group_of);
        let mut groups = [self.shown, Shown::Evidence].into_iter().chain(others);
        self.shown = groups.find(|&group| !self.group(group).is_empty()).unwrap_or_default();
        let has_text = self.has_text();
        // A member of an archive is named after the archive.
        let holds = |name: &str, it: &Source| {
            name.strip_prefix(&*it.name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.attachments.retain(|name, _| {
            (name == PASTE && has_text) || self.listed.iter().any(|source| holds(name, source))
        });
    }
}

fn group_of(source: &Source) -> Shown {
    match source.kind {
        Kind::Evidence => Shown::Evidence,
        Kind::Example => Shown::Example,
        Kind::Report => Shown::Report(source.id),
    }
}

fn claim(name: &str, taken: &mut BTreeSet<Arc<str>>) -> Arc<str> {
    let numbered = (2..).map(|number| format!("{name} ({number})").into());
    let mut names = std::iter::once(Arc::<str>::from(name)).chain(numbered);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// Whether their common start and end make up half of the shorter text.
fn is_mostly_alike(a: &str, b: &str) -> bool {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    2 * (start + end) >= a.len().min(b.len())
}
