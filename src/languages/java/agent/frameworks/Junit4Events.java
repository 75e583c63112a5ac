package forewarn;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reports the tests of JUnit 4, which describes them with a tree of `Description`s. */
final class Junit4Events {
    /** How many tests have each id. The rows of a parameterized test can share one. */
    private static final Map<String, Integer> NAMESAKE_COUNTS = new HashMap<>();
    private static final Map<String, Integer> START_COUNTS = new HashMap<>();
    /** The key of the test that last started with each id. */
    private static final Map<String, String> KEYS = new HashMap<>();

    private Junit4Events() {}

    /** Takes a `ParentRunner`. */
    static void onRunnerStart(Object runner) throws ReflectiveOperationException {
        if (Recorder.isInsideTest()) {
            return;
        }
        countNamesakes(idsWithin(Reflection.get(runner, "getDescription")));
        Class<?> testClass = testClassOf(runner);
        if (testClass != null) {
            Recorder.startClass(testClass.getName());
        }
    }

    static void onRunnerEnd(Object runner) throws ReflectiveOperationException {
        Class<?> testClass = testClassOf(runner);
        if (testClass != null) {
            Recorder.finishClass(testClass.getName());
        }
    }

    /** The argument is a `Failure` if the test or its assumption failed, else a `Description`. */
    static void onTestEvent(String event, Object argument) throws ReflectiveOperationException {
        boolean isFailure =
                event.equals("fireTestFailure") || event.equals("fireTestAssumptionFailed");
        Object description = isFailure ? Reflection.get(argument, "getDescription") : argument;
        String id = idOf(description);
        switch (event) {
            case "fireTestStarted":
                if (!Recorder.isInsideTest()) {
                    Recorder.start(newKey(id), id);
                }
                break;
            case "fireTestFinished":
                Recorder.finish(currentKey(id));
                break;
            case "fireTestFailure":
                Recorder.fail(
                        currentKey(id), id, (Throwable) Reflection.get(argument, "getException"));
                break;
            default:
                // The test or the whole class is ignored, or an assumption of it failed.
                boolean isClass = Reflection.get(description, "getMethodName") == null;
                boolean isDisabled = event.equals("fireTestIgnored");
                Recorder.skip(currentKey(id), isClass ? id.split("#")[0] : id, isDisabled);
        }
    }

    /** Returns null for a suite that no class stands for. */
    static Class<?> testClassOf(Object runner) throws ReflectiveOperationException {
        return (Class<?>) Reflection.get(Reflection.get(runner, "getTestClass"), "getJavaClass");
    }

    static String idOf(Object description) throws ReflectiveOperationException {
        Object method = Reflection.get(description, "getMethodName");
        Object className = Reflection.get(description, "getClassName");
        return className + "#" + (method == null ? Recorder.WHOLE_CLASS : method);
    }

    static List<String> idsWithin(Object description) throws ReflectiveOperationException {
        List<String> ids = new ArrayList<>();
        Collection<?> children = Reflection.childrenOf(description);
        if (children.isEmpty()) {
            ids.add(idOf(description));
        }
        for (Object child : children) {
            ids.addAll(idsWithin(child));
        }
        return ids;
    }

    private static synchronized void countNamesakes(List<String> ids) {
        Map<String, Integer> counts = new HashMap<>();
        ids.forEach(id -> counts.merge(id, 1, Integer::sum));
        counts.forEach((id, count) -> NAMESAKE_COUNTS.merge(id, count, Math::max));
    }

    /** A key comes again only once all the namesakes have run, and then the test is retried. */
    private static synchronized String newKey(String id) {
        int earlierStarts = START_COUNTS.merge(id, 1, Integer::sum) - 1;
        String key = id + " " + earlierStarts % NAMESAKE_COUNTS.getOrDefault(id, 1);
        KEYS.put(id, key);
        return key;
    }

    private static synchronized String currentKey(String id) {
        return KEYS.getOrDefault(id, id);
    }
}
