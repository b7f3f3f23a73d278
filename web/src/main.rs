//! The Pausetrail page. It writes a report's words, draws it and shares it.
//!
//! Reading and measuring are the work of `web/reader`, a module of its own that runs in workers.
//! So a link opens before that has arrived.

mod app;
mod browser;
mod engine;
mod focus;
mod heap;
mod input;
mod investigation;
mod page;
mod regions;
mod scroll;
mod sharing;
mod theme;
mod turns;
mod ui;
mod workbench;

use pausetrail_web_protocol as protocol;

fn main() {
    leptos::mount::mount_to_body(page::Page);
}
