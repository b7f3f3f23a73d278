import java.io.IOException;

/** Makes a little garbage without end, until the observer has seen enough. */
public final class Busy {
    private Busy() {}

    public static void main(String[] args) throws IOException {
        Thread worker = new Thread(() -> {
            try {
                while (true) {
                    Lab.fillEden();
                    Thread.sleep(50);
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }, "worker");
        worker.setDaemon(true);
        worker.start();
        Lab.awaitObserver();
    }
}
