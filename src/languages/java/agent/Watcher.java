package forewarn;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Logs what runs under the tests that are running. {@link Recorder} makes every call, under its
 * lock.
 */
final class Watcher {
    private static final String NO_OWNER = "";

    /** The ids of the tests that are running. There are several if they run in parallel. */
    private static final List<String> RUNNING = new ArrayList<>();
    private static Events events;
    private static ProbeLog probeLog;
    /** This is null if coverage is not measured. */
    private static Jacoco jacoco;

    private Watcher() {}

    static void open(Plan plan, Instrumentation jvm, Events output)
            throws IOException, ReflectiveOperationException {
        events = output;
        probeLog = new ProbeLog(plan.folder);
        jacoco = plan.measuresCoverage() ? Jacoco.start(plan, jvm) : null;
    }

    /** The class is about to be set up. A nested class starts within the class around it. */
    static void classStarted(String className) {
        logProbes(NO_OWNER);
    }

    /** The class has been torn down. */
    static void classFinished(String className) {
        logProbes(className + "#");
    }

    static void testStarted(String id) {
        // Constructors and class-level set-up have run before a test is said to start.
        logProbes(id.split("#")[0] + "#");
        RUNNING.add(id);
    }

    static void testFinished(String id) {
        logProbes(NO_OWNER);
        RUNNING.remove(id);
    }

    static void jvmEnds() {
        logProbes(NO_OWNER);
    }

    /** Logs the probes hit since the last call, for the running tests or else for that owner. */
    private static void logProbes(String ownerIfIdle) {
        if (jacoco == null) {
            return;
        }
        List<String> owners = RUNNING.isEmpty() ? Collections.singletonList(ownerIfIdle) : RUNNING;
        try {
            probeLog.addProbes(owners, jacoco.takeProbes());
            String folder;
            while ((folder = jacoco.takeNewClassFolder()) != null) {
                probeLog.addClassFolder(folder);
            }
            probeLog.flush();
        } catch (IOException | ReflectiveOperationException | RuntimeException error) {
            events.note("a test could not be recorded: " + error);
        }
    }
}
