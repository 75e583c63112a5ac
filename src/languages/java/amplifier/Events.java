package forewarn;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells forewarn what the search finds, as one JSON object a line. */
final class Events {
    /** This goes to forewarn's log, even once the project's own output is silenced. */
    static final PrintStream LOG = System.err;

    private final PrintStream file;

    Events(String path) throws IOException {
        file = new PrintStream(new FileOutputStream(path, true), false, "UTF-8");
    }

    /** Takes each key before its value. */
    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            object.put((String) keysAndValues[index], keysAndValues[index + 1]);
        }
        return object;
    }

    void send(String event, Object... keysAndValues) {
        Map<String, Object> object = object(keysAndValues);
        object.put("event", event);
        file.print(json(object) + "\n");
        file.flush();
    }

    private static String json(Object value) {
        List<String> parts = new ArrayList<>();
        if (value instanceof Map) {
            ((Map<?, ?>) value).forEach((key, each) -> parts.add(json(key) + ":" + json(each)));
            return "{" + String.join(",", parts) + "}";
        }
        if (value instanceof Collection) {
            ((Collection<?>) value).forEach(each -> parts.add(json(each)));
            return "[" + String.join(",", parts) + "]";
        }
        if (value instanceof String) {
            // This replaces half a surrogate pair, which JSON cannot hold.
            byte[] encoded = ((String) value).getBytes(StandardCharsets.UTF_8);
            return Literals.quote(new String(encoded, StandardCharsets.UTF_8), '"');
        }
        return String.valueOf(value);
    }
}
