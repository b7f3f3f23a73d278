import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.rmi.Remote;
import java.rmi.server.UnicastRemoteObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.zip.Deflater;

/** Faults that are not about the size of the heap. The number says how much of each to make. */
public final class Fault {
    private static final List<Object> KEPT = new ArrayList<>();

    private Fault() {}

    public static void main(String[] args) throws Exception {
        int amount = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "system-gc":
                for (int i = 0; i < amount; i++) {
                    System.gc();
                }
                break;
            case "rmi":
                exportObject(amount);
                break;
            case "keep-buffers":
            case "drop-buffers":
                buffers(amount, args[0].startsWith("keep"));
                break;
            case "keep-classes":
            case "drop-classes":
                classes(amount, args[0].startsWith("keep"));
                break;
            case "hot-classes":
                hotClasses(amount);
                break;
            case "compress":
                compress(amount);
                break;
            case "idle-threads":
                idleThreads(amount);
                break;
            case "hand-over-locks":
                handOverLocks(amount);
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
        System.exit(0);
    }

    /** While an object is exported, RMI asks for collections on a timer. */
    private static void exportObject(int millis) throws IOException, InterruptedException {
        Remote object = new Remote() {};
        KEPT.add(object);
        UnicastRemoteObject.exportObject(
                object, 0, null, port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress()));
        Thread.sleep(millis);
    }

    private static void buffers(int mib, boolean keep) {
        for (int i = 0; i < mib; i++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
            if (keep) {
                KEPT.add(buffer);
            }
        }
    }

    private static void classes(int copies, boolean keep) throws IOException {
        byte[] code = codeOf("Load");
        for (int i = 0; i < copies; i++) {
            Class<?> copy = new Loader().define(code);
            if (keep) {
                KEPT.add(copy);
            }
        }
    }

    /** Each copy of a class is compiled anew. */
    private static void hotClasses(int copies) throws IOException, ReflectiveOperationException {
        byte[] code = codeOf("Fault$Hot");
        for (int i = 0; i < copies; i++) {
            Runnable copy = (Runnable) new Loader().define(code).getConstructor().newInstance();
            KEPT.add(copy);
            for (int call = 0; call < 2100; call++) {
                copy.run();
            }
        }
    }

    public static final class Hot implements Runnable {
        private Object last;

        @Override
        public void run() {
            last = new Object[] {new int[1], new long[1], new byte[1], new char[1], new short[1]};
        }
    }

    private static byte[] codeOf(String name) throws IOException {
        return Files.readAllBytes(Paths.get(System.getProperty("java.class.path"), name + ".class"));
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    /** Deflater holds its arrays in a JNI critical section, while other threads want memory. */
    private static void compress(int millis) throws InterruptedException {
        byte[] input = new byte[1 << 14];
        new Random(1).nextBytes(input);
        for (int i = 0; i < 4; i++) {
            background(() -> {
                Deflater deflater = new Deflater();
                byte[] output = new byte[2 * input.length];
                while (true) {
                    deflater.reset();
                    deflater.setInput(input);
                    deflater.finish();
                    deflater.deflate(output);
                }
            });
        }
        for (int i = 0; i < 8; i++) {
            background(() -> {
                while (true) {
                    try {
                        Lab.sink = new byte[6 << 20];
                    } catch (OutOfMemoryError e) {
                        System.out.println(e);
                    }
                }
            });
        }
        Thread.sleep(millis);
    }

    /** Each thread wakes now and then, and allocates next to nothing. */
    private static void idleThreads(int threads) {
        Semaphore done = new Semaphore(0);
        List<Semaphore> turns = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            Semaphore turn = new Semaphore(0);
            turns.add(turn);
            background(() -> {
                while (true) {
                    turn.acquireUninterruptibly();
                    Lab.sink = new byte[64];
                    done.release();
                }
            });
        }
        for (int round = 0; round < 10; round++) {
            turns.forEach(Semaphore::release);
            done.acquireUninterruptibly(threads);
        }
    }

    /** A lock that is biased to one live thread is taken by another. */
    private static void handOverLocks(int locks) throws InterruptedException {
        for (int i = 0; i < locks; i++) {
            Object lock = new Object() {};
            Runnable take = () -> {
                synchronized (lock) {
                    Lab.sink = lock;
                }
            };
            take.run();
            background(take).join();
        }
    }

    private static Thread background(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
