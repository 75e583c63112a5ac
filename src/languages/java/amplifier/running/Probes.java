package forewarn;

import java.util.BitSet;

/** What the project's instrumented classes call. Only one script runs at a time. */
public final class Probes {
    /** Ends a script. Code under test may catch it, so the reason is also kept in a field. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1L;

        Stop() {
            super("forewarn stopped this variant", null, false, false);
        }
    }

    static final int EDGE_COUNT = 1 << 16;

    /** How many more calls and turns of loops the script may make. */
    static long fuel;
    static volatile boolean isOutOfFuel;
    /** The script tried something that is not allowed, so its results mean nothing. */
    static volatile boolean isForbidden;
    /** The class of the exception that the project's own code last created. */
    static String lastCreatedException;

    /** The watched lines that have run, by their numbers in {@link Changes}. */
    static final BitSet LINES = new BitSet();
    /** How often each pair of watched lines has run in a row, by a hash of the pair. */
    static final int[] EDGE_HITS = new int[EDGE_COUNT];
    static final int[] HIT_EDGES = new int[EDGE_COUNT];
    static int hitEdgeCount;
    static int changedLineHits;
    static int lastChangedLine;

    private static final long FUEL_FOR_INITIALIZER = 1_000_000;
    private static int previousLine;

    private Probes() {}

    static void reset(long newFuel) {
        fuel = newFuel;
        isOutOfFuel = false;
        isForbidden = false;
        LINES.clear();
        while (hitEdgeCount > 0) {
            EDGE_HITS[HIT_EDGES[--hitEdgeCount]] = 0;
        }
        previousLine = 0;
        lastChangedLine = -1;
    }

    public static void tick() {
        if (--fuel < 0) {
            runOutOfFuel();
        }
    }

    public static void line(int number, boolean isChanged) {
        LINES.set(number);
        if (isChanged) {
            changedLineHits++;
            lastChangedLine = number;
        }
        int edge = (previousLine * 7919 + number) & (EDGE_COUNT - 1);
        if (EDGE_HITS[edge]++ == 0 && hitEdgeCount < EDGE_COUNT) {
            HIT_EDGES[hitEdgeCount++] = edge;
        }
        previousLine = number;
    }

    public static void created(String exceptionClass) {
        lastCreatedException = exceptionClass;
    }

    /** A class whose initializer is stopped would stay broken for all later scripts. */
    private static void runOutOfFuel() {
        if (!isOutOfFuel && isInitializingClass()) {
            fuel = FUEL_FOR_INITIALIZER;
            return;
        }
        isOutOfFuel = true;
        throw new Stop();
    }

    static boolean isInitializingClass() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }
}
