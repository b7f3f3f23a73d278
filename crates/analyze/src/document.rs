//! A report as blocks: the first screen, and all that lies below it.

mod comparison;
mod findings;
mod input;
mod verdict;

use pausetrail_report::document::Block;
use pausetrail_report::{Explanation, JvmReport, Report, Side};

pub use self::comparison::comparison;
pub use self::findings::findings;
pub use self::input::{cautions, provenance, sources};
pub use self::verdict::{first_screen, key_figures};
pub use crate::sections::{REGIONS, Region};

/// The diagnosis and what to do, with no more than a screen holds.
pub fn brief(report: &Report) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(compared) = &report.comparison {
        blocks.push(Block::Heading("Before and after".to_owned()));
        blocks.extend(comparison(compared));
        let title = match compared.shown {
            Some(Side::Before) => "The report before the change",
            Some(Side::After) => "The report after the change",
            None => "The report of one side",
        };
        blocks.push(Block::Heading(title.to_owned()));
    }
    blocks.extend(first_screen(report));
    blocks.push(input::outline(report));
    blocks.extend(verdict::fleet(report));
    blocks
}

/// All of a report, for the formats that are read from top to bottom.
pub fn whole(report: &Report) -> Vec<Block> {
    let mut blocks = brief(report);
    let mut add = |title: &str, more: Vec<Block>| {
        if !more.iter().all(Block::is_blank) {
            blocks.push(Block::Heading(title.to_owned()));
            blocks.extend(more);
        }
    };
    add("Findings", findings(report));
    if let Some(jvm) = report.focused() {
        REGIONS.iter().for_each(|region| add(region.title, (region.describe)(report, jvm)));
        add("Slow requests", requests(report, jvm));
    }
    add("Input", [vec![input::sources(report)], cautions(report)].concat());
    blocks
}

/// Slow requests set against the stops of the JVM in focus, if any were given.
pub fn requests(report: &Report, _: &JvmReport) -> Vec<Block> {
    report.requests.iter().flat_map(|requests| crate::sections::panel(&requests.panel)).collect()
}

pub fn explanation(explanation: &Explanation) -> Vec<Block> {
    let parts = explanation.parts.iter().map(|(label, text)| (label.as_str(), Some(text)));
    vec![Block::Subheading(explanation.title.clone()), Block::fields(parts)]
}
