import java.io.IOException;

/** A healthy program: all that it allocates dies young. */
public final class Churn {
    private Churn() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Lab.churn(24);
        // Eden has just been emptied, so no collection can follow this reading.
        Lab.scrape("beans.txt");
    }
}
