//! However the lines of a log with an incident are dropped, cut, repeated, reordered or mixed with
//! others, it is never called healthy while the incident or the damage can still be seen.

use std::io::Cursor;
use std::path::Path;

use pausetrail_analyze::analyze;
use pausetrail_read::Reader;
use pausetrail_report::{Question, Status};

const SEEDS: u64 = 30;

/// Each log, and the words of the lines that show its incident. In the two Serial logs, one pause
/// was made 9 s longer by hand.
const INCIDENTS: [(&str, &[&str]); 8] = [
    ("17-parallel-promotion-failed", &["Promotion failed", "Pause Full"]),
    ("17-serial-stretched-pause", &[" 9000."]),
    ("21-parallel-counted-loop", &["Reaching safepoint"]),
    ("8-cms-concurrent-mode-failure", &["(concurrent mode failure)"]),
    ("8-g1-evacuation-failure", &["to-space exhausted", "Full GC"]),
    ("8-parallel-leak", &["Full GC"]),
    ("8-parallel-promotion-failed", &[") --", "Full GC"]),
    ("8-serial-stretched-pause", &[", 9.0"]),
];

fn sample(name: &str) -> Vec<String> {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples");
    let text = std::fs::read_to_string(samples.join(format!("{name}.log"))).unwrap();
    text.lines().map(str::to_owned).collect()
}

fn status(lines: &[String]) -> Option<Status> {
    let mut reader = Reader::new();
    reader.read("gc.log", Cursor::new(lines.join("\n")));
    Some(analyze(&reader.finish().ok()?, &Question::default()).verdict.status)
}

/// SplitMix64, so that a seed gives the same damage everywhere.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit.max(1) as u64) as usize
    }

    fn stretch(&mut self, length: usize) -> std::ops::Range<usize> {
        let start = self.below(length);
        start..start + 1 + self.below(length - start)
    }
}

/// Loses text. A line that is dropped is left empty, so that the others keep their indexes.
fn lose(lines: &mut [String], signs: &[&str], dice: &mut Dice) -> &'static str {
    let shows = |line: &str| signs.iter().any(|sign| line.contains(sign));
    match dice.below(6) {
        0 => "nothing lost",
        1 => {
            let stretch = dice.stretch(lines.len());
            lines[stretch].iter_mut().for_each(String::clear);
            "a stretch dropped"
        }
        2 => {
            lines.iter_mut().filter(|_| dice.below(10) == 0).for_each(String::clear);
            "a tenth dropped"
        }
        3 => {
            lines.iter_mut().filter(|line| shows(line)).for_each(String::clear);
            "the incident dropped"
        }
        4 => {
            for line in lines.iter_mut().filter(|line| shows(line)) {
                line.truncate(dice.below(line.len()));
            }
            "the incident torn"
        }
        _ => {
            let last = dice.below(lines.len());
            lines[last + 1..].iter_mut().for_each(String::clear);
            let length = dice.below(lines[last].len());
            lines[last].truncate(length);
            "cut short"
        }
    }
}

/// Loses nothing but order.
fn jumble(lines: &mut Vec<String>, dice: &mut Dice) -> &'static str {
    match dice.below(11) {
        0 => {
            *lines = lines.iter().flat_map(|line| [line.clone(), line.clone()]).collect();
            "each line twice"
        }
        1 => {
            let stretch = dice.stretch(lines.len());
            lines.splice(stretch.end..stretch.end, lines[stretch.clone()].to_vec());
            "a stretch twice"
        }
        2 => {
            lines.reverse();
            "reversed"
        }
        3 => {
            lines.sort();
            "sorted"
        }
        4 => {
            (1..lines.len()).for_each(|at| lines.swap(at, dice.below(at + 1)));
            "shuffled"
        }
        5 => {
            let at = dice.below(lines.len());
            lines.rotate_left(at);
            "halves swapped"
        }
        6 => {
            *lines = lines.chunks(2 + dice.below(30)).rev().flatten().cloned().collect();
            "batches newest first"
        }
        7 => {
            mix(lines, sample(["21-g1-healthy", "8-cms-healthy"][dice.below(2)]), dice);
            "mixed with a healthy JVM"
        }
        8 => {
            let output = (0..300).map(|order| format!("09:14:09.123 INFO order {order} accepted"));
            mix(lines, output.collect(), dice);
            "amid an application's output"
        }
        _ => "in order",
    }
}

/// Interleaves two texts, each in its own order.
fn mix(lines: &mut Vec<String>, others: Vec<String>, dice: &mut Dice) {
    let (mut ours, mut theirs) = (std::mem::take(lines).into_iter(), others.into_iter());
    while ours.len() + theirs.len() > 0 {
        let is_ours = dice.below(ours.len() + theirs.len()) < ours.len();
        lines.extend(if is_ours { ours.next() } else { theirs.next() });
    }
}

/// Whether a person could still see the incident, or that something is missing.
fn has_trace(whole: &[String], left: &[String], signs: &[&str]) -> bool {
    let shows = |line: &String| signs.iter().any(|sign| line.contains(sign));
    let is_kept = |at: &usize| whole[*at] == left[*at];
    let of_incident: Vec<usize> = (0..whole.len()).filter(|&at| shows(&whole[at])).collect();
    // A collection with an id that is lost between two others leaves a hole in the ids.
    let is_summary = |line: &str| line.contains(") Pause ") && line.ends_with("ms");
    let summaries: Vec<usize> = (0..whole.len()).filter(|&at| is_summary(&whole[at])).collect();
    let mut kept_or_lost: Vec<bool> = summaries.iter().map(is_kept).collect();
    kept_or_lost.dedup();
    of_incident.iter().all(is_kept)
        || (!is_kept(&of_incident[0]) && shows(&left[of_incident[0]]))
        || kept_or_lost.windows(3).any(|turns| turns == [true, false, true])
}

#[test]
fn an_incident_is_never_healthy_while_a_trace_of_it_or_of_the_damage_remains() {
    let (mut tried, mut wrong) = (0, Vec::new());
    for (number, (name, signs)) in (0..).zip(INCIDENTS) {
        let whole = sample(&format!("incidents/{name}"));
        assert!(status(&whole) >= Some(Status::Warning), "{name}");
        for seed in 0..SEEDS {
            let (mut dice, mut lines) = (Dice(seed << 8 | number), whole.clone());
            let loss = lose(&mut lines, signs, &mut dice);
            if !has_trace(&whole, &lines, signs) {
                continue;
            }
            lines.retain(|line| !line.is_empty());
            let damage = [loss, jumble(&mut lines, &mut dice), jumble(&mut lines, &mut dice)];
            tried += 1;
            if status(&lines) == Some(Status::Healthy) {
                wrong.push(format!("{name}, seed {seed}: {}", damage.join(", ")));
            }
        }
    }
    assert!(wrong.is_empty(), "{} of {tried} are healthy:\n{}", wrong.len(), wrong.join("\n"));
    assert!(tried > SEEDS * INCIDENTS.len() as u64 / 2);
}
