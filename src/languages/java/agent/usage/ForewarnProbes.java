package java.lang;

/**
 * What woven code calls. It is defined in `java.lang`, the one package that every class loader and
 * every module can see, and so it may name no other class of the agent.
 */
public abstract class ForewarnProbes {
    /** Whether each probe has been reported already. The array is replaced to hear all again. */
    public static volatile boolean[] isReported = new boolean[0];
    /** This is set before any code is woven. */
    public static volatile ForewarnProbes listener;

    protected ForewarnProbes() {}

    /** Runs at the start of each of the project's methods, and so must be quick. */
    public static void enter(int probe) {
        if (!isReported[probe]) {
            listener.onEnter(probe);
        }
    }

    public static void startInitializer(int probe) {
        listener.onInitializerStart(probe);
    }

    public static void finishInitializer(int probe) {
        listener.onInitializerFinish(probe);
    }

    /** Runs in the watched methods of the JDK and of libraries, with two of their values. */
    public static void call(Object first, Object second, int kind) {
        listener.onCall(kind, first, second);
    }

    protected abstract void onEnter(int probe);

    protected abstract void onInitializerStart(int probe);

    protected abstract void onInitializerFinish(int probe);

    protected abstract void onCall(int kind, Object first, Object second);
}
