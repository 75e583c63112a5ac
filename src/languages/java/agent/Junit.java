package forewarn;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Reads JUnit's objects by reflection, since the agent's class loader may not see JUnit.
 *
 * <p>JUnit 4 describes tests with a tree of `Description`s. The JUnit Platform, on which JUnit 5
 * runs, uses a tree of `TestDescriptor`s.
 */
final class Junit {
    /** Stands for the method in the id of a class that failed as a whole. */
    static final String WHOLE_CLASS = "initializationError";

    /** Finds `(int)` in `method(int)[1]`, and captures what comes before it. */
    private static final Pattern PARAMETER_TYPES = Pattern.compile("^([^(\\[]*)\\([^)]*\\)");
    private static final Map<Class<?>, Map<String, Method>> GETTERS = new ConcurrentHashMap<>();

    private Junit() {}

    /** Calls a method without parameters. An empty `Optional` becomes null. */
    static Object get(Object target, String getterName) throws ReflectiveOperationException {
        Map<String, Method> getters =
                GETTERS.computeIfAbsent(target.getClass(), type -> new ConcurrentHashMap<>());
        Method getter = getters.get(getterName);
        if (getter == null) {
            getter = findGetter(target, getterName);
            getters.put(getterName, getter);
        }
        Object value = getter.invoke(target);
        return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
    }

    /** Returns the children of a description or of a descriptor. */
    static Collection<?> childrenOf(Object node) throws ReflectiveOperationException {
        return (Collection<?>) get(node, "getChildren");
    }

    /** Returns the `ClassSource` of a descriptor that stands for a class, and else null. */
    static Object classSourceOf(Object descriptor) throws ReflectiveOperationException {
        Object source = get(descriptor, "getSource");
        boolean isClass = source != null && source.getClass().getSimpleName().equals("ClassSource");
        return isClass ? source : null;
    }

    /** Returns forewarn's id for a descriptor, such as `package.Class#method[1]`. */
    static String idOf(Object descriptor) throws ReflectiveOperationException {
        String name = (String) get(descriptor, "getLegacyReportingName");
        for (Object node = descriptor; node != null; node = get(node, "getParent")) {
            Object classSource = classSourceOf(node);
            if (classSource != null) {
                String method = node == descriptor ? WHOLE_CLASS : withoutParameterTypes(name);
                return get(classSource, "getClassName") + "#" + method;
            }
        }
        // Some engines have tests that belong to no class.
        Object parent = get(descriptor, "getParent");
        if (parent == null) {
            return name + "#" + WHOLE_CLASS;
        }
        return get(parent, "getLegacyReportingName") + "#" + name;
    }

    /** Returns the interface `TestDescriptor`, as the class of that object sees it. */
    static Class<?> descriptorInterface(Object user) throws ClassNotFoundException {
        return classSeenBy(user, "org.junit.platform.engine.TestDescriptor");
    }

    static Class<?> classSeenBy(Object user, String className) throws ClassNotFoundException {
        boolean initialize = false;
        return Class.forName(className, initialize, user.getClass().getClassLoader());
    }

    private static String withoutParameterTypes(String name) {
        return PARAMETER_TYPES.matcher(name).replaceFirst("$1");
    }

    /** Goes through an interface where there is one, since JUnit's classes are often not public. */
    private static Method findGetter(Object target, String name) throws NoSuchMethodException {
        Method getter = target.getClass().getMethod(name);
        try {
            Class<?> descriptor = descriptorInterface(target);
            return descriptor.isInstance(target) ? descriptor.getMethod(name) : getter;
        } catch (ClassNotFoundException thereIsOnlyJunit4) {
            getter.setAccessible(true);
            return getter;
        }
    }
}
