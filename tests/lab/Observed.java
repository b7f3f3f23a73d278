import java.io.IOException;

/** A healthy program that stands still twice, so that tools can count what happens between. */
public final class Observed {
    private Observed() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Lab.churn(4);
        Lab.scrape("beans-1.txt");
        Lab.awaitObserver();
        Lab.churn(12);
        Lab.scrape("beans-2.txt");
        Lab.awaitObserver();
        Lab.churn(2);
    }
}
