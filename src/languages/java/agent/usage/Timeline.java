package forewarn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts the life of the JVM into periods, wherever a test or a test class starts or ends. Each
 * period goes to {@link UsageLog} with the tests and the classes that were open during it.
 */
final class Timeline {
    private final UsageLog log;
    private final List<String> tests = new ArrayList<>();
    /** The outermost comes first. */
    private final List<String> classes = new ArrayList<>();
    /** The class that each thread is getting ready, and that has not been said to start yet. */
    private final Map<Thread, String> preparedClasses = new HashMap<>();
    private Thread lastThread;
    private boolean isParallel;

    Timeline(UsageLog log) {
        this.log = log;
    }

    /** This lasts until the thread's next call. Null means that no class is being prepared. */
    synchronized void classIsPrepared(String className) {
        cut();
        if (className != null) {
            preparedClasses.put(Thread.currentThread(), className);
        }
    }

    synchronized void classStarted(String className) {
        cut();
        classes.add(className);
    }

    synchronized void classFinished(String className) {
        cut();
        int innermost = classes.lastIndexOf(className);
        if (innermost >= 0) {
            classes.remove(innermost);
        }
    }

    synchronized void testStarted(String id) {
        cut();
        tests.add(id);
    }

    synchronized void testFinished(String id) {
        cut();
        tests.remove(id);
    }

    synchronized void jvmEnds() {
        endPeriod();
    }

    private void cut() {
        Thread thread = Thread.currentThread();
        boolean isIdle = tests.isEmpty() && classes.isEmpty() && preparedClasses.isEmpty();
        if (thread != lastThread && !isIdle) {
            isParallel = true;
        }
        lastThread = thread;
        endPeriod();
        preparedClasses.remove(thread);
    }

    private void endPeriod() {
        List<String> openClasses = new ArrayList<>(classes);
        openClasses.addAll(preparedClasses.values());
        log.endPeriod(tests, openClasses, isParallel);
    }
}
