//! A waterfall, in characters and in HTML.

use pausetrail_model::Share;
use pausetrail_report::document::{Shade, Waterfall};

const LIMIT: &str = "limit";
const NARROWEST_BARS: usize = 10;

/// A line for each slice, and one for the limit, which is ruled down through them all.
pub(super) fn lines(waterfall: &Waterfall, width: usize) -> Vec<String> {
    let slices = &waterfall.slices;
    let labels =
        slices.iter().map(|it| it.label.chars().count()).max().unwrap_or(0).max(LIMIT.len());
    let changes = slices.iter().map(|it| it.change.chars().count()).max().unwrap_or(0);
    let start = |label: &str, size: String, change: &str| {
        format!("{label:labels$} {size:>9} {change:>changes$} ")
    };
    let columns = width.saturating_sub(labels + changes + 13).max(NARROWEST_BARS);
    let column = |share: Share| ((share.0 * columns as f64).round() as usize).min(columns);
    let mut ruled = vec![' '; columns + 1];
    if let Some(limit) = waterfall.limit_position() {
        ruled[column(limit)] = '│';
    }
    let bars = waterfall.bars().map(|(slice, from, length)| {
        let (from, to) = (column(from), column(Share(from.0 + length.0)));
        let mut row = ruled.clone();
        row[from..to].fill(match slice.shade {
            Shade::Plain => '▒',
            Shade::Flagged => '█',
            Shade::Hollow => '░',
        });
        if from == to && row[from] == ' ' {
            row[from] = '▏';
        }
        start(&slice.label, slice.size.to_string(), &slice.change) + &String::from_iter(row)
    });
    let limit =
        waterfall.limit.map(|it| start(LIMIT, it.to_string(), "") + &String::from_iter(&ruled));
    bars.chain(limit).map(|line| line.trim_end().to_owned()).collect()
}

/// `escape` makes text safe as the content of an element.
pub(super) fn html(waterfall: &Waterfall, escape: fn(&str) -> String) -> String {
    let percent = |share: Share| format!("{:.2}%", share.0 * 100.0);
    let rule =
        waterfall.limit_position().map(|at| format!("<u style=\"left:{}\"></u>", percent(at)));
    let rule = rule.unwrap_or_default();
    let row = |label: &str, size: String, change: &str, bar: String| {
        format!(
            "<tr><td>{}</td><td class=\"number\">{size}</td><td class=\"number\">{}</td>\
             <td>{bar}{rule}</td></tr>\n",
            escape(label),
            escape(change)
        )
    };
    let bars = waterfall.bars().map(|(slice, from, length)| {
        let (shade, from, length) = (slice.shade.name(), percent(from), percent(length));
        let bar = format!("<i class=\"{shade}\" style=\"left:{from};width:{length}\"></i>");
        row(&slice.label, slice.size.to_string(), &slice.change, bar)
    });
    let limit = waterfall.limit.map(|limit| row(LIMIT, limit.to_string(), "", String::new()));
    format!("<table class=\"waterfall\">{}</table>", bars.chain(limit).collect::<String>())
}

#[cfg(test)]
mod tests {
    use pausetrail_model::Bytes;
    use pausetrail_report::document::Slice;

    use super::*;

    #[test]
    fn each_bar_starts_where_the_last_ended() {
        let slice = |label: &str, mib, change: &str, shade| Slice {
            label: label.to_owned(),
            size: Bytes::from_mib(mib),
            change: change.to_owned(),
            shade,
        };
        let slices = vec![
            slice("heap", 400, "", Shade::Plain),
            slice("direct", 300, "+2 MiB", Shade::Flagged),
        ];
        let waterfall =
            Waterfall { name: String::new(), slices, limit: Some(Bytes::from_mib(1_000)) };
        assert_eq!(
            lines(&waterfall, 0)[..2],
            ["heap     400 MiB        ▒▒▒▒      │", "direct   300 MiB +2 MiB     ███   │"]
        );
    }
}
