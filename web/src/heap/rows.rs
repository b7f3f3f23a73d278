//! The rows that the worker has sent so far, and which of them are open and selected.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_model::{Bytes, HeapAnswer, HeapQuestion, HeapRow};

use crate::app::App;
use crate::protocol::{AskHeap, Failure, Json};

/// The picture shows this many levels, and opens no row with a smaller share of the heap.
pub(super) const PICTURE_LEVELS: usize = 4;
const SMALLEST_OPENED: f64 = 0.03;

/// A row's children, and how many more it has.
type Children = (Vec<HeapRow>, u64);

#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub app: App,
    file: StoredValue<String>,
    /// By row, or by `None` for the holders.
    pub children: RwSignal<BTreeMap<Option<u32>, Children>>,
    open: RwSignal<Vec<u32>>,
    pub selected: RwSignal<Option<u32>>,
    pub shows_classes: RwSignal<bool>,
    pub is_loading: RwSignal<bool>,
    pub failure: RwSignal<Option<String>>,
}

/// One line on show.
#[derive(Clone, PartialEq)]
pub(super) enum Line {
    Row { row: HeapRow, level: usize, is_open: bool },
    More { count: u64, level: usize },
}

impl Line {
    pub fn flat(rows: &[HeapRow], more: u64) -> Vec<Self> {
        let rows = rows.iter().map(|row| Self::Row { row: row.clone(), level: 0, is_open: false });
        rows.chain((more > 0).then_some(Self::More { count: more, level: 0 })).collect()
    }
}

impl Rows {
    pub fn new(app: App, file: String) -> Self {
        Self {
            app,
            file: StoredValue::new(file),
            children: RwSignal::default(),
            open: RwSignal::default(),
            selected: RwSignal::default(),
            shows_classes: RwSignal::default(),
            is_loading: RwSignal::new(true),
            failure: RwSignal::default(),
        }
    }

    pub fn ask(self, question: HeapQuestion) -> AskHeap {
        AskHeap { file: self.file.try_get_value().unwrap_or_default(), question }
    }

    /// Fetches the holders, and under them every row that is wide enough to be seen.
    pub fn load_picture(self, whole: Bytes) {
        spawn_local(async move {
            let mut wanted = vec![(None, 1)];
            while let Some((parent, level)) = wanted.pop() {
                let rows = self.load(parent).await;
                if parent.is_none() {
                    self.selected.try_set(rows.first().map(|row| row.id));
                }
                let is_wide = |row: &&HeapRow| row.retained_bytes >= whole.scaled(SMALLEST_OPENED);
                let opened = rows.iter().filter(is_wide).filter(|_| level < PICTURE_LEVELS);
                wanted.extend(opened.rev().map(|row| (Some(row.id), level + 1)));
            }
            self.is_loading.try_set(false);
        });
    }

    async fn load(self, parent: Option<u32>) -> Vec<HeapRow> {
        let question = parent.map_or(HeapQuestion::Holders, |row| HeapQuestion::Children { row });
        match self.app.analysis.call(self.ask(question)).await {
            Ok(Json(HeapAnswer::Rows { rows, more })) => {
                self.children.try_update(|children| children.insert(parent, (rows.clone(), more)));
                return rows;
            }
            Ok(_) | Err(Failure::Stopped) => {}
            Err(failure) => _ = self.failure.try_set(Some(failure.to_string())),
        }
        Vec::new()
    }

    pub fn set_open(self, row: u32, is_open: bool) {
        self.open.update(|open| {
            open.retain(|&it| it != row);
            open.extend(is_open.then_some(row));
        });
        if is_open && !self.children.read_untracked().contains_key(&Some(row)) {
            spawn_local(async move { drop(self.load(Some(row)).await) });
        }
    }

    /// Opens the tree down to the last of these rows, and selects that.
    pub fn reveal(self, line: &[u32]) {
        let Some((&row, above)) = line.split_last() else { return };
        above.iter().for_each(|&row| self.set_open(row, true));
        self.shows_classes.set(false);
        self.selected.set(Some(row));
    }

    /// The tree as it is opened, from top to bottom.
    pub fn lines(self) -> Vec<Line> {
        let mut lines = Vec::new();
        self.add_lines(None, 0, &mut lines);
        lines
    }

    fn add_lines(self, parent: Option<u32>, level: usize, lines: &mut Vec<Line>) {
        let Some((rows, more)) = self.children.read().get(&parent).cloned() else { return };
        for row in rows {
            let (id, is_open) = (row.id, self.open.read().contains(&row.id));
            lines.push(Line::Row { row, level, is_open });
            if is_open {
                self.add_lines(Some(id), level + 1, lines);
            }
        }
        lines.extend((more > 0).then_some(Line::More { count: more, level }));
    }
}
