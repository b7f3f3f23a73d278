//! Writes thread dumps.

pub const PARK: &str = "at jdk.internal.misc.Unsafe.park(Native Method)";
pub const SOCKET: &str = "RUNNABLE|at sun.nio.ch.SocketDispatcher.read0(Native Method)";
pub const IN_REQUEST: &str = "at jakarta.servlet.http.HttpServlet.service(HttpServlet.java:658)";
pub const QUEUED: &str =
    "BLOCKED|at shop.Cache.get(Cache.java:5)|- waiting to lock <0x0a> (a shop.Cache)";
pub const OWNER: &str = "RUNNABLE|at shop.Cache.get(Cache.java:6)|- locked <0x0a> (a shop.Cache)";
pub const IDLE: &str = "WAITING|at jdk.internal.misc.Unsafe.park(Native Method)|\
    at java.util.concurrent.ThreadPoolExecutor.getTask(ThreadPoolExecutor.java:1062)";

/// A family of threads: its name, its size, each one's share of a CPU, and their state and lines
/// between bars. In those, `{n}` is the number of the thread.
pub type Family<'a> = (&'a str, usize, f64, &'a str);

/// Dumps that are five seconds apart.
pub fn dumps(dumps: &[&[Family]]) -> String {
    let mut text = String::new();
    for (index, families) in dumps.iter().enumerate() {
        let elapsed = 10 + 5 * index;
        text += &format!(
            "2026-03-11 09:14:{elapsed}\nFull thread dump OpenJDK 64-Bit Server VM (17.0.9+9 mixed mode):\n"
        );
        let mut id = 0;
        for &(name, count, share, lines) in *families {
            for number in 1..=count {
                id += 1;
                let cpu = share * 1e3 * elapsed as f64;
                let lines = lines.replace('|', "\n\t").replace("{n}", &number.to_string());
                text += &format!(
                    "\n\"{name}-{number}\" #{id} prio=5 cpu={cpu:.2}ms elapsed={elapsed}.00s tid=0x{id:x}\n   \
                     java.lang.Thread.State: {lines}\n"
                );
            }
        }
        text += "\nJNI global refs: 4, weak refs: 0\n";
    }
    text
}

pub fn thrice(families: &[Family]) -> String {
    dumps(&[families; 3])
}

/// The lines of a thread that has one monitor and wants another.
pub fn holding(has: &str, wants: &str) -> String {
    format!(
        "BLOCKED|at shop.Cache.swap(Cache.java:2)|- waiting to lock <{wants}> (a shop.Cache)|\
         - locked <{has}> (a shop.Cache)"
    )
}

/// The lines of a thread that is parked under `frames`.
pub fn parked(frames: &str) -> String {
    format!("WAITING|{PARK}|{frames}")
}

/// Idle executors of one thread each.
pub fn executors(count: usize) -> String {
    let idle = parked(
        "- parking to wait for <0x1{n}> (a java.util.concurrent.locks.Condition)|\
         at java.util.concurrent.ThreadPoolExecutor.getTask(ThreadPoolExecutor.java:1062)",
    );
    dumps(&[&[("job", 2, 0.0, &idle)], &[("job", count, 0.0, &idle)]])
}
