package forewarn;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Defines a class within the JDK, and reads any field, by way of the JDK's own `Unsafe`.
 *
 * <p>Nothing is opened to the tests, which would let some pass that fail without the agent.
 */
final class JdkInternals {
    private static final String INTERNAL_PACKAGE = "jdk.internal.misc";

    private final Object unsafe;
    /** This is null on Java 8, which has no modules to get past. */
    private final Method opener;
    private final Method defineClass;
    private final Method objectFieldOffset;
    private final Method staticFieldOffset;
    private final Method staticFieldBase;
    /** The method that reads a field of each primitive type. `Object` stands for the others. */
    private final Map<Class<?>, Method> getters = new HashMap<>();

    /** A copy of this class gets a loader of its own, and only that one may use the package. */
    public static final class Opener {
        private Opener() {}

        public static void open(Method method) {
            method.setAccessible(true);
        }
    }

    JdkInternals(Instrumentation jvm) throws ReflectiveOperationException {
        boolean hasModules = !System.getProperty("java.specification.version").startsWith("1.");
        Class<?> type = Class.forName((hasModules ? INTERNAL_PACKAGE : "sun.misc") + ".Unsafe");
        if (hasModules) {
            opener = isolatedOpener(jvm);
            unsafe = method(type, "getUnsafe").invoke(null);
        } else {
            opener = null;
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe = instance.get(null);
        }
        defineClass = method(type, "defineClass", String.class, byte[].class, int.class, int.class,
                ClassLoader.class, ProtectionDomain.class);
        objectFieldOffset = method(type, "objectFieldOffset", Field.class);
        staticFieldOffset = method(type, "staticFieldOffset", Field.class);
        staticFieldBase = method(type, "staticFieldBase", Field.class);
        findGetters(type);
    }

    /** Defines {@link ForewarnProbes}. No class that names it may be used before this. */
    void defineProbes() throws IOException, ReflectiveOperationException {
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        try (URLClassLoader agentJar = newLoaderOfAgentJar();
                InputStream input =
                        agentJar.findResource("java/lang/ForewarnProbes.class").openStream()) {
            for (int next = input.read(); next >= 0; next = input.read()) {
                code.write(next);
            }
        }
        defineClass.invoke(
                unsafe, "java.lang.ForewarnProbes", code.toByteArray(), 0, code.size(), null, null);
    }

    long offsetOf(Field instanceField) throws ReflectiveOperationException {
        return (Long) objectFieldOffset.invoke(unsafe, instanceField);
    }

    Object read(Object holder, long offset, Class<?> type) throws ReflectiveOperationException {
        return getters.get(type.isPrimitive() ? type : Object.class).invoke(unsafe, holder, offset);
    }

    /** Unlike reflection, this neither starts the class's initializer nor waits for it. */
    Object readStatic(Field field) throws ReflectiveOperationException {
        long offset = (Long) staticFieldOffset.invoke(unsafe, field);
        return read(staticFieldBase.invoke(unsafe, field), offset, field.getType());
    }

    private void findGetters(Class<?> type) throws ReflectiveOperationException {
        Class<?>[] primitives = {
            boolean.class, byte.class, char.class, short.class,
            int.class, long.class, float.class, double.class,
        };
        for (Class<?> primitive : primitives) {
            String name = primitive.getName();
            String getter = "get" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
            getters.put(primitive, method(type, getter, Object.class, long.class));
        }
        try {
            getters.put(Object.class, method(type, "getReference", Object.class, long.class));
        } catch (NoSuchMethodException beforeJava12) {
            getters.put(Object.class, method(type, "getObject", Object.class, long.class));
        }
    }

    private Method method(Class<?> type, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        Method method = type.getMethod(name, parameters);
        if (opener != null) {
            opener.invoke(null, method);
        }
        return method;
    }

    private static Method isolatedOpener(Instrumentation jvm) throws ReflectiveOperationException {
        Class<?> opener = newLoaderOfAgentJar().loadClass(Opener.class.getName());
        Method getModule = Class.class.getMethod("getModule");
        Set<?> readers = Collections.singleton(getModule.invoke(opener));
        Method redefineModule = Instrumentation.class.getMethod("redefineModule",
                getModule.getReturnType(), Set.class, Map.class, Map.class, Set.class, Map.class);
        redefineModule.invoke(
                jvm,
                getModule.invoke(Object.class),
                Collections.emptySet(),
                Collections.singletonMap(INTERNAL_PACKAGE, readers),
                Collections.emptyMap(),
                Collections.emptySet(),
                Collections.emptyMap());
        return opener.getMethod("open", Method.class);
    }

    private static URLClassLoader newLoaderOfAgentJar() {
        URL jar = JdkInternals.class.getProtectionDomain().getCodeSource().getLocation();
        return new URLClassLoader(new URL[] {jar}, null);
    }
}
