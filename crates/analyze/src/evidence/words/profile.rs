//! What stacks and class histograms say about the program.

use pausetrail_model::{Bytes, Count, or_absent, plural};
use pausetrail_report::CellKind::{Code, Number};
use pausetrail_report::{
    ClassRow, HistogramView, Location, Panel, StackAnswer, StackQuestion, StackRow,
};

use super::{row, titled};
use crate::advice::{CLASS_HISTOGRAM, HEAP_DUMP, LATE_CODE, Target};
use crate::evidence::stacks::{JUST_BEFORE, SLOW_WAIT};
use crate::findings::phrase;

/// With fewer samples than this, shares are little better than guesses.
const FEW_SAMPLES: u64 = 100;
/// A thread's first sample stands for all that it allocated before the recording began, so the
/// weight of a few samples says nothing of their site.
const FEWEST_SAMPLES_OF_A_SITE: u64 = 5;

pub(super) fn stacks(answer: &StackAnswer, target: Target) -> Panel {
    let top = answer.rows.first();
    let mut panel = match answer.question {
        StackQuestion::SystemGcCallers => callers(answer, top),
        StackQuestion::Allocation => allocation(answer, top),
        StackQuestion::BeforeSlowSafepoints => {
            Panel { step: LATE_CODE.step(target), ..late(answer, top) }
        }
    };
    let weighed = answer.question == StackQuestion::Allocation;
    panel.rows.extend(answer.rows.iter().map(|site| {
        let mut cells =
            row(&[&site.frames.join("\n"), &site.subject, &Count(site.samples), &site.share]);
        cells.cells.extend(weighed.then(|| or_absent(site.weight)));
        cells
    }));
    if answer.question != StackQuestion::SystemGcCallers
        && (1..FEW_SAMPLES).contains(&answer.samples)
    {
        let samples = plural(answer.samples, "sample");
        panel.note(format!("This rests on only {samples}, so take the shares as rough."));
    }
    panel
}

fn callers(answer: &StackAnswer, top: Option<&StackRow>) -> Panel {
    let columns = [("Caller", Code), ("Thread", Code), ("Calls", Number), ("Share", Number)];
    let mut panel = titled("Who called System.gc()", &columns);
    panel.paragraphs.extend(top.map(|top| {
        let unprinted = "Code beyond the printed stack (raise --stack-depth)";
        let caller = top.frames.first().map_or(unprinted, String::as_str);
        match answer.samples {
            1 => format!("{caller} made the one call."),
            calls => format!("{caller} made {} of the {} calls.", Count(top.samples), Count(calls)),
        }
    }));
    panel.note("Every call is recorded, not a sample of them, but only while the recording ran.");
    panel
}

fn allocation(answer: &StackAnswer, top: Option<&StackRow>) -> Panel {
    let columns = [
        ("Site", Code),
        ("Class", Code),
        ("Samples", Number),
        ("Share", Number),
        ("Estimate", Number),
    ];
    let mut panel = titled("What allocates most", &columns);
    panel.paragraphs.extend(top.map(|top| {
        let site = phrase(" under ", top.frames.last());
        let samples = plural(answer.samples, "sample");
        match top.samples < FEWEST_SAMPLES_OF_A_SITE {
            true => format!(
                "No site can be named: the heaviest has only {} of the {samples}. Record for longer.",
                Count(top.samples)
            ),
            false => format!("{} of the allocation is {}{site}, by {samples}.", top.share, top.subject),
        }
    }));
    panel.note(
        "Samples are taken when a thread needs a new buffer, and stand for all that it allocated \
         since the last. Rare sites can be missed. Allocating much is not retaining much: this \
         does not find a leak.",
    );
    panel
}

