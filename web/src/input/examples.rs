//! Real output of small JVMs, fetched when it is asked for.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use crate::app::App;
use crate::browser;
use crate::investigation::{Action, Kind, Origin};
use crate::protocol::Input;

struct Example {
    /// In `web/examples`.
    folder: &'static str,
    files: &'static [&'static str],
    title: &'static str,
    about: &'static str,
}

const EXAMPLES: &[Example] = &[
    Example {
        folder: "humongous-oom",
        files: &["gc.log", "stdout.txt"],
        title: "Large arrays fill the heap",
        about: "G1, JDK 17 · GC log and a stack trace",
    },
    Example {
        folder: "slow-safepoint",
        files: &["gc.log", "safepoint.log", "stdout.txt", "recording.jfr"],
        title: "Long stops, short pauses",
        about: "Parallel, JDK 17 · logs and a JFR recording",
    },
    Example {
        folder: "leak",
        files: &["gc.log"],
        title: "A leak, before it hurts",
        about: "G1, JDK 21 · GC log",
    },
    Example {
        folder: "observer",
        files: &["gc.log", "jstat-before.txt", "jstat-after.txt"],
        title: "A Full GC that jcmd caused",
        about: "G1, JDK 17 · GC log and jstat",
    },
    Example {
        folder: "crash",
        files: &["hs_err.log"],
        title: "A crash, and no GC log",
        about: "G1, JDK 21 · part of an hs_err file",
    },
    Example {
        folder: "tlab",
        files: &["gc.log"],
        title: "Many threads waste eden",
        about: "G1, JDK 21 · GC log with TLAB lines",
    },
    Example {
        folder: "healthy",
        files: &["gc.log"],
        title: "Nothing wrong",
        about: "G1, JDK 21 · GC log",
    },
];

#[component]
pub(crate) fn Examples() -> impl IntoView {
    let app = App::get();
    let card = move |example: &'static Example| {
        view! {
            <button type="button" on:click=move |_| spawn_local(open(app, example))>
                <strong>{example.title}</strong>
                <span class="muted small">{example.about}</span>
            </button>
        }
    };
    view! { <div class="examples">{EXAMPLES.iter().map(card).collect_view()}</div> }
}

async fn open(app: App, example: &Example) {
    match fetch(example).await {
        Ok(inputs) => {
            let sources = inputs.into_iter().map(|it| app.keep(it, Kind::Example, Origin::File));
            app.act(Action::Add(sources.collect()));
        }
        Err(_) => {
            let why = "The example could not be fetched. Your own logs need no network.";
            app.notice.set(Some(why.to_owned()));
        }
    }
}

async fn fetch(example: &Example) -> Result<Vec<Input>, JsValue> {
    let mut inputs = Vec::new();
    for &name in example.files {
        let blob = browser::fetch_blob(&format!("examples/{}/{name}", example.folder)).await?;
        inputs.push(Input { name: format!("example/{name}"), blob });
    }
    Ok(inputs)
}
