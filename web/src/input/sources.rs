//! What is open: the text in the paste box, and the listed files.

use std::collections::{HashMap, HashSet};

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Blob, File};

use crate::browser;
use crate::engine::{Input, Open, Slot};

/// What findings call pasted text.
pub(super) const PASTE: &str = "paste";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Listed {
    pub input: Input,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// Being read for the first time.
    New,
    Open,
    /// An example, a link or a saved report, which gives way to the next input.
    Passing,
    /// Refused, cancelled or fatal to the worker. It is kept, and left out until asked for again.
    Unread,
}

#[derive(Clone, Copy)]
pub(crate) struct Sources {
    slot: Slot,
    pub(super) text: RwSignal<String>,
    pub(super) listed: RwSignal<Vec<Listed>, LocalStorage>,
    attachments: StoredValue<Vec<(String, String)>>,
    newest: StoredValue<Newest>,
}

/// Where the latest input came from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Newest {
    #[default]
    Text,
    Listed,
    Visit,
}

impl Sources {
    pub fn new(slot: Slot) -> Self {
        let sources = Self {
            slot,
            text: RwSignal::default(),
            listed: RwSignal::new_local(Vec::new()),
            attachments: StoredValue::default(),
            newest: StoredValue::default(),
        };
        let reading = Memo::new(move |_| slot.progress.read().is_some());
        Effect::new(move || {
            if !reading.get() {
                untrack(|| sources.settle());
            }
        });
        sources
    }

    /// Reads again, after a change to the text.
    pub(super) fn read_text(self) {
        self.newest.set_value(Newest::Text);
        self.read();
    }

    /// Adds to what is open. A name that is taken gets a number, since pods share file names.
    pub(super) fn add(self, inputs: Vec<Input>) {
        if inputs.is_empty() {
            return;
        }
        self.listed.update(|listed| {
            let added: HashMap<&str, &Blob> =
                inputs.iter().map(|input| (input.name.as_str(), &input.blob)).collect();
            listed.retain(|old| {
                let namesake = added.get(old.input.name.as_str());
                !namesake.is_some_and(|blob| is_same_file(&old.input.blob, blob))
            });
            let mut taken = names(listed);
            for Input { name, blob } in inputs {
                let input = Input { name: claim_name(&name, &mut taken), blob };
                listed.push(Listed { input, standing: Standing::New });
            }
        });
        self.newest.set_value(Newest::Listed);
        self.read();
    }

    /// Shows an example or a link. What was open stays listed, to be read again.
    pub(super) fn visit(self, inputs: Vec<Input>) {
        self.listed.update(|listed| {
            listed.retain(|old| old.standing != Standing::Passing);
            listed.iter_mut().for_each(|old| old.standing = Standing::Unread);
            let passing = |input: Input| Listed { input, standing: Standing::Passing };
            listed.extend(inputs.iter().cloned().map(passing));
        });
        self.newest.set_value(Newest::Visit);
        self.slot.open(Open { inputs, attachments: Vec::new() });
    }

    pub(super) fn remove(self, name: &str) {
        self.listed.update(|listed| listed.retain(|old| old.input.name != name));
        self.attachments.update_value(|pairs| pairs.retain(|(source, _)| source != name));
        self.read();
    }

    /// Reads everything again, with what was left out.
    pub fn retry(self) {
        self.restand(Standing::Unread, Standing::New);
        self.newest.set_value(Newest::Listed);
        self.read();
    }

    /// Says which JVM a source belongs to.
    pub fn attach(self, source: String, jvm: String) {
        self.attachments.update_value(|pairs| pairs.push((source, jvm)));
        self.read();
    }

    pub fn clear(self) {
        self.text.set(String::new());
        self.listed.set(Vec::new());
        self.attachments.set_value(Vec::new());
        self.slot.close();
    }

    fn read(self) {
        let mut inputs = self.listed_as(&[Standing::New, Standing::Open]);
        if let Some(text) = self.text_input() {
            let is_newest = self.newest.get_value() == Newest::Text;
            inputs.insert(if is_newest { inputs.len() } else { 0 }, text);
        }
        if inputs.is_empty() {
            inputs = self.listed_as(&[Standing::Passing]);
            self.newest.set_value(Newest::Visit);
        }
        if inputs.is_empty() {
            self.slot.close();
        } else {
            self.slot.open(Open { inputs, attachments: self.attachments.get_value() });
        }
    }

    fn listed_as(self, standings: &[Standing]) -> Vec<Input> {
        let listed = self.listed.read_untracked();
        let wanted = listed.iter().filter(|entry| standings.contains(&entry.standing));
        wanted.map(|entry| entry.input.clone()).collect()
    }

    fn text_input(self) -> Option<Input> {
        let text = self.text.read_untracked();
        (!text.trim().is_empty()).then(|| Input {
            name: claim_name(PASTE, &mut names(&self.listed.read_untracked())),
            blob: browser::blob_of(&text.as_str().into()),
        })
    }

    /// Records what came of the latest reading.
    fn settle(self) {
        if self.slot.failure.read().is_some() {
            self.restand(Standing::New, Standing::Unread);
        } else if self.newest.get_value() != Newest::Visit {
            self.listed.write().retain(|entry| entry.standing != Standing::Passing);
            if self.slot.has_evidence() {
                self.restand(Standing::New, Standing::Open);
            } else {
                self.restand(Standing::Open, Standing::Unread);
                self.restand(Standing::New, Standing::Passing);
            }
        }
    }

    fn restand(self, from: Standing, to: Standing) {
        let mut listed = self.listed.write();
        listed.iter_mut().filter(|it| it.standing == from).for_each(|it| it.standing = to);
    }
}

fn is_same_file(a: &Blob, b: &Blob) -> bool {
    let modified = |blob: &Blob| blob.dyn_ref().map(File::last_modified);
    a.size() == b.size() && modified(a) == modified(b)
}

fn names(listed: &[Listed]) -> HashSet<String> {
    listed.iter().map(|entry| entry.input.name.clone()).collect()
}

fn claim_name(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
