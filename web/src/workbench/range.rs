//! The arithmetic of zooming and panning. No result leaves the whole run.

use pausetrail_model::{Moment, Nanos, Span};

/// Logs stamp their lines to the millisecond, so there is nothing to see in less.
const SHORTEST: Nanos = Nanos::from_millis(1);

/// Slides a window, and shrinks it if it must, to lie inside the whole.
fn fitted(window: Span, whole: Span) -> Span {
    let length = window.length().max(SHORTEST).min(whole.length());
    Span::starting(window.from.min(whole.to - length).max(whole.from), length)
}

/// The window to zoom to, which is none if it is the whole.
pub(crate) fn window(wanted: Span, whole: Span) -> Option<Span> {
    Some(fitted(wanted, whole)).filter(|&window| window != whole)
}

/// Multiplies the length by `factor`, and keeps `anchor` where it is on the screen.
pub(crate) fn scaled(window: Span, anchor: Moment, factor: f64) -> Span {
    let from = anchor - (anchor - window.from).scaled(factor);
    Span::starting(from, window.length().scaled(factor))
}

pub(crate) fn shifted(window: Span, by: Nanos) -> Span {
    Span::new(window.from + by, window.to + by)
}

pub(crate) fn centred(moment: Moment, length: Nanos) -> Span {
    Span::starting(moment - length.scaled(0.5), length)
}

/// A span with enough on either side to show what led to it, even if it has no length.
pub(crate) fn around(span: Span, whole: Span) -> Span {
    let lead_in = whole.length().scaled(0.02).min(Nanos::from_secs(30));
    let margin = span.length().scaled(0.1).max(lead_in);
    Span::new(span.from - margin, span.to + margin).intersection(whole).unwrap_or(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(from: f64, to: f64) -> Span {
        Span::new(from.into(), to.into())
    }

    #[test]
    fn a_window_pushed_past_an_end_keeps_its_length() {
        let whole = span(10.0, 100.0);
        assert_eq!(fitted(span(95.0, 115.0), whole), span(80.0, 100.0));
        assert_eq!(fitted(span(0.0, 20.0), whole), span(10.0, 30.0));
        assert_eq!(fitted(span(0.0, 500.0), whole), whole);
        assert_eq!(fitted(span(50.0, 50.0), whole), span(50.0, 50.001));
    }

    #[test]
    fn zooming_holds_the_anchor_still() {
        assert_eq!(scaled(span(0.0, 100.0), 20.0.into(), 0.5), span(10.0, 60.0));
    }

    #[test]
    fn an_instant_is_shown_with_its_surroundings() {
        assert_eq!(around(span(50.0, 50.0), span(0.0, 100.0)), span(48.0, 52.0));
        assert_eq!(around(span(50.0, 100.0), span(0.0, 100.0)), span(45.0, 100.0));
    }
}
