//! `39,295 ms` is 39 ms in a locale with decimal commas, and 39 s to someone who made it readable.

use pausetrail_model::Nanos;

use crate::cursor::{Cursor, MILLISECOND};
use crate::format::unified::Message;
use crate::record::Sink;

/// The length of a pause whose comma separates thousands. `None` leaves it a decimal comma.
#[inline]
pub(super) fn thousands(
    mut text: Cursor<'_>,
    message: &Message<'_>,
    sink: &mut dyn Sink,
) -> Option<Nanos> {
    let thousands: u16 = text.skip_spaces().int().filter(|&it| it > 0 && text.eat(","))?;
    let digits = text.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
    let has_point = text.rest().get(digits) == Some(&b'.');
    let rest = text.time_in(MILLISECOND).filter(|_| digits == 3)?;
    // The JVM puts no space before the unit.
    let is_retyped = text.eat(" ");
    text.expect("ms")?;
    let grouped = Nanos::from_secs(thousands.into()) + rest;
    match message.decorators.decimal_mark() {
        _ if has_point => Some(grouped),
        Some(b'.') if is_retyped => Some(grouped),
        None if is_retyped => {
            let line = message.place.line_number();
            sink.problem(format!(
                "The comma in the pause on line {line} is ambiguous. It was read as a decimal \
                 mark, as a JVM writes it. If the pause took {grouped}, remove the comma."
            ));
            None
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{pause_micros, read};

    #[test]
    fn a_comma_is_settled_by_the_line_or_called_ambiguous() {
        for (uptime, length, micros, problems) in [
            ("[90,100s]", "39,295ms", 39_295, 0),
            ("[90,100s]", "39,295 ms", 39_295, 0),
            ("", "39,295ms", 39_295, 0),
            ("[90.100s]", "39,295 ms", 39_295_000, 0),
            ("", "39,295.5ms", 39_295_500, 0),
            ("", "39,295 ms", 39_295, 1),
        ] {
            let line = format!("{uptime}GC(7) Pause Full (System.gc()) 9M->8M(9M) {length}");
            let evidence = read(&line).unwrap();
            assert_eq!(pause_micros(&evidence.runs[0]), [micros], "{line}");
            assert_eq!(evidence.problems.len(), problems, "{line}");
        }
    }
}
