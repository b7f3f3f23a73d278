//! What counters, recordings and histograms add to the log, and whether they agree with it.

mod spelling;

use super::causes::CAUSES_KEPT;
use super::prelude::*;

pub(super) struct EvidenceSection;

impl Section for EvidenceSection {
    const NUMBER: u32 = 17;
    const ID: &str = "evidence";
    const TITLE: &str = "Evidence";
    const ABOUT: &str = "What each source can prove, and whether they agree";

    type Data = EvidenceView;
    type Spelling = Self;

    fn measure(scope: &Scope, question: &Question, jvm: &mut JvmReport) {
        crate::evidence::measure(scope, &question.assumptions, jvm);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        // The last panel is what each kind of evidence can prove, which is much the same every time.
        let Some((coverage, panels)) = jvm.evidence.panels.split_last() else { return Vec::new() };
        let concluded = |it: &Panel| {
            let conclusion = it.paragraphs.first().map(|first| format!(" {first}"));
            let rest =
                Panel { paragraphs: it.paragraphs.iter().skip(1).cloned().collect(), ..it.clone() };
            let summary = Text::from(Inline::Strong(format!("{}.", it.title))).and(conclusion);
            let is_open = !it.assumptions.is_empty() || it.rows.iter().any(|row| row.flagged);
            match panel(&rest) {
                blocks if blocks.iter().all(Block::is_blank) => Block::Paragraph(summary),
                blocks => Block::Fold(Fold { summary, is_open, anchor: None, blocks }),
            }
        };
        let coverage = Block::folded("What was given, and what it cannot show", panel(coverage));
        panels.iter().map(concluded).chain([coverage]).collect()
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let Cut::Rows(rows) = cut else { return false };
        let EvidenceView { counters, observer, stacks, histogram, .. } = &mut jvm.evidence;
        each(counters, |window| keep(&mut window.causes, rows.max(CAUSES_KEPT)))
            | keep(observer, rows.max(CAUSES_KEPT))
            | each(histogram, |it| keep(&mut it.largest, rows) | keep(&mut it.grown, rows))
            | each(stacks, |answer| {
                keep(&mut answer.rows, rows)
                    | each(&mut answer.rows, |row| keep(&mut row.frames, rows))
            })
    }

    fn strip(view: &mut EvidenceView) {
        *view = EvidenceView { counters: std::mem::take(&mut view.counters), ..Default::default() };
    }
}

/// The blocks of a panel, less its title.
pub(crate) fn panel(panel: &Panel) -> Vec<Block> {
    let mut table = Table::of(&panel.title, &panel.rows).flagged(|row| row.flagged);
    for (at, column) in panel.columns.iter().enumerate() {
        let cell = |row: &PanelRow| match (row.cells.get(at), column.kind) {
            (Some(cell), CellKind::Code) => Inline::Code(cell.clone()).into(),
            (cell, _) => cell.into(),
        };
        table = table.column(&column.title, column.kind == CellKind::Number, &cell);
    }
    let whereabouts = |row: &PanelRow| {
        let zoom = row.span.map(|span| Inline::Action("Zoom".to_owned(), Target::Zoom(span)));
        Text::from(row.location.as_ref()).and(zoom)
    };
    let mut blocks: Vec<Block> = panel.paragraphs.iter().map(Block::paragraph).collect();
    blocks.push(table.text("Where", whereabouts).block());
    blocks.push(Block::Assumptions(panel.assumptions.clone()));
    blocks.extend(panel.notes.iter().map(Block::small_print));
    blocks.push(Block::Steps(panel.step.iter().cloned().collect()));
    blocks
}
