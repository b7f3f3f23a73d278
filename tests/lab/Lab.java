import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** What the lab's programs share. */
final class Lab {
    private static final List<GarbageCollectorMXBean> BEANS =
            ManagementFactory.getGarbageCollectorMXBeans();

    /** Garbage passes through here, so that the compiler cannot leave its allocation out. */
    static volatile Object sink;

    private Lab() {}

    /** Makes short-lived garbage until a collection has run, and returns its milliseconds. */
    static long fillEden() {
        long collectionsBefore = collections();
        long millisBefore = collectionMillis();
        while (collections() == collectionsBefore) {
            for (int i = 0; i < 64; i++) {
                sink = new byte[1024];
            }
        }
        return collectionMillis() - millisBefore;
    }

    /** Rests in proportion to each pause, so that a busy machine does not raise their share. */
    static void churn(int collections) throws InterruptedException {
        for (int i = 0; i < collections; i++) {
            Thread.sleep(100 + 40 * fillEden());
        }
    }

    /** Writes the collectors' beans as the Prometheus JMX exporter does. */
    static void scrape(String file) throws IOException {
        List<String> lines = new ArrayList<>();
        lines.add("# TYPE jvm_gc_collection_seconds summary");
        long now = System.currentTimeMillis();
        for (GarbageCollectorMXBean bean : BEANS) {
            String label = "{gc=\"" + bean.getName() + "\"} ";
            double seconds = bean.getCollectionTime() / 1000.0;
            lines.add("jvm_gc_collection_seconds_count" + label + bean.getCollectionCount() + " " + now);
            lines.add("jvm_gc_collection_seconds_sum" + label + seconds + " " + now);
        }
        Files.write(Paths.get(file), lines);
    }

    /** Stands still for tools to look, until a line arrives on standard input or it is closed. */
    static void awaitObserver() throws IOException {
        System.out.println("Press Enter to go on");
        int read;
        do {
            read = System.in.read();
        } while (read != '\n' && read != -1);
    }

    private static long collections() {
        long sum = 0;
        for (GarbageCollectorMXBean bean : BEANS) {
            sum += bean.getCollectionCount();
        }
        return sum;
    }

    private static long collectionMillis() {
        long sum = 0;
        for (GarbageCollectorMXBean bean : BEANS) {
            sum += bean.getCollectionTime();
        }
        return sum;
    }
}
