//! Words that the findings, the verdict and the section share.

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Activity, plural};
use pausetrail_report::ThreadsView;

use crate::advice::{Advice, DUMP_SERIES, DUMP_VIRTUAL_THREADS};

/// Such as " in Cache.get", or nothing where the place is not known.
pub(crate) fn in_method(site: &str) -> String {
    if site.is_empty() { String::new() } else { format!(" in {}", frame::short(site)) }
}

/// Such as " in Cache.get:12".
pub(crate) fn at_line(site: &str) -> String {
    format!("{}{}", in_method(site), &site[frame::method(site).len()..])
}

/// Such as ", called from Cache.get:12".
pub(crate) fn called_from(site: &str) -> String {
    at_line(site).replacen(" in", ", called from", 1)
}

/// The class of a lock, unless it is one that any lock may have.
pub(crate) fn specific_class(class: &str) -> Option<&str> {
    let is_common = class == "java.lang.Object"
        || class.starts_with(['[', '('])
        || (frame::origin(class) == Origin::Jdk && class.contains(".locks."));
    let named = class.strip_suffix(".class").unwrap_or(class);
    (!class.is_empty() && !is_common).then(|| &class[named.rfind('.').map_or(0, |dot| dot + 1)..])
}

/// Such as "the lock of Cache" or "a ReentrantLock".
pub(crate) fn lock(class: &str, activity: Activity) -> String {
    match (specific_class(class), activity) {
        (Some(class), Activity::ClassInit) => format!("the initialisation of {class}"),
        (None, Activity::ClassInit) => "the initialisation of a class".to_owned(),
        (Some(class), _) => format!("the lock of {class}"),
        (None, Activity::Lock) if class.contains("ReadWriteLock") => "a read-write lock".to_owned(),
        (None, Activity::Lock) if class.contains("ReentrantLock") => "a ReentrantLock".to_owned(),
        (None, Activity::Lock) => "a lock".to_owned(),
        (None, _) => "a monitor".to_owned(),
    }
}

/// A thread by its name, or several as "4 threads (worker-N)".
pub(crate) fn threads(count: u64, name: &str) -> String {
    if count == 1 { name.to_owned() } else { format!("{} ({name})", plural(count, "thread")) }
}

/// What the verdict says of dumps, or of a profile, in which nothing is wrong.
pub(crate) fn all_quiet(view: &ThreadsView) -> Option<String> {
    let Some(last) = view.dumps.last() else {
        let top = view.profile.as_ref()?.rows.first()?;
        return Some(format!(
            "the profile has {} of its samples{}",
            top.share,
            in_method(top.frames.last()?)
        ));
    };
    let platform = if last.hides_virtual_threads { "platform thread" } else { "thread" };
    let threads = plural(last.threads, platform);
    Some(match (last.is_whole, view.dumps.len()) {
        (false, _) => {
            format!("a part of a dump shows no deadlock or lasting queue among {threads}")
        }
        (true, 1) => format!("one dump shows no deadlock or long queue among {threads}"),
        (true, _) => format!("no deadlock, lasting queue, spinning or leak shows among {threads}"),
    })
}

/// What would show more than such dumps do.
pub(crate) fn beyond_dumps(view: &ThreadsView) -> Vec<&'static Advice> {
    let hides = !view.dumps.is_empty() && view.dumps.iter().all(|dump| dump.hides_virtual_threads);
    let wanted = [(hides, DUMP_VIRTUAL_THREADS), (view.dumps.len() == 1, DUMP_SERIES)];
    wanted.into_iter().filter_map(|(is_wanted, advice)| is_wanted.then_some(advice)).collect()
}
