//! Writes the panels, from the measurements alone.

mod counters;
mod coverage;
mod cross_check;
mod profile;
mod requests;

use pausetrail_model::{EvidenceKind, Nanos};
use pausetrail_report::{CellKind, JvmReport, Panel, PanelColumn, PanelRow, Report};

use crate::advice::Target;

pub(crate) fn narrate(report: &mut Report) {
    let (focus, fleet) = (report.focus, report.jvms.len());
    if let Some(view) = &mut report.requests {
        requests::narrate(view, report.jvms.get(focus), fleet);
    }
    for (index, jvm) in report.jvms.iter_mut().enumerate() {
        jvm.evidence.panels = panels(jvm, index == focus && report.requests.is_some());
    }
}

fn panels(jvm: &JvmReport, has_requests: bool) -> Vec<Panel> {
    let (view, target) = (&jvm.evidence, Target::of(jvm));
    let mut panels: Vec<Panel> =
        view.counters.iter().map(|window| counters::panel(window, jvm)).collect();
    let has_log = jvm.layers.contains(&EvidenceKind::GcLog);
    let events = if has_log { EvidenceKind::GcLog } else { EvidenceKind::Jfr };
    panels.extend(cross_check::agreement(&view.cross_check, events));
    panels.extend(cross_check::observer(&view.observer));
    panels.extend(view.stacks.iter().map(|answer| profile::stacks(answer, target)));
    panels.extend(view.histogram.iter().flat_map(|view| profile::histograms(view, target)));
    panels.push(coverage::panel(jvm, has_requests));
    panels
}

fn titled(title: &str, columns: &[(&str, CellKind)]) -> Panel {
    let column = |&(title, kind): &(&str, CellKind)| PanelColumn { title: title.to_owned(), kind };
    Panel {
        title: title.to_owned(),
        columns: columns.iter().map(column).collect(),
        ..Panel::default()
    }
}

fn row(cells: &[&dyn ToString]) -> PanelRow {
    PanelRow { cells: cells.iter().map(|cell| cell.to_string()).collect(), ..PanelRow::default() }
}

/// A length as it can be typed back in, without loss.
fn typed(length: Nanos) -> String {
    match length.abs() < Nanos::from_secs(1) {
        true => format!("{}ms", (length.millis() * 1e3).round() / 1e3),
        false => format!("{}s", length.millis().round() / 1e3),
    }
}
