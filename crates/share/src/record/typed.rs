//! An edited field as Markdown.
//!
//! What the user typed is their own Markdown, so its links, lists and code are kept. Words that
//! came from the draft may come from a log, and stay text. Nothing becomes a tag or an image.

use std::collections::BTreeSet;

use crate::render::markdown::escape;
use crate::words::printable;

pub(super) fn markdown(edit: &str, draft: &str) -> String {
    let drafted: BTreeSet<&str> = draft.split_whitespace().collect();
    let mut lines: Vec<String> = Vec::new();
    let (mut fence, mut follows_prose) = (None, false);
    for line in edit.trim_end().lines() {
        let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let ticks = line.trim_start().bytes().take_while(|&byte| byte == b'`').count();
        let after_ticks = &line.trim_start()[ticks..];
        let was_fenced = fence.is_some();
        fence = match fence {
            None if ticks >= 3 && !after_ticks.contains('`') => Some(ticks),
            Some(open) if ticks >= open && after_ticks.trim().is_empty() => None,
            unchanged => unchanged,
        };
        let is_prose = !was_fenced && fence.is_none() && !line.trim().is_empty();
        // Markdown would run two lines together.
        if let Some(last) =
            lines.last_mut().filter(|_| follows_prose && is_prose && !is_item(&line))
        {
            last.push_str("  ");
        }
        follows_prose = is_prose;
        lines.push(match (is_prose, was_fenced == fence.is_some()) {
            (true, _) => prose(line.trim_end(), &drafted),
            (_, true) => line,
            // A fence inside a list would end with the list, and let out what follows.
            (_, false) => line.trim_start().to_owned(),
        });
    }
    lines.extend(fence.map(|ticks| "`".repeat(ticks)));
    lines.into_iter().map(|line| line + "\n").collect()
}

fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", "|"].iter().any(|mark| line.starts_with(mark))
        || (after_number.len() < line.len() && after_number.starts_with(". "))
}

fn prose(line: &str, drafted: &BTreeSet<&str>) -> String {
    let word = |word: &str| match word {
        _ if drafted.contains(word) => escape(word),
        _ => word.replace('<', "&lt;").replace("![", "!\\[").replace('`', "\\`"),
    };
    let text = |text: &str| text.split(' ').map(word).collect::<Vec<_>>().join(" ");
    let has_code = line.matches('`').count().is_multiple_of(2)
        && !line.contains("``")
        && !line.contains("\\`");
    if !has_code {
        return text(&line.replace("\\`", "`"));
    }
    let parts = line.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { text(part) } else { format!("`{part}`") }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lists_and_code_are_kept_as_typed() {
        let typed = "See https://wiki.example/a_b?x=1&y=2#gc and [this](https://x.example/~me)\n\n\
                     1. Run `jcmd <pid> GC.heap_info`\n   - then wait\n\n```sh\n\tgrep '<a>' *.log\n```\n";
        assert_eq!(markdown(typed, ""), typed);
    }

    #[test]
    fn lines_stay_apart_and_a_fence_is_closed() {
        assert_eq!(
            markdown("Why: load\nReview at: 9\n```\nx", ""),
            "Why: load  \nReview at: 9\n```\nx\n```\n"
        );
    }

    #[test]
    fn words_of_the_draft_stay_text_and_nothing_is_a_tag() {
        let edited = markdown(
            "Thread [a](//x) @all, I think <img src=x> ![i](//x)",
            "Thread [a](//x) @all, died",
        );
        assert_eq!(edited, "Thread \\[a\\](//x) @&#8288;all, I think &lt;img src=x> !\\[i](//x)\n");
    }
}
