//! Fills the corpus of each fuzz target from the files named on the command line.

use std::path::Path;
use std::{env, fs, io};

use pausetrail_share::link;

/// The start of a log has every kind of line, and short inputs are mutated faster.
const LONGEST_LOG: usize = 8 << 10;

fn main() -> io::Result<()> {
    for (index, path) in env::args_os().skip(1).enumerate() {
        let input = fs::read(path)?;
        if input.starts_with(pausetrail_jfr::MAGIC) {
            save("recording", index, &input)?;
        } else {
            save("log", index, &input[..input.len().min(LONGEST_LOG)])?;
        }
        let link = pausetrail_fuzz::report(&input)
            .and_then(|report| link::encode(&report, "", link::Options::default()).ok());
        if let Some(payload) = link.and_then(|link| pausetrail_fuzz::payload_of(&link.url)) {
            save("link", index, &payload)?;
        }
    }
    Ok(())
}

fn save(target: &str, index: usize, input: &[u8]) -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("seed-{index}")), input)
}
