//! What is read from each sample log, and the changes of shape that must not alter it.

use std::fmt::Write;
use std::io::Cursor;
use std::path::Path;

use pausetrail_model::{CycleOutcome, Evidence, Nanos, PauseKind};
use pausetrail_read::Reader;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const LOGS: [&str; 7] = [
    "11-cms-concurrent-mode-failure.log",
    "17-g1-decorators-none.log",
    "17-g1-oom-ladder.log",
    "17-parallel-oom-ladder.log",
    "25-shengen-degenerated.log",
    "25-zgen-healthy.log",
    "8-g1-oom-ladder.log",
];

const PREFIXES: [&str; 8] = [
    "    12\t",
    "10.0.0.12: ",
    "[pod/cart-m4tzp/app] ",
    "\x1b[36mquery-1  | \x1b[0m",
    "Mar 11 09:14:09 app-3 java[2211]: ",
    "INFO   | jvm 1    | ",
    "gc.log:12:",
    "> ",
];

fn sample(name: &str) -> String {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples");
    std::fs::read_to_string(samples.join(name)).unwrap()
}

fn read(files: &[impl AsRef<[u8]>]) -> Evidence {
    let mut reader = Reader::new();
    for (number, file) in files.iter().enumerate() {
        reader.read(&format!("gc.log.{number}"), Cursor::new(file.as_ref()));
    }
    reader.finish().unwrap()
}

fn digest(evidence: &Evidence) -> String {
    let mut text = String::new();
    for run in &evidence.runs {
        writeln!(text, "{:?} on {:?}, {} gaps", run.jvm.collector, run.clock.axis, run.gaps.len())
            .unwrap();
        for kind in PauseKind::ALL {
            let pauses = run.pauses.iter().filter(|pause| pause.kind == kind);
            let (count, total) =
                (pauses.clone().count(), pauses.map(|it| it.duration).sum::<Nanos>());
            if count > 0 {
                writeln!(text, "  {}: {count}, {} ms", kind.label(), total.millis()).unwrap();
            }
        }
        writeln!(text, "  safepoints: {}, stalls: {}", run.safepoints.len(), run.stalls.len())
            .unwrap();
    }
    text
}

/// The log cut into two at the start of a line, and the lines that `overlap` repeats.
fn cut(log: &str, at: f64, overlap: usize) -> [String; 2] {
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let at = (lines.len() as f64 * at) as usize;
    [lines[..(at + overlap).min(lines.len())].concat(), lines[at..].concat()]
}

fn application_output(lines: usize) -> String {
    (0..lines).map(|bean| format!("09:14:09.123 INFO main started bean {bean}\n")).collect()
}

/// The log as a mail program wraps and quotes it.
fn mailed(log: &str, width: usize) -> String {
    let mut mail = String::new();
    for line in log.lines() {
        let mut column = width;
        for word in line.split_whitespace() {
            if column + 1 + word.len() > width {
                mail.push_str("\n>");
                column = 1;
            }
            write!(mail, " {word}").unwrap();
            column += 1 + word.len();
        }
    }
    mail
}

#[test]
fn samples_are_read_in_full() {
    let mut text = String::new();
    for name in LOGS {
        let evidence = read(&[sample(name)]);
        assert_eq!(evidence.unknown_lines, [], "{name}");
        let run = &evidence.runs[0];
        let completed =
            run.cycles.iter().filter(|it| it.outcome == CycleOutcome::Completed).count();
        write!(text, "{name}: {}, {}", run.jvm.jdk, digest(&evidence)).unwrap();
        writeln!(text, "  cycles: {}, completed: {completed}", run.cycles.len()).unwrap();
    }
    insta::assert_snapshot!(text);
}

#[test]
fn two_pods_with_the_same_numbers_stay_apart() {
    let log = sample(LOGS[2]);
    let both: String =
        log.lines().map(|line| format!("[pod/a] {line}\n[pod/b] {line}\n")).collect();
    assert_eq!(digest(&read(&[both])), digest(&read(&[log])).repeat(2));
}

