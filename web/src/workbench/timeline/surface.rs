//! The layer above a chart that takes the pointer. Moving over it redraws no data.

use leptos::html::Div;
use leptos::prelude::*;
use pausetrail_chart::TimeScale;
use pausetrail_model::{Count, Moment, Span};
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use super::pause_kinds;
use crate::app::App;
use crate::engine::follow;
use crate::investigation::Step;
use crate::protocol::{EventPage, ListEvents};
use crate::workbench::chart::{Ruler, pixels};
use crate::workbench::range;

/// A press that moves fewer pixels than this is a click.
const SLOP: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
struct Press {
    x: f64,
    /// The range at the start of a pan.
    panning: Option<Span>,
}

/// The pointer over charts that share a time scale.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    app: App,
    element: NodeRef<Div>,
    width: RwSignal<f64>,
    pub scale: Memo<TimeScale>,
    x: RwSignal<Option<f64>>,
    press: RwSignal<Option<Press>>,
}

impl Pointer {
    pub fn new(span: fn(App) -> Span) -> Self {
        let (app, width) = (App::get(), RwSignal::new(0.0));
        let scale = Memo::new(move |_| TimeScale::new(span(app), width.get()));
        let (x, press) = (RwSignal::new(None), RwSignal::new(None));
        Self { app, element: NodeRef::new(), width, scale, x, press }
    }

    pub fn moment(self) -> Option<Moment> {
        self.x.get().map(|x| self.scale.get().moment(x))
    }

    /// The range being dragged out.
    fn selection(self) -> Option<Span> {
        let (press, x, scale) = (self.press.get()?, self.x.get()?, self.scale.get());
        let selects = press.panning.is_none() && (x - press.x).abs() >= SLOP;
        selects.then(|| Span::new(scale.moment(press.x), scale.moment(x)))
    }

    fn locate(self, event: &MouseEvent) -> f64 {
        let left = self.element.get_untracked().map(|it| it.get_bounding_client_rect().left());
        f64::from(event.client_x()) - left.unwrap_or_default()
    }

    fn down(self, event: &PointerEvent) {
        let on_chart = event_target::<web_sys::Element>(event).tag_name() == "CANVAS";
        let x = self.locate(event);
        self.x.set(Some(x));
        if on_chart && event.button() == 0 && self.app.has_evidence() {
            self.press.set(Some(Press { x, panning: event.shift_key().then(|| self.app.range()) }));
            // Without capture the drag merely ends at the edge.
            let _ = event_target::<web_sys::Element>(event).set_pointer_capture(event.pointer_id());
        }
    }

    fn moved(self, event: &PointerEvent) {
        self.x.set(Some(self.locate(event)));
        // A question that is overtaken is never answered, so a pan waits for each answer.
        if !self.app.is_busy() {
            self.pan();
        }
    }

    fn pan(self) {
        if let (Some(Press { x: from, panning: Some(window) }), Some(to)) =
            (self.press.get(), self.x.get())
        {
            let by = TimeScale::new(window, self.width.get()).length(from - to);
            self.app.zoom(range::shifted(window, by), Step::Gradual);
        }
    }

    /// Ends a press, and says whether it was a click.
    fn up(self) -> bool {
        let (press, selection) = (self.press.get(), self.selection());
        self.pan();
        self.press.set(None);
        if let Some(selection) = selection {
            self.app.zoom(selection, Step::New);
        }
        selection.is_none() && press.is_some_and(|press| press.panning.is_none())
    }

    fn wheel(self, event: &WheelEvent) {
        if !event.ctrl_key() || !self.app.has_evidence() {
            return;
        }
        event.prevent_default();
        let shown = self.app.range();
        let anchor = TimeScale::new(shown, self.width.get()).moment(self.locate(event));
        let factor = (event.delta_y().clamp(-50.0, 50.0) / 150.0).exp();
        self.app.zoom(range::scaled(shown, anchor, factor), Step::Gradual);
    }
}

/// Drag zooms, Shift and drag pans, Ctrl and the wheel zooms, and a double click resets.
#[component]
pub(super) fn Surface(
    pointer: Pointer,
    on_click: Callback<()>,
    children: Children,
) -> impl IntoView {
    let app = pointer.app;
    let leave = move || {
        pointer.press.set(None);
        pointer.x.set(None);
    };
    view! {
        <div
            class="surface"
            node_ref=pointer.element
            on:pointerdown=move |event| pointer.down(&event)
            on:pointermove=move |event| pointer.moved(&event)
            on:pointerup=move |_| if pointer.up() { on_click.run(()) }
            on:pointerleave=move |_| leave()
            on:pointercancel=move |_| leave()
            on:wheel=move |event| pointer.wheel(&event)
            on:dblclick=move |event| {
                if event_target::<web_sys::Element>(&event).tag_name() == "CANVAS" {
                    app.keep_zooms(0);
                }
            }
        >
            <Ruler width=pointer.width/>
            {children()}
            {band("dragged", pointer, Signal::derive(move || pointer.selection()))}
            <Crosshair pointer/>
        </div>
    }
}

/// Shades a span across the surface.
pub(super) fn band(
    class: &'static str,
    pointer: Pointer,
    span: Signal<Option<Span>>,
) -> impl IntoView {
    let x =
        move |end: fn(Span) -> Moment| span.get().map_or(0.0, |it| pointer.scale.get().x(end(it)));
    view! {
        <div
            class=format!("band {class}")
            hidden=move || span.read().is_none()
            style:left=move || pixels(x(|span| span.from))
            style:width=move || pixels(x(|span| span.to) - x(|span| span.from))
        ></div>
    }
}

/// The line under the pointer, with its time or, during a drag, the numbers of the range.
#[component]
fn Crosshair(pointer: Pointer) -> impl IntoView {
    let app = pointer.app;
    let (pauses, _) = follow(app.analysis, move || {
        Some(ListEvents::longest(app.focus.get(), pointer.selection()?, pause_kinds()))
    });
    let label = move || match (pointer.selection(), &*pauses.read()) {
        (Some(span), Some(Ok(page))) => Some(app.format().length(span) + &tally(page)),
        (Some(span), _) => Some(app.format().length(span)),
        (None, _) => pointer.moment().map(|moment| app.format().moment(moment)),
    };
    let x = Memo::new(move |_| pointer.moment().map(|moment| pointer.scale.get().x(moment)));
    // The label slides along its own length, so that it never leaves the surface.
    let slide =
        move || format!("{:.0}%", -100.0 * x.get().unwrap_or(0.0) / pointer.width.get().max(1.0));
    view! {
        <div class="crosshair" aria-hidden="true" hidden=move || x.read().is_none() style:left=move || x.get().map(pixels)>
            <span style:translate=slide>{label}</span>
        </div>
    }
}

fn tally(pauses: &EventPage) -> String {
    match (pauses.total, pauses.rows.first().and_then(|pause| pause.duration)) {
        (_, None) => ": no pauses".to_owned(),
        (1, Some(length)) => format!(": one pause of {length}"),
        (count, Some(longest)) => format!(": {} pauses, longest {longest}", Count(count as u64)),
    }
}
