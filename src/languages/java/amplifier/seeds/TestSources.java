package forewarn;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the files of tests that are likeliest to run the change, since reading one is slow. */
final class TestSources {
    private static final int MOST_FILES = 40;
    private static final int MOST_CHARACTERS = 700_000;
    private static final Pattern BASE_CLASS = Pattern.compile("class \\w+\\s+extends\\s+(\\w+)");

    private static final int SCORE_OF_CHANGED_FILE = 100;
    private static final int SCORE_OF_NAMESAKE = 30;
    private static final int SCORE_OF_SAME_PACKAGE = 5;
    /** A name that the change has and the file mentions counts this, over the files that do. */
    private static final double SCORE_OF_MENTION = 20;

    final List<TestSource> chosen = new ArrayList<>();
    /** The base classes of the chosen, whose set-up and helpers those use. */
    final List<TestSource> bases = new ArrayList<>();
    int containerFileCount;

    TestSources(Path root, List<String> paths, List<String> changedPaths, Changes changes)
            throws IOException {
        List<TestSource> all = new ArrayList<>();
        for (String path : paths) {
            byte[] content = Files.readAllBytes(root.resolve(path));
            all.add(new TestSource(path, new String(content, StandardCharsets.UTF_8)));
        }
        Map<TestSource, Double> scores = scoresOf(all, changedPaths, changes);
        all.sort(Comparator.comparing(source -> -scores.get(source)));

        int characterCount = 0;
        for (TestSource source : all) {
            if (source.needsContainer()) {
                containerFileCount++;
            } else if (source.hasTests() && chosen.size() < MOST_FILES
                    && characterCount < MOST_CHARACTERS) {
                chosen.add(source);
                characterCount += source.text.length();
            }
        }
        chosen.forEach(source -> addBases(source, all));
    }

    private void addBases(TestSource source, List<TestSource> all) {
        Matcher base = BASE_CLASS.matcher(source.text);
        while (base.find()) {
            for (TestSource other : all) {
                boolean isKnown = chosen.contains(other) || bases.contains(other);
                if (other.className.equals(base.group(1)) && !isKnown) {
                    bases.add(other);
                    addBases(other, all);
                }
            }
        }
    }

    private static Map<TestSource, Double> scoresOf(
            List<TestSource> all, List<String> changedPaths, Changes changes) {
        Set<String> simpleNames = new HashSet<>();
        Set<String> packages = new HashSet<>();
        for (String name : changes.classNames) {
            simpleNames.add(name.replaceAll(".*\\.|\\$.*", ""));
            packages.add(name.replaceAll("\\.?[^.]*$", ""));
        }
        Map<TestSource, Double> scores = new HashMap<>();
        for (TestSource source : all) {
            double score = changedPaths.contains(source.path) ? SCORE_OF_CHANGED_FILE : 0;
            if (simpleNames.contains(source.className.replaceAll("^Test|Tests?$", ""))) {
                score += SCORE_OF_NAMESAKE;
            }
            score += packages.contains(source.packageName) ? SCORE_OF_SAME_PACKAGE : 0;
            scores.put(source, score);
        }
        Set<String> names = new HashSet<>(simpleNames);
        names.addAll(changes.names);
        for (String name : names) {
            List<TestSource> users = new ArrayList<>(all);
            users.removeIf(source -> !source.words.contains(name));
            users.forEach(user -> scores.merge(user, SCORE_OF_MENTION / users.size(), Double::sum));
        }
        return scores;
    }
}
