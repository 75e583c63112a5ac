package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that the JVM's threads did during one stretch of time. {@link Activities} fills it. */
final class Activity {
    final BitSet probes = new BitSet();
    /** Each read is its kind, what was read, and the packages of the libraries that read it. */
    private final Set<List<Object>> reads = new LinkedHashSet<>();
    /** The Spring contexts that were asked for, by their identity. */
    final Set<Integer> contexts = new HashSet<>();
    /** Whether a Spring context got a new bean, or cached what a method returned. */
    boolean fillsContext;
    boolean usesBundles;
    /** Why something was not seen, in words that follow "the test". This may be null. */
    String blindSpot;

    void addRead(String kind, String subject, Collection<String> libraries) {
        reads.add(Arrays.<Object>asList(kind, subject, libraries));
    }

    void addBlindSpot(String cause) {
        if (blindSpot == null) {
            blindSpot = cause;
        }
    }

    Events.Event describeIn(Events.Event event) {
        List<Integer> hit = new ArrayList<>();
        for (int probe = probes.nextSetBit(0); probe >= 0; probe = probes.nextSetBit(probe + 1)) {
            hit.add(probe);
        }
        return event.with("probes", hit)
                .with("reads", reads)
                .with("contexts", contexts)
                .with("fills_context", fillsContext)
                .with("uses_bundles", usesBundles)
                .with("blind_spot", blindSpot);
    }
}
