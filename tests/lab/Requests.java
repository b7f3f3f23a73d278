import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves requests one after another and times them into requests.csv. Some are held up: by Full
 * GCs of a large heap when the argument is "gc", and by a lock when it is "lock".
 */
public final class Requests {
    private static final int HOLD_UPS = 10;
    private static final Object LOCK = new Object();
    private static final List<Object> CACHE = new LinkedList<>();
    private static volatile boolean serving = true;

    private Requests() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        boolean byGc = args[0].equals("gc");
        for (int i = 0; byGc && i < 4_000_000; i++) {
            CACHE.add(new Object());
        }
        List<String> rows = new ArrayList<>();
        rows.add("start_time,duration_ms");
        Thread server = new Thread(() -> serve(rows), "server");
        server.start();
        for (int i = 0; i < HOLD_UPS; i++) {
            long start = System.nanoTime();
            if (byGc) {
                System.gc();
            } else {
                holdLock();
            }
            // Hold-ups stay a small share of the run, or any request would meet one by chance.
            Thread.sleep(3 * millisSince(start));
            Lab.fillEden();
        }
        serving = false;
        server.join();
        Files.write(Paths.get("requests.csv"), rows);
    }

    private static void holdLock() throws InterruptedException {
        synchronized (LOCK) {
            Thread.sleep(200);
        }
    }

    private static void serve(List<String> rows) {
        while (serving) {
            long start = System.nanoTime();
            Instant time = Instant.ofEpochMilli(System.currentTimeMillis());
            synchronized (LOCK) {
                Lab.sink = time;
            }
            LockSupport.parkNanos(10_000_000);
            rows.add(time + "," + millisSince(start));
        }
    }

    private static long millisSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1_000_000;
    }
}
