//! The text of a link: `#pt<version>.<length>.<data>`, where the data ends in its checksum.
//!
//! The data is letters and digits alone, so no chat tool takes part of it for formatting or
//! punctuation, and no mail filter has anything in it to escape.

use percent_encoding::percent_decode_str;

use super::{Error, FULLER_LENGTH, VERSION};

const MARK: &str = "pt";
const ALPHABET: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Longer text is a log, and is not searched.
const MAX_SEARCHED_BYTES: usize = 4 * FULLER_LENGTH;

/// What stands before the mark: `#`, or what Proofpoint's rewriting makes of it.
const OPENERS: [&str; 3] = ["#", "*", "-23"];

/// The part of a link after `#`, if it is no longer than `room`.
pub fn seal(mut payload: Vec<u8>, room: usize) -> Option<String> {
    // Spelling takes quadratic time, so what is plainly too long is not spelled.
    if payload.len() > room {
        return None;
    }
    payload.extend(crc32fast::hash(&payload).to_le_bytes());
    let data = base_x::encode(ALPHABET, &payload);
    let fragment = format!("{MARK}{VERSION}.{}.{data}", data.len());
    (fragment.len() <= room).then_some(fragment)
}

/// The version and payload of a fragment that [`find`] returned.
pub fn unseal(fragment: &str) -> Result<(usize, Vec<u8>), Error> {
    let frame = Frame::parse(fragment).ok_or(Error::NotALink)?;
    match frame.version {
        1..=VERSION => {}
        0 => return Err(Error::Altered),
        _ => return Err(Error::TooNew),
    }
    let length = frame.length.ok_or(Error::CutShort)?;
    if length > FULLER_LENGTH {
        return Err(Error::TooLarge);
    }
    if frame.data.len() < length {
        return Err(Error::CutShort);
    }
    let bytes = base_x::decode(ALPHABET, frame.data).map_err(|_| Error::Altered)?;
    match bytes.split_last_chunk() {
        Some((payload, sum)) if crc32fast::hash(payload).to_le_bytes() == *sum => {
            Ok((frame.version, payload.to_vec()))
        }
        _ => Err(Error::Altered),
    }
}

/// The first link's fragment in `text`, whole or not, with wrapping and escapes undone.
pub fn find(text: &str) -> Option<String> {
    if text.len() > MAX_SEARCHED_BYTES {
        return None;
    }
    let text = unwrapped(text);
    let opens = |at: usize| at == 0 || OPENERS.iter().any(|opener| text[..at].ends_with(opener));
    let fragments = text.match_indices(MARK).filter(|&(at, _)| opens(at));
    let frames: Vec<Frame> = fragments.filter_map(|(at, _)| Frame::parse(&text[at..])).collect();
    // A chat tool may show a shortened form of the link ahead of the real one.
    let frame = frames.iter().find(|frame| frame.is_whole()).or(frames.first())?;
    Some(frame.text.to_owned())
}

/// Drops line breaks with the quote marks around them, and each filter's layer of escapes.
fn unwrapped(text: &str) -> String {
    let is_margin = |c: char| c.is_whitespace() || matches!(c, '>' | '|' | '=' | '\u{feff}');
    let mut joined: String = text.lines().map(|line| line.trim_matches(is_margin)).collect();
    for _ in 0..3 {
        joined = percent_decode_str(&joined).decode_utf8_lossy().into_owned();
    }
    // Spaces that a flattened wrap left, and the invisible breaks that pages put in long words.
    joined.retain(|c| !c.is_whitespace() && !matches!(c, '\u{200b}' | '\u{ad}'));
    joined
}

struct Frame<'a> {
    text: &'a str,
    version: usize,
    /// `None` when the link ends before its data begins.
    length: Option<usize>,
    data: &'a str,
}

impl<'a> Frame<'a> {
    /// The frame at the start of `text`.
    fn parse(text: &'a str) -> Option<Self> {
        let (version, rest) = number_and_dot(text.strip_prefix(MARK)?)?;
        let (length, rest) = match number_and_dot(rest) {
            Some((length, rest)) => (Some(length), rest),
            None if rest.bytes().all(|byte| byte.is_ascii_digit()) => (None, ""),
            None => return None,
        };
        let present = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (data, after) = rest.split_at(present.min(length.unwrap_or(0)));
        Some(Self { text: &text[..text.len() - after.len()], version, length, data })
    }

    fn is_whole(&self) -> bool {
        self.length == Some(self.data.len())
    }
}

fn number_and_dot(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest.strip_prefix('.')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payload() -> Vec<u8> {
        (0..=200).collect()
    }

    fn fragment() -> String {
        seal(payload(), 2_000).unwrap()
    }

    fn open(text: &str) -> Result<Vec<u8>, Error> {
        Ok(unseal(&find(text).ok_or(Error::NotALink)?)?.1)
    }

    #[test]
    fn a_link_is_found_however_mail_and_chat_dress_it() {
        let fragment = fragment();
        let url = format!("https://gc.example.com/#{fragment}");
        let lines: Vec<&str> = url.as_bytes().chunks(13).flat_map(str::from_utf8).collect();
        let escaped = fragment.replace('.', "%2E");
        for text in [
            fragment.clone(),
            format!("It is the heap, 100% sure: {url} and more words."),
            format!("[the report]({url})."),
            format!("<{url}|https://gc.example.com/#pt1.275.0Ab…>"),
            format!("gc.example.com/#{}… <{url}>", &fragment[..20]),
            lines.join("\r\n> > "),
            lines.join("=\r\n"),
            lines.join(" "),
            lines.join("\u{200b}"),
            format!("https://filter.example/?url=https%3A%2F%2Fgc%2F%23{escaped}&data=05"),
            format!("https://filter.example/?url=https%253A%252F%252Fgc%252F%2523{fragment}%26x"),
            format!("https://filter.example/v2/url?u=https-3A__gc_-23{fragment}&d=Dw"),
            format!("https://filter.example/v3/__https://gc/*{fragment}__;Iw!!x$"),
        ] {
            assert_eq!(open(&text), Ok(payload()), "{text}");
        }
    }

    #[test]
    fn a_link_cut_anywhere_says_so() {
        let url = format!("#{}", fragment());
        for end in "#pt1.".len()..url.len() {
            assert_eq!(open(&url[..end]), Err(Error::CutShort), "{}", &url[..end]);
        }
    }

    #[test]
    fn any_changed_character_of_the_data_is_noticed() {
        let fragment = fragment();
        for at in fragment.rfind('.').unwrap() + 1..fragment.len() {
            let mut altered = fragment.clone();
            altered.replace_range(at..=at, if &fragment[at..=at] == "x" { "y" } else { "x" });
            assert_eq!(open(&altered), Err(Error::Altered));
        }
    }

    #[test]
    fn a_later_version_and_an_endless_length_are_named() {
        assert_eq!(open(&fragment().replace("pt2.", "pt3.")), Err(Error::TooNew));
        assert_eq!(open("#pt1.99999999.abc"), Err(Error::TooLarge));
    }

    #[test]
    fn a_log_is_not_a_link() {
        for text in ["attempt1.20.failed", "see #pt1.intro", "#pts", "[0.123s] GC(1) 2023pt1.5.x"] {
            assert_eq!(find(text), None, "{text}");
        }
    }
}
