use pausetrail_model::{Activity, JdkRange, Profile, ProfileScope, ThreadDump};

use crate::testing;

const CONVOY: &str = r#"4242:
2026-03-11 09:14:04
Full thread dump OpenJDK 64-Bit Server VM (17.0.18+8 mixed mode, sharing):

"refresh" #17 prio=5 os_prio=0 cpu=1.75ms elapsed=1.08s tid=0x00007f7b040fdee0 nid=0x22af runnable  [0x00007f7aec12a000]
   java.lang.Thread.State: RUNNABLE
	at sun.nio.ch.SocketDispatcher.read0(java.base@17.0.18/Native Method)
	at shop.Prices.refresh(Prices.java:161)
	- locked <0x00000000fed015c8> (a shop.Prices)
	at shop.Main$$Lambda$5/0x00007f7a90001c00.run(Unknown Source)

"web-1 /pay?card=4111" #18 prio=5 os_prio=0 cpu=0.54ms elapsed=0.88s tid=0x00007f7b040fefe0 nid=0x22b1 waiting for monitor entry  [0x00007f7addefd000]
   java.lang.Thread.State: BLOCKED (on object monitor)
	at shop.Prices.price(Prices.java:162)
	- waiting to lock <0x00000000fed015c8> (a shop.Prices)

"sleeper" #19 prio=5 os_prio=0 cpu=0.54ms elapsed=0.88s tid=0x00007f7b040ff000 nid=0x22b2 in Object.wait()  [0x00007f7addffd000]
   java.lang.Thread.State: WAITING (on object monitor)
	at java.lang.Object.wait(java.base@17.0.18/Native Method)
	- waiting on <no object reference available>
	at shop.Prices.await(Prices.java:170)
	- locked <0x00000000fed015c8> (a shop.Prices)

"VM Thread" os_prio=0 cpu=2.94ms elapsed=1.16s tid=0x00007f7b040c1e20 nid=0x229e runnable

JNI global refs: 12, weak refs: 0
"#;

const WHO_WAITS: [&str; 3] = [
    "refresh: Network in shop.Prices.refresh:161",
    "web-1: Monitor in shop.Prices.price:162 for refresh",
    "sleeper: Signal in shop.Prices.await:170",
];

fn dumps(input: &str) -> Vec<ThreadDump> {
    testing::run(input).snapshots_of::<ThreadDump>().map(|it| it.content.clone()).collect()
}

/// Each thread of the only dump, with what it does and for whom it waits.
fn digest(input: &str) -> Vec<String> {
    let [dump] = &dumps(input)[..] else { panic!("not one dump in {input}") };
    let described = dump.threads.iter().map(|thread| {
        let owner = thread.blocker.as_ref().and_then(|blocker| blocker.owner);
        let owner = owner.map(|it| format!(" for {}", dump.threads[it].name)).unwrap_or_default();
        let site = thread.stack.last().map_or("no frame", |frame| frame);
        format!("{}: {:?} in {site}{owner}", thread.name, thread.activity())
    });
    described.collect()
}

#[test]
fn a_dump_gives_its_jvm_its_time_and_the_owner_of_each_lock() {
    let run = testing::run(CONVOY);
    let dump = run.snapshots_of::<ThreadDump>().next().unwrap();
    assert_eq!((run.jvm.pid, run.jvm.jdk), (Some(4242), JdkRange::exactly(17)));
    assert_eq!(dump.taken.unwrap().to_string(), "2026-03-11 09:14:04 UTC");
    assert!(dump.content.is_whole);
    assert_eq!(digest(CONVOY), WHO_WAITS);
}

#[test]
fn neither_a_prefix_nor_the_loss_of_layout_changes_a_dump() {
    let prefixed = |prefix: &str, tab: &str| -> String {
        CONVOY.lines().map(|line| format!("{prefix}{}\n", line.replace('\t', tab))).collect()
    };
    let as_json = CONVOY.lines().map(|line| format!("{}\n", serde_json::json!({ "log": line })));
    for text in [
        prefixed("[pod/shop-7d9/app] 2026-03-11T09:14:04.563227108Z ", "\t"),
        prefixed("2026-03-11T09:14:04.563227108Z stdout F ", "\t"),
        prefixed("Mar 11 09:14:04 app-3 java[4242]: ", "#011"),
        prefixed("INFO   | jvm 1    | 2026/03/11 09:14:04 | ", "\t"),
        prefixed("> ", ""),
        as_json.collect(),
        CONVOY.replace('\n', "\r\n\r\n"),
        CONVOY.replace('\n', " "),
    ] {
        assert_eq!(digest(&text), WHO_WAITS, "{text}");
    }
}

#[test]
fn an_exception_that_is_logged_during_a_dump_is_no_threads_stack() {
    let logged = "java.io.IOException: reset\n\tat shop.Mail.send(Mail.java:3)\n\"sleeper\"";
    assert_eq!(digest(&CONVOY.replace("\"sleeper\"", logged)), WHO_WAITS);
}

