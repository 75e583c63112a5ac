package forewarn;

/** Fuel ends a hang in the project's own code. This deals with one in a library or in the JDK. */
final class Watchdog {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long NANOS_UNTIL_INTERRUPT = 3 * NANOS_PER_SECOND;
    private static final long NANOS_UNTIL_ABANDONED = 5 * NANOS_PER_SECOND;
    /** A thread cannot be killed, so each that is abandoned may go on using a core. */
    private static final int MOST_THREADS = 4;
    /** This is the usual size, so that a stack overflows where it would in a test. */
    private static final long STACK_BYTES = 1 << 20;
    private static final long MILLIS_BETWEEN_LOOKS = 100;

    private static volatile Thread worker;

    private Watchdog() {}

    /**
     * Runs the work on a thread, and starts it again on another each time that a script hangs. Says
     * whether it came to its end.
     */
    static boolean supervise(Runnable work) throws InterruptedException {
        for (int count = 0; count < MOST_THREADS; count++) {
            Run.startedAt = 0;
            worker = new Thread(null, work, "search", STACK_BYTES);
            worker.setDaemon(true);
            worker.start();
            if (waitForWorker()) {
                return true;
            }
        }
        return false;
    }

    /** A script that was given up may end after all, and must not disturb its successor. */
    static void leaveIfAbandoned() {
        if (Thread.currentThread() != worker) {
            throw new Probes.Stop();
        }
    }

    private static boolean waitForWorker() throws InterruptedException {
        while (worker.isAlive()) {
            worker.join(MILLIS_BETWEEN_LOOKS);
            long startedAt = Run.startedAt;
            long elapsed = startedAt == 0 ? 0 : System.nanoTime() - startedAt;
            if (elapsed > NANOS_UNTIL_ABANDONED) {
                return false;
            }
            if (elapsed > NANOS_UNTIL_INTERRUPT) {
                Probes.isForbidden = true;
                worker.interrupt();
            }
        }
        return true;
    }
}
