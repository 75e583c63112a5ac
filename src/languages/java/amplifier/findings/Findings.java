package forewarn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Keeps the best example of each difference, and reports those that hold up, the likeliest first.
 */
final class Findings {
    private static final int MOST_REPORTS = 45;
    private static final int MOST_TRIES_OF_A_SIGNATURE = 3;
    /** These are taken off a score, as forewarn's own ranking does. */
    private static final int ODD_PENALTY = 15;
    private static final int REPETITION_PENALTY = 25;
    private static final int SIMILAR_TO_INTENDED_PENALTY = 20;
    private static final int INTENDED_PENALTY = 80;

    private final Reporter reporter;
    private final Map<String, Difference> waiting = new LinkedHashMap<>();
    private final Map<String, Integer> triesBySignature = new HashMap<>();
    private final List<String> reportedFamilies = new ArrayList<>();
    /** The signatures and the families of the differences that the project's own tests assert. */
    private final Set<String> intended = new HashSet<>();

    Findings(Reporter reporter) {
        this.reporter = reporter;
    }

    void markAsIntended(Difference difference) {
        Collections.addAll(intended, difference.signature(), difference.family);
    }

    /** Says whether no difference like it has been seen. */
    boolean offer(Difference difference) {
        String signature = difference.signature();
        Difference known = waiting.get(signature);
        boolean isNew = known == null && !triesBySignature.containsKey(signature);
        if (triesBySignature.getOrDefault(signature, 0) < MOST_TRIES_OF_A_SIGNATURE
                && (known == null || isSimpler(difference, known))) {
            waiting.put(signature, difference);
        }
        return isNew;
    }

    private static boolean isSimpler(Difference first, Difference second) {
        if (first.oddCount() != second.oddCount()) {
            return first.oddCount() < second.oddCount();
        }
        return first.script.size() < second.script.size();
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    /** Says whether any was waiting that has at least this score. */
    boolean reportBest(Sides sides, int leastScore) {
        Difference best =
                waiting.values().stream().max(Comparator.comparing(this::score)).orElse(null);
        if (best == null || score(best) < leastScore || reportedFamilies.size() >= MOST_REPORTS) {
            return false;
        }
        waiting.remove(best.signature());
        triesBySignature.merge(best.signature(), 1, Integer::sum);
        Difference confirmed = confirm(best, sides);
        if (confirmed != null && reporter.report(confirmed, pinned(confirmed), sides)) {
            reportedFamilies.add(best.family);
            // One with odd input may yet be bettered.
            if (confirmed.oddCount() == 0) {
                triesBySignature.put(best.signature(), MOST_TRIES_OF_A_SIGNATURE);
            }
        }
        return true;
    }

    private int score(Difference difference) {
        int score = difference.kind.score;
        score -= ODD_PENALTY * difference.oddCount() * difference.oddCount();
        score -= REPETITION_PENALTY * Collections.frequency(reportedFamilies, difference.family);
        if (intended.contains(difference.signature()) && difference.kind != Difference.Kind.CRASH) {
            return score - INTENDED_PENALTY;
        }
        return score - (intended.contains(difference.family) ? SIMILAR_TO_INTENDED_PENALTY : 0);
    }

    private String pinned(Difference difference) {
        if (intended.contains(difference.signature())) {
            return "same";
        }
        return intended.contains(difference.family) ? "similar" : "no";
    }

    /** Returns it shrunk, or null if it depends on chance or on what earlier scripts did. */
    private static Difference confirm(Difference found, Sides sides) {
        Function<Script, Difference> rerun = script -> {
            Difference again = Difference.atEndOf(script, sides, Run.USUAL_FUEL);
            return again != null && again.signature().equals(found.signature()) ? again : null;
        };
        Difference repeated = rerun.apply(found.script);
        if (repeated == null || !repeated.old.isSameAs(found.old)) {
            return null;
        }
        Script shortest = Shrinker.shrink(found.script, it -> rerun.apply(it) != null);
        Difference shrunk = rerun.apply(shortest);
        if (shrunk == null || !shrunk.isWritable) {
            return null;
        }
        Difference fresh =
                Difference.atEndOf(shrunk.script, sides.afresh(), Run.FUEL_TO_PROVE_HANG);
        boolean holds = fresh != null && fresh.isWritable
                && fresh.old.isSameAs(shrunk.old) && fresh.now.isSameAs(shrunk.now);
        return holds ? fresh : null;
    }
}
