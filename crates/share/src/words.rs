//! Text from the input, made safe to print.

use pausetrail_model::is_bidi_control;

/// `text` on one line, with every character that a terminal would obey made visible.
pub fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if is_control(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// Control characters, line separators, and the marks that reverse the direction of text.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || is_bidi_control(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_is_printable() {
        assert_eq!(printable("a\x1b[2J\u{9b}\x07\u{202e}é\r\nb"), "a�[2J���é  b");
    }
}
