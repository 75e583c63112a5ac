package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The lines that the search aims at. Two versions are compared by their bytecode, which also shows
 * what a changed constant or a generated parser has done, and hides what a formatter has.
 */
final class Changes {
    /** A line of a class that has changed. All its lines are watched, to guide the search. */
    static final class Line {
        /** Its index in {@link Changes#lines}. */
        int number;
        String className;
        String method;
        /** This is from the repository's root, and null for generated code. */
        String path;
        int sourceLine;
        boolean isChanged;
    }

    final List<Line> lines = new ArrayList<>();
    final BitSet changedLines = new BitSet();
    /** The strings and numbers on the changed lines, old and new. */
    final Set<Object> constants = new LinkedHashSet<>();
    /** The names of the changed methods, and of what their changed lines use. */
    final Set<String> names = new HashSet<>();
    final Set<String> classNames = new TreeSet<>();

    private final Map<String, Map<Integer, Line>> linesByClass = new HashMap<>();
    private final List<String> productionFiles;

    private Changes(List<String> productionFiles) {
        this.productionFiles = productionFiles;
    }

    static Changes between(Build old, Build now, List<String> productionFiles) {
        Changes changes = new Changes(productionFiles);
        now.classFiles.forEach((name, code) -> {
            byte[] oldCode = old.classFiles.get(name);
            if (now.isProductionClass(name) && !Arrays.equals(code, oldCode)) {
                CompiledClass compiled = new CompiledClass(code);
                changes.add(name, compiled, changes.compare(new CompiledClass(oldCode), compiled));
            }
        });
        now.watchedLines = changes.linesByClass;
        return changes;
    }

    /** Each wanted line reads `number path`. */
    static Changes ofLines(Set<String> wanted, Build now, List<String> productionFiles) {
        Changes changes = new Changes(productionFiles);
        Set<String> paths = new HashSet<>();
        wanted.forEach(line -> paths.add(line.split(" ", 2)[1]));
        now.classFiles.forEach((name, code) -> {
            CompiledClass compiled = new CompiledClass(code);
            String path = changes.pathOf(compiled);
            if (now.isProductionClass(name) && paths.contains(path)) {
                Set<Integer> numbers = new HashSet<>();
                compiled.methods.values().forEach(method -> numbers.addAll(method.keySet()));
                numbers.removeIf(number -> !wanted.contains(number + " " + path));
                changes.add(name, compiled, numbers);
            }
        });
        now.watchedLines = changes.linesByClass;
        return changes;
    }

    /** Returns the numbers of the new version's lines that differ. */
    private Set<Integer> compare(CompiledClass old, CompiledClass now) {
        Set<Integer> changed = new HashSet<>();
        now.methods.forEach((method, newLines) -> {
            Map<Integer, CompiledClass.CompiledLine> oldLines =
                    old.methods.getOrDefault(method, Collections.emptyMap());
            if (instructionsOf(oldLines).equals(instructionsOf(newLines))) {
                return;
            }
            Set<Integer> differing = linesMissingFrom(oldLines, newLines);
            linesMissingFrom(newLines, oldLines).forEach(line -> takeHints(oldLines.get(line)));
            // If lines were only removed or moved, any of the method's may now do otherwise.
            changed.addAll(differing.isEmpty() ? newLines.keySet() : differing);
            if (method.startsWith("<clinit>")) {
                changed.addAll(linesReadingStaticFields(now));
            }
        });
        return changed;
    }

    private static List<String> instructionsOf(Map<Integer, CompiledClass.CompiledLine> lines) {
        List<String> instructions = new ArrayList<>();
        lines.values().forEach(line -> instructions.add(line.instructions.toString()));
        return instructions;
    }

    /** Returns the numbers of those `lines` that have no equal among the `others`. */
    private static Set<Integer> linesMissingFrom(
            Map<Integer, CompiledClass.CompiledLine> others,
            Map<Integer, CompiledClass.CompiledLine> lines) {
        List<String> unmatched = instructionsOf(others);
        Set<Integer> missing = new TreeSet<>();
        lines.forEach((number, line) -> {
            if (!unmatched.remove(line.instructions.toString())) {
                missing.add(number);
            }
        });
        return missing;
    }

    /** An initializer runs only once, so those who read its results stand in for it. */
    private static Set<Integer> linesReadingStaticFields(CompiledClass compiled) {
        Set<Integer> numbers = new HashSet<>();
        compiled.methods.values().forEach(lines -> lines.forEach((number, line) -> {
            if (line.readsStaticField) {
                numbers.add(number);
            }
        }));
        return numbers;
    }

    private void add(String className, CompiledClass compiled, Set<Integer> changed) {
        if (changed.isEmpty()) {
            return;
        }
        classNames.add(className);
        String path = pathOf(compiled);
        Map<Integer, Line> watched = new HashMap<>();
        linesByClass.put(className, watched);
        compiled.methods.forEach((method, methodLines) -> methodLines.forEach((number, code) -> {
            Line line = new Line();
            line.number = lines.size();
            line.className = className;
            line.method = method.replaceAll("^lambda\\$|(\\$\\d+)?\\(.*", "");
            line.path = path;
            line.sourceLine = number;
            line.isChanged = changed.contains(number);
            if (line.isChanged) {
                names.add(line.method);
                takeHints(code);
            }
            if (!line.method.equals("<clinit>") && watched.putIfAbsent(number, line) == null) {
                lines.add(line);
                changedLines.set(line.number, line.isChanged);
            }
        }));
    }

    private void takeHints(CompiledClass.CompiledLine line) {
        constants.addAll(line.constants);
        names.addAll(line.usedNames);
    }

    private String pathOf(CompiledClass compiled) {
        for (String path : productionFiles) {
            if (("/" + path).endsWith("/" + compiled.sourcePath)) {
                return path;
            }
        }
        return null;
    }

    /** The changed lines among those that a run ran. */
    BitSet changedAmong(BitSet ran) {
        BitSet both = (BitSet) ran.clone();
        both.and(changedLines);
        return both;
    }

    /** Returns null if the frame is in no watched line. */
    Line lineOf(StackTraceElement frame) {
        Map<Integer, Line> watched = frame == null ? null : linesByClass.get(frame.getClassName());
        return watched == null ? null : watched.get(frame.getLineNumber());
    }
}
