//! The frames of a crash report, such as `C  [libzip.so+0x45be]  fill_window+0x17e`.

use pausetrail_model::{CodeKind, CrashFrame};

use crate::cursor::{self, Cursor};

/// The frame that a line of the header ends with, whatever precedes its `#`.
pub(super) fn within(text: &[u8]) -> Option<CrashFrame> {
    let mut parts = text.split(|&byte| byte == b'#').take(2);
    parts.find_map(|part| read(part.trim_ascii()))
}

pub(super) fn read(text: &[u8]) -> Option<CrashFrame> {
    let mut text = Cursor::new(text);
    let code = match text.word() {
        b"C" => CodeKind::Native,
        b"V" => CodeKind::Jvm,
        b"J" | b"A" => CodeKind::Compiled,
        b"j" => CodeKind::Interpreted,
        b"v" => CodeKind::Stub,
        _ => return None,
    };
    text.skip_spaces();
    let (library, symbol) = match code {
        CodeKind::Native | CodeKind::Jvm if text.starts_with("0x") => (None, None),
        CodeKind::Native | CodeKind::Jvm => {
            let library = text.expect("[")?.until("+0x")?;
            let symbol = text.skip_past("]")?.skip_spaces().take_while(|it| !b"(+".contains(&it));
            (Some(library), Some(symbol.trim_ascii()))
        }
        CodeKind::Stub => (None, Some(text.expect("~")?.word())),
        // A compile id and the compiler may precede the method.
        CodeKind::Compiled | CodeKind::Interpreted => {
            (None, text.until("(")?.rsplit(|&byte| byte == b' ').next())
        }
    };
    let name = |text: Option<&[u8]>| text.filter(|it| !it.is_empty()).map(cursor::name);
    Some(CrashFrame { code, library: name(library), symbol: name(symbol) })
}