#[test]
fn a_dump_that_is_cut_short_says_so() {
    let evidence = testing::read(&CONVOY[..CONVOY.find("\"VM Thread").unwrap()]).unwrap();
    assert!(evidence.problems[0].message.contains("from line 3 is incomplete"));
}

#[test]
fn the_forms_of_thread_info_name_owners_by_id() {
    let of_bean = r#""reload" daemon prio=5 Id=12 RUNNABLE (in native)
	at java.base@17.0.15/sun.nio.ch.SocketDispatcher.read0(Native Method)
	at app//shop.Rates.reload(Rates.java:9)

"api-1" Id=13 WAITING on java.util.concurrent.locks.ReentrantLock$NonfairSync@58d25a40 owned by "reload" Id=12
	at java.base@17.0.15/jdk.internal.misc.Unsafe.park(Native Method)
	-  waiting on java.util.concurrent.locks.ReentrantLock$NonfairSync@58d25a40
	at app//shop.Rates.rate(Rates.java:15)
"#;
    let of_spring = r#""reload" - Thread t@12
   java.lang.Thread.State: RUNNABLE
	at java.base@17.0.15/sun.nio.ch.SocketDispatcher.read0(Native Method)
	at app//shop.Rates.reload(Rates.java:9)

"api-1" - Thread t@13
   java.lang.Thread.State: WAITING
	at java.base@17.0.15/jdk.internal.misc.Unsafe.park(Native Method)
	- waiting to lock <58d25a40> (a java.util.concurrent.locks.ReentrantLock$NonfairSync) owned by "reload" t@12
	at app//shop.Rates.rate(Rates.java:15)
"#;
    let of_spring_json = r#"{"threads":[
      {"threadName":"reload","threadId":12,"lockName":null,"lockOwnerId":-1,"threadState":"RUNNABLE","lockedMonitors":[],
       "stackTrace":[{"className":"sun.nio.ch.SocketDispatcher","methodName":"read0","lineNumber":-2,"nativeMethod":true},
                     {"className":"shop.Rates","methodName":"reload","lineNumber":9,"nativeMethod":false}]},
      {"threadName":"api-1","threadId":13,"lockName":"java.util.concurrent.locks.ReentrantLock$NonfairSync@58d25a40",
       "lockOwnerId":12,"threadState":"WAITING","lockedMonitors":[],
       "stackTrace":[{"className":"jdk.internal.misc.Unsafe","methodName":"park","lineNumber":-2,"nativeMethod":true},
                     {"className":"shop.Rates","methodName":"rate","lineNumber":15,"nativeMethod":false}]}]}"#;
    let expected =
        ["reload: Network in shop.Rates.reload:9", "api-1: Lock in shop.Rates.rate:15 for reload"];
    for text in [of_bean, of_spring, of_spring_json] {
        assert_eq!(digest(text), expected, "{text}");
        assert_eq!(dumps(&text.repeat(2)).len(), 2, "{text}");
    }
}

#[test]
fn both_forms_of_dump_to_file_have_virtual_threads() {
    let plain = r#"4242
2026-03-11T09:14:04.568361668Z
25.0.2+10

#31 "a" virtual TIMED_WAITING 2026-03-11T09:14:04.569221220Z
    at java.base/java.lang.VirtualThread.parkNanos(VirtualThread.java:780)
    at java.base/java.lang.Thread.sleep(Thread.java:540)
    at shop.Rates.quote(Rates.java:9)
    - locked <shop.Rates@f46a85>

#32 "b" virtual BLOCKED 2026-03-11T09:14:04.569221220Z
    at shop.Rates.quote(Rates.java:8)
    - waiting to lock <shop.Rates@f46a85>
"#;
    let json = r#"{ "threadDump": { "processId": "4242", "threadContainers": [ { "threads": [
      { "tid": "31", "virtual": true, "name": "a", "state": "TIMED_WAITING",
        "stack": ["java.base\/java.lang.VirtualThread.parkNanos(VirtualThread.java:780)",
                  "java.base\/java.lang.Thread.sleep(Thread.java:540)", "shop.Rates.quote(Rates.java:9)"],
        "monitorsOwned": [ { "depth": 2, "locks": ["shop.Rates@f46a85"] } ] },
      { "tid": "32", "virtual": true, "name": "b", "state": "BLOCKED", "blockedOn": "shop.Rates@f46a85",
        "stack": ["shop.Rates.quote(Rates.java:8)"] } ] } ] } }"#;
    for text in [
        plain,
        json,
        json.trim_end_matches([' ', ']', '}']).to_owned().replace("8)\"", "8)\"] }").as_str(),
    ] {
        let expected = ["a: Sleep in shop.Rates.quote:9", "b: Monitor in shop.Rates.quote:8 for a"];
        assert_eq!(digest(text), expected, "{text}");
        assert_eq!(
            digest(&format!("[ops@app-3 ~]$ cat dump\n```\n{text}\n```\n")),
            expected,
            "{text}"
        );
        assert!(dumps(text)[0].threads.iter().all(|thread| thread.is_virtual));
        assert_eq!(testing::run(text).jvm.pid, Some(4242));
    }
}

