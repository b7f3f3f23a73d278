//! The account of what was read, and of what was not.

use pausetrail_model::{Count, LineCounts, plural};
use pausetrail_report::document::{Block, Inline, Table, Target, Text, Tone};
use pausetrail_report::{
    Ambiguity, JvmReport, Omission, Problem, Report, headline_numbers, identity, period,
};

/// Of a long list of sources, problems or lines, this many are shown.
const LISTED: usize = 100;

/// More would push the verdict off a phone's screen.
const LONGEST_UNFOLDED: usize = 320;

/// The JVM and its pauses in a few lines, with whatever was not read, since that bears on them.
pub(super) fn outline(report: &Report) -> Block {
    let jvm = report.focused();
    let during = |span: fn(&JvmReport) -> _| {
        jvm.filter(|jvm| jvm.clock.is_timed()).and_then(|jvm| Some(period(jvm.clock, span(jvm)?)))
    };
    let unknown = plural(report.lines.unknown, "line");
    let problem = report.problems.first().map(|first| {
        let more = report.problems.len() as u64 - 1;
        let more = (more > 0).then(|| format!(" And {}.", plural(more, "more problem")));
        problem(first).and(more).plain()
    });
    let ambiguity = report.ambiguities.first().map(|it| format!("{} fits several JVMs.", it.file));
    Block::fields([
        ("JVM", jvm.map(identity)),
        ("Covers", during(|jvm| jvm.span)),
        ("Window", during(|jvm| jvm.window)),
        ("Pauses", jvm.and_then(headline_numbers)),
        ("Caution", (report.lines.unknown > 0).then(|| format!("No rule reads {unknown}."))),
        ("Caution", problem),
        ("Caution", ambiguity),
        ("Left out", is_newer(report).then(|| Omission::Newer.phrase().to_owned())),
    ])
}

/// What the report is of, for the line above the verdict.
pub fn provenance(report: &Report, jvm: &JvmReport) -> Vec<(&'static str, String)> {
    let LineCounts { understood, foreign, unknown } = report.lines;
    let [understood, foreign, unknown] = [understood, foreign, unknown].map(Count);
    let name = match report.verdict.jvms {
        0 | 1 => jvm.name(),
        jvms => format!("{}, one of {jvms}", jvm.name()),
    };
    let read = match (report.source_count(), report.sources.first()) {
        (1, Some(only)) => Some(only.name.clone()),
        (count, _) => (count > 1).then(|| plural(count, "source")),
    };
    let span = jvm.span.filter(|_| jvm.clock.is_timed()).map(|span| period(jvm.clock, span));
    let facts = [
        ("Read", read.filter(|read| *read != name)),
        ("JVM", Some(name)),
        ("Runtime", Some(jvm.runtime())),
        ("Covers", span),
        ("Only", jvm.window.map(|window| period(jvm.clock, window))),
        ("Lines", Some(format!("{understood} understood, {foreign} foreign, {unknown} unknown"))),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

pub fn sources(report: &Report) -> Block {
    Table::of("Sources", &report.sources[..report.sources.len().min(LISTED)])
        .text("Source", |source| &source.name)
        .number("Lines understood", |source| source.lines.understood)
        .number("Unknown", |source| source.lines.unknown)
        .then_minor()
        .number("Foreign", |source| source.lines.foreign)
        .number("Size", |source| source.size)
        .block()
}

/// All that could not be read, or that a link does not hold.
pub fn cautions(report: &Report) -> Vec<Block> {
    let left_out = report.shared.iter().map(|shared| {
        let list = Block::paragraph(format!("It leaves out {}.", shared.left_out.join("; ")));
        match is_newer(report) {
            true => {
                Block::Notice(Tone::Warning, vec![Block::paragraph("Opened from a link."), list])
            }
            false => Block::folded("Opened from a link, which holds a summary", vec![list]),
        }
    });
    let ambiguities = report.ambiguities.iter().take(LISTED).map(|it| ambiguity(report, it));
    left_out.chain([problems(report), unknown_lines(report)]).chain(ambiguities).collect()
}

/// Whether it came in a link that a later release made, and has parts that were not read.
fn is_newer(report: &Report) -> bool {
    report.shared.iter().any(|shared| shared.omissions.contains(&Omission::Newer))
}

/// A link holds a problem's message only if its sender allowed all names.
fn problem(Problem { file, message }: &Problem) -> Text {
    let file = Text::from(Inline::Strong(file.clone()));
    match message.is_empty() {
        true => file.and(" was not read in full; the sender's report says why."),
        false => file.and(format!(": {message}")),
    }
}

fn problems(Report { problems, .. }: &Report) -> Block {
    let list = problems.iter().take(LISTED).map(|it| Block::Paragraph(problem(it))).collect();
    let length: usize = problems.iter().map(|it| problem(it).plain().len()).sum();
    let summary = format!("Not everything was read: {}.", plural(problems.len() as u64, "problem"));
    let folds = problems.len() > 1 && length > LONGEST_UNFOLDED;
    Block::Notice(Tone::Warning, if folds { vec![Block::folded(summary, list)] } else { list })
}

fn unknown_lines(report: &Report) -> Block {
    let count = plural(report.lines.unknown, "line");
    let words =
        format!("No rule reads {count} of what looks like JVM output, so events may be missing.");
    let lines = &report.unknown_lines[..report.unknown_lines.len().min(LISTED)];
    let table = Table::of("Unknown lines", lines)
        .text("Line", |line| &line.location)
        .text("Text", |line| Inline::Code(line.text.clone()));
    let notice = match lines {
        [] => Block::paragraph((report.lines.unknown > 0).then_some(words)),
        _ => Block::folded(words, vec![table.block()]),
    };
    Block::Notice(Tone::Warning, vec![notice])
}

fn ambiguity(report: &Report, Ambiguity { file, candidates }: &Ambiguity) -> Block {
    let choices = candidates.iter().filter_map(|&index| report.jvms.get(index)).flat_map(|jvm| {
        let run = format!("{}#{}", jvm.label, u64::from(jvm.restart) + 1);
        let choice = Inline::Link(jvm.name(), Target::Attach { source: file.clone(), run });
        [Inline::Plain(" or ".to_owned()), choice]
    });
    let question = Text::from(format!("{file} names no JVM and fits several. Is it from "));
    let question = question.and(Text(choices.skip(1).collect())).and("?");
    Block::Notice(Tone::Note, vec![Block::Paragraph(question)])
}
