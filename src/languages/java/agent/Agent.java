package forewarn;

import java.lang.instrument.Instrumentation;

/**
 * The agent that starts in each test JVM. It runs in the project's JVM, so it keeps to Java 8.
 *
 * <p>{@link Weaver} makes the test frameworks call {@link Hooks}. The classes in `frameworks`
 * arrange the tests by their {@link Ranks}, and have {@link Recorder} report them. {@link Jacoco}
 * measures what each test runs, and that goes into a {@link ProbeLog}. After the build,
 * {@link Lines} turns those logs into lines of source. The classes in `usage` see what else each
 * test depends on, starting from {@link UsageLog}. Those in `warm` do a build's work without it.
 */
public final class Agent {
    private Agent() {}

    /** The JVM calls this before the tests start, with the folder that holds the plan. */
    public static void premain(String folder, Instrumentation jvm) throws Exception {
        Plan plan = new Plan(folder);
        Events events = new Events(plan);
        if (!plan.values("describe").isEmpty()) {
            JvmFacts.write(plan);
        }
        Ranks.load(plan);
        Recorder.open(events);
        Watcher.open(plan, jvm, events);
        jvm.addTransformer(new Weaver());
    }
}
