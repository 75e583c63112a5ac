package forewarn;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Spells the types of one written test, and collects the imports that it needs. */
final class TypeNames {
    final Set<String> imports = new TreeSet<>();
    private final String packageName;
    /** The type that has each simple name. All the tests of one file share this. */
    private final Map<String, String> owners;

    TypeNames(String packageName, Map<String, String> owners) {
        this.packageName = packageName;
        this.owners = owners;
    }

    /** Spells the type, or else its nearest superclass that the test can see. */
    String spell(Class<?> type) {
        Class<?> visible = nearestVisible(type);
        if (visible.isArray()) {
            return spell(visible.getComponentType()) + "[]";
        }
        if (visible.getEnclosingClass() != null) {
            return spell(visible.getEnclosingClass()) + "." + visible.getSimpleName();
        }
        return visible.isPrimitive() ? visible.getName() : spell(visible.getName());
    }

    String spell(String topLevelClass) {
        int lastDot = topLevelClass.lastIndexOf('.');
        String simpleName = topLevelClass.substring(lastDot + 1);
        if (!owners.computeIfAbsent(simpleName, key -> topLevelClass).equals(topLevelClass)) {
            return topLevelClass;
        }
        String itsPackage = topLevelClass.substring(0, Math.max(lastDot, 0));
        if (!itsPackage.equals(packageName) && !itsPackage.equals("java.lang")) {
            imports.add("import " + topLevelClass + ";");
        }
        return simpleName;
    }

    Class<?> nearestVisible(Class<?> type) {
        Class<?> visible = type;
        while (visible != null && !Linked.isVisible(visible, packageName)) {
            visible = visible.getSuperclass();
        }
        return visible == null ? Object.class : visible;
    }
}
