package forewarn;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reports tests as they start and end, and tells the {@link Watcher} of each.
 *
 * <p>A test has an id, which is `package.Class#method`, and a key, which is unique within its
 * framework and comes again only if the test is retried.
 */
final class Recorder {
    /** Stands for the method in the id of a class that failed as a whole. */
    static final String WHOLE_CLASS = "initializationError";

    private static final int MAX_TRACE_LENGTH = 32_000;
    /** A huge message must not crowd the frames out of the trace. */
    private static final int MAX_MESSAGE_LENGTH = MAX_TRACE_LENGTH / 2;
    /** No other JVM of the run has this name. */
    private static final String JVM_NAME = Long.toString(System.nanoTime());

    /** The tests that are running, by key. There are several if JUnit runs them in parallel. */
    private static final Map<String, RunningTest> RUNNING = new LinkedHashMap<>();
    /** The classes that have started and not finished, the outermost first. */
    private static final List<OpenClass> OPEN_CLASSES = new ArrayList<>();
    private static Events events;

    private static final class OpenClass {
        final String name;
        final Thread thread = Thread.currentThread();

        OpenClass(String name) {
            this.name = name;
        }
    }

    private static final class RunningTest {
        final String key;
        final String id;
        final Thread thread = Thread.currentThread();
        final long startNanos = System.nanoTime();
        String outcome = "pass";
        /** Whether it would have been skipped in any order. */
        boolean isDisabled;
        /** The message and trace of its first failure, or null. */
        Map<String, String> failure;

        RunningTest(String key, String id) {
            this.key = key;
            this.id = id;
        }
    }

    private Recorder() {}

    static synchronized void open(Events output) {
        events = output;
        Runtime.getRuntime().addShutdownHook(new Thread(Recorder::close));
    }

    static synchronized void startClass(String className) {
        if (!isInsideTest()) {
            OPEN_CLASSES.add(new OpenClass(className));
            Watcher.classStarted(className);
        }
    }

    static synchronized void finishClass(String className) {
        if (isInsideTest()) {
            return;
        }
        for (int index = OPEN_CLASSES.size() - 1; index >= 0; index--) {
            if (OPEN_CLASSES.get(index).name.equals(className)) {
                OPEN_CLASSES.remove(index);
                Watcher.classFinished(className);
                return;
            }
        }
    }

    static synchronized void start(String key, String id) {
        if (RUNNING.containsKey(key) || isRunByAnotherTest(key)) {
            return;
        }
        Watcher.testStarted(id);
        events.named("start").with("id", id).send();
        RUNNING.put(key, new RunningTest(key, id));
    }

    static void fail(String key, String id, Throwable thrown) {
        boolean isDisabled = false;
        setOutcome(key, id, "fail", thrown, isDisabled);
    }

    /** Puts a line before the trace of a test that has failed, and is still running. */
    static synchronized void addHeading(String key, String heading) {
        RunningTest test = RUNNING.get(key);
        if (heading != null && test != null && test.failure != null) {
            test.failure.put("trace", heading + "\n" + test.failure.get("trace"));
        }
    }

    static void skip(String key, String id, boolean isDisabled) {
        setOutcome(key, id, "skip", null, isDisabled);
    }

    static synchronized void finish(String key) {
        RunningTest test = RUNNING.get(key);
        if (test == null) {
            return;
        }
        double seconds = (System.nanoTime() - test.startNanos) / 1e9;
        Watcher.testFinished(test.id);
        RUNNING.remove(key);
        events.named("finish")
                .with("id", test.id)
                .with("outcome", test.outcome)
                .with("seconds", seconds)
                .with("unconditional", test.isDisabled)
                .with("failure", test.failure)
                // The attempts of a test that the build retries have this in common.
                .with("attempt_of", JVM_NAME + key)
                .send();
    }

    /**
     * Says whether this thread is running a test. Tests of JUnit extensions run JUnit themselves,
     * and what runs then is not a test of the project.
     */
    static synchronized boolean isInsideTest() {
        for (RunningTest test : RUNNING.values()) {
            if (test.thread == Thread.currentThread()) {
                return true;
            }
        }
        return false;
    }

    /** The rows of a Spock feature run within it, and their keys start with its own. */
    private static boolean isRunByAnotherTest(String key) {
        for (RunningTest test : RUNNING.values()) {
            if (test.thread == Thread.currentThread() && !key.startsWith(test.key + "/")) {
                return true;
            }
        }
        return false;
    }

    static void reportError(Throwable error) {
        events.note("a test could not be recorded: " + error);
    }

    private static synchronized void setOutcome(
            String key, String id, String outcome, Throwable thrown, boolean isDisabled) {
        // JUnit never starts a test that is disabled, or a class that failed to set up.
        boolean wasNeverStarted = !RUNNING.containsKey(key);
        if (wasNeverStarted) {
            if (isRunByAnotherTest(key)) {
                return;
            }
            start(key, id);
        }
        RunningTest test = RUNNING.get(key);
        if (test.failure == null) {
            test.outcome = outcome;
            test.isDisabled = isDisabled;
            test.failure = outcome.equals("fail") ? describeFailure(thrown) : null;
        }
        if (wasNeverStarted) {
            finish(key);
        }
    }

    private static Map<String, String> describeFailure(Throwable thrown) {
        String wholeTrace = stackTraceOf(thrown);
        String wholeMessage = wholeTrace.split("\n\tat ", 2)[0];
        String frames = wholeTrace.substring(wholeMessage.length());
        String message = truncated(wholeMessage, MAX_MESSAGE_LENGTH);
        Map<String, String> failure = new HashMap<>();
        failure.put("message", message.trim());
        failure.put("trace", truncated(message + frames, MAX_TRACE_LENGTH));
        return failure;
    }

    private static String stackTraceOf(Throwable thrown) {
        if (thrown == null) {
            return "failed";
        }
        StringWriter trace = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(trace));
        } catch (RuntimeException thrownByGetMessage) {
            trace.write(thrown.getClass().getName());
        }
        return trace.toString();
    }

    private static String truncated(String text, int maxLength) {
        return text.substring(0, Math.min(text.length(), maxLength));
    }

    /** A test that is still running has hung or has ended the JVM, and its stack says where. */
    private static synchronized void close() {
        Watcher.jvmEnds();
        for (RunningTest test : RUNNING.values()) {
            sendStack(test.id, test.thread);
        }
        if (RUNNING.isEmpty() && !OPEN_CLASSES.isEmpty()) {
            OpenClass innermost = OPEN_CLASSES.get(OPEN_CLASSES.size() - 1);
            if (isExiting(innermost.thread)) {
                String id = innermost.name + "#" + WHOLE_CLASS;
                events.named("start").with("id", id).send();
                sendStack(id, innermost.thread);
            }
        }
    }

    /** A runner that was told to stop leaves its class open, and then exits from its own code. */
    private static boolean isExiting(Thread thread) {
        boolean isInExit = false;
        for (StackTraceElement frame : thread.getStackTrace()) {
            isInExit |= frame.getClassName().equals("java.lang.Shutdown");
            boolean isInFramework = frame.getClassName().matches("org\\.(junit|testng)\\..*");
            if (isInExit && isInFramework) {
                return true;
            }
        }
        return false;
    }

    private static void sendStack(String id, Thread thread) {
        StringBuilder stack = new StringBuilder();
        for (StackTraceElement frame : thread.getStackTrace()) {
            stack.append("\tat ").append(frame).append('\n');
        }
        events.named("stack").with("id", id).with("trace", stack.toString()).send();
    }
}
