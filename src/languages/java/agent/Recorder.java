package forewarn;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reports tests as they start and end, and logs JaCoCo's probes under the tests that were running.
 *
 * <p>A test has an id, which is `package.Class#method`, and a key, which is unique within JUnit.
 */
final class Recorder {
    private static final int MAX_TRACE_LENGTH = 32_000;
    /** A huge message must not crowd the frames out of the trace. */
    private static final int MAX_MESSAGE_LENGTH = MAX_TRACE_LENGTH / 2;
    private static final String NO_OWNER = "";

    /** The tests that are running, by key. There are several if JUnit runs them in parallel. */
    private static final Map<String, RunningTest> RUNNING = new LinkedHashMap<>();
    private static Events events;
    private static ProbeLog probeLog;
    /** This is null if coverage is not measured. */
    private static Jacoco jacoco;
    private static boolean hasReportedModule;

    private static final class RunningTest {
        final String id;
        final Thread thread = Thread.currentThread();
        final long startNanos = System.nanoTime();
        String outcome = "pass";
        /** The message and trace of its first failure, or null. */
        Map<String, String> failure;

        RunningTest(String id) {
            this.id = id;
        }
    }

    private Recorder() {}

    static synchronized void open(Plan plan, Jacoco jacocoOrNull) throws IOException {
        events = new Events(plan);
        probeLog = new ProbeLog(plan.folder);
        jacoco = jacocoOrNull;
        Runtime.getRuntime().addShutdownHook(new Thread(Recorder::close));
    }

    static synchronized void start(String key, String id) {
        if (isInsideTest()) {
            return;
        }
        if (!hasReportedModule) {
            hasReportedModule = true;
            events.named("module").with("folder", System.getProperty("user.dir")).send();
        }
        // Constructors and class-level set-up have run before JUnit says that the test starts.
        String testClass = id.split("#")[0];
        logProbes(testClass + "#");
        events.named("start").with("id", id).send();
        RUNNING.put(key, new RunningTest(id));
    }

    static void fail(String key, String id, Throwable thrown) {
        setOutcome(key, id, "fail", thrown);
    }

    static void skip(String key, String id) {
        setOutcome(key, id, "skip", null);
    }

    static synchronized void finish(String key) {
        RunningTest test = RUNNING.get(key);
        if (test == null) {
            return;
        }
        double seconds = (System.nanoTime() - test.startNanos) / 1e9;
        logProbes(NO_OWNER);
        RUNNING.remove(key);
        events.named("finish")
                .with("id", test.id)
                .with("outcome", test.outcome)
                .with("seconds", seconds)
                .with("failure", test.failure)
                // The attempts of a test that the build retries have this in common.
                .with("attempt_of", probeLog.name + key)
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

    static void reportError(Exception error) {
        events.note("a test could not be recorded: " + error);
    }

    private static synchronized void setOutcome(
            String key, String id, String outcome, Throwable thrown) {
        // JUnit never starts a test that is disabled, or a class that failed to set up.
        boolean wasNeverStarted = !RUNNING.containsKey(key);
        if (wasNeverStarted) {
            if (isInsideTest()) {
                return;
            }
            start(key, id);
        }
        RunningTest test = RUNNING.get(key);
        if (test.failure == null) {
            test.outcome = outcome;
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

    /** Logs the probes hit since the last call, for the running tests or else for that owner. */
    private static void logProbes(String ownerIfIdle) {
        if (jacoco == null) {
            return;
        }
        List<String> owners = new ArrayList<>();
        for (RunningTest test : RUNNING.values()) {
            owners.add(test.id);
        }
        if (owners.isEmpty()) {
            owners.add(ownerIfIdle);
        }
        try {
            probeLog.addProbes(owners, jacoco.takeProbes());
            String folder;
            while ((folder = jacoco.takeNewClassFolder()) != null) {
                probeLog.addClassFolder(folder);
            }
            probeLog.flush();
        } catch (IOException | ReflectiveOperationException | RuntimeException error) {
            reportError(error);
        }
    }

    /** A test that is still running has hung or has ended the JVM, and its stack says where. */
    private static synchronized void close() {
        logProbes(NO_OWNER);
        for (RunningTest test : RUNNING.values()) {
            StringBuilder stack = new StringBuilder();
            for (StackTraceElement frame : test.thread.getStackTrace()) {
                stack.append("\tat ").append(frame).append('\n');
            }
            events.named("stack").with("id", test.id).with("trace", stack.toString()).send();
        }
    }
}