fn late(answer: &StackAnswer, top: Option<&StackRow>) -> Panel {
    let columns = [("Code", Code), ("Thread", Code), ("Samples", Number), ("Share", Number)];
    let mut panel = titled("What ran just before a slow safepoint", &columns);
    if answer.circumstantial {
        panel.say(format!(
            "The recording does not show the late code: no sample fell inside a wait of {SLOW_WAIT} \
             or more. JFR often cannot sample a thread inside a compiled loop, which is also the \
             usual reason for such a wait."
        ));
    }
    panel.paragraphs.extend(top.and_then(|top| {
        let (frame, samples) = (top.frames.last()?, plural(answer.samples, "sample"));
        let when = match answer.circumstantial {
            true => format!("from the {JUST_BEFORE} before them, and may well be innocent"),
            false => "taken while the JVM waited for threads to stop".to_owned(),
        };
        Some(format!("{frame} is in {} of the {samples} {when}.", Count(top.samples)))
    }));
    panel.note(
        "Samples suggest the late thread and do not prove it: threads in native code or the kernel \
         are not sampled, and a sample can land on a neighbouring line.",
    );
    panel
}

pub(super) fn histograms(view: &HistogramView, target: Target) -> Vec<Panel> {
    let mut largest = classes("Largest classes", ["Instances", "Size"], &view.largest, view.size);
    let held = if view.cut_short { "The rows given hold" } else { "The heap held" };
    if let Some(top) = view.largest.first() {
        largest.say(format!("{held} {}, and {} takes {} of that.", view.size, top.class, top.size));
    }
    largest.note(
        "Sizes are of the objects themselves, not of what they keep alive, so arrays and strings \
         come first in any heap. One histogram cannot show a leak.",
    );
    if view.histograms < 2 {
        return vec![Panel { step: CLASS_HISTOGRAM.step(target), ..largest }];
    }
    vec![growth(view, target), largest]
}

fn growth(view: &HistogramView, target: Target) -> Panel {
    let mut panel = classes("What grew", ["More instances", "Growth"], &view.grown, view.size);
    let most = view.grown.first().map_or("No class grew.".to_owned(), |top| {
        format!("{} grew most, by {}.", top.class, top.size)
    });
    let (first, last) = (name(&view.first), name(&view.last));
    panel.say(format!(
        "{most} The total went from {} ({first}) to {} ({last}).",
        view.first_size, view.size
    ));
    panel.note(
        "Histograms carry no time, so they are taken in the order given. Growth may be a cache \
         filling, or garbage if they were taken with -all. Only a heap dump shows who holds it.",
    );
    if view.cut_short {
        panel.note(
            "A histogram is cut short, so the growth of a class that it lacks is a lower bound.",
        );
    }
    panel.step = HEAP_DUMP.step(target).filter(|_| view.size > view.first_size.scaled(1.1));
    panel
}

fn classes(title: &str, [count, size]: [&str; 2], rows: &[ClassRow], whole: Bytes) -> Panel {
    let line = |it: &ClassRow| {
        row(&[&it.class, &Count(it.instances), &it.size, &or_absent(it.size.share_of(whole))])
    };
    let columns = [("Class", Code), (count, Number), (size, Number), ("Of the total", Number)];
    Panel { rows: rows.iter().map(line).collect(), ..titled(title, &columns) }
}

fn name(location: &Location) -> String {
    match location.line {
        Some(line) => format!("{}, line {line}", location.file),
        None => location.file.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_heavy_sample_names_no_allocator() {
        let said = |samples| {
            let top = StackRow {
                subject: "byte[]".to_owned(),
                frames: vec!["acme.Loader.read".to_owned()],
                samples,
                weight: Some(Bytes::from_gib(1)),
                share: pausetrail_model::Share(0.9),
            };
            let question = StackQuestion::Allocation;
            let answer =
                StackAnswer { question, samples: 300, circumstantial: false, rows: vec![top] };
            allocation(&answer, answer.rows.first()).paragraphs.concat()
        };
        assert!(said(1).starts_with("No site can be named"));
        assert!(said(200).contains("under acme.Loader.read"));
    }
}
