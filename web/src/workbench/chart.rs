//! A figure on a canvas that stays sharp, and the swatch of a series.

use gloo::events::EventListener;
use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use pausetrail_chart::{Figure, Series, Theme};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, MouseEvent, ResizeObserver};

use crate::app::App;
use crate::turns;

/// Lays a figure out for a width in CSS pixels.
pub(crate) type Layout = Callback<f64, Figure>;

/// A chart as wide as its container. It redraws when the data, width, theme or screen changes.
#[component]
pub(crate) fn Chart(
    layout: Layout,
    /// The chart in one sentence.
    label: Signal<String>,
    /// Is given the index of the bar that was clicked.
    #[prop(optional)]
    on_pick: Option<Callback<usize>>,
) -> impl IntoView {
    let (app, canvas, width) = (App::get(), NodeRef::<Canvas>::new(), RwSignal::new(0.0));
    // A figure that a new report leaves as it was, such as the overview, is not painted again.
    let figure = Memo::new(move |_| match width.get() {
        0.0 => Figure::default(),
        width => layout.run(width),
    });
    let (is_due, PixelRatio(ratio)) = (RwSignal::new(false), expect_context());
    Effect::new(move || {
        let Some(canvas) = canvas.get().filter(|_| figure.read().width > 0.0) else { return };
        if is_due.get() {
            paint(canvas, &figure.read(), theme(app), ratio.get());
        } else {
            // A report's charts all appear in one frame, which painting them too would freeze.
            turns::take(move || _ = is_due.try_set(true));
        }
    });
    let item_at = move |event: &MouseEvent| {
        figure.read_untracked().item_at(event.offset_x().into(), event.offset_y().into())
    };
    let pointing = RwSignal::new(false);
    let can_pick = move || on_pick.filter(|_| app.has_evidence());
    view! {
        <div class="chart">
            <Ruler width/>
            <canvas
                node_ref=canvas
                role="img"
                aria-label=label
                height="0"
                class:pickable=pointing
                style:height=move || pixels(figure.read().height)
                on:mousemove=move |event| pointing.set(can_pick().and(item_at(&event)).is_some())
                on:click=move |event| {
                    if let Some((on_pick, item)) = can_pick().zip(item_at(&event)) {
                        on_pick.run(item);
                    }
                }
            />
        </div>
    }
}

/// Reports the width of its container. It has no height, so drawing cannot set it off again.
#[component]
pub(super) fn Ruler(width: RwSignal<f64>) -> impl IntoView {
    let ruler = NodeRef::<Div>::new();
    let watch = StoredValue::new_local(None);
    Effect::new(move || watch.set_value(ruler.get().and_then(|ruler| Watch::start(&ruler, width))));
    view! { <div node_ref=ruler></div> }
}

struct Watch {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
}

impl Watch {
    fn start(element: &web_sys::HtmlDivElement, width: RwSignal<f64>) -> Option<Self> {
        let measured = element.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || width.set(measured.client_width().into()));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _on_resize: on_resize })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

fn paint(canvas: HtmlCanvasElement, figure: &Figure, theme: Theme, ratio: f64) {
    // Setting the size also clears the canvas.
    canvas.set_width((figure.width * ratio).round() as u32);
    canvas.set_height((figure.height * ratio).round() as u32);
    if let Ok(Some(context)) = canvas.get_context("2d") {
        // A mitred corner would make a spike look taller than it is.
        context.unchecked_ref::<CanvasRenderingContext2d>().set_line_join("round");
    }
    if let Some(backend) = CanvasBackend::with_canvas_object(canvas) {
        // A canvas that cannot be drawn on leaves the chart's summary and table to speak for it.
        let _ = figure.draw(backend, theme, ratio);
    }
}

#[derive(Clone, Copy)]
struct PixelRatio(RwSignal<f64>);

pub(super) fn provide_pixel_ratio() {
    let ratio = RwSignal::new(1.0);
    follow_pixel_ratio(ratio);
    provide_context(PixelRatio(ratio));
}

/// Keeps `ratio` true as the window is zoomed or moved to another screen.
fn follow_pixel_ratio(ratio: RwSignal<f64>) {
    let now = window().device_pixel_ratio();
    ratio.set(now);
    if let Ok(Some(query)) = window().match_media(&format!("(resolution: {now}dppx)")) {
        EventListener::once(&query, "change", move |_| follow_pixel_ratio(ratio)).forget();
    }
}

fn theme(app: App) -> Theme {
    if app.theme.is_dark() { Theme::Dark } else { Theme::Light }
}

pub(super) fn pixels(length: f64) -> String {
    format!("{length:.1}px")
}

/// The symbol of a series in its colour. It goes beside a label that says the same.
#[component]
pub(crate) fn Swatch(series: Series) -> impl IntoView {
    let app = App::get();
    let corner = |&(x, y): &(f64, f64)| format!("{:.0}% {:.0}%", 50.0 + 50.0 * x, 50.0 + 50.0 * y);
    let shape = series.symbol().outline().map_or("circle(42%)".to_owned(), |corners| {
        format!("polygon({})", corners.iter().map(corner).collect::<Vec<_>>().join(","))
    });
    let colour = move || series.colour(theme(app)).to_string();
    view! { <span class="swatch" style:clip-path=shape style:background-color=colour></span> }
}

/// The items of a legend.
pub(crate) fn legend(all: Vec<Series>) -> AnyView {
    let item = |series: Series| view! { <li><Swatch series/>{series.label()}</li> };
    all.into_iter().map(item).collect_view().into_any()
}
