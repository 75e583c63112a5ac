package forewarn;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** What forewarn asks of this run. The file `plan` holds it as lines of `key value`. */
final class Plan {
    /** The folder that holds the plan, the events and the recorded probes. */
    final File folder;
    /** The root of the checkout whose tests run. */
    final String root;

    private final List<String> lines;

    Plan(String folder) throws IOException {
        this.folder = new File(folder);
        lines = Files.readAllLines(new File(folder, "plan").toPath(), StandardCharsets.UTF_8);
        root = values("root").get(0);
    }

    boolean measuresCoverage() {
        return !values("jacoco").isEmpty();
    }

    /** Returns the path of JaCoCo's agent. Only a plan that measures coverage has one. */
    String jacocoAgentJar() {
        return values("jacoco").get(0);
    }

    /** Returns the value of each line that has this key, in order. */
    List<String> values(String key) {
        String prefix = key + " ";
        List<String> values = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(prefix)) {
                values.add(line.substring(prefix.length()));
            }
        }
        return values;
    }
}
