//! Times and sizes as scripts, dashboards and spreadsheets write them.

use pausetrail_model::{Nanos, WallTime};

use crate::cursor::Cursor;
use crate::record::Stamp;

const MIB: u64 = 1 << 20;
pub(super) const UNITS: [(&[&str], u64); 4] = [
    (&["bytes", "b"], 1),
    (&["kb", "kib", "ki", "k", "kbytes", "kilobytes"], 1 << 10),
    (&["mb", "mib", "mi", "m", "megabytes"], MIB),
    (&["gb", "gib", "gi", "g", "gigabytes"], 1 << 30),
];

pub(super) fn cells(text: &[u8], delimiter: u8) -> Vec<String> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).buffer_capacity(text.len() + 1);
    let record = format.from_reader(text).into_byte_records().flatten().next().unwrap_or_default();
    record.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect()
}

/// An empty stamp is for a time that gives only the order of the rows.
pub(super) fn time(cell: &str, is_uptime: bool) -> Option<Stamp> {
    let untimed = Stamp::default();
    if let Ok(number) = cell.replace(',', ".").parse::<f64>() {
        let since_1970 = |seconds: f64| Stamp {
            wall: Some(WallTime::from(seconds)),
            utc_offset_secs: Some(0),
            ..untimed
        };
        return match number {
            0.0..1e9 if is_uptime => {
                Some(Stamp { uptime: Some(Nanos::from_secs_f64(number)), ..untimed })
            }
            0.0..1e9 => Some(untimed),
            1e9..4e9 => Some(since_1970(number)),
            1e12..4e12 => Some(since_1970(number / 1e3)),
            _ => None,
        };
    }
    // A spreadsheet drops the seconds.
    let spellings = [cell.to_owned(), format!("{cell}:00")];
    let mut cursors = spellings.iter().map(|it| Cursor::new(it.as_bytes()));
    let dated = cursors.clone().find_map(|mut it| it.date_time());
    dated.or_else(|| cursors.find_map(|mut it| it.time_of_day()).map(|_| untimed))
}

/// `58396672`, `5.84e7`, `58,396,672`, `55,7` or `55.7 MiB`, and the unit if the cell has one.
pub(super) fn amount(
    cell: &str,
    column_unit: Option<u64>,
    decimal_mark: char,
) -> Option<(f64, Option<u64>)> {
    let number = cell.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = match cell[number.len()..].to_ascii_lowercase().as_str() {
        "" => None,
        suffix => Some(UNITS.iter().find(|(spellings, _)| spellings.contains(&suffix))?.1),
    };
    let number = number.replace([' ', '\'', '\u{202f}'], "");
    let (whole, fraction) = number.rsplit_once([',', '.']).unwrap_or((&number, ""));
    let mark = number[whole.len()..].chars().next().unwrap_or(decimal_mark);
    // `1.234` is a fraction only of a large unit, and only with the table's own decimal mark.
    let may_be_fraction = mark == decimal_mark && unit.or(column_unit) >= Some(MIB);
    let is_thousands = whole.contains(mark)
        || (whole.len() <= 3
            && fraction.len() == 3
            && !may_be_fraction
            && !fraction.contains(['e', 'E']));
    let point = if is_thousands || fraction.is_empty() { "" } else { "." };
    let value: f64 = format!("{}{point}{fraction}", whole.replace([',', '.'], "")).parse().ok()?;
    (value.is_finite() && value >= 0.0).then_some((value, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_with_any_marks() {
        for (cell, unit, mark, value) in [
            ("58396672", None, '.', 58_396_672.0),
            ("58,396,672", None, '.', 58_396_672.0),
            ("58.396.672", None, ',', 58_396_672.0),
            ("58396672.000", None, '.', 58_396_672.0),
            ("5.8396672E+07", None, '.', 58_396_672.0),
            ("57,028", Some(1 << 10), '.', 57_028.0),
            ("1,234.5", Some(MIB), '.', 1_234.5),
            ("1,234", Some(MIB), ',', 1.234),
            ("1.234 GiB", None, '.', 1.234),
        ] {
            assert_eq!(amount(cell, unit, mark).map(|it| it.0), Some(value), "{cell}");
        }
        assert_eq!(amount("n/a", None, '.'), None);
    }
}
