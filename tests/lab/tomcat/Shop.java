package shop;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A web application with one fault behind each of its paths. */
@WebServlet("/*")
public final class Shop extends HttpServlet {
    private static final long serialVersionUID = 1;

    private static final ThreadLocal<Visitor> VISITOR = new ThreadLocal<>();

    private final QuoteService quotes = new QuoteService();

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        switch (request.getPathInfo()) {
            case "/quote" -> quotes.quote(request.getQueryString());
            case "/cart" -> request.getSession().setAttribute("cart", new Cart());
            case "/visit" -> VISITOR.set(new Visitor());
            default -> response.sendError(404);
        }
    }
}

/** Its cache has the whole query for a key, and no query comes twice. */
final class QuoteService {
    private final Map<String, Quote> cache = new ConcurrentHashMap<>();

    Quote quote(String query) {
        return cache.computeIfAbsent(query, Quote::new);
    }
}

final class Quote {
    final List<String> lines = new ArrayList<>();

    Quote(String query) {
        for (int line = 0; line < 100; line++) {
            lines.add("Line " + line + " of the quote for " + query);
        }
    }
}

/** A client that keeps no cookie gets a session and a cart with each request. */
final class Cart {
    final byte[] preview = new byte[8000];
}

/** It is never removed from its pool thread, and so keeps the application's class loader. */
final class Visitor {}
