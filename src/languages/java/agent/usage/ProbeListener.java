package forewarn;

import java.net.SocketAddress;
import java.util.function.Consumer;

/** Hears the probes and the watched calls, on whichever thread they happen, and hands them on. */
final class ProbeListener extends ForewarnProbes {
    private static final Call[] CALLS = Call.values();

    private final ProjectClasses project;
    private final Reads reads;
    private final OtherProcesses processes;
    private final SharedValues sharedValues;
    private final Initializers initializers;
    private final Consumer<String> onPreparing;

    /** The last argument is told which test class JUnit is getting ready, or null for none. */
    ProbeListener(
            ProjectClasses project,
            Reads reads,
            OtherProcesses processes,
            SharedValues sharedValues,
            Initializers initializers,
            Consumer<String> onPreparing) {
        this.project = project;
        this.reads = reads;
        this.processes = processes;
        this.sharedValues = sharedValues;
        this.initializers = initializers;
        this.onPreparing = onPreparing;
    }

    @Override
    protected void onEnter(int probe) {
        Activities.hit(probe);
    }

    @Override
    protected void onInitializerStart(int probe) {
        initializers.start(probe);
    }

    @Override
    protected void onInitializerFinish(int probe) {
        boolean wasHeard = OwnWork.stopHearing();
        try {
            initializers.finish(probe);
            sharedValues.onInitialized(Activities.probe(probe).owner);
        } catch (RuntimeException | LinkageError error) {
            Activities.reportLoss(error);
        } finally {
            OwnWork.resumeHearing(wasHeard);
        }
    }

    @Override
    protected void onCall(int kind, Object first, Object second) {
        Call call = CALLS[kind];
        // Frameworks reflect on their own classes millions of times.
        if (call == Call.REFLECT && !project.has(((Class<?>) first).getName())) {
            return;
        }
        boolean wasHeard = OwnWork.stopHearing();
        if (!wasHeard) {
            return;
        }
        try {
            handle(call, first, second);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError error) {
            Activities.addBlindSpot("made a call that could not be recorded (" + error + ")");
        } finally {
            OwnWork.resumeHearing(wasHeard);
        }
    }

    private void handle(Call call, Object first, Object second)
            throws ReflectiveOperationException {
        switch (call) {
            case REFLECT:
                onReflection((Class<?>) first);
                break;
            case GET_BUNDLE:
                Activities.useBundles();
                break;
            case START_PROCESS:
                processes.onStart((Process) first);
                break;
            case LISTEN:
                processes.onListen(first);
                break;
            case CONNECT:
                processes.onConnect(first, (SocketAddress) second);
                break;
            case GET_CONTEXT:
                Activities.addContext(first);
                break;
            case MAKE_BEAN:
                Activities.fillContext();
                sharedValues.onBeanMade(first);
                break;
            case CACHE_RESULT:
                Activities.fillContext();
                break;
            case PREPARE_CLASS:
                onPreparing.accept(nameOfTestClass(first));
                break;
            case FINISH_PREPARING:
                onPreparing.accept(null);
                break;
            default:
                reads.onCall(call, first, second);
        }
    }

    private void onReflection(Class<?> type) {
        ProjectClass examined = project.find(type.getName(), type.getClassLoader());
        if (examined != null) {
            enter(examined.reflection.number);
        }
    }

    /** JUnit 4 gives the class itself, Jupiter its descriptor, and TestNG one of its methods. */
    private static String nameOfTestClass(Object prepared) throws ReflectiveOperationException {
        if (prepared instanceof Class) {
            return ((Class<?>) prepared).getName();
        }
        return (String) Reflection.get(Reflection.get(prepared, "getTestClass"), "getName");
    }
}
