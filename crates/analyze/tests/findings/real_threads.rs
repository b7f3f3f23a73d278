//! What real JVMs printed of small programs, each with one fault or none.

use std::io::Cursor;

use pausetrail_analyze::analyze;
use pausetrail_read::Reader;
use pausetrail_report::{Question, Report};

use crate::log::problems;
use crate::threads::commands;

fn of_files(files: &[(&str, Vec<u8>)]) -> Report {
    let mut reader = Reader::new();
    files.iter().for_each(|(name, bytes)| reader.read(name, Cursor::new(bytes)));
    analyze(&reader.finish().unwrap(), &Question::default())
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/samples/threads/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn report(names: &[&str]) -> Report {
    of_files(&names.iter().map(|&name| (name, sample(name))).collect::<Vec<_>>())
}

#[test]
fn the_headline_names_the_culprit() {
    for (name, headline) in [
        (
            "17-hikari-exhausted.txt.gz",
            "Pool exhausted: 17 threads wait in HikariPool.getConnection, while its 3 users are waiting on a socket in Scenes.slowRead",
        ),
        (
            "21-hikari-leaked.txt.gz",
            "Pool exhausted: 12 threads wait in HikariPool.getConnection, yet no thread is using the pool",
        ),
        (
            "8-reentrant-lock.txt.gz",
            "Lock contention: 14 threads wait for a ReentrantLock in Scenes$Rates.rate, probably held by rate-reload while waiting on a socket",
        ),
        (
            "21-read-lock.txt.gz",
            "Lock contention: 13 threads wait for a read-write lock in Scenes$Rates.read, probably held by exporter while waiting on a socket",
        ),
        (
            "11-never-unlocked.txt.gz",
            "Lock contention: 9 threads wait for a ReentrantLock in Scenes$Rates.rate, which was never unlocked",
        ),
        (
            "25-virtual-monitor.json.gz",
            "Lock contention: 99 threads wait for the lock of Scenes$Rates, held by thread #20 while waiting on a socket in Scenes.slowRead",
        ),
        (
            "17-class-initialisers.txt.gz",
            "Deadlock: boot-a in Scenes$A.<clinit> and boot-b in Scenes$B.<clinit> wait for each other's static initialisers",
        ),
        ("8-spinning.txt.gz", "Hot thread: report-7 keeps running in Scenes$Reports.render"),
        ("21-pinned.txt.gz", "Carriers pinned: virtual threads hold on to all 2 carriers"),
        (
            "8-tasks-await-own-pool.txt.gz",
            "Thread pool exhausted: 6 threads (jobs-N) are waiting for a result in Scenes.lambda$main$17",
        ),
        (
            "21-ttsp.jfr.gz",
            "Slow time to safepoint: a safepoint waited 1.17 s for a thread in Checksums.fold",
        ),
    ] {
        let report = report(&[name]);
        assert_eq!((&*report.verdict.headline, problems(&report).len()), (headline, 1), "{name}");
    }
}

#[test]
fn idle_servers_and_a_pool_that_warms_up_are_no_trouble() {
    for name in ["25-idle.txt.gz", "21-idle-jetty-netty-hikari.txt.gz", "17-pool-warms-up.txt.gz"] {
        let report = report(&[name]);
        assert_eq!(problems(&report), [""; 0], "{name}");
        assert_eq!(report.jvms[0].threads.as_ref().unwrap().dumps.len(), 3, "{name}");
        let is_cleared = report.verdict.headline.starts_with("No trouble in the threads");
        assert_eq!(is_cleared, report.findings.is_empty(), "{name}");
    }
}

#[test]
fn owners_are_asked_for_only_where_the_dump_lacks_them() {
    assert_eq!(commands(&report(&["8-reentrant-lock.txt.gz"])), ["jcmd PID Thread.print -l"]);
    assert_eq!(commands(&report(&["21-read-lock.txt.gz"])), [""; 0]);
}

#[test]
fn recorded_waits_name_the_lock_and_explain_slow_requests() {
    let report = report(&["17-monitor.jfr.gz", "17-monitor-requests.csv.gz"]);
    let headline = &report.verdict.headline;
    assert!(
        headline
            .contains("the lock of Scenes$Rates, held in turn by api-N while waiting on a socket"),
        "{headline}"
    );
    let requests = report.requests.unwrap();
    let waits = requests.waits.unwrap();
    assert_eq!(
        (&*waits.site, waits.explained, requests.explained),
        ("acme.Scenes$Rates.quote", 25, 0)
    );
}

#[test]
fn a_profile_names_late_code_only_as_surely_as_it_is_known_to_be_of_safepoints() {
    let with = |name, more: &str| {
        let profile = [sample("17-ttsp.txt"), more.into()].concat();
        of_files(&[("gc.log.gz", sample("17-ttsp.log.gz")), (name, profile)])
    };
    let named = with("ttsp.txt", "");
    assert!(named.verdict.headline.ends_with("for a thread in Checksums.fold"));
    assert!(named.verdict.summary.starts_with("While they waited"));
    assert!(!commands(&named).concat().contains("asprof"));
    assert!(with("out.txt", "").verdict.headline.ends_with("probably in Checksums.fold"));
    let ordinary = with("out.txt", "VMThread::run;VM_Operation::evaluate 40\n");
    assert!(!ordinary.verdict.headline.contains("Checksums"));
    assert!(commands(&ordinary).concat().contains("--ttsp"));
}

#[test]
fn the_dumps_of_two_jvms_are_not_one_series() {
    let report = report(&["17-hikari-exhausted.txt.gz", "17-pool-warms-up.txt.gz"]);
    let dumps = report.jvms.iter().map(|jvm| jvm.threads.as_ref().map(|view| view.dumps.len()));
    assert_eq!(dumps.collect::<Vec<_>>(), [Some(3), Some(3)]);
}
