package forewarn;

import java.util.Collection;

/** Reports the tests of the JUnit Platform. */
final class PlatformEvents {
    /** Within a suite, the platform tells two listeners of each event, one after the other. */
    private static final ThreadLocal<String> LAST_EVENT = new ThreadLocal<>();

    private PlatformEvents() {}

    /** The last argument is a `TestExecutionResult` if the event is `executionFinished`. */
    static void onEvent(String event, Object descriptor, Object lastArgument)
            throws ReflectiveOperationException {
        String key = Descriptors.keyOf(descriptor);
        if ((event + key).equals(LAST_EVENT.get())) {
            return;
        }
        LAST_EVENT.set(event + key);
        boolean isStart = event.equals("executionStarted");
        // These engines run another framework, whose own hooks report and arrange its tests.
        if (key.contains("[engine:junit-vintage]") || key.contains("[engine:testng]")) {
            if (isStart && key.endsWith("[engine:junit-vintage]")) {
                PlatformOrder.arrange(descriptor);
            }
        } else if (isStart) {
            onStart(key, descriptor);
        } else if (event.equals("executionSkipped")) {
            // Spock skips the later steps of a specification once one has failed.
            boolean isDisabled = key.contains("[engine:junit-jupiter]");
            skipAllWithin(descriptor, isDisabled);
        } else {
            onFinish(key, descriptor, lastArgument);
        }
    }

    private static void onStart(String key, Object descriptor) throws ReflectiveOperationException {
        PlatformOrder.arrange(descriptor);
        String className = Descriptors.classNameOf(descriptor);
        if (className != null) {
            Recorder.startClass(className);
        } else if (Descriptors.isTest(descriptor)) {
            Recorder.start(key, Descriptors.idOf(descriptor));
        }
    }

    private static void onFinish(String key, Object descriptor, Object result)
            throws ReflectiveOperationException {
        String status = Reflection.get(result, "getStatus").toString();
        if (status.equals("FAILED")) {
            Throwable thrown = (Throwable) Reflection.get(result, "getThrowable");
            Recorder.fail(key, Descriptors.idOf(descriptor), thrown);
            Recorder.addHeading(key, Descriptors.displayNameOf(descriptor));
        } else if (status.equals("ABORTED")) {
            boolean isDisabled = false;
            skipAllWithin(descriptor, isDisabled);
        }
        Recorder.finish(key);
        String className = Descriptors.classNameOf(descriptor);
        if (className != null) {
            Recorder.finishClass(className);
        }
    }

    private static void skipAllWithin(Object descriptor, boolean isDisabled)
            throws ReflectiveOperationException {
        Collection<?> children = Reflection.childrenOf(descriptor);
        if (children.isEmpty()) {
            Recorder.skip(Descriptors.keyOf(descriptor), Descriptors.idOf(descriptor), isDisabled);
        }
        for (Object child : children) {
            skipAllWithin(child, isDisabled);
        }
    }
}
