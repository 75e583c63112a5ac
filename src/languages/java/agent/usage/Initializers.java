package forewarn;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps apart what each static initializer does, since only a class's first user runs it. */
final class Initializers {
    /** The initializers that have started and not yet returned, by their probes. */
    private final Map<Integer, Initializer> running = new ConcurrentHashMap<>();
    private final Queue<Initializer> finished = new ConcurrentLinkedQueue<>();

    static final class Initializer {
        final String className;
        final Activity activity = Activities.open();
        private final Thread thread = Thread.currentThread();

        Initializer(String className) {
            this.className = className;
        }

        boolean isOnStack() {
            for (StackTraceElement frame : thread.getStackTrace()) {
                boolean isInitializer = frame.getMethodName().equals("<clinit>");
                if (isInitializer && frame.getClassName().equals(className)) {
                    return true;
                }
            }
            return false;
        }
    }

    void start(int probe) {
        running.put(probe, new Initializer(Activities.probe(probe).owner.name));
        Activities.hit(probe);
    }

    void finish(int probe) {
        Initializer initializer = running.remove(probe);
        if (initializer != null) {
            Activities.close(initializer.activity);
            finished.add(initializer);
        }
    }

    /** An initializer that throws does not say that it has ended. */
    void finishThoseThatThrew() {
        for (Map.Entry<Integer, Initializer> entry : running.entrySet()) {
            if (!entry.getValue().isOnStack()) {
                finish(entry.getKey());
            }
        }
    }

    /** Returns a finished initializer that has not been returned yet, or else null. */
    Initializer takeFinished() {
        return finished.poll();
    }
}
