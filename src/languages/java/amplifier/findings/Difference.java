package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A step that came to something else on the new version. Its script ends with that step. */
final class Difference {
    /** The names are those of forewarn's own ranking, whose scores these only foresee. */
    enum Kind {
        CRASH(100), HANG(100), ERROR_BECAME_INTERNAL(70), NOW_REJECTS(60), VALUE(50),
        OTHER_ERROR(30), OTHER_MESSAGE(30), NOW_ACCEPTS(10);

        final int score;

        Kind(int score) {
            this.score = score;
        }
    }

    private static final int LONGEST_WORD = 5;

    final Script script;
    final Outcome old;
    final Outcome now;
    final Kind kind;
    /** Differences of one family look alike, and mostly have one cause. */
    final String family;
    final String pattern;
    /** A rerun has shown that no earlier step fails, so a test can get as far as the difference. */
    boolean isWritable;

    private Difference(Script script, Outcome old, Outcome now) {
        this.script = script;
        this.old = old;
        this.now = now;
        kind = kindOf(old, now);
        String member = script.last().member.shortName();
        if (kind != Kind.VALUE) {
            family = kind + " " + errorAndPlace(now.isValue() ? old : now);
            pattern = "";
        } else if (isText(old) && isText(now)) {
            family = "text " + shapeOfChange(old.text, now.text);
            pattern = member;
        } else {
            family = "value of " + member;
            pattern = sketch(old) + " to " + sketch(now);
        }
    }

    /** What follows a step that fails on one side alone says nothing more. */
    static List<Difference> allBetween(Script script, Run oldRun, Run newRun) {
        List<Difference> differences = new ArrayList<>();
        for (int index = 0; index < script.steps.size(); index++) {
            Outcome old = oldRun.outcomes[index];
            Outcome now = newRun.outcomes[index];
            if (differ(old, now)) {
                differences.add(new Difference(script.upTo(index), old, now));
            }
            if (old.isValue() != now.isValue()) {
                break;
            }
        }
        return oldRun.isDiscarded || newRun.isDiscarded ? Collections.emptyList() : differences;
    }

    /** Runs the script on both versions. Returns null unless its last step differs. */
    static Difference atEndOf(Script script, Sides sides, long fuel) {
        Run oldRun = new Run(script, sides.old, fuel);
        Run newRun = new Run(script, sides.now, fuel);
        if (oldRun.isDiscarded || newRun.isDiscarded || !differ(oldRun.last(), newRun.last())) {
            return null;
        }
        Difference difference = new Difference(script, oldRun.last(), newRun.last());
        difference.isWritable = oldRun.reachesLastStepCleanly() && newRun.reachesLastStepCleanly();
        return difference;
    }

    private static boolean differ(Outcome old, Outcome now) {
        boolean isUnknown = old.kind == Outcome.Kind.SKIPPED || now.kind == Outcome.Kind.SKIPPED;
        // A test could not expect these of the old version, or could not tell them from the new.
        boolean isUntestable = old.kind == Outcome.Kind.HANG || old.isInternal
                || old.isValue() && now.isValue() && !areTellable(old, now);
        return !isUnknown && !isUntestable && !old.isSameAs(now);
    }

    private static boolean areTellable(Outcome old, Outcome now) {
        List<Outcome.Kind> kinds = Arrays.asList(old.kind, now.kind);
        return !kinds.contains(Outcome.Kind.NOTHING)
                && (kinds.contains(Outcome.Kind.NULL) || !kinds.contains(Outcome.Kind.OBJECT));
    }

    private static Kind kindOf(Outcome old, Outcome now) {
        if (now.kind == Outcome.Kind.HANG) {
            return Kind.HANG;
        }
        if (now.isValue()) {
            return old.isValue() ? Kind.VALUE : Kind.NOW_ACCEPTS;
        }
        if (now.isInternal && !now.isWrongIndex) {
            return old.isValue() ? Kind.CRASH : Kind.ERROR_BECAME_INTERNAL;
        }
        if (old.isValue()) {
            return Kind.NOW_REJECTS;
        }
        return old.text.equals(now.text) ? Kind.OTHER_MESSAGE : Kind.OTHER_ERROR;
    }

    private static String errorAndPlace(Outcome error) {
        StackTraceElement place = error.place;
        return error.text + (place == null ? "" : place.getClassName() + place.getMethodName());
    }

    private static boolean isText(Outcome value) {
        return value.kind == Outcome.Kind.LITERAL && !value.className.matches(
                "java\\.lang\\.(Boolean|Byte|Short|Integer|Long|Float|Double)");
    }

    private static String sketch(Outcome value) {
        boolean isWord = value.text.length() <= LONGEST_WORD && value.text.matches("\\D*");
        return value.kind + (isWord ? value.text : "");
    }

    /** Says whether the text grew or shrank, and by what kind of character it first differs. */
    private static String shapeOfChange(String old, String now) {
        int start = 0;
        int sharedLength = Math.min(old.length(), now.length());
        while (start < sharedLength && old.charAt(start) == now.charAt(start)) {
            start++;
        }
        if (old.equalsIgnoreCase(now)) {
            return "has another case";
        }
        if (old.length() == now.length()) {
            return "turns " + kindOfCharacter(old, start) + " into " + kindOfCharacter(now, start);
        }
        return old.length() > now.length()
                ? "loses " + kindOfCharacter(old, start)
                : "gains " + kindOfCharacter(now, start);
    }

    private static String kindOfCharacter(String text, int index) {
        char letter = text.charAt(index);
        if (Character.isLetterOrDigit(letter)) {
            return "a word";
        }
        return letter <= ' ' ? "space" : String.valueOf(letter);
    }

    String signature() {
        return family + " / " + pattern;
    }

    int oddCount() {
        return Math.max(script.oddCount(), now.hadOddOperand ? 1 : 0);
    }
}
