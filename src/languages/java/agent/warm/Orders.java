package forewarn;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** A file of entries that each read `key value`, and are divided by zero characters. */
final class Orders {
    private final String[] entries;

    Orders(String path) throws IOException {
        byte[] content = Files.readAllBytes(Paths.get(path));
        entries = new String(content, StandardCharsets.UTF_8).split("\0");
    }

    /** Returns the value of each entry that has this key, in order. */
    List<String> values(String key) {
        List<String> values = new ArrayList<>();
        for (String entry : entries) {
            if (entry.startsWith(key + " ")) {
                values.add(entry.substring(key.length() + 1));
            }
        }
        return values;
    }

    String value(String key) {
        return values(key).get(0);
    }
}
