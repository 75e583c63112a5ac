package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The activities that are open. Whatever any thread does goes into all of them, since a test may
 * hand its work to any thread.
 *
 * <p>The lock is taken while classes load, so no code here may load a class of the project.
 */
final class Activities {
    private static final List<Activity> OPEN = new ArrayList<>();
    private static final List<ProjectClass.Probe> PROBES = new ArrayList<>();
    /** The reads that every open activity has already. */
    private static final Set<String> KNOWN_READS = new HashSet<>();
    /** The first error that may have cost an observation, or null. */
    private static volatile Throwable loss;

    private Activities() {}

    /** Returns the number of the new probe. */
    static synchronized int addProbe(ProjectClass.Probe probe) {
        PROBES.add(probe);
        boolean[] isReported = ForewarnProbes.isReported;
        if (PROBES.size() > isReported.length) {
            ForewarnProbes.isReported = Arrays.copyOf(isReported, 2 * PROBES.size());
        }
        return PROBES.size() - 1;
    }

    static synchronized ProjectClass.Probe probe(int number) {
        return PROBES.get(number);
    }

    static synchronized Activity open() {
        Activity activity = new Activity();
        OPEN.add(activity);
        KNOWN_READS.clear();
        ForewarnProbes.isReported = new boolean[ForewarnProbes.isReported.length];
        return activity;
    }

    static synchronized void close(Activity activity) {
        OPEN.remove(activity);
    }

    static synchronized void hit(int probe) {
        for (int index = 0; index < OPEN.size(); index++) {
            OPEN.get(index).probes.set(probe);
        }
        // This comes last, so that the probe fires again if the stack overflowed above.
        ForewarnProbes.isReported[probe] = true;
    }

    static synchronized boolean hasRead(String kind, String subject) {
        return KNOWN_READS.contains(kind + " " + subject);
    }

    static synchronized void addRead(String kind, String subject, Collection<String> libraries) {
        for (Activity activity : OPEN) {
            activity.addRead(kind, subject, libraries);
        }
        KNOWN_READS.add(kind + " " + subject);
    }

    static synchronized void addBlindSpot(String cause) {
        for (Activity activity : OPEN) {
            activity.addBlindSpot(cause);
        }
    }

    static synchronized void addContext(Object context) {
        for (Activity activity : OPEN) {
            activity.contexts.add(System.identityHashCode(context));
        }
    }

    static synchronized void fillContext() {
        for (Activity activity : OPEN) {
            activity.fillsContext = true;
        }
    }

    static synchronized void useBundles() {
        for (Activity activity : OPEN) {
            activity.usesBundles = true;
        }
    }

    /** Notes that something was missed, and that we cannot tell which tests it matters to. */
    static void reportLoss(Throwable error) {
        if (loss == null) {
            loss = error;
        }
    }

    static Throwable loss() {
        return loss;
    }
}
