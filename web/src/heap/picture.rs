//! An icicle: the holders side by side, each as wide as what it retains, over what is in them.

use leptos::prelude::*;
use pausetrail_model::{Bytes, Count, HeapRow, simple_class};

use super::rows::{PICTURE_LEVELS, Rows};
use super::tree;

/// Narrower cells could not be seen.
const NARROWEST: f64 = 0.003;
/// Holders take turns among so many colours.
const HUES: usize = 4;

pub(super) fn picture(rows: Rows, whole: Bytes) -> AnyView {
    let label = "What holds the heap. The tree below has the same figures.";
    let cells = move || cells(rows, &[], whole, whole);
    view! { <div class="icicle" role="img" aria-label=label>{cells}</div> }.into_any()
}

/// The children of the last row of `above`, which is `width` wide.
fn cells(rows: Rows, above: &[u32], width: Bytes, whole: Bytes) -> AnyView {
    let children = rows.children.read().get(&above.last().copied()).cloned().unwrap_or_default().0;
    let is_seen = |row: &HeapRow| row.retained_bytes >= whole.scaled(NARROWEST);
    let cell = |(index, row): (usize, HeapRow)| {
        let (line, id, size) = ([above, &[row.id]].concat(), row.id, row.retained_bytes);
        let below = (line.len() < PICTURE_LEVELS).then(|| cells(rows, &line, size, whole));
        let (class, name) = match (above.is_empty(), row.objects) {
            (true, _) => (format!("hue-{}", index % HUES), row.name.clone()),
            (false, 1) => (String::new(), simple_class(&row.name).to_owned()),
            (false, count) => {
                (String::new(), format!("{} {}", Count(count), simple_class(&row.name)))
            }
        };
        let percent = crate::ui::percent(size.share_of(width).unwrap_or_default());
        let title = format!("{name}: {size}");
        let choose = move |_| {
            rows.reveal(&line);
            request_animation_frame(move || tree::scroll_to(id));
        };
        view! {
            <div class=class style:width=percent>
                <span title=title class:selected=move || rows.selected.get() == Some(id) on:click=choose>
                    {name}" "<small>{size.to_string()}</small>
                </span>
                {below}
            </div>
        }
    };
    let cells = children.into_iter().take_while(is_seen).enumerate().map(cell).collect_view();
    view! { <div class="level">{cells}</div> }.into_any()
}
