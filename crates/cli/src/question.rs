//! Puts the question that the flags ask to the input.

use anyhow::{Result, anyhow, bail, ensure};
use pausetrail_analyze::{analyze, assume, parse_moment};
use pausetrail_model::{Evidence, Moment, Span};
use pausetrail_report::period;
use pausetrail_report::{Assumptions, JvmReport, Question, Report};

use crate::arguments::{Corrections, View};
use crate::input::Input;

/// How many JVMs or sources an error lists.
const LISTED: usize = 20;

pub(crate) fn assumptions(corrections: &Corrections) -> Result<Assumptions> {
    let mut assumptions = Assumptions::default();
    for (assumption, flag, text) in corrections.assumptions() {
        assume(&mut assumptions, assumption, text).map_err(|error| anyhow!("{flag}: {error}"))?;
    }
    Ok(assumptions)
}

pub(crate) fn answer(input: &Input, view: &View, assumptions: &Assumptions) -> Result<Report> {
    match input {
        Input::Evidence(evidence) => answer_from_evidence(evidence, view, assumptions),
        Input::Report(report) => {
            ensure!(
                *view == View::default() && *assumptions == Assumptions::default(),
                "A saved report or a link holds no events, so its JVM, window and assumptions \
                 cannot be changed. Give the logs instead."
            );
            Ok(Report::clone(report))
        }
    }
}

/// An `--attach` whose source is mistyped would otherwise do nothing, and say nothing.
pub(crate) fn check_sources(corrections: &Corrections, reports: &[&Report]) -> Result<()> {
    let names = || reports.iter().flat_map(|report| &report.sources).map(|source| &source.name);
    for (wanted, _) in &corrections.attach {
        if !names().any(|name| name == wanted) {
            let list: String = names().take(LISTED).map(|name| format!("\n{name}")).collect();
            bail!("--attach: No source is called \"{wanted}\". Give its whole name:{list}");
        }
    }
    Ok(())
}

/// Names and times mean something only once the whole input has been analysed.
fn answer_from_evidence(evidence: &Evidence, view: &View, given: &Assumptions) -> Result<Report> {
    let mut question = Question { assumptions: given.clone(), ..Question::default() };
    let whole = analyze(evidence, &question);
    if *view == View::default() {
        return Ok(whole);
    }
    let focus = view.jvm.as_deref().map_or(Ok(whole.focus), |name| find_jvm(&whole, name))?;
    question.focus = Some(focus);
    if let Some(jvm) = whole.jvms.get(focus).filter(|_| view.from.is_some() || view.to.is_some()) {
        question.window = Some(window(jvm, view)?);
    }
    Ok(analyze(evidence, &question))
}

/// By its number in the list of JVMs, its whole name, or a part that only it has.
fn find_jvm(report: &Report, wanted: &str) -> Result<usize> {
    if let Some(number) = wanted.parse().ok().filter(|it| (1..=report.jvms.len()).contains(it)) {
        return Ok(number - 1);
    }
    let names: Vec<String> = report.jvms.iter().map(JvmReport::name).collect();
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|&jvm| test(&names[jvm])).collect()
    };
    let partial = matching(&|name| name.contains(wanted));
    let (complaint, choices) = match (&matching(&|name| name == wanted)[..], &partial[..]) {
        (&[jvm], _) => return Ok(jvm),
        (_, &[jvm]) if wanted.parse::<usize>().is_err() => return Ok(jvm),
        (_, [_, _, ..]) => ("Several JVMs are", partial),
        _ => ("No JVM is", (0..names.len()).collect()),
    };
    let list = choices.iter().take(LISTED).map(|&jvm| format!("\n{}  {}", jvm + 1, names[jvm]));
    bail!("{complaint} called \"{wanted}\". Give a number or a name:{}", list.collect::<String>())
}

/// A time that names no zone is UTC, as are all the times in a report.
fn window(jvm: &JvmReport, view: &View) -> Result<Span> {
    let Some(whole) = jvm.span else {
        bail!("The input has no times, so no window can be chosen.");
    };
    let moment = |text: &Option<String>| -> Result<Option<Moment>> {
        let parse = |text: &str| parse_moment(text, jvm, 0).map_err(anyhow::Error::msg);
        text.as_deref().map(parse).transpose()
    };
    let (from, to) = (moment(&view.from)?, moment(&view.to)?);
    let in_order = from.zip(to).is_none_or(|(from, to)| from < to);
    ensure!(in_order, "The window ends before it starts.");
    let (from, to) = (from.unwrap_or(whole.from), to.unwrap_or(whole.to));
    Span { from, to }.intersection(whole).ok_or_else(|| {
        anyhow!("The window is outside {}, which covers {}.", jvm.name(), period(jvm.clock, whole))
    })
}
