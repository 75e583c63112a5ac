package forewarn;

/** Marks the threads that are doing the agent's own work, which is no dependency of any test. */
final class OwnWork {
    private static final ThreadLocal<Boolean> IS_BUSY = new ThreadLocal<>();

    private OwnWork() {}

    /** Stops hearing this thread's calls, and says whether they were being heard. */
    static boolean stopHearing() {
        if (IS_BUSY.get() != null) {
            return false;
        }
        IS_BUSY.set(Boolean.TRUE);
        return true;
    }

    /** Takes what the matching call of {@link #stopHearing} returned. */
    static void resumeHearing(boolean wasHeard) {
        if (wasHeard) {
            IS_BUSY.set(null);
        }
    }
}
