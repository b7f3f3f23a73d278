//! Prints a report in the format asked for.

use std::io;

use anyhow::{Result, bail, ensure};
use pausetrail_model::Count;
use pausetrail_report::Report;
use pausetrail_share::link::{self, Link, Names};
use pausetrail_share::{self as share, Conditions, DecisionRecord};

use crate::arguments::{Format, LinkNames, Sharing};
use crate::input::Input;
use crate::terminal::{self, complain};

/// Finds a wrong combination of flags before a long input is read.
pub(crate) fn check(format: Format, sharing: &Sharing) -> Result<()> {
    let has_address = sharing.base_url.is_some();
    ensure!(
        format != Format::Link || has_address,
        "A link needs the address of your Pausetrail page: add --base-url URL."
    );
    ensure!(
        matches!(format, Format::Link | Format::Chat) || !has_address,
        "--base-url goes with --format link or --format chat."
    );
    ensure!(
        format == Format::Record || !sharing.single_replica,
        "--single-replica goes with --format record."
    );
    Ok(())
}

/// Any format but CSV, which is made from the events.
pub(crate) fn print(report: &Report, format: Format, sharing: &Sharing) -> Result<()> {
    let url = link(report, sharing)?.map(|link| link.url);
    terminal::print(&match format {
        Format::Text if sharing.full => share::to_full_text(report, terminal::width()),
        Format::Text => share::to_text(report, terminal::width()),
        Format::Json => share::to_json(report),
        Format::Markdown => share::to_markdown(report),
        Format::Html => share::to_html(report),
        Format::Chat => match &url {
            // Written from the link, the message names nothing that the link keeps back.
            Some(url) => share::to_chat(&link::decode(url)?, Some(url)),
            None => share::to_chat(report, None),
        },
        Format::Link => url.unwrap_or_default() + "\n",
        Format::Record => {
            let single_replica = sharing.single_replica;
            let conditions = Conditions { single_replica, ..Conditions::of(report) };
            DecisionRecord::new(report, conditions).to_markdown()
        }
        Format::Csv => bail!("CSV lists the events of one input, so it cannot hold a comparison."),
    })
}

/// The events in the window, of the JVM in focus or else of them all.
pub(crate) fn print_events(input: &Input, report: &Report, focus_only: bool) -> Result<()> {
    let Input::Evidence(evidence) = input else {
        bail!("A saved report or a link holds no events. Give the logs for CSV.");
    };
    let mut queries = report.event_queries();
    queries.retain(|query| !focus_only || query.jvm == report.focus);
    terminal::written(share::events_csv(io::stdout().lock(), evidence, &queries))
}

/// The report leaves choices to the user. This says how to make them from a shell.
pub(crate) fn suggest_flags(report: &Report, jvm_chosen: bool) {
    if !report.ambiguities.is_empty() {
        complain("hint", "--attach SOURCE=JVM says which JVM a source belongs to.");
    } else if report.jvms.len() > 1 && !jvm_chosen {
        complain("hint", "--jvm NUMBER shows another JVM.");
    }
}

/// Makes the link, if there is an address for it, and tells the sender what it holds.
fn link(report: &Report, sharing: &Sharing) -> Result<Option<Link>> {
    let Some(base_url) = &sharing.base_url else { return Ok(None) };
    let names = match sharing.link_names {
        None => Names::Aliases,
        Some(LinkNames::Cited) => Names::Cited,
        Some(LinkNames::All) => Names::All,
    };
    let link = link::encode(report, base_url, link::Options { names, fuller: sharing.long_link })?;
    let aliases: Vec<String> =
        link.aliases.iter().map(|(it, name)| format!("{it} is {name}")).collect();
    let parts = [
        ("It holds", &link.holds),
        ("It leaves out", &link.left_out),
        ("It names", &link.names),
        ("Its aliases:", &aliases),
    ];
    let parts = parts.iter().filter(|(_, items)| !items.is_empty());
    let account: String =
        parts.map(|(verb, items)| format!("\n{verb} {}.", items.join("; "))).collect();
    let length = Count(link.url.len() as u64);
    complain(
        "note",
        &format!("Anyone who has this link ({length} characters) can read it.{account}"),
    );
    Ok(Some(link))
}
