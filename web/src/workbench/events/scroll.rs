//! Maps a scroll bar to the rows of a list of any length.

pub(crate) const VISIBLE_ROWS: usize = 12;

/// The height that the stylesheet gives a row.
const ROW_HEIGHT: f64 = 28.0;
/// Browsers cut an element off at about 17 million pixels, and sooner on dense screens.
const LONGEST: f64 = 4_000_000.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scroll {
    pub rows: usize,
}

impl Scroll {
    /// The first row on show when the list is scrolled to its end.
    pub fn last(self) -> usize {
        self.rows.saturating_sub(VISIBLE_ROWS)
    }

    /// How far the list scrolls, in pixels.
    pub fn length(self) -> f64 {
        (self.last() as f64 * ROW_HEIGHT).min(LONGEST)
    }

    pub fn offset(self, row: usize) -> i32 {
        (row as f64 / self.last().max(1) as f64 * self.length()).round() as i32
    }

    pub fn row(self, offset: i32) -> usize {
        // A zoomed page can stop a pixel short of the end.
        let share = f64::from(offset) / (self.length() - 1.0).max(1.0);
        (share.clamp(0.0, 1.0) * self.last() as f64).round() as usize
    }
}

/// The first row on show after a key that scrolls.
pub(super) fn after_key(key: &str, first: usize) -> Option<usize> {
    Some(match key {
        "ArrowDown" => first + 1,
        "ArrowUp" => first.saturating_sub(1),
        "PageDown" => first + VISIBLE_ROWS,
        "PageUp" => first.saturating_sub(VISIBLE_ROWS),
        "Home" => 0,
        "End" => usize::MAX,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_list_scrolls_a_row_for_a_rows_height() {
        let scroll = Scroll { rows: 112 };
        assert_eq!((scroll.length(), scroll.offset(10), scroll.row(280)), (2800.0, 280, 10));
    }

    #[test]
    fn the_longest_list_fits_in_a_browser_and_reaches_both_ends() {
        let scroll = Scroll { rows: 20_000_000 };
        assert_eq!(scroll.length(), LONGEST);
        assert_eq!((scroll.row(0), scroll.row(scroll.offset(scroll.last()))), (0, 19_999_988));
    }

    #[test]
    fn a_list_that_fits_does_not_scroll() {
        let scroll = Scroll { rows: 3 };
        assert_eq!((scroll.length(), scroll.offset(0), scroll.row(50)), (0.0, 0, 0));
    }
}
