package forewarn;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What forewarn asked for, as lines of `key value`, and the file of JSON lines that it listens to. */
final class Plan {
    final File folder;
    final String root;
    final String jacoco;
    final boolean coverage;
    private final List<String> lines;
    private final OutputStream events;

    Plan(String folder) throws IOException {
        this.folder = new File(folder);
        lines = Files.readAllLines(new File(folder, "plan").toPath(), StandardCharsets.UTF_8);
        root = all("root").get(0);
        coverage = !all("jacoco").isEmpty();
        jacoco = coverage ? all("jacoco").get(0) : null;
        events = new FileOutputStream(new File(folder, "events"), true);
    }

    List<String> all(String key) {
        List<String> values = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(key + " ")) {
                values.add(line.substring(key.length() + 1));
            }
        }
        return values;
    }

    /** Takes names and values in turn. One write in append mode is never mixed with another JVM's. */
    void emit(String event, Object... fields) {
        StringBuilder line = new StringBuilder("{\"event\":").append(json(event));
        for (int at = 0; at < fields.length; at += 2) {
            line.append(',').append(json(fields[at])).append(':').append(json(fields[at + 1]));
        }
        try {
            events.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String json(Object value) {
        if (value instanceof Map) {
            StringJoiner pairs = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((key, inner) -> pairs.add(json(key.toString()) + ":" + json(inner)));
            return pairs.toString();
        }
        if (value instanceof Collection) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            ((Collection<?>) value).forEach(item -> items.add(json(item)));
            return items.toString();
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        StringBuilder text = new StringBuilder("\"");
        for (char c : ((String) value).toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                text.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
            } else {
                text.append(c);
            }
        }
        return text.append('"').toString();
    }
}
