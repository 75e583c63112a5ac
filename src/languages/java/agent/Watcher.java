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
    private static ProjectLocations project;
    /** This is null if coverage is not measured. */
    private static Jacoco jacoco;
    /** This is null if what the tests depend on is not watched. */
    private static Timeline timeline;

    private Watcher() {}

    static void open(Plan plan, Instrumentation jvm, Events output)
            throws IOException, ReflectiveOperationException {
        events = output;
        if (!plan.measuresCoverage()) {
            return;
        }
        probeLog = new ProbeLog(plan.folder);
        project = new ProjectLocations(plan.root);
        jacoco = Jacoco.start(plan, project, jvm);
        try {
            JdkInternals jdk = new JdkInternals(jvm);
            jdk.defineProbes();
            timeline = UsageLog.start(plan.root, jvm, jdk, events, project::isProjectClass);
        } catch (Exception | LinkageError error) {
            events.note("what the tests depend on cannot be seen in this JVM, so `--affected`"
                    + " leaves none of them out: " + error);
        }
    }

    /** The class is about to be set up. A nested class starts within the class around it. */
    static void classStarted(String className) {
        if (timeline != null) {
            timeline.classStarted(className);
        }
    }

    /** The class has been torn down. */
    static void classFinished(String className) {
        logProbes(className + "#");
        if (timeline != null) {
            timeline.classFinished(className);
        }
    }

    static void testStarted(String id) {
        // Constructors and class-level set-up have run before a test is said to start.
        logProbes(id.split("#")[0] + "#");
        RUNNING.add(id);
        if (timeline != null) {
            timeline.testStarted(id);
        }
    }

    static void testFinished(String id) {
        logProbes(NO_OWNER);
        RUNNING.remove(id);
        if (timeline != null) {
            timeline.testFinished(id);
        }
    }

    static void jvmEnds() {
        logProbes(NO_OWNER);
        if (timeline != null) {
            timeline.jvmEnds();
        }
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
            while ((folder = project.takeNewClassFolder()) != null) {
                probeLog.addClassFolder(folder);
            }
            probeLog.flush();
        } catch (IOException | ReflectiveOperationException | RuntimeException error) {
            events.note("a test could not be recorded: " + error);
        }
    }
}
