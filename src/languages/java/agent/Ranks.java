package forewarn;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * Says which tests run, and in what order. They run by rising rank, and a class or any other group
 * has the lowest rank of its tests.
 */
final class Ranks {
    /** A test that the plan does not know is new, and runs before all others. */
    static final int NEW = -1;
    static final int LEFT_OUT = Integer.MAX_VALUE;

    /** The rank of each test method, and of each top-level class. */
    private static final Map<String, Integer> RANKS = new HashMap<>();
    /** The shard that runs each test method that forewarn knows. */
    private static final Map<String, Integer> SHARDS = new HashMap<>();
    /** If there are any, only the tests within these top-level classes run. */
    private static final Set<String> CHOSEN_CLASSES = new HashSet<>();
    private static boolean keepsRunnerOrder;
    private static int ownShard;
    private static int shardCount = 1;
    /** Whether the build fails if a module runs no test. */
    private static boolean buildInsistsOnTests;
    /** Whether one test must run for the build's sake alone, and which, once that is settled. */
    private static boolean needsFiller;
    private static String filler;

    /** Gives the rank of a test or of a group, as some framework describes those. */
    interface Ranker {
        int rankOf(Object node) throws ReflectiveOperationException;
    }

    private Ranks() {}

    static void load(Plan plan) {
        keepsRunnerOrder = !plan.values("keep").isEmpty();
        buildInsistsOnTests = !plan.values("insist").isEmpty();
        for (String test : plan.values("run")) {
            RANKS.putIfAbsent(test, RANKS.size());
            RANKS.putIfAbsent(topLevelClassOf(test), RANKS.size());
        }
        // A method runs with all its parameters if it runs with any.
        for (String test : plan.values("leave")) {
            RANKS.putIfAbsent(test, LEFT_OUT);
        }
        for (String className : plan.values("suite")) {
            CHOSEN_CLASSES.add(topLevelClassOf(className));
        }
        for (String line : plan.values("dealt")) {
            String[] shardAndTest = line.split(" ", 2);
            SHARDS.put(shardAndTest[1], Integer.valueOf(shardAndTest[0]));
        }
        for (String line : plan.values("share")) {
            String[] shardAndCount = line.split(" ");
            ownShard = Integer.parseInt(shardAndCount[0]);
            shardCount = Integer.parseInt(shardAndCount[1]);
        }
    }

    /** Whether there is a plan to follow. Tests that a test runs itself are left alone. */
    static boolean shouldFollowPlan() {
        boolean hasPlan = !RANKS.isEmpty() || !CHOSEN_CLASSES.isEmpty() || shardCount != 1;
        return hasPlan && !Recorder.isInsideTest();
    }

    /** Takes the names of all the test classes that this JVM was started for. */
    static synchronized void expectClasses(Set<String> classNames) {
        boolean hasTestToRun = classNames.stream().anyMatch(Ranks::isChosen);
        for (String test : RANKS.keySet()) {
            hasTestToRun |= test.contains("#")
                    && classNames.contains(topLevelClassOf(test))
                    && plannedRank(Collections.singleton(test)) != LEFT_OUT;
        }
        needsFiller = buildInsistsOnTests && !hasTestToRun;
    }

    /** A user may name a class without its package. */
    private static boolean isChosen(String className) {
        String simpleName = className.substring(className.lastIndexOf('.') + 1);
        return CHOSEN_CLASSES.contains(className) || CHOSEN_CLASSES.contains(simpleName);
    }

    static boolean keepsRunnerOrder() {
        return keepsRunnerOrder;
    }

    /** Returns the nodes that are to run, sorted by rank if that is allowed. */
    static List<Object> arranged(Collection<?> nodes, boolean mayReorder, Ranker ranker)
            throws ReflectiveOperationException {
        Map<Object, Integer> ranks = new IdentityHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (Object node : nodes) {
            int rank = ranker.rankOf(node);
            if (rank != LEFT_OUT) {
                ranks.put(node, rank);
                kept.add(node);
            }
        }
        if (mayReorder && !keepsRunnerOrder) {
            kept.sort(Comparator.comparing(ranks::get));
        }
        return kept;
    }

    static int lowest(Collection<?> nodes, Ranker ranker) throws ReflectiveOperationException {
        int lowest = LEFT_OUT;
        for (Object node : nodes) {
            lowest = Math.min(lowest, ranker.rankOf(node));
        }
        return lowest;
    }

    /** Ranks a class whose tests are not known yet, so this never leaves it out. */
    static int ofClass(String className) {
        return RANKS.getOrDefault(topLevelClassOf(className), NEW);
    }

    static int ofTest(String id) {
        return ofTiedTests(Collections.singleton(id));
    }

    /** Ranks tests that need each other. They all run if any does, and all in one shard. */
    static synchronized int ofTiedTests(Collection<String> ids) {
        String first = withoutParameters(Collections.min(ids));
        if (needsFiller && filler == null) {
            filler = first;
        }
        return first.equals(filler) ? NEW : plannedRank(ids);
    }

    private static int plannedRank(Collection<String> ids) {
        if (shardOf(withoutParameters(Collections.min(ids))) != ownShard) {
            return LEFT_OUT;
        }
        int lowest = LEFT_OUT;
        for (String id : ids) {
            if (CHOSEN_CLASSES.isEmpty() || isChosen(topLevelClassOf(id))) {
                lowest = Math.min(lowest, RANKS.getOrDefault(withoutParameters(id), NEW));
            }
        }
        return lowest;
    }

    private static int shardOf(String method) {
        Integer dealt = SHARDS.get(method);
        if (dealt != null) {
            return dealt;
        }
        // A method that was not dealt goes by a checksum, on which all the shards agree.
        CRC32 checksum = new CRC32();
        checksum.update(method.getBytes(StandardCharsets.UTF_8));
        return (int) (checksum.getValue() % shardCount);
    }

    private static String withoutParameters(String id) {
        int parametersStart = id.indexOf('[');
        return parametersStart < 0 ? id : id.substring(0, parametersStart);
    }

    private static String topLevelClassOf(String id) {
        return id.split("[#$]", 2)[0];
    }
}
