//! The lines of the tree, or of the classes, as one stop for the keyboard.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use pausetrail_model::{Bytes, Count, HeapRow};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::rows::{Line, Rows};
use crate::ui;

pub(super) fn tree(rows: Rows, lines: Memo<Vec<Line>>, whole: Bytes) -> AnyView {
    let label = move || {
        if rows.shows_classes.get() {
            "Classes by retained size"
        } else {
            "Holders and their objects"
        }
    };
    let is_shown = move |&id: &u32| {
        lines.read().iter().any(|it| matches!(it, Line::Row { row, .. } if row.id == id))
    };
    let active = move || rows.selected.get().filter(is_shown).map(element_id);
    let press = move |event: KeyboardEvent| {
        if press(rows, &lines.read_untracked(), &event.key()).is_some() {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    let drawn = move || lines.read().iter().map(|it| line(rows, it, whole)).collect_view();
    let none = move || {
        let text = if rows.is_loading.get() { "Opening the tree…" } else { "Nothing to list." };
        lines.read().is_empty().then(|| ui::paragraph("muted", text))
    };
    view! {
        <div class="heap-tree">
            <div class="line head" aria-hidden="true">
                <span></span><span class="minor">"Objects"</span><span>"Retains"</span><span>"Share"</span>
            </div>
            <div role="tree" tabindex="0" aria-label=label aria-activedescendant=active on:keydown=press>
                {drawn}
            </div>
            {none}
        </div>
    }
    .into_any()
}

fn line(rows: Rows, line: &Line, whole: Bytes) -> AnyView {
    let indent = |level: usize| format!("{}px", 4 + 14 * level);
    let (row, level, is_open) = match *line {
        Line::Row { ref row, level, is_open } => (row, level, is_open),
        Line::More { count, level } => {
            let more = format!("{} smaller", Count(count));
            return view! {
                <div role="treeitem" class="line muted">
                    <span style:padding-left=indent(level + 1)>{more}</span>
                </div>
            }
            .attr("aria-level", level + 1)
            .into_any();
        }
    };
    let HeapRow { id, has_children, retained_bytes, .. } = *row;
    let choose = move |_| {
        rows.selected.set(Some(id));
        rows.set_open(id, has_children && !is_open);
    };
    view! {
        <div
            role="treeitem"
            class="line"
            id=element_id(id)
            aria-expanded=has_children.then(|| is_open.to_string())
            aria-selected=move || (rows.selected.get() == Some(id)).to_string()
            on:click=choose
        >
            <span style:padding-left=indent(level)>
                <code>{row.name.clone()}</code>" "<span class="muted">{row.note.clone()}</span>
            </span>
            <span class="minor">{Count(row.objects).to_string()}</span>
            <span>{retained_bytes.to_string()}</span>
            <span>{retained_bytes.share_of(whole).unwrap_or_default().to_string()}</span>
        </div>
    }
    .attr("aria-level", level + 1)
    .into_any()
}

/// The keys of a tree view. `None` for any other.
fn press(rows: Rows, lines: &[Line], key: &str) -> Option<()> {
    let shown: Vec<_> = lines
        .iter()
        .filter_map(|line| match line {
            Line::Row { row, level, is_open } => Some((row, *level, *is_open)),
            Line::More { .. } => None,
        })
        .collect();
    let selected = shown.iter().position(|(row, ..)| Some(row.id) == rows.selected.get_untracked());
    let (at, last) = (selected.unwrap_or(0), shown.len().checked_sub(1)?);
    let (row, level, is_open) = shown[at];
    let mut next = at;
    match key {
        "ArrowDown" => next = selected.map_or(0, |at| last.min(at + 1)),
        "ArrowUp" => next = at.saturating_sub(1),
        "Home" => next = 0,
        "End" => next = last,
        "ArrowRight" if is_open => next = last.min(at + 1),
        "ArrowLeft" if !is_open => {
            next = shown[..at].iter().rposition(|it| it.1 < level).unwrap_or(at)
        }
        "ArrowRight" | "ArrowLeft" | "Enter" | " " => {
            rows.set_open(row.id, row.has_children && !is_open)
        }
        _ => return None,
    }
    rows.selected.set(Some(shown[next].0.id));
    scroll_to(shown[next].0.id);
    Some(())
}

/// Scrolls the tree, and never the page, until a row is in view.
pub(super) fn scroll_to(row: u32) {
    let line = document().get_element_by_id(&element_id(row));
    let Some((list, line)) = line.and_then(|line| Some((line.parent_element()?, line))) else {
        return;
    };
    let line: HtmlElement = line.unchecked_into();
    let least = line.offset_top() + line.offset_height() - list.client_height();
    list.set_scroll_top(list.scroll_top().max(least).min(line.offset_top()));
}

fn element_id(row: u32) -> String {
    format!("heap-row-{row}")
}
