package forewarn;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** Hands each call that {@link Weaver} added to the class that knows its framework. */
public final class Hooks implements BiConsumer<String, Object[]> {
    /** The code that {@link Weaver} adds makes an instance for each call. */
    public Hooks() {}

    /**
     * Runs in each woven method.
     *
     * @param event what {@link Weaver} calls that place
     * @param values the object that was called, and then the arguments
     */
    @Override
    public void accept(String event, Object[] values) {
        boolean wasHeard = OwnWork.stopHearing();
        try {
            dispatch(event, values);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError error) {
            Recorder.reportError(error);
        } finally {
            OwnWork.resumeHearing(wasHeard);
        }
    }

    private static void dispatch(String event, Object[] values)
            throws ReflectiveOperationException {
        switch (event) {
            case Weaver.SUREFIRE_CLASSES:
                arrangeSurefireClasses((Collection<?>) values[1]);
                break;
            case Weaver.JUNIT4_RUNNER_STARTS:
                Junit4Order.arrange(values[0]);
                Junit4Events.onRunnerStart(values[0]);
                break;
            case Weaver.JUNIT4_RUNNER_ENDS:
                Junit4Events.onRunnerEnd(values[0]);
                break;
            case Weaver.JUNIT3_RUNNER_STARTS:
                Junit4Order.arrangeJunit3(values[0]);
                break;
            case Weaver.TESTNG_RUNNER_STARTS:
                TestNgEvents.listenTo(values[0]);
                break;
            default:
                if (event.startsWith("fireTest")) {
                    Junit4Events.onTestEvent(event, values[1]);
                } else {
                    PlatformEvents.onEvent(event, values[1], values[values.length - 1]);
                }
        }
    }

    /** Arranges the classes that Surefire is about to hand to a framework. */
    private static void arrangeSurefireClasses(Collection<?> collection)
            throws ReflectiveOperationException {
        if (!Ranks.shouldFollowPlan() || !(collection instanceof LinkedHashSet)) {
            return;
        }
        @SuppressWarnings("unchecked")
        Collection<Object> classes = (Collection<Object>) collection;
        Set<String> names = new HashSet<>();
        classes.forEach(testClass -> names.add(((Class<?>) testClass).getName()));
        Ranks.expectClasses(names);
        boolean mayReorder = true;
        List<Object> arranged = Ranks.arranged(
                classes, mayReorder, testClass -> Ranks.ofClass(((Class<?>) testClass).getName()));
        classes.clear();
        classes.addAll(arranged);
    }
}
