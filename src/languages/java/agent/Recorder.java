package forewarn;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Reports tests as they end, and files JaCoCo's probes under the tests that were running. */
final class Recorder {
    private static final int MAX_TRACE = 32_000;
    private static final Map<String, Test> RUNNING = new LinkedHashMap<>();
    private static final List<String> CLASS_FOLDERS = Collections.synchronizedList(new ArrayList<>());
    private static Plan plan;
    private static Callable<byte[]> probes;
    private static DataOutputStream chunks;
    private static String jvm;
    private static boolean announced;

    private static final class Test {
        final String id;
        final Thread thread = Thread.currentThread();
        final long started = System.nanoTime();
        String outcome = "pass";
        Map<String, String> failure;

        Test(String id) {
            this.id = id;
        }
    }

    private Recorder() {}

    static synchronized void open(Plan given, Callable<byte[]> source) throws IOException {
        plan = given;
        probes = source;
        File file = File.createTempFile("jvm", ".chunks", plan.folder);
        jvm = file.getName();
        chunks = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)));
        Runtime.getRuntime().addShutdownHook(new Thread(Recorder::close));
    }

    /** Takes no lock of ours, as it is called while a class loads. */
    static void noteClasses(String folder) {
        CLASS_FOLDERS.add(folder);
    }

    static void complain(Exception error) {
        plan.emit("note", "text", "a test could not be recorded: " + error);
    }

    static synchronized void start(String key, String id) {
        if (isInsideTest()) {
            return;
        }
        announce(id);
        RUNNING.put(key, new Test(id));
    }

    /** What is not running is a class that failed to set up, or a test that was skipped. */
    static synchronized void judge(String key, String id, String outcome, Throwable thrown) {
        Test test = RUNNING.get(key);
        boolean alone = test == null;
        if (alone && isInsideTest()) {
            return;
        }
        if (alone) {
            start(key, id);
            test = RUNNING.get(key);
        }
        if (test.failure == null) {
            test.outcome = outcome;
            test.failure = outcome.equals("fail") ? describe(thrown) : null;
        }
        if (alone) {
            finish(key);
        }
    }

    static synchronized void finish(String key) {
        Test test = RUNNING.get(key);
        if (test != null) {
            double seconds = (System.nanoTime() - test.started) / 1e9;
            file("");
            RUNNING.remove(key);
            plan.emit("finish", "id", test.id, "outcome", test.outcome, "seconds", seconds, "failure", test.failure,
                    "attempt_of", jvm + key);
        }
    }

    /** Tests of JUnit extensions run JUnit themselves, and those runs are not the project's. */
    static synchronized boolean isInsideTest() {
        return RUNNING.values().stream().anyMatch(test -> test.thread == Thread.currentThread());
    }

    private static void announce(String id) {
        if (!announced) {
            announced = true;
            plan.emit("module", "folder", System.getProperty("user.dir"));
        }
        // Constructors and class-level set-up run before the test is said to start.
        file(id.split("#")[0] + "#");
        plan.emit("start", "id", id);
    }

    private static Map<String, String> describe(Throwable thrown) {
        StringWriter trace = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(trace));
        } catch (RuntimeException brokenMessage) {
            trace.write(thrown == null ? "failed" : thrown.getClass().getName());
        }
        String text = trace.toString();
        String message = text.split("\n\tat ", 2)[0];
        // A huge message must not crowd out the frames.
        String clipped = message.substring(0, Math.min(message.length(), MAX_TRACE / 2));
        text = clipped + text.substring(message.length());
        Map<String, String> failure = new HashMap<>();
        failure.put("message", clipped.trim());
        failure.put("trace", text.substring(0, Math.min(text.length(), MAX_TRACE)));
        return failure;
    }

    /** Writes the probes hit since the last call, with their owners: the running tests, or else the one given. */
    private static void file(String idleOwner) {
        if (probes == null) {
            return;
        }
        try {
            List<String> owners = new ArrayList<>();
            RUNNING.values().forEach(test -> owners.add(test.id));
            write(owners.isEmpty() ? idleOwner : String.join("\0", owners), probes.call());
            while (!CLASS_FOLDERS.isEmpty()) {
                write(CLASS_FOLDERS.remove(0), new byte[0]);
            }
            chunks.flush();
        } catch (Exception error) {
            complain(error);
        }
    }

    private static void write(String owners, byte[] data) throws IOException {
        for (byte[] part : new byte[][] {owners.getBytes(StandardCharsets.UTF_8), data}) {
            chunks.writeInt(part.length);
            chunks.write(part);
        }
    }

    /** A test that is still running has hung or has ended the JVM, and its stack says where. */
    private static synchronized void close() {
        file("");
        for (Test test : RUNNING.values()) {
            StringBuilder stack = new StringBuilder();
            for (StackTraceElement frame : test.thread.getStackTrace()) {
                stack.append("\tat ").append(frame).append('\n');
            }
            plan.emit("stack", "id", test.id, "trace", stack.toString());
        }
    }
}
