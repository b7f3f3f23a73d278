import java.io.File;

/** Allocates until the flight recorder has written the given number of bytes to a folder. */
public final class Allocate {
    private Allocate() {}

    public static void main(String[] args) {
        File repository = new File(args[0]);
        long wanted = Long.parseLong(args[1]);
        while (size(repository) < wanted) {
            for (int i = 0; i < 100_000; i++) {
                Lab.sink = i % 3 == 0 ? new long[100] : new byte[1000];
            }
        }
    }

    private static long size(File file) {
        File[] children = file.listFiles();
        if (children == null) {
            return file.length();
        }
        long sum = 0;
        for (File child : children) {
            sum += size(child);
        }
        return sum;
    }
}
