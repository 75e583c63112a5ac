package forewarn;

import java.util.Collection;
import java.util.function.BiConsumer;

/**
 * Turns the calls within JUnit 4, the JUnit Platform and Surefire into starts and ends of tests.
 */
public final class Hooks implements BiConsumer<String, Object[]> {
    /** The code that {@link Weaver} adds makes an instance for each call. */
    public Hooks() {}

    /**
     * Runs at the start of each woven method.
     *
     * @param method the name of that method
     * @param values the object that was called, and then the arguments
     */
    @Override
    public void accept(String method, Object[] values) {
        try {
            if (method.equals("<init>")) {
                Order.arrangeSurefireClasses((Collection<?>) values[1]);
            } else if (method.equals("run")) {
                Order.arrangeJunit4Children(values[0]);
            } else if (method.startsWith("fireTest")) {
                onJunit4Event(method, values[1]);
            } else {
                onPlatformEvent(method, values[1], values[values.length - 1]);
            }
        } catch (ReflectiveOperationException | RuntimeException error) {
            Recorder.reportError(error);
        }
    }

    /** The argument is a `Failure` if the test or its assumption failed, else a `Description`. */
    private static void onJunit4Event(String event, Object argument)
            throws ReflectiveOperationException {
        boolean isFailure =
                event.equals("fireTestFailure") || event.equals("fireTestAssumptionFailed");
        Object description = isFailure ? Junit.get(argument, "getDescription") : argument;
        String className = (String) Junit.get(description, "getClassName");
        Object method = Junit.get(description, "getMethodName");
        String id = className + "#" + (method == null ? Junit.WHOLE_CLASS : method);
        switch (event) {
            case "fireTestStarted":
                Recorder.start(id, id);
                break;
            case "fireTestFinished":
                Recorder.finish(id);
                break;
            case "fireTestFailure":
                Recorder.fail(id, id, (Throwable) Junit.get(argument, "getException"));
                break;
            default:
                // The test or the whole class is ignored, or an assumption of it failed.
                Recorder.skip(id, method == null ? className : id);
        }
    }

    /** The last argument is a `TestExecutionResult` if the event is `executionFinished`. */
    private static void onPlatformEvent(String event, Object descriptor, Object lastArgument)
            throws ReflectiveOperationException {
        String key = keyOf(descriptor);
        boolean isStart = event.equals("executionStarted");
        if (key.contains("[engine:junit-vintage]")) {
            // This engine runs JUnit 4, whose own hooks report tests and arrange each class.
            boolean isEngine = Junit.get(descriptor, "getParent") == null;
            if (isStart && isEngine) {
                Order.arrangePlatformChildren(descriptor);
            }
        } else if (isStart) {
            Order.arrangePlatformChildren(descriptor);
            if ((Boolean) Junit.get(descriptor, "isTest")) {
                Recorder.start(key, Junit.idOf(descriptor));
            }
        } else if (event.equals("executionSkipped")) {
            skipAllWithin(descriptor);
        } else {
            onPlatformFinish(key, descriptor, lastArgument);
        }
    }

    private static void onPlatformFinish(String key, Object descriptor, Object result)
            throws ReflectiveOperationException {
        String status = Junit.get(result, "getStatus").toString();
        if (status.equals("FAILED")) {
            Throwable thrown = (Throwable) Junit.get(result, "getThrowable");
            Recorder.fail(key, Junit.idOf(descriptor), thrown);
        } else if (status.equals("ABORTED")) {
            skipAllWithin(descriptor);
        }
        Recorder.finish(key);
    }

    private static void skipAllWithin(Object descriptor) throws ReflectiveOperationException {
        Collection<?> children = Junit.childrenOf(descriptor);
        if (children.isEmpty()) {
            Recorder.skip(keyOf(descriptor), Junit.idOf(descriptor));
        }
        for (Object child : children) {
            skipAllWithin(child);
        }
    }

    private static String keyOf(Object descriptor) throws ReflectiveOperationException {
        return Junit.get(descriptor, "getUniqueId").toString();
    }
}