#[test]
fn newest_first_lines_give_the_same_pauses_and_keep_their_numbers() {
    for name in LOGS {
        let log = sample(name);
        let reversed: String = log.lines().rev().map(|line| format!("{line}\n")).collect();
        let (ours, clean) = (read(&[reversed]), read(&[&log]));
        assert_eq!(digest(&ours), digest(&clean), "{name}");
        let (ours, clean) = (&ours.runs[0].pauses[0], &clean.runs[0].pauses[0]);
        assert_eq!((ours.heap, ours.phases()), (clean.heap, clean.phases()), "{name}");
        let lines = ours.place.line.unwrap().get() + clean.place.line.unwrap().get();
        assert_eq!(lines as usize, log.lines().count() + 1, "{name}");
    }
}

#[test]
fn a_pause_that_cannot_be_read_is_listed() {
    let evidence = read(&[
        "[1.0s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(20M) 1.5ms\n\
        [2.0s][info][gc] GC(2) Pause Sideways 9M->2M(20M) 1.5ms\n\
        [3.0s][info][gc] GC(3) Pause Full (System.gc()) 9M->2M(20M) 12m",
    ]);
    assert_eq!((evidence.runs[0].pauses.len(), evidence.unknown_lines.len()), (1, 2));
}

#[test]
fn missing_ids_are_a_gap_and_falling_ids_a_restart() {
    let line = |(secs, id): (u32, u32)| {
        format!("[{secs}.0s] GC({id}) Pause Full (System.gc()) 9M->2M(20M) 1.{secs}ms\n")
    };
    let evidence = read(&[[(10, 7), (20, 8), (90, 40), (1, 0), (2, 1)].map(line).concat()]);
    let runs: Vec<_> =
        evidence.runs.iter().map(|it| (it.restart, it.pauses.len(), it.gaps.len())).collect();
    assert_eq!(runs, [(0, 3, 1), (1, 2, 0)]);
}

#[test]
fn an_initial_mark_that_was_overtaken_is_no_restart() {
    let young = "Young (Allocation Failure)";
    let lines =
        [(10, 4, young), (11, 5, young), (12, 7, young), (13, 6, "Initial Mark"), (14, 8, young)]
            .map(|(secs, id, kind)| {
                format!("[{secs}.0s] GC({id}) Pause {kind} 9M->2M(20M) 1.0ms\n")
            });
    let evidence =
        read(&[format!("[0.1s][info][gc] Using Concurrent Mark Sweep\n{}", lines.concat())]);
    let runs: Vec<_> = evidence.runs.iter().map(|it| it.pauses.len()).collect();
    assert_eq!(runs, [5]);
}

