import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/**
 * Makes garbage in the background while it leaks outside the heap, in the way that its argument
 * names: direct, zlib, loaders, or steady for not at all.
 */
public final class Native {
    private static final List<Object> KEPT = new ArrayList<>();
    private static final Class<?>[] INTERFACES = {
        Runnable.class, Comparable.class, Iterable.class, AutoCloseable.class, Cloneable.class,
        Readable.class, Appendable.class, java.io.Serializable.class, java.io.Flushable.class,
        java.util.RandomAccess.class, java.util.EventListener.class, java.util.Formattable.class,
    };
    private static final byte[] INPUT = new byte[1 << 16];
    private static final int STEPS = 600;

    private Native() {}

    /** Stands for the loader of a web application. */
    private static final class ApplicationLoader extends ClassLoader {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Lab.churn(4);
        for (int i = 0; i < 24 && args[0].equals("loaders"); i++) {
            KEPT.add(deploy());
        }
        Thread leak = new Thread(() -> leak(args[0]), "leak");
        leak.setDaemon(true);
        leak.start();
        Lab.awaitObserver();
    }

    private static void leak(String kind) {
        try {
            for (int step = 0; step < STEPS; step++) {
                if (kind.equals("direct")) {
                    KEPT.add(ByteBuffer.allocateDirect(2 << 20));
                }
                for (int i = 0; i < 24 && kind.equals("zlib"); i++) {
                    KEPT.add(usedDeflater());
                }
                for (int i = 0; i < 1024; i++) {
                    Lab.sink = new byte[1024];
                }
                Thread.sleep(100);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** Holds about 256 KiB from malloc until its end() is called. */
    private static Deflater usedDeflater() {
        Deflater deflater = new Deflater();
        deflater.setInput(INPUT);
        deflater.deflate(new byte[1 << 10]);
        return deflater;
    }

    /** A loader with a proxy class for each of 330 triples of the interfaces. */
    private static ClassLoader deploy() {
        ClassLoader loader = new ApplicationLoader();
        for (int a = 0; a < 3; a++) {
            for (int b = 0; b < INTERFACES.length; b++) {
                for (int c = 0; c < INTERFACES.length; c++) {
                    if (a != b && b != c && a != c) {
                        Class<?>[] three = {INTERFACES[a], INTERFACES[b], INTERFACES[c]};
                        Proxy.newProxyInstance(loader, three, (proxy, method, arguments) -> null);
                    }
                }
            }
        }
        return loader;
    }
}
