//! Before and after, side by side.

use pausetrail_report::document::{Block, Inline, Table, Text, Tone};
use pausetrail_report::{Change, Comparison, Fact};

use crate::compare::Fate;

pub fn comparison(comparison: &Comparison) -> Vec<Block> {
    let Comparison { before, after, summary, rows, findings, flags, caveats, .. } = comparison;
    let fact = |fact: &Option<Fact>| fact.as_ref().map(Fact::to_string);
    let measures = Table::of("Measures compared", rows)
        .text("Measure", |row| row.measure.label())
        .number("Before", |row| fact(&row.before))
        .number("After", |row| fact(&row.after))
        .text("Change", |row| change(row.change, row.change.label()));
    let findings = Table::of("Findings compared", findings)
        .text("Finding", |row| row.id.as_str())
        .text("Before", |row| row.before)
        .text("After", |row| row.after)
        .text("Change", |row| fate(Fate::of(row, comparison)));
    let value = |value: &Option<String>| match value.as_deref() {
        Some("") => "set".to_owned(),
        value => value.unwrap_or("not seen").to_owned(),
    };
    let flags = Table::of("Flags compared", flags)
        .text("Flag", |row| &row.name)
        .text("Before", |row| value(&row.before))
        .text("After", |row| value(&row.after));
    let verdicts = Text::from(*before).and(" before, ").and(*after).and(" after");
    let caveats = caveats.iter().map(|caveat| Block::paragraph(caveat.message()));
    vec![
        Block::paragraph(Inline::Strong(summary.clone())),
        Block::fields([("Verdict", Some(verdicts))]),
        Block::Notice(Tone::Warning, caveats.collect()),
        Block::Columns(vec![vec![measures.block()], vec![findings.block(), flags.block()]]),
    ]
}

fn change(change: Change, text: &'static str) -> Inline {
    match change {
        Change::Better => Inline::Badge(Tone::Healthy, text),
        Change::Worse => Inline::Badge(Tone::Critical, text),
        _ => Inline::Muted(text.to_owned()),
    }
}

fn fate(fate: Fate) -> Inline {
    match fate {
        Fate::Gone => change(Change::Better, "gone"),
        Fate::NotSeen => change(Change::Unknown, "not seen"),
        Fate::NotRuledOut => change(Change::Unknown, "not ruled out"),
        Fate::New => change(Change::Worse, "new"),
        Fate::Better => change(Change::Better, "better"),
        Fate::Worse => change(Change::Worse, "worse"),
        Fate::Stays => change(Change::Similar, "stays"),
    }
}
