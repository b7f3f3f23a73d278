import java.util.LinkedList;
import java.util.List;

/** Keeps arrays of the size in its argument, in KiB, until the heap runs out. */
public final class Retain {
    private Retain() {}

    public static void main(String[] args) {
        int bytes = Integer.parseInt(args[0]) * 1024;
        // The list is local, so the heap has room again when the error's trace is printed.
        List<byte[]> kept = new LinkedList<>();
        while (true) {
            kept.add(new byte[bytes]);
        }
    }
}
