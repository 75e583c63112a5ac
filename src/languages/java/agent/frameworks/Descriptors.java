package forewarn;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the `TestDescriptor`s of the JUnit Platform, on which JUnit 5 and Spock run. */
final class Descriptors {
    /** Finds `(int)` in `method(int)[1]`, and captures what comes before it. */
    private static final Pattern PARAMETER_TYPES = Pattern.compile("^([^(\\[]*)\\([^)]*\\)");
    private static final Pattern CLASS_ROW = Pattern.compile("class-template-invocation:#(\\d+)");

    private Descriptors() {}

    /** Returns the id that is unique within the platform. It starts with that of the parent. */
    static String keyOf(Object descriptor) throws ReflectiveOperationException {
        return Reflection.get(descriptor, "getUniqueId").toString();
    }

    /** Returns null for an engine. */
    static Object parentOf(Object descriptor) throws ReflectiveOperationException {
        return Reflection.get(descriptor, "getParent");
    }

    static boolean isTest(Object descriptor) throws ReflectiveOperationException {
        return (Boolean) Reflection.get(descriptor, "isTest");
    }

    /** Returns the `ClassSource` of a descriptor that stands for a class, and else null. */
    static Object classSourceOf(Object descriptor) throws ReflectiveOperationException {
        Object source = Reflection.get(descriptor, "getSource");
        boolean isClass = source != null && source.getClass().getSimpleName().equals("ClassSource");
        return isClass ? source : null;
    }

    /** Returns null unless the descriptor holds the tests of a class. */
    static String classNameOf(Object descriptor) throws ReflectiveOperationException {
        Object source = isTest(descriptor) ? null : classSourceOf(descriptor);
        return source == null ? null : (String) Reflection.get(source, "getClassName");
    }

    /** Returns forewarn's id for a descriptor, such as `package.Class#method[1]`. */
    static String idOf(Object descriptor) throws ReflectiveOperationException {
        Object parent = parentOf(descriptor);
        if (parent != null && isTest(parent)) {
            // This is a row of Spock's. Its name holds its values, which can differ in each run.
            String key = keyOf(descriptor);
            return idOf(parent) + "[" + key.substring(key.lastIndexOf(':') + 1);
        }
        String name = (String) Reflection.get(descriptor, "getLegacyReportingName");
        for (Object node = descriptor; node != null; node = parentOf(node)) {
            String className = classNameOf(node);
            if (className != null) {
                String method = node == descriptor ? Recorder.WHOLE_CLASS : methodOf(name, node);
                return className + "#" + method;
            }
        }
        // Some engines have tests that belong to no class.
        if (parent == null) {
            return name + "#" + Recorder.WHOLE_CLASS;
        }
        return Reflection.get(parent, "getLegacyReportingName") + "#" + name;
    }

    /** Returns null if the test is shown under the name of its method, which its id has too. */
    static String displayNameOf(Object descriptor) throws ReflectiveOperationException {
        String name = (String) Reflection.get(descriptor, "getDisplayName");
        return name.equals(Reflection.get(descriptor, "getLegacyReportingName")) ? null : name;
    }

    /** Before JUnit 6, a test's name does not say for which row of its class it runs. */
    private static String methodOf(String reportingName, Object holder)
            throws ReflectiveOperationException {
        String method = PARAMETER_TYPES.matcher(reportingName).replaceFirst("$1");
        Matcher row = CLASS_ROW.matcher(keyOf(holder));
        return !method.contains("[") && row.find() ? method + "[" + row.group(1) + "]" : method;
    }

    /** Returns the ids of the descriptors below this one that have no children so far. */
    static List<String> idsWithin(Object descriptor) throws ReflectiveOperationException {
        List<String> ids = new ArrayList<>();
        Collection<?> children = Reflection.childrenOf(descriptor);
        if (children.isEmpty()) {
            ids.add(idOf(descriptor));
        }
        for (Object child : children) {
            ids.addAll(idsWithin(child));
        }
        return ids;
    }
}