#[test]
fn the_report_of_a_deadlock_names_owners_and_adds_no_threads() {
    let stacks = |left: &str, right: &str| {
        format!(
            "{left}\n\tat jdk.internal.misc.Unsafe.park(Native Method)\n\t- parking to wait for  \
             <0x0a> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)\n\
             \tat shop.Ledger.post(Ledger.java:1)\n\t- locked <0x0b> (a java.lang.Object)\n\
             {right}\n\tat shop.Ledger.settle(Ledger.java:2)\n\
             \t- waiting to lock <0x0b> (a java.lang.Object)\n"
        )
    };
    let report = format!(
        "Found one Java-level deadlock:\n=====\n\"left\":\n  waiting for ownable synchronizer 0x0a, \
         (a java.util.concurrent.locks.ReentrantLock$NonfairSync),\n  which is held by \"right\"\n\
         \"right\":\n  waiting to lock monitor 0x7f (object 0x0b, a java.lang.Object),\n  \
         which is held by \"left\"\n\nJava stack information for the threads listed above:\n{}",
        stacks("\"left\":", "\"right\":")
    );
    let threads = stacks("\"left\" #1 prio=5 tid=0x01", "\"right\" #2 prio=5 tid=0x02");
    let expected = [
        "left: Lock in shop.Ledger.post:1 for right",
        "right: Monitor in shop.Ledger.settle:2 for left",
    ];
    assert_eq!(digest(&format!("{threads}JNI global refs: 4\n\n{report}")), expected);
    assert_eq!(digest(&report), expected);
    assert_eq!(
        digest(&report[..report.find("Java stack").unwrap()]),
        ["left: Monitor in no frame for right", "right: Monitor in no frame for left"]
    );
}

#[test]
fn a_runnable_thread_in_object_wait_waits_for_a_class() {
    let text = "\"boot\" #8 prio=5 tid=0x01 nid=0x410b in Object.wait() [0x02]\n   \
                java.lang.Thread.State: RUNNABLE\n\tat shop.A.<clinit>(A.java:31)\n";
    assert_eq!(dumps(text)[0].threads[0].activity(), Activity::ClassInit);
}

fn profiled(input: &str) -> (ProfileScope, Vec<(String, u64)>) {
    let run = testing::run(input);
    let profile = run.snapshots_of::<Profile>().next().unwrap().content;
    (profile.scope, profile.stacks.iter().map(|it| (it.stack.join(" "), it.samples)).collect())
}

#[test]
fn a_profile_keeps_the_java_frames_of_threads_that_can_be_late() {
    let collapsed = "start_thread;Thread::call_run;VMThread::run;SafepointSynchronize::begin 9\n\
                     java/lang/Thread.run;shop/Sums.fold_[j];jint_disjoint_arraycopy 50\n\
                     java/lang/Thread.run;shop/Zip.pack;Java_shop_Zip_pack;deflate.part.0 70\n";
    let fold = ("shop.Sums.fold java.lang.Thread.run".to_owned(), 50);
    assert_eq!(profiled(collapsed), (ProfileScope::Unstated, vec![fold]));
    let ordinary = format!("{collapsed}VMThread::run;VM_Operation::evaluate 40\n");
    assert_eq!((profiled(&ordinary).0, profiled(&ordinary).1.len()), (ProfileScope::AllTheTime, 2));
}

#[test]
fn a_flame_graph_gives_each_frame_the_samples_that_end_in_it() {
    let html = "<!DOCTYPE html>\n<a href='async-profiler'></a><canvas id='canvas'></canvas>\n\
                const cpool = [\n'all',\n' shop/Main.run',\n'%Sums.fold',\n'*scan'\n];\n\
                n(3,60)\nu(9)\nf(17,2,5,50)\nn(25,5)\n";
    let expected = [
        ("shop.Main.run", 5),
        ("shop.Sums.fold shop.Main.run", 50),
        ("shop.Sums.scan shop.Main.run", 5),
    ];
    assert_eq!(profiled(html).1, expected.map(|(stack, samples)| (stack.to_owned(), samples)));
}

#[test]
fn an_unfinished_recording_of_async_profiler_is_called_that() {
    let header = [&b"FLR\0\0\x02\0\0"[..], &(1u64 << 30).to_be_bytes(), &[0; 60]].concat();
    assert!(testing::refusal(header).contains("it is unfinished"));
}
