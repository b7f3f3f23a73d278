//! The Pausetrail page and its worker.
//!
//! One WebAssembly module serves both, so that what they share is downloaded once. A worker owns
//! the runs of one input and answers calls about them; the page only draws reports.

mod app;
mod browser;
mod engine;
mod focus;
mod heap;
mod input;
mod investigation;
mod page;
mod protocol;
mod regions;
mod scroll;
mod sharing;
mod theme;
mod turns;
mod ui;
mod workbench;
mod worker;

use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

fn main() {
    match js_sys::global().dyn_into::<DedicatedWorkerGlobalScope>() {
        Ok(scope) => worker::serve(&scope),
        Err(_) => leptos::mount::mount_to_body(page::Page),
    }
}
