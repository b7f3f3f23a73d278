//! Folds the built site into one HTML file that works from disk.
//!
//! Scripts and stylesheets go inline, and the Content-Security-Policy allows them by their hashes.
//! A file that only the code fetches becomes a `<link data-file="NAME" href="data:...">`, where the
//! page looks before it fetches `NAME`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex_lite::Regex;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::site::SINGLE_FILE;

const STYLESHEET: &str = r#"<link rel="stylesheet" href="(?<file>[^"]+)"[^>]*>"#;
const SCRIPT: &str = r#"<script src="(?<file>[^"]+)"[^>]*></script>"#;

/// The site's files, by their address relative to the page.
type Files = BTreeMap<String, Vec<u8>>;

pub fn bundle(site: &Path) -> Result<String> {
    let mut files = Files::new();
    for entry in WalkDir::new(site) {
        let entry = entry?;
        let name = entry.path().strip_prefix(site)?.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_file() && name != SINGLE_FILE {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    fold(files)
}

fn fold(mut files: Files) -> Result<String> {
    let mut page = take_text(&mut files, "index.html")?;
    let styles = inline(&mut page, &mut files, "style", STYLESHEET)?;
    let scripts = inline(&mut page, &mut files, "script", SCRIPT)?;
    let mut links = String::new();
    for (name, bytes) in &files {
        let href = format!(r#"href="{}""#, data_url(name, bytes));
        let mentions = [format!(r#"href="{name}""#), format!(r#"href="./{name}""#)];
        match mentions.iter().find(|mention| page.contains(*mention)) {
            Some(mention) => page = page.replace(mention, &href),
            None => links += &format!("\n<link data-file=\"{name}\" {href}>"),
        }
    }

    let policy = Regex::new(r#"http-equiv="Content-Security-Policy"\s+content="([^"]+)"[^>]*>"#)?;
    let found = policy.captures(&page).context("index.html has no Content-Security-Policy")?;
    let tag = found[0].replace(&found[1], &policy_from_disk(&found[1], &scripts, &styles));
    Ok(page.replacen(&found[0], &(tag + &links), 1))
}

fn take_text(files: &mut Files, address: &str) -> Result<String> {
    let name = address.trim_start_matches("./");
    let bytes = files.remove(name).with_context(|| format!("the site has no {name}"))?;
    // Browsers hash an inline element after they have normalised its line ends.
    Ok(String::from_utf8(bytes)?.replace("\r\n", "\n"))
}

/// Puts each file that `reference` names into an `element`, and returns their hashes as sources.
fn inline(page: &mut String, files: &mut Files, element: &str, reference: &str) -> Result<String> {
    let mut hashes = Vec::new();
    for found in Regex::new(reference)?.captures_iter(&page.clone()) {
        let text = take_text(files, &found["file"])?;
        let end = format!("</{element}");
        ensure!(!text.contains(&end), "{} cannot go inline, since it holds {end}", &found["file"]);
        hashes.push(format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&text))));
        *page = page.replacen(&found[0], &format!("<{element}>{text}{end}>"), 1);
    }
    ensure!(!hashes.is_empty(), "index.html loads no {element} in the form expected");
    Ok(hashes.join(" "))
}

/// A file on disk has no origin worth trusting, so `'self'` gives way to what is in the file.
fn policy_from_disk(policy: &str, scripts: &str, styles: &str) -> String {
    let directives = policy.split(';').map(str::trim).map(|directive| {
        let sources = match directive.split_whitespace().next() {
            Some("script-src") => scripts,
            Some("style-src") => styles,
            _ => "data:",
        };
        directive.replace("'self'", sources)
    });
    directives.collect::<Vec<_>>().join("; ")
}

fn data_url(name: &str, bytes: &[u8]) -> String {
    let media_type = match name.rsplit_once('.') {
        Some((_, "wasm")) => "application/wasm",
        Some((_, "svg")) => "image/svg+xml",
        _ => "application/octet-stream",
    };
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = r#"<meta http-equiv="Content-Security-Policy" content="script-src 'self' blob:; style-src 'self'; connect-src 'self'">
<link rel="stylesheet" href="./a.css"/>
<link rel="icon" href="i.svg">
<script src="./a.js"></script>"#;

    fn site(script: &str) -> Files {
        let files = [
            ("index.html", PAGE),
            ("a.css", ""),
            ("i.svg", "abc"),
            ("a.js", script),
            ("x/b.wasm", "\0asm"),
        ];
        files.map(|(name, text)| (name.to_owned(), text.into())).into()
    }

    #[test]
    fn everything_moves_into_the_page_and_the_policy_allows_only_that() {
        assert_eq!(
            fold(site("abc")).unwrap(),
            "<meta http-equiv=\"Content-Security-Policy\" content=\"\
             script-src 'sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=' blob:; \
             style-src 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='; connect-src data:\">\n\
             <link data-file=\"x/b.wasm\" href=\"data:application/wasm;base64,AGFzbQ==\">\n\
             <style></style>\n<link rel=\"icon\" href=\"data:image/svg+xml;base64,YWJj\">\n\
             <script>abc</script>"
        );
    }

    #[test]
    fn line_ends_do_not_change_the_result() {
        assert_eq!(fold(site("a\r\nb")).unwrap(), fold(site("a\nb")).unwrap());
    }

    #[test]
    fn a_script_that_would_end_its_own_element_is_refused() {
        let error = fold(site("'</script>'")).unwrap_err().to_string();
        assert_eq!(error, "./a.js cannot go inline, since it holds </script");
    }
}
