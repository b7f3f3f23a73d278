import java.util.Random;

/** A fixed amount of allocation in one of several shapes, so that collections can be counted. */
public final class Load {
    private static final int KIB_IN_MIB = 1024;

    private Load() {}

    public static void main(String[] args) throws InterruptedException {
        long faultsBefore = Usage.pageFaults();
        int first = Integer.parseInt(args[1]);
        int second = Integer.parseInt(args[2]);
        switch (args[0]) {
            case "steady":
                steady(first, second);
                break;
            case "cache":
                cache(first, second);
                break;
            case "walk":
                walk(first, second);
                break;
            case "litter":
                litter(first, second);
                break;
            case "spikes":
                spikes(first, second);
                break;
            case "arrays":
                arrays(first, second);
                break;
            case "nodes":
                nodes(first, second);
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
        System.out.println("page faults: " + (Usage.pageFaults() - faultsBefore));
        System.out.println("peak resident: " + Usage.peakResidentKib());
    }

    /** Holds a live set, and makes garbage beside it. */
    private static void steady(int liveMib, int garbageMib) {
        Object[] live = fill(liveMib);
        garbage(garbageMib);
        Lab.sink = live;
    }

    /** One object in four replaces the oldest entry of a cache, and so lives for a while. */
    private static void cache(int cacheMib, int garbageMib) {
        Object[] cache = new Object[cacheMib * KIB_IN_MIB];
        for (int i = 0; i < garbageMib * KIB_IN_MIB / 4; i++) {
            cache[i % cache.length] = kib();
            Lab.sink = kib();
            Lab.sink = kib();
            Lab.sink = kib();
        }
    }

    /** Renews a cache at a pace that leaves a concurrent cycle time to run. */
    private static void walk(int cacheMib, int totalMib) throws InterruptedException {
        Object[] cache = fill(cacheMib);
        for (int i = 0; i < totalMib * KIB_IN_MIB; i++) {
            cache[i % cache.length] = kib();
            if (i % KIB_IN_MIB == 0) {
                Thread.sleep(2);
            }
        }
    }

    /** Fills eden with small dead objects that point at each other, and then rests. */
    private static void litter(int mib, int restMillis) throws InterruptedException {
        for (int i = 0; i < mib * 32; i++) {
            Lab.sink = chain(1);
        }
        Thread.sleep(restMillis);
    }

    /** Mostly garbage, but now and then a batch of which everything survives. */
    private static void spikes(int liveMib, int batchMib) {
        Object[] live = fill(liveMib);
        Random random = new Random(1);
        for (int round = 0; round < 12; round++) {
            garbage(100 + random.nextInt(60));
            Object[] batch = fill(batchMib);
            garbage(40);
            Lab.sink = batch;
        }
        Lab.sink = live;
    }

    private static void arrays(int arrayKib, int totalMib) {
        for (int i = 0; i < totalMib * KIB_IN_MIB / arrayKib; i++) {
            Lab.sink = new byte[arrayKib * 1024];
        }
    }

    /** A live set of many small objects, which is slow to mark and to copy, and garbage beside it. */
    private static void nodes(int thousands, int garbageMib) {
        Object live = chain(thousands);
        garbage(garbageMib);
        Lab.sink = live;
        if (garbageMib == 0) {
            System.gc();
            Runtime heap = Runtime.getRuntime();
            System.out.println("heap in use: " + (heap.totalMemory() - heap.freeMemory()));
        }
    }

    private static Object chain(int thousands) {
        Object[] head = null;
        for (int i = 0; i < thousands * 1000; i++) {
            head = new Object[] {head, null, null, null};
        }
        return head;
    }

    private static Object[] fill(int mib) {
        Object[] objects = new Object[mib * KIB_IN_MIB];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = kib();
        }
        return objects;
    }

    private static void garbage(int mib) {
        for (int i = 0; i < mib * KIB_IN_MIB; i++) {
            Lab.sink = kib();
        }
    }

    private static Object kib() {
        return new byte[1008];
    }
}
