//! The lines between trouble and ordinary life in thread dumps.

use pausetrail_report::{Finding, Report};

use crate::dumps::*;
use crate::log::{Log, NEXT_FILE, find, problems, report};

fn series(families: &[Family]) -> Report {
    report(thrice(families))
}

/// The commands of the verdict's steps.
pub fn commands(report: &Report) -> Vec<&str> {
    report.verdict.next_steps.iter().filter_map(|step| step.command.as_deref()).collect()
}

#[test]
fn a_short_queue_at_one_moment_is_ordinary_but_one_that_stays_is_not() {
    let (queue, calm) =
        ([("own", 1, 0.01, OWNER), ("web", 6, 0.01, QUEUED)], [("web", 7, 0.01, IDLE)]);
    assert_eq!(problems(&report(dumps(&[&calm, &queue, &calm]))), [""; 0]);
    assert_eq!(problems(&series(&queue)), ["lock-contention"]);
    assert_eq!(problems(&series(&[("own", 1, 0.01, OWNER), ("web", 1, 0.01, QUEUED)])), [""; 0]);
    assert_eq!(
        problems(&series(&[("own", 1, 0.01, OWNER), ("web", 1, 0.0, QUEUED)])),
        ["lock-contention"]
    );
}

#[test]
fn one_dump_says_what_it_cannot_show_and_asks_for_more() {
    let report = report(dumps(&[&[("own", 1, 0.01, OWNER), ("web", 6, 0.01, QUEUED)]]));
    assert!(report.findings[0].seen.contains("One dump is one moment"));
    assert_eq!(commands(&report), ["pausetrail collect PID"]);
}

#[test]
fn a_spinning_owner_is_the_cause_of_the_queue_behind_it() {
    let report = series(&[("own", 1, 0.97, OWNER), ("web", 12, 0.0, QUEUED)]);
    assert_eq!(report.verdict.headline, "Hot thread: own-1 uses 97% of a CPU in Cache.get");
    assert_eq!(problems(&report), ["hot-thread", "lock-contention"]);
}

#[test]
fn a_pool_whose_users_queue_for_a_lock_is_a_symptom() {
    let borrowing =
        format!("WAITING|{PARK}|at shop.DbPool.borrow(DbPool.java:3)|at shop.Dao.find(Dao.java:8)");
    let using = format!("{QUEUED}|at shop.Dao.find(Dao.java:9)");
    let report =
        series(&[("own", 1, 0.01, OWNER), ("job", 4, 0.0, &using), ("web", 30, 0.0, &borrowing)]);
    assert_eq!(problems(&report), ["lock-contention", "pool-exhaustion"]);
}

#[test]
fn threads_that_take_turns_at_polling_or_wait_at_their_own_semaphores_are_idle() {
    let polling = "RUNNABLE|at net.Muxer.poll(Native Method)|at net.Muxer.process(Muxer.java:9)|- locked <0x0b> (a java.lang.String)";
    let next =
        "BLOCKED|at net.Muxer.process(Muxer.java:7)|- waiting to lock <0x0b> (a java.lang.String)";
    let handler = format!(
        "WAITING|{PARK}|- parking to wait for <0x1{{n}}> (a java.util.concurrent.Semaphore$NonfairSync)|\
         at java.util.concurrent.Semaphore.acquire(Semaphore.java:312)|\
         at rpc.FastHandler.getCall(FastHandler.java:5)|at rpc.Handler.run(Handler.java:9)"
    );
    let report = series(&[
        ("poller", 1, 0.0, polling),
        ("muxer", 8, 0.0, next),
        ("handler", 30, 0.0, &handler),
    ]);
    assert_eq!(report.findings, []);
}

#[test]
fn workers_in_a_call_are_trouble_only_when_they_do_not_return() {
    let calling = format!("{SOCKET}|at shop.Tax.rate(Tax.java:4)|{IN_REQUEST}");
    assert_eq!(problems(&series(&[("web", 32, 0.01, &calling)])), [""; 0]);
    assert_eq!(
        series(&[("web", 32, 0.0, &calling)]).verdict.headline,
        "Thread pool exhausted: 32 threads (web-N) are waiting on a socket in Tax.rate"
    );
    let reading = format!("{SOCKET}|at chat.Session.run(Session.java:4)");
    assert_eq!(series(&[("session", 32, 0.0, &reading)]).findings, []);
}

#[test]
fn threads_behind_a_deadlock_are_counted_with_it() {
    let (left, right) = (holding("0x0b", "0x0a"), holding("0x0a", "0x0b"));
    let report =
        series(&[("web", 12, 0.0, QUEUED), ("left", 1, 0.0, &left), ("right", 1, 0.0, &right)]);
    assert_eq!(problems(&report), ["deadlock"]);
    assert!(
        report.findings[0].seen.contains("12 more threads wait"),
        "{}",
        report.findings[0].seen
    );
}

#[test]
fn the_stops_of_dumps_that_were_given_send_nobody_looking_for_a_tool() {
    let taken = |dumps, millis| {
        let dump = |log: Log, _| {
            log.wait(5.0).safepoint("PrintThreads", 0.1, millis).safepoint(
                "FindDeadlocks",
                0.1,
                0.1,
            )
        };
        let log = String::from(Log::g1().routine(5, 1.0).times(dumps, dump));
        let report = report(log + NEXT_FILE + &thrice(&[("web", 7, 0.01, IDLE)]));
        find(&report, "diagnostic-stops").cloned()
    };
    let asks_who =
        |found: &Finding| found.next_steps.iter().any(|it| it.action.contains("who attaches"));
    assert_eq!(taken(3, 1.0), None);
    assert!(asks_who(&taken(4, 1.0).unwrap()));
    let long = taken(3, 2000.0).unwrap();
    assert!(long.seen.contains("the dumps that are in the input") && !asks_who(&long));
}
