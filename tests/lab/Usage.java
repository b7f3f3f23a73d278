import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;

/** What Linux has counted for this process. */
final class Usage {
    private Usage() {}

    static long pageFaults() {
        String stat = read("stat").get(0);
        return Long.parseLong(stat.substring(stat.lastIndexOf(')')).split(" ")[8]);
    }

    static long peakResidentKib() {
        String line = read("status").stream().filter(it -> it.startsWith("VmHWM")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    private static List<String> read(String file) {
        try {
            return Files.readAllLines(Paths.get("/proc/self", file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
