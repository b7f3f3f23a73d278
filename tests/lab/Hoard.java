import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** Fills the heap and dumps it. The arguments are "shop" or "list", a count and the file. */
public final class Hoard {
    private static final Map<String, Session> sessions = new ConcurrentHashMap<>();
    private static final Map<Long, Product> catalogue = new LinkedHashMap<>();
    private static final List<Integer> list = new LinkedList<>();

    private Hoard() {}

    static final class Product {
        final String title;
        final List<String> tags = new ArrayList<>();

        Product(long id) {
            title = "A product with a title of the usual length, number " + id;
            tags.add("tag-" + id % 977);
        }
    }

    static final class Line {
        final Product product;
        final int quantity;

        Line(Product product, int quantity) {
            this.product = product;
            this.quantity = quantity;
        }
    }

    static final class Session {
        final Map<String, String> attributes = new HashMap<>();
        final List<Line> cart = new ArrayList<>();
        final byte[] token = new byte[96];
    }

    public static void main(String[] args) throws IOException {
        int count = Integer.parseInt(args[1]);
        if (args[0].equals("list")) {
            for (int i = 0; i < count; i++) {
                list.add(i);
            }
        } else {
            fillShop(count);
        }
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }

    /** Maps, strings and lists, with products that many sessions share. */
    private static void fillShop(int count) {
        Random random = new Random(1);
        int products = count / 4 + 1;
        for (long id = 0; id < products; id++) {
            catalogue.put(id, new Product(id));
        }
        for (int i = 0; i < count; i++) {
            Session session = new Session();
            session.attributes.put("user", "customer-" + i + "@shop.example");
            session.attributes.put("agent", "Mozilla/5.0 (X11; Linux x86_64) build " + i % 1000);
            for (int line = random.nextInt(5); line > 0; line--) {
                session.cart.add(new Line(catalogue.get((long) random.nextInt(products)), line));
            }
            sessions.put(Long.toHexString(random.nextLong()), session);
        }
    }
}
