package forewarn;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Arranges the children of a JUnit Platform engine or class, just before they would run. */
final class PlatformOrder {
    private static final String JUPITER = "[engine:junit-jupiter]";

    private PlatformOrder() {}

    static void arrange(Object descriptor) throws ReflectiveOperationException {
        List<Object> children = new ArrayList<>(Reflection.childrenOf(descriptor));
        // Tests that are tied together were kept or left out with the class that holds them.
        if (children.isEmpty() || !Ranks.shouldFollowPlan() || isWithinTiedClass(descriptor)) {
            return;
        }
        List<Object> arranged =
                Ranks.arranged(children, mayReorder(descriptor), PlatformOrder::rankOf);

        Class<?> type = Reflection.classSeenBy(descriptor, Reflection.DESCRIPTOR_INTERFACE);
        Method removeChild = type.getMethod("removeChild", type);
        Method addChild = type.getMethod("addChild", type);
        for (Object child : children) {
            removeChild.invoke(descriptor, child);
        }
        for (Object child : arranged) {
            addChild.invoke(descriptor, child);
        }
    }

    private static int rankOf(Object descriptor) throws ReflectiveOperationException {
        if (tiesItsTests(descriptor)) {
            return Ranks.ofTiedTests(Descriptors.idsWithin(descriptor));
        }
        Collection<?> children = Reflection.childrenOf(descriptor);
        if (!children.isEmpty()) {
            return Ranks.lowest(children, PlatformOrder::rankOf);
        }
        // The tests of a parameterized class show only as it runs, and are arranged then.
        String className = Descriptors.classNameOf(descriptor);
        if (className != null && Descriptors.keyOf(descriptor).contains("class-template:")) {
            return Ranks.ofClass(className);
        }
        return Ranks.ofTest(Descriptors.idOf(descriptor));
    }

    private static boolean mayReorder(Object descriptor) throws ReflectiveOperationException {
        String key = Descriptors.keyOf(descriptor);
        // A suite lists its classes in an order that its author chose.
        boolean isInSuite = key.startsWith("[engine:junit-platform-suite]");
        if (isInSuite && Descriptors.classNameOf(descriptor) == null) {
            return false;
        }
        for (Object child : Reflection.childrenOf(descriptor)) {
            if (Descriptors.classNameOf(child) != null) {
                return !hasDefaultOrderer(descriptor, "getDefaultTestClassOrderer");
            }
        }
        return true;
    }

    private static boolean isWithinTiedClass(Object descriptor)
            throws ReflectiveOperationException {
        for (Object node = descriptor; node != null; node = Descriptors.parentOf(node)) {
            if (tiesItsTests(node)) {
                return true;
            }
        }
        return false;
    }

    /** Whether this is a class that declares an order, so that its tests may need each other. */
    private static boolean tiesItsTests(Object descriptor) throws ReflectiveOperationException {
        if (Descriptors.classNameOf(descriptor) == null) {
            return false;
        }
        Object testClass = Reflection.get(Descriptors.classSourceOf(descriptor), "getJavaClass");
        return DeclaredOrder.isIn((Class<?>) testClass)
                || hasDefaultOrderer(descriptor, "getDefaultTestMethodOrderer");
    }

    /** Asks Jupiter, which has read `junit-platform.properties` and the build's own settings. */
    private static boolean hasDefaultOrderer(Object descriptor, String getterName)
            throws ReflectiveOperationException {
        for (Object node = descriptor; node != null; node = Descriptors.parentOf(node)) {
            if (Descriptors.keyOf(node).endsWith(JUPITER)) {
                try {
                    Object settings = Reflection.get(node, "getConfiguration");
                    return Reflection.get(settings, getterName) != null;
                } catch (NoSuchMethodException tooOldForDefaultOrderers) {
                    return false;
                } catch (IllegalAccessException inClosedModule) {
                    return true;
                }
            }
        }
        return false;
    }
}
