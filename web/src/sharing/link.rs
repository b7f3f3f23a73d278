//! The link, with all that its sender should know of it.

use leptos::prelude::*;
use pausetrail_model::Count;
use pausetrail_report::Report;
use pausetrail_share::link::{self, Link, Names, Options};

use crate::app::App;
use crate::{browser, turns, ui};

#[derive(Clone)]
struct MadeLink {
    link: Link,
    /// The verdict in a few lines, and then the link.
    message: String,
    fuller_length: usize,
}

fn make(report: &Report, Options { names, fuller }: Options) -> Result<MadeLink, String> {
    let encode = |fuller| {
        link::encode(report, &browser::address(), Options { names, fuller })
            .map_err(|it| it.to_string())
    };
    let longest = encode(true)?;
    let fuller_length = longest.url.len();
    let link = if fuller { longest } else { encode(false)? };
    // The words come from the link itself, so that they give away no name that it withholds.
    let opened = link::decode(&link.url).map_err(|error| error.to_string())?;
    Ok(MadeLink {
        message: pausetrail_share::to_chat(&opened, Some(&link.url)),
        link,
        fuller_length,
    })
}

#[component]
pub(super) fn LinkMaker(has_settled: RwSignal<bool>) -> impl IntoView {
    let app = App::get();
    let (cited_names, fuller) = (RwSignal::new(false), RwSignal::new(false));
    let made = RwSignal::new(None::<Result<MadeLink, String>>);
    // It outlasts `made`, so that the choices hold still while the next link is made.
    let latest = RwSignal::new(None::<MadeLink>);
    Effect::new(move || {
        let Some(report) = app.shown() else { return };
        let names = if cited_names.get() { Names::Cited } else { Names::Aliases };
        let options = Options { names, fuller: fuller.get() };
        made.set(None);
        // The next run of this effect disposes of it.
        let wanted = StoredValue::new(());
        turns::take(move || {
            if !wanted.is_disposed() {
                let link = make(&report, options);
                latest.set(link.clone().ok());
                made.set(Some(link));
                has_settled.set(true);
            }
        });
    });
    let cited = move || match latest.read().as_ref().map(|made| made.link.cited.as_slice()) {
        None | Some([]) => "Add the names that the verdict cites".to_owned(),
        Some(names) => format!("Add the names that the verdict cites: {}", names.join(", ")),
    };
    let length = move || match latest.read().as_ref() {
        None => "Fuller detail".to_owned(),
        Some(link) => format!("Fuller detail: {} characters", Count(link.fuller_length as u64)),
    };
    view! {
        <h3>"A link to this report"</h3>
        <div class="made stack">
            {move || match made.get() {
                Some(Ok(link)) => made_link(link),
                Some(Err(failure)) => ui::notice("warning", ui::paragraph("", failure)),
                None => ui::paragraph("muted", "Packing the report"),
            }}
        </div>
        <label class="choice"><input type="checkbox" bind:checked=cited_names /><span>{cited}</span></label>
        <label class="choice"><input type="checkbox" bind:checked=fuller /><span>{length}</span></label>
        {move || latest.read().as_ref().map(contents)}
    }
}

fn made_link(MadeLink { link, message, .. }: MadeLink) -> AnyView {
    let length = format!("{} characters", Count(link.url.len() as u64));
    view! {
        <input
            type="text"
            aria-label="Link"
            readonly
            value=link.url.clone()
            on:focus:target=|event| event.target().select()
        />
        <div class="controls">
            {ui::copy_button("primary", "Copy link", link.url.clone())}
            {ui::copy_button("", "Copy with the verdict, for chat", message)}
            <span class="muted small end">{length}</span>
        </div>
    }
    .into_any()
}

fn contents(MadeLink { link, .. }: &MadeLink) -> AnyView {
    const ALIASES_SHOWN: usize = 12;
    let list = |phrases: &[String]| (!phrases.is_empty()).then(|| phrases.join("; "));
    let aliases = link.aliases.iter().take(ALIASES_SHOWN);
    let aliases: Vec<String> = aliases.map(|(alias, name)| format!("{alias} is {name}")).collect();
    let from_disk = link.url.starts_with("file:").then(|| {
        "This page runs from disk, and the link starts with its path. Others can paste the link \
         into their own copy."
            .to_owned()
    });
    let rows = vec![
        ("Holds", list(&link.holds)),
        ("Leaves out", list(&link.left_out)),
        ("Aliases", list(&aliases)),
        ("Readers", Some("Whoever carries it. The report is in the link itself.".to_owned())),
        ("Address", from_disk),
    ];
    ui::known("terms small", rows.into_iter().filter_map(|(term, it)| Some((term, it?))).collect())
}
