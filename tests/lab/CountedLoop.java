import java.util.function.IntToLongFunction;

/**
 * One thread spends a long time in a loop that C2 compiles without a poll. Another fills eden.
 * The arguments are how the loop is written (int, long or chunks) and its millions of turns.
 */
public final class CountedLoop {
    private static final int CHUNK = 100_000;

    private CountedLoop() {}

    public static void main(String[] args) throws InterruptedException {
        IntToLongFunction loop = args[0].equals("int") ? length -> checksum(1, 0, length)
                : args[0].equals("long") ? CountedLoop::withLongCounter : CountedLoop::inChunks;
        // Under -Xbatch, the method has been compiled by the time that these calls are done.
        for (int i = 0; i < 50_000; i++) {
            Lab.sink = loop.applyAsLong(100 + i % 100);
        }
        int length = Integer.parseInt(args[1]) * 1_000_000;
        Thread worker = new Thread(() -> Lab.sink = loop.applyAsLong(length), "checksum");
        worker.start();
        while (worker.isAlive()) {
            Thread.sleep(20);
            Lab.fillEden();
        }
    }

    private static long checksum(long sum, int from, int to) {
        for (int i = from; i < to; i++) {
            sum = (sum ^ (sum >>> 7)) * 0x9E3779B97F4A7C15L + i;
        }
        return sum;
    }

    private static long withLongCounter(long length) {
        long sum = 1;
        for (long i = 0; i < length; i++) {
            sum = (sum ^ (sum >>> 7)) * 0x9E3779B97F4A7C15L + i;
        }
        return sum;
    }

    private static long inChunks(int length) {
        long sum = 1;
        for (long from = 0; from < length; from += CHUNK) {
            sum = checksum(sum, (int) from, (int) Math.min(length, from + CHUNK));
        }
        return sum;
    }
}
