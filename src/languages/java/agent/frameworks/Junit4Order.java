package forewarn;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;

/** Arranges the tests of JUnit 4, and those of JUnit 3 that it runs, just before they would run. */
final class Junit4Order {
    private Junit4Order() {}

    /** Arranges the children of a `ParentRunner`. */
    static void arrange(Object runner) throws ReflectiveOperationException {
        if (!Ranks.shouldFollowPlan()) {
            return;
        }
        Class<?> parentRunner = Reflection.classSeenBy(runner, "org.junit.runners.ParentRunner");
        Method getChildren = parentRunner.getDeclaredMethod("getFilteredChildren");
        Method describeChild = parentRunner.getDeclaredMethod("describeChild", Object.class);
        getChildren.setAccessible(true);
        describeChild.setAccessible(true);
        Collection<?> children = (Collection<?>) getChildren.invoke(runner);

        Class<?> testClass = Junit4Events.testClassOf(runner);
        List<Object> arranged;
        if (testClass != null && DeclaredOrder.isIn(testClass)) {
            Object description = Reflection.get(runner, "getDescription");
            int rank = Ranks.ofTiedTests(Junit4Events.idsWithin(description));
            arranged = Ranks.arranged(children, false, child -> rank);
        } else {
            // A suite class lists its members in an order that its author chose.
            Class<?> suite = Reflection.classSeenBy(runner, "org.junit.runners.Suite");
            boolean mayReorder = testClass == null || !suite.isInstance(runner);
            arranged = Ranks.arranged(
                    children, mayReorder, child -> rankOf(describeChild.invoke(runner, child)));
        }
        Reflection.field(parentRunner, "filteredChildren", "fFilteredChildren")
                .set(runner, arranged);
    }

    /** Takes a `JUnit38ClassRunner`. */
    static void arrangeJunit3(Object runner) throws ReflectiveOperationException {
        if (Ranks.shouldFollowPlan()) {
            Class<?> type =
                    Reflection.classSeenBy(runner, "org.junit.internal.runners.JUnit38ClassRunner");
            pruneJunit3(Reflection.field(type, "test", "fTest").get(runner));
        }
    }

    /** Takes out the tests that are not to run. The order of a suite may be its author's. */
    private static int pruneJunit3(Object test) throws ReflectiveOperationException {
        Class<?> suite = Reflection.classSeenBy(test, "junit.framework.TestSuite");
        if (suite.isInstance(test)) {
            @SuppressWarnings("unchecked")
            List<Object> members = (List<Object>) Reflection.field(suite, "fTests").get(test);
            List<Object> kept = Ranks.arranged(members, false, Junit4Order::pruneJunit3);
            members.clear();
            members.addAll(kept);
            return kept.isEmpty() ? Ranks.LEFT_OUT : Ranks.NEW;
        }
        if (Reflection.classSeenBy(test, "junit.extensions.TestDecorator").isInstance(test)) {
            return pruneJunit3(Reflection.get(test, "getTest"));
        }
        if (Reflection.classSeenBy(test, "junit.framework.TestCase").isInstance(test)) {
            return Ranks.ofTest(test.getClass().getName() + "#" + Reflection.get(test, "getName"));
        }
        return Ranks.NEW;
    }

    private static int rankOf(Object description) throws ReflectiveOperationException {
        Collection<?> children = Reflection.childrenOf(description);
        if (children.isEmpty()) {
            return Ranks.ofTest(Junit4Events.idOf(description));
        }
        boolean holdsTests = (Boolean) Reflection.get(children.iterator().next(), "isTest");
        if (holdsTests) {
            Object testClass = Reflection.get(children.iterator().next(), "getTestClass");
            if (testClass != null && DeclaredOrder.isIn((Class<?>) testClass)) {
                return Ranks.ofTiedTests(Junit4Events.idsWithin(description));
            }
        }
        return Ranks.lowest(children, Junit4Order::rankOf);
    }
}
