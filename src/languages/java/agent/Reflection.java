package forewarn;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the objects of test frameworks, whose classes the agent's class loader may not see. */
final class Reflection {
    static final String DESCRIPTOR_INTERFACE = "org.junit.platform.engine.TestDescriptor";

    private static final Map<Class<?>, Map<String, Method>> GETTERS = new ConcurrentHashMap<>();

    private Reflection() {}

    /** Calls a public method without parameters. An empty `Optional` becomes null. */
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

    /** Returns the children of a JUnit 4 `Description` or of a JUnit Platform descriptor. */
    static Collection<?> childrenOf(Object node) throws ReflectiveOperationException {
        return (Collection<?>) get(node, "getChildren");
    }

    /** Finds a private field by any of the names that it has had in a framework's versions. */
    static Field field(Class<?> owner, String... names) throws NoSuchFieldException {
        for (Field field : owner.getDeclaredFields()) {
            for (String name : names) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(owner.getName() + "." + names[0]);
    }

    static Class<?> classSeenBy(Object user, String className) throws ClassNotFoundException {
        boolean initialize = false;
        return Class.forName(className, initialize, user.getClass().getClassLoader());
    }

    /** Goes through an interface where there is one, since JUnit's classes are often not public. */
    private static Method findGetter(Object target, String name) throws NoSuchMethodException {
        try {
            Class<?> descriptor = classSeenBy(target, DESCRIPTOR_INTERFACE);
            if (descriptor.isInstance(target)) {
                return descriptor.getMethod(name);
            }
        } catch (ClassNotFoundException | NoSuchMethodException notOfThatInterface) {
            // The object's own class is asked below.
        }
        Method getter = target.getClass().getMethod(name);
        try {
            getter.setAccessible(true);
        } catch (RuntimeException inClosedModule) {
            // A public method of an exported class can be called as it is.
        }
        return getter;
    }
}