#[test]
fn an_error_that_fits_two_jvms_waits_for_the_user() {
    let mut reader = Reader::new();
    reader.read("a.log", Cursor::new(sample(LOGS[2])));
    reader.read("b.log", Cursor::new(sample(LOGS[3])));
    reader.read("trace", Cursor::new("java.lang.OutOfMemoryError: Java heap space"));
    assert_eq!(reader.clone().finish().unwrap().ambiguities.len(), 1);
    reader.attach("trace", "b.log");
    let ooms: Vec<_> = reader.finish().unwrap().runs.iter().map(|run| run.ooms.len()).collect();
    assert_eq!(ooms, [0, 1]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunk_size_changes_nothing(name in select(&LOGS), size in 1..5_000usize) {
        // The scanner holds back the first 2 MiB whole.
        let log = format!("{:999}\n", "").repeat(2_096) + &sample(name);
        let mut reader = Reader::new();
        let mut feed = reader.text("gc.log.0");
        log.as_bytes().chunks(size).for_each(|chunk| feed.feed(chunk));
        feed.finish();
        prop_assert!(reader.finish().unwrap() == read(&[log]));
    }

    #[test]
    fn line_ends_and_encoding_change_nothing(name in select(&LOGS), end in select(&["\r\n", "\r"]), utf16: bool) {
        let log = sample(name);
        let saved = format!("\u{feff}{}", log.replace('\n', end));
        let bytes = if utf16 { saved.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { saved.into_bytes() };
        prop_assert!(read(&[bytes]).runs == read(&[log]).runs);
    }

    #[test]
    fn a_prefix_changes_nothing(name in select(&LOGS), prefix in select(&PREFIXES)) {
        let log = sample(name);
        let shipped: String = log.lines().map(|line| format!("{prefix}{line}\n")).collect();
        prop_assert_eq!(digest(&read(&[shipped])), digest(&read(&[log])));
    }

    #[test]
    fn terminal_wrapping_changes_nothing(name in select(&LOGS), width in select(&[72, 80, 100]), above in select(&[0, 900])) {
        let log = application_output(above) + &sample(name);
        let rows = log.lines().flat_map(|line| line.as_bytes().chunks(width));
        let wrapped = rows.collect::<Vec<_>>().join(&b'\n');
        prop_assert_eq!(digest(&read(&[wrapped])), digest(&read(&[log])));
    }

    #[test]
    fn wrapping_inside_the_decorators_of_a_shipped_line_changes_nothing(name in select(&LOGS)) {
        let log = sample(name);
        let shipped: Vec<_> = log.lines().map(|line| format!("{}{line}", PREFIXES[4])).collect();
        let rows = shipped.iter().flat_map(|line| line.as_bytes().chunks(80));
        let wrapped = rows.collect::<Vec<_>>().join(&b'\n');
        prop_assert_eq!(digest(&read(&[wrapped])), digest(&read(&[log])));
    }

    #[test]
    fn wrapping_at_words_changes_nothing(name in select(&LOGS), width in 72..100usize, above in select(&[0, 900])) {
        let log = application_output(above) + &sample(name);
        prop_assert_eq!(digest(&read(&[mailed(&log, width)])), digest(&read(&[log])));
    }

    #[test]
    fn flattening_changes_nothing(name in select(&LOGS), joint in select(&[" ", "\\n"])) {
        let log = sample(name);
        let flat = format!("Here is the log: {} Any ideas?", log.replace('\n', joint));
        prop_assert_eq!(digest(&read(&[flat])), digest(&read(&[log])));
    }

    #[test]
    fn a_spelling_of_the_arrow_changes_nothing(
        name in select(&LOGS[..4]),
        arrow in select(&["-&gt;", "-\\u003e", "-\\>", "→", " -> "]),
    ) {
        let log = sample(name).replace("->", "\0");
        let respelled = log.replace("M\0", &format!("M{arrow}")).replace('\0', "->");
        prop_assert_eq!(digest(&read(&[respelled])), digest(&read(&[sample(name)])));
    }

    #[test]
    fn a_cut_inside_a_line_starts_no_other_jvm(name in select(&LOGS[2..4]), column in 0..70usize) {
        let log = sample(name);
        let end = log.find("Pause Young").unwrap();
        let end = end + 1 + log[end + 1..].find("Pause Young").unwrap();
        let whole_line = &log[log[..end].rfind('\n').unwrap() + 1..];
        let (cut, whole) = (read(&[&whole_line[column..]]), read(&[whole_line]));
        prop_assert_eq!(cut.runs.len(), 1);
        prop_assert!(whole.runs[0].pauses.len() - cut.runs[0].pauses.len() <= 1);
    }

    #[test]
    fn file_order_and_overlap_change_nothing(name in select(&LOGS), at in 0.2..0.7, overlap in 60..200usize, order in 0..3) {
        let log = sample(name);
        let [older, newer] = cut(&log, at, overlap);
        let files = match order {
            0 => vec![older, newer],
            1 => vec![newer, older],
            _ => vec![older + &newer],
        };
        prop_assert_eq!(digest(&read(&files)), digest(&read(&[log])));
    }

    #[test]
    fn damage_never_panics_and_every_line_is_counted(
        name in select(&LOGS),
        edits in prop::collection::vec((0.0..1.0, select(&["", "99999999999999999999", "4294967295", "0", "[", "]", "(", " "])), 300),
    ) {
        let mut log = sample(name);
        for (at, text) in edits {
            let at = (log.len() as f64 * at) as usize;
            log.replace_range(at..=at, text);
        }
        let lines = read(&[&log]).sources[0].lines;
        prop_assert_eq!(lines.understood + lines.foreign + lines.unknown, log.lines().count() as u64);
    }
}
