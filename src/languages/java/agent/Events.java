package forewarn;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** The file `events`, to which each JVM adds lines of JSON while forewarn reads them. */
final class Events {
    private final OutputStream file;

    Events(Plan plan) throws IOException {
        this(new File(plan.folder, "events"));
    }

    Events(File path) throws IOException {
        boolean append = true;
        file = new FileOutputStream(path, append);
    }

    /** Starts an event, as in {@code events.named("start").with("id", id).send()}. */
    Event named(String name) {
        return new Event().with("event", name);
    }

    /** Tells the user something. */
    void note(String text) {
        named("note").with("text", text).send();
    }

    /** An event that has not been sent yet. */
    final class Event {
        private final Map<String, Object> fields = new LinkedHashMap<>();

        /** Adds a field, whose value is a string, a number, null, a collection or a map. */
        Event with(String name, Object value) {
            fields.put(name, value);
            return this;
        }

        void send() {
            try {
                // One write in append mode is never mixed with another JVM's.
                file.write((toJson(fields) + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
    }

    private static String toJson(Object value) {
        if (value instanceof String) {
            return quoted((String) value);
        }
        if (value instanceof Map) {
            StringJoiner object = new StringJoiner(",", "{", "}");
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                object.add(quoted(entry.getKey().toString()) + ":" + toJson(entry.getValue()));
            }
            return object.toString();
        }
        if (value instanceof Collection) {
            StringJoiner array = new StringJoiner(",", "[", "]");
            for (Object item : (Collection<?>) value) {
                array.add(toJson(item));
            }
            return array.toString();
        }
        return String.valueOf(value);
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char character : text.toCharArray()) {
            if (character < ' ' || character == '"' || character == '\\') {
                String hex = Integer.toHexString(character);
                json.append("\\u").append("0000", hex.length(), 4).append(hex);
            } else {
                json.append(character);
            }
        }
        return json.append('"').toString();
    }
}
