/** Asks for a collection as many times as its argument says, with plenty of heap free. */
public final class ExplicitGc {
    private ExplicitGc() {}

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Lab.churn(1);
            System.gc();
        }
    }
}
