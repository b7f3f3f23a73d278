/** One thread spends seconds in a loop that C2 compiles without a poll. Another fills eden. */
public final class CountedLoop {
    private CountedLoop() {}

    public static void main(String[] args) throws InterruptedException {
        // Under -Xbatch, the method has been compiled by the time that these calls are done.
        for (int i = 0; i < 50_000; i++) {
            Lab.sink = checksum(100 + i % 100);
        }
        Thread worker = new Thread(() -> Lab.sink = checksum(1_500_000_000), "checksum");
        worker.start();
        while (worker.isAlive()) {
            Thread.sleep(100);
            Lab.fillEden();
        }
    }

    private static long checksum(int length) {
        long sum = 1;
        for (int i = 0; i < length; i++) {
            sum = (sum ^ (sum >>> 7)) * 0x9E3779B97F4A7C15L + i;
        }
        return sum;
    }
}
