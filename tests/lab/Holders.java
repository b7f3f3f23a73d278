import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Keeps memory in each of the ways that a heap dump must name, and dumps it to its argument. */
public final class Holders {
    static final Map<String, Session> sessions = new ConcurrentHashMap<>();
    static final Map<String, Object> beans = new HashMap<>();
    static final ThreadLocal<List<byte[]>> TRAIL = ThreadLocal.withInitial(ArrayList::new);
    static final List<SoftReference<byte[]>> thumbnails = new ArrayList<>();
    static final Queue<ByteBuffer> uploads = new ArrayDeque<>();
    static final List<Object> plugins = new ArrayList<>();
    static final Map<Integer, Invoice> byNumber = new TreeMap<>();
    static final Set<Invoice> unpaid = new HashSet<>();
    static final CountDownLatch READY = new CountDownLatch(6);
    static Link history;

    private Holders() {}

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2000; i++) {
            sessions.put("SECRET-key-" + i, new Session());
        }
        beans.put("prices", new PriceService());
        beans.put("mailer", new Mailer());
        for (int i = 0; i < 4; i++) {
            start("worker-" + i, Holders::audit);
        }
        start("export-\u65e5\u672c", () -> Export.collect());
        for (int i = 0; i < 12; i++) {
            thumbnails.add(new SoftReference<>(new byte[50_000]));
            uploads.add(ByteBuffer.allocateDirect(1 << 20));
            uploads.add(uploads.peek().slice());
            URL[] here = {Holders.class.getProtectionDomain().getCodeSource().getLocation()};
            plugins.add(new URLClassLoader(here, null).loadClass("Plugin").getEnumConstants()[0]);
        }
        for (int i = 0; i < 300; i++) {
            byNumber.put(i, new Invoice());
            unpaid.add(byNumber.get(i));
            history = new Link(history);
        }
        READY.await();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
        System.exit(0);
    }

    private static void start(String name, Runnable work) {
        new Thread(work, name).start();
    }

    private static void audit() {
        for (int i = 0; i < 100; i++) {
            TRAIL.get().add(new byte[1000]);
        }
        rest();
    }

    static void rest() {
        READY.countDown();
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}

final class Session {
    final byte[] state = new byte[2000];
}

final class Invoice {
    final byte[] pdf = new byte[1000];
}

final class Link {
    final Link next;
    final long[] readings = new long[100];

    Link(Link next) {
        this.next = next;
    }
}

final class PriceService {
    final Map<Integer, double[]> cache = new HashMap<>();

    PriceService() {
        for (int i = 0; i < 800; i++) {
            cache.put(i, new double[100]);
        }
    }
}

final class Delivery implements Runnable {
    final char[] body = new char[500];

    @Override
    public void run() {}
}

final class Mailer {
    final ExecutorService outbox = Executors.newSingleThreadExecutor();

    Mailer() {
        outbox.execute(Holders::rest);
        for (int i = 0; i < 600; i++) {
            outbox.submit(new Delivery());
        }
    }
}

final class Export {
    private Export() {}

    static int collect() {
        List<int[]> rows = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            rows.add(new int[250]);
        }
        Holders.rest();
        return rows.size();
    }
}

enum Plugin {
    INSTANCE
}
