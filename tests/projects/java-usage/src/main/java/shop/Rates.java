package shop;

import java.util.HashMap;
import java.util.Map;

public class Rates {
    private static final Map<String, Integer> CACHE = new HashMap<>();

    public static int of(String name) {
        return CACHE.computeIfAbsent(name, Tariffs::lookUp);
    }
}
