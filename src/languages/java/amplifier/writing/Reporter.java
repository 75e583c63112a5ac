package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes confirmed findings as tests, and sends them to forewarn, which ranks and tries them. */
final class Reporter {
    private static final int LONGEST_QUOTE_IN_COMMENT = 36;

    private final Events events;
    private final Changes changes;
    private final String tag;
    private final Map<Build, Javac> compilers = new HashMap<>();
    private final Map<String, Map<String, String>> typeOwnersByPath = new HashMap<>();

    Reporter(Events events, Changes changes, String tag) {
        this.events = events;
        this.changes = changes;
        this.tag = tag;
    }

    /** Says whether its test compiles on both versions. */
    boolean report(Difference difference, String pinned, Sides sides) {
        Script script = difference.script;
        String comment =
                "Was " + inBrief(difference.old) + ", and is now " + inBrief(difference.now) + ".";
        WrittenTest test =
                testOf(script, sides).expecting(difference.old, sides.old).withComment(comment);
        if (difference.kind == Difference.Kind.HANG) {
            test.withTimeLimit();
        }
        if (!compiles(test, sides.old) || !compiles(test, sides.now)) {
            return false;
        }
        Object testOfNew = null;
        if (difference.kind != Difference.Kind.HANG && !difference.now.isInternal) {
            WrittenTest other = testOf(script, sides).expecting(difference.now, sides.now);
            testOfNew = compiles(other.withComment(comment), sides.now) ? other.asJson() : null;
        }
        Run run = new Run(script, sides.now, Run.USUAL_FUEL);
        events.send("finding",
                "kind", difference.kind.name().toLowerCase(Locale.ROOT),
                "family", difference.family, "pattern", difference.pattern,
                "route", changes.changedAmong(run.lines).hashCode(),
                "odd_edits", difference.oddCount(),
                "is_by_inspection", script.last().isInspection, "pinned", pinned,
                "statements", test.shownStatements,
                "old", behaviourOf(difference.old), "new", behaviourOf(difference.now),
                "method", reachedMethod(run), "path", test.path,
                "test", test.asJson(), "test_of_new", testOfNew);
        return true;
    }

    void reportCrashInNewCode(Script script, Run run, Sides sides) {
        WrittenTest test = testOf(script, sides).expecting(null, sides.now)
                .withComment("This ends in " + inBrief(run.last()) + ".");
        if (compiles(test, sides.now)) {
            events.send("finding", "kind", "crash", "family", String.valueOf(run.last().place),
                    "pattern", "", "route", 0, "odd_edits", 0, "is_by_inspection", false,
                    "pinned", "no", "statements", test.shownStatements,
                    "new", behaviourOf(run.last()), "method", reachedMethod(run),
                    "path", test.path, "test", test.asJson());
        }
    }

    void reportTargets(BitSet lines) {
        events.send("targets", "lines", placesOf(lines));
    }

    void reportCovering(Script script, Run run, BitSet targets, Sides sides) {
        WrittenTest test = testOf(script, sides).expecting(run.last(), sides.now);
        BitSet lines = (BitSet) run.lines.clone();
        lines.and(targets);
        if (compiles(test, sides.now)) {
            events.send("covering", "path", test.path, "test", test.asJson(),
                    "lines", placesOf(lines), "odd_edits", script.oddCount());
        }
    }

    private WrittenTest testOf(Script script, Sides sides) {
        return new WrittenTest(script, sides, tag, typeOwnersByPath);
    }

    private boolean compiles(WrittenTest test, Side side) {
        return test.compilesWith(compilers.computeIfAbsent(side.build, Javac::new));
    }

    private List<Object> placesOf(BitSet lines) {
        List<Object> places = new ArrayList<>();
        lines.stream().mapToObj(changes.lines::get)
                .forEach(line -> places.add(Arrays.asList(line.path, line.sourceLine)));
        return places;
    }

    /** The changed line that threw, or else the last one that ran. */
    private Object reachedMethod(Run run) {
        List<Changes.Line> lines = new ArrayList<>();
        lines.add(changes.lineOf(run.last().place));
        lines.add(run.lastChangedLine < 0 ? null : changes.lines.get(run.lastChangedLine));
        changes.changedAmong(run.lines).stream().forEach(it -> lines.add(changes.lines.get(it)));
        lines.removeIf(line -> line == null || line.path == null || !line.isChanged);
        if (lines.isEmpty()) {
            return null;
        }
        Changes.Line line = lines.get(0);
        String owner = line.className.replaceAll(".*\\.|\\$\\d+", "").replace('$', '.');
        String name = line.method.equals("<init>") ? owner.replaceAll(".*\\.", "") : line.method;
        return Events.object(
                "path", line.path, "name", owner + "." + name, "line", line.sourceLine);
    }

    private static Object behaviourOf(Outcome outcome) {
        switch (outcome.kind) {
            case HANG:
                return Events.object("kind", "hang");
            case ERROR:
                return Events.object("kind", "error",
                        "text", simpleName(outcome.text), "message", outcome.message);
            case OBJECT:
                return Events.object("kind", "object", "text", simpleName(outcome.className));
            default:
                return Events.object("kind", "literal", "text", textOf(outcome));
        }
    }

    private static String textOf(Outcome value) {
        if (value.kind != Outcome.Kind.LITERAL) {
            return value.kind == Outcome.Kind.NULL ? "null" : "nothing";
        }
        return value.className.equals("java.lang.String") ? Literals.spell(value.text) : value.text;
    }

    private static String inBrief(Outcome outcome) {
        switch (outcome.kind) {
            case HANG:
                return "a hang";
            case ERROR:
                return simpleName(outcome.text);
            case OBJECT:
                return "an object";
            case NOTHING:
                return "no error";
            default:
                String text = textOf(outcome);
                boolean isLong = text.length() > LONGEST_QUOTE_IN_COMMENT;
                return isLong ? text.substring(0, LONGEST_QUOTE_IN_COMMENT) + "..." : text;
        }
    }

    private static String simpleName(String className) {
        return className.replaceAll(".*[.$]", "");
    }
}
