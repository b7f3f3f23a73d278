//! Heavy drawing, a piece at a time, with the browser let in between the pieces.

use std::cell::RefCell;
use std::collections::VecDeque;

use gloo::timers::callback::Timeout;

thread_local! {
    static WAITING: RefCell<VecDeque<Box<dyn FnOnce()>>> = const { RefCell::new(VecDeque::new()) };
}

/// Runs `work` in a task of its own, after all that already waits.
pub(crate) fn take(work: impl FnOnce() + 'static) {
    WAITING.with_borrow_mut(|waiting| {
        if waiting.is_empty() {
            Timeout::new(0, run_next).forget();
        }
        waiting.push_back(Box::new(work));
    });
}

/// Timers that are all set at once run back to back, so each turn sets the next.
fn run_next() {
    let (work, is_last) = WAITING.with_borrow_mut(|it| (it.pop_front(), it.is_empty()));
    work.into_iter().for_each(|work| work());
    if !is_last {
        Timeout::new(0, run_next).forget();
    }
}
