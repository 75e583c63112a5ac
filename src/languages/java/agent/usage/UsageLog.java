package forewarn;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/**
 * Reports what the tests of this JVM depend on. Each period of the {@link Timeline} is sent with
 * all that happened in it, and forewarn works out from those who depends on what.
 *
 * <p>{@link ProjectClasses} gives the project's methods their probes, and {@link CallWeaver} makes
 * the JDK report files, reflection and processes. {@link ProbeListener} hears both, and fills the
 * open {@link Activities}. {@link SharedValues} finds what a period left behind for later ones.
 */
final class UsageLog {
    private static final String[] CLASS_PATH_PROPERTIES = {
        "java.class.path", "jdk.module.path", "surefire.test.class.path",
    };
    /** No other JVM of the run has this name. */
    private final String jvmName = Long.toString(System.nanoTime());

    private final Events events;
    private final ProjectClasses project;
    private final OtherProcesses processes;
    private final SharedValues sharedValues;
    private final Initializers initializers = new Initializers();

    private Activity period;
    /** Why the period may use a process that started before it, or null. */
    private String lastingBlindSpot;
    private boolean hasSentClassPath;
    /** The static fields that the last set-up used, whose values it may have handed to a test. */
    private final Set<SharedValue> fieldsOfSetUp = new HashSet<>();

    private UsageLog(Events events, ProjectClasses project, Fingerprints fingerprints) {
        this.events = events;
        this.project = project;
        processes = new OtherProcesses(project);
        sharedValues = new SharedValues(project, fingerprints);
    }

    /** Starts to watch. {@link JdkInternals#defineProbes} must have been called. */
    static Timeline start(
            String root,
            Instrumentation jvm,
            JdkInternals jdk,
            Events events,
            Predicate<ProtectionDomain> isProjectCode)
            throws IOException, ReflectiveOperationException, UnmodifiableClassException {
        ProjectClasses project = new ProjectClasses(isProjectCode);
        UsageLog log = new UsageLog(events, project, new Fingerprints(jdk));
        Timeline timeline = new Timeline(log);
        Reads reads = new Reads(new CheckoutPaths(root, jdk), project);
        ForewarnProbes.listener = new ProbeListener(project, reads, log.processes,
                log.sharedValues, log.initializers, timeline::classIsPrepared);
        // Loading a class makes watched calls, so the listener must have its classes beforehand.
        Activity rehearsal = Activities.open();
        ForewarnProbes.call(root, null, Call.READ.ordinal());
        Activities.close(rehearsal);
        CallWeaver.start(jvm);
        checkThatCallsAreHeard(new File(root));
        // Such a transformer comes after JaCoCo's, which must see the code as it is on disk.
        boolean canRetransform = true;
        jvm.addTransformer(project, canRetransform);
        log.period = Activities.open();
        return timeline;
    }

    /**
     * Ends the current period, and starts the next.
     *
     * @param tests the ids of the tests that were running during it
     * @param classes the test classes that were open, the outermost first
     * @param isParallel whether those have ever been on different threads
     */
    void endPeriod(List<String> tests, List<String> classes, boolean isParallel) {
        boolean wasHeard = OwnWork.stopHearing();
        try {
            Activity ended = period;
            period = Activities.open();
            Activities.close(ended);
            // Between two classes, no test is there to use such a process.
            if (!tests.isEmpty() || !classes.isEmpty()) {
                ended.addBlindSpot(lastingBlindSpot);
            }
            lastingBlindSpot = processes.lastingBlindSpot();
            sendClassPathOnce();
            sendInitializers();
            Events.Event event = describe(ended, tests.isEmpty())
                    .with("tests", tests)
                    .with("classes", classes)
                    .with("is_parallel", isParallel);
            sendNewClasses();
            event.send();
        } catch (RuntimeException | LinkageError error) {
            Activities.reportLoss(error);
        } finally {
            OwnWork.resumeHearing(wasHeard);
        }
        if (Activities.loss() != null) {
            event("loss").with("error", Activities.loss().toString()).send();
        }
    }

    private Events.Event describe(Activity ended, boolean isSetUp) {
        Set<SharedValue> values = sharedValues.withinReachOf(ended);
        if (isSetUp) {
            fieldsOfSetUp.clear();
            values.stream().filter(SharedValue::isStaticField).forEach(fieldsOfSetUp::add);
        } else {
            values.addAll(fieldsOfSetUp);
        }
        Set<SharedValue> changed = sharedValues.findChanges(values);
        values.removeIf(value -> !value.wasEverChanged);
        return ended.describeIn(event("period"))
                .with("changed_values", namesOf(changed))
                .with("used_values", namesOf(values));
    }

    private void sendNewClasses() {
        ProjectClass loaded;
        while ((loaded = project.takeNewClass()) != null) {
            loaded.send(event("class"));
        }
    }

    /** An initializer may keep a value that is filled only later, so all within its reach count. */
    private void sendInitializers() {
        initializers.finishThoseThatThrew();
        Initializers.Initializer initializer;
        while ((initializer = initializers.takeFinished()) != null) {
            initializer.activity.describeIn(event("initializer"))
                    .with("class", initializer.className)
                    .with("used_values", namesOf(sharedValues.withinReachOf(initializer.activity)))
                    .send();
        }
    }

    /** The build tools set the real class path only after the JVM has started. */
    private void sendClassPathOnce() {
        if (hasSentClassPath) {
            return;
        }
        hasSentClassPath = true;
        Set<String> entries = new LinkedHashSet<>();
        for (String property : CLASS_PATH_PROPERTIES) {
            for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
                if (!entry.isEmpty()) {
                    entries.add(new File(entry).getAbsolutePath());
                }
            }
        }
        event("start")
                .with("java_home", System.getProperty("java.home"))
                .with("class_path", entries)
                .send();
    }

    private Events.Event event(String kind) {
        return events.named("usage").with("jvm", jvmName).with("kind", kind);
    }

    private static List<String> namesOf(Set<SharedValue> values) {
        List<String> names = new ArrayList<>();
        for (SharedValue value : values) {
            names.add(value.name);
        }
        return names;
    }

    /** A later JDK may have renamed what we weave, and then no test may count as watched. */
    private static void checkThatCallsAreHeard(File root) throws IOException {
        File absent = new File(root, "forewarn-check");
        checkThatCallIsHeard(Reads.PROBED, absent, absent::exists);
        checkThatCallIsHeard(Reads.PROBED, absent, () -> Files.exists(absent.toPath()));
        checkThatCallIsHeard(Reads.LISTED, absent, absent::listFiles);
        checkThatCallIsHeard(Reads.LISTED, absent, () -> Files.list(absent.toPath()));
        checkThatCallIsHeard(Reads.OPENED, absent, () -> new FileInputStream(absent));
        checkThatCallIsHeard(Reads.OPENED, absent, () -> Files.readAllBytes(absent.toPath()));
        checkThatCallIsHeard(Reads.OPENED, absent, () -> Files.newInputStream(absent.toPath()));
        checkThatCallIsHeard(Reads.VARIABLE, absent, () -> System.getenv(absent.getName()));
    }

    private static void checkThatCallIsHeard(String kind, File subject, Callable<?> call)
            throws IOException {
        Activity check = Activities.open();
        try {
            call.call();
        } catch (Exception notFound) {
            // Only the attempt matters.
        } finally {
            Activities.close(check);
        }
        if (!Activities.hasRead(kind, subject.getName())) {
            throw new IOException("this JDK does not report all that is " + kind);
        }
    }
}
