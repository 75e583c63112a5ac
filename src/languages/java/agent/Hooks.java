package forewarn;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Turns the events of JUnit 4 and of the JUnit Platform into starts and ends of named tests. */
public final class Hooks implements BiConsumer<String, Object[]> {
    private static final Pattern PARAMETER_TYPES = Pattern.compile("^([^(\\[]*)\\([^)]*\\)");
    private static final Map<Class<?>, Map<String, Method>> GETTERS = new ConcurrentHashMap<>();

    /** Called by the woven code. */
    public Hooks() {}

    /** Given the object that was called, and the arguments. */
    @Override
    public void accept(String event, Object[] given) {
        try {
            if (event.equals("<init>")) {
                Order.surefire((Collection<?>) given[1]);
            } else if (event.equals("run")) {
                Order.junit4(given[0]);
            } else if (event.startsWith("fireTest")) {
                junit4(event, given[1]);
            } else {
                platform(event, given[1], given[given.length - 1]);
            }
        } catch (ReflectiveOperationException | RuntimeException error) {
            Recorder.complain(error);
        }
    }

    private static void junit4(String event, Object given) throws ReflectiveOperationException {
        boolean isFailure = event.equals("fireTestFailure") || event.equals("fireTestAssumptionFailed");
        Object test = isFailure ? get(given, "getDescription") : given;
        Object method = get(test, "getMethodName");
        String id = get(test, "getClassName") + "#" + (method == null ? "initializationError" : method);
        if (event.equals("fireTestStarted")) {
            Recorder.start(id, id);
        } else if (event.equals("fireTestFinished")) {
            Recorder.finish(id);
        } else if (event.equals("fireTestFailure")) {
            Recorder.judge(id, id, "fail", (Throwable) get(given, "getException"));
        } else {
            Recorder.judge(id, method == null ? (String) get(test, "getClassName") : id, "skip", null);
        }
    }

    private static void platform(String event, Object node, Object result) throws ReflectiveOperationException {
        String key = get(node, "getUniqueId").toString();
        boolean isVintage = key.contains("[engine:junit-vintage]");
        if (event.equals("executionStarted") && (!isVintage || get(node, "getParent") == null)) {
            Order.platform(node);
        }
        if (isVintage) {
            // JUnit 4 itself tells of these.
            return;
        }
        if (event.equals("executionSkipped")) {
            skip(node);
        } else if (event.equals("executionStarted")) {
            if ((Boolean) get(node, "isTest")) {
                Recorder.start(key, idOf(node));
            }
        } else {
            String status = get(result, "getStatus").toString();
            if (status.equals("FAILED")) {
                Recorder.judge(key, idOf(node), "fail", (Throwable) get(result, "getThrowable"));
            } else if (status.equals("ABORTED")) {
                skip(node);
            }
            Recorder.finish(key);
        }
    }

    private static void skip(Object node) throws ReflectiveOperationException {
        Collection<?> children = (Collection<?>) get(node, "getChildren");
        for (Object child : children) {
            skip(child);
        }
        if (children.isEmpty()) {
            Recorder.judge(get(node, "getUniqueId").toString(), idOf(node), "skip", null);
        }
    }

    static String idOf(Object node) throws ReflectiveOperationException {
        String name = (String) get(node, "getLegacyReportingName");
        for (Object at = node; at != null; at = get(at, "getParent")) {
            Object source = get(at, "getSource");
            if (source != null && source.getClass().getSimpleName().equals("ClassSource")) {
                String method = at == node ? "initializationError" : PARAMETER_TYPES.matcher(name).replaceFirst("$1");
                return get(source, "getClassName") + "#" + method;
            }
        }
        Object parent = get(node, "getParent");
        return parent == null ? name + "#initializationError" : get(parent, "getLegacyReportingName") + "#" + name;
    }

    /** Calls a getter through an interface where there is one, since JUnit's classes are often not public. */
    static Object get(Object target, String name) throws ReflectiveOperationException {
        Map<String, Method> known = GETTERS.computeIfAbsent(target.getClass(), type -> new ConcurrentHashMap<>());
        Method getter = known.get(name);
        if (getter == null) {
            getter = target.getClass().getMethod(name);
            try {
                Class<?> node = Class.forName("org.junit.platform.engine.TestDescriptor", false,
                        target.getClass().getClassLoader());
                getter = node.isInstance(target) ? node.getMethod(name) : getter;
            } catch (ClassNotFoundException onlyJUnit4) {
                getter.setAccessible(true);
            }
            known.put(name, getter);
        }
        Object value = getter.invoke(target);
        return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
    }
}
