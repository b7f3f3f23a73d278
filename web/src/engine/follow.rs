//! A call whose reply is kept up to date.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Analysis;
use crate::protocol::{Call, Failure};

/// The latest reply to a call that changes, and whether a newer one is on its way.
pub(crate) type Followed<C> =
    (RwSignal<Option<Result<<C as Call>::Reply, Failure>>>, RwSignal<bool>);

/// Makes a call again whenever it or the input changes. Calls that pile up are skipped but for the
/// last, so a fast scroll or drag never queues work in the worker.
pub(crate) fn follow<C>(
    analysis: Analysis,
    call: impl Fn() -> Option<C> + Send + Sync + 'static,
) -> Followed<C>
where
    C: Call<Reply: Send + Sync> + Clone + PartialEq + Send + Sync + 'static,
{
    let (reply, busy) = (RwSignal::new(None), RwSignal::new(false));
    let wanted = Memo::new(move |_| call().filter(|_| analysis.has_evidence()));
    let waiting = StoredValue::new(None::<C>);
    let work = move || async move {
        while let Some(call) = waiting.try_update_value(Option::take).flatten() {
            let answer = analysis.call(call).await;
            if wanted.try_get_untracked().flatten().is_some() {
                reply.set(Some(answer));
            }
        }
        busy.try_set(false);
    };
    Effect::new(move || {
        analysis.opened.track();
        waiting.set_value(wanted.get());
        if wanted.read().is_none() {
            reply.set(None);
        } else if !busy.get_untracked() {
            busy.set(true);
            spawn_local(work());
        }
    });
    (reply, busy)
}
