//! Tells one failure that is reported again from another failure.

use pausetrail_model::{Oom, OomKind};

/// Reports further apart than this many lines are of different failures, unless they name the
/// same victim.
pub(super) const NEARBY_LINES: u32 = 12;

/// Whether the report came without a thread or a stack, so that a fuller one may follow.
pub(super) fn is_bare(oom: &Oom) -> bool {
    oom.frames.is_empty() && oom.thread.is_none() && !oom.fatal
}

pub(super) fn may_be_one(earlier: &Oom, later: &Oom, is_near: bool) -> bool {
    let is_exception = |oom: &Oom| !matches!(oom.kind, OomKind::Killed | OomKind::NativeCrash);
    let is_vague = |oom: &Oom| oom.kind == OomKind::Unknown && oom.message.is_none();
    let kinds_agree = earlier.kind == later.kind
        || (is_vague(earlier) && is_exception(later))
        || (is_vague(later) && is_exception(earlier));
    // An old kernel announces a kill under the id of a thread, and reports it under the process's.
    let completes = earlier.used.is_none() && later.used.is_some() && is_near;
    let same_victim = match (earlier.pid.zip(later.pid), &earlier.victim, &later.victim) {
        (Some((one, other)), ..) if earlier.kind == OomKind::Killed => one == other || completes,
        // In a container, every JVM has the same pid.
        (Some((one, other)), ..) => one == other && is_near && !earlier.fatal,
        (None, Some(one), Some(other)) => one == other,
        (None, ..) => is_near,
    };
    kinds_agree && same_victim
}

pub(super) fn absorb(oom: &mut Oom, more: Oom) {
    if oom.kind == OomKind::Unknown {
        oom.kind = more.kind;
    }
    if oom.message.is_none() || more.requested.is_some() {
        oom.message = more.message.or(oom.message.take());
    }
    oom.thread = oom.thread.take().or(more.thread);
    oom.requested = oom.requested.or(more.requested);
    oom.used = oom.used.or(more.used);
    oom.limit = oom.limit.or(more.limit);
    oom.pid = more.pid.or(oom.pid);
    oom.victim = oom.victim.take().or(more.victim);
    oom.killer = oom.killer.max(more.killer);
    oom.framework = oom.framework.or(more.framework);
    oom.refused = oom.refused.or(more.refused);
    oom.on_windows |= more.on_windows;
    oom.fatal |= more.fatal;
    if oom.frames.is_empty() {
        oom.frames = more.frames;
    }
}

/// Leaves one record of each death in a run, though the kernel, the platform, the console and the
/// crash report may each tell of it.
pub(crate) fn fold_deaths(ooms: &mut Vec<Oom>) {
    /// How many earlier deaths are searched for the same one.
    const RECENT: usize = 256;
    let identity = |oom: &Oom| u8::from(oom.pid.is_some()) * 2 + u8::from(oom.victim.is_some());
    let is_kill = |oom: &Oom| oom.kind == OomKind::Killed;
    let best = ooms.iter().filter(|oom| is_kill(oom)).map(identity).max();
    let (mut kept, mut vague) = (Vec::<Oom>::new(), Vec::new());
    for oom in ooms.drain(..) {
        let is_same = |other: &&mut Oom| {
            let is_named =
                identity(&oom) > 0 && (other.pid, &other.victim) == (oom.pid, &oom.victim);
            let is_retold = is_kill(&oom) || other.place.source != oom.place.source;
            other.kind == oom.kind && is_named && is_retold
        };
        if is_kill(&oom) && Some(identity(&oom)) < best {
            vague.push(oom);
        } else if let Some(same) = kept.iter_mut().rev().take(RECENT).find(is_same) {
            absorb(same, oom);
        } else {
            kept.push(oom);
        }
    }
    if let Some(kill) = kept.iter_mut().find(|oom| is_kill(oom)) {
        vague.into_iter().for_each(|oom| absorb(kill, oom));
    }
    *ooms = kept;
}
